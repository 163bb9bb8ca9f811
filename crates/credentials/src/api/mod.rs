//! Anonymous presentations of credentials.

mod check;
mod options;
mod pem;
mod present;
mod presentation;
mod trust;

use std::fmt;
use std::sync::Arc;

use heirloom_circuits::rsa::RsaPadding;
use rayon::prelude::*;

use crate::{DeviceSignature, Issuer, Statement, System, credential as credentials};

pub use self::check::{Claims, check, check_with};
pub use self::options::{CheckOptions, PresentOptions};
pub use self::present::{PreparedCredential, present, present_with};
pub use self::presentation::Presentation;
use crate::{Format, Request};
use heirloom_core::key::KeyMaterial;
use heirloom_core::signature::{self, CheckedSignature};
use heirloom_core::{Algorithm, Error, PublicKey, Signature, text};

/// A credential as its issuer made it. It is secret, and is zeroised on drop.
#[derive(Clone)]
pub struct Credential {
    inner: Arc<credentials::Credential>,
    algorithm: Algorithm,
    /// Takes the place of the one that an mdoc came with.
    device_signature: Option<DeviceSignature>,
}

impl Credential {
    /// The longest input that [`parse`](Self::parse) reads. The credential in it is at most 64 KiB.
    pub const MAX_INPUT_BYTES: usize = 512 * 1024;

    /// Reads a credential, recognising its format from the content.
    ///
    /// # Errors
    ///
    /// If it is malformed, over a limit, or signed with an unsupported algorithm. A
    /// [rejection](Error::is_rejection) if it is not signed, or its parts do not belong together.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(bytes, credentials::Credential::parse)
    }

    /// As [`parse`](Self::parse), but takes the document of the request's type from an mdoc
    /// `DeviceResponse` that holds several.
    ///
    /// # Errors
    ///
    /// As for `parse`, and a [rejection](Error::is_rejection) if none of several has that type.
    pub fn parse_for(bytes: &[u8], request: &Request) -> Result<Self, Error> {
        Self::read(bytes, |bytes| credentials::Credential::parse_for(bytes, request))
    }

    fn read(
        bytes: &[u8],
        parse: impl FnOnce(&[u8]) -> Result<credentials::Credential, Error>,
    ) -> Result<Self, Error> {
        if bytes.len() > Self::MAX_INPUT_BYTES {
            return Err(Error::over_limit("the credential is over the limit of 64 KiB"));
        }
        let certificate = pem::certificate(&text::decode(bytes))?;
        let inner = Arc::new(unwrapped(certificate.as_ref().map_or(bytes, |der| der), parse)?);
        Ok(Self { algorithm: inner.algorithm().parse()?, inner, device_signature: None })
    }

    /// This mdoc with a `DeviceSignature`, which answers a request with the session transcript
    /// that it signs when [`present`] gets no holder key. It may be inside a `DeviceAuth` or a
    /// `DeviceSigned`, as CBOR, hex or base64.
    ///
    /// # Errors
    ///
    /// If it is malformed or a MAC, or covers elements of the device's own.
    pub fn with_device_signature(&self, bytes: &[u8]) -> Result<Self, Error> {
        let device_signature = Some(unwrapped(bytes, DeviceSignature::parse)?);
        Ok(Self { device_signature, ..self.clone() })
    }

    fn device_signature(&self) -> Result<Option<DeviceSignature>, Error> {
        match &self.device_signature {
            Some(given) => Ok(Some(given.clone())),
            None => Ok(self.inner.device_signature()?),
        }
    }

    /// The format.
    pub fn format(&self) -> Format {
        self.inner.format()
    }

    /// The algorithm that the credential says it is signed with.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The `kid` of the issuer's key, if the credential names one.
    pub fn key_id(&self) -> Option<&str> {
        self.inner.key_id()
    }

    /// The one of `keys` that signed this credential.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if none did.
    pub fn issuer_among<'k>(&self, keys: &'k [PublicKey]) -> Result<&'k PublicKey, Error> {
        if let [only] = keys {
            return self.check_signature(only).map(|_| only);
        }
        let signature = Signature::from_bytes(self.inner.signature());
        let signed = |key: &&PublicKey| {
            key.require_suits(self.algorithm).is_ok()
                && signature::holds(key, self.inner.signed_bytes(), &signature)
        };
        // A `kid` is only a hint, since issuers rename and reuse them.
        let mut named = keys.iter().filter(|key| self.key_id().is_some_and(|kid| key.has_kid(kid)));
        let found = named.find(signed).or_else(|| keys.par_iter().find_first(signed));
        let key = found.ok_or_else(|| {
            Error::signature_rejected(format!(
                "none of these {} issuer keys signed the credential; it has another issuer, or \
                 was altered",
                keys.len()
            ))
        })?;
        self.check_signature(key).map(|_| key)
    }

    fn check_signature(&self, issuer: &PublicKey) -> Result<CheckedSignature, Error> {
        let signature = Signature::from_bytes(self.inner.signature());
        let checked =
            signature::check(issuer, self.inner.signed_bytes(), &signature, Some(self.algorithm));
        let checked = checked.map_err(|cause| {
            if signature::holds(issuer, self.inner.signed_bytes(), &signature) {
                return cause.about("the issuer");
            }
            Error::signature_rejected(format!(
                "this issuer key did not sign the credential; it has another issuer, or was \
                 altered ({cause})"
            ))
        })?;
        let scheme = Scheme { algorithm: self.algorithm, salt_length: checked.salt_length() };
        if !scheme.suits(self.format()) {
            let message = "the token's PSS salt is not as long as its digest, as JWS demands";
            return Err(Error::signature_rejected(message));
        }
        Ok(checked)
    }
}

/// Gives `parse` text as UTF-8 without a fence around it, and anything else as it is.
fn unwrapped<T>(bytes: &[u8], parse: impl FnOnce(&[u8]) -> T) -> T {
    let text = text::decode(bytes);
    parse(if text::is_printable(&text) { text::unfence(&text).as_bytes() } else { bytes })
}

impl fmt::Debug for Credential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Credential({}, {})", self.format(), self.algorithm)
    }
}

/// The longest input that [`parse_request`] reads. The request in it is at most 64 KiB.
pub const MAX_REQUEST_BYTES: usize = 256 * 1024;

/// Reads a request's JSON from the bytes of a file, in UTF-8 or UTF-16, with or without a Markdown
/// fence around it.
///
/// # Errors
///
/// As for [`Request::from_json`], and if the bytes are not text.
pub fn parse_request(bytes: &[u8]) -> Result<Request, Error> {
    if bytes.len() > MAX_REQUEST_BYTES {
        return Err(Error::over_limit("the request is over the limit of 64 KiB"));
    }
    // UTF-8 is taken as it is, since an invisible character in a value is part of that value.
    let decoded = text::decode(bytes);
    let json = match str::from_utf8(bytes) {
        Ok(json) if !json.contains('\0') => json,
        _ if !decoded.contains(char::REPLACEMENT_CHARACTER) => &decoded,
        _ => return Err(Error::unreadable("the request is not text in UTF-8 or UTF-16")),
    };
    Request::from_json(text::unfence(json))
}

/// How an issuer signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Scheme {
    algorithm: Algorithm,
    /// Present exactly for the PSS algorithms.
    salt_length: Option<usize>,
}

impl Scheme {
    fn suits(self, format: Format) -> bool {
        use Format::{Jwt, SdJwt, UntypedSdJwt};
        let is_jws = matches!(format, Jwt | SdJwt | UntypedSdJwt);
        !is_jws || self.salt_length.is_none_or(|salt| salt == self.algorithm.digest_bytes())
    }

    /// `key` must suit the algorithm.
    fn issuer(self, key: &PublicKey) -> Result<Issuer, Error> {
        Ok(match key.material() {
            KeyMaterial::Rsa { modulus, exponent } => {
                let padding = self
                    .salt_length
                    .map_or(RsaPadding::Pkcs1, |salt_len| RsaPadding::Pss { salt_len });
                Issuer::rsa(
                    modulus,
                    *exponent,
                    heirloom_engine::signature::SignatureShape::new(
                        self.algorithm,
                        key.material(),
                        padding,
                    )?
                    .hash(),
                    padding,
                )?
            }
            KeyMaterial::P256 { x, y } => Issuer::p256(*x, *y),
            KeyMaterial::Ed25519(point) => Issuer::ed25519(*point),
        })
    }
}

/// The circuit of a statement. The process keeps a few recent ones, which hold nothing secret.
fn system_for(statement: &Statement<'_>) -> Result<Arc<System>, Error> {
    System::new(statement).map(Arc::new)
}
