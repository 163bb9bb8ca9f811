//! The flags and the output that `present`, `check` and `inspect` share.

use std::path::PathBuf;

use heirloom::{Claim, KeySet, Presentation, PublicKey, Request};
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
pub(crate) fn disclosed(presentation: &Presentation) -> Vec<(&'static str, String)> {
    let mut lines = vec![
        ("format", presentation.format().to_string()),
        ("alg", presentation.algorithm().to_string()),
        ("issuer key", hex::encode(presentation.issuer_fingerprint())),
    ];
    lines.extend(presentation.salt_length().map(|length| ("salt length", length.to_string())));
    let sizes = presentation.size_classes().iter();
    lines
        .extend(sizes.map(|size| {
            ("size class", format!("{}: at most {} bytes", size.name(), size.bytes()))
        }));
    lines.extend(
        presentation.unverified_claims().iter().map(|claim| ("reveals", claim.to_string())),
    );
    lines.extend(presentation.unverified_facts().iter().map(|fact| ("proves", fact.clone())));
    lines
}

pub(crate) fn inspect(presentation: &Presentation, as_json: bool) -> Result<(), Failure> {
    let (version, length) = (presentation.circuit_version(), presentation.to_bytes().len());
    if !as_json {
        let about = [
            ("kind", "presentation".to_owned()),
            ("verified", false.to_string()),
            ("circuit version", version.to_string()),
            ("proof bytes", length.to_string()),
        ];
        let mut lines = about.into_iter().chain(disclosed(presentation));
        return lines.try_for_each(|(label, text)| output::line(format_args!("{label:<17}{text}")));
    }
    let sizes = presentation.size_classes().iter();
    let about = json!({
        "kind": "presentation",
        "verified": false,
        "circuit_version": version,
        "proof_bytes": length,
        "format": presentation.format().to_string(),
        "alg": presentation.algorithm().to_string(),
        "salt_length": presentation.salt_length(),
        "issuer_key": hex::encode(presentation.issuer_fingerprint()),
        "size_classes": sizes.map(|size| json!({"name": size.name(), "bytes": size.bytes()})).collect::<Value>(),
        "proves": presentation.unverified_facts(),
    });
    let claims = claims_json(presentation.unverified_claims());
    output::json_text(&format!(r#"{{"claims":{claims},{}"#, &about.to_string()[1..]))
}

/// A JSON array of claims. It is written as text so that numbers keep their digits.
pub(crate) fn claims_json<'c>(claims: impl IntoIterator<Item = &'c Claim>) -> String {
    let describe = |claim: &Claim| {
        format!(r#"{{"path": {}, "value": {}}}"#, claim.path().to_value(), claim.value())
    };
    format!("[{}]", claims.into_iter().map(describe).collect::<Vec<_>>().join(", "))
}
