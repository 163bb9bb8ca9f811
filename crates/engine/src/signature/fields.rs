//! The curves that each field can check a signature on, and the gadgets that do it.

use heirloom_circuits::ecdsa::{P256Key, verify_ecdsa};
use heirloom_circuits::ed25519::{Ed25519Key, verify_ed25519};
#[cfg(feature = "pairing")]
use heirloom_circuits::foreign;
use heirloom_circuits::{Hasher, Message};
use heirloom_core::key::KeyMaterial;
use heirloom_curves::Field256;
use heirloom_curves::fields::{Ed25519Base, P256Base};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Builder, Lc, Value};

use super::{SignatureShape, SignatureValues, SignatureWires, Signed};

/// A field that circuits are built over. Each method gives `None` for what it cannot check.
pub trait CircuitField: Field256 {
    #[doc(hidden)]
    fn ecdsa(
        _: &mut Builder<Self>,
        _: &mut Hasher<Self>,
        _: &Costs,
        _: Signed<'_, Self>,
    ) -> Option<SignatureWires<Self>> {
        None
    }

    #[doc(hidden)]
    fn ed25519(
        _: &mut Builder<Self>,
        _: &mut Hasher<Self>,
        _: &Costs,
        _: Signed<'_, Self>,
    ) -> Option<SignatureWires<Self>> {
        None
    }

    #[doc(hidden)]
    fn point_inputs(key: &KeyMaterial) -> Option<Vec<Self>>;
}

impl SignatureValues<'_> {
    fn p256(&self) -> Option<[&[u8; 32]; 4]> {
        let (KeyMaterial::P256 { x, y }, ([r, s], [])) = (self.key, self.signature.as_chunks())
        else {
            return None;
        };
        Some([x, y, r, s])
    }

    fn ed25519(&self) -> Option<(&[u8; 32], &[u8; 64])> {
        let KeyMaterial::Ed25519(point) = self.key else { return None };
        Some((point, self.signature.try_into().ok()?))
    }
}

impl CircuitField for P256Base {
    fn ecdsa(
        b: &mut Builder<Self>,
        hasher: &mut Hasher<Self>,
        _: &Costs,
        signed: Signed<'_, Self>,
    ) -> Option<SignatureWires<Self>> {
        Some(match signed {
            Signed::ByPublicKey(message) => {
                let key = P256Key::public(b);
                let digest = hasher.digest(b, message);
                let signature = verify_ecdsa(b, &key, &digest.bits_be());
                SignatureWires::new(move |inputs, values| {
                    let [x, y, r, s] = values.p256()?;
                    key.assign(inputs, x, y);
                    signature.assign(inputs, r, s);
                    Some(())
                })
            }
            Signed::ByHiddenKey { key, .. } => {
                let ([x, y], []) = key.as_chunks::<32>() else { return None };
                let [x, y] =
                    [x, y].map(|bytes| bytes.iter().fold(Lc::zero(), |high, low| high * 256 + low));
                let key = P256Key::from_coordinates(b, x, y);
                let halves = [(); 2].map(|()| b.public("digest"));
                let digest = halves.map(|half| b.to_bits("digest", half, 128)).concat();
                let signature = verify_ecdsa(b, &key, &digest);
                SignatureWires::new(move |inputs, values| {
                    let digest = SignatureShape::Ecdsa.message_inputs(values.public_message);
                    halves
                        .iter()
                        .zip(digest)
                        .for_each(|(&half, value)| inputs.set_field(half, value));
                    values.p256().map(|[.., r, s]| signature.assign(inputs, r, s))
                })
            }
        })
    }

    fn point_inputs(key: &KeyMaterial) -> Option<Vec<Self>> {
        let KeyMaterial::P256 { x, y } = key else { return None };
        P256Key::public_inputs(x, y).map(Vec::from)
    }
}

impl CircuitField for Ed25519Base {
    fn ed25519(
        b: &mut Builder<Self>,
        hasher: &mut Hasher<Self>,
        _: &Costs,
        signed: Signed<'_, Self>,
    ) -> Option<SignatureWires<Self>> {
        let (key, public_bytes, message) = match signed {
            Signed::ByPublicKey(message) => (Ed25519Key::public(b), Vec::new(), message.clone()),
            Signed::ByHiddenKey { key: bytes, length } => {
                let key = hidden_ed25519_key(b, bytes.try_into().ok()?);
                let bytes: Vec<_> = (0..length).map(|_| b.public("byte")).collect();
                let message = Message::fixed(bytes.iter().map(|&byte| byte.into()).collect());
                (key, bytes, message)
            }
        };
        let signature = verify_ed25519(b, hasher, &key, &message);
        Some(SignatureWires::new(move |inputs, values| {
            let (point, bytes) = values.ed25519()?;
            for (&var, &byte) in public_bytes.iter().zip(values.public_message) {
                inputs.set(var, i64::from(byte));
            }
            key.assign(inputs, point);
            signature.assign(inputs, bytes);
            Some(())
        }))
    }

    fn point_inputs(key: &KeyMaterial) -> Option<Vec<Self>> {
        let KeyMaterial::Ed25519(point) = key else { return None };
        Ed25519Key::public_inputs(point).map(Vec::from)
    }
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

/// BLS12-381's scalars are no curve's coordinates, so points are held in limbs.
#[cfg(feature = "pairing")]
impl CircuitField for heirloom_mirage::Fr {
    fn ecdsa(
        b: &mut Builder<Self>,
        hasher: &mut Hasher<Self>,
        costs: &Costs,
        signed: Signed<'_, Self>,
    ) -> Option<SignatureWires<Self>> {
        let Signed::ByPublicKey(message) = signed else { return None };
        let key = foreign::P256Point::public(b);
        let digest = hasher.digest(b, message);
        let signature = foreign::verify_ecdsa(b, costs, &key, &digest.bits_be());
        Some(SignatureWires::new(move |inputs, values| {
            let [x, y, r, s] = values.p256()?;
            key.assign(inputs, x, y);
            signature.assign(inputs, r, s);
            Some(())
        }))
    }

    fn ed25519(
        b: &mut Builder<Self>,
        hasher: &mut Hasher<Self>,
        costs: &Costs,
        signed: Signed<'_, Self>,
    ) -> Option<SignatureWires<Self>> {
        let Signed::ByPublicKey(message) = signed else { return None };
        let key = foreign::Ed25519Key::public(b);
        let signature = foreign::verify_ed25519(b, costs, hasher, &key, message);
        Some(SignatureWires::new(move |inputs, values| {
            let (point, bytes) = values.ed25519()?;
            key.assign(inputs, point);
            signature.assign(inputs, bytes);
            Some(())
        }))
    }

    fn point_inputs(key: &KeyMaterial) -> Option<Vec<Self>> {
        match key {
            KeyMaterial::P256 { x, y } => foreign::P256Point::public_inputs(x, y),
            KeyMaterial::Ed25519(point) => foreign::Ed25519Key::public_inputs(point),
            KeyMaterial::Rsa { .. } => None,
        }
    }
}
