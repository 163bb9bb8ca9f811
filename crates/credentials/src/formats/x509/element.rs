//! DER outside the circuit. Unlike `der`, it keeps every offset, and reads no content that the circuit
//! does not, so it refuses no certificate for a field that nobody asked about.

use super::tag;
use crate::Error;

/// One tag, length and content, and where they lie.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub(super) offset: usize,
    pub(super) tag: u8,
    pub(super) whole: &'a [u8],
    pub(super) content: &'a [u8],
}

impl<'a> Element<'a> {
    /// The elements in the content.
    pub(super) fn inside(self) -> Elements<'a> {
        Elements { offset: self.offset + self.whole.len() - self.content.len(), rest: self.content }
    }
}

/// Elements that follow one another.
pub(super) struct Elements<'a> {
    offset: usize,
    rest: &'a [u8],
}

impl<'a> Elements<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { offset: 0, rest: bytes }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// The next element, which `what` names in an error.
    pub(super) fn any(&mut self, what: &str) -> Result<Element<'a>, Error> {
        let (tag, header, length) = match *self.rest {
            [tag, ..] if tag & 0x1f == 0x1f => return Err(malformed(what)),
            [tag, length @ 0..=0x7f, ..] => (tag, 2, length.into()),
            [tag::OID, ..] => return Err(malformed(what)),
            [tag, 0x81, length @ 0x80..=0xff, ..] => (tag, 3, length.into()),
            [tag, 0x82, high @ 1..=0xff, low, ..] => {
                (tag, 4, u32::from_be_bytes([0, 0, high, low]))
            }
            // Only a CRL may be so long.
            [tag, 0x83, top @ 1..=0xff, high, low, ..] => {
                (tag, 5, u32::from_be_bytes([0, top, high, low]))
            }
            _ => return Err(malformed(what)),
        };
        let whole = self.rest.split_off(..header + length as usize);
        let whole = whole.ok_or_else(|| malformed(what))?;
        let element = Element { offset: self.offset, tag, whole, content: &whole[header..] };
        self.offset += whole.len();
        Ok(element)
    }

    /// The next element, if it has this tag.
    pub(super) fn optional(&mut self, tag: u8, what: &str) -> Result<Option<Element<'a>>, Error> {
        (self.rest.first() == Some(&tag)).then(|| self.any(what)).transpose()
    }

    /// The next element, which must have this tag.
    pub(super) fn take(&mut self, tag: u8, what: &str) -> Result<Element<'a>, Error> {
        self.optional(tag, what)?.ok_or_else(|| malformed(what))
    }

    /// As [`take`](Self::take), and nothing may follow.
    pub(super) fn last(mut self, tag: u8, what: &str) -> Result<Element<'a>, Error> {
        let element = self.take(tag, what)?;
        self.finish(what).map(|()| element)
    }

    pub(super) fn finish(self, what: &str) -> Result<(), Error> {
        if self.is_empty() { Ok(()) } else { Err(malformed(what)) }
    }
}

pub(super) fn malformed(what: &str) -> Error {
    Error::unreadable(format!("this is not a valid X.509 certificate: its {what} is malformed"))
}
