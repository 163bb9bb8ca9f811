//! The measurement of one algorithm at one size.

use std::error::Error;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use heirloom::{Algorithm, Prepared, Proof, ProveOptions, PublicKey, Signature, VerifyOptions};
use serde_json::{Value, json};

use super::Args;
use super::timing::{Timing, median, milliseconds};
use crate::cli::support::Failure;
use crate::cli::support::signer::Signer;

/// The most processes that are started to measure one set-up.
const SET_UP_RUNS: u16 = 3;

pub(super) struct Case {
    algorithm: Algorithm,
    bytes: usize,
    options: ProveOptions,
}

impl Case {
    pub(super) fn new(algorithm: Algorithm, bytes: usize, options: ProveOptions) -> Self {
        Self { algorithm, bytes, options: options.algorithm(algorithm).capacity(bytes) }
    }

    pub(super) fn measure(&self, args: &Args) -> Result<Value, Failure> {
        let (jwk, message, signature) = self.sample().map_err(cannot("sign a sample"))?;
        let key = PublicKey::parse(jwk.as_bytes())?;
        let signature = Signature::parse(signature.as_bytes())?;
        let options = VerifyOptions::new();

        let prove = || heirloom::prove(&key, &message, &signature, &self.options);
        let proof = prove()?;
        let bytes = proof.to_bytes();
        let proving = Timing::of(args.runs, || prove().map(|proof| proof.to_bytes()))?;
        let verifying = Timing::of(args.runs, || {
            heirloom::verify(&key, &Proof::from_bytes(&bytes)?, &options)
        })?;
        let set_ups = (0..args.runs.min(SET_UP_RUNS)).map(|_| cold_set_up(&jwk, &proof));
        let set_ups = set_ups.collect::<Result<_, _>>().map_err(cannot("measure the set-up"))?;

        let mut result = json!({
            "alg": self.algorithm.to_string(),
            "backend": proof.backend().to_string(),
            "method": proof.method().to_string(),
            "hash_encoding": proof.hash_encoding().to_string(),
            "message_bytes": self.bytes,
            "threads": rayon::current_num_threads(),
            "constraints": proof.describe()?.rows(),
            "setup_ms": milliseconds(median(set_ups)),
            "prove_ms": milliseconds(proving.median),
            "verify_ms": milliseconds(verifying.median),
            "proof_bytes": bytes.len(),
        });
        if args.phases {
            result["prove_phases"] = proving.phases();
            result["verify_phases"] = verifying.phases();
        }
        if let Some(count) = args.many {
            let prepared = Prepared::new(&key, &message, &signature, &self.options)?;
            let proving = Timing::of(args.runs, || prepared.prove("").map(|it| it.to_bytes()))?;
            let proofs = (0..count).map(|_| prepared.prove("")).collect::<Result<Vec<_>, _>>()?;
            let verifying = Timing::of(args.runs, || {
                let jobs = proofs.iter().map(|proof| (&key, proof, &options));
                heirloom::verify_many(jobs).into_iter().collect::<Result<Vec<_>, _>>()
            })?;
            result["prove_prepared_ms"] = milliseconds(proving.median).into();
            result["verify_many_ms"] = milliseconds(verifying.median / count.into()).into();
        }
        Ok(result)
    }

    /// The time that this process takes to set up, which is the whole cost only the first time.
    pub(super) fn set_up_ms(&self, jwk: &str) -> Result<f64, Failure> {
        let key = PublicKey::parse(jwk.as_bytes())?;
        let started = Instant::now();
        heirloom::precompute(&key, &self.options)?;
        Ok(milliseconds(started.elapsed()))
    }

    /// A fresh key, a random message and its signature.
    fn sample(&self) -> Result<(String, Vec<u8>, String), Box<dyn Error>> {
        let (signer, mut message) = (Signer::generate(self.algorithm)?, vec![0; self.bytes]);
        getrandom::fill(&mut message)?;
        let signature = signer.sign(self.algorithm, &message)?;
        Ok((signer.jwk(), message, signature))
    }
}

/// The set-up time for proofs like `proof`, in a process that has built nothing yet.
fn cold_set_up(jwk: &str, proof: &Proof) -> Result<Duration, Box<dyn Error>> {
    let child = Command::new(std::env::current_exe()?)
        .args(["bench", "--set-up-for", jwk])
        .arg(format!("--alg={}", proof.algorithm()))
        .arg(format!("--backend={}", proof.backend()))
        .arg(format!("--method={}", proof.method()))
        .arg(format!("--hash-encoding={}", proof.hash_encoding()))
        .arg(format!("--bytes={}", proof.capacity()))
        .stderr(Stdio::inherit())
        .output()?;
    if !child.status.success() {
        return Err(child.status.to_string().into());
    }
    let milliseconds: f64 = str::from_utf8(&child.stdout)?.trim().parse()?;
    Ok(Duration::try_from_secs_f64(milliseconds / 1e3)?)
}

fn cannot(action: &str) -> impl FnOnce(Box<dyn Error>) -> Failure {
    move |cause| Failure::unusable(format!("cannot {action}: {cause}"))
}
