use std::time::Instant;

use heirloom::{Proof, ProveOptions, PublicKey, Signature, VerifyOptions};

use super::support::{Failure, output};

const KEY: &[u8] = include_bytes!("../../examples/sample/key.pem");
const MESSAGE: &[u8] = include_bytes!("../../examples/sample/message.txt");
const SIGNATURE: &[u8] = include_bytes!("../../examples/sample/signature.hex");

/// Prove and verify a bundled 2 KiB sample
#[derive(clap::Args)]
#[command(after_help = "Example:\n  heirloom demo")]
pub(super) struct Args {}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let (key, signature) = (PublicKey::parse(KEY)?, Signature::parse(SIGNATURE)?);
        let (length, signer) = (MESSAGE.len(), key.description());
        output::line(format_args!(
            "A sample message of {length} bytes, signed by a {signer} key.\n"
        ))?;

        let started = Instant::now();
        let options = ProveOptions::new().context("demo");
        let bytes = heirloom::prove(&key, MESSAGE, &signature, &options)?.to_bytes();
        let (took, size) = (started.elapsed().as_millis(), bytes.len());
        output::line(format_args!(
            "Proved    in {took} ms, building the circuit and its tables too"
        ))?;
        output::line(format_args!("Proof     {size} bytes ({:.1} KiB)", size as f64 / 1024.0))?;

        let started = Instant::now();
        let proof = Proof::from_bytes(&bytes)?;
        let verified = heirloom::verify(&key, &proof, &VerifyOptions::new().context("demo"))?;
        let took = started.elapsed().as_millis();
        output::line(format_args!(
            "Verified  in {took} ms, from the proof and the public key alone\n\n\
             Shown     that this key signed some message of at most {} bytes, with {}\n\
             Hidden    the message, its length and the signature\n\n\
             For a signature of your own, see `heirloom prove --help`.",
            verified.capacity(),
            verified.algorithm()
        ))?;
        if cfg!(debug_assertions) {
            output::note("this is a debug build; one made with --release is much faster");
        }
        Ok(())
    }
}
