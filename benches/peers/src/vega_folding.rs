//! `vega-prover`'s folding prover on T-256, with a step for each of SHA-256's compressions.
//!
//! As in Vega's own benchmark, nothing chains one step to the next or to a digest. So this proves
//! less than the other systems do, and its times are a lower bound.

use std::cell::RefCell;

use bellpepper::gadgets::sha256::sha256_block_no_padding;
use bellpepper_core::boolean::{AllocatedBit, Boolean};
use bellpepper_core::num::AllocatedNum;
use bellpepper_core::{ConstraintSystem, SynthesisError};
use vega_prover::provider::T256HyraxEngine;
use vega_prover::traits::circuit::VegaCircuit;
use vega_prover::vega_mc_zkp::VegaMcZkSNARK;

use crate::vega::{Numbers, Scalar, bits};
use crate::{Figures, median};

type Snark = VegaMcZkSNARK<T256HyraxEngine>;

#[derive(Clone)]
struct Compression([u8; 64]);

impl VegaCircuit<T256HyraxEngine> for Compression {
    /// Vega needs one.
    fn public_values(&self) -> Result<Vec<Scalar>, SynthesisError> {
        Ok(vec![0.into()])
    }

    fn shared<CS: ConstraintSystem<Scalar>>(&self, _: &mut CS) -> Numbers {
        Ok(Vec::new())
    }

    fn precommitted<CS: ConstraintSystem<Scalar>>(
        &self,
        cs: &mut CS,
        _: &[AllocatedNum<Scalar>],
    ) -> Numbers {
        let allocate = |bit| AllocatedBit::alloc(&mut *cs, Some(bit)).map(Boolean::from);
        let block = bits(&self.0).map(allocate).collect::<Result<Vec<_>, _>>()?;
        sha256_block_no_padding(&mut *cs, &block)?;
        AllocatedNum::alloc(&mut *cs, || Ok(0.into()))?.inputize(&mut *cs)?;
        Ok(Vec::new())
    }

    fn num_challenges(&self) -> usize {
        0
    }

    fn synthesize<CS: ConstraintSystem<Scalar>>(
        &self,
        _: &mut CS,
        _: &[AllocatedNum<Scalar>],
        _: &[AllocatedNum<Scalar>],
        _: Option<&[Scalar]>,
    ) -> Result<(), SynthesisError> {
        Ok(())
    }
}

/// Proving excludes the preparation, which favours Vega; that time goes to standard error.
pub fn measure(message: &[u8]) -> Figures {
    let steps = Vec::from_iter(message.as_chunks().0.iter().copied().map(Compression));
    // The one circuit that is not folded stands for the block of padding.
    let core = Compression([0; 64]);
    let (key, verifier) = Snark::setup(&steps[0], &core, steps.len()).unwrap();
    let (preparing, prepared) = median(|| Snark::prep_prove(&key, &steps, &core, true).unwrap());
    eprintln!("vega-prover's folding prover prepares a message in {preparing:.0} ms");
    let prepared = RefCell::new(Some(prepared));
    Figures::measure(
        "`vega-prover`, folding, prepared",
        || {
            let (proof, state) =
                Snark::prove(&key, &steps, &core, prepared.take().unwrap(), true).unwrap();
            prepared.replace(Some(state));
            proof
        },
        |proof| assert_eq!(proof.verify(&verifier, steps.len()).unwrap().0.len(), steps.len()),
        |proof| bincode::serialized_size(proof).unwrap() as usize,
    )
}
