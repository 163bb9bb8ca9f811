//! What a back end sees of one block: its variables, its matrices and its wiring.

use std::collections::HashMap;

use ark_ff::PrimeField;

use crate::label::Label;
use crate::{Frame, Gate, Lc, Value};

/// The prover's message that a variable belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Round {
    /// Committed before any challenge.
    Zero,
    /// Committed after the challenges.
    One,
}

/// How large a variable's honest values are. Nothing enforces it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    /// 0 or 1.
    Bit,
    /// An integer of at most this many bits, of either sign.
    Small(u8),
    /// Any field element.
    Full,
}

impl Size {
    /// The size of an integer whose magnitude is below `2^bits`.
    pub fn of_bits(bits: usize) -> Self {
        if bits <= 62 { Self::Small(bits as u8) } else { Self::Full }
    }
}

/// Who supplies a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The constant one.
    One,
    /// The public input with this number. Only the root has them.
    Public(u32),
    /// The verifier's challenge with this number.
    Challenge(u32),
    /// A template's stand-in for a combination of root variables.
    Port,
    /// The prover, in this round.
    Private(Round),
}

/// The description of one variable.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// Who supplies it.
    pub role: Role,
    /// How large its honest values are.
    pub size: Size,
    pub(crate) label: Label,
}

/// One non-zero entry of a matrix row.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// The variable, as a position in [`Block::slots`].
    pub slot: u32,
    /// The factor, as a position in [`Block::coefficients`].
    pub coefficient: u32,
}

/// A sparse matrix, stored by rows.
#[derive(Default)]
pub struct Matrix {
    pub(crate) terms: Vec<Term>,
    pub(crate) ends: Vec<u32>,
}

impl Matrix {
    /// The non-zero entries of one row.
    #[inline]
    pub fn row(&self, row: usize) -> &[Term] {
        let start = row.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.terms[start as usize..self.ends[row] as usize]
    }
}

/// A template's variable that stands for a combination of root variables.
pub struct Port<F> {
    pub(crate) slot: u32,
    /// What each instance binds it to.
    pub(crate) bindings: Vec<Lc<F>>,
    /// For an output, the value that the template computes and the round that it belongs to.
    pub(crate) output: Option<(Round, Lc<F>)>,
}

impl<F: PrimeField> Port<F> {
    /// Its position in the template's [`Block::slots`].
    pub fn slot(&self) -> usize {
        self.slot as usize
    }

    /// The root slots and factors that it stands for in one instance.
    pub fn binding(&self, instance: usize) -> impl Iterator<Item = (usize, Value<F>)> + '_ {
        self.bindings[instance].terms.iter().map(|&(var, factor)| (var.slot as usize, factor))
    }
}

type Hint<F> = Box<dyn Fn(&mut Frame<'_, F>) + Send + Sync>;

/// One step of computing a block's values.
pub(crate) enum Step<F: PrimeField> {
    Hint(Hint<F>),
    /// Solves the next instance of the template with this block number.
    Call(usize),
}

/// The root of a circuit, or a template with its instances.
pub struct Block<F: PrimeField> {
    pub(crate) slots: Vec<Slot>,
    pub(crate) matrices: [Matrix; 3],
    pub(crate) row_labels: Vec<Label>,
    pub(crate) gate_rows: Vec<(u32, [Gate<F>; 2])>,
    pub(crate) ports: Vec<Port<F>>,
    pub(crate) instances: usize,
    pub(crate) steps: [Vec<Step<F>>; 2],
    coefficients: Vec<Value<F>>,
    known_ints: HashMap<i64, u32>,
    known_fields: HashMap<F, u32>,
}

/// Coefficients up to this magnitude have fixed numbers, which spares most terms a hash lookup.
const COMMON: i64 = 32;

impl<F: PrimeField> Block<F> {
    pub(crate) fn new(instances: usize) -> Self {
        Self {
            slots: vec![Slot { role: Role::One, size: Size::Bit, label: Label::ROOT }],
            matrices: Default::default(),
            row_labels: Vec::new(),
            gate_rows: Vec::new(),
            ports: Vec::new(),
            instances,
            steps: Default::default(),
            coefficients: (-COMMON..=COMMON).map(Value::Int).collect(),
            known_ints: HashMap::new(),
            known_fields: HashMap::new(),
        }
    }

    /// The variables of one instance. The first is the constant one.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// `A`, `B` and `C`.
    pub fn matrices(&self) -> &[Matrix; 3] {
        &self.matrices
    }

    /// The distinct matrix entries. Each one that fits an integer is stored as one.
    pub fn coefficients(&self) -> &[Value<F>] {
        &self.coefficients
    }

    /// The number of constraints in one instance.
    pub fn rows(&self) -> usize {
        self.row_labels.len()
    }

    /// How many copies of this block the circuit has.
    pub fn instances(&self) -> usize {
        self.instances
    }

    /// The variables through which a template meets the root.
    pub fn ports(&self) -> &[Port<F>] {
        &self.ports
    }

    pub(crate) fn push_row(&mut self, label: Label, sides: [Lc<F>; 3]) {
        for (side, lc) in sides.into_iter().enumerate() {
            for (var, factor) in lc.merged().terms {
                let coefficient = self.number_of(factor);
                self.matrices[side].terms.push(Term { slot: var.slot, coefficient });
            }
            let matrix = &mut self.matrices[side];
            matrix.ends.push(matrix.terms.len() as u32);
        }
        self.row_labels.push(label);
    }

    fn number_of(&mut self, factor: Value<F>) -> u32 {
        let factor = factor.narrowed();
        let next = self.coefficients.len() as u32;
        let number = match factor {
            Value::Int(int) if (-COMMON..=COMMON).contains(&int) => (int + COMMON) as u32,
            Value::Int(int) => *self.known_ints.entry(int).or_insert(next),
            Value::Field(element) => *self.known_fields.entry(element).or_insert(next),
        };
        if number == next {
            self.coefficients.push(factor);
        }
        number
    }
}
