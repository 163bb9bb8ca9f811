//! ECDSA, on any of its curves and with any SHA-2 of 256 bits or more.

use der::Decode;
use heirloom_curves::Weierstrass;
use num_bigint::BigUint;
use p256::ecdsa::signature::hazmat::PrehashVerifier;
use pkcs1::RsaPublicKeyRef;
use zeroize::Zeroizing;

use super::check::{unsupported_scheme, wrong_shape};
use super::hash::Hash;
use super::{CheckedSignature, SignatureMaterial, line_ends};
use crate::key::EcCurve;
use crate::{Algorithm, Error, PublicKey};

/// A curve, and the coordinates of a key on it.
pub(super) type Key<'a> = (EcCurve, [&'a [u8]; 2]);

/// So many keys on one curve are tried as quickly as one is recovered.
pub(super) const FEW: usize = 16;

const SCHEMES: [(Algorithm, Hash); 3] = [
    (Algorithm::Es256, Hash::Sha256),
    (Algorithm::Es384, Hash::Sha384),
    (Algorithm::Es512, Hash::Sha512),
];

pub(super) fn verify(
    key @ (curve, _): Key<'_>,
    message: &[u8],
    bytes: &[u8],
) -> Result<Option<CheckedSignature>, Error> {
    let readings = readings(curve, bytes);
    if readings.is_empty() {
        return Err(wrong_shape(&format!(
            "DER or {} bytes of r and s, each above zero and below the group's order",
            2 * curve.bytes()
        )));
    }
    Ok(schemes(curve).into_iter().find_map(|(algorithm, hash)| {
        let digest = hash.digest(&[message]);
        let valid = readings.iter().find(|signature| holds(key, &digest, signature))?;
        let material = SignatureMaterial::Ecdsa(valid.clone());
        Some(CheckedSignature { algorithm, salt_length: None, material })
    }))
}

/// Those of many `keys` that an ECDSA signature points to, found without trying each. This is a
/// hint, and accepts nothing.
pub fn likely_signers<'k>(
    keys: &'k [PublicKey],
    algorithm: Algorithm,
    message: &[u8],
    bytes: &[u8],
) -> Vec<&'k PublicKey> {
    let points = || keys.iter().filter_map(|key| Some((key, key.material().as_point()?)));
    let mut found = Vec::new();
    for curve in EcCurve::ALL
        .into_iter()
        .filter(|&curve| points().filter(|(_, own)| own.0 == curve).count() > FEW)
    {
        let hash = SCHEMES.into_iter().find(|own| own.0 == algorithm).map(|own| own.1);
        for (hash, signature) in hash.into_iter().zip(readings(curve, bytes)) {
            let pair =
                <[_; 2]>::from(signature.split_at(curve.bytes())).map(BigUint::from_bytes_be);
            for signer in curve.numbers().signers_vartime(&hash.digest(&[message]), &pair) {
                let [x, y] = signer.map(|own| curve.encode(&own));
                found.extend(
                    points().filter(|(_, own)| *own == (curve, [&x[..], &y])).map(|own| own.0),
                );
            }
        }
    }
    found
}

/// For a curve that is given by its numbers.
pub(super) fn holds_on(
    (curve, key): (&Weierstrass, &[BigUint; 2]),
    algorithm: Algorithm,
    message: &[u8],
    bytes: &[u8],
) -> bool {
    let Some((_, hash)) = SCHEMES.into_iter().find(|own| own.0 == algorithm) else { return false };
    let pair = RsaPublicKeyRef::from_der(bytes).ok();
    let from_der = pair.map(|pair| [pair.modulus.as_bytes(), pair.public_exponent.as_bytes()]);
    let as_is = (bytes.len() == 2 * curve.bytes()).then(|| bytes.split_at(curve.bytes()).into());
    from_der.into_iter().chain(as_is).any(|pair| {
        curve.verifies_vartime(key, &hash.digest(&[message]), &pair.map(BigUint::from_bytes_be))
    })
}

/// For a signature that failed: the change of line ends that would mend it, or as an error the
/// hash that it was made with. This only words a message, and accepts nothing.
pub(super) fn explain(
    key @ (curve, _): Key<'_>,
    message: &[u8],
    bytes: &[u8],
) -> Result<Option<String>, Error> {
    let Some(signature) = readings(curve, bytes).into_iter().next() else { return Ok(None) };
    let is_signed = |hash: Hash, message: &[u8]| holds(key, &hash.digest(&[message]), &signature);
    let mut weak = Hash::ALL.iter().filter(|hash| hash.output_bytes() < 32);
    if let Some(hash) = weak.find(|&&hash| is_signed(hash, message)) {
        return Err(unsupported_scheme(&format!("ECDSA on {curve} with {}", hash.name())));
    }
    Ok(line_ends::find_change(message, |other| is_signed(schemes(curve)[0].1, other)))
}

/// The bytes as DER and as they are, each as `r‖s` with both in range. They can be both.
pub(super) fn readings(curve: EcCurve, bytes: &[u8]) -> Vec<Zeroizing<Vec<u8>>> {
    let size = curve.bytes();
    // That is the same SEQUENCE of two integers.
    let from_der = RsaPublicKeyRef::from_der(bytes).ok().and_then(|pair| {
        let mut padded = Zeroizing::new(vec![0; 2 * size]);
        for (half, number) in
            padded.chunks_mut(size).zip([pair.modulus.as_bytes(), pair.public_exponent.as_bytes()])
        {
            half[size.checked_sub(number.len())?..].copy_from_slice(number);
        }
        Some(padded)
    });
    let as_is = (bytes.len() == 2 * size).then(|| Zeroizing::new(bytes.to_vec()));
    let order = curve.encode(&curve.numbers().order);
    let is_in_range = |half: &[u8]| half < &order[..] && half.iter().any(|&byte| byte > 0);
    from_der.into_iter().chain(as_is).filter(|it| it.chunks(size).all(is_in_range)).collect()
}

/// The likeliest first.
fn schemes(curve: EcCurve) -> [(Algorithm, Hash); 3] {
    let mut schemes = SCHEMES;
    schemes.sort_by_key(|(_, hash)| hash.output_bytes() != curve.bytes());
    schemes
}

fn holds((curve, [x, y]): Key<'_>, digest: &[u8], signature: &[u8]) -> bool {
    if curve == EcCurve::P256 {
        let key = p256::ecdsa::VerifyingKey::from_sec1_bytes(&[&[4], x, y].concat());
        let signature = p256::ecdsa::Signature::from_slice(signature).map(Zeroizing::new);
        return key.and_then(|key| key.verify_prehash(digest, &*signature?)).is_ok();
    }
    let [key, signature] = [[x, y], signature.split_at(curve.bytes()).into()]
        .map(|pair: [&[u8]; 2]| pair.map(BigUint::from_bytes_be));
    curve.numbers().verifies_vartime(&key, digest, &signature)
}
