//! Whether the time of a presentation or a ring signature tells two holders apart.
//!
//! `cargo bench --bench timing -- [--turns N] [--phases] [NAME...]` follows dudect (Reparaz, Balasch
//! and Verbauwhede): two inputs that differ as much as they can are timed in a random order, and a
//! t-test asks whether their times differ. Here each turn times both, so the machine's drift cancels.

#![allow(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

mod holders;
mod issuer;
mod members;
#[allow(dead_code, reason = "the command uses the rest")]
#[path = "../../apps/cli/support/signer.rs"]
mod signer;
#[allow(dead_code, reason = "the command uses the rest")]
#[path = "../../apps/cli/support/spans.rs"]
mod spans;

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;

/// dudect's.
const THRESHOLD: f64 = 4.5;
/// The share of the turns at each end that an interruption may have spoilt.
const TRIMMED: f64 = 0.1;
const WHOLE: &str = "whole";
/// The share of the time that each pair's turns must be enough to show. The control is so much slower.
const RESOLUTION: f64 = 0.05;
/// The share of the time beyond which a difference fails the run. A smaller one is still reported.
const TOLERATED: f64 = 0.02;
const CONTROL: &str = "control: a planted 5%";

/// All that one holder does, from its files to the bytes that it sends.
type Work = Box<dyn Fn() -> Vec<u8>>;
type Pair = (&'static str, fn() -> [Work; 2]);

#[derive(Parser)]
struct Args {
    /// Only the pairs whose names contain one of these
    names: Vec<String>,
    /// How often to time each holder
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(10..))]
    turns: u16,
    /// Compare each phase too
    #[arg(long)]
    phases: bool,
    /// `cargo test --benches` leaves it out.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let (args, mut has_passed) = (Args::parse(), true);
    if !args.bench {
        return ExitCode::SUCCESS;
    }
    if args.phases {
        spans::follow();
    }
    println!(
        "| Pair | Time | The second takes longer by | t | Told apart |\n|---|--:|--:|--:|---|"
    );
    let is_chosen =
        |pair: &Pair| args.names.is_empty() || args.names.iter().any(|own| pair.0.contains(own));
    let pairs = Vec::from_iter(holders::PAIRS.into_iter().chain(members::PAIRS).filter(is_chosen));
    assert!(!pairs.is_empty(), "no pair has such a name");
    for (name, pair) in [(CONTROL, planted as fn() -> _)].into_iter().chain(pairs) {
        let mut phases = take_turns(&pair(), args.turns);
        has_passed &= report(name, &phases.remove(WHOLE).unwrap()) == Some(name == CONTROL);
        for (phase, turns) in phases {
            report(&format!("  {phase}"), &turns);
        }
    }
    if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn planted() -> [Work; 2] {
    let [plain, same] = holders::twins();
    let slower = move || {
        let (start, bytes) = (Instant::now(), same());
        let end = start.elapsed().mul_f64(1.0 + RESOLUTION);
        while start.elapsed() < end {}
        bytes
    };
    [plain, Box::new(slower)]
}

/// For the whole and each phase, both holders' milliseconds in each turn.
fn take_turns(pair: &[Work; 2], turns: u16) -> BTreeMap<&'static str, Vec<[f64; 2]>> {
    assert_eq!(pair[0]().len(), pair[1]().len(), "their lengths tell them apart");
    spans::take_times();
    let mut phases = BTreeMap::new();
    for turn in 0..turns.into() {
        let first = getrandom::u32().unwrap() as usize % 2;
        for holder in [first, 1 - first] {
            let start = Instant::now();
            std::hint::black_box(pair[holder]());
            for (phase, time) in [(WHOLE, start.elapsed())].into_iter().chain(spans::take_times()) {
                let all = phases.entry(phase).or_insert_with(|| vec![[0.0; 2]; turns.into()]);
                all[turn][holder] = time.as_secs_f64() * 1e3;
            }
        }
    }
    phases
}

/// Prints a row, and says whether the holders differ by too much, unless the turns were too few to say.
fn report(name: &str, turns: &[[f64; 2]]) -> Option<bool> {
    let (time, _) = trimmed_mean(turns.iter().map(|own| own[0]));
    let (difference, error) = trimmed_mean(turns.iter().map(|own| own[1] - own[0]));
    let (t, margin) = (difference / error, 1.96 * error);
    let (is_too_much, verdict) = match t.abs() > THRESHOLD {
        true => (Some(difference.abs() > TOLERATED * time), "**Yes**"),
        false if THRESHOLD * error < RESOLUTION * time => (Some(false), "No"),
        false => (None, "Too few turns"),
    };
    println!("| {name} | {time:.0} ms | {difference:.2} ± {margin:.2} ms | {t:.1} | {verdict} |");
    is_too_much
}

/// With its standard error, which Tukey and McLaughlin take from the winsorised sample.
fn trimmed_mean(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let cut = (values.len() as f64 * TRIMMED) as usize;
    let kept = &values[cut..values.len() - cut];
    let winsorised =
        Vec::from_iter(values.iter().map(|own| own.clamp(kept[0], kept[kept.len() - 1])));
    let centre = mean(&winsorised);
    let squares: f64 = winsorised.iter().map(|own| (own - centre).powi(2)).sum();
    (mean(kept), (squares / (kept.len() * (kept.len() - 1)) as f64).sqrt())
}
