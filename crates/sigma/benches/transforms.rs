//! Fischlin's transform against Fiat-Shamir, and a batch of logarithms against single proofs.
//!
//! Proving ends with bytes and verifying starts from them. Set `RAYON_NUM_THREADS=1`.

#![expect(clippy::unwrap_used, reason = "a failed proof should stop the benchmark")]

use std::time::Duration;

use criterion::Criterion;
use heirloom_curves::{ConstantTimeGroup, P256, Ristretto, random_scalars};
use heirloom_sigma::fischlin::{self, Linear, Logarithms, Statement};
use heirloom_sigma::{Equation, Proof, Relation, Transcript};

const BATCH: usize = 32;

fn transcript() -> Transcript {
    Transcript::new(b"bench")
}

fn verify(statement: &impl Statement, bytes: &[u8]) {
    let proof = fischlin::Proof::from_bytes(bytes, statement.shape()).unwrap();
    statement.verify(&proof, &mut transcript()).unwrap();
}

fn transforms<G: ConstantTimeGroup>(criterion: &mut Criterion) {
    let secrets = random_scalars::<G::Scalar>(BATCH);
    let points = Vec::from_iter(secrets.iter().map(G::mul_generator_secret));
    let relation = |&point| Relation::<G>::new([Equation::new(point, [(0, G::generator())])]);
    let relations = Vec::from_iter(points.iter().map(|point| relation(point).unwrap()));
    let affine = G::normalize(&points);
    let batch = Logarithms::<G>::new(&affine).unwrap();

    let single = |i: usize| Linear::new(&relations[i]).unwrap();
    let prove_single = |i: usize| {
        let statement = single(i);
        let proof = statement.prove(&secrets[i..=i], statement.parameters(), &mut transcript());
        proof.unwrap().to_bytes()
    };
    let prove_singles = || Vec::from_iter((0..BATCH).map(prove_single));
    let prove_batch =
        || batch.prove(&secrets, batch.parameters(), &mut transcript()).unwrap().to_bytes();
    let prove_plain = || relations[0].prove(&secrets[..1], &mut transcript()).unwrap().to_bytes();
    let (plain, singles, batched) = (prove_plain(), prove_singles(), prove_batch());

    let mut group = criterion.benchmark_group(G::NAME);
    let mut bench = |name: &str, work: &dyn Fn()| {
        group.bench_function(name, |bencher| bencher.iter(work));
    };
    bench("Fiat-Shamir/prove", &|| drop(prove_plain()));
    bench("Fiat-Shamir/verify", &|| {
        relations[0].verify(&Proof::from_bytes(&plain, 1).unwrap(), &mut transcript()).unwrap();
    });
    bench("Fischlin/prove", &|| drop(prove_single(0)));
    bench("Fischlin/verify", &|| verify(&single(0), &singles[0]));
    bench("32 singles/prove", &|| drop(prove_singles()));
    bench("32 singles/verify", &|| (0..BATCH).for_each(|i| verify(&single(i), &singles[i])));
    bench("batch of 32/prove", &|| drop(prove_batch()));
    bench("batch of 32/verify", &|| verify(&batch, &batched));
    group.finish();
}

fn main() {
    let second = Duration::from_secs(1);
    let criterion = Criterion::default().warm_up_time(second / 2).measurement_time(2 * second);
    let mut criterion = criterion.sample_size(20).configure_from_args();
    transforms::<Ristretto>(&mut criterion);
    transforms::<P256>(&mut criterion);
    criterion.final_summary();
}
