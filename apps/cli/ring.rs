use std::path::{Path, PathBuf};

use heirloom::{
    ErrorKind, FileKind, PublicKey, Ring, RingFileOptions, RingKeyType, RingOptions, RingSignature,
    Signer,
};
use serde_json::{Value, json};

use super::support::{Clock, Destination, Failure, InFile, files, output, private_key, progress};

const MAX_MESSAGE_BYTES: usize = 1 << 30;
/// A smaller ring file cannot have too many keys.
const MAX_UNCOUNTED_BYTES: u64 = 16 << 20;

/// Sign as one of a list of keys without showing which, or verify such a signature
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    heirloom ring sign --ring allowed_signers --key id_ed25519 --message note.txt --out note.sig\n  \
    heirloom ring verify --ring allowed_signers --message note.txt note.sig")]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Sign(Sign),
    Verify(Verify),
}

/// What signer and verifier both give.
#[derive(clap::Args)]
pub(super) struct Statement {
    /// The members' public keys: authorized_keys or allowed_signers lines, PEM blocks or a JWKS
    #[arg(long, value_name = "FILE")]
    ring: PathBuf,

    /// Use only the ring's keys of this type: p256, ed25519, rsa, or mixed for all three
    #[arg(long, value_name = "TYPE")]
    key_type: Option<RingKeyType>,

    /// The message, taken byte for byte
    #[arg(long, value_name = "FILE")]
    message: PathBuf,

    #[command(flatten)]
    clock: Clock,
}

#[derive(clap::Args)]
struct Opener {
    /// The P-256 public key of a committee, or of one party, that can name the signer. The signer
    /// and the verifier must give the same
    #[arg(long, value_name = "KEY")]
    opener: Option<PathBuf>,
}

/// Sign a message as one of the ring's members
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    heirloom ring sign --ring allowed_signers --key id_ed25519 --message note.txt --out note.sig")]
struct Sign {
    #[command(flatten)]
    statement: Statement,

    #[command(flatten)]
    opener: Opener,

    /// A member's private key: OpenSSH, PKCS#8, SEC1 or a JWK. With --agent, its public key
    #[arg(long, value_name = "KEY")]
    key: PathBuf,

    /// Have the ssh-agent at SSH_AUTH_SOCK sign
    #[arg(long)]
    agent: bool,

    /// Make the longer kind of signature also for a ring of one curve. It publishes no nonce, so a
    /// deterministic signer or a security key can make it
    #[arg(long, conflicts_with = "opener")]
    hide_nonce: bool,

    /// Take an encrypted key's passphrase from the first line of this file, not from the terminal
    #[arg(long, value_name = "FILE", conflicts_with = "agent")]
    passphrase_file: Option<PathBuf>,

    #[command(flatten)]
    out: Destination,
}

/// Check that one of the ring's members signed a message
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    heirloom ring verify --ring allowed_signers --message note.txt note.sig")]
struct Verify {
    #[command(flatten)]
    statement: Statement,

    #[command(flatten)]
    opener: Opener,

    /// The ring signature
    #[arg(value_name = "SIG")]
    signature: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        match self.action {
            Action::Sign(sign) => sign.run(),
            Action::Verify(verify) => verify.run(),
        }
    }
}

impl Statement {
    pub(super) fn load(&self) -> Result<(Ring, Vec<u8>), Failure> {
        if std::fs::metadata(&self.ring).is_ok_and(|about| about.len() > MAX_UNCOUNTED_BYTES) {
            files::regular_length(&self.ring, Ring::MAX_INPUT_BYTES)?;
            Ring::check_size(files::open(&self.ring)?).in_file(&self.ring)?;
        }
        let file = files::open(&self.ring)?;
        let message = files::read_public(&self.message, MAX_MESSAGE_BYTES)?;
        let options = RingFileOptions::new().key_type(self.key_type).now(self.clock.now);
        let ring = progress::during("loading", || Ring::read(file, &options));
        let ring = ring.map_err(with_flags).in_file(&self.ring)?;
        output::note_left_out(&self.ring, ring.left_out());
        Ok((ring, message))
    }
}

impl Opener {
    fn options(&self, ring: &Ring) -> Result<RingOptions, Failure> {
        let Some(path) = &self.opener else { return Ok(RingOptions::new()) };
        let key = files::load(path, PublicKey::MAX_INPUT_BYTES, PublicKey::parse)?;
        let (ours, theirs) = (ring.key_type(), key.description());
        if ours != RingKeyType::P256 || theirs != ours.to_string() {
            let message =
                format!("--opener takes a P-256 key and a P-256 ring, not {theirs} and {ours}");
            return Err(Failure::unusable(message).in_file(path));
        }
        Ok(RingOptions::new().opener(key))
    }
}

impl Sign {
    fn run(self) -> Result<(), Failure> {
        let mut inputs = vec![&*self.statement.ring, &self.statement.message, &self.key];
        inputs.extend(self.passphrase_file.as_deref());
        inputs.extend(self.opener.opener.as_deref());
        self.out.check(FileKind::RingSignature, &inputs)?;
        let (ring, message) = self.statement.load()?;
        let options = self.opener.options(&ring)?.hide_nonce(self.hide_nonce);
        let signer: Box<dyn Signer> = if self.agent {
            agent(&self.key)?
        } else {
            Box::new(private_key::load(&self.key, self.passphrase_file.as_deref())?)
        };
        let sign = || ring.sign(&*signer, &message, &options);
        let signature = progress::during("signing", sign).map_err(with_flags).in_file(&self.key)?;
        self.out.write(FileKind::RingSignature, &signature.to_bytes())?;
        if ring.candidate_count(&signature) <= 1 {
            output::note(
                "warning: the ring has only one key that can sign in this way, so the signature hides nothing",
            );
        }
        output::note(format_args!(
            "wrote {}, as {}",
            output::path(&self.out.path),
            one_of(&ring, &signature)
        ));
        Ok(())
    }
}

impl Verify {
    fn run(self) -> Result<(), Failure> {
        let path = &self.signature;
        let signature = files::load(path, RingSignature::MAX_BYTES, RingSignature::from_bytes)?;
        let (ring, message) = self.statement.load()?;
        let options = self.opener.options(&ring)?;
        let verify = || ring.verify(&message, &signature, &options);
        progress::during("verifying", verify).in_file(path)?;
        output::line(format_args!(
            "{}: valid; signed by {}",
            output::path(path),
            one_of(&ring, &signature)
        ))
    }
}

fn one_of(ring: &Ring, signature: &RingSignature) -> String {
    let member = match ring.key_count() {
        1 => format!("the ring's only {} key", ring.key_type()),
        count => format!("one of {count} {} keys", ring.key_type()),
    };
    let member = match ring.key_count() - ring.candidate_count(signature) {
        0 => member,
        count => {
            format!("{member}, less {count} on security keys, whose tokens cannot sign in this way")
        }
    };
    match signature.opener_fingerprint().map(hex::encode) {
        Some(opener) => format!("{member}; the opener {opener} can name the signer"),
        None => member,
    }
}

/// Spells the library's options as this command's flags.
fn with_flags(error: heirloom::Error) -> Failure {
    if error.kind() != ErrorKind::InvalidOptions {
        return error.into();
    }
    let message = error.to_string().replace("by key type", "with --key-type mixed");
    Failure::unusable(message.replace("the option hide_nonce", "--hide-nonce"))
}

#[cfg(unix)]
fn agent(path: &Path) -> Result<Box<dyn Signer>, Failure> {
    let key = files::load(path, PublicKey::MAX_INPUT_BYTES, PublicKey::parse)?;
    let socket = std::env::var_os("SSH_AUTH_SOCK").filter(|socket| !socket.is_empty());
    let socket = socket.ok_or_else(|| {
        Failure::unusable("SSH_AUTH_SOCK is not set; start ssh-agent, or leave out --agent")
    })?;
    Ok(Box::new(heirloom::SshAgent::connect(socket, key).in_file(path)?))
}

#[cfg(not(unix))]
fn agent(path: &Path) -> Result<Box<dyn Signer>, Failure> {
    files::load(path, PublicKey::MAX_INPUT_BYTES, PublicKey::parse)?;
    Err(Failure::unusable("--agent is supported only on Unix; pass the private key instead"))
}

/// What `inspect` shows.
pub(super) fn facts(bytes: &[u8]) -> Result<Vec<(&'static str, Value)>, heirloom::Error> {
    let signature = RingSignature::from_bytes(bytes)?;
    Ok(vec![
        ("kind", json!("ring signature")),
        ("verified", json!(false)),
        ("key_type", json!(signature.key_type().to_string())),
        ("keys", json!(signature.key_count())),
        ("ring_fingerprint", json!(hex::encode(signature.ring_fingerprint()))),
        ("hides_nonce", json!(signature.hides_nonce())),
        ("openable", json!(signature.opener_fingerprint().is_some())),
        ("opener", json!(signature.opener_fingerprint().map(hex::encode))),
        ("signature_bytes", json!(bytes.len())),
    ])
}
