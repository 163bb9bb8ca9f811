//! DER elements at hidden offsets.
//!
//! An offset is *proved* if an element is known to begin there: the first byte is, so are the
//! start of a constructed element's content and the end of any element, and so is what a
//! [walk](super::walk) finds. Reading anywhere else means nothing.

use ark_ff::PrimeField;
use heirloom_circuits::Message;
use heirloom_r1cs::{Builder, Lc, Size};

use super::advice;
use crate::context::Context;
use crate::gadgets::{Buffer, Logic, enforce_at_most, logic};

/// Enough for any offset or length.
pub(super) const OFFSET_BITS: usize = 17;
pub(super) const OFFSET: Size = Size::Small(OFFSET_BITS as u8);

/// The bytes from `start` up to `end`.
#[derive(Clone)]
pub(super) struct Span<F> {
    pub(super) start: Lc<F>,
    pub(super) end: Lc<F>,
}

impl<F: PrimeField> Span<F> {
    pub(super) fn length(&self) -> Lc<F> {
        (&self.end - &self.start).merged()
    }

    /// **Relation.** Nothing is left.
    pub(super) fn finish(self, b: &mut Builder<F>) {
        b.enforce_equal("nothing follows", self.start, self.end);
    }
}

/// **Relation.** If `guard` is set, `byte`, which has these `bits`, begins a length of at most two
/// further bytes. The flags say whether it has any, and whether it has two.
pub(super) fn length_form<F: PrimeField>(
    l: &mut Logic<'_, F>,
    guard: &Lc<F>,
    byte: &Lc<F>,
    bits: &[Lc<F>],
) -> [Lc<F>; 2] {
    let is_long = l.and("long length", guard, &bits[7]);
    l.b.enforce("length form", byte - 0x81 - &bits[1], &is_long, 0);
    let has_two = l.and("two length bytes", &is_long, &bits[1]);
    [is_long, has_two]
}

/// Reads one message. The caller hashes it, which proves its bytes below 256.
pub(super) struct Reader<'c, F> {
    pub(super) cx: &'c mut Context<F>,
    pub(super) message: Message<F>,
    pub(super) buffer: Buffer<F>,
}

impl<'c, F: PrimeField> Reader<'c, F> {
    pub(super) fn new(b: &mut Builder<F>, cx: &'c mut Context<F>, capacity: usize) -> Self {
        let message = cx.advice.message(b, advice::SIGNED, capacity);
        Self { cx, buffer: Buffer::of_message(b, &message), message }
    }

    /// The `count` bytes from `offset` on. The caller proves that those it uses are in the message.
    pub(super) fn peek(&mut self, b: &mut Builder<F>, offset: &Lc<F>, count: usize) -> Vec<Lc<F>> {
        self.cx.selector.peek(b, &self.buffer, offset, count)
    }

    /// **Relation.** `rest` begins with an element that ends within it, and the result is its tag
    /// and its content. `rest` moves past it.
    ///
    /// **Left to the caller.** That `rest` starts at a proved offset, and that the tag is one byte.
    pub(super) fn any(&mut self, b: &mut Builder<F>, rest: &mut Span<F>) -> (Lc<F>, Span<F>) {
        let bytes = self.peek(b, &rest.start, 4);
        let content = logic(b, |l| {
            let bits = l.bits("length", &bytes[1], 8);
            let [is_long, has_two] = length_form(l, &1.into(), &bytes[1], &bits);
            let start = (&rest.start + 2 + &is_long + &has_two).merged();
            let near =
                l.gate("end", OFFSET, [&(&bytes[2] - &bytes[1]), &is_long, &(&start + &bytes[1])]);
            let end = l.gate("end", OFFSET, [&(&bytes[2] * 255 + &bytes[3]), &has_two, &near]);
            Span { start, end }
        });
        enforce_at_most(b, "ends in its parent", &content.end, &rest.end, OFFSET_BITS);
        rest.start = content.end.clone();
        (bytes[0].clone(), content)
    }

    /// As [`any`](Self::any), for an element that must have this tag.
    pub(super) fn take(
        &mut self,
        b: &mut Builder<F>,
        rest: &mut Span<F>,
        name: &'static str,
        tag: u8,
    ) -> Span<F> {
        b.scope(name, |b| {
            let (own, content) = self.any(b, rest);
            b.enforce_equal("tag", own, i64::from(tag));
            content
        })
    }

    /// As [`take`](Self::take), and nothing may follow.
    pub(super) fn last(
        &mut self,
        b: &mut Builder<F>,
        mut rest: Span<F>,
        name: &'static str,
        tag: u8,
    ) -> Span<F> {
        let content = self.take(b, &mut rest, name, tag);
        b.scope(name, |b| rest.finish(b));
        content
    }

    /// **Relation.** `rest` stays as it is, or moves past an element that has this tag.
    ///
    /// **Left to the caller.** To require another tag next, which leaves the prover no choice.
    pub(super) fn skip(
        &mut self,
        b: &mut Builder<F>,
        rest: &mut Span<F>,
        name: &'static str,
        tag: u8,
    ) {
        b.scope(name, |b| {
            let is_present = self.cx.advice.number(b, advice::PRESENT);
            b.enforce("is a flag", &is_present, &is_present, &is_present);
            let (own, content) = self.any(b, &mut rest.clone());
            b.enforce("tag", own - i64::from(tag), &is_present, 0);
            let size = content.end - &rest.start;
            rest.start += b.product("skipped", OFFSET, size, is_present);
        });
    }
}
