//! Making a request, and judging its one response.

use std::time::Instant;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom_core::{Error, ErrorKind, PrivateKey, Time};
use heirloom_openid4vp::{AuthorizationRequest, CheckOptions, DecryptionKey, Response, check};
use qrcode::render::svg;
use qrcode::{EcLevel, QrCode};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::lists::Lists;
use crate::refusal::Refusal;
use crate::store::{Entry, Store};
use crate::workers::Room;
use crate::{Config, system};

const DEFAULT_SECONDS: u32 = 5 * 60;
const MAX_SECONDS: u32 = 60 * 60;
/// The most that a circuit hashes if two are to be built at once.
const SMALL_CAPACITY: usize = 10 * 1024;
const CACHE_BYTES: u64 = 96 << 20;
/// What a request object is addressed to, where the wallet is not known.
const ANY_WALLET: &str = "https://self-issued.me/v2";

pub(crate) struct Verifier {
    store: Store,
    pub(crate) lists: Lists,
    pub(crate) url: String,
    client_id: String,
    signer: Option<(PrivateKey, Vec<u8>)>,
    max_capacity: usize,
    /// How many seconds its clock is ahead of the system's.
    offset: i64,
}

/// What the relying party asks for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a dcql_query")]
struct Order {
    dcql_query: Box<RawValue>,
    transaction_data: Option<Vec<String>>,
    #[serde(default)]
    response_mode: Mode,
    expires_in: Option<u32>,
    keep_for: Option<u32>,
    redirect_uri: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq, Serialize)]
enum Mode {
    #[serde(rename = "direct_post")]
    Plain,
    #[default]
    #[serde(rename = "direct_post.jwt")]
    Encrypted,
}

#[derive(Serialize)]
struct Parameters<'a> {
    response_type: &'a str,
    client_id: &'a str,
    response_mode: Mode,
    response_uri: String,
    nonce: String,
    state: &'a str,
    dcql_query: &'a RawValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    transaction_data: Option<&'a [String]>,
    client_metadata: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    aud: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exp: Option<i64>,
}

/// What the relying party shows to read a result.
pub(crate) struct Claimant {
    pub(crate) id: String,
    pub(crate) secret: String,
    pub(crate) response_code: String,
}

impl Verifier {
    pub(crate) fn new(config: &mut Config, url: String) -> Result<Self, Error> {
        let client_id = match &config.signer {
            Some((_, chain)) => AuthorizationRequest::client_id_of(chain)?,
            None => format!("redirect_uri:{url}/response"),
        };
        heirloom_credentials::transport::set_cache_budget(CACHE_BYTES);
        let system_now = Time::now()?;
        let verifier = Self {
            lists: Lists::new(config.trust.clone(), config.lists.clone(), config.refresh)?,
            store: Store::open(config.data.as_deref())?,
            offset: seconds(config.now.unwrap_or(system_now)) - seconds(system_now),
            signer: config.signer.take(),
            max_capacity: config.max_capacity,
            client_id,
            url,
        };
        verifier.rehearse().and_then(|()| verifier.sweep()).map(|()| verifier)
    }

    /// Finds at the start a URL or a key that would spoil every request.
    fn rehearse(&self) -> Result<(), Error> {
        let meta = json!({"doctype_value": "any", "zk_system_type": [{"system": heirloom_openid4vp::SYSTEM}]});
        let request = json!({
            "client_id": self.client_id,
            "response_mode": "direct_post",
            "response_uri": format!("{}/response", self.url),
            "nonce": "any",
            "dcql_query": {"credentials": [{"id": "any", "format": "mso_mdoc_zk", "meta": meta}]},
        });
        let request = AuthorizationRequest::parse(request.to_string().as_bytes())?;
        request.validate(&[][..].into(), &CheckOptions::new()).map_err(|_| {
            Error::invalid_options("wallets answer only to an https URL or a local one, so the server needs such a public URL")
        })?;
        self.signer.iter().try_for_each(|(key, chain)| request.sign(key, chain).map(drop))
    }

    pub(crate) fn now(&self) -> Result<Time, Error> {
        Time::from_unix(Time::now()?.unix().saturating_add_signed(self.offset))
    }

    pub(crate) fn sweep(&self) -> Result<(), Error> {
        self.store.sweep(seconds(self.now()?))
    }

    pub(crate) fn health(&self) -> Result<(), Error> {
        self.lists.trust().and(self.store.get("", 0)).map(drop)
    }

    pub(crate) fn create(&self, order: &[u8]) -> Result<Value, Refusal> {
        let order: Order =
            serde_json::from_slice(order).map_err(|cause| Refusal::invalid(cause.to_string()))?;
        let [expires_in, keep_for] =
            [order.expires_in, order.keep_for].map(|own| own.unwrap_or(DEFAULT_SECONDS));
        if ![expires_in, keep_for].iter().all(|own| (1..=MAX_SECONDS).contains(own)) {
            return Err(Refusal::invalid(format!(
                "expires_in and keep_for are from 1 to {MAX_SECONDS} seconds"
            )));
        }
        let is_page = |own: &str| {
            (own.starts_with("https://") || crate::routes::is_local(own)) && !own.contains('#')
        };
        if !order.redirect_uri.as_deref().is_none_or(is_page) {
            return Err(Refusal::invalid("a redirect_uri is https or local, and has no fragment"));
        }
        let (id, secret) = (random::<16>()?, random::<32>()?);
        let expires_at = seconds(self.now()?) + i64::from(expires_in);
        let key =
            (order.response_mode == Mode::Encrypted).then(DecryptionKey::generate).transpose()?;
        let jwk = key.as_ref().map(|own| serde_json::from_str::<Value>(&own.public_jwk(&id)));
        let mut client_metadata =
            json!({"vp_formats_supported": {"mso_mdoc_zk": {}, "zk-jwt": {}}});
        if let Some(jwk) = jwk.transpose().map_err(system)? {
            client_metadata["jwks"] = json!({"keys": [jwk]});
        }
        let parameters = Parameters {
            response_type: "vp_token",
            client_id: &self.client_id,
            response_mode: order.response_mode,
            response_uri: format!("{}/response", self.url),
            nonce: random::<24>()?,
            state: &id,
            dcql_query: &order.dcql_query,
            transaction_data: order.transaction_data.as_deref(),
            client_metadata,
            aud: self.signer.as_ref().and(Some(ANY_WALLET)),
            exp: self.signer.as_ref().and(Some(expires_at)),
        };
        let text = serde_json::to_string(&parameters).map_err(system)?;
        let request = AuthorizationRequest::parse(text.as_bytes())?;
        request
            .validate(&self.lists.trust()?, &CheckOptions::new().max_capacity(self.max_capacity))?;
        let link = self.link(&id, &request)?;
        let entry = Entry {
            secret_digest: digest(&secret),
            expires_at,
            keep_for,
            redirect_uri: order.redirect_uri,
            request: Some(text),
            decryption_key: key.map(|own| own.private_jwk()),
            code_digest: None,
            result: None,
        };
        self.store.insert(&id, &entry)?;
        let code = QrCode::with_error_correction_level(&link, EcLevel::L).ok();
        let qr_code =
            code.map(|own| own.render::<svg::Color<'_>>().module_dimensions(4, 4).build());
        Ok(
            json!({"id": id, "secret": secret, "link": link, "qr_code": qr_code, "expires_at": written(expires_at)?}),
        )
    }

    fn link(&self, id: &str, request: &AuthorizationRequest) -> Result<String, Error> {
        if self.signer.is_none() {
            return request.to_url();
        }
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("client_id", &self.client_id);
        query.append_pair("request_uri", &format!("{}/request-objects/{id}", self.url));
        Ok(format!("openid4vp://?{}", query.finish()))
    }

    pub(crate) fn request_object(&self, id: &str) -> Result<String, Refusal> {
        let (key, chain) = self.signer.as_ref().ok_or_else(Refusal::unknown)?;
        Ok(self.open(id)?.1.sign(key, chain)?)
    }

    /// A request that still waits for its response.
    pub(crate) fn open(&self, id: &str) -> Result<(Entry, AuthorizationRequest), Refusal> {
        let entry = self.store.get(id, seconds(self.now()?))?.ok_or_else(Refusal::unknown)?;
        let request = entry.request.as_deref().ok_or_else(Refusal::answered)?;
        AuthorizationRequest::parse(request.as_bytes())
            .map(|request| (entry, request))
            .map_err(Refusal::from)
    }

    /// Checks a response of so many `bytes`, keeps the verdict, and returns what the wallet is told.
    pub(crate) fn judge(
        &self,
        id: &str,
        response: &Response,
        bytes: usize,
        room: &Room,
    ) -> Result<Value, Refusal> {
        let ((entry, request), trust, started) =
            (self.open(id)?, self.lists.trust()?, Instant::now());
        let key = entry
            .decryption_key
            .as_ref()
            .map(|own| DecryptionKey::parse(own.as_bytes()))
            .transpose()?;
        let options = key
            .iter()
            .cloned()
            .fold(CheckOptions::new().now(self.now()?), CheckOptions::decryption_key);
        let within = |most| check(&request, response, &trust, &options.clone().max_capacity(most));
        // A circuit over the bound is refused before it is built.
        let verdict = match room.shared(|| within(SMALL_CAPACITY.min(self.max_capacity))) {
            Err(error) if error.kind() == ErrorKind::OverLimit => {
                room.whole(|| within(self.max_capacity))
            }
            verdict => verdict,
        };
        let is_declined = verdict.is_err() && response.is_declined(key.as_ref());
        let (status, members) = match &verdict {
            Ok(verified) => ("verified", verified.to_json()),
            // Our fault is no verdict, so the wallet may try again.
            Err(error) if error.kind() == ErrorKind::Internal => return Err(error.clone().into()),
            Err(error) => (
                if is_declined { "declined" } else { "rejected" },
                json!({"valid": false, "error": error.to_string()}).to_string(),
            ),
        };
        // The claims stay text, so that their numbers keep their digits.
        let took = started.elapsed().as_millis();
        let result = format!(
            r#"{{"status":"{status}","check_ms":{took},"response_bytes":{bytes},{}"#,
            &members[1..]
        );
        let code = entry
            .redirect_uri
            .as_ref()
            .filter(|_| verdict.is_ok())
            .map(|_| random::<16>())
            .transpose()?;
        if !self.store.settle(id, seconds(self.now()?), &result, code.as_deref().map(digest))? {
            return Err(self.open(id).err().unwrap_or_else(Refusal::answered));
        }
        match (verdict, entry.redirect_uri.zip(code)) {
            (Err(error), _) if !is_declined => Err(error.into()),
            (_, Some((uri, code))) => {
                Ok(json!({"redirect_uri": format!("{uri}#response_code={code}")}))
            }
            _ => Ok(json!({})),
        }
    }

    pub(crate) fn result(&self, claimant: &Claimant) -> Result<String, Refusal> {
        let entry = self.owned(claimant)?;
        let status = match entry.result {
            // Only the browser that the wallet came back to has the code.
            Some(_)
                if entry.code_digest.is_some_and(|own| own != digest(&claimant.response_code)) =>
            {
                "answered"
            }
            Some(result) => return Ok(result),
            None => "pending",
        };
        Ok(json!({"status": status, "valid": false, "expires_at": written(entry.expires_at)?})
            .to_string())
    }

    pub(crate) fn remove(&self, claimant: &Claimant) -> Result<(), Refusal> {
        self.owned(claimant)?;
        Ok(self.store.remove(&claimant.id)?)
    }

    fn owned(&self, Claimant { id, secret, .. }: &Claimant) -> Result<Entry, Refusal> {
        let entry = self.store.get(id, seconds(self.now()?))?;
        entry.filter(|own| own.secret_digest == digest(secret)).ok_or_else(Refusal::unknown)
    }
}

/// Secrets are kept and compared as this, so neither the file nor the time gives one away.
pub(crate) fn digest(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}

fn random<const BYTES: usize>() -> Result<String, Error> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map(|()| URL_SAFE_NO_PAD.encode(bytes)).map_err(system)
}

fn seconds(time: Time) -> i64 {
    time.unix().cast_signed()
}

fn written(seconds: i64) -> Result<String, Error> {
    Ok(Time::from_unix(seconds.unsigned_abs())?.to_string())
}
