//! Ring signatures over Ed25519 keys.
//!
//! The signer publishes its signature's nonce `R`, which gives each member `Aᵢ` a challenge `cᵢ`,
//! and proves that it knows an `s` with `R = s·G − cᵢ·Aᵢ` for some `i`.

use heirloom_curves::fields::Ed25519Scalar;
use heirloom_curves::{Affine, Ed25519, Group, Point};
use heirloom_sigma::one_of_many::{self, Claim, Position};
use sha2::{Digest, Sha512};
use zeroize::Zeroizing;

use crate::protocol::scalars::Reducer;
use crate::protocol::statement::{Salt, fresh_salt, signed_bytes, transcript};
use crate::protocol::{Rejected, Ring, SignError};

const EQUATIONS: usize = 1;

/// A ring signature that waits for its member's ordinary signature.
pub struct Draft<'a> {
    ring: &'a Ring<Ed25519>,
    position: Position,
    salt: Salt,
    bytes_to_sign: Vec<u8>,
}

impl<'a> Draft<'a> {
    /// Starts a signature on `message` by the key with this encoding, with a fresh salt.
    pub fn new(ring: &'a Ring<Ed25519>, key: &[u8; 32], message: &[u8]) -> Result<Self, SignError> {
        let position = ring.0.position(key).ok_or(SignError::NotAMember)?;
        let salt = fresh_salt();
        Ok(Self { ring, position, salt, bytes_to_sign: signed_bytes(ring, &[], &salt, message) })
    }

    /// What the key must sign with Ed25519.
    pub fn bytes_to_sign(&self) -> &[u8] {
        &self.bytes_to_sign
    }

    /// Hides the member's signature, `R‖s`. It names the signer, so destroy it.
    pub fn finish(self, signature: &[u8; 64]) -> Result<RingSignature, SignError> {
        let (nonce, s) = signature.split_at(Ed25519::ENCODED_LEN);
        let nonce = decode_nonce(nonce).ok_or(SignError::InvalidSignature)?;
        let s = Zeroizing::new(Reducer::new().reduce(s));
        let weights = negated_challenges(self.ring, &nonce, &self.bytes_to_sign);
        let membership = membership(self.ring, &nonce, &weights)
            .prove(&self.position, &s, &mut transcript(&self.bytes_to_sign))
            .map_err(|_| SignError::InvalidSignature)?;
        Ok(RingSignature { salt: self.salt, nonce, membership })
    }
}

/// A signature by one of a ring of Ed25519 keys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RingSignature {
    salt: Salt,
    /// Of prime order.
    nonce: Affine<Ed25519>,
    membership: one_of_many::Proof<Ed25519>,
}

impl RingSignature {
    /// Checks the signature.
    pub fn verify(&self, ring: &Ring<Ed25519>, message: &[u8]) -> Result<(), Rejected> {
        let bytes = signed_bytes(ring, &[], &self.salt, message);
        let weights = negated_challenges(ring, &self.nonce, &bytes);
        membership(ring, &self.nonce, &weights).verify(&self.membership, &mut transcript(&bytes))
    }

    /// The length in bytes for a ring of this many keys: `64n + 160` for up to `2^n`, `n ≥ 1`.
    #[cfg(test)]
    pub(crate) fn encoded_len(keys: usize) -> usize {
        size_of::<Salt>()
            + Ed25519::ENCODED_LEN
            + one_of_many::Proof::<Ed25519>::encoded_len(keys, EQUATIONS)
    }

    /// The salt, the nonce and the proof.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.salt.to_vec();
        Ed25519::encode(&self.nonce, &mut bytes);
        bytes.extend(self.membership.to_bytes());
        bytes
    }

    /// Reads a signature for a ring of this many keys.
    pub fn from_bytes(bytes: &[u8], keys: usize) -> Result<Self, Rejected> {
        let (&salt, rest) = bytes.split_first_chunk().ok_or(Rejected)?;
        let (nonce, rest) = rest.split_at_checked(Ed25519::ENCODED_LEN).ok_or(Rejected)?;
        let membership = one_of_many::Proof::from_bytes(rest, keys, EQUATIONS)?;
        Ok(Self { salt, nonce: decode_nonce(nonce).ok_or(Rejected)?, membership })
    }
}

fn decode_nonce(bytes: &[u8]) -> Option<Affine<Ed25519>> {
    Ed25519::decode(bytes).filter(|&nonce| Point::from(nonce) != Ed25519::identity())
}

/// `−SHA-512(R ‖ Aᵢ ‖ bytes)` for each member.
fn negated_challenges(
    ring: &Ring<Ed25519>,
    nonce: &Affine<Ed25519>,
    bytes: &[u8],
) -> Vec<Ed25519Scalar> {
    let (reducer, mut prefix) = (Reducer::<Ed25519Scalar>::new(), Vec::new());
    Ed25519::encode(nonce, &mut prefix);
    let hash = |key| Sha512::new_with_prefix(&prefix).chain_update(key).chain_update(bytes);
    ring.0.encodings().map(|key| -reducer.reduce(&hash(key).finalize())).collect()
}

fn membership<'a>(
    ring: &'a Ring<Ed25519>,
    nonce: &Affine<Ed25519>,
    weights: &'a [Ed25519Scalar],
) -> Claim<'a, Ed25519> {
    Claim::new(&ring.0, (*nonce).into(), Ed25519::generator()).weighted(weights)
}
