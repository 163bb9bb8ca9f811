//! ECDSA on P-256.

use p256::ecdsa::signature::hazmat::PrehashVerifier;
use p256::ecdsa::{Signature, VerifyingKey};
use zeroize::Zeroizing;

use super::check::{unsupported_scheme, unusable_key, wrong_shape};
use super::hash::Hash;
use super::{CheckedSignature, SignatureMaterial};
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
        return Err(wrong_shape(bytes.len(), expected));
    }
    let valid_with = |hash: Hash| {
        let digest = hash.digest(&[message]);
        readings.iter().flatten().find(|reading| key.verify_prehash(&digest, *reading).is_ok())
    };
    if let Some(signature) = valid_with(Hash::Sha256) {
        let (r, s) = signature.split_bytes();
        let (r, s) = (Zeroizing::new(r.into()), Zeroizing::new(s.into()));
        let material = SignatureMaterial::Ecdsa { r, s };
        let algorithm = Algorithm::Es256;
        return Ok(Some(CheckedSignature { algorithm, salt_length: None, material }));
    }
    match Hash::ALL.into_iter().find(|&hash| hash != Hash::Sha256 && valid_with(hash).is_some()) {
        Some(hash) => Err(unsupported_scheme(&format!("ECDSA on P-256 with {}", hash.name()))),
        None => Ok(None),
    }
}

/// The bytes as DER and as `r‖s`. 64 bytes can be both.
pub(super) fn readings(bytes: &[u8]) -> Zeroizing<[Option<Signature>; 2]> {
    Zeroizing::new([Signature::from_der(bytes).ok(), Signature::from_slice(bytes).ok()])
}
