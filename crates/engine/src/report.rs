//! What a circuit is made of, for people to read.

use ark_ff::PrimeField;
use heirloom_lookups::Plan;
use heirloom_r1cs::Circuit;

/// How many levels of gadgets are told apart.
const DEPTH: usize = 2;

/// The size of a proof's circuit. Gadget names and the plan's wording may change between releases.
#[derive(Clone, Debug)]
pub struct CircuitReport {
    digest: [u8; 32],
    gadgets: Vec<(String, usize)>,
    plan: Vec<String>,
}

impl CircuitReport {
    pub(crate) fn new<F: PrimeField>(circuit: &Circuit<F>, plan: &Plan) -> Self {
        let gadgets = circuit.cost().by_gadget(DEPTH).into_iter();
        let gadgets = gadgets.map(|(path, cost)| (path, cost.rows)).filter(|&(_, rows)| rows > 0);
        let plan = plan.to_string().lines().map(str::to_owned).collect();
        Self { digest: circuit.digest(), gadgets: gadgets.collect(), plan }
    }

    /// A hash of the constraint system, which prover and verifier must agree on.
    pub fn digest(&self) -> [u8; 32] {
        self.digest
    }

    /// The number of constraints.
    pub fn rows(&self) -> usize {
        self.gadgets().map(|(_, rows)| rows).sum()
    }

    /// The path of each gadget, such as `sha2/block`, and its rows. They add up to the total.
    pub fn gadgets(&self) -> impl Iterator<Item = (&str, usize)> {
        self.gadgets.iter().map(|(path, rows)| (path.as_str(), *rows))
    }

    /// One line for each lookup table, and for each class of range checks with how it is split.
    pub fn plan(&self) -> impl Iterator<Item = &str> {
        self.plan.iter().map(String::as_str)
    }
}
