//! Whom a verifier trusts, and what they have revoked.
//!
//! | Module | Its job |
//! |---|---|
//! | `terms` | What a key's file lets it vouch for |
//! | `certificate`, `chain` | Paths from a signer to a root, in the clear |

mod certificate;
mod chain;
mod terms;

use std::fmt;
use std::sync::Arc;

use der::asn1::ObjectIdentifier;
use heirloom_claims::limits::require_at_most;
use heirloom_core::text::{self, quote};
use heirloom_core::{KeySet, LeftOut, PublicKey};

pub(crate) use self::certificate::Certified;
pub(crate) use self::chain::{Chain, Duty, MAX_CERTIFICATES};
pub(crate) use self::terms::{Vouched, known_text, paths_to_reveal, reveals_as_asked};
use crate::status::List;
use crate::{Error, Request, formats};

/// The extended key usages for signing an mDL, another mdoc, and an EU identity credential.
const PURPOSES: [ObjectIdentifier; 3] = [
    ObjectIdentifier::new_unwrap("1.0.18013.5.1.2"),
    ObjectIdentifier::new_unwrap("1.0.23220.4.1.2"),
    ObjectIdentifier::new_unwrap("1.3.130.2.0.0.1.2"),
];
const MAX_PURPOSES: usize = 16;
const MAX_LISTS: usize = 1024;

/// The issuers' keys or the root certificates that a verifier trusts, and their revocation lists.
/// The holder passes the same. Clones are cheap.
///
/// ```
/// # use heirloom::*;
/// # let read = |name| std::fs::read(format!("../../examples/sample/{name}"));
/// let keys = Trust::from(KeySet::parse(&read("jwks.json")?)?);
/// let roots = Trust::roots(&read("state/root.pem")?)?.with_status(&read("state/status.jwt")?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Trust {
    pub(crate) anchors: Anchors,
    pub(crate) purposes: Vec<ObjectIdentifier>,
    pub(crate) lists: Vec<Arc<List>>,
    left_out: Option<LeftOut>,
}

#[derive(Clone)]
pub(crate) enum Anchors {
    Keys(Arc<[PublicKey]>),
    Roots(Arc<[Arc<Certified>]>),
}

impl Trust {
    /// The longest file of roots, and the longest list.
    pub const MAX_INPUT_BYTES: usize = 16 << 20;

    /// Trusts every signer whose chain leads to one of these certificates: PEM, DER, a `.p7b` bundle
    /// or a CSCA master list.
    ///
    /// # Errors
    ///
    /// If the file has anything but certificates, one is damaged, or none is supported.
    pub fn roots(bytes: &[u8]) -> Result<Self, Error> {
        require_at_most("the size of the file of roots", bytes.len(), Self::MAX_INPUT_BYTES)?;
        let (roots, left_out) = Certified::all_in(bytes)?;
        Ok(Self::of(Anchors::Roots(roots.into()), left_out.if_any()))
    }

    /// Also takes signers whose certificates have this extended key usage, in dotted form. By default
    /// one must have none, or one for signing documents.
    ///
    /// # Errors
    ///
    /// If it is no object identifier.
    pub fn with_signer_purpose(mut self, dotted: &str) -> Result<Self, Error> {
        let fault = |_| {
            Error::unreadable(format!(
                "{} is no object identifier, such as 1.0.18013.5.1.2",
                quote(dotted)
            ))
        };
        self.purposes.push(ObjectIdentifier::new(dotted).map_err(fault)?);
        self.purposes.sort_unstable();
        self.purposes.dedup();
        require_at_most("the number of purposes", self.purposes.len(), MAX_PURPOSES).map(|()| self)
    }

    /// Adds a Token Status List, an mdoc identifier list or a CRL, as its issuer serves it. Its dates
    /// are checked at each use.
    ///
    /// # Errors
    ///
    /// If it is malformed, over a limit, or has the URI of an earlier one. A
    /// [rejection](Error::is_rejection) if its signer is not trusted.
    pub fn with_status(mut self, bytes: &[u8]) -> Result<Self, Error> {
        require_at_most("the size of the list's file", bytes.len(), Self::MAX_INPUT_BYTES)?;
        for served in text::unwrapped(bytes, formats::parse_list)? {
            require_at_most("the number of lists", self.lists.len() + 1, MAX_LISTS)?;
            let list = List::new(served, &self.anchors)?;
            let uri = &list.content.uri;
            if !uri.is_empty() && self.lists.iter().any(|other| other.content.uri == *uri) {
                return Err(Error::invalid_options(format!(
                    "two lists have the URI {}; pass only the latest",
                    quote(uri)
                )));
            }
            self.lists.push(list.into());
        }
        Ok(self)
    }

    /// The entries of the file of keys or roots that do not count, if there are any.
    pub fn left_out(&self) -> Option<&LeftOut> {
        self.left_out.as_ref()
    }

    pub(crate) fn require_lists_for(&self, request: &Request) -> Result<(), Error> {
        if self.lists.is_empty() && request.parts().iter().any(Request::checks_revocation) {
            return Err(Error::invalid_options(
                "the request has not_revoked, so it needs the issuer's status list or CRL",
            ));
        }
        Ok(())
    }

    pub(crate) fn has_roots(&self) -> bool {
        matches!(self.anchors, Anchors::Roots(_))
    }

    /// Adds the entries that an unknown issuer might have been.
    pub(crate) fn explain(&self, error: Error) -> Error {
        self.left_out
            .iter()
            .fold(error, |error, own| error.noting(format_args!("of the issuer file, {own}")))
    }

    fn of(anchors: Anchors, left_out: Option<&LeftOut>) -> Self {
        let mut purposes = PURPOSES.to_vec();
        purposes.sort_unstable();
        Self { anchors, purposes, lists: Vec::new(), left_out: left_out.cloned() }
    }
}

impl From<&[PublicKey]> for Trust {
    fn from(keys: &[PublicKey]) -> Self {
        Self::of(Anchors::Keys(keys.into()), None)
    }
}

impl From<&PublicKey> for Trust {
    fn from(key: &PublicKey) -> Self {
        std::slice::from_ref(key).into()
    }
}

impl From<KeySet> for Trust {
    fn from(set: KeySet) -> Self {
        Self::of(Anchors::Keys(set.keys().into()), set.left_out())
    }
}

impl From<&Self> for Trust {
    fn from(trust: &Self) -> Self {
        trust.clone()
    }
}

impl fmt::Debug for Trust {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (noun, count) = match &self.anchors {
            Anchors::Keys(keys) => ("keys", keys.len()),
            Anchors::Roots(roots) => ("roots", roots.len()),
        };
        f.debug_struct("Trust").field(noun, &count).field("lists", &self.lists.len()).finish()
    }
}
