//! One line of a manifest, and the files that it names.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use heirloom_core::key::Listing;
use heirloom_core::text::escape;
use heirloom_core::{Algorithm, Error, PublicKey, Signature};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use zeroize::Zeroizing;

use super::SignedMessage;

pub(super) const MAX_MESSAGE_BYTES: usize = 16 << 20;

const FORM: &str = r#"write each line as {"key": PATH, "message": PATH, "signature": PATH}"#;

const MEMBERS: [&str; 6] = ["key", "message", "signature", "kid", "alg", "recovery_id"];
/// The most bytes of key files that are kept once they are read.
const MAX_KEPT_BYTES: usize = PublicKey::MAX_INPUT_BYTES * 2;

/// The key files that have been read, by their paths.
#[derive(Default)]
pub(super) struct Keys {
    listings: HashMap<String, Result<Listing, Error>>,
    bytes: usize,
}

impl Keys {
    fn get(&mut self, folder: &Path, path: String, kid: Option<&str>) -> Result<PublicKey, Error> {
        /// What a file counts for at least, as a listing is larger than a short key.
        const LEAST_BYTES: usize = 4096;
        if self.bytes > MAX_KEPT_BYTES {
            *self = Self::default();
        }
        let name = file_name("key", &path);
        let listing = self.listings.entry(path).or_insert_with_key(|path| {
            self.bytes += LEAST_BYTES + path.len();
            read(folder, "key", path, PublicKey::MAX_INPUT_BYTES, |bytes| {
                self.bytes += bytes.len();
                Listing::read(&bytes)
            })
        });
        listing.as_ref().map_err(Error::clone)?.only(kid).map_err(|error| error.about(&name))
    }
}

/// A struct rather than a map, so that a repeated member is an error.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Members {
    key: Option<Value>,
    message: Option<Value>,
    signature: Option<Value>,
    kid: Option<Value>,
    alg: Option<Value>,
    recovery_id: Option<Value>,
}

pub(super) struct Entry {
    key: PublicKey,
    message: Zeroizing<Vec<u8>>,
    signature: Signature,
    algorithm: Option<Algorithm>,
    recovery_id: Option<u8>,
}

impl Entry {
    /// Reads the files that `line` names, whose paths are relative to `folder`.
    pub(super) fn load(line: &str, folder: &Path, keys: &mut Keys) -> Result<Self, Error> {
        let members = parse(line)?;
        let key = required("key", members.key)?;
        let message = required("message", members.message)?;
        let signature = required("signature", members.signature)?;
        let kid = optional("kid", members.kid)?;
        let algorithm = optional("alg", members.alg)?.map(|name| name.parse()).transpose()?;
        let recovery_id = members.recovery_id.map(recovery_id).transpose()?;

        let key = keys.get(folder, key, kid.as_deref())?;
        let parse_signature = |bytes: Zeroizing<Vec<u8>>| Signature::parse(&bytes);
        Ok(Self {
            key,
            signature: read(
                folder,
                "signature",
                &signature,
                Signature::MAX_INPUT_BYTES,
                parse_signature,
            )?,
            message: read(folder, "message", &message, MAX_MESSAGE_BYTES, Ok)?,
            algorithm,
            recovery_id,
        })
    }

    pub(super) fn message_len(&self) -> usize {
        self.message.len()
    }

    pub(super) fn as_signed(&self) -> SignedMessage<'_> {
        let signed = SignedMessage::new(&self.key, &self.message, &self.signature);
        let signed = self.algorithm.into_iter().fold(signed, SignedMessage::algorithm);
        self.recovery_id.into_iter().fold(signed, SignedMessage::recovery_id)
    }
}

fn parse(line: &str) -> Result<Members, Error> {
    if !line.trim_start().starts_with('{') {
        return Err(Error::unreadable(format!("this is not a JSON object; {FORM}")));
    }
    serde_json::from_str(line).map_err(|error| {
        let names: BTreeMap<String, IgnoredAny> = serde_json::from_str(line).unwrap_or_default();
        if let Some(name) = names.keys().find(|name| !MEMBERS.contains(&name.as_str())) {
            let (name, known) = (escape(name), MEMBERS.join(", "));
            return Error::unreadable(format!(
                "the member \"{name}\" is unknown; a line has only {known}"
            ));
        }
        // Any value suits a member, so the other errors quote nothing from the line.
        let error = serde_json::from_str::<IgnoredAny>(line).err().unwrap_or(error);
        let cause = error.to_string().replace("line 1 column", "column");
        let remedy =
            if cause.contains("escape") { "double each backslash in a path" } else { FORM };
        Error::unreadable(format!("the JSON is damaged ({cause}); {remedy}"))
    })
}

fn optional(name: &str, value: Option<Value>) -> Result<Option<String>, Error> {
    match value {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text)),
        Some(_) => Err(Error::unreadable(format!("\"{name}\" must be a string; {FORM}"))),
    }
}

fn required(name: &str, value: Option<Value>) -> Result<String, Error> {
    let path = optional(name, value)?.filter(|path| !path.is_empty());
    path.ok_or_else(|| Error::unreadable(format!("\"{name}\" is missing or empty; {FORM}")))
}

/// Data frames write an integer column with gaps as `1.0`, and spreadsheets as `"1"`.
fn recovery_id(value: Value) -> Result<u8, Error> {
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
    (0..4).find(|&id| number == Some(id.into())).ok_or_else(|| {
        Error::unreadable("\"recovery_id\" must be 0, 1, 2 or 3; leave it out if it is not known")
    })
}

/// Reads and parses a file of at most `limit` bytes. Every error names the file.
fn read<T>(
    folder: &Path,
    role: &str,
    path: &str,
    limit: usize,
    parse: impl FnOnce(Zeroizing<Vec<u8>>) -> Result<T, Error>,
) -> Result<T, Error> {
    let contents = File::open(folder.join(path)).and_then(|file| {
        // Room for all of it, so that growing leaves no copy behind.
        let length = file.metadata()?.len().min(limit as u64) as usize;
        let mut bytes = Zeroizing::new(Vec::with_capacity(length + 1));
        file.take(limit as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    });
    let parsed = match contents {
        Ok(bytes) if bytes.len() <= limit => parse(bytes),
        Ok(_) => Err(Error::over_limit(format!("it is over the limit of {} KiB", limit / 1024))),
        Err(cause) => {
            Err(Error::unreadable(format!("{cause}; give its path relative to the manifest")))
        }
    };
    parsed.map_err(|error| error.about(file_name(role, path)))
}

fn file_name(role: &str, path: &str) -> String {
    format!("the {role} file \"{}\"", escape(path))
}
