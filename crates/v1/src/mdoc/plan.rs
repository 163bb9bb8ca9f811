//! What is public about an mdoc: its size classes, and the items that a request needs.

use heirloom_circuits::HashFunction;
use heirloom_claims::cbor::{head_rows, token_rows};
use heirloom_claims::limits::{MAX_BYTES, require_at_most};
use heirloom_claims::{Path, Step};
use heirloom_core::Error;

use super::values::{reads, test_rows};
use super::{DIGEST_ID, ELEMENT_VALUE, IDENTIFIER};
use crate::SizeClass;
use crate::ladder::Ladder;
use crate::request::{Query, Test};

/// The least class holds nearly every item but a picture, so that it tells nothing.
pub(super) const ITEM_LADDER: Ladder = Ladder(Ladder::PART.0.split_at(1).1);
/// The digest algorithms, by their names in a security object.
pub(super) const DIGESTS: [(&str, HashFunction); 3] = [
    ("SHA-256", HashFunction::Sha256),
    ("SHA-384", HashFunction::Sha384),
    ("SHA-512", HashFunction::Sha512),
];
/// The most room for all items: a credential's worth, each rounded up.
const MAX_ITEM_BYTES: usize = 2 * MAX_BYTES + 2 * 64 * 256;
/// The most for the sum, over all values that are read, of the size class of their items.
const MAX_READING: usize = 1 << 21;
/// The most rows in the root for reading all elements at their hidden offsets.
const MAX_READ_ROWS: usize = 1 << 19;

/// The public sizes of a presentation.
pub(super) struct Sizes {
    pub(super) signed: usize,
    pub(super) digest: (&'static str, HashFunction),
    /// One for each element, in the order of [`Element::all`].
    pub(super) items: Vec<usize>,
}

impl Sizes {
    pub(super) fn read(sizes: &[usize]) -> Result<Self, Error> {
        let unknown = || Error::damaged_presentation("it states an unknown size class");
        let (&[signed, digest], items) = sizes.split_first_chunk().ok_or_else(unknown)?;
        let digest = DIGESTS.into_iter().find(|(_, hash)| hash.digest_bytes() == digest);
        let items: Vec<_> =
            items.iter().map(|&item| ITEM_LADDER.check(item)).collect::<Result<_, _>>()?;
        if items.iter().sum::<usize>() > MAX_ITEM_BYTES {
            return Err(unknown());
        }
        Ok(Self {
            signed: Ladder::SIGNED.check(signed)?,
            digest: digest.ok_or_else(unknown)?,
            items,
        })
    }

    /// Refuses elements that these sizes cannot hold, or that are too much work to read.
    pub(super) fn check(&self, elements: &[Element<'_>]) -> Result<(), Error> {
        if elements.len() != self.items.len() {
            return Err(Error::damaged_presentation(
                "it states another number of items than the request needs",
            ));
        }
        let mut reading = 0;
        for (element, &capacity) in elements.iter().zip(&self.items) {
            for [items, bytes] in element.tests.iter().copied().map(reads) {
                if bytes > capacity {
                    return Err(Error::damaged_presentation("a value is longer than its item"));
                }
                reading += items * capacity;
            }
        }
        require_at_most(
            "the number of values to read times their items' sizes",
            reading,
            MAX_READING,
        )?;
        let rows = self.read_rows(elements);
        require_at_most("the number of constraints that read the elements", rows, MAX_READ_ROWS)
    }

    /// The selector's rows for each element: in its item, and for its digest in the signed bytes.
    pub(super) fn read_rows(&self, elements: &[Element<'_>]) -> usize {
        let tokens = |capacity, counts: &[usize]| -> usize {
            counts.iter().map(|&count| token_rows(capacity, count)).sum()
        };
        let rows = |(element, &capacity): (&Element<'_>, &usize)| {
            let texts = [IDENTIFIER, DIGEST_ID, ELEMENT_VALUE, element.identifier].map(str::len);
            // The tag, the map and the digest's ID, and the string around the map.
            let frame = tokens(capacity, &[0; 3]) + head_rows(capacity);
            let tests: usize = element.tests.iter().map(|&test| test_rows(capacity, test)).sum();
            let digest = [element.namespace.len(), 0, self.digest.1.digest_bytes()];
            frame + tokens(capacity, &texts) + tests + tokens(self.signed, &digest)
        };
        elements.iter().zip(&self.items).map(rows).sum()
    }
}

pub(crate) fn size_classes(sizes: &[usize]) -> Result<Vec<SizeClass>, Error> {
    let Sizes { signed, digest, items } = Sizes::read(sizes)?;
    let class = |name, bytes, hashed| SizeClass { name, bytes, hashed };
    let shared =
        [class("security object", signed, true), class("digest", digest.1.digest_bytes(), false)];
    Ok(shared.into_iter().chain(items.into_iter().map(|item| class("item", item, true))).collect())
}

/// A data element, with all that is asked about it.
pub(super) struct Element<'a> {
    pub(super) namespace: &'a str,
    pub(super) identifier: &'a str,
    pub(super) tests: Vec<Test<'a>>,
}

impl<'a> Element<'a> {
    /// The elements that `queries` name, in the order in which they first do.
    pub(super) fn all(queries: &[Query<'a>]) -> Result<Vec<Self>, Error> {
        let mut elements: Vec<Self> = Vec::new();
        for query in queries {
            let (namespace, identifier) = names(query.path)?;
            let is_it =
                |own: &&mut Self| (own.namespace, own.identifier) == (namespace, identifier);
            match elements.iter_mut().find(is_it) {
                Some(element) => element.tests.push(query.test),
                None => elements.push(Self { namespace, identifier, tests: vec![query.test] }),
            }
        }
        Ok(elements)
    }
}

/// The namespace and the element's identifier.
pub(super) fn names(path: &Path) -> Result<(&str, &str), Error> {
    match path.steps() {
        [Step::Key(namespace), Step::Key(identifier)] => Ok((namespace, identifier)),
        _ => Err(Error::request_not_met(format!(
            "an mdoc has no claim {path}: its paths are [namespace, element]"
        ))),
    }
}
