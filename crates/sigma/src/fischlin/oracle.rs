//! The hash that a prover must drive to zero.

use heirloom_curves::{Field256, encode_scalar};
use merlin::Transcript;
use sha2::{Digest, Sha256};

use super::{Parameters, Shape};

/// `SHA-256(prefix ‖ repetition ‖ challenge ‖ response)`. The prefix fills a block, which is
/// compressed once, and fixes the lengths of the rest.
pub(super) struct Oracle {
    prefix: Sha256,
    zero_bits: u32,
}

impl Oracle {
    /// The prefix covers the transcript, the parameters and every commitment.
    pub(super) fn new(
        transcript: &mut Transcript,
        shape: Shape,
        parameters: Parameters,
        commitments: &[u8],
    ) -> Self {
        transcript.append_message(b"transform", b"heirloom Fischlin v1");
        transcript.append_u64(b"counted", shape.counted.into());
        transcript.append_message(b"parameters", &parameters.to_bytes());
        transcript.append_message(b"commitments", commitments);
        let mut prefix = [0; 64];
        transcript.challenge_bytes(b"prefix", &mut prefix);
        Self { prefix: Sha256::new_with_prefix(prefix), zero_bits: parameters.zero_bits() }
    }

    /// A refused response gives away the witness, so it is never anywhere but on the stack.
    pub(super) fn accepts<F: Field256>(
        &self,
        repetition: usize,
        challenge: &[u8],
        response: impl Iterator<Item = F> + Clone,
    ) -> bool {
        #[cfg(test)]
        super::tests::log(repetition, challenge, response.clone());
        let mut hash = self.prefix.clone();
        hash.update([repetition as u8]);
        hash.update(challenge);
        response.for_each(|scalar| hash.update(encode_scalar(&scalar)));
        let digest = hash.finalize();
        u16::from_be_bytes([digest[0], digest[1]]).leading_zeros() >= self.zero_bits
    }
}
