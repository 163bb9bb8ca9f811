//! The holder's side: who signed a credential, and the witness for that.

use heirloom_claims::Witness;
use heirloom_core::{Algorithm, PublicKey, Signature, Time, signature};
use zeroize::Zeroizing;

use super::anchors::Anchor;
use super::links::NOT_BEFORE;
use super::{Among, Hidden, Link, MAX_LINKS, Name, Status, Vouching};
use crate::formats::{Document, Sealed, parse_certificate};
use crate::header::Header;
use crate::holder::KeyType;
use crate::holder::key::{ISSUER_KEY, give};
use crate::statement::Statement;
use crate::status::{Kind, revoked_signer};
use crate::trust::{Anchors, Certified, Chain, Duty};
use crate::{Credential, Error, Format, Request, Trust, Value};

/// A key, and its signature as the circuit takes it.
type Signed = (PublicKey, Zeroizing<Vec<u8>>);

/// What the issuer's signature turned out to be.
pub(crate) struct Issued {
    pub(crate) key: PublicKey,
    pub(crate) algorithm: Algorithm,
    pub(crate) salt_length: Option<usize>,
    pub(crate) signature: Zeroizing<Vec<u8>>,
    /// Under roots.
    pub(crate) chain: Option<Chain>,
    /// How each certificate below the root is signed, if they are to be hidden.
    pub(crate) links: Result<Vec<(Link, Signed)>, Error>,
    /// How many other keys were tried for a hidden issuer, each of which hashed the credential.
    pub(crate) tried: usize,
}

/// What only the holder knows of the issuer.
#[derive(Clone)]
pub(crate) struct IssuerSecrets {
    /// On the credential, and then on each link.
    pub(crate) signatures: Vec<Signed>,
    pub(crate) links: Vec<Witness>,
}

impl Issued {
    /// Who in `trust` signed this version of a credential.
    pub(crate) fn find(
        credential: &Credential,
        trust: &Trust,
        request: &Request,
        time: Time,
    ) -> Result<Self, Error> {
        let by = |key: &PublicKey, chain: Option<Chain>| {
            let checked = credential.check_signature(key)?;
            let (algorithm, salt_length, signature) =
                (checked.algorithm(), checked.salt_length(), checked.material().to_bytes());
            let links =
                chain.as_ref().filter(|_| request.hides_issuer()).map_or(Ok(Vec::new()), links);
            Ok(Self { key: key.clone(), algorithm, salt_length, signature, chain, links, tried: 0 })
        };
        let roots = match &trust.anchors {
            Anchors::Keys(keys) => {
                let found = match request.hides_issuer() {
                    true => credential.hidden_signer_among(keys),
                    false => credential.signer_among(keys).map(|key| (key.clone(), 0)),
                };
                return found
                    .and_then(|(key, tried)| Ok(Self { tried, ..by(&key, None)? }))
                    .map_err(|it| trust.explain(it));
            }
            Anchors::Roots(roots) => roots,
        };
        let (document, algorithm) = (&credential.document, credential.algorithm());
        let has_signed = |it: &Certified| {
            it.key.signed(document.signed_bytes(), document.signature(), algorithm)
        };
        let mut chains =
            Chain::all(roots, &document.chain()?, has_signed).map_err(|it| trust.explain(it))?;
        chains.sort_by_key(|chain| !request.takes_issuer(&chain.root().key.fingerprint));
        let (purpose, is_mdoc) =
            (document.format().purpose(request), document.format() == Format::Mdoc);
        let duty = Duty { purpose, algorithm, is_mdoc, purposes: &trust.purposes, time };
        let found = Chain::first_that(&chains, |chain| {
            chain.require_valid(duty)?;
            by(
                chain.signer().key.key.as_ref().map_err(|it| it.clone().about("the signer"))?,
                Some(chain.clone()),
            )
        });
        let message = "neither a certificate that came with the credential nor a root signed it; it has \
                           another issuer, lacks its chain, or was altered";
        found.unwrap_or_else(|| Err(trust.explain(Error::signature_rejected(message))))
    }

    /// Completes `header` with what it says of the issuer and of revocation.
    pub(crate) fn state(
        &self,
        document: &dyn Document,
        trust: &Trust,
        request: &Request,
        header: &mut Header,
    ) -> Result<Vouching, Error> {
        if request.hides_issuer() {
            let links = self.links.clone()?.into_iter().map(|own| own.0).collect();
            header.hidden =
                Some(Hidden { key: KeyType::of(&self.key), links, among: Among::default() });
            (header.fingerprint, header.signed_from) = ([0; 32], None);
        } else {
            header.chain =
                self.chain.iter().flat_map(Chain::links).map(|[own, _]| own.der.clone()).collect();
        }
        let vouching = match request.checks_revocation() {
            true => self.find_list(document, trust, request, header)?,
            false => Vouching::survey(trust, request, header)?,
        };
        if let Some(hidden) = &mut header.hidden {
            hidden.among = vouching.among();
            if hidden.among.count < 2 && !hidden.among.are_roots {
                let with_list = if request.checks_revocation() { " and have a list" } else { "" };
                return Err(Error::request_not_met(format!(
                    "the issuer cannot be hidden among one key; more of the trusted keys must be of its type{with_list}"
                )));
            }
        }
        Ok(vouching)
    }

    /// Tries each kind of list that the credential refers to.
    fn find_list(
        &self,
        document: &dyn Document,
        trust: &Trust,
        request: &Request,
        header: &mut Header,
    ) -> Result<Vouching, Error> {
        let mut fault = None;
        for &kind in header.format.lists() {
            let Some(reference) = document.status(kind)? else { continue };
            header.status = Some(Status { kind, lists: Vec::new() });
            let is_its = |uri: &str| kind != Kind::Serial && uri == reference.uri;
            let given = trust
                .lists
                .iter()
                .find(|list| list.content.kind == kind && is_its(&list.content.uri));
            let found = Vouching::survey(trust, request, header).and_then(|vouching| {
                let lists = vouching.lists.as_ref();
                let verdict = lists.and_then(|lists| lists.give(&mut Witness::default(), &self.owner(kind), &reference));
                verdict.map(|verdict| (vouching, verdict)).ok_or_else(|| {
                    Error::request_not_met(format!("the credential's {} is not among those that its issuer signed and were given", kind.noun()))
                })
            });
            match (found, given) {
                (Ok((vouching, verdict)), _) => {
                    header.status = Some(Status { kind, lists: vouching.list_digests.clone() });
                    return verdict.map(|()| vouching);
                }
                (Err(error), Some(list)) => {
                    fault = Some(list.require_current(header.time).err().unwrap_or(error))
                }
                (Err(error), None) => fault = fault.or(Some(error)),
            }
        }
        Err(fault.unwrap_or_else(|| Error::request_not_met("the credential has no status reference, so nothing can show that it is not revoked")))
    }

    /// The position of the anchor that vouches for `document`, and whether that fixes its `iss`.
    pub(crate) fn anchor(
        &self,
        document: &dyn Document,
        vouching: &Vouching,
    ) -> Result<(usize, bool), Error> {
        let (own, issuer) = (
            self.anchor_fingerprint(),
            document.value(&Name::Issuer.claim(document.format())).ok(),
        );
        let vouches = |anchor: &Anchor| {
            anchor.fingerprint == own
                && anchor.name(Name::Issuer).is_none_or(|name| issuer == Some(name.into()))
                && anchor.start.is_none_or(|start| document.signed_at().is_ok_and(|at| start <= at))
        };
        let position = vouching.anchors.iter().position(vouches).ok_or_else(|| {
            Error::signature_rejected("the credential's issuer is not one of those that it would be hidden among, or does not vouch for it")
        })?;
        Ok((position, vouching.anchors[position].name(Name::Issuer).is_some()))
    }

    /// Adds to the credential's `witness`, where the reads have `taken` these candidates.
    pub(crate) fn give(
        &self,
        document: &dyn Document,
        statement: &Statement,
        (position, taken): (usize, &[Option<usize>]),
        witness: &mut Witness,
    ) -> Result<IssuerSecrets, Error> {
        let (Statement { vouching, shape, header, .. }, mut signatures) =
            (statement, vec![(self.key.clone(), self.signature.clone())]);
        let anchor = &vouching.anchors[position];
        for name in Name::ALL {
            let is_read = shape
                .layout
                .reads
                .iter()
                .zip(taken)
                .any(|(read, own)| own.is_some() && read.path == name.claim(header.format));
            if anchor.name(name).is_some_and(|own| {
                is_read && document.value(&name.claim(header.format)).ok() != Some(Value::from(own))
            }) {
                return Err(name.mismatch(header.format));
            }
        }
        shape.anchors.give(witness, position, anchor);
        if let Some((lists, Status { kind, .. })) =
            vouching.lists.as_ref().zip(header.status.as_ref())
        {
            let given = document
                .status(*kind)?
                .and_then(|own| lists.give(witness, &self.owner(*kind), &own));
            given.ok_or_else(|| Error::bug("a list was lost"))??;
        }
        if header.hidden.is_none() {
            return Ok(IssuerSecrets { signatures, links: Vec::new() });
        }
        give(witness, ISSUER_KEY, &self.key);

        let mut links = Vec::new();
        let certificates = self.chain.iter().flat_map(Chain::links).zip(self.links.clone()?);
        for (([certificate, _], (_, signed)), link) in certificates.zip(&shape.issuer.links) {
            let within = |error: Error| error.about("a certificate of the hidden chain");
            let own = parse_certificate(&certificate.der)?;
            header.class.require(
                "a certificate of the chain",
                own.signed_bytes().len() <= link.layout.class.0,
            )?;
            // The circuit finds a point under any parameters.
            if certificate.key.key.as_ref().is_ok_and(|key| key.material().as_point().is_none()) {
                own.holder_key().map_err(within)?;
            }
            let is_fixed = |path| {
                Name::ALL.into_iter().any(|name| {
                    name.in_subject().as_ref() == Some(path) && anchor.name(name).is_some()
                })
            };
            let choices = Vec::from_iter(
                link.layout.reads.iter().map(|read| is_fixed(&read.path).then_some(0)),
            );
            let mut witness = own.witness(&link.layout, &choices).map_err(within)?;
            witness.bytes(
                NOT_BEFORE,
                certificate
                    .key
                    .terms
                    .start()
                    .map(|own| own.to_string())
                    .unwrap_or_default()
                    .as_bytes(),
            );
            if let Some(lists) =
                vouching.root_lists.as_ref().filter(|_| link.layout.status.is_some())
            {
                let given = own
                    .status(Kind::Serial)?
                    .and_then(|own| lists.give(&mut witness, &anchor.fingerprint, &own));
                given
                    .ok_or_else(|| Error::bug("a list was lost"))?
                    .map_err(|_| revoked_signer())?;
            }
            give(&mut witness, ISSUER_KEY, &signed.0);
            links.push(witness);
            signatures.push(signed);
        }
        Ok(IssuerSecrets { signatures, links })
    }

    pub(crate) fn anchor_fingerprint(&self) -> [u8; 32] {
        self.chain.as_ref().map_or(self.key.fingerprint(), |chain| chain.root().key.fingerprint)
    }

    fn owner(&self, kind: Kind) -> [u8; 32] {
        if kind == Kind::Serial { self.key.fingerprint() } else { self.anchor_fingerprint() }
    }
}

/// The signatures on the certificates below the root, as a circuit checks them.
fn links(chain: &Chain) -> Result<Vec<(Link, Signed)>, Error> {
    if chain.links().count() > MAX_LINKS {
        return Err(Error::unsupported(format!(
            "a hidden chain can have at most {MAX_LINKS} certificates below its root"
        )));
    }
    let link = |[own, parent]: [&Certified; 2]| {
        let key = parent.key.key.clone().map_err(|cause| {
            Error::unsupported(format!(
                "the issuer cannot be hidden under its authority's key: {cause}"
            ))
        })?;
        let (sealed, algorithm) = (Sealed::read(&own.der)?, own.algorithm.clone()?);
        let checked = signature::check(
            &key,
            sealed.signed,
            &Signature::from_bytes(sealed.signature),
            Some(algorithm),
        )?;
        let salt_length = checked.salt_length().unwrap_or(0) as u16;
        let link = Link { parent: KeyType::of(&key), algorithm, salt_length };
        Ok((link, (key, checked.material().to_bytes())))
    };
    chain.links().map(link).collect()
}
