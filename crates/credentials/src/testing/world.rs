//! Authorities, issuers and holders whose signatures are real.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ciborium::Value as Cbor;
use heirloom_claims::cbor::testing::{Encoder, map, tagged};
use heirloom_claims::der::{tag, type_label};
use heirloom_core::key::trim_zeros;
use heirloom_core::{PrivateKey, PublicKey};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::{NOW, Party};
use crate::Credential;

pub(crate) const ISO: &str = "org.iso.18013.5.1";
pub(crate) const DOCUMENT_SIGNER: &str = "1.0.18013.5.1.2";
pub(crate) const READER: &str = "1.0.18013.5.1.6";
/// The first bytes of key usages.
pub(crate) const SIGNS: u8 = 0x80;
pub(crate) const CERTIFIES: u8 = 0x06;

pub(crate) fn der(tag: u8, content: impl AsRef<[u8]>) -> Vec<u8> {
    let content = content.as_ref();
    let digits = content.len().to_be_bytes();
    let length = match trim_zeros(&digits) {
        _ if content.len() < 0x80 => vec![content.len() as u8],
        long => [&[0x80 + long.len() as u8], long].concat(),
    };
    [&[tag], &length[..], content].concat()
}

pub(crate) fn sequence(parts: &[Vec<u8>]) -> Vec<u8> {
    der(tag::SEQUENCE, parts.concat())
}

pub(super) fn oid(name: &str) -> Vec<u8> {
    type_label(name).unwrap()
}

pub(super) fn integer(digits: &[u8]) -> Vec<u8> {
    let digits = trim_zeros(digits);
    der(
        tag::INTEGER,
        [&[0][..usize::from(digits.first().is_none_or(|&top| top >= 0x80))], digits].concat(),
    )
}

pub(crate) fn extension(id: &str, is_critical: bool, value: Vec<u8>) -> Vec<u8> {
    let flag = if is_critical { der(tag::BOOLEAN, [0xff]) } else { Vec::new() };
    sequence(&[oid(id), flag, der(tag::OCTET_STRING, value)])
}

fn time(year: u32) -> Vec<u8> {
    match year {
        ..2050 => der(tag::UTC_TIME, format!("{:02}0101000000Z", year % 100)),
        _ => der(tag::GENERALIZED_TIME, format!("{year}0101000000Z")),
    }
}

pub(crate) fn pem(label: &str, der: &[u8]) -> String {
    let text = STANDARD.encode(der);
    let lines = text.as_bytes().chunks(64).map(|line| str::from_utf8(line).unwrap());
    format!(
        "-----BEGIN {label}-----\n{}\n-----END {label}-----\n",
        Vec::from_iter(lines).join("\n")
    )
}

/// What a certificate says of its subject.
#[derive(Clone)]
pub(crate) struct Profile {
    pub(crate) subject: Vec<(&'static str, &'static str)>,
    pub(crate) serial: Vec<u8>,
    pub(crate) years: [u32; 2],
    /// The content of its basic constraints.
    pub(crate) constraints: Vec<u8>,
    pub(crate) usage: u8,
    pub(crate) purposes: Vec<&'static str>,
    pub(crate) others: Vec<Vec<u8>>,
}

impl Profile {
    pub(crate) fn signer() -> Self {
        Self {
            subject: vec![("C", "US"), ("ST", "US-CA"), ("CN", "Signer")],
            serial: vec![0x91, 2, 3],
            years: [2019, 2099],
            constraints: Vec::new(),
            usage: SIGNS,
            purposes: vec![DOCUMENT_SIGNER],
            others: Vec::new(),
        }
    }

    pub(crate) fn authority(name: &'static str, path_length: u8) -> Self {
        let constraints = [der(tag::BOOLEAN, [0xff]), integer(&[path_length])].concat();
        Self {
            constraints,
            usage: CERTIFIES,
            purposes: Vec::new(),
            serial: vec![7],
            ..Self::signer()
        }
        .named("CN", name)
    }

    pub(crate) fn named(mut self, attribute: &str, value: &'static str) -> Self {
        self.subject.iter_mut().filter(|own| own.0 == attribute).for_each(|own| own.1 = value);
        self
    }

    fn name(&self) -> Vec<u8> {
        let group = |&(name, text): &(&str, &str)| {
            der(tag::SET, sequence(&[oid(name), der(if name == "C" { 0x13 } else { 0x0c }, text)]))
        };
        sequence(&Vec::from_iter(self.subject.iter().map(group)))
    }
}

/// A key, with the certificates from its own up to a root's.
#[derive(Clone)]
pub(crate) struct Actor {
    pub(crate) party: Rc<Party>,
    pub(crate) profile: Profile,
    pub(crate) certificates: Vec<Vec<u8>>,
}

impl Actor {
    pub(crate) fn bare(party: Party) -> Self {
        Self { party: party.into(), profile: Profile::signer(), certificates: Vec::new() }
    }

    pub(crate) fn root(party: Party, profile: Profile) -> Self {
        let own = Self { profile: profile.clone(), ..Self::bare(party) };
        own.certify(own.party.clone(), profile)
    }

    pub(crate) fn certify(&self, party: impl Into<Rc<Party>>, profile: Profile) -> Self {
        let party = party.into();
        let own = self.certificate(&party.key(), &profile);
        Self { party, profile, certificates: [&[own], &self.certificates[..]].concat() }
    }

    pub(crate) fn key(&self) -> PublicKey {
        self.party.key()
    }

    /// Without the root's.
    pub(super) fn chain(&self) -> &[Vec<u8>] {
        self.certificates.split_last().map_or(&[], |(_, below)| below)
    }

    pub(crate) fn chain_pem(&self) -> String {
        self.chain().iter().map(|own| pem("CERTIFICATE", own)).collect()
    }

    /// Its names in JOSE, COSE and X.509.
    pub(super) fn algorithm(&self) -> (&'static str, i64, Vec<u8>) {
        let (jose, cose, id) = match &self.key().description()[..] {
            "P-256" => ("ES256", -7, vec![oid("1.2.840.10045.4.3.2")]),
            "P-384" => ("ES384", -35, vec![oid("1.2.840.10045.4.3.3")]),
            "Ed25519" => ("EdDSA", -8, vec![oid("1.3.101.112")]),
            _ => ("RS256", -257, vec![oid("1.2.840.113549.1.1.11"), der(5, [])]),
        };
        (jose, cose, sequence(&id))
    }

    pub(super) fn sign_in_der(&self, signed: &[u8]) -> Vec<u8> {
        let signature = self.party.sign(signed);
        match self.algorithm().0.starts_with("ES") {
            true => sequence(&Vec::from_iter(signature.chunks(signature.len() / 2).map(integer))),
            false => signature,
        }
    }

    fn seal(&self, signed: Vec<u8>) -> Vec<u8> {
        let signature = der(tag::BIT_STRING, [vec![0], self.sign_in_der(&signed)].concat());
        sequence(&[signed, self.algorithm().2, signature])
    }

    pub(crate) fn certificate(&self, key: &PublicKey, profile: &Profile) -> Vec<u8> {
        let usage = match profile.usage {
            0 => der(tag::BIT_STRING, [0]),
            bits => der(tag::BIT_STRING, [bits.trailing_zeros() as u8, bits]),
        };
        let mut extensions = vec![
            extension("2.5.29.19", true, der(tag::SEQUENCE, &profile.constraints)),
            extension("2.5.29.15", true, usage),
        ];
        let purposes = Vec::from_iter(profile.purposes.iter().map(|own| oid(own)));
        extensions.extend(
            (!purposes.is_empty()).then(|| extension("2.5.29.37", true, sequence(&purposes))),
        );
        extensions.extend(profile.others.clone());
        self.seal(sequence(&[
            der(tag::VERSION, integer(&[2])),
            integer(&profile.serial),
            self.algorithm().2,
            self.profile.name(),
            sequence(&profile.years.map(time)),
            profile.name(),
            key.material().to_spki().unwrap(),
            der(tag::EXTENSIONS, sequence(&extensions)),
        ]))
    }

    pub(crate) fn crl(&self, revoked: &[&[u8]], until: u32, extensions: &[Vec<u8>]) -> Vec<u8> {
        let entries =
            Vec::from_iter(revoked.iter().map(|own| sequence(&[integer(own), time(2021)])));
        let mut parts =
            vec![integer(&[1]), self.algorithm().2, self.profile.name(), time(2021), time(until)];
        parts.extend((!entries.is_empty()).then(|| sequence(&entries)));
        parts.extend((!extensions.is_empty()).then(|| der(0xa0, sequence(extensions))));
        self.seal(sequence(&parts))
    }

    pub(crate) fn jwt(&self, kind: &str, payload: &Json) -> String {
        let mut header = json!({"alg": self.algorithm().0, "typ": kind});
        if !self.chain().is_empty() {
            header["x5c"] = self.chain().iter().map(|own| STANDARD.encode(own)).collect();
        }
        let signed =
            [&header, payload].map(|own| URL_SAFE_NO_PAD.encode(own.to_string())).join(".");
        format!("{signed}.{}", URL_SAFE_NO_PAD.encode(self.party.sign(signed.as_bytes())))
    }

    /// The `hidden` claims are in disclosures.
    pub(crate) fn sd_jwt(&self, mut payload: Json, hidden: &Json) -> String {
        let disclose = |(name, value): (&String, _)| {
            let salt = URL_SAFE_NO_PAD.encode(&Sha256::digest(format!("{payload}{name}"))[..16]);
            URL_SAFE_NO_PAD.encode(json!([salt, name, value]).to_string())
        };
        let disclosures = Vec::from_iter(hidden.as_object().unwrap().iter().map(disclose));
        payload["_sd"] =
            disclosures.iter().map(|own| URL_SAFE_NO_PAD.encode(Sha256::digest(own))).collect();
        format!("{}~{}~", self.jwt("dc+sd-jwt", &payload), disclosures.join("~"))
    }

    fn sign1(&self, more: Option<&str>, payload: &Cbor) -> Cbor {
        let header =
            [(1, self.algorithm().1.into())].into_iter().chain(more.map(|own| (16, own.into())));
        let [protected, payload] =
            [&map(header), payload].map(|own| Cbor::from(Encoder::plain().encode(own)));
        let signed = Cbor::Array(vec![
            "Signature1".into(),
            protected.clone(),
            Cbor::Bytes(Vec::new()),
            payload.clone(),
        ]);
        let chain = match self.chain() {
            [] => None,
            [only] => Some(only.clone().into()),
            all => Some(Cbor::Array(all.iter().cloned().map(Cbor::from).collect())),
        };
        let signature = self.party.sign(&Encoder::plain().encode(&signed));
        Cbor::Array(vec![protected, map(chain.map(|own| (33, own))), payload, signature.into()])
    }

    /// Signed in 2020.
    pub(crate) fn mdoc(
        &self,
        holder: &PublicKey,
        elements: &[(&str, Cbor)],
        status: Option<Cbor>,
    ) -> Vec<u8> {
        let item = |(&(name, ref value), id): (&(&str, Cbor), u8)| {
            let members = [
                ("digestID", id.into()),
                ("random", vec![id; 16].into()),
                ("elementIdentifier", name.into()),
                ("elementValue", value.clone()),
            ];
            Encoder::plain().embed(&map(members))
        };
        let items = Vec::from_iter(elements.iter().zip(0..).map(item));
        let digests = (0u8..).zip(
            items.iter().map(|own| Sha256::digest(Encoder::plain().encode(own)).to_vec().into()),
        );
        let bytes = crate::holder::key::bytes_of(holder);
        let key = map([
            (1, 2.into()),
            (-1, 1.into()),
            (-2, bytes[..32].into()),
            (-3, bytes[32..].into()),
        ]);
        let dates = [("signed", 2020), ("validFrom", 2020), ("validUntil", 2099)];
        let object = [
            ("version", "1.0".into()),
            ("digestAlgorithm", "SHA-256".into()),
            ("valueDigests", map([(ISO, map(digests))])),
            ("deviceKeyInfo", map([("deviceKey", key)])),
            ("docType", "org.iso.18013.5.1.mDL".into()),
            (
                "validityInfo",
                map(dates.map(|(key, year)| (key, tagged(0, format!("{year}-01-01T00:00:00Z"))))),
            ),
        ];
        let object = Encoder::plain()
            .embed(&map(object.into_iter().chain(status.map(|own| ("status", own)))));
        Encoder::plain().encode(&map([
            ("nameSpaces", map([(ISO, Cbor::Array(items))])),
            ("issuerAuth", self.sign1(None, &object)),
        ]))
    }

    /// Its `members` replace the usual ones.
    pub(crate) fn status_jwt(&self, uri: &str, bits: u8, packed: &[u8], members: Json) -> Vec<u8> {
        let mut payload = json!({"sub": uri, "iat": NOW - 60, "status_list": {"bits": bits, "lst": URL_SAFE_NO_PAD.encode(compressed(packed))}});
        members
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, value)| payload[name] = value.clone());
        self.jwt("statuslist+jwt", &payload).into()
    }

    pub(crate) fn status_cwt(&self, uri: &str, bits: u8, packed: &[u8]) -> Vec<u8> {
        self.cwt(
            "statuslist",
            uri,
            (65533, map([("bits", bits.into()), ("lst", compressed(packed).into())])),
        )
    }

    pub(crate) fn identifier_list(&self, uri: &str, revoked: &[&[u8]]) -> Vec<u8> {
        self.cwt(
            "identifierlist",
            uri,
            (65530, map([("identifiers", map(revoked.iter().map(|&own| (own, map::<u8>([])))))])),
        )
    }

    pub(crate) fn cwt(&self, kind: &str, uri: &str, list: (i32, Cbor)) -> Vec<u8> {
        let claims = map([(2, uri.into()), (6, (NOW - 60).into()), list]);
        Encoder::plain()
            .encode(&tagged(18, self.sign1(Some(&format!("application/{kind}+cwt")), &claims)))
    }
}

fn compressed(packed: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(packed, 6)
}

pub(crate) fn jwk(key: &PublicKey) -> Json {
    let parts = Vec::from_iter(
        crate::holder::key::bytes_of(key).chunks(32).map(|own| URL_SAFE_NO_PAD.encode(own)),
    );
    match &parts[..] {
        [x] => json!({"kty": "OKP", "crv": "Ed25519", "x": x}),
        _ => json!({"kty": "EC", "crv": "P-256", "x": parts[0], "y": parts[1]}),
    }
}

pub(crate) fn private(party: &Party) -> PrivateKey {
    PrivateKey::parse(private_jwk(party).as_bytes()).unwrap()
}

pub(crate) fn private_jwk(party: &Party) -> String {
    let mut json = jwk(&party.key());
    json["d"] = match party {
        Party::P256(key) => URL_SAFE_NO_PAD.encode(key.to_bytes()),
        Party::Ed25519(key) => URL_SAFE_NO_PAD.encode(key.to_bytes()),
        _ => panic!("no private key has this type"),
    }
    .into();
    json.to_string()
}

pub(crate) fn held(bytes: impl AsRef<[u8]>) -> Credential {
    Credential::parse(bytes.as_ref()).unwrap()
}
