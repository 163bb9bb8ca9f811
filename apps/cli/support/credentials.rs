//! The flags and the output that `present`, `check` and `inspect` share.

use std::path::PathBuf;

use heirloom::{Claim, Disclosure, KeySet, Presentation, PublicKey, Request};
use serde_json::{Value, json};

use super::{Clock, Failure, files, output};

#[derive(clap::Args)]
pub(crate) struct RequestFlags {
    /// The issuer's public key: PEM, DER, a certificate, a JWK, a set such as a JWKS, or SD-JWT VC
    /// issuer metadata
    #[arg(long, value_name = "KEY")]
    pub(crate) issuer: PathBuf,

    /// Use only this key of a JWKS
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    kid: Option<String>,

    /// The verifier's request, as JSON
    #[arg(long, value_name = "REQUEST.json")]
    pub(crate) request: PathBuf,

    #[command(flatten)]
    pub(crate) clock: Clock,
}

impl RequestFlags {
    pub(crate) fn load(&self) -> Result<(KeySet, Request), Failure> {
        let keys =
            files::load(&self.issuer, PublicKey::MAX_INPUT_BYTES, |bytes| match &self.kid {
                Some(kid) => PublicKey::parse_with_kid(bytes, kid).map(KeySet::from),
                None => KeySet::parse(bytes),
            })?;
        output::note_left_out(&self.issuer, keys.left_out());
        Ok((
            keys,
            files::load(&self.request, heirloom::MAX_REQUEST_BYTES, heirloom::parse_request)?,
        ))
    }
}

/// The failure to find an issuer among `keys`, with the entries that it might have been.
pub(crate) fn unknown_issuer(error: heirloom::Error, keys: &KeySet) -> Failure {
    match keys.left_out() {
        Some(left_out) => Failure::rejected(format!("{error}; of the issuer file, {left_out}")),
        None => error.into(),
    }
}

/// All that a presentation discloses, as labelled lines.
pub(crate) fn disclosed(shown: &Disclosure) -> Vec<(&'static str, String)> {
    let mut lines = vec![
        ("format", shown.format.to_string()),
        ("alg", shown.algorithm.to_string()),
        ("issuer key", hex::encode(shown.issuer_fingerprint)),
    ];
    lines.extend(shown.salt_length.map(|length| ("salt length", length.to_string())));
    let sizes = shown.size_classes.iter();
    lines
        .extend(sizes.map(|size| {
            ("size class", format!("{}: at most {} bytes", size.name(), size.bytes()))
        }));
    lines.extend(shown.claims.iter().map(|claim| ("reveals", claim.to_string())));
    lines.extend(shown.facts.iter().map(|fact| ("proves", fact.clone())));
    lines
}

/// Prints the same as one JSON object, with the members of the object `about` added.
pub(crate) fn print_json(shown: &Disclosure, mut about: Value) -> Result<(), Failure> {
    let sizes = shown.size_classes.iter();
    let members = [
        ("circuit_version", json!(shown.circuit_version)),
        ("format", json!(shown.format.to_string())),
        ("alg", json!(shown.algorithm.to_string())),
        ("salt_length", json!(shown.salt_length)),
        ("issuer_key", json!(hex::encode(shown.issuer_fingerprint))),
        (
            "size_classes",
            sizes.map(|size| json!({"name": size.name(), "bytes": size.bytes()})).collect(),
        ),
        ("proves", json!(shown.facts)),
    ];
    members.into_iter().for_each(|(name, value)| about[name] = value);
    output::json_text(&format!(
        r#"{{"claims":{},{}"#,
        claims_json(&shown.claims),
        &about.to_string()[1..]
    ))
}

pub(crate) fn inspect(presentation: &Presentation, as_json: bool) -> Result<(), Failure> {
    let (shown, length) = (presentation.disclosure(), presentation.to_bytes().len());
    if as_json {
        return print_json(
            shown,
            json!({"kind": "presentation", "verified": false, "proof_bytes": length}),
        );
    }
    let about = [
        ("kind", "presentation".to_owned()),
        ("verified", false.to_string()),
        ("circuit version", shown.circuit_version.to_string()),
        ("proof bytes", length.to_string()),
    ];
    let mut lines = about.into_iter().chain(disclosed(shown));
    lines.try_for_each(|(label, text)| output::line(format_args!("{label:<17}{text}")))
}

/// A JSON array of claims. It is written as text so that numbers keep their digits.
pub(crate) fn claims_json<'c>(claims: impl IntoIterator<Item = &'c Claim>) -> String {
    let describe = |claim: &Claim| {
        format!(r#"{{"path": {}, "value": {}}}"#, claim.path().to_value(), claim.value())
    };
    format!("[{}]", claims.into_iter().map(describe).collect::<Vec<_>>().join(", "))
}
