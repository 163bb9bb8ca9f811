//! The machine that follows CBOR byte by byte.
//!
//! It starts just after a container's head. That container's items are at *level* 0, the items of
//! a map at level `n` are at level `n + 1` down to the last tracked level, and all others are
//! *deep*. Between bytes it keeps a counter of the bytes before the next head, one of the items
//! owed to each open map, and one of the deep items owed, however they nest.
//!
//! **Relation.** If the message is well formed and every counter is zero after the last byte,
//! each level's flags mark exactly the heads at that level. The zeros after a message's end count
//! as items at level 0.
//!
//! The prover says of each byte whether it is a head and at which level. To say so, the byte
//! counter and all counters below that level must be zero, so the only lies left are to miss a
//! head, or to place it at a level whose counter is zero. Either takes a counter to −1. That of
//! the deep items has a range check. Any other grows only at a head that needs it to be zero, so
//! it stays negative to the end.
//!
//! A well-formed message is shorter than `2^16` bytes, so the last two bytes of a length or a
//! count are all of it.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size, Template, Value};

use super::head::{Head, MAX_WIDTH, big_endian};
use crate::gadgets::{Logic, logic};

/// The bytes of one template. Three levels' flags and counts fit a field element.
pub(super) const CHUNK_BYTES: usize = 60;
/// Enough for any counter, and for the number of heads at a level.
pub(super) const COUNT_BITS: usize = 17;
/// The bits of one level in a chunk's record: its flags, then the number of its earlier heads.
pub(super) const LEVEL_BITS: usize = CHUNK_BYTES + COUNT_BITS;

const COUNTER: Size = Size::Small(COUNT_BITS as u8);

/// What decides the machine's constraints.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// From 1 to 3.
    pub(super) levels: usize,
    /// The bits of the message's capacity, which bounds the number of deep items.
    pub(super) capacity_bits: u32,
}

impl Shape {
    /// The template for a chunk. It takes the counters, each level's number of heads and the
    /// bytes, with enough after them to end any head. It returns the first two, and the record.
    pub(super) fn template<F: PrimeField>(self, b: &mut Builder<F>) -> Template {
        b.template("walk", |b| {
            let mut inputs = |name, size, count| -> Vec<Lc<F>> {
                (0..count).map(|_| b.input(name, size).into()).collect()
            };
            let mut counters = inputs("counter", COUNTER, self.counters());
            let earlier = inputs("heads", COUNTER, self.levels);
            let bytes = inputs("byte", Size::Small(8), CHUNK_BYTES + MAX_WIDTH);
            let flags: Vec<_> = logic(b, |l| {
                bytes.windows(1 + MAX_WIDTH).map(|next| self.step(l, &mut counters, next)).collect()
            });

            counters.into_iter().for_each(|counter| b.output("counter", COUNTER, counter));
            let mut record = Lc::zero();
            for (level, earlier) in earlier.iter().enumerate() {
                let own = flags.iter().map(|flags| &flags[level]);
                b.output("heads", COUNTER, own.clone().chain([earlier]).sum::<Lc<F>>());
                for (part, bit) in own.chain([earlier]).zip(level * LEVEL_BITS..) {
                    record += part * Value::power_of_two(bit);
                }
            }
            b.output("record", Size::Full, record);
        })
    }

    /// Runs `template` over `bytes` from the head at `start`, and returns each chunk's record.
    pub(super) fn walk<F: PrimeField>(
        self,
        b: &mut Builder<F>,
        template: Template,
        bytes: &[Lc<F>],
        start: &Lc<F>,
    ) -> Vec<Lc<F>> {
        let mut state = vec![Lc::zero(); self.counters() + self.levels];
        state[0] = start.clone();
        let mut records = Vec::new();
        for first in (0..bytes.len()).step_by(CHUNK_BYTES) {
            let padded = bytes[first..].iter().cloned().chain(std::iter::repeat(Lc::zero()));
            state.extend(padded.take(CHUNK_BYTES + MAX_WIDTH));
            state = b.call(template, &state).into_iter().map(Lc::from).collect();
            records.extend(state.pop());
        }
        for counter in &state[..self.counters()] {
            b.enforce_equal("nothing is owed", counter, 0);
        }
        records
    }

    /// That of the bytes, that of the deep items, then one for each level from the last up to 1.
    fn counters(self) -> usize {
        self.levels + 1
    }

    /// Takes the first of `bytes`, and returns its flag for each level.
    fn step<F: PrimeField>(
        self,
        l: &mut Logic<'_, F>,
        counters: &mut [Lc<F>],
        bytes: &[Lc<F>],
    ) -> Vec<Lc<F>> {
        // `clears[n]` says that this is a head before which the counters up to `n` have run out.
        let (mut clears, mut owed) = (Vec::<Lc<F>>::new(), Lc::zero());
        for counter in counters.iter() {
            owed += counter;
            let is_zero = |owed| i64::from(owed == 0);
            let clear = l.hinted("clears", &[(1.into(), owed.clone())], is_zero, 1).remove(0);
            l.b.enforce("counter has run out", counter, &clear, 0);
            if let Some(inner) = clears.last() {
                l.b.enforce("inner counters have run out", -inner + 1, &clear, 0);
            }
            clears.push(clear);
        }
        // Whether this is a deep head, then one at each level from the last up to 0.
        let outer = clears.iter().skip(1).cloned().chain([Lc::zero()]);
        let places: Vec<_> = clears.iter().zip(outer).map(|(own, outer)| own - outer).collect();

        // Any other byte reads as the integer 0, which adds to no counter.
        let is_head = &clears[0];
        let bits = l.hinted("head", &[(is_head.clone(), bytes[0].clone())], |byte| byte, 8);
        l.b.enforce("head", &bytes[0], is_head, Logic::number(&bits));
        let head = Head::decode(l, &bits);
        let cases = head.cases(|width| big_endian(&bytes[width.max(2) - 1..=width]));
        let count = l.pick("count", Size::Small(16), &cases);

        let left = &counters[0] + is_head - 1 + head.width();
        counters[0] = l.gate("bytes left", COUNTER, [&count, &head.is_string, &left]);
        let mut untracked_map = head.is_map.clone();
        for (counter, place) in counters[2..].iter_mut().zip(places[1..].windows(2)) {
            let opens = l.and("opens a map", &head.is_map, &place[1]);
            *counter =
                l.gate("items owed", COUNTER, [&count, &(&opens * 2), &(&*counter - &place[0])]);
            untracked_map -= opens;
        }
        let deep = &counters[1] - &places[0];
        l.bits("deep item is owed", &deep, self.capacity_bits);
        let each = (untracked_map * 2 + head.is_array).merged();
        counters[1] = l.gate("deep items owed", COUNTER, [&count, &each, &(deep + head.is_tag)]);

        places.into_iter().skip(1).rev().collect()
    }
}
