//! Every way of checking a batch, beside single verification, `ed25519-dalek` and OpenSSL.
//!
//! All of it runs on one thread and is timed in that thread's CPU time, with messages of 64 bytes
//! and keys already decoded. `BATCH_SIZE` replaces the 256 signatures. The run ends with a table of
//! medians, each also as a ratio to its scheme's baseline.
#![allow(clippy::unwrap_used)]

mod samples;
mod summation;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::process::Command;
use std::time::Duration;

use cpu_time::ThreadTime;
use criterion::{Criterion, SamplingMode};
use curve25519_dalek::edwards::CompressedEdwardsY;
use heirloom_batch::protocol::{Batch, EcdsaKey, Ed25519Key, Method, RecoveryHint};
use heirloom_curves::{Ed25519, FixedBaseTable, Group, P256};
use samples::{EcdsaSample, Ed25519Sample};

const METHODS: [Method; 4] =
    [Method::Fastest, Method::Single, Method::KeyTables, Method::WeightedSum];
const DALEK_BATCH: &str = "dalek verify_batch";

struct Bench {
    criterion: Criterion,
    size: usize,
    /// Microseconds a signature, by group and name.
    medians: BTreeMap<(String, String), f64>,
}

impl Bench {
    /// Times `work`, which must say that it got the verdicts it should.
    fn measure(&mut self, group: &str, name: &str, work: impl Fn() -> bool) {
        let mut times = Vec::new();
        let mut runs = self.criterion.benchmark_group(group);
        runs.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
            bencher.iter_custom(|iterations| {
                let start = ThreadTime::now();
                (0..iterations).for_each(|_| assert!(black_box(&work)()));
                let elapsed = start.elapsed();
                times.push(1e6 * elapsed.as_secs_f64() / (iterations as f64 * self.size as f64));
                elapsed
            });
        });
        runs.finish();
        times.sort_by(f64::total_cmp);
        if let Some(&median) = times.get(times.len() / 2) {
            self.medians.insert((group.to_owned(), name.to_owned()), median);
        }
    }

    fn methods(&mut self, group: &str, invalid: usize, batch: impl Fn() -> Batch) {
        for method in METHODS {
            self.measure(group, &format!("{method:?}"), || {
                let verdicts = batch().verify_by_vartime(method);
                verdicts.iter().filter(|valid| !**valid).count() == invalid
            });
        }
    }

    fn ecdsa(&mut self, signers: &str, keys: usize) {
        let hinted = EcdsaSample::list(self.size, keys);
        self.methods(&format!("ES256 hinted, {signers}"), 0, || EcdsaSample::batch(&hinted));

        let mut samples: Vec<_> = hinted.iter().map(EcdsaSample::unhinted).collect();
        let group = format!("ES256 unhinted, {signers}");
        self.methods(&group, 0, || EcdsaSample::batch(&samples));
        self.measure(&group, "p256 verify", || samples.iter().all(EcdsaSample::is_valid));
        let generator = FixedBaseTable::new(&P256::normalize(&[P256::generator()])[0]);
        for size in [5, 7, 9] {
            self.measure(&group, &format!("summation polynomials of {size}"), || {
                !summation::check_groups(&generator, &samples, size).contains(&false)
            });
        }

        samples.iter_mut().for_each(|sample| sample.message[0] ^= 1);
        let group = format!("ES256 all invalid, {signers}");
        self.measure(&group, "Fastest", || {
            !EcdsaSample::batch(&samples).verify_vartime().contains(&true)
        });
    }

    fn ed25519(&mut self, signers: &str, keys: usize) {
        let mut samples = Ed25519Sample::list(self.size, keys);
        let group = format!("Ed25519, {signers}");
        self.methods(&group, 0, || Ed25519Sample::batch(&samples));
        self.measure(&group, "dalek verify_strict", || samples.iter().all(Ed25519Sample::is_valid));
        let messages: Vec<_> = samples.iter().map(|sample| sample.message.as_slice()).collect();
        let (signatures, signers): (Vec<ed25519_dalek::Signature>, Vec<_>) =
            samples.iter().map(|x| (ed25519_dalek::Signature::from(x.signature), x.signer)).unzip();
        self.measure(&group, DALEK_BATCH, || {
            ed25519_dalek::verify_batch(&messages, &signatures, &signers).is_ok()
        });

        let nonces: Vec<_> = signatures.iter().map(|signature| *signature.r_bytes()).collect();
        let points = || nonces.iter().map(|nonce| CompressedEdwardsY(*nonce).decompress().unwrap());
        if keys > 1 {
            self.measure(&group, "nonces decoded, no subgroup test", || {
                points().map(black_box).count() == nonces.len()
            });
            self.measure(&group, "nonces decoded and tested by halving", || {
                !Ed25519::decode_many(&nonces).contains(&None)
            });
            self.measure(&group, "nonces decoded and tested by multiplying", || {
                points().all(|point| point.is_torsion_free())
            });
        }

        for (name, step) in [("one invalid", self.size), ("all invalid", 1)] {
            samples.iter_mut().step_by(step).for_each(|sample| sample.message.push(0));
            self.measure(&group, &format!("Fastest, {name}"), || {
                Ed25519Sample::batch(&samples).verify_vartime().contains(&false)
            });
        }
    }

    fn print_ratios(&self) {
        let has_ecdsa = self.medians.keys().any(|(group, _)| group.starts_with("ES256"));
        let openssl = has_ecdsa.then(openssl_microseconds).flatten();
        println!("\n{} signatures. Ed25519's baseline is {DALEK_BATCH}.", self.size);
        if let Some(time) = openssl {
            println!("ES256's baseline is one verification by OpenSSL: {time:.1} µs.");
        }
        println!("\n| Batch | Method | µs a signature | Times the baseline's speed |");
        println!("|---|---|---|---|");
        for ((group, name), time) in &self.medians {
            let dalek = self.medians.get(&(group.clone(), DALEK_BATCH.to_owned())).copied();
            let baseline = if group.starts_with("ES256") { openssl } else { dalek };
            let ratio =
                baseline.map_or("".to_owned(), |baseline| format!("{:.2}", baseline / time));
            println!("| {group} | {name} | {time:.1} | {ratio} |");
        }
    }
}

/// The CPU time of one P-256 verification, if `openssl` is installed.
fn openssl_microseconds() -> Option<f64> {
    let output = Command::new("openssl").args(["speed", "-seconds", "2", "ecdsap256"]).output();
    let table = String::from_utf8(output.ok()?.stdout).ok()?;
    Some(1e6 / table.split_whitespace().last()?.parse::<f64>().ok()?)
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let size = std::env::var("BATCH_SIZE").map_or(256, |size| size.parse().unwrap());
    let criterion = Criterion::default()
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();
    let mut bench = Bench { criterion, size, medians: BTreeMap::new() };
    for (signers, keys) in [("one key", 1), ("all keys differ", size)] {
        bench.ecdsa(signers, keys);
        bench.ed25519(signers, keys);
    }
    bench.print_ratios();
}
