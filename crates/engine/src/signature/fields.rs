//! The curve that is native to each field, and the gadgets that check a signature on it.

use heirloom_circuits::ecdsa::{P256Key, verify_ecdsa};
use heirloom_circuits::ed25519::{Ed25519Key, verify_ed25519};
use heirloom_core::key::{EcCurve, KeyMaterial};
use heirloom_curves::Field256;
use heirloom_curves::fields::{Ed25519Base, P256Base};
use heirloom_r1cs::{Bit, Builder, Lc, Value};

use super::{Key, KeyWires, SignatureShape, SignatureWires};

/// A field that circuits are built over. Each method gives `None` for a curve that is not its own.
pub trait CircuitField: Field256 {
    #[doc(hidden)]
    fn native_key(
        _: &mut Builder<Self>,
        _: SignatureShape,
        _: Key<'_, Self>,
    ) -> Option<KeyWires<Self>> {
        None
    }

    #[doc(hidden)]
    fn native_inputs(_: &KeyMaterial) -> Option<Vec<Self>> {
        None
    }

    /// **Relation.** The result is `S − (2^N + 2k + 1)·P`, for the [hidden](Key::Hidden) key `P`
    /// with these bytes, the `N` bits `k`, and the `response` S, which the caller knows to be a point.
    fn nonce_of(
        _: &mut Builder<Self>,
        _key: &[Lc<Self>],
        _k: &[Bit<Self>],
        _response: [Lc<Self>; 2],
    ) -> Option<[Lc<Self>; 2]> {
        None
    }
}

/// BLS12-381's scalars are no curve's coordinates.
#[cfg(feature = "pairing")]
impl CircuitField for heirloom_mirage::Fr {}

impl CircuitField for P256Base {
    fn native_key(
        b: &mut Builder<Self>,
        shape: SignatureShape,
        given: Key<'_, Self>,
    ) -> Option<KeyWires<Self>> {
        let SignatureShape::Ecdsa(curve @ EcCurve::P256, _) = shape else { return None };
        let (key, is_public) = match given {
            Key::Public => (P256Key::public(b), true),
            Key::Hidden(bytes) => (hidden_p256_key(b, bytes)?, false),
        };
        Some(KeyWires::new(move |b, hasher, signed| {
            let digest = signed.leftmost_bits(b, hasher, curve);
            let signature = verify_ecdsa(b, &key, &digest);
            Some(SignatureWires::new(move |inputs, values| {
                let (KeyMaterial::P256 { x, y }, ([r, s], [])) =
                    (values.key, values.signature.as_chunks())
                else {
                    return None;
                };
                if is_public {
                    key.assign(inputs, x, y);
                }
                signature.assign(inputs, r, s);
                Some(())
            }))
        }))
    }

    fn native_inputs(key: &KeyMaterial) -> Option<Vec<Self>> {
        let KeyMaterial::P256 { x, y } = key else { return None };
        P256Key::public_inputs(x, y).map(Vec::from)
    }

    fn nonce_of(
        b: &mut Builder<Self>,
        key: &[Lc<Self>],
        k: &[Bit<Self>],
        response: [Lc<Self>; 2],
    ) -> Option<[Lc<Self>; 2]> {
        Some(hidden_p256_key(b, key)?.nonce_of(b, k, response))
    }
}

impl CircuitField for Ed25519Base {
    fn native_key(
        b: &mut Builder<Self>,
        shape: SignatureShape,
        given: Key<'_, Self>,
    ) -> Option<KeyWires<Self>> {
        let key = match (shape, given) {
            (SignatureShape::Ed25519, Key::Public) => Ed25519Key::public(b),
            (SignatureShape::Ed25519, Key::Hidden(bytes)) => {
                hidden_ed25519_key(b, bytes.try_into().ok()?)
            }
            _ => return None,
        };
        Some(KeyWires::new(move |b, hasher, signed| {
            let signature = verify_ed25519(b, hasher, &key, signed.message()?);
            Some(SignatureWires::new(move |inputs, values| {
                let (point, bytes) = values.ed25519()?;
                key.assign(inputs, point);
                signature.assign(inputs, bytes);
                Some(())
            }))
        }))
    }

    fn native_inputs(key: &KeyMaterial) -> Option<Vec<Self>> {
        let KeyMaterial::Ed25519(point) = key else { return None };
        Ed25519Key::public_inputs(point).map(Vec::from)
    }

    fn nonce_of(
        b: &mut Builder<Self>,
        key: &[Lc<Self>],
        k: &[Bit<Self>],
        response: [Lc<Self>; 2],
    ) -> Option<[Lc<Self>; 2]> {
        let encoding = bits_of(b, key.try_into().ok()?);
        Some(Ed25519Key::from_encoding(b, encoding).nonce_of(b, k, response))
    }
}

fn hidden_p256_key(b: &mut Builder<P256Base>, bytes: &[Lc<P256Base>]) -> Option<P256Key> {
    let ([x, y], []) = bytes.as_chunks::<32>() else { return None };
    let [x, y] = [x, y].map(|bytes| bytes.iter().fold(Lc::zero(), |high, low| high * 256 + low));
    Some(P256Key::from_coordinates(b, x, y))
}

pub(super) fn bits_of<F: Field256>(b: &mut Builder<F>, encoding: &[Lc<F>; 32]) -> Vec<Bit<F>> {
    encoding.iter().flat_map(|byte| b.to_bits("key bit", byte, 8)).collect()
}

/// **Relation.** The result is the key that `encoding` spells.
fn hidden_ed25519_key(
    b: &mut Builder<Ed25519Base>,
    encoding: &[Lc<Ed25519Base>; 32],
) -> Ed25519Key {
    /// So many bytes stay below the modulus.
    const WORD_BYTES: usize = 30;
    let key = Ed25519Key::hidden(b);
    let gaps = Vec::from_iter(
        key.encoding().chunks(8).zip(encoding).map(|(own, byte)| Lc::from_bits(own) - byte),
    );
    for word in gaps.chunks(WORD_BYTES) {
        let terms = word.iter().enumerate().map(|(at, gap)| gap * Value::power_of_two(8 * at));
        b.enforce("is the credential's key", terms.sum::<Lc<_>>(), 1, 0);
    }
    key
}
