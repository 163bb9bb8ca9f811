//! The table of anchors, and what its row says of the credential.

use std::sync::Arc;

use ark_ff::PrimeField;
use heirloom_claims::encoding::{write_bytes, write_list};
use heirloom_claims::{Scalar, Witness, WitnessWires};
use heirloom_r1cs::{Builder, Lc, Size, Var};

use super::Vouching;
use crate::formats::passport::state_of;
use crate::table::{self, Table, TableShape};
use crate::trust::Certified;
use crate::{Error, Format, Path, Time};

const ANCHOR: &str = "anchor";
const IS_NAMED: &str = "is named";
const ISO: &str = "org.iso.18013.5.1";

/// Text that an anchor may fix for the credentials under it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Issuer,
    Country,
    State,
}

impl Name {
    pub(crate) const ALL: [Self; 3] = [Self::Issuer, Self::Country, Self::State];

    /// Where a credential has it.
    pub(crate) fn claim(self, format: Format) -> Path {
        match self {
            Self::Issuer => format.issuer_claim(),
            Self::Country if format == Format::Passport => "issuing_state".into(),
            Self::Country => [ISO, "issuing_country"].into(),
            Self::State => [ISO, "issuing_jurisdiction"].into(),
        }
    }

    /// Where an mdoc's signer's certificate has it.
    pub(super) fn in_subject(self) -> Option<Path> {
        match self {
            Self::Issuer => None,
            Self::Country => Some(["subject", "C"].into()),
            Self::State => Some(["subject", "ST"].into()),
        }
    }

    pub(super) fn mismatch(self, format: Format) -> Error {
        Error::signature_rejected(format!(
            "the credential's {} is not the one that its signer vouches for",
            self.claim(format)
        ))
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Anchor {
    pub(super) fingerprint: [u8; 32],
    /// What it signs itself must be signed then or later.
    pub(super) start: Option<Time>,
    names: [Option<String>; 3],
}

impl Anchor {
    pub(super) fn new(fingerprint: [u8; 32], start: Option<Time>, issuer: Option<&str>) -> Self {
        Self { fingerprint, start, names: [issuer.map(str::to_owned), None, None] }
    }

    pub(super) fn bare(fingerprint: [u8; 32]) -> Self {
        Self::new(fingerprint, None, None)
    }

    /// For an mdoc, with the country and the state of `signer`. For a passport, with the country of
    /// `root`, which could give its signer any. A root of no known country has none beside those that do.
    pub(super) fn placed(
        mut self,
        [signer, root]: [&Certified; 2],
        format: Format,
        roots: &[Arc<Certified>],
    ) -> Self {
        for (name, own) in self.names[1..].iter_mut().zip(&signer.place) {
            *name = own.first().filter(|_| format == Format::Mdoc).cloned();
        }
        if format == Format::Passport {
            let state = |root: &Certified| root.place[0].first().and_then(|own| state_of(own));
            let none = || roots.iter().any(|own| state(own).is_some()).then(String::new);
            self.names[Name::Country as usize] = state(root).or_else(none);
        }
        self
    }

    pub(super) fn name(&self, name: Name) -> Option<&str> {
        self.names[name as usize].as_deref()
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.extend(
            self.fingerprint.into_iter().chain(self.start.map_or(0, Time::unix).to_be_bytes()),
        );
        self.names.iter().for_each(|name| write_list(out, name, write_bytes));
    }
}

/// The columns that a statement needs. A shown issuer mostly needs none.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct AnchorsShape {
    table: Option<TableShape>,
    has_fingerprint: bool,
    pub(crate) has_start: bool,
    /// Each with the number of its words.
    pub(super) names: Vec<(Name, usize)>,
}

/// The chosen row.
pub(crate) struct AnchorWires<F> {
    pub(crate) fingerprint: Option<Lc<F>>,
    /// On the format's scale.
    pub(crate) start: Option<Lc<F>>,
    /// Each with the flag that says whether this anchor fixes it, and its words.
    names: Vec<(Name, Lc<F>, Vec<Lc<F>>)>,
}

impl Vouching {
    pub(crate) fn fixes(&self, name: Name) -> bool {
        self.anchors.iter().any(|anchor| anchor.name(name).is_some())
    }

    /// The table for a statement that compares these `names`.
    pub(crate) fn table(
        &self,
        format: Format,
        has_fingerprint: bool,
        names: &[Name],
    ) -> (AnchorsShape, Table) {
        let has_start = self.anchors.iter().any(|anchor| anchor.start.is_some());
        let longest = |name| {
            self.anchors
                .iter()
                .filter_map(|anchor| anchor.name(name))
                .map(str::len)
                .max()
                .unwrap_or(0)
        };
        let longest = Vec::from_iter(names.iter().map(|&name| (name, longest(name))));
        let row = |anchor: &Anchor| {
            let mut row = Vec::from_iter(has_fingerprint.then(|| table::word(&anchor.fingerprint)));
            row.extend(has_start.then(|| {
                table::number(anchor.start.map_or(0, |own| format.time_number(own) as u128))
            }));
            for &(name, longest) in &longest {
                row.push(table::number(anchor.name(name).is_some().into()));
                row.extend(table::text(anchor.name(name).unwrap_or_default(), longest));
            }
            row
        };
        let table = Table(self.anchors.iter().map(row).collect());
        let names = Vec::from_iter(
            longest.iter().map(|&(name, longest)| (name, table::text("", longest).len())),
        );
        let is_needed = has_fingerprint || has_start || !names.is_empty();
        (
            AnchorsShape {
                table: is_needed.then(|| table.shape()),
                has_fingerprint,
                has_start,
                names,
            },
            table,
        )
    }
}

impl AnchorsShape {
    /// **Relation.** The result is one of the table's rows.
    ///
    /// **Left to the caller.** That it is the credential's anchor, and all that it says.
    pub(crate) fn choose<F: PrimeField>(
        &self,
        b: &mut Builder<F>,
        public: &mut Vec<Var<F>>,
        witness: &mut WitnessWires<F>,
    ) -> AnchorWires<F> {
        let mut row =
            self.table.map(|table| table.choose(b, public, witness, ANCHOR)).unwrap_or_default();
        let [fingerprint, start] = [self.has_fingerprint, self.has_start]
            .map(|is_there| is_there.then(|| row.next()).flatten());
        let name = |&(name, words): &(Name, usize)| {
            let is_named = witness.number(b, IS_NAMED);
            b.enforce_equal(IS_NAMED, &is_named, row.next().unwrap_or_default());
            (name, is_named, row.by_ref().take(words).collect())
        };
        AnchorWires { fingerprint, start, names: self.names.iter().map(name).collect() }
    }

    pub(super) fn give(&self, witness: &mut Witness, position: usize, anchor: &Anchor) {
        witness.number(ANCHOR, position);
        self.names
            .iter()
            .for_each(|&(name, _)| witness.number(IS_NAMED, anchor.name(name).is_some().into()));
    }
}

impl<F: PrimeField> AnchorWires<F> {
    pub(crate) fn fixes(&self, name: Name) -> Lc<F> {
        self.names.iter().find(|own| own.0 == name).map(|own| own.1.clone()).unwrap_or_default()
    }

    /// **Relation.** If the flag `guard` is set, `value` is each name that the anchor fixes and
    /// `is_it` takes.
    pub(crate) fn enforce_names(
        &self,
        b: &mut Builder<F>,
        guard: &Lc<F>,
        value: &Scalar<F>,
        is_it: impl Fn(Name) -> bool,
    ) {
        for (_, is_named, words) in self.names.iter().filter(|own| is_it(own.0)) {
            let guard = b.product("is compared", Size::Bit, guard, is_named).into();
            value.enforce_text(b, "is the anchor's name", &guard, words);
        }
    }
}
