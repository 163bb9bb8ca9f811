//! The names of attributes' types.

use der::asn1::ObjectIdentifier;

use super::tag;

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

/// The whole element of the identifier `name`: a short name of an attribute's type, or a dotted one.
pub fn type_label(name: &str) -> Option<Vec<u8>> {
    let known = ATTRIBUTES.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
    let oid = ObjectIdentifier::new(known.map_or(name, |(_, dotted)| dotted)).ok()?;
    Some([&[tag::OID, oid.as_bytes().len() as u8], oid.as_bytes()].concat())
}
