//! The items that a layout needs, their capacities and the limits on them.

use heirloom_circuits::HashFunction;
use heirloom_claims::Form;
use heirloom_claims::cbor::{
    EMBEDDED, Major, exact_rows, head_rows, items_and_bytes, token_rows, write_head, write_string,
};
use heirloom_claims::limits::require_at_most;

use super::{DIGEST_ID, ELEMENT_VALUE, IDENTIFIER, birth_date, value};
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
/// The most for the sum, over all steps into values, of the capacity of their items.
const MAX_WALKED_BYTES: usize = 1 << 18;

pub(super) struct ElementRead<'a> {
    /// In the layout.
    pub(super) position: usize,
    /// Into the element's value.
    pub(super) steps: &'a [Step],
    pub(super) form: &'a Form,
}

/// A data element, with all that is asked about it.
pub(super) struct Element<'a> {
    pub(super) namespace: &'a str,
    pub(super) identifier: &'a str,
    /// At least one.
    pub(super) reads: Vec<ElementRead<'a>>,
    /// Whether its read may be idle. It then has no other.
    is_optional: bool,
    /// That of its item.
    pub(super) capacity: usize,
}

impl<'a> Element<'a> {
    /// The elements that `layout` names, in the order in which it first does.
    pub(super) fn all(layout: &'a Layout) -> Result<Vec<Self>, Error> {
        let (class, mut elements) = (layout.class, Vec::<Self>::new());
        for (position, read) in layout.reads.iter().enumerate() {
            let ((namespace, identifier), steps) = names(&read.path)?;
            let [items, bytes] = match read.form {
                Form::Exact(ref value) => items_and_bytes(value),
                Form::Scalar(_, room) => [1, room.bytes(class.text())],
            };
            // The value has other parts than the one that is read.
            let keys =
                steps.iter().map(|step| if let Step::Key(key) = step { key.len() } else { 0 });
            let around = if steps.is_empty() { 0 } else { class.part() / 2 + keys.sum::<usize>() };
            let frame = FRAME_BYTES.max(class.0 / 32) + identifier.len();
            let capacity = whole_blocks(frame + HEAD_BYTES * items + bytes + around);
            let (own, is_optional) =
                (ElementRead { position, steps, form: &read.form }, read.is_optional);
            let is_it = |other: &&mut Self| {
                (other.namespace, other.identifier) == (namespace, identifier)
                    && !other.is_optional
                    && !is_optional
            };
            match elements.iter_mut().find(is_it) {
                Some(element) => {
                    element.reads.push(own);
                    element.capacity = element.capacity.max(capacity);
                }
                None => elements.push(Self {
                    namespace,
                    identifier,
                    reads: vec![own],
                    is_optional,
                    capacity,
                }),
            }
        }
        Ok(elements)
    }

    /// The item that stands for this element's while its read is idle, if it can be.
    pub(super) fn placeholder(&self) -> Option<Vec<u8>> {
        let (mut map, mut item) = (Vec::new(), Vec::new());
        write_head(&mut map, Major::Map, 3);
        write_string(&mut map, Major::Text, DIGEST_ID.as_bytes());
        write_head(&mut map, Major::Unsigned, 0);
        for text in [IDENTIFIER, self.identifier, ELEMENT_VALUE] {
            write_string(&mut map, Major::Text, text.as_bytes());
        }
        value::write_placeholder(&mut map, self.reads[0].steps);
        write_head(&mut item, Major::Tag, EMBEDDED);
        write_string(&mut item, Major::Bytes, &map);
        self.is_optional.then_some(item)
    }
}

/// Refuses elements that no item can hold, or that are too much work to read.
pub(super) fn require_within_limits(
    layout: &Layout,
    elements: &[Element<'_>],
) -> Result<(), Error> {
    let (mut reading, mut walked) = (0, 0);
    for element in elements {
        for ElementRead { steps, form, .. } in &element.reads {
            walked += steps.len() * element.capacity;
            let [items, bytes] =
                if let Form::Exact(value) = form { items_and_bytes(value) } else { [1, 1] };
            require_at_most("the size of a revealed value", bytes, element.capacity)?;
            reading += items * element.capacity;
        }
    }
    require_at_most("the number of values to read times their items' sizes", reading, MAX_READING)?;
    require_at_most("the steps into values times their items' sizes", walked, MAX_WALKED_BYTES)?;
    let rows = read_rows(layout, elements);
    require_at_most("the number of constraints that read the elements", rows, MAX_READ_ROWS)
}

/// The selector's rows for each element: in its item, and for its digest in the signed bytes.
pub(super) fn read_rows(layout: &Layout, elements: &[Element<'_>]) -> usize {
    let tokens = |capacity, counts: &[usize]| -> usize {
        counts.iter().map(|&count| token_rows(capacity, count)).sum()
    };
    let rows = |&Element { namespace, identifier, ref reads, capacity, .. }: &Element<'_>| {
        let texts = [IDENTIFIER, DIGEST_ID, ELEMENT_VALUE, identifier].map(str::len);
        // The tag, the map and the digest's ID, and the string around the map.
        let frame = tokens(capacity, &[0; 3]) + head_rows(capacity);
        let past_tag = |count| head_rows(capacity) + token_rows(capacity, count);
        let step = |step: &Step| match step {
            Step::Key(key) => past_tag(0) + token_rows(capacity, key.len()),
            _ => past_tag(0),
        };
        let values = reads.iter().map(|&ElementRead { steps, form, .. }| {
            let way = match birth_date::is_read(identifier, steps, form) {
                true => 2 * past_tag(0) + tokens(capacity, &[16, 16, 8]),
                false => steps.iter().map(step).sum(),
            };
            way + match form {
                Form::Exact(value) => exact_rows(capacity, value),
                Form::Scalar(_, room) => past_tag(room.bytes(layout.class.text())),
            }
        });
        let digest = [namespace.len(), 0, layout.digest.digest_bytes()];
        frame + tokens(capacity, &texts) + values.sum::<usize>() + tokens(layout.class.0, &digest)
    };
    elements.iter().map(rows).sum()
}

/// The namespace and the element's identifier, and the steps into its value.
pub(super) fn names(path: &crate::Path) -> Result<((&str, &str), &[Step]), Error> {
    match path.steps() {
        [Step::Key(namespace), Step::Key(identifier), steps @ ..] => {
            Ok(((namespace, identifier), steps))
        }
        _ => Err(Error::request_not_met(format!(
            "an mdoc has no claim {path}: its paths begin with [namespace, element]"
        ))),
    }
}
