//! A certificate in its holder's hands.

use heirloom_claims::date::digits_of;
use heirloom_claims::der::tag;
use heirloom_claims::limits::{MAX_BYTES, require_at_most};
use heirloom_claims::{Room, Witness};
use heirloom_core::{Algorithm, PublicKey};
use zeroize::Zeroizing;

use super::algorithm::jose_name;
use super::element::{Element, Elements, malformed};
use super::extensions::{ALT_NAME_ID, FALSE, require_leaf};
use super::{Field, key, serial};
use crate::formats::{Candidate, Document, Layout, missing};
use crate::status::{Kind, Reference};
use crate::{Error, Format, Path, Request, Value};

const ALT_NAMES: &str = "subjectAltName";
const EXTENSIONS: &str = "list of extensions";

/// A SEQUENCE too long for a one-byte length, which is neither text nor a CBOR map.
pub(super) fn recognises(bytes: &[u8]) -> bool {
    matches!(bytes, [tag::SEQUENCE, 0x80..=0x84, ..])
}

/// The three parts of a certificate or a CRL.
pub(crate) struct Sealed<'a> {
    pub(crate) signed: &'a [u8],
    pub(super) algorithm: Element<'a>,
    pub(crate) signature: &'a [u8],
}

impl<'a> Sealed<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut parts = Elements::new(bytes).last(tag::SEQUENCE, "outer length")?.inside();
        let signed = parts.take(tag::SEQUENCE, "signed part")?.whole;
        let algorithm = parts.take(tag::SEQUENCE, "algorithm")?;
        let [0, signature @ ..] = parts.last(tag::BIT_STRING, "signature")?.content else {
            return Err(malformed("signature"));
        };
        Ok(Self { signed, algorithm, signature })
    }

    pub(crate) fn algorithm(&self) -> Result<Algorithm, Error> {
        jose_name(self.algorithm)?.parse()
    }
}

pub(in crate::formats) fn parse(
    bytes: &[u8],
    chain: Vec<Vec<u8>>,
) -> Result<Box<dyn Document>, Error> {
    require_at_most("the size of the certificate", bytes.len(), MAX_BYTES)?;
    let Sealed { signed, algorithm, signature } = Sealed::read(bytes)?;
    if Fields::read(signed)?.algorithm.whole != algorithm.whole {
        return Err(Error::signature_rejected("the certificate names two signature algorithms"));
    }
    let [signed, signature] = [signed, signature].map(|bytes| Zeroizing::new(bytes.to_vec()));
    Ok(Box::new(Certificate { signed, signature, algorithm: jose_name(algorithm)?, chain }))
}

pub(crate) struct Certificate {
    signed: Zeroizing<Vec<u8>>,
    signature: Zeroizing<Vec<u8>>,
    algorithm: &'static str,
    chain: Vec<Vec<u8>>,
}

impl Document for Certificate {
    fn format(&self) -> Format {
        Format::X509
    }

    fn algorithm(&self) -> &str {
        self.algorithm
    }

    fn signed_bytes(&self) -> &[u8] {
        &self.signed
    }

    fn signature(&self) -> &[u8] {
        &self.signature
    }

    fn chain(&self) -> Result<Vec<Vec<u8>>, Error> {
        Ok(self.chain.clone())
    }

    fn status(&self, _: Kind) -> Result<Option<Reference>, Error> {
        serial::reference(Fields::read(&self.signed)?.serial).map(Some)
    }

    fn require_usable(&self, _: &Request) -> Result<(), Error> {
        require_leaf(&Fields::read(&self.signed)?.extensions()?)
    }

    fn period(&self) -> Result<[i128; 2], Error> {
        Ok(Fields::read(&self.signed)?.validity.map(i128::from))
    }

    fn holder_key(&self) -> Result<Option<PublicKey>, Error> {
        key::read(Fields::read(&self.signed)?.key.whole).map(Some)
    }

    fn value(&self, path: &Path) -> Result<Value, Error> {
        let field = Field::of(path)?;
        let shown = self
            .candidates(path, Room::Revealed)?
            .into_iter()
            .map(|own| Ok(field.shown(own.value?)));
        let mut values = shown.collect::<Result<Vec<_>, Error>>()?;
        let is_single = matches!(field, Field::Attribute(_)) && values.len() == 1;
        Ok(if is_single { values.remove(0) } else { Value::Array(values) })
    }

    fn candidates(&self, path: &Path, _: Room) -> Result<Vec<Candidate>, Error> {
        let field = Field::of(path)?;
        let entries = Fields::read(&self.signed)?.entries(&field)?;
        if entries.is_empty() {
            return Err(missing(path));
        }
        let signed = |Entry { value, .. }| {
            field.signed(value.tag, value.content).map_err(|it| it.about(path))
        };
        Ok(entries
            .into_iter()
            .map(|own| Candidate { value: signed(own), hashed_bytes: 0 })
            .collect())
    }

    fn witness(&self, layout: &Layout, choices: &[Option<usize>]) -> Result<Witness, Error> {
        super::witness::gather(&self.signed, layout, choices)
    }
}

/// The fields of a TBSCertificate. Offsets count from its first byte.
pub(super) struct Fields<'a> {
    pub(super) has_version: bool,
    pub(super) serial: &'a [u8],
    algorithm: Element<'a>,
    /// The first and the last instant, as `YYYYMMDDhhmmss`.
    validity: [i64; 2],
    subject: Element<'a>,
    key: Element<'a>,
    pub(super) has_unique_ids: [bool; 2],
    pub(super) extensions: Option<Element<'a>>,
}

/// An attribute or an alternative name.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    /// The element whose first bytes say what this is: a type, or the name itself.
    pub(super) label: Element<'a>,
    pub(super) value: Element<'a>,
    /// That of the name which holds it.
    pub(super) name_offset: usize,
}

pub(super) struct Extension<'a> {
    pub(super) id: Element<'a>,
    pub(super) critical: Option<Element<'a>>,
    pub(super) value: Element<'a>,
}

impl<'a> Extension<'a> {
    pub(super) fn all(list: Element<'a>) -> Result<Vec<Self>, Error> {
        let (mut found, mut list) = (Vec::new(), list.inside());
        while !list.is_empty() {
            let mut parts = list.take(tag::SEQUENCE, EXTENSIONS)?.inside();
            found.push(Self {
                id: parts.take(tag::OID, EXTENSIONS)?,
                critical: parts.optional(tag::BOOLEAN, EXTENSIONS)?,
                value: parts.last(tag::OCTET_STRING, EXTENSIONS)?,
            });
        }
        Ok(found)
    }

    pub(super) fn is_critical(&self) -> bool {
        self.critical.is_some_and(|flag| flag.whole != FALSE)
    }
}

impl<'a> Fields<'a> {
    pub(super) fn read(signed: &'a [u8]) -> Result<Self, Error> {
        let mut parts = Elements::new(signed).last(tag::SEQUENCE, "signed part")?.inside();
        let has_version = parts.optional(tag::VERSION, "version")?.is_some();
        let serial = parts.take(tag::INTEGER, "serial number")?.content;
        let algorithm = parts.take(tag::SEQUENCE, "algorithm")?;
        parts.take(tag::SEQUENCE, "issuer")?;
        let mut times = parts.take(tag::SEQUENCE, "validity")?.inside();
        let validity = [instant(&mut times)?, instant(&mut times)?];
        times.finish("validity")?;
        let subject = parts.take(tag::SEQUENCE, "subject")?;
        let key = parts.take(tag::SEQUENCE, "subject key")?;
        let [first, second] = tag::UNIQUE_IDS.map(|tag| parts.optional(tag, "unique identifier"));
        let has_unique_ids = [first?.is_some(), second?.is_some()];
        let extensions = parts.optional(tag::EXTENSIONS, EXTENSIONS)?;
        parts.finish("signed part")?;
        Ok(Self {
            has_version,
            serial,
            algorithm,
            validity,
            subject,
            key,
            has_unique_ids,
            extensions,
        })
    }

    pub(super) fn extensions(&self) -> Result<Vec<Extension<'a>>, Error> {
        let Some(extensions) = self.extensions else { return Ok(Vec::new()) };
        Extension::all(extensions.inside().last(tag::SEQUENCE, EXTENSIONS)?)
    }

    /// The entries that `field` names.
    pub(super) fn entries(&self, field: &Field) -> Result<Vec<Entry<'a>>, Error> {
        let mut entries = Vec::new();
        let of_type = |entry: &Entry<'_>| field.attribute() == Some(entry.label.whole);
        match field {
            Field::Attribute(_) => {
                entries.extend(attributes(self.subject, 0)?.into_iter().filter(of_type))
            }
            &Field::Name([tag], _) => {
                let entry = |name: Element<'a>| Entry {
                    label: name,
                    value: name,
                    name_offset: name.offset,
                };
                entries.extend(self.alt_names(tag)?.into_iter().map(entry));
            }
            Field::Other(wanted) => {
                for name in self
                    .alt_names(tag::OTHER_NAME)?
                    .into_iter()
                    .filter(|own| own.content.starts_with(wanted))
                {
                    let mut parts = name.inside();
                    let label = parts.take(tag::OID, ALT_NAMES)?;
                    let mut wrapper = parts.last(tag::OTHER_NAME, ALT_NAMES)?.inside();
                    entries.push(Entry {
                        label,
                        value: wrapper.any(ALT_NAMES)?,
                        name_offset: name.offset,
                    });
                    wrapper.finish(ALT_NAMES)?;
                }
            }
            Field::InDirectory(_) => {
                for name in self.alt_names(tag::DIRECTORY_NAME)? {
                    let all =
                        attributes(name.inside().last(tag::SEQUENCE, ALT_NAMES)?, name.offset)?;
                    entries.extend(all.into_iter().filter(of_type));
                }
            }
        }
        Ok(entries)
    }

    pub(super) fn alt_names(&self, tag: u8) -> Result<Vec<Element<'a>>, Error> {
        let found = self.extensions()?.into_iter().find(|own| own.id.whole == ALT_NAME_ID);
        let Some(extension) = found else { return Ok(Vec::new()) };
        let mut list = extension.value.inside().last(tag::SEQUENCE, ALT_NAMES)?.inside();
        let names = std::iter::from_fn(|| (!list.is_empty()).then(|| list.any(ALT_NAMES)));
        let mut names = names.collect::<Result<Vec<_>, _>>()?;
        if names.iter().any(|name| name.tag == tag ^ tag::CONSTRUCTED) {
            return Err(malformed(ALT_NAMES));
        }
        names.retain(|name| name.tag == tag);
        for name in names.iter().filter(|name| name.tag == tag::OTHER_NAME) {
            name.inside().take(tag::OID, ALT_NAMES)?;
        }
        Ok(names)
    }
}

/// The attributes of a distinguished name, however they are grouped.
fn attributes(name: Element<'_>, name_offset: usize) -> Result<Vec<Entry<'_>>, Error> {
    const WHAT: &str = "subject";
    let (mut entries, mut groups) = (Vec::new(), name.inside());
    while !groups.is_empty() {
        let mut group = groups.take(tag::SET, WHAT)?.inside();
        while !group.is_empty() {
            let mut pair = group.take(tag::SEQUENCE, WHAT)?.inside();
            entries.push(Entry {
                label: pair.take(tag::OID, WHAT)?,
                value: pair.any(WHAT)?,
                name_offset,
            });
            pair.finish(WHAT)?;
        }
    }
    Ok(entries)
}

/// The next time, in one of the two forms that RFC 5280 allows.
pub(super) fn instant(times: &mut Elements<'_>) -> Result<i64, Error> {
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
