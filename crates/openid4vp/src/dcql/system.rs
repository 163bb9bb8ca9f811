//! Whether a query asks for our proofs, and the request that it then stands for.

use std::collections::{BTreeMap, BTreeSet};

use heirloom_claims::{Path, Step, Value};
use heirloom_core::text::quote;
use heirloom_credentials::transport::CIRCUIT_VERSION;
use heirloom_credentials::{Format, Request};

use super::CredentialQuery;
use crate::json::{object, string};
use crate::{Error, SYSTEM, malformed};

pub(crate) const MDOC_FORMAT: &str = "mso_mdoc_zk";
const JWT_FORMAT: &str = "zk-jwt";
const VERSION: &str = "circuit_version";
/// The members of a request that a verifier may pass. The query and the session decide the others.
const PARAMETERS: [&str; 10] = [
    "capacity",
    "format",
    "hide_issuer",
    "holder_binding",
    "issuers",
    "not_revoked",
    "pseudonym",
    "require",
    "reveal",
    "time",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Mdoc,
    Jwt,
}

/// An entry of `zk_system_type`, or a `ZkSystemSpec`.
#[derive(Clone, Debug)]
pub(crate) struct System {
    pub(crate) id: String,
    name: String,
    parameters: BTreeMap<String, Value>,
}

impl System {
    /// Takes the flat shape and the nested one.
    pub(crate) fn read(entry: Value) -> Result<Self, Error> {
        let fault =
            || malformed("a proof system is an object with a `system`, and each parameter once");
        let Value::Object(mut parameters) = entry else { return Err(fault()) };
        let mut text = |key| match parameters.remove(key) {
            Some(Value::Text(text)) => Ok(Some(text)),
            other => other.map_or(Ok(None), |_| Err(fault())),
        };
        let name = text("system")?.ok_or_else(fault)?;
        let id = text("zkSystemId")?.or(text("id")?).unwrap_or_else(|| name.clone());
        match parameters.remove("params") {
            Some(Value::Object(nested))
                if nested.keys().all(|key| !parameters.contains_key(key)) =>
            {
                parameters.extend(nested);
            }
            other => other.map_or(Ok(()), |_| Err(fault()))?,
        }
        Ok(Self { id, name, parameters })
    }

    fn is_ours(&self) -> bool {
        let version = self.parameters.get(VERSION);
        self.name == SYSTEM
            && version.is_none_or(|own| own.as_i64() == Some(CIRCUIT_VERSION.into()))
    }

    fn describe(&self) -> String {
        let version = self.parameters.get(VERSION).and_then(Value::as_i64);
        quote(&self.name) + &version.map_or(String::new(), |own| format!(" in {VERSION} {own}"))
    }

    pub(super) fn summary(&self) -> String {
        let parameters = Value::Object(self.parameters.clone()).to_string();
        object([("id", string(&self.id)), ("system", string(&self.name)), ("params", parameters)])
    }
}

impl CredentialQuery {
    /// The first of its systems that is ours, or why it is declined.
    pub(crate) fn system(&self) -> Result<(Kind, &System), Error> {
        let kind = match &self.format[..] {
            MDOC_FORMAT => Kind::Mdoc,
            JWT_FORMAT => Kind::Jwt,
            other => {
                return Err(Error::unsupported(format!(
                    "the format {} is not supported; Heirloom answers {MDOC_FORMAT} and {JWT_FORMAT}",
                    quote(other)
                )));
            }
        };
        let ours = self.systems.iter().find(|own| own.is_ours());
        ours.map(|own| (kind, own)).ok_or_else(|| {
            let named = Vec::from_iter(self.systems.iter().take(4).map(System::describe)).join(" or ");
            Error::unsupported(format!(
                "it takes proofs from {}; Heirloom's system is \"{SYSTEM}\" in {VERSION} {CIRCUIT_VERSION}",
                if named.is_empty() { "no system, as it has no zk_system_type" } else { &named }
            ))
        })
    }

    pub(crate) fn parameter(&self, name: &str) -> Option<&Value> {
        self.system().ok()?.1.parameters.get(name)
    }

    pub(crate) fn is_holder_bound(&self) -> bool {
        self.holder_binding.or(self.parameter("holder_binding").and_then(Value::as_bool))
            != Some(false)
    }

    pub(crate) fn is_set(&self, flag: &str) -> bool {
        self.parameter(flag).and_then(Value::as_bool) == Some(true)
    }

    /// What it asks apart from its `claims` and a token's type, under this nonce and audience.
    pub(crate) fn request(&self, nonce: &str, audience: &str) -> Result<Request, Error> {
        let (kind, system) = self.system()?;
        let mut members = system.parameters.clone();
        members.remove(VERSION);
        // A misspelt one might be a check that the verifier believes is on.
        if let Some(name) = members.keys().find(|name| !PARAMETERS.contains(&&name[..])) {
            return Err(malformed(format_args!(
                "Heirloom has no parameter {}; it takes {}",
                quote(name),
                PARAMETERS.join(", ")
            )));
        }
        let is_bound = Value::from(self.is_holder_bound());
        if members
            .insert("holder_binding".into(), is_bound.clone())
            .is_some_and(|own| own != is_bound)
        {
            return Err(malformed(
                "`holder_binding` contradicts require_cryptographic_holder_binding",
            ));
        }
        members.extend([("nonce".into(), nonce.into()), ("audience".into(), audience.into())]);
        let request = Request::from_json(&Value::Object(members).to_string())?;
        match (kind, request.format(), &self.types[..]) {
            (Kind::Mdoc, None | Some(Format::Mdoc), [only]) => {
                Ok(request.with_format(Format::Mdoc).with_doc_type(only))
            }
            (Kind::Jwt, None, [_, ..]) => Ok(request.with_format(Format::SdJwt)),
            (Kind::Jwt, Some(Format::Jwt | Format::SdJwt | Format::UntypedSdJwt), _) => Ok(request),
            (Kind::Mdoc, None | Some(Format::Mdoc), _) => Err(malformed("it has no doctype_value")),
            (Kind::Jwt, None, _) => Err(malformed("it has no vct_values")),
            (_, Some(other), _) => {
                Err(malformed(format_args!("{} cannot carry the format {other}", self.format)))
            }
        }
    }

    /// All by which an ISO response tells its answer from another query's: the type, the system's
    /// identifier and the revealed elements.
    pub(crate) fn looks(&self) -> Option<(&str, &str, BTreeSet<Path>)> {
        let always = self.request("nonce", "audience").ok()?.revealed().to_vec();
        let paths = self.claims.iter().map(|own| own.path.clone()).chain(always);
        Some((
            self.types.first()?,
            &self.system().ok()?.1.id,
            paths.filter(|own| own.steps().len() == 2).collect(),
        ))
    }

    /// Finds now what would stop every answer. The queries of other systems are only read.
    pub(super) fn validate(&self) -> Result<(), Error> {
        let Ok((kind, _)) = self.system() else { return Ok(()) };
        let is_element = |path: &Path| matches!(path.steps(), [Step::Key(_), Step::Key(_)]);
        if kind == Kind::Mdoc && !self.claims.iter().all(|own| is_element(&own.path)) {
            return Err(malformed("an mdoc's claim has the path [namespace, element]"));
        }
        if self.claims.iter().any(|own| !matches!(own.path.steps(), [Step::Key(_), ..])) {
            return Err(malformed("a claim's path begins with a key"));
        }
        let request = self.request("nonce", "audience")?;
        match kind == Kind::Jwt && !self.types.is_empty() {
            true => request.with_vct(&self.types).validate(),
            false => request.validate(),
        }
    }
}
