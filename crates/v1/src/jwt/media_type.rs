//! The `typ` in the header, which tells an SD-JWT from a plain JWT that has a member named `_sd`.
//!
//! **Relation.** The header holds one of the [`SPELLINGS`] of `+sd-jwt"`. It is the issuer's own
//! text, so which member that ends goes unproved.

use ark_ff::PrimeField;
use heirloom_circuits::Message;
use heirloom_claims::Context;
use heirloom_claims::gadgets::{Buffer, Logic, enforce_at_most, enforce_one_of};
use heirloom_claims::json::sextets;
use heirloom_r1cs::{Builder, Lc};

/// The ways to spell the suffix and the closing quote. Some encoders write `+` as `\u002b`.
const SPELLINGS: [&str; 3] = [r#"+sd-jwt""#, r#"\u002bsd-jwt""#, r#"\u002Bsd-jwt""#];
/// The bytes that are read, which end with the spelling. `"typ":"` makes up for a short one.
pub(super) const WINDOW: usize = 13;
/// The characters that a window can touch. The header has them all, as a `}` must follow.
const CHARS: usize = 18;
const OFFSET_BITS: usize = 17;

/// `message` starts with a header of `header_chars`, in base64url.
pub(super) fn enforce_suffix<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    message: &Message<F>,
    header_chars: Lc<F>,
) {
    let [group, byte] = ["suffix group", "suffix byte"].map(|it| cx.witness.number(b, it));
    enforce_at_most(b, "is a whole group", 0, &group, OFFSET_BITS);
    let start = group * 4 + &byte;
    enforce_at_most(b, "is in the header", &start + CHARS as i64, header_chars, OFFSET_BITS);
    let buffer = Buffer::of_message(b, message);
    let chars = cx.selector.peek(b, &buffer, &start, CHARS);

    // Byte `n` of a group starts `2n` bits into the group's character `n`.
    let bits: Vec<_> = sextets(b, &1.into(), &chars).into_iter().rev().flatten().collect();
    let options = (0..3).flat_map(|position| SPELLINGS.map(|spelling| (position, spelling)));
    let gaps = |(position, spelling): (usize, &str)| {
        let bytes = bits[..bits.len() - 2 * position].rchunks(8).map(Logic::number);
        let pairs = bytes.skip(WINDOW - spelling.len()).zip(spelling.bytes());
        let gaps = pairs.map(|(own, wanted)| own - i64::from(wanted));
        gaps.chain([&byte - position as i64]).collect()
    };
    enforce_one_of(b, "has the suffix", options.map(gaps).collect());
}
