//! Requests as JSON. Unknown and repeated members are errors.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::{URL_SAFE_NO_PAD, URL_SAFE_PAD_INDIFFERENT};

use super::Request;
use crate::error::quote;
use crate::json::Node;
use crate::limits::{MAX_BYTES, require_at_most};
use crate::{Condition, Error, Path, Predicate, Value};

impl Request {
    /// Reads a request.
    ///
    /// # Errors
    ///
    /// If the text is not JSON, a member is missing, unknown, repeated or of the wrong type, or
    /// [`validate`](Self::validate) fails.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        require_at_most("the size of the request", text.len(), MAX_BYTES)?;
        let value =
            Node::parse(text.trim_start_matches('\u{feff}')).and_then(|node| node.to_value());
        let mut members = Members::of("the request", value.map_err(|e| e.about("the request"))?)?;
        members.allow(&[
            "nonce",
            "audience",
            "time",
            "format",
            "reveal",
            "require",
            "holder_binding",
            "doc_type",
            "session_transcript",
        ])?;
        let (nonce, audience) = (members.text("nonce")?, members.text("audience")?);
        let mut request = Self::untimed(nonce, audience);
        if members.values.contains_key("time") {
            request.time = Some(members.text("time")?.parse()?);
        }
        if members.values.contains_key("format") {
            request.format = Some(members.text("format")?.parse()?);
        }
        request.reveal = members.list("reveal", |path| Path::from_value(&path))?;
        request.require = members.list("require", condition)?;
        if let Some(flag) = members.values.remove("holder_binding") {
            let mistyped = || members.mistyped("holder_binding", "true or false");
            request.holder_binding = Some(flag.as_bool().ok_or_else(mistyped)?);
        }
        if members.values.contains_key("doc_type") {
            request.doc_type = Some(members.text("doc_type")?);
        }
        if members.values.contains_key("session_transcript") {
            let bytes = URL_SAFE_PAD_INDIFFERENT.decode(members.text("session_transcript")?);
            request.session_transcript =
                Some(bytes.map_err(|_| members.mistyped("session_transcript", "base64url"))?);
        }
        request.validate()?;
        Ok(request)
    }

    /// The request as [`from_json`](Self::from_json) reads it.
    ///
    /// # Errors
    ///
    /// If it has a custom predicate, or [`validate`](Self::validate) fails.
    pub fn to_json(&self) -> Result<String, Error> {
        self.validate()?;
        let condition = |condition: &Condition| {
            if let Predicate::Custom(_) = condition.predicate {
                return Err(Error::unsupported("a custom predicate has no JSON form"));
            }
            let (op, value) = condition.predicate.parts();
            Ok(object([("path", condition.path.to_value()), ("op", op.into()), ("value", value)]))
        };
        let mut members = vec![
            ("nonce", self.nonce.as_str().into()),
            ("audience", self.audience.as_str().into()),
            ("reveal", Value::Array(self.reveal.iter().map(Path::to_value).collect())),
            (
                "require",
                Value::Array(self.require.iter().map(condition).collect::<Result<_, _>>()?),
            ),
        ];
        members.extend(self.time.map(|time| ("time", time.to_string().into())));
        // Beside a transcript, `false` would mislead.
        if self.binding_flag() == self.holder_binding() {
            members.push(("holder_binding", self.binding_flag().into()));
        }
        members.extend(self.format.map(|format| ("format", format.to_string().into())));
        members.extend(self.doc_type.as_deref().map(|doc_type| ("doc_type", doc_type.into())));
        if let Some(transcript) = &self.session_transcript {
            members.push(("session_transcript", URL_SAFE_NO_PAD.encode(transcript).into()));
        }
        Ok(object(members).to_string())
    }
}

fn object(members: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    Value::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn condition(value: Value) -> Result<Condition, Error> {
    let mut members = Members::of("a condition", value)?;
    members.allow(&["path", "op", "value"])?;
    let path = Path::from_value(&members.take("path")?)?;
    let predicate = match (members.text("op")?.as_str(), members.take("value")?) {
        ("==", value) => Predicate::Equal(value),
        ("!=", value) => Predicate::NotEqual(value),
        ("<", value) => Predicate::Below(value),
        ("<=", value) => Predicate::AtMost(value),
        (">", value) => Predicate::Above(value),
        (">=", value) => Predicate::AtLeast(value),
        ("contains", value) => Predicate::Contains(value),
        ("in", Value::Array(values)) => Predicate::In(values),
        ("in", _) => return Err(members.mistyped("value", "an array for `in`")),
        ("ends_with", Value::Text(ending)) => Predicate::EndsWith(ending),
        ("ends_with", _) => return Err(members.mistyped("value", "a string for `ends_with`")),
        (op, _) => {
            return Err(Error::unreadable(format!(
                "unknown op {}; choose from ==, !=, <, <=, >, >=, in, ends_with, contains",
                quote(op)
            )));
        }
    };
    Ok(Condition { path, predicate })
}

/// The members of an object that are still to be read.
struct Members {
    owner: &'static str,
    values: BTreeMap<String, Value>,
}

impl Members {
    fn of(owner: &'static str, value: Value) -> Result<Self, Error> {
        match value {
            Value::Object(values) => Ok(Self { owner, values }),
            _ => Err(Error::unreadable(format!("{owner} must be a JSON object"))),
        }
    }

    fn allow(&self, known: &[&str]) -> Result<(), Error> {
        let Some(unknown) = self.values.keys().find(|key| !known.contains(&key.as_str())) else {
            return Ok(());
        };
        let (owner, unknown, known) = (self.owner, quote(unknown), known.join(", "));
        Err(Error::unreadable(format!("{owner} has an unknown member {unknown}; it takes {known}")))
    }

    fn take(&mut self, name: &str) -> Result<Value, Error> {
        let missing = || Error::unreadable(format!("{} needs the member \"{name}\"", self.owner));
        self.values.remove(name).ok_or_else(missing)
    }

    fn text(&mut self, name: &str) -> Result<String, Error> {
        match self.take(name)? {
            Value::Text(text) => Ok(text),
            _ => Err(self.mistyped(name, "a string")),
        }
    }

    fn list<T>(
        &mut self,
        name: &str,
        read: fn(Value) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        match self.values.remove(name) {
            None => Ok(Vec::new()),
            Some(Value::Array(items)) => items.into_iter().map(read).collect(),
            Some(_) => Err(self.mistyped(name, "an array")),
        }
    }

    fn mistyped(&self, name: &str, wanted: &str) -> Error {
        Error::unreadable(format!("\"{name}\" in {} must be {wanted}", self.owner))
    }
}
