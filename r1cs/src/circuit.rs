use ark_ff::{BigInteger, PrimeField};
use sha2::{Digest, Sha256};

use crate::builder::Draft;
use crate::label::Labels;
use crate::{Block, Gate, Inputs, Role, Round, Size, Value};

/// One prover-supplied value: a variable in one instance of its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Wire {
    pub(crate) block: u32,
    pub(crate) instance: u32,
    pub(crate) slot: u32,
}

impl Wire {
    /// The instance of its block.
    pub fn instance(self) -> usize {
        self.instance as usize
    }
}

/// A finished constraint system, with the hints that solve it.
pub struct Circuit<F: PrimeField> {
    blocks: Vec<Block<F>>,
    pub(crate) labels: Labels,
    public_inputs: usize,
    challenges: usize,
    digest: [u8; 32],
}

impl<F: PrimeField> Circuit<F> {
    pub(crate) fn new(draft: Draft<F>) -> Self {
        let mut circuit = Self {
            blocks: draft.blocks,
            labels: draft.labels,
            public_inputs: draft.public_inputs as usize,
            challenges: draft.challenges as usize,
            digest: [0; 32],
        };
        circuit.digest = circuit.compute_digest();
        circuit
    }

    /// The root, then the templates in the order of their definition.
    #[doc(hidden)]
    pub fn blocks(&self) -> &[Block<F>] {
        &self.blocks
    }

    /// The number of constraints, counting every instance.
    pub fn rows(&self) -> usize {
        self.blocks.iter().map(|block| block.rows() * block.instances).sum()
    }

    /// The number of public inputs.
    pub fn public_inputs(&self) -> usize {
        self.public_inputs
    }

    /// The number of challenges between the rounds.
    pub fn challenges(&self) -> usize {
        self.challenges
    }

    /// Whether some row has [gates](crate::Builder::enforce_gates), and so is not of R1CS.
    pub fn has_gates(&self) -> bool {
        self.blocks.iter().any(|block| !block.gate_rows.is_empty())
    }

    /// A hash of the field, the variables, the rows and the wiring; not of names or hints.
    pub fn digest(&self) -> [u8; 32] {
        self.digest
    }

    /// A blank set of inputs.
    pub fn inputs(&self) -> Inputs<'_, F> {
        Inputs::new(self)
    }

    /// The prover-supplied values whose path ends with `name`, such as `carry` or `add/carry`, by
    /// block, then by instance, then in the order of allocation.
    pub fn wires(&self, name: &str) -> Vec<Wire> {
        let labels = self.labels.ending_with(name);
        let label = |wire: &Wire| self.blocks[wire.block as usize].slots[wire.slot as usize].label;
        self.all_wires().filter(|wire| labels.contains(&label(wire))).collect()
    }

    /// Every prover-supplied value.
    #[doc(hidden)]
    pub fn all_wires(&self) -> impl Iterator<Item = Wire> + '_ {
        (0..).zip(&self.blocks).flat_map(|(block, described)| {
            (0..described.instances as u32).flat_map(move |instance| {
                let private = (0..).zip(&described.slots);
                let private = private.filter(|(_, slot)| matches!(slot.role, Role::Private(_)));
                private.map(move |(slot, _)| Wire { block, instance, slot })
            })
        })
    }

    /// The path of a wire: its gadgets and its own name.
    #[doc(hidden)]
    pub fn name_of(&self, wire: Wire) -> String {
        self.labels.path(self.blocks[wire.block as usize].slots[wire.slot as usize].label)
    }

    /// The path of every constraint, in the order of [`FlatCircuit::rows`](crate::FlatCircuit::rows).
    #[doc(hidden)]
    pub fn constraint_names(&self) -> impl Iterator<Item = String> + '_ {
        self.blocks.iter().flat_map(move |block| {
            let labels = (0..block.instances).flat_map(|_| &block.row_labels);
            labels.map(|&label| self.labels.path(label))
        })
    }

    /// The round in which a wire is committed.
    #[doc(hidden)]
    pub fn round_of(&self, wire: Wire) -> Round {
        match self.blocks[wire.block as usize].slots[wire.slot as usize].role {
            Role::Private(round) => round,
            _ => Round::Zero,
        }
    }

    fn compute_digest(&self) -> [u8; 32] {
        let mut hash = Sha256::new_with_prefix(b"heirloom r1cs 1");
        hash.update(F::MODULUS.to_bytes_le());
        let counts = [self.blocks.len(), self.public_inputs, self.challenges];
        absorb(&mut hash, counts.iter().map(|&count| count as u32));
        for block in &self.blocks {
            absorb(&mut hash, [block.instances as u32, block.ports.len() as u32].into_iter());
            absorb(&mut hash, block.slots.iter().flat_map(|slot| describe(slot.role, slot.size)));
            absorb(&mut hash, block.coefficients().iter().flat_map(|&value| digits(value)));
            for matrix in &block.matrices {
                absorb(&mut hash, matrix.ends.iter().copied());
                absorb(
                    &mut hash,
                    matrix.terms.iter().flat_map(|term| [term.slot, term.coefficient]),
                );
            }
            for port in &block.ports {
                absorb(&mut hash, std::iter::once(port.slot));
                for binding in &port.bindings {
                    absorb(&mut hash, binding.terms.iter().map(|(var, _)| var.slot));
                    absorb(&mut hash, binding.terms.iter().flat_map(|&(_, factor)| digits(factor)));
                }
            }
        }
        // A circuit without gates has the digest that stored proofs know it by.
        for block in self.blocks.iter().filter(|_| self.has_gates()) {
            let rows = block.gate_rows.iter();
            absorb(&mut hash, rows.clone().map(|&(row, _)| row));
            absorb(&mut hash, rows.flat_map(|(_, gates)| gates).flat_map(Gate::describe));
        }
        hash.finalize().into()
    }
}

/// Hashes a list of words after its length.
fn absorb(hash: &mut Sha256, words: impl Iterator<Item = u32>) {
    let mut bytes = Vec::with_capacity(4 * words.size_hint().0);
    words.for_each(|word| bytes.extend_from_slice(&word.to_le_bytes()));
    hash.update((bytes.len() as u64).to_le_bytes());
    hash.update(bytes);
}

fn digits<F: PrimeField>(value: Value<F>) -> impl Iterator<Item = u32> {
    let number = value.to_field().into_bigint();
    (0..2 * F::BigInt::NUM_LIMBS)
        .map(move |half| (number.as_ref()[half / 2] >> (half % 2 * 32)) as u32)
}

fn describe(role: Role, size: Size) -> [u32; 2] {
    let (role, number) = match role {
        Role::One => (0, 0),
        Role::Public(number) => (1, number),
        Role::Challenge(number) => (2, number),
        Role::Port => (3, 0),
        Role::Private(round) => (4, round as u32),
    };
    let size = match size {
        Size::Bit => 0,
        Size::Small(bits) => 1 + u32::from(bits),
        Size::Full => 257,
    };
    [role << 16 | size, number]
}
