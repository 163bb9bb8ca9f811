//! The circuit of a presentation.
//!
//! **Relation.** Each credential meets its part of the request, and its issuer signed it. With holder
//! binding the key in it signed, and unless keys are separate that is one key. The claims of each
//! group are equal. The pseudonym is that of the first key, or of its claim.

use heirloom_claims::{Context, Witness};
use heirloom_engine::signature::CircuitField;
use heirloom_engine::{Curve, Relation, Transcript, Wires};
use heirloom_r1cs::{Builder, Inputs, Var};

use super::Joint;
use crate::Error;
use crate::circuit::{ClaimWires, Shape};
use crate::holder::{HolderSignature, HolderWires, MessagesShape};
use crate::issuer::{IssuerSecrets, IssuerWires};
use crate::pseudonym::{claim, key};

/// All that decides the circuit. A linked claim is its credential's position, and its own.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct JointShape {
    pub(crate) parts: Vec<Part>,
    pub(crate) curve: Curve,
    pub(super) shares_key: bool,
    pub(super) same: Vec<Vec<[usize; 2]>>,
    pub(super) source: Option<Source>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    pub(super) credential: Shape,
    pub(crate) signs: Option<MessagesShape>,
}

/// What a pseudonym comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Key,
    /// With whether its issuer is part of it.
    Claim([usize; 2], bool),
}

/// What only the holder knows of one credential.
pub(crate) struct Secrets {
    pub(crate) document: Witness,
    pub(crate) issuer: IssuerSecrets,
    /// If its key signs.
    pub(crate) holder: Option<HolderSignature>,
}

struct JointWires<F: CircuitField> {
    parts: Vec<PartWires<F>>,
    pseudonym: Vec<Var<F>>,
    key: Option<key::KeyWires<F>>,
}

struct PartWires<F: CircuitField> {
    claims: ClaimWires<F>,
    issuer: IssuerWires<F>,
    holder: Option<HolderWires<F>>,
}

impl Relation for JointShape {
    type Public<'a> = &'a Joint;
    /// The blinding is missing until a pseudonym's key has answered, which is enough to prepare with.
    type Witness<'a> = (&'a [Secrets], Option<&'a key::Blind>);

    fn curve(&self) -> Curve {
        self.curve
    }

    fn constrain<F: CircuitField>(
        &self,
        b: &mut Builder<F>,
    ) -> Result<Box<dyn Wires<Self, F>>, Error> {
        let (cx, mut reads, mut first_key) = (&mut Context::default(), Vec::new(), None::<Vec<_>>);
        let mut wires = JointWires { parts: Vec::new(), pseudonym: Vec::new(), key: None };
        for Part { credential, signs } in &self.parts {
            let (read, claims) =
                credential.constrain(b, cx, first_key.as_deref().filter(|_| self.shares_key))?;
            let document = (&credential.layout, &read.document);
            let issuer = b.scope("issuer", |b| {
                credential.issuer.constrain(b, cx, self.costs(), document, &read.anchor)
            })?;
            let holder = signs.map(|own| {
                b.scope("holder", |b| own.constrain(b, cx, self.costs(), &read.holder_key))
            });
            wires.parts.push(PartWires { claims, issuer, holder: holder.transpose()? });
            first_key = first_key.or(credential.layout.holder.map(|_| read.holder_key.clone()));
            reads.push(read);
        }

        for group in &self.same {
            let claims =
                Vec::from_iter(group.iter().map(|&[part, claim]| &reads[part].linked[claim]));
            b.scope("same", |b| {
                claims[0].enforce_definite(b);
                claims[1..].iter().for_each(|own| {
                    own.enforce_is(b, "is the same", &1.into(), &claims[0].words())
                });
            });
        }
        let unread = || Error::bug("the pseudonym has no source");
        match self.source {
            Some(Source::Key) => {
                let own =
                    b.scope("pseudonym", |b| key::enforce(b, &first_key.ok_or_else(unread)?))?;
                (wires.pseudonym, wires.key) = (own.public.into(), Some(own));
            }
            Some(Source::Claim([part, claim], has_issuer)) => {
                let anchor = reads[part].anchor.fingerprint.as_ref().ok_or_else(unread)?;
                let anchor = &(anchor * i64::from(has_issuer));
                wires.pseudonym = b
                    .scope("pseudonym", |b| {
                        claim::enforce(b, cx, anchor, &reads[part].linked[claim])
                    })
                    .into();
            }
            None => {}
        }
        Ok(Box::new(wires))
    }
}

impl<F: CircuitField> Wires<JointShape, F> for JointWires<F> {
    fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        joint: &Joint,
        (secrets, blind): (&[Secrets], Option<&key::Blind>),
        _: &mut Transcript,
    ) -> Result<Vec<u8>, Error> {
        for ((wires, statement), secrets) in self.parts.iter().zip(&joint.parts).zip(secrets) {
            wires
                .claims
                .inputs(statement)
                .into_iter()
                .for_each(|(var, value)| inputs.set_field(var, value));
            let public = (&statement.shape.issuer, &*statement.vouching, statement.header.time);
            wires.issuer.assign(inputs, public, &secrets.document, &secrets.issuer)?;
            if let (Some(wires), Some(messages), Some(signature)) =
                (&wires.holder, &statement.holder, &secrets.holder)
            {
                wires.assign(inputs, messages, signature)?;
            }
        }
        let is_awaited = self.key.is_some() && blind.is_none();
        let numbers = if is_awaited {
            vec![Vec::new(); self.pseudonym.len()]
        } else {
            joint.pseudonym_inputs()?
        };
        self.pseudonym
            .iter()
            .zip(numbers)
            .for_each(|(&var, own)| inputs.set_field(var, F::from_le_bytes_mod_order(&own)));
        self.key
            .iter()
            .for_each(|wires| wires.assign(inputs, blind.unwrap_or(&key::Blind::default())));
        Ok(Vec::new())
    }

    fn public_inputs(
        &self,
        joint: &Joint,
        _: &mut &[u8],
        _: &mut Transcript,
    ) -> Result<Vec<F>, Error> {
        let mut inputs = Vec::new();
        for (wires, statement) in self.parts.iter().zip(&joint.parts) {
            inputs.extend(wires.claims.inputs(statement).into_iter().map(|(_, value)| value));
            inputs.extend(statement.shape.issuer.inputs::<F>(
                joint.shape.costs(),
                &statement.vouching,
                statement.header.time,
            )?);
            inputs.extend(
                wires
                    .holder
                    .iter()
                    .zip(&statement.holder)
                    .flat_map(|(_, messages)| messages.public_inputs::<F>()),
            );
        }
        inputs.extend(joint.pseudonym_inputs()?.iter().map(|own| F::from_le_bytes_mod_order(own)));
        Ok(inputs)
    }
}
