//! Bits that lie side by side, which hints read and write a word at a time.

use ark_ff::PrimeField;

use crate::{Builder, Phase, Size, Var};

/// At most 64 consecutive variables of [`Size::Bit`], least significant first.
#[derive(Clone, Copy, Debug)]
pub struct BitRun<F> {
    first: Var<F>,
    width: u32,
}

impl<F: PrimeField> BitRun<F> {
    /// The variables, least significant first.
    pub fn vars(self) -> impl ExactSizeIterator<Item = Var<F>> + Clone {
        self.slots().map(move |slot| Var::new(self.first.block, slot as u32))
    }

    /// The `width` bits from `start` on, as far as there are any.
    pub fn slice(self, start: u32, width: u32) -> Self {
        let start = start.min(self.width);
        let first = Var::new(self.first.block, self.first.slot + start);
        Self { first, width: width.min(self.width - start) }
    }

    pub(crate) fn width(self) -> u32 {
        self.width
    }

    pub(crate) fn block(self) -> u32 {
        self.first.block
    }

    pub(crate) fn slots(self) -> std::ops::Range<usize> {
        self.first.slot as usize..(self.first.slot + self.width) as usize
    }
}

impl<F: PrimeField, P: Phase> Builder<F, P> {
    /// Allocates `width` bits that a hint computes and that the caller must pin with constraints.
    pub fn bit_run(&mut self, name: &'static str, width: u32) -> BitRun<F> {
        if width > u64::BITS {
            self.fail(format!("a run of {width} bits does not fit a word"));
        }
        let first = Var::new(self.draft.site.block, self.block_mut().slots.len() as u32);
        let run = BitRun { first, width: width.min(u64::BITS) };
        for _ in run.slots() {
            self.witness(name, Size::Bit);
        }
        run
    }
}

#[cfg(test)]
mod tests {
    use heirloom_curves::fields::P256Base as F;

    use crate::{Bit, Builder};

    #[test]
    fn a_run_holds_the_same_word_as_its_bits() {
        const WORD: u64 = 0xfedc_ba98_7654_3211;
        for width in [0, 1, 7, 8, 13, 32, 64] {
            let mut b = Builder::<F>::new();
            let run = b.bit_run("run", width);
            b.hint(move |frame| frame.set_run(run, WORD));
            let circuit = b.finish().unwrap();
            let witness = circuit.simulate(circuit.inputs()).unwrap();

            let bits: Vec<_> = run.vars().map(Bit::pinned).collect();
            let expected = (u128::from(WORD) % (1 << width)) as u64;
            assert_eq!([witness.root().run(run), witness.root().word(&bits)], [expected; 2]);
        }
    }
}
