//! The names of signature algorithms.

use der::asn1::ObjectIdentifier;

use super::element::{Element, Elements, malformed};
use super::tag;
use crate::Error;

const WHAT: &str = "algorithm";

/// The dotted identifier that comes next.
fn identifier(parts: &mut Elements<'_>) -> Result<String, Error> {
    let oid = ObjectIdentifier::from_bytes(parts.take(tag::OID, WHAT)?.content);
    oid.map(|oid| oid.to_string()).map_err(|_| malformed(WHAT))
}

/// The JOSE name of a signature's AlgorithmIdentifier.
pub(super) fn jose_name(algorithm: Element<'_>) -> Result<&'static str, Error> {
    let mut parts = algorithm.inside();
    let oid = identifier(&mut parts)?;
    let refused = match oid.as_str() {
        "1.2.840.113549.1.1.11" => return Ok("RS256"),
        "1.2.840.113549.1.1.12" => return Ok("RS384"),
        "1.2.840.113549.1.1.13" => return Ok("RS512"),
        "1.2.840.10045.4.3.2" => return Ok("ES256"),
        "1.3.101.112" => return Ok("EdDSA"),
        "1.2.840.113549.1.1.10" => match pss_name(parts.take(tag::SEQUENCE, WHAT)?)? {
            Some(name) => return Ok(name),
            None => {
                "RSA-PSS over SHA-1, another hash outside SHA-256, -384 and -512, or two hashes"
            }
        },
        "1.2.840.10045.4.3.3" => return Ok("ES384"),
        "1.2.840.10045.4.3.4" => return Ok("ES512"),
        "1.2.840.113549.1.1.5" | "1.3.14.3.2.29" | "1.2.840.10045.4.1" => "SHA-1",
        "1.2.840.113549.1.1.14" | "1.2.840.10045.4.3.1" => "SHA-224",
        "1.2.840.113549.1.1.4" => "MD5",
        "1.3.101.113" => "Ed448",
        other => other,
    };
    Err(Error::unsupported(format!(
        "the certificate is signed with {refused}, which is not supported; its issuer must use \
         RSA or ECDSA with SHA-256, SHA-384 or SHA-512, or Ed25519"
    )))
}

/// Reads RSASSA-PSS-params, in which an absent hash is SHA-1. The signature shows its own salt.
fn pss_name(parameters: Element<'_>) -> Result<Option<&'static str>, Error> {
    let mut parts = parameters.inside();
    let (Some(hash), Some(mask)) = (parts.optional(0xa0, WHAT)?, parts.optional(0xa1, WHAT)?)
    else {
        return Ok(None);
    };
    let hash_in = |list: Elements<'_>| identifier(&mut list.last(tag::SEQUENCE, WHAT)?.inside());
    let mut mask = mask.inside().last(tag::SEQUENCE, WHAT)?.inside();
    let (hash, is_mgf1) =
        (hash_in(hash.inside())?, identifier(&mut mask)? == "1.2.840.113549.1.1.8");
    if !is_mgf1 || hash_in(mask)? != hash {
        return Ok(None);
    }
    Ok(match hash.as_str() {
        "2.16.840.1.101.3.4.2.1" => Some("PS256"),
        "2.16.840.1.101.3.4.2.2" => Some("PS384"),
        "2.16.840.1.101.3.4.2.3" => Some("PS512"),
        _ => None,
    })
}

/// [`jose_name`] of the DER of an AlgorithmIdentifier.
pub(in crate::formats) fn algorithm_name(der: &[u8]) -> Result<&'static str, Error> {
    jose_name(Elements::new(der).last(tag::SEQUENCE, WHAT)?)
}
