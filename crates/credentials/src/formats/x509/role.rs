//! What the extensions of a chain's hidden certificate must allow.

use ark_ff::PrimeField;
use heirloom_claims::Witness;
use heirloom_claims::der::{Entries, PRESENT, Reader, Span, tag};
use heirloom_claims::gadgets::{enforce_at_most, enforce_bytes, gaps, one_of_if};
use heirloom_r1cs::{Builder, Lc, Size};

use super::certificate::Extension;
use super::circuit::only_value;
use super::extensions::{
    BASIC_CONSTRAINTS, EXTENDED_KEY_USAGE, KEY_USAGE, NAME_CONSTRAINTS, RECOGNISED, require_leaf,
    require_recognised,
};
use super::input;
use super::witness::point_to;
use crate::Error;

/// The most extended key usages before the one that counts.
const MAX_SKIPPED: usize = 5;
/// Bits of the first byte of a key usage, from the least significant.
const DIGITAL_SIGNATURE: usize = 7;
const NON_REPUDIATION: usize = 6;
const KEY_CERT_SIGN: usize = 2;
const TRUE: &[u8] = b"\x01\x01\xff";
const OF_AUTHORITY: [&[u8]; 6] = {
    let [first, second, third, fourth, fifth] = RECOGNISED;
    [first, second, third, fourth, fifth, NAME_CONSTRAINTS]
};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// It signs tokens or mdocs. The purposes are the whole elements of extended key usages.
    Signer { purposes: Vec<Vec<u8>> },
    /// It signs certificates, and so many authorities are below it.
    Authority { below: usize },
}

impl Role {
    pub(super) fn labels(&self) -> &'static [&'static [u8]] {
        if let Self::Authority { .. } = self { &OF_AUTHORITY } else { &RECOGNISED }
    }

    /// **Relation.** A signer's key usage, if it has one, allows signatures and not certificates, and
    /// its extended one, if it has one, has one of the purposes. An authority is one, constrains no
    /// names, allows a path so long, and has no key usage that rules out certificates.
    ///
    /// **Left to the caller.** That a signer is no authority.
    pub(super) fn enforce<F: PrimeField>(
        &self,
        b: &mut Builder<F>,
        reader: &mut Reader<'_, F>,
        extensions: &Entries<'_, F>,
    ) {
        if let &Self::Authority { below } = self {
            extensions.enforce_count(b, NAME_CONSTRAINTS, 0);
            let (_, content) = only_value(b, reader, extensions, BASIC_CONSTRAINTS, tag::SEQUENCE);
            enforce_authority(b, reader, &content, below);
        }
        let (has_usage, usage) = only_value(b, reader, extensions, KEY_USAGE, tag::BIT_STRING);
        enforce_at_most(b, "has a usage", &has_usage * 2, usage.length(), 8);
        let first = reader.peek(b, &usage.start, 2).remove(1);
        let bits = b.to_bits("usage", first, 8);
        let Self::Signer { purposes } = self else {
            return b.enforce("may sign certificates", !bits[KEY_CERT_SIGN], has_usage, 0);
        };
        let is_barred = b.and("may sign", !bits[DIGITAL_SIGNATURE], !bits[NON_REPUDIATION]);
        b.enforce("may sign", is_barred, &has_usage, 0);
        b.enforce("signs no certificates", bits[KEY_CERT_SIGN], has_usage, 0);

        let (is_limited, mut rest) =
            only_value(b, reader, extensions, EXTENDED_KEY_USAGE, tag::SEQUENCE);
        (0..MAX_SKIPPED).fold(is_limited.clone(), |allowed, _| {
            reader.optional(b, &allowed, &mut rest, "purpose", tag::OID).0
        });
        let written = reader.peek(b, &rest.start, purposes.iter().map(Vec::len).max().unwrap_or(0));
        reader.take_if(b, &is_limited, &mut rest, "purpose", tag::OID);
        one_of_if(
            b,
            "has the purpose",
            &is_limited,
            purposes.iter().map(|own| gaps(&written, own)).collect(),
        );
    }

    /// Gives what [`enforce`](Self::enforce) asks for after the basic constraints, of a certificate
    /// that is valid in the clear.
    pub(super) fn give(
        &self,
        witness: &mut Witness,
        extensions: &[Extension<'_>],
    ) -> Result<(), Error> {
        const WHAT: &str = "key usage";
        require_recognised(extensions).map_err(|_| {
            Error::unsupported("it has a critical extension that the circuit does not know")
        })?;
        let usage = point_to(witness, extensions, input::CONSTRAINTS, KEY_USAGE);
        let Self::Signer { purposes } = self else { return Ok(()) };
        let usage = usage.map(|own| own.value.inside().last(tag::BIT_STRING, WHAT)).transpose()?;
        let signs_certificates = usage
            .and_then(|own| own.content.get(1))
            .is_some_and(|byte| byte >> KEY_CERT_SIGN & 1 == 1);
        if signs_certificates || require_leaf(extensions).is_err() {
            return Err(Error::unsupported(
                "the signer's is an authority's (CA:TRUE or keyCertSign), so it can only be shown",
            ));
        }
        let mut skipped = 0;
        if let Some(own) = point_to(witness, extensions, input::CONSTRAINTS, EXTENDED_KEY_USAGE) {
            let mut list = own.value.inside().last(tag::SEQUENCE, WHAT)?.inside();
            while !purposes.contains(&list.take(tag::OID, WHAT)?.whole.to_vec()) {
                skipped += 1;
            }
        }
        if skipped > MAX_SKIPPED {
            return Err(Error::unsupported("its purpose is not among the first six that it lists"));
        }
        (0..MAX_SKIPPED).for_each(|position| witness.number(PRESENT, (position < skipped).into()));
        Ok(())
    }
}

/// **Relation.** `content` is a true `cA`, and then nothing or a path length of at least `below`.
fn enforce_authority<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    content: &Span<F>,
    below: usize,
) {
    let written = reader.peek(b, &content.start, TRUE.len() + 3);
    enforce_bytes(b, "is an authority", &1.into(), &written, TRUE);
    let (rest, limit) = (content.length() - TRUE.len() as i64, &written[TRUE.len()..]);
    let limited = [vec![&rest - 3], gaps(limit, &[tag::INTEGER, 1])].concat();
    let forms = one_of_if(b, "is an authority", &1.into(), vec![vec![rest], limited]);
    let room =
        b.product("path length", Size::Small(9), &limit[2] - below as i64, Lc::from(forms[1]));
    b.to_bits("path length", room, 7);
}
