//! Text with gaps in it, as decoding in place leaves it.
//!
//! The text without gaps is fixed in round zero, and the two are compared as polynomials at a
//! challenge.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, RoundOne, Size};

use super::{HiddenText, multiply_add};

/// For each position, a flag that says whether it has a byte of the content, and that byte.
pub struct Spread<F>(pub Vec<[Lc<F>; 2]>);

impl<F: PrimeField> Spread<F> {
    /// **Relation.** The content is `text`.
    pub fn enforce_equal(self, b: &mut Builder<F>, text: &str) {
        b.enforce_equal("string length", self.length(), text.len() as i64);
        self.enforce_spells(b, text.bytes().map(|byte| i64::from(byte).into()).collect());
    }

    /// **Relation.** The result is the content, then zeros. Only NULs can lie beyond `capacity`.
    pub fn gather(self, b: &mut Builder<F>, capacity: usize) -> HiddenText<F> {
        let bytes: Vec<_> = (0..capacity).map(|_| b.witness("text", Size::Small(8))).collect();
        let (cells, targets) = (self.0.clone(), bytes.clone());
        b.hint(move |frame| {
            let mut cells = cells.iter();
            for &target in &targets {
                let kept = cells.find(|[kept, _]| !frame.eval(kept).is_zero());
                frame.set(target, kept.map_or(0.into(), |[_, byte]| frame.eval(byte)));
            }
        });
        let length = b.product("text length", Size::Small(13), self.length(), 1);
        let bytes: Vec<_> = bytes.into_iter().map(Lc::from).collect();
        self.enforce_spells(b, bytes.clone());
        HiddenText::new(bytes, length.into())
    }

    fn length(&self) -> Lc<F> {
        self.0.iter().map(|[kept, _]| kept).sum()
    }

    /// The polynomials are equal only coefficient by coefficient, so `bytes` needs no range check.
    fn enforce_spells(self, b: &mut Builder<F>, bytes: Vec<Lc<F>>) {
        b.defer(move |b: &mut Builder<F, RoundOne>| {
            let challenge = b.challenge();
            let point = Lc::from(b.read(challenge));
            let spread = self.0.iter().rev().fold(Lc::zero(), |later, [kept, byte]| {
                let change = multiply_add(b, "fingerprint", [&later, &(&point - 1), byte]);
                multiply_add(b, "fingerprint", [&change, kept, &later])
            });
            let gathered = (bytes.iter().rev()).fold(Lc::zero(), |later, byte| {
                multiply_add(b, "fingerprint", [&later, &point, byte])
            });
            b.enforce_equal("string content", spread, gathered);
        });
    }
}
