//! The circuit of a presentation, the same for every format.
//!
//! **Relation.** The issuer's key signed a document that is valid at the time, and was signed
//! between the given start and then. Each of its claims that is read passes its test, but of a
//! group of alternatives only one is read. With holder binding, the key in the document signed.

use std::ops::Range;

use heirloom_claims::gadgets::{INTEGER_BITS, enforce_at_most};
use heirloom_claims::{Context, Form, Operands, Test, Witness, WitnessWires};
use heirloom_engine::signature::{
    CircuitField, Key, SignatureShape, SignatureValues, SignatureWires, Signed,
};
use heirloom_engine::{Curve, Relation, Transcript, Wires};
use heirloom_r1cs::{Builder, Inputs, Lc, Var};
use zeroize::Zeroizing;

use crate::Error;
use crate::formats::{Asked, Layout, SignedDocument};
use crate::holder::{HolderSignature, HolderWires, MessagesShape};
use crate::statement::Statement;

/// The name of the input that says of an alternative whether it is the one that holds.
pub(crate) const CHOSEN: &str = "is chosen";

/// All that decides the circuit.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub(crate) layout: Layout,
    /// One for each scalar that the layout reads.
    pub(crate) tests: Vec<Test>,
    /// The reads of each `any`.
    pub(crate) alternatives: Vec<Range<usize>>,
    pub(crate) curve: Curve,
    pub(crate) signature: SignatureShape,
    pub(crate) holder: Option<MessagesShape>,
}

/// What only the holder knows.
pub(crate) struct Secrets {
    pub(crate) document: Witness,
    pub(crate) issuer_signature: Zeroizing<Vec<u8>>,
    pub(crate) holder: Option<HolderSignature>,
}

/// What comes before the signatures.
pub(crate) struct ClaimWires<F> {
    times: Vec<Var<F>>,
    operands: Vec<Operands<F>>,
    /// The bytes of the key that the document names, with holder binding.
    holder_key: Vec<Lc<F>>,
}

impl Shape {
    /// All but the signatures.
    pub(crate) fn constrain_claims<F: CircuitField>(
        &self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
    ) -> Result<(SignedDocument<F>, ClaimWires<F>), Error> {
        let layout = &self.layout;
        let mut guards = vec![Lc::from(1); layout.reads.len()];
        for group in self.alternatives.iter().cloned() {
            for guard in &mut guards[group.clone()] {
                *guard = cx.witness.number(b, CHOSEN);
                b.enforce(CHOSEN, &*guard, &*guard, &*guard);
            }
            b.enforce_equal("one alternative is chosen", guards[group].iter().sum::<Lc<F>>(), 1);
        }
        let holder_key = layout.holder.map_or(Vec::new(), |it| it.key.allocate(b, &mut cx.witness));
        let mut document =
            Asked { layout, guards: &guards, holder_key: &holder_key }.constrain(b, cx)?;
        if document.claims.len() != self.tests.len()
            || document.signed_at.is_some() != self.layout.reads_signing_time
        {
            return Err(Error::bug("the format has not read what its layout asks for"));
        }
        let (time, [first, last]) = (b.public("time"), &document.period);
        enforce_at_most(b, "has begun", first, time, INTEGER_BITS);
        enforce_at_most(b, "has not expired", time, last, INTEGER_BITS);
        let mut times = vec![time];
        if let Some(signed_at) = &document.signed_at {
            times.push(b.public("time"));
            enforce_at_most(b, "signed by a valid key", times[1], signed_at, INTEGER_BITS);
            enforce_at_most(b, "already signed", signed_at, time, INTEGER_BITS);
        }
        let scalars = layout
            .reads
            .iter()
            .zip(&guards)
            .filter(|(read, _)| matches!(read.form, Form::Scalar(..)));
        let tests = self.tests.iter().zip(scalars).zip(std::mem::take(&mut document.claims));
        let operands = tests.map(|((test, (_, guard)), claim)| {
            b.scope("claim", |b| test.enforce(b, &mut cx.selector, guard, claim))
        });
        Ok((document, ClaimWires { times, operands: operands.collect(), holder_key }))
    }
}

impl<F: CircuitField> ClaimWires<F> {
    pub(crate) fn inputs(&self, statement: &Statement) -> Vec<(Var<F>, F)> {
        let header = &statement.header;
        let times = [header.time].into_iter().chain(header.signed_from);
        let times = times.map(|time| header.format.time_number(time).into());
        let operands = self.operands.iter().zip(&statement.operands);
        let operands = operands.flat_map(|(wires, values)| wires.inputs(values));
        self.times.iter().copied().zip(times).chain(operands).collect()
    }
}

struct PresentationWires<F: CircuitField> {
    claims: ClaimWires<F>,
    document: WitnessWires<F>,
    issuer: SignatureWires<F>,
    holder: Option<HolderWires<F>>,
}

impl Relation for Shape {
    type Public<'a> = &'a Statement;
    type Witness<'a> = &'a Secrets;

    fn curve(&self) -> Curve {
        self.curve
    }

    fn constrain<F: CircuitField>(
        &self,
        b: &mut Builder<F>,
    ) -> Result<Box<dyn Wires<Self, F>>, Error> {
        let mut cx = Context::default();
        let (document, claims) = self.constrain_claims(b, &mut cx)?;
        let issuer = b.scope("issuer", |b| {
            let key = self.signature.key(b, self.costs(), Key::Public)?;
            key.verify(b, cx.hasher(self.signature.hash()), Signed::Message(&document.message))
        })?;
        let holder = self.holder.map(|signed| {
            b.scope("holder", |b| signed.constrain(b, &mut cx, self.costs(), &claims.holder_key))
        });
        let holder = holder.transpose()?;
        Ok(Box::new(PresentationWires { claims, document: cx.witness, issuer, holder }))
    }
}

impl<F: CircuitField> Wires<Shape, F> for PresentationWires<F> {
    fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        statement: &Statement,
        secrets: &Secrets,
        _: &mut Transcript,
    ) -> Result<Vec<u8>, Error> {
        for (var, value) in self.claims.inputs(statement) {
            inputs.set_field(var, value);
        }
        self.document.assign(inputs, &secrets.document)?;
        let (key, signature) = (statement.issuer.material(), &secrets.issuer_signature[..]);
        self.issuer.assign(inputs, SignatureValues { key, signature })?;
        if let (Some(wires), Some(messages), Some(signature)) =
            (&self.holder, &statement.holder, &secrets.holder)
        {
            wires.assign(inputs, messages, signature)?;
        }
        Ok(Vec::new())
    }

    fn public_inputs(
        &self,
        statement: &Statement,
        _: &mut &[u8],
        _: &mut Transcript,
    ) -> Result<Vec<F>, Error> {
        let Statement { shape, issuer, holder, .. } = statement;
        let mut inputs =
            Vec::from_iter(self.claims.inputs(statement).into_iter().map(|(_, value)| value));
        inputs.extend(shape.signature.key_inputs::<F>(shape.costs(), issuer.material())?);
        inputs.extend(holder.iter().flat_map(|messages| messages.public_inputs::<F>()));
        Ok(inputs)
    }
}
