//! Each family of signatures, checked wholly inside the circuit.

use heirloom_circuits::ecdsa::{EcdsaSignature, P256Key, verify_ecdsa};
use heirloom_circuits::ed25519::{Ed25519Key, Ed25519Signature, verify_ed25519};
use heirloom_curves::fields::{Ed25519Base, P256Base};
use heirloom_r1cs::{Builder, Inputs};

use super::statement::{Parts, SignatureGadget};
use crate::key::KeyMaterial;
use crate::signature::SignatureMaterial;
use crate::{Error, PublicKey};

/// ES256, over the field of P-256's coordinates.
pub(super) struct Ecdsa(P256Key, EcdsaSignature);

impl SignatureGadget<P256Base> for Ecdsa {
    fn build(b: &mut Builder<P256Base>, mut parts: Parts<'_, P256Base>) -> Result<Self, Error> {
        let key = P256Key::public(b);
        let digest = parts.hasher.digest(b, parts.message);
        let signature = verify_ecdsa(b, &key, &digest.bits_be());
        Ok(Self(key, signature))
    }

    fn public_inputs(&self, key: &PublicKey) -> Option<Vec<P256Base>> {
        let KeyMaterial::P256 { x, y } = key.material() else { return None };
        Some(P256Key::public_inputs(x, y).to_vec())
    }

    fn assign(
        &self,
        inputs: &mut Inputs<'_, P256Base>,
        key: &PublicKey,
        signature: &SignatureMaterial,
    ) -> Option<()> {
        let KeyMaterial::P256 { x, y } = key.material() else { return None };
        let SignatureMaterial::Ecdsa { r, s } = signature else { return None };
        self.0.assign(inputs, x, y);
        self.1.assign(inputs, r, s);
        Some(())
    }
}

/// Ed25519, over the field of its coordinates.
pub(super) struct Ed25519(Ed25519Key, Ed25519Signature);

impl SignatureGadget<Ed25519Base> for Ed25519 {
    fn build(
        b: &mut Builder<Ed25519Base>,
        mut parts: Parts<'_, Ed25519Base>,
    ) -> Result<Self, Error> {
        let key = Ed25519Key::public(b);
        let signature = verify_ed25519(b, &mut parts.hasher, &key, parts.message);
        Ok(Self(key, signature))
    }

    fn public_inputs(&self, key: &PublicKey) -> Option<Vec<Ed25519Base>> {
        let KeyMaterial::Ed25519(point) = key.material() else { return None };
        Ed25519Key::public_inputs(point).map(Vec::from)
    }

    fn assign(
        &self,
        inputs: &mut Inputs<'_, Ed25519Base>,
        key: &PublicKey,
        signature: &SignatureMaterial,
    ) -> Option<()> {
        let KeyMaterial::Ed25519(point) = key.material() else { return None };
        let SignatureMaterial::Ed25519(bytes) = signature else { return None };
        self.0.assign(inputs, point);
        self.1.assign(inputs, bytes);
        Some(())
    }
}
