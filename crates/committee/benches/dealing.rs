//! KZG dealing with a threshold of half, against opening one share at a time.
//!
//! Set `RAYON_NUM_THREADS=1`. Opening singly takes the time of `one opening` for each party; the
//! ratio printed at the end is from a sample of 64. Sizes up to 2^16 take some minutes, and run
//! only when the filter is `growth`.

#![expect(clippy::unwrap_used, reason = "a failed dealing should stop the benchmark")]

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use heirloom_committee::protocol::{Ceremony, Kzg, Quorum, ReferenceString};
use heirloom_curves::random_scalars;

const SAMPLE: u32 = 64;

/// The degree is half the number of parties. The string has a spare power, so that the dealer pays
/// for a degree proof.
fn ceremony(parties: u32) -> Ceremony<Kzg> {
    let string = ReferenceString::generate(parties / 2 + 2).unwrap();
    Ceremony::new(Kzg::new(Quorum::new(parties / 2 + 1, parties).unwrap(), &string).unwrap(), b"")
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    black_box(work());
    started.elapsed().as_secs_f64()
}

fn print_ratio(ceremony: &Ceremony<Kzg>, parties: u32) {
    let polynomial = random_scalars(parties as usize / 2 + 1);
    let open = |party| ceremony.scheme().open_vartime(&polynomial, party).unwrap();
    let singly = seconds(|| Vec::from_iter((1..=SAMPLE).map(open))) * f64::from(parties / SAMPLE);
    let dealing = seconds(|| ceremony.deal(1).unwrap());
    let ratio = singly / dealing;
    println!("{parties} parties: dealing {dealing:.2} s, singly about {singly:.0} s, {ratio:.1}x");
}

fn main() {
    if std::env::args().any(|argument| argument == "growth") {
        return (11..=16).for_each(|bits| print_ratio(&ceremony(1 << bits), 1 << bits));
    }
    let parties = 1 << 11;
    let (ceremony, polynomial) = (ceremony(parties), random_scalars(parties as usize / 2 + 1));
    let (dealing, shares) = ceremony.deal(1).unwrap();

    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500));
    let mut criterion = criterion.configure_from_args();
    let mut group = criterion.benchmark_group("KZG for 2048");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("dealing", |bencher| bencher.iter(|| ceremony.deal(1).unwrap()));
    group.bench_function("one opening", |bencher| {
        bencher.iter(|| ceremony.scheme().open_vartime(&polynomial, 2).unwrap());
    });
    group.bench_function("checking a share", |bencher| {
        bencher.iter(|| assert!(ceremony.verify_share(dealing.commitment(), &shares[1])));
    });
    group.finish();
    criterion.final_summary();
    print_ratio(&ceremony, parties);
}
