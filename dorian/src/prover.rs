use ark_ff::{AdditiveGroup, Field};
use heirloom_curves::{Group, random_scalars};
use heirloom_r1cs::{Error, Inputs, OpenWitness, Round, Witness};
use merlin::Transcript;
use zeroize::Zeroizing;

use crate::channel::{Oracle, PROTOCOL, Sender};
use crate::claim::{Claim, SIDE_PADS, SIDES, pad_products};
use crate::eq::{dot, eq_table};
use crate::{Dorian, Prepared, ProveError, inner, opening, outer};

/// What running the protocol gave, whether or not the witness was any good.
pub(crate) struct Attempt<G: Group> {
    pub(crate) proof: Vec<u8>,
    pub(crate) satisfied: bool,
    witness: Witness<G::Scalar>,
}

impl<G: Group> Dorian<G> {
    /// Proves knowledge of a witness for `inputs`. The proof is bound to the circuit, the public
    /// inputs and whatever `transcript` already holds.
    pub fn prove(
        &self,
        inputs: Inputs<'_, G::Scalar>,
        transcript: &mut Transcript,
    ) -> Result<Vec<u8>, ProveError> {
        self.accept(self.attempt(self.solve(inputs, None)?, None, transcript)?)
    }

    /// Does once the commitment work that later proofs for these inputs, or similar ones, can share.
    pub fn prepare(&self, inputs: Inputs<'_, G::Scalar>) -> Result<Prepared<G>, ProveError> {
        let witness = self.solve(inputs, None)?.round_zero().clone();
        let rows = self.commit_vartime(&witness, Round::Zero, None);
        Ok(Prepared { circuit: self.circuit.digest(), witness, rows })
    }

    /// [`prove`](Self::prove), reusing each prepared instance and row that `inputs` leaves unchanged. Its proofs
    /// have the same distribution as any others, so they cannot be linked.
    pub fn prove_prepared(
        &self,
        prepared: &Prepared<G>,
        inputs: Inputs<'_, G::Scalar>,
        transcript: &mut Transcript,
    ) -> Result<Vec<u8>, ProveError> {
        if prepared.circuit != self.circuit.digest() {
            return Err(Error::Mismatch("prepared commitments").into());
        }
        let open = self.solve(inputs, Some(&prepared.witness))?;
        self.accept(self.attempt(open, Some(prepared), transcript)?)
    }

    /// The protocol, message by message.
    pub(crate) fn attempt(
        &self,
        open: OpenWitness<'_, G::Scalar>,
        prepared: Option<&Prepared<G>>,
        oracle: &mut dyn Oracle,
    ) -> Result<Attempt<G>, ProveError> {
        if self.is_archive {
            return Err(ProveError::Archive);
        }
        self.precompute();
        let (layout, public_inputs) = (&self.layout, open.public_inputs());
        let bytes = Vec::with_capacity(self.proof_len());
        let mut channel = Sender::open::<G>(oracle, PROTOCOL, &self.circuit, &public_inputs, bytes);

        // The two rounds of the witness, and the pads that will hide the sum-check messages.
        let span = crate::phase!("commit");
        let rows = self.commit_vartime(open.round_zero(), Round::Zero, prepared);
        let early_blinding = self.send_blinded(&mut channel, b"round zero", &rows);
        let challenges = channel.challenges(b"circuit challenge", self.circuit.challenges());
        let witness = open.complete(&challenges)?;
        let rows = self.commit_vartime(&witness, Round::One, None);
        let late_blinding = self.send_blinded(&mut channel, b"round one", &rows);
        let (pads, pad_commitment) = self.draw_pads();
        let pad_blinding = self.send_blinded(&mut channel, b"pads", &[*pad_commitment]);
        span.exit();

        // Σ eq(τ, ·)·(a·b − c + K·x·y·z) = 0 becomes a claim about those six sides at one point.
        let tau = channel.challenges(b"tau", layout.outer_rounds);
        let (mut claim, mut point) = (Claim::zero(), Vec::new());
        let rows = (&self.circuit, layout, self.programs());
        let sides = outer::prove(rows, &witness, &tau, |tau, known| {
            let r = claim.send_round(&mut channel, &pads, tau, known);
            point.push(r);
            r
        });
        let masked_sides = claim.mask(&pads, sides);
        channel.send_scalars(b"sides", &masked_sides);
        let rho = channel.challenge(b"rho");
        claim.bridge(masked_sides, rho);

        // a + ρb + … + ρ⁵z = constant + ⟨functional, witness⟩ becomes a claim about one row of each.
        let mut functional = self.functional(&point, rho, &public_inputs, &challenges);
        let span = crate::phase!("inner sum-check");
        claim.public -= functional.constant;
        let mut row = inner::fold_instances(layout, &witness, &functional.instances);
        let satisfied = claim.unmask(&pads) == dot(&functional.matrix, &row);
        let point =
            inner::prove(&mut channel, &mut claim, &pads, layout, &mut functional.matrix, &mut row);
        span.exit();

        // ⟨functional row, witness row⟩ + ⟨claim weights, pads⟩ = claim.public, in one opening.
        let _span = crate::phase!("opening");
        let (lambda, one): (G::Scalar, _) = (channel.challenge(b"lambda"), G::Scalar::ONE);
        let folded = eq_table(&point, lambda, layout.folded_rows());
        let weights = layout.row_weights(&functional.instances, &folded);
        let (early, late) = weights.split_at(early_blinding.len());
        opening::prove_vartime(
            &mut channel,
            self.generators(),
            layout.folds(),
            opening::join(&functional.matrix, one, &claim.weights, lambda, layout.opened_len()),
            &Zeroizing::new(opening::join(&row, lambda, &pads, one, layout.opened_len())),
            dot(early, &early_blinding) + dot(late, &late_blinding) + pad_blinding[0],
        );
        Ok(Attempt { proof: channel.bytes, satisfied, witness })
    }

    fn solve<'c>(
        &self,
        inputs: Inputs<'c, G::Scalar>,
        earlier: Option<&Witness<G::Scalar>>,
    ) -> Result<OpenWitness<'c, G::Scalar>, Error> {
        if inputs.circuit().digest() != self.circuit.digest() {
            return Err(Error::Mismatch("inputs"));
        }
        let _span = crate::phase!("witness");
        inputs.solve_like(earlier)
    }

    fn accept(&self, attempt: Attempt<G>) -> Result<Vec<u8>, ProveError> {
        if attempt.satisfied {
            return Ok(attempt.proof);
        }
        let failures = self.circuit.check(&attempt.witness);
        let path = failures.first().map_or("the circuit", |failure| failure.path());
        Err(ProveError::Unsatisfied(path.to_owned()))
    }

    fn send_blinded(
        &self,
        channel: &mut Sender<'_>,
        label: &'static [u8],
        commitments: &[G::Point],
    ) -> Zeroizing<Vec<G::Scalar>> {
        let (blinded, factors) = self.blind_vartime(commitments);
        channel.send_points::<G>(label, &blinded);
        factors
    }

    /// Uniform pads, but for the products of the sides'; and their commitment,
    /// before blinding, on the generators beyond a row's.
    fn draw_pads(&self) -> (Zeroizing<Vec<G::Scalar>>, Zeroizing<G::Point>) {
        let mut pads = random_scalars::<G::Scalar>(self.layout.pads());
        let of_sides = &mut pads[self.layout.side_pads()..][..SIDE_PADS];
        let products = Zeroizing::new(pad_products(of_sides));
        of_sides[SIDES..].copy_from_slice(&*products);
        let mut placed = Zeroizing::new(vec![G::Scalar::ZERO; self.layout.width + pads.len()]);
        placed[self.layout.width..].copy_from_slice(&pads);
        (pads, Zeroizing::new(self.generators().commit_vartime(&placed)))
    }
}
