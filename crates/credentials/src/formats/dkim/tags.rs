//! The tags `d`, `l` and `bh` of the signature's own header. A tag begins its value or follows a
//! semicolon, which no value can hold.

use ark_ff::PrimeField;
use heirloom_claims::gadgets::{Automaton, Buffer, Selector, Spread, enforce_same, logic};
use heirloom_claims::json::spell;
use heirloom_r1cs::{Bit, Builder, Lc};

use super::{hidden_tally, is_blank, tally};
use crate::Error;

pub(super) const NAME: &[u8] = b"dkim-signature:";
/// A digest in base64, and the room for it with the white space that folds it.
const DIGEST_CHARS: usize = 44;
const FOLDED_CHARS: usize = 90;

#[derive(Clone, Copy, PartialEq)]
enum Tag {
    Start,
    Other,
    /// Each of these has been spelt, and waits for its `=`.
    D,
    L,
    B,
    Bh,
    /// The `=` of `l` and of `bh`.
    Limit,
    Digest,
    BeforeDomain,
    DomainStart,
    Domain,
}

const TAGS: Automaton<'_, Tag> = Automaton {
    start: Tag::Start,
    step: &|state, byte| match (state, byte) {
        (_, b';') => Tag::Start,
        (Tag::Start | Tag::D | Tag::L | Tag::Bh | Tag::BeforeDomain, _) if is_blank(byte) => state,
        (Tag::Start, b'd') => Tag::D,
        (Tag::Start, b'l') => Tag::L,
        (Tag::Start, b'b') => Tag::B,
        (Tag::B, b'h') => Tag::Bh,
        (Tag::D, b'=') => Tag::BeforeDomain,
        (Tag::L, b'=') => Tag::Limit,
        (Tag::Bh, b'=') => Tag::Digest,
        (Tag::BeforeDomain, _) => Tag::DomainStart,
        (Tag::DomainStart | Tag::Domain, _) if !is_blank(byte) => Tag::Domain,
        _ => Tag::Other,
    },
};

/// Whether a value has ended, and else whether its last byte was ink.
const VALUE: Automaton<'_, Option<bool>> = Automaton {
    start: Some(false),
    step: &|state, byte| state.filter(|_| byte != b';').map(|_| !is_blank(byte)),
};

/// The `d` among `tags`.
pub(super) fn domain(tags: &[u8]) -> Result<&[u8], Error> {
    let states = TAGS.states(tags);
    let [1, start] = tally(&states, |own| own == Tag::DomainStart) else {
        return Err(Error::unreadable("the mail's DKIM-Signature has no `d`"));
    };
    Ok(&tags[start..=start + tally(&states, |own| own == Tag::Domain)[0]])
}

/// The plain twin of [`Tags::enforce_body`], but for the digest.
pub(super) fn require_whole_body(tags: &[u8]) -> Result<(), Error> {
    let states = TAGS.states(tags);
    if states.contains(&Tag::Limit) {
        return Err(Error::unsupported(
            "the signature has `l=`, which lets anyone add to the body, so nothing is proved about that",
        ));
    }
    let [count, equals] = tally(&states, |own| own == Tag::Digest);
    let value = tags.get(equals + 1..).unwrap_or_default();
    let ink = VALUE.states(&value[..value.len().min(FOLDED_CHARS)]);
    if count != 1 || tally(&ink, |own| own == Some(true))[0] != DIGEST_CHARS {
        return Err(Error::unsupported(
            "the signature's `bh` is not padded, or is spread too widely",
        ));
    }
    Ok(())
}

pub(super) struct Tags<F> {
    pub(super) buffer: Buffer<F>,
    /// The start and the length of the domain.
    pub(super) domain: [Lc<F>; 2],
    limits: Lc<F>,
    /// How many `bh` there are, and the position of the `=` of one.
    digests: [Lc<F>; 2],
}

impl<F: PrimeField> Tags<F> {
    /// **Relation.** `bytes` have exactly one `d`.
    ///
    /// **Left to the caller.** That they are all of the signature's value, and then zeros.
    pub(super) fn new(b: &mut Builder<F>, bytes: &[Lc<F>]) -> Self {
        let marks: [&dyn Fn(Tag) -> bool; 4] = [
            &|own| own == Tag::DomainStart,
            &|own| own == Tag::Domain,
            &|own| own == Tag::Limit,
            &|own| own == Tag::Digest,
        ];
        let [[domains, start], [rest, _], [limits, _], digests] =
            TAGS.run(b, bytes, marks).marks.map(|own| hidden_tally(&own));
        b.enforce_equal("has one domain", domains, 1);
        let buffer = Buffer::new(b, bytes, 1, (bytes.len() as i64).into());
        Self { buffer, domain: [start, rest + 1], limits, digests }
    }

    /// **Relation.** There is no `l`, and the one `bh` is the base64 of `digest`.
    pub(super) fn enforce_body(
        &self,
        b: &mut Builder<F>,
        selector: &mut Selector,
        digest: &[[Bit<F>; 8]],
    ) {
        b.enforce_equal("signs the whole body", &self.limits, 0);
        b.enforce_equal("has one digest", &self.digests[0], 1);
        let folded = selector.peek(b, &self.buffer, &(&self.digests[1] + 1), FOLDED_CHARS);
        let [ink] = VALUE.run(b, &folded, [&|own| own == Some(true)]).marks;
        let written = Spread(ink.into_iter().zip(folded).map(<[_; 2]>::from).collect())
            .gather(b, DIGEST_CHARS);

        let bits = digest.iter().flat_map(|byte| byte.iter().rev()).map(|&bit| Lc::from(bit));
        let bits = Vec::from_iter(bits.chain([Lc::zero(), Lc::zero()]));
        let mut spelt: Vec<_> = logic(b, |l| {
            let character = |sextet: &[Lc<F>]| {
                let bits = Vec::from_iter(sextet.iter().rev().cloned());
                spell_standard(l, &bits)
            };
            bits.chunks(6).map(character).collect()
        });
        spelt.push(i64::from(b'=').into());
        enforce_same(b, "is the body's digest", &1.into(), [written.bytes(), &spelt]);
    }
}

/// [`spell`] writes base64url, whose last two characters are others.
fn spell_standard<F: PrimeField>(
    l: &mut heirloom_claims::gadgets::Logic<'_, F>,
    bits: &[Lc<F>],
) -> Lc<F> {
    let mut and = |left: Lc<F>, right: &Lc<F>| {
        l.gate("range", heirloom_r1cs::Size::Bit, [&left, right, &Lc::zero()])
    };
    let from_62 = bits[2..].iter().fold(bits[1].clone(), &mut and);
    let is_63 = and(from_62.clone(), &bits[0]);
    spell(l, bits) - from_62 * 2 - is_63 * 46
}
