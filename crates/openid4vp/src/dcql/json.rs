//! A query as JSON. Unknown members are ignored, as DCQL demands.

use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Path, Value};
use heirloom_core::text::quote;
use heirloom_credentials::transport::parse_json;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{ClaimQuery, CredentialQuery, MAX_CLAIMS, Query, Set, System};
use crate::{Error, json, malformed};

#[derive(Deserialize)]
#[serde(expecting = "an object with `credentials`")]
struct QueryMembers {
    credentials: Vec<CredentialMembers>,
    credential_sets: Option<Vec<SetMembers>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a set with `options`")]
struct SetMembers {
    options: Vec<Vec<String>>,
    required: Option<bool>,
}

#[derive(Deserialize)]
#[serde(expecting = "a credential query")]
struct CredentialMembers {
    id: String,
    format: String,
    meta: Option<Meta>,
    multiple: Option<bool>,
    require_cryptographic_holder_binding: Option<bool>,
    trusted_authorities: Option<Vec<Authority>>,
    claims: Option<Vec<ClaimMembers>>,
    claim_sets: Option<Vec<Vec<String>>>,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "an object")]
struct Meta {
    vct_values: Option<Vec<String>>,
    doctype_value: Option<String>,
    zk_system_type: Option<Vec<Box<RawValue>>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an authority with a `type` and `values`")]
struct Authority {
    r#type: String,
    values: Vec<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "a claim with a `path`")]
struct ClaimMembers {
    id: Option<String>,
    path: Option<Box<RawValue>>,
    values: Option<Box<RawValue>>,
    intent_to_retain: Option<bool>,
    /// With `claim_name`, the drafts' way to write an mdoc's path.
    namespace: Option<String>,
    claim_name: Option<String>,
}

impl Query {
    pub(crate) fn from_json(text: &str) -> Result<Self, Error> {
        let QueryMembers { credentials, credential_sets } = json::parse("the dcql_query", text)?;
        let ids = Vec::from_iter(credentials.iter().map(|own| &own.id[..]));
        require_distinct(&ids)?;
        let set = |own: SetMembers| {
            let options = positions("options", Some(own.options), &ids)?;
            Ok(Set { options, is_required: own.required != Some(false) })
        };
        let sets = filled("credential_sets", credential_sets)?.into_iter().map(set);
        let sets = sets.collect::<Result<_, Error>>()?;
        let read = |own: CredentialMembers| {
            let name = format!("the query {}", quote(&own.id));
            own.read().map_err(|error| error.about(name))
        };
        Self::new(credentials.into_iter().map(read).collect::<Result<_, _>>()?, sets)
    }
}

impl CredentialMembers {
    fn read(self) -> Result<CredentialQuery, Error> {
        let (meta, claims) = (self.meta.unwrap_or_default(), filled("claims", self.claims)?);
        let ids = Vec::from_iter(claims.iter().filter_map(|own| own.id.as_deref()));
        require_distinct(&ids)?;
        if self.claim_sets.is_some() && ids.len() < claims.len() {
            return Err(malformed("with `claim_sets`, each claim needs an `id`"));
        }
        let authorities = filled("trusted_authorities", self.trusted_authorities)?;
        let identifiers = authorities.iter().filter(|own| own.r#type == "aki");
        let systems = filled("zk_system_type", meta.zk_system_type)?;
        let vct_values = filled("vct_values", meta.vct_values)?;
        Ok(CredentialQuery {
            types: match self.format.starts_with("mso_mdoc") {
                true => Vec::from_iter(meta.doctype_value),
                false => vct_values,
            },
            id: self.id,
            format: self.format,
            is_multiple: self.multiple == Some(true),
            holder_binding: self.require_cryptographic_holder_binding,
            authorities: identifiers
                .flat_map(|own| &own.values)
                .map(|own| json::decode("an authority's key identifier", own))
                .collect::<Result<_, _>>()?,
            claim_sets: positions("claim_sets", self.claim_sets, &ids)?,
            claims: claims.iter().map(ClaimMembers::read).collect::<Result<_, _>>()?,
            systems: systems
                .iter()
                .map(|own| System::read(parse_json(own.get())?))
                .collect::<Result<_, _>>()?,
        })
    }
}

impl ClaimMembers {
    fn read(&self) -> Result<ClaimQuery, Error> {
        let path = match self {
            Self { path: Some(steps), .. } => Path::from_value(&parse_json(steps.get())?)?,
            Self { namespace: Some(namespace), claim_name: Some(name), .. } => {
                [&namespace[..], name].into()
            }
            _ => return Err(malformed("a claim has no `path`")),
        };
        path.validate()?;
        let is_plain =
            |own: &Value| matches!(own, Value::Text(_) | Value::Integer(_) | Value::Boolean(_));
        let values = match self.values.as_ref().map(|own| parse_json(own.get())).transpose()? {
            None => None,
            Some(Value::Array(all)) if !all.is_empty() && all.iter().all(is_plain) => Some(all),
            _ => {
                return Err(malformed(
                    "`values` lists strings, integers or booleans, one at least",
                ));
            }
        };
        Ok(ClaimQuery { path, values, intent_to_retain: self.intent_to_retain })
    }
}

/// A list may be left out, but not be empty.
fn filled<T>(name: &str, list: Option<Vec<T>>) -> Result<Vec<T>, Error> {
    match list {
        Some(list) if list.is_empty() => Err(malformed(format_args!("`{name}` has an empty list"))),
        _ => Ok(list.unwrap_or_default()),
    }
}

fn positions(
    name: &str,
    options: Option<Vec<Vec<String>>>,
    ids: &[&str],
) -> Result<Vec<Vec<usize>>, Error> {
    let position = |id: &String| {
        let found = ids.iter().position(|own| own == id);
        found.ok_or_else(|| malformed(format_args!("`{name}` has the unknown id {}", quote(id))))
    };
    let option = |own| filled(name, Some(own))?.iter().map(position).collect();
    filled(name, options)?.into_iter().map(option).collect()
}

fn require_distinct(ids: &[&str]) -> Result<(), Error> {
    require_at_most("the number of ids in a list", ids.len(), MAX_CLAIMS)?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let is_faulty = |&(position, id): &(usize, &&str)| {
        id.is_empty() || !id.chars().all(is_plain) || ids[..position].contains(id)
    };
    let Some((_, id)) = ids.iter().enumerate().find(is_faulty) else { return Ok(()) };
    Err(malformed(format_args!(
        "the id {} is repeated, or is not made of letters, digits, _ and -",
        quote(id)
    )))
}
