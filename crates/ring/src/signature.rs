//! A ring signature as a file.
//!
//! The header only describes the signature. The verifier compares it with the ring and the opener
//! that it was given, and proves nothing from it.

use heirloom_core::envelope::Reader;
use heirloom_core::{Error, FileKind};

use super::{Ring, RingKeyType, RingOptions, general};
use crate::protocol::{KeyCommitment, Rejected, ecdsa, eddsa};

/// The first byte after the prefix.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    P256 = 1,
    Ed25519 = 2,
    General = 3,
}

/// A signature by one member of a [`Ring`], not yet verified.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RingSignature {
    key_count: usize,
    ring_fingerprint: [u8; 32],
    opener_fingerprint: Option<[u8; 32]>,
    body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Body {
    P256(Box<ecdsa::RingSignature>),
    Ed25519(Box<eddsa::RingSignature>),
    General(RingKeyType, general::Proof),
}

impl RingSignature {
    /// No ring signature is longer.
    pub const MAX_BYTES: usize = 256 << 10;

    pub(super) fn new(ring: &Ring, options: &RingOptions, body: Body) -> Self {
        let (key_count, ring_fingerprint) = (ring.key_count(), ring.fingerprint());
        Self { key_count, ring_fingerprint, opener_fingerprint: options.opener_fingerprint(), body }
    }

    /// Reads what [`to_bytes`](Self::to_bytes) writes.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) for any other bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader::open(bytes, FileKind::RingSignature)?;
        if bytes.len() > Self::MAX_BYTES {
            return Err(reader.damaged("it is too long"));
        }
        let kinds = [Kind::P256, Kind::Ed25519, Kind::General];
        let kind = reader.choice("kind of proof", &kinds, |kind| kind as u8)?;
        let key_count = reader.u32()? as usize;
        if !(1..=Ring::MAX_KEYS).contains(&key_count) {
            return Err(reader.damaged("no ring has that many keys"));
        }
        let ring_fingerprint = reader.array()?;
        let openers: &[bool] = if kind == Kind::P256 { &[false, true] } else { &[false] };
        let has_opener = reader.choice("opener flag", openers, u8::from)?;
        let opener_fingerprint = has_opener.then(|| reader.array()).transpose()?;
        let body = match kind {
            Kind::P256 => ecdsa::RingSignature::from_bytes(reader.rest(), key_count)
                .map(|body| Body::P256(body.into())),
            Kind::Ed25519 => eddsa::RingSignature::from_bytes(reader.rest(), key_count)
                .map(|body| Body::Ed25519(body.into())),
            Kind::General => {
                let key_type = reader.choice("key type", &RingKeyType::ALL, |own| own as u8)?;
                Ok(Body::General(key_type, general::Proof::read(&mut reader)?))
            }
        };
        let body = body.map_err(|Rejected| reader.damaged("its length or a value is wrong"))?;
        Ok(Self { key_count, ring_fingerprint, opener_fingerprint, body })
    }

    /// The signature as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (kind, body) = match &self.body {
            Body::P256(body) => (Kind::P256, body.to_bytes()),
            Body::Ed25519(body) => (Kind::Ed25519, body.to_bytes()),
            Body::General(key_type, proof) => {
                (Kind::General, [vec![*key_type as u8], proof.to_bytes()].concat())
            }
        };
        let mut bytes = FileKind::RingSignature.prefix();
        bytes.push(kind as u8);
        bytes.extend((self.key_count as u32).to_be_bytes());
        bytes.extend(self.ring_fingerprint);
        bytes.push(u8::from(self.opener_fingerprint.is_some()));
        bytes.extend(self.opener_fingerprint.iter().flatten());
        bytes.extend(body);
        bytes
    }

    /// The type of its ring's keys.
    pub fn key_type(&self) -> RingKeyType {
        match self.body {
            Body::P256(_) => RingKeyType::P256,
            Body::Ed25519(_) => RingKeyType::Ed25519,
            Body::General(key_type, _) => key_type,
        }
    }

    /// Whether it is of the general kind, and not a short signature, which publishes a nonce.
    pub fn hides_nonce(&self) -> bool {
        matches!(self.body, Body::General(..))
    }

    /// The number of keys that it claims for its ring.
    pub fn key_count(&self) -> usize {
        self.key_count
    }

    /// The [fingerprint](Ring::fingerprint) that it claims for its ring.
    pub fn ring_fingerprint(&self) -> [u8; 32] {
        self.ring_fingerprint
    }

    /// The [fingerprint](heirloom_core::PublicKey::fingerprint) that it claims for its opener, if any.
    pub fn opener_fingerprint(&self) -> Option<[u8; 32]> {
        self.opener_fingerprint
    }

    /// The proofs, if the header describes what the verifier expects.
    pub(super) fn body_for(&self, ring: &Ring, options: &RingOptions) -> Result<&Body, Error> {
        let claimed = (self.key_type(), self.key_count, self.ring_fingerprint);
        if claimed != (ring.key_type(), ring.key_count(), ring.fingerprint()) {
            return Err(ring.left_out.explain(Error::proof_rejected(format!(
                "the ring signature is for another ring: its {} {} keys are not these {} {} keys; \
                 pass the list that the signer used",
                self.key_count,
                self.key_type(),
                ring.key_count(),
                ring.key_type()
            ))));
        }
        let fault = match (self.opener_fingerprint, options.opener_fingerprint()) {
            (claimed, expected) if claimed == expected => return Ok(&self.body),
            (None, _) => "has no opener, so nobody can name its signer",
            (_, None) => "has an opener, who can name its signer; pass the opener's key",
            _ => "is for another opener",
        };
        Err(Error::proof_rejected(format!("the ring signature {fault}")))
    }
}

/// The verdict that a member of the ring signed the message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifiedRingSignature {
    ciphertext: Option<KeyCommitment>,
}

impl VerifiedRingSignature {
    pub(super) fn new(ciphertext: Option<KeyCommitment>) -> Self {
        Self { ciphertext }
    }

    /// If there is an opener, the signer's key under ElGamal encryption: two compressed SEC1
    /// points `C₀` and `C₁`. With the opener's private key `x`, the signer's is `C₁ − x·C₀`.
    pub fn ciphertext(&self) -> Option<Vec<u8>> {
        self.ciphertext.as_ref().map(KeyCommitment::to_bytes)
    }
}
