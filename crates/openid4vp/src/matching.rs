//! Which of a wallet's credentials answer which queries, and with which claims.

use std::collections::BTreeSet;

use heirloom_claims::Path;
use heirloom_core::{ErrorKind, PublicKey};
use heirloom_credentials::{
    Credential, PendingPresentation, PresentOptions, Request, Trust, begin_presentation, transport,
};

use crate::dcql::{CredentialQuery, Kind, Set};
use crate::session::Session;
use crate::{AuthorizationRequest, Error};

/// The queries to answer: an option of each required set, and of each that has an `included` query.
pub(crate) fn choose(
    request: &AuthorizationRequest,
    found: &[Result<Vec<Part>, Error>],
    included: &[usize],
) -> Result<BTreeSet<usize>, Error> {
    let is_wanted = |option: &&Vec<usize>| option.iter().any(|own| included.contains(own));
    let why_not = |positions: Vec<usize>| {
        let faults =
            BTreeSet::from_iter(positions).into_iter().filter_map(|own| found[own].as_ref().err());
        // An alternative in another format is no reason to call the whole request unsupported.
        let mut faults = Vec::from_iter(faults.cloned());
        faults.sort_by_key(|own| own.kind() == ErrorKind::Unsupported);
        faults.into_iter().take(4).reduce(Error::noting)
    };
    let mut chosen = BTreeSet::new();
    for Set { options, is_required } in &request.query.sets {
        let mut possible = options.iter().filter(|own| own.iter().all(|&it| found[it].is_ok()));
        let is_free = |option: &&Vec<usize>| option.iter().all(|own| chosen.contains(own));
        let preferred = possible.clone().find(is_wanted).or(possible.clone().find(is_free));
        match preferred.or(possible.next().filter(|_| *is_required)) {
            Some(option) => chosen.extend(option),
            None => why_not(options.concat()).filter(|_| *is_required).map_or(Ok(()), Err)?,
        }
    }
    if let Some(fault) = why_not(included.to_vec()) {
        return Err(fault);
    }
    if chosen.is_empty() {
        return Err(Error::request_not_met(
            "every query is optional, so the holder must include one",
        ));
    }
    Ok(chosen)
}

pub(crate) struct Wallet<'a> {
    pub(crate) request: &'a AuthorizationRequest,
    pub(crate) session: &'a Session,
    pub(crate) credentials: &'a [Credential],
    pub(crate) trust: &'a Trust,
    pub(crate) presenting: PresentOptions,
    pub(crate) keys: &'a [PublicKey],
}

/// One presentation of a response.
pub(crate) struct Part {
    pub(crate) position: usize,
    pub(crate) statement: Request,
    pub(crate) pending: PendingPresentation,
}

impl Wallet<'_> {
    /// How the query at `position` would be answered, which is with one presentation at least.
    pub(crate) fn matches(&self, position: usize) -> Result<Vec<Part>, Error> {
        let query = &self.request.query.credentials[position];
        let format =
            query.request("nonce", "audience").map_err(|error| query.naming(error))?.format();
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        let numbered = self.credentials.iter().zip(1..);
        for (credential, number) in numbered.filter(|own| Some(own.0.format()) == format) {
            match self.answer(position, credential) {
                Ok(part) => found.push((credential, part)),
                Err(fault) if self.credentials.len() == 1 => faults.push(fault),
                Err(fault) => faults.push(fault.about(format_args!("credential {number}"))),
            }
        }
        prefer(&mut found, |(_, own)| {
            own.pending.holder_key().is_none_or(|key| self.keys.contains(key))
        });
        // A hint that is no more than a preference cannot be used to test for a hidden issuer.
        let is_hinted = |credential| {
            transport::authorities(credential).iter().any(|own| query.authorities.contains(own))
        };
        prefer(&mut found, |(credential, _)| {
            !query.authorities.is_empty() && is_hinted(credential)
        });
        found.truncate(if query.is_multiple { usize::MAX } else { 1 });
        if !found.is_empty() {
            return Ok(found.into_iter().map(|(_, part)| part).collect());
        }
        faults.sort_by_key(Error::is_rejection);
        let none = || {
            let format = format.map(|own| own.to_string()).unwrap_or_default();
            Error::request_not_met(format!("no credential has the format {format}"))
        };
        Err(query.naming(faults.into_iter().take(4).reduce(Error::noting).unwrap_or_else(none)))
    }

    /// With the first of the query's sets of claims that `credential` can prove.
    fn answer(&self, position: usize, credential: &Credential) -> Result<Part, Error> {
        let query = &self.request.query.credentials[position];
        let types = shown_types(query, credential)?;
        let selected = Vec::from_iter(query.claims.iter().map(|own| own.select(credential)));
        let begin = |paths: &[Path]| {
            let statement = self.request.statement(self.session, position, paths, &types)?;
            let pending = begin_presentation(credential, self.trust, &statement, &self.presenting)?;
            Ok(Part { position, statement, pending })
        };
        let mut attempts = query.claim_sets.iter().map(|set| {
            let paths = set
                .iter()
                .map(|&own| selected[own].clone())
                .collect::<Result<Vec<_>, _>>()?
                .concat();
            let part = begin(&paths)?;
            // An `iss` that the issuer's key demands counts as asked for if any set has it.
            let shown = part.pending.disclosure().claims;
            match shown.get(part.statement.revealed().len()).filter(|own| query.admits(own)) {
                Some(issuer) => begin(&[paths, vec![issuer.path().clone()]].concat()),
                None => Ok(part),
            }
        });
        let first =
            attempts.next().unwrap_or_else(|| Err(Error::bug("a query has no set of claims")));
        first.or_else(|fault| attempts.find(Result::is_ok).unwrap_or(Err(fault)))
    }
}

/// The types that a token is proved to have one of: its own, unless that would betray a hidden issuer.
fn shown_types(query: &CredentialQuery, credential: &Credential) -> Result<Vec<String>, Error> {
    if query.system()?.0 == Kind::Mdoc || query.types.is_empty() {
        return Ok(Vec::new());
    }
    let own = transport::claim(credential, &"vct".into())?;
    match query.types.iter().find(|name| own.as_str() == Some(name)) {
        Some(_) if query.is_set("hide_issuer") => Ok(query.types.clone()),
        Some(name) => Ok(vec![name.clone()]),
        None => Err(Error::request_not_met("the credential's vct is not among the vct_values")),
    }
}

fn prefer<T>(all: &mut Vec<T>, is_better: impl Fn(&T) -> bool) {
    if all.iter().any(&is_better) {
        all.retain(is_better);
    }
}
