//! JSON, URLs and the wrappers of the Digital Credentials API.

use heirloom_core::text::{self, quote};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{AuthorizationRequest, Protocol, Transaction, iso, signed};
use crate::dcql::Query;
use crate::{Error, json, malformed};

const WHAT: &str = "the request";
/// The parameters of a URL that hold JSON.
const STRUCTURED: [&str; 5] =
    ["client_metadata", "dcql_query", "expected_origins", "transaction_data", "verifier_info"];
/// `digital`, `requests`, `data`, a string around that, and `request`.
const MAX_WRAPPERS: usize = 6;
const MAX_ALTERNATIVES: usize = 8;

type Raw = Box<RawValue>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(expecting = "a JSON object")]
pub(crate) struct Parameters {
    pub(crate) client_id: Option<String>,
    pub(crate) nonce: Option<String>,
    pub(crate) state: Option<String>,
    pub(crate) response_type: Option<String>,
    pub(crate) response_mode: Option<String>,
    pub(crate) response_uri: Option<String>,
    pub(crate) redirect_uri: Option<String>,
    pub(crate) client_metadata: Option<Raw>,
    pub(crate) expected_origins: Option<Vec<String>>,
    pub(super) exp: Option<Raw>,
    pub(super) nbf: Option<Raw>,
    dcql_query: Option<Raw>,
    transaction_data: Option<Vec<String>>,
    /// That of a bare query.
    credentials: Option<Raw>,
    scope: Option<Raw>,
    presentation_definition: Option<Raw>,
}

/// The members that lead to a request, where an object is not one itself.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Wrapper {
    digital: Option<Raw>,
    requests: Option<Vec<Raw>>,
    protocol: Option<String>,
    data: Option<Raw>,
    request: Option<Raw>,
    request_uri: Option<String>,
    client_id: Option<String>,
    signatures: Option<Raw>,
    #[serde(rename = "deviceRequest")]
    device_request: Option<String>,
    #[serde(rename = "encryptionInfo")]
    encryption_info: Option<String>,
}

pub(super) fn read(bytes: &[u8]) -> Result<AuthorizationRequest, Error> {
    if let [0xa0..=0xbf, ..] = bytes {
        return iso::read(bytes, Protocol::Iso);
    }
    let text = json::text_of(bytes).ok_or_else(|| {
        Error::unreadable("the request is not text in UTF-8, or UTF-16 with a byte-order mark")
    })?;
    read_text(&text, 0)
}

fn read_text(text: &str, depth: usize) -> Result<AuthorizationRequest, Error> {
    let unbroken = || String::from_iter(text.split_whitespace());
    match text.split_once('?') {
        _ if depth > MAX_WRAPPERS => Err(malformed("it is wrapped too many times")),
        _ if text.starts_with('"') => read_text(&json::parse::<String>(WHAT, text)?, depth + 1),
        _ if text.starts_with(['{', '[']) => unwrap(text, depth + 1),
        Some((_, query)) => {
            let query = String::from_iter(query.lines().map(str::trim));
            unwrap(&json::from_form(WHAT, &query, &STRUCTURED)?, depth + 1)
        }
        None if text.starts_with("ey") => signed::compact(&unbroken()),
        None => match text::decode_base64(text) {
            Some(cbor) if matches!(cbor[..], [0xa0..=0xbf, ..]) => iso::read(&cbor, Protocol::Iso),
            _ => Err(Error::unreadable(
                "this is no request: expected JSON, an openid4vp:// URL, a request object or a DeviceRequest",
            )),
        },
    }
}

fn unwrap(text: &str, depth: usize) -> Result<AuthorizationRequest, Error> {
    let inner = |raw: &RawValue| read_text(raw.get(), depth);
    let is_known = |protocol: &str| protocol.starts_with("openid4vp") || protocol == "org-iso-mdoc";
    match json::parse::<Wrapper>(WHAT, text)? {
        Wrapper { protocol: Some(other), .. } if !is_known(&other) => {
            Err(Error::unsupported(format!("the protocol {} is not supported", quote(&other))))
        }
        Wrapper { digital: Some(own), .. } | Wrapper { protocol: Some(_), data: Some(own), .. } => {
            inner(&own)
        }
        Wrapper { requests: Some(all), .. } => {
            let mut all = Vec::from_iter(all.iter().take(MAX_ALTERNATIVES).map(|own| inner(own)));
            all.sort_by_key(|own| {
                own.as_ref().map_or(2, |it| it.query.require_ours().is_err().into())
            });
            all.into_iter().next().unwrap_or_else(|| Err(malformed("`requests` is empty")))
        }
        Wrapper { device_request: Some(own), encryption_info, .. } => iso::read(
            &json::decode("the deviceRequest", &own)?,
            encryption_info.map_or(Protocol::Iso, Protocol::IsoApi),
        ),
        Wrapper { signatures: Some(_), .. } => signed::general(text),
        Wrapper { request: Some(own), client_id, .. } => match inner(&own)? {
            own if client_id.is_none_or(|outer| own.client_id() == Some(&outer)) => Ok(own),
            _ => Err(malformed("its client_id is not that of the request object in it")),
        },
        Wrapper { request_uri: Some(_), .. } => Err(Error::unsupported(
            "the request is at its request_uri, and nothing is fetched; pass what that URL serves",
        )),
        _ => unsigned(text),
    }
}

pub(super) fn unsigned(text: &str) -> Result<AuthorizationRequest, Error> {
    let parameters: Parameters = json::parse(WHAT, text)?;
    let mut query = match &parameters {
        Parameters { dcql_query: Some(query), .. } => Query::from_json(query.get())?,
        Parameters { credentials: Some(all), .. } if all.get().starts_with('[') => {
            Query::from_json(text)?
        }
        Parameters { presentation_definition: Some(_), .. } | Parameters { scope: Some(_), .. } => {
            return Err(Error::unsupported(
                "a presentation_definition or a scope is not supported; the request needs a dcql_query",
            ));
        }
        _ => return Err(malformed("it has no dcql_query")),
    };
    let transactions = Transaction::read_all(parameters.transaction_data.as_deref(), &mut query)?;
    let protocol = Protocol::OpenId(text.to_owned());
    Ok(AuthorizationRequest { query, parameters, transactions, protocol, seals: Vec::new() })
}
