//! What gadgets ask for, kept until the whole circuit is known.

use std::ops::RangeInclusive;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Site, Size, Var};

use crate::Table;

/// Lookups and range checks, in the root or in a template. [`finish`](crate::finish) makes their
/// constraints, inside a gadget called `name` at the place of the call, so that a value which
/// breaks one gives a failure that [`is_in`](heirloom_r1cs::Failure::is_in) `name`.
///
/// Only round zero has these methods, since a value chosen after the challenges could cancel any
/// error in the argument:
///
/// ```compile_fail,E0599
/// # use heirloom_lookups::Lookups;
/// # use heirloom_r1cs::{Builder, Size};
/// # type F = heirloom_curves::fields::P256Base;
/// Builder::<F>::new().defer(|b| {
///     let late = b.witness("late", Size::Full);
///     b.range_check("late", late, 8);
/// });
/// ```
pub trait Lookups<F: PrimeField> {
    /// Proves that `tuple` is an entry of `table`. One row a column.
    fn lookup(&mut self, name: &'static str, table: &Table<F>, tuple: &[Lc<F>]);

    /// Proves `0 ≤ value < 2^bits`.
    fn range_check(&mut self, name: &'static str, value: impl Into<Lc<F>>, bits: usize) {
        self.range_check_flexible(name, value, bits..=bits);
    }

    /// Proves `0 ≤ value < 2^b`, for a `b` in `bits` that the planner chooses. Honest values must
    /// fit the start of `bits`, and soundness may rely on its end alone.
    fn range_check_flexible(
        &mut self,
        name: &'static str,
        value: impl Into<Lc<F>>,
        bits: RangeInclusive<usize>,
    );

    /// Allocates a value with a flexible range check. The caller's hint sets it.
    fn ranged(&mut self, name: &'static str, bits: RangeInclusive<usize>) -> Var<F>;
}

impl<F: PrimeField> Lookups<F> for Builder<F> {
    fn lookup(&mut self, name: &'static str, table: &Table<F>, tuple: &[Lc<F>]) {
        let site = self.scope(name, |b| b.site());
        let tuple = tuple.iter().map(|column| column.clone().merged()).collect();
        let lookup = Lookup { site, table: table.clone(), tuple };
        self.with_pending(|queue: &mut Queue<F>| queue.lookups.push(lookup));
    }

    fn range_check_flexible(
        &mut self,
        name: &'static str,
        value: impl Into<Lc<F>>,
        bits: RangeInclusive<usize>,
    ) {
        let site = self.scope(name, |b| b.site());
        // Pieces that could add up to the modulus would prove nothing.
        let usable = *bits.start()..=(F::MODULUS_BIT_SIZE as usize - 1).min(*bits.end());
        if usable.is_empty() {
            self.at(site, |b| b.fail(format!("no width in {bits:?} bits fits the field")));
            return;
        }
        let range = RangeCheck { site, value: value.into().merged(), bits: usable };
        self.with_pending(|queue: &mut Queue<F>| queue.ranges.push(range));
    }

    fn ranged(&mut self, name: &'static str, bits: RangeInclusive<usize>) -> Var<F> {
        let var = self.witness(name, Size::of_bits(*bits.start()));
        self.range_check_flexible(name, var, bits);
        var
    }
}

pub(crate) struct Lookup<F: PrimeField> {
    pub(crate) site: Site,
    pub(crate) table: Table<F>,
    pub(crate) tuple: Vec<Lc<F>>,
}

pub(crate) struct RangeCheck<F> {
    pub(crate) site: Site,
    pub(crate) value: Lc<F>,
    pub(crate) bits: RangeInclusive<usize>,
}

#[derive(Default)]
pub(crate) struct Queue<F: PrimeField> {
    pub(crate) lookups: Vec<Lookup<F>>,
    pub(crate) ranges: Vec<RangeCheck<F>>,
}
