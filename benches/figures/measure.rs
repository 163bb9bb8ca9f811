//! Timing one circuit on one back end.

use std::time::{Duration, Instant};

use ark_ff::PrimeField;
use heirloom::{Backend, Proof};
use heirloom_curves::Group;
use heirloom_dorian::{Dorian, Transcript};
use heirloom_mirage::{Fr, ProvingKey, Variant};
use heirloom_r1cs::{Circuit, Inputs};

use crate::support::{Possession, Sample};

const MOST_RUNS: usize = 5;
/// No further run starts once this much time is spent.
const PATIENCE: Duration = Duration::from_secs(1);

pub(crate) struct Measured {
    pub(crate) rows: usize,
    pub(crate) setup: Duration,
    pub(crate) prove: Duration,
    pub(crate) verify: Duration,
    pub(crate) proof_bytes: usize,
}

/// The median time of `work`, and its last result.
fn timed<T>(work: impl Fn() -> T) -> (Duration, T) {
    let mut times = Vec::new();
    loop {
        let (time, result) = once(&work);
        times.push(time);
        if times.len() == MOST_RUNS || times.iter().sum::<Duration>() > PATIENCE {
            times.sort();
            return (times[times.len() / 2], result);
        }
    }
}

fn once<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let started = Instant::now();
    let result = work();
    (started.elapsed(), result)
}

pub(crate) fn possession(sample: Sample, backend: Backend) -> Measured {
    let (setup, case) = once(|| Possession::new(sample, backend));
    let (prove, proof) = timed(|| case.prove());
    let circuit = match &case.parameters {
        Some(parameters) => parameters.verifying().describe(),
        None => Proof::from_bytes(&proof).unwrap().describe(),
    };
    let (rows, verify) = (circuit.unwrap().rows(), timed(|| case.verify(&proof)).0);
    Measured { rows, setup, prove, verify, proof_bytes: proof.len() }
}

type Assign<F> = Box<dyn Fn(&mut Inputs<'_, F>, &mut Transcript) -> Vec<u8>>;
type Open<F> = Box<dyn Fn(&[u8], &mut Transcript) -> Vec<F>>;

/// A circuit that the public API does not offer, and its witness.
pub(crate) struct Part<F: PrimeField> {
    pub(crate) circuit: Circuit<F>,
    /// Supplies the inputs, and returns the sidecar, which may be empty.
    pub(crate) assign: Assign<F>,
    /// Verifies that sidecar, and returns the public inputs.
    pub(crate) open: Open<F>,
}

/// A back end that is set up for one circuit.
trait System<F: PrimeField> {
    fn prove(&self, inputs: Inputs<'_, F>, transcript: &mut Transcript) -> Vec<u8>;

    fn verify(&self, public_inputs: &[F], proof: &[u8], transcript: &mut Transcript);

    fn measure(
        &self,
        setup: Duration,
        circuit: &Circuit<F>,
        assign: &Assign<F>,
        open: &Open<F>,
    ) -> Measured {
        let (prove, (sidecar, snark)) = timed(|| {
            let (mut inputs, transcript) = (circuit.inputs(), &mut Transcript::new(b"figures"));
            (assign(&mut inputs, transcript), self.prove(inputs, transcript))
        });
        let (verify, ()) = timed(|| {
            let transcript = &mut Transcript::new(b"figures");
            self.verify(&open(&sidecar, transcript), &snark, transcript);
        });
        Measured {
            rows: circuit.rows(),
            setup,
            prove,
            verify,
            proof_bytes: sidecar.len() + snark.len(),
        }
    }
}

impl<G: Group> System<G::Scalar> for Dorian<G> {
    fn prove(&self, inputs: Inputs<'_, G::Scalar>, transcript: &mut Transcript) -> Vec<u8> {
        Dorian::prove(self, inputs, transcript).unwrap()
    }

    fn verify(&self, public_inputs: &[G::Scalar], proof: &[u8], transcript: &mut Transcript) {
        Dorian::verify(self, public_inputs, proof, transcript).unwrap();
    }
}

impl System<Fr> for ProvingKey {
    fn prove(&self, inputs: Inputs<'_, Fr>, transcript: &mut Transcript) -> Vec<u8> {
        ProvingKey::prove(self, inputs, transcript).unwrap()
    }

    fn verify(&self, public_inputs: &[Fr], proof: &[u8], transcript: &mut Transcript) {
        self.verifying_key().verify(public_inputs, proof, transcript).unwrap();
    }
}

pub(crate) fn on_dorian<G: Group>(build: impl FnOnce() -> Part<G::Scalar>) -> Measured {
    let (setup, (dorian, assign, open)) = once(|| {
        let Part { circuit, assign, open } = build();
        let dorian = Dorian::<G>::new(circuit);
        dorian.precompute();
        (dorian, assign, open)
    });
    dorian.measure(setup, dorian.circuit(), &assign, &open)
}

pub(crate) fn on_pairings(scheme: Variant, build: impl FnOnce() -> Part<Fr>) -> Measured {
    let (setup, (key, part)) = once(|| {
        let part = build();
        (ProvingKey::generate(&part.circuit, scheme, |_, _| ()).unwrap(), part)
    });
    key.measure(setup, &part.circuit, &part.assign, &part.open)
}
