//! Presentations, with every signature checked inside the proof.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom::Algorithm::{self, *};
use heirloom::ErrorKind::*;
use heirloom::{
    CheckOptions, Claims, Credential, CredentialFormat, Error, Predicate, PreparedCredential,
    PresentOptions, Presentation, PublicKey, Request, Signature, Time, begin_presentation,
};
use serde_json::{Value, json};

use crate::fixtures::{Folder, assert_fails};
use crate::signer::Signer;

pub(crate) struct Party(pub(crate) Signer, pub(crate) Algorithm, pub(crate) PublicKey);

impl Party {
    pub(crate) fn new(algorithm: Algorithm) -> Self {
        let signer = Signer::generate(algorithm).unwrap();
        let key = PublicKey::parse(signer.jwk().as_bytes()).unwrap();
        Self(signer, algorithm, key)
    }

    pub(crate) fn issue(&self, holder: &Self, mut claims: Value) -> Credential {
        claims["cnf"] = json!({"jwk": serde_json::from_str::<Value>(&holder.0.jwk()).unwrap()});
        let parts = [json!({"alg": self.1.to_string()}), claims];
        let signed = parts.map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let signature = hex::decode(self.0.sign(self.1, signed.as_bytes()).unwrap()).unwrap();
        let token = format!("{signed}.{}\r\n", URL_SAFE_NO_PAD.encode(signature));
        Credential::parse(token.as_bytes()).unwrap()
    }
}

impl heirloom::Signer for Party {
    fn public_key(&self) -> &PublicKey {
        &self.2
    }

    fn sign(&self, message: &[u8]) -> Result<Signature, Error> {
        Signature::parse(self.0.sign(self.1, message).unwrap().as_bytes())
    }
}

/// As on a clock that shows the request's time.
pub(crate) fn present(
    credential: &Credential,
    issuer: &PublicKey,
    request: &Request,
    holder: Option<&dyn heirloom::Signer>,
) -> Result<Presentation, Error> {
    heirloom::present_with(
        credential,
        issuer,
        request,
        holder.as_slice(),
        &PresentOptions::new().now(request.time()),
    )
}

/// As on a clock that shows the request's time.
pub(crate) fn check(
    issuer: &PublicKey,
    request: &Request,
    presentation: &Presentation,
) -> Result<Claims, Error> {
    heirloom::check_with(issuer, request, presentation, &CheckOptions::new().now(request.time()))
}

/// The header of a presentation that reveals nothing, and the start of any other's.
pub(crate) fn header_of(bytes: &[u8]) -> &[u8] {
    &bytes[..64]
}

fn asking(nonce: &str, audience: &str, time: u64) -> Request {
    Request::new(nonce, audience, Time::from_unix(time).unwrap())
        .reveal("town")
        .require("age", Predicate::AtLeast(18.into()))
}

fn request() -> Request {
    asking("nonce", "shop", 1000)
}

#[test]
fn every_algorithm_presents_with_holder_binding() {
    let mut rsa = Party::new(Rs256);
    let (p256, ed25519) = (Party::new(Es256), Party::new(EdDsa));
    let round_trip = |issuer: &Party, holder: &Party| {
        let credential = issuer.issue(holder, json!({"town": "Köln", "age": 40}));
        let bytes = present(&credential, &issuer.2, &request(), Some(holder)).unwrap().to_bytes();
        let claims = check(&issuer.2, &request(), &Presentation::from_bytes(&bytes).unwrap());
        assert_eq!(claims.unwrap().get("town").unwrap().as_str(), Some("Köln"));
    };
    round_trip(&Party::new(Es256), &p256);
    round_trip(&Party::new(EdDsa), &ed25519);
    for algorithm in [Rs256, Rs384, Rs512, Ps256, Ps384, Ps512] {
        rsa.1 = algorithm;
        round_trip(&rsa, &p256);
    }
    rsa.1 = Rs256;
    for (issuer, holder) in [
        (&p256, &ed25519),
        (&ed25519, &p256),
        (&ed25519, &rsa),
        (&Party::new(Es384), &Party::new(Es384)),
    ] {
        round_trip(issuer, holder);
    }
}

#[test]
fn a_presentation_holds_for_nothing_else() {
    let [issuer, holder, stranger] = [Es256; 3].map(Party::new);
    let credential = issuer.issue(&holder, json!({"town": "Bonn", "age": 40}));
    let presentation = present(&credential, &issuer.2, &request(), Some(&holder)).unwrap();
    for other in [
        asking("other", "shop", 1000),
        asking("nonce", "other", 1000),
        asking("nonces", "hop", 1000),
        asking("nonce", "shop", 1001),
        request().without_holder_binding(),
        request().reveal("age"),
        request().require("age", Predicate::Below(99.into())),
        request().with_format(CredentialFormat::Jwt),
        request().with_format(CredentialFormat::SdJwt),
        request().with_doc_type("other"),
        request().with_session_transcript([0x83, 0xf6, 0xf6, 0x80]),
    ] {
        assert_fails(check(&issuer.2, &other, &presentation), ProofRejected, "");
    }
    assert_fails(check(&stranger.2, &request(), &presentation), ProofRejected, "another issuer");

    let bytes = presentation.to_bytes();
    let town = bytes.windows(4).position(|word| word == b"Bonn").unwrap();
    let checked = |key, bytes: &[u8]| check(key, &request(), &Presentation::from_bytes(bytes)?);
    for position in (0..town + 8).chain([bytes.len() / 2, bytes.len() - 1]) {
        let mut changed = bytes.clone();
        changed[position] ^= 1;
        assert_fails(checked(&issuer.2, &changed), ProofRejected, "");
    }
    assert_fails(checked(&issuer.2, &bytes[..300]), ProofRejected, "too short for the sizes");
    let filler = [&bytes[..300], &[0; 1 << 18]].concat();
    assert_fails(Presentation::from_bytes(&filler), ProofRejected, "lacks the points");
    assert_fails(checked(&issuer.2, &[&bytes[..], &[0]].concat()), ProofRejected, "does not hold");
    let mut renamed = bytes.clone();
    renamed[8..40].copy_from_slice(&stranger.2.fingerprint());
    assert_fails(checked(&stranger.2, &renamed), ProofRejected, "does not hold");

    let by = |key, holder| present(&credential, key, &request(), holder);
    assert_fails(by(&stranger.2, Some(&holder)), SignatureRejected, "did not sign");
    assert_fails(by(&issuer.2, Some(&stranger)), RequestNotMet, "not the one");
    assert_fails(by(&issuer.2, None), InvalidOptions, "holder binding");
}

#[test]
fn presentations_share_only_their_header_whoever_holds_them() {
    let [issuer, holder, other] = [Es256; 3].map(Party::new);
    let credential = issuer.issue(&holder, json!({"town": "Bonn", "age": 40, "exp": 1500}));
    let (earlier, clock) =
        (asking("earlier", "elsewhere", 700), PresentOptions::new().now(request().time()));
    let prepared = PreparedCredential::new_with(&credential, &issuer.2, &earlier, &clock).unwrap();
    let another = issuer.issue(&other, json!({"a": [{}], "town": "Bonn", "age": 101}));
    let presentations = [
        prepared.present(&request(), Some(&holder)),
        prepared.present(&request(), Some(&holder)),
        present(&another, &issuer.2, &request(), Some(&other)),
    ];
    let all = presentations.map(|presentation| {
        check(&issuer.2, &request(), presentation.as_ref().unwrap()).unwrap();
        presentation.unwrap().to_bytes()
    });
    // After the last condition's operand it says that there is no name, chain, list or pseudonym.
    let header = all[0].windows(4).position(|own| own == b"\0\x0218").unwrap() + 4 + 17;
    let mut seen = HashSet::new();
    for bytes in &all {
        assert_eq!((bytes.len(), &bytes[..header]), (all[0].len(), &all[0][..header]));
        assert!(bytes[header..].windows(16).all(|run| seen.insert(run)));
    }
    let late = asking("nonce", "shop", 1500);
    assert_fails(prepared.present(&late, Some(&holder)), RequestNotMet, "expired");
    let unlike = request().without_holder_binding();
    check(&issuer.2, &unlike, &prepared.present(&unlike, None).unwrap()).unwrap();
}

#[test]
fn the_holders_key_can_sign_between_two_calls() {
    for algorithm in [Es256, EdDsa] {
        let [issuer, holder, stranger] = [algorithm; 3].map(Party::new);
        let credential = issuer.issue(&holder, json!({"town": "Bonn", "age": 40}));
        let options = PresentOptions::new().now(request().time());
        let finished = |signer: Option<&Party>| {
            let pending = begin_presentation(&credential, &issuer.2, &request(), &options).unwrap();
            assert_eq!(pending.holder_key(), Some(&holder.2));
            let sign = |party| heirloom::Signer::sign(party, pending.bytes_to_sign().unwrap());
            let signature = signer.map(sign).transpose().unwrap();
            std::thread::spawn(move || pending.finish(signature.as_ref())).join().unwrap()
        };
        check(&issuer.2, &request(), &finished(Some(&holder)).unwrap()).unwrap();
        assert_fails(finished(Some(&stranger)), SignatureRejected, "holder's signature");
        assert_fails(finished(None), InvalidOptions, "holder binding");
    }
}

pub(crate) fn folder_of(directory: PathBuf) -> Folder {
    let folder = Folder::empty();
    for entry in
        fs::read_dir(directory).unwrap().map(Result::unwrap).filter(|own| own.path().is_file())
    {
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}

/// Presents and checks on the command line, and returns the revealed values.
pub(crate) fn revealed(
    folder: &Folder,
    credential: &str,
    issuer: &str,
    mut request: Value,
) -> Value {
    (request["nonce"], request["audience"]) = ("n".into(), "a".into());
    request["holder_binding"] = false.into();
    folder.write("r", request.to_string());
    let inputs =
        format!("--issuer {issuer} --request r --now {}", request["time"].as_str().unwrap());
    folder.run(&format!("present --credential {credential} {inputs} --out p"), 0);
    let checked = folder.run(&format!("check {inputs} --json p"), 0);
    let checked: Value = serde_json::from_str(&checked.out).unwrap();
    checked["claims"].as_array().unwrap().iter().map(|claim| claim["value"].clone()).collect()
}

#[test]
fn the_commands_present_check_and_inspect_the_samples() {
    let folder = folder_of(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("examples/sample"));
    let inputs = "--issuer identity-issuer.pem --request request.json";
    let present = format!("present --credential identity.sdjwt {inputs} --out p");
    assert!(folder.run(&present, 2).err.contains("--holder-key"));
    let present = format!("{present} --holder-key holder.pem");
    let told = folder.run(&present, 0).err;
    let checked = folder.run(&format!("check {inputs} --json p"), 0).out;
    let issuer =
        hex::encode(PublicKey::parse(&folder.read("identity-issuer.pem")).unwrap().fingerprint());
    let claims = json!([{"path": ["address", "country"], "value": "DE"}]);
    assert_eq!(
        serde_json::from_str::<Value>(&checked).unwrap(),
        json!({"valid": true, "claims": claims, "format": "SD-JWT", "issuer": issuer, "key_bits": 256, "holder_bound": true,
            "root": null, "hidden_among": null, "revocation_checked": false, "pseudonym": null})
    );
    assert!(folder.run(&format!("check {inputs} p"), 0).out.contains(&issuer));
    assert!(
        folder.run(&format!("{present} --now 2126-01-01T00:00:00Z"), 1).err.contains("expired")
    );
    let listed = folder.run("inspect p", 0).out;
    for line in ["address.country = \"DE\"", "birthdate <= \"2008-06-01\"", "at most 2048 bytes"] {
        assert!(told.contains(line) && listed.contains(line), "{told}\n{listed}");
    }
    let listed: Value = serde_json::from_str(&folder.run("inspect --json p", 0).out).unwrap();
    assert_eq!(
        (&listed["claims"][0]["value"], &listed["format"]),
        (&json!("DE"), &json!("SD-JWT"))
    );

    let (request, before) =
        (String::from_utf8(folder.read("request.json")).unwrap(), folder.read("p"));
    for (from, to, status, words) in [
        ("2008", "1970", 1, "does not meet birthdate <="),
        ("country", "county", 1, "no claim address.county"),
        ("sd-jwt", "jwt", 1, "asks for the format JWT"),
        ("reveal", "show", 2, "request.json: the request is malformed: unknown field `show`"),
    ] {
        folder.write("request.json", request.replace(from, to));
        assert!(folder.run(&present, status).err.contains(words));
        folder.run(&format!("check {inputs} p"), status);
    }
    assert_eq!(folder.read("p"), before);
    let utf16: Vec<u8> =
        format!("\u{feff}{request}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for respelt in [utf16, format!("```json\n{request}```\n").into_bytes()] {
        folder.write("request.json", respelt);
        folder.run(&format!("check {inputs} p"), 0);
    }
    assert!(
        folder
            .run(&present.replace("identity-issuer.pem", "jwks.json"), 1)
            .err
            .contains("another issuer")
    );
    folder.write("identity.sdjwt", "eyJhbGciOiJub25lIn0.e30.");
    assert!(folder.run(&present, 1).err.contains("not signed"));

    let domain = json!({"path": ["email"], "op": "ends_with", "value": "@example.com"});
    let request = json!({"time": "2026-06-01T00:00:00Z", "reveal": [["aud"]], "require": [domain]});
    assert_eq!(revealed(&folder, "id-token.jwt", "jwks.json", request), json!(["wallet"]));
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn the_published_tokens_present_and_check() {
    let open =
        |name| folder_of(PathBuf::from(std::env::var_os("HEIRLOOM_VECTORS").unwrap()).join(name));
    let (folder, time) = (open("sd-jwt"), "2026-06-01T00:00:00Z");
    let adult = json!({"path": ["age_equal_or_over", "18"], "op": "==", "value": true});
    let born = json!({"path": ["birthdate"], "op": "<=", "value": "2008-06-01"});
    let german = json!({"path": ["nationalities"], "op": "contains", "value": "DE"});
    for (token, reveal, require, values) in [
        ("a3-vc-issued", json!([["address", "locality"]]), json!([adult, born]), json!(["Köln"])),
        ("a3-vc-presentation-kb", json!([["nationalities"]]), json!([adult]), json!([["DE"]])),
        ("5.1-issued", json!([["nationalities", 0]]), json!([german]), json!(["US"])),
        ("5.2-presentation-kb", json!([["address", "region"]]), json!([]), json!(["Anystate"])),
        (
            "a1-presentation",
            json!([["address"]]),
            json!([]),
            json!([{"country": "JP", "region": "港区"}]),
        ),
    ] {
        let request = json!({"time": time, "reveal": reveal, "require": require});
        assert_eq!(
            revealed(&folder, &format!("{token}.sdjwt"), "issuer.jwk.json", request),
            values
        );
    }

    let (folder, time) = (open("oidc/oidc-core"), "2011-03-01T00:00:00Z");
    for token in ["id-token-1.jwt", "id-token-2.jwt", "id-token-3.jwt"] {
        let request = json!({"time": time, "reveal": [["sub"]]});
        assert_eq!(revealed(&folder, token, "jwks.json", request), json!(["248289761001"]));
    }
    let folder = open("rfc7515");
    for name in ["a2-rs256", "a3-es256"] {
        let request = json!({"time": time, "reveal": [["iss"], ["http://example.com/is_root"]]});
        let values =
            revealed(&folder, &format!("{name}.jws"), &format!("{name}.jwk.json"), request);
        assert_eq!(values, json!(["joe", true]));
    }
}
