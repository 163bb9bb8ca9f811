mod check;
pub(super) mod inspect;
mod respond;

use std::path::{Path, PathBuf};

use heirloom::Trust;
use heirloom::openid4vp::AuthorizationRequest;

use super::support::credentials::{self, TrustFlags};
use super::support::{Failure, files};

const MAX_TRANSCRIPT_BYTES: usize = 4096;

/// Answer an OpenID4VP request as a wallet, or check the answer as its verifier
#[derive(clap::Args)]
#[command(after_help = "Example:\n  heirloom openid4vp respond --help")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Respond(respond::Args),
    Check(check::Args),
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        match self.command {
            Command::Respond(args) => args.run(),
            Command::Check(args) => args.run(),
        }
    }
}

#[derive(clap::Args)]
struct Exchange {
    /// The authorization request: JSON, an openid4vp:// URL, a signed request object, a request of the
    /// Digital Credentials API or an ISO DeviceRequest; or - for standard input
    #[arg(long, value_name = "FILE")]
    request: PathBuf,

    #[command(flatten)]
    trust: TrustFlags,

    /// The origin of the verifier's page, for a request of the Digital Credentials API
    #[arg(long, value_name = "URL")]
    origin: Option<String>,

    /// The SessionTranscript in CBOR, for a bare DeviceRequest
    #[arg(long, value_name = "FILE", conflicts_with = "origin")]
    session_transcript: Option<PathBuf>,
}

impl Exchange {
    fn paths(&self) -> impl Iterator<Item = &Path> {
        self.session_transcript
            .iter()
            .chain([&self.request])
            .map(PathBuf::as_path)
            .chain(self.trust.paths())
    }

    fn load(&self) -> Result<(Trust, AuthorizationRequest), Failure> {
        let bytes = files::read_or_stdin(&self.request, AuthorizationRequest::MAX_BYTES)?;
        let request = AuthorizationRequest::parse(&bytes)
            .map_err(|error| Failure::from(error).in_file(&self.request))?;
        Ok((self.trust.load()?, request))
    }

    fn transcript(&self) -> Result<Option<Vec<u8>>, Failure> {
        self.session_transcript
            .iter()
            .map(|path| Ok(files::read(path, MAX_TRANSCRIPT_BYTES)?.to_vec()))
            .next()
            .transpose()
    }
}

fn with_flag(error: heirloom::Error) -> Failure {
    let remedies = [
        ("the calling page's origin", "; pass --origin"),
        ("its session transcript", "; pass --session-transcript"),
        ("that the wallet trusts", "; pass --verifier-trust"),
        ("the request's decryption key", "; pass --decryption-key"),
        ("must include one", " (--include)"),
    ];
    credentials::with_remedy(error, &remedies)
}
