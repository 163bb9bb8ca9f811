//! The prover's secret inputs, matched by name to the variables that a circuit asks for.
//!
//! The n-th value given under a name goes to the n-th variable allocated under it.

use std::collections::BTreeMap;

use ark_ff::PrimeField;
use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message};
use heirloom_r1cs::{Builder, Inputs, Lc, Size, Var};
use zeroize::Zeroizing;

use crate::Error;
use crate::gadgets::Selector;

/// The hidden bytes of one statement, and the offsets and flags that lead through them.
#[derive(Clone, Default)]
pub struct Witness {
    /// Offsets and flags.
    pub numbers: BTreeMap<&'static str, Zeroizing<Vec<usize>>>,
    /// What is hashed.
    pub messages: BTreeMap<&'static str, Vec<Zeroizing<Vec<u8>>>>,
}

impl Witness {
    /// Gives the next [`WitnessWires::number`] of this name.
    pub fn number(&mut self, name: &'static str, number: usize) {
        self.numbers.entry(name).or_default().push(number);
    }

    /// Gives the next [`WitnessWires::bytes`] of this name.
    pub fn bytes(&mut self, name: &'static str, bytes: &[u8]) {
        let numbers = self.numbers.entry(name).or_default();
        numbers.reserve(bytes.len());
        numbers.extend(bytes.iter().copied().map(usize::from));
    }

    /// Gives the next [`WitnessWires::message`] of this name.
    pub fn message(&mut self, name: &'static str, bytes: &[u8]) {
        self.messages.entry(name).or_default().push(Zeroizing::new(bytes.to_vec()));
    }
}

/// The variables that a [`Witness`] fills.
#[derive(Default)]
pub struct WitnessWires<F> {
    numbers: BTreeMap<&'static str, Vec<Var<F>>>,
    messages: BTreeMap<&'static str, Vec<Message<F>>>,
}

impl<F: PrimeField> WitnessWires<F> {
    /// A number, honestly below `2^20`, that the prover chooses freely. The caller must pin it.
    pub fn number(&mut self, b: &mut Builder<F>, name: &'static str) -> Lc<F> {
        let var = b.secret(name, Size::Small(20));
        self.numbers.entry(name).or_default().push(var);
        var.into()
    }

    /// So many numbers, each proved below 256. The caller must pin them.
    pub fn bytes(&mut self, b: &mut Builder<F>, name: &'static str, count: usize) -> Vec<Lc<F>> {
        let bytes = Vec::from_iter((0..count).map(|_| self.number(b, name)));
        bytes.iter().for_each(|byte| _ = b.to_bits(name, byte, 8));
        bytes
    }

    /// Bytes of hidden length. The caller must hash them, which also proves them to be bytes.
    pub fn message(
        &mut self,
        b: &mut Builder<F>,
        name: &'static str,
        capacity: usize,
    ) -> Message<F> {
        let message = b.scope(name, |b| Message::hidden(b, capacity));
        self.messages.entry(name).or_default().push(message.clone());
        message
    }

    /// # Errors
    ///
    /// If the witness is for another circuit.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, witness: &Witness) -> Result<(), Error> {
        let misfit = |name| Error::internal(format!("the witness for the {name} does not fit"));
        for (name, vars) in &self.numbers {
            let given = witness.numbers.get(name).filter(|given| given.len() == vars.len());
            for (&var, &number) in vars.iter().zip(given.ok_or_else(|| misfit(name))?.iter()) {
                inputs.set(var, number as i64);
            }
        }
        for (name, messages) in &self.messages {
            let given = witness.messages.get(name).filter(|given| given.len() == messages.len());
            for (message, bytes) in messages.iter().zip(given.ok_or_else(|| misfit(name))?) {
                message.assign(inputs, bytes).map_err(|_| misfit(name))?;
            }
        }
        Ok(())
    }
}

/// What the gadgets of one circuit share.
pub struct Context<F> {
    /// Where secret inputs are allocated.
    pub witness: WitnessWires<F>,
    /// Reads at hidden offsets.
    pub selector: Selector,
    encoding: HashEncoding,
    hashers: Vec<Hasher<F>>,
}

impl<F: PrimeField> Default for Context<F> {
    fn default() -> Self {
        Self::new(HashEncoding::Words)
    }
}

impl<F: PrimeField> Context<F> {
    /// For a circuit that hashes in `encoding`.
    pub fn new(encoding: HashEncoding) -> Self {
        let (witness, selector, hashers) = Default::default();
        Self { witness, selector, encoding, hashers }
    }

    /// The circuit's one hasher for `function`, so that all its blocks share a template.
    pub fn hasher(&mut self, function: HashFunction) -> &mut Hasher<F> {
        let known = self.hashers.iter().position(|hasher| hasher.function() == function);
        let position = known.unwrap_or_else(|| {
            self.hashers.push(Hasher::new(function, self.encoding));
            self.hashers.len() - 1
        });
        &mut self.hashers[position]
    }
}
