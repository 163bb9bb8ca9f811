//! JSON Web Keys and key sets (RFC 7517, RFC 7518 and RFC 8037).

use serde_json::Value;
use zeroize::{Zeroize, Zeroizing};

use super::material::{damaged, trim_zeros, unsupported_type};
use super::{PublicKey, file};
use crate::Error;
use crate::text::{decode_base64, escape};

/// The most key ids that a message lists.
const MAX_LISTED_IDS: usize = 8;

/// Reads a JWK, or the key of a set that `kid` chooses or that is its only signing key.
pub(super) fn read(text: &str, kid: Option<&str>) -> Result<PublicKey, Error> {
    let mut document: Value = serde_json::from_str(text)
        .map_err(|cause| Error::unreadable(format!("the key is not valid JSON: {cause}")))?;
    let key = choose(&document, kid);
    wipe(&mut document);
    key
}

/// The private member of a JWK, or of the first key in a set that has one.
pub(crate) fn secret(text: &str) -> Option<Zeroizing<Vec<u8>>> {
    let mut document: Value = serde_json::from_str(text).ok()?;
    let secret = signing_keys(&document).find_map(|jwk| member(jwk, "d").ok());
    wipe(&mut document);
    secret
}

fn signing_keys(document: &Value) -> impl Iterator<Item = &Value> {
    let set = document.get("keys").unwrap_or(document);
    let all = set.as_array().map_or(std::slice::from_ref(set), Vec::as_slice);
    all.iter().filter(|jwk| is_for_signatures(jwk))
}

fn choose(document: &Value, kid: Option<&str>) -> Result<PublicKey, Error> {
    let signing: Vec<&Value> = signing_keys(document).collect();
    if signing.is_empty() {
        return Err(Error::unsupported(
            "the JSON holds no signing key (keys marked for encryption are passed over)",
        ));
    }
    let ids: Vec<&str> = signing.iter().filter_map(|jwk| jwk["kid"].as_str()).collect();
    let kid = kid.filter(|_| !ids.is_empty());
    let chosen = signing.iter().filter(|jwk| kid.is_none_or(|kid| jwk["kid"] == kid));
    let remedy = match kid {
        None if !ids.is_empty() => format!("choose one by its kid: {}", list(&ids)),
        _ => "no kid tells them apart, so keep only the signer's".to_owned(),
    };
    file::only_key(chosen.map(|jwk| from_jwk(jwk)).collect(), &remedy).unwrap_or_else(|| {
        Err(Error::invalid_options(format!(
            "no signing key has the kid \"{}\"; the file has {}",
            escape(kid.unwrap_or_default()),
            list(&ids)
        )))
    })
}

pub(crate) fn is_for_signatures(jwk: &Value) -> bool {
    let signs =
        |operations: &Vec<Value>| operations.iter().any(|op| op == "verify" || op == "sign");
    // WebCrypto exports a public key with no operations when it was generated only to sign.
    let operations = jwk["key_ops"].as_array().filter(|operations| !operations.is_empty());
    jwk["use"] != "enc" && operations.is_none_or(signs)
}

fn list(ids: &[&str]) -> String {
    let quoted = ids.iter().take(MAX_LISTED_IDS).map(|id| format!("\"{}\"", escape(id)));
    let more = (ids.len() > MAX_LISTED_IDS).then(|| "...".to_owned());
    quoted.chain(more).collect::<Vec<_>>().join(", ")
}

fn from_jwk(jwk: &Value) -> Result<PublicKey, Error> {
    let Some(key_type) = jwk["kty"].as_str() else {
        return Err(Error::unreadable(
            "the JSON is not a key: a JWK has a \"kty\" member, and a JWKS a \"keys\" array of them",
        ));
    };
    match (key_type, jwk["crv"].as_str()) {
        ("RSA", _) => PublicKey::from_rsa(&member(jwk, "n")?, &member(jwk, "e")?),
        ("EC", Some("P-256")) => {
            PublicKey::from_p256(&[vec![4], coordinate(jwk, "x")?, coordinate(jwk, "y")?].concat())
        }
        ("OKP", Some("Ed25519")) => PublicKey::from_ed25519(&member(jwk, "x")?),
        ("EC" | "OKP", None | Some("P-256" | "Ed25519")) => {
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

fn member(jwk: &Value, name: &str) -> Result<Zeroizing<Vec<u8>>, Error> {
    let bytes = jwk[name].as_str().and_then(decode_base64).filter(|bytes| !bytes.is_empty());
    bytes.ok_or_else(|| damaged(&format!("its member \"{name}\" is missing or not base64url")))
}

/// Some libraries drop a coordinate's leading zeros, and others add one as a sign.
fn coordinate(jwk: &Value, name: &str) -> Result<Vec<u8>, Error> {
    let bytes = member(jwk, name)?;
    let digits = trim_zeros(&bytes);
    let padding = 32usize
        .checked_sub(digits.len())
        .ok_or_else(|| damaged(&format!("its member \"{name}\" is too long for P-256")))?;
    Ok([&vec![0; padding], digits].concat())
}

/// A private JWK holds its secrets in strings. The parser has bounded the depth.
fn wipe(value: &mut Value) {
    match value {
        Value::String(text) => text.zeroize(),
        Value::Array(items) => items.iter_mut().for_each(wipe),
        Value::Object(members) => members.values_mut().for_each(wipe),
        _ => {}
    }
}
