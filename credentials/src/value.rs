//! The value of a claim, whichever format it came in.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::value::RawValue;

use crate::Error;
use crate::encoding::{Reader, Writer};
use crate::limits::MAX_DEPTH;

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
        let malformed = || Error::damaged("a value is malformed");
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
        let comma = |position| if position == 0 { "" } else { ", " };
        match self {
            Self::Null => f.write_str("null"),
            Self::Boolean(boolean) => write!(f, "{boolean}"),
            Self::Integer(integer) => write!(f, "{integer}"),
            Self::Decimal(decimal) => f.write_str(decimal.as_str()),
            Self::Text(text) => write_string(f, text),
            Self::Bytes(bytes) => write_string(f, &URL_SAFE_NO_PAD.encode(bytes)),
            Self::Array(elements) => {
                f.write_char('[')?;
                for (position, element) in elements.iter().enumerate() {
                    write!(f, "{}{element}", comma(position))?;
                }
                f.write_char(']')
            }
            Self::Object(members) => {
                f.write_char('{')?;
                for (position, (key, value)) in members.iter().enumerate() {
                    f.write_str(comma(position))?;
                    write_string(f, key)?;
                    write!(f, ": {value}")?;
                }
                f.write_char('}')
            }
        }
    }
}

/// Whether a terminal could act on `c`, or hide or reorder text because of it.
pub(crate) fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

fn write_string(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for c in text.chars() {
        match c {
            '"' | '\\' => write!(f, "\\{c}")?,
            _ if is_invisible(c) => write!(f, "\\u{:04x}", u32::from(c))?,
            _ => f.write_char(c)?,
        }
    }
    f.write_char('"')
}
