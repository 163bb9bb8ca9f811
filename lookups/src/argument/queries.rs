//! The left side of each table's equation: `1 / ((α − x₀)(β − tail(x)))` for every query `x`.

use std::collections::BTreeMap;
use std::sync::Arc;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Frame, Lc, RoundOne, Size, Value, Var, invert_all};
use zeroize::Zeroizing;

use super::{Batch, Challenges, SCOPE};

/// The round-one values of one query.
struct Quotient<F> {
    /// `γ` times the partial tails, from the last column down.
    folds: Vec<Var<F>>,
    /// `1 / (α − x₀)`, if there is a second factor to divide by.
    partial: Option<Var<F>>,
    inverse: Var<F>,
}

/// Adds the quotients of all instances of one block to the sum of their table.
pub(super) fn add_quotients<F: PrimeField>(
    b: &mut Builder<F, RoundOne>,
    batch: &Arc<Batch<F>>,
    block: usize,
    challenges: &Challenges,
    sums: &mut [Lc<F>],
) {
    let queries = &batch.blocks[block];
    let home = queries[0].site.outermost();
    let point = b.at(home, |b| challenges.read(b));

    let mut own_sums = BTreeMap::<usize, Lc<F>>::new();
    let mut quotients = Vec::with_capacity(queries.len());
    for query in queries {
        let table = batch.tables[query.table].name();
        let quotient = b.at(query.site, |b| b.scope(table, |b| divide(b, &query.tuple, point)));
        own_sums.entry(query.table).or_default().push(quotient.inverse, 1);
        quotients.push(quotient);
    }

    b.at(home, |b| {
        for (table, sum) in own_sums {
            let name = batch.tables[table].name();
            sums[table] +=
                b.scope(SCOPE, |b| b.scope(name, |b| b.sum_over_instances("partial sum", sum)));
        }
        let batch = Arc::clone(batch);
        b.hint(move |frame| solve(frame, &batch, block, &quotients, point));
    });
}

/// One row a column. Quotients stand in `A` and the tuple in `B`.
fn divide<F: PrimeField>(
    b: &mut Builder<F, RoundOne>,
    tuple: &[Lc<F>],
    [alpha, beta, gamma]: [Var<F>; 3],
) -> Quotient<F> {
    let inverse = b.witness("inverse", Size::Full);
    let mut folds = Vec::new();
    let [head, middle @ .., last] = tuple else {
        b.enforce("inverse", inverse, alpha - &tuple[0], 1);
        return Quotient { folds, partial: None, inverse };
    };
    let mut tail = last.clone();
    for column in middle.iter().rev() {
        let fold = b.witness("fold", Size::Full);
        b.enforce("fold", gamma, tail, fold);
        tail = fold + column;
        folds.push(fold);
    }
    let partial = b.witness("partial inverse", Size::Full);
    b.enforce("partial inverse", partial, alpha - head, 1);
    b.enforce("inverse", inverse, beta - tail, partial);
    Quotient { folds, partial: Some(partial), inverse }
}

fn solve<F: PrimeField>(
    frame: &mut Frame<'_, F>,
    batch: &Batch<F>,
    block: usize,
    quotients: &[Quotient<F>],
    point: [Var<F>; 3],
) {
    let [alpha, beta, gamma] = point.map(|challenge| frame.field(challenge));
    let mut denominators = Zeroizing::new(Vec::with_capacity(quotients.len()));
    let mut second_factors = Zeroizing::new(Vec::with_capacity(quotients.len()));
    let mut present = Vec::with_capacity(quotients.len());
    let mut tuple = Vec::<Value<F>>::new();
    for (query, quotient) in batch.blocks[block].iter().zip(quotients) {
        tuple.clear();
        tuple.extend(query.tuple.iter().map(|column| frame.eval(column)));
        present.push(batch.tables[query.table].position(&tuple).is_some());

        let (mut denominator, mut second_factor) = (alpha - tuple[0].to_field(), F::ONE);
        if let [_, middle @ .., last] = &tuple[..] {
            let mut tail = last.to_field();
            for (column, &fold) in middle.iter().rev().zip(&quotient.folds) {
                frame.set_field(fold, gamma * tail);
                tail = frame.field(fold) + column.to_field();
            }
            second_factor = beta - tail;
            denominator *= second_factor;
        }
        denominators.push(denominator);
        second_factors.push(second_factor);
    }

    invert_all(&mut denominators);
    for (number, quotient) in quotients.iter().enumerate() {
        let inverse = denominators[number];
        if let Some(partial) = quotient.partial {
            frame.set_field(partial, inverse * second_factors[number]);
        }
        // A tuple outside its table breaks the table's sum, which cannot tell where it came from.
        // Spoiling its inverse as well makes the checker name the place.
        frame.set_field(quotient.inverse, if present[number] { inverse } else { inverse.double() });
    }
}
