//! The circuit of one credential, the same for every format.
//!
//! **Relation.** A document is valid at the time, and was signed between its key's start and then.
//! Each of its claims that is read passes its test, but of a group of alternatives only one is read.
//! Those that its anchor fixes are as that says.
//!
//! **Left to the caller.** The issuer's signature, and the holder's.

use std::ops::Range;

use heirloom_claims::gadgets::{INTEGER_BITS, enforce_at_most};
use heirloom_claims::{Context, Form, Operands, Scalar, Test};
use heirloom_engine::signature::CircuitField;
use heirloom_r1cs::{Builder, Lc, Var};

use crate::Error;
use crate::formats::{Asked, Layout, SignedDocument};
use crate::holder::key::HOLDER_KEY;
use crate::issuer::{AnchorWires, AnchorsShape, IssuerShape, Name};
use crate::statement::Statement;

/// The name of the input that says of an alternative whether it is the one that holds.
pub(crate) const CHOSEN: &str = "is chosen";

/// All that decides a credential's part of the circuit, but for the holder's signature.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub(crate) layout: Layout,
    /// One for each of the first scalars that the layout reads. The linked claims follow those.
    pub(crate) tests: Vec<Test>,
    /// The reads of each `any`.
    pub(crate) alternatives: Vec<Range<usize>>,
    /// Whether the last read is of an `iss` that only some anchors need.
    pub(crate) reads_issuer: bool,
    pub(crate) has_public_start: bool,
    pub(crate) anchors: AnchorsShape,
    pub(crate) issuer: IssuerShape,
}

/// What the rest of a presentation's circuit builds on.
pub(crate) struct Read<F> {
    pub(crate) document: SignedDocument<F>,
    pub(crate) anchor: AnchorWires<F>,
    pub(crate) linked: Vec<Scalar<F>>,
    /// The bytes of the key that the document names, with holder binding.
    pub(crate) holder_key: Vec<Lc<F>>,
}

pub(crate) struct ClaimWires<F> {
    /// The table of anchors, and then the times.
    public: Vec<Var<F>>,
    operands: Vec<Operands<F>>,
}

impl Shape {
    /// A `shared` key is the one that the document must name.
    pub(crate) fn constrain<F: CircuitField>(
        &self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        shared: Option<&[Lc<F>]>,
    ) -> Result<(Read<F>, ClaimWires<F>), Error> {
        let (layout, mut public) = (&self.layout, Vec::new());
        let anchor = b.scope("anchor", |b| self.anchors.choose(b, &mut public, &mut cx.witness));
        let mut guards = vec![Lc::from(1); layout.reads.len()];
        for group in self.alternatives.iter().cloned() {
            for guard in &mut guards[group.clone()] {
                *guard = cx.witness.number(b, CHOSEN);
                b.enforce(CHOSEN, &*guard, &*guard, &*guard);
            }
            b.enforce_equal("one alternative is chosen", guards[group].iter().sum::<Lc<F>>(), 1);
        }
        if let Some(guard) = guards.last_mut().filter(|_| self.reads_issuer) {
            *guard = anchor.fixes(Name::Issuer);
        }
        let holder_key = match (layout.holder, shared) {
            (None, _) => Vec::new(),
            (Some(_), Some(key)) => key.to_vec(),
            (Some(holder), None) => holder.key.allocate(b, &mut cx.witness, HOLDER_KEY),
        };
        let mut document =
            Asked { layout, guards: &guards, holder_key: &holder_key }.constrain(b, cx)?;
        let scalars = Vec::from_iter(
            layout
                .reads
                .iter()
                .zip(&guards)
                .filter(|(read, _)| matches!(read.form, Form::Scalar(..))),
        );
        if document.claims.len() != scalars.len()
            || document.signed_at.is_some() != layout.reads_signing_time
        {
            return Err(Error::bug("the format has not read what its layout asks for"));
        }

        let time = b.public("time");
        public.push(time);
        document.enforce_valid_at(b, time);
        if let Some(signed_at) = &document.signed_at {
            let stated = self.has_public_start.then(|| b.public("time"));
            public.extend(stated);
            for start in stated.map(Lc::from).iter().chain(&anchor.start) {
                enforce_at_most(b, "signed by a valid key", start, signed_at, INTEGER_BITS);
            }
            enforce_at_most(b, "already signed", signed_at, time, INTEGER_BITS);
        }

        for (&(read, guard), claim) in scalars.iter().zip(&document.claims) {
            anchor.enforce_names(b, guard, claim, |name| name.claim(layout.format) == read.path);
        }
        let linked = document.claims.split_off(self.tests.len());
        let tests = self.tests.iter().zip(scalars).zip(std::mem::take(&mut document.claims));
        let operands = tests.map(|((test, (_, guard)), claim)| {
            b.scope("claim", |b| test.enforce(b, &mut cx.selector, guard, claim))
        });
        let wires = ClaimWires { public, operands: operands.collect() };
        Ok((Read { document, anchor, linked, holder_key }, wires))
    }
}

impl<F: CircuitField> ClaimWires<F> {
    pub(crate) fn inputs(&self, statement: &Statement) -> Vec<(Var<F>, F)> {
        let header = &statement.header;
        let times = [header.time].into_iter().chain(header.signed_from);
        let values = statement
            .anchors
            .inputs()
            .chain(times.map(|time| header.format.time_number(time).into()));
        let operands = self.operands.iter().zip(&statement.operands);
        let operands = operands.flat_map(|(wires, values)| wires.inputs(values));
        self.public.iter().copied().zip(values).chain(operands).collect()
    }
}
