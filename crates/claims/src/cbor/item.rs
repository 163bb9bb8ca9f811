//! A decoder that keeps every item's offset, which is what the circuit is told.
//!
//! The libraries give no offsets through embedded items, and take repeated keys.

use std::collections::HashSet;

use super::Key;
use crate::Error;
use crate::limits::{MAX_DEPTH, MAX_ITEMS, require_at_most};

/// Room for a value of the deepest nesting, with a tag at each level, inside a response.
const MAX_NESTING: usize = 2 * MAX_DEPTH + 8;
/// The tag of a byte string that holds CBOR.
pub const EMBEDDED: u64 = 24;

/// An item's major type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Major {
    Unsigned,
    Negative,
    Bytes,
    Text,
    Array,
    Map,
    Tag,
    Simple,
}

impl Major {
    fn of(first_byte: u8) -> Self {
        use Major::*;
        [Unsigned, Negative, Bytes, Text, Array, Map, Tag, Simple][usize::from(first_byte >> 5)]
    }

    /// The type and the argument of an integer, if CBOR has one for it.
    pub(super) fn of_integer(integer: i128) -> Option<(Self, u64)> {
        let (major, argument) =
            if integer < 0 { (Self::Negative, !integer) } else { (Self::Unsigned, integer) };
        Some((major, argument.try_into().ok()?))
    }
}

/// A well-formed item whose maps have no key twice.
pub struct Item<'a> {
    pub offset: usize,
    pub encoded: &'a [u8],
    pub(crate) major: Major,
    pub(crate) argument: u64,
    head_bytes: usize,
    /// An array's elements, a map's keys and values in turn, or a tag's one item.
    pub children: Vec<Item<'a>>,
}

impl<'a> Item<'a> {
    /// Decodes bytes that hold exactly one item.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::parse_at(bytes, 0)
    }

    fn parse_at(bytes: &'a [u8], offset: usize) -> Result<Self, Error> {
        let item = Self::first(bytes, offset, 0, &mut 0)?;
        if item.encoded.len() < bytes.len() {
            return Err(malformed("other bytes follow it"));
        }
        Ok(item)
    }

    fn first(
        bytes: &'a [u8],
        offset: usize,
        nesting: usize,
        seen: &mut usize,
    ) -> Result<Self, Error> {
        *seen += 1;
        require_at_most("the number of items in the CBOR", *seen, MAX_ITEMS)?;
        if nesting > MAX_NESTING {
            return Err(too_deep());
        }
        let cut_short = || malformed("it is cut short");
        let &first = bytes.first().ok_or_else(cut_short)?;
        let (major, info) = (Major::of(first), first & 31);
        let head_bytes = match (major, info) {
            (_, ..24) => 1,
            (_, 24..28) => 1 + (1 << (info - 24)),
            (Major::Bytes | Major::Text | Major::Array | Major::Map, 31) => {
                return Err(Error::unsupported(
                    "the CBOR has an indefinite length, which ISO/IEC 18013-5 does not allow",
                ));
            }
            _ => return Err(malformed("an item starts with a reserved byte")),
        };
        let argument = match bytes.get(1..head_bytes).ok_or_else(cut_short)? {
            [] => info.into(),
            digits => digits.iter().fold(0, |high, &low| high << 8 | u64::from(low)),
        };

        let count = usize::try_from(argument).unwrap_or(usize::MAX);
        let (mut end, items) = match major {
            Major::Bytes | Major::Text => (head_bytes.saturating_add(count), 0),
            Major::Array => (head_bytes, count),
            Major::Map => (head_bytes, count.saturating_mul(2)),
            Major::Tag => (head_bytes, 1),
            _ => (head_bytes, 0),
        };
        let mut children = Vec::new();
        for _ in 0..items {
            let child = Self::first(&bytes[end..], offset + end, nesting + 1, seen)?;
            end += child.encoded.len();
            children.push(child);
        }
        let encoded = bytes.get(..end).ok_or_else(cut_short)?;
        let item = Self { offset, encoded, major, argument, head_bytes, children };

        let mut keys = HashSet::new();
        if !item.members().all(|(key, _)| keys.insert((key.major, key.argument, key.content()))) {
            return Err(malformed("a map has the same key twice"));
        }
        Ok(item)
    }

    /// What follows the head.
    pub fn content(&self) -> &'a [u8] {
        &self.encoded[self.head_bytes..]
    }

    pub(super) fn content_offset(&self) -> usize {
        self.offset + self.head_bytes
    }

    pub fn as_bytes(&self) -> Option<&'a [u8]> {
        (self.major == Major::Bytes).then(|| self.content())
    }

    pub fn as_text(&self) -> Option<&'a str> {
        str::from_utf8(self.content()).ok().filter(|_| self.major == Major::Text)
    }

    pub fn as_integer(&self) -> Option<i128> {
        match self.major {
            Major::Unsigned => Some(self.argument.into()),
            Major::Negative => Some(!i128::from(self.argument)),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        matches!(self.encoded, [0xf4 | 0xf5]).then(|| self.encoded == [0xf5])
    }

    pub fn is_map(&self) -> bool {
        self.major == Major::Map
    }

    pub fn as_array(&self) -> Option<&[Self]> {
        (self.major == Major::Array).then_some(&self.children)
    }

    /// The item under this one's tag, or this one if it has none.
    pub fn untagged(&self) -> &Self {
        self.children.first().filter(|_| self.major == Major::Tag).unwrap_or(self)
    }

    /// The item that this byte string holds, with offsets that go on from this one's.
    pub fn wrapped(&self) -> Result<Self, Error> {
        let bytes = self.as_bytes().ok_or_else(|| malformed("a byte string is expected"))?;
        Self::parse_at(bytes, self.content_offset())
    }

    /// The item that is [wrapped](Self::wrapped) under tag 24.
    pub fn embedded(&self) -> Result<Self, Error> {
        if (self.major, self.argument) != (Major::Tag, EMBEDDED) {
            return Err(malformed("tag 24 is expected"));
        }
        self.untagged().wrapped()
    }

    /// A map's keys with their values. Anything else has none.
    pub fn members(&self) -> impl Iterator<Item = (&Self, &Self)> {
        let pairs = self.children.as_chunks().0.iter().filter(|_| self.major == Major::Map);
        pairs.map(|[key, value]| (key, value))
    }

    /// The key that equals `key`, with its value.
    pub fn member<'k>(&self, key: impl Into<Key<'k>>) -> Option<(&Self, &Self)> {
        let key = key.into();
        self.members().find(|(own, _)| match key {
            Key::Text(text) => own.as_text() == Some(text),
            Key::Integer(integer) => own.as_integer() == Some(integer),
        })
    }

    pub fn get<'k>(&self, key: impl Into<Key<'k>>) -> Option<&Self> {
        self.member(key).map(|(_, value)| value)
    }
}

/// Appends the shortest head that holds `argument`.
pub fn write_head(out: &mut Vec<u8>, major: Major, argument: u64) {
    let (info, digits) = match argument {
        ..24 => (argument as u8, 0),
        24..0x100 => (24, 1),
        0x100..0x1_0000 => (25, 2),
        0x1_0000..0x1_0000_0000 => (26, 4),
        _ => (27, 8),
    };
    out.push((major as u8) << 5 | info);
    out.extend(&argument.to_be_bytes()[8 - digits..]);
}

/// Appends a byte string or text.
pub fn write_string(out: &mut Vec<u8>, major: Major, content: &[u8]) {
    write_head(out, major, content.len() as u64);
    out.extend(content);
}

pub(super) fn too_deep() -> Error {
    Error::over_limit(format!("the CBOR nests deeper than the limit of {MAX_DEPTH}"))
}

pub(super) fn malformed(cause: &str) -> Error {
    Error::unreadable(format!("the CBOR is malformed: {cause}"))
}
