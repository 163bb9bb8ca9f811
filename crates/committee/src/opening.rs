//! Naming the signer of a ring signature that was made under a committee's key.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use heirloom_core::key::KeyMaterial;
use heirloom_core::{Error, PublicKey};
use heirloom_curves::{Group, P256};
use heirloom_ring::protocol::KeyCommitment;
use heirloom_ring::{Ring, RingOptions, RingSignature};

use super::file::Part;
use super::key::{compressed, too_few};
use super::{Combined, Committee, KeyShare};
use crate::protocol::{Decryption, PartialDecryption};

/// One trustee's part in naming the signer of one ring signature, with a proof that it is right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartialOpening(PartialDecryption<P256>);

/// The member who signed. `Display` gives its key as an `authorized_keys` line has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedSigner(PublicKey);

impl KeyShare {
    /// Verifies the signature, and gives this trustee's part of its opening. Whoever collects as
    /// many parts as the threshold learns who made this signature, and nothing about any other.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) unless the signature is valid for this ring and message,
    /// with this committee as its opener.
    pub fn open(
        &self,
        ring: &Ring,
        message: &[u8],
        signature: &RingSignature,
    ) -> Result<PartialOpening, Error> {
        let decryption = self.committee.decryption(ring, message, signature)?;
        decryption.contribute(&self.share).map(PartialOpening).map_err(Error::bug)
    }
}

impl Committee {
    /// Verifies the signature and each partial opening, and names the signer. It takes no secret,
    /// so the partial openings are a proof that anyone can check.
    ///
    /// # Errors
    ///
    /// As for [`KeyShare::open`], and a rejection if too few trustees' parts are valid.
    pub fn identify(
        &self,
        ring: &Ring,
        message: &[u8],
        signature: &RingSignature,
        partials: &[PartialOpening],
    ) -> Result<Combined<NamedSigner>, Error> {
        let partials = Vec::from_iter(partials.iter().map(|partial| partial.0.clone()));
        let combined = self.decryption(ring, message, signature)?.combine(&partials);
        let combined = combined.map_err(|error| too_few(error, Part::PartialOpening))?;
        // The signature proves that the plaintext is a member's key.
        let key = PublicKey::from_p256(&compressed(&P256::normalize(&[combined.value])[0]));
        Ok(Combined { value: NamedSigner(key.map_err(Error::bug)?), wrong: combined.wrong })
    }

    /// The positions of the partial openings that are not valid, however few the others are.
    ///
    /// # Errors
    ///
    /// As for [`KeyShare::open`].
    pub fn wrong_openings(
        &self,
        ring: &Ring,
        message: &[u8],
        signature: &RingSignature,
        partials: &[PartialOpening],
    ) -> Result<Vec<usize>, Error> {
        let decryption = self.decryption(ring, message, signature)?;
        Ok((0..partials.len()).filter(|&at| !decryption.verify(&partials[at].0)).collect())
    }

    /// The only way to a ciphertext, so that trustees never decrypt one that a signature's proofs
    /// do not vouch for: it could be a disguised copy of another's.
    fn decryption(
        &self,
        ring: &Ring,
        message: &[u8],
        signature: &RingSignature,
    ) -> Result<Decryption<'_, P256>, Error> {
        let options = RingOptions::new().opener(self.opener().clone());
        let ciphertext = ring.verify(message, signature, &options)?.ciphertext();
        let ciphertext =
            KeyCommitment::from_bytes(&ciphertext.unwrap_or_default()).map_err(Error::bug)?;
        let context = [&self.fingerprint()[..], &signature.to_bytes()].concat();
        Decryption::new(self.protocol.scheme(), &self.commitment, ciphertext.halves(), &context)
            .map_err(Error::bug)
    }
}

impl PartialOpening {
    /// The trustee that it claims to be from, which only a valid one proves.
    pub fn trustee(&self) -> u32 {
        self.0.party()
    }

    /// The trustee's number, a point and the proof.
    pub fn to_bytes(&self) -> Vec<u8> {
        Part::PartialOpening.write(&[&self.0.to_bytes()])
    }

    /// Reads what [`Self::to_bytes`] wrote, without judging its proof.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or are another file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let read = |rest: &mut &[u8]| PartialDecryption::from_bytes(std::mem::take(rest)).ok();
        Part::PartialOpening.read(bytes, read).map(Self)
    }
}

impl NamedSigner {
    /// The member's key.
    pub fn key(&self) -> &PublicKey {
        &self.0
    }
}

impl fmt::Display for NamedSigner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const HEADER: &[u8] = b"\0\0\0\x13ecdsa-sha2-nistp256\0\0\0\x08nistp256\0\0\0\x41\x04";
        let KeyMaterial::P256 { x, y } = self.0.material() else { return Err(fmt::Error) };
        write!(f, "ecdsa-sha2-nistp256 {}", STANDARD.encode([HEADER, x, y].concat()))
    }
}
