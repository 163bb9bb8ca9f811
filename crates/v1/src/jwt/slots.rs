//! Disclosures inside the circuit.
//!
//! **Relation.** A slot that is for a place holds a disclosure whose SHA-256 digest is written at
//! that place's anchor. An anchor lies within the place's parent, and scanning a slot finds nothing
//! outside the slot's own place. So by induction on depth, every such slot hangs from the payload.
//! An element's digest is the only member of its stand-in. A slot that is for no place is *idle*:
//! it is empty, points at offset zero, and adds nothing to the scan.

use ark_ff::PrimeField;
use heirloom_circuits::{HashFunction, Message};
use heirloom_claims::Context;
use heirloom_claims::gadgets::{enforce_same, one_hot};
use heirloom_claims::json::{Base64, QUOTED_CHARS, Reader};
use heirloom_r1cs::{Builder, Lc};

use super::Goals;
use super::goals::Anchor;

pub(super) struct Slot<F> {
    pub(super) disclosure: Message<F>,
    /// A flag for each place of the plan, of which at most one is set.
    pub(super) own: Vec<Lc<F>>,
    digest: Vec<Lc<F>>,
    digest_offset: Lc<F>,
}

impl<F: PrimeField> Slot<F> {
    pub(super) fn new(
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        goals: &Goals<'_>,
        capacity: usize,
    ) -> Self {
        let disclosure = cx.witness.message(b, "disclosure", capacity);
        let digest = cx.hasher(HashFunction::Sha256).digest(b, &disclosure);
        let digest = digest.bytes().iter().map(|bits| Lc::from_bits(bits)).collect();

        let chosen = cx.witness.number(b, "place");
        let (named, tags): (_, Vec<_>) =
            (chosen.clone(), goals.anchors.iter().map(|(place, _)| place.tag()).collect());
        let flags = one_hot(b, "own place", tags.len() + 1, move |frame| {
            let named = frame.eval(&named).to_int();
            tags.iter().position(|&tag| Some(tag) == named).unwrap_or(tags.len())
        });
        let (mut own, mut spelt) = (vec![Lc::zero(); goals.plan.iter().len()], Lc::zero());
        for ((place, _), flag) in goals.anchors.iter().zip(flags) {
            own[place.0] = flag.into();
            spelt += flag * place.tag();
        }
        b.enforce_equal("own place", chosen, spelt);
        Self { disclosure, own, digest, digest_offset: cx.witness.number(b, "digest offset") }
    }

    pub(super) fn enforce_anchored(
        &self,
        b: &mut Builder<F>,
        goals: &Goals<'_>,
        reader: &mut Reader<'_, F>,
        base64: &mut Base64,
    ) {
        let (offset, used) = (&self.digest_offset, self.own.iter().sum::<Lc<F>>());
        b.enforce("idle slot is empty", self.disclosure.length(), -&used + 1, 0);
        b.enforce("idle slot points nowhere", offset, -&used + 1, 0);
        let chars = reader.raw(b, offset, QUOTED_CHARS);
        let written = base64.quoted(b, &used, &chars);
        enforce_same(b, "digest", &used, [&written, &self.digest]);

        let tag = reader.tag(b, 0, offset);
        for &(place, anchor) in &goals.anchors {
            let (gaps, company) = match anchor {
                Anchor::Tagged(digests) => {
                    (vec![&tag - digests.tag()], reader.tally(digests).company)
                }
                Anchor::At(digest) => {
                    let tally = reader.tally(digest);
                    let stand_in = reader.tally(goals.plan[digest].parent);
                    (vec![tally.count - 1, tally.offset - offset], stand_in.size - 2)
                }
            };
            gaps.into_iter()
                .for_each(|gap| b.enforce("digest is at its place", gap, &self.own[place.0], 0));
            b.enforce("stand-in has no other member", company, &self.own[place.0], 0);
        }
    }
}
