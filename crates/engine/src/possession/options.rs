//! What a prover and a verifier may choose.

use std::ops::Range;

use super::Shape;
#[cfg(feature = "pairing")]
use super::{ProvingParameters, VerifyingParameters};
use crate::{Backend, HashEncoding, Method};
use heirloom_core::Algorithm;

/// The longest message that can be proved, and so the largest capacity.
pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;

/// The largest capacity on Mirage and Groth16, whose proving keys grow with it.
pub const MAX_SETUP_BYTES: usize = 4 * 1024;

/// The default capacities. A message takes the smallest that fits it.
pub const CAPACITY_LADDER: &[usize] =
    &[64, 128, 256, 512, 1024, 2048, 4096, 8192, 16_384, 32_768, MAX_MESSAGE_BYTES];

/// How to prove. The defaults hide the whole message and need no set-up.
///
/// ```
/// let options = heirloom::ProveOptions::new().context("nonce 7").capacity(2048).reveal(0..16);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ProveOptions {
    pub(super) algorithm: Option<Algorithm>,
    pub(super) context: Vec<u8>,
    pub(super) capacity: Option<usize>,
    pub(super) reveal: Vec<Range<usize>>,
    pub(super) backend: Option<Backend>,
    pub(super) method: Option<Method>,
    pub(super) hash_encoding: Option<HashEncoding>,
    #[cfg(feature = "pairing")]
    pub(super) parameters: Option<ProvingParameters>,
}

impl ProveOptions {
    /// The shape of the parameters, if there are any.
    pub(super) fn fixed_shape(&self) -> Option<&Shape> {
        #[cfg(feature = "pairing")]
        return self.parameters.as_ref().map(ProvingParameters::shape);
        #[cfg(not(feature = "pairing"))]
        None
    }

    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Accepts only a signature made with this algorithm. Otherwise any that suits the key does.
    pub fn algorithm(self, algorithm: impl Into<Option<Algorithm>>) -> Self {
        Self { algorithm: algorithm.into(), ..self }
    }

    /// Binds the proof to a verifier's nonce or purpose, which the proof does not store.
    ///
    /// Without one, whoever sees the proof can show it again. An empty context is the same as none.
    pub fn context(self, context: impl AsRef<[u8]>) -> Self {
        Self { context: context.as_ref().to_vec(), ..self }
    }

    /// Sets the public bound that hides the message's length, in place of [`CAPACITY_LADDER`].
    pub fn capacity(self, bytes: impl Into<Option<usize>>) -> Self {
        Self { capacity: bytes.into(), ..self }
    }

    /// Discloses these bytes of the message, and so that it is at least `range.end` long.
    ///
    /// Each call adds a range. Ranges that overlap or touch are merged.
    pub fn reveal(mut self, range: Range<usize>) -> Self {
        self.reveal.push(range);
        self
    }

    /// Chooses the proof system. Otherwise it is that of the parameters, or Dorian without any.
    pub fn backend(self, backend: impl Into<Option<Backend>>) -> Self {
        Self { backend: backend.into(), ..self }
    }

    /// Proves under the parameters of a [`setup`](crate::possession::setup), as Mirage and Groth16 must.
    ///
    /// They supply the back end, capacity, method and hash encoding, and any that is also chosen
    /// here must agree. Their revealed ranges are never taken over: [ask](Self::reveal) for the same.
    #[cfg(feature = "pairing")]
    pub fn parameters<'a>(self, parameters: impl Into<Option<&'a ProvingParameters>>) -> Self {
        Self { parameters: parameters.into().cloned(), ..self }
    }

    /// Overrides the back end's choice of method.
    pub fn method(self, method: impl Into<Option<Method>>) -> Self {
        Self { method: method.into(), ..self }
    }

    /// Overrides the back end's choice of hash encoding.
    pub fn hash_encoding(self, encoding: impl Into<Option<HashEncoding>>) -> Self {
        Self { hash_encoding: encoding.into(), ..self }
    }
}

/// What a verifier demands of a proof, beyond its key.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct VerifyOptions {
    pub(super) algorithm: Option<Algorithm>,
    pub(super) context: Vec<u8>,
    pub(super) max_capacity: Option<usize>,
    #[cfg(feature = "pairing")]
    pub(super) parameters: Option<VerifyingParameters>,
}

impl VerifyOptions {
    /// Any algorithm that suits the key, any capacity, and no context.
    pub fn new() -> Self {
        Self::default()
    }

    /// Rejects proofs about any other algorithm.
    pub fn algorithm(self, algorithm: impl Into<Option<Algorithm>>) -> Self {
        Self { algorithm: algorithm.into(), ..self }
    }

    /// The [context](ProveOptions::context) that the proof must have been made for.
    pub fn context(self, context: impl AsRef<[u8]>) -> Self {
        Self { context: context.as_ref().to_vec(), ..self }
    }

    /// Trusts this [`setup`](crate::possession::setup), and accepts only the proofs made under it.
    #[cfg(feature = "pairing")]
    pub fn parameters<'a>(self, parameters: impl Into<Option<&'a VerifyingParameters>>) -> Self {
        Self { parameters: parameters.into().cloned(), ..self }
    }

    /// Rejects proofs of a larger capacity at once, which bounds the work that a stranger can cause.
    pub fn max_capacity(self, bytes: impl Into<Option<usize>>) -> Self {
        Self { max_capacity: bytes.into(), ..self }
    }
}
