//! A byte string whose length is public, or hidden within a public capacity.
//!
//! **Relation.** For a hidden message there is a length in `0..=capacity` such that
//! `is_inside(i)` is `i < length` and every byte from `length` on is zero.
//!
//! **Left to the caller.** That the other bytes are below 256. Hashing the message proves it.
//!
//! Write `t[i]` for `is_inside(i)`, with `t[−1] = 1` and `t[capacity] = 0`. Each step
//! `t[i−1] − t[i]` is proved to be 0 or 1. The steps add up to 1 and are too few to wrap around
//! the field, so exactly one of them is 1: `t` is ones, then zeros, and needs no rows of its own.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use ark_ff::PrimeField;
use heirloom_r1cs::{Bit, Builder, Inputs, Lc, Size, Values, Var};
use zeroize::Zeroizing;

/// Why bytes could not be given to a [`Message`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MessageError {
    /// There are more bytes than the circuit has room for.
    #[error("the message is longer than the capacity of {capacity} bytes")]
    TooLong {
        /// The most bytes that fit.
        capacity: usize,
    },
    /// The circuit computes all of this message.
    #[error("the message has no hidden part to assign")]
    NotHidden,
}

/// The bytes of a message, and where it ends.
#[derive(Clone)]
pub struct Message<F> {
    /// The bytes that are always inside, then those of the hidden part.
    bytes: Vec<Lc<F>>,
    hidden: Option<Arc<Hidden<F>>>,
}

struct Hidden<F> {
    bytes: Vec<Var<F>>,
    inside: Vec<Bit<F>>,
    length: Var<F>,
}

impl<F: PrimeField> Message<F> {
    /// A secret message of at most `capacity` bytes. Two rows a byte, and two more.
    pub fn hidden(b: &mut Builder<F>, capacity: usize) -> Self {
        Self::allocate(b, capacity, |_, _| ())
    }

    /// As [`hidden`](Self::hidden), but a hint gives the bytes, of which those that fit are taken.
    pub(crate) fn hinted(
        b: &mut Builder<F>,
        capacity: usize,
        bytes: impl Fn(&Values<F>) -> Zeroizing<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self::allocate(b, capacity, |b, hidden| {
            b.hint(move |frame| {
                let bytes = bytes(frame);
                frame.set(hidden.length, bytes.len().min(capacity) as i64);
                for (&var, &byte) in
                    hidden.bytes.iter().zip(bytes.iter().chain(std::iter::repeat(&0)))
                {
                    frame.set(var, i64::from(byte));
                }
            });
        })
    }

    fn allocate(
        b: &mut Builder<F>,
        capacity: usize,
        fill: impl FnOnce(&mut Builder<F>, Arc<Hidden<F>>),
    ) -> Self {
        b.scope("message", |b| {
            let length_bits = usize::BITS - capacity.leading_zeros();
            let hidden = Arc::new(Hidden {
                length: b.secret("length", Size::of_bits(length_bits as usize)),
                bytes: (0..capacity).map(|_| b.secret("byte", Size::Small(8))).collect(),
                inside: (0..capacity)
                    .map(|_| Bit::pinned(b.witness("inside", Size::Bit)))
                    .collect(),
            });
            fill(b, Arc::clone(&hidden));
            let bytes = hidden.bytes.iter().map(|&byte| byte.into()).collect();
            let message = Self { bytes, hidden: Some(Arc::clone(&hidden)) };

            for length in 0..=capacity {
                let step = message.has_length(length);
                b.enforce("ends once", &step, &step, &step);
            }
            for (&byte, &inside) in hidden.bytes.iter().zip(&hidden.inside) {
                b.enforce("zero past the end", byte, !inside, 0);
            }
            b.enforce_equal("length", hidden.length, hidden.inside.iter().copied().sum::<Lc<F>>());

            b.hint(move |frame| {
                let length = frame.int(hidden.length);
                for (position, &inside) in (0..).zip(&hidden.inside) {
                    frame.set_bit(inside, position < length);
                }
            });
            message
        })
    }

    /// A message of exactly these bytes. No rows.
    pub fn fixed(bytes: Vec<Lc<F>>) -> Self {
        Self { bytes, hidden: None }
    }

    /// `bytes`, then this message. No rows. Assigning either message assigns both.
    pub fn with_prefix(&self, mut bytes: Vec<Lc<F>>) -> Self {
        bytes.extend_from_slice(&self.bytes);
        Self { bytes, hidden: self.hidden.clone() }
    }

    /// Gives the hidden part its bytes and its length.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, bytes: &[u8]) -> Result<(), MessageError> {
        let hidden = self.hidden.as_ref().ok_or(MessageError::NotHidden)?;
        if bytes.len() > hidden.bytes.len() {
            return Err(MessageError::TooLong { capacity: hidden.bytes.len() });
        }
        inputs.set(hidden.length, bytes.len() as i64);
        for (&var, &byte) in hidden.bytes.iter().zip(bytes.iter().chain(std::iter::repeat(&0))) {
            inputs.set(var, i64::from(byte));
        }
        Ok(())
    }

    /// One value a byte of capacity, prefix included. Those past the end are zero.
    pub fn bytes(&self) -> &[Lc<F>] {
        &self.bytes
    }

    /// Whether `position` is before the end. Positions beyond the capacity are not.
    pub fn is_inside(&self, position: usize) -> Bit<F> {
        let Some(offset) = position.checked_sub(self.min_length()) else {
            return Bit::constant(true);
        };
        let inside = self.hidden.as_ref().and_then(|hidden| hidden.inside.get(offset));
        inside.copied().unwrap_or(Bit::constant(false))
    }

    /// The length in bytes, prefix included.
    pub fn length(&self) -> Lc<F> {
        let hidden: Lc<F> = self.hidden.iter().map(|hidden| hidden.length).sum();
        hidden + self.min_length() as i64
    }

    /// The number of bytes that are always inside.
    pub(crate) fn min_length(&self) -> usize {
        self.bytes.len() - self.hidden.as_ref().map_or(0, |hidden| hidden.bytes.len())
    }

    /// 1 if the length is `length`, and 0 if not.
    pub(crate) fn has_length(&self, length: usize) -> Lc<F> {
        self.has_length_between(length, length)
    }

    /// 1 if the length is in `least..=most`, and 0 if not.
    pub(crate) fn has_length_between(&self, least: usize, most: usize) -> Lc<F> {
        let reaches = least.checked_sub(1).map_or(Bit::constant(true), |last| self.is_inside(last));
        let mut flag = Lc::from(reaches);
        self.is_inside(most).add_to(&mut flag, -1);
        flag
    }
}
