//! Asking what the machine found at a hidden offset.

use std::collections::HashMap;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size, Template, Values};

use super::walk::{CHUNK_BYTES, COUNT_BITS, LEVEL_BITS, Shape};
use crate::gadgets::{Logic, logic, one_hot};

/// Where a message has its heads: a record for each chunk.
pub(super) struct Index<F> {
    levels: usize,
    records: Vec<Lc<F>>,
}

/// An offset, as one level sees it.
pub(super) struct Place<F> {
    /// Whether a head of this level is there.
    pub(super) is_head: Lc<F>,
    /// How many of this level's heads come before it.
    pub(super) ordinal: Lc<F>,
    /// Whether that is an odd number.
    pub(super) is_odd: Lc<F>,
}

/// The templates of one circuit.
#[derive(Default)]
pub(super) struct Machines {
    walkers: HashMap<Shape, Template>,
    locators: HashMap<usize, Template>,
}

impl Machines {
    /// **Relation.** That of [`walk`](super::walk), for the container whose items begin at `start`.
    pub(super) fn index<F: PrimeField>(
        &mut self,
        b: &mut Builder<F>,
        bytes: &[Lc<F>],
        start: &Lc<F>,
        levels: usize,
    ) -> Index<F> {
        let shape = Shape { levels, capacity_bits: usize::BITS - bytes.len().leading_zeros() };
        let walker = *self.walkers.entry(shape).or_insert_with(|| shape.template(b));
        Index { levels, records: shape.walk(b, walker, bytes, start) }
    }

    /// **Relation.** `offset` is within the index, and the result is its place in each level.
    pub(super) fn locate<F: PrimeField>(
        &mut self,
        b: &mut Builder<F>,
        index: &Index<F>,
        offset: &Lc<F>,
    ) -> Vec<Place<F>> {
        let levels = index.levels;
        let locator = *self.locators.entry(levels).or_insert_with(|| locator(b, levels));
        let at = offset.clone();
        let chunk = move |frame: &Values<F>| position(frame, &at) / CHUNK_BYTES;
        let choices = one_hot(b, "chunk", index.records.len(), chunk.clone());

        let record = b.witness("record", Size::Full);
        let mut within = offset.clone();
        for ((&choice, own), start) in choices.iter().zip(&index.records).zip(0..) {
            b.enforce("record", record - own, choice, 0);
            within -= choice * (start * CHUNK_BYTES as i64);
        }
        let records = index.records.clone();
        b.hint(move |frame| {
            frame.set(record, records.get(chunk(frame)).map_or(0.into(), |own| frame.eval(own)));
        });

        let outputs = b.call(locator, &[record.into(), within]);
        let places = outputs.as_chunks().0.iter().map(|outputs| outputs.map(Lc::from));
        places.map(|[is_head, ordinal, is_odd]| Place { is_head, ordinal, is_odd }).collect()
    }
}

/// Takes a record and an offset within its chunk, and returns the members of each level's place.
fn locator<F: PrimeField>(b: &mut Builder<F>, levels: usize) -> Template {
    b.template("locate", |b| {
        let record = b.input("record", Size::Full);
        let within = Lc::from(b.input("offset", Size::Small(20)));
        let at = within.clone();
        let choices = one_hot(b, "byte", CHUNK_BYTES, move |frame| position(frame, &at));
        let chosen: Lc<F> = choices.iter().zip(0..).map(|(&choice, byte)| choice * byte).sum();
        b.enforce_equal("offset", within, chosen);

        for level in b.to_bits("record", record, levels * LEVEL_BITS).chunks(LEVEL_BITS) {
            let (flags, earlier) = level.split_at(CHUNK_BYTES);
            let mut heads = Lc::zero();
            let case = |(&choice, &flag)| {
                let place = &heads * 2 + flag;
                heads += flag;
                (Lc::from(choice), place)
            };
            let cases: Vec<_> = choices.iter().zip(flags).map(case).collect();
            let bits = logic(b, |l| {
                let place = l.pick("place", Size::Small(7), &cases) + Lc::from_bits(earlier) * 2;
                l.bits("place", &place, 1 + COUNT_BITS as u32)
            });
            b.output("is a head", Size::Bit, &bits[0]);
            b.output("ordinal", Size::of_bits(COUNT_BITS), Logic::number(&bits[1..]));
            b.output("is odd", Size::Bit, &bits[1]);
        }
    })
}

fn position<F: PrimeField>(frame: &Values<F>, offset: &Lc<F>) -> usize {
    frame.eval(offset).to_int().and_then(|offset| offset.try_into().ok()).unwrap_or(0)
}
