//! Anonymous presentations of existing credentials. The `heirloom` crate is the way to use it.
//! Depend on this one to write a [`CustomPredicate`].
//!
//! A [`Request`], a [`Trust`] and a presentation's header make a *statement*. Its shape decides the
//! circuit, and its values are that circuit's public inputs.
//!
//! | Module | Its job |
//! |---|---|
//! | `request`, `header`, `class` | What is asked of a credential, and all that is disclosed |
//! | `formats` | One module a format, each of which turns bytes into a `SignedDocument` |
//! | `statement`, `circuit` | One credential's relation: a document and its conditions |
//! | `opening`, `choices` | The same checks in the clear, and the witness |
//! | `trust`, `issuer` | Whom the verifier trusts, and the proof that one of them signed |
//! | `status`, `table` | Revocation lists, and public rows of which one is picked in secret |
//! | `holder`, `pseudonym` | The key that a credential is bound to, its signature and its names |
//! | `joint` | The whole relation, over one credential or several |
//! | `present`, `pending`, `check`, `presentation`, `report` | The calls, the file, and their JSON |
//! | `transport` | What OpenID4VP needs beside those |
//! | `archive` | The way to version 1 |

#[cfg(feature = "v1")]
mod archive;
mod check;
mod choices;
mod circuit;
mod class;
mod credential;
mod formats;
mod header;
mod holder;
mod issuer;
mod joint;
mod json;
mod opening;
mod options;
mod pending;
mod present;
mod presentation;
mod pseudonym;
mod report;
mod request;
mod statement;
mod status;
mod table;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
#[doc(hidden)]
pub mod transport;
mod trust;

pub use check::{Claims, check, check_with};
pub use class::SizeClass;
pub use credential::Credential;
pub use formats::Format;
pub use heirloom_claims::{
    Claim, Condition, Custom, CustomPredicate, Decimal, Hidden, HiddenText, Kind, Path, Predicate,
    Step, Value,
};
use heirloom_core::{Error, ErrorKind, Time};
pub use holder::PasskeyAssertion;
pub use holder::nonce::id_token_nonce;
pub use options::{CheckOptions, PresentOptions};
pub use pending::PendingPresentation;
pub use present::{PreparedCredential, begin_presentation, present, present_with};
pub use presentation::{Disclosure, Presentation, Provenance};
pub use request::{MAX_REQUEST_BYTES, Request, parse_request};
pub use trust::Trust;
