//! From a revealed claim or a condition to what a circuit reads, and what it then tests.

use super::circuit::{Op, Scale, Test};
use crate::date::Date;
use crate::{Claim, Condition, Error, Kind, Path, Predicate, Value};

/// One thing that a statement says of a claim.
#[derive(Clone)]
pub struct Question {
    /// Part of the shape.
    pub read: Read,
    /// Part of the shape. An [exact](Form::Exact) read needs none.
    pub test: Option<Test>,
    /// The public inputs of the test.
    pub operands: Vec<Value>,
}

/// What a format must find in a credential.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Read {
    /// Where the claim is.
    pub path: Path,
    /// What is made of it.
    pub form: Form,
}

/// How a claim is read.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form {
    /// As a [`Scalar`](crate::Scalar), by constraints that are the same for every value.
    Scalar(Among, Room),
    /// As this revealed value, which no scalar can hold. Its structure is the circuit's, so that
    /// circuit must not be cached.
    Exact(Value),
}

/// Which of the values at a path the prover may choose.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Among {
    /// The path has exactly one.
    Only,
    /// Any, in a format whose paths can have several.
    Any,
    /// Any element of the array there.
    Elements,
}

/// How much text a scalar must be able to hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Room {
    /// The claim is no text.
    None,
    /// A date or an instant.
    Date,
    /// A short revealed value of any type.
    Revealed,
    /// As much hidden text as the size class allows.
    Text,
}

impl Room {
    /// The longest text or bytes that are revealed through a scalar, and the least room for
    /// hidden text.
    pub const SHORT: usize = 256;

    /// The capacity in bytes, where hidden text has `text`.
    pub fn bytes(self, text: usize) -> usize {
        match self {
            Self::None => 0,
            Self::Date => 62,
            Self::Revealed => Self::SHORT,
            Self::Text => text,
        }
    }
}

impl Question {
    /// "The claim has this value."
    pub fn revealing(claim: &Claim) -> Self {
        let (path, value) = (claim.path().clone(), claim.value().clone());
        let is_scalar = !matches!(value, Value::Decimal(_) | Value::Array(_) | Value::Object(_));
        if !is_scalar || value.content().len() > Room::SHORT {
            let read = Read { path, form: Form::Exact(value) };
            return Self { read, test: None, operands: Vec::new() };
        }
        let read = Read { path, form: Form::Scalar(Among::Only, Room::Revealed) };
        let test = Test { op: Op::OneOf(1), ignores_case: false };
        Self { read, test: Some(test), operands: vec![value] }
    }

    /// "The claim meets this condition", perhaps whatever the case of its ASCII letters.
    ///
    /// # Errors
    ///
    /// If the condition is not valid.
    pub fn requiring(condition: &Condition, ignores_case: bool) -> Result<Self, Error> {
        let (predicate, (_, operand)) = (&condition.predicate, condition.predicate.parts());
        let is_text = predicate.kind() == Some(Kind::Text);
        let mut room = if is_text { Room::Text } else { Room::None };
        // A test that one value could pass while another fails it needs the path to have only one.
        let (among, op, operands) = match predicate {
            Predicate::Equal(_) => (Among::Any, Op::OneOf(1), vec![operand]),
            Predicate::Contains(_) => (Among::Elements, Op::OneOf(1), vec![operand]),
            Predicate::In(values) => {
                // Lists of about one length share a circuit.
                let count = values.len().next_power_of_two();
                (Among::Any, Op::OneOf(count), values.iter().cycle().take(count).cloned().collect())
            }
            Predicate::EndsWith(_) => (Among::Any, Op::EndsWith, vec![operand]),
            Predicate::NotEqual(_) => (Among::Only, Op::Differs, vec![operand]),
            Predicate::Custom(custom) => (Among::Only, Op::Custom(custom.clone()), Vec::new()),
            ordered => {
                let invalid = || Error::bug("the request was not validated");
                let order = ordered.order().ok_or_else(invalid)?;
                let (scale, bound) = match operand.as_str().and_then(Date::parse) {
                    Some(Date { instant: Some(instant), .. }) => (Scale::Instant, instant),
                    Some(Date { day, .. }) => (Scale::Day, day),
                    None => (Scale::Integer, operand.as_i64().ok_or_else(invalid)?),
                };
                room = if is_text { Room::Date } else { room };
                (Among::Only, Op::Ordered(order, scale), vec![bound.into()])
            }
        };
        let ignores_case = ignores_case && predicate.can_ignore_case();
        let fold = |value: Value| if ignores_case { value.to_lowercase() } else { value };
        Ok(Self {
            read: Read { path: condition.path.clone(), form: Form::Scalar(among, room) },
            test: Some(Test { op, ignores_case }),
            operands: operands.into_iter().map(fold).collect(),
        })
    }
}
