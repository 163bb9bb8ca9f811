//! A key file's entries decoded, and the choice among them.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::{LeftOut, PublicKey, Terms, file};
use crate::text::escape;
use crate::{Error, ErrorKind};

/// The most key ids that a message lists.
const MAX_LISTED_IDS: usize = 8;

pub struct Listing {
    listed: Vec<Listed>,
    /// The positions of the entries that have each `kid`.
    by_kid: HashMap<String, Vec<usize>>,
    revoked: HashSet<[u8; 32]>,
    left_out: LeftOut,
}

struct Listed {
    line: usize,
    kid: Option<String>,
    key: Result<PublicKey, Error>,
}

impl Listing {
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let (entries, left_out) = file::entries(bytes)?;
        let decoded = entries.par_iter().with_min_len(16).map(|entry| Listed {
            line: entry.line,
            kid: entry.terms.kid.clone(),
            key: entry.key(),
        });
        let mut listing = Self {
            listed: decoded.collect(),
            by_kid: HashMap::new(),
            revoked: HashSet::new(),
            left_out,
        };
        for (position, (Listed { kid, key, .. }, entry)) in
            listing.listed.iter().zip(&entries).enumerate()
        {
            kid.iter()
                .for_each(|kid| listing.by_kid.entry(kid.clone()).or_default().push(position));
            listing
                .revoked
                .extend(key.iter().filter(|_| entry.terms.is_revoked).map(PublicKey::fingerprint));
        }
        Ok(listing)
    }

    /// The one key that has `kid`, or else the file's only key.
    pub fn only(&self, kid: Option<&str>) -> Result<PublicKey, Error> {
        let kid = kid.filter(|_| !self.by_kid.is_empty());
        let chosen: Vec<_> = match kid {
            None => self.listed.iter().collect(),
            Some(kid) => {
                self.by_kid.get(kid).into_iter().flatten().map(|&at| &self.listed[at]).collect()
            }
        };
        let Some(first) = chosen.first() else {
            let (kid, ids) = (escape(kid.unwrap_or_default()), self.ids());
            return Err(Error::invalid_options(format!(
                "no signing key has the kid \"{kid}\"; the file has {ids}"
            )));
        };
        // A key that cannot be used still counts: it may be the one that the user meant.
        if chosen.iter().all(|it| it.key.as_ref().ok() == first.key.as_ref().ok()) {
            first.key.as_ref().map_err(Error::clone)?;
            let key = merge(chosen.iter().flat_map(|it| &it.key)).remove(0);
            return match self.revoked.contains(&key.fingerprint) {
                true => Err(Error::invalid_options("the key is marked as revoked")),
                false => Ok(key),
            };
        }
        let unusable = chosen.iter().find_map(|it| it.key.as_ref().err());
        let note =
            unusable.map(|cause| format!(" (one cannot be used: {cause})")).unwrap_or_default();
        let remedy = match kid {
            Some(_) => "no kid tells them apart, so keep only the signer's".to_owned(),
            None if self.by_kid.is_empty() => {
                "keep only the signer's key or certificate".to_owned()
            }
            None => format!("choose one by its kid: {}", self.ids()),
        };
        Err(Error::invalid_options(format!("the file holds several keys{note}; {remedy}")))
    }

    /// Every key that counts, once each, and the entries that do not.
    pub(super) fn all(&self) -> Result<(Vec<PublicKey>, LeftOut), Error> {
        let (mut keys, mut left_out) = (Vec::new(), self.left_out.clone());
        for Listed { line, key, .. } in &self.listed {
            match key {
                Ok(key) if self.revoked.contains(&key.fingerprint) => {
                    left_out.add(*line, "it is revoked")
                }
                Ok(key) => keys.push(key),
                Err(cause) if self.listed.len() == 1 => return Err(cause.clone()),
                Err(cause) if cause.kind() == ErrorKind::Unreadable => {
                    return Err(cause.clone().at_line(*line));
                }
                Err(cause) => left_out.add(*line, cause),
            }
        }
        if keys.is_empty() {
            return Err(Error::unsupported(format!("the file has no key that counts: {left_out}")));
        }
        Ok((merge(keys), left_out))
    }

    fn ids(&self) -> String {
        let mut ids = self.listed.iter().filter_map(|it| it.kid.as_deref());
        let mut shown: Vec<_> =
            ids.by_ref().take(MAX_LISTED_IDS).map(|id| format!("\"{}\"", escape(id))).collect();
        shown.extend(ids.next().map(|_| "...".to_owned()));
        shown.join(", ")
    }
}

/// Gives each key the terms of all its entries. Beside a certificate, the others only narrow it.
pub(super) fn merge<'k>(keys: impl IntoIterator<Item = &'k PublicKey>) -> Vec<PublicKey> {
    let (mut merged, mut positions) = (Vec::new(), HashMap::new());
    for key in keys {
        let position = *positions.entry(key.fingerprint).or_insert(merged.len());
        if position == merged.len() {
            merged.push(PublicKey { terms: Vec::new(), ..key.clone() });
        }
        merged[position].terms.push(key.terms.first().cloned().unwrap_or_default());
    }
    for key in merged.iter_mut().filter(|key| key.terms.iter().any(|terms| terms.is_certificate)) {
        let (certified, others): (Vec<_>, Vec<_>) =
            key.terms.drain(..).partition(|it| it.is_certificate);
        let others = others.into_iter().fold(Terms::default(), Terms::and);
        key.terms.extend(certified.into_iter().map(|terms| terms.and(others.clone())));
    }
    merged
}
