//! Private keys under a passphrase.

use der::{Decode, SecretDocument};
use pkcs8::EncryptedPrivateKeyInfoRef;

use crate::Error;

/// Each limit is some seconds of work, and many times what any tool chooses.
const MAX_SCRYPT_BYTES: u128 = 1 << 30;
const MAX_PBKDF2_ITERATIONS: u32 = 10_000_000;
const MAX_BCRYPT_ROUNDS: u32 = 1024;

/// The plain PKCS#8, if `content` is an encrypted one.
pub(super) fn open_pkcs8(
    content: &[u8],
    passphrase: Option<&[u8]>,
) -> Result<Option<SecretDocument>, Error> {
    let Ok(encrypted) = EncryptedPrivateKeyInfoRef::from_der(content) else { return Ok(None) };
    require_affordable(&encrypted)?;
    encrypted.decrypt(require(passphrase)?).map(Some).map_err(wrong_passphrase)
}

pub(super) fn open_openssh(
    key: ssh_key::PrivateKey,
    passphrase: Option<&[u8]>,
) -> Result<ssh_key::PrivateKey, Error> {
    if matches!(key.kdf(), ssh_key::Kdf::Bcrypt { rounds, .. } if *rounds > MAX_BCRYPT_ROUNDS) {
        return Err(Error::over_limit(
            "the key's bcrypt rounds are over the limit of 1,024; encrypt it again with \
             `ssh-keygen -p -a 100 -f FILE`",
        ));
    }
    if !key.is_encrypted() {
        return Ok(key);
    }
    key.decrypt(require(passphrase)?).map_err(wrong_passphrase)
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

fn require(passphrase: Option<&[u8]>) -> Result<&[u8], Error> {
    passphrase.ok_or_else(|| {
        Error::passphrase_needed("the private key is encrypted; give its passphrase")
    })
}

fn wrong_passphrase<Cause>(_: Cause) -> Error {
    Error::passphrase_needed("the passphrase is wrong, or the key is damaged")
}
