//! The curve's gadgets leave the prover no choice. `docs/arguments/testing.md` has the table.

use heirloom_curves::fields::P256Base as F;
use heirloom_probe::Determination;
use heirloom_probe::Method::{Cvc5, Propagation};
use heirloom_r1cs::{Bit, Builder};
use num_bigint::BigUint;

use super::point::Distinct;
use super::*;
use crate::ecdsa::native::P256;

const GIVEN: &[&str] = &["given"];

fn written<T>(gadget: impl FnOnce(&mut Builder<F>) -> T) -> Determination<F> {
    let mut b = Builder::new();
    gadget(&mut b);
    Determination::new(&b.finish().unwrap())
}

fn any_pair(b: &mut Builder<F>) -> Point<P256> {
    Point::trusted(b.public("x"), b.public("y"))
}

/// As every point of odd order is.
fn off_the_axis(b: &mut Builder<F>) -> Point<P256> {
    let own = any_pair(b);
    b.enforce_nonzero("given", own.y());
    own
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_on_a_checked_addition() {
    let own = written(|b| {
        let (p, q) = (any_pair(b), any_pair(b));
        p.add(b, &q)
    });
    own.assert(Cvc5, GIVEN, &[]);
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_on_a_doubling() {
    written(|b| off_the_axis(b).double(b)).assert(Cvc5, GIVEN, &[]);
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_finds_the_slope_that_an_unchecked_addition_leaves_free() {
    let own = written(|b| {
        let (p, q) = (any_pair(b), any_pair(b));
        p.add_with(b, &q, Distinct::Argued)
    });
    let failure = std::panic::catch_unwind(|| own.assert(Cvc5, GIVEN, &[])).unwrap_err();
    assert!(failure.downcast_ref::<String>().unwrap().contains("a second solution"));
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_on_a_checked_step_of_a_ladder() {
    let own = written(|b| {
        let (p, q) = (off_the_axis(b), any_pair(b));
        p.double_and_add(b, &q, Distinct::Enforced)
    });
    own.assert(Cvc5, GIVEN, &[]);
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_on_a_ladders_choice_of_term() {
    let own = written(|b| {
        let (p, q, [j, k]) = (any_pair(b), any_pair(b), [b.bit("given"), b.bit("given")]);
        let opposite = xor(b, j, k);
        p.or(b, opposite, &q).signed(b, j)
    });
    own.assert(Cvc5, GIVEN, &[]);
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_on_the_multiplexer() {
    let own = written(|b| {
        let index = b.bits("given", 4);
        Multiplexer::new(b, &index)
    });
    own.assert(Cvc5, GIVEN, &[]);
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_on_the_flags_of_a_bound() {
    let own = written(|b| {
        let bits = b.bits("given", 8);
        enforce_below(b, "below", Bit::constant(true), &bits, &BigUint::from(0b1101_0110u8))
    });
    own.assert(Cvc5, GIVEN, &["below"]);
}

#[test]
fn the_flags_of_a_scalars_bound() {
    let order = <<P256 as heirloom_curves::Curve>::Exponent as PrimeField>::MODULUS.into();
    let own = written(|b| {
        let bits = b.bits("given", 256);
        enforce_below(b, "below", Bit::constant(true), &bits, &order)
    });
    own.assert(Propagation, GIVEN, &["below"]);
}
