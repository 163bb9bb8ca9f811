//! The canonical encoding of requests and summaries: every list and string follows its length.

use heirloom_claims::Value;
use heirloom_claims::limits::MAX_DEPTH;
use heirloom_core::Error;

#[derive(Default)]
pub(crate) struct Writer(Vec<u8>);

impl Writer {
    /// Writes a number in base 128, least significant digit first.
    pub(crate) fn number(&mut self, number: usize) -> &mut Self {
        let mut rest = number;
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.0.push(rest as u8);
        self
    }

    pub(crate) fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.number(bytes.as_ref().len()).0.extend_from_slice(bytes.as_ref());
        self
    }

    pub(crate) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        write: impl Fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        let items = items.into_iter();
        self.number(items.len());
        items.for_each(|item| _ = write(self, item));
        self
    }

    pub(crate) fn value(&mut self, value: &Value) -> &mut Self {
        match value {
            Value::Boolean(boolean) => self.number(1 + usize::from(*boolean)),
            Value::Integer(_) | Value::Decimal(_) => self.number(3).bytes(value.to_string()),
            Value::Text(text) => self.number(4).bytes(text),
            Value::Bytes(bytes) => self.number(5).bytes(bytes),
            Value::Array(elements) => self.number(6).list(elements, Self::value),
            Value::Object(members) => {
                self.number(7).list(members, |out, (key, value)| out.bytes(key).value(value))
            }
            _ => self.number(0),
        }
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        self.0
    }
}

/// Reads what a [`Writer`] wrote. Callers encode the result again to refuse other spellings.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    /// Reads a number below `2^28`.
    pub(crate) fn number(&mut self) -> Result<usize, Error> {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let digit = self.0.split_off_first().ok_or_else(cut_short)?;
            number |= usize::from(digit & 0x7f) << shift;
            if digit & 0x80 == 0 {
                return Ok(number);
            }
        }
        Err(Error::damaged_presentation("it states an impossible size"))
    }

    pub(crate) fn bytes(&mut self) -> Result<&'a [u8], Error> {
        let length = self.number()?;
        self.0.split_off(..length).ok_or_else(cut_short)
    }

    pub(crate) fn text(&mut self) -> Result<&'a str, Error> {
        std::str::from_utf8(self.bytes()?)
            .map_err(|_| Error::damaged_presentation("its text is not UTF-8"))
    }

    pub(crate) fn value(&mut self, depth: usize) -> Result<Value, Error> {
        let malformed = || Error::damaged_presentation("a value is malformed");
        let inner = |input: &mut Reader<'_>| input.value(depth + 1);
        Ok(match self.number()? {
            0 => Value::Null,
            tag @ (1 | 2) => Value::Boolean(tag == 2),
            3 => Value::number(self.text()?).ok_or_else(malformed)?,
            4 => self.text()?.into(),
            5 => Value::Bytes(self.bytes()?.to_vec()),
            6 if depth < MAX_DEPTH => Value::Array(self.list(inner)?),
            7 if depth < MAX_DEPTH => {
                Value::Object(self.list(|input| Ok((input.text()?.to_owned(), inner(input)?)))?)
            }
            _ => return Err(malformed()),
        })
    }

    /// Every item takes a byte or more, so a false count allocates no more than the input allows.
    pub(crate) fn list<T, C: FromIterator<T>>(
        &mut self,
        read: impl Fn(&mut Self) -> Result<T, Error>,
    ) -> Result<C, Error> {
        (0..self.number()?).map(|_| read(self)).collect()
    }
}

fn cut_short() -> Error {
    Error::damaged_presentation("it is cut short")
}
