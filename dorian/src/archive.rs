//! Verifies the proofs of version 1. It is frozen, and has no prover.
//!
//! Those have no gates, so their outer sum-check is quadratic. Their opening masks the whole vector,
//! and sends its cross values in the clear.

use ark_ff::{AdditiveGroup, Field};
use heirloom_curves::Group;
use heirloom_r1cs::{Circuit, Round};

use crate::channel::{Oracle, Receiver, SCALAR_LEN};
use crate::claim::Claim;
use crate::eq::dot;
use crate::layout::{Layout, Rules, log2};
use crate::opening::{Statement, line, split_factors, unfold};
use crate::{Dorian, Equation, VerifyError};

const LONGEST_TAIL: usize = 320;

/// The number of pads, of folds, and of entries in the opened vector.
fn sizes(layout: &Layout) -> [usize; 3] {
    let pads = 2 * layout.outer_rounds + 4 + 2 * layout.inner_rounds;
    let folds = log2((layout.width + pads).div_ceil(LONGEST_TAIL));
    [pads, folds, (layout.width + pads).next_multiple_of(1 << folds)]
}

impl<G: Group> Dorian<G> {
    /// A verifier of the proofs that version 1 made for `circuit`. It makes none.
    pub fn archive(circuit: Circuit<G::Scalar>) -> Self {
        let width = |_: &[_], variables: usize| {
            (variables * 7 / 8).isqrt().next_power_of_two().clamp(32, 8192)
        };
        let layout = Layout::with(&circuit, &Rules { spare: 1, gathers_booleans: false, width });
        Self { is_archive: true, ..Self::with(circuit, layout) }
    }

    pub(crate) fn archived_len(&self) -> usize {
        let (layout, [pads, folds, len]) = (&self.layout, sizes(&self.layout));
        let rows = layout.committed_rows(Round::Zero) + layout.committed_rows(Round::One);
        (rows + 2 + 2 * folds) * G::ENCODED_LEN
            + (pads + 1 + 2 * folds + (len >> folds)) * SCALAR_LEN
    }

    pub(crate) fn archived_equation(
        &self,
        public_inputs: &[G::Scalar],
        proof: &[u8],
        oracle: &mut dyn Oracle,
    ) -> Result<Equation<G>, VerifyError> {
        if self.circuit.has_gates() {
            return Err(VerifyError::Invalid);
        }
        let channel = &mut Receiver::open::<G>(
            oracle,
            b"heirloom dorian 1",
            &self.circuit,
            public_inputs,
            proof,
        );
        let (points, challenges) = self.receive_commitments(channel)?;
        let (mut claim, [_, folds, len]) = (Claim::zero(), sizes(&self.layout));
        let tau: Vec<G::Scalar> = channel.challenges(b"tau", self.layout.outer_rounds);
        let rounds = tau.into_iter().map(|tau| claim.receive_round(channel, tau, 2));
        let point = rounds.collect::<Result<Vec<_>, _>>()?;

        // The new claim is a + ρ·b + ρ²·c + ρ³·(claim − a·b + c).
        let [a, b, c]: [G::Scalar; 3] = channel.scalar_array(b"sides")?;
        let rho: G::Scalar = channel.challenge(b"rho");
        let (rho2, rho3) = (rho.square(), rho.square() * rho);
        claim.scale(rho3);
        claim.public += a + rho * b + (rho2 + rho3) * c - rho3 * a * b;
        claim.weights.extend([G::Scalar::ONE - rho3 * b, rho - rho3 * a, rho2 + rho3, rho3]);

        let functional = self.functional(&point, rho, public_inputs, &challenges);
        let statement = self.follow_inner(channel, (claim, functional), points, len)?;
        open(channel, folds, statement)
    }
}

fn open<G: Group>(
    channel: &mut Receiver<'_>,
    folds: usize,
    statement: Statement<G>,
) -> Result<Equation<G>, VerifyError> {
    let Statement { mut points, mut weights, mut functional, target } = statement;
    let one = G::Scalar::ONE;
    points.extend(channel.points::<G>(b"mask", 1)?);
    let [mask_value]: [G::Scalar; 1] = channel.scalar_array(b"mask value")?;
    let c: G::Scalar = channel.challenge(b"c");
    let [mut blinding]: [G::Scalar; 1] = channel.scalar_array(b"blinding")?;
    weights.iter_mut().for_each(|weight| *weight *= c);
    weights.push(one);

    let (mut value, mut factors) = (mask_value + c * target, vec![one]);
    for _ in 0..folds {
        points.extend(channel.points::<G>(b"cross terms", 2)?);
        let [left, right]: [G::Scalar; 2] = channel.scalar_array(b"cross values")?;
        let x: G::Scalar = channel.challenge(b"x");
        weights.iter_mut().for_each(|weight| *weight *= x);
        weights.extend([one, x * x]);
        blinding *= x;
        value = left + x * (value + x * right);
        let (low, high) = functional.split_at(functional.len() / 2);
        functional = line(low, high, x);
        factors = split_factors(&factors, x);
    }
    let tail: Vec<G::Scalar> = channel.scalars(b"tail", functional.len())?;
    if dot(&tail, &functional) != value {
        return Err(VerifyError::Invalid);
    }
    let columns = unfold(&tail, &factors);
    Ok(Equation { columns, value: G::Scalar::ZERO, blinding, points, weights })
}
