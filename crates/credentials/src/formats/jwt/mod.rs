//! JWT, and SD-JWT as in RFC 9901.
//!
//! | Module | Its job |
//! |---|---|
//! | `serialization`, `token`, `claims` | The holder's decoder, with disclosures put in their places |
//! | `places` | From a layout to the places that the scanner looks for |
//! | `sizes` | The capacities of slots and windows, and the limits on them |
//! | `arrays` | Indices that count no decoy |
//! | `holder` | The key in `cnf` or `nonce`, in the clear and in the circuit |
//! | `slots`, `circuit` | The other constraints |
//! | `witness` | Where those places are in a token |
//! | `list` | A status list as a JWT |
//!
//! An SD-JWT's circuit has a *slot* for every disclosure that its reads could need. The prover says
//! in secret which place a slot is for, if any, so nothing tells whether a disclosure was used.

mod arrays;
mod circuit;
mod claims;
mod holder;
pub(super) mod list;
mod places;
mod serialization;
mod sizes;
mod slots;
#[cfg(test)]
mod tests;
mod token;
mod witness;

use ark_ff::PrimeField;
use heirloom_circuits::HashFunction;
use heirloom_claims::Context;
use heirloom_r1cs::Builder;

use self::places::Places;
use self::sizes::Sizes;
pub(super) use self::token::Token;
use super::{Asked, Layout, Parsed, Rules, SignedDocument};
use crate::{Error, Request, Time};

/// The member of an object that lists the digests of its disclosures.
const DIGESTS: &str = "_sd";
/// The only member of an object that stands in for an array's element.
const STAND_IN: &str = "...";
const DIGEST_ALGORITHM: &str = "_sd_alg";
/// The digest algorithms, as JSON strings. The first is the default.
const DIGEST_NAMES: [(&str, HashFunction); 3] = [
    ("\"sha-256\"", HashFunction::Sha256),
    ("\"sha-384\"", HashFunction::Sha384),
    ("\"sha-512\"", HashFunction::Sha512),
];

/// The way to a token's entry in a status list, and that one's members.
const STATUS: [&str; 2] = ["status", "status_list"];
const ENTRY: [&str; 2] = ["idx", "uri"];

/// How the `typ` of an SD-JWT ends, and the room for all of it.
const TYPE_SUFFIX: &str = "+sd-jwt";
const TYPE_BYTES: usize = 94;
/// The last second of a token without `exp`.
const FOREVER: i64 = 1 << 40;

/// The names of the prover's inputs.
mod input {
    pub(super) const SIGNED: &str = "signed";
    pub(super) const DISCLOSURE: &str = "disclosure";
    /// The place that a slot is for, or zero.
    pub(super) const PLACE: &str = "slot's place";
    pub(super) const DIGEST_OFFSET: &str = "digest offset";
    pub(super) const ELEMENT_OFFSET: &str = "element offset";
    /// The stand-ins that are passed over between an element and the one before it.
    pub(super) const SKIPPED: &str = "skipped";
    pub(super) const DID: &str = "did:jwk";
}

impl Rules for Token {
    const FIXES_SALT: bool = true;

    fn parse(bytes: &[u8], _: Option<&Request>) -> Option<Parsed> {
        let tokens = serialization::compact_tokens(bytes)?;
        let parse = |text: &zeroize::Zeroizing<String>| token::parse(text);
        Some(tokens.map_or_else(|error| vec![Err(error)], |all| all.iter().map(parse).collect()))
    }

    fn hashed_bytes(layout: &Layout) -> Result<usize, Error> {
        if !layout.format.is_sd_jwt() {
            layout.require_sha_256()?;
        }
        let places = Places::new(layout)?;
        let sizes = Sizes::new(layout, &places);
        sizes.require_within_limits(&places)?;
        Ok(layout.class.0 + sizes.slots.iter().sum::<usize>())
    }

    fn constrain<F: PrimeField>(
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        asked: Asked<'_, F>,
    ) -> Result<SignedDocument<F>, Error> {
        circuit::constrain(b, cx, asked)
    }

    fn time_number(time: Time) -> i128 {
        time.unix().into()
    }
}
