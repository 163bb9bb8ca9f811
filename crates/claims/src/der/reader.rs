//! DER elements at hidden offsets.
//!
//! An offset is *proved* if an element is known to begin there: the first byte is, so are the
//! start of a constructed element's content and the end of any element, and so is what a
//! [walk](super::walk) finds. Reading anywhere else means nothing.

use ark_ff::PrimeField;
use heirloom_circuits::Message;
use heirloom_r1cs::{Builder, Lc, Size, Template};

use crate::Context;
use crate::gadgets::{Buffer, Logic, enforce_at_most, logic};

/// Enough for any offset or length.
pub const OFFSET_BITS: usize = 17;
pub const OFFSET: Size = Size::Small(OFFSET_BITS as u8);

/// The name of the witness that says whether an optional element is there.
pub const PRESENT: &str = "is present";

/// The bytes from `start` up to `end`.
#[derive(Clone)]
pub struct Span<F> {
    pub start: Lc<F>,
    pub end: Lc<F>,
}

impl<F: PrimeField> Span<F> {
    pub fn length(&self) -> Lc<F> {
        (&self.end - &self.start).merged()
    }

    /// **Relation.** Nothing is left.
    pub fn finish(self, b: &mut Builder<F>) {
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
pub struct Reader<'c, F> {
    pub cx: &'c mut Context<F>,
    pub message: Message<F>,
    pub buffer: Buffer<F>,
    pub(super) transcoder: Option<Template>,
}

impl<'c, F: PrimeField> Reader<'c, F> {
    pub fn new(b: &mut Builder<F>, cx: &'c mut Context<F>, message: Message<F>) -> Self {
        Self { cx, buffer: Buffer::of_message(b, &message), message, transcoder: None }
    }

    /// The `count` bytes from `offset` on. The caller proves that those it uses are in the message.
    pub fn peek(&mut self, b: &mut Builder<F>, offset: &Lc<F>, count: usize) -> Vec<Lc<F>> {
        self.cx.selector.peek(b, &self.buffer, offset, count)
    }

    /// **Relation.** `rest` begins with an element that ends within it, and the result is its tag
    /// and its content. `rest` moves past it.
    ///
    /// **Left to the caller.** That `rest` starts at a proved offset, and that the tag is one byte.
    pub fn any(&mut self, b: &mut Builder<F>, rest: &mut Span<F>) -> (Lc<F>, Span<F>) {
        self.any_if(b, &1.into(), rest)
    }

    /// As [`any`](Self::any) if the flag `guard` is set. If not, the tag is zero, the content is
    /// empty and `rest` stays.
    pub fn any_if(
        &mut self,
        b: &mut Builder<F>,
        guard: &Lc<F>,
        rest: &mut Span<F>,
    ) -> (Lc<F>, Span<F>) {
        let mut bytes = self.peek(b, &rest.start, 4);
        let content = logic(b, |l| {
            for byte in &mut bytes[..2] {
                *byte = l.gate("header", Size::Small(8), [byte, guard, &Lc::zero()]);
            }
            let bits = l.bits("length", &bytes[1], 8);
            let [is_long, has_two] = length_form(l, &1.into(), &bytes[1], &bits);
            let start = (&rest.start + guard * 2 + &is_long + &has_two).merged();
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
    pub fn take(
        &mut self,
        b: &mut Builder<F>,
        rest: &mut Span<F>,
        name: &'static str,
        tag: u8,
    ) -> Span<F> {
        self.take_if(b, &1.into(), rest, name, tag)
    }

    /// As [`take`](Self::take) if the flag `guard` is set. If not, the result is empty and `rest` stays.
    pub fn take_if(
        &mut self,
        b: &mut Builder<F>,
        guard: &Lc<F>,
        rest: &mut Span<F>,
        name: &'static str,
        tag: u8,
    ) -> Span<F> {
        b.scope(name, |b| {
            let (own, content) = self.any_if(b, guard, rest);
            b.enforce_equal("tag", own, guard * i64::from(tag));
            content
        })
    }

    /// As [`take`](Self::take), and nothing may follow.
    pub fn last(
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

    /// [`take_if`](Self::take_if) under a flag that the prover gives, which is returned. It is clear
    /// unless the flag `allowed` is set.
    ///
    /// **Left to the caller.** To require another tag or the end next, which leaves the prover no choice.
    pub fn optional(
        &mut self,
        b: &mut Builder<F>,
        allowed: &Lc<F>,
        rest: &mut Span<F>,
        name: &'static str,
        tag: u8,
    ) -> (Lc<F>, Span<F>) {
        let is_present = b.scope(name, |b| {
            let is_present = self.cx.witness.number(b, PRESENT);
            b.enforce("is a flag", &is_present, &is_present - allowed, 0);
            is_present
        });
        let content = self.take_if(b, &is_present, rest, name, tag);
        (is_present, content)
    }
}
