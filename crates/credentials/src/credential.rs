//! A credential in its holder's hands.

use std::fmt;

use zeroize::Zeroizing;

use crate::advice::Advice;
use crate::format::{self, Document};
use crate::{DeviceSignature, Error, Format, HolderKind, Issuer, Request, Summary, Time, mdoc};

/// A parsed credential. Its signature is not checked here, except by the circuit.
pub(crate) struct Credential(Box<dyn Document>);

impl Credential {
    /// Reads a credential, recognising its format from the content. Text must be UTF-8.
    ///
    /// # Errors
    ///
    /// If it is malformed, unsigned, over a limit, or of an unknown format.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Error> {
        format::parse(bytes).map(Self)
    }

    /// As [`parse`](Self::parse), but takes the document of the request's type from an mdoc
    /// `DeviceResponse` that holds several.
    ///
    /// # Errors
    ///
    /// As for `parse`, and if none of several documents has that type.
    pub(crate) fn parse_for(bytes: &[u8], request: &Request) -> Result<Self, Error> {
        if mdoc::recognises(bytes) {
            return mdoc::parse(bytes, Some(request.doc_type())).map(Self);
        }
        Self::parse(bytes)
    }

    /// The format.
    pub(crate) fn format(&self) -> Format {
        self.0.format()
    }

    /// The JOSE name of the issuer's algorithm, as the credential states it.
    pub(crate) fn algorithm(&self) -> &str {
        self.0.algorithm()
    }

    /// The `kid` of the issuer's key, if the credential names one.
    pub(crate) fn key_id(&self) -> Option<&str> {
        self.0.key_id()
    }

    /// The bytes that the issuer signed.
    pub(crate) fn signed_bytes(&self) -> &[u8] {
        self.0.signed_bytes()
    }

    /// The issuer's signature, as the format stores it.
    pub(crate) fn signature(&self) -> &[u8] {
        self.0.signature()
    }

    /// When the issuer says that it signed: an mdoc's `validityInfo.signed`, if that is a time.
    pub(crate) fn signed_at(&self) -> Option<Time> {
        self.0.signed_at()
    }

    /// The signature of the device that an mdoc came with.
    ///
    /// # Errors
    ///
    /// As for [`DeviceSignature::parse`].
    pub(crate) fn device_signature(&self) -> Result<Option<DeviceSignature>, Error> {
        self.0.device_signed().map(DeviceSignature::parse).transpose()
    }

    /// Works out what presenting this credential would disclose, and the secrets that prove it.
    ///
    /// # Errors
    ///
    /// If the credential does not meet the request, or that cannot be proved.
    pub(crate) fn answer(
        &self,
        issuer: &Issuer,
        request: &Request,
    ) -> Result<(Summary, Secrets), Error> {
        request.validate()?;
        if let Some(mismatch) = request.format_mismatch(self.format()) {
            return Err(Error::request_not_met(mismatch));
        }
        let holder = issuer.holder(request);
        let answer = self.0.answer(request, holder)?;
        let summary = Summary::new(self.format(), answer.sizes, request, answer.revealed)?;
        let holder = holder.zip(answer.holder_key).map(|(kind, key)| Holder {
            kind,
            key,
            message: self.format().holder_message(request, kind),
            signature: None,
        });
        Ok((summary, Secrets { advice: answer.advice, holder }))
    }
}

impl fmt::Debug for Credential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Credential({})", self.format())
    }
}

/// The hidden half of an answer to a request.
#[derive(Clone)]
pub struct Secrets {
    pub(crate) advice: Advice,
    pub(crate) holder: Option<Holder>,
}

impl Secrets {
    /// The key that must sign, if the request asks for holder binding.
    pub fn holder(&mut self) -> Option<&mut Holder> {
        self.holder.as_mut()
    }
}

/// The key inside a credential, and what it must sign.
#[derive(Clone)]
pub struct Holder {
    kind: HolderKind,
    key: Zeroizing<Vec<u8>>,
    message: Vec<u8>,
    signature: Option<Zeroizing<[u8; 64]>>,
}

impl Holder {
    /// The key's type.
    pub fn kind(&self) -> HolderKind {
        self.kind
    }

    /// Big-endian `x‖y` for P-256, or the encoding for Ed25519. It is not checked to be a point.
    pub fn key(&self) -> &[u8] {
        &self.key
    }

    /// The bytes to sign, with ES256 or Ed25519.
    pub fn message(&self) -> &[u8] {
        &self.message
    }

    /// The signature, once it is set.
    pub fn signature(&self) -> Option<&[u8; 64]> {
        self.signature.as_deref()
    }

    /// Supplies the signature, as `r‖s` or `R‖s`.
    pub fn set_signature(&mut self, signature: &[u8; 64]) {
        self.signature = Some(Zeroizing::new(*signature));
    }
}
