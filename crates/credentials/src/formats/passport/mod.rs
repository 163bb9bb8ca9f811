//! The chips of passports and identity cards (ICAO Doc 9303).
//!
//! A document signer signs *attributes*. One is the digest of the *security object*, which has the
//! digest of each data group. The first of those, DG1, is the machine-readable zone.
//!
//! | Module | Its job |
//! |---|---|
//! | `cms`, `document` | The holder's decoder, and a master list's |
//! | `circuit` | From the attributes to DG1 |
//! | `zone` | The fields, in the clear and in the circuit |
//! | `states` | The state that a root's country issues as |

mod circuit;
mod cms;
mod document;
mod states;
#[cfg(test)]
mod tests;
mod zone;

use ark_ff::PrimeField;
use heirloom_circuits::HashFunction::{self, Sha256, Sha384, Sha512};
use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Context, Form};
use heirloom_core::Algorithm;
use heirloom_core::key::Purpose;
use heirloom_r1cs::Builder;

pub(crate) use self::cms::certificates_in;
pub(super) use self::document::{Passport, from_files};
pub(crate) use self::states::state_of;
use self::zone::Field;
use super::{Asked, Layout, Parsed, Rules, SignedDocument};
use crate::class::{Class, whole_blocks};
use crate::status::Kind;
use crate::{Condition, Error, Predicate, Request, Time, Value};

/// The hashes of the security object, by the layout's variant.
const HASHES: [HashFunction; 3] = [Sha256, Sha384, Sha512];
const MAX_READS: usize = 32;
/// The most attributes before the digest, and the most data groups before the first.
const SKIPPED: [usize; 2] = [5, 15];

// The prover's inputs.
const ATTRIBUTES: &str = "signed attributes";
const OBJECT: &str = "security object";
const GROUP: &str = "data group";
const IS_CARD: &str = "is a card";
const CENTURY: &str = "is born since 2000";

/// The room for the attributes and for the security object.
fn capacities(class: Class) -> [usize; 2] {
    [whole_blocks(class.0 / 8 - 9), whole_blocks(class.0 * 3 / 8 - 17)]
}

impl Rules for Passport {
    const PURPOSE: Purpose = Purpose::TravelDocument;
    const LISTS: &[Kind] = &[];

    fn parse(bytes: &[u8], _: Option<&Request>) -> Option<Parsed> {
        document::split(bytes).map(|files| vec![from_files(&files)])
    }

    fn variants(_: Algorithm) -> &'static [u8] {
        &[0, 1, 2]
    }

    fn hashed_bytes(layout: &Layout) -> Result<usize, Error> {
        require_at_most(
            "the number of a passport's claims that are read",
            layout.reads.len(),
            MAX_READS,
        )?;
        if layout.holder.is_some()
            || layout.reads.iter().any(|read| matches!(read.form, Form::Exact(_)))
        {
            return Err(Error::damaged_presentation(
                "no passport has a holder's key, or such a value",
            ));
        }
        Ok(capacities(layout.class).iter().sum::<usize>() + zone::CARD_BYTES)
    }

    fn constrain<F: PrimeField>(
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        asked: Asked<'_, F>,
    ) -> Result<SignedDocument<F>, Error> {
        Ok(b.scope("passport", |b| circuit::constrain(b, cx, asked)))
    }

    /// A state in another spelling would be no document's, and so exclude nobody.
    fn adapt(condition: &Condition) -> Result<Condition, Error> {
        let operands = match condition.predicate() {
            Predicate::Equal(own) | Predicate::NotEqual(own) => std::slice::from_ref(own),
            Predicate::In(all) | Predicate::NotIn(all) => all,
            _ => &[],
        };
        let is_letter = |own: u8| {
            own.is_ascii_uppercase() || condition.ignores_case() && own.is_ascii_lowercase()
        };
        let is_code =
            |own: &Value| own.as_str().is_some_and(|it| it.len() == 3 && it.bytes().all(is_letter));
        match Field::of(condition.path()) {
            Some(Field::Nationality | Field::IssuingState) if !operands.iter().all(is_code) => {
                Err(Error::unreadable("a passport's state is three capital letters, such as DEU")
                    .about(condition.path()))
            }
            _ => Ok(condition.clone()),
        }
    }

    fn time_number(time: Time) -> i128 {
        time.digits().into()
    }
}
