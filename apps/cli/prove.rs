use std::ops::Range;
use std::path::PathBuf;

use heirloom::{
    Algorithm, Backend, ErrorKind, FileKind, HashEncoding, MAX_MESSAGE_BYTES, MAX_SETUP_BYTES,
    Method, ProveOptions, Signature,
};

use super::support::{
    Destination, Failure, KeyFlags, files, output, parameters, parse_range, progress,
};

/// Prove that you hold a signed message, showing neither the message nor the signature
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    heirloom prove --key public.pem --message message.txt --signature message.sig \\\n    \
    --context 'nonce 7' --out proof.bin")]
pub(super) struct Args {
    #[command(flatten)]
    key: KeyFlags,

    /// The exact bytes that were signed, up to 64 KiB
    #[arg(long, value_name = "FILE")]
    message: PathBuf,

    /// The signature, as bytes, hex, base64 or base64url
    #[arg(long, value_name = "SIG")]
    signature: PathBuf,

    #[command(flatten)]
    out: Destination,

    /// RS256, RS384, RS512, PS256, PS384, PS512, ES256 or EdDSA [default: the signature's]
    #[arg(long)]
    alg: Option<Algorithm>,

    /// The verifier's nonce or purpose, which the proof is bound to and does not store
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Option<String>,

    /// The public bound on the message's length [default: the next power of two, at least 64]
    #[arg(long, value_name = "BYTES")]
    capacity: Option<usize>,

    /// Disclose the bytes from offset START up to, but not including, END; may be repeated
    #[arg(long, value_name = "START..END", value_parser = parse_range)]
    reveal: Vec<Range<usize>>,

    /// The proof system: dorian, mirage or groth16 [default: the parameters', or dorian]
    #[arg(long)]
    backend: Option<Backend>,

    /// The folder from `setup`. It supplies the back end, capacity, method and hash encoding
    #[arg(long, value_name = "DIR")]
    params: Option<PathBuf>,

    /// How the signature's equation is proved: direct or sidecar [default: the parameters', or direct]
    #[arg(long)]
    method: Option<Method>,

    /// How the circuit hashes: words, bits or lookup [default: the parameters', or words]
    #[arg(long, value_name = "ENCODING")]
    hash_encoding: Option<HashEncoding>,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let in_parameters = |name| Some(parameters::locate(self.params.as_deref()?, name));
        let keys = [parameters::PROVING_FILE, parameters::VERIFYING_FILE].map(in_parameters);
        let inputs = [&self.key.path, &self.message, &self.signature]
            .into_iter()
            .chain(keys.iter().flatten());
        self.out.check(FileKind::Proof, &Vec::from_iter(inputs.map(PathBuf::as_path)))?;
        if self.params.is_none() && self.backend.is_some_and(Backend::needs_setup) {
            return Err(parameters::missing());
        }
        let key = self.key.load()?;
        let message = files::read(&self.message, MAX_MESSAGE_BYTES)?;
        let signature = files::load(&self.signature, Signature::MAX_INPUT_BYTES, Signature::parse)?;

        let proof = progress::during("proving", || {
            let parameters = self.params.as_deref().map(parameters::proving).transpose()?;
            let options = self.options().parameters(&parameters);
            heirloom::prove(&key, &message, &signature, &options).map_err(|error| self.blame(error))
        })?;
        let bytes = proof.to_bytes();
        self.out.write(FileKind::Proof, &bytes)?;

        output::note(format_args!(
            "wrote {}: {} bytes that prove possession of an {} signature on at most {} bytes",
            output::path(&self.out.path),
            bytes.len(),
            proof.algorithm(),
            proof.capacity()
        ));
        for part in proof.unverified_revealed() {
            output::note(format_args!("it reveals bytes {:?} of the message", part.range()));
        }
        Ok(())
    }

    fn options(&self) -> ProveOptions {
        let options = ProveOptions::new()
            .algorithm(self.alg)
            .context(self.context.as_deref().unwrap_or_default())
            .capacity(self.capacity)
            .backend(self.backend)
            .method(self.method)
            .hash_encoding(self.hash_encoding);
        self.reveal.iter().cloned().fold(options, ProveOptions::reveal)
    }

    fn blame(&self, error: heirloom::Error) -> Failure {
        let (kind, failure) = (error.kind(), Failure::from(error));
        let needs_setup = self.backend.is_some_and(Backend::needs_setup);
        let limit = if needs_setup { MAX_SETUP_BYTES } else { MAX_MESSAGE_BYTES };
        match kind {
            ErrorKind::SignatureRejected | ErrorKind::Unsupported => {
                failure.in_file(&self.signature)
            }
            ErrorKind::OverLimit if self.capacity <= Some(limit) => failure.in_file(&self.message),
            _ => failure,
        }
    }
}
