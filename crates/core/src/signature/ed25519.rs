//! Ed25519, by the rules of `verify_strict` and with the nonce in the prime-order subgroup.

use curve25519_dalek::{Scalar, edwards::CompressedEdwardsY};
use ed25519_dalek::{Signature, VerifyingKey};
use zeroize::Zeroizing;

use super::check::{unusable_key, wrong_shape};
use super::{CheckedSignature, SignatureMaterial};
use crate::{Algorithm, Error};

pub(super) fn verify(
    point: &[u8; 32],
    message: &[u8],
    bytes: &[u8],
) -> Result<Option<CheckedSignature>, Error> {
    let key = VerifyingKey::from_bytes(point).map_err(unusable_key)?;
    let bytes = <&[u8; 64]>::try_from(bytes).map_err(|_| wrong_shape("64 bytes"))?;
    let signature = Signature::from_bytes(bytes);
    if let Some(fault) = find_fault(&signature) {
        return Err(Error::signature_rejected(format!(
            "the signature does not verify: its {fault}; it is damaged, or not standard Ed25519"
        )));
    }
    Ok(key.verify_strict(message, &signature).is_ok().then(|| CheckedSignature {
        algorithm: Algorithm::EdDsa,
        salt_length: None,
        material: SignatureMaterial::Ed25519(Zeroizing::new(*bytes)),
    }))
}

/// What rules a signature out for every message.
fn find_fault(signature: &Signature) -> Option<&'static str> {
    let encoding = CompressedEdwardsY(*signature.r_bytes());
    match encoding.decompress() {
        None => Some("nonce is not a point on the curve"),
        Some(nonce) if nonce.compress() != encoding => Some("nonce is not canonically encoded"),
        Some(nonce) if !nonce.is_torsion_free() => {
            Some("nonce lies outside the prime-order subgroup")
        }
        Some(nonce) if nonce.is_small_order() => Some("nonce is the identity"),
        Some(_) => bool::from(Scalar::from_canonical_bytes(*signature.s_bytes()).is_none())
            .then_some("scalar is not below the group's order"),
    }
}
