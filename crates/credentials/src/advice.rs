//! The prover's secret inputs, matched by name to the variables that a format asks for.
//!
//! The n-th value given under a name goes to the n-th variable allocated under it.

use std::collections::BTreeMap;

use ark_ff::PrimeField;
use heirloom_circuits::Message;
use heirloom_r1cs::{Builder, Inputs, Lc, Size, Var};
use zeroize::Zeroizing;

use crate::Error;

/// The secret values of one presentation.
#[derive(Clone, Default)]
pub(crate) struct Advice {
    pub(crate) numbers: BTreeMap<&'static str, Zeroizing<Vec<usize>>>,
    pub(crate) messages: BTreeMap<&'static str, Vec<Zeroizing<Vec<u8>>>>,
}

impl Advice {
    pub(crate) fn number(&mut self, name: &'static str, number: usize) {
        self.numbers.entry(name).or_default().push(number);
    }

    pub(crate) fn message(&mut self, name: &'static str, bytes: &[u8]) {
        self.messages.entry(name).or_default().push(Zeroizing::new(bytes.to_vec()));
    }
}

/// The variables that [`Advice`] fills.
pub(crate) struct AdviceWires<F> {
    numbers: BTreeMap<&'static str, Vec<Var<F>>>,
    messages: BTreeMap<&'static str, Vec<Message<F>>>,
}

impl<F: PrimeField> AdviceWires<F> {
    pub(crate) fn new() -> Self {
        Self { numbers: BTreeMap::new(), messages: BTreeMap::new() }
    }

    /// A number, honestly below `2^20`, that the prover chooses freely. The caller must pin it.
    pub(crate) fn number(&mut self, b: &mut Builder<F>, name: &'static str) -> Lc<F> {
        let var = b.secret(name, Size::Small(20));
        self.numbers.entry(name).or_default().push(var);
        var.into()
    }

    /// Bytes of hidden length. The caller must hash them, which also proves them to be bytes.
    pub(crate) fn message(
        &mut self,
        b: &mut Builder<F>,
        name: &'static str,
        capacity: usize,
    ) -> Message<F> {
        let message = b.scope(name, |b| Message::hidden(b, capacity));
        self.messages.entry(name).or_default().push(message.clone());
        message
    }

    pub(crate) fn assign(&self, inputs: &mut Inputs<'_, F>, advice: &Advice) -> Result<(), Error> {
        let misfit = |name| Error::internal(format!("the advice for the {name} does not fit"));
        for (name, vars) in &self.numbers {
            let given = advice.numbers.get(name).filter(|given| given.len() == vars.len());
            for (&var, &number) in vars.iter().zip(given.ok_or_else(|| misfit(name))?.iter()) {
                inputs.set(var, number as i64);
            }
        }
        for (name, messages) in &self.messages {
            let given = advice.messages.get(name).filter(|given| given.len() == messages.len());
            for (message, bytes) in messages.iter().zip(given.ok_or_else(|| misfit(name))?) {
                message.assign(inputs, bytes).map_err(|_| misfit(name))?;
            }
        }
        Ok(())
    }
}
