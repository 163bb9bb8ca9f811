use std::collections::BTreeMap;

use ark_bls12_381::{G1Affine, G1Projective, G2Affine, g1};
use ark_ec::CurveGroup;
use ark_ff::{AdditiveGroup, UniformRand};
use blst::blst_fp12;
use merlin::Transcript;
use rand_core::OsRng;
use rayon::prelude::*;
use tracing::info_span;

use crate::group::{Curve, miller_loop, times};
use crate::msm::msm_vartime;
use crate::proof::Proof;
use crate::transcript::Protocol;
use crate::{Fr, VerifyError, VerifyingKey};

/// What is left of a proof once it is decoded and its challenges are drawn:
/// `e(A, B) = e(α, β) · e(I, γ) · e(C, δ) · e(D, η)`. The proof is valid only if it holds.
#[must_use = "a proof is not verified until its equation is found to hold"]
pub struct Equation {
    pub(crate) key: VerifyingKey,
    pub(crate) instance: Vec<Fr>,
    pub(crate) proof: Proof,
}

impl VerifyingKey {
    /// Checks a proof against the public inputs and whatever `transcript` already holds.
    pub fn verify(
        &self,
        public_inputs: &[Fr],
        proof: &[u8],
        transcript: &mut Transcript,
    ) -> Result<(), VerifyError> {
        let holds = self.equation(public_inputs, proof, transcript)?.holds();
        holds.then_some(()).ok_or(VerifyError::Invalid)
    }

    /// All of [`verify`](Self::verify) but the pairings, which many proofs can take together.
    pub fn equation(
        &self,
        public_inputs: &[Fr],
        proof: &[u8],
        transcript: &mut Transcript,
    ) -> Result<Equation, VerifyError> {
        let _span = info_span!("decode").entered();
        self.check_count(public_inputs)?;
        let decoded = Proof::decode(proof, self.scheme())?;
        let instance = transcript.instance(self, public_inputs, decoded.d.as_ref());
        transcript.conclude(proof);
        Ok(Equation { key: self.clone(), instance, proof: decoded })
    }

    /// The inputs that go with [`to_groth16`](Self::to_groth16): `public_inputs`, then the hash
    /// that binds a proof to them and to `transcript`.
    pub fn groth16_inputs(
        &self,
        public_inputs: &[Fr],
        transcript: &Transcript,
    ) -> Result<Vec<Fr>, VerifyError> {
        self.check_count(public_inputs)?;
        Ok(transcript.clone().instance(self, public_inputs, None).split_off(1))
    }

    fn check_count(&self, public_inputs: &[Fr]) -> Result<(), VerifyError> {
        let (expected, found) = (self.public_inputs(), public_inputs.len());
        (expected == found).then_some(()).ok_or(VerifyError::PublicInputs { expected, found })
    }

    /// The pairs of `e(I, γ) · e(C, δ) · e(D, η)`.
    fn right_side(&self, instance: &[Fr], c: G1Affine, d: G1Affine) -> Vec<(G1Affine, G2Affine)> {
        let description = self.description();
        let key = &description.groth16;
        let i = msm_vartime(&[(&key.gamma_abc_g1, instance)]).into_affine();
        let mut pairs = vec![(i, key.gamma_g2), (c, key.delta_g2)];
        pairs.extend(description.eta.map(|eta| (d, eta)));
        pairs
    }
}

impl Equation {
    /// Whether all of `equations` hold, which may be under different keys. They are merged under
    /// random 128-bit weights, so each adds one Miller loop to a single multi-pairing.
    pub fn all_hold(equations: &[&Self]) -> bool {
        if let [only] = equations {
            return only.holds();
        }
        let _span = info_span!("pairings").entered();
        let mut by_key = BTreeMap::<_, Vec<&Self>>::new();
        for &equation in equations {
            by_key.entry(equation.key.fingerprint()).or_default().push(equation);
        }
        let pairs: Vec<_> = by_key.values().flat_map(|shared| Self::merge(shared)).collect();
        miller_loop(&pairs).final_exp() == blst_fp12::default()
    }

    pub(crate) fn holds(&self) -> bool {
        let _span = info_span!("pairings").entered();
        let Proof { a, b, c, d } = self.proof;
        let mut pairs = self.key.right_side(&self.instance, c, d.unwrap_or_default());
        pairs.push((-a, b));
        (miller_loop(&pairs) * *self.key.alpha_beta()).final_exp() == blst_fp12::default()
    }

    /// Pairs whose product is one if one or more equations under the same key all hold.
    fn merge(equations: &[&Self]) -> Vec<(G1Affine, G2Affine)> {
        let key = &equations[0].key;
        let drawn: Vec<u128> = equations.iter().map(|_| u128::rand(&mut OsRng)).collect();
        let weights: Vec<Fr> = drawn.iter().map(|&weight| weight.into()).collect();

        let mut instance = vec![Fr::ZERO; equations[0].instance.len()];
        for (equation, weight) in equations.iter().zip(&weights) {
            instance.iter_mut().zip(&equation.instance).for_each(|(sum, x)| *sum += *x * weight);
        }
        let weighted = |element: fn(&Proof) -> G1Affine| {
            let points: Vec<_> = equations.iter().map(|each| element(&each.proof)).collect();
            msm_vartime(&[(&points, &weights)]).into_affine()
        };
        let (c, d) = (weighted(|proof| proof.c), weighted(|proof| proof.d.unwrap_or_default()));
        let mut pairs = key.right_side(&instance, c, d);
        let groth16 = &key.description().groth16;
        pairs.push((times(&groth16.alpha_g1, &instance[0]).into_affine(), groth16.beta_g2));

        let scale = |(equation, weight): (&&Self, &u128)| {
            let a = [Curve::raw(&-equation.proof.a)];
            g1::Config::pippenger(&a, &weight.to_le_bytes(), u128::BITS as usize)
        };
        let scaled: Vec<G1Projective> = equations.par_iter().zip(&drawn).map(scale).collect();
        let b = equations.iter().map(|equation| equation.proof.b);
        pairs.extend(G1Projective::normalize_batch(&scaled).into_iter().zip(b));
        pairs
    }
}
