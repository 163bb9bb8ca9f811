//! What a claims path selects, in a credential and among revealed claims.

use heirloom_claims::{Claim, Path, Step, Value};
use heirloom_credentials::{Credential, transport};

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
    /// The paths, without `null`, of the selected claims that have one of its values. There is one at least.
    pub(crate) fn select(&self, credential: &Credential) -> Result<Vec<Path>, Error> {
        let steps = self.path.steps();
        let fixed = steps.iter().take_while(|&step| *step != Step::Any).count();
        let start = Path::from(steps[..fixed].to_vec());
        let root = transport::claim(credential, &start)?;
        let unmet =
            |what| Error::request_not_met(format!("the credential has {what} {}", self.path));
        let mut selected = vec![(start, &root)];
        for step in &steps[fixed..] {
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

    /// Whether [`select`](Self::select) can give this claim.
    pub(crate) fn admits(&self, claim: &Claim) -> bool {
        let (own, other) = (self.path.steps(), claim.path().steps());
        own.len() == other.len()
            && own.iter().zip(other).all(|(own, other)| takes(own, other))
            && self.allows(claim.value())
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
