//! The padding of a message of hidden length, without a row or a prover value.
//!
//! Exactly one of the message's "has this length" flags is 1, and its bytes past the end are zero.
//! So each padded byte is the message's own byte plus, for every possible length, that length's
//! flag times the constant that its padding puts there. Padding never falls on a byte inside the
//! message, so proving the padded bytes below 256 proves the message's too.

use ark_ff::PrimeField;
use heirloom_r1cs::Lc;

use super::HashFunction;
use crate::Message;

/// One block of the longest padded message.
pub(super) struct PaddedBlock<F> {
    pub(super) bytes: Vec<Lc<F>>,
    /// 1 if the padding ends with this block, and 0 if not. Absent if it never does.
    pub(super) is_last: Option<Lc<F>>,
}

pub(super) fn padded_blocks<F: PrimeField>(
    function: HashFunction,
    message: &Message<F>,
) -> impl Iterator<Item = PaddedBlock<F>> {
    let (size, field) = (function.shape().block_bytes(), function.shape().length_bytes());
    let capacity = message.bytes().len();
    (0..function.blocks(capacity)).map(move |block| {
        let start = block * size;
        let marked = |position: usize| {
            let byte = message.bytes().get(position).cloned().unwrap_or_else(Lc::zero);
            byte + message.has_length(position) * 0x80
        };
        let mut bytes: Vec<Lc<F>> = (start..start + size).map(marked).collect();

        // The lengths whose marker and length field end in this block.
        let least = start.saturating_sub(field).max(message.min_length());
        let most = (start + size - field - 1).min(capacity);
        for length in least..=most {
            let digits = (8 * length as u64).to_le_bytes();
            for (byte, digit) in bytes.iter_mut().rev().zip(digits).filter(|&(_, digit)| digit != 0)
            {
                *byte += message.has_length(length) * i64::from(digit);
            }
        }
        let is_last = (least <= most).then(|| message.has_length_between(least, most));
        PaddedBlock { bytes, is_last }
    })
}
