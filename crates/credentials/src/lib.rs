//! Anonymous presentations of existing credentials. The `heirloom` crate is the way to use it.
//! Depend on this one to write a [`CustomPredicate`].
//!
//! Inside, a `Credential` answers a [`Request`] with a public `Summary` and with `Secrets`. The
//! `Issuer`, the request and the summary make a `Statement`, from which prover and verifier build
//! the same `System`.
//!
//! | Module | Its job |
//! |---|---|
//! | `format` | The seam: what a format supplies, and the only place that names each |
//! | `context`, `advice` | What a format's circuit is given, and its secret inputs |
//! | `gadgets` | Bit logic, reading at a hidden offset, comparisons, dates and predicates |
//! | `json`, `jwt` | JSON and base64url in the circuit; JWT and SD-JWT on top of them |
//! | `cbor`, `mdoc` | CBOR in and outside the circuit; ISO/IEC 18013-5 on top of it |
//! | `x509` | DER in the circuit, and certificates on top of it |
//! | `suite` | The issuer's and the holder's signatures |
//!
//! The circuits assume that what an issuer signs is well formed. They assume nothing of the prover.

mod advice;
mod api;
mod cbor;
mod context;
mod credential;
mod custom;
#[cfg(test)]
mod digests;
mod encoding;
mod error;
mod format;
mod gadgets;
mod issuer;
mod json;
mod jwt;
mod limits;
mod mdoc;
mod path;
mod predicate;
mod request;
mod statement;
mod suite;
mod summary;
mod system;
#[cfg(test)]
mod testing;
mod time;
mod value;
mod visible;
mod x509;

#[doc(hidden)]
pub use api::Credential as ParsedCredential;
pub use api::{
    CheckOptions, Claims, MAX_REQUEST_BYTES, PreparedCredential, PresentOptions, Presentation,
    check, check_with, parse_request, present, present_with,
};
#[cfg(test)]
use credential::Credential;
use credential::{Holder, Secrets};
pub use custom::{Custom, CustomPredicate};
pub use format::{Format, SizeClass};
pub use gadgets::{Hidden, HiddenText};
use heirloom_core::{Error, ErrorKind, Time};
#[doc(hidden)]
pub use issuer::{HolderKind, Issuer};
#[doc(hidden)]
pub use mdoc::DeviceSignature;
pub use path::{Path, Step};
pub use predicate::{Condition, Kind, Predicate};
pub use request::Request;
#[doc(hidden)]
pub use statement::Statement;
pub use summary::Claim;
#[doc(hidden)]
pub use summary::Summary;
#[doc(hidden)]
pub use system::System;
pub use value::{Decimal, Value};
