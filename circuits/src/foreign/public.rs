//! Points that come from outside a gadget.

use ark_ff::PrimeField;
use heirloom_curves::{Affine, EcCurve};
use heirloom_r1cs::{Builder, Inputs, Lc, Value};
use num_bigint::BigUint;

use super::field::{Curve, Foreign, Xy, coordinates};
use super::point::Point;
use crate::bigint::{Number, NumberInput};
use crate::ed25519::model::decode_vartime;

/// A point of a named curve other than the identity. Coordinates are big-endian.
#[derive(Clone)]
pub struct EcPoint<F> {
    pub(super) curve: Curve,
    pub(super) point: Point<F>,
    inputs: Option<Coordinates<F>>,
}

impl<F: PrimeField> EcPoint<F> {
    /// A point that the verifier supplies as the next public inputs.
    ///
    /// The circuit trusts them, so they must come from [`public_inputs`](Self::public_inputs).
    pub fn public(b: &mut Builder<F>, curve: EcCurve) -> Self {
        let curve = Foreign::named(curve);
        let inputs = Coordinates::public(b, curve, "point");
        Self { curve, point: inputs.point(), inputs: Some(inputs) }
    }

    /// The point that `x‖y` spells, if that is of the curve's length. No rows.
    ///
    /// **Left to the caller.** That each byte is below 256, and that the point is on the curve.
    pub fn from_bytes(curve: EcCurve, bytes: &[Lc<F>]) -> Option<Self> {
        let (x, y) = bytes.split_at_checked(curve.bytes()).filter(|(x, y)| x.len() == y.len())?;
        let curve = Foreign::named(curve);
        let limb = |bytes: &[Lc<F>]| {
            bytes.iter().rev().zip(0..).map(|(byte, at)| byte * Value::power_of_two(8 * at)).sum()
        };
        let [x, y] = [x, y].map(|bytes| {
            let limbs = bytes.rchunks(curve.layout.limb_bits() / 8).map(limb);
            Number::pinned(curve.layout, limbs.collect(), curve.bits())
        });
        Some(Self { curve, point: Point { x, y }, inputs: None })
    }

    /// The values of the inputs that [`public`](Self::public) allocates, or `None` unless the
    /// coordinates are reduced and on the curve.
    pub fn public_inputs(curve: EcCurve, x: &[u8], y: &[u8]) -> Option<Vec<F>> {
        checked(curve, x, y).map(|point| public_values(Foreign::named(curve), &point))
    }

    /// Supplies a public point, without checking it.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, x: &[u8], y: &[u8]) {
        if let Some(own) = &self.inputs {
            own.assign(inputs, [x, y].map(BigUint::from_bytes_be));
        }
    }
}

/// A point of Ed25519 of prime order, as public inputs.
///
/// The circuit trusts the inputs, so they must come from [`public_inputs`](Self::public_inputs).
#[derive(Clone)]
pub struct Ed25519Point<F>(Coordinates<F>);

impl<F: PrimeField> Ed25519Point<F> {
    /// A point that the verifier supplies as the next public inputs.
    pub fn public(b: &mut Builder<F>) -> Self {
        Self(Coordinates::public(b, Foreign::ed25519(), "Ed25519 point"))
    }

    /// The values of the inputs that [`public`](Self::public) allocates, or `None` unless
    /// `encoding` is the canonical encoding of a point of prime order.
    pub fn public_inputs(encoding: &[u8; 32]) -> Option<Vec<F>> {
        checked_ed25519(encoding).map(|point| public_values(Foreign::ed25519(), &point))
    }

    /// Supplies the point, without checking it.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, encoding: &[u8; 32]) {
        let point = decode_vartime(&BigUint::from_bytes_le(encoding)).unwrap_or(Affine::INFINITY);
        self.0.assign(inputs, coordinates(point));
    }

    pub(super) fn point(&self) -> Point<F> {
        self.0.point()
    }
}

#[derive(Clone)]
struct Coordinates<F>([NumberInput<F>; 2]);

impl<F: PrimeField> Coordinates<F> {
    fn public(b: &mut Builder<F>, curve: Curve, name: &'static str) -> Self {
        b.scope(name, |b| {
            Self(["x", "y"].map(|name| NumberInput::public(b, name, curve.layout, curve.bits())))
        })
    }

    fn assign(&self, inputs: &mut Inputs<'_, F>, values: [BigUint; 2]) {
        self.0.iter().zip(values).for_each(|(input, value)| input.assign(inputs, &value));
    }

    fn point(&self) -> Point<F> {
        Point { x: self.0[0].number(), y: self.0[1].number() }
    }
}

fn public_values<F: PrimeField>(curve: Curve, [x, y]: &Xy) -> Vec<F> {
    [curve.limbs(x), curve.limbs(y)].concat()
}

pub(super) fn checked(curve: EcCurve, x: &[u8], y: &[u8]) -> Option<Xy> {
    curve.decode(&[&[4], x, y].concat())
}

pub(super) fn checked_ed25519(encoding: &[u8; 32]) -> Option<Xy> {
    decode_vartime(&BigUint::from_bytes_le(encoding)).filter(Affine::is_in_group).map(coordinates)
}
