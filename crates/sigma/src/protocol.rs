//! The three moves, with their simulator and their extractor.

use ark_ff::{AdditiveGroup, Field};
use heirloom_curves::{ConstantTimeGroup, Group, random_scalars};
use zeroize::Zeroizing;

use crate::{Rejected, Relation, WitnessError};

/// The prover's state between its commitment and its response.
///
/// Two responses from one set of nonces give the witness away, so responding consumes it.
pub struct Nonces<G: Group>(pub(crate) Zeroizing<Vec<G::Scalar>>);

impl<G: Group> Nonces<G> {
    /// The nonces, for a protocol that proves something more about them. Together with the
    /// response they reveal the witness.
    pub fn expose(&self) -> &[G::Scalar] {
        &self.0
    }

    /// `nonce + challenge·witness`, scalar by scalar. A false witness gives a response that
    /// [`Relation::check`] rejects.
    pub fn respond(
        self,
        witness: &[G::Scalar],
        challenge: G::Scalar,
    ) -> Result<Vec<G::Scalar>, WitnessError> {
        if witness.len() != self.0.len() {
            return Err(WitnessError::Length { expected: self.0.len(), found: witness.len() });
        }
        Ok(self.0.iter().zip(witness).map(|(nonce, secret)| challenge * secret + nonce).collect())
    }
}

impl<G: ConstantTimeGroup> Relation<G> {
    /// Fresh nonces from the operating system, and the commitment to them.
    pub fn commit(&self) -> (Nonces<G>, Vec<G::Point>) {
        self.commit_by(|nonces| self.map(nonces))
    }

    /// [`Self::commit`] for a prover with a faster constant-time way to each equation's sum, such
    /// as a known logarithm among its bases. A wrong `map` gives a rejected proof.
    #[doc(hidden)]
    pub fn commit_by(
        &self,
        map: impl FnOnce(&[G::Scalar]) -> Vec<G::Point>,
    ) -> (Nonces<G>, Vec<G::Point>) {
        let nonces = random_scalars(self.witness_len());
        let commitment = map(&nonces);
        (Nonces(nonces), commitment)
    }
}

impl<G: Group> Relation<G> {
    /// [`Self::commit`] for any group, in time that depends on the nonces.
    pub fn commit_vartime(&self) -> (Nonces<G>, Vec<G::Point>) {
        let nonces = random_scalars(self.witness_len());
        let commitment = self.residues_vartime(&nonces, G::Scalar::ZERO);
        (Nonces(nonces), commitment)
    }

    /// The only commitment for which `response` answers `challenge`.
    pub(crate) fn commitment_for(
        &self,
        challenge: G::Scalar,
        response: &[G::Scalar],
    ) -> Result<Vec<G::Point>, Rejected> {
        if response.len() != self.witness_len() {
            return Err(Rejected);
        }
        Ok(self.residues_vartime(response, challenge))
    }

    /// The verifier's decision on one conversation.
    pub fn check(
        &self,
        commitment: &[G::Point],
        challenge: G::Scalar,
        response: &[G::Scalar],
    ) -> Result<(), Rejected> {
        (self.commitment_for(challenge, response)? == commitment).then_some(()).ok_or(Rejected)
    }

    /// A commitment and a response for `challenge`, distributed as an honest prover's, without a
    /// witness. It is variable-time, so it must not stand in for a branch that is to stay hidden.
    pub fn simulate(&self, challenge: G::Scalar) -> (Vec<G::Point>, Vec<G::Scalar>) {
        let response = random_scalars(self.witness_len()).to_vec();
        (self.residues_vartime(&response, challenge), response)
    }

    /// A witness, from two `(challenge, response)` pairs. `None` unless the challenges differ and
    /// both responses answer the same commitment.
    pub fn extract(
        &self,
        (challenge, response): (G::Scalar, &[G::Scalar]),
        (other_challenge, other_response): (G::Scalar, &[G::Scalar]),
    ) -> Option<Zeroizing<Vec<G::Scalar>>> {
        let commitment = self.commitment_for(challenge, response).ok()?;
        self.check(&commitment, other_challenge, other_response).ok()?;
        let inverse = (challenge - other_challenge).inverse()?;
        let witness = response.iter().zip(other_response).map(|(s, other)| (*s - other) * inverse);
        Some(Zeroizing::new(witness.collect()))
    }
}
