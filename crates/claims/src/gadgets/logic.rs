//! Bit logic for parsers, whose gates are solved together by one flat program.
//!
//! Every gate pins its result, so a machine made of them leaves the prover no choice. Values must
//! stay machine integers, and the code between the gates may add rows but no hints.

use std::collections::HashMap;

use ark_ff::PrimeField;
use heirloom_r1cs::{BitRun, Builder, Frame, Lc, Size, Var};

/// Runs `gates`, then adds the one hint that solves them all.
pub fn logic<F: PrimeField, T>(
    b: &mut Builder<F>,
    gates: impl FnOnce(&mut Logic<'_, F>) -> T,
) -> T {
    let program = Program { steps: Vec::new(), lengths: Vec::new(), terms: Vec::new() };
    let mut logic = Logic { b, program };
    let result = gates(&mut logic);
    let Logic { b, program } = logic;
    b.hint(move |frame| program.run(frame));
    result
}

/// Records gates. A *flag* is a combination that is 0 or 1.
pub struct Logic<'b, F: PrimeField> {
    pub b: &'b mut Builder<F>,
    program: Program<F>,
}

/// A flag and the value that it selects.
pub(crate) type Case<F> = (Lc<F>, Lc<F>);

impl<F: PrimeField> Logic<'_, F> {
    /// `left · right`, which the caller knows to be a flag. One row, or none for a constant.
    pub(crate) fn and(&mut self, name: &'static str, left: &Lc<F>, right: &Lc<F>) -> Lc<F> {
        self.gate(name, Size::Bit, [left, right, &Lc::zero()])
    }

    /// `left · right + offset` as one variable. One row, or none if a factor is constant.
    pub fn gate(
        &mut self,
        name: &'static str,
        size: Size,
        [left, right, offset]: [&Lc<F>; 3],
    ) -> Lc<F> {
        match (left.as_constant(), right.as_constant()) {
            (Some(factor), _) => return (right * factor + offset).merged(),
            (_, Some(factor)) => return (left * factor + offset).merged(),
            (None, None) => {}
        }
        let result = self.b.witness(name, size);
        self.b.enforce(name, left, right, result - offset);
        self.record(Target::Var(result), offset, [(left, right)].into_iter());
        result.into()
    }

    /// A flag as one variable, which keeps later combinations short. One row.
    pub(crate) fn alias(&mut self, name: &'static str, flag: &Lc<F>) -> Lc<F> {
        let result = self.b.witness(name, Size::Bit);
        self.b.enforce_equal(name, result, flag);
        self.record(Target::Var(result), &flag.clone().merged(), std::iter::empty());
        result.into()
    }

    /// Proves `value < 2^count` and returns its bits, least significant first.
    pub(crate) fn bits(&mut self, name: &'static str, value: &Lc<F>, count: u32) -> Vec<Lc<F>> {
        let run = self.booleans(name, count);
        self.record(Target::Bits(run, std::convert::identity), value, std::iter::empty());
        let bits: Vec<_> = run.vars().map(Lc::from).collect();
        self.b.enforce_equal(name, value, number(&bits));
        bits
    }

    /// The bits of the value whose flag is set. The caller proves that exactly one is.
    pub(crate) fn choose(
        &mut self,
        name: &'static str,
        cases: &[Case<F>],
        count: u32,
    ) -> Vec<Lc<F>> {
        let bits = self.hinted(name, cases, std::convert::identity, count);
        let chosen = number(&bits);
        for (flag, value) in cases {
            self.b.enforce(name, &chosen - value, flag, 0);
        }
        bits
    }

    /// The value whose flag is set, as one variable. The caller proves that exactly one is.
    pub(crate) fn pick(&mut self, name: &'static str, size: Size, cases: &[Case<F>]) -> Lc<F> {
        let picked = self.b.witness(name, size);
        let products = cases.iter().map(|(flag, value)| (flag, value));
        self.record(Target::Var(picked), &Lc::zero(), products);
        cases.iter().for_each(|(flag, value)| self.b.enforce(name, picked - value, flag, 0));
        picked.into()
    }

    /// Bits that honestly spell `map` of the selected value. The caller must pin them.
    pub fn hinted(
        &mut self,
        name: &'static str,
        cases: &[Case<F>],
        map: fn(i64) -> i64,
        count: u32,
    ) -> Vec<Lc<F>> {
        let run = self.booleans(name, count);
        let products = cases.iter().map(|(flag, value)| (flag, value));
        self.record(Target::Bits(run, map), &Lc::zero(), products);
        run.vars().map(Lc::from).collect()
    }

    /// The number that `bits` spell, least significant first.
    pub fn number(bits: &[Lc<F>]) -> Lc<F> {
        number(bits)
    }

    fn booleans(&mut self, name: &'static str, count: u32) -> BitRun<F> {
        let run = self.b.bit_run(name, count);
        run.vars().for_each(|bit| self.b.enforce(name, bit, bit, bit));
        run
    }

    fn record<'l>(
        &mut self,
        target: Target<F>,
        offset: &'l Lc<F>,
        products: impl ExactSizeIterator<Item = (&'l Lc<F>, &'l Lc<F>)>,
    ) {
        self.program.steps.push((target, products.len() as u32));
        for sum in std::iter::once(offset).chain(products.flat_map(<[_; 2]>::from)) {
            self.program.lengths.push(sum.terms().len() as u32);
            for &(var, factor) in sum.terms() {
                match factor.to_int().and_then(|factor| i32::try_from(factor).ok()) {
                    Some(factor) => self.program.terms.push((var, factor)),
                    None => self.b.fail("a gate has a factor beyond 32 bits"),
                }
            }
        }
    }
}

fn number<F: PrimeField>(bits: &[Lc<F>]) -> Lc<F> {
    bits.iter().zip(0..).map(|(bit, position)| bit * (1i64 << position)).sum()
}

#[derive(Clone, Copy)]
enum Target<F> {
    Var(Var<F>),
    Bits(BitRun<F>, fn(i64) -> i64),
}

/// Each step adds a number of products of two sums to a first sum.
struct Program<F> {
    steps: Vec<(Target<F>, u32)>,
    /// How many terms each sum takes, in order.
    lengths: Vec<u32>,
    terms: Vec<(Var<F>, i32)>,
}

impl<F: PrimeField> Program<F> {
    fn run(&self, frame: &mut Frame<'_, F>) {
        let (mut lengths, mut terms) = (self.lengths.iter(), self.terms.as_slice());
        for &(target, products) in &self.steps {
            let mut next_sum = || {
                let own;
                (own, terms) = terms.split_at(lengths.next().map_or(0, |&length| length as usize));
                // Only a forged witness can overflow, and it may then be solved to anything.
                own.iter().fold(0i64, |sum, &(var, factor)| {
                    sum.wrapping_add(frame.int(var).wrapping_mul(factor.into()))
                })
            };
            let mut value = next_sum();
            for _ in 0..products {
                value = value.wrapping_add(next_sum().wrapping_mul(next_sum()));
            }
            match target {
                Target::Var(var) => frame.set(var, value),
                Target::Bits(run, map) => frame.set_run(run, map(value) as u64),
            }
        }
    }
}

/// Compares a number of at most eight bits with constants, sharing the gates between them.
pub(crate) struct Decoder<F> {
    bits: Vec<Lc<F>>,
    /// The flag for each span of bits, as its start and its width, having a value.
    spans: HashMap<(usize, usize, u8), Lc<F>>,
    /// The flag for each guard and high nibble.
    guarded: HashMap<(&'static str, u8), Lc<F>>,
    whole: HashMap<(&'static str, u8), Lc<F>>,
}

impl<F: PrimeField> Decoder<F> {
    pub(crate) fn new(mut bits: Vec<Lc<F>>) -> Self {
        bits.resize(8, Lc::zero());
        Self { bits, spans: HashMap::new(), guarded: HashMap::new(), whole: HashMap::new() }
    }

    /// Whether `guard` is set and the number is `value`. One name always goes with one guard.
    pub(crate) fn is(
        &mut self,
        l: &mut Logic<'_, F>,
        (name, guard): (&'static str, &Lc<F>),
        value: u8,
    ) -> Lc<F> {
        if let Some(known) = self.whole.get(&(name, value)) {
            return known.clone();
        }
        let (high, low) =
            (self.high_is(l, (name, guard), value >> 4), self.span(l, 0, 4, value & 15));
        self.whole.entry((name, value)).or_insert(l.and(name, &high, &low)).clone()
    }

    /// Whether `guard` is set and the upper four bits are `nibble`.
    pub(crate) fn high_is(
        &mut self,
        l: &mut Logic<'_, F>,
        (name, guard): (&'static str, &Lc<F>),
        nibble: u8,
    ) -> Lc<F> {
        let high = self.span(l, 4, 4, nibble);
        self.guarded.entry((name, nibble)).or_insert_with(|| l.and(name, guard, &high)).clone()
    }

    /// Whether the `width` bits from `start` on spell `value`, for a width of 2 or 4.
    pub(crate) fn span(
        &mut self,
        l: &mut Logic<'_, F>,
        start: usize,
        width: usize,
        value: u8,
    ) -> Lc<F> {
        if let Some(known) = self.spans.get(&(start, width, value)) {
            return known.clone();
        }
        let flag = match (width, value) {
            (2, 3) => l.and("pair", &self.bits[start], &self.bits[start + 1]),
            (2, _) => {
                let both = self.span(l, start, 2, 3);
                let (low, high) = (&self.bits[start], &self.bits[start + 1]);
                match value {
                    0 => both + 1 - low - high,
                    1 => low - both,
                    _ => high - both,
                }
            }
            _ => {
                let low = self.span(l, start, 2, value & 3);
                let high = self.span(l, start + 2, 2, value >> 2);
                l.and("nibble", &low, &high)
            }
        };
        self.spans.entry((start, width, value)).or_insert(flag).clone()
    }
}
