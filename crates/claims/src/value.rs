//! The value of a claim, whichever format it came in.

use std::collections::BTreeMap;
use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::value::RawValue;

use crate::Path;
use heirloom_core::text::{is_invisible, json_escapes};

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
    #[doc(hidden)]
    pub fn number(literal: &str) -> Option<Self> {
        let is_number = literal.starts_with(|c: char| c == '-' || c.is_ascii_digit())
            && serde_json::from_str::<&RawValue>(literal).is_ok_and(|raw| raw.get() == literal);
        is_number.then(|| match literal.parse() {
            Ok(integer) if literal != "-0" => Self::Integer(integer),
            _ => Self::Decimal(Decimal(literal.to_owned())),
        })
    }

    /// The bytes of text or of binary data. Anything else has none.
    #[doc(hidden)]
    pub fn content(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
            _ => &[],
        }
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
        f.write_str(&match self {
            Self::Null => "null".to_owned(),
            Self::Boolean(boolean) => boolean.to_string(),
            Self::Integer(integer) => integer.to_string(),
            Self::Decimal(decimal) => decimal.as_str().to_owned(),
            Self::Text(text) => quoted(text),
            Self::Bytes(bytes) => quoted(&URL_SAFE_NO_PAD.encode(bytes)),
            Self::Array(elements) => {
                format!("[{}]", Vec::from_iter(elements.iter().map(Self::to_string)).join(", "))
            }
            Self::Object(members) => {
                let members =
                    members.iter().map(|(key, value)| format!("{}: {value}", quoted(key)));
                format!("{{{}}}", Vec::from_iter(members).join(", "))
            }
        })
    }
}

/// A JSON string with nothing invisible in it.
pub(crate) fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"");
    format!("\"{}\"", json_escapes(&escaped, is_invisible))
}

/// A revealed claim. It prints as `address.country = "DE"`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    path: Path,
    value: Value,
}

impl Claim {
    #[doc(hidden)]
    pub fn new(path: Path, value: Value) -> Self {
        Self { path, value }
    }

    /// Where it sits in the credential.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its value.
    pub fn value(&self) -> &Value {
        &self.value
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.path, self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INVISIBLE: &str =
        "\u{ad}\u{34f}\u{180e}\u{2064}\u{206a}\u{3164}\u{fe0f}\u{fff9}\u{e0041}";

    #[test]
    fn a_value_prints_as_json_with_nothing_invisible_and_with_its_accents() {
        let printed = Value::from(INVISIBLE).to_string();
        assert!(printed.is_ascii(), "{printed}");
        assert_eq!(serde_json::from_str::<String>(&printed).unwrap(), INVISIBLE);
        assert_eq!(Value::from("Zoe\u{308} हिन्दी").to_string(), "\"Zoe\u{308} हिन्दी\"");
    }
}
