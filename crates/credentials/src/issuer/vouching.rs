//! The anchors and lists that a header leaves open, in the verifier's own trust.
//!
//! Nothing here comes from the presentation but a shown chain, whose signatures are checked.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use heirloom_claims::der::tag;
use heirloom_claims::encoding::{write_bytes, write_list};
use heirloom_core::key::{Purpose, Terms, Usage};
use heirloom_core::{PublicKey, Time};
use sha2::{Digest, Sha256};

use super::anchors::{Anchor, Name};
use super::{Among, Hidden};
use crate::header::{Header, unknown_issuer};
use crate::holder::KeyType;
use crate::status::{Content, Kind, List, Lists, Owned, Standing, Standings};
use crate::trust::{Anchors, Chain, Duty, Vouched, known_text};
use crate::{Error, Format, Request, Trust};

const YEAR_9999: u64 = 253_370_764_800;

pub(crate) struct Vouching {
    /// The signer's, if it is shown.
    pub(crate) key: Option<PublicKey>,
    /// In rising order. A shown signer has one.
    pub(super) anchors: Vec<Anchor>,
    pub(crate) are_roots: bool,
    pub(super) purpose: Purpose,
    /// The whole elements of the extended key usages that a hidden signer may have.
    pub(super) purposes: Vec<Vec<u8>>,
    /// Those that may have the credential, and their digests.
    pub(crate) lists: Option<Lists>,
    pub(super) list_digests: Vec<[u8; 32]>,
    /// Each root's CRL, for the hidden certificate that it signed.
    pub(crate) root_lists: Option<Lists>,
    root_digests: Vec<[u8; 32]>,
    used: Vec<Arc<List>>,
    /// The lists whose signers are known, with the help of a shown chain.
    attributed: Vec<Arc<List>>,
}

impl Vouching {
    /// For a stranger's `header`, which answers `request`.
    pub(crate) fn new(trust: &Trust, request: &Request, header: &Header) -> Result<Self, Error> {
        let vouching = Self::survey(trust, request, header)?;
        if let Some(Hidden { among, .. }) =
            header.hidden.as_ref().filter(|own| own.among != vouching.among())
        {
            return Err(Error::proof_rejected(format!(
                "the presentation hides its issuer among {among}, and the {} here differ from those in their keys, \
                 purposes or roots' CRLs; both sides need the same",
                vouching.among()
            )));
        }
        Ok(vouching)
    }

    /// Takes no count of anchors from `header`, and every list if it names none.
    pub(super) fn survey(trust: &Trust, request: &Request, header: &Header) -> Result<Self, Error> {
        let element = |own: &der::asn1::ObjectIdentifier| {
            [&[tag::OID, own.as_bytes().len() as u8], own.as_bytes()].concat()
        };
        let mut vouching = Self {
            key: None,
            anchors: Vec::new(),
            are_roots: trust.has_roots(),
            purpose: header.format.purpose(request),
            purposes: trust.purposes.iter().map(element).collect(),
            lists: None,
            list_digests: Vec::new(),
            root_lists: None,
            root_digests: Vec::new(),
            used: Vec::new(),
            attributed: Vec::new(),
        };
        let chain = match &header.hidden {
            Some(hidden) => {
                require_one_way_up(trust, request, header, hidden)?;
                vouching.anchors = hidden_anchors(trust, request, header, hidden);
                None
            }
            None => vouching.find_shown(trust, request, header)?,
        };
        for name in Name::ALL {
            let is_revealed =
                header.claims.iter().any(|claim| *claim.path() == name.claim(header.format));
            let known = known_text(&name.claim(header.format), &header.claims, request);
            let agrees = |own: &str| {
                known.map_or(!is_revealed, |known| {
                    known == own || header.format == Format::Dkim && known.eq_ignore_ascii_case(own)
                })
            };
            let had_any = !vouching.anchors.is_empty();
            vouching.anchors.retain(|anchor| anchor.name(name).is_none_or(agrees));
            if had_any && vouching.anchors.is_empty() {
                return Err(name.mismatch(header.format));
            }
        }
        let mut standings = Standings::new(trust, chain.as_ref(), header.time);
        if let (Format::Passport, Anchors::Roots(roots)) = (header.format, &trust.anchors) {
            standings.extend_to_countries(roots);
        }
        vouching.attributed = standings.0.iter().map(|own| own.list.clone()).collect();
        if let Some(status) = &header.status {
            vouching.find_lists(&standings, request, header, status)?;
        }
        if vouching.anchors.is_empty() {
            let message = "none of the trusted keys or roots can vouch for a credential that is signed in this way";
            return Err(trust.explain(Error::signature_rejected(message)));
        }
        vouching.used.extend(chain.map_or(Ok(Vec::new()), |chain| standings.heed(&chain))?);
        header
            .hidden
            .iter()
            .try_for_each(|hidden| vouching.find_root_lists(trust, &standings, hidden))?;
        Ok(vouching)
    }

    pub(super) fn among(&self) -> Among {
        let mut bytes = Vec::new();
        write_list(&mut bytes, &self.anchors, |out, anchor| anchor.write(out));
        write_list(&mut bytes, &self.purposes, write_bytes);
        write_list(&mut bytes, &self.root_digests, write_bytes);
        let count =
            self.anchors.chunk_by(|left, right| left.fingerprint == right.fingerprint).count()
                as u32;
        Among { count, are_roots: self.are_roots, digest: Sha256::digest(bytes).into() }
    }

    /// The root of a shown chain.
    pub(crate) fn root(&self) -> Option<[u8; 32]> {
        (self.are_roots && self.key.is_some()).then(|| self.anchors[0].fingerprint)
    }

    pub(crate) fn knows_signer_of(&self, list: &Arc<List>) -> bool {
        self.attributed.iter().any(|own| Arc::ptr_eq(own, list))
    }

    /// A request's time may lag behind the clock, and no list must outlive its expiry by that.
    pub(crate) fn require_fresh(&self, now: Time) -> Result<(), Error> {
        let mut expired = self
            .used
            .iter()
            .filter(|list| list.expiry.is_some_and(|end| i128::from(now.unix()) >= end));
        expired.try_for_each(|list| list.require_current(now))
    }

    fn find_shown(
        &mut self,
        trust: &Trust,
        request: &Request,
        header: &Header,
    ) -> Result<Option<Chain>, Error> {
        let unknown = || trust.explain(unknown_issuer(&header.fingerprint));
        let judge = |key: &PublicKey, anchor: [u8; 32]| {
            if !request.takes_issuer(&anchor) && !request.takes_issuer(&key.fingerprint()) {
                return Err(Error::request_not_met(
                    "the credential's issuer is not one of the request's `issuers`",
                ));
            }
            require_vouches(key, request, header).map(|()| key.clone())
        };
        let (key, anchor, chain) = match &trust.anchors {
            Anchors::Keys(keys) => {
                let key = keys
                    .iter()
                    .find(|key| key.fingerprint() == header.fingerprint)
                    .ok_or_else(unknown)?;
                (judge(key, key.fingerprint())?, Anchor::bare(key.fingerprint()), None)
            }
            Anchors::Roots(roots) => {
                let chains = Chain::all(roots, &header.chain, |own| {
                    own.key.fingerprint == header.fingerprint
                })?;
                let found = Chain::first_that(&chains, |chain| {
                    chain.require_valid(header.duty(trust, request))?;
                    let root = chain.root().key.fingerprint;
                    let anchor = Anchor::bare(root).placed(
                        [chain.signer(), chain.root()],
                        header.format,
                        roots,
                    );
                    Ok((
                        judge(&chain.signer().key.key.clone()?, root)?,
                        anchor,
                        Some(chain.clone()),
                    ))
                });
                found.ok_or_else(|| {
                    unknown()
                        .noting("to show its chain, the holder must present with the roots too")
                })??
            }
        };
        (self.key, self.anchors) = (Some(key), vec![anchor]);
        Ok(chain)
    }

    /// Keeps the anchors that have a list.
    fn find_lists(
        &mut self,
        standings: &Standings<'_>,
        request: &Request,
        header: &Header,
        status: &super::Status,
    ) -> Result<(), Error> {
        let (kind, shown) = (status.kind, self.key.as_ref().map(PublicKey::fingerprint));
        let is_direct = header.hidden.as_ref().is_some_and(|own| own.links.is_empty());
        let is_near = |own: &&Standing<'_>| {
            let is_under = self.anchors.iter().any(|anchor| anchor.fingerprint == own.anchor);
            // Serial numbers are each authority's own.
            let is_issuers = shown
                .map_or((own.signer == own.anchor) == is_direct, |signer| signer == own.signer);
            let is_taken = own.signer == own.anchor
                || [own.signer, own.anchor].iter().any(|it| request.takes_issuer(it));
            own.list.content.kind == kind
                && is_under
                && is_taken
                && (kind != Kind::Serial || is_issuers)
        };
        let (mut found, mut anchors, mut fault) =
            (BTreeMap::<_, Owned>::new(), BTreeSet::new(), None);
        for Standing { list, signer, anchor, verdict, .. } in standings.0.iter().filter(is_near) {
            let owner = if kind == Kind::Serial { *signer } else { *anchor };
            // Two sides may end one shown chain at different roots.
            let compared = if shown.is_some() { [0; 32] } else { owner };
            let digest = Sha256::digest([compared, list.content.digest].concat()).into();
            match verdict {
                _ if !status.lists.is_empty() && status.lists.binary_search(&digest).is_err() => {}
                Err(error) => fault = Some(error.clone()),
                Ok(()) => {
                    found.insert(digest, (owner, list.content.clone()));
                    anchors.insert(anchor);
                    self.used.push(Arc::clone(list));
                }
            }
        }
        if found.len() < status.lists.len().max(1) {
            return Err(fault.unwrap_or_else(|| {
                Error::request_not_met(match status.lists.len() {
                    0 => format!("no {} that was given is known to be from the credential's issuer", kind.noun()),
                    _ => format!(
                        "the presentation relies on a {} that is not among these, or has changed since; both \
                         sides need the latest",
                        kind.noun()
                    ),
                })
            }));
        }
        found
            .values()
            .filter(|_| kind == Kind::Serial)
            .try_for_each(|(owner, _)| standings.crl_of(owner).map(drop))?;
        self.anchors.retain(|anchor| anchors.contains(&anchor.fingerprint));
        self.list_digests = found.keys().copied().collect();
        self.lists =
            Some(Lists::new(kind, found.into_values().collect(), header.hidden.is_some())?);
        Ok(())
    }

    fn find_root_lists(
        &mut self,
        trust: &Trust,
        standings: &Standings<'_>,
        hidden: &Hidden,
    ) -> Result<(), Error> {
        // A longer chain could pass through a root, whose CRL would then miss what it signed.
        if hidden.links.len() > 1
            && trust.lists.iter().any(|list| list.content.kind == Kind::Serial)
        {
            return Err(Error::unsupported(
                "beside a CRL, a hidden chain can have only one certificate below its root",
            ));
        }
        let mut owners = Vec::from_iter(
            self.anchors.iter().map(|own| own.fingerprint).filter(|_| !hidden.links.is_empty()),
        );
        owners.dedup();
        let lists =
            owners.iter().map(|owner| standings.crl_of(owner)).collect::<Result<Vec<_>, _>>()?;
        if lists.iter().all(Option::is_none) {
            return Ok(());
        }
        let empty = Arc::new(Content::listed(Kind::Serial, String::new(), Vec::new())?);
        let contents = Vec::from_iter(
            lists.iter().map(|list| list.map_or(&empty, |list| &list.content).clone()),
        );
        self.used.extend(lists.into_iter().flatten().cloned());
        self.root_digests = contents.iter().map(|own| own.digest).collect();
        self.root_lists =
            Some(Lists::new(Kind::Serial, owners.into_iter().zip(contents).collect(), true)?);
        Ok(())
    }
}

/// A hidden authority may be a trusted root itself, and give a claim a second pseudonym under the next.
fn require_one_way_up(
    trust: &Trust,
    request: &Request,
    header: &Header,
    hidden: &Hidden,
) -> Result<(), Error> {
    let Anchors::Roots(roots) = &trust.anchors else { return Ok(()) };
    let taken = BTreeSet::from_iter(
        roots.iter().map(|own| own.key.fingerprint).filter(|own| request.takes_issuer(own)),
    );
    if request.gives_pseudonym() && hidden.authorities(header.format) > 0 && taken.len() > 1 {
        return Err(Error::unsupported(
            "a pseudonym from a claim under a hidden intermediate needs one root; name it in the request's `issuers`",
        ));
    }
    Ok(())
}

/// Every anchor that could be at the top of this `hidden` chain.
fn hidden_anchors(
    trust: &Trust,
    request: &Request,
    header: &Header,
    hidden: &Hidden,
) -> Vec<Anchor> {
    let (format, duty, times) = (header.format, header.duty(trust, request), [header.time]);
    let (kind, duty, salt) = match hidden.links.last() {
        Some(top) => {
            let salt = top.algorithm.is_pss().then_some(top.salt_length.into());
            (
                top.parent,
                Duty { purpose: Purpose::Certificate, algorithm: top.algorithm, ..duty },
                salt,
            )
        }
        None => (hidden.key, duty, header.least_salt_length()),
    };
    let anchor = |key: &PublicKey, terms: &Terms| {
        let name = terms.issuer.as_deref().filter(|_| format.has_issuer_claim());
        let usage = Usage::new(duty.algorithm, salt)
            .signing(duty.purpose, &times)
            .in_the_name_of(name)
            .needing_name(format.needs_named_issuer(request));
        // A header states the least salt of its own anchor, which would rule out those with another.
        let is_alike = !hidden.links.is_empty()
            || !format.hides_salt(duty.algorithm)
            || Some(terms.least_salt) == salt;
        let counts = KeyType::of(key) == kind && is_alike && terms.objection(&usage).is_none();
        let start = terms.start().filter(|_| hidden.links.is_empty() && format.has_signing_time());
        (counts && request.takes_issuer(&key.fingerprint()))
            .then(|| Anchor::new(key.fingerprint(), start, name))
    };
    let mut anchors = Vec::new();
    match &trust.anchors {
        Anchors::Keys(keys) => {
            for key in keys.iter().filter(|_| hidden.links.is_empty()) {
                let unrestricted = key.terms().is_empty().then(Terms::default);
                anchors.extend(
                    key.terms().iter().chain(&unrestricted).filter_map(|terms| anchor(key, terms)),
                );
            }
        }
        Anchors::Roots(roots) => {
            let authorities = hidden.authorities(format);
            for root in roots
                .iter()
                .filter(|root| root.path_length >= authorities && root.require_fit(duty).is_ok())
            {
                anchors.extend(root.key.key.iter().filter_map(|key| {
                    Some(anchor(key, &root.key.terms)?.placed([root, root], format, roots))
                }));
            }
        }
    }
    anchors.sort_unstable();
    anchors.dedup();
    anchors
}

/// The key's file must allow all that the header leaves open.
fn require_vouches(issuer: &PublicKey, request: &Request, header: &Header) -> Result<(), Error> {
    let Header { format, algorithm, time, ref claims, .. } = *header;
    let shown =
        Vouched { format, algorithm, salt_length: header.salt_length(), claims, times: &[time] };
    shown.by(issuer, request)?;

    let period = match header.signed_from {
        None if format.has_signing_time() => [Time::from_unix(0)?, Time::from_unix(YEAR_9999)?],
        stated => [stated.unwrap_or(time), time],
    };
    let hidden = Vouched {
        salt_length: header.least_salt_length(),
        times: &[period[0], time, period[1]],
        ..shown
    };
    hidden.by(issuer, request).map(drop).map_err(|cause| {
        cause.noting(
            "the presentation does not prove that its credential keeps to that; the holder must \
             present with the same certificate of the issuer, not another or its bare key",
        )
    })
}
