//! Where each constraint sits in the sum-check, and each variable in the committed matrix.
//! Everything here follows from the circuit, and is part of the proof format.

use ark_ff::PrimeField;
use heirloom_curves::Field256;
use heirloom_r1cs::{Block, Circuit, Matrix, Role, Round, Size, Term, Value};

use crate::claim::{SIDE_PADS, SIDES};
use crate::eq::{eq_at, eq_table};
use crate::outer::GATE_ROUNDS;

/// The outer sum-check's first rounds, which run on integers where they can.
pub(crate) const INTEGER_ROUNDS: usize = 4;
/// The rows that those rounds fold into one.
pub(crate) const GROUP: usize = 1 << INTEGER_ROUNDS;
/// In a small row, `|a|` and `|b|` are below this.
pub(crate) const SMALL_SIDE: u128 = 1 << 22;
/// The root's last places. Three hold a lone factor of one, and a fourth nothing: they pin the
/// products of the pads.
pub(crate) const PINNING_PLACES: usize = 4;

/// One block's constraints: an aligned range of `2^row_bits` places for each instance.
pub(crate) struct Region {
    pub(crate) block: usize,
    pub(crate) instances: usize,
    offset: usize,
    pub(crate) row_bits: usize,
    instance_bits: usize,
    /// The rows whose `a` and `b` are small integers. They come first, padded to whole groups.
    pub(crate) small_rows: Vec<u32>,
    /// How many of those, from the first, say that a variable is a bit.
    pub(crate) booleans: usize,
    pub(crate) general_rows: Vec<u32>,
    /// The rows with gates, which come last.
    pub(crate) gate_rows: Vec<u32>,
    /// The places after those.
    spare: usize,
}

impl Region {
    fn new<F: PrimeField>(number: usize, block: &Block<F>, rules: &Rules) -> Self {
        let gate_rows = Vec::from_iter(block.gate_rows().iter().map(|&(row, _)| row));
        let plain = (0..block.rows() as u32).filter(|row| gate_rows.binary_search(row).is_err());
        let (mut small_rows, general_rows): (Vec<u32>, Vec<u32>) =
            plain.partition(|&row| is_small(block, row as usize));
        if rules.gathers_booleans {
            small_rows.sort_by_cached_key(|&row| !is_boolean(block, row));
        }
        let booleans = small_rows.iter().take_while(|&&row| is_boolean(block, row)).count();
        let spare = if number == 0 { rules.spare } else { 0 };
        let places =
            small_rows.len().next_multiple_of(GROUP) + general_rows.len() + gate_rows.len() + spare;
        let (row_bits, instance_bits) = (log2(places.max(GROUP)), log2(block.instances()));
        let instances = block.instances();
        Self {
            block: number,
            instances,
            offset: 0,
            row_bits,
            instance_bits,
            small_rows,
            booleans,
            general_rows,
            gate_rows,
            spare,
        }
    }

    /// The place of the first general row within an instance.
    pub(crate) fn general_start(&self) -> usize {
        self.small_rows.len().next_multiple_of(GROUP)
    }

    pub(crate) fn gate_start(&self) -> usize {
        self.general_start() + self.general_rows.len()
    }

    pub(crate) fn spare_start(&self) -> usize {
        self.gate_start() + self.gate_rows.len()
    }

    /// The places that one instance uses.
    pub(crate) fn places(&self) -> usize {
        self.spare_start() + self.spare
    }

    /// Each row's place within an instance, and its number in the block.
    pub(crate) fn placed_rows(&self) -> impl Iterator<Item = (usize, usize)> {
        let general = (self.general_start()..).zip(self.general_rows.iter().chain(&self.gate_rows));
        (0..).zip(&self.small_rows).chain(general).map(|(place, &row)| (place, row as usize))
    }

    /// The index in the whole sum-check of an instance's first place.
    pub(crate) fn start(&self, instance: usize) -> usize {
        self.offset + (instance << self.row_bits)
    }

    /// Splits `eq(point, index)` into a weight for each place and one for each instance. The first
    /// `skipped` variables are left out, so that a place stands for `2^skipped` rows.
    pub(crate) fn weights<F: Field256>(&self, point: &[F], skipped: usize) -> (Vec<F>, Vec<F>) {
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

/// What versions choose differently.
pub(crate) struct Rules {
    /// The places that follow the root's rows.
    pub(crate) spare: usize,
    pub(crate) gathers_booleans: bool,
    /// From the segments and their number of variables.
    pub(crate) width: fn(&[Segment], usize) -> usize,
}

pub(crate) struct Layout {
    /// Largest first, which keeps each aligned.
    pub(crate) regions: Vec<Region>,
    /// Those of round zero first.
    pub(crate) segments: Vec<Segment>,
    /// The columns of the committed matrix.
    pub(crate) width: usize,
    /// The variables that number the rows. The gates' come before them.
    pub(crate) outer_rounds: usize,
    pub(crate) inner_rounds: usize,
}

impl Layout {
    pub(crate) fn new<F: PrimeField>(circuit: &Circuit<F>) -> Self {
        Self::with(
            circuit,
            &Rules { spare: PINNING_PLACES, gathers_booleans: true, width: best_width },
        )
    }

    pub(crate) fn with<F: PrimeField>(circuit: &Circuit<F>, rules: &Rules) -> Self {
        let used = circuit.blocks().iter().enumerate().filter(|(_, block)| block.instances() > 0);
        let mut regions: Vec<_> =
            used.map(|(number, block)| Region::new(number, block, rules)).collect();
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

        let variables: usize = segments.iter().map(|s| s.instances * s.slots.len()).sum();
        let width = (rules.width)(&segments, variables);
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
        self.side_pads() + SIDE_PADS + 2 * self.inner_rounds
    }

    /// Where the sides' pads begin.
    pub(crate) fn side_pads(&self) -> usize {
        3 * (GATE_ROUNDS + self.outer_rounds)
    }

    /// How often the opening halves its vector. Each time costs as much as a row of full-width values.
    pub(crate) fn folds(&self) -> usize {
        let longest_tail = 176 + self.width / 16;
        log2((self.width + self.pads()).div_ceil(longest_tail))
    }

    /// The length of the opened vector: one row, the pads, and zeros up to a multiple of `2^folds`.
    pub(crate) fn opened_len(&self) -> usize {
        (self.width + self.pads()).next_multiple_of(1 << self.folds())
    }

    /// The points in a proof: the rows, the pads, the mask and two a fold.
    pub(crate) fn points(&self) -> usize {
        self.committed_rows(Round::Zero) + self.committed_rows(Round::One) + 2 + 2 * self.folds()
    }

    /// The scalars in a proof: the padded messages, the tail and its blinding.
    pub(crate) fn scalars(&self) -> usize {
        self.pads() - (SIDE_PADS - SIDES) + (self.opened_len() >> self.folds()) + 1
    }
}

/// A row costs bytes and a column costs the opening time. At these prices the matrix is about half
/// as wide again as a square one. It is never twice as wide, so its rows vouch for its size.
fn best_width(segments: &[Segment], variables: usize) -> usize {
    let rows = |width| -> usize {
        segments.iter().map(|own| own.instances * own.slots.len().div_ceil(width)).sum()
    };
    let widths = (32..=(2 * variables.isqrt()).min(8192)).step_by(16);
    widths.min_by_key(|&width| 10 * rows(width) + 4 * width).unwrap_or(32)
}

/// The largest honest magnitude of a variable, unless it is full-width.
pub(crate) fn bound(size: Size) -> Option<u64> {
    match size {
        Size::Bit => Some(1),
        Size::Small(bits) if bits < 62 => Some((1 << bits) - 1),
        _ => None,
    }
}

/// Whether the row is `z·z = z`.
pub(crate) fn is_boolean<F: PrimeField>(block: &Block<F>, row: u32) -> bool {
    let lone = |matrix: &Matrix| match matrix.row(row as usize) {
        [only] if matches!(block.coefficients()[only.coefficient as usize], Value::Int(1)) => {
            Some(only.slot)
        }
        _ => None,
    };
    let [a, b, c] = block.matrices();
    lone(a).is_some() && lone(a) == lone(b) && lone(a) == lone(c)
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
pub(crate) fn log2(count: usize) -> usize {
    count.next_power_of_two().trailing_zeros() as usize
}
