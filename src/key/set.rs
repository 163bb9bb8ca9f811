//! Files with several keys, any of which may be the one that is wanted.

use serde_json::Value;

use super::{PublicKey, openssh, pem};
use crate::{Error, ErrorKind, text};

impl PublicKey {
    /// Reads every usable signing key of a JWKS, of concatenated PEM or of OpenSSH lines, or else
    /// the one key that [`parse`](Self::parse) reads.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse), except that there may be several keys.
    pub fn parse_all(bytes: &[u8]) -> Result<Vec<Self>, Error> {
        match Self::parse(bytes) {
            Err(several) if several.kind() == ErrorKind::InvalidOptions => {
                let text = text::decode(bytes);
                let text = text::unfence(&text);
                let keys: Vec<_> = match serde_json::from_str::<Value>(text) {
                    Ok(set) => {
                        let jwks = set.get("keys").unwrap_or(&set).as_array().into_iter().flatten();
                        jwks.flat_map(|jwk| Self::parse(jwk.to_string().as_bytes())).collect()
                    }
                    Err(_) => pem::read_all(text)
                        .into_iter()
                        .chain(openssh::read_lines(text))
                        .flatten()
                        .collect(),
                };
                if keys.is_empty() { Err(several) } else { Ok(keys) }
            }
            only => Ok(vec![only?]),
        }
    }
}
