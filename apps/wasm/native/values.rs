//! Results and errors as JavaScript's values.

use std::collections::BTreeMap;

use heirloom_ffi::HeirloomError;
use js_sys::{Array, BigInt, JSON, Number, Object};
use serde_json::value::RawValue;
use wasm_bindgen::prelude::*;

/// A `Failure` of `protocol.ts`.
pub struct Failure(HeirloomError);

impl From<HeirloomError> for Failure {
    fn from(error: HeirloomError) -> Self {
        Self(error)
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        let (name, kind, reason) = match error {
            HeirloomError::Rejected { kind, reason } => ("RejectedError", kind, reason),
            HeirloomError::BadInput { kind, reason } => ("BadInputError", kind, reason),
            HeirloomError::Internal { kind, reason } => ("InternalError", kind, reason),
        };
        object([("name", name.into()), ("kind", kind.into()), ("message", reason.into())])
    }
}

pub(crate) fn object<'k>(members: impl IntoIterator<Item = (&'k str, JsValue)>) -> JsValue {
    let entries =
        Array::from_iter(members.into_iter().map(|(key, value)| Array::of2(&key.into(), &value)));
    Object::from_entries(&entries).unwrap_or_default().into()
}

/// `JSON.parse` would round a long integer, so that two holders' numbers could read the same.
pub(crate) fn parsed(json: &str) -> Result<JsValue, Failure> {
    Ok(converted(json).map_err(|cause| HeirloomError::from(heirloom::Error::bug(cause)))?)
}

fn converted(json: &str) -> serde_json::Result<JsValue> {
    Ok(match json.bytes().next() {
        Some(b'[') => {
            let elements: Vec<&RawValue> = serde_json::from_str(json)?;
            elements.iter().map(|own| converted(own.get())).collect::<Result<Array, _>>()?.into()
        }
        Some(b'{') => {
            let members: BTreeMap<String, &RawValue> = serde_json::from_str(json)?;
            let values = members.iter().map(|(key, own)| Ok((&key[..], converted(own.get())?)));
            object(values.collect::<serde_json::Result<Vec<_>>>()?)
        }
        _ => {
            let value = JSON::parse(json).map_err(|_| serde::de::Error::custom("not JSON"))?;
            let is_rounded = value.as_f64().is_some() && !Number::is_safe_integer(&value);
            is_rounded.then(|| BigInt::new(&json.into()).ok()).flatten().map_or(value, Into::into)
        }
    })
}
