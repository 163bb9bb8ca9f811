use std::path::PathBuf;

use heirloom::Trust;
use heirloom::openid4vp::{
    self, AuthorizationRequest, CheckOptions, DecryptionKey, Response, Verified,
};

use super::{Exchange, with_flag};
use crate::check::{describe, print_claims, print_failure};
use crate::support::{Failure, InFile, files, output, progress};

/// Check that a response meets the whole of your request
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  heirloom openid4vp check --request request.json --issuer issuer.pem response.json"
)]
pub(super) struct Args {
    #[command(flatten)]
    exchange: Exchange,

    /// The private JWK that the response must be encrypted to
    #[arg(long, value_name = "KEY")]
    decryption_key: Option<PathBuf>,

    /// Refuse a presentation whose circuit hashes more [default: as for heirloom check]
    #[arg(long, value_name = "BYTES")]
    max_capacity: Option<usize>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// The response, as JSON or the body of a form, or - for standard input
    response: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let (trust, request) = self.exchange.load()?;
        let verified =
            self.check(&trust, &request).map_err(|failure| print_failure(failure, self.json))?;
        if self.json {
            return output::json_text(&verified.to_json());
        }
        output::line(format_args!(
            "{}: valid; it meets the request",
            output::path(&self.response)
        ))?;
        verified.answers().iter().try_for_each(|own| {
            output::line(format_args!("{}: {}", own.id, describe(&own.claims)))?;
            print_claims(&own.claims)
        })
    }

    fn check(&self, trust: &Trust, request: &AuthorizationRequest) -> Result<Verified, Failure> {
        let key = self
            .decryption_key
            .as_ref()
            .map(|path| files::load(path, DecryptionKey::MAX_INPUT_BYTES, DecryptionKey::parse));
        let options = CheckOptions::new().now(self.exchange.trust.clock.now);
        let options = key.transpose()?.into_iter().fold(options, CheckOptions::decryption_key);
        let options = self.exchange.origin.iter().fold(options, CheckOptions::origin);
        let options =
            self.exchange.transcript()?.into_iter().fold(options, CheckOptions::session_transcript);
        request.validate(trust, &options).map_err(with_flag).in_file(&self.exchange.request)?;

        let (path, options) = (&self.response, options.max_capacity(self.max_capacity));
        let response =
            Response::parse(&files::read_or_stdin(path, Response::MAX_BYTES)?).in_file(path)?;
        let verdict =
            progress::during("checking", || openid4vp::check(request, &response, trust, &options));
        verdict.map_err(with_flag).in_file(path)
    }
}
