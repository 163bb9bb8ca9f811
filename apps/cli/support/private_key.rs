//! Private key files, and their passphrases.

use std::io::{self, IsTerminal};
use std::path::Path;

use heirloom::{ErrorKind, PrivateKey, PublicKey, Signer};
use zeroize::Zeroizing;

use super::{Failure, InFile, files, output};

const ATTEMPTS: usize = 3;
const MAX_PASSPHRASE_BYTES: usize = 4096;

/// Reads a key. If it is encrypted, the passphrase is the first line of `passphrase_file`, or else
/// is asked for on the terminal.
pub(crate) fn load(path: &Path, passphrase_file: Option<&Path>) -> Result<PrivateKey, Failure> {
    let bytes = files::read(path, PublicKey::MAX_INPUT_BYTES)?;
    let mut key = PrivateKey::parse(&bytes);
    for attempt in 0..ATTEMPTS {
        let Some(error) = key.as_ref().err().filter(|e| e.kind() == ErrorKind::PassphraseNeeded)
        else {
            break;
        };
        if let Some(file) = passphrase_file {
            let text = files::read(file, MAX_PASSPHRASE_BYTES)?;
            let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
            let line = text.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
            return PrivateKey::parse_with_passphrase(&bytes, line).in_file(path);
        }
        if attempt > 0 {
            output::note(error);
        }
        key = PrivateKey::parse_with_passphrase(&bytes, ask(path).in_file(path)?.as_bytes());
    }
    key.in_file(path)
}

fn ask(path: &Path) -> Result<Zeroizing<String>, Failure> {
    let is_attended = io::stdin().is_terminal() || io::stderr().is_terminal();
    let prompt = || rpassword::prompt_password(format!("Passphrase for {}: ", output::path(path)));
    is_attended.then(prompt).and_then(Result::ok).map(Zeroizing::new).ok_or_else(|| {
        Failure::unusable(
            "the private key is encrypted, and no passphrase could be read from a terminal; pass \
             --passphrase-file",
        )
    })
}

/// The public half of a key file, which may be all that it holds.
pub(crate) fn public_half(
    path: &Path,
    passphrase_file: Option<&Path>,
) -> Result<PublicKey, Failure> {
    files::load(path, PublicKey::MAX_INPUT_BYTES, PublicKey::parse)
        .or_else(|_| load(path, passphrase_file).map(|key| key.public_key().clone()))
}
