//! The wallet's side: from a request to its response.

use std::fmt;

use heirloom_claims::limits::require_at_most;
use heirloom_core::text::quote;
use heirloom_core::{PublicKey, Signer, Time};
use heirloom_credentials::{Credential, PendingPresentation, PresentOptions, Trust};

use crate::dcql::CredentialQuery;
use crate::json::{self, array, object, optional, string};
use crate::matching::{Part, Wallet, choose};
use crate::request::require_few;
use crate::session::{Channel, Session};
use crate::token::Token;
use crate::{AuthorizationRequest, Error, Response};

const MAX_CREDENTIALS: usize = 64;

/// Options for [`respond`].
#[derive(Clone, Debug, Default)]
pub struct RespondOptions {
    channel: Channel,
    verifier_roots: Option<Trust>,
    now: Option<Time>,
    holder_keys: Vec<PublicKey>,
    included: Vec<String>,
    transaction_types: Vec<String>,
    allows_linkable_pseudonym: bool,
}

impl RespondOptions {
    /// For an unsigned request that came as a link, under the system's clock.
    pub fn new() -> Self {
        Self::default()
    }

    /// The origin of the page that called the Digital Credentials API, as the platform reports it.
    #[must_use]
    pub fn origin(mut self, origin: impl Into<String>) -> Self {
        self.channel.origin = Some(origin.into());
        self
    }

    /// The CBOR `SessionTranscript` of the session in which a bare `DeviceRequest` came.
    #[must_use]
    pub fn session_transcript(mut self, transcript: impl Into<Vec<u8>>) -> Self {
        self.channel.transcript = Some(transcript.into());
        self
    }

    /// Answers only a request that is signed under one of these [roots](Trust::roots).
    #[must_use]
    pub fn verifier_roots(self, roots: Trust) -> Self {
        Self { verifier_roots: Some(roots), ..self }
    }

    /// As [`PresentOptions::now`].
    #[must_use]
    pub fn now(self, time: impl Into<Option<Time>>) -> Self {
        Self { now: time.into(), ..self }
    }

    /// Adds a key that the holder has. Credentials that are bound to such a key are preferred.
    #[must_use]
    pub fn holder_key(mut self, key: &PublicKey) -> Self {
        self.holder_keys.push(key.clone());
        self
    }

    /// Answers the credential query with this `id` even if it is optional, and prefers it to its
    /// alternatives.
    #[must_use]
    pub fn include(mut self, id: impl Into<String>) -> Self {
        self.included.push(id.into());
        self
    }

    /// Adds a type of `transaction_data` that the wallet shows its holder. Any other is refused.
    #[must_use]
    pub fn transaction_type(mut self, name: impl Into<String>) -> Self {
        self.transaction_types.push(name.into());
        self
    }

    /// As [`PresentOptions::allow_linkable_pseudonym`].
    #[must_use]
    pub fn allow_linkable_pseudonym(self, is_allowed: bool) -> Self {
        Self { allows_linkable_pseudonym: is_allowed, ..self }
    }
}

/// Answers `request` from a wallet's `credentials`, with the least that meets its query. Of several
/// that would do, the first is taken. `holders` are the keys that they are bound to.
///
/// ```
/// # use heirloom::{openid4vp::*, Credential, PrivateKey, PublicKey};
/// # let read = |name| std::fs::read(format!("../../examples/sample/{name}"));
/// let request = AuthorizationRequest::parse(&read("authorization-request.json")?)?;
/// let issuer = PublicKey::parse(&read("licence-issuer.pem")?)?;
///
/// let licence = Credential::parse(&read("licence.mdoc")?)?;
/// let key = PrivateKey::parse(&read("holder.pem")?)?;
/// let body = respond(&request, &licence, &issuer, &[&key], &RespondOptions::new())?.to_form();
///
/// let verified = check(&request, &Response::parse(body.as_bytes())?, &issuer, &CheckOptions::new())?;
/// assert_eq!(verified.get("licence").count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// A [rejection](Error::is_rejection) if the credentials do not meet the query, or the request's
/// signature does not count. [`Unsupported`](heirloom_core::ErrorKind::Unsupported) if it needs another format or
/// proof system. An error says what the wallet lacks, so tell the verifier only `access_denied`.
pub fn respond(
    request: &AuthorizationRequest,
    credentials: &(impl AsRef<[Credential]> + ?Sized),
    trust: impl Into<Trust>,
    holders: &[&dyn Signer],
    options: &RespondOptions,
) -> Result<Response, Error> {
    let options = holders.iter().fold(options.clone(), |it, own| it.holder_key(own.public_key()));
    begin_response(request, credentials, trust, &options)?.finish_with(holders)
}

/// The first half of [`respond`], for a consent screen or for keys that sign asynchronously.
///
/// # Errors
///
/// As for `respond`, but for those about the holder's signatures.
pub fn begin_response(
    request: &AuthorizationRequest,
    credentials: &(impl AsRef<[Credential]> + ?Sized),
    trust: impl Into<Trust>,
    options: &RespondOptions,
) -> Result<PendingResponse, Error> {
    begin(request, credentials.as_ref(), &trust.into(), options)
}

fn begin(
    request: &AuthorizationRequest,
    credentials: &[Credential],
    trust: &Trust,
    options: &RespondOptions,
) -> Result<PendingResponse, Error> {
    require_at_most("the number of credentials", credentials.len(), MAX_CREDENTIALS)?;
    let (session, now) =
        (request.session(&options.channel)?, options.now.map_or_else(Time::now, Ok)?);
    let verifier =
        request.authenticate(options.verifier_roots.as_ref(), session.origin.as_deref(), now)?;
    let is_known = |kind: &&str| options.transaction_types.iter().any(|own| own == kind);
    if let Some(other) = request.transaction_types().find(|kind| !is_known(kind)) {
        return Err(Error::unsupported(format!(
            "the request has transaction_data of the type {}, which the wallet does not list as one that it shows",
            quote(other)
        )));
    }
    let unknown = |id| Error::invalid_options(format!("the request has no query {}", quote(id)));
    let included =
        options.included.iter().map(|id| request.query.position(id).ok_or_else(|| unknown(id)));
    let included = included.collect::<Result<Vec<_>, _>>()?;

    let presenting =
        options.holder_keys.iter().fold(PresentOptions::new(), PresentOptions::holder_key);
    let presenting =
        presenting.now(now).allow_linkable_pseudonym(options.allows_linkable_pseudonym);
    let wallet = Wallet {
        request,
        session: &session,
        credentials,
        trust,
        presenting,
        keys: &options.holder_keys,
    };
    let found = Vec::from_iter((0..request.query.credentials.len()).map(|own| wallet.matches(own)));
    let (chosen, mut implications) = choose(request, &found, &included)?;
    let found = found.into_iter().enumerate().filter(|(position, _)| chosen.contains(position));
    let parts = Vec::from_iter(found.flat_map(|(_, own)| own).flatten());
    require_few(parts.len())?;
    implications.extend(parts.iter().flat_map(|own| own.passed_over.clone()));
    Ok(PendingResponse {
        verifier: verifier.map(str::to_owned),
        request: request.clone(),
        session,
        parts,
        implications,
    })
}

/// A response that waits for consent and for its holder's signatures. It is as secret as the credentials.
pub struct PendingResponse {
    request: AuthorizationRequest,
    session: Session,
    verifier: Option<String>,
    parts: Vec<Part>,
    implications: Vec<String>,
}

impl PendingResponse {
    /// Whom it is bound to: the origin, or the client that the request's signature or URI vouches for.
    pub fn audience(&self) -> &str {
        &self.session.audience
    }

    /// The client that signed the request, under the wallet's roots.
    pub fn verifier(&self) -> Option<&str> {
        self.verifier.as_deref()
    }

    /// Where to post it, unless it goes back through the Digital Credentials API.
    pub fn response_uri(&self) -> Option<&str> {
        self.request.response_uri()
    }

    /// What the holder authorises by sending it: each entry of `transaction_data`, decoded.
    pub fn transactions(&self) -> impl Iterator<Item = &heirloom_claims::Value> {
        self.request.transactions.iter().map(|own| &own.content)
    }

    /// What a verifier can infer from the answer not being the one that it preferred, a printable
    /// line each.
    pub fn implications(&self) -> &[String] {
        &self.implications
    }

    /// The revealed claims that the verifier says it will keep, for the query with this `id`.
    pub fn retained(&self, id: &str) -> impl Iterator<Item = &heirloom_claims::Path> {
        let query = self.request.query.position(id).map(|own| &self.request.query.credentials[own]);
        let claims = query.into_iter().flat_map(|own| &own.claims);
        claims.filter(|own| own.intent_to_retain == Some(true)).map(|own| &own.path)
    }

    /// Each presentation, with the `id` of the query that it answers.
    pub fn presentations(&self) -> impl Iterator<Item = (&str, &PendingPresentation)> {
        self.parts
            .iter()
            .map(|own| (&self.request.query.credentials[own.position].id[..], &own.pending))
    }

    /// The next presentation whose holder's key must sign.
    pub fn next_to_sign(&mut self) -> Option<&mut PendingPresentation> {
        self.parts.iter_mut().map(|own| &mut own.pending).find(|own| own.holder_key().is_some())
    }

    /// All that it will show and authorise, as `heirloom openid4vp respond --json` prints it.
    pub fn disclosure(&self) -> String {
        let queries =
            self.parts.chunk_by(|left, right| left.position == right.position).map(|parts| {
                let query = &self.request.query.credentials[parts[0].position];
                let retained =
                    array(self.retained(&query.id).map(|own| own.to_value().to_string()));
                let shown = |own: &Part| {
                    json::with_member(
                        &own.pending.disclosure().to_json(),
                        "intent_to_retain",
                        &retained,
                    )
                };
                (&query.id[..], array(parts.iter().map(shown)))
            });
        object([
            ("audience", string(self.audience())),
            ("verifier", optional(self.verifier())),
            ("response_uri", optional(self.request.response_uri())),
            ("encrypted", self.session.recipient.is_some().to_string()),
            ("transaction_data", self.request.transactions_json()),
            ("implies", array(self.implications.iter().map(|own| string(own)))),
            ("credentials", object(queries)),
        ])
    }

    /// Has `holders` give the signatures that are missing, makes the proofs, and encrypts them if the
    /// request says so.
    ///
    /// # Errors
    ///
    /// As for [`PendingPresentation::finish_with`].
    pub fn finish_with(self, holders: &[&dyn Signer]) -> Result<Response, Error> {
        let prove = |Part { position, statement, pending, .. }| {
            let query: &CredentialQuery = &self.request.query.credentials[position];
            let presentation = pending.finish_with(holders).map_err(|error| query.naming(error))?;
            Ok((query, Token::of(query, &statement, &presentation)?))
        };
        let tokens = self.parts.into_iter().map(prove).collect::<Result<Vec<_>, Error>>()?;
        Response::of(&self.request, &self.session, &tokens)
    }
}

impl fmt::Debug for PendingResponse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingResponse").finish_non_exhaustive()
    }
}
