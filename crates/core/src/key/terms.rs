//! What a key's file says that the key may sign, and when.

use std::sync::Arc;

use crate::text::escape;
use crate::{Algorithm, Time};

/// What a signature is taken to be.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// A signature on bytes that may be anything, a certificate included.
    Bytes,
    /// A token, an mdoc or a ring signature.
    Statement,
    /// An X.509 certificate.
    Certificate,
    /// A certificate revocation list.
    Crl,
}

/// One use of a key.
#[derive(Clone, Copy)]
pub struct Usage<'a> {
    purpose: Purpose,
    algorithm: Algorithm,
    salt_length: Option<usize>,
    /// When the key must be valid.
    times: &'a [Time],
    /// The issuer that a credential names. Only a credential has the outer option.
    issuer: Option<Option<&'a str>>,
}

impl<'a> Usage<'a> {
    pub fn new(algorithm: Algorithm, salt_length: Option<usize>) -> Self {
        Self { purpose: Purpose::Bytes, algorithm, salt_length, times: &[], issuer: None }
    }

    pub fn signing(self, purpose: Purpose, times: &'a [Time]) -> Self {
        Self { purpose, times, ..self }
    }

    pub fn in_the_name_of(self, issuer: Option<&'a str>) -> Self {
        Self { issuer: Some(issuer), ..self }
    }
}

/// The restrictions of one entry. The default has none.
#[derive(Clone, Default, PartialEq)]
pub struct Terms {
    pub(super) kid: Option<String>,
    /// The `iss` of every credential that the key vouches for.
    pub issuer: Option<Arc<str>>,
    pub(super) algorithms: Option<Vec<Algorithm>>,
    pub least_salt: usize,
    pub is_revoked: bool,
    /// Such an entry is left out before it is decoded.
    pub(super) is_for_encryption: bool,
    /// A certificate's terms also hold for its key where the file repeats that bare.
    pub is_certificate: bool,
    /// For a security key, SHA-256 of the application that it wraps what it signs with.
    pub(super) application: Option<[u8; 32]>,
    /// Why the key does not serve each [`Purpose`], if it does not.
    bars: [Option<&'static str>; 4],
    /// The first and the last second, since 1970.
    start: Option<i64>,
    end: Option<i64>,
}

impl Terms {
    pub(super) fn of_certificate() -> Self {
        Self { is_certificate: true, ..Self::default() }
    }

    pub(super) fn begin_at(&mut self, second: i64) {
        self.start = self.start.max(Some(second));
    }

    pub(super) fn end_at(&mut self, second: i64) {
        self.end = Some(self.end.map_or(second, |end| end.min(second)));
    }

    pub(super) fn bar(&mut self, purpose: Purpose, reason: &'static str) {
        self.bars[purpose as usize].get_or_insert(reason);
    }

    /// Leaves the key good for nothing but [`Purpose::Bytes`].
    pub(super) fn bar_statements(&mut self, reason: &'static str) {
        self.bar(Purpose::Statement, reason);
        self.bar(Purpose::Certificate, reason);
        self.bar(Purpose::Crl, reason);
    }

    /// The terms that hold when both do.
    pub(super) fn and(mut self, other: Self) -> Self {
        other.start.into_iter().for_each(|second| self.begin_at(second));
        other.end.into_iter().for_each(|second| self.end_at(second));
        let algorithms = match (self.algorithms, other.algorithms) {
            (Some(own), Some(other)) => {
                Some(own.into_iter().filter(|it| other.contains(it)).collect())
            }
            (own, other) => own.or(other),
        };
        Self {
            kid: self.kid.or(other.kid),
            issuer: self.issuer.or(other.issuer),
            application: self.application.or(other.application),
            algorithms,
            least_salt: self.least_salt.max(other.least_salt),
            is_revoked: self.is_revoked || other.is_revoked,
            is_certificate: self.is_certificate || other.is_certificate,
            bars: std::array::from_fn(|purpose| self.bars[purpose].or(other.bars[purpose])),
            ..self
        }
    }

    /// When the key's validity begins, but not before 1970. `None` if it has no dates at all.
    pub fn start(&self) -> Option<Time> {
        let start = self.start.or(self.end.map(|_| 0))?;
        Time::from_unix(start.max(0).unsigned_abs()).ok()
    }

    /// The first second after `now` at which the key's validity begins or has ended.
    pub fn next_change(&self, now: Time) -> Option<i64> {
        let changes = self.start.into_iter().chain(self.end.map(|end| end.saturating_add(1)));
        changes.filter(|&second| second > now.unix() as i64).min()
    }

    /// Why the key does not count for `usage`, if it does not.
    pub fn objection(&self, usage: &Usage<'_>) -> Option<String> {
        if self.is_revoked {
            return Some("it is revoked".to_owned());
        }
        if let Some(reason) = self.bars[usage.purpose as usize] {
            return Some(reason.to_owned());
        }
        if let Some(reason) = self.objection_to_scheme(usage.algorithm, usage.salt_length) {
            return Some(reason);
        }
        let spelt = |second: i64| {
            Time::from_unix(second.max(0) as u64).map_or("ever".to_owned(), |it| it.to_string())
        };
        for now in usage.times.iter().map(|time| time.unix() as i64) {
            if let Some(start) = self.start.filter(|&start| now < start) {
                return Some(format!("it is not valid before {}", spelt(start)));
            }
            if let Some(end) = self.end.filter(|&end| now > end) {
                return Some(format!("it expired at {}", spelt(end)));
            }
        }
        let own = self
            .issuer
            .as_deref()
            .filter(|&own| usage.issuer.is_some_and(|named| named != Some(own)));
        own.map(|own| format!("it vouches only for tokens that show the iss \"{}\"", escape(own)))
    }

    pub(super) fn objection_to_scheme(
        &self,
        algorithm: Algorithm,
        salt_length: Option<usize>,
    ) -> Option<String> {
        match self.algorithms.as_deref() {
            Some([]) => {
                return Some("it is restricted to an algorithm that is not supported".to_owned());
            }
            Some(allowed) if !allowed.contains(&algorithm) => {
                let allowed = Algorithm::list(allowed);
                return Some(format!("it is restricted to {allowed}, not {}", algorithm));
            }
            _ => {}
        }
        if salt_length.is_some_and(|length| length < self.least_salt) {
            return Some(format!(
                "it is restricted to salts of at least {} bytes",
                self.least_salt
            ));
        }
        None
    }
}
