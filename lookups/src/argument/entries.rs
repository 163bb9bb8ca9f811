//! The right side of each table's equation: `count / ((α − t₀)(β − tail(t)))` for every entry `t`.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, RoundOne, Size, Value, Var, invert_all};
use zeroize::Zeroizing;

use super::Challenges;
use crate::Table;

/// The products of challenges in which the denominator of a constant tuple is linear.
struct Monomials<F> {
    alpha: Var<F>,
    /// `(m, α·m)` for `m = β, 1, γ, γ², …`: as many as the longest tuple has columns.
    pairs: Vec<(Var<F>, Var<F>)>,
}

impl<F: PrimeField> Monomials<F> {
    fn new(b: &mut Builder<F, RoundOne>, challenges: &Challenges, columns: usize) -> Self {
        let [alpha, beta, gamma] = challenges.read(b);
        let mut times = |left, right| match right == Var::ONE {
            true => left,
            false => b.product("monomial", Size::Full, left, right),
        };
        let mut pairs = vec![(beta, times(alpha, beta))];
        let mut power = Var::ONE;
        for column in 1..columns {
            if column > 1 {
                power = times(gamma, power);
            }
            pairs.push((power, times(alpha, power)));
        }
        Self { alpha, pairs }
    }

    fn denominator(&self, entry: &[Value<F>]) -> Lc<F> {
        let (head, tail) = (entry[0], &entry[1..]);
        if tail.is_empty() {
            return self.alpha - head;
        }
        let factors = std::iter::once(Value::Int(1)).chain(tail.iter().map(|&column| -column));
        let mut denominator = Lc::zero();
        for (factor, &(monomial, with_alpha)) in factors.zip(&self.pairs) {
            denominator.push(with_alpha, factor);
            denominator.push(monomial, -(factor * head));
        }
        denominator
    }
}

/// The sum of each table's quotients, at one row an entry.
pub(super) fn quotients<F: PrimeField>(
    b: &mut Builder<F, RoundOne>,
    tables: &[Table<F>],
    counts: Vec<Vec<Var<F>>>,
    challenges: &Challenges,
    columns: usize,
) -> Vec<Lc<F>> {
    let monomials = Monomials::new(b, challenges, columns);
    let mut rows = Vec::new();
    let mut sums = Vec::with_capacity(tables.len());
    for (table, counts) in tables.iter().zip(counts) {
        let mut sum = Lc::zero();
        b.scope(table.name(), |b| {
            for (position, count) in counts.into_iter().enumerate() {
                let denominator = monomials.denominator(&table.entry(position));
                let quotient = b.witness("quotient", Size::Full);
                b.enforce("quotient", quotient, &denominator, count);
                sum.push(quotient, 1);
                rows.push((quotient, denominator, count));
            }
        });
        sums.push(sum);
    }

    b.hint(move |frame| {
        let denominators = rows.iter().map(|(_, lc, _)| frame.eval(lc).to_field());
        let mut inverses = Zeroizing::new(denominators.collect::<Vec<F>>());
        invert_all(&mut inverses);
        for (&(quotient, _, count), &inverse) in rows.iter().zip(inverses.iter()) {
            frame.set(quotient, frame.get(count) * Value::Field(inverse));
        }
    });
    sums
}
