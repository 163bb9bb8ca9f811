//! Both ways of each batched routine, whichever of them this processor would choose.

use ark_ff::{Field, PrimeField, Zero};

use super::operands;
use crate::cubic::one_by_one;
use crate::msm::adder::{Chord, complete};
use crate::{Affine, CubicTerm, Ed25519, Group, P256, Ristretto, T256, T25519, sum_of_cubics};

super::suite!(groups: [batches_match_the_chord_formula_on_extreme_coordinates, cubic_sums_match_their_polynomial, powers_and_hashes_match_those_taken_singly]);

/// The harness hides what `eprintln` prints, but not this.
fn report_unless(has_run: bool, routine: &str) {
    use std::io::Write;
    if !has_run {
        writeln!(std::io::stderr(), "NOT RUN: the AVX-512 twin of {routine}").unwrap();
    }
}

fn powers_and_hashes_match_those_taken_singly<G: Group>() {
    let (values, exponent): (Vec<G::Base>, _) = (operands(), G::Base::MODULUS >> 2);
    let singly = Vec::from_iter(values.iter().map(|value| value.pow(exponent)));
    for count in [0, 1, 2, 3, 9, values.len()] {
        assert_eq!(crate::fields::vartime::powers(&values[..count], exponent), singly[..count]);
    }
    let indices = [0, 1, 2, 77, 5];
    let hashes = indices.map(|index| G::hash_to_group_vartime(b"test", index));
    assert_eq!(G::hash_many_vartime(b"test", &indices), hashes);
    report_unless(has_vectors::<G>(), "powers");
}

fn has_vectors<G: Group>() -> bool {
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
    return crate::x86_64::try_sum_of_cubics::<G::Scalar>(&[]).is_some();
    #[cfg(not(all(target_arch = "x86_64", target_pointer_width = "64")))]
    false
}

fn cubic_sums_match_their_polynomial<G: Group>() {
    let values: Vec<G::Scalar> = operands();
    for count in [0, 7, 8, 3001] {
        let term = |i: usize| {
            let value = |k: usize| values[(i * (k + 1) + i / values.len() * k * k) % values.len()];
            ([[0, 1, 2].map(value), [3, 4, 5].map(value)], value(6))
        };
        let terms = Vec::from_iter((0..count).map(term));
        let [t0, t1, minus, t2] = [0, 1, -1, 2].map(|at| {
            let factor = |low, high| low + G::Scalar::from(at) * (high - low);
            let product = |([low, high], weight): &CubicTerm<G::Scalar>| {
                (0..3).map(|k| factor(low[k], high[k])).product::<G::Scalar>() * weight
            };
            terms.iter().map(product).sum::<G::Scalar>()
        });
        let [two, three, six] = [2, 3, 6].map(G::Scalar::from);
        let expected = [t0, (t1 + minus) / two - t0, (t2 - minus + (t0 - t1) * three) / six];
        assert_eq!([one_by_one(&terms), sum_of_cubics(&terms)], [expected; 2]);
    }
    report_unless(has_vectors::<G>(), "cubic sums");
}

/// The formula is an identity in the field, so the points need not be on the curve.
fn batches_match_the_chord_formula_on_extreme_coordinates<G: Group>() {
    let values: Vec<G::Base> = operands();
    let value = |i: usize, stride: usize| values[(i + i / values.len() * stride) % values.len()];
    for count in [1, 7, 8, 9, 5003] {
        let points: Vec<Affine<G>> =
            (0..2 * count).map(|i| Affine { x: value(i, 1), y: value(i + 1, 7) }).collect();
        let mut chords: Vec<_> = (0..count)
            .map(|i| Chord {
                target: i,
                source: count + i,
                rise: value(i, 3),
                run: value(i + 2, 5),
            })
            .filter(|chord| !chord.run.is_zero())
            .collect();
        let coordinates =
            |points: &[Affine<G>]| points.iter().map(|p| (p.x, p.y)).collect::<Vec<_>>();

        let mut expected = coordinates(&points);
        for chord in &chords {
            let (p, q, slope) =
                (points[chord.target], points[chord.source], chord.rise / chord.run);
            let x = slope.square() - p.x - q.x;
            expected[chord.target] = (x, slope * (p.x - x) - p.y);
        }

        let mut sums = points.clone();
        #[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
        let has_run = crate::x86_64::try_complete(&chords, &mut sums);
        #[cfg(not(all(target_arch = "x86_64", target_pointer_width = "64")))]
        let has_run = false;
        assert!(!has_run || coordinates(&sums) == expected);
        report_unless(has_run, "batched additions");
        let mut sums = points;
        complete(&mut chords, &mut sums);
        assert_eq!(coordinates(&sums), expected);
    }
}
