//! Every predicate in the clear, as the circuit tests it hidden.

use super::predicate::Order;
use super::{Condition, Kind, Predicate};
use crate::date::{Date, neighbour};
use crate::json::floor_of;
use crate::{Error, Value};

/// Why a claim fails. It is put into words only once, as there may be many claims to try.
enum Unmet {
    False,
    Kind,
    Width,
    Date,
}

impl Condition {
    /// The position of the first of `claims` that meets it; for `contains` those are the elements.
    /// A failure is the first one's, worded as one of `asked`.
    #[doc(hidden)]
    pub fn first_met(
        &self,
        claims: &[&Result<Value, Error>],
        asked: &Self,
    ) -> Result<usize, Error> {
        let operands = Vec::from_iter(self.predicate.operands().iter().map(|it| self.folded(it)));
        let test = |claim| self.test(claim, &operands);
        let met = claims.iter().position(|own| own.as_ref().is_ok_and(|own| test(own).is_ok()));
        let noun = self.predicate.kind().map_or("", Kind::noun);
        met.ok_or_else(|| match claims.first().map(|first| first.as_ref().map(test)) {
            None => asked.failure(": the claim is not an array with such an element"),
            Some(Err(unreadable)) => unreadable.clone(),
            Some(Ok(Err(Unmet::Kind))) => asked.failure(&format!(": the claim is not {noun}")),
            Some(Ok(Err(Unmet::Date))) => {
                asked.failure(": the claim is not a date of that form, or its year is withheld")
            }
            Some(Ok(Err(Unmet::Width))) => Error::unsupported(format!(
                "{asked} cannot be proved: the claim is not a 64-bit integer"
            )),
            Some(Ok(_)) => asked.failure(""),
        })
    }

    fn test(&self, claim: &Value, operands: &[Value]) -> Result<(), Unmet> {
        let predicate = &self.predicate;
        let number = match claim {
            Value::Integer(integer) => Some(((*integer).into(), false)),
            Value::Decimal(decimal) => floor_of(decimal.as_str()),
            _ => None,
        };
        let whole = number.and_then(|(floor, more)| i64::try_from(floor).ok().filter(|_| !more));
        let claim = &whole.map_or_else(|| self.folded(claim), Value::Integer);

        let holds = match (predicate, predicate.order().zip(number).zip(operands[0].as_i64())) {
            (_, Some(((order, (floor, more)), bound))) => {
                order.holds(floor + i128::from(more && order.rounds_up()), bound.into())
            }
            (Predicate::Contains(_), _) => operands.contains(claim),
            _ if predicate.kind() == Some(Kind::Integer) && matches!(claim, Value::Decimal(_)) => {
                return Err(Unmet::Width);
            }
            _ if predicate.kind().is_some_and(|kind| Kind::of(claim) != Some(kind)) => {
                return Err(Unmet::Kind);
            }
            (Predicate::Equal(_) | Predicate::In(_), _) => operands.contains(claim),
            (Predicate::NotEqual(_) | Predicate::NotIn(_), _) => !operands.contains(claim),
            (Predicate::StartsWith(_), _) => claim.content().starts_with(operands[0].content()),
            (Predicate::EndsWith(_), _) => claim.content().ends_with(operands[0].content()),
            (Predicate::Custom(custom), _) => custom.holds(claim),
            _ => predicate
                .order()
                .and_then(|it| it.of_dates(claim, &operands[0]))
                .ok_or(Unmet::Date)?,
        };
        holds.then_some(()).ok_or(Unmet::False)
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
