//! What a protocol that carries requests and presentations needs, and users do not.

use der::asn1::ObjectIdentifier;
use heirloom_core::key::Purpose;
use heirloom_core::{Algorithm, Time};

use crate::joint::JointHeader;
use crate::json::Node;
use crate::trust::{Anchors, Certified, Chain, Duty};
use crate::{CheckOptions, Credential, Error, Path, Presentation, Trust, Value};

/// The circuit version that new presentations have.
pub const CIRCUIT_VERSION: u8 = crate::joint::VERSION;

/// The extended key usages of an mDL's reader, another mdoc's, a TLS server and a TLS client.
const VERIFIER_PURPOSES: [ObjectIdentifier; 4] = [
    ObjectIdentifier::new_unwrap("1.0.18013.5.1.6"),
    ObjectIdentifier::new_unwrap("1.0.23220.4.1.6"),
    ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.3.1"),
    ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.3.2"),
];

/// Reads JSON that repeats no key, and keeps its numbers' digits.
pub fn parse_json(text: &str) -> Result<Value, Error> {
    Node::parse(text)?.to_value()
}

/// The claim as it would be revealed.
pub fn claim(credential: &Credential, path: &Path) -> Result<Value, Error> {
    credential.document.value(path)
}

/// Whether they are two readings of one credential.
pub fn is_same(left: &Credential, right: &Credential) -> bool {
    left.document.signed_bytes() == right.document.signed_bytes()
}

/// Has the process keep only about so many bytes of circuits.
pub fn set_cache_budget(bytes: u64) {
    crate::joint::SYSTEMS.set_budget(bytes);
}

/// The authority key identifiers in the certificates that it came with.
pub fn authorities(credential: &Credential) -> Vec<Vec<u8>> {
    let chain = credential.document.chain().unwrap_or_default();
    chain.iter().filter_map(|der| Certified::read(der).ok()?.issuer_key_id).collect()
}

/// The time and the shown chain that a presentation states. An archive is refused.
pub fn stated(presentation: &Presentation) -> Result<(Time, Vec<Vec<u8>>), Error> {
    let first = JointHeader::read(&presentation.bytes)?.0.parts.swap_remove(0);
    Ok((first.time, first.chain))
}

/// Whether it has revocation lists.
pub fn has_lists(trust: &Trust) -> bool {
    !trust.lists.is_empty()
}

/// For one of several requests, of which the caller knows that some heed the lists.
pub fn sharing_lists(mut options: CheckOptions) -> CheckOptions {
    options.shares_lists = true;
    options
}

/// A signature with the certificates that came with it, the signer's first.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Certifiable {
    pub signed: Vec<u8>,
    pub signature: Vec<u8>,
    pub algorithm: String,
    pub chain: Vec<Vec<u8>>,
}

impl Certifiable {
    /// The DNS names of the signer, who must be a verifier under one of `roots` at `time`.
    pub fn verifier_names(&self, roots: &Trust, time: Time) -> Result<Vec<String>, Error> {
        let Anchors::Roots(roots) = &roots.anchors else {
            return Err(Error::invalid_options(
                "verifiers are trusted by their roots, not by keys",
            ));
        };
        let algorithm: Algorithm = self.algorithm.parse()?;
        let has_signed = |own: &Certified| {
            self.chain.first() == Some(&own.der)
                && own.key.signed(&self.signed, &self.signature, algorithm)
        };
        let purposes = &VERIFIER_PURPOSES;
        let duty = Duty { purpose: Purpose::Statement, algorithm, is_mdoc: false, purposes, time };
        let names =
            |chain: &Chain| chain.require_valid(duty).and_then(|()| chain.signer().dns_names());
        Chain::first_that(&Chain::all(roots, &self.chain, has_signed)?, names).unwrap_or_else(
            || {
                Err(Error::signature_rejected(
                    "its first certificate did not sign it, or it was altered",
                ))
            },
        )
    }
}
