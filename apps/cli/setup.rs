use std::fs;
use std::io::{self, IsTerminal};
use std::ops::Range;
use std::path::PathBuf;

use heirloom::{
    Algorithm, Backend, HashEncoding, Method, ProvingParameters, PublicKey, SetupOptions,
};
use indicatif::{ProgressBar, ProgressStyle};

use super::support::parameters::{PROVING_FILE, VERIFYING_FILE};
use super::support::{Failure, KeyFlags, files, output, parse_range, progress};

/// Make the parameters that Mirage and Groth16 need. Whoever runs this can forge their proofs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    heirloom setup --key public.pem --capacity 256 --backend mirage --out params")]
pub(super) struct Args {
    #[command(flatten)]
    key: KeyFlags,

    /// The signatures' algorithm [default: ES256, EdDSA or RS256, as suits the key]
    #[arg(long)]
    alg: Option<Algorithm>,

    /// The public bound on a message's length, up to 4096
    #[arg(long, value_name = "BYTES")]
    capacity: usize,

    /// The proof system: mirage or groth16
    #[arg(long)]
    backend: Backend,

    /// The folder for proving.key and verifying.key, which must not hold either yet
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// A range of bytes that every proof discloses; may be repeated
    #[arg(long, value_name = "START..END", value_parser = parse_range)]
    reveal: Vec<Range<usize>>,

    /// The length of the PSS salt [default: the digest's]
    #[arg(long, value_name = "BYTES")]
    salt_length: Option<usize>,

    /// How the signature's equation is proved [default: sidecar, or direct for RSA]
    #[arg(long)]
    method: Option<Method>,

    /// How the circuit hashes [default: lookup on Mirage, bits on Groth16]
    #[arg(long, value_name = "ENCODING")]
    hash_encoding: Option<HashEncoding>,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let (key, options) = (self.key.load()?, self.options());
        // Every refusal comes before the work, which can take minutes.
        let shape = options.shape(&key)?;
        let paths = [PROVING_FILE, VERIFYING_FILE].map(|name| self.out.join(name));
        if let Some(taken) = paths.iter().find(|path| fs::symlink_metadata(path).is_ok()) {
            let message = "parameters are already here, and a set-up cannot be repeated; choose \
                           another folder, or remove them if no proof needs them";
            return Err(Failure::unusable(message).in_file(taken));
        }
        files::create_folder(&self.out)?;

        let parameters = generate(&key, &options)?;
        let contents = [parameters.to_bytes(), parameters.verifying().to_bytes()];
        files::create_all(&[0, 1].map(|i| (&*paths[i], &contents[i][..], files::Access::Public)))?;
        for (path, bytes) in paths.iter().zip(&contents) {
            output::note(format_args!("wrote {}: {} bytes", output::path(path), bytes.len()));
        }
        output::note(format_args!(
            "they serve {} signatures on at most {} bytes, under every such {} key",
            shape.algorithm(),
            shape.capacity(),
            key.description()
        ));
        output::note("whoever verifies with them must trust this machine and its operator");
        output::line(hex::encode(parameters.verifying().fingerprint()))
    }

    fn options(&self) -> SetupOptions {
        let options = SetupOptions::new(self.backend, self.capacity)
            .algorithm(self.alg)
            .salt_length(self.salt_length)
            .method(self.method)
            .hash_encoding(self.hash_encoding);
        self.reveal.iter().cloned().fold(options, SetupOptions::reveal)
    }
}

fn generate(key: &PublicKey, options: &SetupOptions) -> Result<ProvingParameters, heirloom::Error> {
    if !io::stderr().is_terminal() {
        return progress::during("setting up", || heirloom::setup(key, options, |_, _| ()));
    }
    let style = ProgressStyle::with_template("setting up {wide_bar} {percent:>3}% {elapsed}");
    let bar =
        ProgressBar::new(1).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let parameters = heirloom::setup(key, options, |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    parameters
}
