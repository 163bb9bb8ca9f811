//! Request objects, and the client that a signature vouches for.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use heirloom_claims::json::floor_of;
use heirloom_claims::limits::require_at_most;
use heirloom_core::text::{self, quote};
use heirloom_core::{PublicKey, Signer, Time, key};
use heirloom_credentials::Trust;
use heirloom_credentials::transport::Certifiable;
use serde::Deserialize;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::{AuthorizationRequest, forms};
use crate::json::{self, array, object, string};
use crate::{Error, malformed};

const TYPE: &str = "oauth-authz-req+jwt";
const HEADER: &str = "the request object's header";
const MAX_SIGNATURES: usize = 8;
/// How far a verifier's clock may be ahead of the wallet's.
const LEEWAY_SECONDS: i128 = 60;
/// The prefixes of client identifiers that only a signature can vouch for.
const SIGNED_PREFIXES: [&str; 5] = [
    "x509_san_dns",
    "x509_hash",
    "decentralized_identifier",
    "openid_federation",
    "verifier_attestation",
];

/// One signature on a request.
#[derive(Clone, Debug)]
pub(super) struct Seal {
    client_id: Option<String>,
    signature: Certifiable,
}

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Header {
    alg: String,
    typ: Option<String>,
    x5c: Option<Vec<String>>,
    crit: Option<Box<RawValue>>,
    client_id: Option<String>,
}

#[derive(Deserialize)]
struct General {
    payload: String,
    signatures: Vec<GeneralSignature>,
}

#[derive(Deserialize)]
struct GeneralSignature {
    protected: String,
    signature: String,
}

pub(super) fn compact(text: &str) -> Result<AuthorizationRequest, Error> {
    match Vec::from_iter(text.splitn(6, '.'))[..] {
        [header, payload, signature] => read(payload, &[[header, signature]]),
        [_, _, _, _, _] => Err(Error::unsupported("an encrypted request object is not supported")),
        _ => {
            Err(malformed("a request object has a header, a payload and a signature, between dots"))
        }
    }
}

/// The JSON serialization, in which each signature names a client of its own.
pub(super) fn general(text: &str) -> Result<AuthorizationRequest, Error> {
    let General { payload, signatures } = json::parse("the request object", text)?;
    require_at_most("the number of signatures", signatures.len(), MAX_SIGNATURES)?;
    read(
        &payload,
        &Vec::from_iter(signatures.iter().map(|own| [&own.protected[..], &own.signature])),
    )
}

fn read(payload: &str, signatures: &[[&str; 2]]) -> Result<AuthorizationRequest, Error> {
    let mut request =
        forms::unsigned(&json::decode_text("the request object's payload", payload)?)?;
    for &[protected, signature] in signatures {
        let header: Header = json::parse(HEADER, &json::decode_text(HEADER, protected)?)?;
        let named = header.typ.unwrap_or_default().to_ascii_lowercase();
        if named.strip_prefix("application/").unwrap_or(&named) != TYPE || header.crit.is_some() {
            return Err(malformed(format_args!(
                "its header needs the `typ` {TYPE}, and no `crit`"
            )));
        }
        let certificate = |own: &String| text::decode_base64(own).map(|der| der.to_vec());
        let chain = header.x5c.iter().flatten().map(certificate).collect::<Option<_>>();
        let signature = Certifiable {
            signed: format!("{protected}.{payload}").into(),
            signature: json::decode("the request's signature", signature)?,
            chain: chain.ok_or_else(|| malformed("its `x5c` is not a list of base64"))?,
            algorithm: header.alg,
        };
        let client_id = request.parameters.client_id.clone().or(header.client_id);
        request
            .seals
            .extend((signature.algorithm != "none").then_some(Seal { client_id, signature }));
    }
    Ok(request)
}

impl Seal {
    fn verify(&self, roots: &Trust, now: Time) -> Result<&str, Error> {
        let client_id =
            self.client_id.as_deref().ok_or_else(|| malformed("it has no client_id"))?;
        let names = || {
            let names = self.signature.verifier_names(roots, now);
            names.map_err(|error| error.about("the request's signature"))
        };
        let is_its_own = match client_id.split_once(':') {
            Some(("x509_san_dns", name)) => {
                names()?.iter().any(|own| own.eq_ignore_ascii_case(name))
            }
            Some(("x509_hash", _)) => {
                names().map(|_| client_id == hash_identifier(&self.signature.chain[0]))?
            }
            _ => {
                return Err(Error::unsupported(format!(
                    "a signed request from the client {} is not supported, only from x509_san_dns and x509_hash",
                    quote(client_id)
                )));
            }
        };
        is_its_own.then_some(client_id).ok_or_else(|| {
            Error::signature_rejected(format!(
                "the certificate that signed the request is not that of the client {}",
                quote(client_id)
            ))
        })
    }
}

impl AuthorizationRequest {
    /// The client that signed it, unless it may go unsigned. `origin` is that of the calling page.
    pub(crate) fn authenticate(
        &self,
        roots: Option<&Trust>,
        origin: Option<&str>,
        now: Time,
    ) -> Result<Option<&str>, Error> {
        let prefix = self.client_id().and_then(|own| own.split_once(':')).map(|own| own.0);
        // Over the Digital Credentials API, the origin stands in for an unsigned request's client.
        let prefix = prefix.filter(|own| origin.is_none() && SIGNED_PREFIXES.contains(own));
        let (first, roots) = match (self.seals.first(), roots, prefix) {
            (Some(first), Some(roots), _) => (first, roots),
            (None, None, None) => return Ok(None),
            (Some(_), None, _) => {
                return Err(Error::invalid_options(
                    "the request is signed, so it needs the roots of the verifiers that the wallet trusts",
                ));
            }
            (None, _, Some(prefix)) => {
                return Err(Error::signature_rejected(format!(
                    "the request is not signed, which one from an {prefix} client must be"
                )));
            }
            (None, Some(_), _) => {
                return Err(Error::signature_rejected(
                    "the request has no signature to check against the verifiers' roots",
                ));
            }
        };
        let others = || self.seals[1..].iter().find_map(|own| own.verify(roots, now).ok());
        let client_id = first.verify(roots, now).or_else(|error| others().ok_or(error))?;
        self.require_current(now)?;
        let expected = self.parameters.expected_origins.as_deref().unwrap_or_default();
        let is_expected = |origin| {
            expected.iter().any(|own| crate::session::origin(own).is_ok_and(|it| it == origin))
        };
        match origin {
            Some(other) if !is_expected(other) => Err(Error::signature_rejected(format!(
                "the origin {} is not among the request's expected_origins",
                quote(other)
            ))),
            _ => Ok(Some(client_id)),
        }
    }

    fn require_current(&self, now: Time) -> Result<(), Error> {
        let second = |date: &Option<Box<RawValue>>| {
            let floor =
                |own: &RawValue| heirloom_claims::Value::number(own.get()).and(floor_of(own.get()));
            let number =
                |own| floor(own).map(|it| it.0).ok_or_else(|| malformed("a date is no number"));
            date.as_deref().map(number).transpose()
        };
        let now = i128::from(now.unix());
        if second(&self.parameters.exp)?.is_some_and(|end| now >= end)
            || second(&self.parameters.nbf)?.is_some_and(|start| now + LEEWAY_SECONDS < start)
        {
            return Err(Error::signature_rejected("the request has expired, or is not yet valid"));
        }
        Ok(())
    }
}

pub(super) fn hash_identifier(certificate: &[u8]) -> String {
    format!("x509_hash:{}", json::encode(Sha256::digest(certificate)))
}

/// There is one at least.
pub(super) fn certificates(pem: &[u8]) -> Result<Vec<Vec<u8>>, Error> {
    let all = key::decoded_blocks(&text::decode(pem), "CERTIFICATE")?;
    if all.is_empty() {
        return Err(Error::unreadable("the verifier's chain has no certificate in PEM"));
    }
    Ok(all)
}

pub(super) fn write(payload: &str, key: &dyn Signer, chain: &[u8]) -> Result<String, Error> {
    let chain = certificates(chain)?;
    if PublicKey::parse(&chain[0])?.fingerprint() != key.public_key().fingerprint() {
        return Err(Error::invalid_options(
            "the verifier's key is not that of its first certificate",
        ));
    }
    let algorithm = match key.public_key().material() {
        key::KeyMaterial::Rsa { .. } => "RS256",
        key::KeyMaterial::Ed25519(_) => "EdDSA",
        other if matches!(other.as_point(), Some((key::EcCurve::P256, _))) => "ES256",
        _ => return Err(Error::unsupported("a request is signed with RSA, P-256 or Ed25519")),
    };
    let x5c = array(chain.iter().map(|der| string(&STANDARD.encode(der))));
    let header = object([("alg", string(algorithm)), ("typ", string(TYPE)), ("x5c", x5c)]);
    let signed = format!("{}.{}", json::encode(header), json::encode(payload));
    let signature = key.sign(signed.as_bytes())?;
    let checked = heirloom_core::signature::check(
        key.public_key(),
        signed.as_bytes(),
        &signature,
        Some(algorithm.parse()?),
    )?;
    Ok(format!("{signed}.{}", json::encode(checked.material().to_bytes())))
}
