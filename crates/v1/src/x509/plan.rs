//! What must be proved about each field, which may have several values.

use super::field::{Field, List};
use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Claim, Kind, Predicate, Value};
use heirloom_core::Error;

use crate::request::{Query, Test};
use crate::statement::Statement;

/// The longest value that is revealed or tested. It holds any DNS name or e-mail address.
pub(super) const MAX_VALUE_BYTES: usize = 256;
/// The most types of attribute in one request, since every byte is matched against each.
const MAX_LABELS: usize = 16;
/// The most values that are read, and the most that their number times the capacity can be.
const MAX_VALUES: usize = 512;
const MAX_WORK: usize = 1 << 21;

/// Whether one value that meets `predicate` is enough. Any other test could be passed by one value
/// while another fails it, so it needs the field to have no other.
pub(super) fn is_met_by_any(predicate: &Predicate) -> bool {
    use Predicate::{Contains, EndsWith, Equal, In};
    matches!(predicate, Equal(_) | In(_) | EndsWith(_) | Contains(_))
}

pub(super) struct Goal<'a> {
    pub(super) field: Field,
    /// Each holds of another of the field's values, in the certificate's order.
    pub(super) checks: Vec<Check<'a>>,
    /// Whether the field must have no further value.
    pub(super) is_exhaustive: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Check<'a> {
    Equals(&'a str),
    Meets(&'a Predicate),
}

pub(super) struct Plan<'a> {
    pub(super) goals: Vec<Goal<'a>>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(statement: &'a Statement, capacity: usize) -> Result<Self, Error> {
        let (revealed, queries) =
            (&statement.summary.claims, statement.request.queries(&statement.summary)?);
        let required = queries.into_iter().skip(revealed.len()).map(Goal::testing);
        let goals = revealed.iter().map(Goal::revealing).chain(required);
        let plan = Self { goals: goals.collect::<Result<_, _>>()? };

        let types = plan.labels(List::Subject).len();
        require_at_most("the number of attribute types", types, MAX_LABELS)?;
        let checks = plan.goals.iter().flat_map(|goal| &goal.checks);
        let most = MAX_VALUES.min(MAX_WORK / capacity);
        require_at_most("the number of values revealed or tested", checks.clone().count(), most)?;
        for check in checks {
            if let Check::Equals(text) = check {
                require_at_most("the length of a value", text.len(), MAX_VALUE_BYTES)?;
            }
        }
        if plan.goals[..revealed.len()].iter().any(|goal| goal.least_bytes() > capacity) {
            return Err(Error::damaged_presentation("it reveals more than its size class holds"));
        }
        Ok(plan)
    }

    /// The distinct labels that are looked for in `list`.
    pub(super) fn labels(&self, list: List) -> Vec<&[u8]> {
        let fields = self.goals.iter().map(|goal| &goal.field).filter(|field| field.list == list);
        let mut labels: Vec<_> = fields.map(|field| field.label.as_slice()).collect();
        labels.sort_unstable();
        labels.dedup();
        labels
    }
}

impl<'a> Goal<'a> {
    /// The fewest bytes that its values take, each with a tag and a length.
    fn least_bytes(&self) -> usize {
        let length =
            |check: &Check<'_>| if let Check::Equals(text) = check { text.len() } else { 0 };
        self.checks.iter().map(|check| 2 + length(check)).sum()
    }

    fn revealing(claim: &'a Claim) -> Result<Self, Error> {
        let field = Field::of(claim.path())?;
        let values = match (field.list, claim.value()) {
            (List::Subject, only @ Value::Text(_)) => Some(std::slice::from_ref(only)),
            (List::Subject, Value::Array(values)) if values.len() > 1 => Some(&values[..]),
            (List::AltNames, Value::Array(values)) if !values.is_empty() => Some(&values[..]),
            _ => None,
        };
        let equals = |value: &'a Value| value.as_str().map(Check::Equals);
        let checks = values.and_then(|values| values.iter().map(equals).collect());
        let checks = checks
            .ok_or_else(|| Error::damaged_presentation("no certificate has a value it reveals"))?;
        Ok(Self { field, checks, is_exhaustive: true })
    }

    fn testing(Query { path, test }: Query<'a>) -> Result<Self, Error> {
        let (check, is_exhaustive) = match test {
            Test::Equals(Value::Text(text)) | Test::Contains(Value::Text(text)) => {
                (Check::Equals(text), false)
            }
            Test::Hidden(Kind::Text, predicate) => {
                (Check::Meets(predicate), !is_met_by_any(predicate))
            }
            _ => {
                return Err(Error::request_not_met(format!("{path} is text in every certificate")));
            }
        };
        Ok(Self { field: Field::of(path)?, checks: vec![check], is_exhaustive })
    }
}
