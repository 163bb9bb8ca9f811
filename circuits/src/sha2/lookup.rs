//! Words as limbs that tables vouch for: few rows, but each lookup has a full-width value.
//!
//! The *sparse* form of a word `Σ 2^i b_i` is `Σ 4^i b_i`. Adding up to three sparse words makes no
//! digit overflow, and a number has only one expression `even + 2·odd` in two sparse words. So
//! *splitting* a sum in that way gives the exclusive or of its operands and their majority.
//!
//! A reduced word has each limb in both forms, tied by a table of pairs. It is cut wherever a
//! rotation would cut it, so a rotation only changes the weights of its sparse limbs.
//!
//! Linear equations take no row: a sum defines its carry, and a split defines the lowest limb of
//! the half that is thrown away. The lookup of that combination is what proves the equation.

use ark_ff::PrimeField;
use heirloom_lookups::{Lookups, Table};
use heirloom_r1cs::{Builder, Frame, Lc, Size, Value, Values, Var};

use super::function::{Move, Sigma, low_bits, majority_of, sigma_of};
use super::limbs::{Cut, LimbWidths, cuts};
use super::rounds::Words;
use super::sum::{Sum, value_of};

/// Every sum is of fewer than sixteen words, so one small table serves all carries.
const CARRY_BITS: u32 = 4;

pub(super) struct LookupWords<F: PrimeField> {
    word_bits: u32,
    widths: LimbWidths,
    /// Tables of dense and sparse pairs, by width, made when first used.
    pairs: Vec<std::cell::OnceCell<Table<F>>>,
    sparse: Table<F>,
    bytes: Table<F>,
    carries: Table<F>,
    half: F,
    /// `2^−word_bits`.
    carry_weight: F,
}

#[derive(Clone, Copy)]
pub(super) struct Limb<F> {
    cut: Cut,
    /// Absent where only the sparse form is needed.
    dense: Option<Var<F>>,
    sparse: Var<F>,
}

/// Which half of a split is the result.
#[derive(Clone, Copy, PartialEq)]
enum Half {
    Even,
    Odd,
}

impl<F: PrimeField> Words<F> for LookupWords<F> {
    type Word = Vec<Limb<F>>;

    fn pack(&self, b: &mut Builder<F>, bytes: &[Var<F>], moves: &[Move]) -> Self::Word {
        bytes.iter().for_each(|&byte| b.lookup("byte", &self.bytes, &[byte.into()]));
        let packed =
            Sum::of_limbs(bytes.iter().rev().copied().zip((0..).step_by(8)), self.word_bits);
        let word = self.word(b, packed.clone(), moves);
        b.enforce_equal("sum", packed.to_lc(), self.value(&word).to_lc());
        word
    }

    fn reduce(&self, b: &mut Builder<F>, sum: Sum<F>, moves: &[Move]) -> Self::Word {
        if sum.carry_bits(self.word_bits) > CARRY_BITS {
            b.fail("a carry outgrows its table");
        }
        let word = self.word(b, sum.clone(), moves);
        // `sum` and `word + 2^word_bits · carry` are below 2^68, so they are equal as integers.
        let carry = (sum.to_lc() - self.value(&word).to_lc()).scale(self.carry_weight);
        b.lookup("carry", &self.carries, &[carry]);
        word
    }

    fn value(&self, word: &Self::Word) -> Sum<F> {
        let dense = word.iter().filter_map(|limb| Some((limb.dense?, limb.cut.offset)));
        Sum::of_limbs(dense, self.word_bits)
    }

    fn sigma(&self, b: &mut Builder<F>, word: &Self::Word, sigma: Sigma) -> Sum<F> {
        let word_bits = self.word_bits;
        let mut digits = Lc::zero();
        for moved in sigma {
            if word.iter().all(|limb| limb.cut.offset != moved.distance()) {
                b.fail("a word is moved by a distance at which it was not cut");
            }
            for limb in word {
                if let Some(target) = moved.target(limb.cut.offset, word_bits) {
                    digits.push(limb.sparse, sparse_weight(target));
                }
            }
        }
        let word = self.value(word);
        let result = self.split(b, digits, Half::Even, true, move |values| {
            let word = word.eval(values) as u64 & low_bits(word_bits);
            let operands = sigma.map(|moved| moved.apply(word, word_bits));
            [sigma_of(sigma, word, word_bits), majority_of(operands)]
        });
        self.value(&result)
    }

    fn choose(&self, b: &mut Builder<F>, [e, f, g]: [&Self::Word; 3]) -> Sum<F> {
        let read = self.reader([e, f]);
        let both = b.scope("and", |b| {
            self.split(b, sparse(e) + sparse(f), Half::Odd, false, move |values| {
                let [e, f] = read(values);
                [e ^ f, e & f]
            })
        });
        // A digit of `¬e + g + 2(e ∧ f)` is `g + 2f` where `e` is 1 and `1 + g` where it is 0.
        // Its upper bit is the choice either way.
        let ones: Lc<F> = (0..self.word_bits).map(sparse_weight).sum();
        let digits = ones - sparse(e) + sparse(g) + sparse(&both) * 2;
        let read = self.reader([e, f, g]);
        let result = self.split(b, digits, Half::Odd, true, move |values| {
            let [e, f, g] = read(values);
            [!e ^ g, e & f | !e & g]
        });
        self.value(&result)
    }

    fn majority(&self, b: &mut Builder<F>, words: [&Self::Word; 3]) -> Sum<F> {
        let digits = words.iter().map(|word| sparse(word)).sum();
        let read = self.reader(words);
        let result = self.split(b, digits, Half::Odd, true, move |values| {
            let [x, y, w] = read(values);
            [x ^ y ^ w, majority_of([x, y, w])]
        });
        self.value(&result)
    }
}

impl<F: PrimeField> LookupWords<F> {
    pub(super) fn new(word_bits: u32, widths: LimbWidths) -> Self {
        let half = F::from(2u64).inverse().unwrap_or_default();
        Self {
            word_bits,
            widths,
            pairs: (0..=widths.word.max(widths.result)).map(|_| Default::default()).collect(),
            sparse: Table::sparse(widths.result as usize),
            bytes: Table::range(8),
            carries: Table::range(CARRY_BITS as usize),
            half,
            carry_weight: half.pow([u64::from(word_bits)]),
        }
    }

    /// Proves a word in both forms, which a hint sets to the low bits of `source`.
    fn word(&self, b: &mut Builder<F>, source: Sum<F>, moves: &[Move]) -> Vec<Limb<F>> {
        let cuts = cuts(self.word_bits, moves, self.widths.word);
        let word: Vec<_> = cuts.into_iter().map(|cut| self.dual_limb(b, cut)).collect();
        let limbs = word.clone();
        b.hint(move |frame| assign(frame, &limbs, source.eval(frame) as u64));
        word
    }

    fn dual_limb(&self, b: &mut Builder<F>, cut: Cut) -> Limb<F> {
        if cut.width == 1 {
            let bit = b.witness("bit", Size::Bit);
            b.enforce("bit", bit, bit, bit);
            return Limb { cut, dense: Some(bit), sparse: bit };
        }
        let width = cut.width as usize;
        let dense = b.witness("dense", Size::of_bits(width));
        let sparse = b.witness("sparse", Size::of_bits(2 * width));
        let table = self.pairs[width].get_or_init(|| Table::dense_sparse(width));
        b.lookup("limb", table, &[dense.into(), sparse.into()]);
        Limb { cut, dense: Some(dense), sparse }
    }

    fn sparse_limb(&self, b: &mut Builder<F>, name: &'static str, cut: Cut) -> Limb<F> {
        let sparse = b.witness(name, Size::of_bits(2 * cut.width as usize));
        b.lookup(name, &self.sparse, &[sparse.into()]);
        Limb { cut, dense: None, sparse }
    }

    /// Proves `digits = even + 2·odd` for two sparse words and returns the `kept` one, also in
    /// dense form if asked. `halves` computes them, even first.
    ///
    /// The top limbs may reach past the word. Both sides stay below `4^(64 + 16)`, so they are
    /// equal as integers, and the spare digits are zero because those of `digits` are.
    fn split(
        &self,
        b: &mut Builder<F>,
        digits: Lc<F>,
        kept: Half,
        with_dense: bool,
        halves: impl Fn(&Values<F>) -> [u64; 2] + Send + Sync + 'static,
    ) -> Vec<Limb<F>> {
        let width = self.widths.result;
        let cuts = (0..self.word_bits).step_by(width as usize).map(|offset| Cut { offset, width });
        let result_limb = |cut| match with_dense {
            true => self.dual_limb(b, cut),
            false => self.sparse_limb(b, "sparse", cut),
        };
        let result: Vec<_> = cuts.clone().map(result_limb).collect();
        let rest: Vec<_> = cuts.skip(1).map(|cut| self.sparse_limb(b, "rest", cut)).collect();
        let other_half = match kept {
            Half::Even => (digits - sparse(&result)).merged().scale(self.half),
            Half::Odd => digits - sparse(&result) * 2,
        };
        b.lookup("split", &self.sparse, &[other_half - sparse(&rest)]);

        let (limbs, mask) = (result.clone(), low_bits(self.word_bits));
        b.hint(move |frame| {
            let [even, odd] = halves(frame).map(|half| half & mask);
            let (wanted, unwanted) = if kept == Half::Even { (even, odd) } else { (odd, even) };
            assign(frame, &limbs, wanted);
            assign(frame, &rest, unwanted);
        });
        result
    }

    /// A way for a hint to read `words`.
    fn reader<const N: usize>(
        &self,
        words: [&Vec<Limb<F>>; N],
    ) -> impl Fn(&Values<F>) -> [u64; N] + Send + Sync + use<F, N> {
        let words = words.map(|word| self.value(word));
        move |values| words.each_ref().map(|word| word.eval(values) as u64)
    }
}

fn sparse_weight<F: PrimeField>(position: u32) -> Value<F> {
    value_of(1 << (2 * position))
}

/// The sparse form of a whole word.
fn sparse<F: PrimeField>(limbs: &[Limb<F>]) -> Lc<F> {
    limbs.iter().map(|limb| limb.sparse * sparse_weight(limb.cut.offset)).sum()
}

fn assign<F: PrimeField>(frame: &mut Frame<'_, F>, limbs: &[Limb<F>], word: u64) {
    for limb in limbs {
        let bits = word >> limb.cut.offset & low_bits(limb.cut.width);
        if let Some(dense) = limb.dense {
            frame.set(dense, bits as i64);
        }
        frame.set(limb.sparse, spread(bits) as i64);
    }
}

/// The sparse form of a limb of at most 16 bits.
fn spread(limb: u64) -> u64 {
    let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    steps.iter().fold(limb, |bits, (shift, mask)| (bits | bits << shift) & mask)
}
