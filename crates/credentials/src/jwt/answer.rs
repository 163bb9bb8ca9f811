//! The holder's side: the circuit's checks in the clear, and the advice that satisfies it.

use std::cmp::Reverse;

use zeroize::Zeroizing;

use super::claims::{Claims, Entry, Spot};
use super::goals::{Goal, coordinates};
use super::sizes::Sizes;
use super::token::{Token, decode};
use super::{Goals, STAND_IN, advice, media_type};
use crate::advice::Advice;
use crate::context::Query;
use crate::error::quote;
use crate::format::Answer;
use crate::json::{
    Base64, CHUNK_BYTES, Content, Edge, NUMBER_CHARS, Node, Place, QUOTED_CHARS, padding_before,
};
use crate::limits::{Ladder, MAX_BYTES, require_at_most};
use crate::{Claim, Condition, Error, HolderKind, Predicate, Request, Step, Time, Value};

pub(super) fn answer(
    token: &Token,
    request: &Request,
    holder: Option<HolderKind>,
) -> Result<Answer, Error> {
    request.refuse_mdoc_members()?;
    let claims = Claims::of(token)?;
    let reveal = |path| {
        let value = claims.value(claims.find(path)?).map_err(|error| error.about(path))?;
        Ok(Claim::new(path.clone(), value))
    };
    let revealed = request.revealed().iter().map(reveal).collect::<Result<Vec<_>, Error>>()?;
    let goals =
        Goals::new(token.format, &Query::all(request, &revealed)?, holder.map(coordinates))?;
    let mut found = Found::new(&claims, &goals)?;

    // The circuit sees only the dates in the payload, but those in a disclosure count as well.
    let [expiry, not_before] = ["exp", "nbf"].map(|name| {
        let entry = claims.entry(claims.root(), &Step::Key(name.to_owned()));
        entry.map(|entry| entry.map(|entry| entry.value))
    });
    check_validity(expiry?, not_before?, request.required_time()?)?;
    request.conditions().iter().try_for_each(|condition| check(&claims, condition))?;
    let holder_key =
        holder.zip(goals.holder_key.as_ref()).map(|(kind, places)| found.holder_key(kind, places));
    let holder_key = holder_key.transpose()?;
    found.read_values(&claims, &goals)?;
    let (sizes, advice) = found.advise(token, goals.slots)?;
    let revealed = revealed.iter().map(|claim| claim.value().clone()).collect();
    Ok(Answer { sizes, revealed, advice, holder_key })
}

fn check(claims: &Claims<'_>, condition: &Condition) -> Result<(), Error> {
    let spot = claims.find(condition.path())?;
    // No test looks inside a container, except that `contains` looks at an array's scalars.
    let value = match (&spot.node.content, condition.predicate()) {
        (Content::Scalar, _) => {
            claims.value(spot).map_err(|error| error.about(condition.path()))?
        }
        (Content::Array(_), Predicate::Contains(wanted)) => {
            Value::Array(element(claims, spot, wanted)?.iter().map(|_| wanted.clone()).collect())
        }
        _ => Value::Object(Default::default()),
    };
    condition.check(&value)
}

fn element<'c>(
    claims: &'c Claims<'_>,
    array: Spot<'c>,
    wanted: &Value,
) -> Result<Option<Entry<'c>>, Error> {
    let matches =
        |entry: &Entry<'_>| entry.value.node.to_value().is_ok_and(|value| value == *wanted);
    Ok(claims.elements(array)?.into_iter().flatten().find(matches))
}

/// A fraction of a second counts against the holder, as it does in the circuit.
fn check_validity(
    expiry: Option<Spot<'_>>,
    not_before: Option<Spot<'_>>,
    time: Time,
) -> Result<(), Error> {
    let read = |name: &str, spot: Spot<'_>| {
        let spelling = spot.node.spelling;
        let whole = spelling.split('.').next().and_then(|whole| whole.parse::<i128>().ok());
        let is_plain = spelling.len() <= NUMBER_CHARS && !spelling.contains(['e', 'E']);
        whole.filter(|_| is_plain).map(|whole| (whole, spelling.contains('.'))).ok_or_else(|| {
            Error::unsupported(format!(
                "the token's \"{name}\" must be a number of at most {NUMBER_CHARS} characters, \
                 without an exponent"
            ))
        })
    };
    let (now, end) = (i128::from(time.unix()), expiry.map(|spot| read("exp", spot)).transpose()?);
    if end.is_some_and(|(end, _)| end <= now) {
        return Err(Error::request_not_met(format!(
            "the credential has expired by the request's time, {time}"
        )));
    }
    let start = not_before.map(|spot| read("nbf", spot)).transpose()?;
    if start.is_some_and(|(start, has_fraction)| start + i128::from(has_fraction) > now) {
        return Err(Error::request_not_met(format!(
            "the credential is not yet valid at the request's time, {time}"
        )));
    }
    Ok(())
}

/// Where the goals' places are in the token.
struct Found<'c> {
    spots: Vec<Option<Spot<'c>>>,
    /// The disclosures that are needed: each one's place, part and digest.
    disclosures: Vec<(Place, usize, Spot<'c>)>,
    /// The element that meets each `contains`.
    elements: Vec<Spot<'c>>,
    longest_string: usize,
}

impl<'c> Found<'c> {
    fn new(claims: &'c Claims<'_>, goals: &Goals<'_>) -> Result<Self, Error> {
        let (disclosures, elements, longest_string) = Default::default();
        let mut found =
            Self { spots: vec![Some(claims.root())], disclosures, elements, longest_string };
        for (place, wanted) in goals.plan.iter().skip(1) {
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

    fn read_values(&mut self, claims: &'c Claims<'_>, goals: &Goals<'_>) -> Result<(), Error> {
        let lost = || Error::internal("a claim that passed its check was not found");
        for &(place, goal) in &goals.goals {
            let mut spot = self.spots[place.0].ok_or_else(lost)?;
            if let Goal::Contains(elements, wanted) = goal {
                let entry = element(claims, spot, wanted)?.ok_or_else(lost)?;
                if entry.digest.is_some() && spot.node.elements().iter().any(is_false_stand_in) {
                    return Err(Error::unsupported(
                        "an object in an array has `...` beside other members, which RFC 9901 \
                         forbids, so `contains` cannot use that array's disclosures",
                    ));
                }
                spot = self.take(elements, Some(entry))?.ok_or_else(lost)?;
                self.elements.push(spot);
            }
            if spot.node.spelling.starts_with('"') {
                self.longest_string = self.longest_string.max(spot.node.spelling.len());
            }
        }
        Ok(())
    }

    fn holder_key(
        &self,
        kind: HolderKind,
        (curve, coordinates): &(Place, Vec<Place>),
    ) -> Result<Zeroizing<Vec<u8>>, Error> {
        let spelling = |place: &Place| self.spots[place.0].map(|spot| spot.node.spelling);
        let Some(curve) = spelling(curve) else {
            return Err(match self.spots[0].map(is_rsa_bound).transpose()? {
                Some(true) => kind.refuse("RSA"),
                _ => Error::request_not_met(
                    "the request needs holder binding, but the credential has no holder key (cnf.jwk)",
                ),
            });
        };
        if curve != format!("\"{kind}\"") {
            return Err(kind.refuse(&quote(curve.trim_matches('"'))));
        }
        let mut key = Zeroizing::new(Vec::with_capacity(64));
        for coordinate in coordinates {
            let chars =
                spelling(coordinate).filter(|s| s.len() == QUOTED_CHARS && s.starts_with('"'));
            let chars = chars.ok_or_else(|| {
                Error::unsupported("each coordinate in cnf.jwk must be 43 characters of base64url, without escapes")
            })?;
            key.extend_from_slice(&decode(chars.trim_matches('"'), "holder key")?);
        }
        Ok(key)
    }

    fn advise(mut self, token: &Token, slots: usize) -> Result<(Vec<usize>, Advice), Error> {
        let length = |part: usize| token.parts[part].hashed.len();
        // One disclosure can fill several slots.
        let hashed = self.disclosures.iter().map(|&(_, part, _)| length(part)).sum::<usize>();
        require_at_most("the size of the token's parts in use", length(0) + hashed, MAX_BYTES)?;
        self.disclosures.sort_by_key(|&(_, part, _)| Reverse(length(part)));
        let capacities = self
            .disclosures
            .iter()
            .map(|&(_, part, _)| Ladder::PART.fit("a disclosure", length(part)));
        let mut capacities = capacities.collect::<Result<Vec<_>, _>>()?;
        capacities.resize(slots, Ladder::PART.least());
        let sizes = Sizes {
            signed: Ladder::SIGNED.fit("the signed part of the token", length(0))?,
            string: Ladder::TEXT.fit("a string that is revealed or tested", self.longest_string)?,
            slots: &capacities,
        };

        // Where each part's JSON starts in the circuit's text. The header decodes to zeros.
        let (padding, mut starts) =
            (padding_before(token.header_chars), vec![0; token.parts.len()]);
        starts[0] = (padding + token.header_chars + 1) / 4 * 3;
        let mut next = Base64::chunks(sizes.signed) * CHUNK_BYTES;
        for (&(_, part, _), &capacity) in self.disclosures.iter().zip(&capacities) {
            starts[part] = next;
            next += Base64::chunks(capacity) * CHUNK_BYTES;
        }
        let offset = |spot: Spot<'_>| {
            starts[spot.part] + spot.node.spelling.as_ptr().addr()
                - token.parts[spot.part].json.as_ptr().addr()
        };

        let mut advice = Advice::default();
        advice.message(advice::SIGNED, token.parts[0].hashed.as_bytes());
        advice.number(advice::PADDING, padding);
        token.suffix.iter().for_each(|&offset| media_type::advise(&mut advice, offset));
        for used in (0..slots).map(|slot| self.disclosures.get(slot)) {
            advice.message(
                advice::DISCLOSURE,
                used.map_or(&[], |used| token.parts[used.1].hashed.as_bytes()),
            );
            advice.number(advice::PLACE, used.map_or(0, |used| used.0.0));
            advice.number(advice::DIGEST_OFFSET, used.map_or(0, |used| offset(used.2)));
        }
        self.elements.iter().for_each(|&spot| advice.number(advice::ELEMENT_OFFSET, offset(spot)));
        Ok((sizes.to_vec(), advice))
    }
}

fn is_false_stand_in(element: &Node<'_>) -> bool {
    element.members().len() > 1 && element.members().iter().any(|(key, _)| key == STAND_IN)
}

fn is_rsa_bound(root: Spot<'_>) -> Result<bool, Error> {
    let member = |spot: Option<_>, key| spot.map_or(Ok(None), |spot: Spot<'_>| spot.visible(key));
    let key_type = ["cnf", "jwk", "kty"].into_iter().try_fold(Some(root), member)?;
    Ok(key_type.is_some_and(|spot| spot.node.spelling == "\"RSA\""))
}
