//! Results as JSON, the same for the command and for every binding.

use serde_json::{Value, json};

use crate::{Claim, Claims, Disclosure, Provenance};

impl Claims {
    /// What `heirloom check --json` prints.
    pub fn to_json(&self) -> String {
        let mut members = each(self.credentials(), |own| {
            json!({
                "format": own.format.to_string(),
                "issuer": hex(own.issuer),
                "key_bits": own.issuer_bits,
                "root": hex(own.root),
                "hidden_among": own.hidden_among,
                "holder_bound": own.is_holder_bound,
                "revocation_checked": own.is_revocation_checked,
            })
        });
        (members["valid"], members["pseudonym"]) = (true.into(), self.pseudonym().into());
        with_claims(self.iter(), &members)
    }
}

impl Disclosure {
    /// What `heirloom inspect --json` prints of a presentation's content.
    pub fn to_json(&self) -> String {
        let mut members = each(&self.credentials, |own| {
            let sizes = own
                .size_classes
                .iter()
                .map(|size| json!({"name": size.name(), "bytes": size.bytes()}));
            json!({
                "format": own.format.to_string(),
                "alg": own.algorithm.to_string(),
                "salt_length": own.salt_length,
                "issuer_key": hex(own.issuer),
                "hidden_among": own.hidden_among,
                "size_classes": Value::from_iter(sizes),
            })
        });
        members["circuit_version"] = self.circuit_version.into();
        (members["pseudonym"], members["proves"]) = (json!(self.pseudonym), json!(self.facts));
        with_claims(self.claims.iter(), &members)
    }
}

fn hex(fingerprint: Option<[u8; 32]>) -> Option<String> {
    fingerprint.map(|own| base16ct::lower::encode_string(&own))
}

/// The members that `describe` gives. Several credentials have theirs under `credentials`, and at the
/// top only a value that all share.
fn each(all: &[Provenance], describe: fn(&Provenance) -> Value) -> Value {
    let each = Vec::from_iter(all.iter().map(describe));
    let mut common = each[0].clone();
    for (name, value) in common.as_object_mut().into_iter().flatten() {
        if each.iter().any(|own| own[name] != *value) {
            *value = if value.is_boolean() { false.into() } else { Value::Null };
        }
    }
    if all[0].name.is_some() {
        common["credentials"] = all
            .iter()
            .zip(each)
            .filter_map(|(own, members)| Some((own.name.clone()?, members)))
            .collect();
    }
    common
}

/// Claims are written as text so that numbers keep their digits.
fn with_claims<'c>(claims: impl Iterator<Item = &'c Claim>, members: &Value) -> String {
    let claims = claims.map(|claim| {
        format!(r#"{{"path": {}, "value": {}}}"#, claim.path().to_value(), claim.value())
    });
    format!(r#"{{"claims": [{}], {}"#, Vec::from_iter(claims).join(", "), &members.to_string()[1..])
}
