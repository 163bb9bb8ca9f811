//! The proof as a stream of messages. Nothing can be written to it or read from it without
//! entering the transcript, and every count comes from the statement, never from the proof.

use ark_ff::PrimeField;
use heirloom_curves::{Field256, Group, decode_scalar, encode_scalar};
use heirloom_r1cs::Circuit;
use merlin::Transcript;
use rayon::prelude::*;

use crate::VerifyError;

pub(crate) const PROTOCOL: &[u8] = b"heirloom dorian 2";
pub(crate) const SCALAR_LEN: usize = 32;

/// The random oracle. Tests program one of their own.
pub(crate) trait Oracle {
    fn absorb(&mut self, label: &'static [u8], bytes: &[u8]);
    fn squeeze(&mut self, label: &'static [u8]) -> [u8; 64];
}

impl Oracle for Transcript {
    fn absorb(&mut self, label: &'static [u8], bytes: &[u8]) {
        self.append_message(label, bytes);
    }

    fn squeeze(&mut self, label: &'static [u8]) -> [u8; 64] {
        let mut bytes = [0; 64];
        self.challenge_bytes(label, &mut bytes);
        bytes
    }
}

/// One side's view of the proof: the bytes written so far, or those still to be read.
pub(crate) struct Channel<'a, Bytes> {
    oracle: &'a mut dyn Oracle,
    pub(crate) bytes: Bytes,
}

pub(crate) type Sender<'a> = Channel<'a, Vec<u8>>;
pub(crate) type Receiver<'a> = Channel<'a, &'a [u8]>;

impl<'a, Bytes> Channel<'a, Bytes> {
    /// Starts by binding the protocol, the group, the circuit and the public inputs.
    pub(crate) fn open<G: Group>(
        oracle: &'a mut dyn Oracle,
        protocol: &[u8],
        circuit: &Circuit<G::Scalar>,
        public_inputs: &[G::Scalar],
        bytes: Bytes,
    ) -> Self {
        oracle.absorb(b"protocol", protocol);
        oracle.absorb(b"group", G::NAME.as_bytes());
        oracle.absorb(b"circuit", &circuit.digest());
        let encoded: Vec<u8> = public_inputs.iter().flat_map(encode_scalar).collect();
        oracle.absorb(b"public inputs", &encoded);
        Self { oracle, bytes }
    }

    pub(crate) fn challenge<F: PrimeField>(&mut self, label: &'static [u8]) -> F {
        F::from_le_bytes_mod_order(&self.oracle.squeeze(label))
    }

    pub(crate) fn challenges<F: PrimeField>(
        &mut self,
        label: &'static [u8],
        count: usize,
    ) -> Vec<F> {
        (0..count).map(|_| self.challenge(label)).collect()
    }
}

impl Sender<'_> {
    pub(crate) fn send_points<G: Group>(&mut self, label: &'static [u8], points: &[G::Point]) {
        let start = self.bytes.len();
        G::normalize(points).iter().for_each(|point| G::encode(point, &mut self.bytes));
        self.oracle.absorb(label, &self.bytes[start..]);
    }

    pub(crate) fn send_scalars<F: Field256>(&mut self, label: &'static [u8], scalars: &[F]) {
        let start = self.bytes.len();
        self.bytes.extend(scalars.iter().flat_map(encode_scalar));
        self.oracle.absorb(label, &self.bytes[start..]);
    }
}

impl<'a> Receiver<'a> {
    pub(crate) fn points<G: Group>(
        &mut self,
        label: &'static [u8],
        count: usize,
    ) -> Result<Vec<G::Affine>, VerifyError> {
        let runs = self.take(label, count * G::ENCODED_LEN)?.par_chunks(64 * G::ENCODED_LEN);
        let runs: Option<Vec<_>> = runs.map(G::decode_all).collect();
        runs.map(|runs| runs.concat()).ok_or(VerifyError::Encoding)
    }

    pub(crate) fn scalars<F: Field256>(
        &mut self,
        label: &'static [u8],
        count: usize,
    ) -> Result<Vec<F>, VerifyError> {
        let (encodings, _) = self.take(label, count * SCALAR_LEN)?.as_chunks();
        encodings.iter().map(decode_scalar).collect::<Option<_>>().ok_or(VerifyError::Encoding)
    }

    pub(crate) fn scalar_array<F: Field256, const N: usize>(
        &mut self,
        label: &'static [u8],
    ) -> Result<[F; N], VerifyError> {
        self.scalars(label, N)?.try_into().map_err(|_| VerifyError::Encoding)
    }

    fn take(&mut self, label: &'static [u8], len: usize) -> Result<&'a [u8], VerifyError> {
        let (message, rest) = self.bytes.split_at_checked(len).ok_or(VerifyError::Encoding)?;
        self.bytes = rest;
        self.oracle.absorb(label, message);
        Ok(message)
    }
}
