use ark_ff::Field;
use heirloom_curves::fields::P256Base as F;
use heirloom_lookups::{Costs, Lookups, finish};
use heirloom_r1cs::{Builder, Circuit, Size, Var};

use crate::{Depth, Report, SearchError, search};

fn report(circuit: &Circuit<F>, given: &[(Var<F>, i64)]) -> Report<F> {
    let mut inputs = circuit.inputs();
    given.iter().for_each(|&(var, value)| inputs.set(var, value));
    search(circuit, &inputs, Depth::Full).unwrap()
}

#[test]
fn a_second_square_root_is_found_by_a_change() {
    let mut b = Builder::<F>::new();
    let (root, square) = (b.secret("root", Size::Full), b.public("square"));
    b.enforce("is the square", root, root, square);
    let report = report(&b.finish().unwrap(), &[(root, 3), (square, 9)]);
    assert!(report.directions.is_empty());
    assert_eq!(Vec::from_iter(report.free()), ["root"]);
}

#[test]
fn values_that_move_only_together_are_found_as_a_direction() {
    let mut b = Builder::<F>::new();
    let [x, y, z, w] = ["x", "y", "z", "w"].map(|name| b.secret(name, Size::Full));
    b.enforce("product", x, y, 12);
    b.enforce_equal("sum", z + w, 3);
    b.enforce_equal("difference", z - w, 1);
    let report = report(&b.finish().unwrap(), &[(x, 3), (y, 4), (z, 2), (w, 1)]);
    assert!(report.changes.survivors.is_empty());
    assert_eq!(Vec::from_iter(report.free()), ["x", "y"]);
}

#[test]
fn a_slope_between_equal_points_is_found() {
    let mut b = Builder::<F>::new();
    let (rise, run) = (b.public("rise"), b.public("run"));
    let slope = b.witness("slope", Size::Full);
    b.hint(move |frame| {
        let inverse = frame.field(run).inverse().unwrap_or_default();
        frame.set_field(slope, frame.field(rise) * inverse);
    });
    b.enforce("slope", slope, run, rise);
    let circuit = b.finish().unwrap();
    assert!(report(&circuit, &[(rise, 6), (run, 3)]).free().is_empty());
    assert_eq!(Vec::from_iter(report(&circuit, &[(rise, 0), (run, 0)]).free()), ["slope"]);
}

/// `number = high·256 + low`, with range checks on the limbs that are named.
fn split(checked: &[&str], costs: &Costs) -> Report<F> {
    let mut b = Builder::<F>::new();
    let number = b.public("number");
    let mut limbs = Vec::new();
    let template = b.template("split", |b| {
        let number = b.input("number", Size::Small(16));
        for (name, shift) in [("low", 0), ("high", 8)] {
            let limb = b.witness(name, Size::Small(8));
            b.hint(move |frame| frame.set(limb, frame.int(number) >> shift & 255));
            if checked.contains(&name) {
                b.range_check(name, limb, 8);
            }
            limbs.push(limb);
        }
        b.enforce_equal("recomposes", limbs[1] * 256 + limbs[0], number);
    });
    for _ in 0..40 {
        b.call(template, &[number.into()]);
    }
    report(&finish(b, costs).unwrap().0, &[(number, 0x1234)])
}

#[test]
fn missing_range_checks_are_found_and_present_ones_are_trusted() {
    for costs in [Costs::ROWS, Costs::BITS_ONLY] {
        assert!(split(&["low", "high"], &costs).free().is_empty());
        assert_eq!(Vec::from_iter(split(&[], &costs).free()), ["split/high", "split/low"]);
    }
}

#[test]
fn only_a_redundant_family_can_be_deleted_unnoticed() {
    let mut b = Builder::<F>::new();
    let (x, square) = (b.secret("x", Size::Full), b.public("square"));
    b.enforce_equal("is three", x, 3);
    b.enforce("is a root", x, x, square);
    b.product("cube", Size::Full, x, square);
    let report = report(&b.finish().unwrap(), &[(x, 3), (square, 9)]);
    assert_eq!(report.unnoticed(), ["is a root"]);
}

#[test]
fn a_missing_row_is_found_even_where_a_later_row_objects() {
    for has_row in [true, false] {
        let mut b = Builder::<F>::new();
        let (x, copy) = (b.public("x"), b.witness("copy", Size::Full));
        b.hint(move |frame| frame.set_field(copy, frame.field(x)));
        if has_row {
            b.enforce_equal("copies", copy, x);
        }
        let triple = b.product("triple", Size::Full, copy, 3);
        b.enforce_equal("is nine", triple, 9);
        let report = report(&b.finish().unwrap(), &[(x, 3)]);
        assert!(report.free().is_empty());
        assert_eq!(Vec::from_iter(report.chosen()), if has_row { vec![] } else { vec!["copy"] });
        assert!(!report.unnoticed().contains(&"copies"));
    }
}

#[test]
fn a_witness_that_fails_is_not_searched_around() {
    let mut b = Builder::<F>::new();
    let x = b.secret("x", Size::Full);
    b.enforce_equal("is three", x, 3);
    let circuit = b.finish().unwrap();
    let mut inputs = circuit.inputs();
    inputs.set(x, 4);
    let outcome = search(&circuit, &inputs, Depth::Quick);
    assert!(matches!(outcome, Err(SearchError::Unsatisfied(path)) if path == "is three"));
}
