//! OpenSSH's encodings of public keys, certificates and private keys.

use sha2::{Digest, Sha256};
use ssh_key::public::{EcdsaPublicKey, KeyData};

use super::material::{damaged, encrypted, unsupported_type};
use super::terms::Terms;
use super::{EcCurve, PublicKey};
use crate::Error;
use crate::text::{decode_base64, escape};

pub(super) fn read_public(key_type: &str, data: &str) -> Result<PublicKey, Error> {
    let key = decode_base64(data)
        .and_then(|bytes| ssh_key::PublicKey::from_bytes(&bytes).ok())
        .ok_or_else(|| damaged(&format!("its {} line is cut or altered", escape(key_type))))?;
    let key = key.key_data();
    let actual_type = match key {
        KeyData::Certificate(_) => key.algorithm().to_certificate_type(),
        _ => key.algorithm().to_string(),
    };
    // OpenSSH also takes the names of RSA's signature algorithms for the key's type.
    if actual_type != key_type.replace("rsa-sha2-256", "ssh-rsa").replace("rsa-sha2-512", "ssh-rsa")
    {
        return Err(damaged(&format!("its data is not of the type {}", escape(key_type))));
    }
    from_key_data(key)
}

/// Reads the content of an `OPENSSH PRIVATE KEY` block.
pub(super) fn read_private(bytes: &[u8]) -> Result<PublicKey, Error> {
    let key = ssh_key::PrivateKey::from_bytes(bytes)
        .map_err(|_| damaged("its OpenSSH private key is incomplete or malformed"))?;
    if key.is_encrypted() {
        return Err(encrypted("ssh-keygen -y -f FILE"));
    }
    from_key_data(key.public_key().key_data())
}

pub(crate) fn from_key_data(key: &KeyData) -> Result<PublicKey, Error> {
    match key {
        KeyData::Rsa(key) => PublicKey::from_rsa(key.n().as_bytes(), key.e().as_bytes()),
        KeyData::Ecdsa(EcdsaPublicKey::NistP256(point)) => PublicKey::from_p256(point.as_bytes()),
        KeyData::Ecdsa(EcdsaPublicKey::NistP384(point)) => {
            PublicKey::from_point(EcCurve::P384, point.as_bytes())
        }
        KeyData::Ecdsa(EcdsaPublicKey::NistP521(_)) => Err(unsupported_type("P-521")),
        KeyData::Ed25519(key) => PublicKey::from_ed25519(&key.0),
        KeyData::SkEcdsaSha2NistP256(key) => Ok(PublicKey::from_p256(key.ec_point().as_bytes())?
            .restricted(wrapping(key.application()))),
        KeyData::SkEd25519(key) => {
            Ok(PublicKey::from_ed25519(&key.public_key().0)?
                .restricted(wrapping(key.application())))
        }
        KeyData::Certificate(certificate) => {
            let seconds = |time: u64| time.try_into().unwrap_or(i64::MAX);
            let mut terms = Terms::of_certificate();
            terms.begin_at(seconds(certificate.valid_after()));
            terms.end_at(seconds(certificate.valid_before()) - 1);
            Ok(from_key_data(certificate.public_key())?.restricted(terms))
        }
        KeyData::Dsa(_) => Err(unsupported_type("DSA")),
        other => Err(unsupported_type(&escape(other.algorithm().as_str()))),
    }
}

fn wrapping(application: &str) -> Terms {
    let mut terms = Terms::default();
    terms.application = Some(Sha256::digest(application).into());
    terms
}
