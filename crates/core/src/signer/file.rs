//! Private key files. The public-key reader checks each one and names its faults; this module
//! only takes the secret out.

use der::Decode;
use der::asn1::{ObjectIdentifier, OctetStringRef};
use pkcs8::PrivateKeyInfoRef;
use sec1::EcPrivateKey;
use zeroize::Zeroizing;

use super::PrivateKey;
use crate::key::{self, Entry, Form, Jwk, KeyMaterial};
use crate::{Error, PublicKey, text};

const OPENSSH_MAGIC: &[u8] = b"openssh-key-v1\0";

pub(super) fn read(bytes: &[u8], passphrase: Option<&[u8]>) -> Result<PrivateKey, Error> {
    if bytes.len() > key::MAX_KEY_BYTES {
        return Err(Error::over_limit("the file is too large to be a private key"));
    }
    let unarmoured = text::decode_hex_or_base64(&text::decode(bytes));
    let unarmoured = unarmoured.as_deref().map_or(bytes, Vec::as_slice);
    if unarmoured.starts_with(OPENSSH_MAGIC) {
        return read_openssh(unarmoured, passphrase);
    }
    let (entries, _) = key::entries(bytes)?;
    let block = private_block(&entries)?;
    let content = block.as_deref().map_or(bytes, Vec::as_slice);
    if content.starts_with(OPENSSH_MAGIC) {
        return read_openssh(content, passphrase);
    }
    #[cfg(feature = "encrypted-keys")]
    if let Some(plain) = super::encrypted::open_pkcs8(content, passphrase)? {
        return join(PublicKey::parse(plain.as_bytes())?, der_secret(plain.as_bytes()));
    }
    let from_jwk = entries.iter().find_map(|entry| match &entry.form {
        Form::Jwk(json) => Jwk::parse(json).ok()?.secret(),
        _ => None,
    });
    join(PublicKey::parse(bytes)?, der_secret(content).or(from_jwk.as_deref().map(Vec::as_slice)))
}

/// The content of the private PEM block, or of a bare key. A damaged one is left to the public-key
/// reader.
fn private_block(entries: &[Entry]) -> Result<Option<Zeroizing<Vec<u8>>>, Error> {
    if let [Entry { form: Form::Bare(bytes), .. }] = entries {
        return Ok(Some(bytes.clone()));
    }
    let mut bodies = entries.iter().filter_map(|entry| match &entry.form {
        Form::Pem { label, body, .. } if label.ends_with("PRIVATE KEY") => Some(body),
        _ => None,
    });
    let Some(body) = bodies.next() else { return Ok(None) };
    if bodies.any(|other| other != body) {
        return Err(Error::invalid_options("the file holds several private keys; keep only one"));
    }
    if body.contains("4,ENCRYPTED") {
        return Err(Error::unsupported(
            "the key is encrypted in OpenSSL's legacy format; convert it with \
             `openssl pkcs8 -topk8 -in FILE`",
        ));
    }
    Ok(text::decode_base64(body))
}

#[cfg(not(feature = "openssh"))]
fn read_openssh(_: &[u8], _: Option<&[u8]>) -> Result<PrivateKey, Error> {
    key::needs_openssh()
}

#[cfg(feature = "openssh")]
#[cfg_attr(not(feature = "encrypted-keys"), expect(unused_variables))]
fn read_openssh(content: &[u8], passphrase: Option<&[u8]>) -> Result<PrivateKey, Error> {
    use ssh_key::private::KeypairData;
    let malformed = |_| Error::unreadable("the OpenSSH private key is damaged; copy it again");
    let key = ssh_key::PrivateKey::from_bytes(content).map_err(malformed)?;
    let public = key::from_ssh_key_data(key.public_key().key_data())?;
    // A key that cannot be used is refused before anyone types its passphrase.
    require_signing_type(&public)?;
    if key.algorithm().as_str().starts_with("sk-") {
        return Err(Error::unsupported(
            "FIDO keys (sk-) are not supported: they wrap what they sign; use an ordinary key",
        ));
    }
    #[cfg(feature = "encrypted-keys")]
    let key = super::encrypted::open_openssh(key, passphrase)?;
    if key.is_encrypted() {
        return Err(Error::unsupported("encrypted keys need the feature `encrypted-keys`"));
    }
    match key.key_data() {
        KeypairData::Ecdsa(pair) => join(public, Some(pair.private_key_bytes())),
        KeypairData::Ed25519(pair) => join(public, Some(pair.private.as_ref())),
        _ => join(public, None),
    }
}

/// The scalar or seed in PKCS#8 or SEC1.
fn der_secret(der: &[u8]) -> Option<&[u8]> {
    let inner = match PrivateKeyInfoRef::from_der(der) {
        Ok(info) => info.private_key.as_bytes(),
        // `openssl ecparam -genkey -outform DER` writes the curve and then the key.
        Err(_) => <ObjectIdentifier>::from_der_partial(der).map_or(der, |(_, key)| key),
    };
    let seed = || <&OctetStringRef>::from_der(inner).map(OctetStringRef::as_bytes).ok();
    EcPrivateKey::from_der(inner).map(|key| key.private_key).ok().or_else(seed)
}

fn join(public: PublicKey, secret: Option<&[u8]>) -> Result<PrivateKey, Error> {
    require_signing_type(&public)?;
    let secret = secret.ok_or_else(|| {
        Error::unreadable("this is a public key, which cannot sign; pass its private half")
    })?;
    PrivateKey::from_halves(public, secret).ok_or_else(|| {
        Error::unreadable("the key is damaged: its two halves do not belong together")
    })
}

pub(super) fn require_signing_type(key: &PublicKey) -> Result<(), Error> {
    match key.material() {
        KeyMaterial::P256 { .. } | KeyMaterial::Ed25519(_) => Ok(()),
        KeyMaterial::Rsa { .. } => {
            Err(Error::unsupported("RSA keys cannot sign here; use a P-256 or Ed25519 key"))
        }
    }
}
