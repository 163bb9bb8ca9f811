use std::path::PathBuf;

use heirloom::{
    CheckOptions, Claims, CredentialFormat, ErrorKind, Presentation, Provenance, Request, Trust,
};
use serde_json::json;

use super::support::credentials::{self, RequestFlags};
use super::support::{Failure, InFile, files, output, progress};

/// Check a presentation against the issuer's key or root, and the request
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  heirloom check --issuer issuer.pem --request request.json presentation.bin"
)]
pub(super) struct Args {
    #[command(flatten)]
    inputs: RequestFlags,

    /// Refuse a presentation whose circuit hashes more, without working on it [default: 32768
    /// or four times the request's capacity, 1024 more for each step of the request's paths, and
    /// 24576 more if it reveals anything]
    #[arg(long, value_name = "BYTES")]
    max_capacity: Option<usize>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// The presentation, as bytes or base64url, or - for standard input
    presentation: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let (trust, request) = self.inputs.load()?;
        let claims = self.check(&trust, &request).map_err(|own| print_failure(own, self.json))?;
        if self.json {
            return output::json_text(&claims.to_json());
        }
        let file = output::path(&self.presentation);
        let verb = if claims.credentials().len() == 1 { "meets" } else { "meet" };
        output::line(format_args!("{file}: valid; {} {verb} the request", describe(&claims)))?;
        print_claims(&claims)
    }

    fn check(&self, trust: &Trust, request: &Request) -> Result<Claims, Failure> {
        let path = &self.presentation;
        let presentation =
            Presentation::parse(&files::read_or_stdin(path, Presentation::MAX_BYTES)?)
                .in_file(path)?;
        let options =
            CheckOptions::new().now(self.inputs.trust.clock.now).max_capacity(self.max_capacity);
        let check = || heirloom::check_with(trust, request, &presentation, &options);
        let claims = progress::during("checking", check).map_err(|error| match error.kind() {
            ErrorKind::OverLimit => {
                Failure::unusable(format!("{error}; raise it with --max-capacity"))
            }
            _ => credentials::with_flag(error, request),
        });
        claims.in_file(path)
    }
}

/// A script that asked for JSON gets it for a failure too.
pub(super) fn print_failure(failure: Failure, as_json: bool) -> Failure {
    let json = json!({"valid": false, "error": failure.to_string()});
    as_json.then(|| output::json(&json).err()).flatten().unwrap_or(failure)
}

pub(super) fn print_claims(claims: &Claims) -> Result<(), Failure> {
    claims.iter().try_for_each(|claim| output::line(format_args!("  {claim}")))?;
    claims.pseudonym().map_or(Ok(()), |own| output::line(format_args!("  pseudonym: {own}")))
}

pub(super) fn describe(claims: &Claims) -> String {
    Vec::from_iter(claims.credentials().iter().map(describe_one)).join(" and ")
}

fn describe_one(own: &Provenance) -> String {
    let name =
        own.name.as_ref().map_or("a credential".to_owned(), |name| output::quote(name.as_bytes()));
    let issuer = match own.issuer {
        Some(key) => format!("the issuer key {}", hex::encode(key)),
        None => format!("an issuer hidden among {}", own.hidden_among.unwrap_or(0)),
    };
    let root =
        own.root.map(|root| format!(" under the root {}", hex::encode(root))).unwrap_or_default();
    let status = if own.is_revocation_checked { ", not revoked" } else { "" };
    let bits =
        own.issuer_bits.filter(|_| own.format == CredentialFormat::Dkim && own.algorithm.is_rsa());
    let status = bits.map_or(status.to_owned(), |bits| format!(", RSA-{bits}"));
    format!("{name} ({}{status}) from {issuer}{root}", own.format)
}
