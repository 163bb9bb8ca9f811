//! The transform itself, over any protocol whose response is a polynomial in the challenge.

use ark_ff::BigInt;
use heirloom_curves::{Field256, random_scalars};
use merlin::Transcript;

use super::oracle::Oracle;
use super::{Error, Parameters, Proof, search};
use crate::{Rejected, SigmaTranscript, WitnessError};

/// The sizes of a protocol's messages, and how its challenges are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The bytes in one commitment.
    pub(super) commitment_len: usize,
    /// The scalars in one response.
    pub(super) width: usize,
    /// The response's degree in the challenge. It is 1 unless the width is.
    pub(super) degree: usize,
    /// Whether challenges are counted from zero, which only a unique witness allows.
    pub(super) counted: bool,
}

impl Shape {
    /// The most logarithms in one batch. Beyond it, separate batches are faster.
    pub const MAX_BATCH: usize = 1024;

    /// The shape of a proof of `count` logarithms to one base, in a group whose elements take
    /// `encoded_len` bytes: the response to `e` is `nonce + Σ witness[j]·e^(j+1)`.
    pub fn logarithms(count: usize, encoded_len: usize) -> Result<Self, Error> {
        let shape = Self { commitment_len: encoded_len, width: 1, degree: count, counted: true };
        (1..=Self::MAX_BATCH).contains(&count).then_some(shape).ok_or(Error::BatchSize(count))
    }

    /// A prover can try `degree` challenges for each repetition without giving up the witness.
    pub(super) fn lost_bits(self) -> u32 {
        self.degree.next_power_of_two().ilog2()
    }
}

/// All the repetitions of a proof, added up under random weights.
#[derive(Debug)]
#[non_exhaustive]
pub struct Folded<'a, F> {
    /// The encoded commitments, one after another, not yet decoded or validated.
    pub commitments: &'a [u8],
    /// The weight of each commitment.
    pub weights: Vec<F>,
    /// The weighted sums of the challenges, of their squares, and so on up to the degree.
    pub powers: Vec<F>,
    /// The weighted sum of the responses.
    pub response: Vec<F>,
}

/// A sigma protocol that the transform applies to. Implement it to use a group from elsewhere,
/// which must have prime order.
pub trait Statement {
    /// The integers modulo the group's order.
    type Scalar: Field256;

    /// The sizes of the messages.
    fn shape(&self) -> Shape;

    /// Absorbs the protocol's name and everything that is claimed.
    fn absorb(&self, transcript: &mut Transcript);

    /// Whether the commitments decode, and their weighted sum is what the response answers.
    fn accepts(&self, folded: &Folded<'_, Self::Scalar>) -> bool;

    /// The parameters that minimise the time of a prover and one verifier together, taking a
    /// repetition to cost 400 attempts. See [`Parameters::optimal`] for other balances.
    fn parameters(&self) -> Parameters {
        Parameters::optimal(self.shape(), 400)
    }

    /// Proves knowledge of `witness`, bound to all that `transcript` has absorbed, and leaves the
    /// whole proof in it. A false witness gives a rejected proof.
    ///
    /// `commit` maps the nonces of all the repetitions to their encoded commitments.
    fn prove_with(
        &self,
        commit: impl Fn(&[Self::Scalar]) -> Vec<u8>,
        witness: &[Self::Scalar],
        parameters: Parameters,
        transcript: &mut Transcript,
    ) -> Result<Proof<Self::Scalar>, Error> {
        let shape = self.shape();
        parameters.check(shape)?;
        let expected = shape.width * shape.degree;
        if witness.len() != expected {
            return Err(WitnessError::Length { expected, found: witness.len() }.into());
        }
        self.absorb(transcript);
        loop {
            let nonces = random_scalars(parameters.repetitions() * shape.width);
            let commitments = commit(&nonces);
            let mut trial = transcript.clone();
            let oracle = Oracle::new(&mut trial, shape, parameters, &commitments);
            let answers = if shape.counted {
                search::counting(&oracle, &nonces, witness, shape, parameters.challenge_bound())
            } else {
                Some(search::at_random(&oracle, &nonces, witness))
            };
            if let Some((challenges, responses)) = answers {
                let proof = Proof { shape, parameters, commitments, challenges, responses };
                *transcript = trial;
                absorb_answers(&proof, transcript);
                return Ok(proof);
            }
        }
    }

    /// Checks a proof, and leaves `transcript` as the prover's was left.
    fn verify(
        &self,
        proof: &Proof<Self::Scalar>,
        transcript: &mut Transcript,
    ) -> Result<(), Rejected> {
        let shape = self.shape();
        if proof.shape != shape || proof.parameters.check(shape).is_err() {
            return Err(Rejected);
        }
        self.absorb(transcript);
        let oracle = Oracle::new(transcript, shape, proof.parameters, &proof.commitments);
        absorb_answers(proof, transcript);
        let solved = proof.answers().enumerate().all(|(repetition, (challenge, response))| {
            oracle.accepts(repetition, &proof.encode_challenge(challenge), response.iter().copied())
        });
        (solved && self.accepts(&fold(proof))).then_some(()).ok_or(Rejected)
    }
}

fn absorb_answers<F: Field256>(proof: &Proof<F>, transcript: &mut Transcript) {
    transcript.append_scalars(b"challenges", &proof.challenges);
    transcript.append_scalars(b"responses", &proof.responses);
}

/// In a group of prime order, a false repetition survives for one value of its weight at most.
fn fold<F: Field256>(proof: &Proof<F>) -> Folded<'_, F> {
    let low_half = |scalar: &F| {
        let [low, high, ..] = scalar.into_bigint().0;
        F::from(BigInt([low, high, 0, 0]))
    };
    let weights = Vec::from_iter(random_scalars(proof.challenges.len()).iter().map(low_half));
    let mut powers = vec![F::ZERO; proof.shape.degree];
    let mut sums = vec![F::ZERO; proof.shape.width];
    for (weight, (challenge, response)) in weights.iter().zip(proof.answers()) {
        let mut term = *weight;
        for power in &mut powers {
            term *= challenge;
            *power += term;
        }
        sums.iter_mut().zip(response).for_each(|(sum, scalar)| *sum += *weight * scalar);
    }
    Folded { commitments: &proof.commitments, weights, powers, response: sums }
}
