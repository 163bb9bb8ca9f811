//! Points and scalars in a transcript.

use heirloom_curves::{Field256, Group, encode_scalar};
use merlin::Transcript;

/// How every sigma protocol writes to a transcript and draws from it. A list is absorbed with its
/// length, so no two lists look alike.
pub trait SigmaTranscript {
    /// Absorbs the points' canonical encodings.
    fn append_affine<G: Group>(&mut self, label: &'static [u8], points: &[G::Affine]);

    /// As [`Self::append_affine`], after one inversion.
    fn append_points<G: Group>(&mut self, label: &'static [u8], points: &[G::Point]) {
        self.append_affine::<G>(label, &G::normalize(points));
    }

    /// Absorbs the scalars' canonical encodings.
    fn append_scalars<F: Field256>(&mut self, label: &'static [u8], scalars: &[F]);

    /// A scalar that depends on everything absorbed so far.
    fn challenge_scalar<F: Field256>(&mut self, label: &'static [u8]) -> F;
}

impl SigmaTranscript for Transcript {
    fn append_affine<G: Group>(&mut self, label: &'static [u8], points: &[G::Affine]) {
        let mut bytes = Vec::with_capacity(points.len() * G::ENCODED_LEN);
        points.iter().for_each(|point| G::encode(point, &mut bytes));
        self.append_message(label, &bytes);
    }

    fn append_scalars<F: Field256>(&mut self, label: &'static [u8], scalars: &[F]) {
        self.append_message(label, &Vec::from_iter(scalars.iter().flat_map(encode_scalar)));
    }

    fn challenge_scalar<F: Field256>(&mut self, label: &'static [u8]) -> F {
        // Twice the modulus's length makes the bias negligible.
        let mut bytes = [0; 64];
        self.challenge_bytes(label, &mut bytes);
        F::from_le_bytes_mod_order(&bytes)
    }
}
