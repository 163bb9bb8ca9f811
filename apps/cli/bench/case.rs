//! The measurement of one algorithm at one size.

use std::error::Error;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use heirloom::{
    Algorithm, Backend, Prepared, Proof, ProveOptions, ProvingParameters, PublicKey, SetupOptions,
    Shape, Signature, VerifyOptions,
};
use serde_json::{Value, json};

use super::Args;
use super::timing::{Timing, median, milliseconds};
use crate::support::Failure;
use crate::support::signer::Signer;

/// The most processes that are started to measure one set-up.
const SET_UP_RUNS: u16 = 3;

/// The most different proofs that are made for `--many` where each takes seconds.
const SLOW_PROOFS: u16 = 4;

pub(super) struct Case {
    algorithm: Algorithm,
    bytes: usize,
    options: ProveOptions,
    /// For a back end that needs a set-up.
    setup: Option<SetupOptions>,
}

impl Case {
    pub(super) fn new(algorithm: Algorithm, backend: Backend, bytes: usize, args: &Args) -> Self {
        let (method, encoding) = (args.method, args.hash_encoding);
        let options = ProveOptions::new().backend(backend).capacity(bytes);
        let setup = backend.needs_setup().then(|| SetupOptions::new(backend, bytes));
        Self {
            algorithm,
            bytes,
            options: options.algorithm(algorithm).method(method).hash_encoding(encoding),
            setup: setup.map(|it| it.algorithm(algorithm).method(method).hash_encoding(encoding)),
        }
    }

    pub(super) fn measure(&self, args: &Args) -> Result<Value, Failure> {
        let (jwk, message, signature) = self.sample().map_err(cannot("sign a sample"))?;
        let key = PublicKey::parse(jwk.as_bytes())?;
        let signature = Signature::parse(signature.as_bytes())?;
        let runs = args.runs.unwrap_or(if self.setup.is_some() { 3 } else { 7 });

        let started = Instant::now();
        let setup = |options| heirloom::setup(&key, options, |_, _| ());
        let parameters = self.setup.as_ref().map(setup).transpose()?;
        let trusted_set_up = started.elapsed();
        let verifying_parameters = parameters.as_ref().map(ProvingParameters::verifying);
        let proving_options = self.options.clone().parameters(&parameters);
        let options = VerifyOptions::new().parameters(verifying_parameters);

        let mut bytes = Vec::new();
        let proving = Timing::of(runs, || {
            heirloom::prove(&key, &message, &signature, &proving_options)
                .map(|proof| bytes = proof.to_bytes())
        })?;
        let verifying =
            Timing::of(runs, || heirloom::verify(&key, &Proof::from_bytes(&bytes)?, &options))?;
        let proof = Proof::from_bytes(&bytes)?;
        let shape = proof.shape();
        let (circuit, set_up) = match verifying_parameters {
            Some(parameters) => (parameters.describe()?, trusted_set_up),
            None => {
                let times = (0..runs.min(SET_UP_RUNS)).map(|_| cold_set_up(&jwk, proof.shape()));
                let times =
                    times.collect::<Result<_, _>>().map_err(cannot("measure the set-up"))?;
                (proof.describe()?, median(times))
            }
        };

        let mut result = json!({
            "alg": self.algorithm.to_string(),
            "backend": shape.backend().to_string(),
            "method": shape.method().to_string(),
            "hash_encoding": shape.hash_encoding().to_string(),
            "message_bytes": self.bytes,
            "threads": rayon::current_num_threads(),
            "constraints": circuit.rows(),
            "setup_ms": milliseconds(set_up),
            "prove_ms": milliseconds(proving.median),
            "verify_ms": milliseconds(verifying.median),
            "proof_bytes": bytes.len(),
        });
        if args.phases {
            result["prove_phases"] = proving.phases();
            result["verify_phases"] = verifying.phases();
        }
        if let Some(count) = args.many {
            let prepared = Prepared::new(&key, &message, &signature, &proving_options)?;
            let proving = Timing::of(runs, || prepared.prove("").map(|it| it.to_bytes()))?;
            let distinct = if parameters.is_some() { count.min(SLOW_PROOFS) } else { count };
            let proofs =
                (0..distinct).map(|_| prepared.prove("")).collect::<Result<Vec<_>, _>>()?;
            let verifying = Timing::of(runs, || {
                let jobs =
                    proofs.iter().cycle().take(count.into()).map(|proof| (&key, proof, &options));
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

/// The set-up time for proofs of `shape`, in a process that has built nothing yet.
fn cold_set_up(jwk: &str, shape: &Shape) -> Result<Duration, Box<dyn Error>> {
    let child = Command::new(std::env::current_exe()?)
        .args(["bench", "--set-up-for", jwk])
        .arg(format!("--alg={}", shape.algorithm()))
        .arg(format!("--backend={}", shape.backend()))
        .arg(format!("--method={}", shape.method()))
        .arg(format!("--hash-encoding={}", shape.hash_encoding()))
        .arg(format!("--bytes={}", shape.capacity()))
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
