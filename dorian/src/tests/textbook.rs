//! The plain twins of the prover's fast paths: dense vectors, no integers, no templates.

use ark_ff::{AdditiveGroup, Field};
use heirloom_curves::fields::P256Base as F;
use heirloom_curves::random_scalars;
use heirloom_r1cs::{Round, Witness};

use super::*;
use crate::claim::{SIDES, side_weights};
use crate::eq::{dot, eq_table};
use crate::outer::{GATE_ROUNDS, GATE_SCALE, gate_tau};
use crate::{inner, outer};

/// Every side at every index of the sum-check.
pub(super) struct Dense(pub(super) Vec<[F; SIDES]>);

impl Dense {
    /// From the flattened circuit. It has the true `c`, and operands that need not be bits.
    pub(super) fn new(dorian: &Dorian<T256>, witness: &Witness<F>) -> Self {
        let flat = dorian.circuit().flatten();
        let z = flat.assignment(witness, Round::One);
        let lanes =
            |(row, products): (heirloom_r1cs::FlatRow<F>, Vec<heirloom_r1cs::FlatProduct>)| {
                let [a, b, c] = row.map(|side| side.iter().map(|&(at, x)| z[at] * x).sum());
                let sign =
                    |column: Option<usize>| F::ONE - column.map_or(F::ZERO, |at| z[at]).double();
                std::array::from_fn::<_, { 1 << GATE_ROUNDS }, _>(|lane| {
                    let [x, y, z] =
                        products.get(lane).map_or([F::ZERO; 3], |(_, operation, columns)| {
                            operation.factors(columns.map(sign), F::ONE)
                        });
                    [a, b, c, x, y, z]
                })
            };
        let mut rows = flat.rows().zip(flat.products()).map(lanes);
        let mut dense = vec![[[F::ZERO; SIDES]; 1 << GATE_ROUNDS]; 1 << dorian.layout.outer_rounds];
        let mut regions: Vec<_> = dorian.layout.regions.iter().collect();
        regions.sort_by_key(|region| region.block);
        for region in &regions {
            for instance in 0..region.instances {
                let own: Vec<_> = rows.by_ref().take(region.placed_rows().count()).collect();
                region
                    .placed_rows()
                    .for_each(|(place, row)| dense[region.start(instance) + place] = own[row]);
            }
        }
        for factor in 0..3 {
            let row = &mut dense[regions[0].start(0) + regions[0].spare_start() + factor];
            row.iter_mut().for_each(|sides| sides[3 + factor] = F::ONE);
        }
        Self(dense.concat())
    }

    pub(super) fn bind(&self, r: F) -> Self {
        let line = |pair: &[[F; SIDES]]| {
            std::array::from_fn(|k| pair[0][k] + r * (pair[1][k] - pair[0][k]))
        };
        Self(self.0.chunks(2).map(line).collect())
    }

    /// `c₀`, `c₂` and `c₃` of a round, with `extra` added to each row's value.
    pub(super) fn polynomial(&self, tau: &[F], extra: impl Fn([F; SIDES]) -> F) -> [F; 3] {
        let weights = eq_table(tau, F::ONE, self.0.len() / 2);
        let [t0, t1, minus, t2] = [0, 1, -1, 2].map(|at| {
            let value = |&sides: &[F; SIDES]| {
                let [a, b, c, x, y, z] = sides;
                a * b - c + F::from(GATE_SCALE) * x * y * z + extra(sides)
            };
            dot(&weights, &Vec::from_iter(self.bind(F::from(at)).0.iter().map(value)))
        });
        [t0, (t1 + minus) / F::from(2) - t0, (t2 - minus + (t0 - t1) * F::from(3)) / F::from(6)]
    }
}

#[test]
fn the_outer_sum_check_and_the_functional_match_their_dense_twins() {
    for shape in &Shape::ALL[..4] {
        let chain = Chain::<T256>::new(Shape { rounds: shape.rounds.min(3), ..*shape });
        let (dorian, layout, public) = (&chain.dorian, &chain.dorian.layout, chain.public_inputs());
        let challenges = random_scalars::<F>(dorian.circuit().challenges());
        let witness = chain.inputs(5).solve().unwrap().complete(&challenges).unwrap();
        let tau = [&gate_tau()[..], &random_scalars::<F>(layout.outer_rounds)].concat();
        let (mut dense, mut point) = (Dense::new(dorian, &witness), Vec::new());
        let rows = (dorian.circuit(), layout, dorian.programs());
        let sides = outer::prove(rows, &witness, &tau[GATE_ROUNDS..], |own, known| {
            let (round, r) = (point.len(), random_scalars::<F>(1)[0]);
            let plain = dense.polynomial(&tau[round + 1..], |_| F::ZERO);
            assert_eq!((own, known), (tau[round], plain), "{shape:?}, round {round}");
            dense = dense.bind(r);
            point.push(r);
            r
        });
        assert_eq!(dense.0, [sides]);

        let rho = F::from(77);
        let functional = dorian.functional(&point, rho, &public, &challenges);
        let folded = inner::fold_instances(layout, &witness, &functional.instances);
        let combined = dot(&side_weights(rho), &sides);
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
fn every_layout_keeps_four_places_to_pin_the_products_of_the_pads() {
    for rows in [0, 12, 13, 16, 28, 29, 64] {
        let mut b = heirloom_r1cs::Builder::<F>::new();
        let x = b.secret("x", heirloom_r1cs::Size::Full);
        (0..rows).for_each(|_| b.enforce("row", x, x, x));
        assert!(1 << Dorian::<T256>::new(b.finish().unwrap()).layout.outer_rounds >= rows + 4);
    }
}
