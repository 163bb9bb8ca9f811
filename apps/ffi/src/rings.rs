//! Ring signatures.

use heirloom::{
    Error, PrivateKey, PublicKey, RingFileOptions, RingOptions, RingSignature, Signature,
};
use zeroize::Zeroizing;

use crate::HeirloomError;
use crate::error::{Waiting, guarded, read};

/// What signer and verifier both give.
#[cfg_attr(feature = "uniffi", derive(uniffi::Record))]
pub struct Ring {
    /// A file of the members' public keys: OpenSSH lines, PEM blocks or a JWKS.
    pub keys: Vec<u8>,
    /// Takes only the keys of this type: `p256`, `ed25519`, `rsa` or `mixed`.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub key_type: Option<String>,
    /// The public key of whoever can name the signer.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub opener: Option<Vec<u8>>,
    /// Stands in for the clock, in RFC 3339.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub now: Option<String>,
    /// Signs without publishing a nonce also for a ring of one curve. A verifier takes either kind.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub hide_nonce: bool,
}

impl Ring {
    fn read(&self) -> Result<(heirloom::Ring, RingOptions), Error> {
        let (key_type, now) = (
            self.key_type.as_deref().map(str::parse).transpose()?,
            self.now.as_deref().map(str::parse).transpose()?,
        );
        let ring = read("the ring", &self.keys, |own| {
            heirloom::Ring::read(own, &RingFileOptions::new().key_type(key_type).now(now))
        })?;
        let opener = self
            .opener
            .as_ref()
            .map(|own| read("the opener", own, PublicKey::parse))
            .transpose()?;
        let options = RingOptions::new().hide_nonce(self.hide_nonce);
        Ok((ring, opener.into_iter().fold(options, RingOptions::opener)))
    }
}

/// Signs `message` as one of the ring's members, whose private key file `key` is.
#[cfg_attr(feature = "uniffi", uniffi::export)]
pub fn ring_sign(ring: Ring, message: Vec<u8>, key: Vec<u8>) -> Result<Vec<u8>, HeirloomError> {
    let key = Zeroizing::new(key);
    guarded(|| {
        let (ring, options) = ring.read()?;
        Ok(ring.sign(&read("the key", &key, PrivateKey::parse)?, &message, &options)?.to_bytes())
    })
}

/// The first half of `ring_sign`, for a `member` whose key signs elsewhere. On a ring of one
/// curve it needs `hide_nonce`, or for P-256 your word that the key has `random_nonces`.
#[cfg_attr(feature = "uniffi", uniffi::export(default(random_nonces = false)))]
pub fn begin_ring_signature(
    ring: Ring,
    message: Vec<u8>,
    member: Vec<u8>,
    random_nonces: bool,
) -> Result<PendingRingSignature, HeirloomError> {
    guarded(|| {
        let ((ring, options), member) =
            (ring.read()?, read("the member's key", &member, PublicKey::parse)?);
        let options = options.random_nonces(random_nonces);
        let draft = Draft::try_new(ring, |ring| ring.begin(&member, &message, &options).map(Some))?;
        Ok(PendingRingSignature(Waiting::new(draft)))
    })
}

type Borrowed<'r> = Option<heirloom::PendingRingSignature<'r>>;

self_cell::self_cell!(
    struct Draft {
        owner: heirloom::Ring,
        #[covariant]
        dependent: Borrowed,
    }
);

/// A ring signature that waits for its member's ordinary signature.
#[cfg_attr(feature = "uniffi", derive(uniffi::Object))]
pub struct PendingRingSignature(Waiting<Draft>);

#[cfg_attr(feature = "uniffi", uniffi::export)]
impl PendingRingSignature {
    /// What the member must sign, with ES256, Ed25519 or RS256.
    pub fn bytes_to_sign(&self) -> Result<Vec<u8>, HeirloomError> {
        self.0.with(|own| {
            Ok(own.borrow_dependent().as_ref().ok_or_else(lost)?.bytes_to_sign().into())
        })
    }

    /// Hides the member's signature, once. A security key's is followed by its flags and counter.
    pub fn finish(&self, signature: Vec<u8>) -> Result<Vec<u8>, HeirloomError> {
        let signature = Signature::from_bytes(&Zeroizing::new(signature));
        self.0.finish(|mut own| {
            own.with_dependent_mut(|_, own| {
                Ok(own.take().ok_or_else(lost)?.finish(&signature)?.to_bytes())
            })
        })
    }
}

fn lost() -> Error {
    Error::bug("the draft is gone")
}

/// Checks that a member signed `message`, and returns how many could have.
#[cfg_attr(feature = "uniffi", uniffi::export)]
pub fn ring_verify(signature: Vec<u8>, ring: Ring, message: Vec<u8>) -> Result<u32, HeirloomError> {
    guarded(|| {
        let (ring, options) = ring.read()?;
        let signature = RingSignature::from_bytes(&signature)?;
        ring.verify(&message, &signature, &options).map(|_| ring.candidate_count(&signature) as u32)
    })
}
