mod arrays;
mod conditions;
mod differential;
mod forgery;
mod habits;
mod header;
mod holder;
mod pinned;
mod refusals;
mod search;
mod selective;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom_curves::fields::P256Base as F;
use sha2::{Digest, Sha256};

use super::input;
use crate::testing::*;
use crate::*;

const HEADER: &str = r#"{"alg":"ES256"}"#;

fn base64(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

fn jwt(payload: &str) -> String {
    format!("{}.{}.c2ln", base64(HEADER), base64(payload))
}

/// The digest of a disclosure, as a JSON string.
fn digest(disclosure: &str) -> String {
    format!("\"{}\"", base64(Sha256::digest(base64(disclosure))))
}

fn sd_jwt(payload: &str, disclosures: &[&str]) -> String {
    disclosures
        .iter()
        .fold(jwt(payload) + "~", |token, disclosure| token + &base64(disclosure) + "~")
}

impl Case {
    /// Keeps the statement, but proves it from another payload.
    fn with_payload(self, payload: &str) -> Self {
        self.with_signed(&format!("{}.{}", base64(HEADER), base64(payload)))
    }

    fn with_signed(self, signed: &str) -> Self {
        self.with_message(input::SIGNED, 0, signed.as_bytes())
    }
}

/// The offset in the circuit's text of `needle`'s last occurrence in `payload`.
fn offset_of(needle: &str, payload: &str) -> usize {
    (base64(HEADER).len() / 4 + 1) * 3 + payload.rfind(needle).unwrap()
}
