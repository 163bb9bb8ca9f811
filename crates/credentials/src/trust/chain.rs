//! Paths from a signer to a root, with the checks of RFC 5280 and ISO/IEC 18013-5.
//!
//! A path is found once, by its names and signatures. Whether it is valid depends on each use.

use std::sync::Arc;

use der::asn1::ObjectIdentifier;
use heirloom_claims::limits::require_at_most;
use heirloom_core::key::{Purpose, Usage};
use heirloom_core::{Algorithm, ErrorKind, Time};

use super::Certified;
use crate::Error;

/// The most that come with a credential or a list.
pub(crate) const MAX_CERTIFICATES: usize = 8;
/// A stranger's certificates can name one another in more ways than are worth trying.
const MAX_SIGNATURES: usize = 32;

/// The signer first and a root last, each signed by the next. A root may be the signer.
#[derive(Clone)]
pub(crate) struct Chain(pub(crate) Vec<Arc<Certified>>);

/// What a signer is trusted to do.
#[derive(Clone, Copy)]
pub(crate) struct Duty<'a> {
    pub(crate) purpose: Purpose,
    pub(crate) algorithm: Algorithm,
    pub(crate) is_mdoc: bool,
    /// The extended key usages that let it sign a statement.
    pub(crate) purposes: &'a [ObjectIdentifier],
    pub(crate) time: Time,
}

impl Chain {
    /// The paths to `roots` from those of the `given` certificates that `is_signer` takes, or else
    /// from such a root. There are none only if it takes no certificate.
    pub(crate) fn all(
        roots: &[Arc<Certified>],
        given: &[Vec<u8>],
        is_signer: impl Fn(&Certified) -> bool,
    ) -> Result<Vec<Self>, Error> {
        require_at_most("the number of certificates in the chain", given.len(), MAX_CERTIFICATES)?;
        let given = given
            .iter()
            .map(|der| Certified::read(der).map(Arc::new).map_err(|it| it.about("the chain")));
        let given = given.collect::<Result<Vec<_>, _>>()?;
        let signers = Vec::from_iter(given.iter().filter(|own| is_signer(own)));
        let Some(first) = signers.first() else {
            return Ok(roots
                .iter()
                .filter(|own| is_signer(own))
                .map(|own| Self(vec![own.clone()]))
                .collect());
        };
        let mut search =
            Search { roots, given: &given, signatures: 0, found: Vec::new(), fault: None };
        signers.iter().for_each(|&signer| search.extend(vec![signer.clone()]));
        if search.found.is_empty() {
            let message = format!(
                "the chain of the signer {} leads to none of the trusted roots",
                first.name
            );
            return Err(search.fault.unwrap_or(Error::signature_rejected(message)));
        }
        Ok(search.found)
    }

    /// What `judge` makes of the first of `chains` that it takes, or why it refuses the first.
    pub(crate) fn first_that<T>(
        chains: &[Self],
        judge: impl Fn(&Self) -> Result<T, Error>,
    ) -> Option<Result<T, Error>> {
        let mut verdicts = chains.iter().map(judge);
        Some(verdicts.next()?.or_else(|error| verdicts.find(Result::is_ok).unwrap_or(Err(error))))
    }

    pub(crate) fn signer(&self) -> &Certified {
        &self.0[0]
    }

    pub(crate) fn root(&self) -> &Certified {
        &self.0[self.0.len() - 1]
    }

    /// Each certificate but the root, with its issuer's.
    pub(crate) fn links(&self) -> impl Iterator<Item = [&Certified; 2]> {
        self.0.windows(2).map(|pair| [&*pair[0], &pair[1]])
    }

    pub(crate) fn require_valid(&self, duty: Duty<'_>) -> Result<(), Error> {
        let signs_certificates = matches!(duty.purpose, Purpose::Certificate);
        let mut below = 0;
        for (position, own) in self.0.iter().enumerate() {
            let is_root = position + 1 == self.0.len();
            let own_duty = match position.checked_sub(1) {
                Some(child) => Duty {
                    purpose: Purpose::Certificate,
                    algorithm: self.0[child].algorithm.clone()?,
                    ..duty
                },
                None => duty,
            };
            own.require_fit(own_duty)?;
            if position > 0 || signs_certificates {
                if !is_root && !own.is_authority {
                    return Err(own.unfit("it is not an authority's (CA:TRUE)"));
                }
                if below > own.path_length {
                    return Err(own.unfit("it allows no path so long"));
                }
                below += usize::from(!own.is_self_issued());
            }
        }
        let mut places = self.root().place.iter().zip(&self.signer().place);
        if duty.is_mdoc && places.any(|(root, signer)| !root.is_empty() && root != signer) {
            return Err(self.signer().unfit("its country or its state is not its root's"));
        }
        Ok(())
    }
}

impl Certified {
    pub(crate) fn require_fit(&self, duty: Duty<'_>) -> Result<(), Error> {
        let times = [duty.time];
        if let Some(reason) = self
            .key
            .terms
            .objection(&Usage::new(duty.algorithm, None).signing(duty.purpose, &times))
        {
            return Err(self.unfit(&reason));
        }
        if !matches!(duty.purpose, Purpose::Statement | Purpose::TravelDocument) {
            return Ok(());
        }
        if let Some(own) =
            self.purposes.as_ref().filter(|own| !own.iter().any(|it| duty.purposes.contains(it)))
        {
            let own = Vec::from_iter(own.iter().take(4).map(ToString::to_string)).join(", ");
            return Err(
                self.unfit(&format!("its extended key usage ({own}) is not for signing documents"))
            );
        }
        if duty.is_mdoc && self.has_key_cert_sign {
            return Err(self.unfit("it signs certificates, which an mdoc's signer must not"));
        }
        Ok(())
    }

    fn unfit(&self, reason: &str) -> Error {
        Error::signature_rejected(format!("the certificate {} does not count: {reason}", self.name))
    }
}

struct Search<'a> {
    roots: &'a [Arc<Certified>],
    given: &'a [Arc<Certified>],
    signatures: usize,
    found: Vec<Chain>,
    /// A signature on the way that cannot be checked.
    fault: Option<Error>,
}

impl Search<'_> {
    fn extend(&mut self, path: Vec<Arc<Certified>>) {
        let Some((last, earlier)) = path.split_last() else { return };
        let with = |path: &[_], next: &Arc<Certified>| [path, std::slice::from_ref(next)].concat();
        // The verifier's copy of a root states its terms, whatever came with the credential.
        let is_root = |own: &Certified| {
            self.roots.iter().any(|root| root.key.fingerprint == own.key.fingerprint)
        };
        if is_root(last) {
            let copies =
                self.roots.iter().filter(|root| root.key.fingerprint == last.key.fingerprint);
            return self.found.extend(copies.map(|root| Chain(with(earlier, root))));
        }
        let is_new =
            |own: &&Arc<Certified>| !is_root(own) && !path.iter().any(|it| Arc::ptr_eq(it, own));
        let parents = self.roots.iter().chain(self.given.iter().filter(is_new));
        for parent in Vec::from_iter(parents.filter(|parent| last.names(parent))) {
            self.signatures += 1;
            match (self.signatures <= MAX_SIGNATURES).then(|| last.is_signed_by(parent)) {
                Some(Ok(true)) => self.extend(with(&path, parent)),
                Some(Err(fault)) if fault.kind() == ErrorKind::Unsupported => {
                    self.fault = Some(fault)
                }
                _ => {}
            }
        }
    }
}
