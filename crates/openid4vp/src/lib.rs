//! OpenID4VP 1.0 and ISO/IEC 18013-7 around Heirloom's presentations. Programs use it as
//! `heirloom::openid4vp`.
//!
//! Each credential query becomes one ordinary request, and each answer to it one ordinary
//! presentation. Nothing here adds a constraint to a circuit.
//!
//! | Module | Its job |
//! |---|---|
//! | `request` | Reading a request in each of its forms, and who signed it |
//! | `dcql` | The query: what it selects, when it is met, and the request that it stands for |
//! | `session` | What every proof is bound to |
//! | `matching`, `respond`, `check` | The wallet's choice, its side, and the verifier's |
//! | `token`, `response`, `encryption` | A presentation's envelope, and the envelope of all of them |

mod cbor;
mod check;
mod dcql;
mod encryption;
mod json;
mod matching;
mod request;
mod respond;
mod response;
mod session;
#[cfg(test)]
mod tests;
mod token;

pub use check::{Answer, CheckOptions, Verified, check};
pub use encryption::DecryptionKey;
use heirloom_core::Error;
pub use request::AuthorizationRequest;
pub use respond::{PendingResponse, RespondOptions, begin_response, respond};
pub use response::Response;

/// The `system` of a `zk_system_type` entry or a `ZkSystemSpec` that asks for Heirloom's proofs.
pub const SYSTEM: &str = "heirloom";

/// The most presentations in one response.
const MAX_PRESENTATIONS: usize = 16;

fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::unreadable(format!("the request is malformed: {cause}"))
}
