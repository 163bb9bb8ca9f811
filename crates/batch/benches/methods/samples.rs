//! Valid signatures from fixed keys, for the benchmark and the tests.

use ed25519_dalek::Signer;
use p256::ecdsa::signature::Verifier;
use p256::elliptic_curve::point::AffineCoordinates;
use sha2::{Digest, Sha256};

use super::{Batch, EcdsaKey, Ed25519Key, RecoveryHint};

fn secret(index: usize) -> [u8; 32] {
    Sha256::digest(format!("key {index}")).into()
}

fn message(index: usize) -> Vec<u8> {
    format!("{index:064}").into_bytes()
}

#[derive(Clone)]
pub(crate) struct EcdsaSample {
    pub(crate) signer: p256::ecdsa::VerifyingKey,
    pub(crate) key: EcdsaKey,
    pub(crate) message: Vec<u8>,
    pub(crate) signature: [u8; 64],
    pub(crate) hint: Option<RecoveryHint>,
}

impl EcdsaSample {
    /// Hinted signatures by `keys` signers in turn.
    pub(crate) fn list(count: usize, keys: usize) -> Vec<Self> {
        let secrets: Vec<_> =
            (0..keys).map(|i| p256::ecdsa::SigningKey::from_slice(&secret(i)).unwrap()).collect();
        let sign = |(index, secret): (usize, &p256::ecdsa::SigningKey)| {
            let (signature, id) = secret.sign_prehash_recoverable(&Sha256::digest(message(index)));
            let signature = signature.to_bytes().into();
            Self::new(*secret.verifying_key(), message(index), signature, id.to_byte())
        };
        (0..count).zip(secrets.iter().cycle()).map(sign).collect()
    }

    pub(crate) fn new(
        signer: p256::ecdsa::VerifyingKey,
        message: Vec<u8>,
        signature: [u8; 64],
        recovery_id: u8,
    ) -> Self {
        let point = signer.as_affine();
        let key = EcdsaKey::from_coordinates(&point.x().into(), &point.y().into()).unwrap();
        Self { signer, key, message, signature, hint: RecoveryHint::from_id(recovery_id) }
    }

    pub(crate) fn add_to(&self, batch: &mut Batch) {
        batch.add_ecdsa(&self.key, &self.message, &self.signature, self.hint);
    }

    pub(crate) fn batch(samples: &[Self]) -> Batch {
        let mut batch = Batch::new();
        samples.iter().for_each(|sample| sample.add_to(&mut batch));
        batch
    }

    /// The `p256` crate's verdict.
    pub(crate) fn is_valid(&self) -> bool {
        p256::ecdsa::Signature::from_slice(&self.signature)
            .is_ok_and(|signature| self.signer.verify(&self.message, &signature).is_ok())
    }

    pub(crate) fn unhinted(&self) -> Self {
        Self { hint: None, ..self.clone() }
    }
}

#[derive(Clone)]
pub(crate) struct Ed25519Sample {
    pub(crate) signer: ed25519_dalek::VerifyingKey,
    pub(crate) key: Ed25519Key,
    pub(crate) message: Vec<u8>,
    pub(crate) signature: [u8; 64],
}

impl Ed25519Sample {
    /// Signatures by `keys` signers in turn.
    pub(crate) fn list(count: usize, keys: usize) -> Vec<Self> {
        let secrets: Vec<_> =
            (0..keys).map(|i| ed25519_dalek::SigningKey::from_bytes(&secret(i))).collect();
        let sign = |(index, secret): (usize, &ed25519_dalek::SigningKey)| {
            let signature = secret.sign(&message(index)).to_bytes();
            Self::new(secret.verifying_key(), message(index), signature)
        };
        (0..count).zip(secrets.iter().cycle()).map(sign).collect()
    }

    pub(crate) fn new(
        signer: ed25519_dalek::VerifyingKey,
        message: Vec<u8>,
        signature: [u8; 64],
    ) -> Self {
        Self { signer, key: Ed25519Key::from_bytes(signer.as_bytes()).unwrap(), message, signature }
    }

    pub(crate) fn add_to(&self, batch: &mut Batch) {
        batch.add_ed25519(&self.key, &self.message, &self.signature);
    }

    pub(crate) fn batch(samples: &[Self]) -> Batch {
        let mut batch = Batch::new();
        samples.iter().for_each(|sample| sample.add_to(&mut batch));
        batch
    }

    /// The verdict of `ed25519-dalek`'s `verify_strict`.
    pub(crate) fn is_valid(&self) -> bool {
        self.signer.verify_strict(&self.message, &self.signature.into()).is_ok()
    }
}
