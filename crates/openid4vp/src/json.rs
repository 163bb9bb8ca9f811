//! JSON and base64url, as every message here has them.

use base64::Engine;
use base64::engine::general_purpose::{URL_SAFE_NO_PAD, URL_SAFE_PAD_INDIFFERENT};
use heirloom_claims::Value;
use heirloom_core::text::{self, is_invisible, json_escapes};
use serde::Deserialize;

use crate::Error;

/// serde's messages quote the input in full.
const MAX_MESSAGE_CHARS: usize = 200;

pub(crate) fn parse<'t, T: Deserialize<'t>>(what: &str, text: &'t str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|cause| invalid(what, &cause))
}

fn invalid(what: &str, cause: &serde_json::Error) -> Error {
    let brief: String = cause.to_string().chars().take(MAX_MESSAGE_CHARS).collect();
    let fault = if cause.is_data() { "is malformed" } else { "is not valid JSON" };
    Error::unreadable(format!("{what} {fault}: {}", json_escapes(&brief, is_invisible)))
}

/// A file's text. An invisible character in a value is part of that value, so none is dropped.
pub(crate) fn text_of(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (!is_malformed && !text.contains('\0')).then(|| text::unfence(&text).to_owned())
}

pub(crate) fn string(text: &str) -> String {
    Value::from(text).to_string()
}

pub(crate) fn optional(text: Option<&str>) -> String {
    text.map_or(Value::Null, Value::from).to_string()
}

/// Of values that are JSON already, so that numbers keep their digits.
pub(crate) fn object<'k>(members: impl IntoIterator<Item = (&'k str, String)>) -> String {
    let members = members.into_iter().map(|(key, value)| format!("{}:{value}", string(key)));
    format!("{{{}}}", Vec::from_iter(members).join(","))
}

pub(crate) fn array(elements: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(elements).join(","))
}

/// The `object` with one more member.
pub(crate) fn with_member(object: &str, key: &str, value: &str) -> String {
    format!("{{{}:{value},{}", string(key), &object[1..])
}

/// The parameters of a query or a form as an object. Those that are `structured` hold JSON.
pub(crate) fn from_form(what: &str, form: &str, structured: &[&str]) -> Result<String, Error> {
    let pairs = Vec::from_iter(form_urlencoded::parse(form.as_bytes()));
    let mut members = Vec::new();
    for (name, value) in &pairs {
        members.push(match structured.contains(&&**name) {
            true => {
                parse::<serde::de::IgnoredAny>(&format!("{what}'s {name}"), value)?;
                (&**name, value.to_string())
            }
            false => (&**name, string(value)),
        });
    }
    Ok(object(members))
}

/// The reverse of [`from_form`].
pub(crate) fn to_form<'k>(members: impl IntoIterator<Item = (&'k str, &'k str)>) -> String {
    let mut form = form_urlencoded::Serializer::new(String::new());
    for (name, value) in members {
        form.append_pair(name, serde_json::from_str::<String>(value).as_deref().unwrap_or(value));
    }
    form.finish()
}

pub(crate) fn encode(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

pub(crate) fn decode(what: &str, text: &str) -> Result<Vec<u8>, Error> {
    let bytes = URL_SAFE_PAD_INDIFFERENT.decode(text);
    bytes.map_err(|_| Error::unreadable(format!("{what} is not base64url")))
}

pub(crate) fn decode_text(what: &str, text: &str) -> Result<String, Error> {
    String::from_utf8(decode(what, text)?)
        .map_err(|_| Error::unreadable(format!("{what} is not UTF-8")))
}
