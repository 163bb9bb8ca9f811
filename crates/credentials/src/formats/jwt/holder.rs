//! The holder's key in a token: the JWK in `cnf.jwk` or, without one, in the `did:jwk` of `cnf.kid`.
//! An ID token may commit to one in its `nonce` instead.

use ark_ff::PrimeField;
use heirloom_circuits::Message;
use heirloom_claims::WitnessWires;
use heirloom_claims::gadgets::{enforce_bytes, gaps, one_of_if};
use heirloom_claims::json::{Base64, Edge, Place, Plan, Reader, Scanner, string_of};
use heirloom_core::PublicKey;
use heirloom_core::key::{EcCurve, jwk_curve_names};
use heirloom_core::text::quote;
use heirloom_r1cs::{Builder, Lc, Size};

use super::claims::{Claims, Spot};
use super::places::SPARE_CLASS;
use super::token::{decode, decode_text};
use super::{DIGESTS, Places, input};
use crate::class::Class;
use crate::holder::key::{ec_key, rsa_key, unsupported_key};
use crate::holder::nonce::{self, NONCE_BYTES};
use crate::holder::{Holder, KeyType};
use crate::json::Node;
use crate::{Error, Step};

const DID_PREFIX: &str = "\"did:jwk:";
/// The members of a payload that name a key, or could in a disclosure.
const NAMING: [&str; 2] = ["cnf", DIGESTS];

/// The members of a JWK that tell its type, each with what it may be.
///
/// An issuer reads a key by its `kty`. Without that, a holder could add the members of a second key
/// to one that the issuer has attested.
fn jwk_type(key: KeyType) -> Vec<(&'static str, &'static [&'static str])> {
    match key {
        KeyType::Ec(curve) => vec![("kty", &["EC"]), ("crv", jwk_curve_names(curve))],
        KeyType::Ed25519 => vec![("kty", &["OKP"]), ("crv", &["Ed25519"])],
        KeyType::Rsa { .. } => vec![("kty", &["RSA"])],
    }
}

/// Those members, and then the ones that hold its parts.
fn jwk_members(key: KeyType) -> impl Iterator<Item = &'static str> {
    let parts: &[_] = match key {
        KeyType::Ec(_) => &["x", "y"],
        KeyType::Ed25519 => &["x"],
        KeyType::Rsa { .. } => &["n", "e"],
    };
    jwk_type(key).into_iter().map(|(name, _)| name).chain(parts.iter().copied())
}

/// The characters of a `did:jwk` that a class has room for.
pub(super) fn did_capacity(class: Class) -> Option<usize> {
    (class.0 >= SPARE_CLASS).then_some((class.0 / 12).min(2048))
}

pub(super) enum KeyPlaces {
    /// `absent` are where the token could name a key, which a nonce must not override.
    Nonce { nonce: Place, absent: [Place; 2] },
    /// `members` are the JWK's type and then its parts.
    Confirmation { jwk: Place, members: Vec<Place>, kid: Option<Place> },
}

impl KeyPlaces {
    pub(super) fn new(
        places: &mut Places<'_>,
        holder: Holder,
        class: Class,
    ) -> Result<Self, Error> {
        let located = |places: &mut Places<'_>, parent, key, least| {
            let place = places.spare(parent, key, least)?;
            places.plan[place].located = true;
            Ok::<_, Error>(place)
        };
        if holder.is_in_nonce {
            let nonce = located(places, Place::ROOT, "nonce", usize::MAX)?;
            let absent = NAMING.map(|key| places.plan.child(Place::ROOT, Edge::Key(key.into())));
            return Ok(Self::Nonce { nonce, absent });
        }
        let confirmation = places.spare(Place::ROOT, "cnf", SPARE_CLASS)?;
        let jwk = places.spare(confirmation, "jwk", 2 * SPARE_CLASS)?;
        let members = jwk_members(holder.key).map(|key| located(places, jwk, key, 4 * SPARE_CLASS));
        let members = members.collect::<Result<_, _>>()?;
        let kid =
            did_capacity(class).map(|_| located(places, confirmation, "kid", 4 * SPARE_CLASS));
        Ok(Self::Confirmation { jwk, members, kid: kid.transpose()? })
    }

    /// **Relation.** `cnf` names the key with these bytes. Or there is no `cnf`, and the result is the
    /// bytes of the `nonce`.
    ///
    /// **Left to the caller.** That those commit to the key.
    pub(super) fn enforce<F: PrimeField>(
        &self,
        b: &mut Builder<F>,
        (witness, reader, base64): (&mut WitnessWires<F>, &mut Reader<'_, F>, &mut Base64),
        class: Class,
        key: (KeyType, &[Lc<F>]),
    ) -> Option<Vec<Lc<F>>> {
        let one = Lc::from(1);
        match *self {
            Self::Nonce { nonce: place, absent } => {
                for place in absent {
                    b.enforce_equal("names no other key", reader.tally(place).count, 0);
                }
                let offset = offset_of(b, reader, &one, place);
                let nonce =
                    string_of(b, &one, &[NONCE_BYTES], |b, count| reader.raw(b, &offset, count));
                return Some(nonce.bytes().to_vec());
            }
            Self::Confirmation { ref members, kid: None, .. } => {
                enforce_jwk(b, reader, &one, members, key)
            }
            Self::Confirmation { jwk, ref members, kid: Some(kid) } => {
                let has_jwk = reader.tally(jwk).count;
                enforce_jwk(b, reader, &has_jwk, members, key);
                b.scope("did", |b| {
                    let (guard, capacity) = (one - has_jwk, did_capacity(class).unwrap_or(0));
                    let encoded = witness.message(b, input::DID, capacity);
                    enforce_did(b, reader, &guard, kid, &encoded);
                    let text = base64.whole(b, &encoded);
                    enforce_own_jwk(b, reader, &guard, text, key);
                });
            }
        }
        None
    }
}

fn offset_of<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &Reader<'_, F>,
    guard: &Lc<F>,
    place: Place,
) -> Lc<F> {
    let tally = reader.tally(place);
    b.enforce("is there", tally.count - 1, guard, 0);
    // An idle place may occur often, and its offsets' sum be anywhere.
    b.product("offset", Size::Small(20), tally.offset, guard).into()
}

/// **Relation.** If the flag `guard` is set, each of `members` occurs once, and they spell `key`.
fn enforce_jwk<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    guard: &Lc<F>,
    members: &[Place],
    (kind, key): (KeyType, &[Lc<F>]),
) {
    let typed = jwk_type(kind);
    for (&place, &(member, names)) in members.iter().zip(&typed) {
        let names = Vec::from_iter(names.iter().map(|name| format!("\"{name}\"")));
        let offset = offset_of(b, reader, guard, place);
        let written = reader.raw(b, &offset, names.iter().map(String::len).max().unwrap_or(0));
        let options = names.iter().map(|name| gaps(&written, name.as_bytes()));
        one_of_if(b, member, guard, options.collect());
    }
    for (&place, part) in members[typed.len()..].iter().zip(kind.parts(key)) {
        let offset = offset_of(b, reader, guard, place);
        let written = string_of(b, guard, &part.lengths, |b, count| reader.raw(b, &offset, count));
        one_of_if(b, "is the credential's key", guard, part.spellings(&written));
    }
}

/// **Relation.** If the flag `guard` is set, the string at `kid` is `did:jwk:` and `encoded`, up to
/// its end or its fragment. If not, `encoded` is empty.
fn enforce_did<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    guard: &Lc<F>,
    kid: Place,
    encoded: &Message<F>,
) {
    b.enforce("is empty if idle", encoded.length(), -guard + 1, 0);
    let offset = offset_of(b, reader, guard, kid);
    let written = reader.raw(b, &offset, DID_PREFIX.len() + encoded.bytes().len());
    enforce_bytes(b, "method", guard, &written, DID_PREFIX.as_bytes());
    for (position, (own, written)) in
        encoded.bytes().iter().zip(&written[DID_PREFIX.len()..]).enumerate()
    {
        b.enforce("is the kid's", written, encoded.is_inside(position), own);
    }
    let end = reader.raw(b, &(offset + encoded.length() + DID_PREFIX.len() as i64), 1);
    one_of_if(b, "is all of the kid", guard, b"\"#".map(|byte| gaps(&end, &[byte])).into());
}

/// [`enforce_jwk`] for a JWK that is a whole `text` of its own.
fn enforce_own_jwk<F: PrimeField>(
    b: &mut Builder<F>,
    outer: &mut Reader<'_, F>,
    guard: &Lc<F>,
    text: Vec<Lc<F>>,
    key: (KeyType, &[Lc<F>]),
) {
    let mut plan = Plan::default();
    let members = jwk_members(key.0).map(|key| plan.child(Place::ROOT, Edge::Key(key.into())));
    let members = Vec::from_iter(members);
    members.iter().for_each(|&place| plan[place].located = true);
    let mut scanner = Scanner::new(b, &plan, vec![Lc::zero(); plan.iter().len()]);
    scanner.document(b, text);
    let reader = &mut Reader::new(scanner.finish(b), outer.selector());
    enforce_jwk(b, reader, guard, &members, key);
}

/// A string's content, if it is written without escapes, as the circuit reads it.
pub(super) fn unquoted<'a>(node: &Node<'a>) -> Option<&'a str> {
    node.spelling.strip_prefix('"')?.strip_suffix('"').filter(|text| !text.contains('\\'))
}

fn member<'c>(
    claims: &'c Claims<'_>,
    object: Spot<'c>,
    key: &str,
) -> Result<Option<Spot<'c>>, Error> {
    Ok(claims.entry(object, &Step::Key(key.into()))?.map(|entry| entry.value))
}

/// The base64url of the JWK in a `did:jwk`, if that is how the token names its key.
pub(super) fn encoded_did<'c>(claims: &'c Claims<'_>) -> Result<Option<&'c str>, Error> {
    let Some(confirmation) = member(claims, claims.root(), "cnf")? else { return Ok(None) };
    let has_jwk = member(claims, confirmation, "jwk")?.is_some();
    let kid = member(claims, confirmation, "kid")?.filter(|_| !has_jwk);
    Ok(kid.and_then(|kid| kid.node.spelling.strip_prefix(DID_PREFIX)?.split(['"', '#']).next()))
}

/// The plain twin of [`KeyPlaces::enforce`] for `cnf`.
pub(super) fn named_key(claims: &Claims<'_>) -> Result<Option<PublicKey>, Error> {
    if let Some(encoded) = encoded_did(claims)? {
        let json = decode_text(encoded, "did:jwk")?;
        let jwk = Node::parse_hidden(&json)?;
        return read_jwk(|key| jwk.member(key)).map(Some);
    }
    let Some(confirmation) = member(claims, claims.root(), "cnf")? else { return Ok(None) };
    let jwk = member(claims, confirmation, "jwk")?;
    jwk.map(|jwk| read_jwk(|key| Ok(member(claims, jwk, key)?.map(|own| own.node)))).transpose()
}

/// The same for `nonce`.
pub(super) fn commits_to(claims: &Claims<'_>, key: &PublicKey) -> bool {
    let written = |name| claims.root().visible(name);
    let nonce = written("nonce").ok().flatten().and_then(|own| unquoted(own.node));
    NAMING.into_iter().all(|name| matches!(written(name), Ok(None)))
        && nonce.is_some_and(|own| nonce::commits_to(own, key))
}

fn read_jwk<'n>(
    member: impl Fn(&str) -> Result<Option<&'n Node<'n>>, Error>,
) -> Result<PublicKey, Error> {
    let text = |key| {
        member(key)?.and_then(unquoted).ok_or_else(|| {
            Error::unsupported(format!("its \"{key}\" must be a string without escapes"))
        })
    };
    let part = |key| decode(text(key)?, "holder key");
    let kind = text("kty")?;
    if kind == "RSA" {
        return rsa_key(&part("n")?, &part("e")?);
    }
    let name = text("crv")?;
    match (kind, EcCurve::ALL.into_iter().find(|&curve| jwk_curve_names(curve).contains(&name))) {
        ("EC", Some(curve)) => ec_key(curve, &part("x")?, Ok(&part("y")?)),
        ("OKP", _) if name == "Ed25519" => PublicKey::from_ed25519(&part("x")?),
        _ => Err(unsupported_key(&format!("{} on {}", quote(kind), quote(name)))),
    }
}
