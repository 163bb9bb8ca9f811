//! What a request asks about a credential's issuer, and for a pseudonym.

use heirloom_claims::limits::{MAX_TEXT_BYTES, require_at_most};

use super::Request;
use crate::pseudonym::Scope;
use crate::{Error, Path, Step};

impl Request {
    /// Asks only that the issuer be one of those that the verifier [trusts](crate::Trust). The holder
    /// needs the same keys or roots.
    #[must_use]
    pub fn with_hidden_issuer(self) -> Self {
        Self { hide_issuer: Some(true), ..self }
    }

    /// Asks that one of the verifier's [lists](crate::Trust::with_status) say that the credential is
    /// valid. Its entry and its list stay hidden.
    #[must_use]
    pub fn require_not_revoked(self) -> Self {
        Self { not_revoked: Some(true), ..self }
    }

    /// Takes only these of the trusted keys or roots, by their
    /// [fingerprints](heirloom_core::PublicKey::fingerprint).
    #[must_use]
    pub fn with_issuers(self, fingerprints: impl IntoIterator<Item = [u8; 32]>) -> Self {
        Self { issuers: Some(fingerprints.into_iter().collect()), ..self }
    }

    /// Asks for the one [pseudonym](crate::Claims::pseudonym) that the holder's key has for this
    /// audience and `scope`. That takes a P-256 or Ed25519 [`PrivateKey`](heirloom_core::PrivateKey).
    #[must_use]
    pub fn with_pseudonym(self, scope: impl Into<String>) -> Self {
        Self { pseudonym: Some(Scope { name: scope.into(), from: None }), ..self }
    }

    /// Asks for a pseudonym from a hidden claim and its issuer. Whoever knows or guesses the claim
    /// can link it, so the holder must [allow](crate::PresentOptions::allow_linkable_pseudonym) that.
    #[must_use]
    pub fn with_pseudonym_from(self, scope: impl Into<String>, path: impl Into<Path>) -> Self {
        Self { pseudonym: Some(Scope { name: scope.into(), from: Some(path.into()) }), ..self }
    }

    /// Whether the issuer of every credential stays hidden.
    pub fn hides_issuer(&self) -> bool {
        self.all(|own| own.hide_issuer == Some(true))
    }

    /// Whether every credential is proved not to be revoked.
    pub fn checks_revocation(&self) -> bool {
        self.all(|own| own.not_revoked == Some(true))
    }

    pub(crate) fn takes_issuer(&self, fingerprint: &[u8; 32]) -> bool {
        self.issuers.as_ref().is_none_or(|all| all.contains(fingerprint))
    }

    pub(super) fn validate_pseudonym(&self) -> Result<(), Error> {
        let Some(Scope { name, from }) = &self.pseudonym else { return Ok(()) };
        require_at_most("the length of the pseudonym's scope", name.len(), MAX_TEXT_BYTES)?;
        match from {
            // A holder can move an element by withholding an earlier one.
            Some(path) if !path.steps().iter().all(|step| matches!(step, Step::Key(_))) => {
                Err(Error::unreadable("the path of a pseudonym's claim can have only keys"))
            }
            None if !self.parts().iter().any(Self::holder_binding) => Err(Error::unreadable(
                "a pseudonym comes from the holder's key, so it needs holder binding or a claim in `from`",
            )),
            _ => Ok(()),
        }
    }
}
