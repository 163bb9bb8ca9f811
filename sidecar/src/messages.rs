//! What a sidecar sends: `C`, the commitment, the challenge and the response, in that order.

use heirloom_curves::{Field256, Group, decode_scalar, encode_scalar};
use heirloom_sigma::Proof;

use crate::scheme::{SCALARS, encode};

const COMMITMENT_LEN: usize = 32;

pub(crate) struct Messages<G: Group, F> {
    pub(crate) blinded: G::Affine,
    pub(crate) commitment: F,
    pub(crate) proof: Proof<G>,
}

impl<G: Group, F: Field256> Messages<G, F> {
    pub(crate) const LEN: usize =
        G::ENCODED_LEN + COMMITMENT_LEN + Proof::<G>::encoded_len(SCALARS);

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let commitment = encode_scalar(&self.commitment).to_vec();
        [encode::<G>(&self.blinded), commitment, self.proof.to_bytes()].concat()
    }

    /// Refuses another length, a point outside the group and a value that is not reduced.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (blinded, rest) = bytes.split_at_checked(G::ENCODED_LEN)?;
        let (commitment, proof) = rest.split_first_chunk::<COMMITMENT_LEN>()?;
        Some(Self {
            proof: Proof::from_bytes(proof, SCALARS).ok()?,
            commitment: decode_scalar(commitment)?,
            blinded: G::decode(blinded)?,
        })
    }
}
