//! From the state after each block to the bits of the digest.

use ark_ff::PrimeField;
use heirloom_r1cs::{Bit, Builder, Lc, Value, Var};

use super::HashFunction;
use super::rounds::STATE_CARRY_BITS;

/// The bits of a hash, each proved to be 0 or 1.
#[derive(Clone)]
pub struct Digest<F> {
    pub(super) bytes: Vec<[Bit<F>; 8]>,
}

/// The unreduced state after a block that the padding may end with.
pub(super) struct Ending<F> {
    pub(super) is_last: Lc<F>,
    pub(super) state: Vec<Var<F>>,
}

impl<F: PrimeField> Digest<F> {
    /// The bytes in output order, each least significant bit first.
    pub fn bytes(&self) -> &[[Bit<F>; 8]] {
        &self.bytes
    }

    /// The digest read as a big-endian integer, least significant bit first.
    pub fn bits_be(&self) -> Vec<Bit<F>> {
        self.bytes.iter().rev().flatten().copied().collect()
    }

    /// The digest read as a little-endian integer, least significant bit first.
    pub fn bits_le(&self) -> Vec<Bit<F>> {
        self.bytes.concat()
    }

    /// The digest of the one ending whose flag is 1.
    pub(super) fn select(
        b: &mut Builder<F>,
        function: HashFunction,
        endings: &[Ending<F>],
    ) -> Self {
        let word_bits = function.shape().word_bits as usize;
        let words = function.digest_bytes() / function.shape().word_bytes();
        let mut bytes = Vec::with_capacity(function.digest_bytes());
        for (i, &carry_bits) in STATE_CARRY_BITS[..words].iter().enumerate() {
            let word = select_word(b, endings, i);
            let bits = b.to_bits("word", word, word_bits + carry_bits as usize);
            bytes.extend(bits[..word_bits].as_chunks::<8>().0.iter().rev());
        }
        Self { bytes }
    }
}

fn select_word<F: PrimeField>(b: &mut Builder<F>, endings: &[Ending<F>], i: usize) -> Var<F> {
    if let [only] = endings {
        return only.state[i];
    }
    let selected = b.witness("selected", b.size_of(endings[0].state[i]));
    let choices: Vec<_> = endings.iter().map(|end| (end.is_last.clone(), end.state[i])).collect();
    for (is_last, word) in &choices {
        b.enforce("selected", selected - *word, is_last, 0);
    }
    b.hint(move |frame| {
        let chosen = choices.iter().map(|(is_last, word)| frame.eval(is_last) * frame.get(*word));
        let value = chosen.fold(0.into(), |sum: Value<F>, term| sum + term);
        frame.set(selected, value);
    });
    selected
}
