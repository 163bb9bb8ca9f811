//! The paths into a certificate, and the values that they name.

use std::net::IpAddr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_PAD_INDIFFERENT;
use der::asn1::ObjectIdentifier;
use heirloom_claims::der::{decode_text, tag, type_label};

use crate::{Error, Path, Step, Value};

/// The longest value that is revealed or tested. It holds any DNS name or e-mail address.
pub(super) const MAX_VALUE_BYTES: usize = 256;

const NAMES: [(&str, u8, Spelling); 9] = [
    ("otherName", tag::OTHER_NAME, Spelling::Bytes),
    ("email", tag::EMAIL, Spelling::Text),
    ("DNS", tag::DNS, Spelling::Text),
    ("x400Address", 0xa3, Spelling::Bytes),
    ("dirName", tag::DIRECTORY_NAME, Spelling::Bytes),
    ("ediPartyName", 0xa5, Spelling::Bytes),
    ("URI", 0x86, Spelling::Text),
    ("IP", 0x87, Spelling::Address),
    ("RID", 0x88, Spelling::Identifier),
];
const OTHER_NAMES: [(&str, &str); 4] = [
    ("UPN", "1.3.6.1.4.1.311.20.2.3"),
    ("XmppAddr", "1.3.6.1.5.5.7.8.5"),
    ("SRVName", "1.3.6.1.5.5.7.8.7"),
    ("SmtpUTF8Mailbox", "1.3.6.1.5.5.7.8.9"),
];

/// What a path names. A type is the whole element of its identifier.
#[derive(PartialEq)]
pub(super) enum Field {
    /// The subject's attributes of a type.
    Attribute(Vec<u8>),
    /// The alternative names with a tag.
    Name([u8; 1], Spelling),
    /// The strings in the otherNames of a type.
    Other(Vec<u8>),
    /// The attributes of a type in the directory names.
    InDirectory(Vec<u8>),
}

/// How a claim writes the content of an alternative name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spelling {
    Text,
    Address,
    Identifier,
    Bytes,
}

impl Field {
    /// Every field is a list of values, so a last `null` picks some one of them.
    pub(super) fn of(path: &Path) -> Result<Self, Error> {
        let steps = path.steps().strip_suffix(&[Step::Any]).unwrap_or(path.steps());
        let keys = steps.iter().map(|step| if let Step::Key(key) = step { &key[..] } else { "" });
        let is = str::eq_ignore_ascii_case;
        let other =
            |name: &str| OTHER_NAMES.into_iter().find(|own| is(own.0, name)).map(|own| own.1);
        let field = match Vec::from_iter(keys)[..] {
            ["subject", name] => type_label(name).map(Self::Attribute),
            ["subjectAltName", name] => match NAMES.into_iter().find(|own| is(own.0, name)) {
                Some((_, tag, spelling)) => Some(Self::Name([tag], spelling)),
                None => other(name).and_then(type_label).map(Self::Other),
            },
            ["subjectAltName", kind, name] if is(kind, "otherName") => {
                type_label(other(name).unwrap_or(name)).map(Self::Other)
            }
            ["subjectAltName", kind, name] if is(kind, "dirName") => {
                type_label(name).map(Self::InDirectory)
            }
            _ => None,
        };
        field.ok_or_else(|| {
            let kinds = NAMES.map(|own| own.0).join(", ");
            Error::request_not_met(format!(
                r#"a certificate has no claim {path}; its paths are ["subject", "CN"] and the like, ["subject", OID], and ["subjectAltName", KIND] for UPN, {kinds}"#
            ))
        })
    }

    /// The type of attribute that it names, if any.
    pub(super) fn attribute(&self) -> Option<&[u8]> {
        if let Self::Attribute(label) | Self::InDirectory(label) = self {
            Some(label)
        } else {
            None
        }
    }

    /// Whether its values are binary to the circuit.
    pub(super) fn is_binary(&self) -> bool {
        matches!(self, Self::Name(_, spelling) if *spelling != Spelling::Text)
    }

    /// The value that the circuit finds in an element with this tag and content.
    pub(super) fn signed(&self, tag: u8, content: &[u8]) -> Result<Value, Error> {
        let value = match self {
            _ if self.is_binary() => Some(Value::Bytes(content.to_vec())),
            Self::Name(..) => str::from_utf8(content).ok().map(Value::from),
            _ => decode_text(tag, content).map(Value::from),
        };
        let value = value
            .ok_or_else(|| Error::unsupported("it is no string, or not valid UTF-8 or Unicode"))?;
        if content.len().max(value.content().len()) > MAX_VALUE_BYTES {
            return Err(Error::over_limit(format!(
                "it is longer than the limit of {MAX_VALUE_BYTES} bytes"
            )));
        }
        Ok(value)
    }

    /// A [`signed`](Self::signed) value as it is revealed. One that has no text stays bytes.
    pub(super) fn shown(&self, signed: Value) -> Value {
        let bytes = signed.content();
        let text = match self {
            Self::Name(_, Spelling::Address) => <[u8; 4]>::try_from(bytes)
                .map(IpAddr::from)
                .or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from))
                .ok()
                .map(|address| address.to_string()),
            Self::Name(_, Spelling::Identifier) => {
                ObjectIdentifier::from_bytes(bytes).ok().map(|it| it.to_string())
            }
            _ => None,
        };
        text.map(Value::from).filter(|text| self.unshown(text) == signed).unwrap_or(signed)
    }

    /// Refuses a value to compare with that is not written as this field's are.
    pub(super) fn require_spelt(&self, operand: &Value) -> Result<(), Error> {
        let form = match self {
            _ if matches!(self.unshown(operand), Value::Bytes(_)) => return Ok(()),
            Self::Name(_, Spelling::Address) => "a whole IP address",
            Self::Name(_, Spelling::Identifier) => "an object identifier",
            Self::Name(_, Spelling::Bytes) => "base64url",
            _ => return Ok(()),
        };
        Err(Error::unreadable(format!("{operand} is not {form}")))
    }

    /// The inverse of [`shown`](Self::shown), which also takes other spellings, and base64url for bytes.
    pub(super) fn unshown(&self, value: &Value) -> Value {
        let bytes = match (self, value.as_str()) {
            (Self::Name(_, Spelling::Address), Some(text)) => {
                text.parse().ok().map(|address| match address {
                    IpAddr::V4(address) => address.octets().to_vec(),
                    IpAddr::V6(address) => address.octets().to_vec(),
                })
            }
            (Self::Name(_, Spelling::Identifier), Some(text)) => {
                ObjectIdentifier::new(text).ok().map(|it| it.as_bytes().to_vec())
            }
            (Self::Name(_, Spelling::Bytes), Some(text)) => {
                URL_SAFE_PAD_INDIFFERENT.decode(text).ok()
            }
            _ => None,
        };
        bytes.map_or_else(|| value.clone(), Value::Bytes)
    }
}
