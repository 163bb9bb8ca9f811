//! Who signed a list, and when it counts.

use std::sync::Arc;

use heirloom_core::key::{Purpose, Usage};
use heirloom_core::signature::likely_signers;
use heirloom_core::{Algorithm, PublicKey, Time};
use rayon::prelude::*;

use super::standing::Standing;
use super::{Content, Kind};
use crate::options::TOLERANCE_SECONDS;
use crate::trust::{Anchors, Certified, Chain, Duty};
use crate::{Error, Trust};

/// A list as its format has read it. Times are in seconds since 1970.
pub(crate) struct Served {
    pub(crate) content: Content,
    pub(crate) issued_at: i128,
    pub(crate) not_before: Option<i128>,
    /// The first second at which it is out of date.
    pub(crate) expiry: Option<i128>,
    pub(crate) signed: Vec<u8>,
    pub(crate) signature: Vec<u8>,
    pub(crate) algorithm: Algorithm,
    pub(crate) key_id: Option<String>,
    pub(crate) chain: Vec<Vec<u8>>,
}

pub(crate) struct List {
    pub(crate) content: Arc<Content>,
    start: i128,
    pub(crate) expiry: Option<i128>,
    algorithm: Algorithm,
    signer: Signer,
}

enum Signer {
    Key(PublicKey),
    Certified(Vec<Chain>),
    /// It came with no chain and no root signed it, so it counts only beside a chain that has its key.
    Unknown {
        signed: Vec<u8>,
        signature: Vec<u8>,
    },
}

impl List {
    pub(crate) fn new(served: Served, anchors: &Anchors) -> Result<Self, Error> {
        let Served {
            content,
            issued_at,
            not_before,
            expiry,
            signed,
            signature,
            algorithm,
            key_id,
            chain,
        } = served;
        let stranger = |whom| {
            Error::signature_rejected(format!("the list is not signed by {whom}, or was altered"))
        };
        let signer = match anchors {
            Anchors::Keys(keys) => {
                let has_signed = |key: &&PublicKey| key.signed(&signed, &signature, algorithm);
                let mut named =
                    keys.iter().filter(|key| key_id.as_ref().is_some_and(|kid| key.has_kid(kid)));
                let likely = || {
                    likely_signers(keys, algorithm, &signed, &signature)
                        .into_iter()
                        .find(has_signed)
                };
                let key = named
                    .find(has_signed)
                    .or_else(likely)
                    .or_else(|| keys.par_iter().find_first(has_signed));
                Signer::Key(key.ok_or_else(|| stranger("a trusted issuer key"))?.clone())
            }
            Anchors::Roots(roots) => match Chain::all(roots, &chain, |own| {
                own.key.signed(&signed, &signature, algorithm)
            })? {
                chains
                    if content.kind == Kind::Serial
                        && chains
                            .iter()
                            .any(|own| own.0.len() > 1 && !own.signer().is_authority) =>
                {
                    return Err(Error::unsupported("the CRL's signer is not the authority itself"));
                }
                chains if !chains.is_empty() => Signer::Certified(chains),
                _ if chain.is_empty() => Signer::Unknown { signed, signature },
                _ => return Err(stranger("a certificate of its chain")),
            },
        };
        // A request's time may be a little behind the clock of a list that is signed on demand.
        let start = (issued_at - i128::from(TOLERANCE_SECONDS)).max(not_before.unwrap_or(0));
        Ok(Self { content: content.into(), start, expiry, algorithm, signer })
    }

    /// How it stands at `time` under each key or root. `shown` may have signed a list that names nobody.
    pub(super) fn standings<'t>(
        self: &'t Arc<Self>,
        trust: &Trust,
        shown: Option<&Chain>,
        time: Time,
    ) -> Vec<Standing<'t>> {
        let purpose =
            if self.content.kind == Kind::Serial { Purpose::Crl } else { Purpose::Statement };
        let duty = Duty {
            purpose,
            algorithm: self.algorithm,
            is_mdoc: false,
            purposes: &trust.purposes,
            time,
        };
        let standing = |[signer, anchor]: [[u8; 32]; 2], verdict: Result<(), Error>, chain| {
            let verdict = verdict.map_err(|it| {
                it.about(format_args!("the signer of a {}", self.content.kind.noun()))
            });
            Standing {
                list: self,
                signer,
                anchor,
                chain,
                verdict: verdict.and(self.require_current(time)),
            }
        };
        let certified = |chain: Chain| {
            standing(
                [chain.signer(), chain.root()].map(|own| own.key.fingerprint),
                chain.require_valid(duty),
                Some(chain),
            )
        };
        match &self.signer {
            Signer::Key(key) => {
                let verdict =
                    key.require_allows(&Usage::new(self.algorithm, None).signing(purpose, &[time]));
                vec![standing([key.fingerprint(); 2], verdict.map(drop), None)]
            }
            Signer::Certified(chains) => chains.iter().cloned().map(certified).collect(),
            Signer::Unknown { signed, signature } => {
                let all = shown.map_or(&[][..], |chain| &chain.0);
                let has_signed =
                    |own: &Arc<Certified>| own.key.signed(signed, signature, self.algorithm);
                Vec::from_iter(
                    all.iter().position(has_signed).map(|at| certified(Chain(all[at..].to_vec()))),
                )
            }
        }
    }

    pub(crate) fn require_current(&self, time: Time) -> Result<(), Error> {
        let (now, noun) = (i128::from(time.unix()), self.content.kind.noun());
        if self.expiry.is_some_and(|expiry| now >= expiry) {
            return Err(Error::request_not_met(format!(
                "the {noun} has expired by {time}; fetch it again"
            )));
        }
        if now < self.start {
            return Err(Error::request_not_met(format!("the {noun} is not yet valid at {time}")));
        }
        Ok(())
    }
}
