//! JSON outside the circuit: a tree that remembers where each value is written.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::{Error, ErrorKind, Value};
use heirloom_claims::limits::MAX_DEPTH;
use heirloom_core::text::quote;

/// A value, and its spelling within the text that it was parsed from.
pub(crate) struct Node<'a> {
    pub(crate) spelling: &'a str,
    pub(crate) content: Content<'a>,
}

pub(crate) enum Content<'a> {
    /// A string or a literal, decoded only when it is asked for.
    Scalar,
    Array(Vec<Node<'a>>),
    /// The members in order, with any repeated keys.
    Object(Vec<(String, Node<'a>)>),
}

impl<'a> Node<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, Error> {
        Self::nested(serde_json::from_str(text).map_err(malformed)?, 0)
    }

    /// As [`parse`](Self::parse), but an error has no position, which would tell a hidden length.
    pub(crate) fn parse_hidden(text: &'a str) -> Result<Self, Error> {
        Self::parse(text).map_err(|error| match error.kind() {
            ErrorKind::Unreadable => Error::unreadable("it is not valid JSON"),
            _ => error,
        })
    }

    fn nested(raw: &'a RawValue, depth: usize) -> Result<Self, Error> {
        let spelling = raw.get();
        let inner = |raw| Self::nested(raw, depth + 1);
        let content = match spelling.bytes().next() {
            Some(b'[' | b'{') if depth == MAX_DEPTH => {
                let message = format!("its JSON nests deeper than the limit of {MAX_DEPTH} levels");
                return Err(Error::over_limit(message));
            }
            Some(b'[') => {
                let elements: Vec<&RawValue> = serde_json::from_str(spelling).map_err(malformed)?;
                Content::Array(elements.into_iter().map(inner).collect::<Result<_, _>>()?)
            }
            Some(b'{') => {
                let RawMembers(members) = serde_json::from_str(spelling).map_err(malformed)?;
                let members = members.into_iter().map(|(key, raw)| Ok((key, inner(raw)?)));
                Content::Object(members.collect::<Result<_, Error>>()?)
            }
            _ => Content::Scalar,
        };
        Ok(Self { spelling, content })
    }

    /// The elements, of which anything but an array has none.
    pub(crate) fn elements(&self) -> &[Self] {
        if let Content::Array(elements) = &self.content { elements } else { &[] }
    }

    /// The members, of which anything but an object has none.
    pub(crate) fn members(&self) -> &[(String, Self)] {
        if let Content::Object(members) = &self.content { members } else { &[] }
    }

    /// The member with this key. Parsers disagree on a repeated key, so that is an error.
    pub(crate) fn member(&self, key: &str) -> Result<Option<&Self>, Error> {
        let mut found = self.members().iter().filter(|(name, _)| name == key);
        match (found.next(), found.next()) {
            (first, None) => Ok(first.map(|(_, node)| node)),
            _ => Err(repeated(key)),
        }
    }

    /// The text, if this is a string.
    pub(crate) fn text(&self) -> Option<String> {
        serde_json::from_str(self.spelling).ok()
    }

    pub(crate) fn to_value(&self) -> Result<Value, Error> {
        match (&self.content, self.spelling) {
            (Content::Array(elements), _) => {
                elements.iter().map(Self::to_value).collect::<Result<_, _>>().map(Value::Array)
            }
            (Content::Object(members), _) => {
                let mut object = BTreeMap::new();
                for (key, node) in members {
                    if object.insert(key.clone(), node.to_value()?).is_some() {
                        return Err(repeated(key));
                    }
                }
                Ok(Value::Object(object))
            }
            (_, "null") => Ok(Value::Null),
            (_, "true" | "false") => Ok(Value::Boolean(self.spelling == "true")),
            _ => Value::number(self.spelling)
                .or_else(|| self.text().map(Value::Text))
                .ok_or_else(|| Error::unsupported("a string holds half of a surrogate pair")),
        }
    }
}

pub(crate) fn repeated(key: &str) -> Error {
    Error::unreadable(format!("the key {} is repeated in one object", quote(key)))
}

/// Syntax errors give a position and never quote the text.
fn malformed(error: serde_json::Error) -> Error {
    Error::unreadable(format!("it is not valid JSON: {error}"))
}

struct RawMembers<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for RawMembers<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for RawMembers<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
