//! Whether an issuer's key, on the terms of its file, vouches for what a presentation states.

use heirloom_claims::limits::MAX_TEXT_BYTES;
use heirloom_core::key::{Terms, Usage};
use heirloom_core::{Algorithm, Error, PublicKey, Time};

use crate::{Claim, Format, Path, Predicate, Request};

fn is_issuer(path: &Path) -> bool {
    *path == "iss".into()
}

/// The text at `path` that `claims` reveal, or that the request demands with `==`.
pub(crate) fn known_text<'a>(
    path: &Path,
    claims: &'a [Claim],
    request: &'a Request,
) -> Option<&'a str> {
    let revealed =
        claims.iter().find(|claim| claim.path() == path).and_then(|claim| claim.value().as_str());
    let mut conditions =
        request.conditions().iter().filter(|own| own.path() == path && !own.ignores_case());
    revealed.or(conditions.find_map(|own| {
        if let Predicate::Equal(value) = own.predicate() { value.as_str() } else { None }
    }))
}

/// Those that are asked for, then `iss` if a verifier with the same metadata needs it to compare with.
pub(crate) fn paths_to_reveal(key: &PublicKey, request: &Request) -> Vec<Path> {
    let shows_issuer = key.names_issuer()
        && !request.hides_issuer()
        && known_text(&"iss".into(), &[], request).is_none()
        && !request.revealed().iter().any(is_issuer);
    request.revealed().iter().cloned().chain(shows_issuer.then(|| "iss".into())).collect()
}

/// Whether `claims` have paths that [`paths_to_reveal`] can give. An `iss` that nobody asked for
/// must be short, since it is work for the verifier.
pub(crate) fn reveals_as_asked(claims: &[Claim], request: &Request) -> bool {
    claims.split_at_checked(request.revealed().len()).is_some_and(|(asked, rest)| {
        asked.iter().map(Claim::path).eq(request.revealed())
            && rest.len() <= 1
            && rest.iter().all(|claim| {
                let name = claim.value().as_str();
                is_issuer(claim.path()) && name.is_some_and(|name| name.len() <= MAX_TEXT_BYTES)
            })
    })
}

/// One use of an issuer's key.
pub(crate) struct Vouched<'a> {
    pub(crate) format: Format,
    pub(crate) algorithm: Algorithm,
    /// That of a PSS salt, or the least that it can be.
    pub(crate) salt_length: Option<usize>,
    pub(crate) claims: &'a [Claim],
    /// The key must be valid at each.
    pub(crate) times: &'a [Time],
}

impl Vouched<'_> {
    /// The most lenient terms on which `key` allows it.
    pub(crate) fn by(&self, key: &PublicKey, request: &Request) -> Result<Terms, Error> {
        key.require_allows(&self.usage(request)).map_err(|it| it.about("the issuer"))
    }

    pub(crate) fn on(&self, terms: &Terms, request: &Request) -> Result<(), Error> {
        let Some(reason) = terms.objection(&self.usage(request)) else { return Ok(()) };
        Err(Error::signature_rejected(format!("the issuer: the key does not count: {reason}")))
    }

    fn usage<'a>(&'a self, request: &'a Request) -> Usage<'a> {
        let issuer = known_text(&"iss".into(), self.claims, request);
        let usage = Usage::new(self.algorithm, self.salt_length);
        usage.signing(self.format.purpose(), self.times).in_the_name_of(issuer)
    }
}
