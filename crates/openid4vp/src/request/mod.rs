//! What a verifier sends.
//!
//! | Module | Its job |
//! |---|---|
//! | `forms` | JSON, URLs and the wrappers of the Digital Credentials API |
//! | `signed` | Request objects, and the client that a signature vouches for |
//! | `iso` | A `DeviceRequest` |
//! | `transaction` | What the holder authorises by answering |

mod forms;
mod iso;
mod signed;
mod transaction;

use std::collections::BTreeMap;

use heirloom_core::Signer;
use heirloom_credentials::{Credential, Request, Trust, transport};
use serde_json::value::RawValue;

pub(crate) use self::forms::Parameters;
use self::signed::Seal;
pub(crate) use self::transaction::Transaction;
use crate::dcql::{Kind, Query};
use crate::json::{self, array, object, optional};
use crate::{CheckOptions, Error, MAX_PRESENTATIONS, cbor};

/// A verifier's request as it was read. Nothing in it has been verified.
#[derive(Clone, Debug)]
pub struct AuthorizationRequest {
    pub(crate) query: Query,
    pub(crate) parameters: Parameters,
    pub(crate) transactions: Vec<Transaction>,
    pub(crate) protocol: Protocol,
    seals: Vec<Seal>,
}

#[derive(Clone, Debug)]
pub(crate) enum Protocol {
    /// With the JSON of its parameters.
    OpenId(String),
    /// ISO/IEC 18013-7, Annex C, with its `encryptionInfo`.
    IsoApi(String),
    /// A bare `DeviceRequest`, whose session is the caller's.
    Iso,
}

impl AuthorizationRequest {
    /// The longest input that [`parse`](Self::parse) reads.
    pub const MAX_BYTES: usize = 256 * 1024;

    /// Reads JSON, a URL with its parameters inline, a signed request object, a request of the
    /// Digital Credentials API, an ISO `DeviceRequest`, or a bare DCQL query. Nothing is fetched.
    ///
    /// # Errors
    ///
    /// If it is malformed or over a limit. One for other formats or proof systems is read.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(Error::over_limit("the request is over the limit of 256 KiB"));
        }
        forms::read(bytes)
    }

    /// The verifier's identifier, as the request states it.
    pub fn client_id(&self) -> Option<&str> {
        self.parameters.client_id.as_deref()
    }

    /// Where the response goes, unless it goes back through the Digital Credentials API.
    pub fn response_uri(&self) -> Option<&str> {
        let Parameters { response_uri, redirect_uri, .. } = &self.parameters;
        let named = self.client_id().and_then(|own| own.strip_prefix("redirect_uri:"));
        let is_api =
            self.parameters.response_mode.as_deref().is_some_and(|own| own.starts_with("dc_api"));
        response_uri.as_deref().or(redirect_uri.as_deref()).or(named).filter(|_| !is_api)
    }

    /// Whether it has a signature, which a wallet needs [roots](crate::RespondOptions::verifier_roots) for.
    pub fn is_signed(&self) -> bool {
        !self.seals.is_empty()
    }

    /// The type of each entry of its `transaction_data`.
    pub fn transaction_types(&self) -> impl Iterator<Item = &str> {
        self.transactions.iter().map(|own| &own.kind[..])
    }

    /// The credentials in one of a wallet's files. Of a `DeviceResponse` with several documents,
    /// those are the ones whose types it asks for.
    ///
    /// # Errors
    ///
    /// As for [`Credential::parse`].
    pub fn credentials_in(&self, file: &[u8]) -> Result<Vec<Credential>, Error> {
        let mdocs =
            self.query.credentials.iter().filter(|own| matches!(own.system(), Ok((Kind::Mdoc, _))));
        let every = mdocs.fold(Request::untimed("", ""), |every, own| {
            every.with_credential(&own.id, |one| one.with_doc_type(own.types.concat()))
        });
        match Credential::parse_all_for(file, &every) {
            // The wallet's other files may have what is asked for.
            Err(error) if error.kind() == heirloom_core::ErrorKind::RequestNotMet => Ok(Vec::new()),
            outcome => outcome,
        }
    }

    /// Checks, before it is sent, that a wallet can answer it and that [`check`](crate::check) can take
    /// the answer.
    ///
    /// # Errors
    ///
    /// The first fault found.
    pub fn validate(&self, trust: &Trust, options: &CheckOptions) -> Result<(), Error> {
        self.session(&options.channel)?;
        let pinned =
            self.query.credentials.iter().filter_map(|own| own.parameter("capacity")?.as_i64());
        // An SD-JWT's disclosures can take as much again as its class.
        if let Some((_, most)) =
            pinned.max().zip(options.max_capacity).filter(|&(own, most)| 2 * own as usize >= most)
        {
            return Err(Error::over_limit(format!(
                "a query's capacity must be below half of the maximum capacity, which is {most}"
            )));
        }
        self.require_lists(trust)
    }

    pub(crate) fn require_lists(&self, trust: &Trust) -> Result<(), Error> {
        let heeds_lists = self.query.credentials.iter().any(|own| own.is_set("not_revoked"));
        match (transport::has_lists(trust), heeds_lists) {
            (true, false) => Err(Error::proof_rejected(
                "lists were given, but no query has not_revoked, so nothing is proved about them",
            )),
            (false, true) => Err(Error::invalid_options(
                "the request has not_revoked, so it needs the issuer's status list or CRL",
            )),
            _ => Ok(()),
        }
    }

    /// The request as an `openid4vp://` link, unsigned and with its parameters inline.
    ///
    /// # Errors
    ///
    /// If it is a `DeviceRequest`.
    pub fn to_url(&self) -> Result<String, Error> {
        let members: BTreeMap<String, &RawValue> = json::parse("the request", self.json()?)?;
        let members = members.iter().map(|(name, value)| (&name[..], value.get()));
        Ok(format!("openid4vp://?{}", json::to_form(members)))
    }

    /// The request as a signed request object. `chain` is `key`'s certificate in PEM, and any that
    /// lead from it to a root.
    ///
    /// # Errors
    ///
    /// If the key is not the certificate's or does not sign, or the request is a `DeviceRequest`.
    pub fn sign(&self, key: &dyn Signer, chain: &[u8]) -> Result<String, Error> {
        signed::write(self.json()?, key, chain)
    }

    /// The `x509_hash` client identifier of the first certificate in `chain`.
    ///
    /// # Errors
    ///
    /// If it has no certificate in PEM.
    pub fn client_id_of(chain: &[u8]) -> Result<String, Error> {
        Ok(signed::hash_identifier(&signed::certificates(chain)?[0]))
    }

    /// The `encryptionInfo` of an ISO/IEC 18013-7 request, for a fresh `nonce` of 16 bytes or more.
    pub fn encryption_info(key: &crate::DecryptionKey, nonce: &[u8]) -> String {
        let members = [("nonce", cbor::bytes(nonce)), ("recipientPublicKey", key.public_cose())];
        json::encode(cbor::array(&[cbor::text("dcapi"), cbor::map(&members)]))
    }

    /// What it asks for, as `heirloom inspect --json` prints it.
    pub fn summary(&self) -> String {
        let Parameters { nonce, response_mode, state, expected_origins, .. } = &self.parameters;
        let origins = expected_origins.iter().flatten().map(|own| json::string(own));
        let protocol =
            if matches!(self.protocol, Protocol::OpenId(_)) { "openid4vp" } else { "iso-mdoc" };
        let members = [
            ("protocol", json::string(protocol)),
            ("signed", self.is_signed().to_string()),
            ("client_id", optional(self.client_id())),
            ("nonce", optional(nonce.as_deref())),
            ("response_mode", optional(response_mode.as_deref())),
            ("response_uri", optional(self.response_uri())),
            ("state", optional(state.as_deref())),
            ("expected_origins", array(origins)),
            ("transaction_data", self.transactions_json()),
        ];
        object(members.into_iter().chain(self.query.summary()))
    }

    pub(crate) fn transactions_json(&self) -> String {
        array(self.transactions.iter().map(|own| own.content.to_string()))
    }

    fn json(&self) -> Result<&str, Error> {
        let Protocol::OpenId(json) = &self.protocol else {
            return Err(Error::unsupported("a DeviceRequest is no OpenID4VP request"));
        };
        Ok(json)
    }
}

pub(crate) fn require_few(presentations: usize) -> Result<(), Error> {
    heirloom_claims::limits::require_at_most(
        "the number of presentations",
        presentations,
        MAX_PRESENTATIONS,
    )
}
