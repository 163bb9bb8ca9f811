//! The operations that decide a prover's speed, at the sizes a 2 KiB message needs.
//!
//! Set `RAYON_NUM_THREADS=1` for single-core figures.

use std::hint::black_box;
use std::time::Duration;

use ark_ff::{Field, UniformRand};
use criterion::Criterion;
use heirloom_curves::{
    FixedBaseTable, Group, SubsetTable, T256, T25519, msm_small_vartime, msm_vartime,
};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

const BASES: usize = 1024;
const ROWS: usize = 600;

fn kernels<G: Group>(criterion: &mut Criterion) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let derive = || (0..BASES as u64).map(|i| G::hash_to_group_vartime(b"bench", i)).collect();
    let bases: Vec<_> = derive();
    let scalars: Vec<_> = (0..BASES).map(|_| G::Scalar::rand(&mut rng)).collect();
    let small: Vec<_> = (0..BASES).map(|_| i64::from(rng.next_u32())).collect();
    let mut bits = vec![0; ROWS * BASES / 8];
    rng.fill_bytes(&mut bits);
    let mut encoding = Vec::new();
    G::encode(&bases[0], &mut encoding);
    let subsets = SubsetTable::<G>::new(&bases);
    let fixed = FixedBaseTable::<G>::new(&bases[0]);

    let mut group = criterion.benchmark_group(G::NAME);
    macro_rules! bench {
        ($name:literal, $work:expr) => {
            group.bench_function($name, |bencher| bencher.iter(|| $work));
        };
    }
    bench!(
        "scalar/1024 products",
        black_box(&scalars).iter().map(|k| *k * scalars[0]).sum::<G::Scalar>()
    );
    bench!(
        "scalar/1024 inverses",
        black_box(&scalars).iter().filter_map(Field::inverse).sum::<G::Scalar>()
    );
    bench!("point/hash 1024", derive());
    bench!("point/decode", G::decode(black_box(&encoding)));
    bench!("point/multiply", G::mul_vartime(&bases[0].into(), black_box(&scalars[0])));
    bench!("msm/2", msm_vartime::<G>(&bases[..2], &scalars[..2]));
    bench!("msm/1024", msm_vartime::<G>(&bases, &scalars));
    bench!("msm/1024 of 32 bits", msm_small_vartime::<G>(&bases, &small));
    bench!("subset table/build", SubsetTable::<G>::new(&bases));
    bench!(
        "subset table/600 rows",
        subsets.sum_rows_vartime(&Vec::from_iter(bits.chunks(bits.len() / 600)))
    );
    bench!("fixed-base table/build", FixedBaseTable::<G>::new(&bases[0]));
    bench!("fixed-base table/600", fixed.mul_many_vartime(&scalars[..ROWS]));
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    kernels::<T256>(&mut criterion);
    kernels::<T25519>(&mut criterion);
    criterion.final_summary();
}
