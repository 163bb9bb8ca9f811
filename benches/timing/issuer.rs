//! Credentials with any content, bound to the sample holder's key.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ciborium::{Value as Cbor, cbor};
use heirloom::{Algorithm, PrivateKey, PublicKey, Signer as _};
use heirloom_core::key::KeyMaterial;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::signer::Signer;

pub(crate) const HOLDER: &[u8] = include_bytes!("../../examples/sample/holder.pem");
pub(crate) const ISO: &str = "org.iso.18013.5.1";

pub(crate) struct Issuer(Signer, Algorithm);

impl Issuer {
    pub(crate) fn new(algorithm: Algorithm) -> Self {
        Self(Signer::generate(algorithm).unwrap(), algorithm)
    }

    pub(crate) fn key(&self) -> PublicKey {
        PublicKey::parse(self.0.jwk().as_bytes()).unwrap()
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        hex::decode(self.0.sign(self.1, message).unwrap()).unwrap()
    }

    pub(crate) fn token(&self, kind: &str, payload: &Value) -> String {
        let header = json!({"alg": self.1.to_string(), "typ": kind});
        let signed =
            [&header, payload].map(|own| URL_SAFE_NO_PAD.encode(own.to_string())).join(".");
        format!("{signed}.{}", URL_SAFE_NO_PAD.encode(self.sign(signed.as_bytes())))
    }

    pub(crate) fn jwt(&self, claims: Value) -> Vec<u8> {
        self.token("JWT", &bound(claims)).into()
    }

    pub(crate) fn sd_jwt(&self, claims: &[(String, String)]) -> Vec<u8> {
        let disclose = |(name, value): &(String, String)| {
            URL_SAFE_NO_PAD
                .encode(json!([hex::encode(&Sha256::digest(name)[..11]), name, value]).to_string())
        };
        let disclosures = Vec::from_iter(claims.iter().map(disclose));
        let digests = Vec::from_iter(
            disclosures.iter().map(|own| URL_SAFE_NO_PAD.encode(Sha256::digest(own))),
        );
        let token = self.token("dc+sd-jwt", &bound(json!({"_sd": digests})));
        format!("{token}~{}~", disclosures.join("~")).into()
    }

    /// With ES256.
    pub(crate) fn mdoc(&self, claims: &[(String, String)]) -> Vec<u8> {
        let tagged = |tag, value: Cbor| Cbor::Tag(tag, value.into());
        let item = |((name, value), id): (&(String, String), u8)| {
            let salt = Cbor::from(&Sha256::digest(name)[..16]);
            let item = cbor!({"digestID" => id, "random" => salt, "elementIdentifier" => name, "elementValue" => value});
            tagged(24, encode(&item.unwrap()).into())
        };
        let items = Vec::from_iter(claims.iter().zip(0..).map(item));
        let digests = (0u8..)
            .zip(&items)
            .map(|(id, own)| (id.into(), Sha256::digest(encode(own))[..].into()));
        let [x, y] = holder().map(|own| Cbor::from(&own[..]));
        let [from, until] =
            ["2020", "2099"].map(|year| tagged(0, format!("{year}-01-01T00:00:00Z").into()));
        let object = cbor!({
            "version" => "1.0",
            "digestAlgorithm" => "SHA-256",
            "valueDigests" => {ISO => Cbor::Map(digests.collect())},
            "deviceKeyInfo" => {"deviceKey" => {1 => 2, -1 => 1, -2 => x, -3 => y}},
            "docType" => "org.iso.18013.5.1.mDL",
            "validityInfo" => {"signed" => from, "validFrom" => from, "validUntil" => until},
        });
        let payload = Cbor::from(encode(&tagged(24, encode(&object.unwrap()).into())));
        let protected = Cbor::from(encode(&cbor!({1 => -7}).unwrap()));
        let signed = cbor!(["Signature1", protected, Cbor::Bytes(Vec::new()), payload]).unwrap();
        let signature = Cbor::from(self.sign(&encode(&signed)));
        encode(&cbor!({"nameSpaces" => {ISO => items}, "issuerAuth" => [protected, {}, payload, signature]}).unwrap())
    }

    /// Of 2^20 entries, of which only the first half has any revoked.
    pub(crate) fn status_list(&self, uri: &str) -> String {
        let mut bits = vec![0; 1 << 17];
        getrandom::fill(&mut bits[1..1 << 16]).unwrap();
        let list = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&bits, 6));
        let payload = json!({"sub": uri, "iat": 1_700_000_000, "exp": 4_102_444_800u64, "status_list": {"bits": 1, "lst": list}});
        self.token("statuslist+jwt", &payload)
    }
}

fn holder() -> [[u8; 32]; 2] {
    match PrivateKey::parse(HOLDER).unwrap().public_key().material() {
        KeyMaterial::P256 { x, y } => [*x, *y],
        _ => unreachable!(),
    }
}

fn bound(mut claims: Value) -> Value {
    let [x, y] = holder().map(|own| URL_SAFE_NO_PAD.encode(own));
    claims["cnf"] = json!({"jwk": {"kty": "EC", "crv": "P-256", "x": x, "y": y}});
    claims
}

fn encode(value: &Cbor) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).unwrap();
    bytes
}
