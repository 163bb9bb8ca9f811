//! One key as a file lists it, before it is decoded and checked.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use der::asn1::ObjectIdentifier;
use zeroize::Zeroizing;

use super::jwk::Jwk;
use super::pem::Block;
use super::terms::Terms;
use super::{PublicKey, asn1};
use crate::Error;

const SSH_ED25519_HEADER: &[u8] = b"\0\0\0\x0bssh-ed25519\0\0\0\x20";
const SPKI_ED25519_HEADER: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\0";

pub struct Entry {
    pub line: usize,
    /// What stands around the key. A certificate or a PSS key has more inside.
    pub terms: Terms,
    pub form: Form,
}

pub enum Form {
    /// `curve` is from an earlier block of parameters.
    Pem {
        label: String,
        body: Zeroizing<String>,
        curve: Option<ObjectIdentifier>,
    },
    Ssh {
        key_type: String,
        data: String,
    },
    Jwk(Zeroizing<String>),
    /// DER or a point.
    Bare(Zeroizing<Vec<u8>>),
}

impl Form {
    pub(super) fn pem(block: &Block<'_>, curve: Option<ObjectIdentifier>) -> Self {
        Self::Pem { label: block.label.to_owned(), body: block.body.to_owned().into(), curve }
    }

    /// The key as it is spelt.
    pub fn spelling(&self) -> &[u8] {
        match self {
            Self::Pem { body: text, .. } | Self::Jwk(text) => text.as_bytes(),
            Self::Ssh { data, .. } => data.as_bytes(),
            Self::Bare(bytes) => bytes,
        }
    }
}

impl Entry {
    pub(super) fn new(line: usize, form: Form) -> Self {
        Self { line, terms: Terms::default(), form }
    }

    /// The checked key, on all the terms that its entry states.
    pub fn key(&self) -> Result<PublicKey, Error> {
        let key = match &self.form {
            Form::Pem { label, body, curve } => Block { label, body }.key(*curve),
            #[cfg(feature = "openssh")]
            Form::Ssh { key_type, data } => super::openssh::read_public(key_type, data),
            #[cfg(not(feature = "openssh"))]
            Form::Ssh { .. } => super::needs_openssh(),
            Form::Jwk(json) => Jwk::parse(json)?.key(),
            Form::Bare(bytes) => {
                asn1::read_binary(bytes).unwrap_or_else(|| Err(Error::bug("a bare key is not one")))
            }
        };
        Ok(key?.restricted(self.terms.clone()))
    }

    /// An Ed25519 key in one of its usual spellings, for a caller that checks many at once.
    pub fn unchecked_ed25519(&self) -> Option<[u8; 32]> {
        let (data, header) = match &self.form {
            Form::Pem { label, body, .. } if label == "PUBLIC KEY" => {
                (body.trim(), SPKI_ED25519_HEADER)
            }
            Form::Ssh { key_type, data } if key_type == "ssh-ed25519" => {
                (&**data, SSH_ED25519_HEADER)
            }
            Form::Jwk(json) if json.contains("Ed25519") => return Jwk::parse(json).ok()?.ed25519(),
            _ => return None,
        };
        let mut buffer = [0; 64];
        let length = STANDARD.decode_slice(data, &mut buffer).ok()?;
        buffer[..length].strip_prefix(header)?.try_into().ok()
    }
}
