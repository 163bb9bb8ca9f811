mod forgery;
mod habits;
mod honest;
mod paths;
mod refusals;
mod search;

use ciborium::Value as Cbor;
use sha2::{Digest, Sha256, Sha384, Sha512};

use super::*;
use crate::testing::{Case, Party, refusal, request};
use crate::{Path, Predicate, Request, Value};
use heirloom_claims::cbor::testing::{Encoder, map, tagged};

const ISO: &str = "org.iso.18013.5.1";
const OTHER: &str = "org.iso.18013.5.1.US";

fn iso(identifier: &str) -> Path {
    [ISO, identifier].into()
}

fn tdate(year: u32) -> Cbor {
    tagged(0, format!("{year}-01-01T00:00:00Z"))
}

fn cose_key(holder: &Party) -> Cbor {
    let (constants, labels) = match &holder.key().description()[..] {
        "P-256" => (vec![2, 1], [-2, -3]),
        "brainpoolP384r1" => (vec![2, 258], [-2, -3]),
        "Ed25519" => (vec![1, 6], [-2, -3]),
        _ => (vec![3], [-1, -2]),
    };
    let constants = [1, -1].into_iter().zip(constants.into_iter().map(Cbor::from));
    map(constants.chain(labels.into_iter().zip(holder.parts().into_iter().map(Cbor::from))))
}

fn p256_key(seed: u8) -> Cbor {
    cose_key(&Party::p256(seed))
}

fn item(id: u64, identifier: &str, value: Cbor) -> Cbor {
    map([
        (DIGEST_ID, id.into()),
        ("random", vec![7u8; 16].into()),
        (IDENTIFIER, identifier.into()),
        (ELEMENT_VALUE, value),
    ])
}

/// Its name, its items and its digests.
type Namespace = (&'static str, Vec<Cbor>, Vec<(Cbor, Cbor)>);

/// An issuer's work in progress. Its signature is not a real one.
struct Draft {
    encoder: Encoder,
    algorithm: &'static str,
    namespaces: [Namespace; 2],
    /// Members of the security object that replace or add to the usual ones.
    members: Vec<(&'static str, Cbor)>,
}

impl Draft {
    fn new() -> Self {
        let namespaces = [ISO, OTHER].map(|name| (name, vec![], vec![]));
        Self { encoder: Encoder::plain(), algorithm: "SHA-256", namespaces, members: vec![] }
    }

    fn item(mut self, namespace: &str, item: &Cbor) -> Self {
        let embedded = self.encoder.embed(item);
        let bytes = Encoder::plain().encode(&embedded);
        let digest = match self.algorithm {
            "SHA-384" => Sha384::digest(bytes).to_vec(),
            "SHA-512" => Sha512::digest(bytes).to_vec(),
            _ => Sha256::digest(bytes).to_vec(),
        };
        let (_, items, digests) = &mut self.namespaces[usize::from(namespace == OTHER)];
        items.push(embedded);
        digests.push((item.as_map().unwrap()[0].1.clone(), digest.into()));
        self
    }

    fn element(self, identifier: &str, value: impl Into<Cbor>) -> Self {
        let id = self.namespaces[0].1.len() as u64;
        self.item(ISO, &item(id * id * id, identifier, value.into()))
    }

    fn member(mut self, key: &'static str, value: impl Into<Cbor>) -> Self {
        self.members.push((key, value.into()));
        self
    }

    fn issuer_signed(mut self) -> Cbor {
        let digests = self.namespaces.clone().map(|(name, _, digests)| (name, Cbor::Map(digests)));
        let mut object = vec![
            ("version", "1.0".into()),
            (DIGEST_ALGORITHM, self.algorithm.into()),
            (VALUE_DIGESTS, map(digests)),
            (DEVICE_KEY_INFO, map([(DEVICE_KEY, p256_key(1))])),
            (DOC_TYPE, "org.iso.18013.5.1.mDL".into()),
            (
                VALIDITY_INFO,
                map([
                    (SIGNED_AT, tdate(2020)),
                    (VALID_FROM, tdate(2020)),
                    (VALID_UNTIL, tdate(2030)),
                ]),
            ),
        ];
        object.retain(|(key, _)| self.members.iter().all(|(other, _)| other != key));
        let object = self.encoder.embed(&map(object.into_iter().chain(self.members)));
        let protected = self.encoder.encode(&map([(1, (-7).into())]));
        let parts = [protected.into(), map::<u8>([]), self.encoder.encode(&object).into()];
        let auth = Cbor::Array(parts.into_iter().chain([vec![0u8; 64].into()]).collect());
        let items = self.namespaces.map(|(name, items, _)| (name, Cbor::Array(items)));
        map([("nameSpaces", map(items)), ("issuerAuth", auth)])
    }

    fn issue(self) -> Vec<u8> {
        Encoder::plain().encode(&self.issuer_signed())
    }
}
