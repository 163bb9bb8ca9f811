//! How a verifier's lists stand at one time, and what its CRLs say of a chain in the clear.

use std::sync::Arc;

use super::{Kind, List};
use crate::formats::parse_certificate;
use crate::trust::{Certified, Chain};
use crate::{Error, Time, Trust};

/// A list whose signer is known, under one key or root. Those two are given by their fingerprints.
pub(crate) struct Standing<'t> {
    pub(crate) list: &'t Arc<List>,
    pub(crate) signer: [u8; 32],
    pub(crate) anchor: [u8; 32],
    pub(super) chain: Option<Chain>,
    /// Why it does not count, if so.
    pub(crate) verdict: Result<(), Error>,
}

pub(crate) struct Standings<'t>(pub(crate) Vec<Standing<'t>>);

impl<'t> Standings<'t> {
    /// `shown` is the credential's chain.
    pub(crate) fn new(trust: &'t Trust, shown: Option<&Chain>, time: Time) -> Self {
        let mut all =
            Self(trust.lists.iter().flat_map(|list| list.standings(trust, shown, time)).collect());
        let faults = Vec::from_iter(all.0.iter().map(|own| all.heed(own.chain.as_ref()?).err()));
        for (own, fault) in all.0.iter_mut().zip(faults) {
            fault
                .into_iter()
                .for_each(|fault| own.verdict = Err(fault.about("the chain of a list")));
        }
        all
    }

    /// A state has one CRL, which its newest key signs for all its roots (Doc 9303, part 12).
    pub(crate) fn extend_to_countries(&mut self, roots: &[Arc<Certified>]) {
        let mut others = Vec::new();
        for own in self.0.iter().filter(|own| own.list.content.kind == Kind::Serial) {
            let signer = roots.iter().find(|root| root.key.fingerprint == own.signer);
            let Some(country) = signer.and_then(|root| root.place[0].first()) else { continue };
            let is_its = |root: &&Arc<Certified>| {
                root.place[0].iter().any(|it| it.eq_ignore_ascii_case(country))
            };
            others.extend(roots.iter().filter(is_its).map(|root| root.key.fingerprint).map(
                |key| Standing {
                    list: own.list,
                    signer: key,
                    anchor: key,
                    chain: None,
                    verdict: own.verdict.clone(),
                },
            ));
        }
        self.0.extend(others);
    }

    /// The CRL that this key signed, if one was given. It must then count.
    pub(crate) fn crl_of(&self, key: &[u8; 32]) -> Result<Option<&'t Arc<List>>, Error> {
        let own = Vec::from_iter(
            self.0.iter().filter(|own| own.list.content.kind == Kind::Serial && own.signer == *key),
        );
        let Some(first) = own.first() else { return Ok(None) };
        if !own.iter().all(|other| Arc::ptr_eq(other.list, first.list)) {
            return Err(Error::invalid_options(
                "two CRLs are from one authority; pass only the latest",
            ));
        }
        own.iter()
            .find(|it| it.verdict.is_ok())
            .unwrap_or(first)
            .verdict
            .clone()
            .map(|()| Some(first.list))
    }

    /// The CRLs that speak of `chain`, unless one revokes a part of it.
    pub(crate) fn heed(&self, chain: &Chain) -> Result<Vec<Arc<List>>, Error> {
        let mut lists = Vec::new();
        for [own, parent] in chain.links() {
            let Some(list) = self.crl_of(&parent.key.fingerprint)? else { continue };
            if parse_certificate(&own.der)?
                .status(Kind::Serial)?
                .is_none_or(|own| list.content.clear_entry(&own).is_err())
            {
                return Err(revoked_signer());
            }
            lists.push(list.clone());
        }
        Ok(lists)
    }
}

pub(crate) fn revoked_signer() -> Error {
    Error::signature_rejected("a certificate of the chain is revoked")
}
