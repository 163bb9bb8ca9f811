//! Private key files. The public-key reader checks each one and names its faults; this module
//! only takes the secret out.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use der::asn1::{AnyRef, ObjectIdentifier, OctetStringRef};
use der::{Decode, Tag, Tagged};
use pkcs1::RsaPrivateKeyRef;
use pkcs8::PrivateKeyInfoRef;
use sec1::EcPrivateKey;

#[cfg(feature = "openssh")]
use super::openssh::read as read_openssh;
use super::private_key::Parts;
use super::{PrivateKey, damaged, jwk};
use crate::key::{self, Entry, Form, KeyMaterial, Terms, Usage};
use crate::{Algorithm, Error, PublicKey, text};

const OPENSSH_MAGIC: &[u8] = b"openssh-key-v1\0";

/// The encrypted part of a key file.
#[cfg_attr(not(feature = "encrypted-keys"), expect(dead_code))]
pub(super) enum Locked<'a> {
    /// `scheme` is the content of the algorithm identifier.
    Pkcs8 { scheme: &'a [u8], data: &'a [u8] },
    /// A block's body, with its headers.
    Pem(&'a str),
    #[cfg(feature = "openssh")]
    OpenSsh(&'a super::openssh::Container<'a>),
}

#[cfg(not(feature = "encrypted-keys"))]
impl Locked<'_> {
    pub(super) fn open(self, _: Option<&[u8]>) -> Result<zeroize::Zeroizing<Vec<u8>>, Error> {
        Err(Error::unsupported("encrypted keys need the feature `encrypted-keys`"))
    }
}

pub(super) fn read(bytes: &[u8], passphrase: Option<&[u8]>) -> Result<PrivateKey, Error> {
    if bytes.len() > key::MAX_KEY_BYTES {
        return Err(Error::over_limit("the file is too large to be a private key"));
    }
    let unarmoured = text::decode_hex_or_base64(&text::decode(bytes));
    let unarmoured = unarmoured.as_deref().map_or(bytes, Vec::as_slice);
    if let Some(container) = unarmoured.strip_prefix(OPENSSH_MAGIC) {
        return read_openssh(container, passphrase);
    }
    let (entries, _) = key::entries(bytes)?;
    // A damaged block is left to the public-key reader.
    let block = match private_form(&entries)? {
        Some(Form::Pem { body, curve, .. }) if body.contains("4,ENCRYPTED") => {
            return read_decrypted(&Locked::Pem(body).open(passphrase)?, *curve);
        }
        Some(Form::Pem { body, .. }) => text::decode_base64(body),
        Some(Form::Bare(bytes)) => Some(bytes.clone()),
        _ => None,
    };
    let content = block.as_deref().map_or(bytes, Vec::as_slice);
    if let Some(container) = content.strip_prefix(OPENSSH_MAGIC) {
        return read_openssh(container, passphrase);
    }
    if let Some(locked) = encrypted_pkcs8(content) {
        return read_decrypted(&locked.open(passphrase)?, None);
    }
    let jwk = entries.iter().find_map(|entry| match &entry.form {
        Form::Jwk(json) => jwk::Secrets::read(json),
        _ => None,
    });
    join(PublicKey::parse(bytes)?, der_parts(content).or(jwk.as_ref().map(jwk::Secrets::parts)))
}

/// The private PEM block, or a bare key.
fn private_form(entries: &[Entry]) -> Result<Option<&Form>, Error> {
    if let [Entry { form: form @ Form::Bare(_), .. }] = entries {
        return Ok(Some(form));
    }
    let mut blocks = entries
        .iter()
        .map(|entry| &entry.form)
        .filter(|form| matches!(form, Form::Pem { label, .. } if label.ends_with("PRIVATE KEY")));
    let Some(block) = blocks.next() else { return Ok(None) };
    if blocks.any(|other| other.spelling() != block.spelling()) {
        return Err(Error::invalid_options("the file holds several private keys; keep only one"));
    }
    Ok(Some(block))
}

#[cfg(not(feature = "openssh"))]
fn read_openssh(_: &[u8], _: Option<&[u8]>) -> Result<PrivateKey, Error> {
    key::needs_openssh()
}

fn encrypted_pkcs8(der: &[u8]) -> Option<Locked<'_>> {
    let [scheme, data] = Vec::<AnyRef>::from_der(der).ok()?.try_into().ok()?;
    let is_encrypted = (scheme.tag(), data.tag()) == (Tag::Sequence, Tag::OctetString);
    is_encrypted.then(|| Locked::Pkcs8 { scheme: scheme.value(), data: data.value() })
}

/// `curve` is from a block of parameters, which the public-key reader applies only to PEM.
fn read_decrypted(der: &[u8], curve: Option<ObjectIdentifier>) -> Result<PrivateKey, Error> {
    let form = Form::Pem { label: "PRIVATE KEY".into(), body: STANDARD.encode(der).into(), curve };
    join(Entry { line: 1, terms: Terms::default(), form }.key()?, der_parts(der))
}

/// The secret in PKCS#8, PKCS#1 or SEC1.
fn der_parts(der: &[u8]) -> Option<Parts<'_>> {
    let inner = match PrivateKeyInfoRef::from_der(der) {
        Ok(info) => info.private_key.as_bytes(),
        // `openssl ecparam -genkey -outform DER` writes the curve and then the key.
        Err(_) => <ObjectIdentifier>::from_der_partial(der).map_or(der, |(_, key)| key),
    };
    if let Ok(key) = RsaPrivateKeyRef::from_der(inner) {
        let others = key.other_prime_infos.iter().flatten().map(|other| other.prime);
        let primes = [key.prime1, key.prime2].into_iter().chain(others);
        let primes = primes.map(|prime| prime.as_bytes()).collect();
        return Some(Parts { secret: key.private_exponent.as_bytes(), primes });
    }
    let seed = || <&OctetStringRef>::from_der(inner).map(OctetStringRef::as_bytes).ok();
    EcPrivateKey::from_der(inner).map(|key| key.private_key).ok().or_else(seed).map(Parts::of)
}

pub(super) fn join(public: PublicKey, parts: Option<Parts<'_>>) -> Result<PrivateKey, Error> {
    let parts = parts.ok_or_else(|| {
        Error::unreadable("this is a public key, which cannot sign; pass its private half")
    })?;
    require_signing_type(&public)?;
    let is_rsa = matches!(public.material(), KeyMaterial::Rsa { .. });
    PrivateKey::from_parts(public, &parts).ok_or_else(|| match is_rsa && parts.primes.is_empty() {
        true => damaged("it lacks the primes \"p\" and \"q\", and its \"d\" does not yield them"),
        false => damaged("its two halves do not belong together"),
    })
}

pub(super) fn require_signing_type(key: &PublicKey) -> Result<(), Error> {
    if matches!(key.material(), KeyMaterial::P256 { .. } | KeyMaterial::Ed25519(_)) {
        return Ok(());
    }
    if !matches!(key.material(), KeyMaterial::Rsa { .. }) {
        return Err(Error::unsupported(format!(
            "{} private keys are not supported; use an RSA, P-256 or Ed25519 key",
            key.description()
        )));
    }
    key.require_allows(&Usage::new(Algorithm::Rs256, None)).map(drop).map_err(|cause| {
        Error::unsupported(format!(
            "{cause}; RSA keys sign only with RS256 here, so use one without that restriction"
        ))
    })
}
