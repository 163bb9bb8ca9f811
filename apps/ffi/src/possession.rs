//! Proofs of possession, without a set-up.

use heirloom::{Proof, ProveOptions, PublicKey, Signature, VerifyOptions};
use zeroize::Zeroizing;

use crate::HeirloomError;
use crate::error::{guarded, read};

/// The bytes of a message from `start` up to `end`.
#[cfg_attr(feature = "uniffi", derive(uniffi::Record))]
pub struct Range {
    /// Counted from 0.
    pub start: u32,
    /// The first that is left out.
    pub end: u32,
}

/// A part of the message that a proof shows.
#[cfg_attr(feature = "uniffi", derive(uniffi::Record))]
pub struct Revealed {
    /// Its offset in the message.
    pub start: u32,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// Proves that you hold `message` and its `signature` under `key`, for the verifier's fresh `context`.
#[cfg_attr(feature = "uniffi", uniffi::export(default(reveal = [], capacity = None)))]
pub fn prove(
    key: Vec<u8>,
    message: Vec<u8>,
    signature: Vec<u8>,
    context: Vec<u8>,
    reveal: Vec<Range>,
    capacity: Option<u32>,
) -> Result<Vec<u8>, HeirloomError> {
    let [message, signature] = [message, signature].map(Zeroizing::new);
    guarded(|| {
        let options =
            ProveOptions::new().context(context).capacity(capacity.map(|bytes| bytes as usize));
        let options = reveal
            .iter()
            .fold(options, |options, own| options.reveal(own.start as usize..own.end as usize));
        let (key, signature) = (
            read("the key", &key, PublicKey::parse)?,
            read("the signature", &signature, Signature::parse)?,
        );
        Ok(heirloom::prove(&key, &message, &signature, &options)?.to_bytes())
    })
}

/// Checks a proof of possession, and returns what it reveals.
#[cfg_attr(feature = "uniffi", uniffi::export(default(max_capacity)))]
pub fn verify(
    proof: Vec<u8>,
    key: Vec<u8>,
    context: Vec<u8>,
    max_capacity: Option<u32>,
) -> Result<Vec<Revealed>, HeirloomError> {
    guarded(|| {
        let options = VerifyOptions::new()
            .context(context)
            .max_capacity(max_capacity.map(|bytes| bytes as usize));
        let verified = heirloom::verify(
            &read("the key", &key, PublicKey::parse)?,
            &Proof::from_bytes(&proof)?,
            &options,
        )?;
        Ok(verified
            .revealed()
            .iter()
            .map(|own| Revealed { start: own.range().start as u32, bytes: own.bytes().into() })
            .collect())
    })
}
