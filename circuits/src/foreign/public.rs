//! Points that the verifier validates and supplies.

use ark_ff::PrimeField;
use heirloom_curves::Affine;
use heirloom_curves::fields::P256Base;
use heirloom_r1cs::{Builder, Inputs};
use num_bigint::BigUint;

use super::field::Foreign;
use super::point::Point;
use crate::bigint::NumberInput;
use crate::ecdsa::native::P256;
use crate::ed25519::model::{Wei25519, decode_vartime};

/// A point of P-256 other than the identity, as public inputs. Coordinates are big-endian.
///
/// The circuit trusts the inputs, so they must come from [`public_inputs`](Self::public_inputs).
#[derive(Clone)]
pub struct P256Point<F>(Coordinates<F>);

impl<F: PrimeField> P256Point<F> {
    /// A point that the verifier supplies as the next public inputs.
    pub fn public(b: &mut Builder<F>) -> Self {
        Self(Coordinates::public::<P256>(b, "P-256 point"))
    }

    /// The values of the inputs that [`public`](Self::public) allocates, or `None` unless the
    /// coordinates are reduced and on the curve.
    pub fn public_inputs(x: &[u8; 32], y: &[u8; 32]) -> Option<Vec<F>> {
        checked_p256(x, y).map(public_values)
    }

    /// Supplies the point, without checking it.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, x: &[u8; 32], y: &[u8; 32]) {
        self.0.assign(inputs, [x, y].map(|bytes| BigUint::from_bytes_be(bytes)));
    }

    pub(super) fn point(&self) -> Point<F> {
        self.0.point()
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
        Self(Coordinates::public::<Wei25519>(b, "Ed25519 point"))
    }

    /// The values of the inputs that [`public`](Self::public) allocates, or `None` unless
    /// `encoding` is the canonical encoding of a point of prime order.
    pub fn public_inputs(encoding: &[u8; 32]) -> Option<Vec<F>> {
        checked_ed25519(encoding).map(public_values)
    }

    /// Supplies the point, without checking it.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, encoding: &[u8; 32]) {
        let point = decode_vartime(&BigUint::from_bytes_le(encoding)).unwrap_or(Affine::INFINITY);
        self.0.assign(inputs, [point.x().into(), point.y().into()]);
    }

    pub(super) fn point(&self) -> Point<F> {
        self.0.point()
    }
}

#[derive(Clone)]
struct Coordinates<F>([NumberInput<F>; 2]);

impl<F: PrimeField> Coordinates<F> {
    fn public<C: Foreign>(b: &mut Builder<F>, name: &'static str) -> Self {
        b.scope(name, |b| {
            Self(["x", "y"].map(|name| NumberInput::public(b, name, C::LAYOUT, C::BITS)))
        })
    }

    fn assign(&self, inputs: &mut Inputs<'_, F>, values: [BigUint; 2]) {
        self.0.iter().zip(values).for_each(|(input, value)| input.assign(inputs, &value));
    }

    fn point(&self) -> Point<F> {
        Point { x: self.0[0].number(), y: self.0[1].number() }
    }
}

fn public_values<C: Foreign, F: PrimeField>(point: Affine<C>) -> Vec<F> {
    [C::limbs(point.x()), C::limbs(point.y())].concat()
}

pub(super) fn checked_p256(x: &[u8; 32], y: &[u8; 32]) -> Option<Affine<P256>> {
    let [x, y] =
        [x, y].map(|bytes| P256Base::from_bigint(BigUint::from_bytes_be(bytes).try_into().ok()?));
    let point = Affine::unchecked(x?, y?);
    point.is_on_curve().then_some(point)
}

pub(super) fn checked_ed25519(encoding: &[u8; 32]) -> Option<Affine<Wei25519>> {
    decode_vartime(&BigUint::from_bytes_le(encoding)).filter(Affine::is_in_group)
}
