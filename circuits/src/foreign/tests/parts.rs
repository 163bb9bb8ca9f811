use heirloom_curves::fields::Ed25519Base;
use heirloom_curves::{Affine, Curve as _};
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::{Bit, Builder};

use super::*;
use crate::bigint::NumberInput;
use crate::ed25519::model::{THIRD_OF_A, Wei25519, decode_vartime};
use crate::foreign::encoding::enforce_encoding;
use crate::foreign::field::coordinates;
use crate::foreign::point::Point;

/// A circuit over two short secrets, and what fails for the given values.
fn run(
    curve: Curve,
    values: [&BigUint; 2],
    gadget: impl FnOnce(&mut Builder<F>, Point<F>),
) -> Vec<String> {
    let mut b = Builder::new();
    let secrets =
        ["x", "y"].map(|name| NumberInput::secret(&mut b, name, curve.layout, curve.bits()));
    gadget(&mut b, Point { x: secrets[0].number(), y: secrets[1].number() });
    let circuit = finish(b, &Costs::BITS_ONLY).unwrap().0;
    let mut inputs = circuit.inputs();
    secrets.iter().zip(values).for_each(|(secret, value)| secret.assign(&mut inputs, value));
    broken(&circuit, inputs)
}

fn run_on(point: Affine<Wei25519>, gadget: impl FnOnce(&mut Builder<F>, Point<F>)) -> Vec<String> {
    run(Foreign::ed25519(), [&point.x().into(), &point.y().into()], gadget)
}

fn every_curve() -> impl Iterator<Item = Curve> {
    EcCurve::ALL.map(Foreign::named).into_iter().chain([Foreign::ed25519()])
}

#[test]
fn coordinates_that_differ_by_the_prime_are_not_distinct() {
    for curve in every_curve() {
        let distinct = |pair| run(curve, pair, |b, p| curve.enforce_distinct(b, &p.x, &p.y));
        let (small, large) = (BigUint::from(3u8), &curve.numbers.prime + 3u8);
        for pair in [[&small, &small], [&small, &large], [&large, &small]] {
            assert_eq!(distinct(pair), ["operands differ"]);
        }
        assert_eq!(distinct([&BigUint::ZERO, &large]), NONE);
    }
}

#[test]
fn folded_products_agree_with_plain_integers_at_the_limits() {
    for curve in every_curve() {
        let (prime, largest) =
            (curve.numbers.prime.clone(), (BigUint::from(1u8) << curve.bits()) - 1u8);
        let edges = [BigUint::ZERO, &prime - 1u8, &largest / 3u8, largest];
        for (x, y) in edges.iter().flat_map(|x| edges.iter().map(move |y| (x, y))) {
            let claim = |offset: BigUint| {
                let product = curve.prime().number_of((x * y + offset) % &prime);
                run(curve, [x, y], |b, p| {
                    curve.prime().enforce_divides(b, "product", &p.x * &p.y - &product)
                })
            };
            assert_eq!(claim(BigUint::ZERO), NONE);
            for offset in [BigUint::from(1u8), modulus::<F>()] {
                assert!(claim(offset).iter().any(|path| path.starts_with("product/")));
            }
        }
    }
}

#[test]
fn doubling_agrees_with_arkworks_and_refuses_the_point_of_order_two() {
    let generator = Wei25519::BASE_POINT;
    let twice = |b: &mut Builder<F>, point: Point<F>| {
        let point = point.double(b, Foreign::ed25519());
        let expected = Point::constant(
            Foreign::ed25519(),
            &coordinates((heirloom_curves::Point::from(generator) + generator).affine()),
        );
        point.x.enforce_equal(b, "x", &expected.x);
        point.y.enforce_equal(b, "y", &expected.y);
    };
    assert_eq!(run_on(generator, twice), NONE);
    let order_two = Affine::<Wei25519>::unchecked(THIRD_OF_A, 0.into());
    assert_eq!(run_on(order_two, |b, point| point.enforce_on_curve(b, Foreign::ed25519())), NONE);
    assert!(run_on(order_two, twice).iter().any(|path| path.starts_with("double/tangent")));
}

#[test]
fn an_encoding_with_an_unreduced_y_is_rejected() {
    let y = BigUint::from(3u8);
    let encode = |encoding: &BigUint| {
        let bits: Vec<_> = (0..256).map(|bit| Bit::constant(encoding.bit(bit))).collect();
        run_on(decode_vartime(&y).unwrap(), |b, point| enforce_encoding(b, &point, &bits))
    };
    assert_eq!(encode(&y), NONE);
    let broken = encode(&(&y + modulus::<Ed25519Base>()));
    assert!(!broken.is_empty() && broken.iter().all(|path| path.contains("y is below the prime")));
}
