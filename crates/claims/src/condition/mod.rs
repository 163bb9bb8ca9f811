//! What a request can ask of a claim without seeing it.

mod circuit;
mod custom;
mod plain;
mod predicate;
mod question;
mod stated;
#[cfg(test)]
mod tests;

use std::fmt;

pub use self::circuit::{Operands, Test};
pub use self::custom::{Custom, CustomPredicate};
pub use self::predicate::{Kind, Predicate};
pub use self::question::{Among, Form, Question, Read, Room};
pub use self::stated::Stated;
use crate::{Error, Path, Value};

/// A predicate on the claim at a path. It prints as `birthdate <= "2008-06-01"`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    path: Path,
    predicate: Predicate,
    ignores_case: bool,
}

impl Condition {
    /// The claim at `path` meets `predicate`.
    pub fn new(path: Path, predicate: Predicate) -> Self {
        Self { path, predicate, ignores_case: false }
    }

    /// One of `conditions` holds. Which one stays hidden, and the others' claims may be missing.
    pub fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Vec::new().into(), Predicate::Any(conditions.into_iter().collect()))
    }

    /// The same test of text, whatever the case of its ASCII letters.
    #[must_use]
    pub fn ignoring_case(self) -> Self {
        Self { ignores_case: true, ..self }
    }

    /// The claim that is tested. It is empty for [`any`](Self::any).
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The test.
    pub fn predicate(&self) -> &Predicate {
        &self.predicate
    }

    /// Whether it was made with [`ignoring_case`](Self::ignoring_case).
    pub fn ignores_case(&self) -> bool {
        self.ignores_case
    }

    /// The conditions on single claims of which one must hold: itself, unless it is an
    /// [`any`](Self::any).
    pub fn alternatives(&self) -> Vec<&Self> {
        match &self.predicate {
            Predicate::Any(all) => all.iter().flat_map(Self::alternatives).collect(),
            _ => vec![self],
        }
    }

    /// The condition that a format tests in place of this one: in any case if `ignores_case` and that
    /// can matter, and with `signed_form` of each value that it is compared with.
    #[doc(hidden)]
    pub fn adapted(&self, ignores_case: bool, signed_form: impl Fn(&Value) -> Value) -> Self {
        let (op, operand) = self.predicate.parts();
        let operand = match &operand {
            Value::Array(values) => Value::Array(values.iter().map(signed_form).collect()),
            value => signed_form(value),
        };
        let predicate = Predicate::from_parts(op, operand).ok().filter(|it| it.order().is_none());
        let predicate = predicate.unwrap_or_else(|| self.predicate.clone());
        let ignores_case = (self.ignores_case || ignores_case) && predicate.can_ignore_case();
        Self { path: self.path.clone(), predicate, ignores_case }
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), Error> {
        if self.ignores_case && !self.predicate.can_ignore_case() {
            let message = "`ignore_case` is for a test of strings that is not ordered";
            return Err(Error::unreadable(message).about(self));
        }
        let Predicate::Any(all) = &self.predicate else {
            self.path.validate()?;
            return self.predicate.validate().map_err(|error| error.about(&self.path));
        };
        if all.is_empty() || !self.path.steps().is_empty() {
            return Err(Error::unreadable(
                "`any` takes a non-empty list of conditions, and no path",
            ));
        }
        if all.iter().any(|own| matches!(own.predicate, Predicate::Custom(_))) {
            return Err(Error::unsupported("a custom predicate cannot be one of `any`"));
        }
        all.iter().try_for_each(Self::validate)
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
