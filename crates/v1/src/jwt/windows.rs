//! Reading hidden values, and the bytes that each read takes.

use ark_ff::PrimeField;
use heirloom_claims::gadgets::Selector;
use heirloom_claims::json::{NUMBER_CHARS, Reader, STRING_CHUNK};
use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Hidden, Kind, Value};
use heirloom_core::Error;
use heirloom_r1cs::{Builder, Lc};

/// The most bytes that one byte of a string can be spelt with.
const LONGEST_ESCAPE: usize = 6;
/// Limits on all reads together: their bytes, and the rows that select them.
const MAX_READ_BYTES: usize = 32 * 1024;
const MAX_READ_ROWS: usize = 1 << 19;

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
            _ => 1,
        }
    }

    /// Refuses to read these `windows` from a text of `capacity` bytes, if that takes too much.
    pub(crate) fn require_within_limits(windows: &[usize], capacity: usize) -> Result<(), Error> {
        require_at_most("the size of the values read", windows.iter().sum(), MAX_READ_BYTES)?;
        let rows = windows.iter().map(|&window| Selector::rows(capacity, window)).sum();
        require_at_most("the size of the values read, times the credential's", rows, MAX_READ_ROWS)
    }

    /// **Relation.** The value at `offset` is the scalar `value`.
    pub(crate) fn enforce_equal<F: PrimeField>(
        self,
        b: &mut Builder<F>,
        reader: &mut Reader<'_, F>,
        offset: &Lc<F>,
        value: &Value,
    ) -> Result<(), Error> {
        if value.as_str().is_some_and(|text| text.len() > self.longest_string) {
            return Err(Error::damaged_presentation("a string is longer than its size class"));
        }
        reader.enforce_equal(b, offset, value, self.of_value(value))
    }

    /// **Relation.** The value is of this kind, and is the result.
    pub(crate) fn hidden<F: PrimeField>(
        self,
        b: &mut Builder<F>,
        reader: &mut Reader<'_, F>,
        offset: &Lc<F>,
        kind: Kind,
    ) -> Hidden<F> {
        let window = self.of_kind(kind);
        match kind {
            Kind::Text => Hidden::Text(reader.text(b, offset, window)),
            Kind::Integer => {
                let [whole, has_fraction] = reader.number(b, &1.into(), offset);
                b.enforce_equal("is an integer", has_fraction, 0);
                Hidden::Integer(whole)
            }
            _ => {
                let first: Lc<F> = reader.raw(b, offset, window).into_iter().sum();
                let (is_true, [no, yes]) = (b.bit("is true"), [b'f', b't'].map(i64::from));
                b.enforce_equal("is a boolean", &first, is_true * (yes - no) + no);
                b.hint(move |frame| {
                    frame.set_bit(is_true, frame.eval(&first).to_int() == Some(yes))
                });
                Hidden::Boolean(is_true.into())
            }
        }
    }
}
