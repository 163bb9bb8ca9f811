//! A trustee's keys: Ed25519 for what it says, and HPKE (RFC 9180) for what it is sent.

use std::fmt;

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use heirloom_core::Error;
use heirloom_curves::fields::P256Scalar;
use heirloom_curves::{encode_scalar, random_scalars};
use hpke::aead::ChaCha20Poly1305 as Aead;
use hpke::kdf::HkdfSha256 as Kdf;
use hpke::kem::X25519HkdfSha256 as X25519;
use hpke::{Deserializable, Kem, OpModeR, OpModeS, Serializable};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::file::{Part, take};

const ENCAPSULATION_LEN: usize = 32;
/// What sealing adds: the encapsulated key and a tag.
pub(super) const SEALING_LEN: usize = ENCAPSULATION_LEN + 16;

/// A trustee's secret keys. They are zeroised on drop, and `Debug` shows only the public half.
pub struct Identity {
    /// One for signing, and one for decrypting.
    seeds: Box<Zeroizing<[[u8; 32]; 2]>>,
}

/// The public half of an [`Identity`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trustee {
    verifying: VerifyingKey,
    encrypting: [u8; 32],
}

/// Random bytes from the operating system, with all but a sliver of 256 bits of entropy.
pub(super) fn fresh_bytes() -> [u8; 32] {
    encode_scalar(&random_scalars::<P256Scalar>(1)[0])
}

impl Identity {
    /// New keys, from the operating system's generator.
    pub fn generate() -> Self {
        Self { seeds: Box::new(Zeroizing::new([fresh_bytes(), fresh_bytes()])) }
    }

    /// The public half, to give to whoever starts a ceremony.
    pub fn trustee(&self) -> Trustee {
        let encrypting = X25519::derive_keypair(&self.seeds[1]).1.to_bytes().into();
        Trustee { verifying: SigningKey::from_bytes(&self.seeds[0]).verifying_key(), encrypting }
    }

    /// The keys, unencrypted.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Part::Identity.write_secret(&[self.seeds.as_flattened()])
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or are another file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let seeds = |rest: &mut &[u8]| Some(Box::new(Zeroizing::new([*take(rest)?, *take(rest)?])));
        Ok(Self { seeds: Part::Identity.read(bytes, seeds)? })
    }

    pub(super) fn sign(&self, message: &[u8]) -> [u8; 64] {
        SigningKey::from_bytes(&self.seeds[0]).sign(message).to_bytes()
    }

    pub(super) fn unseal(&self, context: &[u8], sealed: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
        let (encapsulated, ciphertext) = sealed.split_at_checked(ENCAPSULATION_LEN)?;
        let encapsulated = Deserializable::from_bytes(encapsulated).ok()?;
        let (key, mode) = (X25519::derive_keypair(&self.seeds[1]).0, OpModeR::Base);
        hpke::single_shot_open::<Aead, Kdf, X25519>(
            &mode,
            &key,
            &encapsulated,
            context,
            ciphertext,
            &[],
        )
        .ok()
        .map(Zeroizing::new)
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Identity({})", hex::encode(self.trustee().fingerprint()))
    }
}

impl Trustee {
    /// SHA-256 of [`Self::to_bytes`], to compare over a channel that you trust.
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::digest(self.to_bytes()).into()
    }

    /// Both public keys.
    pub fn to_bytes(&self) -> Vec<u8> {
        Part::Trustee.write(&[self.keys().as_flattened()])
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged or are another file, or a key has small order.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Part::Trustee.read(bytes, Self::take)
    }

    pub(super) fn keys(&self) -> [[u8; 32]; 2] {
        [self.verifying.to_bytes(), self.encrypting]
    }

    pub(super) fn take(bytes: &mut &[u8]) -> Option<Self> {
        let verifying = VerifyingKey::from_bytes(take(bytes)?).ok().filter(|key| !key.is_weak())?;
        let trustee = Self { verifying, encrypting: *take(bytes)? };
        // HPKE refuses a key of small order, which would otherwise stop every dealer.
        trustee.seal(&[], &[]).map(|_| trustee)
    }

    pub(super) fn has_signed(&self, message: &[u8], signature: &[u8; 64]) -> bool {
        self.verifying.verify_strict(message, &Signature::from_bytes(signature)).is_ok()
    }

    pub(super) fn seal(&self, context: &[u8], plaintext: &[u8]) -> Option<Vec<u8>> {
        let key = Deserializable::from_bytes(&self.encrypting).ok()?;
        let (encapsulated, ciphertext) = hpke::single_shot_seal::<Aead, Kdf, X25519>(
            &OpModeS::Base,
            &key,
            context,
            plaintext,
            &[],
        )
        .ok()?;
        Some([&encapsulated.to_bytes()[..], &ciphertext].concat())
    }
}
