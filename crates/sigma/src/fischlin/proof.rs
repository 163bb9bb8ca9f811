//! A proof and its bytes.

use heirloom_curves::{Field256, decode_scalar, encode_scalar};

use super::{Parameters, Shape};
use crate::Rejected;

/// The bytes in a counted challenge, which is below 2^22.
pub(super) const COUNTER_LEN: usize = 3;
const SCALAR_LEN: usize = 32;

/// The parameters, and a commitment, a challenge and a response for each repetition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof<F> {
    pub(super) shape: Shape,
    pub(super) parameters: Parameters,
    /// These stay encoded: a prover would spend as long on converting them as on making them.
    pub(super) commitments: Vec<u8>,
    pub(super) challenges: Vec<F>,
    pub(super) responses: Vec<F>,
}

impl<F: Field256> Proof<F> {
    /// The parameters that the prover chose.
    pub fn parameters(&self) -> Parameters {
        self.parameters
    }

    /// The length in bytes of a proof.
    pub fn encoded_len(shape: Shape, parameters: Parameters) -> usize {
        let each = shape.commitment_len + challenge_len(shape) + shape.width * SCALAR_LEN;
        2 + parameters.repetitions() * each
    }

    /// `ρ`, `b`, the commitments, the challenges and the responses. Numbers are little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&self.parameters.to_bytes()[..], &self.commitments].concat();
        bytes.extend(self.challenges.iter().flat_map(|challenge| self.encode_challenge(challenge)));
        bytes.extend(self.responses.iter().flat_map(encode_scalar));
        bytes
    }

    /// Reads exactly one proof, refusing parameters, challenges and scalars out of range.
    pub fn from_bytes(bytes: &[u8], shape: Shape) -> Result<Self, Rejected> {
        let [repetitions, zero_bits, body @ ..] = bytes else { return Err(Rejected) };
        let parameters = Parameters::new(*repetitions, *zero_bits).map_err(|_| Rejected)?;
        if bytes.len() != Self::encoded_len(shape, parameters) {
            return Err(Rejected);
        }
        let (commitments, rest) = body.split_at(parameters.repetitions() * shape.commitment_len);
        let (challenges, responses) =
            rest.split_at(parameters.repetitions() * challenge_len(shape));
        let scalars = |bytes: &[u8]| bytes.as_chunks().0.iter().map(decode_scalar).collect();
        let counter = |&[low, middle, high]: &[u8; COUNTER_LEN]| {
            let value = u32::from_le_bytes([low, middle, high, 0]);
            (value < parameters.challenge_bound()).then(|| F::from(value))
        };
        let challenges: Option<Vec<F>> = if shape.counted {
            challenges.as_chunks().0.iter().map(counter).collect()
        } else {
            scalars(challenges)
        };
        let (challenges, responses) = challenges.zip(scalars(responses)).ok_or(Rejected)?;
        Ok(Self { shape, parameters, commitments: commitments.to_vec(), challenges, responses })
    }

    pub(super) fn answers(&self) -> impl Iterator<Item = (&F, &[F])> {
        self.challenges.iter().zip(self.responses.chunks(self.shape.width))
    }

    pub(super) fn encode_challenge(&self, challenge: &F) -> Vec<u8> {
        encode_scalar(challenge)[..challenge_len(self.shape)].to_vec()
    }
}

fn challenge_len(shape: Shape) -> usize {
    if shape.counted { COUNTER_LEN } else { SCALAR_LEN }
}
