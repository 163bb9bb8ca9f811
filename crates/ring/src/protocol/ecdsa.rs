//! Ring signatures over P-256 keys.
//!
//! The signer commits to its key, proves that the committed key made an ES256 signature, and proves
//! that it is in the ring. Under an [opener's key](CommitmentKey::opener), the commitment is an
//! encryption that the opener can read.

use heirloom_curves::{Affine, Group, P256};
use heirloom_sigma::one_of_many::{self, Claim, Position};
use zeroize::Zeroizing;

use crate::protocol::committed_key::Transform::FiatShamir;
use crate::protocol::statement::{Salt, fresh_salt, signed_bytes, transcript};
use crate::protocol::{
    CommitmentKey, KeyCommitment, Opening, Rejected, Ring, SignError, committed_key,
};

/// Membership is proved on both halves of the commitment.
const EQUATIONS: usize = 2;

/// A ring signature that waits for its member's ordinary signature.
pub struct Draft<'a> {
    ring: &'a Ring<P256>,
    position: Position,
    opening: Opening,
    salt: Salt,
    bytes_to_sign: Vec<u8>,
}

impl<'a> Draft<'a> {
    /// Starts a signature on `message` by `key`, with a fresh salt.
    pub fn new(
        ring: &'a Ring<P256>,
        key: &Affine<P256>,
        message: &[u8],
        commitment_key: &CommitmentKey,
    ) -> Result<Self, SignError> {
        let mut encoding = Zeroizing::new(Vec::with_capacity(P256::ENCODED_LEN));
        P256::encode(key, &mut encoding);
        let position = ring.0.position(&encoding).ok_or(SignError::NotAMember)?;
        let salt = fresh_salt();
        let bytes_to_sign = signed_bytes(ring, &commitment_key.to_bytes(), &salt, message);
        Ok(Self { ring, position, opening: commitment_key.commit(key), salt, bytes_to_sign })
    }

    /// What the key must sign with ES256.
    pub fn bytes_to_sign(&self) -> &[u8] {
        &self.bytes_to_sign
    }

    /// Hides the member's signature, a big-endian `r‖s`. It names the signer, so destroy it.
    pub fn finish(self, signature: &[u8; 64]) -> Result<RingSignature, SignError> {
        let Self { ring, position, opening, salt, bytes_to_sign } = self;
        let (transcript, commitment) = (&mut transcript(&bytes_to_sign), opening.commitment);
        let signed = committed_key::Proof::prove(
            &opening,
            &bytes_to_sign,
            signature,
            FiatShamir,
            transcript,
        )?;
        let membership = membership(ring, &opening.commitment_key, &commitment)
            .prove(&position, &opening.randomness, transcript)
            .map_err(|_| SignError::NotAMember)?;
        Ok(RingSignature { salt, commitment, signed, membership })
    }
}

/// A signature by one of a ring of P-256 keys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RingSignature {
    pub(crate) salt: Salt,
    pub(crate) commitment: KeyCommitment,
    pub(crate) signed: committed_key::Proof,
    pub(crate) membership: one_of_many::Proof<P256>,
}

impl RingSignature {
    /// Checks the signature, and returns its commitment, which then holds the key of a member who
    /// signed. This is the only way to it, so that an opener never decrypts an unchecked one.
    pub fn verify(
        &self,
        ring: &Ring<P256>,
        message: &[u8],
        commitment_key: &CommitmentKey,
    ) -> Result<KeyCommitment, Rejected> {
        let bytes = signed_bytes(ring, &commitment_key.to_bytes(), &self.salt, message);
        let transcript = &mut transcript(&bytes);
        self.signed.verify(commitment_key, &self.commitment, &bytes, FiatShamir, transcript)?;
        membership(ring, commitment_key, &self.commitment).verify(&self.membership, transcript)?;
        Ok(self.commitment)
    }

    /// The length in bytes for a ring of this many keys: `98n + 290` for up to `2^n`, `n ≥ 1`.
    #[cfg(test)]
    pub(crate) fn encoded_len(keys: usize) -> usize {
        size_of::<Salt>()
            + KeyCommitment::ENCODED_LEN
            + committed_key::Proof::COMPACT_LEN
            + one_of_many::Proof::<P256>::encoded_len(keys, EQUATIONS)
    }

    /// The salt, the commitment and the two proofs.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self { salt, commitment, signed, membership } = self;
        [salt.to_vec(), commitment.to_bytes(), signed.to_bytes(), membership.to_bytes()].concat()
    }

    /// Reads a signature for a ring of this many keys.
    pub fn from_bytes(bytes: &[u8], keys: usize) -> Result<Self, Rejected> {
        let (&salt, mut rest) = bytes.split_first_chunk().ok_or(Rejected)?;
        let mut take = |length| rest.split_off(..length).ok_or(Rejected);
        let commitment = KeyCommitment::from_bytes(take(KeyCommitment::ENCODED_LEN)?)?;
        let signed = committed_key::Proof::from_bytes(take(committed_key::Proof::COMPACT_LEN)?)?;
        let membership = one_of_many::Proof::from_bytes(rest, keys, EQUATIONS)?;
        Ok(Self { salt, commitment, signed, membership })
    }
}

/// `C₁ = o·K + key[ℓ]` and `C₀ = o·G`.
pub(crate) fn membership<'a>(
    ring: &'a Ring<P256>,
    commitment_key: &CommitmentKey,
    commitment: &KeyCommitment,
) -> Claim<'a, P256> {
    let [first, second] = commitment.halves();
    Claim::new(&ring.0, second, commitment_key.point().into()).and(first, P256::generator())
}
