//! The checks that any field can make, in limbs: RSA, and the curves that are not its own.

use heirloom_circuits::foreign::{EcPoint, Ed25519Key, verify_ecdsa, verify_ed25519};
use heirloom_circuits::rsa::{RsaPublicKey, verify_rsa};
use heirloom_core::key::KeyMaterial;
use heirloom_lookups::Costs;
use heirloom_r1cs::Builder;

use super::fields::bits_of;
use super::{CircuitField, Key, KeyWires, SignatureShape, SignatureWires};

pub(super) fn key<F: CircuitField>(
    b: &mut Builder<F>,
    costs: &'static Costs,
    shape: SignatureShape,
    given: Key<'_, F>,
) -> Option<KeyWires<F>> {
    Some(match shape {
        SignatureShape::Rsa(parameters, _) => {
            let key = match given {
                Key::Public => RsaPublicKey::public(b, parameters, costs),
                Key::Hidden(bytes) => RsaPublicKey::hidden(b, parameters, costs, bytes),
            };
            KeyWires::new(move |b, hasher, signed| {
                let digest = hasher.digest(b, signed.message()?);
                let signature = verify_rsa(b, hasher, &key, &digest);
                Some(SignatureWires::new(move |inputs, values| {
                    let KeyMaterial::Rsa { modulus, .. } = values.key else { return None };
                    signature.assign(inputs, values.signature);
                    key.assign(inputs, modulus).ok()
                }))
            })
        }
        SignatureShape::Ecdsa(curve, _) => {
            let key = match given {
                Key::Public => EcPoint::public(b, curve),
                Key::Hidden(bytes) => EcPoint::from_bytes(curve, bytes)?,
            };
            KeyWires::new(move |b, hasher, signed| {
                let digest = signed.leftmost_bits(b, hasher, curve);
                let signature = verify_ecdsa(b, costs, &key, &digest);
                Some(SignatureWires::new(move |inputs, values| {
                    let (_, [x, y]) = values.key.as_point()?;
                    let (r, s) = values.signature.split_at_checked(curve.bytes())?;
                    key.assign(inputs, x, y);
                    signature.assign(inputs, r, s);
                    Some(())
                }))
            })
        }
        SignatureShape::Ed25519 => {
            let key = match given {
                Key::Public => Ed25519Key::public(b),
                Key::Hidden(bytes) => {
                    let encoding = bits_of(b, bytes.try_into().ok()?);
                    Ed25519Key::from_encoding(b, encoding)
                }
            };
            KeyWires::new(move |b, hasher, signed| {
                let signature = verify_ed25519(b, costs, hasher, &key, signed.message()?);
                Some(SignatureWires::new(move |inputs, values| {
                    let (point, bytes) = values.ed25519()?;
                    key.assign(inputs, point);
                    signature.assign(inputs, bytes);
                    Some(())
                }))
            })
        }
    })
}

pub(super) fn inputs<F: CircuitField>(
    costs: &Costs,
    shape: SignatureShape,
    key: &KeyMaterial,
) -> Option<Vec<F>> {
    match (shape, key) {
        // The key's gadget adds no rows, so a spare builder gives its limbs at no cost.
        (SignatureShape::Rsa(parameters, _), KeyMaterial::Rsa { modulus, .. }) => {
            RsaPublicKey::public(&mut Builder::new(), parameters, costs).public_inputs(modulus).ok()
        }
        (SignatureShape::Ed25519, KeyMaterial::Ed25519(point)) => Ed25519Key::public_inputs(point),
        _ => key.as_point().and_then(|(curve, [x, y])| EcPoint::public_inputs(curve, x, y)),
    }
}
