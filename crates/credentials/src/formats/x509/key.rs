//! The subject's key, in the clear and in the circuit.

use ark_ff::PrimeField;
use heirloom_claims::der::Reader;
use heirloom_claims::gadgets::{differences, enforce_one_of};
use heirloom_core::PublicKey;
use heirloom_core::key::unsupported_type_in;
use heirloom_r1cs::{Builder, Lc};

use crate::Error;
use crate::holder::KeyType;
use crate::holder::key::{bytes_of, constants, unsupported_key};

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
    let mut spellings = vec![kind.framed(key)?];
    if let (KeyType::Ec(curve), [x, y]) = (kind, &kind.parts(key)[..]) {
        let form = vec![y.parity(b) + 2];
        let before = compressed(&kind.frame()?[0], curve.bytes());
        spellings.push([constants(&before), form, x.bytes.clone()].concat());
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
    let [before, after] = kind.frame()?;
    let is_compressed =
        matches!(kind, KeyType::Ec(curve) if spki.starts_with(&compressed(&before, curve.bytes())));
    if is_compressed || spki == [before, bytes, after].concat() {
        return Ok(key);
    }
    Err(Error::unsupported(
        "it has explicit or RSASSA-PSS parameters, which holder binding does not take",
    ))
}
