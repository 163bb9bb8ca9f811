//! The encrypted section of an OpenSSH private key.

use ssh_key::{Cipher, Kdf};
use zeroize::Zeroizing;

use super::{Secret, malformed, require, unsupported, wrong_passphrase};
use crate::Error;
use crate::signer::openssh::{Container, after_check};
use crate::signer::{damaged, wire};
use crate::text::escape;

/// Some seconds of work, and many times what `ssh-keygen` chooses.
const MAX_BCRYPT_ROUNDS: u32 = 1024;
const REMEDY: &str = "encrypt it again with `ssh-keygen -p -a 100 -Z aes256-ctr -f FILE`";

pub(super) fn open(file: &Container<'_>, passphrase: Option<&[u8]>) -> Result<Secret, Error> {
    let refuse = |name| unsupported(&escape(&String::from_utf8_lossy(name)), REMEDY);
    let cipher = str::from_utf8(file.cipher).ok().and_then(|name| Cipher::new(name).ok());
    let cipher = cipher.ok_or_else(|| refuse(file.cipher))?;
    let kdf = match file.kdf {
        b"bcrypt" => affordable_bcrypt(file.kdf_options)?,
        b"none" => return Err(malformed()),
        other => return Err(refuse(other)),
    };
    let tag = file.tag.try_into().ok();
    if tag.is_some() != cipher.has_tag() || !file.private.len().is_multiple_of(cipher.block_size())
    {
        return Err(damaged("its encrypted content is cut short"));
    }
    // With the salt and the rounds checked, only an empty passphrase fails here.
    let derived = kdf.derive_key_and_iv(cipher, require(passphrase)?);
    let (key, iv) = derived.map_err(|_| wrong_passphrase())?;
    let mut plain = Zeroizing::new(file.private.to_vec());
    match cipher.decrypt(&key, &Zeroizing::new(iv), &mut plain, tag) {
        Ok(()) if after_check(&plain).is_some() => Ok(plain),
        _ => Err(wrong_passphrase()),
    }
}

fn affordable_bcrypt(mut options: &[u8]) -> Result<Kdf, Error> {
    match (wire::string(&mut options), wire::number(&mut options)) {
        (Some(salt @ [_, ..]), Some(rounds @ 1..=MAX_BCRYPT_ROUNDS)) => {
            Ok(Kdf::Bcrypt { salt: salt.to_vec(), rounds })
        }
        (Some([_, ..]), Some(1..)) => Err(Error::over_limit(format!(
            "the key's bcrypt rounds are over the limit of 1,024; {REMEDY}"
        ))),
        _ => Err(malformed()),
    }
}
