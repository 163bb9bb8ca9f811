//! Compact JWT, and SD-JWT as in RFC 9901.
//!
//! Holder and verifier both turn the request into [`Goals`]: places in the payload, and what to
//! prove of each. An SD-JWT's circuit has a *slot* for every disclosure that those goals could
//! need. The prover says in secret which place a slot is for, if any, so only a slot above the
//! least size class tells that a disclosure was used.

mod answer;
mod circuit;
mod claims;
mod goals;
mod media_type;
mod sizes;
mod slots;
#[cfg(test)]
mod tests;
mod token;

pub(crate) use circuit::build;
use goals::Goals;
pub(crate) use sizes::size_classes;
pub(crate) use token::{parse, recognises};

/// The member of an object that lists the digests of its disclosures.
const DIGESTS: &str = "_sd";
/// The only member of an object that stands in for an array's element.
const STAND_IN: &str = "...";
const DIGEST_ALGORITHM: &str = "_sd_alg";
/// The one digest algorithm, as a JSON string.
const SHA_256: &str = "\"sha-256\"";

/// The names of the prover's advice.
mod advice {
    pub(super) const SIGNED: &str = "signed";
    pub(super) const PADDING: &str = "padding";
    /// The group of three bytes in which the window on the type starts, and the byte within it.
    pub(super) const SUFFIX_GROUP: &str = "suffix group";
    pub(super) const SUFFIX_BYTE: &str = "suffix byte";
    pub(super) const DISCLOSURE: &str = "disclosure";
    /// The place that a slot is for, or zero.
    pub(super) const PLACE: &str = "slot's place";
    pub(super) const DIGEST_OFFSET: &str = "digest offset";
    pub(super) const ELEMENT_OFFSET: &str = "element offset";
}
