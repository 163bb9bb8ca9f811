//! The lists of one statement, and the proof that an entry is in good standing.
//!
//! The lists' bytes are public and follow one another. A *directory* says of each list where it
//! starts, how many entries it has, whose it is and its URI.

use std::sync::Arc;

use ark_ff::PrimeField;
use heirloom_circuits::{HashFunction, Message};
use heirloom_claims::gadgets::{Buffer, WORD_BYTES, enforce_at_most, one_hot, pack};
use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Context, Scalar, Witness};
use heirloom_r1cs::{Builder, Lc, Var};

use super::content::{HASH_BYTES, INDEX_BITS};
use super::{Content, IDENTIFIER_BYTES, Kind, Reference, ReferenceWires};
use crate::Error;
use crate::table::{self, Table, TableShape};

const LIST: &str = "list";
const GAP: &str = "gap";
/// The bytes at which a read can start in one row of the content. A word of the next row follows.
const ROW_BYTES: usize = 64 * WORD_BYTES;
const ROW_BITS: usize = 11;
const MAX_BYTES: usize = 4 << 20;

/// A list, and the fingerprint of the key or root whose credentials it speaks of.
pub(crate) type Owned = ([u8; 32], Arc<Content>);

pub(crate) struct Lists {
    kind: Kind,
    all: Vec<Owned>,
    directory: Table,
    content: Table,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ListsShape {
    kind: Kind,
    directory: TableShape,
    content: TableShape,
}

impl Lists {
    /// There is at least one. Owners are left out unless the circuit `compares_owners`.
    pub(crate) fn new(kind: Kind, all: Vec<Owned>, compares_owners: bool) -> Result<Self, Error> {
        let size = all.iter().map(|(_, own)| own.bytes.len()).sum();
        require_at_most(
            "the size of the lists together, at a bit an entry or 8 bytes an identifier,",
            size,
            MAX_BYTES,
        )?;
        let longest =
            all.iter().map(|(_, own)| own.uri.len()).max().filter(|_| kind != Kind::Serial);
        let (mut directory, mut bytes) = (Vec::new(), Vec::with_capacity(size));
        for (owner, own) in &all {
            let mut row = Vec::from([bytes.len(), own.entries].map(|it| table::number(it as u128)));
            row.extend(compares_owners.then(|| table::word(owner)));
            row.extend(longest.into_iter().flat_map(|longest| table::text(&own.uri, longest)));
            directory.push(row);
            bytes.extend(&own.bytes);
        }
        let word = |at: usize| table::word(bytes.get(at..).unwrap_or_default());
        let row = |start| (start..=start + ROW_BYTES).step_by(WORD_BYTES).map(word).collect();
        let content = (0..size.max(1)).step_by(ROW_BYTES).map(row).collect();
        Ok(Self { kind, all, directory: Table(directory), content: Table(content) })
    }

    pub(crate) fn shape(&self) -> ListsShape {
        ListsShape {
            kind: self.kind,
            directory: self.directory.shape(),
            content: self.content.shape(),
        }
    }

    /// Whole words, so that lists with URIs of about one length share a circuit.
    pub(crate) fn uri_bytes(&self) -> usize {
        self.all
            .iter()
            .map(|(_, own)| own.uri.len())
            .max()
            .unwrap_or(0)
            .next_multiple_of(WORD_BYTES)
    }

    pub(crate) fn inputs<F: PrimeField>(&self) -> impl Iterator<Item = F> {
        self.directory.inputs().chain(self.content.inputs())
    }

    /// The checks of [`ListsShape::enforce`] in the clear, unless the credential's list is not here.
    pub(crate) fn give(
        &self,
        witness: &mut Witness,
        owner: &[u8; 32],
        reference: &Reference,
    ) -> Option<Result<(), Error>> {
        let position =
            self.all.iter().position(|own| own.0 == *owner && own.1.uri == reference.uri)?;
        Some(self.all[position].1.clear_entry(reference).map(|entry| {
            witness.number(LIST, position);
            if self.kind != Kind::Index {
                witness.number(GAP, entry);
            }
        }))
    }
}

impl ListsShape {
    /// **Relation.** One of the lists has the `reference`'s URI and this `owner`, and in it the entry
    /// is there and clear, or is not listed.
    ///
    /// **Left to the verifier.** What this adds to `public` must be [`Lists::inputs`].
    pub(crate) fn enforce<F: PrimeField>(
        self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        public: &mut Vec<Var<F>>,
        ReferenceWires { uri, entry }: &ReferenceWires<F>,
        owner: Option<&Lc<F>>,
    ) {
        let mut row =
            b.scope("directory", |b| self.directory.choose(b, public, &mut cx.witness, LIST));
        let [start, entries] = [(); 2].map(|()| row.next().unwrap_or_default());
        if let Some(owner) = owner {
            b.enforce_equal("is its issuer's list", owner, row.next().unwrap_or_default());
        }
        if let Some(uri) = uri {
            uri.enforce_text(b, "is its list", &1.into(), row.as_slice());
        }
        let number =
            if self.kind == Kind::Index { entry.integer(b) } else { cx.witness.number(b, GAP) };
        let bits = b.to_bits("entry", &number, INDEX_BITS);
        enforce_at_most(b, "is in the list", &number + 1, entries, INDEX_BITS + 1);

        if self.kind == Kind::Index {
            let byte = self.read(b, cx, public, start + Lc::from_bits(&bits[3..]), 1).remove(0);
            let place = Lc::from_bits(&bits[..3]);
            let wanted = place.clone();
            let places = one_hot(b, "place", 8, move |frame| {
                frame.eval(&wanted).to_int().unwrap_or(0) as usize
            });
            b.enforce_equal(
                "place",
                place,
                places.iter().zip(0..).map(|(&is_it, at)| is_it * at).sum::<Lc<F>>(),
            );
            for (bit, is_it) in b.to_bits("statuses", byte, 8).into_iter().zip(places) {
                b.enforce("is valid", bit, is_it, 0);
            }
            return;
        }
        let own = hash(b, cx, entry);
        let ends = self.read(b, cx, public, start + number * HASH_BYTES as i64, 2 * HASH_BYTES);
        let [low, high] = [0, HASH_BYTES].map(|at| pack(&ends[at..at + HASH_BYTES]).remove(0));
        enforce_at_most(b, "is not listed", low + 1, &own, 8 * HASH_BYTES);
        enforce_at_most(b, "is not listed", own + 1, high, 8 * HASH_BYTES);
    }

    /// **Relation.** The result is the content's `count` bytes from `offset` on, at most a word.
    fn read<F: PrimeField>(
        self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        public: &mut Vec<Var<F>>,
        offset: Lc<F>,
        count: usize,
    ) -> Vec<Lc<F>> {
        b.scope("content", |b| {
            let wanted = offset.clone();
            let (row, words) = self.content.select(b, public, move |frame| {
                frame.eval(&wanted).to_int().unwrap_or(0) as usize / ROW_BYTES
            });
            let within = offset - row * ROW_BYTES as i64;
            // Past its row a buffer has zeros, which would pass for valid entries.
            enforce_at_most(b, "is in the row", &within, ROW_BYTES as i64 - 1, ROW_BITS);
            let buffer = Buffer::new(b, &words, WORD_BYTES, Lc::zero());
            cx.selector.peek(b, &buffer, &within, count)
        })
    }
}

/// **Relation.** `identifier` is a string that is not empty, and the result is its hash in a list.
fn hash<F: PrimeField>(b: &mut Builder<F>, cx: &mut Context<F>, identifier: &Scalar<F>) -> Lc<F> {
    let text = identifier.content();
    if text.bytes().len() != IDENTIFIER_BYTES {
        b.fail("an identifier has another capacity");
    }
    b.enforce_nonzero("has an identifier", text.length());
    let block = Message::fixed([std::slice::from_ref(text.length()), text.bytes()].concat());
    Lc::from_bits(&cx.hasher(HashFunction::Sha256).digest(b, &block).bits_le()[..8 * HASH_BYTES])
}
