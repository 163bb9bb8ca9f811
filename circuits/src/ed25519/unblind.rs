//! The curve arithmetic of the Ed25519 sidecar.

use heirloom_curves::fields::Ed25519Base as F;
use heirloom_curves::{Affine, Ed25519, Group};
use heirloom_r1cs::{Bit, Builder};
use num_bigint::BigUint;

use super::Ed25519Key;
use super::model::{ENCODING_BITS, decode_vartime, enforce_encoding, set_encoding};
use crate::curve::unblind;

/// Proves `v < ℓ` and that `R = C − v·K` is not the identity. Returns the 256 bits of `v`, which
/// the caller assigns, and those of the canonical encoding of `R`.
///
/// `C` is held as a key is. A random `v` has a witness except with negligible probability.
pub fn unblind_ed25519(
    b: &mut Builder<F>,
    c: &Ed25519Key,
    k: &Affine<Ed25519>,
) -> (Vec<Bit<F>>, Vec<Bit<F>>) {
    b.scope("unblind", |b| {
        let mut k_bytes = Vec::new();
        Ed25519::encode(k, &mut k_bytes);
        let (v, nonce) = unblind(b, &c.point, decode_vartime(&BigUint::from_bytes_le(&k_bytes)));
        let encoding = b.bits("encoding bit", ENCODING_BITS);
        let (targets, point) = (encoding.clone(), nonce.reader());
        b.hint(move |frame| set_encoding(frame, &targets, point(frame)));
        enforce_encoding(b, &nonce, &encoding);
        (v, encoding)
    })
}
