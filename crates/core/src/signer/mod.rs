//! Whatever can make an ordinary signature: a key file, ssh-agent or the caller's own device.

#[cfg(all(unix, feature = "agent"))]
mod agent;
#[cfg(feature = "encrypted-keys")]
mod encrypted;
mod file;
mod jwk;
mod logarithm;
#[cfg(feature = "openssh")]
mod openssh;
mod private_key;
mod rsa;
#[cfg(test)]
mod tests;
#[cfg(feature = "openssh")]
mod wire;

#[cfg(all(unix, feature = "agent"))]
pub use agent::SshAgent;
pub use private_key::PrivateKey;

use crate::key::KeyMaterial;
use crate::{Error, PublicKey, Signature};

/// An RSA, P-256 or Ed25519 key that signs on request, without having to show its private half.
///
/// [`PrivateKey`] and `SshAgent` implement it. So can a hardware token or a key service:
///
/// ```
/// use heirloom::{Error, PublicKey, Signature, Signer};
///
/// struct Token {
///     key: PublicKey,
///     device: fn(&[u8]) -> std::io::Result<Vec<u8>>,
/// }
///
/// impl Signer for Token {
///     fn public_key(&self) -> &PublicKey {
///         &self.key
///     }
///
///     fn sign(&self, message: &[u8]) -> Result<Signature, Error> {
///         let bytes = (self.device)(message).map_err(Error::signer_failed)?;
///         Ok(Signature::from_bytes(&bytes))
///     }
/// }
/// ```
pub trait Signer {
    /// The key that the signatures verify under.
    fn public_key(&self) -> &PublicKey;

    /// Signs `message` itself, not a digest of it: with RS256, Ed25519, or ECDSA (DER or `r‖s`)
    /// over the SHA-2 that is as long as its curve. A key that was read from one of OpenSSH's `sk-`
    /// lines answers with [`Signature::from_security_key`].
    ///
    /// # Errors
    ///
    /// If the signer cannot be reached or declines; see [`Error::signer_failed`].
    fn sign(&self, message: &[u8]) -> Result<Signature, Error>;

    /// How the signer picks its nonces. The default is the standard's way for Ed25519 and RS256,
    /// and [`Nonces::Unknown`] for ECDSA, where both ways are common.
    fn nonces(&self) -> Nonces {
        match self.public_key().material() {
            KeyMaterial::Ed25519(_) | KeyMaterial::Rsa { .. } => Nonces::Deterministic,
            _ => Nonces::Unknown,
        }
    }

    /// The key itself, if this process holds it. A pseudonym takes more of it than a signature.
    fn private_key(&self) -> Option<&PrivateKey> {
        None
    }
}

/// How a [`Signer`] picks the nonce of a signature, which a short ring signature publishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Nonces {
    /// With fresh randomness, so that not even the key's holder can make the same one again.
    Random,
    /// From the key and the message alone, as in RFC 8032 and RFC 6979.
    Deterministic,
    /// The signer does not say.
    Unknown,
}

fn damaged(cause: &str) -> Error {
    Error::unreadable(format!("the key is damaged: {cause}; export or copy it again"))
}
