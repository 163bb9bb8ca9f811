//! The tests of one claim, their names and their operands.

use heirloom_core::text::quote;

use super::{Condition, Custom};
use crate::date::Date;
use crate::limits::{MAX_TEXT_BYTES, require_at_most};
use crate::{Error, Value};

/// The longest list.
const MAX_CHOICES: usize = 256;
/// A predicate's position here is its code in a presentation. Only the last has no JSON form.
pub(super) const OPS: [&str; 12] = [
    "==",
    "!=",
    "<",
    "<=",
    ">",
    ">=",
    "in",
    "not_in",
    "starts_with",
    "ends_with",
    "contains",
    "meets",
];

/// A test of one claim.
///
/// A claim of another type than the operand meets no test, not even [`NotEqual`](Self::NotEqual).
/// Ordered tests take an integer, a date `YYYY-MM-DD` or an instant of RFC 3339.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Predicate {
    /// `==` a boolean, an integer, text or null.
    Equal(Value),
    /// `!=` a boolean, an integer or text.
    NotEqual(Value),
    /// `<`.
    Below(Value),
    /// `<=`.
    AtMost(Value),
    /// `>`.
    Above(Value),
    /// `>=`.
    AtLeast(Value),
    /// `in` a list of booleans, of integers or of texts.
    In(Vec<Value>),
    /// `ends_with`: the claim is text with this ending.
    EndsWith(String),
    /// `contains`: the claim is an array with this boolean, integer, text or null as an element.
    Contains(Value),
    /// A test written as constraints.
    Custom(Custom),
    /// `not_in` a list of booleans, of integers or of texts.
    NotIn(Vec<Value>),
    /// `starts_with`: the claim is text with this beginning.
    StartsWith(String),
    /// That of [`Condition::any`].
    Any(Vec<Condition>),
}

/// The types of value that can be tested while hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A [`Value::Boolean`].
    Boolean,
    /// A [`Value::Integer`].
    Integer,
    /// A [`Value::Text`].
    Text,
}

impl Kind {
    pub(super) fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Boolean(_) => Some(Self::Boolean),
            Value::Integer(_) => Some(Self::Integer),
            Value::Text(_) => Some(Self::Text),
            _ => None,
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Boolean => "a boolean",
            Self::Integer => "an integer",
            Self::Text => "text",
        }
    }
}

/// An ordered test, as `sign · (claim − bound) ≥ gap`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Order {
    pub(super) sign: i64,
    pub(super) gap: i64,
}

impl Order {
    /// Whether a number with a fraction passes exactly if its ceiling does, rather than its floor.
    pub(super) fn rounds_up(self) -> bool {
        (self.sign > 0) == (self.gap > 0)
    }
}

impl Predicate {
    /// The `op` and the `value` of a request.
    #[doc(hidden)]
    pub fn parts(&self) -> (&'static str, Value) {
        match self {
            Self::Equal(value) => ("==", value.clone()),
            Self::NotEqual(value) => ("!=", value.clone()),
            Self::Below(value) => ("<", value.clone()),
            Self::AtMost(value) => ("<=", value.clone()),
            Self::Above(value) => (">", value.clone()),
            Self::AtLeast(value) => (">=", value.clone()),
            Self::In(values) => ("in", Value::Array(values.clone())),
            Self::EndsWith(ending) => ("ends_with", ending.as_str().into()),
            Self::Contains(value) => ("contains", value.clone()),
            Self::NotIn(values) => ("not_in", Value::Array(values.clone())),
            Self::StartsWith(start) => ("starts_with", start.as_str().into()),
            Self::Any(_) => ("any", Value::Null),
            Self::Custom(custom) => ("meets", custom.name().into()),
        }
    }

    /// The inverse of [`parts`](Self::parts).
    #[doc(hidden)]
    pub fn from_parts(op: &str, operand: Value) -> Result<Self, Error> {
        Ok(match (op, operand) {
            ("==", value) => Self::Equal(value),
            ("!=", value) => Self::NotEqual(value),
            ("<", value) => Self::Below(value),
            ("<=", value) => Self::AtMost(value),
            (">", value) => Self::Above(value),
            (">=", value) => Self::AtLeast(value),
            ("contains", value) => Self::Contains(value),
            ("in", Value::Array(values)) => Self::In(values),
            ("not_in", Value::Array(values)) => Self::NotIn(values),
            ("in" | "not_in", _) => {
                return Err(Error::unreadable(format!("`{op}` takes an array")));
            }
            ("starts_with", Value::Text(start)) => Self::StartsWith(start),
            ("ends_with", Value::Text(ending)) => Self::EndsWith(ending),
            ("starts_with" | "ends_with", _) => {
                return Err(Error::unreadable(format!("`{op}` takes a string")));
            }
            _ => {
                let (op, known) = (quote(op), OPS[..OPS.len() - 1].join(", "));
                return Err(Error::unreadable(format!("unknown op {op}; choose from {known}")));
            }
        })
    }

    /// The values that the claim is compared with.
    #[doc(hidden)]
    pub fn operands(&self) -> Vec<Value> {
        match self {
            Self::In(values) | Self::NotIn(values) => values.clone(),
            _ => vec![self.parts().1],
        }
    }

    /// Whether it excludes values, so that another spelling of one would pass it.
    #[doc(hidden)]
    pub fn excludes(&self) -> bool {
        matches!(self, Self::NotEqual(_) | Self::NotIn(_))
    }

    pub(super) fn order(&self) -> Option<Order> {
        let (sign, gap) = match self {
            Self::Below(_) => (-1, 1),
            Self::AtMost(_) => (-1, 0),
            Self::Above(_) => (1, 1),
            Self::AtLeast(_) => (1, 0),
            _ => return None,
        };
        Some(Order { sign, gap })
    }

    /// Dates have their own spelling, and a custom predicate sees text as it was signed.
    pub(super) fn can_ignore_case(&self) -> bool {
        self.kind() == Some(Kind::Text)
            && self.order().is_none()
            && !matches!(self, Self::Custom(_))
    }

    /// The type that the claim must have, or for `contains` the element.
    #[doc(hidden)]
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::In(values) | Self::NotIn(values) => values.first().and_then(Kind::of),
            Self::Custom(custom) => Some(custom.kind()),
            _ => Kind::of(&self.parts().1),
        }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let ((op, operand), values) = (self.parts(), self.operands());
        require_at_most(&format!("the length of the `{op}` list"), values.len(), MAX_CHOICES)?;
        for text in values.iter().filter_map(Value::as_str) {
            require_at_most("the length of a condition's text", text.len(), MAX_TEXT_BYTES)?;
        }
        let (suits, takes) = match self {
            Self::Custom(_) | Self::StartsWith(_) | Self::EndsWith(_) => return Ok(()),
            Self::Equal(value) | Self::Contains(value) => (
                self.kind().is_some() || *value == Value::Null,
                "a boolean, a 64-bit integer, a string or null",
            ),
            Self::NotEqual(_) => (self.kind().is_some(), "a boolean, a 64-bit integer or a string"),
            Self::In(_) | Self::NotIn(_) => (
                self.kind().is_some() && values.iter().all(|value| Kind::of(value) == self.kind()),
                "a non-empty list of booleans, of 64-bit integers or of strings",
            ),
            _ => (
                operand.as_i64().is_some()
                    || operand
                        .as_str()
                        .and_then(Date::parse)
                        .is_some_and(|it| it.days[0] == it.days[1]),
                "a 64-bit integer, a date YYYY-MM-DD or an instant YYYY-MM-DDThh:mm:ssZ",
            ),
        };
        if suits { Ok(()) } else { Err(Error::unreadable(format!("`{op}` takes {takes}"))) }
    }
}
