//! Decoding base64url, with the payload aligned by the prover and the header left out.

use ark_ff::PrimeField;
use heirloom_circuits::Message;
use heirloom_claims::gadgets::{Logic, logic, one_hot};
use heirloom_claims::json::{Base64, bytes_of, classify, spell};
use heirloom_r1cs::{Builder, Lc, Size, Template};

const CHUNK_CHARS: usize = 64;
const GROUP: usize = 4;

pub(super) struct Decoder(Template);

impl Decoder {
    pub(super) fn new<F: PrimeField>(b: &mut Builder<F>) -> Self {
        Self(b.template("base64", chunk))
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
        let flags = one_hot(b, "alignment", GROUP, move |frame| {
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

    /// The number of groups up to the dot's, and the pieces.
    fn decode<F: PrimeField>(
        &self,
        b: &mut Builder<F>,
        message: &Message<F>,
        alignment: Vec<Lc<F>>,
        mut dots: Lc<F>,
    ) -> (Lc<F>, Vec<Lc<F>>) {
        let chunks = Base64::chunks(message.bytes().len());
        let mut chars = vec![Lc::from(i64::from(b'A')); GROUP - 1];
        chars.extend_from_slice(message.bytes());
        chars.resize(GROUP - 1 + chunks * CHUNK_CHARS, Lc::zero());
        let (mut groups, mut pieces) = (Lc::zero(), Vec::new());
        for chars in chars.windows(GROUP - 1 + CHUNK_CHARS).step_by(CHUNK_CHARS) {
            let outputs = b.call(self.0, &[&[dots], &alignment[..], chars].concat());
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
                    l.hinted("sextet", &cases, classify, 7 + u32::from(position == GROUP - 1));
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
