//! OpenSSL's traditional encryption, which a `DEK-Info` header announces (RFC 1421).

use md5::Md5;
use zeroize::Zeroizing;

use super::cipher::Cipher;
use super::{
    OPENSSL_REMEDY, Secret, decrypt_der, kdf, malformed, require, unsupported, wrong_passphrase,
};
use crate::Error;
use crate::signer::damaged;
use crate::text::{decode_base64, escape};

pub(super) fn open(body: &str, passphrase: Option<&[u8]>) -> Result<Secret, Error> {
    let (_, header) = body.split_once("DEK-Info:").ok_or_else(malformed)?;
    let (name, rest) = header.split_once(',').ok_or_else(malformed)?;
    let (name, rest) = (name.trim(), rest.trim_start_matches(' '));
    let cipher = Cipher::named(name)?;
    // The IV doubles as the salt, and the format has no place for a tag.
    if !matches!(cipher.iv_bytes, 8 | 16) {
        return Err(unsupported(&format!("{} in a PEM header", escape(name)), OPENSSL_REMEDY));
    }
    let (iv, data) = rest.split_at_checked(2 * cipher.iv_bytes).ok_or_else(malformed)?;
    let iv = base16ct::mixed::decode_vec(iv).map_err(|_| malformed())?;
    let data = decode_base64(data).ok_or_else(|| damaged("its PEM block is not valid base64"))?;
    cipher.require_whole(&data)?;
    let mut key = Zeroizing::new(vec![0; cipher.key_bytes]);
    kdf::bytes_to_key::<Md5>(require(passphrase)?, &iv[..8], 1, &mut key);
    decrypt_der(cipher, &key, &iv, &data)?.ok_or_else(wrong_passphrase)
}
