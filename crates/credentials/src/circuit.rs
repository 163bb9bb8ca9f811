//! The circuit of a presentation, the same for every format.
//!
//! **Relation.** The issuer's key signed a document that is valid at the time, and was signed
//! between the given start and then. Each of its claims that is read passes its test. With holder
//! binding, the key in the document signed the holder's message.

use heirloom_claims::gadgets::{INTEGER_BITS, enforce_at_most};
use heirloom_claims::{Context, Operands, Test, Witness, WitnessWires};
use heirloom_core::PublicKey;
use heirloom_engine::signature::{
    CircuitField, SignatureShape, SignatureValues, SignatureWires, Signed,
};
use heirloom_engine::{Curve, Relation, Transcript, Wires};
use heirloom_r1cs::{Builder, Inputs, Var};
use zeroize::Zeroizing;

use crate::Error;
use crate::formats::{Layout, SignedDocument};
use crate::statement::Statement;

/// All that decides the circuit.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub(crate) layout: Layout,
    /// One for each scalar that the layout reads.
    pub(crate) tests: Vec<Test>,
    pub(crate) curve: Curve,
    pub(crate) signature: SignatureShape,
    pub(crate) holder_bytes: usize,
}

/// What only the holder knows.
pub(crate) struct Secrets {
    pub(crate) document: Witness,
    pub(crate) issuer_signature: Zeroizing<Vec<u8>>,
    /// The key in the credential, and its signature: zeros until it has signed.
    pub(crate) holder: Option<(PublicKey, Zeroizing<Vec<u8>>)>,
}

/// The public inputs that come before the signatures'.
pub(crate) struct ClaimWires<F> {
    times: Vec<Var<F>>,
    operands: Vec<Operands<F>>,
}

impl Shape {
    /// All but the signatures.
    pub(crate) fn constrain_claims<F: CircuitField>(
        &self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
    ) -> Result<(SignedDocument<F>, ClaimWires<F>), Error> {
        let mut document = self.layout.constrain(b, cx)?;
        if document.claims.len() != self.tests.len()
            || document.holder_key.is_some() != self.layout.holder.is_some()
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
        let tests = self.tests.iter().zip(std::mem::take(&mut document.claims));
        let operands = tests
            .map(|(test, claim)| b.scope("claim", |b| test.enforce(b, &mut cx.selector, claim)));
        Ok((document, ClaimWires { times, operands: operands.collect() }))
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
    holder: Option<SignatureWires<F>>,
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
        let mut verify = |name, shape: SignatureShape, signed| {
            b.scope(name, |b| {
                shape.verify_signature(b, cx.hasher(shape.hash()), self.costs(), signed)
            })
        };
        let issuer = verify("issuer", self.signature, Signed::ByPublicKey(&document.message))?;
        let holder = document.holder_key.as_ref().map(|key| {
            verify(
                "holder",
                self.curve.into(),
                Signed::ByHiddenKey { key, length: self.holder_bytes },
            )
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
        self.issuer.assign(inputs, SignatureValues { key, signature, public_message: &[] })?;
        if let Some((wires, (key, signature))) = self.holder.as_ref().zip(secrets.holder.as_ref()) {
            let (key, public_message) = (key.material(), &statement.holder_message[..]);
            wires.assign(inputs, SignatureValues { key, signature, public_message })?;
        }
        Ok(Vec::new())
    }

    fn public_inputs(
        &self,
        statement: &Statement,
        _: &mut &[u8],
        _: &mut Transcript,
    ) -> Result<Vec<F>, Error> {
        let Statement { shape, issuer, holder_message, .. } = statement;
        let mut inputs =
            Vec::from_iter(self.claims.inputs(statement).into_iter().map(|(_, value)| value));
        inputs.extend(shape.signature.key_inputs::<F>(shape.costs(), issuer.material())?);
        if self.holder.is_some() {
            inputs.extend(SignatureShape::from(shape.curve).message_inputs::<F>(holder_message));
        }
        Ok(inputs)
    }
}
