//! The key's half of a Schnorr proof whose key and nonce stay hidden.

use heirloom_r1cs::{Bit, Builder, Lc};

use super::{Curve, Point, shifted_multiple};

/// **Relation.** The result is `S − c·P`, with `c = 2^N + 2k + 1` for the `N` bits `k`.
///
/// **Left to the caller.** That the key `P` has prime order, and that `S` is on the curve.
pub(crate) fn nonce_of_response<C: Curve>(
    b: &mut Builder<C::F>,
    key: &Point<C>,
    k: &[Bit<C::F>],
    [x, y]: [Lc<C::F>; 2],
) -> [Lc<C::F>; 2] {
    let multiple = shifted_multiple(b, k, &key.negated());
    let nonce = multiple.add(b, &Point::trusted(x, y));
    [nonce.x().clone(), nonce.y().clone()]
}
