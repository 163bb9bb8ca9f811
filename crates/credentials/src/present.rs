//! Making presentations.

use std::fmt;
use std::sync::Arc;

use heirloom_core::{PublicKey, Signer};

use crate::pending::Preparation;
use crate::{
    Credential, Error, PendingPresentation, PresentOptions, Presentation, Request, Trust, joint,
};

/// Proves that `credential`, which `issuer` signed, meets `request`.
///
/// `holder` is the key that the credential is bound to, and is not used if the request takes a
/// bearer credential. Without it, an mdoc's `DeviceSignature` answers a request's session transcript.
///
/// Presentations of one credential cannot be linked, even by its issuer, except
/// through what they disclose.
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
    present_with(credential, issuer, request, holder.as_slice(), &PresentOptions::new())
}

/// [`present`] with options, under any [`Trust`], from one credential or from those of several that
/// meet the request. `holders` are the keys that they are bound to.
///
/// # Errors
///
/// As for `present`.
pub fn present_with(
    credentials: &(impl AsRef<[Credential]> + ?Sized),
    trust: impl Into<Trust>,
    request: &Request,
    holders: &[&dyn Signer],
    options: &PresentOptions,
) -> Result<Presentation, Error> {
    let options = holders.iter().fold(options.clone(), |it, own| it.holder_key(own.public_key()));
    begin_presentation(credentials, trust, request, &options)?.finish_with(holders)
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
    credentials: &(impl AsRef<[Credential]> + ?Sized),
    trust: impl Into<Trust>,
    request: &Request,
    options: &PresentOptions,
) -> Result<PendingPresentation, Error> {
    begin(credentials.as_ref(), &trust.into(), request, options)
}

fn begin(
    credentials: &[Credential],
    trust: &Trust,
    request: &Request,
    options: &PresentOptions,
) -> Result<PendingPresentation, Error> {
    request.validate()?;
    let time = request.time().map_or_else(|| options.clock.minute(), Ok)?;
    // First, so that the outcome under any other time says nothing about the credential.
    options.clock.require_near(time, request)?;
    trust.require_lists_for(request)?;
    if let Some(path) = request
        .pseudonym
        .as_ref()
        .and_then(|own| own.from.as_ref())
        .filter(|_| !options.allows_linkable_pseudonym)
    {
        return Err(Error::request_not_met(format!(
            "anyone who knows or guesses the claim {path} can link a pseudonym from it, so the holder must \
             allow a linkable pseudonym"
        )));
    }
    let opened = joint::open_all(credentials, trust, request, time, &options.holder_keys)?;
    let now = options.clock.now()?;
    opened.iter().try_for_each(|(_, own)| own.statement.vouching.require_fresh(now))?;
    PendingPresentation::new(request, opened)
}

/// A credential made ready to answer one kind of request many times.
///
/// It keeps the commitments that do not depend on the nonce, the audience or the time, and blinds
/// them afresh for every presentation. It is as secret as the credential.
pub struct PreparedCredential {
    credentials: Vec<Credential>,
    trust: Trust,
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

    /// [`new`](Self::new) with the arguments of [`present_with`], which hold for every presentation.
    ///
    /// # Errors
    ///
    /// As for [`present`].
    pub fn new_with(
        credentials: &(impl AsRef<[Credential]> + ?Sized),
        trust: impl Into<Trust>,
        request: &Request,
        options: &PresentOptions,
    ) -> Result<Self, Error> {
        let (credentials, trust) = (credentials.as_ref().to_vec(), trust.into());
        let preparation = begin(&credentials, &trust, request, options)?.prepare()?.into();
        Ok(Self { credentials, trust, options: options.clone(), preparation })
    }

    /// The same work under newer lists or other keys. It is saved where their sizes stay the same.
    #[must_use]
    pub fn with_trust(self, trust: impl Into<Trust>) -> Self {
        Self { trust: trust.into(), ..self }
    }

    /// [`present`], sooner if `request` reveals and tests what the first one did. The bound of an
    /// ordered test on one claim may differ, such as the date of an age check.
    ///
    /// # Errors
    ///
    /// As for [`present`].
    pub fn present(
        &self,
        request: &Request,
        holder: Option<&dyn Signer>,
    ) -> Result<Presentation, Error> {
        self.begin(request)?.finish_with(holder.as_slice())
    }

    /// The same for [`begin_presentation`].
    ///
    /// # Errors
    ///
    /// As for that.
    pub fn begin(&self, request: &Request) -> Result<PendingPresentation, Error> {
        Ok(begin(&self.credentials, &self.trust, request, &self.options)?
            .prepared(self.preparation.clone()))
    }
}

impl fmt::Debug for PreparedCredential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreparedCredential").finish_non_exhaustive()
    }
}
