//! What a key's file says that the key may sign, and when.

use std::sync::Arc;

use crate::text::escape;
use crate::{Algorithm, Time};

/// How long a passport's signer counts after its certificate's end: a term of ten years, and its extension.
pub const TRAVEL_DOCUMENT_YEARS: u8 = 11;
const NO_RECORD: &str = "mail needs the text of its DKIM record, not another key file";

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
    /// A passport's attributes, which outlive their signer's certificate.
    TravelDocument,
    /// A mail's headers, which only the key in a DKIM record signs.
    Mail,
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
    /// Whether what is proved means nothing unless the key's file names that issuer.
    needs_name: bool,
}

impl<'a> Usage<'a> {
    pub fn new(algorithm: Algorithm, salt_length: Option<usize>) -> Self {
        Self {
            purpose: Purpose::Bytes,
            algorithm,
            salt_length,
            times: &[],
            issuer: None,
            needs_name: false,
        }
    }

    pub fn signing(self, purpose: Purpose, times: &'a [Time]) -> Self {
        Self { purpose, times, ..self }
    }

    pub fn needing_name(self, needs_name: bool) -> Self {
        Self { needs_name, ..self }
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
    pub(super) is_for_mail: bool,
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

    pub(super) fn of_mail(domain: Option<String>, algorithm: Algorithm) -> Self {
        let (issuer, algorithms) = (domain.map(Arc::from), Some(vec![algorithm]));
        let mut terms = Self { issuer, algorithms, is_for_mail: true, ..Self::default() };
        terms.bar_statements("it is a DKIM record's, which vouches only for mail");
        terms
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
            is_for_mail: self.is_for_mail || other.is_for_mail,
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
        let bar = match usage.purpose {
            Purpose::Mail if !self.is_for_mail => Some(NO_RECORD),
            Purpose::Mail if usage.needs_name && self.issuer.is_none() => Some(
                "its record names no domain, so it vouches for none; give it as `dig` prints it, or \
                 in a file named SELECTOR._domainkey.DOMAIN.txt",
            ),
            Purpose::Mail => None,
            Purpose::TravelDocument => self.bars[Purpose::Statement as usize],
            other => self.bars[other as usize],
        };
        if let Some(reason) = bar {
            return Some(reason.to_owned());
        }
        if let Some(reason) = self.objection_to_scheme(usage.algorithm, usage.salt_length) {
            return Some(reason);
        }
        let spelt = |second: i64| {
            Time::from_unix(second.max(0) as u64).map_or("ever".to_owned(), |it| it.to_string())
        };
        let years = if matches!(usage.purpose, Purpose::TravelDocument) {
            TRAVEL_DOCUMENT_YEARS
        } else {
            0
        };
        for (time, now) in usage.times.iter().map(|time| (time, time.unix() as i64)) {
            if let Some(start) = self.start.filter(|&start| now < start) {
                return Some(format!("it is not valid before {}", spelt(start)));
            }
            // Calendar years, as a circuit counts them.
            let is_late =
                |end: Time| time.digits() > end.digits() + i64::from(years) * 10i64.pow(10);
            if let Some(end) = self.end.filter(|&end| {
                now > end
                    && Time::from_unix(end.max(0) as u64).is_ok_and(|own| end < 0 || is_late(own))
            }) {
                return Some(format!("it expired at {}", spelt(end)));
            }
        }
        let is_own = |own: &str, named: &str| {
            own == named || self.is_for_mail && own.eq_ignore_ascii_case(named)
        };
        let is_other =
            |own: &&str| usage.issuer.is_some_and(|named| !named.is_some_and(|it| is_own(own, it)));
        let what = if self.is_for_mail {
            "mail that shows the signing_domain"
        } else {
            "tokens that show the iss"
        };
        let own = self.issuer.as_deref().filter(is_other);
        own.map(|own| format!("it vouches only for {what} \"{}\"", escape(own)))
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
