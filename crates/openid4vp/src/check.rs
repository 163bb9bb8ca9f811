//! The verifier's side.

use heirloom_core::Time;
use heirloom_core::text::quote;
use heirloom_credentials::{Claims, Presentation, Request, Trust, check_with, transport};

use crate::dcql::Kind;
use crate::json::{self, array, object, string};
use crate::session::{Channel, Session};
use crate::token::Token;
use crate::{AuthorizationRequest, DecryptionKey, Error, Response};

/// Options for [`check`].
#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    pub(crate) channel: Channel,
    key: Option<DecryptionKey>,
    pub(crate) max_capacity: Option<usize>,
    each: heirloom_credentials::CheckOptions,
}

impl CheckOptions {
    /// For a response in the clear that came by `direct_post`, under the system's clock.
    pub fn new() -> Self {
        Self::default()
    }

    /// The origin of the verifier's own page, for a request over the Digital Credentials API.
    #[must_use]
    pub fn origin(mut self, origin: impl Into<String>) -> Self {
        self.channel.origin = Some(origin.into());
        self
    }

    /// The CBOR `SessionTranscript` of the session in which a bare `DeviceRequest` was sent.
    #[must_use]
    pub fn session_transcript(mut self, transcript: impl Into<Vec<u8>>) -> Self {
        self.channel.transcript = Some(transcript.into());
        self
    }

    /// Takes only a response that is encrypted to this key. Without one, pass what you decrypted.
    #[must_use]
    pub fn decryption_key(self, key: DecryptionKey) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Stands in for the clock, for archives and tests.
    #[must_use]
    pub fn now(self, time: impl Into<Option<Time>>) -> Self {
        Self { each: self.each.now(time), ..self }
    }

    /// As [`max_capacity`](heirloom_credentials::CheckOptions::max_capacity), for each presentation.
    #[must_use]
    pub fn max_capacity(self, bytes: impl Into<Option<usize>>) -> Self {
        Self { max_capacity: bytes.into(), ..self }
    }
}

/// What a valid response proved, in the order of the request's queries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verified(Vec<Answer>);

/// What one presentation of a valid response proved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// That of the query which it answers.
    pub id: String,
    /// A token's type, unless it is hidden among the query's.
    pub vct: Option<String>,
    /// As for a presentation alone.
    pub claims: Claims,
}

impl Verified {
    /// The presentations for the query with this `id`: none for one that was left out, and several
    /// only with `multiple`.
    pub fn get<'v>(&'v self, id: &'v str) -> impl Iterator<Item = &'v Claims> {
        self.0.iter().filter(move |own| own.id == id).map(|own| &own.claims)
    }

    /// Every presentation.
    pub fn answers(&self) -> &[Answer] {
        &self.0
    }

    /// What `heirloom openid4vp check --json` prints.
    pub fn to_json(&self) -> String {
        let one = |own: &Answer| match &own.vct {
            Some(vct) => json::with_member(&own.claims.to_json(), "vct", &string(vct)),
            None => own.claims.to_json(),
        };
        let queries = self.0.chunk_by(|left, right| left.id == right.id);
        let credentials = object(queries.map(|all| (&all[0].id[..], array(all.iter().map(one)))));
        object([("valid", true.to_string()), ("credentials", credentials)])
    }
}

/// Checks that `response` meets the whole of the verifier's own `request`, whose signature is not
/// looked at. The caller must take one response for a request, and never use its nonce again.
///
/// # Errors
///
/// A [rejection](Error::is_rejection) if the wallet declined, the query is not met, or a presentation
/// is not valid for this request and this time.
pub fn check(
    request: &AuthorizationRequest,
    response: &Response,
    trust: impl Into<Trust>,
    options: &CheckOptions,
) -> Result<Verified, Error> {
    let (trust, query) = (trust.into(), &request.query);
    let session = request.session(&options.channel)?;
    request.require_lists(&trust)?;
    let mut tokens = response.open(request, &session, options.key.as_ref())?;
    tokens.sort_by_key(|own| own.0);

    let count = |position| tokens.iter().filter(|own| own.0 == position).count();
    if let Some(set) = query.unmet(|position| count(position) > 0) {
        return Err(Error::request_not_met(format!(
            "the response does not answer {}",
            query.describe(set)
        )));
    }
    if tokens.is_empty() {
        return Err(Error::request_not_met("the response has no presentation"));
    }
    let mut stated = Vec::new();
    for (earlier, (position, token)) in tokens.iter().enumerate() {
        let own = &query.credentials[*position];
        let is_repeated = tokens[..earlier].iter().any(|other| other.1.proof == token.proof);
        if is_repeated || count(*position) > 1 && !own.is_multiple {
            let cause = "it has one presentation twice, or several without `multiple`";
            return Err(own.naming(Error::proof_rejected(cause)));
        }
        stated.push((
            own,
            statement(request, &session, *position, token).map_err(|error| own.naming(error))?,
        ));
    }

    let options = transport::sharing_lists(options.each.clone().max_capacity(options.max_capacity));
    let mut answers = Vec::new();
    for (own, (statement, presentation)) in stated {
        let claims = check_with(&trust, &statement, &presentation, &options)
            .map_err(|error| own.naming(error))?;
        let vct = statement.vct().filter(|all| all.len() == 1).map(<[String]>::concat);
        answers.push(Answer { id: own.id.clone(), vct, claims });
    }
    Ok(Verified(answers))
}

/// What the presentation in `token` must prove, for the token to be true and to meet its query.
fn statement(
    request: &AuthorizationRequest,
    session: &Session,
    position: usize,
    token: &Token,
) -> Result<(Request, Presentation), Error> {
    let query = &request.query.credentials[position];
    let (kind, system) = query.system()?;
    if token.system_id != system.id {
        return Err(Error::proof_rejected(format!(
            "the answer is from the proof system {}, not {}",
            quote(&token.system_id),
            quote(&system.id)
        )));
    }
    let types = match &token.credential_type {
        Some(own) if !query.types.contains(own) => {
            return Err(Error::request_not_met(format!(
                "the credential has another type, {}",
                quote(own)
            )));
        }
        Some(own) if kind == Kind::Jwt => std::slice::from_ref(own),
        _ => &query.types,
    };
    let presentation = Presentation::from_bytes(&token.proof)?;
    // The holder chose among sets of claims and elements, so its paths are taken if the query has them.
    let shown = presentation.unverified_claims();
    let paths =
        Vec::from_iter(shown.iter().filter(|own| query.admits(own)).map(|own| own.path().clone()));
    if !query.is_met_by(shown) {
        return Err(Error::request_not_met(
            "a claim that it asks for is missing, or has none of its `values`",
        ));
    }
    let statement = request.statement(session, position, &paths, types)?;
    statement.validate().map_err(|cause| Error::proof_rejected(cause.to_string()))?;
    token.require_as(&Token::of(query, &statement, &presentation)?)?;
    Ok((statement, presentation))
}
