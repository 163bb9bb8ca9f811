//! Many discrete logarithms in a proof about the size of two single ones.

use heirloom_curves::{ConstantTimeGroup, Group, msm_vartime};
use merlin::Transcript;

use super::linear::{decode_all, encode_all};
use super::{Error, Folded, Parameters, Proof, Shape, Statement};
use crate::SigmaTranscript;

/// The claim to know each `w[j]` with `points[j] = w[j]·G`, for one base `G`.
///
/// The commitment is `r·G` and the response to `e` is `r + Σ w[j]·e^(j+1)`, so `n + 1` responses
/// give all `n` logarithms by interpolation.
#[derive(Clone, Copy, Debug)]
pub struct Logarithms<'a, G: Group> {
    base: G::Point,
    points: &'a [G::Affine],
    shape: Shape,
}

impl<'a, G: Group> Logarithms<'a, G> {
    /// The claim about 1 to [`Shape::MAX_BATCH`] points and the group's generator.
    pub fn new(points: &'a [G::Affine]) -> Result<Self, Error> {
        Self::to_base(G::generator(), points)
    }

    /// The same claim about any base but the identity.
    pub fn to_base(base: G::Point, points: &'a [G::Affine]) -> Result<Self, Error> {
        if base == G::identity() {
            return Err(Error::Undetermined(0));
        }
        Ok(Self { base, points, shape: Shape::logarithms(points.len(), G::ENCODED_LEN)? })
    }
}

impl<G: ConstantTimeGroup> Logarithms<'_, G> {
    /// Proves knowledge of `logarithms`, bound to all that `transcript` has absorbed. False ones
    /// give a rejected proof.
    pub fn prove(
        &self,
        logarithms: &[G::Scalar],
        parameters: Parameters,
        transcript: &mut Transcript,
    ) -> Result<Proof<G::Scalar>, Error> {
        let commit = |nonces: &[G::Scalar]| {
            if self.base == G::generator() {
                return G::encode_generator_multiples(nonces);
            }
            encode_all::<G>(nonces.iter().map(|nonce| G::mul_secret(&self.base, nonce)))
        };
        self.prove_with(commit, logarithms, parameters, transcript)
    }
}

impl<G: Group> Statement for Logarithms<'_, G> {
    type Scalar = G::Scalar;

    fn shape(&self) -> Shape {
        self.shape
    }

    fn absorb(&self, transcript: &mut Transcript) {
        transcript.append_message(b"protocol", b"heirloom logarithms v1");
        transcript.append_message(b"group", G::NAME.as_bytes());
        transcript.append_points::<G>(b"base", &[self.base]);
        transcript.append_affine::<G>(b"points", self.points);
    }

    /// `Σ weight·commitment + Σ power·point − response·G` is the identity.
    fn accepts(&self, folded: &Folded<'_, G::Scalar>) -> bool {
        let Some(commitments) = decode_all::<G>(folded.commitments) else { return false };
        let bases = [&commitments, self.points, &G::normalize(&[self.base])].concat();
        let last = [-folded.response[0]];
        let scalars = [&folded.weights[..], &folded.powers, &last].concat();
        msm_vartime::<G>(&bases, &scalars) == G::identity()
    }
}
