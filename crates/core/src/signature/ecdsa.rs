//! ECDSA on P-256.

use p256::ecdsa::signature::hazmat::PrehashVerifier;
use p256::ecdsa::{Signature, VerifyingKey};
use p256::elliptic_curve::Group;
use p256::elliptic_curve::ops::{Invert, Reduce};
use p256::elliptic_curve::point::AffineCoordinates;
use p256::{FieldBytes, ProjectivePoint, Scalar};
use zeroize::Zeroizing;

use super::check::{unsupported_scheme, unusable_key, wrong_shape};
use super::hash::Hash;
use super::{CheckedSignature, SignatureMaterial, line_ends};
use crate::{Algorithm, Error};

pub(super) fn verify(
    x: &[u8; 32],
    y: &[u8; 32],
    message: &[u8],
    bytes: &[u8],
) -> Result<Option<CheckedSignature>, Error> {
    let key = VerifyingKey::from_sec1_bytes(&[&[4][..], x, y].concat()).map_err(unusable_key)?;
    let readings = readings(bytes);
    if readings.iter().all(Option::is_none) {
        let expected = "DER or 64 bytes of r and s, each above zero and below the group's order";
        return Err(wrong_shape(expected));
    }
    let digest = Hash::Sha256.digest(&[message]);
    let valid = readings.iter().flatten().find(|it| key.verify_prehash(&digest, *it).is_ok());
    Ok(valid.map(|signature| {
        let (r, s) = signature.split_bytes();
        let (r, s) = (Zeroizing::new(r.into()), Zeroizing::new(s.into()));
        let material = SignatureMaterial::Ecdsa { r, s };
        CheckedSignature { algorithm: Algorithm::Es256, salt_length: None, material }
    }))
}

/// For a signature that failed: the change of line ends that would mend it, or as an error the
/// hash that it was made with. This only words a message, and accepts nothing.
pub(super) fn explain(
    x: &[u8; 32],
    y: &[u8; 32],
    message: &[u8],
    bytes: &[u8],
) -> Result<Option<String>, Error> {
    let key = p256::PublicKey::from_sec1_bytes(&[&[4][..], x, y].concat()).map_err(unusable_key)?;
    let Some(signature) = readings(bytes).iter().flatten().next().copied() else { return Ok(None) };
    // The nonce is (digest·G + r·key)/s, and all guesses at the digest share the costlier half.
    let (r, inverse) = (*signature.r(), *signature.s().invert());
    let shared = key.to_projective() * (r * inverse);
    let is_signed = |hash: Hash, message: &[u8]| {
        let (digest, mut leftmost) = (hash.digest(&[message]), FieldBytes::default());
        let length = digest.len().min(leftmost.len());
        leftmost[32 - length..].copy_from_slice(&digest[..length]);
        let nonce =
            ProjectivePoint::mul_by_generator(&(Scalar::reduce(&leftmost) * inverse)) + shared;
        Scalar::reduce(&nonce.to_affine().x()) == r
    };
    if let Some(hash) =
        Hash::ALL.iter().copied().find(|&hash| hash != Hash::Sha256 && is_signed(hash, message))
    {
        return Err(unsupported_scheme(&format!("ECDSA on P-256 with {}", hash.name())));
    }
    Ok(line_ends::find_change(message, |other| is_signed(Hash::Sha256, other)))
}

/// The bytes as DER and as `r‖s`. 64 bytes can be both.
pub(super) fn readings(bytes: &[u8]) -> Zeroizing<[Option<Signature>; 2]> {
    Zeroizing::new([Signature::from_der(bytes).ok(), Signature::from_slice(bytes).ok()])
}
