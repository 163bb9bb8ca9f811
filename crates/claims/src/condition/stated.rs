//! A condition as a presentation writes it down.

use std::fmt;

use heirloom_core::envelope::Reader;

use super::Condition;
use super::predicate::OPS;
use crate::encoding::{read_list, read_path, read_value, write_list, write_path, write_value};
use crate::{Error, Path, Value};

/// A condition's alternatives, where a custom predicate is only its name.
#[derive(Clone, PartialEq, Eq)]
pub struct Stated(Vec<Alternative>);

#[derive(Clone, PartialEq, Eq)]
struct Alternative {
    path: Path,
    op: &'static str,
    operand: Value,
    ignores_case: bool,
}

impl From<&Condition> for Stated {
    fn from(condition: &Condition) -> Self {
        let stated = |own: &Condition| {
            let (op, operand) = own.predicate.parts();
            Alternative { path: own.path.clone(), op, operand, ignores_case: own.ignores_case }
        };
        Self(condition.alternatives().into_iter().map(stated).collect())
    }
}

impl Stated {
    /// Appends its one encoding.
    pub fn write(&self, out: &mut Vec<u8>) {
        write_list(out, &self.0, |out, own| {
            write_path(out, &own.path);
            out.extend([code(own.op), own.ignores_case.into()]);
            write_value(out, &own.operand);
        });
    }

    /// # Errors
    ///
    /// A rejection if the bytes are no such encoding.
    pub fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let alternative = |input: &mut Reader<'_>| {
            let (path, op) = (read_path(input)?, input.choice("predicate", &OPS, code)?);
            let ignores_case = input.choice("letter case", &[false, true], u8::from)?;
            Ok(Alternative { path, op, ignores_case, operand: read_value(input)? })
        };
        read_list(input, alternative).map(Self)
    }
}

fn code(op: &str) -> u8 {
    OPS.iter().take_while(|&&known| known != op).count() as u8
}

impl fmt::Display for Stated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, own)| {
            let or = if position == 0 { "" } else { " or " };
            let case = if own.ignores_case { " in any case" } else { "" };
            write!(f, "{or}{} {} {}{case}", own.path, own.op, own.operand)
        })
    }
}
