//! Making presentations.

use std::fmt;
use std::sync::Arc;

use heirloom_claims::limits::require_at_most;
use heirloom_core::{PublicKey, Signature, Signer};
use heirloom_engine::{Prepared, System};

use crate::circuit::{Secrets, Shape};
use crate::class::Class;
use crate::holder::{self, HolderSignature, Messages};
use crate::opening::{Issued, Opening, open};
use crate::statement::Statement;
use crate::{
    Credential, Disclosure, Error, PasskeyAssertion, PresentOptions, Presentation, Request,
};

/// Proves that `credential`, which `issuer` signed, meets `request`.
///
/// `holder` is the key that the credential is bound to, and is not used if the request takes a
/// bearer credential. Without it, an mdoc's `DeviceSignature` answers a request's session transcript.
///
/// Presentations of one credential cannot be linked, even by its issuer, except
/// through what they disclose. The running time depends on the credential.
///
/// # Errors
///
/// A [rejection](Error::is_rejection) if `issuer` did not sign the credential, it does not meet the
/// request, the request's time is more than ten minutes from the clock, or `holder` is another key.
/// Another kind of error if what is asked cannot be proved.
pub fn present(
    credential: &Credential,
    issuer: &PublicKey,
    request: &Request,
    holder: Option<&dyn Signer>,
) -> Result<Presentation, Error> {
    present_with(credential, issuer, request, holder, &PresentOptions::new())
}

/// [`present`] with options.
///
/// # Errors
///
/// As for `present`.
pub fn present_with(
    credential: &Credential,
    issuer: &PublicKey,
    request: &Request,
    holder: Option<&dyn Signer>,
    options: &PresentOptions,
) -> Result<Presentation, Error> {
    let options =
        holder.into_iter().fold(options.clone(), |it, own| it.holder_key(own.public_key()));
    begin_presentation(credential, issuer, request, &options)?.sign_with(holder)
}

/// The first half of [`present_with`], for a holder's key that signs asynchronously.
///
/// ```
/// # use heirloom::*;
/// # let read = |name| std::fs::read(format!("../../examples/sample/{name}"));
/// # let issuer = PublicKey::parse(&read("identity-issuer.pem")?)?;
/// # let credential = Credential::parse(&read("identity.sdjwt")?)?;
/// # let key = PrivateKey::parse(&read("holder.pem")?)?;
/// let request = Request::untimed("a fresh nonce", "https://shop.example").reveal("given_name");
/// let pending = begin_presentation(&credential, &issuer, &request, &PresentOptions::new())?;
/// let signature = pending.bytes_to_sign().map(|bytes| key.sign(bytes)).transpose()?;
/// check(&issuer, &request, &pending.finish(signature.as_ref())?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`present`], but for those about the holder's signature.
pub fn begin_presentation(
    credential: &Credential,
    issuer: &PublicKey,
    request: &Request,
    options: &PresentOptions,
) -> Result<PendingPresentation, Error> {
    let span = heirloom_engine::phase!("native check");
    let (credential, checked) = credential.as_signed_by(issuer)?;
    span.exit();
    let _span = heirloom_engine::phase!("claims");
    request.validate()?;
    let time = request.time().map_or_else(|| options.clock.minute(), Ok)?;
    // First, so that the outcome under any other time says nothing about the credential.
    options.clock.require_near(time, request)?;

    let issued =
        Issued { key: issuer, algorithm: checked.algorithm(), salt_length: checked.salt_length() };
    let pinned = request.capacity().map(|bytes| [Class(bytes)]);
    let classes = pinned.as_ref().map_or(&Class::LADDER[..], |only| only);
    let Opening { statement, witness, holder_key } =
        open(&*credential.document, issued, request, time, options.holder_key.as_ref(), classes)?;
    let disclosed = statement.header.to_bytes().len();
    require_at_most("the size of what is disclosed", disclosed, Presentation::MAX_BYTES / 2)?;
    let secrets = Secrets {
        document: witness,
        issuer_signature: checked.material().to_bytes(),
        holder: statement
            .holder
            .as_ref()
            .zip(holder_key)
            .map(|(messages, key)| messages.unsigned(key)),
    };
    let with_device_signature = request.session_transcript().map(|_| credential.clone());
    Ok(PendingPresentation {
        statement,
        secrets,
        request: request.clone(),
        with_device_signature,
        preparation: None,
    })
}

/// A presentation that waits for its holder's signature. It is as secret as the credential.
pub struct PendingPresentation {
    statement: Statement,
    secrets: Secrets,
    request: Request,
    /// The credential, if a signature that it came with may answer the request.
    with_device_signature: Option<Credential>,
    preparation: Option<Arc<Preparation>>,
}

struct Preparation {
    shape: Shape,
    system: System<Shape>,
    commitments: Prepared,
}

impl PendingPresentation {
    /// The key that the credential is bound to, unless the request takes a bearer credential.
    pub fn holder_key(&self) -> Option<&PublicKey> {
        self.secrets.holder.as_ref().map(|own| &own.key)
    }

    /// What that key must sign: with RS256, Ed25519, or ECDSA over the SHA-2 as long as its curve.
    pub fn bytes_to_sign(&self) -> Option<&[u8]> {
        Some(self.statement.holder.as_ref()?.choices.first()?)
    }

    /// The `challenge` to pass to `navigator.credentials.get`, if that key is a passkey. A request
    /// with a session transcript has none.
    pub fn passkey_challenge(&self) -> Option<[u8; 32]> {
        self.bytes_to_sign()
            .filter(|_| self.request.session_transcript().is_none())
            .map(holder::challenge)
    }

    /// All that the presentation will show, but for whether the key is a passkey.
    pub fn disclosure(&self) -> Disclosure {
        (&self.statement.header).into()
    }

    /// Makes the proof. Without a `signature`, an mdoc's `DeviceSignature` answers a session transcript.
    ///
    /// # Errors
    ///
    /// If a signature is needed and missing. A [rejection](Error::is_rejection) if it is not valid.
    pub fn finish(self, signature: Option<&Signature>) -> Result<Presentation, Error> {
        let stored = self.with_device_signature.as_ref().filter(|_| signature.is_none());
        let stored = stored.map_or(Ok(None), Credential::device_signature)?;
        self.prove(|messages, key| {
            let signature = signature.or(stored.as_ref()).ok_or_else(|| {
                Error::invalid_options(
                    "the request asks for holder binding; pass the holder's private key",
                )
            })?;
            messages.signed(key, signature)
        })
    }

    /// Makes the proof from a passkey's answer to the [challenge](Self::passkey_challenge). It proves
    /// that a user was present, and hides the origin, the counter and the other flags.
    ///
    /// # Errors
    ///
    /// If there is no challenge. A [rejection](Error::is_rejection) if the assertion is not valid.
    pub fn finish_with_passkey(self, assertion: &PasskeyAssertion) -> Result<Presentation, Error> {
        self.with_passkey()?.prove(|messages, key| messages.asserted(key, assertion))
    }

    fn with_passkey(self) -> Result<Self, Error> {
        let mut header = self.statement.header.clone();
        let holder = header.holder.as_mut().filter(|_| self.passkey_challenge().is_some());
        let holder = holder.ok_or_else(|| {
            Error::unsupported(
                "a passkey answers only a request with holder binding and no session_transcript",
            )
        })?;
        holder.is_passkey = true;
        Ok(Self {
            statement: Statement::new(&self.statement.issuer, &self.request, header)?,
            ..self
        })
    }

    fn prove(
        self,
        sign: impl FnOnce(&Messages, PublicKey) -> Result<HolderSignature, Error>,
    ) -> Result<Presentation, Error> {
        let Self { statement, mut secrets, preparation, .. } = self;
        let unsigned = statement.holder.as_ref().zip(secrets.holder);
        secrets.holder = unsigned.map(|(messages, own)| sign(messages, own.key)).transpose()?;
        let preparation = preparation.filter(|own| own.shape == statement.shape);
        let system = preparation
            .as_ref()
            .map_or_else(|| statement.system(), |own| Ok(own.system.clone()))?;
        let commitments = preparation.as_ref().map(|own| &own.commitments);
        let body = system.prove(&statement, &secrets, commitments, statement.transcript())?;
        Ok(Presentation::new(&statement.header, &body))
    }

    fn sign_with(self, signer: Option<&dyn Signer>) -> Result<Presentation, Error> {
        let signature = match signer.zip(self.holder_key()) {
            Some((signer, key)) if signer.public_key() != key => {
                let message = "the holder key is not the one that the credential is bound to";
                return Err(Error::request_not_met(message));
            }
            Some((signer, _)) => {
                self.bytes_to_sign().map(|bytes| signer.sign(bytes)).transpose()?
            }
            None => None,
        };
        self.finish(signature.as_ref())
    }
}

impl fmt::Debug for PendingPresentation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingPresentation").finish_non_exhaustive()
    }
}

/// A credential made ready to answer one kind of request many times.
///
/// It keeps the commitments that do not depend on the nonce, the audience or the time, and blinds
/// them afresh for every presentation. It is as secret as the credential.
pub struct PreparedCredential {
    credential: Credential,
    issuer: PublicKey,
    options: PresentOptions,
    preparation: Arc<Preparation>,
}

impl PreparedCredential {
    /// Does the work that the answers to all requests like `request` share. No holder key is needed,
    /// but an ID token's public one goes in [`PresentOptions::holder_key`]. A passkey gains nothing.
    ///
    /// # Errors
    ///
    /// As for [`present`].
    pub fn new(
        credential: &Credential,
        issuer: &PublicKey,
        request: &Request,
    ) -> Result<Self, Error> {
        Self::new_with(credential, issuer, request, &PresentOptions::new())
    }

    /// [`new`](Self::new) with options, which hold for every presentation.
    ///
    /// # Errors
    ///
    /// As for [`present`].
    pub fn new_with(
        credential: &Credential,
        issuer: &PublicKey,
        request: &Request,
        options: &PresentOptions,
    ) -> Result<Self, Error> {
        let PendingPresentation { statement, secrets, .. } =
            begin_presentation(credential, issuer, request, options)?;
        let system = statement.system()?;
        let commitments = system.prepare(&statement, &secrets)?;
        let preparation = Arc::new(Preparation { shape: statement.shape, system, commitments });
        Ok(Self {
            credential: credential.clone(),
            issuer: issuer.clone(),
            options: options.clone(),
            preparation,
        })
    }

    /// [`present`], sooner if `request` reveals and tests the claims that the first one did.
    ///
    /// # Errors
    ///
    /// As for [`present`].
    pub fn present(
        &self,
        request: &Request,
        holder: Option<&dyn Signer>,
    ) -> Result<Presentation, Error> {
        self.begin(request)?.sign_with(holder)
    }

    /// The same for [`begin_presentation`].
    ///
    /// # Errors
    ///
    /// As for that.
    pub fn begin(&self, request: &Request) -> Result<PendingPresentation, Error> {
        let pending = begin_presentation(&self.credential, &self.issuer, request, &self.options)?;
        Ok(PendingPresentation { preparation: Some(self.preparation.clone()), ..pending })
    }
}

impl fmt::Debug for PreparedCredential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreparedCredential").finish_non_exhaustive()
    }
}
