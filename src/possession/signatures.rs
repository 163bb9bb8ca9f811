//! Each family of signatures, checked wholly inside the circuit.

use ark_ff::PrimeField;
use heirloom_circuits::ecdsa::{self, P256Key};
use heirloom_circuits::rsa::{RsaPadding, RsaParameters, RsaPublicKey, verify_rsa};
use heirloom_circuits::{ed25519, foreign};
use heirloom_curves::fields::{Ed25519Base, P256Base};
use heirloom_r1cs::{Builder, Inputs};

use super::family::{Family, SignatureGadget, Source, misfit};
use super::shape::Shape;
use super::statement::Secret;
use crate::PublicKey;
use crate::key::KeyMaterial;
use crate::signature::SignatureMaterial;

/// ES256, over the field of P-256's coordinates.
pub(super) fn native_ecdsa() -> Family<P256Base> {
    Family {
        build: |b, mut parts| {
            let key = P256Key::public(b);
            let digest = parts.hasher.digest(b, parts.message);
            let signature = ecdsa::verify_ecdsa(b, &key, &digest.bits_be());
            Ok(ecdsa_gadget(move |inputs, [x, y, r, s]| {
                key.assign(inputs, x, y);
                signature.assign(inputs, r, s);
            }))
        },
        inputs: Source::Key(|_, key| {
            p256(key).and_then(|[x, y]| P256Key::public_inputs(x, y)).map(Vec::from)
        }),
    }
}

/// ES256 in limbs, over any field.
pub(super) fn foreign_ecdsa<F: PrimeField>() -> Family<F> {
    Family {
        build: |b, mut parts| {
            let key = foreign::P256Point::public(b);
            let digest = parts.hasher.digest(b, parts.message);
            let signature = foreign::verify_ecdsa(b, parts.shape.costs(), &key, &digest.bits_be());
            Ok(ecdsa_gadget(move |inputs, [x, y, r, s]| {
                key.assign(inputs, x, y);
                signature.assign(inputs, r, s);
            }))
        },
        inputs: Source::Key(|_, key| {
            p256(key).and_then(|[x, y]| foreign::P256Point::public_inputs(x, y))
        }),
    }
}

/// Ed25519, over the field of its coordinates.
pub(super) fn native_ed25519() -> Family<Ed25519Base> {
    Family {
        build: |b, mut parts| {
            let key = ed25519::Ed25519Key::public(b);
            let signature = ed25519::verify_ed25519(b, &mut parts.hasher, &key, parts.message);
            Ok(ed25519_gadget(move |inputs, point, bytes| {
                key.assign(inputs, point);
                signature.assign(inputs, bytes);
            }))
        },
        inputs: Source::Key(|_, key| {
            ed25519::Ed25519Key::public_inputs(edwards(key)?).map(Vec::from)
        }),
    }
}

/// Ed25519 in limbs, over any field.
pub(super) fn foreign_ed25519<F: PrimeField>() -> Family<F> {
    Family {
        build: |b, mut parts| {
            let (key, costs) = (foreign::Ed25519Key::public(b), parts.shape.costs());
            let signature =
                foreign::verify_ed25519(b, costs, &mut parts.hasher, &key, parts.message);
            Ok(ed25519_gadget(move |inputs, point, bytes| {
                key.assign(inputs, point);
                signature.assign(inputs, bytes);
            }))
        },
        inputs: Source::Key(|_, key| foreign::Ed25519Key::public_inputs(edwards(key)?)),
    }
}

/// RSA with either padding, over any field.
pub(super) fn rsa<F: PrimeField>() -> Family<F> {
    Family {
        build: |b, parts| {
            let key = rsa_key(b, parts.shape).ok_or_else(misfit)?;
            let hash = parts.hasher.function();
            let blocks = hash.blocks(parts.shape.capacity) + key.parameters().padding_blocks(hash);
            let mut hasher = parts.hasher.expecting_blocks(blocks);
            let digest = hasher.digest(b, parts.message);
            let signature = verify_rsa(b, &mut hasher, &key, &digest);
            Ok(direct(move |inputs, public, secret| {
                let SignatureMaterial::Rsa(bytes) = secret else { return None };
                signature.assign(inputs, bytes);
                key.assign(inputs, modulus(public)?).ok()
            }))
        },
        // The key's gadget adds no rows, so a spare builder gives its limbs at no cost.
        inputs: Source::Key(|shape, key| {
            rsa_key(&mut Builder::new(), shape)?.public_inputs(modulus(key)?).ok()
        }),
    }
}

fn rsa_key<F: PrimeField>(b: &mut Builder<F>, shape: &Shape) -> Option<RsaPublicKey<F>> {
    let pss = shape.salt_length.map(|salt_len| RsaPadding::Pss { salt_len });
    let (rsa, padding) = (shape.rsa?, pss.unwrap_or(RsaPadding::Pkcs1));
    let parameters = RsaParameters::new(rsa.bits, rsa.exponent, padding).ok()?;
    Some(RsaPublicKey::public(b, parameters, shape.costs()))
}

fn modulus(key: &PublicKey) -> Option<&[u8]> {
    let KeyMaterial::Rsa { modulus, .. } = key.material() else { return None };
    Some(modulus)
}

pub(super) fn p256(key: &PublicKey) -> Option<[&[u8; 32]; 2]> {
    let KeyMaterial::P256 { x, y } = key.material() else { return None };
    Some([x, y])
}

pub(super) fn edwards(key: &PublicKey) -> Option<&[u8; 32]> {
    let KeyMaterial::Ed25519(point) = key.material() else { return None };
    Some(point)
}

/// `assign` takes `[x, y, r, s]`.
fn ecdsa_gadget<F: PrimeField>(
    assign: impl Fn(&mut Inputs<'_, F>, [&[u8; 32]; 4]) + Send + Sync + 'static,
) -> SignatureGadget<F> {
    direct(move |inputs, key, signature| {
        let SignatureMaterial::Ecdsa { r, s } = signature else { return None };
        p256(key).map(|[x, y]| assign(inputs, [x, y, r, s]))
    })
}

fn ed25519_gadget<F: PrimeField>(
    assign: impl Fn(&mut Inputs<'_, F>, &[u8; 32], &[u8; 64]) + Send + Sync + 'static,
) -> SignatureGadget<F> {
    direct(move |inputs, key, signature| {
        let SignatureMaterial::Ed25519(bytes) = signature else { return None };
        edwards(key).map(|point| assign(inputs, point, bytes))
    })
}

/// A gadget with no sidecar. Only its constraints judge the signature.
fn direct<F: PrimeField>(
    assign: impl Fn(&mut Inputs<'_, F>, &PublicKey, &SignatureMaterial) -> Option<()>
    + Send
    + Sync
    + 'static,
) -> SignatureGadget<F> {
    Box::new(move |inputs, key, secret: Secret<'_>, _| {
        assign(inputs, key, secret.signature).map(|()| Vec::new())
    })
}
