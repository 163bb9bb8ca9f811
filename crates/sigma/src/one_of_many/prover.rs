//! The prover. Neither the position nor a secret scalar steers a branch or an address.

use ark_ff::{AdditiveGroup, Field};
use heirloom_curves::{ConstantTimeGroup, Field256, random_scalars};
use merlin::Transcript;
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroizing;

use super::claim::Commitment;
use super::coefficients::coefficients;
use super::{Claim, Position, Proof};
use crate::WitnessError;

impl<G: ConstantTimeGroup> Claim<'_, G> {
    /// Proves the claim for the member at `position`, bound to all that `transcript` has absorbed.
    ///
    /// # Errors
    ///
    /// If the witness does not satisfy every equation.
    pub fn prove(
        &self,
        position: &Position,
        witness: &G::Scalar,
        transcript: &mut Transcript,
    ) -> Result<Proof<G>, WitnessError> {
        let n = self.set.bit_count();
        let bits =
            Zeroizing::new(Vec::<G::Scalar>::from_iter((0..n).map(|j| scalar_of(position.bit(j)))));
        let [masks, nonces, blindings] = [n, n, 2].map(random_scalars::<G::Scalar>);
        let coefficients = coefficients(self, position, &masks);

        let generators: Vec<_> = self.set.generators.iter().map(G::conceal).collect();
        let commit = |values: &[G::Scalar], second: &dyn Fn(usize) -> G::Scalar, blinding| {
            let mut scalars = Zeroizing::new(Vec::with_capacity(generators.len()));
            scalars.extend(values.iter().copied().chain((0..n).map(second)).chain([blinding]));
            G::reveal(&G::combine(&generators, &scalars))
        };
        let cross_term = |j: usize| masks[j] - (masks[j] * bits[j]).double();
        let mut commitment = Commitment {
            bits: commit(&bits, &cross_term, blindings[0]),
            masks: commit(&masks, &|j| -masks[j].square(), blindings[1]),
            cancellers: Vec::new(),
        };

        // Gₖ = ρₖ·base − coefficientₖ, with the same ρₖ in every equation.
        let no_member = vec![G::Secret::default(); n + 1];
        let mut holds = Choice::from(1);
        for (index, [image, base]) in self.equations.iter().enumerate() {
            let coefficients = if index == 0 { &coefficients[..] } else { &no_member };
            let base = [G::conceal(base)];
            let times_base = |scalar| G::combine(&base, std::slice::from_ref(scalar));
            holds &= (times_base(witness) + coefficients[n]).ct_eq(&G::conceal(image));
            let cancel = |(nonce, &coefficient)| G::reveal(&(times_base(nonce) - coefficient));
            commitment.cancellers.push(nonces.iter().zip(coefficients).map(cancel).collect());
        }
        if !bool::from(holds) {
            return Err(WitnessError::Unsatisfied);
        }

        let x = self.challenge(&commitment, transcript);
        let proof = Proof {
            bits: G::normalize(&[commitment.bits])[0],
            cancellers: commitment.cancellers.iter().map(|all| G::normalize(&all[1..])).collect(),
            challenge: x,
            blinding: x * blindings[0] + blindings[1],
            response: nonces.iter().rev().fold(*witness, |high, nonce| high * x - nonce),
            masked_bits: bits.iter().zip(masks.iter()).map(|(bit, mask)| x * bit + mask).collect(),
        };
        proof.absorb_response(transcript);
        Ok(proof)
    }
}

/// Zero or one. The field's own conversion branches on zero.
fn scalar_of<F: Field256>(bit: Choice) -> F {
    let one = F::ONE.montgomery_limbs();
    F::from_montgomery_limbs(one.map(|limb| u64::conditional_select(&0, &limb, bit)))
}
