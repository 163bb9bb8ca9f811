//! Disclosures inside the circuit.
//!
//! **Relation.** A slot that is for a place holds a disclosure whose digest is written at
//! that place's anchor. An anchor lies within the place's parent, and scanning a slot finds nothing
//! outside the slot's own place. So by induction on depth, every such slot hangs from the payload.
//! An element's digest is the only member of its stand-in. A slot that is for no place is *idle*:
//! it is empty, points at offset zero, and adds nothing to the scan.

use ark_ff::PrimeField;
use heirloom_circuits::{HashFunction, Message};
use heirloom_claims::Context;
use heirloom_claims::gadgets::{enforce_same, one_hot};
use heirloom_claims::json::{Reader, string_of};
use heirloom_r1cs::{Builder, Lc};

use super::places::Anchor;
use super::{Places, input};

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
        places: &Places<'_>,
        (capacity, function): (usize, HashFunction),
    ) -> Self {
        let disclosure = cx.witness.message(b, input::DISCLOSURE, capacity);
        let digest = cx.hasher(function).digest(b, &disclosure);
        let digest = digest.bytes().iter().map(|bits| Lc::from_bits(bits)).collect();

        let chosen = cx.witness.number(b, input::PLACE);
        let (named, tags): (_, Vec<_>) =
            (chosen.clone(), places.anchors.iter().map(|(place, _)| place.tag()).collect());
        let flags = one_hot(b, "own place", tags.len() + 1, move |frame| {
            let named = frame.eval(&named).to_int();
            tags.iter().position(|&tag| Some(tag) == named).unwrap_or(tags.len())
        });
        let (mut own, mut spelt) = (vec![Lc::zero(); places.plan.iter().len()], Lc::zero());
        for ((place, _), flag) in places.anchors.iter().zip(flags) {
            own[place.0] = flag.into();
            spelt += flag * place.tag();
        }
        b.enforce_equal("own place", chosen, spelt);
        Self { disclosure, own, digest, digest_offset: cx.witness.number(b, input::DIGEST_OFFSET) }
    }

    pub(super) fn enforce_anchored(
        &self,
        b: &mut Builder<F>,
        places: &Places<'_>,
        reader: &mut Reader<'_, F>,
    ) {
        let (offset, used) = (&self.digest_offset, self.own.iter().sum::<Lc<F>>());
        b.enforce("idle slot is empty", self.disclosure.length(), -&used + 1, 0);
        b.enforce("idle slot points nowhere", offset, -&used + 1, 0);
        let written =
            string_of(b, &used, &[self.digest.len()], |b, count| reader.raw(b, offset, count));
        enforce_same(b, "digest", &used, [written.bytes(), &self.digest]);

        let tags =
            Vec::from_iter((0..places.plan.layers()).map(|layer| reader.tag(b, layer, offset)));
        for &(place, anchor) in &places.anchors {
            let (gaps, company) = match anchor {
                Anchor::Tagged(digests) => (
                    vec![&tags[places.plan[digests].layer] - digests.tag()],
                    reader.tally(digests).company,
                ),
                Anchor::At(digest) => {
                    let tally = reader.tally(digest);
                    let stand_in = reader.tally(places.plan[digest].parent);
                    (vec![tally.count - 1, tally.offset - offset], stand_in.size - 2)
                }
            };
            gaps.into_iter()
                .for_each(|gap| b.enforce("digest is at its place", gap, &self.own[place.0], 0));
            b.enforce("stand-in has no other member", company, &self.own[place.0], 0);
        }
    }
}
