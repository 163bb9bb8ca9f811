//! Private key files. The public-key reader checks each one and names its faults; this module
//! only decrypts it and takes the secret out.

use der::Decode;
use der::asn1::{ObjectIdentifier, OctetStringRef};
use pkcs8::{EncryptedPrivateKeyInfoRef, PrivateKeyInfoRef};
use sec1::EcPrivateKey;
use ssh_key::private::KeypairData;
use zeroize::Zeroizing;

use super::PrivateKey;
use crate::key::{self, Entry, Form, Jwk, KeyMaterial};
use crate::{Error, PublicKey, text};

const OPENSSH_MAGIC: &[u8] = b"openssh-key-v1\0";
/// Each limit is some seconds of work, and many times what any tool chooses.
const MAX_SCRYPT_BYTES: u128 = 1 << 30;
const MAX_PBKDF2_ITERATIONS: u32 = 10_000_000;
const MAX_BCRYPT_ROUNDS: u32 = 1024;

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
    if let Ok(encrypted) = EncryptedPrivateKeyInfoRef::from_der(content) {
        require_affordable(&encrypted)?;
        let plain = encrypted.decrypt(require(passphrase)?).map_err(wrong_passphrase)?;
        return join(PublicKey::parse(plain.as_bytes())?, der_secret(plain.as_bytes()));
    }
    let from_jwk = entries.iter().find_map(|entry| match &entry.form {
        Form::Jwk(json) => Jwk::parse(json).ok()?.secret(),
        _ => None,
    });
    join(PublicKey::parse(bytes)?, der_secret(content).or(from_jwk.as_deref().map(Vec::as_slice)))
}

/// The decrypting crate panics at a cost of zero, and spends whatever else the file asks for.
fn require_affordable(key: &EncryptedPrivateKeyInfoRef<'_>) -> Result<(), Error> {
    let over = |cost: &str| {
        let remedy = "encrypt it again with `openssl pkcs8 -topk8 -in FILE`";
        Err(Error::over_limit(format!("the key's {cost}; {remedy}")))
    };
    let Some(kdf) = key.encryption_algorithm.pbes2().map(|scheme| &scheme.kdf) else {
        return Ok(());
    };
    if kdf.pbkdf2().is_some_and(|pbkdf2| pbkdf2.iteration_count > MAX_PBKDF2_ITERATIONS) {
        return over("PBKDF2 count is over the limit of 10,000,000");
    }
    let Some(scrypt) = kdf.scrypt() else { return Ok(()) };
    let blocks = u128::from(scrypt.cost_parameter) * u128::from(scrypt.parallelization);
    match 128 * blocks * u128::from(scrypt.block_size) {
        0 => Err(Error::unreadable("the key is damaged: its scrypt cost is zero; copy it again")),
        1..=MAX_SCRYPT_BYTES => Ok(()),
        _ => over("scrypt cost is over the limit of 1 GiB"),
    }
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

fn read_openssh(content: &[u8], passphrase: Option<&[u8]>) -> Result<PrivateKey, Error> {
    let malformed = |_| Error::unreadable("the OpenSSH private key is damaged; copy it again");
    let mut key = ssh_key::PrivateKey::from_bytes(content).map_err(malformed)?;
    let public = key::from_ssh_key_data(key.public_key().key_data())?;
    // A key that cannot be used is refused before anyone types its passphrase.
    require_signing_type(&public)?;
    if key.algorithm().as_str().starts_with("sk-") {
        return Err(Error::unsupported(
            "FIDO keys (sk-) are not supported: they wrap what they sign; use an ordinary key",
        ));
    }
    if matches!(key.kdf(), ssh_key::Kdf::Bcrypt { rounds, .. } if *rounds > MAX_BCRYPT_ROUNDS) {
        return Err(Error::over_limit(
            "the key's bcrypt rounds are over the limit of 1,024; encrypt it again with \
             `ssh-keygen -p -a 100 -f FILE`",
        ));
    }
    if key.is_encrypted() {
        key = key.decrypt(require(passphrase)?).map_err(wrong_passphrase)?;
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

fn require(passphrase: Option<&[u8]>) -> Result<&[u8], Error> {
    passphrase.ok_or_else(|| {
        Error::passphrase_needed("the private key is encrypted; give its passphrase")
    })
}

fn wrong_passphrase<Cause>(_: Cause) -> Error {
    Error::passphrase_needed("the passphrase is wrong, or the key is damaged")
}
