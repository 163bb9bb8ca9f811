mod claims;
mod forgery;
mod names;
mod reading;
mod search;

use heirloom_claims::der::tag::{self, DNS, EMAIL, OCTET_STRING, OID, SEQUENCE, SET};

use crate::testing::{Case, Party, request};
use crate::{Path, Predicate, Request};

const UTF8: u8 = 0x0c;
const CN: &[u8] = b"\x55\x04\x03";
const O: &[u8] = b"\x55\x04\x0a";
const OU: &[u8] = b"\x55\x04\x0b";
const COMMON_NAME: [&str; 2] = ["subject", "CN"];
const UNIT: [&str; 2] = ["subject", "OU"];
const HOSTS: [&str; 2] = ["subjectAltName", "DNS"];
const EMAILS: [&str; 2] = ["subjectAltName", "email"];

fn der(tag: u8, content: impl AsRef<[u8]>) -> Vec<u8> {
    let content = content.as_ref();
    let length = match u16::try_from(content.len()).unwrap().to_be_bytes() {
        [0, short @ ..0x80] => vec![short],
        [0, low] => vec![0x81, low],
        [high, low] => vec![0x82, high, low],
    };
    [&[tag], &length[..], content].concat()
}

fn sequence(parts: &[Vec<u8>]) -> Vec<u8> {
    der(SEQUENCE, parts.concat())
}

fn pair(oid: &[u8], value: Vec<u8>) -> Vec<u8> {
    sequence(&[der(OID, oid), value])
}

/// An attribute in a group of its own.
fn attribute(oid: &[u8], text: impl AsRef<[u8]>) -> Vec<u8> {
    der(SET, pair(oid, der(UTF8, text)))
}

fn extension(last_arc: u8, value: Vec<u8>) -> Vec<u8> {
    pair(&[0x55, 0x1d, last_arc], der(OCTET_STRING, value))
}

fn alt_names(names: &[Vec<u8>]) -> Vec<u8> {
    extension(17, sequence(names))
}

fn period(first: &str, last: &str) -> Vec<u8> {
    let tag = |time: &str| if time.len() == 13 { tag::UTC_TIME } else { tag::GENERALIZED_TIME };
    sequence(&[first, last].map(|time| der(tag(time), time)))
}

fn spki(holder: &Party) -> Vec<u8> {
    holder.key().material().to_spki().unwrap()
}

/// Where `part` first is.
fn offset_of(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).position(|window| window == part).unwrap()
}

fn requiring(path: impl Into<Path>, predicate: Predicate) -> Request {
    request().require(path, predicate)
}

/// The fields of a certificate that is not yet encoded.
#[derive(Clone)]
struct Draft {
    version: Vec<u8>,
    serial: Vec<u8>,
    algorithm: Vec<u8>,
    issuer: Vec<Vec<u8>>,
    validity: Vec<u8>,
    subject: Vec<Vec<u8>>,
    key: Vec<u8>,
    unique_ids: Vec<u8>,
    extensions: Vec<Vec<u8>>,
}

fn draft() -> Draft {
    Draft {
        version: der(tag::VERSION, der(tag::INTEGER, [2])),
        serial: der(tag::INTEGER, [7; 16]),
        algorithm: pair(b"\x2a\x86\x48\xce\x3d\x04\x03\x02", Vec::new()),
        issuer: vec![attribute(CN, "Root")],
        validity: period("200101000000Z", "300101000000Z"),
        subject: vec![attribute(O, "Example"), attribute(CN, "Ada")],
        key: spki(&Party::p256(2)),
        unique_ids: Vec::new(),
        extensions: vec![
            extension(19, sequence(&[])),
            alt_names(&[der(DNS, "a.example"), der(EMAIL, "ada@example.com"), der(DNS, "b.test")]),
        ],
    }
}

/// With the optional fields that [`draft`] lacks.
fn draft_with_options() -> Draft {
    let value = der(OCTET_STRING, sequence(&[der(DNS, "c")]));
    Draft {
        unique_ids: tag::UNIQUE_IDS.map(|tag| der(tag, [0, 1])).concat(),
        extensions: vec![pair(b"\x55\x1d\x11", [der(tag::BOOLEAN, [0xff]), value].concat())],
        ..draft()
    }
}

impl Draft {
    fn signed(&self) -> Vec<u8> {
        let own = self.clone();
        let extensions = match own.extensions.as_slice() {
            [] => Vec::new(),
            list => der(tag::EXTENSIONS, sequence(list)),
        };
        let names = [sequence(&own.issuer), own.validity, sequence(&own.subject)].concat();
        let start = [own.version, own.serial, own.algorithm].concat();
        sequence(&[start, names, own.key, own.unique_ids, extensions])
    }

    fn encode(&self) -> Vec<u8> {
        sequence(&[self.signed(), self.algorithm.clone(), der(tag::BIT_STRING, [0; 71])])
    }

    /// The honest answer, which the circuit accepts.
    #[track_caller]
    fn meets(&self, request: Request) -> Case {
        Case::new(self.encode(), request).holds()
    }

    /// The honest answer of [`draft`] to `request`, with this in place of its bytes.
    fn passed_off(&self, request: Request) -> Case {
        Case::new(draft().encode(), request).with_certificate(&self.signed())
    }
}

impl Case {
    /// Other signed bytes, whose basic constraints are pointed to as an honest prover would.
    fn with_certificate(self, signed: &[u8]) -> Self {
        let offset = signed.windows(5).position(|own| own == super::extensions::BASIC_CONSTRAINTS);
        let case = self.with_message("certificate", 0, signed);
        case.with_number("constraints offset", 0, offset.unwrap_or(0))
    }
}
