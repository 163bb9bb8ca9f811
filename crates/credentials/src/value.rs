//! The value of a claim, whichever format it came in.

use std::collections::BTreeMap;
use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::value::RawValue;

use crate::Error;
use crate::encoding::{Reader, Writer};
use crate::limits::MAX_DEPTH;
use crate::visible::escaping;
use heirloom_core::text::is_invisible;

/// The value of a claim. It prints as JSON, with every invisible character escaped.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// `null`.
    Null,
    /// `true` or `false`.
    Boolean(bool),
    /// A whole number that fits 64 bits, written without a fraction or an exponent.
    Integer(i64),
    /// Any other number.
    Decimal(Decimal),
    /// Text, with its escapes decoded. Dates are text.
    Text(String),
    /// Binary data, which prints as a base64url string.
    Bytes(Vec<u8>),
    /// An array.
    Array(Vec<Value>),
    /// An object.
    Object(BTreeMap<String, Value>),
}

/// A JSON number that is not an [integer](Value::Integer), digit for digit as it was signed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decimal(String);

impl Decimal {
    /// The number as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Value {
    /// The text, if this is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The integer, if this is one.
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Integer(integer) = self { Some(*integer) } else { None }
    }

    /// The boolean, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Boolean(boolean) = self { Some(*boolean) } else { None }
    }

    /// The elements, if this is an array.
    pub fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(elements) = self { Some(elements) } else { None }
    }

    /// The number that `literal` spells, unless it is not a JSON number.
    pub(crate) fn number(literal: &str) -> Option<Self> {
        let is_number = literal.starts_with(|c: char| c == '-' || c.is_ascii_digit())
            && serde_json::from_str::<&RawValue>(literal).is_ok_and(|raw| raw.get() == literal);
        is_number.then(|| match literal.parse() {
            Ok(integer) if literal != "-0" => Self::Integer(integer),
            _ => Self::Decimal(Decimal(literal.to_owned())),
        })
    }

    /// The JSON, but for the escapes of its invisible characters.
    pub(crate) fn unescaped(&self) -> String {
        match self {
            Self::Null => "null".to_owned(),
            Self::Boolean(boolean) => boolean.to_string(),
            Self::Integer(integer) => integer.to_string(),
            Self::Decimal(decimal) => decimal.as_str().to_owned(),
            Self::Text(text) => quoted(text),
            Self::Bytes(bytes) => quoted(&URL_SAFE_NO_PAD.encode(bytes)),
            Self::Array(elements) => {
                format!("[{}]", elements.iter().map(Self::unescaped).collect::<Vec<_>>().join(", "))
            }
            Self::Object(members) => {
                let members = members
                    .iter()
                    .map(|(key, value)| format!("{}: {}", quoted(key), value.unescaped()));
                format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub(crate) fn write(&self, out: &mut Writer) {
        match self {
            Self::Null => out.number(0),
            Self::Boolean(boolean) => out.number(1 + usize::from(*boolean)),
            Self::Integer(_) | Self::Decimal(_) => out.number(3).bytes(self.to_string()),
            Self::Text(text) => out.number(4).bytes(text),
            Self::Bytes(bytes) => out.number(5).bytes(bytes),
            Self::Array(elements) => out.number(6).list(elements, Self::write),
            Self::Object(members) => {
                out.number(7).list(members, |(key, value), out| value.write(out.bytes(key)))
            }
        };
    }

    pub(crate) fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        Self::read_nested(input, 0)
    }

    fn read_nested(input: &mut Reader<'_>, depth: usize) -> Result<Self, Error> {
        let malformed = || crate::error::damaged("a value is malformed");
        let inner = |input: &mut Reader<'_>| Self::read_nested(input, depth + 1);
        Ok(match input.number()? {
            0 => Self::Null,
            tag @ (1 | 2) => Self::Boolean(tag == 2),
            3 => Self::number(input.text()?).ok_or_else(malformed)?,
            4 => input.text()?.into(),
            5 => Self::Bytes(input.bytes()?.to_vec()),
            6 if depth < MAX_DEPTH => Self::Array(input.list(inner)?),
            7 if depth < MAX_DEPTH => {
                Self::Object(input.list(|input| Ok((input.text()?.to_owned(), inner(input)?)))?)
            }
            _ => return Err(malformed()),
        })
    }
}

macro_rules! conversions {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions!(bool => Boolean, i32 => Integer, i64 => Integer, &str => Text, String => Text);

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escaping(&self.unescaped(), is_invisible))
    }
}

/// A JSON string, but for the escapes of its invisible characters.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}
