//! Presentations of mdocs, with every signature checked inside the proof.

use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ciborium::{Value as Cbor, cbor};
use heirloom::Algorithm::*;
use heirloom::ErrorKind::*;
use heirloom::{Credential, Predicate, Presentation, Request};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::credentials::{Party, check, folder_of, present, revealed};
use crate::defaults::jwk_with;
use crate::fixtures::{Folder, assert_fails};

const ISO: &str = "org.iso.18013.5.1";
const DOC_TYPE: &str = "org.iso.18013.5.1.mDL";

pub(crate) fn encode(value: &Cbor) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).unwrap();
    bytes
}

fn tagged(tag: u64, value: impl Into<Cbor>) -> Cbor {
    Cbor::Tag(tag, Box::new(value.into()))
}

fn embed(value: Cbor) -> Cbor {
    tagged(24, encode(&value))
}

fn transcript(session: &str) -> Cbor {
    cbor!([null, null, session]).unwrap()
}

impl Party {
    /// A `COSE_Sign1` with its payload, or without.
    fn sign1(&self, payload: &Cbor, is_detached: bool) -> Cbor {
        let algorithms = [(Es256, -7), (EdDsa, -8), (Ps256, -37), (Rs256, -257)];
        let (_, algorithm) = algorithms.into_iter().find(|&(own, _)| own == self.1).unwrap();
        let [protected, payload] =
            [&cbor!({1 => algorithm}).unwrap(), payload].map(|part| Cbor::Bytes(encode(part)));
        let signed = cbor!(["Signature1", protected, Cbor::Bytes(vec![]), payload]).unwrap();
        let signature = hex::decode(self.0.sign(self.1, &encode(&signed)).unwrap()).unwrap();
        let payload = if is_detached { Cbor::Null } else { payload };
        cbor!([protected, {}, payload, Cbor::Bytes(signature)]).unwrap()
    }

    fn cose_key(&self) -> Cbor {
        let jwk: Value = serde_json::from_str(&self.0.jwk()).unwrap();
        let part = |name| Cbor::Bytes(URL_SAFE_NO_PAD.decode(jwk[name].as_str().unwrap()).unwrap());
        match self.1 {
            Es256 => cbor!({1 => 2, -1 => 1, -2 => part("x"), -3 => part("y")}).unwrap(),
            _ => cbor!({1 => 1, -1 => 6, -2 => part("x")}).unwrap(),
        }
    }

    /// An `IssuerSigned` with a birth date.
    pub(crate) fn issue_mdoc(&self, device: &Self) -> Cbor {
        let item = cbor!({
            "digestID" => 77,
            "random" => Cbor::Bytes(vec![3; 32]),
            "elementIdentifier" => "birth_date",
            "elementValue" => tagged(1004, "1984-01-26"),
        });
        let item = embed(item.unwrap());
        let digest = Cbor::Bytes(Sha256::digest(encode(&item)).to_vec());
        let [from, until] = ["2020", "2030"].map(|y| tagged(0, format!("{y}-01-01T00:00:00Z")));
        let object = cbor!({
            "version" => "1.0",
            "digestAlgorithm" => "SHA-256",
            "valueDigests" => {ISO => {77 => digest}},
            "deviceKeyInfo" => {"deviceKey" => device.cose_key()},
            "docType" => DOC_TYPE,
            "validityInfo" => {"signed" => from, "validFrom" => from, "validUntil" => until},
        });
        let auth = self.sign1(&embed(object.unwrap()), false);
        cbor!({"nameSpaces" => {ISO => [item]}, "issuerAuth" => auth}).unwrap()
    }

    fn device_signature(&self, session: &str) -> Cbor {
        let signed = cbor!(["DeviceAuthentication", transcript(session), DOC_TYPE, no_elements()]);
        self.sign1(&embed(signed.unwrap()), true)
    }
}

fn no_elements() -> Cbor {
    embed(Cbor::Map(vec![]))
}

fn request() -> Request {
    Request::new("nonce", "shop", "2026-06-01T00:00:00Z".parse().unwrap())
        .require([ISO, "birth_date"], Predicate::AtMost("2008-06-01".into()))
}

fn in_session(session: &str) -> Request {
    request().with_session_transcript(encode(&transcript(session)))
}

#[test]
fn every_type_of_issuer_presents_with_a_device_signature() {
    for (issuer, device) in [(Es256, Es256), (Ps256, Es256), (EdDsa, EdDsa)] {
        let [issuer, device] = [issuer, device].map(Party::new);
        let credential = Credential::parse(&encode(&issuer.issue_mdoc(&device))).unwrap();
        let signed =
            credential.with_device_signature(&encode(&device.device_signature("one"))).unwrap();
        let bytes = present(&signed, &issuer.2, &in_session("one"), None).unwrap().to_bytes();
        let presentation = Presentation::from_bytes(&bytes).unwrap();
        check(&issuer.2, &in_session("one"), &presentation).unwrap();

        for other in [in_session("two"), in_session("one").with_doc_type("other"), request()] {
            assert!(check(&issuer.2, &other, &presentation).unwrap_err().is_rejection());
        }
        let replayed = present(&signed, &issuer.2, &in_session("two"), None);
        assert_fails(replayed, SignatureRejected, "not valid for this request");
    }
}

#[test]
fn an_mdoc_is_proved_to_be_signed_within_the_dates_of_its_signers_key() {
    let (issuer, request) = (Party::new(Es256), request().without_holder_binding());
    let credential = Credential::parse(&encode(&issuer.issue_mdoc(&issuer))).unwrap();
    let signed: u64 = 1_577_836_800;
    let [earlier, same, later] =
        [signed - 1, signed, signed + 1].map(|nbf| jwk_with(&issuer.0.jwk(), "nbf", nbf.into()));
    assert_fails(present(&credential, &later, &request, None), SignatureRejected, "not valid");

    let shown = present(&credential, &same, &request, None).unwrap();
    for key in [&earlier, &same, &issuer.2] {
        check(key, &request, &shown).unwrap();
    }
    assert_fails(check(&later, &request, &shown), SignatureRejected, "does not prove");
    let undated = present(&credential, &issuer.2, &request, None).unwrap();
    let ending = jwk_with(&issuer.0.jwk(), "exp", 1_900_000_000.into());
    for key in [&later, &ending] {
        assert_fails(check(key, &request, &undated), SignatureRejected, "does not prove");
    }
    check(&ending, &request, &present(&credential, &ending, &request, None).unwrap()).unwrap();

    // The entry that is stated does not depend on when the mdoc was signed.
    let entries = [signed, 5, signed - 1]
        .map(|nbf| issuer.0.jwk().replacen('{', &format!(r#"{{"nbf":{nbf},"#), 1));
    let renewed = format!(r#"{{"keys":[{}]}}"#, entries.join(","));
    let renewed = heirloom::PublicKey::parse(renewed.as_bytes()).unwrap();
    let shown = present(&credential, &renewed, &request, None).unwrap();
    assert!(shown.unverified_facts().iter().any(|it| it.ends_with("after 1970-01-01T00:00:05Z")));
}

#[test]
fn the_commands_take_a_device_signature_from_a_response_or_a_file() {
    let ([issuer, device, stranger], folder) = ([Es256; 3].map(Party::new), Folder::empty());
    let document = cbor!({
        "docType" => DOC_TYPE,
        "issuerSigned" => issuer.issue_mdoc(&device),
        "deviceSigned" => {
            "nameSpaces" => no_elements(),
            "deviceAuth" => {"deviceSignature" => device.device_signature("one")},
        },
    });
    let response = cbor!({"documents" => [{"docType" => "other"}, document.unwrap()]});
    folder.write("response", URL_SAFE_NO_PAD.encode(encode(&response.unwrap())) + "\n");
    folder.write("issuer", issuer.0.jwk());
    folder.write("signature", hex::encode(encode(&device.device_signature("two"))));
    folder.write("forged", encode(&stranger.device_signature("two")));

    for (request, flags, status, words) in [
        (in_session("one"), "", 0, "mdoc"),
        (in_session("two"), "--device-signature signature", 0, "mdoc"),
        (in_session("two"), "", 1, "not valid for this request"),
        (in_session("two"), "--device-signature forged", 1, "not valid for this request"),
        (in_session("two"), "--device-signature issuer", 2, "issuer: "),
        (request(), "--device-signature signature", 2, "session_transcript"),
        (request(), "", 2, "--holder-key"),
    ] {
        folder.write("r", request.to_json().unwrap());
        let inputs = "--issuer issuer --request r --now 2026-06-01T00:00:00Z";
        let told =
            folder.run(&format!("present --credential response {inputs} --out p {flags}"), status);
        assert!(told.err.contains(words), "{}", told.err);
        if status == 0 {
            folder.run(&format!("check {inputs} p"), 0);
        }
    }
}

#[test]
fn the_sample_licence_presents_in_28_kib() {
    let folder = folder_of(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("examples/sample"));
    let inputs = "--issuer licence-issuer.pem --request licence-request.json";
    folder.run(
        &format!("present --credential licence.mdoc {inputs} --holder-key holder.pem --out p"),
        0,
    );
    folder.run(&format!("check {inputs} p"), 0);
    assert!(folder.read("p").len() <= 28 * 1024, "{}", folder.read("p").len());
    assert!(folder.run("inspect p", 0).out.contains("credential: at most 2048 bytes"));
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn the_mdoc_of_annex_d_presents_and_its_mac_is_refused() {
    let vectors = PathBuf::from(std::env::var_os("HEIRLOOM_VECTORS").unwrap());
    let folder = folder_of(vectors.join("mdoc/annex-d"));
    let mut request = json!({
        "time": "2021-01-01T00:00:00Z",
        "reveal": [[ISO, "family_name"], [ISO, "issue_date"], [ISO, "driving_privileges"]],
        "require": [
            {"path": [ISO, "expiry_date"], "op": ">", "value": "2021-01-01"},
            {"path": [ISO, "document_number"], "op": "ends_with", "value": "789"},
        ],
    });
    let privileges = json!([
        {"vehicle_category_code": "A", "issue_date": "2018-08-09", "expiry_date": "2024-10-20"},
        {"vehicle_category_code": "B", "issue_date": "2017-02-23", "expiry_date": "2024-10-20"},
    ]);
    let values = revealed(&folder, "device-response.cbor", "ds-cert.pem", request.clone());
    assert_eq!(values, json!(["Doe", "2019-10-20", privileges]));

    (request["nonce"], request["audience"]) = ("n".into(), "a".into());
    request["holder_binding"] = false.into();
    let transcript = URL_SAFE_NO_PAD.encode(folder.read("session-transcript.cbor"));
    for (member, value, status, words) in [
        ("time", "2021-10-01T13:30:03Z", 1, "expired"),
        ("session_transcript", transcript.as_str(), 2, "device MAC"),
    ] {
        let mut request = request.clone();
        request[member] = value.into();
        folder.write("r", request.to_string());
        let present = "present --credential device-response.cbor --issuer ds-cert.pem --request r";
        let now = request["time"].as_str().unwrap();
        assert!(folder.run(&format!("{present} --now {now} --out q"), status).err.contains(words));
    }
}
