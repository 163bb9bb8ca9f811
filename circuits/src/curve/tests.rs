use ark_ff::{Field, PrimeField};
use heirloom_curves::fields::{P256Base as F, P256Scalar as Scalar};
use heirloom_curves::{Affine, Curve as _};
use heirloom_r1cs::{Bit, Builder, Circuit, Inputs};
use num_bigint::BigUint;

use super::point::Distinct;
use super::scalar::{CARRY, LIMB};
use super::*;
use crate::ecdsa::native::P256;

/// The paths of the constraints that fail, each once.
pub(crate) fn broken<F: PrimeField>(circuit: &Circuit<F>, inputs: Inputs<'_, F>) -> Vec<String> {
    let failures = circuit.failures(inputs).unwrap();
    let mut paths: Vec<String> = failures.iter().map(|failure| failure.path().into()).collect();
    paths.sort();
    paths.dedup();
    paths
}

/// Adds two to the first and last wire of each name, and expects the constraint of the same path
/// to fail, or the one that `pinned_by` lists for it.
pub(crate) fn assert_each_kind_is_pinned<F: PrimeField>(
    circuit: &Circuit<F>,
    honest: &Inputs<'_, F>,
    gadgets: &[&str],
    pinned_by: &[(&str, &str)],
) {
    let mut kinds = std::collections::BTreeMap::new();
    for wire in circuit.all_wires() {
        kinds.entry(circuit.name_of(wire)).or_insert([wire; 2])[1] = wire;
    }
    kinds.retain(|path, _| gadgets.iter().any(|gadget| path.starts_with(gadget)));
    assert!(!kinds.is_empty());
    for (path, wires) in kinds {
        let listed = pinned_by.iter().find(|(wire, _)| *wire == path);
        let expected = listed.map_or(path.as_str(), |(_, constraint)| constraint);
        for wire in wires {
            let mut inputs = honest.clone();
            inputs.forge(wire, |value| value + F::from(2u8));
            let broken = broken(circuit, inputs);
            assert!(broken.iter().any(|name| name == expected), "{path}: {broken:?}");
        }
    }
}

/// Replaces the number that the bits called `name` spell.
pub(crate) fn forge_number<F: PrimeField>(
    circuit: &Circuit<F>,
    inputs: &mut Inputs<'_, F>,
    name: &str,
    number: &BigUint,
) {
    let wires = circuit.wires(name);
    assert!(number.bits() <= wires.len() as u64 && !wires.is_empty());
    for (position, wire) in (0..).zip(wires) {
        let bit = F::from(number.bit(position));
        inputs.forge(wire, move |_| bit);
    }
}

fn multiple(scalar: impl Into<Scalar>) -> Affine<P256> {
    (P256::BASE_POINT * scalar.into()).affine()
}

fn constant(scalar: impl Into<Scalar>) -> Point<P256> {
    Point::constant(multiple(scalar))
}

/// Builds a circuit whose only input is `number`, and returns what fails.
fn run(
    bits: usize,
    number: &BigUint,
    gadget: impl FnOnce(&mut Builder<F>, &[Bit<F>]),
) -> Vec<String> {
    let mut b = Builder::new();
    let bits = b.bits("input", bits);
    gadget(&mut b, &bits);
    let circuit = b.finish().unwrap();
    let mut inputs = circuit.inputs();
    assign_bits(&mut inputs, &bits, &number.to_bytes_le());
    broken(&circuit, inputs)
}

#[test]
fn fixed_base_takes_zero_digits_and_scalars_past_the_order() {
    let n = BigUint::from(Scalar::MODULUS);
    let all_ones = (BigUint::from(1u8) << 256) - 1u8;
    for scalar in
        [0u8.into(), 1u8.into(), 0xf00fu16.into(), &n - 1u8, n.clone(), &n + 1u8, all_ones]
    {
        let broken = run(256, &scalar, |b, bits| {
            let sum = generator_multiple(b, bits, multiple(77).into());
            sum.enforce_equal(b, &constant(&scalar + 77u8));
        });
        assert_eq!(broken, [""; 0], "{scalar:x}");
    }
}

#[test]
fn last_window_refuses_equal_operands() {
    // The first window holds 2·G and the last `offset − 2·G`.
    let broken = run(8, &BigUint::ZERO, |b, bits| {
        generator_multiple(b, bits, multiple(4).into());
    });
    assert_eq!(broken, ["fixed base/add/distinct x"]);
}

#[test]
fn joint_ladder_matches_native_arithmetic_on_every_small_pair() {
    for pair in 0..64u64 {
        let broken = run(6, &pair.into(), |b, bits| {
            let [j, k]: [[_; 3]; 2] = [0, 3].map(|at| std::array::from_fn(|i| bits[at + i]));
            let (p, q) = (constant(1), constant(100));
            let sum = joint_multiple(b, multiple(10_000), [&j, &k], [&p, &q]);
            sum.enforce_equal(b, &constant(pair % 8 + pair / 8 * 100 + 40_000));
        });
        assert_eq!(broken, [""; 0], "{pair}");
    }
}

#[test]
fn equal_operands_would_free_the_slope_but_for_their_constraint() {
    for (distinct, refused) in [(Distinct::Argued, false), (Distinct::Enforced, true)] {
        let mut b = Builder::new();
        let point = constant(5);
        point.add_with(&mut b, &point, distinct);
        point.double_and_add(&mut b, &point, distinct);
        let circuit = b.finish().unwrap();
        let mut inputs = circuit.inputs();
        for wire in circuit.wires("slope") {
            inputs.forge(wire, |_| F::from(12_345));
        }
        let broken = broken(&circuit, inputs);
        for guard in ["add/distinct x", "double and add/distinct x"] {
            assert_eq!(broken.iter().any(|path| path == guard), refused);
        }
        assert_eq!(broken.is_empty(), !refused);
    }
}

#[test]
fn a_step_cannot_pass_through_the_identity() {
    let step = |other: i64| {
        run(0, &BigUint::ZERO, |b, _| {
            constant(5).double_and_add(b, &constant(other), Distinct::Argued);
        })
    };
    assert_eq!(step(-5), ["double and add/slope"]);
    assert_eq!(step(-10), ["double and add/sum of slopes"]);
}

#[test]
fn comparison_is_exact_for_every_small_bound() {
    for (bound, value) in (1..=32u8).flat_map(|bound| (0..32u8).map(move |value| (bound, value))) {
        for active in [0, 32] {
            let broken = run(6, &(value + active).into(), |b, bits| {
                enforce_below(b, "below", bits[5], &bits[..5], &bound.into());
            });
            assert_eq!(broken.is_empty(), active == 0 || value < bound, "{value} < {bound}");
        }
    }
}

#[test]
fn congruence_holds_over_the_integers_and_not_only_in_the_field() {
    let n = BigUint::from(Scalar::MODULUS);
    let mut b = Builder::<F>::new();
    let (left, right) = (b.bits("left", 256), b.bits("right", 256));
    enforce_multiple(&mut b, &[[&left, &right]], &n);
    let circuit = b.finish().unwrap();
    let with = |factors: [&BigUint; 2]| {
        let mut inputs = circuit.inputs();
        assign_bits(&mut inputs, &left, &factors[0].to_bytes_le());
        assign_bits(&mut inputs, &right, &factors[1].to_bytes_le());
        inputs
    };
    let largest = (BigUint::from(1u8) << 256) - 1u8;
    assert!(broken(&circuit, with([&n, &largest])).is_empty());
    assert_eq!(broken(&circuit, with([&largest, &largest])), ["congruence/column"]);

    // 1·1 = quotient·n holds modulo p.
    let one = BigUint::from(1u8);
    let mut inputs = with([&one, &one]);
    let quotient = BigUint::from(F::from(n.clone()).inverse().unwrap());
    forge_number(&circuit, &mut inputs, "quotient", &quotient);
    assert_eq!(broken(&circuit, inputs.clone()), ["congruence/column"]);

    // So does every column, if each carry is divided in the field and hidden in its lowest bit.
    let power = |exponent: usize| BigUint::from(1u8) << exponent;
    let limb = |number: &BigUint, at: usize| F::from((number >> (LIMB * at)) % power(LIMB));
    let mut carry = F::ONE;
    for (column, bits) in circuit.wires("carry").chunks(CARRY).enumerate() {
        let taken: F = (0..=column).map(|at| limb(&quotient, at) * limb(&n, column - at)).sum();
        carry = (carry - taken) / F::from(power(LIMB));
        let biased = carry + F::from(power(CARRY - 1));
        inputs.forge(bits[0], move |_| biased);
        bits[1..].iter().for_each(|&bit| inputs.forge(bit, |_| F::from(0)));
    }
    assert_eq!(broken(&circuit, inputs), ["congruence/carry"]);
}

#[test]
fn gadgets_refuse_shapes_that_their_arguments_do_not_cover() {
    let refusal = |gadget: fn(&mut Builder<F>, &[Bit<F>])| {
        let mut b = Builder::new();
        let bits = b.bits("input", 8 * 88);
        gadget(&mut b, &bits);
        b.finish().err().unwrap().to_string()
    };
    let long = refusal(|b, bits| drop(shifted_multiple(b, &bits[..256], &constant(1))));
    assert!(long.contains("exceptional"));
    let crowded = refusal(|b, bits| enforce_multiple(b, &[[bits, bits]], &3u8.into()));
    assert!(crowded.contains("too large"));
    let identity = refusal(|b, bits| drop(generator_multiple(b, &bits[..8], multiple(2).into())));
    assert!(identity.contains("identity"));
}
