//! Presentations of certificates that OpenSSL or public authorities made.

use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use heirloom::ErrorKind::*;
use heirloom::{Credential, CredentialFormat};
use pkcs8::pkcs5::pbes2::Parameters;
use serde_json::{Value, json};

use crate::credentials::{folder_of, revealed};
use crate::fixtures::{Folder, assert_fails};

const TIME: &str = "2026-06-01T00:00:00Z";

fn project_folder(name: &str) -> Folder {
    folder_of(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(name))
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn an_encrypted_holder_key_needs_its_passphrase() {
    let folder = project_folder("examples/sample");
    let pem = text(&folder, "holder.pem");
    let body = String::from_iter(pem.lines().filter(|line| !line.starts_with('-')));
    let plain = STANDARD.decode(body).unwrap();
    let parameters = Parameters::generate_pbkdf2_sha256_aes256cbc(10, &[1; 16], [2; 16]).unwrap();
    let info = pkcs8::PrivateKeyInfoRef::try_from(&plain[..]).unwrap();
    let body = STANDARD.encode(info.encrypt_with_params(parameters, "sesame").unwrap().as_bytes());
    let label = "ENCRYPTED PRIVATE KEY-----";
    folder.write("locked", format!("-----BEGIN {label}\n{body}\n-----END {label}\n"));
    folder.write("passphrase", "sesame\n");
    let present = "present --credential employee.pem --issuer employee-ca.pem \
        --request employee-request.json --holder-key locked --out p";
    assert!(folder.run(present, 2).err.contains("--passphrase-file"));
    folder.run(&format!("{present} --passphrase-file passphrase"), 0);
}

#[test]
fn the_commands_present_the_sample_certificate() {
    let folder = project_folder("examples/sample");
    let inputs = "--issuer employee-ca.pem --request employee-request.json";
    let present =
        format!("present --credential employee.pem {inputs} --holder-key holder.pem --out p");
    assert!(folder.run(&present, 0).err.contains("credential: at most 2048 bytes"));
    let checked: Value =
        serde_json::from_str(&folder.run(&format!("check {inputs} --json p"), 0).out).unwrap();
    assert_eq!([&checked["claims"][0]["value"], &checked["format"]], ["Research", "X.509"]);
    for (year, words) in [(2024, "not yet valid"), (2055, "expired")] {
        assert!(
            folder.run(&format!("{present} --now {year}-06-01T00:00:00Z"), 1).err.contains(words)
        );
    }
    let listed = folder.run("inspect p", 0).out;
    assert!(listed.contains("X.509") && !listed.contains("1042"), "{listed}");
    let stranger = present.replace("employee-ca.pem", "identity-issuer.pem");
    assert!(folder.run(&stranger, 1).err.contains("did not sign"));

    let request = text(&folder, "employee-request.json");
    for (from, to, words) in [
        ("@example.com", "@example.org", "does not meet subjectAltName.email"),
        ("OU", "L", "no claim subject.L"),
    ] {
        folder.write("employee-request.json", request.replace(from, to));
        assert!(folder.run(&present, 1).err.contains(words));
        folder.run(&format!("check {inputs} p"), 1);
    }
}

#[test]
fn pss_and_ed25519_certificates_bind_only_the_keys_that_suit_them() {
    let folder = project_folder("tests/e2e/certificates");
    folder.write("pss-holder.pem", project_folder("examples/sample").read("holder.pem"));
    let request = json!({"nonce": "n", "audience": "a", 
        "reveal": [["subjectAltName", "DNS"]],
        "require": [{"path": ["subject", "C"], "op": "!=", "value": "FR"}]});
    folder.write("r", request.to_string());
    for (name, other) in [("pss", "ed25519"), ("ed25519", "pss")] {
        let inputs = format!("--issuer {name}-ca.pem --request r --now {TIME}");
        let present = format!("present --credential {name}.pem {inputs} --out p --holder-key");
        folder.run(&format!("{present} {name}-holder.pem"), 0);
        assert!(folder.run(&format!("check {inputs} p"), 0).out.contains("laptop-1042.corp"));
        assert!(
            folder.run(&format!("{present} {other}-holder.pem"), 1).err.contains("not the one")
        );
    }
}

#[test]
fn a_certificate_is_recognised_as_people_have_it() {
    let folder = project_folder("examples/sample");
    let [leaf, ca, key] =
        ["employee.pem", "employee-ca.pem", "holder.pem"].map(|n| text(&folder, n));
    let body: String = leaf.lines().filter(|line| !line.starts_with('-')).collect();
    let bundle = format!("\u{feff}Bag Attributes\n{key}\n{leaf}{ca}").replace('\n', "\r\n");
    let utf16 = bundle.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [STANDARD.decode(body).unwrap(), bundle.into_bytes(), utf16] {
        assert_eq!(Credential::parse(&bytes).unwrap().format(), CredentialFormat::X509);
        folder.write("c", bytes);
        let request = json!({"time": TIME, "reveal": [["subject", "CN"]]});
        assert_eq!(revealed(&folder, "c", "employee-ca.pem", request), json!(["Employee 1042"]));
    }
    for (input, words) in [
        (key, "CERTIFICATE block"),
        (format!("{}\n{ca}", &leaf[..200]), "no matching END"),
        (leaf.replacen("MI", "M!", 1), "base64"),
    ] {
        assert_fails(Credential::parse(input.as_bytes()), Unreadable, words);
    }
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn every_published_certificate_presents_or_is_refused_by_name() {
    let root = PathBuf::from(std::env::var_os("HEIRLOOM_VECTORS").unwrap()).join("x509");
    let common_name = |name: &str| Ok((json!([["subject", "CN"]]), json!([name])));
    let authority = (1, "an authority's");
    let hosts = ["valid.rootca1.demo.amazontrust.com", "good.sca1a.amazontrust.com"];
    let both = json!([["subject", "CN"], ["subjectAltName", "DNS"]]);
    let cases: [(_, _, Result<(Value, Value), _>); 9] = [
        ("amazon-p256-intermediate", 2025, Err(authority)),
        ("amazon-rsa2048-intermediate", 2025, Err(authority)),
        ("amazon-rsa4096-intermediate", 2025, Err(authority)),
        ("amazon-rsa2048-leaf", 2025, Ok((both, json!([hosts[0], hosts])))),
        ("ed25519-test-leaf", 2020, common_name("CLIENT TEST")),
        ("rfc8410-ed25519", 2025, common_name("IETF Test Demo")),
        ("amazon-p384-intermediate", 2025, Err(authority)),
        ("amazon-p384-leaf", 2025, common_name("valid.rootca4.demo.amazontrust.com")),
        ("cloudflare-dns-leaf", 2022, common_name("cloudflare-dns.com")),
    ];
    assert_eq!(root.read_dir().unwrap().count(), cases.len());
    for (name, year, expected) in cases {
        let folder = folder_of(root.join(name));
        let issuer = if name == "rfc8410-ed25519" { "issuer-key.pem" } else { "issuer.pem" };
        let time = format!("{year}-03-01T00:00:00Z");
        match expected {
            Ok((reveal, values)) => {
                let request = json!({"time": time, "reveal": reveal});
                assert_eq!(revealed(&folder, "cert.pem", issuer, request), values, "{name}");
            }
            Err((status, words)) => {
                folder.write("r", json!({"nonce": "n", "audience": "a"}).to_string());
                let present =
                    format!("present --credential cert.pem --issuer {issuer} --request r --out p");
                assert!(
                    folder.run(&format!("{present} --now {time}"), status).err.contains(words),
                    "{name}"
                );
            }
        }
    }
}
