//! Bytes of hidden length: padding them, folding their case, and checking that they are UTF-8.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size};

use super::{Decoder, logic, one_hot};

/// Bytes whose length is hidden within a public capacity.
#[derive(Clone)]
pub struct HiddenText<F> {
    bytes: Vec<Lc<F>>,
    length: Lc<F>,
}

impl<F: PrimeField> HiddenText<F> {
    /// The caller proves that each byte is below 256.
    #[doc(hidden)]
    pub fn new(bytes: Vec<Lc<F>>, length: Lc<F>) -> Self {
        Self { bytes, length }
    }

    /// One value below 256 for each byte of capacity. Those past the length mean nothing.
    pub fn bytes(&self) -> &[Lc<F>] {
        &self.bytes
    }

    /// The length in bytes, from 0 to the capacity.
    pub fn length(&self) -> &Lc<F> {
        &self.length
    }

    /// **Relation.** The length is within the capacity, and the result has zeros from there on.
    #[doc(hidden)]
    pub fn zero_padded(&self, b: &mut Builder<F>) -> Self {
        let bytes = self.with_flags(b).into_iter().map(|[_, byte]| byte);
        Self::new(bytes.collect(), self.length.clone())
    }

    /// The same bytes, each after the flag that says whether it is before the end.
    pub(crate) fn with_flags(&self, b: &mut Builder<F>) -> Vec<[Lc<F>; 2]> {
        let length = self.length.clone();
        let ends = one_hot(b, "end", self.bytes.len() + 1, move |frame| {
            frame.eval(&length).to_int().unwrap_or(0) as usize
        });
        let spelt: Lc<F> = ends.iter().zip(0..).map(|(&end, position)| end * position).sum();
        b.enforce_equal("length fits", &self.length, spelt);
        logic(b, |l| {
            let mut inside = Lc::from(1);
            let kept = |(byte, end)| {
                inside = l.alias("inside", &(&inside - end));
                [inside.clone(), l.gate("kept byte", Size::Small(8), [byte, &inside, &Lc::zero()])]
            };
            self.bytes.iter().zip(ends).map(kept).collect()
        })
    }

    /// **Relation.** The result is this text with `a` to `z` for `A` to `Z`.
    #[doc(hidden)]
    pub fn to_lowercase(&self, b: &mut Builder<F>) -> Self {
        let bytes = logic(b, |l| {
            let lower = |byte: &Lc<F>| {
                // The top bit of each sum tells whether the byte has reached that letter.
                let [from_a, past_z] = [b'A', b'Z' + 1]
                    .map(|first| l.bits("letter", &(byte + (256 - i64::from(first))), 9).remove(8));
                byte + (from_a - past_z) * 32
            };
            self.bytes.iter().map(lower).collect()
        });
        Self::new(bytes, self.length.clone())
    }

    /// **Relation.** The bytes are UTF-8, as in table 3-7 of the Unicode Standard.
    ///
    /// **Left to the caller.** That they are zero past the length, so that a cut character fails.
    #[doc(hidden)]
    pub fn enforce_utf8(&self, b: &mut Builder<F>) {
        logic(b, |l| {
            // Whether each of the next three bytes must continue a character.
            let mut owed = [(); 3].map(|()| Lc::zero());
            // Whether the last byte was one of those that narrow the range of the next.
            let mut after = [(); 4].map(|()| Lc::zero());
            for byte in &self.bytes {
                let bits = l.bits("UTF-8 byte", byte, 8);
                let two = l.and("lead", &bits[7], &bits[6]);
                let three = l.and("lead", &two, &bits[5]);
                let four = l.and("lead", &three, &bits[4]);
                l.b.enforce_equal("continues a character", &bits[7] - &two, &owed[0]);

                let [e0, ed, f0, f4] = &after;
                let from_90 = &bits[5] + &bits[4] - l.and("lead", &bits[5], &bits[4]);
                l.b.enforce("is a character", e0 - ed, &bits[5], e0);
                l.b.enforce("is a character", f0 - f4, from_90, f0);
                let mut decoder = Decoder::new(bits);
                let mut is = |value| decoder.is(l, ("lead", &two), value);
                after = [0xe0, 0xed, 0xf0, 0xf4].map(&mut is);
                let [c0, c1, f1, f2, f3] = [0xc0, 0xc1, 0xf1, 0xf2, 0xf3].map(is);
                l.b.enforce_equal("is a character", c0 + c1, 0);
                l.b.enforce_equal("is a character", &four, f1 + f2 + f3 + &after[2] + &after[3]);
                owed = [&owed[1] + two, &owed[2] + three, four];
            }
            l.b.enforce_equal("continues a character", &owed[0], 0);
        });
    }
}
