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
    /// The size class of a string's spelling, quotes included.
    longest_string: usize,
    strings: Option<Template>,
    numbers: Option<Template>,
    read_bytes: usize,
    read_rows: usize,
}

impl<'s, F: PrimeField> Reader<'s, F> {
    pub(crate) fn new(scan: Scan<F>, selector: &'s mut Selector, longest_string: usize) -> Self {
        let (strings, numbers, read_bytes, read_rows) = Default::default();
        Self { scan, selector, longest_string, strings, numbers, read_bytes, read_rows }
    }

    pub(crate) fn tally(&self, place: Place) -> Tally<F> {
        self.scan.tallies[place.0].clone()
    }

    pub(crate) fn selector(&mut self) -> &mut Selector {
        self.selector
    }

    /// The `count` bytes of text from `offset` on, as they are spelt.
    pub(crate) fn raw(
        &mut self,
        b: &mut Builder<F>,
        offset: &Lc<F>,
        count: usize,
    ) -> Result<Vec<Lc<F>>, Error> {
        self.spend(count)?;
        Ok(self.selector.peek(b, &self.scan.text, offset, count))
    }

    /// The tag at any offset.
    pub(crate) fn tag(&mut self, b: &mut Builder<F>, offset: &Lc<F>) -> Result<Lc<F>, Error> {
        self.spend(1)?;
        Ok(self.selector.peek(b, &self.scan.tags, offset, 1).into_iter().sum())
    }

    /// **Relation.** The value is the scalar `value`: the same text, or the same literal.
    pub(crate) fn enforce_equal(
        &mut self,
        b: &mut Builder<F>,
        offset: &Lc<F>,
        value: &Value,
    ) -> Result<(), Error> {
        match value {
            Value::Text(text) => {
                let longest = (LONGEST_ESCAPE * text.len() + 2).next_multiple_of(STRING_CHUNK);
                if text.len() > self.longest_string {
                    return Err(Error::damaged("a string is longer than its size class"));
                }
                self.string(b, offset, longest.min(self.longest_string))?.enforce_equal(b, text);
            }
            Value::Null | Value::Boolean(_) | Value::Integer(_) | Value::Decimal(_) => {
                let literal = value.to_string();
                let bytes = self.raw(b, offset, literal.len() + 1)?;
                enforce_bytes(b, "literal", &1.into(), &bytes, literal.as_bytes());
                let ends = b",]} \t\r\n".map(|c| vec![&bytes[literal.len()] - i64::from(c)]);
                enforce_one_of(b, "literal ends", ends.to_vec());
            }
            _ => return Err(Error::damaged("it reveals a value that JSON cannot hold")),
        }
        Ok(())
    }

    /// **Relation.** The value is of this kind, and is the result.
    pub(crate) fn hidden(
        &mut self,
        b: &mut Builder<F>,
        offset: &Lc<F>,
        kind: Kind,
    ) -> Result<Hidden<F>, Error> {
        Ok(match kind {
            Kind::Text => Hidden::Text(self.string(b, offset, self.longest_string)?.gather(b)),
            Kind::Integer => {
                let [whole, has_fraction] = self.number(b, &1.into(), offset)?;
                b.enforce_equal("is an integer", has_fraction, 0);
                Hidden::Integer(whole)
            }
            Kind::Boolean => {
                let first: Lc<F> = self.raw(b, offset, 1)?.into_iter().sum();
                let (is_true, [no, yes]) = (b.bit("is true"), [b'f', b't'].map(i64::from));
                b.enforce_equal("is a boolean", &first, is_true * (yes - no) + no);
                b.hint(move |frame| {
                    frame.set_bit(is_true, frame.eval(&first).to_int() == Some(yes))
                });
                Hidden::Boolean(is_true.into())
            }
        })
    }

    /// **Relation.** If the flag `guard` is set, the value is a number without an exponent. The
    /// results are its whole part and whether it has a fraction, or zeros if the flag is not set.
    pub(crate) fn number(
        &mut self,
        b: &mut Builder<F>,
        guard: &Lc<F>,
        offset: &Lc<F>,
    ) -> Result<[Lc<F>; 2], Error> {
        let mut inputs = self.raw(b, offset, NUMBER_CHARS + 1)?;
        inputs.insert(0, guard.clone());
        let template = *self.numbers.get_or_insert_with(|| b.template("number", number::template));
        let outputs = b.call(template, &inputs);
        Ok([outputs[0].into(), outputs[1].into()])
    }

    fn string(
        &mut self,
        b: &mut Builder<F>,
        offset: &Lc<F>,
        window: usize,
    ) -> Result<Spread<F>, Error> {
        let window = self.raw(b, offset, window)?;
        let template = *self.strings.get_or_insert_with(|| b.template("string", string::template));
        Ok(Spread::read(b, template, &window))
    }

    /// Accounts for a read before it is made, which bounds what a presentation can make us build.
    fn spend(&mut self, count: usize) -> Result<(), Error> {
        self.read_bytes += count;
        self.read_rows += Selector::rows(&self.scan.text, count);
        require_at_most("the size of the values read", self.read_bytes, MAX_READ_BYTES)?;
        require_at_most(
            "the size of the values read, times the credential's",
            self.read_rows,
            MAX_READ_ROWS,
        )
    }
}
