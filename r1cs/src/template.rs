//! Repeated blocks: built once, called many times.

use ark_ff::PrimeField;

use crate::block::Step;
use crate::{Block, Builder, Lc, Phase, Port, Role, RoundOne, Site, Size, Var};

/// A gadget whose constraints are stored once, however often it is called.
#[derive(Clone, Copy, Debug)]
pub struct Template(Site);

impl<F: PrimeField> Builder<F> {
    /// Defines a template. Its `body` takes values through [`input`](Self::input), returns them
    /// through [`output`](Self::output), and can use no other variable from outside.
    pub fn template(&mut self, name: &'static str, body: impl FnOnce(&mut Self)) -> Template {
        self.require_root("defining a template");
        let site = Site { block: self.draft.blocks.len() as u32, scope: self.label(name) };
        self.draft.blocks.push(Block::new(0));
        self.at(site, body);
        Template(site)
    }

    /// Declares the template's next input.
    pub fn input(&mut self, name: &'static str, size: Size) -> Var<F> {
        self.require_uncalled_template();
        self.add_port(name, size, None)
    }

    /// Declares the template's next output, at the cost of one row.
    pub fn output(&mut self, name: &'static str, size: Size, value: impl Into<Lc<F>>) {
        self.require_uncalled_template();
        self.add_output(name, size, value.into());
    }

    /// Adds an instance of `template` and returns its outputs.
    pub fn call(&mut self, template: Template, inputs: &[Lc<F>]) -> Vec<Var<F>> {
        let block = template.0.block();
        let ports = &self.draft.blocks[block].ports;
        let (input_ports, output_ports): (Vec<usize>, Vec<usize>) =
            (0..ports.len()).partition(|&port| ports[port].output.is_none());
        if input_ports.len() != inputs.len() {
            self.fail(format!(
                "a template takes {} inputs, not {}",
                input_ports.len(),
                inputs.len()
            ));
        }
        if self.require_root("calling a template") && inputs.iter().all(|lc| self.owns(lc)) {
            for (&port, input) in input_ports.iter().zip(inputs) {
                self.draft.blocks[block].ports[port].bindings.push(input.clone().merged());
            }
        }
        self.draft.blocks[block].instances += 1;
        self.block_mut().steps[0].push(Step::Call(block));
        output_ports.into_iter().map(|port| self.bind_output(block, port)).collect()
    }

    fn require_uncalled_template(&mut self) {
        if self.block_mut().instances > 0 {
            self.fail("only the body of a template can declare its inputs and outputs");
        }
    }
}

impl<F: PrimeField> Builder<F, RoundOne> {
    /// The sum of `value` over all instances of the current block, as a combination in the root.
    /// It costs one row an instance, and nothing in the root itself.
    pub fn sum_over_instances(&mut self, name: &'static str, value: Lc<F>) -> Lc<F> {
        let site = self.site();
        if site.block == 0 {
            return value;
        }
        self.add_output(name, Size::Full, value);
        let port = self.block_mut().ports.len() - 1;
        (0..self.instances(site)).map(|_| self.bind_output(site.block(), port)).sum()
    }
}

impl<F: PrimeField, P: Phase> Builder<F, P> {
    fn add_port(&mut self, name: &'static str, size: Size, value: Option<Lc<F>>) -> Var<F> {
        let var = self.allocate(name, Role::Port, size);
        let output = value.map(|value| (P::ROUND, value));
        self.block_mut().ports.push(Port { slot: var.slot, bindings: Vec::new(), output });
        var
    }

    fn add_output(&mut self, name: &'static str, size: Size, value: Lc<F>) {
        let port = self.add_port(name, size, Some(value.clone()));
        self.enforce_equal(name, port, value);
    }

    /// Allocates the root variable that holds the next instance's output.
    fn bind_output(&mut self, block: usize, port: usize) -> Var<F> {
        let template = &self.draft.blocks[block];
        let mut slot = template.slots[template.ports[port].slot()];
        slot.role = Role::Private(P::ROUND);
        let root = &mut self.draft.blocks[0].slots;
        root.push(slot);
        let var = Var::new(0, root.len() as u32 - 1);
        self.draft.blocks[block].ports[port].bindings.push(var.into());
        var
    }
}
