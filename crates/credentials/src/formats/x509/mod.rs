//! X.509 certificates (RFC 5280).
//!
//! | Module | Its job |
//! |---|---|
//! | `pem`, `element`, `certificate`, `algorithm`, `extensions` | The holder's decoder |
//! | `field` | The paths, and the values that they name |
//! | `key`, `serial` | The subject's key and the serial number, in the clear and in the circuit |
//! | `role` | What a hidden certificate of a chain must be |
//! | `list` | A CRL |
//! | `plan` | From a layout to what must be proved of each field |
//! | `witness` | Where those fields' values are |
//! | `circuit`, `values` | The constraints: on the whole, and on one field |

mod algorithm;
pub(super) mod certificate;
mod circuit;
mod element;
mod extensions;
mod field;
mod key;
pub(super) mod list;
mod pem;
mod plan;
mod role;
mod serial;
#[cfg(test)]
mod tests;
mod values;
mod witness;

use ark_ff::PrimeField;
use heirloom_claims::Context;
use heirloom_claims::der::{tag, type_label};
use heirloom_core::key::Purpose;
use heirloom_core::text;
use heirloom_r1cs::Builder;

pub(super) use self::algorithm::algorithm_name;
pub(super) use self::certificate::Certificate;
pub(crate) use self::certificate::Sealed;
use self::field::Field;
use self::plan::Plan;
pub(crate) use self::role::Role;
use super::{Asked, Layout, Parsed, Rules, SignedDocument};
use crate::status::Kind;
use crate::{Condition, Error, Request, Time};

/// The names of the prover's inputs.
mod input {
    pub(super) const SIGNED: &str = "certificate";
    /// Where the identifier of an extension begins.
    pub(super) const CONSTRAINTS: &str = "constraints offset";
    pub(super) const ALT_NAMES: &str = "extension offset";
    /// Where an attribute's type begins.
    pub(super) const ATTRIBUTE: &str = "attribute offset";
    /// Where an alternative name begins.
    pub(super) const NAME: &str = "name offset";
}

impl Rules for Certificate {
    const PURPOSE: Purpose = Purpose::Certificate;
    const LISTS: &[Kind] = &[Kind::Serial];

    fn parse(bytes: &[u8], _: Option<&Request>) -> Option<Parsed> {
        let parsed = match pem::certificates(&text::decode(bytes)).transpose() {
            Some(armoured) => armoured.and_then(|(leaf, chain)| certificate::parse(&leaf, chain)),
            None => {
                certificate::recognises(bytes).then(|| certificate::parse(bytes, Vec::new()))?
            }
        };
        Some(vec![parsed])
    }

    fn hashed_bytes(layout: &Layout) -> Result<usize, Error> {
        layout.require_sha_256()?;
        Plan::new(layout).map(|_| layout.class.0)
    }

    fn constrain<F: PrimeField>(
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        asked: Asked<'_, F>,
    ) -> Result<SignedDocument<F>, Error> {
        circuit::constrain(b, cx, asked, &Plan::new(asked.layout)?)
    }

    fn time_number(time: Time) -> i128 {
        time.digits().into()
    }

    /// Case means nothing in a country's code or a domain. It may in a mailbox, so for an address
    /// it is ignored only where that refuses more.
    fn adapt(condition: &Condition) -> Result<Condition, Error> {
        let Ok(field) = Field::of(condition.path()) else { return Ok(condition.clone()) };
        let mut operands = condition.predicate().operands().into_iter();
        operands.try_for_each(|own| field.require_spelt(&own)).map_err(|it| it.about(condition))?;
        let is_attribute = |name| type_label(name).as_deref() == field.attribute();
        let is_name =
            |name| Field::of(&["subjectAltName", name].into()).is_ok_and(|own| own == field);
        let is_address = is_attribute("emailAddress")
            || ["email", "UPN", "SmtpUTF8Mailbox"].into_iter().any(is_name);
        let ignores_case = ["C", "jurisdictionC", "DC"].into_iter().any(is_attribute)
            || is_name("DNS")
            || is_address && condition.predicate().excludes();
        Ok(condition.adapted(ignores_case, |operand| field.unshown(operand)))
    }
}
