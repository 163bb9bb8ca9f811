//! Keys in JSON, read as they stream past: a JWK, a list or a set of them, SD-JWT VC issuer
//! metadata, or PEM in strings.

use std::fmt;
use std::io::Read;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use zeroize::{Zeroize, Zeroizing};

use super::dump::resembles_key;
use super::entry::{Entry, Form};
use super::jwk::Jwk;
use super::pem::{BEGIN, Block};
use super::scanner::Sink;
use super::source::{Position, unread};
use super::{KeySet, MAX_KEY_BYTES};
use crate::Error;

/// Whether `text` begins a document. A `known_hosts` line or a heading can open with a bracket too.
pub(super) fn opens(text: &str) -> bool {
    text.starts_with('{')
        || text.strip_prefix('[').is_some_and(|it| it.trim_start().starts_with(['{', ']']))
}

/// Reads one document, and nothing after it.
pub(super) fn scan(
    source: impl Read,
    position: &Position,
    sink: &mut Sink<'_>,
) -> Result<(), Error> {
    let mut reader = Reader { position, sink, fault: None };
    let outcome = serde_json::Deserializer::from_reader(source).deserialize_any(&mut reader);
    outcome.map_err(|cause| match reader.fault {
        Some(fault) => fault,
        None if cause.is_io() => unread(cause.into()),
        None => invalid(&cause).at_line(position.line()),
    })
}

pub(super) fn invalid(cause: &serde_json::Error) -> Error {
    // Only a syntax error's text is sure to quote nothing from the file.
    let text = cause.to_string();
    Error::unreadable(match text.split_once(" at line ").filter(|_| !cause.is_data()) {
        Some((cause, _)) => format!("this is not valid JSON: {cause}"),
        None => "the JSON is not a key: a JWK has each member once and a \"kty\", and a JWKS a \
                 \"keys\" array of them"
            .to_owned(),
    })
}

type Members = Vec<(String, Zeroizing<String>)>;

struct Reader<'a, 's> {
    position: &'a Position,
    sink: &'a mut Sink<'s>,
    /// What stopped the parser, which carries only errors of its own.
    fault: Option<Error>,
}

impl Reader<'_, '_> {
    fn pass_on<E: de::Error>(&mut self, outcome: Result<(), Error>) -> Result<(), E> {
        self.fault = outcome.err();
        self.fault.as_ref().map_or(Ok(()), |_| Err(E::custom("")))
    }

    fn take_jwk(&mut self, json: Zeroizing<String>) -> Result<(), Error> {
        let line = self.position.line() - json.matches('\n').count().min(self.position.line() - 1);
        let terms =
            Jwk::parse(&json).and_then(|jwk| jwk.terms()).map_err(|error| error.at_line(line))?;
        (self.sink)(Entry { line, terms, form: Form::Jwk(json) })
    }

    /// An object without `keys`.
    fn take_object(&mut self, members: &Members) -> Result<(), Error> {
        let member = |wanted: &str| members.iter().find(|(name, _)| name == wanted).map(|it| &it.1);
        if let Some(set) = member("jwks") {
            let issuer = member("issuer").or(member("credential_issuer"));
            let issuer = issuer.and_then(|name| serde_json::from_str(name).ok());
            let is_repeated =
                |wanted| members.iter().filter(|(name, _)| name == wanted).count() > 1;
            return match issuer {
                Some(issuer) if !is_repeated("issuer") && !is_repeated("jwks") => {
                    self.take_metadata(issuer, set)
                }
                _ => Err(Error::unreadable(
                    "issuer metadata has one \"jwks\", and one \"issuer\" that is text",
                )),
            };
        }
        if member("jwks_uri").is_some() {
            return Err(Error::unsupported(
                "the metadata only links to its keys; fetch its \"jwks_uri\", and put that set in a \
                 member \"jwks\"",
            ));
        }
        if member("kty").is_none() && members.iter().any(|(_, value)| value.contains(BEGIN)) {
            return self.take_pem(members);
        }
        let length: usize =
            members.iter().map(|(name, value)| 6 * name.len() + value.len() + 4).sum();
        let mut json = Zeroizing::new(String::with_capacity(length + 2));
        for (position, (name, value)) in members.iter().enumerate() {
            json.extend([
                if position == 0 { "{" } else { "," },
                &Value::from(&**name).to_string(),
                ":",
                value,
            ]);
        }
        json.push_str(if members.is_empty() { "{}" } else { "}" });
        self.take_jwk(json)
    }

    fn take_metadata(&mut self, issuer: String, set: &str) -> Result<(), Error> {
        let issuer = Arc::<str>::from(issuer);
        let mut sink = |mut entry: Entry| {
            entry.terms.issuer = Some(issuer.clone());
            (self.sink)(entry)
        };
        let mut reader = Reader { position: self.position, sink: &mut sink, fault: None };
        #[derive(serde::Deserialize)]
        struct Set<'a> {
            #[serde(borrow)]
            keys: &'a RawValue,
        }
        let Set { keys } = serde_json::from_str(set).map_err(|cause| invalid(&cause))?;
        keys.deserialize_seq(&mut reader)
            .map_err(|cause| reader.fault.unwrap_or_else(|| invalid(&cause)))
    }

    /// A map from each `kid` to a block, or else a document with one block somewhere in it.
    fn take_pem(&mut self, members: &Members) -> Result<(), Error> {
        let is_map = members.iter().all(|(_, value)| value.starts_with(&format!("\"{BEGIN}")));
        let mut found = Vec::new();
        for (name, value) in members.iter().filter(|(_, it)| it.len() <= MAX_KEY_BYTES) {
            let kid = (is_map && members.len() > 1).then(|| name.clone());
            let value = serde_json::from_str(value).map_err(|cause| invalid(&cause))?;
            find_blocks(value, is_map || names_key(name), &mut |text| {
                found.push((kid.clone(), text))
            });
        }
        let has_other = |(_, value): &(_, Zeroizing<String>)| {
            resembles_key(&Zeroizing::new(value.replace(BEGIN, "")))
        };
        if found.len() != if is_map { members.len() } else { 1 } || members.iter().any(has_other) {
            return Err(Error::unreadable(
                "the JSON must hold one key, as PEM in a member named for one, or map each kid to one",
            ));
        }
        found.into_iter().try_for_each(|(kid, text)| {
            let mut entry = Entry::new(
                self.position.line(),
                Form::pem(&Block::split(text.trim_start())?.0, None),
            );
            entry.terms.kid = kid;
            (self.sink)(entry)
        })
    }
}

fn names_key(member: &str) -> bool {
    ["key", "pem", "cert"].iter().any(|word| member.to_ascii_lowercase().contains(word))
}

/// Takes the PEM in members that are named for keys, and wipes all other strings. The parser has
/// bounded the depth.
fn find_blocks(value: Value, is_named: bool, found: &mut dyn FnMut(Zeroizing<String>)) {
    match value {
        Value::String(text) if is_named && text.trim_start().starts_with(BEGIN) => {
            found(text.into())
        }
        Value::String(mut text) => text.zeroize(),
        Value::Array(items) => {
            items.into_iter().for_each(|item| find_blocks(item, is_named, found))
        }
        Value::Object(members) => {
            members.into_iter().for_each(|(name, item)| find_blocks(item, names_key(&name), found));
        }
        _ => {}
    }
}

fn secret(value: Box<RawValue>) -> Zeroizing<String> {
    String::from(Box::<str>::from(value)).into()
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, keys: D) -> Result<(), D::Error> {
        keys.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("keys")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut keys: A) -> Result<(), A::Error> {
        while let Some(key) = keys.next_element()? {
            let outcome = self.take_jwk(secret(key));
            self.pass_on(outcome)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (mut members, mut is_set) = (Members::new(), false);
        while let Some(name) = map.next_key::<String>()? {
            if (name == "keys" && is_set) || members.len() > KeySet::MAX_KEYS {
                return Err(de::Error::custom(""));
            } else if name == "keys" {
                is_set = true;
                map.next_value_seed(&mut *self)?;
            } else {
                members.push((name, secret(map.next_value()?)));
            }
        }
        if is_set && members.iter().any(|(name, _)| name == "kty" || name == "jwks") {
            return Err(de::Error::custom(""));
        }
        let outcome = if is_set { Ok(()) } else { self.take_object(&members) };
        self.pass_on(outcome)
    }
}
