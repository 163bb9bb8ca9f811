//! The items that a layout needs, their capacities and the limits on them.

use heirloom_circuits::HashFunction;
use heirloom_claims::cbor::{exact_rows, head_rows, items_and_bytes, token_rows};
use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Among, Form};

use super::{DIGEST_ID, ELEMENT_VALUE, IDENTIFIER};
use crate::class::whole_blocks;
use crate::formats::Layout;
use crate::{Error, Step};

/// The digest algorithms, by their names in a security object.
pub(super) const DIGESTS: [(&str, HashFunction); 3] = [
    ("SHA-256", HashFunction::Sha256),
    ("SHA-384", HashFunction::Sha384),
    ("SHA-512", HashFunction::Sha512),
];
/// All of an item but its identifier and its value, with a salt of up to 128 bytes.
const FRAME_BYTES: usize = 200;
/// A long head and a tag.
const HEAD_BYTES: usize = 12;
/// The most for the sum, over all values that are read, of the capacity of their items.
const MAX_READING: usize = 1 << 22;
/// The most rows in the root for reading all elements at their hidden offsets.
const MAX_READ_ROWS: usize = 1 << 20;

/// A data element, with all that is asked about it.
pub(super) struct Element<'a> {
    pub(super) namespace: &'a str,
    pub(super) identifier: &'a str,
    /// Each with its position in the layout.
    pub(super) reads: Vec<(usize, &'a Form)>,
    /// That of its item.
    pub(super) capacity: usize,
}

impl<'a> Element<'a> {
    /// The elements that `layout` names, in the order in which it first does.
    pub(super) fn all(layout: &'a Layout) -> Result<Vec<Self>, Error> {
        let (class, mut elements) = (layout.class, Vec::<Self>::new());
        for (position, read) in layout.reads.iter().enumerate() {
            let (namespace, identifier) = names(&read.path)?;
            let [items, bytes] = match read.form {
                Form::Exact(ref value) => items_and_bytes(value),
                Form::Scalar(Among::Elements, _) => [1, class.text().max(class.part() / 2)],
                Form::Scalar(_, room) => [1, room.bytes(class.text())],
            };
            let frame = FRAME_BYTES.max(class.0 / 32) + identifier.len();
            let capacity = whole_blocks(frame + HEAD_BYTES * items + bytes);
            let is_it =
                |own: &&mut Self| (own.namespace, own.identifier) == (namespace, identifier);
            match elements.iter_mut().find(is_it) {
                Some(element) => {
                    element.reads.push((position, &read.form));
                    element.capacity = element.capacity.max(capacity);
                }
                None => elements.push(Self {
                    namespace,
                    identifier,
                    reads: vec![(position, &read.form)],
                    capacity,
                }),
            }
        }
        Ok(elements)
    }
}

/// Refuses elements that no item can hold, or that are too much work to read.
pub(super) fn require_within_limits(
    layout: &Layout,
    elements: &[Element<'_>],
) -> Result<(), Error> {
    let mut reading = 0;
    for element in elements {
        for (_, form) in &element.reads {
            let [items, bytes] =
                if let Form::Exact(value) = form { items_and_bytes(value) } else { [1, 1] };
            require_at_most("the size of a revealed value", bytes, element.capacity)?;
            reading += items * element.capacity;
        }
    }
    require_at_most("the number of values to read times their items' sizes", reading, MAX_READING)?;
    let rows = read_rows(layout, elements);
    require_at_most("the number of constraints that read the elements", rows, MAX_READ_ROWS)
}

/// The selector's rows for each element: in its item, and for its digest in the signed bytes.
pub(super) fn read_rows(layout: &Layout, elements: &[Element<'_>]) -> usize {
    let tokens = |capacity, counts: &[usize]| -> usize {
        counts.iter().map(|&count| token_rows(capacity, count)).sum()
    };
    let rows = |&Element { namespace, identifier, ref reads, capacity }: &Element<'_>| {
        let texts = [IDENTIFIER, DIGEST_ID, ELEMENT_VALUE, identifier].map(str::len);
        // The tag, the map and the digest's ID, and the string around the map.
        let frame = tokens(capacity, &[0; 3]) + head_rows(capacity);
        let past_tag = |count| head_rows(capacity) + token_rows(capacity, count);
        let values = reads.iter().map(|&(_, form)| match form {
            Form::Exact(value) => exact_rows(capacity, value),
            Form::Scalar(among, room) => {
                usize::from(*among == Among::Elements) * past_tag(0)
                    + past_tag(room.bytes(layout.class.text()))
            }
        });
        let digest = [namespace.len(), 0, layout.digest.digest_bytes()];
        frame + tokens(capacity, &texts) + values.sum::<usize>() + tokens(layout.class.0, &digest)
    };
    elements.iter().map(rows).sum()
}

/// The namespace and the element's identifier.
pub(super) fn names(path: &crate::Path) -> Result<(&str, &str), Error> {
    match path.steps() {
        [Step::Key(namespace), Step::Key(identifier)] => Ok((namespace, identifier)),
        _ => Err(Error::request_not_met(format!(
            "an mdoc has no claim {path}: its paths are [namespace, element]"
        ))),
    }
}
