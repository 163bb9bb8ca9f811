use std::net::SocketAddr;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, thread};

use heirloom::Trust;
use heirloom_server::{Config, Demo, Source};
use zeroize::Zeroizing;

use super::support::credentials::{Anchors, with_remedy};
use super::support::{Clock, Failure, files, output, private_key};

const PACKAGE: &str = "apps/wasm/dist";
const MAX_TOKEN_BYTES: usize = 4096;

/// Run an OpenID4VP verifier as a service
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  heirloom serve --trust roots.pem\n\nThe calls are described at /openapi.json."
)]
pub(super) struct Args {
    #[command(flatten)]
    anchors: Anchors,

    /// A status list, an identifier list or a CRL, as a file or an http or https URL; may be repeated
    #[arg(long, value_name = "LIST")]
    status: Vec<Source>,

    /// How often to read the lists again
    #[arg(long, value_name = "SECONDS", default_value = "300")]
    refresh: NonZero<u32>,

    /// The address to listen on. Any but loopback needs --token-file
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,

    /// The https URL at which wallets reach this server, through a proxy. It needs --token-file
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,

    /// A file with the bearer token for the relying party's calls, of 16 characters or more
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,

    /// The folder of the database [default: heirloom-data, or with --demo none]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,

    /// Sign requests with this private key, as an x509_hash client
    #[arg(long, value_name = "KEY", requires = "verifier_chain")]
    verifier_key: Option<PathBuf>,

    /// That key's certificate in PEM, and any that lead from it to a root
    #[arg(long, value_name = "FILE", requires = "verifier_key")]
    verifier_chain: Option<PathBuf>,

    /// Take an encrypted key's passphrase from the first line of this file, not from the terminal
    #[arg(long, value_name = "FILE", requires = "verifier_key")]
    passphrase_file: Option<PathBuf>,

    /// Refuse a presentation whose circuit hashes more, without working on it
    #[arg(long, value_name = "BYTES", default_value_t = 32 * 1024)]
    max_capacity: usize,

    /// How many responses to check at once [default: the number of cores]
    #[arg(long, value_name = "N")]
    workers: Option<NonZero<u8>>,

    /// Also serve a shop and a wallet, and trust only their specimen licences
    #[arg(long, group = "anchors", conflicts_with_all = ["status", "verifier_key", "kid", "signer_purpose"])]
    demo: bool,

    /// The built npm package's dist folder [default: apps/wasm/dist, in the checkout]
    #[arg(long, value_name = "DIR", requires = "demo")]
    package: Option<PathBuf>,

    #[command(flatten)]
    clock: Clock,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let demo = self.demo.then(|| self.demo()).transpose()?;
        let signer =
            self.verifier_key.as_ref().zip(self.verifier_chain.as_ref()).map(|(key, chain)| {
                let chain = files::read_public(chain, Trust::MAX_INPUT_BYTES)?;
                Ok::<_, Failure>((private_key::load(key, self.passphrase_file.as_deref())?, chain))
            });
        let cores = thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        let config = Config {
            trust: if self.demo { Demo::trust()? } else { self.anchors.load()? },
            token: self.token_file.as_deref().map(token).transpose()?,
            signer: signer.transpose()?,
            data: self.data.or_else(|| (!self.demo).then(|| "heirloom-data".into())),
            listen: self.listen,
            public_url: self.public_url,
            lists: self.status,
            refresh: Duration::from_secs(self.refresh.get().into()),
            max_capacity: self.max_capacity,
            workers: self.workers.map_or(cores, NonZero::from),
            now: self.clock.now,
            demo,
            log: |message| output::note(message),
        };
        let remedies = [
            ("the relying party's calls", "; pass --token-file"),
            ("such a public URL", " (--public-url)"),
        ];
        heirloom_server::serve(config).map_err(|error| with_remedy(error, &remedies))
    }

    fn demo(&self) -> Result<Demo, Failure> {
        let starts = [env::current_dir(), env::current_exe()].map(Result::unwrap_or_default);
        let mut usual = starts.iter().flat_map(|own| own.ancestors()).map(|own| own.join(PACKAGE));
        let found = match &self.package {
            Some(folder) => Demo::new(folder),
            None => usual.find_map(|own| Demo::new(&own)),
        };
        found.ok_or_else(|| {
            Failure::unusable(
                "the demo's wallet needs the WebAssembly package, which is not built. In the checkout, run:\n  \
                 rustup target add wasm32-unknown-unknown\n  \
                 npm --prefix apps/wasm install && npm --prefix apps/wasm run build\n\
                 Then start the demo there, or pass --package with the path of apps/wasm/dist",
            )
        })
    }
}

fn token(path: &Path) -> Result<Zeroizing<String>, Failure> {
    let bytes = files::read(path, MAX_TOKEN_BYTES)?;
    if bytes.len() > MAX_TOKEN_BYTES {
        return Err(Failure::unusable("the token is over the limit of 4096 bytes").in_file(path));
    }
    Ok(heirloom_core::text::decode(&bytes).trim().to_owned().into())
}
