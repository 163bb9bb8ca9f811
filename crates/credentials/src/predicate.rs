//! What a request can ask of a claim without seeing it.

use std::fmt;

use crate::encoding::Writer;
use crate::limits::{MAX_CHOICES, MAX_TEXT_BYTES, require_at_most};
use crate::time::Date;
use crate::visible::escaping;
use crate::{Custom, Error, Path, Value};
use heirloom_core::text::is_invisible;

/// A test of one claim.
///
/// A claim of another type than the operand meets no test, not even [`NotEqual`](Self::NotEqual).
/// Ordered tests take an integer, a date `YYYY-MM-DD` or an instant `YYYY-MM-DDThh:mm:ssZ`.
#[derive(Clone, Debug)]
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
    pub(crate) fn of(value: &Value) -> Option<Self> {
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
pub(crate) struct Order<'a> {
    pub(crate) bound: &'a Value,
    pub(crate) sign: i64,
    pub(crate) gap: i64,
}

impl Predicate {
    /// The `op` and the `value` of a request.
    pub(crate) fn parts(&self) -> (&'static str, Value) {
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

    pub(crate) fn order(&self) -> Option<Order<'_>> {
        let (bound, sign, gap) = match self {
            Self::Below(bound) => (bound, -1, 1),
            Self::AtMost(bound) => (bound, -1, 0),
            Self::Above(bound) => (bound, 1, 1),
            Self::AtLeast(bound) => (bound, 1, 0),
            _ => return None,
        };
        Some(Order { bound, sign, gap })
    }

    /// The type that the claim must have, or for `contains` the element.
    pub(crate) fn kind(&self) -> Option<Kind> {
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
#[derive(Clone, Debug)]
pub struct Condition {
    pub(crate) path: Path,
    pub(crate) predicate: Predicate,
}

impl Condition {
    /// The claim that is tested.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The test.
    pub fn predicate(&self) -> &Predicate {
        &self.predicate
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.path.validate()?;
        self.predicate.validate().map_err(|error| error.about(&self.path))
    }

    pub(crate) fn write(&self, out: &mut Writer) {
        let (op, operand) = self.predicate.parts();
        self.path.write(out);
        operand.write(out.bytes(op));
    }

    /// Tests the claim's value in the clear, as the circuit tests it hidden.
    pub(crate) fn check(&self, claim: &Value) -> Result<(), Error> {
        let holds = match (&self.predicate, self.predicate.kind()) {
            (Predicate::Contains(element), _) => match claim.as_array() {
                Some(elements) => elements.contains(element),
                None => return Err(self.failure(": the claim is not an array")),
            },
            (_, Some(Kind::Integer)) if matches!(claim, Value::Decimal(_)) => {
                return Err(Error::unsupported(format!(
                    "{self} cannot be proved: the claim is not written as a 64-bit integer"
                )));
            }
            (_, Some(kind)) if Kind::of(claim) != Some(kind) => {
                return Err(self.failure(&format!(": the claim is not {}", kind.noun())));
            }
            (Predicate::Equal(value), _) => claim == value,
            (Predicate::NotEqual(value), _) => claim != value,
            (Predicate::In(values), _) => values.contains(claim),
            (Predicate::EndsWith(end), _) => claim.as_str().is_some_and(|text| text.ends_with(end)),
            (Predicate::Custom(custom), _) => custom.holds(claim),
            (ordered, _) => {
                ordered.order().map_or(Ok(false), |order| self.compare(claim, &order))?
            }
        };
        if holds { Ok(()) } else { Err(self.failure("")) }
    }

    fn compare(&self, claim: &Value, order: &Order<'_>) -> Result<bool, Error> {
        let numbers = match order.bound.as_str().and_then(Date::parse) {
            None => claim.as_i64().zip(order.bound.as_i64()),
            Some(bound) => claim.as_str().and_then(Date::parse).and_then(|date| {
                bound.instant.map_or(Some((date.day, bound.day)), |at| Some((date.instant?, at)))
            }),
        };
        let (claim, bound) = numbers.ok_or_else(|| {
            self.failure(": the claim is not a date of that form, or a part of it is withheld")
        })?;
        Ok(i128::from(order.sign) * (i128::from(claim) - i128::from(bound)) >= order.gap.into())
    }

    /// As it prints, but for the escapes of its invisible characters.
    pub(crate) fn unescaped(&self) -> String {
        let (op, operand) = self.predicate.parts();
        format!("{} {op} {}", self.path.unescaped(), operand.unescaped())
    }

    pub(crate) fn failure(&self, detail: &str) -> Error {
        Error::request_not_met(format!("the credential does not meet {self}{detail}"))
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escaping(&self.unescaped(), is_invisible))
    }
}
