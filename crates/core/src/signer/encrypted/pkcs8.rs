//! `EncryptedPrivateKeyInfo`, under the schemes of RFC 8018, RFC 7914 and RFC 7292.
//!
//! The `pkcs5` crate reads only a few of them, and cannot say which other one it met.

use der::asn1::{AnyRef, ObjectIdentifier, OctetStringRef, UintRef};
use der::{Decode, Tag, Tagged};
use md5::Md5;
use pkcs12::kdf::Pkcs12KeyType::{EncryptionKey, Iv};
use sha1::Sha1;
use zeroize::Zeroizing;

use super::cipher::{self, Cipher};
use super::kdf::{self, Iterated, bytes_to_key};
use super::{
    OPENSSL_REMEDY, Secret, decrypt_der, malformed, require, unsupported, wrong_passphrase,
};
use crate::Error;
use crate::text::escape;

const PBES2: &str = "1.2.840.113549.1.5.13";
const PBKDF2: &str = "1.2.840.113549.1.5.12";
const SCRYPT: &str = "1.3.6.1.4.1.11591.4.11";

enum Kdf {
    Pbkdf1(Iterated),
    Pkcs12,
}

pub(super) fn open(scheme: &[u8], data: &[u8], passphrase: Option<&[u8]>) -> Result<Secret, Error> {
    let mut scheme = Fields(scheme);
    let oid = scheme.next::<ObjectIdentifier>()?.to_string();
    let (md5, sha1) = (Kdf::Pbkdf1(bytes_to_key::<Md5>), Kdf::Pbkdf1(bytes_to_key::<Sha1>));
    let (kdf, cipher) = match &*oid {
        PBES2 => return open_pbes2(scheme.sequence()?, data, passphrase),
        "1.2.840.113549.1.5.3" => (md5, "DES-CBC"),
        "1.2.840.113549.1.5.6" => (md5, "RC2-64-CBC"),
        "1.2.840.113549.1.5.10" => (sha1, "DES-CBC"),
        "1.2.840.113549.1.5.11" => (sha1, "RC2-64-CBC"),
        "1.2.840.113549.1.12.1.1" => (Kdf::Pkcs12, "RC4"),
        "1.2.840.113549.1.12.1.2" => (Kdf::Pkcs12, "RC4-40"),
        "1.2.840.113549.1.12.1.3" => (Kdf::Pkcs12, "DES-EDE3-CBC"),
        "1.2.840.113549.1.12.1.4" => (Kdf::Pkcs12, "DES-EDE-CBC"),
        "1.2.840.113549.1.12.1.5" => (Kdf::Pkcs12, "RC2-CBC"),
        "1.2.840.113549.1.12.1.6" => (Kdf::Pkcs12, "RC2-40-CBC"),
        "1.2.840.113549.1.5.1" => return Err(unsupported("PBE-MD2-DES", OPENSSL_REMEDY)),
        "1.2.840.113549.1.5.4" => return Err(unsupported("PBE-MD2-RC2-64", OPENSSL_REMEDY)),
        _ => return Err(unknown(&oid)),
    };
    open_pbes1(kdf, Cipher::named(cipher)?, scheme.sequence()?, data, passphrase)
}

/// PKCS#12's schemes have the same parameters as PBES1.
fn open_pbes1(
    kdf: Kdf,
    cipher: Cipher,
    mut parameters: Fields<'_>,
    data: &[u8],
    passphrase: Option<&[u8]>,
) -> Result<Secret, Error> {
    let (salt, count) = (parameters.octets()?, kdf::affordable_count(parameters.number()?)?);
    cipher.require_whole(data)?;
    let passphrase = require(passphrase)?;
    if let Kdf::Pbkdf1(derive) = kdf {
        let mut derived = Zeroizing::new(vec![0; cipher.key_bytes + cipher.iv_bytes]);
        derive(passphrase, salt, count, &mut derived);
        let (key, iv) = derived.split_at(cipher.key_bytes);
        return decrypt_der(cipher, key, iv, data)?.ok_or_else(wrong_passphrase);
    }
    for spelling in kdf::pkcs12_spellings(passphrase) {
        let key = kdf::pkcs12(&spelling, salt, count, EncryptionKey, cipher.key_bytes)?;
        let iv = kdf::pkcs12(&spelling, salt, count, Iv, cipher.iv_bytes)?;
        if let Some(plain) = decrypt_der(cipher, &key, &iv, data)? {
            return Ok(plain);
        }
    }
    Err(wrong_passphrase())
}

fn open_pbes2(
    mut parameters: Fields<'_>,
    data: &[u8],
    passphrase: Option<&[u8]>,
) -> Result<Secret, Error> {
    let mut kdf = parameters.sequence()?;
    let (name, cipher, iv) = pbes2_cipher(parameters.sequence()?)?;
    cipher.require_whole(data)?;
    let require_key_length = |fields: &mut Fields<'_>| match fields.number() {
        Ok(length) if length != cipher.key_bytes as u64 => {
            Err(unsupported(&format!("{name} under a key of {length} bytes"), OPENSSL_REMEDY))
        }
        _ => Ok(()),
    };
    let mut key = Zeroizing::new(vec![0; cipher.key_bytes]);
    match &*kdf.next::<ObjectIdentifier>()?.to_string() {
        PBKDF2 => {
            let mut fields = kdf.sequence()?;
            let (salt, count) = (fields.octets()?, kdf::affordable_count(fields.number()?)?);
            require_key_length(&mut fields)?;
            let derive = match fields.0 {
                [] => kdf::pbkdf2(kdf::HMAC_SHA1)?,
                _ => kdf::pbkdf2(&fields.sequence()?.next::<ObjectIdentifier>()?.to_string())?,
            };
            derive(require(passphrase)?, salt, count, &mut key);
        }
        SCRYPT => {
            let mut fields = kdf.sequence()?;
            let salt = fields.octets()?;
            let cost =
                kdf::affordable_scrypt(fields.number()?, fields.number()?, fields.number()?)?;
            require_key_length(&mut fields)?;
            scrypt::scrypt(require(passphrase)?, salt, &cost, &mut key).map_err(Error::bug)?;
        }
        other => return Err(unknown(other)),
    }
    decrypt_der(cipher, &key, iv, data)?.ok_or_else(wrong_passphrase)
}

/// The cipher's name, the cipher and its IV.
fn pbes2_cipher(mut fields: Fields<'_>) -> Result<(String, Cipher, &[u8]), Error> {
    let mut name = cipher::name_of(fields.next()?);
    if name == "RC2-CBC" {
        fields = fields.sequence()?;
        // RFC 8018, appendix B.2.3: the version encodes the key's effective bits.
        name = match fields.number() {
            Ok(58) => name,
            Ok(120) => "RC2-64-CBC".to_owned(),
            Ok(160) => "RC2-40-CBC".to_owned(),
            _ => "RC2 at a size other than 40, 64 or 128 bits".to_owned(),
        };
    }
    let cipher = Cipher::named(&name)?;
    if cipher.iv_bytes == 0 {
        return Ok((name, cipher, &[]));
    }
    // GCM (RFC 5084) and CAST5 (RFC 2984) may put the IV in a sequence, before a length.
    let mut nested = fields.sequence().ok();
    let iv = nested.as_mut().unwrap_or(&mut fields).octets();
    let iv = iv.ok().filter(|iv| iv.len() == cipher.iv_bytes);
    let has_full_tag = nested.is_none_or(|mut rest| rest.number().ok() == Some(16));
    if name.ends_with("GCM") && (iv.is_none() || !has_full_tag) {
        let scheme = format!("{name} without a 12-byte nonce and a 16-byte tag");
        return Err(unsupported(&scheme, OPENSSL_REMEDY));
    }
    Ok((name, cipher, iv.ok_or_else(malformed)?))
}

fn unknown(oid: &str) -> Error {
    unsupported(&format!("the scheme with OID {}", escape(oid)), OPENSSL_REMEDY)
}

/// What is left of a sequence. A failed read takes nothing, so it also tests for an optional field.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn next<T: Decode<'a>>(&mut self) -> Result<T, Error> {
        let (field, rest) = T::from_der_partial(self.0).map_err(|_| malformed())?;
        self.0 = rest;
        Ok(field)
    }

    fn sequence(&mut self) -> Result<Self, Error> {
        let mut rest = *self;
        let field = rest.next::<AnyRef<'a>>()?;
        if field.tag() != Tag::Sequence {
            return Err(malformed());
        }
        *self = rest;
        Ok(Self(field.value()))
    }

    fn octets(&mut self) -> Result<&'a [u8], Error> {
        self.next::<&OctetStringRef>().map(OctetStringRef::as_bytes)
    }

    /// Saturates, so that an absurd cost is over its limit rather than malformed.
    fn number(&mut self) -> Result<u64, Error> {
        let digits = self.next::<UintRef<'a>>()?.as_bytes();
        Ok(digits.iter().fold(0, |high: u64, low| high.saturating_mul(256) | u64::from(*low)))
    }
}
