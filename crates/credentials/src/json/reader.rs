//! Reading values out of a scanned text.
//!
//! Each method leaves to its caller that a value starts at the offset, as the scanner's offsets
//! and tags prove. A text is complete, so such a value lies wholly within it.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Template};

use super::scanner::Scan;
use super::string::{self, STRING_CHUNK, Spread};
use super::{NUMBER_CHARS, Place, Tally, number};
use crate::gadgets::{Selector, enforce_bytes, enforce_one_of};
use crate::limits::require_at_most;
use crate::{Error, Hidden, Kind, Value};

/// The most bytes that one byte of a string can be spelt with.
const LONGEST_ESCAPE: usize = 6;
/// Limits on all reads together: their bytes, and the rows that select them.
const MAX_READ_BYTES: usize = 32 * 1024;
const MAX_READ_ROWS: usize = 1 << 19;

pub(crate) struct Reader<'s, F> {
    scan: Scan<F>,
    selector: &'s mut Selector,
    windows: Windows,
    strings: Option<Template>,
    numbers: Option<Template>,
}

impl<'s, F: PrimeField> Reader<'s, F> {
    pub(crate) fn new(scan: Scan<F>, selector: &'s mut Selector, windows: Windows) -> Self {
        Self { scan, selector, windows, strings: None, numbers: None }
    }

    pub(crate) fn tally(&self, place: Place) -> Tally<F> {
        self.scan.tallies[place.0].clone()
    }

    pub(crate) fn selector(&mut self) -> &mut Selector {
        self.selector
    }

    /// The `count` bytes of text from `offset` on, as they are spelt.
    pub(crate) fn raw(&mut self, b: &mut Builder<F>, offset: &Lc<F>, count: usize) -> Vec<Lc<F>> {
        self.selector.peek(b, &self.scan.text, offset, count)
    }

    /// The tag at any offset.
    pub(crate) fn tag(&mut self, b: &mut Builder<F>, offset: &Lc<F>) -> Lc<F> {
        self.selector.peek(b, &self.scan.tags, offset, 1).into_iter().sum()
    }

    /// **Relation.** The value is the scalar `value`: the same text, or the same literal.
    pub(crate) fn enforce_equal(
        &mut self,
        b: &mut Builder<F>,
        offset: &Lc<F>,
        value: &Value,
    ) -> Result<(), Error> {
        let window = self.windows.of_value(value);
        match value {
            Value::Text(text) => {
                if text.len() > self.windows.longest_string {
                    return Err(crate::error::damaged("a string is longer than its size class"));
                }
                self.string(b, offset, window).enforce_equal(b, text);
            }
            Value::Null | Value::Boolean(_) | Value::Integer(_) | Value::Decimal(_) => {
                let literal = value.to_string();
                let bytes = self.raw(b, offset, window);
                enforce_bytes(b, "literal", &1.into(), &bytes, literal.as_bytes());
                let ends = b",]} \t\r\n".map(|c| vec![&bytes[literal.len()] - i64::from(c)]);
                enforce_one_of(b, "literal ends", ends.to_vec());
            }
            _ => return Err(crate::error::damaged("it reveals a value that JSON cannot hold")),
        }
        Ok(())
    }

    /// **Relation.** The value is of this kind, and is the result.
    pub(crate) fn hidden(&mut self, b: &mut Builder<F>, offset: &Lc<F>, kind: Kind) -> Hidden<F> {
        let window = self.windows.of_kind(kind);
        match kind {
            Kind::Text => Hidden::Text(self.string(b, offset, window).gather(b)),
            Kind::Integer => {
                let [whole, has_fraction] = self.number(b, &1.into(), offset);
                b.enforce_equal("is an integer", has_fraction, 0);
                Hidden::Integer(whole)
            }
            Kind::Boolean => {
                let first: Lc<F> = self.raw(b, offset, window).into_iter().sum();
                let (is_true, [no, yes]) = (b.bit("is true"), [b'f', b't'].map(i64::from));
                b.enforce_equal("is a boolean", &first, is_true * (yes - no) + no);
                b.hint(move |frame| {
                    frame.set_bit(is_true, frame.eval(&first).to_int() == Some(yes))
                });
                Hidden::Boolean(is_true.into())
            }
        }
    }

    /// **Relation.** If the flag `guard` is set, the value is a number without an exponent. The
    /// results are its whole part and whether it has a fraction, or zeros if the flag is not set.
    pub(crate) fn number(
        &mut self,
        b: &mut Builder<F>,
        guard: &Lc<F>,
        offset: &Lc<F>,
    ) -> [Lc<F>; 2] {
        let mut inputs = self.raw(b, offset, self.windows.of_kind(Kind::Integer));
        inputs.insert(0, guard.clone());
        let template = *self.numbers.get_or_insert_with(|| b.template("number", number::template));
        let outputs = b.call(template, &inputs);
        [outputs[0].into(), outputs[1].into()]
    }

    fn string(&mut self, b: &mut Builder<F>, offset: &Lc<F>, window: usize) -> Spread<F> {
        let window = self.raw(b, offset, window);
        let template = *self.strings.get_or_insert_with(|| b.template("string", string::template));
        Spread::read(b, template, &window)
    }
}

/// The bytes that reading takes, which are known before anything is built.
#[derive(Clone, Copy)]
pub(crate) struct Windows {
    /// The size class of a string's spelling, quotes included.
    pub(crate) longest_string: usize,
}

impl Windows {
    /// For comparing with this scalar.
    pub(crate) fn of_value(self, value: &Value) -> usize {
        match value {
            Value::Text(text) => (LONGEST_ESCAPE * text.len() + 2)
                .next_multiple_of(STRING_CHUNK)
                .min(self.longest_string),
            literal => literal.to_string().len() + 1,
        }
    }

    /// For a hidden value.
    pub(crate) fn of_kind(self, kind: Kind) -> usize {
        match kind {
            Kind::Text => self.longest_string,
            Kind::Integer => NUMBER_CHARS + 1,
            Kind::Boolean => 1,
        }
    }

    /// Refuses to read these `windows` from a text of `capacity` bytes, if that takes too much.
    pub(crate) fn require_within_limits(windows: &[usize], capacity: usize) -> Result<(), Error> {
        require_at_most("the size of the values read", windows.iter().sum(), MAX_READ_BYTES)?;
        let rows = windows.iter().map(|&window| Selector::rows(capacity, window)).sum();
        require_at_most("the size of the values read, times the credential's", rows, MAX_READ_ROWS)
    }
}
