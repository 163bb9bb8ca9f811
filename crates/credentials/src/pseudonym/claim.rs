//! A pseudonym from a claim: SHA-256 over the scope's label, the anchor's fingerprint, and the claim's
//! type, number, length and padded content. A mail's sender has zeros for the anchor, since a domain
//! signs with several keys.

use ark_ff::PrimeField;
use heirloom_circuits::{HashFunction, Message};
use heirloom_claims::gadgets::{WORD_BYTES, enforce_at_most};
use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Context, Room, Scalar};
use heirloom_curves::encode_scalar;
use heirloom_curves::fields::P256Base;
use heirloom_r1cs::{Builder, Lc, Var};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use crate::table::{self, Word};
use crate::{Error, Value};

/// The bytes of the type, the number and the length, each with the power of two that is added to it.
const HEAD: [(usize, Option<usize>); 3] = [(1, None), (16, Some(127)), (2, None)];

/// The plain twin of [`enforce`].
pub(crate) fn derive(label: &Word, anchor: &[u8; 32], claim: &Value) -> Result<Word, Error> {
    require_at_most("the length of a pseudonym's claim", claim.content().len(), Room::SHORT)?;
    let mut hash = Sha256::new().chain_update(label).chain_update(table::word(anchor));
    for (word, (bytes, shift)) in Scalar::<P256Base>::words_of(claim).into_iter().zip(HEAD) {
        hash.update(
            &encode_scalar(&(word + P256Base::from(shift.map_or(0, |bits| 1u128 << bits))))
                [..bytes],
        );
    }
    let mut content = Zeroizing::new([0; Room::SHORT]);
    content[..claim.content().len()].copy_from_slice(claim.content());
    Ok(table::word(&hash.chain_update(&content[..]).finalize()))
}

/// **Relation.** The results are two public inputs: a label, and the pseudonym under it of this
/// `anchor` and `claim`. Equal values have equal scalars however they are spelt, so there is one.
pub(crate) fn enforce<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    anchor: &Lc<F>,
    claim: &Scalar<F>,
) -> [Var<F>; 2] {
    let public @ [label, pseudonym] = ["label", "pseudonym"].map(|name| b.public(name));
    claim.enforce_definite(b);
    enforce_at_most(b, "is short", claim.content().length(), Room::SHORT as i64, 9);
    let shifted = |(word, (bytes, shift)): (Lc<F>, (_, Option<usize>))| {
        (word + shift.map_or(0.into(), heirloom_r1cs::Value::power_of_two), bytes)
    };
    let numbers = [(label.into(), WORD_BYTES), (anchor.clone(), WORD_BYTES)]
        .into_iter()
        .chain(claim.words().into_iter().zip(HEAD).map(shifted));
    let mut bytes = Vec::new();
    for (number, count) in numbers {
        bytes.extend(b.to_bits("hashed", number, 8 * count).chunks(8).map(Lc::from_bits));
    }
    bytes.extend(
        claim
            .content()
            .bytes()
            .iter()
            .cloned()
            .chain(std::iter::repeat(Lc::zero()))
            .take(Room::SHORT),
    );
    let digest = cx.hasher(HashFunction::Sha256).digest(b, &Message::fixed(bytes));
    b.enforce_equal(
        "is the pseudonym",
        pseudonym,
        Lc::from_bits(&digest.bits_le()[..8 * WORD_BYTES]),
    );
    public
}
