//! The commands as a wallet and a verifier drive them.

use std::fs::File;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom::Algorithm::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::credentials::{Party, folder_of};
use crate::fixtures::{Folder, finish};

const INPUTS: &str = "--issuer issuer --request r --now 2026-06-01T00:00:00Z";

fn base64(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

fn signature(party: &Party, message: &[u8]) -> String {
    base64(hex::decode(party.0.sign(party.1, message).unwrap()).unwrap())
}

fn printed(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(arguments, 0).out).unwrap()
}

/// With the sample keys, a request for `aud`, and `claims` as a JWS that a stranger signed first.
fn issued(issuer: &Party, claims: impl FnOnce(&Folder) -> Value) -> Folder {
    let folder = folder_of(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("examples/sample"));
    let payload = base64(claims(&folder).to_string());
    let signatures = [&Party::new(EdDsa), issuer].map(|party| {
        let protected = base64(json!({"alg": party.1.to_string()}).to_string());
        json!({"signature": signature(party, format!("{protected}.{payload}").as_bytes()), "protected": protected})
    });
    folder.write("c", json!({"payload": payload, "signatures": signatures}).to_string());
    folder.write("issuer", issuer.0.jwk());
    let client = json!({"path": ["aud"], "op": "==", "value": "wallet"});
    let request =
        json!({"nonce": "n", "audience": "shop", "reveal": [["aud"]], "require": [client]});
    folder.write("r", request.to_string());
    folder
}

#[test]
fn an_id_token_is_bound_through_its_nonce_and_a_dry_run_tells_what_is_shown() {
    let nonce = |folder: &Folder| folder.run("nonce --holder-key holder.pem", 0).out;
    let folder = issued(
        &Party::new(Rs256),
        |folder| json!({"aud": "wallet", "nonce": nonce(folder).trim()}),
    );
    let present = format!("present --credential c {INPUTS} --holder-key holder.pem");
    assert!(folder.run(&present, 2).err.contains("--out"));
    assert!(
        folder.run(&format!("{present} --dry-run --out p"), 0).out.contains(r#"aud = "wallet""#)
    );
    assert!(!folder.path("p").exists());

    let planned = printed(&folder, &format!("{present} --dry-run --json"));
    let done = printed(&folder, &format!("{present} --json --out p"));
    folder.write("text", base64(folder.read("p")) + "\r\n");
    let stored = printed(&folder, "inspect --json text");
    for member in ["claims", "proves", "size_classes", "issuer_key", "format"] {
        assert!(
            !planned[member].is_null()
                && planned[member] == done[member]
                && done[member] == stored[member]
        );
    }
    for file in ["p", "text"] {
        finish(
            folder
                .command(&format!("check {INPUTS} -"))
                .stdin(File::open(folder.path(file)).unwrap()),
            0,
        );
    }
    folder.write("holder.pem", Party::new(Es256).0.jwk());
    folder.run(&format!("{present} --dry-run"), 1);
}

#[test]
fn a_passkey_answers_the_challenge_of_a_dry_run() {
    let (issuer, holder) = (Party::new(Es256), Party::new(Es256));
    let jwk: Value = serde_json::from_str(&holder.0.jwk()).unwrap();
    let folder = issued(&issuer, |_| json!({"aud": "wallet", "cnf": {"jwk": jwk}}));
    let present = format!("present --credential c {INPUTS}");
    let challenge =
        printed(&folder, &format!("{present} --dry-run --json"))["passkey_challenge"].take();
    let client_data = format!(
        r#"{{"type":"webauthn.get","challenge":{challenge},"origin":"https://a.example"}}"#
    );
    for (flags, status) in [(0x04, 1), (0x1d, 0)] {
        let data = [&[7; 32][..], &[flags, 0, 0, 0, 9]].concat();
        let signature = signature(&holder, &[&data[..], &Sha256::digest(&client_data)].concat());
        let response = json!({"authenticatorData": base64(data), "clientDataJSON": base64(&client_data), "signature": signature});
        folder.write("assertion", json!({"id": "a", "response": response}).to_string());
        folder.run(&format!("{present} --passkey assertion --out p"), status);
    }
    assert_eq!(printed(&folder, &format!("check {INPUTS} --json p"))["holder_bound"], true);
    assert!(folder.run("inspect p", 0).out.contains("P-256 passkey signed"));
}
