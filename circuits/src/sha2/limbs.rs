//! Where the lookup encoding cuts its words. Wider limbs need fewer lookups but larger tables.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::function::{Move, Shape};
use super::rounds::schedule_moves;

const CANDIDATE_WIDTHS: RangeInclusive<u32> = 4..=16;

/// The bits `offset..offset + width` of a word.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) offset: u32,
    pub(super) width: u32,
}

#[derive(Clone, Copy)]
pub(super) struct LimbWidths {
    /// The most bits in a limb of a reduced word.
    pub(super) word: u32,
    /// The bits in every limb of a bitwise result.
    pub(super) result: u32,
}

impl LimbWidths {
    /// The widths with the fewest rows over `blocks` blocks, tables included.
    pub(super) fn cheapest(shape: &Shape, blocks: usize) -> Self {
        let mut best = (usize::MAX, Self { word: 8, result: 8 });
        for word in CANDIDATE_WIDTHS {
            let (word_rows, word_tables) = word_costs(shape, word);
            for result in CANDIDATE_WIDTHS {
                // A sigma or a majority is three lookup rows a limb, and a choice is five.
                let per_limb = (3 * 3 + 5) * shape.rounds + 2 * 3 * (shape.rounds - 16);
                let block = word_rows + per_limb * shape.word_bits.div_ceil(result) as usize;
                let pair_tables = word_tables.iter().filter(|&&width| width != result);
                let tables = pair_tables.map(|width| 1 << width).sum::<usize>() + (2 << result);
                let rows = block.saturating_mul(blocks).saturating_add(tables);
                if rows < best.0 {
                    best = (rows, Self { word, result });
                }
            }
        }
        best.1
    }
}

/// The rows that one block's reduced words take, and the widths of their tables.
fn word_costs(shape: &Shape, max_width: u32) -> (usize, BTreeSet<u32>) {
    let working = shape.big_sigma.map(|sigma| (sigma.to_vec(), shape.rounds));
    // Thirteen words of the schedule meet only `σ0`, thirteen only `σ1`, and those between both.
    let schedule = [(1, 13), (16, shape.rounds - 29), (shape.rounds - 3, 13)];
    let schedule = schedule.map(|(typical, count)| (schedule_moves(shape, typical), count));
    let (mut rows, mut tables) = (0, BTreeSet::new());
    for (moves, count) in working.into_iter().chain(schedule) {
        for cut in cuts(shape.word_bits, &moves, max_width) {
            rows += count * cut.width.min(2) as usize;
            tables.insert(cut.width);
        }
    }
    (rows, tables)
}

/// Cuts a word wherever one of `moves` would, which makes the moves free, and then evenly into
/// limbs of at most `max_width` bits. A limb of two bits becomes two of one: they need no table.
pub(super) fn cuts(word_bits: u32, moves: &[Move], max_width: u32) -> Vec<Cut> {
    let ends: BTreeSet<u32> =
        moves.iter().map(|moved| moved.distance()).chain([word_bits]).collect();
    let (mut cuts, mut offset) = (Vec::new(), 0);
    for end in ends {
        let count = if end - offset == 2 { 2 } else { (end - offset).div_ceil(max_width) };
        for remaining in (1..=count).rev() {
            let width = (end - offset) / remaining;
            cuts.push(Cut { offset, width });
            offset += width;
        }
    }
    cuts
}
