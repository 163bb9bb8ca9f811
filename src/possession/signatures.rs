//! Each family of signatures, checked wholly inside the circuit.

use ark_ff::PrimeField;
use heirloom_circuits::ecdsa::{EcdsaSignature, P256Key, verify_ecdsa};
use heirloom_circuits::ed25519::{Ed25519Key, Ed25519Signature, verify_ed25519};
use heirloom_circuits::rsa::{RsaPadding, RsaParameters, RsaPublicKey, RsaSignature, verify_rsa};
use heirloom_curves::fields::{Ed25519Base, P256Base};
use heirloom_r1cs::{Builder, Inputs};

use super::statement::{Parts, SignatureGadget, misfit};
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

/// RSA with either padding, over any field.
pub(super) struct Rsa<F>(RsaPublicKey<F>, RsaSignature<F>);

impl<F: PrimeField> SignatureGadget<F> for Rsa<F> {
    fn build(b: &mut Builder<F>, parts: Parts<'_, F>) -> Result<Self, Error> {
        let rsa = parts.shape.rsa.ok_or_else(misfit)?;
        let pss = parts.shape.salt_length.map(|salt_len| RsaPadding::Pss { salt_len });
        let padding = pss.unwrap_or(RsaPadding::Pkcs1);
        let parameters = RsaParameters::new(rsa.bits, rsa.exponent, padding).map_err(Error::bug)?;
        let hash = parts.hasher.function();
        let blocks = hash.blocks(parts.shape.capacity) + parameters.padding_blocks(hash);
        let mut hasher = parts.hasher.expecting_blocks(blocks);
        let key = RsaPublicKey::public(b, parameters, parts.costs);
        let digest = hasher.digest(b, parts.message);
        let signature = verify_rsa(b, &mut hasher, &key, &digest);
        Ok(Self(key, signature))
    }

    fn public_inputs(&self, key: &PublicKey) -> Option<Vec<F>> {
        let KeyMaterial::Rsa { modulus, .. } = key.material() else { return None };
        self.0.public_inputs(modulus).ok()
    }

    fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        key: &PublicKey,
        signature: &SignatureMaterial,
    ) -> Option<()> {
        let KeyMaterial::Rsa { modulus, .. } = key.material() else { return None };
        let SignatureMaterial::Rsa(bytes) = signature else { return None };
        self.1.assign(inputs, bytes);
        self.0.assign(inputs, modulus).ok()
    }
}
