//! OpenID4VP. A response is JSON.

use heirloom::openid4vp::{
    self, AuthorizationRequest, CheckOptions, DecryptionKey, RespondOptions, Response,
};
use zeroize::Zeroizing;

use crate::credentials::public_keys;
use crate::error::{guarded, read};
use crate::pending::{Pending, PendingPresentation};
use crate::{HeirloomError, Trust};

/// How a request travelled. One that came as a link has neither member.
#[cfg_attr(feature = "uniffi", derive(uniffi::Record))]
pub struct Session {
    /// That of the page which called the Digital Credentials API.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub origin: Option<String>,
    /// The CBOR `SessionTranscript` of a bare `DeviceRequest`.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub transcript: Option<Vec<u8>>,
}

/// What a wallet and its holder allow.
#[cfg_attr(feature = "uniffi", derive(uniffi::Record))]
pub struct Wallet {
    /// A file of root certificates. With it, only requests that are signed under them are answered.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub verifier_roots: Option<Vec<u8>>,
    /// The queries to answer even if they are optional, and to prefer to their alternatives.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub include: Vec<String>,
    /// The types of `transaction_data` that the wallet shows its holder. Any other is refused.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub transaction_types: Vec<String>,
    /// Answers a request for a pseudonym from a claim, which whoever guesses the claim can link.
    #[cfg_attr(feature = "uniffi", uniffi(default))]
    pub allow_linkable_pseudonym: bool,
}

/// Answers an authorization `request` from a wallet's `credentials`. `holder_keys` are private key files.
#[cfg_attr(feature = "uniffi", uniffi::export(default(holder_keys = [], session), default(wallet)))]
pub fn respond(
    credentials: Vec<Vec<u8>>,
    trust: Trust,
    request: Vec<u8>,
    holder_keys: Vec<Vec<u8>>,
    session: Session,
    wallet: Wallet,
) -> Result<Vec<u8>, HeirloomError> {
    let keys = Zeroizing::new(holder_keys);
    begin_response(credentials, trust, request, keys.to_vec(), session, wallet)?
        .finish(keys.to_vec())
}

/// The first half of `respond`. `holder_keys` may be public, and help to choose among credentials.
#[cfg_attr(feature = "uniffi", uniffi::export(default(holder_keys = [], session), default(wallet)))]
pub fn begin_response(
    credentials: Vec<Vec<u8>>,
    trust: Trust,
    request: Vec<u8>,
    holder_keys: Vec<Vec<u8>>,
    session: Session,
    wallet: Wallet,
) -> Result<PendingPresentation, HeirloomError> {
    let [credentials, keys] = [credentials, holder_keys].map(Zeroizing::new);
    guarded(|| {
        let ((trust, now), request, mut held) =
            (trust.read()?, AuthorizationRequest::parse(&request)?, Vec::new());
        for file in credentials.iter() {
            held.extend(read("the credential", file, |own| request.credentials_in(own))?);
        }
        let roots = wallet
            .verifier_roots
            .map(|own| read("the verifiers' roots", &own, heirloom::Trust::roots));
        let options = RespondOptions::new()
            .now(now)
            .allow_linkable_pseudonym(wallet.allow_linkable_pseudonym);
        let options = roots.transpose()?.into_iter().fold(options, RespondOptions::verifier_roots);
        let options = public_keys(&keys)?.iter().fold(options, RespondOptions::holder_key);
        let options = session.origin.into_iter().fold(options, RespondOptions::origin);
        let options =
            session.transcript.into_iter().fold(options, RespondOptions::session_transcript);
        let options = wallet.include.into_iter().fold(options, RespondOptions::include);
        let options =
            wallet.transaction_types.into_iter().fold(options, RespondOptions::transaction_type);
        let pending = openid4vp::begin_response(&request, &held, trust, &options)?;
        Ok(PendingPresentation::new(Pending::Response(pending.into())))
    })
}

/// Checks that a response meets the whole `request`, and returns what `heirloom openid4vp check --json`
/// prints. With a `decryption_key`, a private JWK, it must be encrypted.
#[cfg_attr(feature = "uniffi", uniffi::export(default(session), default(decryption_key = None, max_capacity)))]
pub fn check_response(
    response: Vec<u8>,
    trust: Trust,
    request: Vec<u8>,
    session: Session,
    decryption_key: Option<Vec<u8>>,
    max_capacity: Option<u32>,
) -> Result<String, HeirloomError> {
    let key = decryption_key.map(Zeroizing::new);
    guarded(|| {
        let ((trust, now), request) = (trust.read()?, AuthorizationRequest::parse(&request)?);
        let key = key.map(|own| DecryptionKey::parse(&own)).transpose()?;
        let options =
            CheckOptions::new().now(now).max_capacity(max_capacity.map(|bytes| bytes as usize));
        let options = key.into_iter().fold(options, CheckOptions::decryption_key);
        let options = session.origin.into_iter().fold(options, CheckOptions::origin);
        let options =
            session.transcript.into_iter().fold(options, CheckOptions::session_transcript);
        Ok(openid4vp::check(&request, &Response::parse(&response)?, trust, &options)?.to_json())
    })
}

/// What a request asks for, as JSON. Nothing in it has been verified.
#[cfg_attr(feature = "uniffi", uniffi::export)]
pub fn inspect_request(request: Vec<u8>) -> Result<String, HeirloomError> {
    guarded(|| Ok(AuthorizationRequest::parse(&request)?.summary()))
}

/// The response of a holder who will not or cannot meet `request`. It does not say which.
#[cfg_attr(feature = "uniffi", uniffi::export)]
pub fn decline(request: Vec<u8>) -> Result<Vec<u8>, HeirloomError> {
    guarded(|| Ok(Response::decline(&AuthorizationRequest::parse(&request)?).to_json().into()))
}

/// A response as the body to post to the `response_uri`, in `application/x-www-form-urlencoded`.
#[cfg_attr(feature = "uniffi", uniffi::export)]
pub fn response_form(response: Vec<u8>) -> Result<String, HeirloomError> {
    guarded(|| Ok(Response::parse(&response)?.to_form()))
}
