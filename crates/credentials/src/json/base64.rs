//! Decoding base64url without padding.
//!
//! The prover supplies each character's six bits, and the circuit spells the character from them.
//! Different bits spell different characters, so the prover has no choice.

use ark_ff::PrimeField;
use heirloom_circuits::Message;
use heirloom_r1cs::{Builder, Lc, Size, Template};

use crate::gadgets::{Logic, logic};

const CHUNK_CHARS: usize = 64;
pub(crate) const CHUNK_BYTES: usize = 48;
/// The decoder's results are little-endian pieces of this many bytes.
pub(super) const PIECE_BYTES: usize = 3;
/// A JSON string that spells 32 bytes, with its quotes.
pub(crate) const QUOTED_CHARS: usize = 45;

const GROUP: usize = 4;
/// Beside the six bits of a character, the prover says if it is past the end, or a dot.
const END: i64 = 1 << 6;
const DOT: i64 = 1 << 7;

/// The characters to put before a header this long, so that the payload starts a group of four.
pub(crate) fn padding_before(header_chars: usize) -> usize {
    GROUP - 1 - header_chars % GROUP
}

/// The decoding templates of one circuit.
pub(crate) struct Base64 {
    chunk: Template,
    quoted: Option<Template>,
}

impl Base64 {
    pub(crate) fn new<F: PrimeField>(b: &mut Builder<F>) -> Self {
        Self { chunk: b.template("base64", chunk), quoted: None }
    }

    /// **Relation.** `message` is two runs of base64url with one dot between them. The results are
    /// the first run's length, and the second run decoded, with zeros before and after it. The dot
    /// fixes `padding`.
    pub(crate) fn payload<F: PrimeField>(
        &self,
        b: &mut Builder<F>,
        message: &Message<F>,
        padding: Lc<F>,
    ) -> (Lc<F>, Vec<Lc<F>>) {
        let chosen = padding.clone();
        let flags = crate::gadgets::one_hot(b, "alignment", GROUP, move |frame| {
            frame.eval(&chosen).to_int().unwrap_or(0) as usize
        });
        let spelt: Lc<F> = flags.iter().zip(0..).map(|(&flag, count)| flag * count).sum();
        b.enforce_equal("alignment", &padding, spelt);
        let (groups, pieces) =
            self.decode(b, message, flags.into_iter().map(Lc::from).collect(), 0.into());
        (groups * GROUP as i64 - padding - 1, pieces)
    }

    /// **Relation.** `message` is base64url, and the result is it decoded, then zeros.
    pub(crate) fn whole<F: PrimeField>(
        &self,
        b: &mut Builder<F>,
        message: &Message<F>,
    ) -> Vec<Lc<F>> {
        self.decode(b, message, [1, 0, 0, 0].map(Lc::from).to_vec(), 1.into()).1
    }

    /// The chunks that a message of this capacity takes.
    pub(crate) fn chunks(capacity: usize) -> usize {
        (capacity + GROUP - 1).div_ceil(CHUNK_CHARS)
    }

    /// **Relation.** If the flag `guard` is set, `chars` is a JSON string without escapes that is
    /// the canonical base64url of the 32 bytes returned. If not, they are zeros.
    pub(crate) fn quoted<F: PrimeField>(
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
        &self,
        b: &mut Builder<F>,
        message: &Message<F>,
        alignment: Vec<Lc<F>>,
        mut dots: Lc<F>,
    ) -> (Lc<F>, Vec<Lc<F>>) {
        let chunks = Self::chunks(message.bytes().len());
        let mut chars = vec![Lc::from(i64::from(b'A')); GROUP - 1];
        chars.extend_from_slice(message.bytes());
        chars.resize(GROUP - 1 + chunks * CHUNK_CHARS, Lc::zero());
        let (mut groups, mut pieces) = (Lc::zero(), Vec::new());
        for chars in chars.windows(GROUP - 1 + CHUNK_CHARS).step_by(CHUNK_CHARS) {
            let outputs = b.call(self.chunk, &[&[dots], &alignment[..], chars].concat());
            dots = outputs[0].into();
            groups += outputs[1];
            pieces.extend(outputs[2..].iter().map(|&piece| Lc::from(piece)));
        }
        b.enforce_equal("one dot", dots, 1);
        (groups, pieces)
    }
}

/// Takes the dots so far, the alignment and the characters. Returns the dots, the number of groups
/// that begin before any dot, and the pieces.
fn chunk<F: PrimeField>(b: &mut Builder<F>) {
    let mut dots = Lc::from(b.input("dots", Size::Bit));
    let alignment = [(); GROUP].map(|()| Lc::from(b.input("alignment", Size::Bit)));
    let chars: Vec<Lc<F>> =
        (0..GROUP - 1 + CHUNK_CHARS).map(|_| b.input("character", Size::Small(8)).into()).collect();
    let (mut groups, mut pieces) = (Lc::zero(), Vec::new());
    logic(b, |l| {
        for group in chars.windows(2 * GROUP - 1).step_by(GROUP) {
            let (mut sextets, mut dot) = (Vec::new(), Lc::zero());
            for (position, candidates) in group.windows(GROUP).enumerate() {
                let cases: Vec<_> =
                    alignment.iter().cloned().zip(candidates.iter().rev().cloned()).collect();
                // Only a group's last character may be the dot.
                let mut bits =
                    l.advise("sextet", &cases, classify, 7 + u32::from(position == GROUP - 1));
                bits.resize(8, Lc::zero());
                let (sextet, end) = (&bits[..6], &bits[6]);
                dot = bits[7].clone();
                l.b.enforce("no bits", Logic::number(sextet), end + &dot, 0);
                let spelt =
                    spell(l, sextet) - end * i64::from(b'A') - &dot * i64::from(b'A' - b'.');
                cases
                    .iter()
                    .for_each(|(flag, char)| l.b.enforce("character", &spelt - char, flag, 0));
                sextets.push(sextet.to_vec());
            }
            let piece: Lc<F> =
                bytes_of(&sextets).iter().zip([1, 1 << 8, 1 << 16]).map(|(byte, w)| byte * w).sum();
            pieces.push(l.gate("piece", Size::Small(24), [&piece, &dots, &Lc::zero()]));
            groups += -&dots + 1;
            dots += dot;
        }
    });
    b.output("dots", Size::Bit, dots);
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

/// **Relation.** If the flag `guard` is set, `chars` are base64url, and the result has the six bits
/// of each, least significant first.
pub(crate) fn sextets<F: PrimeField>(
    b: &mut Builder<F>,
    guard: &Lc<F>,
    chars: &[Lc<F>],
) -> Vec<Vec<Lc<F>>> {
    logic(b, |l| {
        let sextet = |char: &Lc<F>| {
            let bits = l.advise("sextet", &[(guard.clone(), char.clone())], classify, 6);
            let spelt = spell(l, &bits);
            l.b.enforce("character", spelt - char, guard, 0);
            bits
        };
        chars.iter().map(sextet).collect()
    })
}

/// The whole bytes that sextets spell. Each sextet starts with its least significant bit.
fn bytes_of<F: PrimeField>(sextets: &[Vec<Lc<F>>]) -> Vec<Lc<F>> {
    let bits: Vec<_> = sextets.iter().rev().flatten().cloned().collect();
    bits.rchunks_exact(8).map(Logic::number).collect()
}

/// The character for six bits, by the alphabet's four breaks.
fn spell<F: PrimeField>(l: &mut Logic<'_, F>, bits: &[Lc<F>]) -> Lc<F> {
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

fn classify(char: i64) -> i64 {
    match char as u8 {
        b'A'..=b'Z' => char - 65,
        b'a'..=b'z' => char - 71,
        b'0'..=b'9' => char + 4,
        b'-' => 62,
        b'_' => 63,
        b'.' => DOT,
        _ => END,
    }
}
