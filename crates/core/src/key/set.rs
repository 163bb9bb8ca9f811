//! Files with several keys, any of which may be the one that is wanted.

use std::fmt;

use super::{Listing, PublicKey, dkim};
use crate::Error;

/// The keys of an issuer file: a JWKS, SD-JWT VC issuer metadata, PEM blocks, OpenSSH lines or DKIM records, or
/// any one key that [`PublicKey::parse`] reads.
#[derive(Clone, Debug)]
pub struct KeySet {
    keys: Vec<PublicKey>,
    left_out: LeftOut,
}

impl KeySet {
    /// The most entries in a file.
    pub const MAX_KEYS: usize = 1 << 16;

    /// Reads every signing key. Revoked and unsupported ones are [left out](Self::left_out).
    ///
    /// # Errors
    ///
    /// If an entry is damaged, or none counts.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse_named(bytes, "")
    }

    /// As [`parse`](Self::parse). A DKIM record that does not name its domain takes it from a
    /// `file_name` such as `SELECTOR._domainkey.DOMAIN.txt`.
    ///
    /// # Errors
    ///
    /// As for `parse`.
    pub fn parse_named(bytes: &[u8], file_name: &str) -> Result<Self, Error> {
        let (keys, left_out) = Listing::read(bytes)
            .map_or_else(|error| dkim::read(bytes, file_name).ok_or(error)?, |own| own.all())?;
        Ok(Self { keys, left_out })
    }

    /// Each key once, in the file's order.
    pub fn keys(&self) -> &[PublicKey] {
        &self.keys
    }

    /// The entries that do not count, if there are any.
    pub fn left_out(&self) -> Option<&LeftOut> {
        self.left_out.if_any()
    }
}

impl From<PublicKey> for KeySet {
    fn from(key: PublicKey) -> Self {
        Self { keys: vec![key], left_out: LeftOut::default() }
    }
}

impl PublicKey {
    /// The keys of [`KeySet::parse`].
    ///
    /// # Errors
    ///
    /// As for that.
    pub fn parse_all(bytes: &[u8]) -> Result<Vec<Self>, Error> {
        KeySet::parse(bytes).map(|set| set.keys)
    }
}

/// The entries of a file that do not count. It prints as their number, and the lines and the
/// reasons of the first few.
#[derive(Clone, Debug, Default)]
pub struct LeftOut {
    count: usize,
    reasons: Vec<String>,
}

impl LeftOut {
    const MAX_REASONS: usize = 5;

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn add(&mut self, line: usize, reason: impl fmt::Display) {
        self.add_at(format_args!("line {line}"), reason);
    }

    pub fn add_at(&mut self, place: impl fmt::Display, reason: impl fmt::Display) {
        self.count += 1;
        if self.count <= Self::MAX_REASONS {
            self.reasons.push(format!("{place}: {reason}"));
        }
    }

    pub fn append(&mut self, other: Self) {
        self.count += other.count;
        self.reasons.extend(other.reasons);
        self.reasons.truncate(Self::MAX_REASONS);
    }

    /// Adds these entries to an error that they may be the cause of.
    pub fn explain(&self, error: Error) -> Error {
        self.if_any().into_iter().fold(error, Error::noting)
    }

    pub fn if_any(&self) -> Option<&Self> {
        (self.count > 0).then_some(self)
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = if self.count == 1 { "entry is" } else { "entries are" };
        let more = if self.count > Self::MAX_REASONS { "; ..." } else { "" };
        write!(f, "{} {entries} left out ({}{more})", self.count, self.reasons.join("; "))
    }
}
