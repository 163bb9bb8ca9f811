//! The plain twins of the prover's fast paths: dense vectors, no integers, no templates.

use ark_ff::{AdditiveGroup, Field};
use heirloom_curves::fields::P256Base as F;
use heirloom_curves::{decode_scalar, random_scalars};
use heirloom_r1cs::{Round, Witness};

use super::privacy::Programmed;
use super::*;
use crate::channel::Sender;
use crate::claim::Claim;
use crate::eq::{dot, eq_at};
use crate::{inner, outer};

/// `a`, `b` and `c` at every index of the sum-check, from the flattened circuit.
fn dense_sides(dorian: &Dorian<T256>, witness: &Witness<F>) -> Vec<[F; 3]> {
    let flat = dorian.circuit().flatten();
    let z = flat.assignment(witness, Round::One);
    let mut rows =
        flat.rows().map(|row| row.map(|side| side.iter().map(|&(at, x)| z[at] * x).sum()));
    let mut dense = vec![[F::ZERO; 3]; 1 << dorian.layout.outer_rounds];
    let mut regions: Vec<_> = dorian.layout.regions.iter().collect();
    regions.sort_by_key(|region| region.block);
    for region in regions {
        for instance in 0..region.instances {
            let own: Vec<_> = rows.by_ref().take(region.placed_rows().count()).collect();
            region
                .placed_rows()
                .for_each(|(place, row)| dense[region.start(instance) + place] = own[row]);
        }
    }
    dense
}

#[test]
fn the_outer_sum_check_and_the_functional_match_their_dense_twins() {
    for shape in Shape::ALL {
        let chain = Chain::<T256>::new(shape);
        let (dorian, layout, public) = (&chain.dorian, &chain.dorian.layout, chain.public_inputs());
        let challenges = random_scalars::<F>(dorian.circuit().challenges());
        let witness = chain.inputs(5).solve().unwrap().complete(&challenges).unwrap();
        let (tau, no_pads) =
            (random_scalars::<F>(layout.outer_rounds), vec![F::ZERO; layout.pads()]);
        let mut oracle = Programmed(transcript());
        let mut channel = Sender::open::<T256>(&mut oracle, dorian.circuit(), &public, Vec::new());
        let rows = (layout, dorian.programs());
        let (point, sides) =
            outer::prove(&mut channel, &mut Claim::zero(), &no_pads, &tau, rows, &witness);
        let sent: Vec<F> = channel.bytes.as_chunks().0.iter().filter_map(decode_scalar).collect();

        let mut dense = dense_sides(dorian, &witness);
        for (round, &r) in point.iter().enumerate() {
            let at = |x: F| -> Vec<[F; 3]> {
                dense
                    .chunks(2)
                    .map(|pair| [0, 1, 2].map(|k| pair[0][k] + x * (pair[1][k] - pair[0][k])))
                    .collect()
            };
            let t = |x: F| -> F {
                let rows = at(x).into_iter().enumerate();
                rows.map(|(rest, [a, b, c])| eq_at(&tau[round + 1..], rest) * (a * b - c)).sum()
            };
            let (c1, c2) = (sent[2 * round], sent[2 * round + 1]);
            let at_zero = t(F::ZERO);
            assert_eq!(
                [t(F::ONE) - at_zero, t(-F::ONE) - at_zero],
                [c2 + c1, c2 - c1],
                "{shape:?}"
            );
            dense = at(r);
        }
        assert_eq!(dense, [sides]);

        let rho = F::from(77);
        let functional = dorian.functional(&point, rho, &public, &challenges);
        let folded = inner::fold_instances(layout, &witness, &functional.instances);
        let combined = sides[0] + rho * (sides[1] + rho * sides[2]);
        assert_eq!(functional.constant + dot(&functional.matrix, &folded), combined);
    }
}

#[test]
fn row_commitments_match_a_sum_of_scalar_multiplications() {
    let chain = Chain::<T256>::new(Shape::FULL);
    let (dorian, layout) = (&chain.dorian, &chain.dorian.layout);
    let witness = dorian.circuit().simulate(chain.inputs(5)).unwrap();
    for round in [Round::Zero, Round::One] {
        let mut plain: Vec<<T256 as Group>::Point> = Vec::new();
        for segment in layout.segments_of(round) {
            for values in witness.instances(segment.block) {
                plain.extend(segment.slots.chunks(layout.width).map(|slots| {
                    let terms = slots.iter().zip(&dorian.generators().columns);
                    let value = |slot: u32| values.at(slot as usize).to_field();
                    terms
                        .map(|(&slot, &base)| T256::mul_vartime(&base.into(), &value(slot)))
                        .sum::<<T256 as Group>::Point>()
                }));
            }
        }
        assert_eq!(*dorian.commit_vartime(&witness, round, None), plain);
    }
}

#[test]
fn every_layout_keeps_an_empty_row_to_pin_the_product_of_the_pads() {
    for rows in [0, 15, 16, 17, 31, 32, 64] {
        let mut b = heirloom_r1cs::Builder::<F>::new();
        let x = b.secret("x", heirloom_r1cs::Size::Full);
        (0..rows).for_each(|_| b.enforce("row", x, x, x));
        assert!(1 << Dorian::<T256>::new(b.finish().unwrap()).layout.outer_rounds > rows);
    }
}
