//! The P-256 keys that responses are encrypted to.

pub(crate) mod hpke;
pub(crate) mod jwe;

use std::fmt;
use std::sync::Arc;

use heirloom_claims::cbor::Item;
use heirloom_core::text;
use p256::elliptic_curve::Generate;
use p256::elliptic_curve::sec1::ToSec1Point;
use p256::{PublicKey, SecretKey};
use serde::Deserialize;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use self::jwe::Cipher;
use crate::json::{self, object, string};
use crate::{Error, cbor, malformed};

/// The key that a verifier has responses encrypted to. Make one for each request. It is zeroised
/// on drop.
#[derive(Clone)]
pub struct DecryptionKey(Arc<SecretKey>);

/// A verifier's public key, and how it wants it used.
pub(crate) struct Recipient {
    key: PublicKey,
    key_id: Option<String>,
    cipher: Cipher,
}

#[derive(Deserialize)]
#[serde(expecting = "a JWK")]
struct Jwk<'t> {
    kty: String,
    crv: Option<String>,
    x: Option<String>,
    y: Option<String>,
    #[serde(borrow)]
    d: Option<&'t RawValue>,
    kid: Option<String>,
    r#use: Option<String>,
    alg: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Metadata<'t> {
    #[serde(borrow)]
    jwks: Option<KeySet<'t>>,
    encrypted_response_enc_values_supported: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `keys`")]
struct KeySet<'t> {
    #[serde(borrow)]
    keys: Vec<Jwk<'t>>,
}

impl Jwk<'_> {
    fn is_p256(&self) -> bool {
        self.kty == "EC" && self.crv.as_deref() == Some("P-256")
    }

    fn point(&self) -> Option<PublicKey> {
        let [x, y] = [&self.x, &self.y].map(|own| json::decode("", own.as_ref()?).ok());
        point(&x?, &y?).filter(|_| self.is_p256())
    }
}

fn point(x: &[u8], y: &[u8]) -> Option<PublicKey> {
    PublicKey::from_sec1_bytes(&[&[4], x, y].concat()).ok().filter(|_| x.len() == y.len())
}

fn coordinates(key: &PublicKey) -> [Vec<u8>; 2] {
    let point = key.to_sec1_point(false);
    [point.as_bytes()[1..33].into(), point.as_bytes()[33..].into()]
}

/// In the order that a thumbprint hashes them.
fn members(key: &PublicKey) -> [(&'static str, String); 4] {
    let [x, y] = coordinates(key).map(|own| string(&json::encode(own)));
    [("crv", string("P-256")), ("kty", string("EC")), ("x", x), ("y", y)]
}

impl Recipient {
    pub(crate) fn of_metadata(metadata: Option<&RawValue>) -> Result<Self, Error> {
        let metadata: Metadata<'_> =
            json::parse("the client_metadata", metadata.map_or("{}", RawValue::get))?;
        let is_usable = |own: &Jwk<'_>| {
            own.is_p256()
                && own.r#use.as_deref().is_none_or(|it| it == "enc")
                && own.alg.as_deref().is_none_or(|it| it == jwe::ALGORITHM)
        };
        let jwk = metadata.jwks.into_iter().flat_map(|own| own.keys).find(is_usable).ok_or_else(|| {
            Error::unsupported("the response must be encrypted, but client_metadata.jwks has no P-256 key for ECDH-ES")
        })?;
        let names = metadata.encrypted_response_enc_values_supported;
        let cipher =
            names.map_or(Some(Cipher::Aes128), |all| all.iter().find_map(|own| Cipher::named(own)));
        Ok(Self {
            key: jwk
                .point()
                .ok_or_else(|| malformed("its encryption key is not a point of P-256"))?,
            key_id: jwk.kid,
            cipher: cipher.ok_or_else(|| {
                Error::unsupported("responses are encrypted only with A128GCM or A256GCM")
            })?,
        })
    }

    pub(crate) fn of_encryption_info(text: &str) -> Result<Self, Error> {
        let bytes = json::decode("the encryptionInfo", text)?;
        let root = Item::parse(&bytes)?;
        let key = dcapi(&root).filter(|own| {
            own.get("nonce").and_then(Item::as_bytes).is_some_and(|it| !it.is_empty())
        });
        let key = key.and_then(|own| own.get("recipientPublicKey")).and_then(cose_key);
        let key =
            key.ok_or_else(|| malformed("its encryptionInfo needs a nonce and a P-256 key"))?;
        Ok(Self { key, key_id: None, cipher: Cipher::Aes128 })
    }

    /// That of RFC 7638.
    pub(crate) fn thumbprint(&self) -> [u8; 32] {
        Sha256::digest(object(members(&self.key))).into()
    }
}

/// The map in `["dcapi", {…}]`.
fn dcapi<'i, 'a>(item: &'i Item<'a>) -> Option<&'i Item<'a>> {
    let [label, members] = item.as_array()? else { return None };
    (label.as_text() == Some("dcapi")).then_some(members)
}

fn cose_key(key: &Item<'_>) -> Option<PublicKey> {
    let is_p256 = key.get(1)?.as_integer() == Some(2) && key.get(-1)?.as_integer() == Some(1);
    point(key.get(-2)?.as_bytes()?, key.get(-3)?.as_bytes()?).filter(|_| is_p256)
}

impl DecryptionKey {
    /// The longest input that [`parse`](Self::parse) reads.
    pub const MAX_INPUT_BYTES: usize = 64 * 1024;

    /// A fresh key.
    ///
    /// # Errors
    ///
    /// If the operating system gives no randomness.
    pub fn generate() -> Result<Self, Error> {
        let key = SecretKey::try_generate_from_rng(&mut getrandom::SysRng);
        Ok(Self(key.map_err(no_randomness)?.into()))
    }

    /// Reads a private JWK.
    ///
    /// # Errors
    ///
    /// If it is anything else, or not of P-256.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let read = |json: &[u8]| {
            let jwk: Jwk<'_> = serde_json::from_str(str::from_utf8(json).ok()?).ok()?;
            let key = SecretKey::from_slice(&text::decode_base64(jwk.d?.get().trim_matches('"'))?)
                .ok()?;
            (jwk.point()? == key.public_key()).then(|| Self(key.into()))
        };
        let key =
            (bytes.len() <= Self::MAX_INPUT_BYTES).then(|| text::unwrapped(bytes, read)).flatten();
        key.ok_or_else(|| {
            Error::unreadable("the decryption key is not a private P-256 key as a JWK")
        })
    }

    /// The public half with this `kid`, for a request's `client_metadata.jwks`.
    pub fn public_jwk(&self, key_id: &str) -> String {
        let about = [("use", "enc"), ("alg", jwe::ALGORITHM), ("kid", key_id)]
            .map(|(name, own)| (name, string(own)));
        object(members(&self.0.public_key()).into_iter().chain(about))
    }

    /// The whole key, as [`parse`](Self::parse) reads it.
    pub fn private_jwk(&self) -> Zeroizing<String> {
        let secret = Zeroizing::new(json::encode(Zeroizing::new(self.0.to_bytes())));
        Zeroizing::new(
            ["{\"d\":\"", &secret, "\",", &object(members(&self.0.public_key()))[1..]].concat(),
        )
    }

    pub(crate) fn public_cose(&self) -> Vec<u8> {
        let [x, y] = coordinates(&self.0.public_key()).map(|own| cbor::bytes(&own));
        let members = [(1, cbor::integer(2)), (-1, cbor::integer(1)), (-2, x), (-3, y)];
        cbor::map_of(&members.map(|(label, value)| [cbor::integer(label), value]))
    }

    pub(crate) fn is_of(&self, recipient: &Recipient) -> bool {
        self.0.public_key() == recipient.key
    }
}

impl fmt::Debug for DecryptionKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DecryptionKey").finish_non_exhaustive()
    }
}

fn no_randomness(cause: getrandom::Error) -> Error {
    Error::internal(format!("the operating system gave no randomness: {cause}"))
}

fn undecryptable() -> Error {
    Error::proof_rejected("the response does not decrypt: it is damaged, or is for another request")
}
