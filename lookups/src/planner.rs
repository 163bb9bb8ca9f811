//! The batched flexible range-check problem, solved exactly.
//!
//! Once the tables are chosen, the best split of each class is an unbounded knapsack. The choice
//! of tables is a branch and bound: treating every undecided table as free gives a lower bound,
//! and the search branches on the widest undecided table that this relaxed answer uses.

use std::ops::RangeInclusive;

use crate::Costs;
use crate::table::MAX_BITS;

/// One part of a range-checked value, and how it is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Piece {
    /// One bit, by its own row.
    Bit,
    /// This many bits, by a lookup in [`Table::range`](crate::Table::range).
    Range(usize),
    /// This many bits, by a lookup in [`Table::dense_sparse`](crate::Table::dense_sparse).
    DenseSparse(usize),
}

impl Piece {
    /// The width of the piece.
    pub(crate) fn bits(self) -> usize {
        match self {
            Self::Bit => 1,
            Self::Range(bits) | Self::DenseSparse(bits) => bits,
        }
    }
}

/// Range checks that allow the same widths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RangeClass {
    bits: RangeInclusive<usize>,
    count: usize,
}

impl RangeClass {
    /// `count` values, each to be checked at any one width in `bits`. Returns `None` if there is
    /// no such width, or none below `2^16`.
    pub fn new(bits: RangeInclusive<usize>, count: usize) -> Option<Self> {
        (!bits.is_empty() && *bits.start() < 1 << 16).then_some(Self { bits, count })
    }

    /// The widths allowed.
    pub(crate) fn bits(&self) -> RangeInclusive<usize> {
        self.bits.clone()
    }

    /// The number of values.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The widths worth trying: any wider split has a piece that it could drop.
    fn useful(&self) -> RangeInclusive<usize> {
        *self.bits.start()..=(self.bits.start() + MAX_BITS).min(*self.bits.end())
    }
}

/// How each class of range check is split.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sizing {
    classes: Vec<(RangeClass, Vec<Piece>)>,
    cost: u128,
}

impl Sizing {
    /// Each class with its pieces, least significant first. Lookups come before bits.
    pub fn classes(&self) -> &[(RangeClass, Vec<Piece>)] {
        &self.classes
    }

    /// The price of all the pieces and of the tables opened for them. As in the paper, it leaves
    /// out the rows that add up a table's quotients: one a table, and one a template instance.
    pub fn cost(&self) -> u128 {
        self.cost
    }
}

/// The cheapest way to prove `classes`, given that the tables of the pieces in `open` are paid
/// for already. With no such table and [`Costs::ROWS`], this is Definition 3 of the paper, with
/// plain bits as a further choice.
///
/// ```
/// use heirloom_lookups::{Costs, Piece, RangeClass, plan_range_checks};
///
/// // The paper's Example 2: the limbs and the carries of an RSA-2048 exponentiation.
/// let classes = [RangeClass::new(32..=32, 2176).unwrap(), RangeClass::new(39..=50, 357).unwrap()];
/// let sizing = plan_range_checks(&classes, &[], &Costs::ROWS);
/// assert_eq!(sizing.cost(), 10_745);
/// assert_eq!(sizing.classes()[0].1, [Piece::Range(8); 4]);
/// assert_eq!(sizing.classes()[1].1, [Piece::Range(8); 5]);
/// ```
pub fn plan_range_checks(classes: &[RangeClass], open: &[Piece], costs: &Costs) -> Sizing {
    let usable = |piece: &Piece| *piece != Piece::Bit && (1..=MAX_BITS).contains(&piece.bits());
    let mut open: Vec<Piece> = open.iter().copied().filter(usable).collect();
    open.sort_unstable();
    open.dedup();

    let mut search = Search { classes, costs, best: split(classes, &open, costs) };
    if costs.opens_tables {
        let mut undecided: Vec<Piece> = (2..=MAX_BITS).map(Piece::Range).collect();
        undecided.retain(|piece| !open.contains(piece));
        search.explore(open, 0, undecided);
    }
    search.best
}

struct Search<'a> {
    classes: &'a [RangeClass],
    costs: &'a Costs,
    best: Sizing,
}

impl Search<'_> {
    /// Tries every way to add some of `undecided`, which ascends, to tables that cost `paid`.
    fn explore(&mut self, mut open: Vec<Piece>, mut paid: u128, mut undecided: Vec<Piece>) {
        let relaxed = split(self.classes, &[&open[..], &undecided].concat(), self.costs);
        let is_used = |piece| relaxed.classes.iter().any(|(_, pieces)| pieces.contains(&piece));
        while paid + relaxed.cost < self.best.cost {
            let Some(widest) = undecided.iter().rposition(|&piece| is_used(piece)) else {
                self.best = Sizing { cost: paid + relaxed.cost, ..relaxed };
                return;
            };
            // Go without the table, or pay for it, which leaves the relaxed answer as it is.
            let piece = undecided.remove(widest);
            self.explore(open.clone(), paid, undecided.clone());
            open.push(piece);
            paid += self.costs.table(piece.bits());
        }
    }
}

/// The best split of each class into bits and the given lookups, tables aside.
fn split(classes: &[RangeClass], lookups: &[Piece], costs: &Costs) -> Sizing {
    let widest = classes.iter().map(|class| *class.useful().end()).max().unwrap_or(0);
    let bit = costs.piece(Piece::Bit);

    // The price and the last piece of the cheapest split of each width that has a lookup in it.
    let mut cheapest: Vec<Option<(u128, Piece)>> = vec![None; widest + 1];
    let in_bits = |width: usize| bit * width as u128;
    let any = |cheapest: &[Option<(u128, Piece)>], width: usize| {
        cheapest[width].filter(|&(cost, _)| cost < in_bits(width))
    };
    for width in 1..=widest {
        let options = lookups.iter().filter_map(|&piece| {
            let rest = width.checked_sub(piece.bits())?;
            let rest_cost = any(&cheapest, rest).map_or(in_bits(rest), |(cost, _)| cost);
            Some((rest_cost + costs.piece(piece), piece))
        });
        cheapest[width] = options.min();
    }

    let mut sizing = Sizing { classes: Vec::with_capacity(classes.len()), cost: 0 };
    for class in classes {
        // Bits need a row to add them up. With a lookup, its piece is the value less the others.
        let mut width = *class.bits.start();
        let (mut cost, mut next) = (in_bits(width) + u128::from(costs.integer_row), None);
        for candidate in class.useful() {
            if let Some((price, piece)) = cheapest[candidate]
                && price - u128::from(costs.small) < cost
            {
                (width, cost, next) = (candidate, price - u128::from(costs.small), Some(piece));
            }
        }
        let mut pieces = Vec::new();
        while let Some(piece) = next {
            pieces.push(piece);
            width -= piece.bits();
            next = any(&cheapest, width).map(|(_, piece)| piece);
        }
        pieces.resize(pieces.len() + width, Piece::Bit);
        sizing.classes.push((class.clone(), pieces));
        sizing.cost += cost * class.count as u128;
    }
    sizing
}
