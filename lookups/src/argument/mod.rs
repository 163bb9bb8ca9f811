//! The log-derivative argument, in the symbols of [`notes`](crate::notes).

mod entries;
mod queries;

use std::collections::BTreeMap;
use std::sync::Arc;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Challenge, Lc, RoundOne, Site, Size, Value, Var};
use zeroize::Zeroizing;

use crate::queue::Lookup;
use crate::{Table, TableUse};

/// The gadget that holds the tables.
const SCOPE: &str = "tables";

/// A lookup whose table is a position in the circuit's list of tables.
struct Query<F> {
    site: Site,
    table: usize,
    tuple: Vec<Lc<F>>,
}

/// What the hints of both rounds share: the tables, and the queries of each block that has some.
struct Batch<F: PrimeField> {
    tables: Vec<Table<F>>,
    blocks: Vec<Vec<Query<F>>>,
}

/// `α`, `β` and `γ`, which serve tuples of at least one, two and three columns.
struct Challenges(Vec<Challenge>);

impl Challenges {
    /// The three as variables of the current block. No row reads one that was not drawn.
    fn read<F: PrimeField>(&self, b: &mut Builder<F, RoundOne>) -> [Var<F>; 3] {
        [0, 1, 2].map(|number| self.0.get(number).map_or(Var::ONE, |&drawn| b.read(drawn)))
    }
}

/// Proves every lookup: the counts now, and the rest once the challenges are drawn.
pub(crate) fn settle<F: PrimeField>(b: &mut Builder<F>, lookups: Vec<Lookup<F>>) -> Vec<TableUse> {
    let (batch, uses) = group(b, lookups);
    let Some(columns) = uses.iter().map(|table| table.columns).max() else { return uses };
    let batch = Arc::new(batch);
    let counts = count(b, &batch, &uses);

    b.defer(move |b| {
        let challenges = Challenges((0..columns.min(3)).map(|_| b.challenge()).collect());
        let mut sums = vec![Lc::zero(); batch.tables.len()];
        for block in 0..batch.blocks.len() {
            queries::add_quotients(b, &batch, block, &challenges, &mut sums);
        }
        b.scope(SCOPE, |b| {
            let entries = entries::quotients(b, &batch.tables, counts, &challenges, columns);
            // One equation a table, so that an entry of one cannot answer a query to another.
            for ((table, queries), entries) in batch.tables.iter().zip(sums).zip(entries) {
                b.scope(table.name(), |b| b.enforce_equal("sum", queries, entries));
            }
        });
    });
    uses
}

/// Merges equal tables and sorts the lookups by block. A malformed one fails the build.
fn group<F: PrimeField>(b: &mut Builder<F>, lookups: Vec<Lookup<F>>) -> (Batch<F>, Vec<TableUse>) {
    let (mut tables, mut uses) = (Vec::new(), Vec::new());
    let mut blocks = BTreeMap::<usize, Vec<Query<F>>>::new();
    for Lookup { site, table, tuple } in lookups {
        let name = table.name();
        let number = tables.iter().position(|known| *known == table).unwrap_or(tables.len());
        if number == tables.len() {
            let Some(columns) = table.columns() else {
                b.at(site, |b| {
                    b.fail(format!("the table {name} is empty, ragged, too wide or misnamed"))
                });
                continue;
            };
            uses.push(TableUse { name, entries: table.entries(), columns, lookups: 0 });
            tables.push(table);
        }
        let (columns, given) = (uses[number].columns, tuple.len());
        if given != columns {
            b.at(site, |b| b.fail(format!("the table {name} has {columns} columns, not {given}")));
            continue;
        }
        uses[number].lookups += b.instances(site);
        blocks.entry(site.block()).or_default().push(Query { site, table: number, tuple });
    }
    (Batch { tables, blocks: blocks.into_values().collect() }, uses)
}

/// Allocates, in round zero, how often each entry of each table is looked up.
fn count<F: PrimeField>(
    b: &mut Builder<F>,
    batch: &Arc<Batch<F>>,
    uses: &[TableUse],
) -> Vec<Vec<Var<F>>> {
    let allocate = |b: &mut Builder<F>, table: &TableUse| {
        let size = Size::of_bits((usize::BITS - table.lookups.leading_zeros()) as usize);
        b.scope(table.name, |b| (0..table.entries).map(|_| b.witness("count", size)).collect())
    };
    let counts: Vec<Vec<Var<F>>> =
        b.scope(SCOPE, |b| uses.iter().map(|table| allocate(b, table)).collect());

    let (batch, targets) = (Arc::clone(batch), counts.clone());
    b.hint(move |frame| {
        let blank = targets.iter().map(|counts| vec![0i64; counts.len()]);
        let mut tallies = Zeroizing::new(blank.collect::<Vec<_>>());
        let mut tuple = Vec::<Value<F>>::new();
        for queries in &batch.blocks {
            for values in frame.instances(queries[0].site) {
                for query in queries {
                    tuple.clear();
                    tuple.extend(query.tuple.iter().map(|column| values.eval(column)));
                    if let Some(position) = batch.tables[query.table].position(&tuple) {
                        tallies[query.table][position] += 1;
                    }
                }
            }
        }
        for (&count, &tally) in targets.iter().flatten().zip(tallies.iter().flatten()) {
            frame.set(count, tally);
        }
    });
    counts
}
