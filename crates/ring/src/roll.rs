//! Listed keys, sorted into the members of a ring of one type and those that do not count.

use std::collections::{BTreeMap, HashSet};

use heirloom_core::key::{KeyMaterial, LeftOut, Purpose, Terms, Usage};
use heirloom_core::{Algorithm, Error, PublicKey, Time};
use heirloom_curves::{Affine, Ed25519, Group, P256, Point};
use rayon::prelude::*;

use super::{Keys, Ring, RingKeyType, p256_point};

const KEYS_PER_TASK: usize = 1024;

pub(super) struct Member {
    pub(super) line: usize,
    pub(super) terms: Terms,
    pub(super) key: Key,
}

pub(super) enum Key {
    /// With the key's fingerprint.
    P256(Affine<P256>, [u8; 32]),
    /// Not yet checked: that is several times faster in bulk.
    Ed25519([u8; 32]),
    /// The name of a type that makes no ring.
    Other(String),
}

impl Member {
    pub(super) fn of(line: usize, key: &PublicKey) -> Result<Self, Error> {
        let terms = key.terms().first().cloned().unwrap_or_default();
        let key = match key.material() {
            KeyMaterial::P256 { x, y } => Key::P256(p256_point(x, y)?, key.fingerprint()),
            KeyMaterial::Ed25519(encoding) => Key::Ed25519(*encoding),
            KeyMaterial::Rsa { .. } => Key::Other("RSA".to_owned()),
            KeyMaterial::Ec { curve, .. } => Key::Other(curve.to_string()),
        };
        Ok(Self { line, terms, key })
    }
}

/// The entries of one type. A key's identity is an Ed25519 key's encoding, or else its fingerprint.
struct OfType<K> {
    /// The entries that count by themselves, with each one's identity and line.
    counting: Vec<([u8; 32], usize, K)>,
    revoked: HashSet<[u8; 32]>,
    /// The keys with a certificate that does not count, and those with one that does.
    certified: [HashSet<[u8; 32]>; 2],
    left_out: LeftOut,
}

impl<K> OfType<K> {
    fn new() -> Self {
        let (counting, revoked, certified, left_out) = Default::default();
        Self { counting, revoked, certified, left_out }
    }

    fn add(&mut self, id: [u8; 32], key: K, line: usize, terms: &Terms, usage: &Usage<'_>) {
        let objection = terms.objection(usage);
        self.revoked.extend(terms.is_revoked.then_some(id));
        self.certified[usize::from(objection.is_none())].extend(terms.is_certificate.then_some(id));
        match objection {
            Some(reason) => self.left_out.add(line, reason),
            None => self.counting.push((id, line, key)),
        }
    }

    /// A revocation outweighs every other entry of its key, and a certificate every bare one.
    fn settle(&mut self) {
        let [lapsed, valid] = &self.certified;
        self.counting.sort_unstable_by_key(|&(id, line, _)| (id, line));
        self.counting.dedup_by_key(|&mut (id, ..)| id);
        self.counting.retain(|(id, line, _)| {
            let is_struck =
                self.revoked.contains(id) || (lapsed.contains(id) && !valid.contains(id));
            if is_struck {
                self.left_out.add(*line, "another entry rules its key out");
            }
            !is_struck
        });
    }
}

pub(super) struct Roll {
    now: Time,
    p256: OfType<Affine<P256>>,
    ed25519: OfType<()>,
    others: BTreeMap<String, usize>,
    next_change: Option<i64>,
}

impl Roll {
    pub(super) fn new(now: Time) -> Self {
        Self {
            now,
            p256: OfType::new(),
            ed25519: OfType::new(),
            others: BTreeMap::new(),
            next_change: None,
        }
    }

    pub(super) fn add(&mut self, Member { line, terms, key }: Member) -> Result<(), Error> {
        let now = [self.now];
        match key {
            Key::P256(point, id) => {
                self.p256.add(id, point, line, &terms, &usage(Algorithm::Es256, &now))
            }
            Key::Ed25519(id) => {
                self.ed25519.add(id, (), line, &terms, &usage(Algorithm::EdDsa, &now))
            }
            Key::Other(name) => {
                let name = if name.starts_with("RSA") { "RSA".to_owned() } else { name };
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
        self.p256.settle();
        self.ed25519.settle();
        let mut counts = self.others;
        let own = RingKeyType::ALL
            .into_iter()
            .zip([self.p256.counting.len(), self.ed25519.counting.len()]);
        counts.extend(
            own.filter(|&(_, count)| count > 0)
                .map(|(kind, count)| (kind.name().to_owned(), count)),
        );
        if counts.values().sum::<usize>() > Ring::MAX_KEYS {
            return Err(too_many());
        }
        for (kind, own) in
            RingKeyType::ALL.into_iter().zip([self.p256.left_out, self.ed25519.left_out])
        {
            if only.is_none_or(|only| only == kind) {
                left_out.append(own);
            }
        }
        let keys = match choose(&counts, only).map_err(|error| left_out.explain(error))? {
            RingKeyType::P256 => {
                Keys::P256(checked(&Vec::from_iter(self.p256.counting.into_iter().map(|it| it.2)))?)
            }
            RingKeyType::Ed25519 => {
                Keys::Ed25519(checked(&decode_ed25519(&self.ed25519.counting)?)?)
            }
        };
        Ok(Ring { keys, left_out, next_change: self.next_change })
    }
}

pub(super) fn usage(algorithm: Algorithm, now: &[Time]) -> Usage<'_> {
    Usage::new(algorithm, None).signing(Purpose::Statement, now)
}

pub(super) fn too_many() -> Error {
    Error::over_limit("the ring has more than 1,048,576 keys, which is the limit; split it")
}

fn decode_ed25519(listed: &[([u8; 32], usize, ())]) -> Result<Vec<Affine<Ed25519>>, Error> {
    let decode = |listed: &[([u8; 32], usize, ())]| {
        let points = Ed25519::decode_many(&Vec::from_iter(listed.iter().map(|it| it.0)));
        let checked = points.into_iter().zip(listed).map(|(point, (encoding, line, ()))| {
            point.filter(|&point| Point::from(point) != Ed25519::identity()).ok_or_else(|| {
                // The reader of single keys names the fault.
                let fault = PublicKey::from_ed25519(encoding).err();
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

fn choose(
    counts: &BTreeMap<String, usize>,
    only: Option<RingKeyType>,
) -> Result<RingKeyType, Error> {
    const MOST_TYPES_SHOWN: usize = 12;
    let mut usable = RingKeyType::ALL.into_iter().filter(|kind| counts.contains_key(kind.name()));
    let shown = counts.iter().take(MOST_TYPES_SHOWN).map(|(name, count)| format!("{count} {name}"));
    let tally = shown.collect::<Vec<_>>().join(", ");
    match (usable.find(|&kind| only.is_none_or(|only| only == kind)), only) {
        _ if counts.is_empty() => Err(Error::unreadable("the ring has no signing keys")),
        (Some(kind), _) if only.is_some() || counts.len() == 1 => Ok(kind),
        (Some(_), _) => Err(Error::invalid_options(format!(
            "the ring mixes key types ({tally}); select the P-256 or the Ed25519 keys by key type"
        ))),
        (None, Some(only)) => {
            Err(Error::invalid_options(format!("the ring has no {only} keys, only {tally}")))
        }
        (None, None) => Err(Error::unsupported(format!(
            "the ring's keys ({tally}) are not supported; a ring takes P-256 or Ed25519 keys"
        ))),
    }
}
