//! Times Heirloom and its peers, in one run, on the statement that all of them can express:
//! knowledge of a SHA-256 preimage of a public digest. Hashing is nine tenths of a possession proof.
//!
//! `RAYON_NUM_THREADS=1 cargo run --release --manifest-path benches/peers/Cargo.toml`

mod groth16;
mod ours;
mod preimage;
mod spartan;
mod vega;
mod vega_folding;

use std::time::Instant;

use rand_core::{OsRng, RngCore};

const RUNS: usize = 3;

/// Medians in milliseconds. Proving includes the witness, but no key, table or circuit.
struct Figures {
    system: &'static str,
    prove: f64,
    verify: f64,
    proof_bytes: usize,
}

impl Figures {
    /// `verify` must panic on a proof that it does not accept.
    fn measure<P>(
        system: &'static str,
        prove: impl Fn() -> P,
        verify: impl Fn(&P),
        size: impl Fn(&P) -> usize,
    ) -> Self {
        let (prove, proof) = median(prove);
        Self { system, prove, verify: median(|| verify(&proof)).0, proof_bytes: size(&proof) }
    }
}

fn median<T>(job: impl Fn() -> T) -> (f64, T) {
    let timed = |_| {
        let start = Instant::now();
        let result = job();
        (start.elapsed().as_secs_f64() * 1e3, result)
    };
    let mut runs: Vec<_> = (0..RUNS).map(timed).collect();
    runs.sort_by(|left, right| left.0.total_cmp(&right.0));
    runs.swap_remove(RUNS / 2)
}

/// Ratios are to the first of `systems`.
fn compare(bytes: usize, systems: &[fn(&[u8]) -> Figures]) {
    let mut message = vec![0; bytes];
    OsRng.fill_bytes(&mut message);
    let all: Vec<_> = systems.iter().map(|system| system(&message)).collect();
    for Figures { system, prove, verify, proof_bytes } in &all {
        let ratios = [prove / all[0].prove, verify / all[0].verify];
        println!(
            "| {bytes} | {system} | {prove:.0} | {:.1} | {verify:.1} | {:.1} | {proof_bytes} |",
            ratios[0], ratios[1]
        );
    }
}

fn main() {
    println!("| Bytes | System | Prove, ms | Ratio | Verify, ms | Ratio | Proof, bytes |");
    println!("|--:|---|--:|--:|--:|--:|--:|");
    compare(2048, &[ours::dorian, vega_folding::measure, vega::measure, spartan::measure]);
    compare(64, &[ours::mirage, ours::groth16, groth16::measure]);
}
