//! Disclosed ranges of a hidden message.

use std::ops::Range;

use ark_ff::PrimeField;
use heirloom_circuits::Message;
use heirloom_core::Error;
use heirloom_r1cs::{Builder, Inputs, Lc, Value, Var};

/// The header counts them in one byte.
const MAX_RANGES: usize = u8::MAX as usize;
/// 248 bits, which is below the modulus of every field that we prove over.
const BYTES_PER_INPUT: usize = 31;

/// Bytes of the signed message, and where in it they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revealed {
    pub(super) start: usize,
    pub(super) bytes: Vec<u8>,
}

impl Revealed {
    /// Their offsets in the message, from 0.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.bytes.len()
    }

    /// The bytes, which need not be text.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// The same bytes as sorted ranges that are not empty and do not touch, all within `length`.
pub(super) fn canonical(
    ranges: &[Range<usize>],
    length: usize,
) -> Result<Vec<Range<usize>>, Error> {
    let mut sorted = ranges.to_vec();
    sorted.sort_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in sorted {
        if range.is_empty() || range.end > length {
            return Err(Error::invalid_options(format!(
                "cannot reveal {range:?}; START must be below END, and END at most the message's length"
            )));
        }
        match merged.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    if merged.len() > MAX_RANGES {
        let message = format!("at most {MAX_RANGES} separate ranges can be revealed; join some");
        return Err(Error::over_limit(message));
    }
    Ok(merged)
}

/// **Relation.** Each range ends inside the message, and the next public inputs are its bytes,
/// packed in little-endian order.
///
/// **Left to the caller.** That the message's bytes are below 256, which makes the packing
/// one-to-one. Hashing the message proves it.
pub(super) struct Disclosure<F>(Vec<Var<F>>);

impl<F: PrimeField> Disclosure<F> {
    /// `ranges` must be [`canonical`] and within the message's capacity.
    pub(super) fn new(b: &mut Builder<F>, message: &Message<F>, ranges: &[Range<usize>]) -> Self {
        let mut packed = Vec::new();
        b.scope("reveal", |b| {
            for range in ranges {
                // Otherwise the zeros past the end would pass for signed bytes.
                b.enforce_equal("inside the message", message.is_inside(range.end - 1), 1);
                for bytes in message.bytes()[range.clone()].chunks(BYTES_PER_INPUT) {
                    let weighted =
                        bytes.iter().enumerate().map(|(i, byte)| byte * Value::power_of_two(8 * i));
                    let input = b.public("bytes");
                    b.enforce_equal("bytes", input, weighted.sum::<Lc<F>>());
                    packed.push(input);
                }
            }
        });
        Self(packed)
    }

    pub(super) fn public_inputs(revealed: &[Revealed]) -> impl Iterator<Item = F> {
        let chunks = revealed.iter().flat_map(|part| part.bytes.chunks(BYTES_PER_INPUT));
        chunks.map(F::from_le_bytes_mod_order)
    }

    pub(super) fn assign(&self, inputs: &mut Inputs<'_, F>, revealed: &[Revealed]) {
        for (&var, value) in self.0.iter().zip(Self::public_inputs(revealed)) {
            inputs.set_field(var, value);
        }
    }
}
