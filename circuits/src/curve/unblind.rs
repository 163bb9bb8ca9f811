//! The nonce point `R` behind a sidecar's commitment `C = R + v·K`.

use ark_ff::PrimeField;
use heirloom_curves::{Affine, Point as Projective};
use heirloom_r1cs::{Bit, Builder};

use super::fixed_base::base_multiple;
use super::{Curve, Point, enforce_below};

/// Allocates the 256 bits of `v`, proves it below the order, and returns it with `C − v·K`, which
/// is proved not to be the identity. `K` must have the generator's order.
///
/// The last addition also refuses `C = −v·K`, and `v·K` must have coordinates. A random `v` meets
/// neither case.
pub(crate) fn unblind<C: Curve>(
    b: &mut Builder<C::F>,
    c: &Point<C>,
    k: Option<Affine<C>>,
) -> (Vec<Bit<C::F>>, Point<C>) {
    let k = k.filter(|k| !k.is_infinity()).unwrap_or_else(|| {
        b.fail("the blinding generator is the identity");
        C::BASE_POINT
    });
    let v = b.bits("v", 256);
    let order = C::Exponent::MODULUS.into();
    enforce_below(b, "v is below the order", Bit::constant(true), &v, &order);
    let scalar = &v[..C::Exponent::MODULUS_BIT_SIZE as usize];
    let mask = base_multiple(b, -k, scalar, Projective::INFINITY);
    let nonce = mask.add(b, c);
    (v, nonce)
}
