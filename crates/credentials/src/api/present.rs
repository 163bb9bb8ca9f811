//! Making presentations.

use std::fmt;

use heirloom_core::signature::{self, SignatureMaterial};
use heirloom_core::{Error, PublicKey, Signature, Signer};
use zeroize::Zeroizing;

use super::options::Clock;
use super::{Credential, PresentOptions, Presentation, Scheme, system_for, trust};
use crate::{Holder, HolderKind, Issuer, Request, Secrets, Statement, Summary, System};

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
    Holding::new(credential, issuer, options)?.present(request, holder, None)
}

/// A credential made ready to answer one kind of request many times.
///
/// It keeps the commitments that do not depend on the nonce, the audience or the time, and blinds
/// them afresh for every presentation. It is as secret as the credential.
pub struct PreparedCredential {
    holding: Holding,
    system: System,
}

impl PreparedCredential {
    /// Does the work that the answers to all requests like `request` share. No holder key is needed.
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
        let holding = Holding::new(credential, issuer, options)?;
        let (request, summary, secrets) = holding.answer(request)?;
        let statement = Statement::new(&holding.issuer, &request, &summary)?;
        let mut system = System::new(&statement)?;
        system.prepare(&statement, &secrets, &holding.signature)?;
        Ok(Self { holding, system })
    }

    /// [`present`], sooner if `request` reveals and requires what the first one did.
    ///
    /// # Errors
    ///
    /// As for [`present`].
    pub fn present(
        &self,
        request: &Request,
        holder: Option<&dyn Signer>,
    ) -> Result<Presentation, Error> {
        self.holding.present(request, holder, Some(&self.system))
    }
}

impl fmt::Debug for PreparedCredential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreparedCredential").finish_non_exhaustive()
    }
}

/// A credential whose signature passed the check in the clear.
struct Holding {
    credential: Credential,
    scheme: Scheme,
    key: PublicKey,
    clock: Clock,
    issuer: Issuer,
    signature: Zeroizing<Vec<u8>>,
}

impl Holding {
    fn new(
        credential: &Credential,
        key: &PublicKey,
        options: &PresentOptions,
    ) -> Result<Self, Error> {
        let checked = {
            let _span = heirloom_engine::phase!("native check");
            credential.check_signature(key)?
        };
        let scheme = Scheme { algorithm: checked.algorithm(), salt_length: checked.salt_length() };
        Ok(Self {
            credential: credential.clone(),
            scheme,
            key: key.clone(),
            clock: options.clock,
            issuer: scheme.issuer(key)?,
            signature: fixed_width(checked.material()),
        })
    }

    /// Also gives the request as it is answered: with a time, and showing the issuer if it must.
    fn answer(&self, request: &Request) -> Result<(Request, Summary, Secrets), Error> {
        let _span = heirloom_engine::phase!("claims");
        request.validate()?;
        let time = request.time().map_or_else(|| self.clock.minute(), Ok)?;
        // First, so that the outcome under any other time says nothing about the credential.
        self.clock.require_near(time, "request")?;
        let mut request = request.clone().with_time(time);
        if trust::must_show_issuer(&self.key, &request) {
            request = request.showing_issuer();
        }
        let (summary, secrets) = self.credential.inner.answer(&self.issuer, &request)?;
        let times = Vec::from_iter([time].into_iter().chain(self.credential.inner.signed_at()));
        trust::require_vouches(&self.key, self.scheme, &request, &summary, &times)?;
        Ok((request, summary, secrets))
    }

    fn present(
        &self,
        request: &Request,
        signer: Option<&dyn Signer>,
        prepared: Option<&System>,
    ) -> Result<Presentation, Error> {
        let (request, summary, mut secrets) = self.answer(request)?;
        if let Some(holder) = secrets.holder() {
            if signer.is_none()
                && request.session_transcript().is_some()
                && let Some(signature) = self.credential.device_signature()?
            {
                holder.set_signature(signature.as_bytes());
            }
            bind(holder, signer)?;
        }
        let (scheme, fingerprint) = (self.scheme, self.key.fingerprint());
        let mut presentation = Presentation { scheme, fingerprint, summary, body: Vec::new() };
        let statement = Statement::new(&self.issuer, &request, &presentation.summary)?;
        let prove = |system: &System| {
            system.prove(&statement, &secrets, &self.signature, &presentation.header())
        };
        presentation.body = match prepared.filter(|system| system.serves(&statement)) {
            Some(system) => prove(system)?,
            None => prove(&*system_for(&statement)?)?,
        };
        Ok(presentation)
    }
}

/// Gets the holder's signature, from `signer` or from the credential, and checks it in the clear.
fn bind(holder: &mut Holder, signer: Option<&dyn Signer>) -> Result<(), Error> {
    let key = match holder.kind() {
        HolderKind::P256 => PublicKey::from_p256(&[&[4], holder.key()].concat()),
        _ => PublicKey::from_ed25519(holder.key()),
    };
    let key =
        key.map_err(|cause| Error::unreadable(format!("the credential's holder key: {cause}")))?;
    let signature = match (signer, holder.signature()) {
        (Some(signer), _) if *signer.public_key() != key => {
            let message = "the holder key is not the one that the credential is bound to";
            return Err(Error::request_not_met(message));
        }
        (Some(signer), _) => signer.sign(holder.message())?,
        (None, Some(signature)) => Signature::from_bytes(signature),
        (None, None) => {
            return Err(Error::invalid_options(
                "the request asks for holder binding; pass the holder's private key",
            ));
        }
    };
    let checked = signature::check(&key, holder.message(), &signature, None).map_err(|_| {
        Error::signature_rejected("the holder's signature is not valid for this request")
    })?;
    holder
        .set_signature(fixed_width(checked.material()).as_slice().try_into().map_err(Error::bug)?);
    Ok(())
}

fn fixed_width(signature: &SignatureMaterial) -> Zeroizing<Vec<u8>> {
    Zeroizing::new(match signature {
        SignatureMaterial::Rsa(bytes) => bytes.to_vec(),
        SignatureMaterial::Ecdsa { r, s } => [&r[..], &s[..]].concat(),
        SignatureMaterial::Ed25519(bytes) => bytes.to_vec(),
    })
}
