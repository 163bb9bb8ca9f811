//! From inputs to a whole witness, one round at a time.

use ark_ff::PrimeField;

use crate::block::Step;
use crate::frame::Forgeries;
use crate::{Bit, Block, Circuit, Error, Frame, Role, Round, Value, Values, Var, Wire};

/// The public and secret inputs of one run of a circuit.
#[derive(Clone)]
pub struct Inputs<'c, F: PrimeField> {
    circuit: &'c Circuit<F>,
    root: Values<F>,
    forgeries: Forgeries<F>,
    foreign: bool,
}

impl<'c, F: PrimeField> Inputs<'c, F> {
    pub(crate) fn new(circuit: &'c Circuit<F>) -> Self {
        let root = Values::unset(&circuit.blocks()[0]);
        Self { circuit, root, forgeries: Forgeries::new(), foreign: false }
    }

    /// The circuit that they are for.
    pub fn circuit(&self) -> &'c Circuit<F> {
        self.circuit
    }

    /// Gives a public or secret input its value.
    pub fn set(&mut self, var: Var<F>, value: impl Into<Value<F>>) {
        let position = var.slot as usize;
        match self.circuit.blocks()[0].slots.get(position) {
            Some(slot) if var.block == 0 && position != 0 => {
                self.root.store(position, slot.size, value.into());
            }
            _ => self.foreign = true,
        }
    }

    /// Gives a public or secret input a field element as its value.
    pub fn set_field(&mut self, var: Var<F>, value: F) {
        self.set(var, Value::Field(value));
    }

    /// Gives an input bit its value.
    pub fn set_bit(&mut self, bit: Bit<F>, value: bool) {
        self.set(bit.var, i64::from(value != bit.negated));
    }

    /// Plays a dishonest prover: `wire` gets `forge(honest value)`, and later hints, lookup counts
    /// and round one follow from the forged value.
    #[cfg(any(test, feature = "forging"))]
    pub fn forge(&mut self, wire: Wire, forge: impl Fn(F) -> F + Send + Sync + 'static) {
        self.forgeries.insert(wire, std::sync::Arc::new(forge));
    }

    /// Runs the hints of round zero.
    #[doc(hidden)]
    pub fn solve(self) -> Result<OpenWitness<'c, F>, Error> {
        self.solve_like(None)
    }

    /// As [`solve`](Self::solve), but an instance whose inputs are those that it had in `earlier`,
    /// round zero of a witness of the same circuit, is copied from there.
    #[doc(hidden)]
    pub fn solve_like(self, earlier: Option<&Witness<F>>) -> Result<OpenWitness<'c, F>, Error> {
        let Self { circuit, root, forgeries, foreign } = self;
        if foreign {
            return Err(Error::Mismatch("inputs"));
        }
        let templates = circuit.blocks()[1..].iter().map(|_| Vec::new()).collect();
        let mut open = OpenWitness { circuit, witness: Witness { root, templates }, forgeries };
        open.forge_inputs();
        open.run_root(Round::Zero, earlier);
        open.require_assigned(Round::Zero)?;
        Ok(open)
    }
}

/// The values of every variable of a circuit. They are wiped when dropped.
#[derive(Clone)]
pub struct Witness<F: PrimeField> {
    root: Values<F>,
    pub(crate) templates: Vec<Vec<Values<F>>>,
}

impl<F: PrimeField> Witness<F> {
    /// The values of the root block.
    #[doc(hidden)]
    pub fn root(&self) -> &Values<F> {
        &self.root
    }

    /// The values of each instance of the block at this position in [`Circuit::blocks`].
    #[doc(hidden)]
    pub fn instances(&self, block: usize) -> &[Values<F>] {
        match block.checked_sub(1) {
            None => std::slice::from_ref(&self.root),
            Some(template) => &self.templates[template],
        }
    }

    /// The value of one wire.
    pub fn get(&self, wire: Wire) -> F {
        self.instances(wire.block as usize)[wire.instance as usize]
            .at(wire.slot as usize)
            .to_field()
    }
}

/// A witness whose round zero is solved, waiting for the challenges.
#[derive(Clone)]
pub struct OpenWitness<'c, F: PrimeField> {
    circuit: &'c Circuit<F>,
    witness: Witness<F>,
    forgeries: Forgeries<F>,
}

impl<'c, F: PrimeField> OpenWitness<'c, F> {
    /// The circuit that this witness is for.
    pub fn circuit(&self) -> &'c Circuit<F> {
        self.circuit
    }

    /// The values so far. Those of round one are meaningless.
    pub fn round_zero(&self) -> &Witness<F> {
        &self.witness
    }

    /// The public inputs, in the order of their allocation.
    pub fn public_inputs(&self) -> Vec<F> {
        let slots = self.circuit.blocks()[0].slots.iter().enumerate();
        let public = slots.filter(|(_, slot)| matches!(slot.role, Role::Public(_)));
        public.map(|(position, _)| self.witness.root.at(position).to_field()).collect()
    }

    /// Runs the hints of round one.
    pub fn complete(mut self, challenges: &[F]) -> Result<Witness<F>, Error> {
        if challenges.len() != self.circuit.challenges() {
            return Err(Error::Mismatch("challenges"));
        }
        let blocks = self.circuit.blocks();
        store_challenges(&blocks[0], &mut self.witness.root, challenges);
        for (number, block) in blocks.iter().enumerate().skip(1) {
            let mut instances = std::mem::take(&mut self.witness.templates[number - 1]);
            for (instance, values) in instances.iter_mut().enumerate() {
                if !challenges.is_empty() {
                    store_challenges(block, values, challenges);
                }
                self.run_instance(number, instance, values, Round::One);
            }
            self.witness.templates[number - 1] = instances;
        }
        self.run_root(Round::One, None);
        self.require_assigned(Round::One)?;
        Ok(self.witness)
    }

    fn root_frame(&mut self) -> Frame<'_, F> {
        Frame {
            block: &self.circuit.blocks()[0],
            origin: Wire { block: 0, instance: 0, slot: 0 },
            values: &mut self.witness.root,
            forgeries: &self.forgeries,
            templates: &self.witness.templates,
        }
    }

    fn forge_inputs(&mut self) {
        let forged = self.forgeries.keys().filter(|wire| wire.block == 0);
        let given: Vec<u32> = forged
            .map(|wire| wire.slot)
            .filter(|&slot| self.witness.root.is_set(slot as usize))
            .collect();
        let mut frame = self.root_frame();
        for slot in given {
            frame.set(Var::new(0, slot), frame.at(slot as usize));
        }
    }

    fn run_root(&mut self, round: Round, earlier: Option<&Witness<F>>) {
        let blocks = self.circuit.blocks();
        for step in &blocks[0].steps[round as usize] {
            match *step {
                Step::Hint(ref hint) => hint(&mut self.root_frame()),
                Step::Call(number) => {
                    let block = &blocks[number];
                    let instance = self.witness.templates[number - 1].len();
                    let mut values = Values::unset(block);
                    let mut same = earlier.map(|own| &own.instances(number)[instance]);
                    for port in block.ports.iter().filter(|port| port.output.is_none()) {
                        let value = self.witness.root.eval(&port.bindings[instance]);
                        same = same.filter(|own| (own.at(port.slot()) - value).is_zero());
                        values.store(port.slot(), block.slots[port.slot()].size, value);
                    }
                    match same {
                        Some(same) => {
                            values = same.clone();
                            self.give_outputs(number, instance, &mut values, round);
                        }
                        None => self.run_instance(number, instance, &mut values, round),
                    }
                    self.witness.templates[number - 1].push(values);
                }
            }
        }
    }

    fn run_instance(
        &mut self,
        number: usize,
        instance: usize,
        values: &mut Values<F>,
        round: Round,
    ) {
        let block = &self.circuit.blocks()[number];
        let origin = Wire { block: number as u32, instance: instance as u32, slot: 0 };
        let mut frame = Frame { block, origin, values, forgeries: &self.forgeries, templates: &[] };
        for step in &block.steps[round as usize] {
            if let Step::Hint(hint) = step {
                hint(&mut frame);
            }
        }
        self.give_outputs(number, instance, values, round);
    }

    fn give_outputs(
        &mut self,
        number: usize,
        instance: usize,
        values: &mut Values<F>,
        round: Round,
    ) {
        let block = &self.circuit.blocks()[number];
        for port in &block.ports {
            if let Some((_, value)) = port.output.as_ref().filter(|output| output.0 == round) {
                // The value goes through the root variable, where a test may forge it.
                let holder = port.bindings[instance].terms[0].0;
                self.root_frame().set(holder, values.eval(value));
                values.store(
                    port.slot(),
                    block.slots[port.slot()].size,
                    self.witness.root.get(holder),
                );
            }
        }
    }

    fn require_assigned(&self, round: Round) -> Result<(), Error> {
        for (number, block) in self.circuit.blocks().iter().enumerate() {
            // Instances share their hints, so the first speaks for all.
            let Some(values) = self.witness.instances(number).first() else { continue };
            for (position, slot) in block.slots.iter().enumerate() {
                let due = slot.role == Role::Private(round) || matches!(slot.role, Role::Public(_));
                if due && !values.is_set(position) {
                    return Err(Error::Unassigned(self.circuit.labels.path(slot.label)));
                }
            }
        }
        Ok(())
    }
}

fn store_challenges<F: PrimeField>(block: &Block<F>, values: &mut Values<F>, challenges: &[F]) {
    for (position, slot) in block.slots.iter().enumerate() {
        if let Role::Challenge(number) = slot.role {
            values.store(position, slot.size, Value::Field(challenges[number as usize]));
        }
    }
}
