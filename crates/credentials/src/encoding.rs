//! The canonical encoding of requests and summaries: every list and string follows its length.

use crate::Error;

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
        write: impl Fn(T, &mut Self),
    ) -> &mut Self {
        let items = items.into_iter();
        self.number(items.len());
        items.for_each(|item| write(item, self));
        self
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
        Err(crate::error::damaged("it states an impossible size"))
    }

    pub(crate) fn bytes(&mut self) -> Result<&'a [u8], Error> {
        let length = self.number()?;
        self.0.split_off(..length).ok_or_else(cut_short)
    }

    pub(crate) fn text(&mut self) -> Result<&'a str, Error> {
        std::str::from_utf8(self.bytes()?)
            .map_err(|_| crate::error::damaged("its text is not UTF-8"))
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
    crate::error::damaged("it is cut short")
}
