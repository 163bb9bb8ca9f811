//! The private members of a JSON Web Key (RFC 7518, section 6).

use serde::Deserialize;
use serde_json::value::RawValue;
use zeroize::Zeroizing;

use super::private_key::Parts;
use crate::key::Jwk;
use crate::text::decode_base64;

pub(super) struct Secrets {
    d: Zeroizing<Vec<u8>>,
    primes: Vec<Zeroizing<Vec<u8>>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Primes<'a> {
    p: Option<&'a RawValue>,
    q: Option<&'a RawValue>,
    #[serde(default)]
    oth: Vec<OtherPrime<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct OtherPrime<'a> {
    r: &'a RawValue,
}

impl Secrets {
    /// `None` for a public key.
    pub(super) fn read(json: &str) -> Option<Self> {
        let d = Jwk::parse(json).ok()?.secret()?;
        Some(Self { d, primes: primes(json).unwrap_or_default() })
    }

    pub(super) fn parts(&self) -> Parts<'_> {
        Parts { secret: &self.d, primes: self.primes.iter().map(|prime| &prime[..]).collect() }
    }
}

/// An RSA key may leave them out, as they follow from `d`.
fn primes(json: &str) -> Option<Vec<Zeroizing<Vec<u8>>>> {
    let Primes { p, q, oth } = serde_json::from_str(json).ok()?;
    let members = [p?, q?].into_iter().chain(oth.iter().map(|other| other.r));
    let text = |member: &RawValue| serde_json::from_str::<String>(member.get()).ok();
    members.map(|member| decode_base64(&Zeroizing::new(text(member)?))).collect()
}
