//! Where a layout's places are in a token.

use std::cmp::Reverse;

use heirloom_claims::Witness;
use heirloom_claims::json::{Base64, CHUNK_BYTES, Edge, Place, QUOTED_CHARS, window};

use super::claims::{Claims, Entry, Spot};
use super::places::Check;
use super::{Places, STAND_IN, Sizes, TYPE_BYTES, Token, input};
use crate::formats::Layout;
use crate::json::Node;
use crate::{Error, Step};

pub(super) fn gather(token: &Token, layout: &Layout, choices: &[usize]) -> Result<Witness, Error> {
    if layout.format == crate::Format::SdJwt && token.type_bytes > window(TYPE_BYTES) {
        return Err(Error::unsupported(format!(
            "the token's \"typ\" is longer than {TYPE_BYTES} bytes"
        )));
    }
    let (claims, places) = (Claims::of(token)?, Places::new(layout)?);
    let (sizes, mut found) = (Sizes::new(layout, &places), Found::new(&claims, &places)?);
    found.require_counted(&places)?;

    let (lost, mut chosen) =
        (|| Error::bug("a claim that passed its check was not found"), Vec::new());
    for &(place, check) in &places.checks {
        let mut spot = found.spots[place.0].ok_or_else(lost)?;
        if let Check::Scalar { read, elements: Some(elements), .. } = check {
            let entry =
                claims.elements(spot)?.into_iter().flatten().nth(choices[read]).ok_or_else(lost)?;
            let is_false_stand_in = |own: &Node<'_>| has_stand_in(own) && own.members().len() > 1;
            if entry.digest.is_some() && spot.node.elements().iter().any(is_false_stand_in) {
                return Err(Error::unsupported(
                    "an object in an array has `...` beside other members, which RFC 9901 \
                     forbids, so `contains` cannot use that array's disclosures",
                ));
            }
            spot = found.take(elements, Some(entry))?.ok_or_else(lost)?;
            chosen.push(spot);
        }
        if matches!(check, Check::Scalar { .. } | Check::Equals(_)) {
            let fits = spot.node.spelling.len() <= sizes.window(check);
            layout.class.require("a string that is revealed or tested", fits)?;
        }
    }

    // Where each part's JSON starts in the circuit's text.
    let length = |part: usize| token.parts[part].hashed.len();
    found.disclosures.sort_by_key(|&(_, part, _)| Reverse(length(part)));
    let mut starts = vec![Base64::second_start(token.header_chars); token.parts.len()];
    let mut next = Base64::chunks(layout.class.0) * CHUNK_BYTES;
    for (&(_, part, _), &capacity) in found.disclosures.iter().zip(&sizes.slots) {
        layout.class.require("a disclosure", length(part) <= capacity)?;
        starts[part] = next;
        next += Base64::chunks(capacity) * CHUNK_BYTES;
    }
    let offset = |spot: Spot<'_>| {
        starts[spot.part] + spot.node.spelling.as_ptr().addr()
            - token.parts[spot.part].json.as_ptr().addr()
    };

    let mut witness = Witness::default();
    witness.message(input::SIGNED, token.parts[0].hashed.as_bytes());
    for used in (0..sizes.slots.len()).map(|slot| found.disclosures.get(slot)) {
        witness.message(
            input::DISCLOSURE,
            used.map_or(&[], |used| token.parts[used.1].hashed.as_bytes()),
        );
        witness.number(input::PLACE, used.map_or(0, |used| used.0.0));
        witness.number(input::DIGEST_OFFSET, used.map_or(0, |used| offset(used.2)));
    }
    chosen.into_iter().for_each(|spot| witness.number(input::ELEMENT_OFFSET, offset(spot)));
    Ok(witness)
}

struct Found<'c> {
    /// One for each place of the plan, but none in the header or below every element.
    spots: Vec<Option<Spot<'c>>>,
    /// The disclosures that are needed: each one's place, part and digest.
    disclosures: Vec<(Place, usize, Spot<'c>)>,
}

impl<'c> Found<'c> {
    fn new(claims: &'c Claims<'_>, places: &Places<'_>) -> Result<Self, Error> {
        let mut found = Self { spots: vec![Some(claims.root())], disclosures: Vec::new() };
        for (place, wanted) in places.plan.iter().skip(1) {
            let spot = match (found.spots[wanted.parent.0], &wanted.edge) {
                (Some(parent), Edge::Key(key)) if !wanted.detachable => parent.visible(key)?,
                (Some(parent), Edge::Key(key)) => {
                    found.take(place, claims.entry(parent, &Step::Key(key.clone()))?)?
                }
                (Some(parent), &Edge::Index(index)) => {
                    found.take(place, claims.entry(parent, &Step::Index(index))?)?
                }
                _ => None,
            };
            found.spots.push(spot);
        }
        Ok(found)
    }

    fn take(&mut self, place: Place, entry: Option<Entry<'c>>) -> Result<Option<Spot<'c>>, Error> {
        if let Some(Entry { value, digest: Some(digest) }) = entry {
            if digest.node.spelling.len() != QUOTED_CHARS {
                return Err(Error::unsupported(
                    "a digest that is written with escapes cannot be proved",
                ));
            }
            self.disclosures.push((place, value.part, digest));
        }
        Ok(entry.map(|entry| entry.value))
    }

    fn require_counted(&self, places: &Places<'_>) -> Result<(), Error> {
        let occurs = |&place: &Place| {
            let element = &places.plan[places.plan[place].parent];
            let siblings =
                self.spots[element.parent.0].map_or(&[][..], |array| array.node.elements());
            self.spots[place.0].is_some()
                || element.edge == Edge::Every && siblings.iter().any(has_stand_in)
        };
        if places.stand_ins.iter().any(occurs) {
            return Err(Error::unsupported(
                "this index cannot be proved in an array with digests (`...`); use `contains`",
            ));
        }
        Ok(())
    }
}

fn has_stand_in(element: &Node<'_>) -> bool {
    element.members().iter().any(|(key, _)| key == STAND_IN)
}
