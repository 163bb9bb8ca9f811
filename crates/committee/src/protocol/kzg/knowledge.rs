//! Knowledge of a discrete logarithm in `G1`, under Fischlin's transform.

use ark_bls12_381::{Fr, G1Affine, G1Projective};
use ark_ec::{AffineRepr, CurveGroup};
use heirloom_sigma::Transcript;
use heirloom_sigma::fischlin::{Error, Folded, Shape, Statement};

use super::group::{self, G1_LEN, msm_vartime, mul_secret};

pub(super) struct Logarithm {
    point: G1Affine,
    shape: Shape,
}

impl Logarithm {
    pub(super) fn new(point: G1Affine) -> Result<Self, Error> {
        Ok(Self { point, shape: Shape::logarithms(1, G1_LEN)? })
    }

    pub(super) fn prove(&self, secret: &Fr, transcript: &mut Transcript) -> Result<Vec<u8>, Error> {
        let commit = |nonces: &[Fr]| {
            let points = nonces.iter().map(|nonce| mul_secret(&G1Affine::generator(), nonce));
            let mut bytes = Vec::new();
            group::write(&G1Projective::normalize_batch(&Vec::from_iter(points)), &mut bytes);
            bytes
        };
        let witness = std::slice::from_ref(secret);
        Ok(self.prove_with(commit, witness, self.parameters(), transcript)?.to_bytes())
    }
}

impl Statement for Logarithm {
    type Scalar = Fr;

    fn shape(&self) -> Shape {
        self.shape
    }

    fn absorb(&self, transcript: &mut Transcript) {
        let mut bytes = Vec::new();
        group::write(&[self.point], &mut bytes);
        transcript.append_message(b"logarithm in BLS12-381 G1", &bytes);
    }

    fn accepts(&self, folded: &Folded<'_, Fr>) -> bool {
        let commitments = folded.commitments.chunks(G1_LEN).map(|mut one| group::read(&mut one));
        commitments.collect::<Option<Vec<G1Affine>>>().is_some_and(|commitments| {
            let answered = [folded.response[0], -folded.powers[0]];
            msm_vartime(&commitments, &folded.weights)
                == msm_vartime(&[G1Affine::generator(), self.point], &answered)
        })
    }
}
