//! The subject's key, in the clear and in the circuit.

use ark_ff::PrimeField;
use heirloom_claims::der::Reader;
use heirloom_claims::gadgets::{differences, enforce_one_of};
use heirloom_core::PublicKey;
use heirloom_core::key::{KeyMaterial, unsupported_type_in};
use heirloom_r1cs::{Builder, Lc};

use crate::Error;
use crate::holder::KeyType;
use crate::holder::key::{bytes_of, unsupported_key};

/// What DER writes before and after the bytes of any key of this type.
fn frame(kind: KeyType) -> Result<[Vec<u8>; 2], Error> {
    let bytes = vec![0xff; kind.length()];
    let (sample, after) = match kind {
        KeyType::Ec(curve) => {
            let half = bytes[..curve.bytes()].to_vec();
            (KeyMaterial::Ec { curve, x: half.clone(), y: half }, 0)
        }
        KeyType::Ed25519 => (KeyMaterial::Ed25519([0; 32]), 0),
        KeyType::Rsa { bits, exponent } => {
            let mut modulus = bytes;
            modulus[0] >>= 8 * modulus.len() - bits;
            // A tag, a length, and the exponent with its sign.
            (KeyMaterial::Rsa { modulus, exponent }, 3 + (exponent.ilog2() as usize + 1) / 8)
        }
    };
    let mut before = sample.to_spki()?;
    let after = before.split_off(before.len() - after);
    before.truncate(before.len() - kind.length());
    Ok([before, after])
}

/// What comes before the form of a compressed point, from what comes before an uncompressed `x`.
fn compressed(before: &[u8], coordinate: usize) -> Vec<u8> {
    let mut before = before[..before.len() - 1].to_vec();
    for length in [1, before.len() - 2] {
        before[length] -= coordinate as u8;
    }
    before
}

/// **Relation.** The SubjectPublicKeyInfo at `offset` is that of the key with these bytes.
///
/// **Left to the caller.** That an element which ends within the message begins there.
pub(super) fn enforce<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    offset: &Lc<F>,
    (kind, key): (KeyType, &[Lc<F>]),
) -> Result<(), Error> {
    let constant =
        |bytes: &[u8]| Vec::from_iter(bytes.iter().map(|&byte| Lc::from(i64::from(byte))));
    let [before, after] = frame(kind)?;
    let mut spellings = vec![[&constant(&before), key, &constant(&after)].concat()];
    if let (KeyType::Ec(curve), [x, y]) = (kind, &kind.parts(key)[..]) {
        let form = vec![y.parity(b) + 2];
        spellings
            .push([constant(&compressed(&before, curve.bytes())), form, x.bytes.clone()].concat());
    }
    let written = reader.peek(b, offset, spellings[0].len());
    enforce_one_of(
        b,
        "is the credential's key",
        spellings.iter().map(|own| differences(own, &written)).collect(),
    );
    Ok(())
}

/// The plain twin of [`enforce`].
pub(super) fn read(spki: &[u8]) -> Result<PublicKey, Error> {
    let key = PublicKey::parse(spki).map_err(|cause| {
        unsupported_type_in(&cause).map_or(cause, |name| unsupported_key(&name))
    })?;
    let (kind, bytes) = (KeyType::of(&key), bytes_of(&key));
    let [before, after] = frame(kind)?;
    let is_compressed =
        matches!(kind, KeyType::Ec(curve) if spki.starts_with(&compressed(&before, curve.bytes())));
    if is_compressed || spki == [before, bytes, after].concat() {
        return Ok(key);
    }
    Err(Error::unsupported(
        "it has explicit or RSASSA-PSS parameters, which holder binding does not take",
    ))
}
