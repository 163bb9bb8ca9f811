//! Where each constraint sits in the sum-check, and each variable in the committed matrix.
//! Everything here follows from the circuit, and is part of the proof format.

use ark_ff::PrimeField;
use heirloom_r1cs::{Block, Circuit, Matrix, Role, Round, Size, Term, Value};

use crate::claim::PRODUCT_PADS;
use crate::eq::{eq_at, eq_table};

/// The outer sum-check's first rounds, which run on integers where they can.
pub(crate) const INTEGER_ROUNDS: usize = 4;
/// The rows that those rounds fold into one.
pub(crate) const GROUP: usize = 1 << INTEGER_ROUNDS;
/// In a small row, `|a|` and `|b|` are below this.
pub(crate) const SMALL_SIDE: u128 = 1 << 22;
/// The opening folds its vector until it has at most this many entries, then sends it.
const LONGEST_TAIL: usize = 320;
/// The generators beyond a row's width: enough for 64 outer and 24 inner rounds, and rounding.
pub(crate) const SPARE_GENERATORS: usize = 224;

/// One block's constraints: an aligned range of `2^row_bits` places for each instance.
pub(crate) struct Region {
    pub(crate) block: usize,
    pub(crate) instances: usize,
    offset: usize,
    pub(crate) row_bits: usize,
    instance_bits: usize,
    /// The rows whose `a` and `b` are small integers. They come first, padded to whole groups.
    pub(crate) small_rows: Vec<u32>,
    pub(crate) general_rows: Vec<u32>,
}

impl Region {
    fn new<F: PrimeField>(number: usize, block: &Block<F>) -> Self {
        let (small_rows, general_rows): (Vec<u32>, Vec<u32>) =
            (0..block.rows() as u32).partition(|&row| is_small(block, row as usize));
        // The root keeps a place empty: that row is what pins the product of the pads.
        let places = small_rows.len().next_multiple_of(GROUP)
            + general_rows.len()
            + usize::from(number == 0);
        let (row_bits, instance_bits) = (log2(places.max(GROUP)), log2(block.instances()));
        let instances = block.instances();
        Self {
            block: number,
            instances,
            offset: 0,
            row_bits,
            instance_bits,
            small_rows,
            general_rows,
        }
    }

    /// The place of the first general row within an instance.
    pub(crate) fn general_start(&self) -> usize {
        self.small_rows.len().next_multiple_of(GROUP)
    }

    /// The places that one instance uses.
    pub(crate) fn places(&self) -> usize {
        self.general_start() + self.general_rows.len()
    }

    /// Each row's place within an instance, and its number in the block.
    pub(crate) fn placed_rows(&self) -> impl Iterator<Item = (usize, usize)> {
        let general = (self.general_start()..).zip(&self.general_rows);
        (0..).zip(&self.small_rows).chain(general).map(|(place, &row)| (place, row as usize))
    }

    /// The index in the whole sum-check of an instance's first place.
    pub(crate) fn start(&self, instance: usize) -> usize {
        self.offset + (instance << self.row_bits)
    }

    /// Splits `eq(point, index)` into a weight for each place and one for each instance. The first
    /// `skipped` variables are left out, so that a place stands for `2^skipped` rows.
    pub(crate) fn weights<F: PrimeField>(&self, point: &[F], skipped: usize) -> (Vec<F>, Vec<F>) {
        let (rows, rest) = point.split_at(self.row_bits);
        let (instances, regions) = rest.split_at(self.instance_bits);
        let selector = eq_at(regions, self.offset >> self.bits());
        let by_place = eq_table(&rows[skipped..], selector, self.places().div_ceil(1 << skipped));
        (by_place, eq_table(instances, F::ONE, self.instances))
    }

    fn bits(&self) -> usize {
        self.row_bits + self.instance_bits
    }
}

/// One block's variables of one round. Each instance fills whole rows of the committed matrix.
pub(crate) struct Segment {
    /// The position of the block's region.
    pub(crate) region: usize,
    pub(crate) block: usize,
    pub(crate) instances: usize,
    pub(crate) round: Round,
    /// The slots in column order: bits first, full-width values last.
    pub(crate) slots: Vec<u32>,
    /// The matrix rows of one instance.
    pub(crate) height: usize,
}

pub(crate) struct Layout {
    /// Largest first, which keeps each aligned.
    pub(crate) regions: Vec<Region>,
    /// Those of round zero first.
    pub(crate) segments: Vec<Segment>,
    /// The columns of the committed matrix.
    pub(crate) width: usize,
    pub(crate) outer_rounds: usize,
    pub(crate) inner_rounds: usize,
}

impl Layout {
    pub(crate) fn new<F: PrimeField>(circuit: &Circuit<F>) -> Self {
        let used = circuit.blocks().iter().enumerate().filter(|(_, block)| block.instances() > 0);
        let mut regions: Vec<_> = used.map(|(number, block)| Region::new(number, block)).collect();
        regions.sort_by_key(|region| std::cmp::Reverse(region.bits()));
        let mut end = 0;
        for region in &mut regions {
            region.offset = end;
            end += 1 << region.bits();
        }

        let mut segments = Vec::new();
        for round in [Round::Zero, Round::One] {
            for (position, region) in regions.iter().enumerate() {
                let described = circuit.blocks()[region.block].slots();
                let private = |&slot: &u32| described[slot as usize].role == Role::Private(round);
                let mut slots: Vec<u32> = (0..described.len() as u32).filter(private).collect();
                slots.sort_by_key(|&slot| described[slot as usize].size);
                let (block, instances) = (region.block, region.instances);
                segments.push(Segment {
                    region: position,
                    block,
                    instances,
                    round,
                    slots,
                    height: 0,
                });
            }
        }
        segments.retain(|segment| !segment.slots.is_empty());

        // A matrix about as wide as it is high balances the proof's size against the opening's time.
        let variables: usize = segments.iter().map(|s| s.instances * s.slots.len()).sum();
        let width = (variables * 7 / 8).isqrt().next_power_of_two().clamp(32, 8192);
        segments
            .iter_mut()
            .for_each(|segment| segment.height = segment.slots.len().div_ceil(width));
        let inner_rounds = log2(segments.iter().map(|segment| segment.height).sum());
        Self { regions, segments, width, outer_rounds: log2(end), inner_rounds }
    }

    pub(crate) fn segments_of(&self, round: Round) -> impl Iterator<Item = &Segment> {
        self.segments.iter().filter(move |segment| segment.round == round)
    }

    /// The matrix rows committed in `round`.
    pub(crate) fn committed_rows(&self, round: Round) -> usize {
        self.segments_of(round).map(|segment| segment.instances * segment.height).sum()
    }

    /// The matrix rows left when each block's instances are folded into one; at least one.
    pub(crate) fn folded_rows(&self) -> usize {
        self.segments.iter().map(|segment| segment.height).sum::<usize>().max(1)
    }

    /// The weight of each committed row, given those of the instances and of the folded rows.
    pub(crate) fn row_weights<F: PrimeField>(&self, instances: &[Vec<F>], folded: &[F]) -> Vec<F> {
        let (mut weights, mut rest) = (Vec::new(), folded);
        for segment in &self.segments {
            let (own, later) = rest.split_at(segment.height);
            for instance in &instances[segment.region] {
                weights.extend(own.iter().map(|&row| row * instance));
            }
            rest = later;
        }
        weights
    }

    pub(crate) fn pads(&self) -> usize {
        2 * self.outer_rounds + PRODUCT_PADS + 2 * self.inner_rounds
    }

    /// How often the opening halves its vector.
    pub(crate) fn folds(&self) -> usize {
        log2((self.width + self.pads()).div_ceil(LONGEST_TAIL))
    }

    /// The length of the opened vector: one row, the pads, and zeros up to a multiple of `2^folds`.
    pub(crate) fn opened_len(&self) -> usize {
        (self.width + self.pads()).next_multiple_of(1 << self.folds())
    }

    /// The points in a proof: the rows, the pads, the mask and two a fold.
    pub(crate) fn points(&self) -> usize {
        self.committed_rows(Round::Zero) + self.committed_rows(Round::One) + 2 + 2 * self.folds()
    }

    /// The scalars in a proof: the padded messages, two for the mask, two a fold and the tail.
    pub(crate) fn scalars(&self) -> usize {
        self.pads() - 1 + 2 + 2 * self.folds() + (self.opened_len() >> self.folds())
    }
}

/// The largest honest magnitude of a variable, unless it is full-width.
pub(crate) fn bound(size: Size) -> Option<u64> {
    match size {
        Size::Bit => Some(1),
        Size::Small(bits) if bits < 62 => Some((1 << bits) - 1),
        _ => None,
    }
}

fn is_small<F: PrimeField>(block: &Block<F>, row: usize) -> bool {
    let term_bound = |term: &Term| match block.coefficients()[term.coefficient as usize] {
        Value::Int(factor) if u128::from(factor.unsigned_abs()) < SMALL_SIDE => {
            let value = bound(block.slots()[term.slot as usize].size)?;
            Some(u128::from(factor.unsigned_abs()) * u128::from(value))
        }
        _ => None,
    };
    let side_bound = |matrix: &Matrix| matrix.row(row).iter().map(term_bound).sum::<Option<u128>>();
    block.matrices()[..2]
        .iter()
        .all(|matrix| side_bound(matrix).is_some_and(|sum| sum < SMALL_SIDE))
}

/// The bits that index `count` things.
fn log2(count: usize) -> usize {
    count.next_power_of_two().trailing_zeros() as usize
}
