//! Decoding base64url.
//!
//! The prover supplies each character's six bits, and the circuit spells the character from them.
//! Different bits spell different characters, so the prover has no choice.

use ark_ff::PrimeField;
use heirloom_circuits::Message;
use heirloom_r1cs::{Builder, Lc, Size, Template};

use crate::gadgets::{HiddenText, Logic, logic, one_of_if};

const CHUNK_CHARS: usize = 64;
pub const CHUNK_BYTES: usize = 48;
/// The decoder's results are little-endian pieces of this many bytes.
pub(super) const PIECE_BYTES: usize = 3;
/// A JSON string that spells 32 bytes, with its quotes.
pub const QUOTED_CHARS: usize = 45;

const GROUP: usize = 4;
/// Beside the six bits of a character, the prover says if it is past the end, a dot, or padding.
const END: i64 = 1 << 6;
const DOT: i64 = 1 << 7;
const PAD: i64 = 1 << 8;

/// The decoding templates of one circuit.
#[derive(Default)]
pub struct Base64 {
    chunk: Option<Template>,
    quoted: Option<Template>,
    takes_padding: bool,
}

impl Base64 {
    /// Reads each `=` as zeros. The default refuses it.
    pub fn padded() -> Self {
        Self { takes_padding: true, ..Self::default() }
    }

    /// **Relation.** `message` is two runs of base64url with one dot between them. The results are
    /// where the second starts in the text, and that text: each run decoded, then zeros.
    pub fn dotted<F: PrimeField>(
        &mut self,
        b: &mut Builder<F>,
        message: &Message<F>,
    ) -> (Lc<F>, Vec<Lc<F>>) {
        let (groups, pieces) = self.decode(b, message, 0.into());
        (groups * PIECE_BYTES as i64, pieces)
    }

    /// The first result of [`dotted`](Self::dotted), after a run of so many characters.
    pub fn second_start(first_chars: usize) -> usize {
        (first_chars / GROUP + 1) * PIECE_BYTES
    }

    /// **Relation.** `message` is base64url, and the result is it decoded, then zeros.
    pub fn whole<F: PrimeField>(&mut self, b: &mut Builder<F>, message: &Message<F>) -> Vec<Lc<F>> {
        self.decode(b, message, 1.into()).1
    }

    /// The chunks that a message of this capacity takes.
    pub fn chunks(capacity: usize) -> usize {
        (capacity + GROUP - 1).div_ceil(CHUNK_CHARS)
    }

    /// **Relation.** If the flag `guard` is set, `chars` is a JSON string without escapes that is
    /// the canonical base64url of the 32 bytes returned. If not, they are zeros.
    pub fn quoted<F: PrimeField>(
        &mut self,
        b: &mut Builder<F>,
        guard: &Lc<F>,
        chars: &[Lc<F>],
    ) -> Vec<Lc<F>> {
        let template = *self.quoted.get_or_insert_with(|| b.template("quoted base64", quoted));
        let inputs = [std::slice::from_ref(guard), chars].concat();
        b.call(template, &inputs).into_iter().map(Lc::from).collect()
    }

    /// The number of groups up to the dot's, and the pieces.
    fn decode<F: PrimeField>(
        &mut self,
        b: &mut Builder<F>,
        message: &Message<F>,
        dots: Lc<F>,
    ) -> (Lc<F>, Vec<Lc<F>>) {
        let template = *self
            .chunk
            .get_or_insert_with(|| b.template("base64", |b| chunk(b, self.takes_padding)));
        let mut chars = vec![Lc::zero(); GROUP - 1];
        chars.extend_from_slice(message.bytes());
        chars.resize(GROUP - 1 + Self::chunks(message.bytes().len()) * CHUNK_CHARS, Lc::zero());
        let mut lags = vec![Lc::zero(); GROUP];
        lags[0] = dots;
        let (mut groups, mut pieces) = (Lc::zero(), Vec::new());
        for chars in chars.windows(GROUP - 1 + CHUNK_CHARS).step_by(CHUNK_CHARS) {
            let mut outputs = b.call(template, &[&lags, chars].concat()).into_iter().map(Lc::from);
            lags = outputs.by_ref().take(GROUP).collect();
            groups += outputs.next().unwrap_or_default();
            pieces.extend(outputs);
        }
        b.enforce_equal("one dot", lags.into_iter().sum::<Lc<F>>(), 1);
        (groups, pieces)
    }
}

/// A dot ends its group of four, and every later group *lags* by the characters that this left out.
///
/// Takes the number of dots so far for each lag, and the characters. Returns those numbers, the
/// number of groups that begin before any dot, and the pieces.
fn chunk<F: PrimeField>(b: &mut Builder<F>, takes_padding: bool) {
    let mut lags = [(); GROUP].map(|()| Lc::from(b.input("dots", Size::Bit)));
    let chars: Vec<Lc<F>> =
        (0..GROUP - 1 + CHUNK_CHARS).map(|_| b.input("character", Size::Small(8)).into()).collect();
    let (mut groups, mut pieces) = (Lc::zero(), Vec::new());
    logic(b, |l| {
        for group in chars.windows(2 * GROUP - 1).step_by(GROUP) {
            groups += -lags.iter().sum::<Lc<F>>() + 1;
            let (mut flags, mut sextets, mut is_cut) = (lags.clone(), Vec::new(), Lc::zero());
            let is_lagging: Lc<F> = lags[1..].iter().sum();
            for (candidates, lag) in group.windows(GROUP).zip(lags.iter_mut().rev()) {
                flags[0] = -&is_lagging - &is_cut + 1;
                let cases =
                    Vec::from_iter(flags.iter().cloned().zip(candidates.iter().rev().cloned()));
                let bits = l.hinted("sextet", &cases, classify, 8 + u32::from(takes_padding));
                let (sextet, end, dot) = (&bits[..6], &bits[6], &bits[7]);
                let pad = Logic::number(&bits[8..]);
                // Padding has no bits and no other flag, and the end and a dot have no bits.
                l.b.enforce("no bits", Logic::number(sextet) + &pad, end + dot + &pad, &pad);
                if is_cut.as_constant().is_none() {
                    l.b.enforce("nothing follows a dot", Logic::number(&bits) - END, &is_cut, 0);
                }
                let spelt = spell(l, sextet)
                    - end * i64::from(b'A')
                    - dot * i64::from(b'A' - b'.')
                    - pad * i64::from(b'A' - b'=');
                cases
                    .iter()
                    .for_each(|(flag, char)| l.b.enforce("character", &spelt - char, flag, 0));
                sextets.push(sextet.to_vec());
                is_cut += dot;
                *lag = l.alias("dots", &(&*lag + dot));
            }
            let bytes = bytes_of(&sextets).into_iter().zip([1, 1 << 8, 1 << 16]);
            pieces.push(bytes.map(|(byte, weight)| byte * weight).sum::<Lc<F>>());
        }
    });
    lags.into_iter().for_each(|lag| b.output("dots", Size::Bit, lag));
    b.output("groups", Size::Small(5), groups);
    pieces.into_iter().for_each(|piece| b.output("piece", Size::Small(24), piece));
}

fn quoted<F: PrimeField>(b: &mut Builder<F>) {
    let guard = Lc::from(b.input("guard", Size::Bit));
    let chars = [(); QUOTED_CHARS].map(|()| Lc::from(b.input("character", Size::Small(8))));
    let [open, inner @ .., close] = &chars;
    [open, close]
        .into_iter()
        .for_each(|quote| b.enforce("quote", quote - i64::from(b'"'), &guard, 0));
    let sextets = sextets(b, &guard, inner);
    b.enforce("idle bits are zero", sextets.iter().flatten().sum::<Lc<F>>(), -guard + 1, 0);
    b.enforce_equal("no spare bits", Logic::number(&sextets[inner.len() - 1][..2]), 0);
    bytes_of(&sextets).into_iter().for_each(|byte| b.output("byte", Size::Small(8), byte));
}

/// **Relation.** If the flag `guard` is set, `chars` start with a JSON string that is base64url up
/// to its end or an `=`. The result is what that spells, and has one of `lengths`, in rising order.
/// If not, it is empty.
pub fn string_of<F: PrimeField>(
    b: &mut Builder<F>,
    guard: &Lc<F>,
    lengths: &[usize],
    chars: impl FnOnce(&mut Builder<F>, usize) -> Vec<Lc<F>>,
) -> HiddenText<F> {
    let ends = Vec::from_iter(lengths.iter().map(|length| 1 + (4 * length).div_ceil(3)));
    let last = ends.last().copied().unwrap_or(1);
    let chars = chars(b, last + 1);
    b.enforce("quote", &chars[0] - i64::from(b'"'), guard, 0);
    let options = ends.iter().flat_map(|&end| b"\"=".map(|c| vec![&chars[end] - i64::from(c)]));
    let flags = one_of_if(b, "base64 ends", guard, options.collect());
    let flags = Vec::from_iter(flags.chunks(2).map(|pair| pair.iter().copied().sum::<Lc<F>>()));

    let (mut all, mut start) = (Vec::new(), 1);
    for (shortest, &end) in ends.iter().enumerate() {
        let inside: Lc<F> = flags[shortest..].iter().sum();
        let own = sextets(b, &inside, &chars[start..end]);
        b.enforce("idle bits are zero", own.iter().flatten().sum::<Lc<F>>(), -inside + 1, 0);
        all.extend(own);
        start = end;
    }
    let length = flags.iter().zip(lengths).map(|(flag, &length)| flag * length as i64);
    HiddenText::new(bytes_of(&all), length.sum())
}

/// **Relation.** If the flag `guard` is set, `chars` are base64url, and the result has the six bits
/// of each, least significant first.
pub fn sextets<F: PrimeField>(
    b: &mut Builder<F>,
    guard: &Lc<F>,
    chars: &[Lc<F>],
) -> Vec<Vec<Lc<F>>> {
    logic(b, |l| {
        let sextet = |char: &Lc<F>| {
            let bits = l.hinted("sextet", &[(guard.clone(), char.clone())], classify, 6);
            let spelt = spell(l, &bits);
            l.b.enforce("character", spelt - char, guard, 0);
            bits
        };
        chars.iter().map(sextet).collect()
    })
}

/// The whole bytes that sextets spell. Each sextet starts with its least significant bit.
pub fn bytes_of<F: PrimeField>(sextets: &[Vec<Lc<F>>]) -> Vec<Lc<F>> {
    let bits: Vec<_> = sextets.iter().rev().flatten().cloned().collect();
    bits.rchunks_exact(8).map(Logic::number).collect()
}

/// The character for six bits, by the alphabet's four breaks.
pub fn spell<F: PrimeField>(l: &mut Logic<'_, F>, bits: &[Lc<F>]) -> Lc<F> {
    let mut and = |left: &Lc<F>, right: &Lc<F>| l.and("range", left, right);
    let (both_12, both_23) = (and(&bits[1], &bits[2]), and(&bits[2], &bits[3]));
    let both_34 = and(&bits[3], &bits[4]);
    let low_from_26 = and(&both_34, &(&bits[1] + &bits[2] - &both_12));
    let high_from_26 = and(&low_from_26, &bits[5]);
    let from_26 = &bits[5] + low_from_26 - &high_from_26;
    let from_48 = and(&bits[4], &bits[5]);
    let from_52 = and(&from_48, &(&bits[2] + &bits[3] - both_23));
    let from_62 = and(&high_from_26, &both_12);
    let is_63 = and(&from_62, &bits[0]);
    Logic::number(bits) + 65 + from_26 * 6 - from_52 * 75 - from_62 * 13 + is_63 * 49
}

pub fn classify(char: i64) -> i64 {
    match char as u8 {
        b'A'..=b'Z' => char - 65,
        b'a'..=b'z' => char - 71,
        b'0'..=b'9' => char + 4,
        b'-' => 62,
        b'_' => 63,
        b'.' => DOT,
        b'=' => PAD,
        _ => END,
    }
}
