//! Roots, lists, hidden issuers, pseudonyms and several credentials, each with real signatures.

mod hidden;
mod lists;
mod mail;
mod passports;
mod pseudonyms;
mod revocation;
mod roots;
mod samples;
mod search;
mod several;

use ciborium::Value as Cbor;
use heirloom_claims::Witness;
use heirloom_claims::cbor::testing::map;
use heirloom_core::{PrivateKey, PublicKey, Signer};
use serde_json::{Value as Json, json};

use super::{Joint, JointHeader};
use crate::formats::Sealed;
use crate::testing::world::*;
use crate::testing::{NOW, Party, asking, request};
use crate::*;

const URI: &str = "https://issuer.example/status/1";
const OTHER_URI: &str = "https://issuer.example/status/2";

fn issuer(seed: u8) -> Actor {
    Actor::bare(Party::p256(seed))
}

fn root(seed: u8) -> Actor {
    Actor::root(Party::p256(seed), Profile::authority("Root", 2))
}

fn signer_under(parent: &Actor, profile: Profile) -> Actor {
    parent.certify(Party::p256(1), profile)
}

fn holder() -> PrivateKey {
    private(&Party::p256(2))
}

fn roots(all: &[&Actor]) -> Trust {
    let file = String::from_iter(all.iter().map(|own| pem("CERTIFICATE", &own.certificates[0])));
    Trust::roots(file.as_bytes()).unwrap()
}

fn keys(seeds: impl IntoIterator<Item = u8>) -> Trust {
    Vec::from_iter(seeds.into_iter().map(|seed| Party::p256(seed).key()))[..].into()
}

fn with_lists(trust: Trust, lists: &[Vec<u8>]) -> Trust {
    lists.iter().fold(trust, |trust, list| trust.with_status(list).unwrap())
}

fn token(signer: &Actor, payload: Json) -> Credential {
    held(signer.jwt("JWT", &payload))
}

fn bound_token(signer: &Actor, key: &PublicKey, mut payload: Json) -> Credential {
    payload["cnf"] = json!({"jwk": jwk(key)});
    token(signer, payload)
}

fn entry(index: usize, uri: &str) -> Json {
    json!({"status": {"status_list": {"idx": index, "uri": uri}}})
}

fn licence(signer: &Actor, status: Option<Cbor>) -> Credential {
    let elements = [("family_name", "Mustermann".into()), ("issuing_country", "US".into())];
    held(signer.mdoc(holder().public_key(), &elements, status))
}

fn identified(id: impl Into<Cbor>) -> Option<Cbor> {
    Some(map([("identifier_list", map([("id", id.into()), ("uri", URI.into())]))]))
}

fn certificate(authority: &Actor, serial: &[u8]) -> Credential {
    let profile = Profile { serial: serial.into(), purposes: Vec::new(), ..Profile::signer() }
        .named("CN", "Mustermann");
    held(
        pem("CERTIFICATE", &authority.certificate(holder().public_key(), &profile))
            + &authority.chain_pem(),
    )
}

fn now() -> Time {
    Time::from_unix(NOW).unwrap()
}

fn options() -> PresentOptions {
    PresentOptions::new().now(now()).allow_linkable_pseudonym(true)
}

fn begin(
    held: &(impl AsRef<[Credential]> + ?Sized),
    trust: &Trust,
    request: &Request,
) -> Result<PendingPresentation, Error> {
    begin_presentation(held, trust, request, &options())
}

/// The honest answer, for a test to change. The verifier builds the same statement from its header.
#[track_caller]
fn honest(
    held: &(impl AsRef<[Credential]> + ?Sized),
    trust: &Trust,
    request: &Request,
) -> PendingPresentation {
    let pending = begin(held, trust, request).unwrap().answered_by(&[&holder()]).unwrap();
    assert!(read_by(trust, request, &pending).unwrap().shape == pending.joint.shape);
    pending
}

/// All of a verifier's checks but the proof.
fn read_by(
    trust: &Trust,
    request: &Request,
    pending: &PendingPresentation,
) -> Result<Joint, Error> {
    Joint::new(trust, request, JointHeader::read(&pending.joint.header().to_bytes())?.0)
}

fn checked(trust: &Trust, request: &Request, bytes: &[u8]) -> Result<Claims, Error> {
    check_with(trust, request, &Presentation::from_bytes(bytes)?, &CheckOptions::new().now(now()))
}

#[track_caller]
fn proved(held: &(impl AsRef<[Credential]> + ?Sized), trust: &Trust, request: &Request) -> Claims {
    let shown = present_with(held, trust, request, &[&holder()], &options()).unwrap();
    checked(trust, request, &shown.to_bytes()).unwrap()
}

#[track_caller]
fn assert_rejected<T>(result: Result<T, Error>, words: &str) {
    let error = result.err().unwrap_or_else(|| panic!("it passed, for all that {words}"));
    assert!(error.is_rejection() && error.to_string().contains(words), "{error:?}");
}

#[track_caller]
fn assert_unusable<T>(result: Result<T, Error>, words: &str) {
    let error = result.err().unwrap_or_else(|| panic!("it passed, for all that {words}"));
    assert!(!error.is_rejection() && error.to_string().contains(words), "{error:?}");
}

impl PendingPresentation {
    #[track_caller]
    fn holds(self) -> Self {
        assert_eq!(self.answer().broken(), [""; 0]);
        self
    }

    /// The forgery is complete but for `constraint`.
    #[track_caller]
    fn breaks(&self, constraint: &str) {
        let broken = self.answer().broken();
        assert!(
            !broken.is_empty() && broken.iter().all(|path| path.contains(constraint)),
            "{constraint}: {broken:?}"
        );
    }

    #[track_caller]
    fn breaks_among_others(&self, constraint: &str) {
        let broken = self.answer().broken();
        assert!(broken.iter().any(|path| path.contains(constraint)), "{constraint}: {broken:?}");
    }

    fn with_number(mut self, name: &str, number: usize) -> Self {
        self.secrets[0].document.numbers.get_mut(name).unwrap()[0] = number;
        self
    }

    /// Keeps the offsets, but proves the part at `position` from other bytes that `signer` signed.
    fn with_document(mut self, position: usize, other: &Credential, signer: &Actor) -> Self {
        let (own, signed) = (&mut self.secrets[position], other.document.signed_bytes());
        let names = ["signed", "signed bytes", "certificate"];
        own.document
            .messages
            .iter_mut()
            .filter(|own| names.contains(own.0))
            .for_each(|(_, all)| all[0] = signed.to_vec().into());
        own.issuer.signatures[0] = (signer.key(), signer.party.sign(signed).into());
        replace_key(&mut own.document, signer);
        self
    }

    /// The same for the link at `position`, with the certificate of `subject` that `parent` signed.
    fn with_link(mut self, position: usize, subject: &Actor, parent: &Actor) -> Self {
        let (own, signed) =
            (&mut self.secrets[0].issuer, Sealed::read(&subject.certificates[0]).unwrap().signed);
        own.links[position].messages.insert("certificate", vec![signed.to_vec().into()]);
        own.signatures[position + 1] = (parent.key(), parent.party.sign(signed).into());
        replace_key(&mut own.links[position], parent);
        self
    }
}

fn replace_key(witness: &mut Witness, signer: &Actor) {
    witness.numbers.remove(holder::key::ISSUER_KEY);
    holder::key::give(witness, holder::key::ISSUER_KEY, &signer.key());
}
