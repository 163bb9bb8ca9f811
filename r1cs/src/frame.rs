//! The values of one instance of one block, and a hint's access to them.

use std::collections::BTreeMap;
use std::ops::{Deref, Range};

use ark_ff::PrimeField;
use num_bigint::BigUint;
use zeroize::Zeroize;

use crate::{Bit, BitRun, Block, Lc, Site, Size, Value, Var, Wire};

/// Cells from here up hold this much more than a position among the wide values.
const WIDE: i64 = 1 << 62;
const UNSET: i64 = i64::MIN;

/// The values of one instance of one block. They are wiped when dropped.
#[derive(Clone)]
pub struct Values<F: PrimeField> {
    cells: Vec<i64>,
    wide: Vec<F>,
}

impl<F: PrimeField> Values<F> {
    pub(crate) fn unset(block: &Block<F>) -> Self {
        let mut cells = vec![UNSET; block.slots.len()];
        cells[0] = 1;
        Self { cells, wide: Vec::new() }
    }

    /// The value in a slot.
    #[inline]
    #[doc(hidden)]
    pub fn at(&self, slot: usize) -> Value<F> {
        match self.cells[slot] {
            cell if cell < WIDE => Value::Int(cell),
            cell => Value::Field(self.wide[(cell - WIDE) as usize]),
        }
    }

    /// One integer a slot, for code that works on integers alone. Any of magnitude `2^62` or more
    /// stands for a value that only [`at`](Self::at) can give.
    #[doc(hidden)]
    pub fn integers(&self) -> &[i64] {
        &self.cells
    }

    /// The value of a variable.
    #[inline]
    pub fn get(&self, var: Var<F>) -> Value<F> {
        self.at(var.slot as usize)
    }

    /// The value of a variable as a field element.
    #[inline]
    pub fn field(&self, var: Var<F>) -> F {
        self.get(var).to_field()
    }

    /// The value of a variable that is honestly small; zero if it is not.
    #[inline]
    pub fn int(&self, var: Var<F>) -> i64 {
        self.get(var).to_int().unwrap_or(0)
    }

    /// The value of a bit.
    #[inline]
    pub fn bit(&self, bit: Bit<F>) -> bool {
        (self.cells[bit.var.slot as usize] & 1 == 1) != bit.negated
    }

    /// The number spelt by at most 64 bits, least significant first.
    #[inline]
    pub fn word(&self, bits: &[Bit<F>]) -> u64 {
        bits.iter().rev().fold(0, |word, &bit| word << 1 | u64::from(self.bit(bit)))
    }

    /// The number spelt by a run of bits.
    #[inline]
    pub fn run(&self, run: BitRun<F>) -> u64 {
        let spell = |word: u64, cell: &i64| word << 1 | (cell & 1) as u64;
        // Whole bytes do not wait for each other.
        let (bytes, rest) = self.cells[run.slots()].as_chunks::<8>();
        let top = rest.iter().rev().fold(0, spell);
        bytes.iter().rev().fold(top, |word, byte| word << 8 | byte.iter().rev().fold(0, spell))
    }

    /// The number spelt by any count of bits, least significant first.
    pub fn biguint(&self, bits: &[Bit<F>]) -> BigUint {
        BigUint::new(bits.chunks(32).map(|digit| self.word(digit) as u32).collect())
    }

    /// The value of a combination.
    #[inline]
    pub fn eval(&self, lc: &Lc<F>) -> Value<F> {
        lc.terms.iter().fold(Value::Int(0), |sum, &(var, factor)| sum + factor * self.get(var))
    }

    #[inline]
    pub(crate) fn store(&mut self, slot: usize, size: Size, value: Value<F>) {
        match value {
            Value::Int(int) if -WIDE < int && int < WIDE => self.cells[slot] = int,
            _ => self.store_wide(slot, size, value),
        }
    }

    fn store_wide(&mut self, slot: usize, size: Size, value: Value<F>) {
        let narrow = if size == Size::Full { None } else { value.to_int() };
        if let Some(int) = narrow.filter(|int| -WIDE < *int && *int < WIDE) {
            self.cells[slot] = int;
            return;
        }
        if self.wide.len() == self.wide.capacity() {
            // Growing in place would leave a copy of the secrets in freed memory.
            let mut larger = Vec::with_capacity(2 * self.wide.len() + 16);
            larger.extend_from_slice(&self.wide);
            std::mem::replace(&mut self.wide, larger).zeroize();
        }
        self.cells[slot] = WIDE + self.wide.len() as i64;
        self.wide.push(value.to_field());
    }

    /// Undoes the writes to a clone of `original`, which all went to `slots`.
    #[cfg(any(test, feature = "forging"))]
    pub(crate) fn restore(&mut self, original: &Self, slots: impl IntoIterator<Item = usize>) {
        slots.into_iter().for_each(|slot| self.cells[slot] = original.cells[slot]);
        self.wide[original.wide.len()..].iter_mut().zeroize();
        self.wide.truncate(original.wide.len());
    }

    pub(crate) fn is_set(&self, slot: usize) -> bool {
        self.cells[slot] != UNSET
    }
}

impl<F: PrimeField> Drop for Values<F> {
    fn drop(&mut self) {
        self.cells.iter_mut().zeroize();
        self.wide.iter_mut().zeroize();
    }
}

/// What a test does to each forged wire's honest value.
pub(crate) type Forgeries<F> = BTreeMap<Wire, std::sync::Arc<dyn Fn(F) -> F + Send + Sync>>;

/// What a hint works on: the values of its own instance, to read and to write.
pub struct Frame<'a, F: PrimeField> {
    pub(crate) block: &'a Block<F>,
    /// The instance's wire for slot zero.
    pub(crate) origin: Wire,
    pub(crate) values: &'a mut Values<F>,
    pub(crate) forgeries: &'a Forgeries<F>,
    /// The instances of each template; empty for a hint inside one.
    pub(crate) templates: &'a [Vec<Values<F>>],
}

impl<F: PrimeField> Frame<'_, F> {
    /// Gives a variable its value.
    #[inline]
    pub fn set(&mut self, var: Var<F>, value: impl Into<Value<F>>) {
        let (slot, mut value) = (var.slot as usize, value.into());
        if self.is_forging() {
            value = self.forged(var.slot, value);
        }
        self.values.store(slot, self.block.slots[slot].size, value);
    }

    /// Gives a variable a field element as its value.
    #[inline]
    pub fn set_field(&mut self, var: Var<F>, value: F) {
        self.set(var, Value::Field(value));
    }

    /// Gives a bit its value. A constant bit keeps its own.
    #[inline]
    pub fn set_bit(&mut self, bit: Bit<F>, value: bool) {
        if bit.var.slot != 0 {
            self.set(bit.var, i64::from(value != bit.negated));
        }
    }

    /// Spells `word` with `bits`, least significant first, dropping what does not fit.
    #[inline]
    pub fn set_word(&mut self, bits: &[Bit<F>], mut word: u64) {
        for &bit in bits {
            self.set_bit(bit, word & 1 == 1);
            word >>= 1;
        }
    }

    /// Spells `word` with a run of bits, dropping what does not fit.
    #[inline]
    pub fn set_run(&mut self, run: BitRun<F>, word: u64) {
        let bits = (0..u64::BITS).map(|position| (word >> position & 1) as i64);
        if !self.is_forging() || !self.forges_any(run.slots()) {
            self.values.cells[run.slots()].iter_mut().zip(bits).for_each(|(cell, bit)| *cell = bit);
        } else {
            run.vars().zip(bits).for_each(|(var, bit)| self.set(var, bit));
        }
    }

    /// Spells `number` with `bits`, least significant first, dropping what does not fit.
    pub fn set_biguint(&mut self, bits: &[Bit<F>], number: &BigUint) {
        let words = number.iter_u64_digits().chain(std::iter::repeat(0));
        bits.chunks(64).zip(words).for_each(|(bits, word)| self.set_word(bits, word));
    }

    /// For a hint in the root: the values of every instance so far of the block at `site`.
    pub fn instances(&self, site: Site) -> &[Values<F>] {
        match site.block().checked_sub(1) {
            None => std::slice::from_ref(&*self.values),
            Some(template) => self.templates.get(template).map_or(&[], Vec::as_slice),
        }
    }

    #[cold]
    /// Always false in a release build, which leaves no code for forging.
    fn is_forging(&self) -> bool {
        cfg!(any(test, feature = "forging")) && !self.forgeries.is_empty()
    }

    fn forges_any(&self, slots: Range<usize>) -> bool {
        let wire = |slot: usize| Wire { slot: slot as u32, ..self.origin };
        self.forgeries.range(wire(slots.start)..wire(slots.end)).next().is_some()
    }

    #[cold]
    fn forged(&self, slot: u32, honest: Value<F>) -> Value<F> {
        let forgery = self.forgeries.get(&Wire { slot, ..self.origin });
        forgery.map_or(honest, |forge| Value::Field(forge(honest.to_field())))
    }
}

impl<F: PrimeField> Deref for Frame<'_, F> {
    type Target = Values<F>;
    fn deref(&self) -> &Values<F> {
        self.values
    }
}
