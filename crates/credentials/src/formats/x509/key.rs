//! The subject's key, in the clear and in the circuit.

use ark_ff::PrimeField;
use heirloom_claims::der::{Reader, Span, tag};
use heirloom_claims::gadgets::{differences, enforce_bytes, enforce_one_of};
use heirloom_core::PublicKey;
use heirloom_core::key::unsupported_type_in;
use heirloom_r1cs::{Builder, Lc};

use crate::Error;
use crate::holder::KeyType;
use crate::holder::key::{bytes_of, constants, unsupported_key};

const EC_PUBLIC_KEY: &[u8] = b"\x06\x07\x2a\x86\x48\xce\x3d\x02\x01";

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

/// **Relation.** `info` is the content of a SubjectPublicKeyInfo with this point, uncompressed or not.
///
/// Its parameters are passed over, as passports' signers spell theirs out in many ways. The signature's
/// check proves the point to be on the stated curve, and no honest key is on two.
pub(super) fn enforce_point<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    mut info: Span<F>,
    (kind, key): (KeyType, &[Lc<F>]),
) {
    let algorithm = reader.take(b, &mut info, "key's algorithm", tag::SEQUENCE);
    let written = reader.peek(b, &algorithm.start, EC_PUBLIC_KEY.len());
    enforce_bytes(b, "is an elliptic key", &1.into(), &written, EC_PUBLIC_KEY);
    let point = reader.last(b, info, "point", tag::BIT_STRING);
    let (written, parts) = (reader.peek(b, &point.start, 2 + key.len()), kind.parts(key));
    let short = [vec![Lc::zero(), parts[1].parity(b) + 2], parts[0].bytes.clone()].concat();
    let spelling = |own: Vec<Lc<F>>| {
        [vec![point.length() - own.len() as i64], differences(&own, &written)].concat()
    };
    enforce_one_of(
        b,
        "is the credential's key",
        [[&constants(&[0, 4]), key].concat(), short].map(spelling).into(),
    );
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
