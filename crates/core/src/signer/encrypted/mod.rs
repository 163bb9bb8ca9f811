//! Private keys under a passphrase.
//!
//! Each reader settles the scheme and its cost before it needs the passphrase, so that nobody types
//! one for a file that cannot open, and no other fault is blamed on it.

mod cipher;
mod kdf;
mod openssh;
mod pem;
mod pkcs8;

use der::Decode;
use der::asn1::AnyRef;
use zeroize::Zeroizing;

use self::cipher::Cipher;
use super::damaged;
use super::file::Locked;
use crate::Error;

type Secret = Zeroizing<Vec<u8>>;

const OPENSSL_REMEDY: &str = "encrypt it again with `openssl pkcs8 -topk8 -in FILE` (an old \
                              scheme needs `-provider default -provider legacy`)";

impl Locked<'_> {
    /// A private key's DER, or OpenSSH's private section.
    pub(super) fn open(self, passphrase: Option<&[u8]>) -> Result<Secret, Error> {
        match self {
            Self::Pkcs8 { scheme, data } => pkcs8::open(scheme, data, passphrase),
            Self::Pem(body) => pem::open(body, passphrase),
            Self::OpenSsh(container) => openssh::open(container, passphrase),
        }
    }
}

/// The DER of a private key. `None` if `key` is not the one that it was encrypted with.
fn decrypt_der(
    cipher: Cipher,
    key: &[u8],
    iv: &[u8],
    data: &[u8],
) -> Result<Option<Secret>, Error> {
    // One wrong passphrase in 256 gives valid padding, but only one in 2^32 this beginning.
    let Some(mut plain) = cipher.decrypt(key, iv, data).filter(|plain| begins_as_key(plain)) else {
        return Ok(None);
    };
    let is_padding = |rest: &[u8]| {
        let length = usize::from(rest.last().copied().unwrap_or(0));
        length > 0 && rest.iter().rev().take_while(|b| usize::from(**b) == length).count() >= length
    };
    let length = match AnyRef::from_der_partial(&plain) {
        Ok((_, rest)) if !cipher.is_padded() || is_padding(rest) => plain.len() - rest.len(),
        _ => return Err(damaged("the passphrase opens it, but its content is cut or malformed")),
    };
    plain.truncate(length);
    Ok(Some(plain))
}

/// PKCS#8, PKCS#1, SEC1 and DSA keys are all sequences that open with a version of 0 or 1.
fn begins_as_key(der: &[u8]) -> bool {
    let fields = match der {
        [0x30, ..=0x80, fields @ ..]
        | [0x30, 0x81, _, fields @ ..]
        | [0x30, 0x82, _, _, fields @ ..] => fields,
        _ => return false,
    };
    matches!(fields, [2, 1, 0 | 1, ..])
}

fn require(passphrase: Option<&[u8]>) -> Result<&[u8], Error> {
    passphrase.ok_or_else(|| {
        Error::passphrase_needed("the private key is encrypted; give its passphrase")
    })
}

fn wrong_passphrase() -> Error {
    Error::passphrase_needed("the passphrase is wrong, or the key is damaged")
}

/// `scheme` must already be escaped.
fn unsupported(scheme: &str, remedy: &str) -> Error {
    Error::unsupported(format!(
        "the key is encrypted with {scheme}, which is not supported; {remedy}"
    ))
}

fn malformed() -> Error {
    damaged("the parameters of its encryption are malformed")
}
