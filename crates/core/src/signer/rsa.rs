//! RSA private keys, which sign with RS256.

use rsa::{BoxedUint, Pkcs1v15Sign};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::damaged;
use super::private_key::{Parts, no_randomness};
use crate::{Error, Signature};

/// OpenSSL makes keys of up to five primes.
const MAX_PRIMES: usize = 16;

/// `None` if the parts do not belong to this modulus and exponent.
pub(super) fn join(modulus: &[u8], exponent: u32, parts: &Parts<'_>) -> Option<rsa::PrivateKey> {
    let integer = |bytes: &[u8]| {
        let digits = &bytes[bytes.iter().position(|byte| *byte != 0)?..];
        BoxedUint::from_be_slice(digits, u32::try_from(8 * modulus.len()).ok()?).ok()
    };
    if parts.primes.len() > MAX_PRIMES {
        return None;
    }
    let build = |constructor: fn(_, _, _, _) -> rsa::Result<rsa::PrivateKey>| {
        let primes = parts.primes.iter().map(|prime| integer(prime)).collect::<Option<Vec<_>>>()?;
        constructor(integer(modulus)?, exponent.into(), integer(parts.secret)?, primes).ok()
    };
    // The first is several times faster to sign with, but needs primes of one size.
    build(rsa::PrivateKey::from_components)
        .or_else(|| build(rsa::PrivateKey::from_components_with_wide_primes))
}

/// The exponentiation is blinded, and its result is checked before it is released.
pub(super) fn sign(key: &rsa::PrivateKey, message: &[u8]) -> Result<Signature, Error> {
    let (padding, digest) = (Pkcs1v15Sign::new::<Sha256>(), Sha256::digest(message));
    match key.sign_with_rng(&mut getrandom::SysRng, padding, &digest) {
        Ok(bytes) => Ok(Signature::from_bytes(&Zeroizing::new(bytes))),
        Err(cause @ rsa::Error::Rng) => Err(no_randomness(cause)),
        Err(_) => Err(damaged("its RSA numbers give no valid signature")),
    }
}
