//! From a ring file's entries to a ring of one type.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use heirloom_curves::{Affine, Ed25519, Group, P256, Point};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Keys, Ring, RingKeyType, checked, entries, p256_point};
use crate::key::{self, KeyMaterial};
use crate::{Error, PublicKey, text};

const KEYS_PER_TASK: usize = 1024;
const SSH_ED25519_HEADER: &[u8] = b"\0\0\0\x0bssh-ed25519\0\0\0\x20";
const SPKI_ED25519_HEADER: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\0";

enum Listed {
    P256(Affine<P256>),
    /// Not yet checked: that is several times faster in bulk.
    Ed25519([u8; 32]),
    /// The name of a type that makes no ring.
    Other(String),
    ForEncryption,
}

pub(super) fn read(bytes: &[u8], only: Option<RingKeyType>) -> Result<Ring, Error> {
    if bytes.len() > Ring::MAX_INPUT_BYTES {
        return Err(Error::over_limit("the ring file is over the limit of 512 MiB"));
    }
    let _span = tracing::info_span!("ring file").entered();
    // Decoding reserves three times the input, which a large file in plain ASCII does without.
    let is_plain = bytes.is_ascii() && !bytes.contains(&0) && !bytes.contains(&0x1a);
    let decoded;
    let text = match str::from_utf8(bytes) {
        Ok(text) if is_plain => text,
        _ => {
            decoded = text::decode(bytes);
            decoded.as_str()
        }
    };
    let entries = entries::split(text)?;
    let locate = |index: usize, error| entries::locate(error, text, entries[index]);
    let listed = in_chunks(&entries, |chunk| chunk.iter().map(|entry| read_entry(entry)).collect());
    assemble(&listed.map_err(|(index, error)| locate(index, error))?, only, locate)
}

pub(super) fn from_keys(keys: &[PublicKey]) -> Result<Ring, Error> {
    assemble(&keys.iter().map(classify).collect::<Result<Vec<_>, _>>()?, None, |_, error| error)
}

/// Maps in parallel, and gives the first failure with its index.
fn in_chunks<T: Sync, U: Send, E: Send>(
    items: &[T],
    map: impl Fn(&[T]) -> Vec<Result<U, E>> + Sync + Send,
) -> Result<Vec<U>, (usize, E)> {
    let mut all = Vec::with_capacity(items.len());
    // In waves, so that a wrong file is refused early.
    for wave in items.chunks(16 * KEYS_PER_TASK * rayon::current_num_threads()) {
        for result in
            wave.par_chunks(KEYS_PER_TASK).map(&map).collect::<Vec<_>>().into_iter().flatten()
        {
            all.push(result.map_err(|error| (all.len(), error))?);
        }
    }
    Ok(all)
}

fn read_entry(entry: &str) -> Result<Listed, Error> {
    if let Some(listed) = read_quickly(entry) {
        return Ok(listed);
    }
    match PublicKey::parse(entry.as_bytes()) {
        Ok(key) => classify(&key),
        Err(error) => key::unsupported_type_in(&error).map(Listed::Other).ok_or(error),
    }
}

/// Reads the usual forms of an Ed25519 key, and knows a JWK that is not for signatures.
fn read_quickly(entry: &str) -> Option<Listed> {
    #[derive(Deserialize)]
    struct Jwk<'a> {
        #[serde(borrow)]
        kty: Cow<'a, str>,
        crv: Option<String>,
        x: Option<String>,
        d: Option<serde::de::IgnoredAny>,
        r#use: Option<Value>,
        key_ops: Option<Value>,
    }
    let mut buffer = [0; 64];
    let (engine, data, header) = if entry.starts_with('{') {
        let Jwk { kty, crv, x, d, r#use, key_ops } = serde_json::from_str(entry).ok()?;
        if !key::jwk_is_for_signatures(&json!({"use": r#use, "key_ops": key_ops})) {
            return Some(Listed::ForEncryption);
        }
        let x = x.filter(|_| kty == "OKP" && crv.as_deref() == Some("Ed25519") && d.is_none())?;
        (URL_SAFE_NO_PAD, Cow::from(x), &[][..])
    } else if let Some(data) = entry.strip_prefix("ssh-ed25519 ") {
        (STANDARD, data.into(), SSH_ED25519_HEADER)
    } else {
        let body = entry.strip_prefix("-----BEGIN PUBLIC KEY-----")?;
        (
            STANDARD,
            body.strip_suffix("-----END PUBLIC KEY-----")?.trim().into(),
            SPKI_ED25519_HEADER,
        )
    };
    let length = engine.decode_slice(&*data, &mut buffer).ok()?;
    buffer[..length].strip_prefix(header)?.try_into().ok().map(Listed::Ed25519)
}

fn classify(key: &PublicKey) -> Result<Listed, Error> {
    Ok(match key.material() {
        KeyMaterial::P256 { x, y } => Listed::P256(p256_point(x, y)?),
        KeyMaterial::Ed25519(encoding) => Listed::Ed25519(*encoding),
        KeyMaterial::Rsa { .. } => Listed::Other("RSA".to_owned()),
    })
}

fn assemble(
    listed: &[Listed],
    only: Option<RingKeyType>,
    locate: impl Fn(usize, Error) -> Error,
) -> Result<Ring, Error> {
    let (mut p256, mut ed25519, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    let mut counts = BTreeMap::new();
    for (index, key) in listed.iter().enumerate() {
        let name = match key {
            Listed::P256(point) => {
                p256.push(*point);
                RingKeyType::P256.name()
            }
            Listed::Ed25519(encoding) => {
                ed25519.push(*encoding);
                indices.push(index);
                RingKeyType::Ed25519.name()
            }
            Listed::Other(name) if name.starts_with("RSA") => "RSA",
            Listed::Other(name) => name,
            Listed::ForEncryption => continue,
        };
        *counts.entry(name).or_insert(0) += 1;
    }
    Ok(Ring(match choose(&counts, only)? {
        RingKeyType::P256 => Keys::P256(checked(&p256)?),
        RingKeyType::Ed25519 => {
            let points = in_chunks(&ed25519, decode_ed25519).map_err(|(index, ())| {
                // The reader of single keys names the fault.
                let fault = PublicKey::from_ed25519(&ed25519[index]).err();
                locate(
                    indices[index],
                    fault.unwrap_or_else(|| Error::bug("a valid key is refused")),
                )
            })?;
            Keys::Ed25519(checked(&points)?)
        }
    }))
}

fn decode_ed25519(encodings: &[[u8; 32]]) -> Vec<Result<Affine<Ed25519>, ()>> {
    let is_key = |&point: &Affine<Ed25519>| Point::from(point) != Ed25519::identity();
    Ed25519::decode_many(encodings)
        .into_iter()
        .map(|point| point.filter(is_key).ok_or(()))
        .collect()
}

fn choose(counts: &BTreeMap<&str, usize>, only: Option<RingKeyType>) -> Result<RingKeyType, Error> {
    const MOST_TYPES_SHOWN: usize = 12;
    let mut usable = RingKeyType::ALL.into_iter().filter(|kind| counts.contains_key(kind.name()));
    let shown = counts.iter().take(MOST_TYPES_SHOWN).map(|(name, count)| format!("{count} {name}"));
    let tally = shown.collect::<Vec<_>>().join(", ");
    match (usable.find(|&kind| only.is_none_or(|only| only == kind)), only) {
        _ if counts.is_empty() => Err(Error::unreadable("the ring has no signing keys")),
        (Some(kind), _) if only.is_some() || counts.len() == 1 => Ok(kind),
        (Some(_), _) => Err(Error::invalid_options(format!(
            "the ring mixes key types ({tally}); select the P-256 or the Ed25519 keys by key type"
        ))),
        (None, Some(only)) => {
            Err(Error::invalid_options(format!("the ring has no {only} keys, only {tally}")))
        }
        (None, None) => Err(Error::unsupported(format!(
            "the ring's keys ({tally}) are not supported; a ring takes P-256 or Ed25519 keys"
        ))),
    }
}
