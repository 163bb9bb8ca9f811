//! A proof and its bytes.

use std::fmt;

use heirloom_core::envelope::Reader;
use heirloom_core::{Algorithm, Error, FileKind, PublicKey};
use heirloom_dorian::Transcript;

use super::shape::Shape;
use super::{Revealed, backend};
use crate::{CircuitReport, Curve, body_fault};

/// A proof that its maker holds a signed message.
///
/// Its accessors tell what it claims. Only [`verify`](crate::possession::verify) tells whether that is true.
#[derive(Clone, PartialEq, Eq)]
pub struct Proof {
    pub(super) header: Header,
    pub(super) body: Vec<u8>,
}

/// The start of a verifying key's hash. It explains a mix-up; the transcript holds the whole hash.
pub(super) type SetupTag = [u8; 4];

/// All that a proof says in the clear.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) shape: Shape,
    /// Present exactly for the back ends that need a set-up.
    pub(super) setup: Option<SetupTag>,
    /// One for each of the shape's ranges.
    pub(super) revealed: Vec<Revealed>,
}

impl Header {
    /// Every challenge of a proof follows from its header, the key and the context.
    pub(super) fn transcript(&self, key: &PublicKey, context: &[u8]) -> Transcript {
        let mut transcript = Transcript::new(b"heirloom proof of possession");
        transcript.append_message(b"header", &self.to_bytes());
        transcript.append_message(b"key", &key.fingerprint());
        // A transcript takes less than 4 GiB at a time.
        transcript.append_u64(b"context length", context.len() as u64);
        context.chunks(1 << 30).for_each(|part| transcript.append_message(b"context", part));
        transcript
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = FileKind::Proof.prefix();
        self.shape.encode(&mut bytes);
        bytes.extend(self.setup.iter().flatten());
        bytes.extend(self.revealed.iter().flat_map(Revealed::bytes));
        bytes
    }
}

impl Proof {
    /// No proof is longer.
    pub const MAX_BYTES: usize = 1024 * 1024;

    /// Reads a proof, in time and memory proportional to `bytes`. Each proof has one encoding.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if the header is damaged, unknown, or claims more than
    /// the rest can hold. [`OverLimit`](heirloom_core::ErrorKind::OverLimit) beyond [`Self::MAX_BYTES`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > Self::MAX_BYTES {
            let message = "the file is over the limit of 1 MiB for a proof; check the path";
            return Err(Error::over_limit(message));
        }
        let mut reader = Reader::open(bytes, FileKind::Proof)?;
        let shape = Shape::decode(&mut reader)?;
        let setup = shape.backend.needs_setup().then(|| reader.array()).transpose()?;
        let revealed = shape.revealed.iter().map(|range| {
            Ok(Revealed { start: range.start, bytes: reader.bytes(range.len())?.to_vec() })
        });
        let revealed = revealed.collect::<Result<_, Error>>()?;
        #[cfg(feature = "pairing")]
        if setup.is_some() && reader.rest().len() != super::pairing::body_len(&shape) {
            return Err(reader.damaged("its length does not suit its header"));
        }
        let snark = reader.rest().get(shape.sidecar_len()?..).unwrap_or_default();
        if setup.is_none()
            && let Some(fault) =
                body_fault(snark, Curve::of(shape.algorithm), shape.least_variables())
        {
            return Err(reader.damaged(fault));
        }
        Ok(Self { header: Header { shape, setup, revealed }, body: reader.rest().to_vec() })
    }

    /// The bytes to store or send. Their number depends only on what the accessors return.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.header.to_bytes();
        bytes.extend_from_slice(&self.body);
        bytes
    }

    /// All that it says about its circuit.
    pub fn shape(&self) -> &Shape {
        &self.header.shape
    }

    /// The signature's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.header.shape.algorithm
    }

    /// The most bytes that the hidden message can have.
    pub fn capacity(&self) -> usize {
        self.header.shape.capacity
    }

    /// The bytes that it discloses, which anyone can have written. Trust only
    /// [`Verified::revealed`](crate::possession::Verified::revealed).
    pub fn unverified_revealed(&self) -> &[Revealed] {
        &self.header.revealed
    }

    /// Builds the proof's circuit, and tells its rows by gadget and its range-check plan.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if the proof is not as long as that circuit's are.
    /// Another kind of error for Mirage and Groth16, where a few hundred bytes can claim any
    /// circuit: [describe the parameters](crate::possession::VerifyingParameters::describe) instead.
    pub fn describe(&self) -> Result<CircuitReport, Error> {
        let system = backend::dorian(&self.header.shape)?;
        if self.shape().sidecar_len()? + system.proof_len() != self.body.len() {
            let message =
                "the proof is damaged: its length does not suit its header; ask for it again";
            return Err(Error::proof_rejected(message));
        }
        Ok(system.report())
    }
}

impl fmt::Debug for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Proof").field("shape", &self.header.shape).finish_non_exhaustive()
    }
}
