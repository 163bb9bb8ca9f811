//! Listed keys, sorted into the members of a ring and those that do not count.

use std::collections::{BTreeMap, HashSet};

use heirloom_core::key::{KeyMaterial, LeftOut, Purpose, Terms, Usage};
use heirloom_core::{Algorithm, Error, PublicKey, Time};
use heirloom_curves::{Affine, Ed25519, Group, P256, Point};
use rayon::prelude::*;

use super::general::{Name, TableBuilder};
use super::{Keys, Ring, RingKeyType, p256_point};

const KEYS_PER_TASK: usize = 1024;

pub(super) struct Member {
    pub(super) line: usize,
    pub(super) terms: Terms,
    pub(super) key: Key,
}

pub(super) enum Key {
    P256(Listed<Affine<P256>>),
    /// Not yet checked: that is several times faster in bulk.
    Ed25519(Listed<()>),
    /// With the length of the modulus, and the exponent.
    Rsa(Listed<(usize, u32)>),
    /// The name of a type that cannot be a member.
    Other(String),
}

pub(super) struct Listed<K> {
    /// An Ed25519 key's encoding, or else its fingerprint.
    id: [u8; 32],
    /// One key has several if it is listed as a security key too, or for several applications.
    name: Name,
    is_security_key: bool,
    key: K,
}

impl<K> Listed<K> {
    fn new(id: [u8; 32], name: Name, public: &PublicKey, key: K) -> Self {
        Self { id, name, is_security_key: public.application().is_some(), key }
    }
}

impl Member {
    pub(super) fn of(line: usize, public: &PublicKey) -> Result<Self, Error> {
        let (terms, id) =
            (public.terms().first().cloned().unwrap_or_default(), public.fingerprint());
        let key = match (public.material(), Name::of(public)) {
            (KeyMaterial::P256 { x, y }, Some(name)) => {
                Key::P256(Listed::new(id, name, public, p256_point(x, y)?))
            }
            (KeyMaterial::Ed25519(id), Some(name)) => {
                Key::Ed25519(Listed::new(*id, name, public, ()))
            }
            (KeyMaterial::Rsa { modulus, exponent }, Some(name)) => {
                Key::Rsa(Listed::new(id, name, public, (modulus.len(), *exponent)))
            }
            _ => Key::Other(public.description()),
        };
        Ok(Self { line, terms, key })
    }

    pub(super) fn unchecked_ed25519(line: usize, terms: Terms, id: [u8; 32]) -> Self {
        let name = Name::on_curve(RingKeyType::Ed25519, None, &id);
        Self {
            line,
            terms,
            key: Key::Ed25519(Listed { id, name, is_security_key: false, key: () }),
        }
    }
}

/// The entries of one type.
struct OfType<K> {
    kind: RingKeyType,
    /// The entries that count by themselves, with each one's line.
    counting: Vec<(Listed<K>, usize)>,
    revoked: HashSet<[u8; 32]>,
    /// The keys with a certificate that does not count, and those with one that does.
    certified: [HashSet<[u8; 32]>; 2],
    left_out: LeftOut,
}

/// What the entries of one type come to.
struct Count {
    kind: RingKeyType,
    keys: usize,
    /// Those that are listed only as security keys, and whether any is listed as one.
    security_keys: usize,
    has_security_key: bool,
    left_out: LeftOut,
}

impl<K> OfType<K> {
    fn new(kind: RingKeyType) -> Self {
        let (counting, revoked, certified, left_out) = Default::default();
        Self { kind, counting, revoked, certified, left_out }
    }

    fn add(&mut self, listed: Listed<K>, line: usize, terms: &Terms, now: Time) {
        let (objection, id) = (terms.objection(&usage(self.kind.algorithm(), &[now])), listed.id);
        self.revoked.extend(terms.is_revoked.then_some(id));
        self.certified[usize::from(objection.is_none())].extend(terms.is_certificate.then_some(id));
        match objection {
            Some(reason) => self.left_out.add(line, reason),
            None => self.counting.push((listed, line)),
        }
    }

    /// A revocation outweighs every other entry of its key, and a certificate every bare one.
    fn settle(&mut self) -> Count {
        let [lapsed, valid] = &self.certified;
        self.counting.sort_unstable_by_key(|(own, line)| (own.id, own.name, *line));
        self.counting.dedup_by_key(|(own, _)| own.name);
        self.counting.retain(|(Listed { id, .. }, line)| {
            let is_struck =
                self.revoked.contains(id) || (lapsed.contains(id) && !valid.contains(id));
            if is_struck {
                self.left_out.add(*line, "another entry rules its key out");
            }
            !is_struck
        });
        let keys = || self.counting.chunk_by(|one, next| one.0.id == next.0.id);
        Count {
            kind: self.kind,
            keys: keys().count(),
            security_keys: keys().filter(|all| all.iter().all(|it| it.0.is_security_key)).count(),
            has_security_key: self.counting.iter().any(|it| it.0.is_security_key),
            left_out: std::mem::take(&mut self.left_out),
        }
    }

    fn kept(self, only: Option<RingKeyType>) -> Vec<(Listed<K>, usize)> {
        if is_kept(self.kind, only) { self.counting } else { Vec::new() }
    }
}

fn is_kept(kind: RingKeyType, only: Option<RingKeyType>) -> bool {
    only.is_none_or(|only| only == kind || only == RingKeyType::Mixed)
}

pub(super) struct Roll {
    now: Time,
    p256: OfType<Affine<P256>>,
    ed25519: OfType<()>,
    rsa: OfType<(usize, u32)>,
    others: BTreeMap<String, usize>,
    next_change: Option<i64>,
}

impl Roll {
    pub(super) fn new(now: Time) -> Self {
        Self {
            now,
            p256: OfType::new(RingKeyType::P256),
            ed25519: OfType::new(RingKeyType::Ed25519),
            rsa: OfType::new(RingKeyType::Rsa),
            others: BTreeMap::new(),
            next_change: None,
        }
    }

    pub(super) fn add(&mut self, Member { line, terms, key }: Member) -> Result<(), Error> {
        match key {
            Key::P256(listed) => self.p256.add(listed, line, &terms, self.now),
            Key::Ed25519(listed) => self.ed25519.add(listed, line, &terms, self.now),
            Key::Rsa(listed) => self.rsa.add(listed, line, &terms, self.now),
            Key::Other(name) => {
                *self.others.entry(name).or_default() += 1;
                return if self.others.len() > Ring::MAX_KEYS { Err(too_many()) } else { Ok(()) };
            }
        }
        self.next_change = self.next_change.into_iter().chain(terms.next_change(self.now)).min();
        Ok(())
    }

    pub(super) fn into_ring(
        mut self,
        only: Option<RingKeyType>,
        mut left_out: LeftOut,
    ) -> Result<Ring, Error> {
        let mut counts = vec![self.p256.settle(), self.ed25519.settle(), self.rsa.settle()];
        let mut all = self.others.clone();
        let present = counts.iter().filter(|own| own.keys > 0);
        all.extend(present.map(|own| (own.kind.name().to_owned(), own.keys)));
        if all.values().sum::<usize>() > Ring::MAX_KEYS {
            return Err(too_many());
        }
        counts.retain(|own| is_kept(own.kind, only));
        counts.iter_mut().for_each(|own| left_out.append(std::mem::take(&mut own.left_out)));
        counts.retain(|own| own.keys > 0);
        let key_type =
            choose(&counts, &all, &self.others, only).map_err(|error| left_out.explain(error))?;

        let (p256, ed25519, mut table) =
            (self.p256.kept(only), self.ed25519.kept(only), TableBuilder::default());
        // This also checks those of a mixed ring.
        let points = decode_ed25519(&ed25519)?;
        let keys = match key_type {
            RingKeyType::P256 => {
                Some(Keys::P256(checked(&Vec::from_iter(p256.iter().map(|it| it.0.key)))?))
            }
            RingKeyType::Ed25519 => Some(Keys::Ed25519(checked(&points)?)),
            RingKeyType::Rsa | RingKeyType::Mixed => None,
        };
        p256.into_iter().for_each(|(own, _)| table.add_p256(own.name));
        ed25519.into_iter().for_each(|(own, _)| table.add_ed25519(own.name));
        for (Listed { name, key: (bytes, exponent), .. }, _) in self.rsa.kept(only) {
            table.add_rsa(name, bytes, exponent);
        }
        let has_security_key = counts.iter().any(|own| own.has_security_key);
        Ok(Ring {
            key_type,
            key_count: counts.iter().map(|own| own.keys).sum(),
            security_key_count: counts.iter().map(|own| own.security_keys).sum(),
            signs_short: keys.is_some() && (!has_security_key || only == Some(key_type)),
            keys,
            table: table.finish(),
            left_out,
            next_change: self.next_change,
        })
    }
}

pub(super) fn usage(algorithm: Algorithm, now: &[Time]) -> Usage<'_> {
    Usage::new(algorithm, None).signing(Purpose::Statement, now)
}

pub(super) fn too_many() -> Error {
    Error::over_limit("the ring has more than 1,048,576 keys, which is the limit; split it")
}

fn decode_ed25519(listed: &[(Listed<()>, usize)]) -> Result<Vec<Affine<Ed25519>>, Error> {
    let decode = |listed: &[(Listed<()>, usize)]| {
        let points = Ed25519::decode_many(&Vec::from_iter(listed.iter().map(|it| it.0.id)));
        let checked = points.into_iter().zip(listed).map(|(point, (own, line))| {
            point.filter(|&point| Point::from(point) != Ed25519::identity()).ok_or_else(|| {
                // The reader of single keys names the fault.
                let fault = PublicKey::from_ed25519(&own.id).err();
                fault.unwrap_or_else(|| Error::bug("a valid key is refused")).at_line(*line)
            })
        });
        checked.collect::<Result<Vec<_>, _>>()
    };
    Ok(listed.par_chunks(KEYS_PER_TASK).map(decode).collect::<Result<Vec<_>, _>>()?.concat())
}

fn checked<G: Group>(keys: &[G::Affine]) -> Result<crate::protocol::Ring<G>, Error> {
    crate::protocol::Ring::new(keys).map_err(Error::bug)
}

/// `all` counts every type in the file, and `others` those that cannot be members.
fn choose(
    kept: &[Count],
    all: &BTreeMap<String, usize>,
    others: &BTreeMap<String, usize>,
    only: Option<RingKeyType>,
) -> Result<RingKeyType, Error> {
    const MOST_TYPES_SHOWN: usize = 12;
    let tally = |counts: &BTreeMap<String, usize>| {
        let shown = counts.iter().take(MOST_TYPES_SHOWN);
        Vec::from_iter(shown.map(|(name, count)| format!("{count} {name}"))).join(", ")
    };
    match (kept, only) {
        _ if all.is_empty() => Err(Error::unreadable("the ring has no signing keys")),
        ([], None | Some(RingKeyType::Mixed)) => Err(Error::unsupported(format!(
            "the ring's keys ({}) are not supported; a ring takes P-256 and Ed25519 keys, and RSA \
             keys of 2,048 to 4,096 bits",
            tally(all)
        ))),
        ([], Some(only)) => {
            Err(Error::invalid_options(format!("the ring has no {only} keys, only {}", tally(all))))
        }
        // Passing over them unasked would leave the signer with less cover than the file shows.
        (_, None) if !others.is_empty() => Err(Error::invalid_options(format!(
            "the ring has keys that cannot be members ({}); remove them, or select the others by \
             key type",
            tally(others)
        ))),
        ([one], _) => Ok(one.kind),
        _ => Ok(RingKeyType::Mixed),
    }
}
