//! A presentation in the envelope that its format has: a `ZkDocument` or a `zk-jwt` token.
//!
//! The proof is a whole presentation. The envelope repeats parts of its header for other software to
//! read, so a verifier refuses one that says anything else.

pub(crate) mod jwt;
pub(crate) mod mdoc;

use std::collections::{BTreeMap, BTreeSet};

use heirloom_claims::{Path, Step, Value};
use heirloom_core::Time;
use heirloom_credentials::{Presentation, Request, transport};

use crate::Error;
use crate::dcql::{CredentialQuery, Kind};
use crate::json::{object, optional, string};

pub(crate) struct Token {
    /// The `docType` or the `vct`.
    pub(crate) credential_type: Option<String>,
    pub(crate) system_id: String,
    time: Time,
    /// The revealed claims, nested as in the credential.
    attributes: Value,
    chain: Vec<Vec<u8>>,
    pub(crate) proof: Vec<u8>,
}

impl Token {
    pub(crate) fn of(
        query: &CredentialQuery,
        statement: &Request,
        presentation: &Presentation,
    ) -> Result<Self, Error> {
        let ((kind, system), (time, chain)) = (query.system()?, transport::stated(presentation)?);
        let claims = presentation.unverified_claims().iter().take(statement.revealed().len());
        let claims = claims.map(|own| (own.path().steps(), own.value()));
        // A `ZkDocument` has no place for a part of an element.
        let claims = Vec::from_iter(claims.filter(|own| kind == Kind::Jwt || own.0.len() == 2));
        let types =
            if kind == Kind::Mdoc { &query.types } else { statement.vct().unwrap_or_default() };
        Ok(Self {
            credential_type: (types.len() == 1).then(|| types.concat()),
            system_id: system.id.clone(),
            time,
            attributes: nested(&claims),
            chain: if kind == Kind::Mdoc { chain } else { Vec::new() },
            proof: presentation.to_bytes(),
        })
    }

    pub(crate) fn require_as(&self, proved: &Self) -> Result<(), Error> {
        let agreements = [
            (
                "type",
                self.credential_type.is_none() || self.credential_type == proved.credential_type,
            ),
            ("timestamp", self.time == proved.time),
            // As JSON, in which the envelope may have had them.
            ("claims", self.attributes.to_string() == proved.attributes.to_string()),
            ("msoX5chain", self.chain.is_empty() || self.chain == proved.chain),
        ];
        let Some((part, _)) = agreements.into_iter().find(|(_, agrees)| !agrees) else {
            return Ok(());
        };
        Err(Error::proof_rejected(format!("the answer and the proof in it differ in their {part}")))
    }

    /// As [`CredentialQuery::looks`].
    pub(crate) fn looks(&self) -> (&str, &str, BTreeSet<Path>) {
        let paths = mdoc::members(&self.attributes).flat_map(|(namespace, all)| {
            mdoc::members(all).map(move |(name, _)| Path::from([namespace, name]))
        });
        (self.credential_type.as_deref().unwrap_or_default(), &self.system_id, paths.collect())
    }

    pub(crate) fn summary(&self, id: Option<&str>) -> String {
        object([
            ("id", optional(id)),
            ("type", optional(self.credential_type.as_deref())),
            ("zk_system_id", string(&self.system_id)),
            ("timestamp", string(&self.time.to_string())),
            ("attributes", self.attributes.to_string()),
            ("certificates", self.chain.len().to_string()),
            ("proof_bytes", self.proof.len().to_string()),
        ])
    }
}

/// As in an SD-JWT, an array closes up around the elements that are not disclosed.
fn nested(claims: &[(&[Step], &Value)]) -> Value {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &(steps, value) in claims {
        let Some((first, rest)) = steps.split_first() else { return value.clone() };
        groups.entry(first).or_default().push((rest, value));
    }
    if groups.keys().any(|step| matches!(step, Step::Index(_))) {
        return Value::Array(groups.values().map(|own| nested(own)).collect());
    }
    let member = |(step, own): (&&Step, &Vec<_>)| match step {
        Step::Key(key) => Some((key.clone(), nested(own))),
        _ => None,
    };
    Value::Object(groups.iter().filter_map(member).collect())
}
