//! Whether an issuer's key, on the terms of its file, vouches for what a presentation states.

use heirloom_claims::limits::MAX_TEXT_BYTES;
use heirloom_core::key::{Terms, Usage};
use heirloom_core::{Algorithm, Error, PublicKey, Time};

use crate::{Claim, Format, Path, Predicate, Request};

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

/// Those that are asked for, then the issuer's name if a verifier with the same key file needs it to
/// compare with.
pub(crate) fn paths_to_reveal(key: &PublicKey, format: Format, request: &Request) -> Vec<Path> {
    let name = format.issuer_claim();
    let shows_issuer = key.names_issuer(format == Format::Dkim)
        && !request.hides_issuer()
        && known_text(&name, &[], request).is_none()
        && !request.revealed().contains(&name);
    request.revealed().iter().cloned().chain(shows_issuer.then_some(name)).collect()
}

/// Whether `claims` have paths that [`paths_to_reveal`] can give. A name that nobody asked for must be
/// short, since it is work for the verifier.
pub(crate) fn reveals_as_asked(claims: &[Claim], format: Format, request: &Request) -> bool {
    claims.split_at_checked(request.revealed().len()).is_some_and(|(asked, rest)| {
        asked.iter().map(Claim::path).eq(request.revealed())
            && rest.len() <= 1
            && rest.iter().all(|claim| {
                let name = claim.value().as_str();
                *claim.path() == format.issuer_claim()
                    && name.is_some_and(|name| name.len() <= MAX_TEXT_BYTES)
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
        let issuer = known_text(&self.format.issuer_claim(), self.claims, request);
        let usage = Usage::new(self.algorithm, self.salt_length)
            .needing_name(self.format.needs_named_issuer(request));
        usage.signing(self.format.purpose(request), self.times).in_the_name_of(issuer)
    }
}
