//! Non-interactive proofs, in the compact form that leaves the commitment to be recomputed.

use heirloom_curves::{ConstantTimeGroup, Group, decode_scalar, encode_scalar};
use merlin::Transcript;

use crate::{Nonces, Rejected, Relation, SigmaTranscript, WitnessError};

const SCALAR_LEN: usize = 32;

/// A challenge and the response to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof<G: Group> {
    challenge: G::Scalar,
    response: Vec<G::Scalar>,
}

impl<G: Group> Proof<G> {
    /// The proof with these parts, which only [`Relation::verify`] judges.
    pub fn new(challenge: G::Scalar, response: Vec<G::Scalar>) -> Self {
        Self { challenge, response }
    }

    /// The challenge.
    pub fn challenge(&self) -> G::Scalar {
        self.challenge
    }

    /// One scalar for each of the witness's.
    pub fn response(&self) -> &[G::Scalar] {
        &self.response
    }

    /// The length in bytes of a proof about `witness_len` scalars.
    pub const fn encoded_len(witness_len: usize) -> usize {
        (1 + witness_len) * SCALAR_LEN
    }

    /// The challenge and then the response, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&self.challenge].into_iter().chain(&self.response).flat_map(encode_scalar).collect()
    }

    /// Reads a proof about `witness_len` scalars, refusing any that is not reduced.
    pub fn from_bytes(bytes: &[u8], witness_len: usize) -> Result<Self, Rejected> {
        let ([challenge, response @ ..], []) = bytes.as_chunks::<SCALAR_LEN>() else {
            return Err(Rejected);
        };
        if response.len() != witness_len {
            return Err(Rejected);
        }
        let response = response.iter().map(decode_scalar).collect::<Option<_>>().ok_or(Rejected)?;
        Ok(Self { challenge: decode_scalar(challenge).ok_or(Rejected)?, response })
    }
}

impl<G: ConstantTimeGroup> Relation<G> {
    /// Proves knowledge of `witness`, bound to all that `transcript` has absorbed.
    ///
    /// The witness is not tested (see [`Self::holds`]); a false one gives a rejected proof.
    pub fn prove(
        &self,
        witness: &[G::Scalar],
        transcript: &mut Transcript,
    ) -> Result<Proof<G>, WitnessError> {
        self.prove_committed(self.commit(), witness, transcript)
    }
}

impl<G: Group> Relation<G> {
    /// Finishes a proof from what [`Self::commit`] or [`Self::commit_vartime`] returned.
    ///
    /// The transcript absorbs the relation and the commitment before the challenge, and the
    /// response after it, so whatever is proved next on it covers the whole proof.
    #[doc(hidden)]
    pub fn prove_committed(
        &self,
        (nonces, commitment): (Nonces<G>, Vec<G::Point>),
        witness: &[G::Scalar],
        transcript: &mut Transcript,
    ) -> Result<Proof<G>, WitnessError> {
        let challenge = self.challenge(&commitment, transcript);
        let response = nonces.respond(witness, challenge)?;
        transcript.append_scalars(b"response", &response);
        Ok(Proof { challenge, response })
    }

    /// Checks a proof, and leaves `transcript` as the prover's was left.
    pub fn verify(&self, proof: &Proof<G>, transcript: &mut Transcript) -> Result<(), Rejected> {
        let commitment = self.commitment_for(proof.challenge, &proof.response)?;
        let challenge = self.challenge(&commitment, transcript);
        transcript.append_scalars(b"response", &proof.response);
        (challenge == proof.challenge).then_some(()).ok_or(Rejected)
    }

    fn challenge(&self, commitment: &[G::Point], transcript: &mut Transcript) -> G::Scalar {
        self.absorb(transcript);
        transcript.append_points::<G>(b"commitment", commitment);
        transcript.challenge_scalar(b"challenge")
    }
}
