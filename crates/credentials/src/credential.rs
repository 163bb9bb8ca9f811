//! A credential in its holder's hands.

use std::fmt;
use std::sync::Arc;

use heirloom_claims::limits::{MAX_BYTES, require_at_most};
use heirloom_core::signature::{self, CheckedSignature};
use heirloom_core::{Algorithm, PublicKey, Signature, text};
use rayon::prelude::*;

use crate::formats::{self, Document};
use crate::{Error, Format, Request};

/// A credential as its issuer made it. It is secret, and is zeroised on drop.
#[derive(Clone)]
pub struct Credential {
    pub(crate) document: Arc<dyn Document>,
    algorithm: Algorithm,
    /// Takes the place of the one that an mdoc came with.
    device_signature: Option<Signature>,
    /// The same claims under each further signature of a JWS or a mail.
    others: Vec<Self>,
}

impl Credential {
    /// The longest input that [`parse`](Self::parse) reads. What is hashed of it is at most 64 KiB.
    pub const MAX_INPUT_BYTES: usize = 16 << 20;

    /// Reads a credential, recognising its format from the content.
    ///
    /// # Errors
    ///
    /// If it is malformed, over a limit, or signed with an unsupported algorithm. A
    /// [rejection](Error::is_rejection) if it is not signed, or its parts do not belong together.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(bytes, None)
    }

    /// As [`parse`](Self::parse), but takes the document of the request's type from an mdoc
    /// `DeviceResponse` that holds several.
    ///
    /// # Errors
    ///
    /// As for `parse`, and a [rejection](Error::is_rejection) if none of several has that type.
    pub fn parse_for(bytes: &[u8], request: &Request) -> Result<Self, Error> {
        Self::read(bytes, Some(request))
    }

    /// The documents in one file that [`parse_for`](Self::parse_for) takes for each of the request's
    /// credentials.
    ///
    /// # Errors
    ///
    /// As for `parse_for`, if it takes none.
    pub fn parse_all_for(bytes: &[u8], request: &Request) -> Result<Vec<Self>, Error> {
        let mut parts = request.parts();
        parts.sort_by(|left, right| left.doc_type().cmp(right.doc_type()));
        parts.dedup_by(|left, right| left.doc_type() == right.doc_type());
        let (mut all, mut fault) = (Vec::<Self>::new(), None);
        for part in &parts {
            match Self::parse_for(bytes, part) {
                Ok(own)
                    if all.iter().any(|it| it.document.signature() == own.document.signature()) => {
                }
                Ok(own) => all.push(own),
                Err(error) => fault = Some(error),
            }
        }
        fault.filter(|_| all.is_empty()).map_or(Ok(all), Err)
    }

    fn read(bytes: &[u8], request: Option<&Request>) -> Result<Self, Error> {
        if bytes.len() > Self::MAX_INPUT_BYTES {
            return Err(Error::over_limit("the credential's file is over the limit of 16 MiB"));
        }
        Self::of(formats::parse(bytes, request))
    }

    /// A passport or an identity card, from its chip's files in any order. Only EF.SOD and EF.DG1 are
    /// used. [`parse`](Self::parse) takes those two joined into one.
    ///
    /// # Errors
    ///
    /// As for `parse`, and if either is missing.
    pub fn from_passport_files(files: &[impl AsRef<[u8]>]) -> Result<Self, Error> {
        let files = Vec::from_iter(files.iter().map(AsRef::as_ref));
        require_at_most(
            "the size of the passport's files",
            files.iter().map(|own| own.len()).sum(),
            Self::MAX_INPUT_BYTES,
        )?;
        Self::of(formats::parse_passport(&files))
    }

    fn of(versions: formats::Parsed) -> Result<Self, Error> {
        let one = |document: Result<Box<dyn Document>, Error>| {
            let document: Arc<dyn Document> = document?.into();
            require_at_most(
                "the size of what the issuer signed",
                document.signed_bytes().len(),
                MAX_BYTES,
            )?;
            let algorithm = document.algorithm().parse()?;
            Ok(Self { algorithm, document, device_signature: None, others: Vec::new() })
        };
        let mut all = Vec::from_iter(versions.into_iter().map(one));
        // One usable signature is enough.
        all.sort_by_key(Result::is_err);
        let mut all = all.into_iter();
        let first =
            all.next().unwrap_or_else(|| Err(Error::unreadable("the token has no signature")))?;
        Ok(Self { others: all.flatten().collect(), ..first })
    }

    /// This mdoc with a `DeviceSignature`, which answers a request with the session transcript
    /// that it signs when [`present`](crate::present) gets no holder key. It may be inside a `DeviceAuth`, a
    /// `DeviceSigned`, a `Document` or a `DeviceResponse`, as CBOR, hex or base64.
    ///
    /// # Errors
    ///
    /// If it is malformed or a MAC, or covers elements of the device's own.
    pub fn with_device_signature(&self, bytes: &[u8]) -> Result<Self, Error> {
        require_at_most(
            "the size of the device signature's file",
            bytes.len(),
            Self::MAX_INPUT_BYTES,
        )?;
        let parse = |bytes: &[u8]| formats::device_signature(bytes, self.document.signature());
        let device_signature = Some(text::unwrapped(bytes, parse)?);
        Ok(Self { device_signature, ..self.clone() })
    }

    pub(crate) fn device_signature(&self) -> Result<Option<Signature>, Error> {
        match &self.device_signature {
            Some(given) => Ok(Some(given.clone())),
            None => self.document.device_signature(),
        }
    }

    /// The format.
    pub fn format(&self) -> Format {
        self.document.format()
    }

    /// The algorithm that the credential says it is signed with.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The `kid` of the issuer's key, if the credential names one.
    pub fn key_id(&self) -> Option<&str> {
        self.document.key_id()
    }

    /// The one of `keys` that signed this credential.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if none did.
    pub fn issuer_among<'k>(&self, keys: &'k [PublicKey]) -> Result<&'k PublicKey, Error> {
        let signer = |own: &Self| {
            own.signer_among(keys).and_then(|key| own.check_signature(key).map(|_| key))
        };
        signer(self)
            .or_else(|error| self.others.iter().find_map(|own| signer(own).ok()).ok_or(error))
    }

    /// The only one of `keys` that can have signed this version.
    pub(crate) fn signer_among<'k>(&self, keys: &'k [PublicKey]) -> Result<&'k PublicKey, Error> {
        if let [only] = keys {
            return Ok(only);
        }
        let (bytes, signature) = (self.document.signed_bytes(), self.document.signature());
        let signed = |key: &&PublicKey| self.is_signed_by(key);
        // A `kid` is only a hint, since issuers rename and reuse them.
        let mut named = keys.iter().filter(|key| self.key_id().is_some_and(|kid| key.has_kid(kid)));
        let likely = || signature::likely_signers(keys, self.algorithm, bytes, signature);
        named
            .find(signed)
            .or_else(|| likely().into_iter().find(signed))
            .or_else(|| keys.par_iter().find_first(signed))
            .ok_or_else(|| signed_by_none(keys))
    }

    /// The same, with how many keys were tried in vain. The time shows neither where the signer is
    /// in the list, nor that it has a `kid`.
    pub(crate) fn hidden_signer_among(
        &self,
        keys: &[PublicKey],
    ) -> Result<(PublicKey, usize), Error> {
        if let [only] = keys {
            return Ok((only.clone(), 0));
        }
        let (bytes, signature) = (self.document.signed_bytes(), self.document.signature());
        signature::find_evenly(keys, self.algorithm, bytes, signature)
            .ok_or_else(|| signed_by_none(keys))
    }

    pub(crate) fn versions(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.others)
    }

    fn is_signed_by(&self, key: &PublicKey) -> bool {
        let signature = Signature::from_bytes(self.document.signature());
        key.require_suits(self.algorithm).is_ok()
            && signature::holds(key, self.document.signed_bytes(), &signature)
    }

    pub(crate) fn check_signature(&self, issuer: &PublicKey) -> Result<CheckedSignature, Error> {
        let signature = Signature::from_bytes(self.document.signature());
        let checked = signature::check(
            issuer,
            self.document.signed_bytes(),
            &signature,
            Some(self.algorithm),
        );
        let checked = checked.map_err(|cause| {
            if signature::holds(issuer, self.document.signed_bytes(), &signature) {
                return cause.about("the issuer");
            }
            Error::signature_rejected(format!(
                "this issuer key did not sign the credential; it has another issuer, or was \
                 altered ({cause})"
            ))
        })?;
        if self
            .format()
            .fixed_salt(self.algorithm)
            .is_some_and(|own| Some(own) != checked.salt_length())
        {
            let message = "the token's PSS salt is not as long as its digest, as JWS demands";
            return Err(Error::signature_rejected(message));
        }
        Ok(checked)
    }
}

impl AsRef<[Self]> for Credential {
    fn as_ref(&self) -> &[Self] {
        std::slice::from_ref(self)
    }
}

fn signed_by_none(keys: &[PublicKey]) -> Error {
    Error::signature_rejected(format!(
        "none of these {} issuer keys signed the credential; it has another issuer, or was altered",
        keys.len()
    ))
}

impl fmt::Debug for Credential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Credential({}, {})", self.format(), self.algorithm)
    }
}
