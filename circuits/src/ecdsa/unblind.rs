//! The curve arithmetic of the ECDSA sidecar.

use ark_ff::PrimeField;
use heirloom_curves::fields::P256Base as F;
use heirloom_curves::{Affine, P256};
use heirloom_r1cs::{Bit, Builder, Lc};

use super::{P256Key, SCALAR_BITS};
use crate::curve::{enforce_below, unblind};

/// Proves `v < n` and that `R = C − v·K` is not the identity. Returns the 256 bits of `v`, which
/// the caller assigns, and those of `x(R)`, which is proved below the prime.
///
/// `C` is held as a key is. A random `v` has a witness except with negligible probability.
pub fn unblind_p256(
    b: &mut Builder<F>,
    c: &P256Key,
    k: &heirloom_curves::Affine<P256>,
) -> (Vec<Bit<F>>, Vec<Bit<F>>) {
    b.scope("unblind", |b| {
        let k = P256::coordinates(k).map(|(x, y)| Affine::unchecked(x, y));
        let (v, nonce) = unblind(b, &c.point, k);
        let bits = b.bits("x bit", SCALAR_BITS);
        let (targets, x) = (bits.clone(), nonce.x().clone());
        b.enforce_equal("x in bits", &x, Lc::from_bits(&bits));
        b.hint(move |frame| frame.set_biguint(&targets, &frame.eval(&x).to_biguint()));
        enforce_below(b, "x is below the prime", Bit::constant(true), &bits, &F::MODULUS.into());
        (v, bits)
    })
}
