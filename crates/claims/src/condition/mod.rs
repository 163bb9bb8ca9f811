//! What a request can ask of a claim without seeing it.

mod circuit;
mod custom;
mod question;
#[cfg(test)]
mod tests;

use std::fmt;

use heirloom_core::envelope::Reader;
use heirloom_core::text::quote;

pub use self::circuit::{Operands, Test};
pub use self::custom::{Custom, CustomPredicate};
pub use self::question::{Among, Form, Question, Read, Room};
use crate::date::Date;
use crate::encoding::{read_path, read_value, write_path, write_value};
use crate::limits::{MAX_TEXT_BYTES, require_at_most};
use crate::{Error, Path, Value};

/// The longest `in` list.
const MAX_CHOICES: usize = 256;
/// A predicate's position here is its code in a presentation. Only the last has no JSON form.
const OPS: [&str; 10] = ["==", "!=", "<", "<=", ">", ">=", "in", "ends_with", "contains", "meets"];

/// A test of one claim.
///
/// A claim of another type than the operand meets no test, not even [`NotEqual`](Self::NotEqual).
/// Ordered tests take an integer, a date `YYYY-MM-DD` or an instant `YYYY-MM-DDThh:mm:ssZ`.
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
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Boolean(_) => Some(Self::Boolean),
            Value::Integer(_) => Some(Self::Integer),
            Value::Text(_) => Some(Self::Text),
            _ => None,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Boolean => "a boolean",
            Self::Integer => "an integer",
            Self::Text => "text",
        }
    }
}

/// An ordered test, as `sign · (claim − bound) ≥ gap`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Order {
    sign: i64,
    gap: i64,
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
            ("in", _) => return Err(Error::unreadable("`in` takes an array")),
            ("ends_with", Value::Text(ending)) => Self::EndsWith(ending),
            ("ends_with", _) => return Err(Error::unreadable("`ends_with` takes a string")),
            _ => {
                let (op, known) = (quote(op), OPS[..OPS.len() - 1].join(", "));
                return Err(Error::unreadable(format!("unknown op {op}; choose from {known}")));
            }
        })
    }

    fn order(&self) -> Option<Order> {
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
    fn can_ignore_case(&self) -> bool {
        self.kind() == Some(Kind::Text)
            && self.order().is_none()
            && !matches!(self, Self::Custom(_))
    }

    /// The type that the claim must have, or for `contains` the element.
    #[doc(hidden)]
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::In(values) => values.first().and_then(Kind::of),
            Self::Custom(custom) => Some(custom.kind()),
            _ => Kind::of(&self.parts().1),
        }
    }

    fn validate(&self) -> Result<(), Error> {
        let (op, operand) = self.parts();
        let values =
            if let Self::In(values) = self { values } else { std::slice::from_ref(&operand) };
        require_at_most("the length of an `in` list", values.len(), MAX_CHOICES)?;
        for text in values.iter().filter_map(Value::as_str) {
            require_at_most("the length of a condition's text", text.len(), MAX_TEXT_BYTES)?;
        }
        let (suits, takes) = match self {
            Self::Custom(_) | Self::EndsWith(_) => return Ok(()),
            Self::Equal(value) | Self::Contains(value) => (
                self.kind().is_some() || *value == Value::Null,
                "a boolean, a 64-bit integer, a string or null",
            ),
            Self::NotEqual(_) => (self.kind().is_some(), "a boolean, a 64-bit integer or a string"),
            Self::In(_) => (
                self.kind().is_some() && values.iter().all(|value| Kind::of(value) == self.kind()),
                "a non-empty list of booleans, of 64-bit integers or of strings",
            ),
            _ => (
                operand.as_i64().is_some() || operand.as_str().and_then(Date::parse).is_some(),
                "a 64-bit integer, a date YYYY-MM-DD or an instant YYYY-MM-DDThh:mm:ssZ",
            ),
        };
        if suits { Ok(()) } else { Err(Error::unreadable(format!("`{op}` takes {takes}"))) }
    }
}

/// A predicate on the claim at a path. It prints as `birthdate <= "2008-06-01"`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    path: Path,
    predicate: Predicate,
}

impl Condition {
    #[doc(hidden)]
    pub fn new(path: Path, predicate: Predicate) -> Self {
        Self { path, predicate }
    }

    /// The claim that is tested.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The test.
    pub fn predicate(&self) -> &Predicate {
        &self.predicate
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), Error> {
        self.path.validate()?;
        self.predicate.validate().map_err(|error| error.about(&self.path))
    }

    /// Tests a claim, or for `contains` an element, in the clear, as the circuit tests it hidden.
    #[doc(hidden)]
    pub fn check(&self, claim: &Value, ignores_case: bool) -> Result<(), Error> {
        let (mut claim, (_, mut operand)) = (claim.clone(), self.predicate.parts());
        if ignores_case && self.predicate.can_ignore_case() {
            (claim, operand) = (claim.to_lowercase(), operand.to_lowercase());
        }
        let holds = match (&self.predicate, self.predicate.kind()) {
            (Predicate::Contains(_), _) => claim == operand,
            (_, Some(Kind::Integer)) if matches!(claim, Value::Decimal(_)) => {
                return Err(Error::unsupported(format!(
                    "{self} cannot be proved: the claim is not written as a 64-bit integer"
                )));
            }
            (_, Some(kind)) if Kind::of(&claim) != Some(kind) => {
                return Err(self.failure(&format!(": the claim is not {}", kind.noun())));
            }
            (Predicate::Equal(_), _) => claim == operand,
            (Predicate::NotEqual(_), _) => claim != operand,
            (Predicate::In(_), _) => operand.as_array().is_some_and(|list| list.contains(&claim)),
            (Predicate::EndsWith(_), _) => claim.content().ends_with(operand.content()),
            (Predicate::Custom(custom), _) => custom.holds(&claim),
            (ordered, _) => {
                ordered.order().map_or(Ok(false), |order| self.compare(&claim, &operand, order))?
            }
        };
        if holds { Ok(()) } else { Err(self.failure("")) }
    }

    fn compare(&self, claim: &Value, bound: &Value, order: Order) -> Result<bool, Error> {
        let numbers = match bound.as_str().and_then(Date::parse) {
            None => claim.as_i64().zip(bound.as_i64()),
            Some(bound) => claim.as_str().and_then(Date::parse).and_then(|date| {
                bound.instant.map_or(Some((date.day, bound.day)), |at| Some((date.instant?, at)))
            }),
        };
        let (claim, bound) = numbers.ok_or_else(|| {
            self.failure(": the claim is not a date of that form, or a part of it is withheld")
        })?;
        Ok(i128::from(order.sign) * (i128::from(claim) - i128::from(bound)) >= order.gap.into())
    }

    #[doc(hidden)]
    pub fn failure(&self, detail: &str) -> Error {
        Error::request_not_met(format!("the credential does not meet {self}{detail}"))
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Stated::from(self).fmt(f)
    }
}

/// A condition as it is written down, where a custom predicate is only its name.
#[derive(Clone, PartialEq, Eq)]
pub struct Stated {
    path: Path,
    op: &'static str,
    operand: Value,
}

impl From<&Condition> for Stated {
    fn from(condition: &Condition) -> Self {
        let (op, operand) = condition.predicate.parts();
        Self { path: condition.path.clone(), op, operand }
    }
}

impl Stated {
    /// Appends its one encoding.
    pub fn write(&self, out: &mut Vec<u8>) {
        write_path(out, &self.path);
        out.push(code(self.op));
        write_value(out, &self.operand);
    }

    /// # Errors
    ///
    /// A rejection if the bytes are no such encoding.
    pub fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let (path, op) = (read_path(input)?, input.choice("predicate", &OPS, code)?);
        Ok(Self { path, op, operand: read_value(input)? })
    }
}

fn code(op: &str) -> u8 {
    OPS.iter().take_while(|&&known| known != op).count() as u8
}

impl fmt::Display for Stated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.path, self.op, self.operand)
    }
}
