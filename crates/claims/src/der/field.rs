//! The paths into a certificate.

use der::asn1::ObjectIdentifier;

use super::tag;
use crate::{Error, Path, Step};

/// The short names of attribute types, as OpenSSL prints them.
const ATTRIBUTES: [(&str, &str); 26] = [
    ("CN", "2.5.4.3"),
    ("SN", "2.5.4.4"),
    ("serialNumber", "2.5.4.5"),
    ("C", "2.5.4.6"),
    ("L", "2.5.4.7"),
    ("ST", "2.5.4.8"),
    ("street", "2.5.4.9"),
    ("O", "2.5.4.10"),
    ("OU", "2.5.4.11"),
    ("title", "2.5.4.12"),
    ("description", "2.5.4.13"),
    ("businessCategory", "2.5.4.15"),
    ("postalCode", "2.5.4.17"),
    ("name", "2.5.4.41"),
    ("GN", "2.5.4.42"),
    ("initials", "2.5.4.43"),
    ("generationQualifier", "2.5.4.44"),
    ("dnQualifier", "2.5.4.46"),
    ("pseudonym", "2.5.4.65"),
    ("organizationIdentifier", "2.5.4.97"),
    ("UID", "0.9.2342.19200300.100.1.1"),
    ("DC", "0.9.2342.19200300.100.1.25"),
    ("emailAddress", "1.2.840.113549.1.9.1"),
    ("jurisdictionL", "1.3.6.1.4.1.311.60.2.1.1"),
    ("jurisdictionST", "1.3.6.1.4.1.311.60.2.1.2"),
    ("jurisdictionC", "1.3.6.1.4.1.311.60.2.1.3"),
];
const ALT_NAMES: [(&str, u8); 2] = [("DNS", tag::DNS), ("email", tag::EMAIL)];

/// The lists that hold claims.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum List {
    Subject,
    AltNames,
}

/// What a path names: all the entries of one list that have one label.
#[derive(PartialEq)]
pub struct Field {
    pub list: List,
    /// How those entries begin: the whole element of an attribute's type, or a name's tag.
    pub label: Vec<u8>,
}

impl Field {
    pub fn of(path: &Path) -> Result<Self, Error> {
        let field = match path.steps() {
            [Step::Key(list), Step::Key(name)] if list == "subject" => {
                let oid = ObjectIdentifier::new(look_up(&ATTRIBUTES, name).unwrap_or(name));
                oid.ok().map(|oid| {
                    let label = [&[tag::OID, oid.as_bytes().len() as u8], oid.as_bytes()].concat();
                    Self { list: List::Subject, label }
                })
            }
            [Step::Key(list), Step::Key(name)] if list == "subjectAltName" => {
                look_up(&ALT_NAMES, name).map(|tag| Self { list: List::AltNames, label: vec![tag] })
            }
            _ => None,
        };
        field.ok_or_else(|| {
            Error::request_not_met(format!(
                r#"a certificate has no claim {path}; its paths are ["subject", "CN"] and the like, ["subject", OID], ["subjectAltName", "DNS"] and ["subjectAltName", "email"]"#
            ))
        })
    }
}

fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|&(_, found)| found)
}
