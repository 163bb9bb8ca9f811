//! A presentation that waits for its holder's keys.

use std::fmt;
use std::sync::Arc;

use heirloom_claims::limits::require_at_most;
use heirloom_core::{PublicKey, Signature, Signer};
use heirloom_engine::{Prepared, System};

use crate::holder::{self, HolderSignature, Messages};
use crate::joint::{Joint, JointShape, Secrets};
use crate::opening::Opening;
use crate::pseudonym::{Pseudonym, Scope, claim, key};
use crate::statement::Statement;
use crate::{
    Condition, Credential, Disclosure, Error, PasskeyAssertion, Predicate, Presentation, Request,
    Step,
};

/// A presentation that waits for its holder's signature. It is as secret as the credential.
///
/// With [separate keys](Request::with_separate_keys) it waits for several, and speaks of the next.
pub struct PendingPresentation {
    pub(crate) joint: Joint,
    pub(crate) secrets: Vec<Secrets>,
    pub(crate) blind: Option<key::Blind>,
    request: Request,
    /// The position of each credential whose key must still sign, and the credential if a signature
    /// that it came with may answer the request. The next is the last.
    unsigned: Vec<(usize, Option<Credential>)>,
    preparation: Option<Arc<Preparation>>,
}

pub(crate) struct Preparation {
    shape: JointShape,
    system: System<JointShape>,
    commitments: Prepared,
    choices: Vec<Condition>,
}

/// The conditions that a credential may meet in several ways. Under other operands another way may
/// hold, and the time to commit to it would show that.
fn choices(request: &Request) -> Vec<Condition> {
    use Predicate::{Above, AtLeast, AtMost, Below};
    let is_choice = |own: &Condition| {
        !matches!(own.predicate(), Below(_) | AtMost(_) | Above(_) | AtLeast(_))
            || own.path().steps().contains(&Step::Any)
    };
    request.parts().iter().flat_map(|part| part.all_conditions()).filter(is_choice).collect()
}

impl PendingPresentation {
    pub(crate) fn new(
        request: &Request,
        opened: Vec<(&Credential, Opening)>,
    ) -> Result<Self, Error> {
        let parts = request.parts();
        let pseudonym = |scope: &Scope| {
            let derive = |[part, claim]: [usize; 2]| {
                let (label, own) = (
                    scope.label(request.audience(), Some(&parts[part].linked()[claim])),
                    &opened[part].1,
                );
                let is_global =
                    own.statement.header.format.is_under_issuers_name(&parts[part].linked()[claim]);
                claim::derive(
                    &label,
                    if is_global { &[0; 32] } else { &own.anchor },
                    &own.linked[claim],
                )
                .map(Vec::from)
            };
            let proof = scope
                .from
                .as_ref()
                .and_then(|path| request.locate(&parts, path))
                .map_or(Ok(Vec::new()), derive)?;
            Ok::<_, Error>(Pseudonym { scope: scope.clone(), proof })
        };
        let pseudonym = request.pseudonym.as_ref().map(pseudonym).transpose()?;
        let joint = Joint::of(
            request,
            opened.iter().map(|own| own.1.statement.clone()).collect(),
            pseudonym,
        )?;
        require_at_most(
            "the size of what is disclosed",
            joint.header().to_bytes().len(),
            Presentation::MAX_BYTES / 2,
        )?;

        let (mut secrets, mut unsigned) = (Vec::new(), Vec::new());
        for (position, (credential, Opening { statement, witness, issuer, holder_key, .. })) in
            opened.into_iter().enumerate()
        {
            let messages = statement.holder.filter(|_| joint.shape.parts[position].signs.is_some());
            let holder = messages.zip(holder_key).map(|(messages, key)| messages.unsigned(key));
            unsigned.extend(holder.is_some().then(|| {
                (position, parts[position].session_transcript().map(|_| credential.clone()))
            }));
            secrets.push(Secrets { document: witness, issuer, holder });
        }
        unsigned.reverse();
        Ok(Self {
            joint,
            secrets,
            blind: None,
            request: request.clone(),
            unsigned,
            preparation: None,
        })
    }

    pub(crate) fn prepare(self) -> Result<Preparation, Error> {
        let system = self.joint.system()?;
        let commitments = system.prepare(&self.joint, (&self.secrets, None))?;
        Ok(Preparation {
            shape: self.joint.shape,
            system,
            commitments,
            choices: choices(&self.request),
        })
    }

    pub(crate) fn prepared(self, preparation: Arc<Preparation>) -> Self {
        Self { preparation: Some(preparation), ..self }
    }

    /// Who it is for. A wallet must know that this is who it is talking to.
    pub fn audience(&self) -> &str {
        self.request.audience()
    }

    /// The key that must sign, unless none must.
    pub fn holder_key(&self) -> Option<&PublicKey> {
        Some(&self.secrets[self.unsigned.last()?.0].holder.as_ref()?.key)
    }

    /// What that key must sign: with RS256, Ed25519, or ECDSA over the SHA-2 as long as its curve.
    pub fn bytes_to_sign(&self) -> Option<&[u8]> {
        Some(self.joint.parts[self.unsigned.last()?.0].holder.as_ref()?.choices.first()?)
    }

    /// The `challenge` to pass to `navigator.credentials.get`, if that key is a passkey. A request
    /// with a session transcript has none.
    pub fn passkey_challenge(&self) -> Option<[u8; 32]> {
        self.bytes_to_sign()
            .filter(|_| matches!(self.unsigned.last(), Some((_, None))))
            .map(holder::challenge)
    }

    /// All that the presentation will show, but for whether a key is a passkey, and the value of a
    /// key's pseudonym.
    pub fn disclosure(&self) -> Disclosure {
        (&self.joint.header()).into()
    }

    /// Takes the signature of one key, where more must follow. One that is refused changes nothing.
    ///
    /// # Errors
    ///
    /// If none is needed. A [rejection](Error::is_rejection) if it is not valid.
    pub fn add_signature(&mut self, signature: &Signature) -> Result<(), Error> {
        let &(position, _) = self
            .unsigned
            .last()
            .ok_or_else(|| Error::invalid_options("no further signature is needed"))?;
        self.secrets[position].holder =
            self.answer_for(position, |messages, key| messages.signed(key, signature))?;
        self.unsigned.pop();
        Ok(())
    }

    /// The same for a passkey's answer to the [challenge](Self::passkey_challenge). It proves that a
    /// user was present, and hides the origin, the counter and the other flags.
    ///
    /// # Errors
    ///
    /// If there is no challenge. A [rejection](Error::is_rejection) if the assertion is not valid.
    pub fn add_passkey(&mut self, assertion: &PasskeyAssertion) -> Result<(), Error> {
        let Some(&(position, None)) = self.unsigned.last() else {
            return Err(Error::unsupported(
                "a passkey answers only a request with holder binding and no session_transcript",
            ));
        };
        let signature =
            self.answer_for(position, |messages, key| messages.asserted(key, assertion))?;
        let mut parts = self.joint.parts.clone();
        let (own, request) = (&mut parts[position], &self.request.parts()[position]);
        own.header.holder.iter_mut().for_each(|holder| holder.is_passkey = true);
        *own = Statement::vouched(own.vouching.clone(), request, own.header.clone())?;
        self.joint = Joint::of(&self.request, parts, self.joint.pseudonym.clone())?;
        self.secrets[position].holder = signature;
        self.unsigned.pop();
        Ok(())
    }

    /// Makes the proof. Without a `signature`, an mdoc's `DeviceSignature` answers a session transcript.
    ///
    /// # Errors
    ///
    /// If a signature is needed and missing. A [rejection](Error::is_rejection) if it is not valid.
    pub fn finish(mut self, signature: Option<&Signature>) -> Result<Presentation, Error> {
        signature
            .filter(|_| !self.unsigned.is_empty())
            .map(|own| self.add_signature(own))
            .transpose()?;
        self.finish_with(&[])
    }

    /// Makes the proof from [a passkey's answer](Self::add_passkey).
    ///
    /// # Errors
    ///
    /// As for that.
    pub fn finish_with_passkey(
        mut self,
        assertion: &PasskeyAssertion,
    ) -> Result<Presentation, Error> {
        self.add_passkey(assertion)?;
        self.finish_with(&[])
    }

    /// Has `holders` give the signatures that are missing and a key's pseudonym, and makes the proof.
    ///
    /// # Errors
    ///
    /// As for [`finish`](Self::finish), and a [rejection](Error::is_rejection) if the key is not there.
    pub fn finish_with(self, holders: &[&dyn Signer]) -> Result<Presentation, Error> {
        let Self { joint, secrets, blind, preparation, request, .. } = self.answered_by(holders)?;
        let preparation = preparation.filter(|own| own.shape == joint.shape);
        let system =
            preparation.as_ref().map_or_else(|| joint.system(), |own| Ok(own.system.clone()))?;
        let commitments = preparation
            .as_ref()
            .filter(|own| own.choices == choices(&request))
            .map(|own| &own.commitments);
        let body =
            system.prove(&joint, (&secrets, blind.as_ref()), commitments, joint.transcript())?;
        Ok(Presentation::new(&joint.header(), &body))
    }

    pub(crate) fn answered_by(mut self, holders: &[&dyn Signer]) -> Result<Self, Error> {
        let with_key = |key: &PublicKey| holders.iter().find(|own| own.public_key() == key);
        let unanswered = self.joint.pseudonym.as_ref().is_some_and(|own| own.scope.from.is_none());
        let first = self
            .secrets
            .iter()
            .find_map(|own| own.holder.as_ref())
            .and_then(|own| with_key(&own.key));
        let no_private_key = || {
            Error::unsupported(
                "a pseudonym from the holder's key needs that private key, as no signature can give it",
            )
        };
        if unanswered && first.is_some_and(|own| own.private_key().is_none()) {
            return Err(no_private_key());
        }
        while let (Some((position, stored)), Some(key), Some(bytes)) =
            (self.unsigned.last(), self.holder_key(), self.bytes_to_sign())
        {
            let stored = || stored.as_ref().map_or(Ok(None), Credential::device_signature);
            let signature = match with_key(key) {
                Some(signer) => signer.sign(bytes)?,
                None if holders.is_empty() => stored()?.ok_or_else(|| {
                    Error::invalid_options(
                        "the request asks for holder binding; pass the holder's private key",
                    )
                })?,
                None => stored().ok().flatten().filter(|_| self.joint.parts.len() > 1).ok_or_else(
                    || {
                        self.request.parts()[*position].naming(Error::request_not_met(
                            "the holder key is not the one that the credential is bound to",
                        ))
                    },
                )?,
            };
            self.add_signature(&signature)?;
        }
        if unanswered {
            let key = first.and_then(|own| own.private_key()).ok_or_else(no_private_key)?;
            self.blind = Some(self.joint.answer_pseudonym(key)?);
        }
        Ok(self)
    }

    fn answer_for(
        &self,
        position: usize,
        sign: impl FnOnce(&Messages, PublicKey) -> Result<HolderSignature, Error>,
    ) -> Result<Option<HolderSignature>, Error> {
        let unsigned =
            self.joint.parts[position].holder.as_ref().zip(self.secrets[position].holder.as_ref());
        unsigned.map(|(messages, own)| sign(messages, own.key.clone())).transpose()
    }
}

impl fmt::Debug for PendingPresentation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingPresentation").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bound_on_a_single_claim_may_change_under_prepared_commitments() {
        let asked = |condition: &str, value: u8| {
            let text = format!(r#"{{"nonce": "n", "audience": "a", "require": [{condition}]}}"#);
            let text = text.replace('X', &value.to_string());
            choices(&crate::parse_request(text.as_bytes()).unwrap())
        };
        for (condition, is_kept) in [
            (r#"{"path": ["a"], "op": "<=", "value": X}"#, true),
            (r#"{"path": ["a", null], "op": "<=", "value": X}"#, false),
            (r#"{"path": ["a"], "op": "contains", "value": X}"#, false),
            (
                r#"{"any": [{"path": ["a"], "op": "<", "value": X}, {"path": ["b"], "op": "<", "value": 0}]}"#,
                false,
            ),
        ] {
            assert_eq!(asked(condition, 1) == asked(condition, 2), is_kept, "{condition}");
        }
    }
}
