//! Where a layout's places are in a token.

use std::cmp::Reverse;

use heirloom_claims::Witness;
use heirloom_claims::json::{Base64, CHUNK_BYTES, Edge, Place, window};

use super::claims::{Claims, Entry, Spot};
use super::holder::{KeyPlaces, did_capacity, encoded_did, unquoted};
use super::places::Check;
use super::{Places, STAND_IN, Sizes, TYPE_BYTES, Token, input};
use crate::formats::Layout;
use crate::json::Node;
use crate::{Error, Step};

pub(super) fn gather(
    token: &Token,
    layout: &Layout,
    choices: &[Option<usize>],
) -> Result<Witness, Error> {
    if layout.format == crate::Format::SdJwt && token.type_bytes > window(TYPE_BYTES) {
        return Err(Error::unsupported(format!(
            "the token's \"typ\" is longer than {TYPE_BYTES} bytes"
        )));
    }
    let (claims, places, class) = (Claims::of(token)?, Places::new(layout)?, layout.class);
    let (sizes, mut witness) = (Sizes::new(layout, &places), Witness::default());
    let did = encoded_did(&claims)?
        .filter(|_| matches!(places.holder_key, Some(KeyPlaces::Confirmation { .. })));
    let mut found = Found::new(&claims, &places, layout, needed(&places, choices, did.is_some()))?;
    found.skipped.values().flatten().for_each(|&count| witness.number(input::SKIPPED, count));
    class.require("the did:jwk", did.map(str::len) <= did_capacity(class))?;
    witness.message(input::DID, did.unwrap_or_default().as_bytes());

    let (lost, mut chosen) =
        (|| Error::bug("a claim that passed its check was not found"), Vec::new());
    for &(place, check) in &places.checks {
        let at = match check {
            Check::Scalar { read, .. } if !places.plan[place].counted => {
                let route = choices[read].map(|choice| {
                    Ok::<_, Error>(claims.routes(&layout.reads[read].path)?.swap_remove(choice))
                });
                chosen
                    .push(route.transpose()?.map(|route| found.follow(place, &route)).transpose()?);
                chosen[chosen.len() - 1]
            }
            Check::Scalar { read, .. } if choices.get(read) == Some(&None) => None,
            Check::Size(_) => None,
            _ => Some(found.spots[place.0].ok_or_else(lost)?),
        };
        let fits = at.is_none_or(|at| at.spot.node.spelling.len() <= sizes.window(check));
        class.require("a string that is revealed or tested", fits)?;
    }

    // Where each text starts in the circuit's. The longest disclosure goes in the first slot.
    let hashed = |used: &Used<'_>| token.parts[used.part].hashed.as_bytes();
    let mut order = Vec::from_iter(found.used.iter().zip(1..));
    order.sort_by_key(|(used, _)| Reverse(hashed(used).len()));
    class.require("the list of disclosures", order.len() <= sizes.slots.len())?;
    let mut starts = vec![Base64::second_start(token.header_chars); 1 + order.len()];
    let mut next = Base64::chunks(class.0) * CHUNK_BYTES;
    for (&(used, text), &capacity) in order.iter().zip(&sizes.slots) {
        class.require("a disclosure", hashed(used).len() <= capacity)?;
        starts[text] = next;
        next += Base64::chunks(capacity) * CHUNK_BYTES;
    }
    let offset = |At { spot, text }: At<'_>| {
        starts[text] + spot.node.spelling.as_ptr().addr()
            - token.parts[spot.part].json.as_ptr().addr()
    };

    witness.message(input::SIGNED, token.parts[0].hashed.as_bytes());
    for used in (0..sizes.slots.len()).map(|slot| order.get(slot).map(|&(used, _)| used)) {
        witness.message(input::DISCLOSURE, used.map_or(&[], hashed));
        witness.number(input::PLACE, used.map_or(0, |used| used.place.0));
        witness.number(input::DIGEST_OFFSET, used.map_or(0, |used| offset(used.digest)));
    }
    chosen.into_iter().for_each(|at| witness.number(input::ELEMENT_OFFSET, at.map_or(0, offset)));
    Ok(witness)
}

/// Whether each place is on the way to something that is read. No other takes a slot.
fn needed(places: &Places<'_>, choices: &[Option<usize>], is_did: bool) -> Vec<bool> {
    let is_idle =
        |check| matches!(check, Check::Scalar { read, .. } if choices.get(read) == Some(&None));
    let mut open =
        Vec::from_iter(places.checks.iter().filter(|own| !is_idle(own.1)).map(|own| own.0));
    if let Some(KeyPlaces::Confirmation { members, kid, .. }) = &places.holder_key {
        open.extend(if is_did { kid.as_slice() } else { members });
    }
    let mut needed = vec![false; places.plan.iter().len()];
    while let Some(place) = open.pop() {
        let wanted = &places.plan[place];
        if !std::mem::replace(&mut needed[place.0], true) {
            open.push(wanted.parent);
            let earlier = places.elements_of(wanted.parent).into_iter();
            let is_earlier =
                |own: &(u16, _)| matches!(wanted.edge, Edge::Index(index) if own.0 < index);
            open.extend(earlier.filter(is_earlier).map(|own| own.1));
        }
    }
    needed
}

/// A value in one of the circuit's texts: the payload, or from 1 on each of those that are used.
#[derive(Clone, Copy)]
struct At<'c> {
    spot: Spot<'c>,
    text: usize,
}

/// A disclosure in a slot.
struct Used<'c> {
    place: Place,
    part: usize,
    digest: At<'c>,
}

struct Found<'c> {
    places: &'c Places<'c>,
    /// One for each place of the plan that occurs once, but none in the header.
    spots: Vec<Option<At<'c>>>,
    used: Vec<Used<'c>>,
    /// For each array, what is skipped before each of its elements.
    skipped: std::collections::BTreeMap<Place, Vec<usize>>,
}

impl<'c> Found<'c> {
    fn new(
        claims: &'c Claims<'_>,
        places: &'c Places<'c>,
        layout: &Layout,
        needed: Vec<bool>,
    ) -> Result<Self, Error> {
        let mut spots = vec![None; needed.len()];
        spots[Place::ROOT.0] = Some(At { spot: claims.root(), text: 0 });
        let mut found = Self { places, spots, used: Vec::new(), skipped: Default::default() };
        for (place, wanted) in places.plan.iter() {
            if let (Some(parent), Edge::Key(key)) = (found.spots[wanted.parent.0], &wanted.edge) {
                let written = parent.spot.visible(key)?.map(|value| Entry { value, digest: None });
                let entry = if needed[place.0] {
                    claims.entry(parent.spot, &Step::Key(key.clone()))?
                } else {
                    written
                };
                layout.class.require(
                    "the list of disclosures",
                    wanted.detachable || entry.is_none() || written.is_some(),
                )?;
                found.spots[place.0] =
                    entry.map(|entry| found.enter(place, parent, entry)).transpose()?;
            }
            found.find_elements(claims, place, &needed)?;
        }
        Ok(found)
    }

    /// The circuit counts the written elements, and of the disclosed ones those that are needed.
    fn find_elements(
        &mut self,
        claims: &'c Claims<'_>,
        array: Place,
        needed: &[bool],
    ) -> Result<(), Error> {
        let (places, at) = (self.places, self.spots[array.0]);
        let nodes = at.map_or(&[][..], |at| at.spot.node.elements());
        if places.arrays.contains_key(&array) && places.is_selective() {
            require_true_stand_ins(nodes)?;
        } else if places.arrays.contains_key(&array) && nodes.iter().any(has_stand_in) {
            return Err(uncountable());
        }
        let mut signed = at.map_or(Ok(Vec::new()), |at| claims.elements(at.spot))?.into_iter();
        let (mut counted, mut has_withheld) = (0, false);
        for (index, element) in places.elements_of(array) {
            let mut skipped = 0;
            for entry in signed.by_ref() {
                let is_it = counted == usize::from(index);
                let Some(entry) =
                    entry.filter(|own| own.digest.is_none() || is_it && needed[element.0])
                else {
                    (skipped, has_withheld) = (skipped + 1, has_withheld || entry.is_some());
                    continue;
                };
                counted += 1;
                if is_it {
                    self.spots[element.0] =
                        at.map(|at| self.enter(element, at, entry)).transpose()?;
                    break;
                }
            }
            if has_withheld && needed[element.0] {
                return Err(uncountable());
            }
            self.skipped.entry(array).or_default().push(skipped);
        }
        Ok(())
    }

    /// The end of `route`, which leads to a `place` that can occur often.
    fn follow(&mut self, place: Place, route: &[Entry<'c>]) -> Result<At<'c>, Error> {
        let wanted = &self.places.plan[place];
        let (Some((&entry, earlier)), false) = (route.split_last(), wanted.counted) else {
            return self.spots[place.0].ok_or_else(|| Error::bug("a route leaves the plan"));
        };
        let parent = self.follow(wanted.parent, earlier)?;
        if wanted.edge == Edge::Every && entry.digest.is_some() {
            require_true_stand_ins(parent.spot.node.elements())?;
        }
        self.enter(place, parent, entry)
    }

    fn enter(&mut self, place: Place, parent: At<'c>, entry: Entry<'c>) -> Result<At<'c>, Error> {
        let Some(digest) = entry.digest else { return Ok(At { spot: entry.value, ..parent }) };
        if unquoted(digest.node).is_none() {
            return Err(Error::unsupported(
                "a digest that is written with escapes cannot be proved",
            ));
        }
        self.used.push(Used {
            place,
            part: entry.value.part,
            digest: At { spot: digest, ..parent },
        });
        Ok(At { spot: entry.value, text: self.used.len() })
    }
}

fn has_stand_in(element: &Node<'_>) -> bool {
    element.members().iter().any(|(key, _)| key == STAND_IN)
}

fn require_true_stand_ins(elements: &[Node<'_>]) -> Result<(), Error> {
    if elements.iter().any(|own| has_stand_in(own) && own.members().len() > 1) {
        return Err(Error::unsupported(
            "an object in an array has `...` beside other members, which RFC 9901 forbids, so \
             that array's indices and disclosures cannot be used",
        ));
    }
    Ok(())
}

fn uncountable() -> Error {
    Error::unsupported(
        "this index cannot be proved in an array with digests (`...`); use `contains`",
    )
}
