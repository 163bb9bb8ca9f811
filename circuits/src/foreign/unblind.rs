//! The nonce point `R` behind a sidecar's commitment `C = R + v·K`.

use ark_ff::PrimeField;
use heirloom_curves::EcCurve;
use heirloom_lookups::Costs;
use heirloom_r1cs::{Bit, Builder, Inputs};

use super::encoding::encode;
use super::field::{Curve, Foreign, SCALAR_BITS, Xy};
use super::fixed_base::subtract_multiple;
use super::point::{LazyPoint, Point};
use super::public::{EcPoint, Ed25519Point, checked, checked_ed25519};
use crate::bigint::Number;
use crate::curve::assign_bits;

/// The hidden scalar `v`, proved below the order of the group.
#[derive(Clone)]
pub struct Blinding<F> {
    bits: Vec<Bit<F>>,
    number: Number<F>,
}

impl<F: PrimeField> Blinding<F> {
    /// Supplies `v`, little-endian. Any bytes are taken; one that is not reduced fails a constraint.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, v: &[u8; 32]) {
        assign_bits(inputs, &self.bits, v);
    }

    /// The 256 bits of `v`, least significant first.
    pub fn bits(&self) -> &[Bit<F>] {
        &self.bits
    }

    /// `v` as limbs. Numbers that are to be combined with it must take its layout.
    pub fn number(&self) -> &Number<F> {
        &self.number
    }
}

/// Proves `v < n` and that `R = C − v·K` is not the identity, and returns `v` and `x(R)`, which is
/// proved below the prime. `K` is given by its big-endian coordinates, and fails the build unless
/// it is on the curve.
///
/// Every `v` has a witness, unless `R` is a multiple of `K` that can be computed from `v`. Nobody
/// can sign with such a nonce who does not know the logarithm of `K`.
pub fn unblind_p256<F: PrimeField>(
    b: &mut Builder<F>,
    costs: &Costs,
    c: &EcPoint<F>,
    k_x: &[u8; 32],
    k_y: &[u8; 32],
) -> (Blinding<F>, Number<F>) {
    b.scope("unblind", |b| {
        let (v, nonce) = unblind(b, c.curve, costs, &c.point, checked(EcCurve::P256, k_x, k_y));
        c.curve.prime().enforce_canonical(b, "x is below the prime", &nonce.x);
        (v, nonce.x)
    })
}

/// Proves `v < ℓ` and that `R = C − v·K` is not the identity, and returns `v` and the 256 bits of
/// the canonical encoding of `R`, least significant first. `K` is given by its encoding, and fails
/// the build unless its order is prime.
///
/// Every `v` has a witness, with the same exception as in [`unblind_p256`].
pub fn unblind_ed25519<F: PrimeField>(
    b: &mut Builder<F>,
    costs: &Costs,
    c: &Ed25519Point<F>,
    k: &[u8; 32],
) -> (Blinding<F>, Vec<Bit<F>>) {
    b.scope("unblind", |b| {
        let curve = Foreign::ed25519();
        let (v, nonce) = unblind(b, curve, costs, &c.point(), checked_ed25519(k));
        let nonce = nonce.settle(b, curve);
        (v, encode(b, &nonce))
    })
}

fn unblind<F: PrimeField>(
    b: &mut Builder<F>,
    curve: Curve,
    costs: &Costs,
    c: &Point<F>,
    k: Option<Xy>,
) -> (Blinding<F>, LazyPoint<F>) {
    if k.is_none() {
        b.fail("the blinding generator is not a point of prime order");
    }
    let bits = b.bits("v", SCALAR_BITS);
    let number = Number::from_bits(curve.layout, &bits);
    curve.order().enforce_canonical(b, "v is below the order", &number);
    let scalar = &bits[..curve.scalar_bits()];
    let nonce = subtract_multiple(
        b,
        curve,
        costs,
        c,
        scalar,
        k.as_ref().unwrap_or(&curve.numbers.generator),
    );
    (Blinding { bits, number }, nonce)
}
