//! What a claims path selects, in a credential and among revealed claims.

use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Claim, Path, Step, Value};
use heirloom_credentials::{Credential, transport};

use super::MAX_CLAIMS;
use crate::Error;
use crate::json::{object, optional};

#[derive(Clone, Debug)]
pub(crate) struct ClaimQuery {
    /// Here `null` is every element.
    pub(crate) path: Path,
    pub(crate) values: Option<Vec<Value>>,
    pub(crate) intent_to_retain: Option<bool>,
}

impl ClaimQuery {
    /// The paths to reveal, of which there is one at least.
    pub(crate) fn select(&self, credential: &Credential) -> Result<Vec<Path>, Error> {
        let steps = self.path.steps();
        let fixed = steps.iter().take_while(|&step| *step != Step::Any).count();
        let start = Path::from(steps[..fixed].to_vec());
        let found = self.matches(&start, &transport::claim(credential, &start)?)?;
        let shortened = |own: &Path| Path::from(own.steps()[..self.revealed_steps()].to_vec());
        let mut paths = Vec::from_iter(found.iter().map(shortened));
        paths.dedup();
        require_at_most("the number of elements that a path selects", paths.len(), MAX_CLAIMS)?;
        Ok(paths)
    }

    /// Whether [`select`](Self::select) can give this claim.
    pub(crate) fn admits(&self, claim: &Claim) -> bool {
        let (own, other) = (self.path.steps(), claim.path().steps());
        other.len() == self.revealed_steps()
            && own.iter().zip(other).all(|(own, other)| takes(own, other))
            && self.matches(claim.path(), claim.value()).is_ok()
    }

    /// Where every element of an array is asked for, the array is revealed, so that none can be left out.
    fn revealed_steps(&self) -> usize {
        let steps = self.path.steps();
        let is_whole = |step: &&Step| **step == Step::Any && self.values.is_none();
        steps.len() - steps.iter().rev().take_while(is_whole).count()
    }

    /// What the rest of its path selects in the claim at `start`, and has one of its values.
    fn matches(&self, start: &Path, root: &Value) -> Result<Vec<Path>, Error> {
        let unmet =
            |what| Error::request_not_met(format!("the credential has {what} {}", self.path));
        let mut selected = vec![(start.clone(), root)];
        for step in &self.path.steps()[start.steps().len()..] {
            for (path, value) in std::mem::take(&mut selected) {
                match (step, value) {
                    (Step::Key(key), Value::Object(members)) => {
                        selected.extend(members.get(key).map(|own| (path.key(key), own)));
                    }
                    (Step::Index(_) | Step::Any, Value::Array(elements)) => {
                        let all = (0..=u16::MAX).zip(elements);
                        let taken = all.filter(|&(index, _)| takes(step, &Step::Index(index)));
                        selected.extend(taken.map(|(index, own)| (path.clone().index(index), own)));
                    }
                    _ => return Err(unmet("another type of value on the way to")),
                }
            }
        }
        if selected.is_empty() {
            return Err(unmet("no claim"));
        }
        selected.retain(|(_, value)| self.allows(value));
        if selected.is_empty() {
            return Err(unmet("none of the query's values at"));
        }
        Ok(selected.into_iter().map(|(path, _)| path).collect())
    }

    /// Values are compared as JSON, in which CBOR's bytes are base64url.
    fn allows(&self, value: &Value) -> bool {
        self.values.as_ref().is_none_or(|all| {
            let json = value.to_string();
            all.iter().any(|own| own.to_string() == json)
        })
    }

    pub(super) fn summary(&self) -> String {
        object([
            ("path", self.path.to_value().to_string()),
            ("values", self.values.clone().map_or(Value::Null, Value::Array).to_string()),
            (
                "intent_to_retain",
                self.intent_to_retain.map_or(optional(None), |own| own.to_string()),
            ),
        ])
    }
}

fn takes(pattern: &Step, step: &Step) -> bool {
    if *pattern == Step::Any { matches!(step, Step::Index(_)) } else { pattern == step }
}
