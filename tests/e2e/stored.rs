//! Files that a release wrote, which every later one must open. `tests/stored/write.sh` makes them.
//!
//! A failure here means that a change has broken users' files. Never write the samples again.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use heirloom::committee::KeyShare;
use heirloom::{Algorithm, CredentialFormat, Presentation, Proof, PublicKey, VerifyingParameters};
use serde_json::{Value, json};

use crate::fixtures::{Folder, finish};

const VERSIONS: [u8; 2] = [1, 2];

pub(crate) fn stored(version: u8, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/stored/v{version}")).join(name)
}

/// A folder with a copy of each of these stored ones.
fn copy_of(version: u8, names: &[&str]) -> Folder {
    let folder = Folder::empty();
    for name in names {
        fs::create_dir(folder.path(name)).unwrap();
        for path in fs::read_dir(stored(version, name)).unwrap().map(|entry| entry.unwrap().path())
        {
            if path.is_file() {
                fs::copy(&path, folder.path(name).join(path.file_name().unwrap())).unwrap();
            }
        }
    }
    folder
}

/// The names of version 1's files with this ending, without it.
fn stems(folder: &str, ending: &str) -> Vec<String> {
    let names = fs::read_dir(stored(1, folder)).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter_map(|name| Some(name.to_str()?.strip_suffix(ending)?.to_owned())).collect()
}

/// Later releases may add members to what they print, but not change or drop one.
#[track_caller]
fn assert_has_members(printed: &str, expected: &Value) {
    let printed: Value = serde_json::from_str(printed).unwrap();
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&printed[name], value, "{name}");
    }
}

#[test]
fn a_stored_proof_of_each_algorithm_on_each_back_end_verifies() {
    let (folder, mut seen) = (copy_of(1, &["keys", "proofs"]), HashSet::new());
    for stem in stems("proofs", ".proof") {
        let bytes = folder.read(&format!("proofs/{stem}.proof"));
        let proof = Proof::from_bytes(&bytes).unwrap();
        assert_eq!(proof.to_bytes(), bytes);
        seen.insert((proof.algorithm(), proof.shape().backend()));

        let algorithm = stem.split('-').next().unwrap();
        let mut verify = format!("verify --key keys/{algorithm}.pem proofs/{stem}.proof");
        if proof.shape().backend().needs_setup() {
            let bytes = folder.read(&format!("proofs/{stem}.key"));
            assert_eq!(VerifyingParameters::from_bytes(&bytes).unwrap().to_bytes(), bytes);
            verify += &format!(" --params proofs/{stem}.key");
        }
        let mut command = folder.command(&verify);
        let printed = finish(command.args(["--json", "--context", "nonce 7"]), 0);
        let revealed = json!([{"start": 0, "end": 6, "hex": "73746f726564", "text": "stored"}]);
        let alg = algorithm.parse::<Algorithm>().unwrap().to_string();
        let expected = json!({"valid": true, "alg": alg, "capacity": 16, "revealed": revealed});
        assert_has_members(&printed.out, &expected);
    }
    assert_eq!(seen.len(), 8 * 3);
}

#[test]
fn a_stored_presentation_of_each_format_gives_its_claims() {
    let (folder, mut seen) = (copy_of(1, &["presentations"]), HashSet::new());
    for stem in stems("presentations", ".presentation") {
        let name = format!("presentations/{stem}");
        let bytes = folder.read(&format!("{name}.presentation"));
        let presentation = Presentation::from_bytes(&bytes).unwrap();
        assert_eq!(presentation.to_bytes(), bytes);
        seen.insert(presentation.format());

        // The changelog's upgrade steps: a bearer request says so, and an archive passes its time.
        let mut request: Value =
            serde_json::from_slice(&folder.read(&format!("{name}.json"))).unwrap();
        request.as_object_mut().unwrap().entry("holder_binding").or_insert(false.into());
        folder.write("request", request.to_string());
        let check =
            format!("check --json --issuer {name}.pem --request request {name}.presentation");
        assert!(folder.run(&check, 1).err.contains("as an archive"));
        let check = format!("{check} --now {}", request["time"].as_str().unwrap());
        let claims = serde_json::from_slice(&folder.read(&format!("{name}.claims"))).unwrap();
        assert_has_members(&folder.run(&check, 0).out, &claims);

        request["capacity"] = 2048.into();
        folder.write("request", request.to_string());
        assert!(folder.run(&check, 1).err.contains("cannot answer a request with a capacity"));
    }
    use CredentialFormat::*;
    assert_eq!(seen, [Jwt, SdJwt, UntypedSdJwt, Mdoc, X509].into());
}

#[test]
fn each_proof_and_presentation_of_version_2_prints_what_it_did() {
    let folder = copy_of(2, &["keys", "proofs", "presentations"]);
    let checks = fs::read_to_string(stored(2, "checks.txt")).unwrap();
    let (mut algorithms, mut formats) = (HashSet::new(), HashSet::new());
    for (arguments, printed) in checks.lines().map(|own| own.split_once('\t').unwrap()) {
        assert_has_members(&folder.run(arguments, 0).out, &serde_json::from_str(printed).unwrap());
        let bytes = folder.read(arguments.rsplit(' ').next().unwrap());
        if let Ok(proof) = Proof::from_bytes(&bytes) {
            assert_eq!(proof.to_bytes(), bytes);
            algorithms.insert(proof.algorithm());
        } else if let Ok(presentation) = Presentation::from_bytes(&bytes) {
            assert_eq!(presentation.to_bytes(), bytes);
            formats.insert(presentation.format());
        }
    }
    assert_eq!((algorithms.len(), formats.len(), checks.lines().count()), (10, 7, 40));
}

#[test]
fn stored_ring_signatures_verify() {
    for version in VERSIONS {
        let folder = copy_of(version, &["rings", "committee", "committee/board"]);
        folder.write("other", "another message");
        for signed in [
            "--ring rings/ed25519.ring rings/ed25519.signature",
            "--ring rings/p256.ring rings/p256.signature",
            "--ring rings/p256.ring rings/openable.signature --opener committee/board/opener.pem",
        ] {
            folder.run(&format!("ring verify --message rings/message {signed}"), 0);
            folder.run(&format!("ring verify --message other {signed}"), 1);
        }
    }
}

#[test]
fn stored_general_ring_signatures_verify() {
    let folder = copy_of(2, &["rings"]);
    for signed in ["mixed.ring rings/mixed.signature", "ed25519.ring rings/general.signature"] {
        folder.run(&format!("ring verify --message rings/message --ring rings/{signed}"), 0);
    }
}

/// Version 1 took a security key for a point of its curve like any other.
#[cfg(unix)]
#[test]
fn a_stored_ring_signature_verifies_for_a_file_that_lists_security_keys() {
    let folder = copy_of(1, &["rings"]);
    let keys = PublicKey::parse_all(&folder.read("rings/ed25519.ring")).unwrap();
    let lines = keys.iter().map(|key| key.material().to_spki().unwrap());
    let lines =
        String::from_iter(lines.map(|spki| crate::authenticator::ed25519_line(&spki[12..])));
    folder.write("mixed", [lines.as_bytes(), &folder.read("rings/p256.ring")].concat());
    folder.write("alone", lines);
    for ring in ["alone", "mixed --key-type ed25519"] {
        let signed = "--message rings/message rings/ed25519.signature";
        folder.run(&format!("ring verify --ring {ring} {signed}"), 0);
    }
}

#[test]
fn a_stored_ceremony_goes_on_to_the_same_answer_and_shares() {
    for version in VERSIONS {
        let folder = copy_of(version, &["committee", "committee/board"]);
        let answer = folder.read("committee/board/answer-3");
        fs::remove_file(folder.path("committee/board/answer-3")).unwrap();
        let step = |step: &str, trustee: &str| {
            let files = format!("--board committee/board --identity committee/{trustee}.id");
            folder.run(&format!("committee {step} {files}"), 0);
        };
        step("answer --state committee/c.state", "c");
        assert_eq!(folder.read("committee/board/answer-3"), answer);
        for trustee in ["a", "b", "c"] {
            step(&format!("finish --out {trustee}"), trustee);
            let stored = KeyShare::from_bytes(&folder.read(&format!("committee/{trustee}.share")));
            assert_eq!(folder.read(trustee), *stored.unwrap().to_bytes());
        }
        folder.run("committee init --board next --threshold 1 committee/a.id.pub", 0);
    }
}

#[test]
fn stored_shares_and_partial_openings_name_the_signer_and_recover_the_key() {
    for version in VERSIONS {
        let folder = copy_of(version, &["rings", "committee", "committee/board"]);
        let key = |name| PublicKey::parse(&folder.read(name)).unwrap();
        let signed = "--ring rings/p256.ring --message rings/message rings/openable.signature";
        let committee = "--committee committee/board/committee";
        folder.run(&format!("committee open --share committee/b.share --out b.part {signed}"), 0);
        for parts in ["rings/a.part rings/c.part", "rings/a.part b.part"] {
            let printed =
                folder.run(&format!("committee identify --json {committee} {signed} {parts}"), 0);
            let fingerprint = hex::encode(key("rings/signer.pem").fingerprint());
            assert_has_members(&printed.out, &json!({"fingerprint": fingerprint, "wrong": []}));
        }
        let shares = "committee/a.share committee/b.share";
        folder.run(&format!("committee recover {committee} --out whole {shares}"), 0);
        assert_eq!(key("whole"), key("committee/board/opener.pem"));
    }
}
