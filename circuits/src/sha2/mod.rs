//! SHA-256, SHA-384 and SHA-512.

mod bits;
mod digest;
mod function;
mod gates;
mod limbs;
mod lookup;
mod padding;
mod rounds;
mod sum;
#[cfg(test)]
mod tests;
#[cfg(feature = "unsound-benchmarks")]
mod unproved;

use std::marker::PhantomData;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Template};

use self::bits::BitWords;
pub use self::digest::Digest;
use self::digest::Ending;
pub use self::function::HashFunction;
use self::gates::GateWords;
use self::limbs::LimbWidths;
use self::lookup::LookupWords;
use crate::Message;

/// The widest equation adds up sparse 64-bit words with a spare limb, and stays below `2^160`.
const MIN_FIELD_BITS: u32 = 162;

/// How a circuit holds the words of a hash function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HashEncoding {
    /// As bits. For back ends on which a bit costs far less than a field element.
    Bits,
    /// As limbs checked in tables, in a third of the rows. For back ends that pay by the row.
    Lookup,
    /// As bits, with the bitwise operations as gates on whole words. It has under two fifths of
    /// the variables of `Bits`, and only Dorian proves it.
    Words,
}

/// Hashes the messages of one circuit, with one template for all their blocks.
///
/// **Relation.** [`digest`](Self::digest) proves that its result is the hash of the message's bytes
/// up to its length, and that each of those bytes is below 256. It leaves nothing to its caller.
///
/// The circuit has as many blocks as the longest message that fits the capacity needs.
pub struct Hasher<F> {
    function: HashFunction,
    encoding: HashEncoding,
    expected_blocks: Option<usize>,
    template: Option<Template>,
    #[cfg(feature = "unsound-benchmarks")]
    is_unproved: bool,
    field: PhantomData<fn() -> F>,
}

impl<F: PrimeField> Hasher<F> {
    /// A hasher that has added nothing to any circuit yet.
    pub fn new(function: HashFunction, encoding: HashEncoding) -> Self {
        Self {
            function,
            encoding,
            expected_blocks: None,
            template: None,
            #[cfg(feature = "unsound-benchmarks")]
            is_unproved: false,
            field: PhantomData,
        }
    }

    /// Sizes the lookup tables for this many [blocks](HashFunction::blocks) in all, instead of
    /// for the first message alone. It changes the cost, never the result.
    #[must_use]
    pub fn expecting_blocks(self, blocks: usize) -> Self {
        Self { expected_blocks: Some(blocks), ..self }
    }

    /// The function that it computes.
    pub fn function(&self) -> HashFunction {
        self.function
    }

    /// Hashes `message`. Every call must be in the root of the same circuit.
    pub fn digest(&mut self, b: &mut Builder<F>, message: &Message<F>) -> Digest<F> {
        #[cfg(feature = "unsound-benchmarks")]
        if self.is_unproved {
            return self.unproved_digest(b, message);
        }
        b.scope("sha2", |b| {
            let template = self.template(b, self.function.blocks(message.bytes().len()));
            let initial = self.function.initial_state();
            let mut state: Vec<Lc<F>> =
                initial.map(|word| sum::value_of(word.into()).into()).collect();
            let mut endings = Vec::new();
            for block in padding::padded_blocks(self.function, message) {
                state.extend(block.bytes);
                let next = b.call(template, &state);
                state = next.iter().map(|&word| word.into()).collect();
                endings.extend(block.is_last.map(|is_last| Ending { is_last, state: next }));
            }
            b.scope("digest", |b| Digest::select(b, self.function, &endings))
        })
    }

    fn template(&mut self, b: &mut Builder<F>, first_blocks: usize) -> Template {
        if F::MODULUS_BIT_SIZE < MIN_FIELD_BITS {
            b.fail(format!("hashing needs a field of at least {MIN_FIELD_BITS} bits"));
        }
        let (shape, blocks) = (self.function.shape(), self.expected_blocks.unwrap_or(first_blocks));
        *self.template.get_or_insert_with(|| {
            b.template("block", |b| match self.encoding {
                HashEncoding::Bits => {
                    rounds::compress(b, shape, &BitWords { word_bits: shape.word_bits });
                }
                HashEncoding::Words => {
                    rounds::compress(b, shape, &GateWords(BitWords { word_bits: shape.word_bits }));
                }
                HashEncoding::Lookup => {
                    let widths = LimbWidths::cheapest(shape, blocks);
                    rounds::compress(b, shape, &LookupWords::new(shape.word_bits, widths));
                }
            })
        })
    }
}
