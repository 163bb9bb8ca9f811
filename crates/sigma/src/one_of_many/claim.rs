//! The statement, its challenge and its verifier.

use std::iter::successors;

use ark_ff::Field;
use heirloom_curves::{Group, msm_vartime};
use merlin::Transcript;

use super::{Proof, Set};
use crate::{Rejected, SigmaTranscript};

/// That `image = w·base + weight[ℓ]·member[ℓ]`, for a secret position `ℓ` and a secret scalar `w`.
#[derive(Clone, Debug)]
pub struct Claim<'a, G: Group> {
    pub(super) set: &'a Set<G>,
    pub(super) weights: Option<&'a [G::Scalar]>,
    /// Each is `[image, base]`. Only the first has a member in it.
    pub(super) equations: Vec<[G::Affine; 2]>,
}

/// The prover's first message.
pub(super) struct Commitment<G: Group> {
    /// `B`, which commits to the bits `b` and to their cross terms `a·(1 − 2b)`.
    pub(super) bits: G::Point,
    /// `A`, which commits to the masks `a` and to `−a²`.
    pub(super) masks: G::Point,
    /// For each equation, `G₀` to `Gₙ₋₁`, which cancel the lower powers of the challenge.
    pub(super) cancellers: Vec<Vec<G::Point>>,
}

impl<'a, G: Group> Claim<'a, G> {
    /// The claim with every weight one.
    pub fn new(set: &'a Set<G>, image: G::Point, base: G::Point) -> Self {
        Self { set, weights: None, equations: Vec::new() }.and(image, base)
    }

    /// Adds the equation `image = w·base`, about the same `w`.
    #[must_use]
    pub fn and(mut self, image: G::Point, base: G::Point) -> Self {
        let points = G::normalize(&[image, base]);
        self.equations.push([points[0], points[1]]);
        self
    }

    /// Gives each member a public weight, in the order of [`Set::members`].
    ///
    /// # Panics
    ///
    /// If the lengths differ.
    #[must_use]
    pub fn weighted(self, weights: &'a [G::Scalar]) -> Self {
        assert_eq!(weights.len(), self.set.members().len(), "each member takes one weight");
        Self { weights: Some(weights), ..self }
    }

    /// Checks a proof, and leaves `transcript` as the prover's was left.
    pub fn verify(&self, proof: &Proof<G>, transcript: &mut Transcript) -> Result<(), Rejected> {
        let challenge = self.challenge(&self.commitment_for(proof)?, transcript);
        proof.absorb_response(transcript);
        (challenge == proof.challenge).then_some(()).ok_or(Rejected)
    }

    /// Solves the verifier's equations for the points that a proof leaves out: `A` and each `G₀`.
    pub(super) fn commitment_for(&self, proof: &Proof<G>) -> Result<Commitment<G>, Rejected> {
        let (n, x, f) = (self.set.bit_count(), proof.challenge, &proof.masked_bits);
        if f.len() != n || proof.cancellers.len() != self.equations.len() {
            return Err(Rejected);
        }

        // x·B + A opens to f and f·(x − f), which has no term in x² only if every b is a bit.
        let products = f.iter().map(|f| (x - f) * f);
        let opening: Vec<_> =
            f.iter().copied().chain(products).chain([proof.blinding, -x]).collect();
        let masks = msm_vartime::<G>(&[&self.set.generators[..], &[proof.bits]].concat(), &opening);

        // Σ xᵏ·Gₖ = xⁿ·image − z·base, less Σ pᵢ(x)·weightᵢ·memberᵢ in the first equation.
        let powers: Vec<_> = successors(Some(x), |power| Some(x * power)).take(n).collect();
        let lower = powers[..n - 1].iter().map(|&power| -power);
        let scalars: Vec<_> = lower.chain([powers[n - 1], -proof.response]).collect();
        let complete = |(equation, sent): (&[G::Affine; 2], &Vec<G::Affine>)| {
            let first = msm_vartime::<G>(&[&sent[..], equation].concat(), &scalars);
            [first].into_iter().chain(sent.iter().map(|&point| point.into())).collect::<Vec<_>>()
        };
        let mut cancellers: Vec<_> =
            self.equations.iter().zip(&proof.cancellers).map(complete).collect();
        cancellers[0][0] -= msm_vartime::<G>(self.set.members(), &self.member_scalars(x, f));
        Ok(Commitment { bits: proof.bits.into(), masks, cancellers })
    }

    /// `pᵢ(x)·weightᵢ`, where `pᵢ(x)` multiplies `fⱼ` for the set bits of `i` and `x − fⱼ` for the
    /// others. The slots past the end are all the last member again.
    fn member_scalars(&self, x: G::Scalar, masked_bits: &[G::Scalar]) -> Vec<G::Scalar> {
        let mut scalars = Vec::with_capacity(1 << masked_bits.len());
        scalars.push(G::Scalar::ONE);
        for f in masked_bits {
            let complement = x - f;
            for i in 0..scalars.len() {
                scalars.push(scalars[i] * f);
                scalars[i] *= complement;
            }
        }
        let last: G::Scalar = scalars.drain(self.set.members().len() - 1..).sum();
        scalars.push(last);
        scalars
            .iter_mut()
            .zip(self.weights.unwrap_or_default())
            .for_each(|(p, weight)| *p *= weight);
        scalars
    }

    pub(super) fn challenge(
        &self,
        commitment: &Commitment<G>,
        transcript: &mut Transcript,
    ) -> G::Scalar {
        transcript.append_message(b"protocol", b"heirloom one-out-of-many v1");
        transcript.append_message(b"set", &self.set.digest());
        transcript.append_scalars(b"weights", self.weights.unwrap_or_default());
        transcript.append_affine::<G>(b"images and bases", self.equations.as_flattened());
        transcript.append_points::<G>(b"bits and masks", &[commitment.bits, commitment.masks]);
        transcript.append_points::<G>(b"cancellers", &commitment.cancellers.concat());
        transcript.challenge_scalar(b"challenge")
    }
}
