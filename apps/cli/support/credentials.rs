//! The flags and the output that the commands for credentials share.

use std::path::{Path, PathBuf};

use heirloom::{Disclosure, KeySet, Presentation, PublicKey, Request, Trust};
use serde_json::{Value, json};

use super::{Clock, Failure, files, output};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("anchors").required(true))]
pub(crate) struct Anchors {
    /// The issuer's public key: PEM, DER, a certificate, a JWK, a set such as a JWKS, SD-JWT VC
    /// issuer metadata, or DKIM records
    #[arg(long, value_name = "KEY", group = "anchors")]
    issuer: Option<PathBuf>,

    /// Use only this key of a JWKS
    #[arg(long, value_name = "ID", allow_hyphen_values = true, conflicts_with = "trust")]
    kid: Option<String>,

    /// Root certificates: PEM, DER or a CSCA master list. The signer's chain comes with the credential
    #[arg(long, value_name = "ROOTS", group = "anchors")]
    trust: Option<PathBuf>,

    /// Also take a signer whose certificate has this extended key usage; may be repeated
    #[arg(long, value_name = "OID", conflicts_with = "issuer")]
    signer_purpose: Vec<String>,
}

#[derive(clap::Args)]
pub(crate) struct TrustFlags {
    #[command(flatten)]
    anchors: Anchors,

    /// A status list, an identifier list or a CRL as its issuer serves it, for a request with
    /// not_revoked; may be repeated
    #[arg(long, value_name = "LIST")]
    status: Vec<PathBuf>,

    #[command(flatten)]
    pub(crate) clock: Clock,
}

#[derive(clap::Args)]
pub(crate) struct RequestFlags {
    /// The verifier's request, as JSON
    #[arg(long, value_name = "REQUEST.json")]
    pub(crate) request: PathBuf,

    #[command(flatten)]
    pub(crate) trust: TrustFlags,
}

impl RequestFlags {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.trust.paths().chain([self.request.as_path()])
    }

    pub(crate) fn load(&self) -> Result<(Trust, Request), Failure> {
        let request =
            files::load(&self.request, heirloom::MAX_REQUEST_BYTES, heirloom::parse_request)?;
        Ok((self.trust.load()?, request))
    }
}

impl TrustFlags {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        let Anchors { issuer, trust, .. } = &self.anchors;
        issuer.iter().chain(trust).chain(&self.status).map(PathBuf::as_path)
    }

    pub(crate) fn load(&self) -> Result<Trust, Failure> {
        self.status.iter().try_fold(self.anchors.load()?, |trust, path| {
            files::load(path, Trust::MAX_INPUT_BYTES, |bytes| trust.with_status(bytes))
        })
    }
}

impl Anchors {
    pub(crate) fn load(&self) -> Result<Trust, Failure> {
        let (path, trust): (_, Trust) = match (&self.issuer, &self.trust) {
            (Some(path), _) => (
                path,
                files::load(path, PublicKey::MAX_INPUT_BYTES, |bytes| self.keys(bytes, path))?
                    .into(),
            ),
            (_, Some(path)) => (path, files::load(path, Trust::MAX_INPUT_BYTES, Trust::roots)?),
            _ => return Err(Failure::unusable("pass --issuer or --trust")),
        };
        output::note_left_out(path, trust.left_out());
        Ok(self
            .signer_purpose
            .iter()
            .try_fold(trust, |trust, own| trust.with_signer_purpose(own))?)
    }

    fn keys(&self, bytes: &[u8], path: &Path) -> Result<KeySet, heirloom::Error> {
        match &self.kid {
            Some(kid) => PublicKey::parse_with_kid(bytes, kid).map(KeySet::from),
            None => {
                KeySet::parse_named(bytes, &path.file_name().unwrap_or_default().to_string_lossy())
            }
        }
    }
}

pub(crate) fn with_flag(error: heirloom::Error, request: &Request) -> Failure {
    let device = ("the holder's private key", " with --holder-key, or use --device-signature");
    with_remedy(error, request.session_transcript().map(|_| device).as_slice())
}

/// The library knows no flags, so this adds the one that mends `error`, by how its message ends.
pub(crate) fn with_remedy(error: heirloom::Error, own: &[(&str, &str)]) -> Failure {
    let message = error.to_string();
    let remedies = [
        ("the holder's private key", " with --holder-key"),
        ("status list or CRL", "; pass it with --status"),
        ("allow a linkable pseudonym", " (--allow-linkable-pseudonym)"),
        ("for signing documents", "; name another with --signer-purpose"),
        ("in place of the clock", " (--now)"),
    ];
    match own.iter().chain(&remedies).copied().find(|(ending, _)| message.ends_with(ending)) {
        Some((_, remedy)) if error.is_rejection() => Failure::rejected(message + remedy),
        Some((_, remedy)) => Failure::unusable(message + remedy),
        None => error.into(),
    }
}

/// All that a presentation discloses, as labelled lines.
pub(crate) fn disclosed(shown: &Disclosure) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    for own in &shown.credentials {
        lines.extend(own.name.as_ref().map(|name| ("credential", output::quote(name.as_bytes()))));
        lines.extend([("format", own.format.to_string()), ("alg", own.algorithm.to_string())]);
        lines.push((
            "issuer key",
            own.issuer.map_or_else(
                || format!("hidden among {}", own.hidden_among.unwrap_or(0)),
                hex::encode,
            ),
        ));
        lines.extend(own.salt_length.map(|length| ("salt length", length.to_string())));
        let sizes = own.size_classes.iter();
        lines.extend(sizes.map(|size| {
            ("size class", format!("{}: at most {} bytes", size.name(), size.bytes()))
        }));
    }
    lines.extend(shown.claims.iter().map(|claim| ("reveals", claim.to_string())));
    lines.extend(shown.pseudonym.clone().map(|own| ("pseudonym", own)));
    lines.extend(shown.facts.iter().map(|fact| ("proves", fact.clone())));
    lines
}

/// Prints the same as one JSON object, with the members of the object `about` added.
pub(crate) fn print_json(shown: &Disclosure, about: Value) -> Result<(), Failure> {
    let about = about.to_string();
    output::json_text(&format!("{},{}", &about[..about.len() - 1], &shown.to_json()[1..]))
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
