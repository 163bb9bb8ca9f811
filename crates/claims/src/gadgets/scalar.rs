//! A claim's value inside the circuit.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size};

use super::{HiddenText, WORD_BYTES, pack};
use crate::date::{DATE_FIELDS, UNKNOWN};
use crate::{Kind, Value};

/// A value that the circuit has proved to be a claim's, and of a known type.
#[derive(Clone)]
#[non_exhaustive]
pub enum Hidden<F> {
    /// 0 or 1.
    Boolean(Lc<F>),
    /// An integer of either sign whose magnitude is below `2^100`.
    Integer(Lc<F>),
    /// Valid UTF-8, with its escapes decoded.
    Text(HiddenText<F>),
}

/// Null is zero.
#[derive(Clone, Copy)]
pub(crate) enum Type {
    Boolean = 1,
    Integer = 2,
    Text = 3,
    Bytes = 4,
    /// A number strictly between two integers.
    Fraction = 5,
}

/// A value of hidden type that is no container. Equal values have equal fields in every format.
#[derive(Clone)]
pub struct Scalar<F> {
    /// A [`Type`].
    pub(crate) code: Lc<F>,
    /// A boolean's or an integer's value, as in [`Hidden`], or a fraction's floor. Otherwise zero.
    pub(crate) number: Lc<F>,
    /// The content of text or bytes, then zeros. Otherwise empty.
    pub(crate) text: HiddenText<F>,
}

impl<F: PrimeField> Scalar<F> {
    pub(crate) const TYPE: usize = 0;
    pub(crate) const NUMBER: usize = 1;
    pub(crate) const LENGTH: usize = 2;

    /// **Relation.** The result is `text`, whatever follows its end.
    pub fn of_text(b: &mut Builder<F>, text: &HiddenText<F>) -> Self {
        Self { code: (Type::Text as i64).into(), number: Lc::zero(), text: text.zero_padded(b) }
    }

    /// The same for binary data.
    pub fn of_bytes(b: &mut Builder<F>, bytes: &HiddenText<F>) -> Self {
        Self { code: (Type::Bytes as i64).into(), ..Self::of_text(b, bytes) }
    }

    /// **Relation.** The result is this date, with each digit of `YYYYMMDD` unknown whose flag is set.
    pub fn masked(self, b: &mut Builder<F>, flags: &[Lc<F>]) -> Self {
        let mut bytes = self.text.bytes().to_vec();
        for (at, flag) in DATE_FIELDS.into_iter().flatten().zip(flags) {
            if let Some(byte) = bytes.get_mut(at) {
                *byte += b.product("masked", Size::Small(8), -&*byte + i64::from(UNKNOWN), flag);
            }
        }
        Self { text: HiddenText::new(bytes, self.text.length().clone()), ..self }
    }

    /// The content, which is empty unless this is text or bytes.
    pub fn content(&self) -> &HiddenText<F> {
        &self.text
    }

    /// The type, the number, the length, and the content packed.
    pub fn words(&self) -> Vec<Lc<F>> {
        let head = [&self.code, &self.number, self.text.length()].map(Lc::clone);
        head.into_iter().chain(pack(self.text.bytes())).collect()
    }

    /// The plain twin of [`words`](Self::words), without the zeros at its end.
    pub fn words_of(value: &Value) -> Vec<F> {
        let (code, number) = match value {
            Value::Null => (0, 0),
            Value::Boolean(boolean) => (Type::Boolean as i64, (*boolean).into()),
            Value::Integer(integer) => (Type::Integer as i64, *integer),
            Value::Text(_) => (Type::Text as i64, 0),
            Value::Bytes(_) => (Type::Bytes as i64, 0),
            Value::Decimal(_) | Value::Array(_) | Value::Object(_) => (-1, 0),
        };
        let content = value.content().chunks(WORD_BYTES).map(F::from_le_bytes_mod_order);
        [code, number, value.content().len() as i64]
            .map(F::from)
            .into_iter()
            .chain(content)
            .collect()
    }

    /// **Relation.** If `guard` is not zero, this value has these [`words`](Self::words), however
    /// many zeros end either.
    pub fn enforce_is(
        &self,
        b: &mut Builder<F>,
        name: &'static str,
        guard: &Lc<F>,
        words: &[Lc<F>],
    ) {
        let own = self.words();
        for position in 0..own.len().max(words.len()) {
            let [own, other] =
                [&own, words].map(|it| it.get(position).cloned().unwrap_or_default());
            b.enforce(name, own - other, guard, 0);
        }
    }

    /// The same for text, whose length and packed content are `words`.
    pub fn enforce_text(
        &self,
        b: &mut Builder<F>,
        name: &'static str,
        guard: &Lc<F>,
        words: &[Lc<F>],
    ) {
        self.enforce_is(
            b,
            name,
            guard,
            &[&[(Type::Text as i64).into(), Lc::zero()], words].concat(),
        );
    }

    /// **Relation.** This is a boolean, an integer or a string, so its words tell it from any other.
    pub fn enforce_definite(&self, b: &mut Builder<F>) {
        b.to_bits("is definite", &self.code - Type::Boolean as i64, 2);
    }

    /// **Relation.** This is an integer, and is the result.
    pub fn integer(&self, b: &mut Builder<F>) -> Lc<F> {
        self.require(b, &1.into(), Type::Integer);
        self.number.clone()
    }

    pub(crate) fn require(&self, b: &mut Builder<F>, guard: &Lc<F>, wanted: Type) {
        b.enforce("has the type", &self.code - wanted as i64, guard, 0);
    }

    /// **Relation.** This value is of the `kind`, and is the result.
    pub(crate) fn into_hidden(self, b: &mut Builder<F>, kind: Kind) -> Hidden<F> {
        let (wanted, hidden) = match kind {
            Kind::Boolean => (Type::Boolean, Hidden::Boolean(self.number.clone())),
            Kind::Integer => (Type::Integer, Hidden::Integer(self.number.clone())),
            Kind::Text => {
                self.text.enforce_utf8(b);
                (Type::Text, Hidden::Text(self.text.clone()))
            }
        };
        self.require(b, &1.into(), wanted);
        hidden
    }
}
