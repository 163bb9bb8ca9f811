use std::path::{Path, PathBuf};

use heirloom::{Algorithm, Proof, PublicKey, Verified, VerifyOptions};
use serde_json::json;

use super::support::{Failure, InFile, KeyFlags, files, output, parameters, progress};

/// The most proofs that are in memory at once.
const BATCH: usize = 64;

/// Check proofs against the signer's public key
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  heirloom verify --key public.pem --context 'nonce 7' proof.bin"
)]
pub(super) struct Args {
    #[command(flatten)]
    key: KeyFlags,

    /// Accept only this algorithm [default: any that suits the key]
    #[arg(long)]
    alg: Option<Algorithm>,

    /// The nonce or purpose that the proofs must have been made for
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Option<String>,

    /// The folder from a set-up that you trust, or its verifying.key, for Mirage and Groth16. Only
    /// proofs made under it are accepted
    #[arg(long, value_name = "DIR")]
    params: Option<PathBuf>,

    /// Reject proofs of a larger capacity without working on them
    #[arg(long, value_name = "BYTES")]
    max_capacity: Option<usize>,

    /// Print one JSON object for each proof
    #[arg(long)]
    json: bool,

    /// The proofs. Many are checked together, and each gets its own verdict
    #[arg(value_name = "PROOF", required = true)]
    proofs: Vec<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let key = self.key.load()?;
        let parameters = self.params.as_deref().map(parameters::verifying).transpose()?;
        let options = VerifyOptions::new()
            .parameters(&parameters)
            .algorithm(self.alg)
            .context(self.context.as_deref().unwrap_or_default())
            .max_capacity(self.max_capacity);
        let mut failures = progress::during("verifying", || {
            let mut failures = Vec::new();
            for paths in self.proofs.chunks(BATCH) {
                for (path, verdict) in paths.iter().zip(self.verify(&key, paths, &options)) {
                    self.print(path, &verdict)?;
                    failures.extend(verdict.err());
                }
            }
            Ok::<_, Failure>(failures)
        })?;

        if failures.is_empty() || self.proofs.len() == 1 {
            return failures.pop().map_or(Ok(()), Err);
        }
        failures.iter().for_each(output::note);
        let summary = format!("{} of {} proofs did not pass", failures.len(), self.proofs.len());
        let all_judged = failures.iter().all(Failure::is_rejection);
        Err(if all_judged { Failure::rejected(summary) } else { Failure::unusable(summary) })
    }

    fn print(&self, path: &Path, verdict: &Result<Verified, Failure>) -> Result<(), Failure> {
        let file = path.to_string_lossy();
        match (verdict, self.json) {
            (Ok(verified), true) => output::json(&json!({
                "file": file,
                "valid": true,
                "alg": verified.algorithm().to_string(),
                "backend": verified.backend().to_string(),
                "capacity": verified.capacity(),
                "revealed": output::revealed_json(verified.revealed()),
            })),
            (Err(failure), true) => {
                output::json(&json!({"file": file, "valid": false, "error": failure.to_string()}))
            }
            (Ok(verified), false) => {
                output::line(format_args!(
                    "{}: valid; this key signed a message of at most {} bytes with {}",
                    output::path(path),
                    verified.capacity(),
                    verified.algorithm()
                ))?;
                let mut parts = verified.revealed().iter().map(output::revealed_text);
                parts.try_for_each(|part| output::line(format_args!("  revealed {part}")))
            }
            (Err(_), false) => Ok(()),
        }
    }

    fn verify(
        &self,
        key: &PublicKey,
        paths: &[PathBuf],
        options: &VerifyOptions,
    ) -> Vec<Result<Verified, Failure>> {
        let load = |path: &PathBuf| {
            let proof = files::load(path, Proof::MAX_BYTES, Proof::from_bytes)?;
            if self.params.is_none() && proof.shape().backend().needs_setup() {
                return Err(parameters::missing().in_file(path));
            }
            Ok(proof)
        };
        let proofs: Vec<_> = paths.iter().map(load).collect();
        let jobs = proofs.iter().flatten().map(|proof| (key, proof, options));
        let mut verdicts = heirloom::verify_many(jobs).into_iter();
        let verdict = |(path, proof): (&PathBuf, Result<Proof, Failure>)| {
            proof?;
            verdicts
                .next()
                .ok_or_else(|| Failure::unusable("no verdict was reached"))?
                .in_file(path)
        };
        paths.iter().zip(proofs).map(verdict).collect()
    }
}
