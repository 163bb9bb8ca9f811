//! A proof's bytes, each of which enters the transcript as it is written or read.

use ark_bls12_381::Fr;
use ark_ff::PrimeField;
use heirloom_curves::{decode_scalar, encode_scalar};
use heirloom_sigma::Transcript;

use super::merkle::{self, Hash};

pub(super) fn challenge(transcript: &mut Transcript) -> Fr {
    let mut bytes = [0; 64];
    transcript.challenge_bytes(b"challenge", &mut bytes);
    Fr::from_le_bytes_mod_order(&bytes)
}

/// A number below `bound`, which is a power of two.
pub(super) fn index(transcript: &mut Transcript, bound: usize) -> usize {
    let mut bytes = [0; 4];
    transcript.challenge_bytes(b"index", &mut bytes);
    u32::from_le_bytes(bytes) as usize % bound
}

pub(super) fn take_scalar(bytes: &mut &[u8]) -> Option<Fr> {
    decode_scalar(&merkle::take(bytes, 1)?[0])
}

pub(super) struct Writer {
    pub(super) transcript: Transcript,
    pub(super) bytes: Vec<u8>,
}

impl Writer {
    pub(super) fn hashes(&mut self, hashes: &[Hash]) {
        self.transcript.append_message(b"message", hashes.as_flattened());
        self.bytes.extend(hashes.as_flattened());
    }

    pub(super) fn scalars(&mut self, scalars: &[Fr]) {
        self.hashes(&Vec::from_iter(scalars.iter().map(encode_scalar)));
    }
}

pub(super) struct Reader<'p> {
    pub(super) transcript: Transcript,
    pub(super) rest: &'p [u8],
}

impl<'p> Reader<'p> {
    pub(super) fn hashes(&mut self, count: usize) -> Option<&'p [Hash]> {
        merkle::take(&mut self.rest, count)
            .inspect(|own| self.transcript.append_message(b"message", own.as_flattened()))
    }

    pub(super) fn scalars(&mut self, count: usize) -> Option<Vec<Fr>> {
        self.hashes(count)?.iter().map(decode_scalar).collect()
    }
}
