//! OpenSSH keys: `.pub`, `authorized_keys`, `allowed_signers` and `known_hosts` lines, and
//! private key files.

use ssh_key::public::{EcdsaPublicKey, KeyData};

use super::PublicKey;
use super::material::{damaged, encrypted, unsupported_type};
use crate::Error;
use crate::text::{decode_base64, escape};

/// Reads the key on each line that has one.
pub(super) fn read_lines(text: &str) -> impl Iterator<Item = Result<PublicKey, Error>> {
    text.split(['\n', '\r'])
        .filter(|line| !line.trim_start().starts_with('#'))
        .filter_map(key_fields)
        .map(|(key_type, data)| read_public(key_type, data))
}

/// Finds a key type followed by its data, after any options, principals or host names.
pub(crate) fn key_fields(line: &str) -> Option<(&str, &str)> {
    let mut fields = fields(line).peekable();
    while let Some(field) = fields.next() {
        // The data opens with the 32-bit length of the type's name, so with three zero bytes.
        if let Some(data) = fields.peek().filter(|next| next.starts_with("AAAA"))
            && ["ssh-", "ecdsa-", "sk-"].iter().any(|prefix| field.starts_with(prefix))
        {
            return Some((field, data));
        }
    }
    None
}

/// Splits at white space outside double quotes, so that a key inside `command="..."` is passed over.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    let (mut quoted, mut previous) = (false, ' ');
    let is_separator = move |c: char| {
        quoted ^= c == '"' && previous != '\\';
        previous = c;
        c.is_whitespace() && !quoted
    };
    line.split(is_separator).filter(|field| !field.is_empty())
}

fn read_public(key_type: &str, data: &str) -> Result<PublicKey, Error> {
    let key = decode_base64(data)
        .and_then(|bytes| ssh_key::PublicKey::from_bytes(&bytes).ok())
        .ok_or_else(|| damaged(&format!("its {} line is cut or altered", escape(key_type))))?;
    let key = key.key_data();
    let actual_type = match key {
        KeyData::Certificate(_) => key.algorithm().to_certificate_type(),
        _ => key.algorithm().to_string(),
    };
    if actual_type != key_type {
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
        KeyData::Ecdsa(EcdsaPublicKey::NistP384(_)) => Err(unsupported_type("P-384")),
        KeyData::Ecdsa(EcdsaPublicKey::NistP521(_)) => Err(unsupported_type("P-521")),
        KeyData::Ed25519(key) => PublicKey::from_ed25519(&key.0),
        KeyData::SkEcdsaSha2NistP256(key) => PublicKey::from_p256(key.ec_point().as_bytes()),
        KeyData::SkEd25519(key) => PublicKey::from_ed25519(&key.public_key().0),
        KeyData::Certificate(certificate) => from_key_data(certificate.public_key()),
        KeyData::Dsa(_) => Err(unsupported_type("DSA")),
        other => Err(unsupported_type(&escape(other.algorithm().as_str()))),
    }
}
