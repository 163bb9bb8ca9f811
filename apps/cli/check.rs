use std::path::PathBuf;

use heirloom::{CheckOptions, Claims, ErrorKind, KeySet, Presentation, Request};
use serde_json::json;

use super::support::credentials::{self, RequestFlags};
use super::support::{Failure, InFile, files, output, progress};

/// Check a presentation against the issuer's key and the request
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
        let (keys, request) = self.inputs.load()?;
        match (self.check(&keys, &request), self.json) {
            (Ok((claims, issuer)), true) => {
                let (format, claims) = (claims.format(), credentials::claims_json(&claims));
                output::json_text(&format!(
                    r#"{{"valid": true, "claims": {claims}, "format": "{format}", "issuer": "{issuer}", "holder_bound": {}}}"#,
                    request.holder_binding()
                ))
            }
            (Ok((claims, issuer)), false) => {
                let (file, format) = (output::path(&self.presentation), claims.format());
                output::line(format_args!(
                    "{file}: valid; a credential ({format}) from the issuer key {issuer} meets the request"
                ))?;
                claims.iter().try_for_each(|claim| output::line(format_args!("  {claim}")))
            }
            (Err(failure), true) => {
                output::json(&json!({"valid": false, "error": failure.to_string()}))
                    .and(Err(failure))
            }
            (Err(failure), false) => Err(failure),
        }
    }

    /// The claims, and the fingerprint of the key that vouches for them.
    fn check(&self, keys: &KeySet, request: &Request) -> Result<(Claims, String), Failure> {
        let path = &self.presentation;
        let presentation =
            Presentation::parse(&files::read_or_stdin(path, Presentation::MAX_BYTES)?)
                .in_file(path)?;
        let issuer = presentation.issuer_among(keys.keys());
        let issuer =
            issuer.map_err(|error| credentials::unknown_issuer(error, keys)).in_file(path)?;
        let options =
            CheckOptions::new().now(self.inputs.clock.now).max_capacity(self.max_capacity);
        let check = || heirloom::check_with(issuer, request, &presentation, &options);
        let claims = progress::during("checking", check).map_err(|error| match error.kind() {
            ErrorKind::OverLimit => {
                Failure::unusable(format!("{error}; raise it with --max-capacity"))
            }
            _ if error.to_string().ends_with("in place of the clock") => {
                Failure::rejected(format!("{error} (--now)"))
            }
            _ => error.into(),
        });
        Ok((claims.in_file(path)?, hex::encode(issuer.fingerprint())))
    }
}
