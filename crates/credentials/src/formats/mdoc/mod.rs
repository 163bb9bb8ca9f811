//! Mobile documents of ISO/IEC 18013-5.
//!
//! The issuer signs a *security object*, which holds the document's type, its validity, the
//! device's key, and under each namespace the digests of the *items*. An item holds one element's
//! identifier and value.
//!
//! | Module | Its job |
//! |---|---|
//! | `document` | Finding the signed parts in what a wallet stores or sends |
//! | `device` | The device's signature, as a phone sends it |
//! | `cose` | Signed bytes and algorithms as COSE writes them |
//! | `plan` | The items that a layout needs, their capacities and the limits on them |
//! | `witness` | Finding members as the circuit does |
//! | `key`, `status`, `value`, `birth_date` | The device's key, the status reference and an element's parts, in the clear and in the circuit |
//! | `list` | A status list or an identifier list as a CWT |
//! | `circuit` | The other constraints |

mod birth_date;
mod circuit;
mod cose;
mod device;
mod document;
mod key;
pub(super) mod list;
mod plan;
mod status;
#[cfg(test)]
mod tests;
mod value;
mod witness;

use ark_ff::PrimeField;
use heirloom_claims::Context;
use heirloom_claims::date::TICKS;
use heirloom_r1cs::Builder;

pub(crate) use self::cose::validate_transcript;
pub(crate) use self::device::device_signature;
pub(super) use self::document::Mdoc;
use self::plan::Element;
use super::{Asked, Document, Layout, Parsed, Rules, SignedDocument};
use crate::holder::KeyType;
use crate::status::Kind;
use crate::{Error, Request, Time};

// The keys that the circuit finds. Each is also the name of the input that gives its offset.
const DOC_TYPE: &str = "docType";
const DIGEST_ALGORITHM: &str = "digestAlgorithm";
const VALUE_DIGESTS: &str = "valueDigests";
const VALIDITY_INFO: &str = "validityInfo";
const SIGNED_AT: &str = "signed";
const VALID_FROM: &str = "validFrom";
const VALID_UNTIL: &str = "validUntil";
const DEVICE_KEY_INFO: &str = "deviceKeyInfo";
const DEVICE_KEY: &str = "deviceKey";
const DIGEST_ID: &str = "digestID";
const IDENTIFIER: &str = "elementIdentifier";
const ELEMENT_VALUE: &str = "elementValue";

// The other inputs.
const SIGNED: &str = "signed bytes";
const ITEM: &str = "item";
const NAMESPACE: &str = "namespace";
const DIGEST: &str = "digest";
const ELEMENT: &str = "element";

impl Rules for Mdoc {
    const HAS_SIGNING_TIME: bool = true;
    const LISTS: &[Kind] = &[Kind::Index, Kind::Identifier];

    fn parse(bytes: &[u8], request: Option<&Request>) -> Option<Parsed> {
        let cbor =
            document::decode(bytes).filter(|cbor| matches!(cbor.first(), Some(0xa0..=0xbf)))?;
        Some(vec![document::parse(&cbor, request.map(Request::doc_type))])
    }

    fn hashed_bytes(layout: &Layout) -> Result<usize, Error> {
        let elements = Element::all(layout)?;
        plan::require_within_limits(layout, &elements)?;
        Ok(layout.class.0 + elements.iter().map(|element| element.capacity).sum::<usize>())
    }

    fn constrain<F: PrimeField>(
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        asked: Asked<'_, F>,
    ) -> Result<SignedDocument<F>, Error> {
        let elements = Element::all(asked.layout)?;
        Ok(b.scope("mdoc", |b| circuit::constrain(b, cx, asked, &elements)))
    }

    fn time_number(time: Time) -> i128 {
        i128::from(time.unix()) * i128::from(TICKS)
    }

    fn holder_messages(request: &Request, key: KeyType) -> Vec<Vec<u8>> {
        device::messages(request, key)
    }
}

fn malformed(what: &str) -> Error {
    Error::unreadable(format!("the mdoc's {what} is missing or malformed"))
}
