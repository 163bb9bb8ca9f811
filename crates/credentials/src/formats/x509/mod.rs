//! X.509 certificates (RFC 5280).
//!
//! | Module | Its job |
//! |---|---|
//! | `pem`, `element`, `certificate`, `algorithm`, `extensions` | The holder's decoder |
//! | `plan` | From a layout to what must be proved of each field |
//! | `witness` | Where those fields' values are |
//! | `circuit` | The constraints |

mod algorithm;
mod certificate;
mod circuit;
mod element;
mod extensions;
mod pem;
mod plan;
#[cfg(test)]
mod tests;
mod witness;

use ark_ff::PrimeField;
use heirloom_claims::Context;
use heirloom_claims::der::{Field, List, tag};
use heirloom_core::key::Purpose;
use heirloom_core::text;
use heirloom_engine::Curve;
use heirloom_r1cs::Builder;

pub(super) use self::certificate::Certificate;
use self::plan::Plan;
use super::{Document, Layout, Rules, SignedDocument};
use crate::{Condition, Error, Predicate, Request};

/// The names of the prover's inputs.
mod input {
    use super::List;

    pub(super) const SIGNED: &str = "certificate";
    /// Where the identifier of an extension begins.
    pub(super) const CONSTRAINTS: &str = "constraints offset";
    pub(super) const ALT_NAMES: &str = "extension offset";

    /// Where an attribute's type, or an alternative name, begins.
    pub(super) fn value(list: List) -> &'static str {
        match list {
            List::Subject => "attribute offset",
            List::AltNames => "name offset",
        }
    }
}

impl Rules for Certificate {
    const PURPOSE: Purpose = Purpose::Certificate;

    fn parse(bytes: &[u8], _: Option<&Request>) -> Result<Option<Box<dyn Document>>, Error> {
        let armoured = pem::certificate(&text::decode(bytes))?;
        let is_one = armoured.is_some() || certificate::recognises(bytes);
        is_one.then(|| certificate::parse(armoured.as_ref().map_or(bytes, |der| der))).transpose()
    }

    fn hashed_bytes(layout: &Layout) -> Result<usize, Error> {
        layout.require_sha_256()?;
        Plan::new(layout).map(|_| layout.class.0)
    }

    fn constrain<F: PrimeField>(
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        layout: &Layout,
    ) -> Result<SignedDocument<F>, Error> {
        Ok(circuit::constrain(b, cx, layout, &Plan::new(layout)?))
    }

    /// Case means nothing in a country's code or a domain. It may in a mailbox, so for an address
    /// it is ignored only where that refuses more.
    fn ignores_case(condition: &Condition) -> bool {
        let field = Field::of(condition.path()).ok();
        let is = |path: [&str; 2]| field.is_some() && field == Field::of(&path.into()).ok();
        let is_address = is(["subject", "emailAddress"]) || is(["subjectAltName", "email"]);
        ["C", "jurisdictionC", "DC"].into_iter().any(|name| is(["subject", name]))
            || is(["subjectAltName", "DNS"])
            || is_address && matches!(condition.predicate(), Predicate::NotEqual(_))
    }
}

/// The one way DER writes a SubjectPublicKeyInfo of this kind: a prefix, then so many bytes of key.
fn key_layout(kind: Curve) -> (&'static [u8], usize) {
    match kind {
        Curve::P256 => (
            b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\
              \x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00\x04",
            64,
        ),
        Curve::Ed25519 => (b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00", 32),
    }
}
