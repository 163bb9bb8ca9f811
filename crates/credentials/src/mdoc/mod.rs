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
//! | `plan` | What is public: the size classes, and the items that a request needs |
//! | `answer` | The checks in the clear, and the advice |
//! | `circuit` | The constraints |

mod answer;
mod circuit;
mod cose;
mod device;
mod document;
mod plan;
#[cfg(test)]
mod tests;

pub(crate) use circuit::build;
pub(crate) use cose::{holder_message, validate_transcript};
pub use device::DeviceSignature;
pub(crate) use document::{parse, recognises};
pub(crate) use plan::size_classes;

use crate::Error;

// The keys that the circuit finds. Each is also the name of the advice for its offset.
const DOC_TYPE: &str = "docType";
const DIGEST_ALGORITHM: &str = "digestAlgorithm";
const VALUE_DIGESTS: &str = "valueDigests";
const VALIDITY_INFO: &str = "validityInfo";
const VALID_FROM: &str = "validFrom";
const VALID_UNTIL: &str = "validUntil";
const DEVICE_KEY_INFO: &str = "deviceKeyInfo";
const DEVICE_KEY: &str = "deviceKey";
const DIGEST_ID: &str = "digestID";
const IDENTIFIER: &str = "elementIdentifier";
const ELEMENT_VALUE: &str = "elementValue";

// The other advice.
const SIGNED: &str = "signed bytes";
const ITEM: &str = "item";
const NAMESPACE: &str = "namespace";
const DIGEST: &str = "digest";

fn malformed(what: &str) -> Error {
    Error::unreadable(format!("the mdoc's {what} is missing or malformed"))
}
