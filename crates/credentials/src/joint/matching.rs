//! Which of a holder's credentials answers which part of the request.

use std::ops::Range;

use heirloom_claims::limits::require_at_most;
use heirloom_core::{Pace, PublicKey, signature};

use crate::class::Class;
use crate::issuer::Issued;
use crate::opening::{Opening, open};
use crate::statement::Statement;
use crate::{Credential, Error, Format, Request, Time, Trust};

const UNNAMED_PASSPORT: &str =
    "a signer may have expired only if the request names the format passport";

const MAX_CREDENTIALS: usize = 16;
const MAX_STEPS: usize = 1 << 16;

/// A credential's position, the version of it that is trusted, and how it answers a part.
type Way<'c> = (usize, &'c Credential, Opening);

/// Another credential for each part of a valid `request`: the first that fit together.
pub(crate) fn open_all<'c>(
    credentials: &'c [Credential],
    trust: &Trust,
    request: &Request,
    time: Time,
    offered: &[PublicKey],
) -> Result<Vec<(&'c Credential, Opening)>, Error> {
    require_at_most("the number of credentials", credentials.len(), MAX_CREDENTIALS)?;
    let (parts, mut ways) = (request.parts(), Vec::new());
    for part in &parts {
        let pinned = part.capacity().map(|bytes| [Class(bytes)]);
        let classes = pinned.as_ref().map_or(&Class::LADDER[..], |only| only);
        let (mut own, mut faults) = (Vec::new(), Vec::new());
        for (position, credential) in credentials.iter().enumerate() {
            // Of several signatures, the first that is trusted need not be one that vouches for enough.
            let mut attempts = Vec::new();
            let found = credential.versions().find_map(|version| {
                let span = heirloom_engine::phase!("native check");
                let issued =
                    Issued::find(version, trust, part, time).map_err(|error| {
                        match version.format() {
                            Format::Passport if part.format().is_none() => {
                                error.noting(UNNAMED_PASSPORT)
                            }
                            _ => error,
                        }
                    });
                span.exit();
                let (_span, is_foreign) = (heirloom_engine::phase!("claims"), issued.is_err());
                let opening = issued.and_then(|it| {
                    let pace = Pace::start();
                    let opening =
                        open(&*version.document, (&it, trust), part, time, offered, classes)?;
                    pace.hold(longest_opening(&opening));
                    let (class, signed) =
                        (opening.statement.header.class, version.document.signed_bytes());
                    signature::hash_in_vain(it.algorithm, it.tried, class.0 - signed.len());
                    Ok(opening)
                });
                opening
                    .map(|it| (position, version, it))
                    .map_err(|fault| attempts.push((is_foreign, fault)))
                    .ok()
            });
            faults.extend(
                attempts
                    .into_iter()
                    .min_by_key(|own| own.0)
                    .map(|own| own.1)
                    .filter(|_| found.is_none()),
            );
            own.extend(found);
        }
        if own.is_empty() {
            return Err(part.naming(merged(faults)));
        }
        own.sort_by_key(|way| way.2.holder_key.as_ref().is_some_and(|key| !offered.contains(key)));
        ways.push(own);
    }
    let same = request
        .same
        .iter()
        .map(|group| group.iter().filter_map(|path| request.locate(&parts, path)).collect());
    let fault =
        Error::request_not_met(format!("the request needs {} different credentials", parts.len()));
    let mut search = Search { request, ways: &ways, same: same.collect(), steps: 0, fault };
    let chosen = search.extend(Vec::new()).ok_or(search.fault)?;
    Ok(chosen.into_iter().map(|(_, credential, opening)| (*credential, opening.clone())).collect())
}

/// Claims take longer to find in a fuller credential. This bound, in multiplications, is public.
fn longest_opening(opening: &Opening) -> usize {
    let Statement { header, shape, .. } = &opening.statement;
    // Each alternative that the credential has is read too, to choose the size class.
    let alternatives: usize = shape.alternatives.iter().map(Range::len).sum();
    let among = header.hidden.as_ref().map_or(0, |own| own.among.count as usize);
    (4 + header.class.0 / 256 + among / 100) * (1 + alternatives / 4)
}

/// Why each credential fails, as an error that is no rejection if one of them is not.
fn merged(mut faults: Vec<Error>) -> Error {
    if faults.len() == 1 {
        return faults.remove(0);
    }
    let mut faults = Vec::from_iter(
        faults
            .into_iter()
            .zip(1..)
            .map(|(own, number): (_, usize)| own.about(format_args!("credential {number}"))),
    );
    faults.sort_by_key(Error::is_rejection);
    faults
        .into_iter()
        .reduce(Error::noting)
        .unwrap_or_else(|| Error::invalid_options("no credential was given"))
}

struct Search<'w, 'c> {
    request: &'w Request,
    ways: &'w [Vec<Way<'c>>],
    same: Vec<Vec<[usize; 2]>>,
    steps: usize,
    fault: Error,
}

impl<'w, 'c> Search<'w, 'c> {
    fn extend(&mut self, chosen: Vec<&'w Way<'c>>) -> Option<Vec<&'w Way<'c>>> {
        let Some(ways) = self.ways.get(chosen.len()) else { return Some(chosen) };
        for way in ways.iter().filter(|way| chosen.iter().all(|other| other.0 != way.0)) {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                self.fault = Error::over_limit(
                    "the credentials can be combined in too many ways; pass fewer",
                );
                return None;
            }
            let longer = [&chosen[..], &[way]].concat();
            match self.require_fit(&longer).map(|()| self.extend(longer)) {
                Ok(found @ Some(_)) => return found,
                Ok(None) => {}
                Err(fault) => self.fault = fault,
            }
        }
        None
    }

    fn require_fit(&self, chosen: &[&Way<'_>]) -> Result<(), Error> {
        if !self.request.separate_keys
            && differ(chosen.iter().filter_map(|way| way.2.holder_key.as_ref()))
        {
            return Err(Error::request_not_met(
                "the credentials are bound to different keys, and the request does not allow `separate_keys`",
            ));
        }
        for (group, paths) in self.same.iter().zip(&self.request.same) {
            if differ(
                group.iter().filter_map(|&[part, claim]| Some(&chosen.get(part)?.2.linked[claim])),
            ) {
                let paths = Vec::from_iter(paths.iter().map(ToString::to_string)).join(" and ");
                return Err(Error::request_not_met(format!("the claims {paths} are not the same")));
            }
        }
        Ok(())
    }
}

fn differ<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    items.next().is_some_and(|first| items.any(|own| own != first))
}
