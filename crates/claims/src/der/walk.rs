//! The machine that follows a list byte by byte, and finds every entry that has one of some labels.
//!
//! A name and a list of extensions are SETs and SEQUENCEs around entries that begin with a *type*,
//! an object identifier. The machine enters those containers and steps over everything else,
//! including whatever follows a type, so that it never looks into a value. In a flat list it steps
//! over every element.
//!
//! **Relation.** Each label's count is the number of entries that begin with it, and its mark is on
//! the last byte of exactly those labels. Each entry is a SEQUENCE that its elements fill exactly,
//! with no type but the first and no container but a value. Some issuers copy an entry after reading
//! only its start, so what follows a value must not pass for another entry, or swallow the next.
//!
//! **Left to the issuer.** The lengths of the SETs.
//!
//! The prover says of each byte whether it is before the list's end, and whether it is a *head*,
//! the first byte of an element. Two counters hold the bytes before the end and before the next
//! head, and each must be zero for the prover to say that the place has come. So the only lie left
//! is to miss one. That takes its counter to −1, where nothing can add to it again, and both must
//! be zero after the last byte.

use std::collections::BTreeMap;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size};

use super::reader::{OFFSET, Reader, Span, length_form};
use super::tag;
use crate::gadgets::{Buffer, Decoder, Logic, WORD_BYTES, logic, pack};

/// What a list is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Containers of typed entries. A label is a whole type.
    Typed,
    /// As `Typed`, and a BOOLEAN is false unless it follows a label: no other extension is critical.
    Extensions,
    /// Elements alone. A label is a tag, or a whole type. With one of those every otherName begins
    /// with a type, and the ones that begin with it are counted but not marked.
    Flat,
}

/// What a walk found.
pub struct Entries<'a, F> {
    labels: &'a [&'a [u8]],
    end: Lc<F>,
    counts: Vec<Lc<F>>,
    /// A byte for each of the message's: zero, or the number from 1 of the label that ends there.
    marks: Buffer<F>,
}

impl<'a, F: PrimeField> Entries<'a, F> {
    /// Walks `list`, whose start must be proved. There are under 256 `labels`, all different.
    pub fn walk(
        b: &mut Builder<F>,
        reader: &Reader<'_, F>,
        list: Span<F>,
        layout: Layout,
        labels: &'a [&'a [u8]],
    ) -> Self {
        let mut state = State::new(labels, layout);
        (state.before_head, state.before_end) = (list.start, list.end.clone());
        let template = b.template("walk", |b| {
            let mut state = State::new(labels, layout);
            state.wires().for_each(|(size, wire)| *wire = b.input("state", size).into());
            let bytes: Vec<Lc<F>> =
                (0..WORD_BYTES).map(|_| b.input("byte", Size::Small(8)).into()).collect();
            let marks: Vec<_> =
                logic(b, |l| bytes.iter().map(|byte| state.step(l, layout, byte)).collect());
            state.wires().for_each(|(size, wire)| b.output("state", size, &*wire));
            pack(&marks).into_iter().for_each(|word| b.output("marks", Size::Full, word));
        });

        let mut words = Vec::new();
        for chunk in reader.message.bytes().chunks(WORD_BYTES) {
            let bytes = chunk.iter().cloned().chain(std::iter::repeat(Lc::zero())).take(WORD_BYTES);
            let inputs: Vec<_> = state.wires().map(|(_, wire)| wire.clone()).chain(bytes).collect();
            let mut outputs = b.call(template, &inputs).into_iter().map(Lc::from);
            words.extend(outputs.next_back());
            state.wires().zip(outputs).for_each(|((_, wire), output)| *wire = output);
        }
        b.enforce_equal("no head was missed", state.before_head, 0);
        b.enforce_equal("the end was not missed", state.before_end, 0);
        b.enforce_equal("an entry is filled", state.unfilled, 0);
        let marks = Buffer::new(b, &words, WORD_BYTES, list.end.clone());
        Self { labels, end: list.end, counts: state.counts, marks }
    }

    /// The number of entries with this label.
    pub fn count(&self, b: &mut Builder<F>, label: &[u8]) -> Lc<F> {
        self.counts[self.position(b, label)].clone()
    }

    /// **Relation.** Exactly `count` entries have this label.
    pub fn enforce_count(&self, b: &mut Builder<F>, label: &[u8], count: usize) {
        let own = self.count(b, label);
        b.enforce_equal("has no other value", own, count as i64);
    }

    /// **Relation.** An entry with this label begins at the offset that the witness `name` gives.
    /// The result runs from that proved offset to the list's end.
    pub fn find(
        &self,
        b: &mut Builder<F>,
        reader: &mut Reader<'_, F>,
        name: &'static str,
        label: &[u8],
    ) -> Span<F> {
        self.find_if(b, &1.into(), reader, name, label)
    }

    /// As [`find`](Self::find) if the flag `guard` is set. If not, the offset is zero.
    pub fn find_if(
        &self,
        b: &mut Builder<F>,
        guard: &Lc<F>,
        reader: &mut Reader<'_, F>,
        name: &'static str,
        label: &[u8],
    ) -> Span<F> {
        let start = reader.cx.witness.number(b, name);
        if guard.as_constant().is_none() {
            b.enforce("points nowhere", &start, -guard + 1, 0);
        }
        let last = &start + guard * (label.len() as i64 - 1);
        let mark = reader.cx.selector.read(b, &self.marks, &last, 1).remove(0);
        let position = self.position(b, label);
        b.enforce_equal("is an entry", mark, guard * (position as i64 + 1));
        Span { start, end: self.end.clone() }
    }

    fn position(&self, b: &mut Builder<F>, label: &[u8]) -> usize {
        self.labels.iter().position(|&own| own == label).unwrap_or_else(|| {
            b.fail("the walk did not look for this label");
            0
        })
    }
}

/// What the machine keeps between bytes.
struct State<'a, F> {
    labels: &'a [&'a [u8]],
    before_end: Lc<F>,
    /// It includes the bytes of the current element's header.
    before_head: Lc<F>,
    /// The bytes left in the current entry.
    unfilled: Lc<F>,
    counts: Vec<Lc<F>>,
    /// Whether the next byte begins a length, or is the high or the low byte of a long one.
    length: [Lc<F>; 3],
    /// Whether the current element is stepped over.
    is_skipped: Lc<F>,
    is_type: Lc<F>,
    /// Whether the current element is an entry's SEQUENCE.
    is_entry: Lc<F>,
    /// For each proper prefix of a label, whether an entry has begun with just those bytes.
    prefixes: BTreeMap<&'a [u8], Lc<F>>,
    /// For extensions: whether a label has just ended; and whether the length, or the content, of a
    /// BOOLEAN that follows no label is next.
    criticality: Option<[Lc<F>; 3]>,
    /// For types in a flat list: whether this is an otherName; and whether its type, or that one's
    /// length, is next.
    other_name: Option<[Lc<F>; 3]>,
}

impl<'a, F: PrimeField> State<'a, F> {
    fn new(labels: &'a [&'a [u8]], layout: Layout) -> Self {
        let prefixes = labels.iter().flat_map(|&label| (1..label.len()).map(|end| &label[..end]));
        Self {
            labels,
            before_end: Lc::zero(),
            before_head: Lc::zero(),
            unfilled: Lc::zero(),
            counts: vec![Lc::zero(); labels.len()],
            length: [(); 3].map(|()| Lc::zero()),
            is_skipped: Lc::zero(),
            is_type: Lc::zero(),
            is_entry: Lc::zero(),
            prefixes: prefixes.map(|prefix| (prefix, Lc::zero())).collect(),
            criticality: (layout == Layout::Extensions).then(Default::default),
            other_name: (layout == Layout::Flat && labels.iter().any(|own| own.len() > 1))
                .then(Default::default),
        }
    }

    fn wires(&mut self) -> impl Iterator<Item = (Size, &mut Lc<F>)> {
        let numbers = [&mut self.before_end, &mut self.before_head, &mut self.unfilled];
        let numbers = numbers.into_iter().chain(&mut self.counts);
        let flags = [&mut self.is_skipped, &mut self.is_type, &mut self.is_entry];
        let flags = flags.into_iter().chain(&mut self.length).chain(self.prefixes.values_mut());
        let flags = flags
            .chain(self.criticality.iter_mut().flatten())
            .chain(self.other_name.iter_mut().flatten());
        numbers.map(|wire| (OFFSET, wire)).chain(flags.map(|wire| (Size::Bit, wire)))
    }

    /// Takes one byte, and returns its mark.
    fn step(&mut self, l: &mut Logic<'_, F>, layout: Layout, byte: &Lc<F>) -> Lc<F> {
        let is_zero = |l: &mut Logic<'_, F>, name, number: Lc<F>| {
            l.hinted(name, &[(1.into(), number)], |number| i64::from(number == 0), 1).remove(0)
        };
        let has_ended = is_zero(l, "has ended", self.before_end.clone());
        l.b.enforce("the end has come", &self.before_end, &has_ended, 0);
        let is_head = is_zero(l, "is a head", &self.before_head + &has_ended);
        l.b.enforce("the head has come", &self.before_head, &is_head, 0);
        l.b.enforce("no head after the end", &has_ended, &is_head, 0);
        self.before_end = (&self.before_end + &has_ended - 1).merged();

        let bits = l.bits("byte", byte, 8);
        let [first, high, low] = &self.length;
        let [is_long, has_two] = length_form(l, first, byte, &bits);
        // A type with a padded length would match no label, and go uncounted.
        l.b.enforce("a type is short", &self.is_type, &is_long, 0);
        let place = first - &is_long + low + high * 256;
        let mut weight_if = |flag| l.gate("length", Size::Small(9), [&place, flag, &Lc::zero()]);
        let (weight, entry_weight) = (weight_if(&self.is_skipped), weight_if(&self.is_entry));
        let ends_length = first - &is_long + low;
        let header = &is_head * 2 + &is_long + &has_two;
        let left = &self.before_head + &has_ended - 1 + header;
        self.before_head = l.gate("before the head", OFFSET, [byte, &weight, &left]);
        self.length = [is_head.clone(), has_two.clone(), is_long - has_two + high];

        let is_odd_head = l.and("tag", &is_head, &bits[4]);
        if let Some([_, type_is_next, length_is_next]) = &self.other_name {
            l.b.enforce("an otherName has a type", byte - i64::from(tag::OID), type_is_next, 0);
            l.b.enforce("a type is short", &bits[7], length_is_next, 0);
        }
        let mut decoder = Decoder::new(bits);
        let ends_in_ones = decoder.span(l, 0, 4, 15);
        l.b.enforce("a tag is one byte", is_odd_head, ends_in_ones, 0);

        let opens = l.and("is no value", &is_head, &(-&self.is_type + 1));
        let mut opens_with = |tag| match layout {
            Layout::Typed | Layout::Extensions => decoder.is(l, ("opens", &opens), tag),
            Layout::Flat => Lc::zero(),
        };
        let (is_entry, is_type) = (opens_with(tag::SEQUENCE), opens_with(tag::OID));
        let is_entered = opens_with(tag::SET) + &is_entry;
        l.b.enforce("an entry is filled", &self.unfilled, &is_entered, 0);
        l.b.enforce("a type begins its entry", -&self.is_entry + 1, &is_type, 0);

        let continues = -&is_head - has_ended + 1;
        let mut keep = |name, flag: &mut Lc<F>, at_head: Lc<F>| {
            *flag = l.gate(name, Size::Bit, [&continues, flag, &at_head]);
        };
        keep("is skipped", &mut self.is_skipped, &is_head - is_entered);
        keep("is a type", &mut self.is_type, is_type);
        keep("begins an entry", &mut self.is_entry, is_entry);
        if layout != Layout::Flat {
            let left = &self.unfilled - &self.is_skipped;
            self.unfilled = l.gate("unfilled", OFFSET, [byte, &entry_weight, &left]);
        }
        let mut type_opens = ("opens", opens.clone());
        if let Some([is_other, type_is_next, length_is_next]) = &mut self.other_name {
            type_opens = ("content", type_is_next.clone());
            *length_is_next = type_is_next.clone();
            *type_is_next = l.and("content is next", is_other, &ends_length);
            let begins = decoder.is(l, ("opens", &opens), tag::OTHER_NAME);
            *is_other = l.gate("is an otherName", Size::Bit, [&continues, is_other, &begins]);
        }
        let mut ends = self.match_labels(l, &mut decoder, &opens, type_opens);
        if layout == Layout::Flat {
            let types = ends.iter_mut().zip(self.labels).filter(|(_, label)| label.len() > 1);
            types.for_each(|(end, _)| *end = Lc::zero());
        }
        if let Some([after_label, length_is_next, content_is_next]) = &self.criticality {
            l.b.enforce("is not critical", byte - 1, length_is_next, 0);
            l.b.enforce("is not critical", byte, content_is_next, 0);
            let is_boolean = decoder.is(l, ("boolean", &is_head), tag::BOOLEAN);
            let is_unknown = l.and("boolean", &is_boolean, &(-after_label + 1));
            self.criticality = Some([ends.iter().sum(), is_unknown, length_is_next.clone()]);
        }
        ends.iter().zip(1i64..).map(|(flag, number)| flag * number).sum()
    }

    /// Whether each label ends at this byte.
    fn match_labels(
        &mut self,
        l: &mut Logic<'_, F>,
        decoder: &mut Decoder<F>,
        opens: &Lc<F>,
        (name, type_opens): (&'static str, Lc<F>),
    ) -> Vec<Lc<F>> {
        let earlier = self.prefixes.clone();
        let mut ends_here = |bytes: &[u8]| match bytes {
            [] => Lc::zero(),
            [tag::OID] => decoder.is(l, (name, &type_opens), tag::OID),
            [only] => decoder.is(l, ("opens", opens), *only),
            [start @ .., last] => {
                let is_last = decoder.is(l, ("label byte", &1.into()), *last);
                l.and("label", &earlier[start], &is_last)
            }
        };
        self.prefixes.iter_mut().for_each(|(prefix, flag)| *flag = ends_here(prefix));
        let ends: Vec<_> = self.labels.iter().map(|label| ends_here(label)).collect();
        self.counts.iter_mut().zip(&ends).for_each(|(count, flag)| *count += flag);
        ends
    }
}
