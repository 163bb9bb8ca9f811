//! A JSON Web Key (RFC 7517, RFC 7518 and RFC 8037).

use serde::Deserialize;
use serde_json::value::RawValue;
use zeroize::Zeroizing;

use super::material::{damaged, trim_zeros, unsupported_type};
use super::terms::Terms;
use super::{EcCurve, MAX_KEY_BYTES, PublicKey, json, jwk_curve_names};
use crate::Error;
use crate::text::{decode_base64, escape};

type Member<'a> = Option<&'a RawValue>;

/// A struct rather than a map, so that a repeated member is an error.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(crate) struct Jwk<'a> {
    kty: String,
    crv: Option<String>,
    n: Member<'a>,
    e: Member<'a>,
    x: Member<'a>,
    y: Member<'a>,
    d: Member<'a>,
    kid: Member<'a>,
    alg: Member<'a>,
    r#use: Member<'a>,
    key_ops: Member<'a>,
    // OpenID Federation gives keys these three.
    nbf: Member<'a>,
    exp: Member<'a>,
    revoked: Member<'a>,
}

impl<'a> Jwk<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, Error> {
        if text.len() > MAX_KEY_BYTES {
            return Err(Error::over_limit("a JWK is over the limit of 256 KiB"));
        }
        serde_json::from_str(text).map_err(|cause| json::invalid(&cause))
    }

    pub(super) fn key(&self) -> Result<PublicKey, Error> {
        let crv = self.crv.as_deref();
        let is_named = |&curve: &_| crv.is_some_and(|name| jwk_curve_names(curve).contains(&name));
        if let Some(curve) = EcCurve::ALL.into_iter().find(is_named).filter(|_| self.kty == "EC") {
            let [x, y] = [coordinate(curve, "x", self.x)?, coordinate(curve, "y", self.y)?];
            return PublicKey::from_point(curve, &[vec![4], x, y].concat());
        }
        match (&*self.kty, crv) {
            ("RSA", _) => PublicKey::from_rsa(&bytes("n", self.n)?, &bytes("e", self.e)?),
            ("OKP", Some("Ed25519")) => PublicKey::from_ed25519(&bytes("x", self.x)?),
            ("EC" | "OKP", None | Some("P-256" | "P-384" | "Ed25519")) => {
                Err(damaged("its \"crv\" is missing or does not suit its \"kty\""))
            }
            ("EC" | "OKP", Some(curve)) => Err(unsupported_type(&escape(curve))),
            ("oct", _) => Err(unsupported_type("symmetric (HMAC)")),
            (other, _) => Err(Error::unsupported(format!(
                "the JWK's \"kty\" is \"{}\"; it must be exactly \"RSA\", \"EC\" or \"OKP\"",
                escape(other)
            ))),
        }
    }

    pub(super) fn ed25519(&self) -> Option<[u8; 32]> {
        let is_ed25519 = self.kty == "OKP" && self.crv.as_deref() == Some("Ed25519");
        bytes("x", self.x.filter(|_| is_ed25519)).ok()?.as_slice().try_into().ok()
    }

    pub(crate) fn secret(&self) -> Option<Zeroizing<Vec<u8>>> {
        bytes("d", self.d).ok()
    }

    pub(super) fn terms(&self) -> Result<Terms, Error> {
        let mut terms = Terms::default();
        // WebCrypto exports a public key with no operations when it was generated only to sign.
        let operations: Vec<String> = typed("key_ops", self.key_ops)?.unwrap_or_default();
        let signs =
            operations.is_empty() || operations.iter().any(|op| op == "verify" || op == "sign");
        if !signs
            || typed::<String>("use", self.r#use)?.is_some_and(|it| it.eq_ignore_ascii_case("enc"))
        {
            terms.is_for_encryption = true;
            return Ok(terms);
        }
        terms.kid = typed("kid", self.kid).ok().flatten();
        terms.is_revoked = self.revoked.is_some_and(|revoked| revoked.get() != "false");
        if let Some(name) = typed::<String>("alg", self.alg)?.filter(|name| !name.is_empty()) {
            terms.algorithms = Some(name.parse().into_iter().collect());
        }
        typed("nbf", self.nbf)?
            .into_iter()
            .for_each(|time: f64| terms.begin_at(time.ceil() as i64));
        typed("exp", self.exp)?.into_iter().for_each(|time: f64| terms.end_at((time - 1.0) as i64));
        Ok(terms)
    }
}

fn typed<'a, T: Deserialize<'a>>(name: &str, member: Member<'a>) -> Result<Option<T>, Error> {
    let value = member.map(|value| serde_json::from_str(value.get())).transpose();
    value.map_err(|_| damaged(&format!("its member \"{name}\" is of the wrong type")))
}

fn bytes(name: &str, member: Member<'_>) -> Result<Zeroizing<Vec<u8>>, Error> {
    let text = typed::<String>(name, member)?.map(Zeroizing::new);
    let bytes = text.and_then(|text| decode_base64(&text)).filter(|bytes| !bytes.is_empty());
    bytes.ok_or_else(|| damaged(&format!("its member \"{name}\" is missing or not base64url")))
}

/// Some libraries drop a coordinate's leading zeros, and others add one as a sign.
fn coordinate(curve: EcCurve, name: &str, member: Member<'_>) -> Result<Vec<u8>, Error> {
    let bytes = bytes(name, member)?;
    let digits = trim_zeros(&bytes);
    let padding = curve
        .bytes()
        .checked_sub(digits.len())
        .ok_or_else(|| damaged(&format!("its member \"{name}\" is too long for {curve}")))?;
    Ok([&vec![0; padding], digits].concat())
}
