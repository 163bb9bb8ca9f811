//! The Digital Credentials Query Language.
//!
//! | Module | Its job |
//! |---|---|
//! | `json` | Reading a query |
//! | `claims` | What a claims path selects |
//! | `system` | Whether a query asks for our proofs, and the request that it then stands for |

mod claims;
mod json;
mod system;

use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Claim, Value};
use heirloom_core::text::quote;

pub(crate) use self::claims::ClaimQuery;
pub(crate) use self::system::{Kind, MDOC_FORMAT, System};
use crate::json::{array, object, string};
use crate::{Error, malformed};

/// The most credential queries, and the most alternatives in any list of them.
const MAX_QUERIES: usize = 32;
const MAX_CLAIMS: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub(crate) credentials: Vec<CredentialQuery>,
    /// A query that has none gets one, whose only option is every credential.
    pub(crate) sets: Vec<Set>,
}

#[derive(Clone, Debug)]
pub(crate) struct Set {
    /// Positions among the credentials, the preferred option first.
    pub(crate) options: Vec<Vec<usize>>,
    pub(crate) is_required: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CredentialQuery {
    pub(crate) id: String,
    pub(crate) format: String,
    /// The `vct_values`, or the one `doctype_value`.
    pub(crate) types: Vec<String>,
    pub(crate) is_multiple: bool,
    pub(crate) holder_binding: Option<bool>,
    /// The key identifiers among its `trusted_authorities`.
    pub(crate) authorities: Vec<Vec<u8>>,
    pub(crate) claims: Vec<ClaimQuery>,
    /// Positions among the claims. A query that has none gets one, of every claim.
    pub(crate) claim_sets: Vec<Vec<usize>>,
    pub(crate) systems: Vec<System>,
}

impl Query {
    pub(crate) fn new(
        credentials: Vec<CredentialQuery>,
        mut sets: Vec<Set>,
    ) -> Result<Self, Error> {
        let lengths = sets.iter().map(|set| set.options.len());
        let lengths = lengths.chain(credentials.iter().map(|own| own.claim_sets.len()));
        let longest = lengths.fold(credentials.len().max(sets.len()), usize::max);
        require_at_most("the number of credential queries, sets or options", longest, MAX_QUERIES)?;
        if credentials.is_empty() {
            return Err(malformed("it asks for no credential"));
        }
        sets.iter_mut().flat_map(|own| &mut own.options).for_each(drop_repeats);
        let every = Set { options: vec![Vec::from_iter(0..credentials.len())], is_required: true };
        let mut query =
            Self { sets: if sets.is_empty() { vec![every] } else { sets }, credentials };
        for own in &mut query.credentials {
            require_at_most("the number of claims in a query", own.claims.len(), MAX_CLAIMS)?;
            own.claim_sets.iter_mut().for_each(drop_repeats);
            if own.claim_sets.is_empty() {
                own.claim_sets.push(Vec::from_iter(0..own.claims.len()));
            }
            own.validate().map_err(|error| own.naming(error))?;
        }
        Ok(query)
    }

    pub(crate) fn position(&self, id: &str) -> Option<usize> {
        self.credentials.iter().position(|own| own.id == id)
    }

    /// The first required set that has no option whose credentials are all `there`.
    pub(crate) fn unmet(&self, there: impl Fn(usize) -> bool) -> Option<&Set> {
        let is_met = |option: &Vec<usize>| option.iter().all(|&position| there(position));
        self.sets.iter().find(|set| set.is_required && !set.options.iter().any(is_met))
    }

    /// Declines, by name, a query that cannot be met without other formats or proof systems.
    pub(crate) fn require_ours(&self) -> Result<(), Error> {
        let is_ours = |position: usize| self.credentials[position].system().is_ok();
        let positions = match self.unmet(is_ours) {
            Some(set) => set.options.concat(),
            None if (0..self.credentials.len()).any(is_ours) => return Ok(()),
            None => vec![0],
        };
        positions.into_iter().try_for_each(|position| {
            let own = &self.credentials[position];
            own.system().map(drop).map_err(|error| own.naming(error))
        })
    }

    /// Such as `"a" and "b", or "c"`.
    pub(crate) fn describe(&self, set: &Set) -> String {
        let names = |option: &Vec<usize>| {
            Vec::from_iter(option.iter().map(|&own| quote(&self.credentials[own].id))).join(" and ")
        };
        Vec::from_iter(set.options.iter().map(names)).join(", or ")
    }

    pub(crate) fn summary(&self) -> [(&'static str, String); 2] {
        let ids = |option: &Vec<usize>| {
            array(option.iter().map(|&own| string(&self.credentials[own].id)))
        };
        let set = |own: &Set| {
            let options = array(own.options.iter().map(ids));
            object([("options", options), ("required", own.is_required.to_string())])
        };
        [
            ("credentials", array(self.credentials.iter().map(CredentialQuery::summary))),
            ("credential_sets", array(self.sets.iter().map(set))),
        ]
    }
}

fn drop_repeats(positions: &mut Vec<usize>) {
    positions.sort_unstable();
    positions.dedup();
}

impl CredentialQuery {
    pub(crate) fn naming(&self, error: Error) -> Error {
        error.about(format_args!("the query {}", quote(&self.id)))
    }

    /// Whether one of its claims selects this one.
    pub(crate) fn admits(&self, claim: &Claim) -> bool {
        self.claims.iter().any(|own| own.admits(claim))
    }

    /// Whether `claims` have something for each member of one of its sets.
    pub(crate) fn is_met_by(&self, claims: &[Claim]) -> bool {
        let is_there =
            |&position: &usize| claims.iter().any(|own| self.claims[position].admits(own));
        self.claim_sets.iter().any(|set| set.iter().all(is_there))
    }

    fn summary(&self) -> String {
        let positions = |set: &Vec<usize>| array(set.iter().map(usize::to_string));
        let declined = self.system().err().map_or(Value::Null, |error| error.to_string().into());
        object([
            ("id", string(&self.id)),
            ("format", string(&self.format)),
            ("types", array(self.types.iter().map(|own| string(own)))),
            ("multiple", self.is_multiple.to_string()),
            ("holder_binding", self.is_holder_bound().to_string()),
            ("claims", array(self.claims.iter().map(ClaimQuery::summary))),
            ("claim_sets", array(self.claim_sets.iter().map(positions))),
            ("systems", array(self.systems.iter().map(System::summary))),
            ("declined", declined.to_string()),
        ])
    }
}
