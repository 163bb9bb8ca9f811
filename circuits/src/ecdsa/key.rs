//! The key that a signature is checked under.

use ark_ff::PrimeField;
use heirloom_curves::fields::P256Base as F;
use heirloom_r1cs::{Bit, Builder, Inputs, Lc, Size, Var};
use num_bigint::BigUint;

use super::native::P256;
use crate::curve::{Point, nonce_of_response};

/// A P-256 public key in a circuit, proved to be on the curve, and so not the identity.
///
/// Coordinates are big-endian.
pub struct P256Key {
    coordinates: [Var<F>; 2],
    pub(super) point: Point<P256>,
}

impl P256Key {
    /// A key that the verifier supplies as the next two public inputs.
    pub fn public(b: &mut Builder<F>) -> Self {
        Self::new(b, |b, name, _| b.public(name))
    }

    /// A key that only the prover knows. The caller must tie it to something the verifier trusts.
    pub fn hidden(b: &mut Builder<F>) -> Self {
        Self::new(b, |b, name, _| b.secret(name, Size::Full))
    }

    /// A key that the circuit has computed, which needs no [`assign`](Self::assign).
    pub fn from_coordinates(b: &mut Builder<F>, x: impl Into<Lc<F>>, y: impl Into<Lc<F>>) -> Self {
        let given = [x.into(), y.into()];
        Self::new(b, |b, name, index| b.product(name, Size::Full, &given[index], 1))
    }

    /// The values of the inputs that [`public`](Self::public) allocates, or `None` unless both
    /// coordinates are below the field's prime.
    pub fn public_inputs(x: &[u8; 32], y: &[u8; 32]) -> Option<[F; 2]> {
        let [x, y] =
            [x, y].map(|bytes| F::from_bigint(BigUint::from_bytes_be(bytes).try_into().ok()?));
        Some([x?, y?])
    }

    /// Supplies a public or hidden key, without checking it.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, x: &[u8; 32], y: &[u8; 32]) {
        for (var, bytes) in self.coordinates.into_iter().zip([x, y]) {
            inputs.set_field(var, F::from_be_bytes_mod_order(bytes));
        }
    }

    /// **Relation.** The result is `S − (2^N + 2k + 1)·P` for this key `P` and the `N` bits `k`.
    ///
    /// **Left to the caller.** That `response` is a point `S` of the curve, in Weierstrass form.
    pub fn nonce_of(&self, b: &mut Builder<F>, k: &[Bit<F>], response: [Lc<F>; 2]) -> [Lc<F>; 2] {
        nonce_of_response(b, &self.point, k, response)
    }

    fn new(
        b: &mut Builder<F>,
        allocate: impl Fn(&mut Builder<F>, &'static str, usize) -> Var<F>,
    ) -> Self {
        b.scope("P-256 key", |b| {
            let (x, y) = (allocate(b, "x", 0), allocate(b, "y", 1));
            Self { coordinates: [x, y], point: Point::on_curve(b, x.into(), y.into()) }
        })
    }
}
