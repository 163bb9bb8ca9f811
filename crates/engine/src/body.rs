//! What can be told of a Dorian proof before its circuit is built.
//!
//! A header of a few bytes can name a circuit of hundreds of megabytes, so the body has to vouch
//! for it first. It opens with a blinded point for each row of the witness matrix.

use heirloom_curves::{Group, T256, T25519};

use crate::Curve;

/// One row in this many is decoded, which adds little to a verifier's work.
const STRIDE: usize = 32;

/// A matrix of `v` variables is at most `2√v` wide, and at most 8,192.
fn least_rows(variables: usize) -> usize {
    (variables.isqrt() / 2).max(variables / 8192)
}

/// Says why `snark` is no proof for a circuit of at least this many variables, if that shows.
pub fn body_fault(snark: &[u8], curve: Curve, variables: usize) -> Option<&'static str> {
    match curve {
        Curve::Ed25519 => fault_in::<T25519>(snark, least_rows(variables)),
        Curve::P256 => fault_in::<T256>(snark, least_rows(variables)),
    }
}

fn fault_in<G: Group>(snark: &[u8], rows: usize) -> Option<&'static str> {
    let Some(points) = snark.get(..rows * G::ENCODED_LEN) else {
        return Some("it is too short for the sizes that it claims");
    };
    let mut sample: Vec<_> = points.rchunks(G::ENCODED_LEN).step_by(STRIDE).collect();
    sample.sort_unstable();
    let repeats = sample.windows(2).any(|pair| pair[0] == pair[1]);
    (repeats || G::decode_all(&sample.concat()).is_none())
        .then_some("it lacks the points that its sizes call for")
}
