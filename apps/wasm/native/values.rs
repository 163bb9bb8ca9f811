//! Results and errors as JavaScript's values.

use heirloom_ffi::HeirloomError;
use js_sys::{Array, Object};
use serde_json::Value;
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
    let value = serde_json::from_str(json).map_err(|cause| {
        heirloom::Error::unsupported(format!("a claim has no value in JavaScript: {cause}"))
    });
    Ok(converted(&value.map_err(HeirloomError::from)?))
}

fn converted(value: &Value) -> JsValue {
    match value {
        Value::Null => JsValue::NULL,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => match number.as_i128() {
            Some(long) if long.unsigned_abs() >= 1 << 53 => long.into(),
            _ => number.as_f64().into(),
        },
        Value::String(text) => text.into(),
        Value::Array(elements) => Array::from_iter(elements.iter().map(converted)).into(),
        Value::Object(members) => {
            object(members.iter().map(|(key, value)| (&key[..], converted(value))))
        }
    }
}
