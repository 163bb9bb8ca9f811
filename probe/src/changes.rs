//! Replaces one value at a time, and sees which constraints object.

use std::collections::BTreeSet;

use ark_ff::PrimeField;
use heirloom_r1cs::{Circuit, Inputs};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use rayon::prelude::*;

use crate::Depth;
use crate::rows::Rows;

/// The values sampled under each name.
const QUICK_SAMPLE: usize = 1;
const FULL_SAMPLE: usize = 32;

#[derive(Default)]
pub(crate) struct Changes {
    pub(crate) tried: usize,
    /// The paths of the values that changed with no objection.
    pub(crate) survivors: BTreeSet<String>,
    /// The paths of the values whose change broke only rows that do not mention them.
    pub(crate) chosen: BTreeSet<String>,
    /// Families that were the only one to object to some change.
    sole_defences: BTreeSet<String>,
    /// Families that alone objected among the rows that mention a value, with that value's path.
    sole_guards: BTreeSet<(String, String)>,
}

impl Changes {
    pub(crate) fn new<F: PrimeField>(
        circuit: &Circuit<F>,
        inputs: &Inputs<'_, F>,
        rows: &Rows<F>,
        depth: Depth,
    ) -> Self {
        let mut rng = ChaCha8Rng::from_seed(circuit.digest());
        let mut trials = Vec::new();
        for value in sample(rows, depth, &mut rng) {
            let honest = rows.honest[rows.round_zero.start + value];
            let forged = replacements(honest, F::rand(&mut rng), depth);
            trials.extend(forged.into_iter().map(|forged| (value, forged)));
        }
        trials
            .into_par_iter()
            .map(|(value, forged)| Self::of_one(circuit, inputs.clone(), rows, value, forged))
            .reduce(Self::default, Self::merged)
    }

    /// Whether some value would be reported anew if `family` were deleted.
    pub(crate) fn rely_on(&self, family: &str) -> bool {
        let mut guards = self.sole_guards.iter();
        self.sole_defences.contains(family)
            || guards.any(|(guard, value)| guard == family && !self.chosen.contains(value))
    }

    fn of_one<F: PrimeField>(
        circuit: &Circuit<F>,
        mut inputs: Inputs<'_, F>,
        rows: &Rows<F>,
        value: usize,
        forged: F,
    ) -> Self {
        let (mut found, name) = (Self { tried: 1, ..Self::default() }, rows.names.of(value));
        inputs.forge(rows.wires[value], move |_| forged);
        // A hint that gives up on a forged value has shown nothing about the constraints.
        let Ok(witness) = circuit.simulate(inputs) else {
            found.survivors.insert(format!("{name} (its hints gave up)"));
            return found;
        };
        // Nearly every change ends here, which spares a check of the whole circuit.
        let near = rows.objectors(value, &witness);
        if !near.is_empty() {
            found.sole_guards.extend(sole(near).map(|guard| (guard, name.to_owned())));
            return found;
        }
        let failures = circuit.check(&witness);
        let list = if failures.is_empty() { &mut found.survivors } else { &mut found.chosen };
        list.insert(name.to_owned());
        found.sole_defences.extend(sole(failures.iter().map(|failure| failure.path())));
        found
    }

    fn merged(mut self, mut other: Self) -> Self {
        self.tried += other.tried;
        self.survivors.append(&mut other.survivors);
        self.chosen.append(&mut other.chosen);
        self.sole_defences.append(&mut other.sole_defences);
        self.sole_guards.append(&mut other.sole_guards);
        self
    }
}

/// The family, if there is exactly one.
fn sole<'a>(families: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let mut families = families.into_iter();
    let first = families.next()?;
    families.all(|other| other == first).then(|| first.to_owned())
}

fn sample<F>(rows: &Rows<F>, depth: Depth, rng: &mut ChaCha8Rng) -> BTreeSet<usize> {
    let mut by_name = vec![Vec::new(); rows.names.distinct.len()];
    for (value, &name) in rows.names.numbers.iter().enumerate() {
        by_name[name].push(value);
    }
    let mut sampled = BTreeSet::new();
    let count = if depth == Depth::Full { FULL_SAMPLE } else { QUICK_SAMPLE };
    for values in by_name {
        sampled.extend((0..count).map(|_| values[rng.next_u64() as usize % values.len()]));
        if depth == Depth::Full {
            sampled.extend(values.iter().filter(|&&value| rows.wires[value].instance() == 0));
        }
    }
    sampled
}

/// The other value of a bit, or a number's successor and opposite. The full search adds a number's
/// predecessor and zero, and an arbitrary element.
fn replacements<F: PrimeField>(honest: F, arbitrary: F, depth: Depth) -> Vec<F> {
    match (honest.is_zero() || honest.is_one(), depth) {
        (true, Depth::Quick) => vec![F::ONE - honest],
        (true, Depth::Full) => vec![F::ONE - honest, arbitrary],
        (false, Depth::Quick) => vec![honest + F::ONE, -honest],
        (false, Depth::Full) => vec![honest + F::ONE, -honest, honest - F::ONE, F::ZERO, arbitrary],
    }
}
