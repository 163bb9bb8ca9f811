//! What the holder authorises by answering.

use heirloom_claims::Value;
use heirloom_claims::limits::require_at_most;
use heirloom_credentials::transport::parse_json;

use crate::dcql::{Query, Set};
use crate::{Error, json, malformed};

const MAX_TRANSACTIONS: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Transaction {
    /// As the request has it, which is what proofs are bound to.
    pub(crate) encoded: String,
    pub(crate) kind: String,
    pub(crate) content: Value,
    /// The positions of the queries whose credentials can authorise it.
    pub(crate) credentials: Vec<usize>,
}

impl Transaction {
    /// Each adds a required set to `query`, since one of its credentials must be presented.
    pub(super) fn read_all(
        entries: Option<&[String]>,
        query: &mut Query,
    ) -> Result<Vec<Self>, Error> {
        let entries = entries.unwrap_or_default();
        require_at_most("the number of transactions", entries.len(), MAX_TRANSACTIONS)?;
        let all =
            entries.iter().map(|own| Self::read(own, query)).collect::<Result<Vec<_>, _>>()?;
        query.sets.extend(all.iter().map(|own| Set {
            options: own.credentials.iter().map(|&position| vec![position]).collect(),
            is_required: true,
        }));
        Ok(all)
    }

    fn read(encoded: &str, query: &Query) -> Result<Self, Error> {
        let what = "an entry of transaction_data";
        let content =
            parse_json(&json::decode_text(what, encoded)?).map_err(|error| error.about(what))?;
        let member = |key| if let Value::Object(all) = &content { all.get(key) } else { None };
        let position = |id: &Value| {
            query.position(id.as_str()?).filter(|&own| query.credentials[own].is_holder_bound())
        };
        let ids = member("credential_ids").and_then(Value::as_array).filter(|all| !all.is_empty());
        let credentials = ids.and_then(|all| all.iter().map(position).collect::<Option<Vec<_>>>());
        let (kind, mut credentials) =
            member("type").and_then(Value::as_str).zip(credentials).ok_or_else(|| {
                malformed(format_args!(
                    "{what} needs a `type`, and `credential_ids` of queries with holder binding"
                ))
            })?;
        credentials.sort_unstable();
        credentials.dedup();
        Ok(Self { encoded: encoded.to_owned(), kind: kind.to_owned(), credentials, content })
    }
}
