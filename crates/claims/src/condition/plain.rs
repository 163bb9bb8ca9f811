//! Every predicate in the clear, as the circuit tests it hidden.

use super::predicate::Order;
use super::{Condition, Kind, Predicate};
use crate::date::{Date, neighbour};
use crate::json::floor_of;
use crate::{Error, Value};

impl Condition {
    /// Tests a claim, or for `contains` an element. A failure is worded as one of `asked`.
    #[doc(hidden)]
    pub fn check(&self, claim: &Value, asked: &Self) -> Result<(), Error> {
        let (predicate, fold) = (&self.predicate, |value: &Value| self.folded(value));
        let operands = Vec::from_iter(predicate.operands().iter().map(fold));
        let number = match claim {
            Value::Integer(integer) => Some(((*integer).into(), false)),
            Value::Decimal(decimal) => floor_of(decimal.as_str()),
            _ => None,
        };
        let whole = number.and_then(|(floor, more)| i64::try_from(floor).ok().filter(|_| !more));
        let claim = &whole.map_or_else(|| fold(claim), Value::Integer);

        let holds = match (predicate, predicate.order().zip(number).zip(operands[0].as_i64())) {
            (_, Some(((order, (floor, more)), bound))) => {
                order.holds(floor + i128::from(more && order.rounds_up()), bound.into())
            }
            (Predicate::Contains(_), _) => operands.contains(claim),
            _ if predicate.kind() == Some(Kind::Integer) && matches!(claim, Value::Decimal(_)) => {
                return Err(Error::unsupported(format!(
                    "{asked} cannot be proved: the claim is not a 64-bit integer"
                )));
            }
            _ if predicate.kind().is_some_and(|kind| Kind::of(claim) != Some(kind)) => {
                let noun = predicate.kind().map_or("", Kind::noun);
                return Err(asked.failure(&format!(": the claim is not {noun}")));
            }
            (Predicate::Equal(_) | Predicate::In(_), _) => operands.contains(claim),
            (Predicate::NotEqual(_) | Predicate::NotIn(_), _) => !operands.contains(claim),
            (Predicate::StartsWith(_), _) => claim.content().starts_with(operands[0].content()),
            (Predicate::EndsWith(_), _) => claim.content().ends_with(operands[0].content()),
            (Predicate::Custom(custom), _) => custom.holds(claim),
            _ => predicate.order().and_then(|it| it.of_dates(claim, &operands[0])).ok_or_else(
                || asked.failure(": the claim is not a date of that form, or its year is withheld"),
            )?,
        };
        if holds { Ok(()) } else { Err(asked.failure("")) }
    }

    pub(super) fn folded(&self, value: &Value) -> Value {
        match value {
            Value::Text(text) if self.ignores_case => text.to_ascii_lowercase().into(),
            _ => value.clone(),
        }
    }
}

impl Order {
    fn holds(self, claim: i128, bound: i128) -> bool {
        i128::from(self.sign) * (claim - bound) >= self.gap.into()
    }

    fn of_dates(self, claim: &Value, bound: &Value) -> Option<bool> {
        let (claim, bound) = (Date::parse(claim.as_str()?)?, Date::parse(bound.as_str()?)?);
        if let Some(bound) = bound.ticks() {
            return Some(self.holds(claim.ticks()?, bound));
        }
        let (order, bound) = self.strictly(bound.days[0]);
        Some(order.holds(claim.days[order.worst_day()].into(), bound.into()))
    }

    /// The same test of days as a strict one, under which an unknown day can be 0 or 99.
    pub(super) fn strictly(self, day: i64) -> (Self, i64) {
        (Self { gap: 1, ..self }, if self.gap == 0 { neighbour(day, -self.sign) } else { day })
    }

    /// Which of a date's two days decides.
    pub(super) fn worst_day(self) -> usize {
        usize::from(self.sign < 0)
    }
}
