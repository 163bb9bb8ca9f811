//! Flags that several commands take.

use std::ops::Range;
use std::path::PathBuf;

use heirloom::{PublicKey, Time};

use super::{Failure, files};

#[derive(clap::Args)]
pub(crate) struct KeyFlags {
    /// The signer's public key: PEM, DER, a certificate, a JWK or JWKS, or an OpenSSH line
    #[arg(long = "key", id = "key", value_name = "KEY")]
    pub(crate) path: PathBuf,

    /// Which key of a JWKS to use
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    kid: Option<String>,
}

impl KeyFlags {
    pub(crate) fn load(&self) -> Result<PublicKey, Failure> {
        files::load(&self.path, PublicKey::MAX_INPUT_BYTES, |bytes| match &self.kid {
            Some(kid) => PublicKey::parse_with_kid(bytes, kid),
            None => PublicKey::parse(bytes),
        })
    }
}

#[derive(clap::Args)]
pub(crate) struct Clock {
    /// Take this for the current time, as for an archive: RFC 3339, such as 2026-06-01T00:00:00Z
    #[arg(long, value_name = "TIME")]
    pub(crate) now: Option<Time>,
}

pub(crate) fn parse_range(text: &str) -> Result<Range<usize>, &'static str> {
    let range = || {
        let (start, end) = text.split_once("..")?;
        Some(start.parse().ok()?..end.parse().ok()?)
    };
    range().ok_or("expected two byte offsets such as 0..16, of which the second is left out")
}
