//! From CBOR items to the values of claims, and from a number back to its encodings.

use std::collections::BTreeMap;

use half::f16;

use super::item::{malformed, too_deep};
use super::{Item, Major};
use crate::limits::MAX_DEPTH;
use crate::{Error, Value};

pub(super) const FALSE: u8 = 20;
pub(super) const TRUE: u8 = 21;
pub(super) const NULL: u8 = 22;
/// The low bits of the first byte of a half, a single and a double float.
const FLOATS: [u8; 3] = [25, 26, 27];

impl Item<'_> {
    /// This item as JSON has it: without tags, and with integer keys in decimal.
    pub fn to_value(&self) -> Result<Value, Error> {
        self.untagged().to_nested_value(0)
    }

    fn to_nested_value(&self, depth: usize) -> Result<Value, Error> {
        let inner = |item: &Self| item.untagged().to_nested_value(depth + 1);
        match self.major {
            Major::Bytes => Ok(Value::Bytes(self.content().to_vec())),
            Major::Text => {
                self.as_text().map(Value::from).ok_or_else(|| malformed("its text is not UTF-8"))
            }
            Major::Array | Major::Map if depth == MAX_DEPTH => Err(too_deep()),
            Major::Array => {
                self.children.iter().map(inner).collect::<Result<_, _>>().map(Value::Array)
            }
            Major::Map => {
                let members = self.named_members()?.into_iter();
                let members = members.map(|(name, (_, value))| Ok((name, inner(value)?)));
                members.collect::<Result<_, _>>().map(Value::Object)
            }
            Major::Tag => Err(unsupported("two tags on one item")),
            Major::Unsigned | Major::Negative | Major::Simple => {
                self.to_scalar().ok_or_else(|| unsupported("a simple value or an infinite float"))
            }
        }
    }

    fn to_scalar(&self) -> Option<Value> {
        if let Some(integer) = self.as_integer() {
            return Value::number(&integer.to_string());
        }
        let float = match self.encoded[0] & 31 {
            info @ (FALSE | TRUE) => return Some(Value::Boolean(info == TRUE)),
            NULL => return Some(Value::Null),
            25 => f16::from_bits(self.argument as u16).into(),
            26 => f32::from_bits(self.argument as u32).into(),
            27 => f64::from_bits(self.argument),
            _ => return None,
        };
        Value::number(&format!("{float:?}"))
    }

    /// A map's keys and values, in the order of the keys' names.
    pub fn named_members(&self) -> Result<BTreeMap<String, (&Self, &Self)>, Error> {
        let mut named = BTreeMap::new();
        for (key, value) in self.members() {
            let name = key.as_text().map(str::to_owned);
            let name = name.or_else(|| key.as_integer().map(|integer| integer.to_string()));
            let name = name.ok_or_else(|| unsupported("a key that is not text or an integer"))?;
            if named.insert(name, (key, value)).is_some() {
                return Err(unsupported("a key both as text and as an integer"));
            }
        }
        Ok(named)
    }
}

/// The head of the integer that is written exactly as `literal`.
pub(super) fn integer_head(literal: &str) -> Option<(Major, u64)> {
    let integer = literal.parse::<i128>().ok().filter(|integer| integer.to_string() == literal)?;
    Major::of_integer(integer)
}

/// The low bits of the first byte, and the argument, of each float that is written as `literal`.
pub(super) fn float_heads(literal: &str) -> Vec<(u8, u64)> {
    let float = literal.parse::<f64>().ok().filter(|float| format!("{float:?}") == literal);
    let Some(float) = float else { return Vec::new() };
    let (half, single) = (f16::from_f64(float), float as f32);
    let encodings = [
        (f64::from(half), half.to_bits().into()),
        (f64::from(single), single.to_bits().into()),
        (float, float.to_bits()),
    ];
    let exact = FLOATS.into_iter().zip(encodings).filter(|(_, (decoded, _))| *decoded == float);
    exact.map(|(info, (_, bits))| (info, bits)).collect()
}

fn unsupported(what: &str) -> Error {
    Error::unsupported(format!("the value has no JSON form, as it holds {what}"))
}
