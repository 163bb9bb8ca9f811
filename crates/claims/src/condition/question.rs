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
    /// Whether it is one of several alternatives, so that the prover may leave it idle.
    pub is_optional: bool,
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
    /// The path has exactly one, for each element that its [`Step::Any`](crate::Step::Any) picks.
    Only,
    /// Any, in a format whose paths can have several.
    Any,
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
            let read = Read { path, form: Form::Exact(value), is_optional: false };
            return Self { read, test: None, operands: Vec::new() };
        }
        let read =
            Read { path, form: Form::Scalar(Among::Only, Room::Revealed), is_optional: false };
        let test = Test { op: Op::OneOf(1), ignores_case: false };
        Self { read, test: Some(test), operands: vec![value] }
    }

    /// "The claim meets this condition", which is no `any`.
    ///
    /// # Errors
    ///
    /// If the condition is not valid.
    pub fn requiring(condition: &Condition) -> Result<Self, Error> {
        let (predicate, mut path) = (&condition.predicate, condition.path.clone());
        let mut operands =
            Vec::from_iter(predicate.operands().iter().map(|it| condition.folded(it)));
        let has_content = predicate.kind() == Some(Kind::Text)
            || operands.iter().any(|it| matches!(it, Value::Bytes(_)));
        let mut room = if has_content { Room::Text } else { Room::None };
        // Lists of about one length share a circuit.
        let count = operands.len().next_power_of_two();
        operands = operands.into_iter().cycle().take(count).collect();
        // A test that one value could pass while another fails it needs the path to have only one.
        let (among, op) = match predicate {
            Predicate::Equal(_) | Predicate::In(_) => (Among::Any, Op::OneOf(count)),
            Predicate::Contains(_) => {
                path = path.any();
                (Among::Any, Op::OneOf(1))
            }
            Predicate::StartsWith(_) => (Among::Any, Op::StartsWith),
            Predicate::EndsWith(_) => (Among::Any, Op::EndsWith),
            Predicate::NotEqual(_) | Predicate::NotIn(_) => (Among::Only, Op::NoneOf(count)),
            Predicate::Custom(custom) => {
                operands.clear();
                (Among::Only, Op::Custom(custom.clone()))
            }
            ordered => {
                let order =
                    ordered.order().ok_or_else(|| Error::bug("the request was not validated"))?;
                let (op, bounds) = match operands[0].as_str().and_then(Date::parse) {
                    Some(Date { instant: Some(parts), .. }) => {
                        (Op::Ordered(order, Scale::Instant), parts.map(Value::from).into())
                    }
                    Some(Date { days: [day, _], .. }) => {
                        let (order, day) = order.strictly(day);
                        (Op::Ordered(order, Scale::Day), vec![day.into()])
                    }
                    None => (Op::Ordered(order, Scale::Number), operands),
                };
                (operands, room) = (bounds, if has_content { Room::Date } else { room });
                (Among::Only, op)
            }
        };
        Ok(Self {
            read: Read { path, form: Form::Scalar(among, room), is_optional: false },
            test: Some(Test { op, ignores_case: condition.ignores_case }),
            operands,
        })
    }
}
