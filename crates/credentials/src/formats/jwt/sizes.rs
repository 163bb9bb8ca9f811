//! The capacities that follow from a layout, and the limits on them.

use heirloom_claims::gadgets::Selector;
use heirloom_claims::json::{Base64, CHUNK_BYTES, Edge, window};
use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Form, Room};

use super::Places;
use super::places::Check;
use crate::class::{Class, whole_blocks};
use crate::formats::Layout;
use crate::{Error, Value};

/// The base64url of a salt, a name and a value of 256 bytes.
const LEAST_SLOT: usize = 503;
/// A long salt, and the punctuation around it.
const SALT_BYTES: usize = 64;
/// The most bytes that one byte of a string can be spelt with, and that escaping all but ASCII takes.
const LONGEST_ESCAPE: usize = 6;
const USUAL_ESCAPE: usize = 3;
/// Limits on all reads together: their bytes, and the rows that select them.
const MAX_READ_BYTES: usize = 128 * 1024;
const MAX_READ_ROWS: usize = 3 << 20;
/// The limit on the wires between the scanner's chunks.
const MAX_PORTS: usize = 1 << 21;

pub(super) struct Sizes {
    class: Class,
    exact_reads: usize,
    /// Each slot's characters, largest first. The longest disclosure goes in the first.
    pub(super) slots: Vec<usize>,
}

impl Sizes {
    pub(super) fn new(layout: &Layout, places: &Places<'_>) -> Self {
        // `{"...":""}`, and some white space, around a digest.
        let stand_in = 13 + (4 * layout.digest.digest_bytes()).div_ceil(3);
        let usual_spelling = |value: &Value| usual_spelling(value, stand_in);
        let (class, chars) = (layout.class, |bytes: usize| bytes.div_ceil(3) * 4);
        let mut exact = Vec::from_iter(layout.reads.iter().filter_map(|read| match &read.form {
            Form::Exact(value) => Some(chars(usual_spelling(value))),
            Form::Scalar(..) => None,
        }));
        exact.sort_unstable();
        let exact_reads = exact.len();
        let step = |position: usize| {
            let share = class.part().checked_shr(position as u32).unwrap_or(0);
            share.saturating_sub(63).max(LEAST_SLOT) + exact.pop().unwrap_or(0)
        };
        let entry = |(edge, value): &(Edge, &Value)| {
            let key =
                if let Edge::Key(key) = edge { usual_spelling(&key.as_str().into()) } else { 0 };
            chars(SALT_BYTES + key + usual_spelling(value)).max(class.0 / 32)
        };
        let slots =
            (0..places.hidden_steps).map(step).chain(places.revealed_entries.iter().map(entry));
        let mut slots = Vec::from_iter(slots.map(whole_blocks));
        slots.sort_unstable_by(|left, right| right.cmp(left));
        Self { class, exact_reads, slots }
    }

    /// The capacity of a scalar, which is for its spelling.
    pub(super) fn capacity(&self, room: Room) -> usize {
        match room {
            // A value that is public may raise the class with its escapes, and a hidden one not.
            Room::Revealed => (self.class.0 / 8).clamp(Room::SHORT, LONGEST_ESCAPE * Room::SHORT),
            _ => room.bytes(self.class.text().max(USUAL_ESCAPE * Room::SHORT)),
        }
    }

    /// The bytes that `check` reads of its value.
    pub(super) fn window(&self, check: Check<'_>) -> usize {
        match check {
            Check::Scalar { room, .. } => window(self.capacity(room)),
            Check::Equals(value @ Value::Text(text)) => window(
                (LONGEST_ESCAPE * text.len()).min(usual_spelling(value, 0) + self.class.text()),
            ),
            Check::Equals(literal) => literal.to_string().len() + 1,
            Check::Size(_) => 0,
        }
    }

    /// Bounds what a presentation can make a verifier build, but for a few short reads of fixed size.
    pub(super) fn require_within_limits(&self, places: &Places<'_>) -> Result<(), Error> {
        const TAG: usize = 1;
        const DIGEST_CHARS: usize = 88;
        let chunks: usize =
            self.slots.iter().chain([&self.class.0]).map(|&size| Base64::chunks(size)).sum();
        places.plan.require_within_limits(chunks, MAX_PORTS)?;
        let exact = places.checks.iter().map(|&(_, check)| match check {
            Check::Equals(Value::Text(text)) => text.len(),
            Check::Equals(_) => self.window(check),
            _ => 0,
        });
        let (longest, room) = (exact.clone().max().unwrap_or(0), chunks * CHUNK_BYTES);
        require_at_most("the size of a revealed value", longest, room)?;
        require_at_most("the size of the revealed values", exact.sum(), self.exact_reads * room)?;
        let mut reads =
            [vec![DIGEST_CHARS], vec![TAG; places.plan.layers()]].concat().repeat(self.slots.len());
        reads.extend(places.checks.iter().map(|&(_, check)| self.window(check)));
        require_at_most("the size of the values read", reads.iter().sum(), MAX_READ_BYTES)?;
        let rows = reads.iter().map(|&window| Selector::rows(chunks * CHUNK_BYTES, window)).sum();
        require_at_most("the size of the values read, times the credential's", rows, MAX_READ_ROWS)
    }
}

/// The bytes that an issuer may well spend on `value`, whose entries may be digests.
fn usual_spelling(value: &Value, stand_in: usize) -> usize {
    match value {
        Value::Array(elements) => {
            elements.iter().map(|own| usual_spelling(own, stand_in).max(stand_in) + 2).sum()
        }
        Value::Object(members) => {
            let member = |(key, own): (&String, _)| {
                (key.len() + usual_spelling(own, stand_in)).max(stand_in) + 6
            };
            members.iter().map(member).sum()
        }
        scalar => scalar
            .to_string()
            .bytes()
            .map(|byte| if byte.is_ascii() { 1 } else { USUAL_ESCAPE })
            .sum(),
    }
}
