//! From a passphrase to a cipher's key, at a bounded cost.

use md5::Md5;
use pbkdf2::pbkdf2_hmac;
use pkcs12::kdf::{Pkcs12KeyType, derive_key};
use sha1::Sha1;
use sha2::{Digest, Sha224, Sha256, Sha384, Sha512, Sha512_224, Sha512_256};
use zeroize::{Zeroize, Zeroizing};

use super::{OPENSSL_REMEDY, Secret, unsupported};
use crate::Error;
use crate::signer::damaged;
use crate::text::escape;

/// Each limit is some seconds of work, and many times what any tool chooses.
const MAX_ITERATIONS: u64 = 10_000_000;
const MAX_SCRYPT_BYTES: u64 = 1 << 30;
/// `r · p`. scrypt hashes that many blocks of 128 bytes, however low its `N`.
const MAX_SCRYPT_WIDTH: u64 = 1 << 16;

/// Fills `output`, which for the schemes before PBES2 is the key and then the IV.
pub(super) type Iterated = fn(passphrase: &[u8], salt: &[u8], count: u32, output: &mut [u8]);

/// PBKDF2 over the HMAC that `oid` names.
pub(super) fn pbkdf2(oid: &str) -> Result<Iterated, Error> {
    Ok(match oid {
        "1.2.840.113549.2.6" | "1.3.6.1.5.5.8.1.1" => pbkdf2_hmac::<Md5>,
        HMAC_SHA1 | "1.3.6.1.5.5.8.1.2" => pbkdf2_hmac::<Sha1>,
        "1.2.840.113549.2.8" => pbkdf2_hmac::<Sha224>,
        "1.2.840.113549.2.9" => pbkdf2_hmac::<Sha256>,
        "1.2.840.113549.2.10" => pbkdf2_hmac::<Sha384>,
        "1.2.840.113549.2.11" => pbkdf2_hmac::<Sha512>,
        "1.2.840.113549.2.12" => pbkdf2_hmac::<Sha512_224>,
        "1.2.840.113549.2.13" => pbkdf2_hmac::<Sha512_256>,
        "2.16.840.1.101.3.4.2.13" => pbkdf2_hmac::<sha3::Sha3_224>,
        "2.16.840.1.101.3.4.2.14" => pbkdf2_hmac::<sha3::Sha3_256>,
        "2.16.840.1.101.3.4.2.15" => pbkdf2_hmac::<sha3::Sha3_384>,
        "2.16.840.1.101.3.4.2.16" => pbkdf2_hmac::<sha3::Sha3_512>,
        "1.2.156.10197.1.401.3.1" => pbkdf2_hmac::<sm3::Sm3>,
        _ => {
            let scheme = format!("PBKDF2 over the function with OID {}", escape(oid));
            return Err(unsupported(&scheme, OPENSSL_REMEDY));
        }
    })
}

pub(super) const HMAC_SHA1: &str = "1.2.840.113549.2.7";

/// OpenSSL's `EVP_BytesToKey`. Its first digest is PBKDF1 (RFC 8018, section 5.1).
pub(super) fn bytes_to_key<D: Digest>(
    passphrase: &[u8],
    salt: &[u8],
    count: u32,
    output: &mut [u8],
) {
    let mut previous: &[u8] = &[];
    for chunk in output.chunks_mut(<D as Digest>::output_size()) {
        let hash = D::new().chain_update(previous).chain_update(passphrase).chain_update(salt);
        let mut digest = (1..count).fold(hash.finalize(), |digest, _| D::digest(digest));
        chunk.copy_from_slice(&digest[..chunk.len()]);
        digest.as_mut_slice().zeroize();
        previous = chunk;
    }
}

/// RFC 7292, appendix B.2. `passphrase` is one of the [`pkcs12_spellings`].
pub(super) fn pkcs12(
    passphrase: &[u8],
    salt: &[u8],
    count: u32,
    purpose: Pkcs12KeyType,
    length: usize,
) -> Result<Secret, Error> {
    let count = count.try_into().map_err(Error::bug)?;
    let derived = derive_key::<Sha1>(passphrase, salt, purpose, count, length);
    derived.map(Zeroizing::new).map_err(Error::bug)
}

/// PKCS#12 hashes a passphrase as terminated UTF-16. OpenSSL before 1.1 widened each byte instead,
/// as later versions do with what is not UTF-8, and some tools leave an empty one unterminated.
pub(super) fn pkcs12_spellings(passphrase: &[u8]) -> Vec<Secret> {
    let spell = |units: &mut dyn Iterator<Item = u16>| {
        let mut bytes = Zeroizing::new(Vec::with_capacity(2 * passphrase.len() + 2));
        bytes.extend(units.chain([0]).flat_map(u16::to_be_bytes));
        bytes
    };
    let text = str::from_utf8(passphrase).ok().filter(|text| !text.is_ascii());
    let spellings = [
        text.map(|text| spell(&mut text.encode_utf16())),
        Some(spell(&mut passphrase.iter().copied().map(u16::from))),
        passphrase.is_empty().then(Secret::default),
    ];
    spellings.into_iter().flatten().collect()
}

pub(super) fn affordable_count(count: u64) -> Result<u32, Error> {
    match count {
        0 => Err(damaged("its iteration count is zero")),
        1..=MAX_ITERATIONS => Ok(count as u32),
        _ => Err(over_limit("iteration count is over the limit of 10,000,000")),
    }
}

pub(super) fn affordable_scrypt(n: u64, r: u64, p: u64) -> Result<scrypt::Params, Error> {
    let width = r.saturating_mul(p);
    if width.saturating_mul(n).saturating_mul(128) > MAX_SCRYPT_BYTES {
        return Err(over_limit("scrypt cost is over the limit of 1 GiB"));
    }
    if width > MAX_SCRYPT_WIDTH {
        return Err(over_limit("scrypt parameters r and p multiply to over the limit of 65,536"));
    }
    let is_valid = n.is_power_of_two() && width > 0;
    let params = is_valid.then(|| scrypt::Params::new(n.ilog2() as u8, r as u32, p as u32).ok());
    params.flatten().ok_or_else(|| damaged("its scrypt cost is zero or not a power of two"))
}

fn over_limit(cost: &str) -> Error {
    Error::over_limit(format!(
        "the key's {cost}; encrypt it again with `openssl pkcs8 -topk8 -in FILE`"
    ))
}
