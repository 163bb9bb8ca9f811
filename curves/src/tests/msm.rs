use ark_ff::{AdditiveGroup, Field};
use rand_chacha::rand_core::RngCore;

use super::{edge_values, plain_mul, rng, seeded};
use crate::{
    Ed25519, FixedBaseTable, Group, P256, Ristretto, SubsetTable, T256, T25519, msm_small_vartime,
    msm_vartime,
};

super::suite!(groups: [
    full_width_sums_match_the_plain_sum,
    small_sums_match_the_plain_sum,
    subset_sums_match_the_plain_sum,
    fixed_base_products_match_double_and_add,
]);

/// Bases with known logarithms, so that the plain sum is one inner product and one double-and-add.
struct Bases<G: Group> {
    logarithms: Vec<G::Scalar>,
    points: Vec<G::Affine>,
}

impl<G: Group> Bases<G> {
    /// Draws from `pool` at random. Decoding moves some bases to another of their representatives.
    fn drawn(pool: &[G::Scalar], count: usize) -> Self {
        let recode =
            |k| G::decode(&super::encoded::<G>(plain_mul::<G>(G::generator(), k))).unwrap();
        let (points, mut rng): (Vec<_>, _) = (pool.iter().map(recode).collect(), rng());
        let picks = (0..count).map(|_| rng.next_u32() as usize % pool.len());
        let (logarithms, points) = picks.map(|i| (pool[i], points[i])).unzip();
        Self { logarithms, points }
    }

    /// Unrelated bases; repeated, opposite and identity bases; and one base throughout.
    fn kinds(count: usize) -> [Self; 3] {
        [
            Self::drawn(&seeded(count.min(200) + 1), count),
            Self::drawn(&[-2, -1, 0, 1, 2, 3].map(G::Scalar::from), count),
            Self::drawn(&[G::Scalar::ONE], count),
        ]
    }

    fn plain_sum(&self, scalars: impl IntoIterator<Item = G::Scalar>) -> G::Point {
        let logarithm = self.logarithms.iter().zip(scalars).map(|(a, b)| b * a).sum();
        plain_mul::<G>(G::generator(), &logarithm)
    }
}

/// Work is cut differently for each number of threads.
fn on_one_and_three_threads(check: impl Fn() + Sync) {
    for threads in [1, 3] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&check);
    }
}

fn full_width_sums_match_the_plain_sum<G: Group>() {
    for count in [0, 1, 2, 11, 12, 70, 300] {
        let random = seeded::<G::Scalar>(count);
        let edges = edge_values().into_iter().cycle().take(count).collect();
        let sparse =
            random.iter().enumerate().map(|(i, k)| *k * G::Scalar::from(i % 2 == 0)).collect();
        let equal = vec![seeded(1)[0]; count];
        let cases = [random, edges, sparse, equal, vec![G::Scalar::ZERO; count]];
        for bases in Bases::<G>::kinds(count) {
            on_one_and_three_threads(|| {
                for scalars in &cases {
                    let expected = bases.plain_sum(scalars.clone());
                    assert_eq!(msm_vartime::<G>(&bases.points, scalars), expected);
                }
            });
        }
    }
}

fn small_sums_match_the_plain_sum<G: Group>() {
    for count in [0, 3, 40, 1024, 5000] {
        let mut rng = rng();
        let of_length = |bits| (0..count).map(|_| rng.next_u64() as i64 >> (64 - bits)).collect();
        let mut cases: Vec<Vec<i64>> = [1, 2, 8, 9, 33, 64].map(of_length).into();
        cases.push([i64::MIN, i64::MAX, 0, -1, 1].into_iter().cycle().take(count).collect());
        cases.push(vec![255; count]);
        for bases in Bases::<G>::kinds(count) {
            on_one_and_three_threads(|| {
                for scalars in &cases {
                    let expected = bases.plain_sum(scalars.iter().map(|&k| k.into()));
                    assert_eq!(msm_small_vartime::<G>(&bases.points, scalars), expected);
                }
            });
        }
    }
}

fn subset_sums_match_the_plain_sum<G: Group>() {
    for (count, rows) in [(1usize, 4), (8, 0), (13, 30), (1024, 40)] {
        let width = count.div_ceil(8);
        let mut bytes = vec![0; width * rows];
        rng().fill_bytes(&mut bytes);
        bytes.extend([0, 0xff, 0].into_iter().flat_map(|byte| vec![byte; width]));
        for bases in Bases::<G>::kinds(count) {
            let sum = |row: &[u8]| {
                bases.plain_sum(
                    (0..count).map(|i| (row.get(i / 8).unwrap_or(&0) >> (i % 8) & 1).into()),
                )
            };
            let rows = Vec::from_iter(bytes.chunks(width).chain([&[][..], &bytes[..width / 2]]));
            let expected: Vec<_> = rows.iter().copied().map(sum).collect();
            on_one_and_three_threads(|| {
                assert_eq!(SubsetTable::<G>::new(&bases.points).sum_rows_vartime(&rows), expected);
            });
        }
    }
    assert!(SubsetTable::<G>::new(&[]).sum_rows_vartime(&[]).is_empty());
}

fn fixed_base_products_match_double_and_add<G: Group>() {
    let scalars = [edge_values::<G::Scalar>(), seeded(150)].concat();
    for base in [G::hash_to_group_vartime(b"fixed", 0).into(), G::identity()] {
        let table = FixedBaseTable::<G>::new(&G::normalize(&[base])[0]);
        let expected: Vec<_> = scalars.iter().map(|k| plain_mul::<G>(base, k)).collect();
        assert_eq!(scalars.iter().map(|k| table.mul_vartime(k)).collect::<Vec<_>>(), expected);
        on_one_and_three_threads(|| {
            for count in [0, 3, scalars.len()] {
                assert_eq!(table.mul_many_vartime(&scalars[..count]), expected[..count]);
            }
        });
    }
}

#[test]
fn a_sum_too_large_to_sort_at_once_matches_the_plain_sum() {
    let (bases, scalars) = (Bases::<T256>::drawn(&seeded(100), 20_000), seeded(20_000));
    assert_eq!(msm_vartime::<T256>(&bases.points, &scalars), bases.plain_sum(scalars));
}

#[test]
#[should_panic(expected = "one scalar for each base")]
fn a_missing_scalar_is_not_ignored() {
    msm_vartime::<T256>(&T256::normalize(&[T256::generator()]), &[]);
}

#[test]
#[should_panic(expected = "the rows must fit")]
fn a_byte_past_the_bases_is_not_ignored() {
    SubsetTable::<T256>::new(&T256::normalize(&[T256::generator(); 9]))
        .sum_rows_vartime(&[&[1; 3]]);
}
