//! What every proof of a response is bound to.

use std::net::IpAddr;

use fluent_uri::Uri;
use heirloom_claims::Path;
use heirloom_core::text::quote;
use heirloom_credentials::Request;
use sha2::{Digest, Sha256};

use crate::dcql::Kind;
use crate::encryption::Recipient;
use crate::request::{Parameters, Protocol};
use crate::{AuthorizationRequest, Error, cbor, json, malformed};

const LABEL: &str = "heirloom openid4vp 1";

/// What each side knows of how the request travelled, and never takes from the other.
#[derive(Clone, Debug, Default)]
pub(crate) struct Channel {
    pub(crate) origin: Option<String>,
    pub(crate) transcript: Option<Vec<u8>>,
}

pub(crate) struct Session {
    /// Whom the response reaches. Pseudonyms are scoped by it, so no verifier may get another's.
    pub(crate) audience: String,
    pub(crate) origin: Option<String>,
    pub(crate) transcript: Vec<u8>,
    pub(crate) recipient: Option<Recipient>,
}

impl AuthorizationRequest {
    pub(crate) fn session(&self, channel: &Channel) -> Result<Session, Error> {
        self.query.require_ours()?;
        let origin = channel.origin.as_deref().map(origin).transpose()?;
        let has_pseudonym =
            self.query.credentials.iter().any(|own| own.parameter("pseudonym").is_some());
        match (&self.protocol, origin, &channel.transcript) {
            (Protocol::OpenId(_), origin, None) => self.openid_session(origin),
            (Protocol::IsoApi(information), Some(origin), None) => Ok(Session {
                audience: format!("origin:{origin}"),
                transcript: transcript("dcapi", &[cbor::text(information), cbor::text(&origin)]),
                recipient: Some(Recipient::of_encryption_info(information)?),
                origin: Some(origin),
            }),
            (Protocol::IsoApi(_), None, None) => Err(needs_origin()),
            (Protocol::Iso, ..) if has_pseudonym => Err(Error::unsupported(
                "a bare DeviceRequest names no verifier, so it gets no pseudonym",
            )),
            (Protocol::Iso, None, Some(transcript)) => Ok(Session {
                audience: "the reader of this session".into(),
                origin: None,
                transcript: transcript.clone(),
                recipient: None,
            }),
            (Protocol::Iso, ..) => Err(Error::invalid_options(
                "a DeviceRequest without encryptionInfo takes no origin, and needs its session transcript",
            )),
            _ => {
                Err(Error::invalid_options("only a bare DeviceRequest takes a session transcript"))
            }
        }
    }

    fn openid_session(&self, origin: Option<String>) -> Result<Session, Error> {
        let Parameters { nonce, response_type, response_mode, client_metadata, .. } =
            &self.parameters;
        if let Some(other) = response_type.as_deref().filter(|&own| own != "vp_token") {
            return Err(Error::unsupported(format!(
                "the response_type {} is not supported",
                quote(other)
            )));
        }
        let nonce = nonce.as_deref().filter(|own| !own.is_empty());
        let nonce = cbor::text(nonce.ok_or_else(|| malformed("it has no nonce"))?);
        let mode = response_mode.as_deref().ok_or_else(|| malformed("it has no response_mode"))?;
        let recipient =
            mode.ends_with(".jwt").then(|| Recipient::of_metadata(client_metadata.as_deref()));
        let recipient = recipient.transpose()?;
        let thumbprint =
            recipient.as_ref().map_or(cbor::NULL.into(), |own| cbor::bytes(&own.thumbprint()));
        let (audience, transcript) = match (mode, &origin) {
            ("dc_api" | "dc_api.jwt", Some(origin)) => (
                format!("origin:{origin}"),
                transcript("OpenID4VPDCAPIHandover", &[cbor::text(origin), nonce, thumbprint]),
            ),
            ("dc_api" | "dc_api.jwt", None) => return Err(needs_origin()),
            ("direct_post" | "direct_post.jwt" | "fragment", None) => {
                let [client_id, uri, audience] = self.client(mode)?;
                let information = [cbor::text(&client_id), nonce, thumbprint, cbor::text(&uri)];
                (audience, transcript("OpenID4VPHandover", &information))
            }
            // The calling page would get a response that another verifier takes.
            ("direct_post" | "direct_post.jwt" | "fragment", Some(_)) => {
                return Err(Error::invalid_options(format!(
                    "an origin was given, but the response_mode {mode} is not the Digital Credentials API's"
                )));
            }
            _ => {
                return Err(Error::unsupported(format!(
                    "the response_mode {} is not supported",
                    quote(mode)
                )));
            }
        };
        Ok(Session { audience, origin, transcript, recipient })
    }

    /// The client's identifier, where the response goes, and the audience.
    fn client(&self, mode: &str) -> Result<[String; 3], Error> {
        let client_id = self.client_id().filter(|own| !own.is_empty());
        let client_id = client_id.ok_or_else(|| malformed("it has no client_id"))?;
        let Parameters { response_uri, redirect_uri, .. } = &self.parameters;
        let (wanted, other) = if mode == "fragment" {
            ("redirect_uri", response_uri)
        } else {
            ("response_uri", redirect_uri)
        };
        let uri = self.response_uri().filter(|_| other.is_none());
        let uri = uri
            .ok_or_else(|| malformed(format_args!("{mode} needs a {wanted}, and no other URI")))?;
        let site = secure_site(uri)?;
        let audience = match client_id.split_once(':') {
            Some(("origin", _)) => return Err(malformed("a client_id cannot begin with origin:")),
            Some(("redirect_uri", own)) if own != uri => {
                return Err(malformed(format_args!(
                    "its {wanted} is not the one in its client_id"
                )));
            }
            Some(("redirect_uri" | "x509_san_dns" | "x509_hash", _)) => client_id.to_owned(),
            // Anyone can state such an identifier, but only its owner gets what is sent to its site.
            _ => format!("{site} as {client_id}"),
        };
        Ok([client_id.into(), uri.into(), audience])
    }

    /// The request that a presentation for the query at `position` answers, if it reveals `paths`
    /// beside those of the query's parameters and is of one of `types`.
    pub(crate) fn statement(
        &self,
        session: &Session,
        position: usize,
        paths: &[Path],
        types: &[String],
    ) -> Result<Request, Error> {
        let query = &self.query.credentials[position];
        let (kind, system) = query.system()?;
        let transactions =
            Vec::from_iter(self.transactions.iter().map(|own| cbor::text(&own.encoded)));
        let [label, id, system] = [LABEL, &query.id, &system.id].map(cbor::text);
        let binding = cbor::array(&[
            label,
            cbor::bytes(&session.transcript),
            id,
            system,
            cbor::array(&transactions),
        ]);
        let mut request =
            query.request(&json::encode(Sha256::digest(binding)), &session.audience)?;
        for path in paths {
            if !request.revealed().contains(path) {
                request = request.reveal(path.clone());
            }
        }
        // ISO's message has no room for a transaction, so there the key signs the whole request.
        let authorises = self.transactions.iter().any(|own| own.credentials.contains(&position));
        Ok(match kind {
            Kind::Mdoc if query.is_holder_bound() && !authorises => {
                request.with_session_transcript(session.transcript.clone())
            }
            Kind::Jwt if !types.is_empty() => request.with_vct(types),
            _ => request,
        })
    }
}

fn transcript(label: &str, information: &[Vec<u8>]) -> Vec<u8> {
    let digest = Sha256::digest(cbor::array(information));
    let handover = cbor::array(&[cbor::text(label), cbor::bytes(&digest)]);
    cbor::array(&[cbor::NULL.into(), cbor::NULL.into(), handover])
}

fn needs_origin() -> Error {
    Error::invalid_options(
        "the request is for the Digital Credentials API, so it needs the calling page's origin",
    )
}

/// An origin as a browser writes it. An app's, such as `android:apk-key-hash:…`, stays as it is.
pub(crate) fn origin(text: &str) -> Result<String, Error> {
    let fault = || {
        Error::invalid_options(format!(
            "{} is no origin, such as https://shop.example",
            quote(text)
        ))
    };
    let uri = Uri::parse(text).map_err(|_| fault())?;
    match site(&uri) {
        Some(site)
            if matches!(uri.path().as_str(), "" | "/")
                && !uri.has_query()
                && !uri.has_fragment() =>
        {
            Ok(site)
        }
        None if !uri.has_authority() && uri.scheme().as_str() != "origin" => Ok(text.to_owned()),
        _ => Err(fault()),
    }
}

fn site(uri: &Uri<&str>) -> Option<String> {
    let authority = uri.authority().filter(|own| !own.has_userinfo() && !own.host().is_empty())?;
    let site = format!("{}://{}", uri.scheme(), authority.as_str()).to_ascii_lowercase();
    let default_port = if site.starts_with("https:") { ":443" } else { ":80" };
    Some(site.strip_suffix(default_port).unwrap_or(&site).to_owned())
}

/// The origin of `text`, which must be one that nobody on the way can read.
fn secure_site(text: &str) -> Result<String, Error> {
    let uri = Uri::parse(text).ok();
    let host = uri.as_ref().and_then(Uri::authority).map_or("", |own| own.host());
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    let is_local = host == "localhost" || address.is_ok_and(|own| own.is_loopback());
    let is_secure =
        |own: &String| own.starts_with("https:") || is_local && own.starts_with("http:");
    uri.as_ref().and_then(site).filter(is_secure).ok_or_else(|| {
        malformed(format_args!(
            "the response would go to {}, which is neither https nor local",
            quote(text)
        ))
    })
}
