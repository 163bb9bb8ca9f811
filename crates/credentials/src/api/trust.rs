//! Whether an issuer's key, on the terms of its file, vouches for what a presentation states.

use heirloom_core::key::{Purpose, Usage};
use heirloom_core::{Error, PublicKey, Time};

use super::Scheme;
use crate::{Format, Path, Predicate, Request, Summary};

fn is_issuer(path: &Path) -> bool {
    *path == "iss".into()
}

/// The `iss` that the request demands with `==`.
fn required_issuer(request: &Request) -> Option<&str> {
    request.conditions().iter().find_map(|condition| match condition.predicate() {
        Predicate::Equal(value) if is_issuer(condition.path()) => value.as_str(),
        _ => None,
    })
}

/// Whether the holder must show `iss`, for a verifier who has the same metadata to compare it with.
pub(super) fn must_show_issuer(key: &PublicKey, request: &Request) -> bool {
    key.names_issuer()
        && required_issuer(request).is_none()
        && !request.revealed().iter().any(is_issuer)
}

/// Whether the holder has shown `iss` after the claims that were asked for.
pub(super) fn shows_issuer(summary: &Summary, request: &Request) -> bool {
    matches!(summary.claims().get(request.revealed().len()..), Some([claim]) if is_issuer(claim.path()))
}

/// The key must be valid at each of `times`.
pub(super) fn require_vouches(
    key: &PublicKey,
    scheme: Scheme,
    request: &Request,
    summary: &Summary,
    times: &[Time],
) -> Result<(), Error> {
    let purpose = match summary.format() {
        Format::X509 => Purpose::Certificate,
        _ => Purpose::Statement,
    };
    let revealed = summary.claims().iter().find(|claim| is_issuer(claim.path()));
    let issuer = revealed.and_then(|claim| claim.value().as_str()).or(required_issuer(request));
    let usage = Usage::new(scheme.algorithm, scheme.salt_length).signing(purpose, times);
    key.require_allows(&usage.in_the_name_of(issuer)).map(drop).map_err(|it| it.about("the issuer"))
}
