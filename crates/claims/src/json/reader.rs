//! Reading values out of a scanned text.
//!
//! Each method leaves to its caller that a value starts at the offset, as the scanner's offsets
//! and tags prove. A text is complete, so such a value lies wholly within it.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size, Template};

use super::scanner::Scan;
use super::string::{self, STRING_CHUNK};
use super::{NUMBER_CHARS, Place, Tally, decimal, number};
use crate::gadgets::{Decoder, Selector, Spread, Type, enforce_bytes, enforce_one_of, logic};
use crate::{Error, HiddenText, Scalar, Value};

const QUOTES: usize = 2;

pub struct Reader<'s, F> {
    scan: Scan<F>,
    selector: &'s mut Selector,
    strings: Option<Template>,
    numbers: Option<Template>,
    decimals: Option<Template>,
}

impl<'s, F: PrimeField> Reader<'s, F> {
    pub fn new(scan: Scan<F>, selector: &'s mut Selector) -> Self {
        Self { scan, selector, strings: None, numbers: None, decimals: None }
    }

    pub fn tally(&self, place: Place) -> Tally<F> {
        self.scan.tallies[place.0].clone()
    }

    pub fn selector(&mut self) -> &mut Selector {
        self.selector
    }

    /// The `count` bytes of text from `offset` on, as they are spelt.
    pub fn raw(&mut self, b: &mut Builder<F>, offset: &Lc<F>, count: usize) -> Vec<Lc<F>> {
        self.selector.peek(b, &self.scan.text, offset, count)
    }

    /// The tag in one [layer](super::Plan::separate_tags) at any offset.
    pub fn tag(&mut self, b: &mut Builder<F>, layer: usize, offset: &Lc<F>) -> Lc<F> {
        self.selector.peek(b, &self.scan.tags[layer], offset, 1).into_iter().sum()
    }

    /// **Relation.** The value is the scalar `value`: the same text, or the same literal. It is read
    /// through `window` bytes, which for text are whole chunks, and for a literal one more than it has.
    pub fn enforce_equal(
        &mut self,
        b: &mut Builder<F>,
        offset: &Lc<F>,
        value: &Value,
        window: usize,
    ) -> Result<(), Error> {
        match value {
            Value::Text(text) => self.string(b, offset, window).enforce_equal(b, text),
            Value::Null | Value::Boolean(_) | Value::Integer(_) | Value::Decimal(_) => {
                let literal = value.to_string();
                let bytes = self.raw(b, offset, window);
                enforce_bytes(b, "literal", &1.into(), &bytes, literal.as_bytes());
                let ends = b",]} \t\r\n".map(|c| vec![&bytes[literal.len()] - i64::from(c)]);
                enforce_one_of(b, "literal ends", ends.to_vec());
            }
            _ => {
                return Err(Error::damaged_presentation(
                    "it reveals a value that JSON cannot hold",
                ));
            }
        }
        Ok(())
    }

    /// **Relation.** If the flag `guard` is set, the value is null, a boolean, a number or a string
    /// within the [`window`], and is the result. If not, that is null. With no `capacity` it is no string.
    pub fn scalar(
        &mut self,
        b: &mut Builder<F>,
        guard: &Lc<F>,
        offset: &Lc<F>,
        capacity: usize,
    ) -> Scalar<F> {
        let raw = self.raw(b, offset, window(capacity));
        let [is_text, is_true, is_false, is_null] = logic(b, |l| {
            let mut first = Decoder::new(l.bits("first byte", &raw[0], 8));
            b"\"tfn".map(|c| first.is(l, ("first byte", guard), c))
        });
        let is_number = guard - &is_text - &is_true - &is_false - is_null;
        let [floor, has_fraction] = self.call_decimal(b, &is_number, &raw[..=NUMBER_CHARS]);

        let text = if capacity == 0 {
            b.enforce_equal("is no string", &is_text, 0);
            HiddenText::new(Vec::new(), Lc::zero())
        } else {
            // Anything else is read as the empty string.
            let quote = (-&is_text + 1) * i64::from(b'"');
            let empty = [quote.clone(), quote].into_iter().chain(std::iter::repeat(Lc::zero()));
            let window: Vec<_> = logic(b, |l| {
                let byte =
                    |(own, other)| l.gate("string byte", Size::Small(8), [own, &is_text, &other]);
                raw.iter().zip(empty).map(byte).collect()
            });
            self.spread(b, &window).gather(b, window.len() - QUOTES)
        };
        let code = (&is_true + is_false) * Type::Boolean as i64
            + (is_number - &has_fraction) * Type::Integer as i64
            + has_fraction * Type::Fraction as i64
            + is_text * Type::Text as i64;
        Scalar { code, number: floor + is_true, text }
    }

    /// **Relation.** The value is a string within `window`, and the result is its content.
    pub fn text(&mut self, b: &mut Builder<F>, offset: &Lc<F>, window: usize) -> HiddenText<F> {
        self.string(b, offset, window).gather(b, window - QUOTES)
    }

    /// **Relation.** If the flag `guard` is set, the value is a number. The results are its floor and
    /// whether it lies above that, or zeros if the flag is not set.
    pub fn decimal(&mut self, b: &mut Builder<F>, guard: &Lc<F>, offset: &Lc<F>) -> [Lc<F>; 2] {
        let bytes = self.raw(b, offset, NUMBER_CHARS + 1);
        self.call_decimal(b, guard, &bytes)
    }

    /// As [`decimal`](Self::decimal), but with no exponent, and rounded towards zero.
    pub fn number(&mut self, b: &mut Builder<F>, guard: &Lc<F>, offset: &Lc<F>) -> [Lc<F>; 2] {
        let inputs = [vec![guard.clone()], self.raw(b, offset, NUMBER_CHARS + 1)].concat();
        let template = *self.numbers.get_or_insert_with(|| b.template("number", number::template));
        let outputs = b.call(template, &inputs);
        [outputs[0].into(), outputs[1].into()]
    }

    fn call_decimal(&mut self, b: &mut Builder<F>, guard: &Lc<F>, bytes: &[Lc<F>]) -> [Lc<F>; 2] {
        let template =
            *self.decimals.get_or_insert_with(|| b.template("number", decimal::template));
        let outputs = b.call(template, &[std::slice::from_ref(guard), bytes].concat());
        [outputs[0].into(), outputs[1].into()]
    }

    fn string(&mut self, b: &mut Builder<F>, offset: &Lc<F>, window: usize) -> Spread<F> {
        let window = self.raw(b, offset, window);
        self.spread(b, &window)
    }

    fn spread(&mut self, b: &mut Builder<F>, window: &[Lc<F>]) -> Spread<F> {
        let template = *self.strings.get_or_insert_with(|| b.template("string", string::template));
        string::read(b, template, window)
    }
}

/// The longest spelling, quotes included, that [`Reader::scalar`] reads. Any number fits.
pub fn window(capacity: usize) -> usize {
    (capacity + QUOTES).next_multiple_of(STRING_CHUNK)
}
