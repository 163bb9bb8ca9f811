//! Roots, lists, hidden issuers, pseudonyms and several credentials on the command line.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::credentials::folder_of;
use crate::fixtures::{Folder, finish};

fn samples(members: Value) -> Folder {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/sample");
    let folder = folder_of(samples.join("state"));
    folder.write("holder.pem", std::fs::read(samples.join("holder.pem")).unwrap());
    ask(&folder, members);
    folder
}

fn ask(folder: &Folder, mut members: Value) {
    (members["nonce"], members["audience"]) = (json!("n"), json!("https://shop.example"));
    folder.write("r", members.to_string());
}

fn checked(folder: &Folder, flags: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("check {flags} --request r --json p"), 0).out)
        .unwrap()
}

const PRESENT: &str = "present --request r --holder-key holder.pem --out p";

#[test]
fn a_revoked_credential_is_not_presented_and_lists_are_never_ignored() {
    let (folder, flags) =
        (samples(json!({"not_revoked": true})), "--trust root.pem --status status.jwt");
    assert!(
        folder
            .run(&format!("{PRESENT} {flags} --credential revoked.sdjwt"), 1)
            .err
            .contains("is revoked")
    );
    assert!(
        folder
            .run(&format!("{PRESENT} --trust root.pem --credential identity.sdjwt"), 2)
            .err
            .contains("--status")
    );
    assert!(
        folder
            .run(&format!("{PRESENT} {flags} --status status.jwt --credential identity.sdjwt"), 2)
            .err
            .contains("two lists")
    );
    folder.run(&format!("{PRESENT} {flags} --credential licence.mdoc"), 0);
    let result = checked(&folder, flags);
    assert!(
        result["revocation_checked"] == true
            && result["issuer"].is_string()
            && result["root"].is_string(),
        "{result}"
    );
    folder.run("check --trust root.pem --request r p", 2);
    ask(&folder, json!({}));
    folder.run(&format!("{PRESENT} --trust root.pem --credential revoked.sdjwt"), 0);
    assert!(
        folder.run(&format!("check {flags} --request r p"), 1).err.contains("lacks not_revoked")
    );
    folder.run("check --issuer signers.pem --trust root.pem --request r p", 2);
}

#[test]
fn both_sides_print_how_many_an_issuer_hides_among_and_the_holder_allows_a_linkable_pseudonym() {
    let folder =
        samples(json!({"hide_issuer": true, "pseudonym": {"scope": "s", "from": ["seed"]}}));
    let present = format!("{PRESENT} --issuer signers.pem --credential identity.sdjwt");
    assert!(folder.run(&present, 1).err.contains("--allow-linkable-pseudonym"));
    let preview = folder.run(&format!("{present} --allow-linkable-pseudonym --dry-run"), 0).out;
    assert!(
        preview.contains("hidden among 2")
            && preview.contains("https://shop.example")
            && preview.contains("can link"),
        "{preview}"
    );
    folder.run(&format!("{present} --allow-linkable-pseudonym"), 0);
    let result = checked(&folder, "--issuer signers.pem");
    assert!(
        result["issuer"].is_null()
            && result["hidden_among"] == 2
            && preview.contains(result["pseudonym"].as_str().unwrap())
    );
    assert!(
        folder.run("check --issuer signers.pem --request r p", 0).out.contains("hidden among 2")
    );
}

#[test]
fn several_credentials_are_reported_under_their_names() {
    let credentials = json!({"id": {"format": "mdoc"}, "diploma": {"reveal": [["degree"]]}});
    let folder = samples(
        json!({"credentials": credentials, "same": [[["id", "org.iso.18013.5.1", "family_name"], ["diploma", "surname"]]]}),
    );
    folder.run(
        &format!("{PRESENT} --trust root.pem --credential licence.mdoc --credential diploma.sdjwt"),
        0,
    );
    let result = checked(&folder, "--trust root.pem");
    assert_eq!(result["claims"], json!([{"path": ["diploma", "degree"], "value": "MSc"}]));
    let [id, diploma] = ["id", "diploma"].map(|name| &result["credentials"][name]);
    assert!(
        id["format"] == "mdoc"
            && id["issuer"] != diploma["issuer"]
            && result["issuer"].is_null()
            && result["root"] == id["root"]
    );
    assert!(folder.run("inspect p", 0).out.contains("family_name == diploma.surname"));
}

/// It needs `openssl`.
#[test]
fn openssls_chains_and_crls_count_under_roots_that_no_circuit_has() {
    let script = r#"
        issue() {
            openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout $1.key -subj /CN=$1 |
                openssl x509 -req -CA $2.pem -CAkey $2.key -days 9 -extfile $3 -out $1.pem
        }
        echo basicConstraints=critical,CA:TRUE >authority; echo basicConstraints=CA:FALSE >leaf
        openssl req -x509 -newkey $ROOT -nodes -keyout root.key -subj /CN=root -days 9 -out root.pem
        issue middle root authority; issue ada middle leaf; issue eve middle leaf
        cat middle.pem | tee -a ada.pem >>eve.pem
        printf '[ca]\ndefault_ca=own\n[own]\ndatabase=index\ndefault_md=sha256\ndefault_crl_days=9\n' >config; : >index
        openssl ca -config config -cert middle.pem -keyfile middle.key -revoke eve.pem -crl_reason keyCompromise
        openssl ca -config config -cert middle.pem -keyfile middle.key -gencrl -out crl"#;
    for root in [
        "ec -pkeyopt ec_paramgen_curve:P-521 -sha512",
        "ec -pkeyopt ec_paramgen_curve:brainpoolP512r1",
        "rsa:4608 -sigopt rsa_padding_mode:pss",
    ] {
        let folder = Folder::empty();
        finish(
            Command::new("sh")
                .args(["-ec", script])
                .env("ROOT", root)
                .current_dir(folder.path(".")),
            0,
        );
        let time = heirloom::Time::from_unix(heirloom::Time::now().unwrap().unix() + 60)
            .unwrap()
            .to_string();
        ask(&folder, json!({"not_revoked": true, "time": time}));
        let present = |name, status| {
            folder.run(&format!("present --trust root.pem --status crl --request r --credential {name}.pem --holder-key {name}.key --out p"), status).err
        };
        assert!(present("eve", 1).contains("is revoked"));
        present("ada", 0);
        assert_eq!(checked(&folder, "--trust root.pem --status crl")["revocation_checked"], true);
        ask(&folder, json!({"hide_issuer": true, "time": time}));
        assert!(present("ada", 2).contains("cannot be hidden"));
    }
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn every_published_chain_presents_with_only_its_root_but_the_readers() {
    let (cases, mut count) =
        (PathBuf::from(std::env::var_os("HEIRLOOM_VECTORS").unwrap()).join("chains"), 0);
    for case in std::fs::read_dir(cases)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|it| it.is_dir())
    {
        let (is_readers, folder) =
            (case.ends_with("eudi-pid-and-mdl-p384-root-fractional"), folder_of(case));
        let expected: Value = serde_json::from_slice(&folder.read("expected.json")).unwrap();
        let file = ["credential.sd-jwt", "document.cbor", "device-response.cbor"]
            .into_iter()
            .find(|own| folder.path(own).exists());
        let flags = format!("--trust root.pem --now {}", expected["valid_at"].as_str().unwrap());
        for is_hidden in [false, true] {
            ask(
                &folder,
                json!({"holder_binding": false, "hide_issuer": is_hidden, "doc_type": expected["documents"][0]["doc_type"]}),
            );
            let printed = folder.run(
                &format!("present {flags} --request r --credential {} --out p", file.unwrap()),
                is_readers.into(),
            );
            assert_eq!(printed.err.contains("not for signing documents"), is_readers);
            assert!(is_readers || checked(&folder, &flags)["issuer"].is_null() == is_hidden);
        }
        count += 1;
    }
    assert_eq!(count, 8);
}
