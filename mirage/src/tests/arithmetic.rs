//! Each fast path against arkworks' plain one.

use ark_bls12_381::{g1, g2};
use ark_ec::VariableBaseMSM;
use ark_ec::short_weierstrass::Projective;
use ark_ff::{Field, PrimeField};

use super::scalars;
use crate::Fr;
use crate::fixed_base::FixedBase;
use crate::group::Curve;
use crate::msm::msm_vartime;
use crate::setup::hide;

/// Both signs on each side of every class's boundary, and the middle of the field.
fn edges() -> Vec<Fr> {
    let powers = [0, 1, 8, 16, 32, 64, 128, 253].map(|bits| Fr::from(2).pow([bits]));
    let half = Fr::from_bigint(Fr::MODULUS_MINUS_ONE_DIV_TWO).unwrap();
    powers.into_iter().chain([half]).flat_map(|x| [x, -x, x - Fr::ONE, Fr::ONE - x]).collect()
}

fn sums_agree<C: Curve>(count: usize) {
    let mut values: Vec<Fr> = edges().into_iter().cycle().take(count).collect();
    values.extend(scalars(count));
    // Equal points, opposite points and the identity all occur.
    let logs: Vec<Fr> = (0..2 * count as i64).map(|i| (i % 101 - 50).into()).collect();
    let points = FixedBase::<C>::new(1).multiples_vartime(&logs, &mut |_| ());
    let parts = [(&points[..count], &values[..count]), (&points[count..], &values[count..])];
    assert_eq!(msm_vartime(&parts), Projective::msm(&points, &values).unwrap());
}

#[test]
fn sums_by_class_match_arkworks() {
    [0, 1, 5, 36, 1100].into_iter().for_each(sums_agree::<g1::Config>);
    [1, 200].into_iter().for_each(sums_agree::<g2::Config>);
}

fn multiples_agree<C: Curve>(uses: usize) {
    let values = [edges(), scalars(10)].concat();
    let plain: Vec<_> = values.iter().map(|&x| C::GENERATOR * x).collect();
    assert_eq!(FixedBase::<C>::new(uses).multiples_vartime(&values, &mut |_| ()), plain);
    assert_eq!(values.iter().map(hide::<C>).collect::<Vec<_>>(), plain);
}

#[test]
fn fixed_base_multiples_match_arkworks() {
    [1, 2000].into_iter().for_each(multiples_agree::<g1::Config>);
    multiples_agree::<g2::Config>(100);
}
