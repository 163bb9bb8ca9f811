//! `vega-prover`'s single-circuit prover, a zero-knowledge Spartan on T-256, with bellpepper's
//! SHA-256. The length is public.

use std::cell::RefCell;

use bellpepper::gadgets::sha256::sha256;
use bellpepper_core::boolean::{AllocatedBit, Boolean};
use bellpepper_core::num::AllocatedNum;
use bellpepper_core::{ConstraintSystem, SynthesisError};
use sha2::{Digest, Sha256};
use vega_prover::provider::T256HyraxEngine;
use vega_prover::traits::Engine;
use vega_prover::traits::circuit::VegaCircuit;
use vega_prover::traits::snark::R1CSSNARKTrait;
use vega_prover::vega_sc_zkp::VegaZkSNARK;

use crate::{Figures, median};

pub type Scalar = <T256HyraxEngine as Engine>::Scalar;
type Snark = VegaZkSNARK<T256HyraxEngine>;
pub type Numbers = Result<Vec<AllocatedNum<Scalar>>, SynthesisError>;

#[derive(Clone)]
struct Preimage<'a>(&'a [u8]);

pub fn bits(bytes: &[u8]) -> impl Iterator<Item = bool> {
    bytes.iter().flat_map(|byte| (0..8).rev().map(move |at| byte >> at & 1 == 1))
}

impl VegaCircuit<T256HyraxEngine> for Preimage<'_> {
    fn public_values(&self) -> Result<Vec<Scalar>, SynthesisError> {
        Ok(bits(&Sha256::digest(self.0)).map(|bit| u64::from(bit).into()).collect())
    }

    fn shared<CS: ConstraintSystem<Scalar>>(&self, _: &mut CS) -> Numbers {
        Ok(Vec::new())
    }

    /// The whole witness goes here, where Vega can reuse its commitment between proofs.
    fn precommitted<CS: ConstraintSystem<Scalar>>(
        &self,
        cs: &mut CS,
        _: &[AllocatedNum<Scalar>],
    ) -> Numbers {
        let allocate = |bit| AllocatedBit::alloc(&mut *cs, Some(bit)).map(Boolean::from);
        let message = bits(self.0).map(allocate).collect::<Result<Vec<_>, _>>()?;
        let mut digest = Vec::new();
        for (bit, value) in sha256(&mut *cs, &message)?.iter().zip(self.public_values()?) {
            let number = AllocatedNum::alloc(&mut *cs, || Ok(value))?;
            let (bit, copy) = (bit.lc(CS::one(), 1.into()), number.get_variable());
            cs.enforce(|| "digest", |_| bit, |lc| lc + CS::one(), |lc| lc + copy);
            digest.push(number);
        }
        Ok(digest)
    }

    fn num_challenges(&self) -> usize {
        0
    }

    fn synthesize<CS: ConstraintSystem<Scalar>>(
        &self,
        cs: &mut CS,
        _: &[AllocatedNum<Scalar>],
        digest: &[AllocatedNum<Scalar>],
        _: Option<&[Scalar]>,
    ) -> Result<(), SynthesisError> {
        digest.iter().try_for_each(|bit| bit.inputize(&mut *cs))
    }
}

/// Proving excludes the preparation, which favours Vega; that time goes to standard error.
pub fn measure(message: &[u8]) -> Figures {
    let circuit = Preimage(message);
    let (key, verifier) = Snark::setup(circuit.clone()).unwrap();
    let (preparing, prepared) = median(|| Snark::prep_prove(&key, circuit.clone(), true).unwrap());
    eprintln!("vega-prover's single-circuit prover prepares a message in {preparing:.0} ms");
    let prepared = RefCell::new(Some(prepared));
    Figures::measure(
        "`vega-prover`, single circuit, prepared",
        || {
            let state = prepared.take().unwrap();
            let (proof, state) = Snark::prove(&key, circuit.clone(), state, true).unwrap();
            prepared.replace(Some(state));
            proof
        },
        |proof| assert_eq!(proof.verify(&verifier).unwrap(), circuit.public_values().unwrap()),
        |proof| bincode::serialized_size(proof).unwrap() as usize,
    )
}
