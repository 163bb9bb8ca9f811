//! Compact JWT, and SD-JWT as in RFC 9901.
//!
//! | Module | Its job |
//! |---|---|
//! | `token`, `claims` | The holder's decoder, with disclosures put in their places |
//! | `places` | From a layout to the places that the scanner looks for |
//! | `sizes` | The capacities of slots and windows, and the limits on them |
//! | `slots`, `circuit` | The constraints |
//! | `witness` | Where those places are in a token |
//!
//! An SD-JWT's circuit has a *slot* for every disclosure that its reads could need. The prover says
//! in secret which place a slot is for, if any, so nothing tells whether a disclosure was used.

mod circuit;
mod claims;
mod places;
mod sizes;
mod slots;
#[cfg(test)]
mod tests;
mod token;
mod witness;

use ark_ff::PrimeField;
use heirloom_claims::Context;
use heirloom_engine::Curve;
use heirloom_r1cs::Builder;

use self::places::Places;
use self::sizes::Sizes;
pub(super) use self::token::Token;
use super::{Document, Layout, Rules, SignedDocument};
use crate::{Error, Format, Request, Time};

/// The member of an object that lists the digests of its disclosures.
const DIGESTS: &str = "_sd";
/// The only member of an object that stands in for an array's element.
const STAND_IN: &str = "...";
const DIGEST_ALGORITHM: &str = "_sd_alg";
/// The one digest algorithm, as a JSON string.
const SHA_256: &str = "\"sha-256\"";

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
}

impl Rules for Token {
    const FIXES_SALT: bool = true;

    fn parse(bytes: &[u8], _: Option<&Request>) -> Result<Option<Box<dyn Document>>, Error> {
        token::recognises(bytes).then(|| token::parse(bytes)).transpose()
    }

    fn hashed_bytes(layout: &Layout) -> Result<usize, Error> {
        layout.require_sha_256()?;
        let places = Places::new(layout)?;
        let sizes = Sizes::new(layout, &places);
        sizes.require_within_limits(&places)?;
        Ok(layout.class.0 + sizes.slots.iter().sum::<usize>())
    }

    fn constrain<F: PrimeField>(
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        layout: &Layout,
    ) -> Result<SignedDocument<F>, Error> {
        circuit::constrain(b, cx, layout)
    }

    fn time_number(time: Time) -> i64 {
        time.unix() as i64
    }
}

fn has_disclosures(format: Format) -> bool {
    format != Format::Jwt
}

/// A JWK's `crv` as it is spelt, and the members that hold its key.
fn jwk_form(curve: Curve) -> (&'static str, &'static [&'static str]) {
    match curve {
        Curve::P256 => ("\"P-256\"", &["x", "y"]),
        Curve::Ed25519 => ("\"Ed25519\"", &["x"]),
    }
}
