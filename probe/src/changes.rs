//! Replaces one value at a time, and sees which constraints object.

use std::collections::{BTreeMap, BTreeSet};

use ark_ff::PrimeField;
use heirloom_r1cs::{Circuit, Inputs, Wire, Witness};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use rayon::prelude::*;

use crate::Depth;

/// The values sampled under each name.
const QUICK_SAMPLE: usize = 1;
const FULL_SAMPLE: usize = 32;

#[derive(Default)]
pub(crate) struct Changes {
    pub(crate) tried: usize,
    /// The paths of the values that changed with no objection.
    pub(crate) survivors: BTreeSet<String>,
    /// The families that were the only one to object to some change.
    pub(crate) sole_defences: BTreeSet<String>,
}

impl Changes {
    pub(crate) fn new<F: PrimeField>(
        circuit: &Circuit<F>,
        inputs: &Inputs<'_, F>,
        honest: &Witness<F>,
        depth: Depth,
    ) -> Self {
        let mut rng = ChaCha8Rng::from_seed(circuit.digest());
        let mut trials = Vec::new();
        for wire in chosen_wires(circuit, depth, &mut rng) {
            let values = replacements(honest.get(wire), F::rand(&mut rng));
            trials.extend(values.into_iter().map(|value| (wire, value)));
        }
        trials
            .into_par_iter()
            .map(|(wire, value)| Self::of_one(circuit, inputs.clone(), wire, value))
            .reduce(Self::default, Self::merged)
    }

    fn of_one<F: PrimeField>(
        circuit: &Circuit<F>,
        mut inputs: Inputs<'_, F>,
        wire: Wire,
        value: F,
    ) -> Self {
        let mut found = Self { tried: 1, ..Self::default() };
        inputs.forge(wire, move |_| value);
        // A hint that gives up on a forged value has shown nothing about the constraints.
        let Ok(failures) = circuit.failures(inputs) else {
            found.survivors.insert(format!("{} (its hints gave up)", circuit.name_of(wire)));
            return found;
        };
        match failures.as_slice() {
            [] => found.survivors.insert(circuit.name_of(wire)),
            [first, rest @ ..] => {
                rest.iter().all(|other| other.path() == first.path())
                    && found.sole_defences.insert(first.path().to_owned())
            }
        };
        found
    }

    fn merged(mut self, mut other: Self) -> Self {
        self.tried += other.tried;
        self.survivors.append(&mut other.survivors);
        self.sole_defences.append(&mut other.sole_defences);
        self
    }
}

fn chosen_wires<F: PrimeField>(
    circuit: &Circuit<F>,
    depth: Depth,
    rng: &mut ChaCha8Rng,
) -> BTreeSet<Wire> {
    let mut by_name = BTreeMap::<String, Vec<Wire>>::new();
    for wire in circuit.all_wires() {
        by_name.entry(circuit.name_of(wire)).or_default().push(wire);
    }
    let mut chosen = BTreeSet::new();
    let sample = if depth == Depth::Full { FULL_SAMPLE } else { QUICK_SAMPLE };
    for wires in by_name.values() {
        chosen.extend((0..sample).map(|_| wires[rng.next_u64() as usize % wires.len()]));
        if depth == Depth::Full {
            chosen.extend(wires.iter().filter(|wire| wire.instance() == 0));
        }
    }
    chosen
}

/// The other value of a bit, or a number's neighbours, zero and opposite; and an arbitrary element.
fn replacements<F: PrimeField>(honest: F, arbitrary: F) -> Vec<F> {
    if honest.is_zero() || honest.is_one() {
        vec![F::ONE - honest, arbitrary]
    } else {
        vec![honest + F::ONE, honest - F::ONE, F::ZERO, -honest, arbitrary]
    }
}
