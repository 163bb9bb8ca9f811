use std::path::PathBuf;

use super::support::{Failure, output, private_key};

/// Print a fresh nonce for an OpenID Connect login, which binds its ID token to your key
///
/// A request for such a token must require `aud` or `azp` to be your client.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  heirloom nonce --holder-key holder.pem")]
pub(super) struct Args {
    /// The key that will sign for the token's presentations, or its public half
    #[arg(long, value_name = "KEY")]
    holder_key: PathBuf,

    /// Take an encrypted key's passphrase from the first line of this file, not from the terminal
    #[arg(long, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let key = private_key::public_half(&self.holder_key, self.passphrase_file.as_deref())?;
        output::line(heirloom::id_token_nonce(&key)?)
    }
}
