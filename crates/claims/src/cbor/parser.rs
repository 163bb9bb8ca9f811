//! Heads, strings and members of maps at hidden offsets.
//!
//! An offset is *proved* if it is known to be an item's head: the first byte is, so is the end of
//! a head or string at a proved offset, and so is a key that [`Parser::member`] accepts. Reading
//! anywhere else means nothing.

use std::rc::Rc;

use ark_ff::PrimeField;
use heirloom_circuits::Message;
use heirloom_r1cs::{Builder, Lc, Size, Value};

use super::Major;
use super::head::{Head, MAX_WIDTH, big_endian};
use super::index::{Index, Machines, Place};
use super::plain::integer_head;
use super::walk::COUNT_BITS;
use crate::Context;
use crate::gadgets::{Buffer, enforce_at_most, gaps, logic};

/// A string longer than this must begin within this many bytes, which keeps its cost linear.
pub const LONG_STRING: usize = 4096;

/// A key of a map.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Text(&'a str),
    Integer(i128),
}

impl<'a> From<&'a str> for Key<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl From<i128> for Key<'_> {
    fn from(integer: i128) -> Self {
        Self::Integer(integer)
    }
}

impl Key<'_> {
    fn content(&self) -> &[u8] {
        if let Self::Text(text) = self { text.as_bytes() } else { &[] }
    }
}

/// A message that holds well-formed CBOR. The caller hashes it, which proves its bytes below 256.
pub struct Source<F> {
    pub message: Message<F>,
    /// The bytes after [`MAX_WIDTH`] zeros, so that as many can be read before any head's end.
    buffer: Buffer<F>,
}

impl<F: PrimeField> Source<F> {
    pub fn new(b: &mut Builder<F>, message: &Message<F>) -> Self {
        let buffer = Buffer::of_message(b, &message.with_prefix(vec![Lc::zero(); MAX_WIDTH]));
        Self { message: message.clone(), buffer }
    }
}

/// A head and the bytes after it.
pub struct Token<F> {
    pub head: Head<F>,
    pub argument: Lc<F>,
    /// As many bytes as were asked for, wherever the item ends.
    pub bytes: Vec<Lc<F>>,
    /// The offset of the next head: past a string's content, or at a container's first item.
    pub end: Lc<F>,
}

impl<F: PrimeField> Token<F> {
    /// **Relation.** The item is of this type.
    pub fn require(&self, b: &mut Builder<F>, major: Major) {
        b.enforce_equal("type", &self.head.major, major as i64);
    }

    /// Combinations that are all zero exactly when the item has this head and starts with `content`.
    pub fn gaps(&self, (major, argument): (Major, u64), content: &[u8]) -> Vec<Lc<F>> {
        let argument = Value::from_bigint(&argument.into());
        let head = [&self.head.major - major as i64, &self.argument - argument];
        head.into_iter().chain(gaps(&self.bytes, content)).collect()
    }

    /// The [`gaps`](Self::gaps) for each key that has this name: text, and perhaps an integer.
    pub fn named(&self, name: &str) -> Vec<Vec<Lc<F>>> {
        let text = self.gaps((Major::Text, name.len() as u64), name.as_bytes());
        [text].into_iter().chain(integer_head(name).map(|head| self.gaps(head, &[]))).collect()
    }

    /// **Relation.** The item has this head.
    pub fn require_head(&self, b: &mut Builder<F>, major: Major, argument: u64) {
        self.gaps((major, argument), &[])
            .into_iter()
            .for_each(|gap| b.enforce_equal("head", gap, 0));
    }

    /// **Relation.** The item is `constant`.
    fn require_constant(&self, b: &mut Builder<F>, name: &'static str, constant: Key<'_>) {
        let head = match constant {
            Key::Text(text) => Some((Major::Text, text.len() as u64)),
            Key::Integer(integer) => Major::of_integer(integer),
        };
        let gaps = head.map_or(vec![1.into()], |head| self.gaps(head, constant.content()));
        gaps.into_iter().for_each(|gap| b.enforce_equal(name, gap, 0));
    }
}

/// The value of a member, or an outermost map: whatever further members are looked for in.
pub struct Map<'s, F> {
    pub source: &'s Source<F>,
    index: Rc<Index<F>>,
    /// The level of its members.
    level: usize,
    /// At level 0 its number of items. Below, the ordinal of the key that it belongs to.
    anchor: Lc<F>,
    /// Its proved offset.
    pub offset: Lc<F>,
}

/// Reads the messages of one circuit.
pub struct Parser<'c, F> {
    pub cx: &'c mut Context<F>,
    machines: Machines,
}

impl<'c, F: PrimeField> Parser<'c, F> {
    pub fn new(cx: &'c mut Context<F>) -> Self {
        Self { cx, machines: Machines::default() }
    }

    /// The caller proves that `at` is in the message.
    pub fn byte(&mut self, b: &mut Builder<F>, source: &Source<F>, at: &Lc<F>) -> Lc<F> {
        self.cx.selector.peek(b, &source.buffer, &(at + MAX_WIDTH as i64), 1).remove(0)
    }

    pub fn head(&mut self, b: &mut Builder<F>, source: &Source<F>, at: &Lc<F>) -> Head<F> {
        let first = self.byte(b, source, at);
        logic(b, |l| {
            let bits = l.bits("first byte", &first, 8);
            Head::decode(l, &bits)
        })
    }

    /// **Relation.** The item at `at` is of this type. The result is the offset after its head.
    pub fn enter(
        &mut self,
        b: &mut Builder<F>,
        source: &Source<F>,
        at: &Lc<F>,
        major: Major,
    ) -> Lc<F> {
        let head = self.head(b, source, at);
        b.enforce_equal("type", &head.major, major as i64);
        at + head.width() + 1
    }

    /// **Relation.** The result is the head at `at` with `count` bytes, and it ends in the message.
    pub fn token(
        &mut self,
        b: &mut Builder<F>,
        source: &Source<F>,
        at: &Lc<F>,
        count: usize,
    ) -> Token<F> {
        let head = self.head(b, source, at);
        let content = at + head.width() + 1;
        let near = (count > LONG_STRING).then(|| source.buffer.starting_by(LONG_STRING));
        let buffer = near.as_ref().unwrap_or(&source.buffer);
        let mut digits = self.cx.selector.peek(b, buffer, &content, MAX_WIDTH + count);
        let bytes = digits.split_off(MAX_WIDTH);

        let argument = b.witness("argument", Size::Full);
        let cases = head.cases(|width| big_endian(&digits[MAX_WIDTH - width..]));
        cases.iter().for_each(|(flag, value)| b.enforce("argument", argument - value, flag, 0));
        b.hint(move |frame| {
            let terms = cases.iter().map(|(flag, value)| frame.eval(flag) * frame.eval(value));
            frame.set(argument, terms.fold(Value::from(0), |sum, term| sum + term));
        });

        let end = content + b.product("length", Size::Small(16), argument, &head.is_string);
        enforce_at_most(b, "within the length", &end, source.message.length(), COUNT_BITS);
        Token { head, argument: argument.into(), bytes, end }
    }

    /// **Relation.** The item at `at` is `constant`. The result is the offset after it.
    pub fn constant<'k>(
        &mut self,
        b: &mut Builder<F>,
        source: &Source<F>,
        at: &Lc<F>,
        constant: impl Into<Key<'k>>,
    ) -> Lc<F> {
        let constant = constant.into();
        let token = self.token(b, source, at, constant.content().len());
        token.require_constant(b, "equals", constant);
        token.end
    }

    /// **Relation.** The item at `at` is a string of this type, and the result is all `count` of
    /// its bytes.
    pub fn string(
        &mut self,
        b: &mut Builder<F>,
        source: &Source<F>,
        at: &Lc<F>,
        (major, count): (Major, usize),
    ) -> Vec<Lc<F>> {
        let token = self.token(b, source, at, count);
        token.require_head(b, major, count as u64);
        token.bytes
    }

    /// **Relation.** The item at `at` is a map, in which members can be found `levels` deep.
    ///
    /// **Left to the caller.** That all bytes from `at` to the message's end are well formed.
    pub fn map<'s>(
        &mut self,
        b: &mut Builder<F>,
        source: &'s Source<F>,
        at: &Lc<F>,
        levels: usize,
    ) -> Map<'s, F> {
        let token = self.token(b, source, at, 0);
        token.require(b, Major::Map);
        let index = self.machines.index(b, source.message.bytes(), &token.end, levels).into();
        Map { source, index, level: 0, anchor: token.argument * 2, offset: at.clone() }
    }

    /// **Relation.** The item at `at` is an array, and the results are the proved offset of the
    /// element that the witness `name` points to, and its index.
    pub fn element(
        &mut self,
        b: &mut Builder<F>,
        source: &Source<F>,
        at: &Lc<F>,
        name: &'static str,
    ) -> [Lc<F>; 2] {
        let token = self.token(b, source, at, 0);
        token.require(b, Major::Array);
        let index = self.machines.index(b, source.message.bytes(), &token.end, 1);
        let offset = self.cx.witness.number(b, name);
        let place = self.machines.locate(b, &index, &offset).remove(0);
        b.enforce_equal("is an element", place.is_head, 1);
        enforce_at_most(b, "in its array", &place.ordinal + 1, token.argument, COUNT_BITS);
        [offset, place.ordinal]
    }

    /// **Relation.** `map` is a map with `key` at the offset that the witness `name` gives. The
    /// result is that key's value.
    pub fn member<'s, 'k>(
        &mut self,
        b: &mut Builder<F>,
        map: &Map<'s, F>,
        name: &'static str,
        key: impl Into<Key<'k>>,
    ) -> Map<'s, F> {
        let key = key.into();
        b.scope(name, |b| {
            let (token, value) = self.any_member(b, map, name, key.content().len());
            token.require_constant(b, "is the key", key);
            value
        })
    }

    /// As [`member`](Self::member), but returns the key with `count` bytes.
    ///
    /// **Left to the caller.** That the key is an integer or a string.
    pub fn any_member<'s>(
        &mut self,
        b: &mut Builder<F>,
        map: &Map<'s, F>,
        name: &'static str,
        count: usize,
    ) -> (Token<F>, Map<'s, F>) {
        let at = self.cx.witness.number(b, name);
        let places = self.machines.locate(b, &map.index, &at);
        let Place { is_head, ordinal, is_odd } = &places[map.level];
        b.enforce_equal("is at its level", is_head, 1);
        // Only maps have items in a level, so keys and values alternate throughout it.
        b.enforce_equal("is no value", is_odd, 0);
        match map.level.checked_sub(1) {
            None => enforce_at_most(b, "in its map", ordinal + 1, &map.anchor, COUNT_BITS),
            // One level up, the map's key and the map's own head are the last two heads.
            Some(above) => b.enforce_equal("in its map", &places[above].ordinal, &map.anchor + 2),
        }
        let key = self.token(b, map.source, &at, count);
        let (index, anchor, offset) = (map.index.clone(), ordinal.clone(), key.end.clone());
        (key, Map { source: map.source, index, level: map.level + 1, anchor, offset })
    }
}
