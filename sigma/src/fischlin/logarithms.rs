//! Many discrete logarithms in a proof about the size of two single ones.

use heirloom_curves::{ConstantTimeGroup, Group, msm_vartime};
use merlin::Transcript;

use super::linear::decode_all;
use super::{Error, Folded, Parameters, Proof, Shape, Statement};
use crate::SigmaTranscript;

/// The claim to know each `w[j]` with `points[j] = w[j]·G`.
///
/// The commitment is `r·G` and the response to `e` is `r + Σ w[j]·e^(j+1)`, so `n + 1` responses
/// give all `n` logarithms by interpolation.
#[derive(Clone, Copy, Debug)]
pub struct Logarithms<'a, G: Group> {
    points: &'a [G::Affine],
    shape: Shape,
}

impl<'a, G: Group> Logarithms<'a, G> {
    /// The claim about 1 to [`Shape::MAX_BATCH`] points.
    pub fn new(points: &'a [G::Affine]) -> Result<Self, Error> {
        Ok(Self { points, shape: Shape::logarithms(points.len(), G::ENCODED_LEN)? })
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
        self.prove_with(G::encode_generator_multiples, logarithms, parameters, transcript)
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
        transcript.append_affine::<G>(b"points", self.points);
    }

    /// `Σ weight·commitment + Σ power·point − response·G` is the identity.
    fn accepts(&self, folded: &Folded<'_, G::Scalar>) -> bool {
        let Some(commitments) = decode_all::<G>(folded.commitments) else { return false };
        let bases = [&commitments, self.points, &G::normalize(&[G::generator()])].concat();
        let last = [-folded.response[0]];
        let scalars = [&folded.weights[..], &folded.powers, &last].concat();
        msm_vartime::<G>(&bases, &scalars) == G::identity()
    }
}
