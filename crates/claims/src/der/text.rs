//! Every type of string in a name, as UTF-8, inside the circuit and outside it.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size};

use super::reader::{Reader, Span};
use crate::gadgets::{Logic, Spread, logic, one_of_if};

/// Each type's tag, and the bytes of one code point. With none, the bytes are UTF-8 already.
/// A TeletexString is read as Latin-1, as OpenSSL reads it.
const TYPES: [(u8, usize); 8] =
    [(0x0c, 0), (0x12, 0), (0x13, 0), (0x16, 0), (0x1a, 0), (0x14, 1), (0x1e, 2), (0x1c, 4)];
const GROUP: usize = 4;

/// The plain twin of [`Reader::text`]. `None` is no string, or one that is not Unicode.
pub fn decode_text(tag: u8, content: &[u8]) -> Option<String> {
    let character = |bytes: &[u8]| {
        char::from_u32(bytes.iter().fold(0, |high, &low| high << 8 | u32::from(low)))
    };
    match TYPES.into_iter().find(|&(own, _)| own == tag)?.1 {
        0 => String::from_utf8(content.to_vec()).ok(),
        width if content.len().is_multiple_of(width) => {
            content.chunks(width).map(character).collect()
        }
        _ => None,
    }
}

impl<F: PrimeField> Reader<'_, F> {
    /// **Relation.** If the flag `guard` is set, `tag` is that of a string, which has at most
    /// `capacity` bytes of `content`, and the result is its code points in UTF-8.
    pub fn text(
        &mut self,
        b: &mut Builder<F>,
        guard: &Lc<F>,
        (tag, content): (&Lc<F>, &Span<F>),
        capacity: usize,
    ) -> Spread<F> {
        let types =
            one_of_if(b, "is text", guard, TYPES.map(|(own, _)| vec![tag - i64::from(own)]).into());
        let widths = [1, 2, 4].map(|least| {
            types
                .iter()
                .zip(TYPES)
                .filter(|(_, (_, width))| *width >= least)
                .map(|(&it, _)| it)
                .sum()
        });
        let capacity = capacity.next_multiple_of(GROUP);
        let raw =
            self.cx.selector.text(b, &self.buffer, &content.start, &content.length(), capacity);
        let template = *self.transcoder.get_or_insert_with(|| b.template("to UTF-8", group));
        let mut cells = Vec::new();
        for bytes in raw.with_flags(b).chunks(GROUP) {
            let outputs = b.call(template, &[&widths, bytes.as_flattened()].concat());
            cells.extend(outputs.as_chunks().0.iter().map(|cell: &[_; 2]| cell.map(Lc::from)));
        }
        Spread(cells)
    }
}

/// Takes flags for code points of at least one, two and four bytes, and then four bytes, each after
/// its flag for being inside. Returns the cells of the code points that end at each.
fn group<F: PrimeField>(b: &mut Builder<F>) {
    let [is_coded, is_wide, is_widest] = [(); 3].map(|()| Lc::from(b.input("width", Size::Bit)));
    let bytes = [(); GROUP].map(|()| {
        [("inside", Size::Bit), ("byte", Size::Small(8))]
            .map(|(name, size)| Lc::from(b.input(name, size)))
    });
    let cells = logic(b, |l| {
        let (mut cells, mut carried) = (Vec::new(), Lc::zero());
        for (position, [inside, byte]) in bytes.iter().enumerate() {
            let (goes_on, bits) = match position {
                0 | 2 => (is_wide.clone(), 8),
                1 => (is_widest.clone(), 16),
                _ => (Lc::zero(), 21),
            };
            if let Some([next, _]) = bytes.get(position + 1) {
                l.b.enforce("whole code points", inside - next, &goes_on, 0);
            }
            let so_far = &carried * 256 + byte;
            carried = l.gate("carried", Size::Small(24), [&so_far, &goes_on, &Lc::zero()]);
            let ends = l.and("ends", inside, &(-goes_on + 1));
            cells.extend(encode(l, [&is_coded, &ends], &(so_far - &carried), bits));
        }
        cells
    });
    for [kept, byte] in cells {
        b.output("kept", Size::Bit, kept);
        b.output("content", Size::Small(8), byte);
    }
}

/// The cells of `point`, which is proved to have `bits` bits, and is zero unless one `ends` here.
fn encode<F: PrimeField>(
    l: &mut Logic<'_, F>,
    [is_coded, ends]: [&Lc<F>; 2],
    point: &Lc<F>,
    bits: usize,
) -> Vec<[Lc<F>; 2]> {
    let digits = l.bits("code point", point, bits as u32);
    let (mut cells, mut kept) = (Vec::new(), ends.clone());
    // From the last byte back: what it begins with as the first, and the bits that fit so far.
    for (start, (lead, room)) in
        (0..bits).step_by(6).zip([(0, 7), (0xc0, 11), (0xe0, 16), (0xf0, 21)])
    {
        let as_first = Logic::number(&digits[start..]) + lead;
        if room >= bits {
            cells.push([kept, as_first]);
            break;
        }
        let above = Logic::number(&digits[room..]) + ((1 << (bits - room)) - 1);
        let overflows = l.bits("overflows", &above, (bits - room + 1) as u32).remove(bits - room);
        let follows = l.and("follows", &overflows, is_coded);
        let change = Logic::number(&digits[start..start + 6]) + 0x80 - &as_first;
        cells.push([kept, l.gate("UTF-8", Size::Small(8), [&change, &follows, &as_first])]);
        kept = follows;
    }
    cells.reverse();
    cells
}
