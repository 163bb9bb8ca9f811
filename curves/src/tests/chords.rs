//! Both ways of completing a batch of additions, whichever of them this processor would choose.

use ark_ff::{Field, Zero};

use super::operands;
use crate::msm::adder::{Chord, complete};
use crate::{Affine, Ed25519, Group, P256, Ristretto, T256, T25519};

super::suite!(groups: [batches_match_the_chord_formula_on_extreme_coordinates]);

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

        #[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
        {
            let mut sums = points.clone();
            if crate::x86_64::try_complete(&chords, &mut sums) {
                assert_eq!(coordinates(&sums), expected);
            }
        }
        let mut sums = points;
        complete(&mut chords, &mut sums);
        assert_eq!(coordinates(&sums), expected);
    }
}
