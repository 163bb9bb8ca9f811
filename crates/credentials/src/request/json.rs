//! Requests as JSON. Unknown and repeated members are errors.

use base64::Engine;
use base64::engine::general_purpose::{URL_SAFE_NO_PAD, URL_SAFE_PAD_INDIFFERENT};
use heirloom_claims::limits::{MAX_BYTES, require_at_most};
use heirloom_core::text::{self, is_invisible, json_escapes};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::Request;
use crate::json::Node;
use crate::{Condition, Error, Path, Predicate, Value};

/// The longest input that [`parse_request`] reads. The request in it is at most 64 KiB.
pub const MAX_REQUEST_BYTES: usize = 256 * 1024;
/// serde's messages quote the input in full.
const MAX_MESSAGE_CHARS: usize = 300;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a JSON object")]
struct Members {
    nonce: String,
    audience: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<String>,
    #[serde(default)]
    reveal: Vec<Box<RawValue>>,
    #[serde(default)]
    require: Vec<ConditionMembers>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holder_binding: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doc_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_transcript: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    capacity: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vct: Option<Types>,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "vct must be a string or a list of strings")]
enum Types {
    One(String),
    Several(Vec<String>),
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a condition with a path, an op and a value")]
struct ConditionMembers {
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    op: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    value: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ignore_case: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    any: Option<Vec<Self>>,
}

fn even_null<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Box<RawValue>>, D::Error> {
    Deserialize::deserialize(value).map(Some)
}

fn value(raw: &RawValue) -> Result<Value, Error> {
    Node::parse(raw.get())?.to_value()
}

fn path(raw: &RawValue) -> Result<Path, Error> {
    Path::from_value(&value(raw)?)
}

fn raw(value: &Value) -> Result<Box<RawValue>, Error> {
    RawValue::from_string(value.to_string()).map_err(Error::bug)
}

impl ConditionMembers {
    fn read(&self) -> Result<Condition, Error> {
        let condition = match self {
            Self { path: Some(steps), op: Some(op), value: Some(operand), any: None, .. } => {
                Condition::new(path(steps)?, Predicate::from_parts(op, value(operand)?)?)
            }
            Self { path: None, op: None, value: None, any: Some(all), .. } => {
                Condition::any(all.iter().map(Self::read).collect::<Result<Vec<_>, _>>()?)
            }
            _ => {
                return Err(Error::unreadable(
                    "the request is malformed: a condition has a `path`, an `op` and a `value`, or `any` alone",
                ));
            }
        };
        Ok(if self.ignore_case { condition.ignoring_case() } else { condition })
    }

    fn of(condition: &Condition) -> Result<Self, Error> {
        let (op, operand) = condition.predicate().parts();
        Ok(match condition.predicate() {
            Predicate::Custom(_) => {
                return Err(Error::unsupported("a custom predicate has no JSON form"));
            }
            Predicate::Any(all) => Self {
                any: Some(all.iter().map(Self::of).collect::<Result<_, _>>()?),
                ..Self::default()
            },
            _ => Self {
                path: Some(raw(&condition.path().to_value())?),
                op: Some(op.into()),
                value: Some(raw(&operand)?),
                ignore_case: condition.ignores_case(),
                any: None,
            },
        })
    }
}

impl Request {
    /// Reads a request.
    ///
    /// # Errors
    ///
    /// If the text is not JSON, a member is missing, unknown, repeated or of the wrong type, or
    /// [`validate`](Self::validate) fails.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        require_at_most("the size of the request", text.len(), MAX_BYTES)?;
        let members: Members =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| {
                let brief: String = cause.to_string().chars().take(MAX_MESSAGE_CHARS).collect();
                let fault = if cause.is_data() { "is malformed" } else { "is not valid JSON" };
                Error::unreadable(format!(
                    "the request {fault}: {}",
                    json_escapes(&brief, is_invisible)
                ))
            })?;
        let transcript =
            members.session_transcript.map(|text| URL_SAFE_PAD_INDIFFERENT.decode(text));
        let request = Self {
            nonce: members.nonce,
            audience: members.audience,
            time: members.time.map(|time| time.parse()).transpose()?,
            format: members.format.map(|format| format.parse()).transpose()?,
            reveal: members.reveal.iter().map(|raw| path(raw)).collect::<Result<_, _>>()?,
            require: members
                .require
                .iter()
                .map(ConditionMembers::read)
                .collect::<Result<_, Error>>()?,
            holder_binding: members.holder_binding,
            doc_type: members.doc_type,
            session_transcript: (transcript.transpose()).map_err(|_| {
                Error::unreadable("the request's session_transcript is not base64url")
            })?,
            capacity: members.capacity,
            vct: members.vct.map(|types| match types {
                Types::One(only) => vec![only],
                Types::Several(all) => all,
            }),
        };
        request.validate().map(|()| request)
    }

    /// The request as [`from_json`](Self::from_json) reads it.
    ///
    /// # Errors
    ///
    /// If it has a custom predicate, or [`validate`](Self::validate) fails.
    pub fn to_json(&self) -> Result<String, Error> {
        self.validate()?;
        let members = Members {
            nonce: self.nonce.clone(),
            audience: self.audience.clone(),
            time: self.time.map(|time| time.to_string()),
            format: self.format.map(|format| format.to_string()),
            reveal: self
                .reveal
                .iter()
                .map(|path| raw(&path.to_value()))
                .collect::<Result<_, _>>()?,
            require: self.require.iter().map(ConditionMembers::of).collect::<Result<_, _>>()?,
            holder_binding: Some(self.holder_binding()),
            doc_type: self.doc_type.clone(),
            session_transcript: self
                .session_transcript()
                .map(|bytes| URL_SAFE_NO_PAD.encode(bytes)),
            capacity: self.capacity,
            vct: self.vct.clone().map(Types::Several),
        };
        Ok(json_escapes(&serde_json::to_string(&members).map_err(Error::bug)?, is_invisible))
    }
}

/// Reads a request's JSON from the bytes of a file, in UTF-8 or UTF-16, with or without a Markdown
/// fence around it.
///
/// # Errors
///
/// As for [`Request::from_json`], and if the bytes are not text.
pub fn parse_request(bytes: &[u8]) -> Result<Request, Error> {
    if bytes.len() > MAX_REQUEST_BYTES {
        return Err(Error::over_limit("the request is over the limit of 64 KiB"));
    }
    // An invisible character in a value is part of that value, so none is dropped.
    let (json, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed || json.contains('\0') {
        return Err(Error::unreadable(
            "the request is not text in UTF-8, or UTF-16 with a byte-order mark",
        ));
    }
    Request::from_json(text::unfence(&json))
}
