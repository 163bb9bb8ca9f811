//! The few gadgets that every circuit needs.

use ark_ff::PrimeField;

use crate::{Bit, Builder, Lc, Phase, Size, Value, Var};

impl<F: PrimeField, P: Phase> Builder<F, P> {
    /// Proves `left = right`. One row.
    pub fn enforce_equal(
        &mut self,
        name: &'static str,
        left: impl Into<Lc<F>>,
        right: impl Into<Lc<F>>,
    ) {
        self.enforce(name, 0, 0, left.into() - right);
    }

    /// Allocates a value and proves that it is 0 or 1. One row. The caller supplies the value.
    pub fn bit(&mut self, name: &'static str) -> Bit<F> {
        let var = self.witness(name, Size::Bit);
        self.enforce(name, var, var, var);
        Bit::pinned(var)
    }

    /// `count` times [`bit`](Self::bit).
    pub fn bits(&mut self, name: &'static str, count: usize) -> Vec<Bit<F>> {
        (0..count).map(|_| self.bit(name)).collect()
    }

    /// Returns `left · right`. One row.
    pub fn product(
        &mut self,
        name: &'static str,
        size: Size,
        left: impl Into<Lc<F>>,
        right: impl Into<Lc<F>>,
    ) -> Var<F> {
        let (left, right) = (left.into(), right.into());
        let product = self.witness(name, size);
        self.enforce(name, &left, &right, product);
        self.hint(move |frame| frame.set(product, frame.eval(&left) * frame.eval(&right)));
        product
    }

    /// Returns `left ∧ right`. One row, or none if either is constant.
    pub fn and(&mut self, name: &'static str, left: Bit<F>, right: Bit<F>) -> Bit<F> {
        match (left.as_constant(), right.as_constant()) {
            (Some(true), _) | (_, Some(false)) => right,
            (_, Some(true)) | (Some(false), _) => left,
            (None, None) => Bit::pinned(self.product(name, Size::Bit, left, right)),
        }
    }

    /// Proves `value ≠ 0` by showing its inverse. One row.
    pub fn enforce_nonzero(&mut self, name: &'static str, value: impl Into<Lc<F>>) {
        let value = value.into();
        let inverse = self.witness(name, Size::Full);
        self.enforce(name, inverse, &value, 1);
        self.hint(move |frame| {
            let inverted = frame.eval(&value).to_field().inverse().unwrap_or_default();
            frame.set(inverse, Value::Field(inverted));
        });
    }

    /// Proves `value < 2^count` and returns its bits, least significant first. `count + 1` rows,
    /// named `bit` and `sum` under `name`.
    ///
    /// `2^count` must be below the modulus, or a value could have two decompositions.
    pub fn to_bits(
        &mut self,
        name: &'static str,
        value: impl Into<Lc<F>>,
        count: usize,
    ) -> Vec<Bit<F>> {
        let value = value.into();
        self.scope(name, |b| {
            if count >= F::MODULUS_BIT_SIZE as usize {
                b.fail(format!("{count} bits wrap around the field"));
            }
            let bits = b.bits("bit", count);
            b.enforce_equal("sum", &value, Lc::from_bits(&bits));
            let targets = bits.clone();
            b.hint(move |frame| match frame.eval(&value) {
                Value::Int(int) if int >= 0 => frame.set_word(&targets, int as u64),
                wide => {
                    let number = wide.to_field().into_bigint();
                    let words = targets.chunks(64).zip(number.as_ref());
                    words.for_each(|(bits, &word)| frame.set_word(bits, word));
                }
            });
            bits
        })
    }
}
