//! One name for each holder, audience and scope.
//!
//! | Module | Its job |
//! |---|---|
//! | `key` | A multiple of a hashed point by the holder's private key |
//! | `claim` | A hash of a hidden claim and its issuer |

pub(crate) mod claim;
pub(crate) mod key;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom_claims::encoding::{
    read_bytes, read_option, read_path, read_text, write_bytes, write_list, write_option,
    write_path,
};
use heirloom_core::envelope::Reader;
use heirloom_core::text::quote;
use heirloom_engine::Curve;
use sha2::{Digest, Sha256};

use crate::table::{self, Word};
use crate::{Error, Path};

/// What a request asks for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scope {
    pub(crate) name: String,
    pub(crate) from: Option<Path>,
}

/// What a presentation holds.
#[derive(Clone)]
pub(crate) struct Pseudonym {
    pub(crate) scope: Scope,
    /// A claim's hash, or a key's [answer](key::Answer). That is empty until the key has given it.
    pub(crate) proof: Vec<u8>,
}

impl Scope {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        write_bytes(out, &self.name);
        write_option(out, &self.from, |path, out| write_path(out, path));
    }

    /// What tells this pseudonym from every other of its holder's. A `claim` has no credential's name.
    pub(crate) fn label(&self, audience: &str, claim: Option<&Path>) -> Word {
        let mut bytes = b"heirloom pseudonym 1".to_vec();
        write_list(&mut bytes, [audience, &self.name], write_bytes);
        write_list(&mut bytes, claim, write_path);
        table::word(&Sha256::digest(bytes))
    }
}

impl Pseudonym {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        self.scope.write(out);
        write_bytes(out, &self.proof);
    }

    pub(crate) fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            scope: Scope { name: read_text(input)?, from: read_option(input, read_path)? },
            proof: read_bytes(input)?,
        })
    }

    /// As a verifier stores it, unless the proof is missing or malformed.
    pub(crate) fn text(&self, curve: Curve) -> Option<String> {
        let word = match self.scope.from {
            Some(_) => Word::try_from(&self.proof[..]).ok(),
            None => key::name(curve, &self.proof),
        };
        word.map(|word| URL_SAFE_NO_PAD.encode(word))
    }

    pub(crate) fn describe(&self) -> String {
        let source = match &self.scope.from {
            Some(path) => {
                format!(
                    "the claim {path}, so whoever knows or guesses its value can link it, and confirm the guess"
                )
            }
            None => "the holder's key".to_owned(),
        };
        format!(
            "a pseudonym for this audience and the scope {}, from {source}",
            quote(&self.scope.name)
        )
    }
}
