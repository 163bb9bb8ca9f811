//! Passports and mail, through the command.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::credentials::folder_of;
use crate::fixtures::Folder;

fn published(kind: &str) -> impl Iterator<Item = (Folder, Value)> {
    let all = PathBuf::from(std::env::var_os("HEIRLOOM_VECTORS").unwrap()).join(kind);
    let cases =
        fs::read_dir(all).unwrap().map(|own| own.unwrap().path()).filter(|own| own.is_dir());
    cases.map(|case| {
        println!("{}", case.display());
        let folder = folder_of(case);
        let expected = serde_json::from_slice(&folder.read("expected.json")).unwrap();
        (folder, expected)
    })
}

impl Folder {
    fn ask(&self, mut request: Value) {
        (request["nonce"], request["audience"], request["holder_binding"]) =
            ("n".into(), "a".into(), false.into());
        self.write("request", request.to_string());
    }

    /// What `check` reports, and the values that are revealed.
    fn shown(&self, credential: &str, both: &str) -> (Value, Vec<Value>) {
        self.run(
            &format!(
                "present --credential {credential} {both} --request request --out shown --force"
            ),
            0,
        );
        let report: Value = serde_json::from_str(
            &self.run(&format!("check {both} --request request --json shown"), 0).out,
        )
        .unwrap();
        let values =
            report["claims"].as_array().unwrap().iter().map(|own| own["value"].clone()).collect();
        (report, values)
    }
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn every_published_passport_proves_unless_it_is_too_weak() {
    let mut counts = [0; 3];
    for (folder, expected) in published("passport") {
        let (zone, now) =
            (&expected["mrz"], format!("--now {}", expected["valid_at"].as_str().unwrap()));
        let request = json!({"reveal": [["nationality"], ["document_number"], ["birth_date"]]});
        folder.ask(request.clone());
        // The signer's certificate is the only one in the security object.
        let object = folder.read("EF_SOD.bin");
        let is_start = |own: &[u8]| matches!(own, [0xa0, 0x82, _, _, 0x30, 0x82, _, _, 0x30, 0x82]);
        let start = object.windows(10).position(is_start).unwrap() + 4;
        folder.write(
            "signer",
            &object[start..]
                [..usize::from(u16::from_be_bytes([object[start - 2], object[start - 1]]))],
        );
        if expected["signature"]["hash"] == "sha1" {
            let present = |anchor| {
                folder
                    .run(&format!("present --credential . {anchor} --request request --dry-run"), 2)
                    .err
            };
            assert!(present("--issuer signer").contains("brainpoolP224"));
            folder.write("key", include_bytes!("../../examples/sample/key.pem"));
            assert!(present("--issuer key").contains("SHA-1"));
            counts[0] += 1;
            continue;
        }
        let (_, values) = folder.shown(".", &format!("--issuer signer {now}"));
        let text = |name: &str| zone[name].as_str().unwrap();
        assert_eq!(values[0], text("nationality").replace("D<<", "DEU"));
        assert_eq!(values[1], text("document_number").trim_end_matches('<'));
        assert_eq!(&values[2].as_str().unwrap().replace('-', "")[2..], text("birth_date"));
        counts[1] += 1;
        if folder.path("csca.pem").exists() {
            assert_eq!(folder.shown(".", &format!("--trust csca.pem {now}")).1, values);
            folder.ask(json!({"reveal": request["reveal"], "hide_issuer": true}));
            if expected["csca"]["key"]["curve"] == "brainpoolP512r1" {
                let present = format!(
                    "present --credential . --trust csca.pem {now} --request request --dry-run"
                );
                assert!(folder.run(&present, 2).err.contains("brainpoolP512r1"));
                continue;
            }
            let (report, hidden) = folder.shown(".", &format!("--trust csca.pem {now}"));
            assert!(report["issuer"].is_null() && hidden == values);
            counts[2] += 1;
        }
    }
    println!("refused, proved, and proved with a hidden signer: {counts:?}");
    assert!(counts.iter().all(|&own| own > 0));
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn every_published_mail_proves_under_each_of_its_signatures() {
    let mut counts = [0; 2];
    for (folder, expected) in published("dkim") {
        let saved = folder.read("message.eml");
        folder.write("unix.eml", Vec::from_iter(saved.into_iter().filter(|&own| own != b'\r')));
        for signature in expected["signatures"].as_array().unwrap() {
            let issuer = format!("--issuer {}", signature["key_record"].as_str().unwrap());
            let is_aligned = expected["from_domain"]
                .as_str()
                .unwrap()
                .ends_with(signature["d"].as_str().unwrap());
            folder.ask(json!({"reveal": [["from"], ["subject"]]}));
            if is_aligned {
                assert_eq!(
                    folder.shown("message.eml", &issuer).1[..2],
                    [expected["from"].clone(), expected["subject"].clone()]
                );
            } else {
                let refusal = folder.run(
                    &format!(
                        "present --credential message.eml {issuer} --request request --dry-run"
                    ),
                    1,
                );
                assert!(refusal.err.contains("not under the domain"), "{}", refusal.err);
            }
            folder.ask(json!({"reveal": [["signing_domain"]], "require": [{"path": ["body"], "op": "contains", "value": "e"}]}));
            let (report, values) = folder.shown("unix.eml", &issuer);
            assert_eq!(
                (&values[0], &report["key_bits"]),
                (&signature["d"], &signature["key_bits"])
            );
            counts[usize::from(is_aligned)] += 1;
        }
    }
    println!("signatures by another domain, and by the sender's: {counts:?}");
    assert!(counts.iter().all(|&own| own > 0));
}
