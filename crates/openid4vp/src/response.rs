//! What a wallet sends back.

use std::fmt;

use heirloom_claims::Value;
use heirloom_core::ErrorKind;
use heirloom_core::text::quote;
use heirloom_credentials::transport::parse_json;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::dcql::{CredentialQuery, Kind, Query};
use crate::encryption::{hpke, jwe};
use crate::json::{self, array, object, optional, string};
use crate::request::{Protocol, require_few};
use crate::session::Session;
use crate::token::{Token, jwt, mdoc};
use crate::{AuthorizationRequest, DecryptionKey, Error};

const WHAT: &str = "the response";
/// Far more brackets and commas than the most presentations need, which bounds the memory for reading.
const MAX_PUNCTUATION: usize = 1024;

/// A wallet's answer to a request. Only [`check`](crate::check) tells whether it is true.
#[derive(Clone)]
pub struct Response {
    body: Body,
    state: Option<String>,
}

#[derive(Clone)]
enum Body {
    /// The JSON of `vp_token`.
    Tokens(String),
    /// A JWE; or in base64url a `DeviceResponse`, encrypted or not.
    Packed(String),
    /// The error's code.
    Declined(String),
}

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Members {
    vp_token: Option<Box<RawValue>>,
    response: Option<String>,
    error: Option<String>,
    state: Option<String>,
    /// Around the others, as the Digital Credentials API returns them.
    data: Option<Box<RawValue>>,
}

impl Response {
    /// The longest input that [`parse`](Self::parse) reads.
    pub const MAX_BYTES: usize = 4 << 20;

    /// Reads JSON, the body of a form, what the Digital Credentials API returns, or a `DeviceResponse`.
    ///
    /// # Errors
    ///
    /// If it is none of those, or is over the limit.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(Error::over_limit("the response is over the limit of 4 MiB"));
        }
        if let [0xa0..=0xbf, ..] = bytes {
            return Ok(Self { body: Body::Packed(json::encode(bytes)), state: None });
        }
        let text = json::text_of(bytes).ok_or_else(unrecognised)?;
        if text.starts_with('{') {
            return Self::from_json(&text);
        }
        require_plain(&text)?;
        Self::from_json(&json::from_form(WHAT, &text, &["vp_token"])?)
    }

    fn from_json(text: &str) -> Result<Self, Error> {
        let unquoted = |raw: &RawValue| {
            serde_json::from_str(raw.get()).unwrap_or_else(|_| raw.get().to_owned())
        };
        let outer: Members = json::parse(WHAT, text)?;
        let members = match &outer.data {
            Some(data) => json::parse(WHAT, &unquoted(data))?,
            None => outer,
        };
        let body = match (members.vp_token, members.response, members.error) {
            (Some(tokens), None, None) => {
                let tokens = unquoted(&tokens);
                Body::Tokens(json::parse::<&RawValue>("the vp_token", &tokens)?.get().to_owned())
            }
            (None, Some(packed), None) => Body::Packed(packed),
            (None, None, Some(code)) => Body::Declined(code),
            _ => return Err(unrecognised()),
        };
        Ok(Self { body, state: members.state })
    }

    /// The answer of a holder who will not or cannot meet `request`. It does not say which.
    pub fn decline(request: &AuthorizationRequest) -> Self {
        Self {
            body: Body::Declined("access_denied".into()),
            state: request.parameters.state.clone(),
        }
    }

    /// Whether the wallet answered with an error, which it may have encrypted to `key`.
    pub fn is_declined(&self, key: Option<&DecryptionKey>) -> bool {
        match (&self.body, key) {
            (Body::Packed(text), Some(key)) => {
                Self::decrypted(text, key).is_ok_and(|own| own.is_declined(None))
            }
            (body, _) => matches!(body, Body::Declined(_)),
        }
    }

    fn decrypted(text: &str, key: &DecryptionKey) -> Result<Self, Error> {
        Self::from_json(str::from_utf8(&jwe::open(key, text)?).map_err(|_| unrecognised())?)
    }

    /// The `state` that it echoes, unless that is encrypted.
    pub fn state(&self) -> Option<&str> {
        self.state.as_deref()
    }

    /// The `kid` of the key that it is encrypted to, by which a verifier can find its request.
    pub fn key_id(&self) -> Option<String> {
        if let Body::Packed(text) = &self.body { jwe::key_id(text) } else { None }
    }

    /// The object for the Digital Credentials API, or for a file.
    pub fn to_json(&self) -> String {
        object(self.members())
    }

    /// The body to post to the [`response_uri`](AuthorizationRequest::response_uri), as
    /// `application/x-www-form-urlencoded`.
    pub fn to_form(&self) -> String {
        json::to_form(self.members().iter().map(|(name, value)| (*name, &value[..])))
    }

    /// What its presentations claim to be, as `heirloom inspect --json` prints it.
    ///
    /// # Errors
    ///
    /// If one of them is malformed.
    pub fn summary(&self) -> Result<String, Error> {
        let (mut tokens, mut error) = (Vec::new(), None);
        let device = if let Body::Packed(text) = &self.body { device_response(text) } else { None };
        match (&self.body, &device) {
            (Body::Tokens(all), _) => {
                for (id, text) in entries(all)? {
                    tokens.push(
                        read(&text, if text.contains('.') { Kind::Jwt } else { Kind::Mdoc })?
                            .summary(Some(&id)),
                    );
                }
            }
            (Body::Declined(code), _) => error = Some(&code[..]),
            (_, Some(cbor)) => tokens.extend(mdoc::read(cbor)?.iter().map(|own| own.summary(None))),
            _ => {}
        }
        Ok(object([
            ("encrypted", (matches!(self.body, Body::Packed(_)) && device.is_none()).to_string()),
            ("state", optional(self.state())),
            ("error", optional(error)),
            ("presentations", array(tokens)),
        ]))
    }

    fn members(&self) -> Vec<(&'static str, String)> {
        let body = match &self.body {
            Body::Tokens(json) => ("vp_token", json.clone()),
            Body::Packed(text) => ("response", string(text)),
            Body::Declined(code) => ("error", string(code)),
        };
        [body].into_iter().chain(self.state().map(|own| ("state", string(own)))).collect()
    }

    /// The `tokens` of one query are together.
    pub(crate) fn of(
        request: &AuthorizationRequest,
        session: &Session,
        tokens: &[(&CredentialQuery, Token)],
    ) -> Result<Self, Error> {
        let packed = |text| Self { body: Body::Packed(text), state: None };
        if !matches!(request.protocol, Protocol::OpenId(_)) {
            let device = mdoc::write(&Vec::from_iter(tokens.iter().map(|own| &own.1)));
            let sealed =
                session.recipient.as_ref().map(|own| hpke::seal(own, &session.transcript, &device));
            return Ok(packed(json::encode(sealed.unwrap_or(Ok(device))?)));
        }
        let text = |(query, token): &(&CredentialQuery, Token)| match query.system() {
            Ok((Kind::Mdoc, _)) => string(&json::encode(mdoc::write(&[token]))),
            _ => string(&jwt::write(token)),
        };
        let queries = tokens.chunk_by(|left, right| left.0.id == right.0.id);
        let body = Body::Tokens(object(
            queries.map(|all| (&all[0].0.id[..], array(all.iter().map(text)))),
        ));
        let plain = Self { body, state: request.parameters.state.clone() };
        match &session.recipient {
            Some(recipient) => jwe::seal(recipient, plain.to_json().as_bytes()).map(packed),
            None => Ok(plain),
        }
    }

    /// Each token, with the position of the query that it says it answers.
    pub(crate) fn open(
        &self,
        request: &AuthorizationRequest,
        session: &Session,
        key: Option<&DecryptionKey>,
    ) -> Result<Vec<(usize, Token)>, Error> {
        if key.is_some_and(|key| session.recipient.as_ref().is_none_or(|own| !key.is_of(own))) {
            return Err(Error::invalid_options(
                "the request does not ask for encryption to this decryption key",
            ));
        }
        // What a stranger damaged is a verdict on the response, as it is for a presentation.
        self.tokens(request, session, key).map_err(|cause| match cause.kind() {
            ErrorKind::Unreadable | ErrorKind::Unsupported => {
                Error::proof_rejected(cause.to_string())
            }
            _ => cause,
        })
    }

    fn tokens(
        &self,
        request: &AuthorizationRequest,
        session: &Session,
        key: Option<&DecryptionKey>,
    ) -> Result<Vec<(usize, Token)>, Error> {
        if self.state.is_some() && self.state != request.parameters.state {
            return Err(Error::proof_rejected("the response's state is not the request's"));
        }
        let is_iso = !matches!(request.protocol, Protocol::OpenId(_));
        match (&self.body, key) {
            (Body::Declined(code), _) => {
                Err(Error::request_not_met(format!("the wallet declined, with {}", quote(code))))
            }
            (Body::Packed(text), Some(key)) if is_iso => {
                let device = hpke::open(key, &session.transcript, &json::decode(WHAT, text)?)?;
                assigned(&request.query, mdoc::read(&device)?)
            }
            (Body::Packed(text), Some(key)) => {
                Self::decrypted(text, key)?.tokens(request, session, None)
            }
            (Body::Packed(text), None) => match device_response(text) {
                Some(cbor) if is_iso => assigned(&request.query, mdoc::read(&cbor)?),
                None if session.recipient.is_some() => Err(Error::invalid_options(
                    "the response is encrypted, so it needs the request's decryption key",
                )),
                _ => Err(Error::proof_rejected("the response has no vp_token")),
            },
            (Body::Tokens(_), Some(_)) => {
                Err(Error::proof_rejected("the response is not encrypted"))
            }
            (Body::Tokens(_), None) if is_iso => {
                Err(Error::proof_rejected("the response is no DeviceResponse"))
            }
            (Body::Tokens(all), None) => {
                let token = |(id, text): &(String, String)| {
                    let unasked = || {
                        Error::proof_rejected(format!(
                            "the response answers {}, which is not asked for",
                            quote(id)
                        ))
                    };
                    let position = request.query.position(id).ok_or_else(unasked)?;
                    let query = &request.query.credentials[position];
                    let token = query.system().and_then(|(kind, _)| read(text, kind));
                    Ok((position, token.map_err(|error| query.naming(error))?))
                };
                entries(all)?.iter().map(token).collect()
            }
        }
    }
}

/// Each presentation in a `vp_token`, after its query's `id`.
fn entries(json: &str) -> Result<Vec<(String, String)>, Error> {
    require_plain(json)?;
    let fault =
        || Error::unreadable("the vp_token is not an object with a list of strings for each query");
    let Value::Object(queries) = parse_json(json)? else { return Err(fault()) };
    let mut entries = Vec::new();
    for (id, all) in &queries {
        for own in all.as_array().filter(|all| !all.is_empty()).ok_or_else(fault)? {
            entries.push((id.clone(), own.as_str().ok_or_else(fault)?.to_owned()));
        }
    }
    require_few(entries.len()).map(|()| entries)
}

fn read(text: &str, kind: Kind) -> Result<Token, Error> {
    if kind == Kind::Jwt {
        return jwt::read(text);
    }
    let only = <[Token; 1]>::try_from(mdoc::read(&json::decode("the DeviceResponse", text)?)?);
    only.map(|[own]| own)
        .map_err(|_| Error::unreadable("the DeviceResponse does not have exactly one ZkDocument"))
}

/// ISO's documents name no query, so each goes to the one that it looks like an answer to.
fn assigned(query: &Query, tokens: Vec<Token>) -> Result<Vec<(usize, Token)>, Error> {
    let assign = |token: Token| {
        let looks = token.looks();
        let position =
            query.credentials.iter().position(|own| own.looks().as_ref() == Some(&looks));
        let [kind, system] = [looks.0, looks.1].map(quote);
        position.map(|own| (own, token)).ok_or_else(|| {
            Error::proof_rejected(format!(
                "the request does not ask for this {kind} from the proof system {system}"
            ))
        })
    };
    tokens.into_iter().map(assign).collect()
}

/// Unless `text` is encrypted.
fn device_response(text: &str) -> Option<Vec<u8>> {
    json::decode(WHAT, text).ok().filter(|cbor| matches!(cbor[..], [0xa0..=0xbf, ..]))
}

fn require_plain(text: &str) -> Result<(), Error> {
    let marks = text.bytes().filter(|byte| b",[{&".contains(byte)).count();
    heirloom_claims::limits::require_at_most(
        "the number of parts in the response",
        marks,
        MAX_PUNCTUATION,
    )
}

fn unrecognised() -> Error {
    Error::unreadable(
        "this is no response: expected JSON or a form, with one of vp_token, response and error",
    )
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Response").finish_non_exhaustive()
    }
}
