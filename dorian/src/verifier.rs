use ark_ff::{AdditiveGroup, Field};
use heirloom_curves::{Group, msm_vartime, random_scalars};
use heirloom_r1cs::Round;
use merlin::Transcript;

use crate::channel::{Oracle, PROTOCOL, Receiver};
use crate::claim::Claim;
use crate::eq::eq_table;
use crate::functional::Functional;
use crate::generators::Generators;
use crate::opening::{self, Statement};
use crate::outer::gate_tau;
use crate::{Dorian, VerifyError, inner};

/// The one group equation that is left of a proof once its scalars are checked:
/// `⟨columns, generators⟩ + value·U + blinding·H = ⟨weights, points⟩`. The proof is valid only if it holds.
#[must_use = "a proof is not verified until its equation is found to hold"]
pub struct Equation<G: Group> {
    pub(crate) columns: Vec<G::Scalar>,
    pub(crate) value: G::Scalar,
    pub(crate) blinding: G::Scalar,
    pub(crate) points: Vec<G::Affine>,
    pub(crate) weights: Vec<G::Scalar>,
}

impl<G: Group> Equation<G> {
    /// Whether all of `equations` hold, which may come from different circuits. They are merged
    /// under random weights, so the generators are paid for once.
    pub fn all_hold(equations: &[&Self]) -> bool {
        let _span = crate::phase!("group equation");
        let Some(count) = equations.iter().map(|equation| equation.columns.len()).max() else {
            return true;
        };
        let generators = Generators::<G>::shared(0, count);
        let mut points =
            [&generators.columns[..count], &[generators.value, generators.blinding]].concat();
        let mut scalars = vec![G::Scalar::ZERO; points.len()];
        for (equation, factor) in
            equations.iter().zip(random_scalars::<G::Scalar>(equations.len()).iter())
        {
            scalars
                .iter_mut()
                .zip(&equation.columns)
                .for_each(|(sum, &column)| *sum -= column * factor);
            scalars[count] -= equation.value * factor;
            scalars[count + 1] -= equation.blinding * factor;
            scalars.extend(equation.weights.iter().map(|&weight| weight * factor));
            points.extend(&equation.points);
        }
        msm_vartime::<G>(&points, &scalars) == G::identity()
    }
}

impl<G: Group> Dorian<G> {
    /// Checks a proof against the public inputs and whatever `transcript` already holds.
    pub fn verify(
        &self,
        public_inputs: &[G::Scalar],
        proof: &[u8],
        transcript: &mut Transcript,
    ) -> Result<(), VerifyError> {
        let equation = self.equation(public_inputs, proof, transcript)?;
        if Equation::all_hold(&[&equation]) { Ok(()) } else { Err(VerifyError::Invalid) }
    }

    /// All of [`verify`](Self::verify) but the last step, which many proofs can take together.
    pub fn equation(
        &self,
        public_inputs: &[G::Scalar],
        proof: &[u8],
        transcript: &mut Transcript,
    ) -> Result<Equation<G>, VerifyError> {
        self.equation_under(public_inputs, proof, transcript)
    }

    pub(crate) fn equation_under(
        &self,
        public_inputs: &[G::Scalar],
        proof: &[u8],
        oracle: &mut dyn Oracle,
    ) -> Result<Equation<G>, VerifyError> {
        let (expected, found) = (self.circuit.public_inputs(), public_inputs.len());
        if expected != found {
            return Err(VerifyError::PublicInputs { expected, found });
        }
        let (expected, found) = (self.proof_len(), proof.len());
        if expected != found {
            return Err(VerifyError::Length { expected, found });
        }
        if self.is_archive {
            return self.archived_equation(public_inputs, proof, oracle);
        }
        let mut channel =
            Receiver::open::<G>(oracle, PROTOCOL, &self.circuit, public_inputs, proof);
        let statement = self.follow_sum_checks(&mut channel, public_inputs)?;
        opening::verify(&mut channel, self.layout.folds(), statement)
    }

    /// Reads everything before the opening. Nothing is checked here: each round's check is built
    /// into how the claim advances, and the opening settles the claim.
    pub(crate) fn follow_sum_checks(
        &self,
        channel: &mut Receiver<'_>,
        public_inputs: &[G::Scalar],
    ) -> Result<Statement<G>, VerifyError> {
        let (points, challenges) = self.receive_commitments(channel)?;
        let mut claim = Claim::zero();
        let tau: Vec<G::Scalar> = channel.challenges(b"tau", self.layout.outer_rounds);
        let rounds = gate_tau().into_iter().chain(tau);
        let rounds = rounds.map(|tau| claim.receive_round(channel, tau, 3));
        let point = rounds.collect::<Result<Vec<_>, _>>()?;
        let masked_sides = channel.scalar_array(b"sides")?;
        let rho = channel.challenge(b"rho");
        claim.bridge(masked_sides, rho);
        let functional = self.functional(&point, rho, public_inputs, &challenges);
        self.follow_inner(channel, (claim, functional), points, self.layout.opened_len())
    }

    /// The rows of both rounds and the pads, and the circuit's challenges.
    pub(crate) fn receive_commitments(
        &self,
        channel: &mut Receiver<'_>,
    ) -> Result<Committed<G>, VerifyError> {
        let (_span, layout) = (crate::phase!("decode"), &self.layout);
        let mut points = channel.points::<G>(b"round zero", layout.committed_rows(Round::Zero))?;
        let challenges = channel.challenges(b"circuit challenge", self.circuit.challenges());
        points.extend(channel.points::<G>(b"round one", layout.committed_rows(Round::One))?);
        points.extend(channel.points::<G>(b"pads", 1)?);
        Ok((points, challenges))
    }

    /// From the claim that the functional has some value, to a statement about `len` entries.
    pub(crate) fn follow_inner(
        &self,
        channel: &mut Receiver<'_>,
        (mut claim, mut functional): (Claim<G::Scalar>, Functional<G::Scalar>),
        points: Vec<G::Affine>,
        len: usize,
    ) -> Result<Statement<G>, VerifyError> {
        let layout = &self.layout;
        claim.public -= functional.constant;
        let point = inner::verify(channel, &mut claim, layout)?;
        point.iter().for_each(|&r| inner::fold_rows(&mut functional.matrix, layout.width, r));

        let (lambda, one): (G::Scalar, _) = (channel.challenge(b"lambda"), G::Scalar::ONE);
        let folded = eq_table(&point, lambda, layout.folded_rows());
        let mut weights = layout.row_weights(&functional.instances, &folded);
        weights.push(one);
        let functional = opening::join(&functional.matrix, one, &claim.weights, lambda, len);
        Ok(Statement { points, weights, functional, target: lambda * claim.public })
    }
}

type Committed<G> = (Vec<<G as Group>::Affine>, Vec<<G as Group>::Scalar>);
