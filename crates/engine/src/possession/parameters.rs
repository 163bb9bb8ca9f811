//! What a set-up leaves behind, and its bytes.
//!
//! Both files start with a *head*: the shape and the verifying key under one checksum. A verifier
//! builds no circuit, so that checksum is all that ties the key to the shape.

use std::fmt;
use std::sync::Arc;

use heirloom_core::envelope::Reader;
use heirloom_core::{Error, FileKind};
use heirloom_mirage::{KeyError, ProvingKey, VerifyingKey};
use sha2::{Digest, Sha256};

use super::pairing::{self, Proving, Verifying};
use super::proof::SetupTag;
use super::shape::Shape;
use crate::{Built, CircuitReport};

/// An uncompressed point of BLS12-381's first group.
const POINT_LEN: usize = 96;

/// Well over what a proving key spends on any signature's equation, and on each variable of a hash.
const SIGNATURE_BYTES: u64 = 1 << 30;
const VARIABLE_BYTES: u64 = 2048;

/// All that a verifier needs from a [`setup`](crate::possession::setup): a few kilobytes. Clones are cheap.
///
/// Whoever made or can alter them can forge proofs, so take them only from a party that you trust.
#[derive(Clone)]
pub struct VerifyingParameters(pub(super) Arc<Verifying>);

impl VerifyingParameters {
    /// No stored verifying parameters are longer.
    pub const MAX_BYTES: usize = 64 * 1024;

    /// Reads parameters, and checks their checksum and every point. It builds no circuit.
    ///
    /// # Errors
    ///
    /// If they are damaged or are something else. No such error is a
    /// [rejection](Error::is_rejection).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        match Self::from_head(bytes, FileKind::VerifyingKey, Self::MAX_BYTES)? {
            (parameters, []) => Ok(parameters),
            _ => Err(Error::unreadable(
                "the verifying key has bytes after its end; ask for it again",
            )),
        }
    }

    /// The bytes to store or send.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.head(FileKind::VerifyingKey)
    }

    /// The shape of every proof under these parameters.
    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// SHA-256 of [`to_bytes`](Self::to_bytes), which tells one set-up from another.
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::digest(self.to_bytes()).into()
    }

    /// Builds the circuit of this shape, and tells its rows by gadget and its range-check plan.
    ///
    /// # Errors
    ///
    /// If the key names another circuit. That catches mistakes, not a dishonest set-up.
    pub fn describe(&self) -> Result<CircuitReport, Error> {
        let Built { circuit, plan, .. } = Built::new(self.shape())?;
        self.0.key.check_circuit(&circuit).map_err(unusable)?;
        Ok(CircuitReport::new(&circuit, &plan))
    }

    pub(super) fn tag(&self) -> SetupTag {
        let fingerprint = self.0.key.fingerprint();
        std::array::from_fn(|i| fingerprint[i])
    }

    fn head(&self, kind: FileKind) -> Vec<u8> {
        let mut contents = Vec::new();
        self.shape().encode(&mut contents);
        contents.extend(self.0.key.to_bytes());
        let mut head =
            [&kind.prefix()[..], &(contents.len() as u32).to_be_bytes(), &contents].concat();
        head.extend(Sha256::digest(&head));
        head
    }

    /// Also returns what follows the head.
    fn from_head(bytes: &[u8], kind: FileKind, limit: usize) -> Result<(Self, &[u8]), Error> {
        if bytes.len() > limit {
            let message = format!("the file is over the limit of {limit} bytes; check the path");
            return Err(Error::over_limit(message));
        }
        // Parameters are the caller's own input, so their faults are no verdict on a proof.
        let (shape, key, rest) =
            split_head(bytes, kind).map_err(|error| Error::unreadable(error.to_string()))?;
        let key = VerifyingKey::from_bytes(key).map_err(unusable)?;
        if !shape.backend.needs_setup() || key.scheme() != pairing::scheme(&shape) {
            return Err(unusable(KeyError::OtherCircuit));
        }
        Ok((Self(Arc::new(Verifying { shape, key })), rest))
    }
}

fn split_head(bytes: &[u8], kind: FileKind) -> Result<(Shape, &[u8], &[u8]), Error> {
    let mut reader = Reader::open(bytes, kind)?;
    let length = reader.u32()? as usize;
    let mut contents = reader.part(length)?;
    let checksum = Sha256::digest(&bytes[..bytes.len() - reader.rest().len()]);
    if length > VerifyingParameters::MAX_BYTES || reader.bytes(checksum.len())? != &checksum[..] {
        return Err(reader.damaged("its checksum does not match"));
    }
    Ok((Shape::decode(&mut contents)?, contents.rest(), reader.rest()))
}

/// What a prover needs from a [`setup`](crate::possession::setup): tens to hundreds of megabytes, none of it
/// secret. Clones are cheap.
#[derive(Clone)]
pub struct ProvingParameters {
    verifying: VerifyingParameters,
    pub(super) prover: Arc<Proving>,
}

impl ProvingParameters {
    /// No stored proving parameters are longer.
    pub const MAX_BYTES: usize = 3 << 30;

    pub(super) fn new(shape: Shape, prover: Proving) -> Self {
        let verifying = Verifying { shape, key: prover.key.verifying_key().clone() };
        Self { verifying: VerifyingParameters(verifying.into()), prover: prover.into() }
    }

    /// Refuses a file of `length` bytes by its `start`, of twice the longest verifying parameters,
    /// so that a wrong one need not be read whole.
    ///
    /// # Errors
    ///
    /// As for [`from_bytes`](Self::from_bytes).
    #[doc(hidden)]
    pub fn check_start(start: &[u8], length: u64) -> Result<(), Error> {
        let (verifying, _) =
            VerifyingParameters::from_head(start, FileKind::ProvingKey, Self::MAX_BYTES)?;
        let most = SIGNATURE_BYTES + VARIABLE_BYTES * verifying.shape().least_variables() as u64;
        if length > most {
            return Err(unusable(KeyError::Malformed("it is far too long for its circuit")));
        }
        Ok(())
    }

    /// Reads parameters, builds their circuit, and checks that they are whole and are for it.
    ///
    /// # Errors
    ///
    /// If they are damaged, are for another circuit, or are something else. No such error is a
    /// [rejection](Error::is_rejection).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (verifying, rest) =
            VerifyingParameters::from_head(bytes, FileKind::ProvingKey, Self::MAX_BYTES)?;
        let shape = verifying.shape();
        // The key has a point for each row, so a short file costs no circuit.
        if rest.len() < POINT_LEN * shape.least_variables() {
            return Err(unusable(KeyError::Damaged));
        }
        let built = Built::new(shape)?;
        let key = ProvingKey::from_bytes(rest, &built.circuit).map_err(unusable)?;
        if key.verifying_key().fingerprint() != verifying.0.key.fingerprint() {
            return Err(unusable(KeyError::Malformed("its parts come from different set-ups")));
        }
        Ok(Self { verifying, prover: Proving { built, key }.into() })
    }

    /// The bytes to store or send. They include the verifying parameters.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.prover.key.to_bytes();
        bytes.splice(..0, self.verifying.head(FileKind::ProvingKey));
        bytes
    }

    /// The parameters that verify these ones' proofs.
    pub fn verifying(&self) -> &VerifyingParameters {
        &self.verifying
    }

    /// The shape of every proof under these parameters.
    pub fn shape(&self) -> &Shape {
        self.verifying.shape()
    }
}

fn unusable(cause: KeyError) -> Error {
    Error::unreadable(format!("{cause}; ask for the parameters again, or run a new set-up"))
}

impl fmt::Debug for VerifyingParameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("VerifyingParameters").field(self.shape()).finish()
    }
}

impl fmt::Debug for ProvingParameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ProvingParameters").field(self.shape()).finish()
    }
}
