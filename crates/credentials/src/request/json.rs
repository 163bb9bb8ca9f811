//! Requests as JSON. Unknown and repeated members are errors.

use base64::Engine;
use base64::engine::general_purpose::{URL_SAFE_NO_PAD, URL_SAFE_PAD_INDIFFERENT};
use heirloom_claims::limits::{MAX_BYTES, require_at_most};
use heirloom_core::text::{self, is_invisible, json_escapes};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::Request;
use crate::json::Node;
use crate::pseudonym::Scope;
use crate::{Condition, Error, Path, Predicate, Value};

/// The longest input that [`parse_request`] reads. The request in it is at most 64 KiB.
pub const MAX_REQUEST_BYTES: usize = 256 * 1024;
/// serde's messages quote the input in full.
const MAX_MESSAGE_CHARS: usize = 300;

/// Those of a request, or of one of its `credentials`.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a JSON object")]
struct Members {
    #[serde(skip_serializing_if = "Option::is_none")]
    nonce: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    audience: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reveal: Vec<Box<RawValue>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    require: Vec<ConditionMembers>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holder_binding: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doc_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_transcript: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    capacity: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    vct: Option<Types>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    hide_issuer: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    not_revoked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    issuers: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    pseudonym: Option<PseudonymMembers>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    credentials: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    same: Vec<Vec<Box<RawValue>>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    separate_keys: bool,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a pseudonym with a scope")]
struct PseudonymMembers {
    scope: String,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    from: Option<Box<RawValue>>,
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

/// `null` is not absence, or a verifier's unset variable would switch a check off.
fn even_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    value: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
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

impl Members {
    fn parse(text: &str) -> Result<Self, Error> {
        serde_json::from_str(text).map_err(|cause| {
            let brief: String = cause.to_string().chars().take(MAX_MESSAGE_CHARS).collect();
            let fault = if cause.is_data() { "is malformed" } else { "is not valid JSON" };
            Error::unreadable(format!(
                "the request {fault}: {}",
                json_escapes(&brief, is_invisible)
            ))
        })
    }

    fn read(self, [nonce, audience]: [&str; 2]) -> Result<Request, Error> {
        let paths = |all: &Vec<Box<RawValue>>| {
            all.iter().map(|raw| path(raw)).collect::<Result<Vec<_>, _>>()
        };
        let transcript = self.session_transcript.map(|text| URL_SAFE_PAD_INDIFFERENT.decode(text));
        let scope = |own: PseudonymMembers| {
            Ok::<_, Error>(Scope {
                name: own.scope,
                from: own.from.as_deref().map(path).transpose()?,
            })
        };
        Ok(Request {
            time: self.time.map(|time| time.parse()).transpose()?,
            format: self.format.map(|format| format.parse()).transpose()?,
            reveal: paths(&self.reveal)?,
            require: self
                .require
                .iter()
                .map(ConditionMembers::read)
                .collect::<Result<_, Error>>()?,
            holder_binding: self.holder_binding,
            doc_type: self.doc_type,
            session_transcript: (transcript.transpose()).map_err(|_| {
                Error::unreadable("the request's session_transcript is not base64url")
            })?,
            capacity: self.capacity,
            vct: self.vct.map(|types| match types {
                Types::One(only) => vec![only],
                Types::Several(all) => all,
            }),
            hide_issuer: self.hide_issuer,
            not_revoked: self.not_revoked,
            issuers: self
                .issuers
                .map(|all| all.iter().map(|own| fingerprint(own)).collect())
                .transpose()?,
            pseudonym: self.pseudonym.map(scope).transpose()?,
            credentials: self
                .credentials
                .map_or(Ok(Vec::new()), |raw| credentials(&raw, [nonce, audience]))?,
            same: self.same.iter().map(paths).collect::<Result<_, _>>()?,
            separate_keys: self.separate_keys,
            ..Request::untimed(nonce, audience)
        })
    }

    /// Without the nonce and the audience.
    fn of(request: &Request) -> Result<Self, Error> {
        let paths = |all: &Vec<Path>| {
            all.iter().map(|own| raw(&own.to_value())).collect::<Result<Vec<_>, _>>()
        };
        let scope = |Scope { name, from }: &Scope| {
            Ok::<_, Error>(PseudonymMembers {
                scope: name.clone(),
                from: from.as_ref().map(|own| raw(&own.to_value())).transpose()?,
            })
        };
        let member = |(name, own): &(String, _)| {
            Ok(format!(
                "{}:{}",
                Value::from(&**name),
                serde_json::to_string(&Self::of(own)?).map_err(Error::bug)?
            ))
        };
        let named =
            request.credentials.iter().map(member).collect::<Result<Vec<_>, Error>>()?.join(",");
        let credentials =
            (!named.is_empty()).then(|| RawValue::from_string(format!("{{{named}}}")));
        Ok(Self {
            time: request.time.map(|time| time.to_string()),
            format: request.format.map(|format| format.to_string()),
            reveal: paths(&request.reveal)?,
            require: request.require.iter().map(ConditionMembers::of).collect::<Result<_, _>>()?,
            holder_binding: request.holder_binding,
            doc_type: request.doc_type.clone(),
            session_transcript: request
                .session_transcript()
                .map(|bytes| URL_SAFE_NO_PAD.encode(bytes)),
            capacity: request.capacity,
            vct: request.vct.clone().map(Types::Several),
            hide_issuer: request.hide_issuer,
            not_revoked: request.not_revoked,
            issuers: request
                .issuers
                .as_ref()
                .map(|all| all.iter().map(|own| base16ct::lower::encode_string(own)).collect()),
            pseudonym: request.pseudonym.as_ref().map(scope).transpose()?,
            credentials: credentials.transpose().map_err(Error::bug)?,
            same: request.same.iter().map(paths).collect::<Result<_, _>>()?,
            separate_keys: request.separate_keys,
            ..Self::default()
        })
    }
}

fn fingerprint(hex: &str) -> Result<[u8; 32], Error> {
    let bytes = base16ct::mixed::decode_vec(hex).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.ok_or_else(|| {
        Error::unreadable("each of the request's issuers is a fingerprint of 64 hex digits")
    })
}

fn credentials(raw: &RawValue, around: [&str; 2]) -> Result<Vec<(String, Request)>, Error> {
    let fault = |cause| Error::unreadable(format!("the request is malformed: {cause}"));
    let read = |(name, node): &(String, Node<'_>)| match Members::parse(node.spelling)? {
        own @ Members { nonce: None, audience: None, credentials: None, .. } => {
            Ok((name.clone(), own.read(around)?))
        }
        _ => Err(fault("one of its `credentials` can have no nonce, audience or credentials")),
    };
    match Node::parse(raw.get())?.members() {
        [] => Err(fault("`credentials` is an object with a member for each credential")),
        all => all
            .iter()
            .map(|own| read(own).map_err(|error| error.about(text::quote(&own.0))))
            .collect(),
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
        let mut members = Members::parse(text.trim_start_matches('\u{feff}'))?;
        let missing =
            |name| Error::unreadable(format!("the request is malformed: missing field `{name}`"));
        let nonce = members.nonce.take().ok_or_else(|| missing("nonce"))?;
        let audience = members.audience.take().ok_or_else(|| missing("audience"))?;
        let request = members.read([&nonce, &audience])?;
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
            nonce: Some(self.nonce.clone()),
            audience: Some(self.audience.clone()),
            // Version 1 had the other default.
            holder_binding: self.holder_binding.or(Some(true)),
            ..Members::of(self)?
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
