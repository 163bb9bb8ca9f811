//! Checking many signatures in the clear, from memory or from a manifest of files.

mod entry;
mod lines;
mod manifest;
pub mod protocol;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fmt;

use crate::protocol::{Batch, EcdsaKey, Ed25519Key, RecoveryHint};
pub use manifest::{ManifestVerdict, ManifestVerdicts, verify_manifest};
use rayon::prelude::*;

use heirloom_core::key::{KeyMaterial, Usage};
use heirloom_core::{Algorithm, Error, PublicKey, Signature};

/// A signature to be checked by [`verify_signatures`], with its key and its message.
#[derive(Clone, Copy)]
pub struct SignedMessage<'a> {
    key: &'a PublicKey,
    message: &'a [u8],
    signature: &'a Signature,
    algorithm: Option<Algorithm>,
    hint: Option<RecoveryHint>,
}

impl<'a> SignedMessage<'a> {
    /// `message` is the signed bytes, exactly. Any algorithm that suits the key passes.
    pub fn new(key: &'a PublicKey, message: &'a [u8], signature: &'a Signature) -> Self {
        Self { key, message, signature, algorithm: None, hint: None }
    }

    /// Accepts only this algorithm.
    #[must_use]
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm: Some(algorithm), ..self }
    }

    /// Gives an ES256 signature's recovery id, which makes it faster to check: 1 if the y of the
    /// signer's nonce point is odd, plus 2 if its x is not below the group's order.
    ///
    /// It never changes the verdict. A wrong one costs time, and one above 3 or for another type
    /// of key is ignored.
    #[must_use]
    pub fn recovery_id(self, id: u8) -> Self {
        Self { hint: RecoveryHint::from_id(id), ..self }
    }
}

impl fmt::Debug for SignedMessage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignedMessage").field("key", self.key).finish_non_exhaustive()
    }
}

/// What [`PublicKey::verify_signature`] returns for each entry, in less time.
///
/// ES256 and Ed25519 signatures are checked together, and RSA ones singly. The time taken depends
/// on the signatures, and the values derived from them are not zeroised.
///
/// ```
/// use heirloom::{PublicKey, Signature, SignedMessage, verify_signatures};
///
/// let key = PublicKey::parse(include_bytes!("../../../examples/sample/key.pem"))?;
/// let message = include_bytes!("../../../examples/sample/message.txt");
/// let signature = Signature::parse(include_bytes!("../../../examples/sample/signature.hex"))?;
///
/// let verdicts = verify_signatures(&[
///     SignedMessage::new(&key, message, &signature),
///     SignedMessage::new(&key, b"another message", &signature),
/// ]);
/// assert!(verdicts[0].is_ok() && verdicts[1].is_err());
/// # Ok::<(), heirloom::Error>(())
/// ```
pub fn verify_signatures(entries: &[SignedMessage<'_>]) -> Vec<Result<Algorithm, Error>> {
    // The single check settles whatever the batch does not accept, and names the cause.
    let settle = |(entry, accepted): (&SignedMessage<'_>, Option<Algorithm>)| match accepted {
        Some(algorithm) => {
            entry.key.require_allows(&Usage::new(algorithm, None)).map(|_| algorithm)
        }
        None => entry.key.verify_signature(entry.message, entry.signature, entry.algorithm),
    };
    entries.par_iter().zip(accept_together(entries)).map(settle).collect()
}

/// The algorithm of each entry that batch verification accepts.
fn accept_together(entries: &[SignedMessage<'_>]) -> Vec<Option<Algorithm>> {
    let (mut batch, mut ed25519_keys) = (Batch::new(), HashMap::new());
    let add = |entry: &SignedMessage<'_>| match entry.key.material() {
        KeyMaterial::P256 { x, y } if matches!(entry.algorithm, None | Some(Algorithm::Es256)) => {
            let (key, signature) = (EcdsaKey::from_coordinates(x, y)?, entry.signature.as_ecdsa()?);
            batch.add_ecdsa(&key, entry.message, &signature, entry.hint);
            Some(Algorithm::Es256)
        }
        KeyMaterial::Ed25519(bytes) if matches!(entry.algorithm, None | Some(Algorithm::EdDsa)) => {
            let key = ed25519_keys.entry(*bytes).or_insert_with(|| Ed25519Key::from_bytes(bytes));
            batch.add_ed25519(key.as_ref()?, entry.message, entry.signature.as_ed25519()?);
            Some(Algorithm::EdDsa)
        }
        _ => None,
    };
    let added: Vec<_> = entries.iter().map(add).collect();
    let mut verdicts = batch.verify_vartime().into_iter();
    added.into_iter().map(|added| added.filter(|_| verdicts.next() == Some(true))).collect()
}
