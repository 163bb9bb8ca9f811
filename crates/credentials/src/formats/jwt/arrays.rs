//! Indices that count as in RFC 9901's processed payload, where a stand-in without a disclosure is
//! not there.
//!
//! **Relation.** The elements that are looked for in an array come in the order of their indices.
//! Before each, the stand-ins are those that the prover says were skipped and those of the earlier
//! elements' disclosures. Every stand-in is an object with no member but `...`.
//!
//! Nobody can prove a digest to be a decoy, so as in any SD-JWT the holder can also skip a disclosure.

use std::collections::BTreeMap;

use ark_ff::PrimeField;
use heirloom_claims::WitnessWires;
use heirloom_claims::json::{Edge, Place, Reader, Scanner};
use heirloom_r1cs::{Builder, Lc};

use super::{Places, input};

const SKIPPED_BITS: usize = 11;

/// For each element's stand-in, how many stand-ins before it are skipped.
pub(super) struct Shifts<F>(BTreeMap<Place, Lc<F>>);

impl<F: PrimeField> Shifts<F> {
    /// It must come before any text is scanned.
    pub(super) fn new(
        b: &mut Builder<F>,
        witness: &mut WitnessWires<F>,
        places: &Places<'_>,
        scanner: &mut Scanner<'_, F>,
    ) -> Self {
        let mut shifts = BTreeMap::new();
        for &array in places.arrays.keys().filter(|_| places.is_selective()) {
            let mut shift = Lc::zero();
            for (element, written) in with_stand_ins(places, array) {
                let skipped = witness.number(b, input::SKIPPED);
                b.to_bits(input::SKIPPED, &skipped, SKIPPED_BITS);
                shift += skipped;
                [element, written].into_iter().for_each(|place| scanner.shift(b, place, &shift));
                shifts.insert(written, shift.clone());
            }
        }
        Self(shifts)
    }

    pub(super) fn enforce(
        &self,
        b: &mut Builder<F>,
        places: &Places<'_>,
        reader: &Reader<'_, F>,
        disclosed: &[Lc<F>],
    ) {
        for (&array, &digests) in &places.arrays {
            if !places.is_selective() {
                b.enforce_equal("no earlier element is withheld", reader.tally(digests).count, 0);
                continue;
            }
            b.enforce_equal("stand-in has no other member", reader.tally(digests).company, 0);
            let mut earlier = Lc::zero();
            for (element, written) in with_stand_ins(places, array) {
                let stand_ins = &self.0[&written] + &earlier;
                b.enforce_equal(
                    "only stand-ins are skipped",
                    reader.tally(written).passed,
                    stand_ins,
                );
                earlier += &disclosed[element.0];
            }
        }
    }
}

/// The stand-ins of `array` that no slot is for.
pub(super) fn left_out<F: PrimeField>(
    places: &Places<'_>,
    reader: &Reader<'_, F>,
    disclosed: &[Lc<F>],
    array: Place,
) -> Lc<F> {
    let all = places.arrays.get(&array).map(|&digests| reader.tally(digests).count);
    let elements = places.elements_of(array).into_iter();
    all.unwrap_or_default() - elements.map(|(_, element)| &disclosed[element.0]).sum::<Lc<F>>()
}

fn with_stand_ins(places: &Places<'_>, array: Place) -> Vec<(Place, Place)> {
    let pair = |(index, element)| Some((element, places.plan.find(array, &Edge::StandIn(index))?));
    places.elements_of(array).into_iter().filter_map(pair).collect()
}
