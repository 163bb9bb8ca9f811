//! The serial number, without the zero that may stand before it as a sign.

use ark_ff::PrimeField;
use heirloom_claims::der::{Reader, Span};
use heirloom_claims::{Scalar, Witness};
use heirloom_r1cs::Builder;

use crate::status::{IDENTIFIER_BYTES, Kind, Reference, ReferenceWires};
use crate::{Error, Value};

const HAS_SIGN: &str = "has a sign";

/// **Relation.** The result is the digits of the INTEGER with this `content`. The first is not
/// zero, so a number has no spelling that a CRL would not match.
pub(super) fn read<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    content: Span<F>,
) -> ReferenceWires<F> {
    let (has_sign, first) =
        (reader.cx.witness.number(b, HAS_SIGN), reader.peek(b, &content.start, 1));
    b.enforce(HAS_SIGN, &has_sign, &has_sign, &has_sign);
    b.enforce("a sign is zero", &first[0], &has_sign, 0);
    let (start, length) = (&content.start + &has_sign, content.length() - has_sign);
    let digits = reader.cx.selector.text(b, &reader.buffer, &start, &length, IDENTIFIER_BYTES);
    let entry = Scalar::of_bytes(b, &digits);
    b.enforce_nonzero("begins with a digit", &entry.content().bytes()[0]);
    ReferenceWires { uri: None, entry }
}

pub(super) fn give(witness: &mut Witness, content: &[u8]) {
    witness.number(HAS_SIGN, content.starts_with(&[0]).into());
}

/// The plain twin of [`read`].
pub(super) fn reference(content: &[u8]) -> Result<Reference, Error> {
    match content.strip_prefix(&[0]).unwrap_or(content) {
        [] | [0, ..] => Err(Error::unsupported(
            "the certificate's serial number is zero or padded, which RFC 5280 forbids",
        )),
        digits => Reference::new(Kind::Serial, &"".into(), &Value::Bytes(digits.to_vec())),
    }
}
