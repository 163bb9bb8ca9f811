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

/// The queries to answer: the `included` ones, and an option of each set that is required or has one of
/// those. With them comes why each option before a chosen one was passed over.
pub(crate) fn choose(
    request: &AuthorizationRequest,
    found: &[Result<Vec<Part>, Error>],
    included: &[usize],
) -> Result<(BTreeSet<usize>, Vec<String>), Error> {
    let faults = |positions: Vec<usize>| {
        BTreeSet::from_iter(positions).into_iter().filter_map(|own| found[own].as_ref().err())
    };
    let why_not = |positions: Vec<usize>| {
        // An alternative in another format is no reason to call the whole request unsupported.
        let mut faults = Vec::from_iter(faults(positions).cloned());
        faults.sort_by_key(|own| own.kind() == ErrorKind::Unsupported);
        faults.into_iter().take(4).reduce(Error::noting).map_or(Ok(()), Err)
    };
    why_not(included.to_vec())?;
    let is_possible = |option: &&Vec<usize>| option.iter().all(|&own| found[own].is_ok());
    let is_wanted = |option: &&Vec<usize>| option.iter().any(|own| included.contains(own));
    // What leaves no choice comes first, since it may meet the other sets too.
    let mut sets = Vec::from_iter(&request.query.sets);
    sets.sort_by_key(|own| own.options.iter().filter(is_possible).count());
    let (mut chosen, mut passed_over) = (BTreeSet::from_iter(included.iter().copied()), Vec::new());
    for Set { options, is_required } in sets {
        let mut possible = options.iter().filter(is_possible);
        let is_free = |option: &&Vec<usize>| option.iter().all(|own| chosen.contains(own));
        let preferred = possible.clone().find(is_free).or(possible.clone().find(is_wanted));
        match preferred.or(possible.next().filter(|_| *is_required)) {
            Some(option) => {
                passed_over.extend(options.iter().take_while(|&own| own != option).flatten());
                chosen.extend(option);
            }
            None if *is_required => why_not(options.concat())?,
            None => {}
        }
    }
    if chosen.is_empty() {
        return Err(Error::request_not_met(
            "every query is optional, so the holder must include one",
        ));
    }
    let telling = faults(passed_over).filter(|own| own.kind() != ErrorKind::Unsupported);
    Ok((chosen, telling.map(Error::to_string).collect()))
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
    /// Why each earlier set of claims was.
    pub(crate) passed_over: Vec<String>,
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
                Ok(_) if found.iter().any(|&(other, _)| transport::is_same(credential, other)) => {}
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
            Ok(Part { position, statement, pending, passed_over: Vec::new() })
        };
        let attempt = |set: &Vec<usize>| {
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
        };
        let mut faults = Vec::new();
        for set in &query.claim_sets {
            match attempt(set) {
                Ok(part) => {
                    let passed_over = faults.into_iter().map(|own| query.naming(own).to_string());
                    return Ok(Part { passed_over: passed_over.collect(), ..part });
                }
                Err(fault) => faults.push(fault),
            }
        }
        Err(faults.into_iter().next().unwrap_or_else(|| Error::bug("a query has no set of claims")))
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
