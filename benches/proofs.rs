//! Whole proofs of possession through the public API, without and with a set-up.
//!
//! Set `RAYON_NUM_THREADS=1` for single-core figures. A filter such as `ES256/dorian` also skips
//! the set-ups of the other cases.

#![allow(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

mod support;

use std::cell::LazyCell;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use heirloom::Algorithm::{EdDsa, Es256, Rs256};
use heirloom::Backend::{Dorian, Mirage};

use self::support::{Possession, Sample};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    for algorithm in [Es256, EdDsa, Rs256] {
        // A proof of 2 KiB on Mirage takes too long for ten samples.
        for (backend, bytes) in [(Dorian, 64), (Dorian, 2048), (Mirage, 64)] {
            let case = LazyCell::new(|| Possession::new(Sample::new(algorithm, bytes), backend));
            let proof = LazyCell::new(|| case.prove());
            let mut group = criterion.benchmark_group(format!("{algorithm}/{backend}/{bytes}"));
            group.sampling_mode(SamplingMode::Flat);
            group.bench_function("prove", |bencher| {
                let case = &*case;
                bencher.iter(|| case.prove());
            });
            group.bench_function("verify", |bencher| {
                let proof = &*proof;
                bencher.iter(|| case.verify(proof));
            });
            group.finish();
        }
    }
    criterion.final_summary();
}
