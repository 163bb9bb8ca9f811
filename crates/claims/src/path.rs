//! Where a claim sits in a credential.

use std::fmt;

use crate::limits::{MAX_DEPTH, MAX_TEXT_BYTES, require_at_most};
use crate::value::quoted;
use crate::{Error, Value};

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Step {
    /// The member of an object with this key.
    Key(String),
    /// The element of an array at this position, from 0.
    Index(u16),
    /// Some element of an array, which stays hidden. Only a condition can have it.
    Any,
}

/// The keys and indices that lead to a claim. It prints as `address.country` or `roles[0]`.
///
/// ```
/// # use heirloom_claims::Path;
/// assert_eq!(Path::from(["degrees"]).index(0).key("type").to_string(), "degrees[0].type");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(Vec<Step>);

impl Path {
    /// The path of a member of this object.
    #[must_use]
    pub fn key(mut self, key: impl Into<String>) -> Self {
        self.0.push(Step::Key(key.into()));
        self
    }

    /// The path of an element of this array.
    #[must_use]
    pub fn index(mut self, index: u16) -> Self {
        self.0.push(Step::Index(index));
        self
    }

    /// The path of some element of this array, for a condition. It prints as `roles[*]`.
    #[must_use]
    pub fn any(mut self) -> Self {
        self.0.push(Step::Any);
        self
    }

    /// The steps, outermost first.
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// The path as a request writes it: an array of strings, integers and nulls.
    pub fn to_value(&self) -> Value {
        let value = |step: &Step| match step {
            Step::Key(key) => Value::Text(key.clone()),
            Step::Index(index) => Value::Integer((*index).into()),
            Step::Any => Value::Null,
        };
        Value::Array(self.0.iter().map(value).collect())
    }

    #[doc(hidden)]
    pub fn from_value(value: &Value) -> Result<Self, Error> {
        let step = |step: &Value| match step {
            Value::Text(key) => Some(Step::Key(key.clone())),
            Value::Integer(index) => u16::try_from(*index).ok().map(Step::Index),
            Value::Null => Some(Step::Any),
            _ => None,
        };
        let steps = value.as_array().and_then(|steps| steps.iter().map(step).collect());
        steps.map(Self).ok_or_else(|| {
            Error::unreadable(
                r#"a path is an array of keys, indices from 0 to 65535 and nulls, such as ["address", "country"]"#,
            )
        })
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), Error> {
        if self.0.is_empty() {
            return Err(Error::unreadable("a path needs at least one key"));
        }
        require_at_most("the length of a path", self.0.len(), MAX_DEPTH)?;
        self.0.iter().try_for_each(|step| match step {
            Step::Key(key) => require_at_most("the length of a key", key.len(), MAX_TEXT_BYTES),
            Step::Index(_) | Step::Any => Ok(()),
        })
    }
}

impl From<&str> for Path {
    /// The top-level claim with this key. Dots in it separate nothing.
    fn from(key: &str) -> Self {
        [key].into()
    }
}

impl<const N: usize> From<[&str; N]> for Path {
    fn from(keys: [&str; N]) -> Self {
        keys.into_iter().fold(Self(Vec::new()), Self::key)
    }
}

impl From<Vec<Step>> for Path {
    fn from(steps: Vec<Step>) -> Self {
        Self(steps)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        self.0.iter().enumerate().try_for_each(|(position, step)| {
            let dot = if position == 0 { "" } else { "." };
            match step {
                Step::Index(index) => write!(f, "[{index}]"),
                Step::Any => f.write_str("[*]"),
                Step::Key(key) if !key.is_empty() && key.chars().all(is_plain) => {
                    write!(f, "{dot}{key}")
                }
                Step::Key(key) => write!(f, "{dot}{}", quoted(key)),
            }
        })
    }
}
