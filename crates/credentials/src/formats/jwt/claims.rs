//! A token's claims in the clear, with its disclosures put in their places.

use std::collections::{BTreeMap, HashMap, HashSet};

use heirloom_claims::limits::{MAX_DEPTH, require_at_most};

use super::{DIGESTS, STAND_IN, Token};
use crate::formats::missing;
use crate::json::{Content, Node, repeated};
use crate::{Error, Path, Step, Value};

pub(super) struct Claims<'t> {
    selective: bool,
    /// The JSON of each of the token's parts.
    trees: Vec<Node<'t>>,
    /// The part that has each digest.
    digests: HashMap<&'t str, usize>,
}

/// A value, and the part of the token that it is written in.
#[derive(Clone, Copy)]
pub(super) struct Spot<'c> {
    pub(super) node: &'c Node<'c>,
    pub(super) part: usize,
}

/// A member or an element, and if a disclosure holds it, that disclosure's digest.
#[derive(Clone, Copy)]
pub(super) struct Entry<'c> {
    pub(super) value: Spot<'c>,
    pub(super) digest: Option<Spot<'c>>,
}

impl<'c> Spot<'c> {
    fn at(self, node: &'c Node<'c>) -> Self {
        Self { node, ..self }
    }

    /// The member with this key that is written in the object itself.
    pub(super) fn visible(self, key: &str) -> Result<Option<Self>, Error> {
        Ok(self.node.member(key)?.map(|node| self.at(node)))
    }
}

impl<'t> Claims<'t> {
    pub(super) fn of(token: &'t Token) -> Result<Self, Error> {
        let (mut trees, mut digests) = (Vec::new(), HashMap::new());
        for (position, part) in token.parts.iter().enumerate() {
            let what = if position == 0 { "the token's payload" } else { "a disclosure" };
            trees.push(Node::parse_hidden(&part.json).map_err(|error| error.about(what))?);
            if position > 0 && digests.insert(&part.digest[..], position).is_some() {
                return Err(Error::signature_rejected("a disclosure is repeated"));
            }
        }
        Ok(Self { selective: token.format.is_sd_jwt(), trees, digests })
    }

    pub(super) fn root(&self) -> Spot<'_> {
        Spot { node: &self.trees[0], part: 0 }
    }

    /// The checks of RFC 9901, section 7.1, on how payload and disclosures fit together.
    pub(super) fn validate(&self) -> Result<(), Error> {
        if !matches!(self.root().node.content, Content::Object(_)) {
            return Err(Error::unreadable("the token's payload is not a JSON object"));
        }
        if !self.selective {
            return Ok(());
        }
        let mut seen = HashSet::new();
        self.visit(self.root(), 0, &mut seen)?;
        if !self.digests.keys().all(|&digest| seen.contains(digest)) {
            return Err(Error::signature_rejected(
                "a disclosure does not belong to the token: no signed digest matches it",
            ));
        }
        Ok(())
    }

    /// Gathers every digest under `spot`, with or without a disclosure, and refuses a repeated one.
    fn visit(&self, spot: Spot<'_>, depth: usize, seen: &mut HashSet<String>) -> Result<(), Error> {
        require_at_most("the nesting of the claims", depth, MAX_DEPTH)?;
        let listed = spot.node.member(DIGESTS)?.map_or(&[][..], Node::elements);
        let digests = listed.iter().chain(spot.node.elements().iter().filter_map(stand_in));
        if !digests.filter_map(unpadded).all(|digest| seen.insert(digest)) {
            return Err(Error::signature_rejected("a digest is repeated in the token"));
        }
        let members = self.members(spot)?;
        // Those that are disclosed come last.
        let mut names = HashSet::new();
        if members.iter().any(|(name, entry)| !names.insert(name) && entry.digest.is_some()) {
            return Err(Error::signature_rejected(
                "a disclosure repeats the name of another claim",
            ));
        }
        let members = members.iter().map(|&(_, entry)| entry);
        let mut entries = members.chain(self.elements(spot)?.into_iter().flatten());
        entries.try_for_each(|entry| self.visit(entry.value, depth + 1, seen))
    }

    /// The members of an object, without `_sd` and with those that are disclosed.
    pub(super) fn members<'c>(
        &'c self,
        object: Spot<'c>,
    ) -> Result<Vec<(String, Entry<'c>)>, Error> {
        let written =
            object.node.members().iter().filter(|(key, _)| !self.selective || key != DIGESTS);
        let mut members: Vec<_> = written
            .map(|(key, node)| (key.clone(), Entry { value: object.at(node), digest: None }))
            .collect();
        let digests = if self.selective { object.node.member(DIGESTS)? } else { None };
        for digest in digests.map_or(&[][..], Node::elements) {
            if let Some(([key], entry)) = self.disclosed(object.at(digest))? {
                let key = key.text().filter(|key| key != DIGESTS && key != STAND_IN);
                members.push((key.ok_or_else(misshapen)?, entry));
            }
        }
        Ok(members)
    }

    /// The elements of an array as it was signed, with `None` for one that has no disclosure.
    pub(super) fn elements<'c>(&'c self, array: Spot<'c>) -> Result<Vec<Option<Entry<'c>>>, Error> {
        let element = |node: &'c Node<'c>| match stand_in(node).filter(|_| self.selective) {
            Some(digest) => Ok(self.disclosed(array.at(digest))?.map(|([], entry)| entry)),
            None => Ok(Some(Entry { value: array.at(node), digest: None })),
        };
        array.node.elements().iter().map(element).collect()
    }

    pub(super) fn entry<'c>(
        &'c self,
        parent: Spot<'c>,
        step: &Step,
    ) -> Result<Option<Entry<'c>>, Error> {
        match step {
            // RFC 9901 counts neither decoys nor what is withheld.
            &Step::Index(index) => {
                Ok(self.elements(parent)?.into_iter().flatten().nth(index.into()))
            }
            Step::Key(key) => {
                let mut found = self.members(parent)?.into_iter().filter(|(name, _)| name == key);
                let first = found.next().map(|(_, entry)| entry);
                found.next().map_or(Ok(first), |_| Err(repeated(key)))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn find(&self, path: &Path) -> Result<Spot<'_>, Error> {
        path.steps().iter().try_fold(self.root(), |parent, step| {
            Ok(self.entry(parent, step)?.ok_or_else(|| missing(path))?.value)
        })
    }

    /// The entries on each way along `path`. Only its part before any `null` must be there.
    pub(super) fn routes(&self, path: &Path) -> Result<Vec<Vec<Entry<'_>>>, Error> {
        let (mut routes, mut has_choice) = (vec![Vec::<Entry<'_>>::new()], false);
        for step in path.steps() {
            has_choice |= *step == Step::Any;
            for route in std::mem::take(&mut routes) {
                let parent = route.last().map_or(self.root(), |last| last.value);
                let next = if *step == Step::Any {
                    self.elements(parent)?
                } else {
                    vec![self.entry(parent, step)?]
                };
                routes.extend(
                    next.into_iter().flatten().map(|entry| [&route[..], &[entry]].concat()),
                );
            }
            if routes.is_empty() && !has_choice {
                return Err(missing(path));
            }
        }
        Ok(routes)
    }

    pub(super) fn value(&self, spot: Spot<'_>) -> Result<Value, Error> {
        match spot.node.content {
            Content::Scalar => spot.node.to_value(),
            Content::Array(_) => {
                let elements = self.elements(spot)?.into_iter().flatten();
                elements
                    .map(|entry| self.value(entry.value))
                    .collect::<Result<_, _>>()
                    .map(Value::Array)
            }
            Content::Object(_) => {
                let mut object = BTreeMap::new();
                for (key, entry) in self.members(spot)? {
                    if object.insert(key.clone(), self.value(entry.value)?).is_some() {
                        return Err(repeated(&key));
                    }
                }
                Ok(Value::Object(object))
            }
        }
    }

    /// The disclosure with this digest: the `N` elements between its salt and its value, and that.
    fn disclosed<'c, const N: usize>(
        &'c self,
        digest: Spot<'c>,
    ) -> Result<Option<(&'c [Node<'c>; N], Entry<'c>)>, Error> {
        let Some(&part) = unpadded(digest.node).and_then(|text| self.digests.get(&text[..])) else {
            return Ok(None);
        };
        match self.trees[part].elements() {
            [salt, between @ .., node] if salt.text().is_some() => {
                let entry = Entry { value: Spot { node, part }, digest: Some(digest) };
                Ok(Some((between.try_into().map_err(|_| misshapen())?, entry)))
            }
            _ => Err(misshapen()),
        }
    }
}

fn unpadded(digest: &Node<'_>) -> Option<String> {
    Some(digest.text()?.trim_end_matches('=').to_owned())
}

/// The digest that an array's element holds in place of a value.
fn stand_in<'c>(element: &'c Node<'c>) -> Option<&'c Node<'c>> {
    match element.members() {
        [(key, digest)] if key == STAND_IN => Some(digest),
        _ => None,
    }
}

fn misshapen() -> Error {
    Error::signature_rejected(
        "a disclosure is not [salt, name, value] for a member, or [salt, value] for an element",
    )
}
