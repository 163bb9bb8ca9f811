//! Public rows, of which the prover picks one in secret.

use ark_ff::PrimeField;
use heirloom_claims::WitnessWires;
use heirloom_claims::gadgets::{WORD_BYTES, one_hot};
use heirloom_r1cs::{Builder, Lc, Size, Values, Var};

/// A little-endian number that every field holds.
pub(crate) type Word = [u8; WORD_BYTES];

/// As many of `bytes` as fit.
pub(crate) fn word(bytes: &[u8]) -> Word {
    let (mut word, length) = (Word::default(), bytes.len().min(WORD_BYTES));
    word[..length].copy_from_slice(&bytes[..length]);
    word
}

pub(crate) fn number(number: u128) -> Word {
    word(&number.to_le_bytes())
}

/// The length and the content of `text`, in as many words as the `longest` takes.
pub(crate) fn text(text: &str, longest: usize) -> Vec<Word> {
    let mut words = Vec::from_iter(
        [number(text.len() as u128)]
            .into_iter()
            .chain(text.as_bytes().chunks(WORD_BYTES).map(word)),
    );
    words.resize(1 + longest.div_ceil(WORD_BYTES), word(&[]));
    words
}

/// At least one row, and all of one width.
#[derive(Clone)]
pub(crate) struct Table(pub(crate) Vec<Vec<Word>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TableShape {
    rows: usize,
    width: usize,
}

impl Table {
    pub(crate) fn shape(&self) -> TableShape {
        TableShape { rows: self.0.len(), width: self.0.first().map_or(0, Vec::len) }
    }

    pub(crate) fn inputs<F: PrimeField>(&self) -> impl Iterator<Item = F> {
        self.0.iter().flatten().map(|word| {
            let (mut padded, mut number) = ([0; 32], F::BigInt::default());
            padded[..WORD_BYTES].copy_from_slice(word);
            number
                .as_mut()
                .iter_mut()
                .zip(padded.as_chunks().0)
                .for_each(|(limb, &bytes)| *limb = u64::from_le_bytes(bytes));
            F::from(number)
        })
    }
}

impl TableShape {
    /// **Relation.** The results are a position and the row there, which for an honest prover is
    /// the `wanted` one. One row of constraints a word.
    ///
    /// **Left to the verifier.** What this adds to `public` must be [`Table::inputs`].
    pub(crate) fn select<F: PrimeField>(
        self,
        b: &mut Builder<F>,
        public: &mut Vec<Var<F>>,
        wanted: impl Fn(&Values<F>) -> usize + Send + Sync + 'static,
    ) -> (Lc<F>, Vec<Lc<F>>) {
        let words = Vec::from_iter((0..self.rows * self.width).map(|_| b.public("table")));
        let choices = one_hot(b, "row", self.rows, wanted);
        let row = Vec::from_iter((0..self.width).map(|_| b.witness("cell", Size::Full)));
        for (&choice, words) in choices.iter().zip(words.chunks(self.width)) {
            row.iter()
                .zip(words)
                .for_each(|(&own, &word)| b.enforce("cell", own - word, choice, 0));
        }
        let position = choices.iter().zip(0..).map(|(&choice, position)| choice * position).sum();
        public.extend(&words);
        let result = row.iter().copied().map(Lc::from).collect();
        b.hint(move |frame| {
            let chosen = choices.iter().position(|&choice| frame.bit(choice)).unwrap_or(0);
            row.iter()
                .zip(&words[chosen * self.width..])
                .for_each(|(&own, &word)| frame.set(own, frame.get(word)));
        });
        (position, result)
    }

    /// [`select`](Self::select) at the position that the witness `name` gives.
    pub(crate) fn choose<F: PrimeField>(
        self,
        b: &mut Builder<F>,
        public: &mut Vec<Var<F>>,
        witness: &mut WitnessWires<F>,
        name: &'static str,
    ) -> std::vec::IntoIter<Lc<F>> {
        let given = witness.number(b, name);
        let wanted = given.clone();
        let (position, row) =
            self.select(b, public, move |frame| frame.eval(&wanted).to_int().unwrap_or(0) as usize);
        b.enforce_equal(name, given, position);
        row.into_iter()
    }
}
