//! A certificate in its holder's hands.

use zeroize::Zeroizing;

use super::algorithm::jose_name;
use super::element::{Element, Elements, malformed};
use super::{ALT_NAME_ID, answer, tag};
use crate::format::{Answer, Document};
use crate::limits::{MAX_BYTES, require_at_most};
use crate::time::digits_of;
use crate::{Error, Format, HolderKind, Request};

/// A SEQUENCE too long for a one-byte length, which is neither text nor a CBOR map.
pub(crate) fn recognises(bytes: &[u8]) -> bool {
    matches!(bytes, [tag::SEQUENCE, 0x80..=0x84, ..])
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Box<dyn Document>, Error> {
    require_at_most("the size of the certificate", bytes.len(), MAX_BYTES)?;
    let mut parts = Elements::new(bytes).last(tag::SEQUENCE, "outer length")?.inside();
    let signed = parts.take(tag::SEQUENCE, "signed part")?.whole;
    let algorithm = parts.take(tag::SEQUENCE, "algorithm")?;
    let [0, signature @ ..] = parts.last(tag::BIT_STRING, "signature")?.content else {
        return Err(malformed("signature"));
    };
    if Fields::read(signed)?.algorithm.whole != algorithm.whole {
        return Err(Error::signature_rejected("the certificate names two signature algorithms"));
    }
    let [signed, signature] = [signed, signature].map(|bytes| Zeroizing::new(bytes.to_vec()));
    Ok(Box::new(Certificate { signed, signature, algorithm: jose_name(algorithm)? }))
}

struct Certificate {
    signed: Zeroizing<Vec<u8>>,
    signature: Zeroizing<Vec<u8>>,
    algorithm: &'static str,
}

impl Document for Certificate {
    fn format(&self) -> Format {
        Format::X509
    }

    fn algorithm(&self) -> &str {
        self.algorithm
    }

    fn key_id(&self) -> Option<&str> {
        None
    }

    fn signed_bytes(&self) -> &[u8] {
        &self.signed
    }

    fn signature(&self) -> &[u8] {
        &self.signature
    }

    fn answer(&self, request: &Request, holder: Option<HolderKind>) -> Result<Answer, Error> {
        answer::answer(&self.signed, request, holder)
    }
}

/// The fields of a TBSCertificate. Offsets count from its first byte.
pub(super) struct Fields<'a> {
    pub(super) has_version: bool,
    algorithm: Element<'a>,
    /// The first and the last instant, as `YYYYMMDDhhmmss`.
    pub(super) validity: [i64; 2],
    subject: Element<'a>,
    pub(super) key: Element<'a>,
    pub(super) has_unique_ids: [bool; 2],
    extensions: Option<Element<'a>>,
}

/// An attribute or an alternative name.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    /// The element whose first bytes say what this is: an attribute's type, or the name itself.
    pub(super) label: Element<'a>,
    pub(super) value: Element<'a>,
}

pub(super) struct Extension<'a> {
    pub(super) id: Element<'a>,
    pub(super) critical: Option<Element<'a>>,
    pub(super) value: Element<'a>,
}

/// The subjectAltName extension.
pub(super) struct AltNames<'a> {
    /// Of its identifier.
    pub(super) offset: usize,
    pub(super) has_critical_flag: bool,
    pub(super) entries: Vec<Entry<'a>>,
}

impl<'a> Fields<'a> {
    pub(super) fn read(signed: &'a [u8]) -> Result<Self, Error> {
        let mut parts = Elements::new(signed).last(tag::SEQUENCE, "signed part")?.inside();
        let has_version = parts.optional(tag::VERSION, "version")?.is_some();
        parts.take(tag::INTEGER, "serial number")?;
        let algorithm = parts.take(tag::SEQUENCE, "algorithm")?;
        parts.take(tag::SEQUENCE, "issuer")?;
        let mut times = parts.take(tag::SEQUENCE, "validity")?.inside();
        let validity = [instant(&mut times)?, instant(&mut times)?];
        times.finish("validity")?;
        let subject = parts.take(tag::SEQUENCE, "subject")?;
        let key = parts.take(tag::SEQUENCE, "subject key")?;
        let [first, second] = tag::UNIQUE_IDS.map(|tag| parts.optional(tag, "unique identifier"));
        let has_unique_ids = [first?.is_some(), second?.is_some()];
        let extensions = parts.optional(tag::EXTENSIONS, "list of extensions")?;
        parts.finish("signed part")?;
        Ok(Self { has_version, algorithm, validity, subject, key, has_unique_ids, extensions })
    }

    /// The subject's attributes, however they are grouped.
    pub(super) fn attributes(&self) -> Result<Vec<Entry<'a>>, Error> {
        const WHAT: &str = "subject";
        let (mut entries, mut groups) = (Vec::new(), self.subject.inside());
        while !groups.is_empty() {
            let mut group = groups.take(tag::SET, WHAT)?.inside();
            while !group.is_empty() {
                let mut pair = group.take(tag::SEQUENCE, WHAT)?.inside();
                entries.push(Entry { label: pair.take(tag::OID, WHAT)?, value: pair.any(WHAT)? });
                pair.finish(WHAT)?;
            }
        }
        Ok(entries)
    }

    pub(super) fn extensions(&self) -> Result<Vec<Extension<'a>>, Error> {
        const WHAT: &str = "list of extensions";
        let Some(extensions) = self.extensions else { return Ok(Vec::new()) };
        let (mut found, mut list) =
            (Vec::new(), extensions.inside().last(tag::SEQUENCE, WHAT)?.inside());
        while !list.is_empty() {
            let mut parts = list.take(tag::SEQUENCE, WHAT)?.inside();
            found.push(Extension {
                id: parts.take(tag::OID, WHAT)?,
                critical: parts.optional(tag::BOOLEAN, WHAT)?,
                value: parts.last(tag::OCTET_STRING, WHAT)?,
            });
        }
        Ok(found)
    }

    pub(super) fn alt_names(&self) -> Result<Option<AltNames<'a>>, Error> {
        let found =
            self.extensions()?.into_iter().find(|extension| extension.id.whole == ALT_NAME_ID);
        let read = |Extension { id, critical, value }| {
            Ok(AltNames {
                offset: id.offset,
                has_critical_flag: critical.is_some(),
                entries: names(value)?,
            })
        };
        found.map(read).transpose()
    }
}

fn names(extension: Element<'_>) -> Result<Vec<Entry<'_>>, Error> {
    const WHAT: &str = "subjectAltName";
    let mut list = extension.inside().last(tag::SEQUENCE, WHAT)?.inside();
    let names = std::iter::from_fn(|| (!list.is_empty()).then(|| list.any(WHAT)));
    names.map(|name| name.map(|name| Entry { label: name, value: name })).collect()
}

/// The next time, in one of the two forms that RFC 5280 allows.
fn instant(times: &mut Elements<'_>) -> Result<i64, Error> {
    const CENTURY: i64 = 10i64.pow(12);
    let time = times.any("validity")?;
    let text = str::from_utf8(time.content).unwrap_or_default();
    let digits = match time.tag {
        tag::UTC_TIME => digits_of(text, "ddddddddddddZ")
            .map(|digits| digits + CENTURY * if digits < CENTURY / 2 { 20 } else { 19 }),
        tag::GENERALIZED_TIME => digits_of(text, "ddddddddddddddZ"),
        _ => None,
    };
    digits.ok_or_else(|| malformed("validity"))
}
