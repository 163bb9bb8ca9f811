//! What a member's key signs, which is also where the proofs' one transcript starts.

use heirloom_curves::fields::P256Scalar;
use heirloom_curves::{Group, encode_scalar, random_scalars};
use heirloom_sigma::Transcript;
use sha2::{Digest, Sha512};

use crate::protocol::Ring;

/// No SSH login, SSHSIG, TLS handshake, certificate or JWS starts this way.
const LABEL: &[u8] = b"heirloom ring signature v1\0";

pub(crate) type Salt = [u8; 32];

pub(crate) fn fresh_salt() -> Salt {
    encode_scalar(&random_scalars::<P256Scalar>(1)[0])
}

/// The ring's digest names the group, which fixes the length of `commitment_key`, and every other
/// part has a fixed length.
pub(crate) fn signed_bytes<G: Group>(
    ring: &Ring<G>,
    commitment_key: &[u8],
    salt: &Salt,
    message: &[u8],
) -> Vec<u8> {
    [LABEL, &ring.digest(), commitment_key, salt, &Sha512::digest(message)].concat()
}

pub(crate) fn transcript(signed_bytes: &[u8]) -> Transcript {
    let mut transcript = Transcript::new(LABEL);
    transcript.append_message(b"signed bytes", signed_bytes);
    transcript
}
