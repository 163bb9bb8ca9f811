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
//! | `cose` | Signed bytes, algorithms and keys as COSE writes them |
//! | `plan` | The items that a layout needs, their capacities and the limits on them |
//! | `witness` | Finding members as the circuit does |
//! | `circuit` | The constraints |

mod circuit;
mod cose;
mod device;
mod document;
mod plan;
#[cfg(test)]
mod tests;
mod witness;

use ark_ff::PrimeField;
use heirloom_claims::Context;
use heirloom_engine::Curve;
use heirloom_r1cs::Builder;

pub(crate) use self::cose::validate_transcript;
pub(crate) use self::device::DeviceSignature;
pub(super) use self::document::Mdoc;
use self::plan::Element;
use super::{Document, Layout, Rules, SignedDocument};
use crate::{Error, Request};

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

/// How `signed` begins. A `Z` follows, or a fraction that is ignored.
const SIGNED_AT_PATTERN: &str = "dddd-dd-ddTdd:dd:dd";

impl Rules for Mdoc {
    const HAS_SIGNING_TIME: bool = true;

    fn parse(bytes: &[u8], request: Option<&Request>) -> Result<Option<Box<dyn Document>>, Error> {
        document::recognises(bytes)
            .then(|| document::parse(bytes, request.map(Request::doc_type)))
            .transpose()
    }

    fn hashed_bytes(layout: &Layout) -> Result<usize, Error> {
        let elements = Element::all(layout)?;
        plan::require_within_limits(layout, &elements)?;
        Ok(layout.class.0 + elements.iter().map(|element| element.capacity).sum::<usize>())
    }

    fn constrain<F: PrimeField>(
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        layout: &Layout,
    ) -> Result<SignedDocument<F>, Error> {
        let elements = Element::all(layout)?;
        Ok(b.scope("mdoc", |b| circuit::constrain(b, cx, layout, &elements)))
    }

    fn holder_message(request: &Request, curve: Curve) -> Vec<u8> {
        cose::holder_message(request, curve)
    }
}

fn malformed(what: &str) -> Error {
    Error::unreadable(format!("the mdoc's {what} is missing or malformed"))
}
