use std::fs;

use heirloom::Algorithm::Es256;
use serde_json::{Value, json};

use crate::fixtures::{FAMILIES, Folder};
use crate::signer::Signer;

/// A folder whose `set` holds `count` signatures of each family, and the lines that name them.
fn signed_set(count: usize) -> (Folder, Vec<Value>) {
    let folder = Folder::empty();
    fs::create_dir(folder.path("set")).unwrap();
    let mut lines = Vec::new();
    for algorithm in FAMILIES {
        let signer = Signer::generate(algorithm).unwrap();
        let key = format!("{algorithm}.jwk");
        folder.write(&format!("set/{key}"), signer.jwk());
        for _ in 0..count {
            let [message, signature] = ["txt", "sig"].map(|end| format!("{}.{end}", lines.len()));
            let hex = signer.sign(algorithm, message.as_bytes()).unwrap();
            folder.write(&format!("set/{message}"), &message);
            folder.write(&format!("set/{signature}"), hex);
            lines.push(json!({"key": key, "message": message, "signature": signature}));
        }
    }
    (folder, lines)
}

fn write_manifest(folder: &Folder, lines: &[Value]) {
    folder.write("set/all.jsonl", lines.iter().map(|line| format!("{line}\n")).collect::<String>());
}

#[test]
fn the_lines_that_do_not_pass_are_named_and_decide_the_status() {
    let (folder, mut lines) = signed_set(20);
    // Of these hints about three in four are wrong.
    for (id, line) in (0..4).cycle().zip(&mut lines[..10]) {
        line["recovery_id"] = id.into();
    }
    write_manifest(&folder, &lines);
    let printed = folder.run("batch set/all.jsonl", 0);
    assert_eq!(printed.out, "60 of 60 signatures are valid\n");
    assert_eq!(folder.run("batch --json set/all.jsonl", 0).out, "{\"total\":60,\"invalid\":[]}\n");

    for place in [0, 15, 33, 59] {
        folder.write(&format!("set/{place}.txt"), "altered");
    }
    let printed = folder.run("batch --json set/all.jsonl", 1);
    assert_eq!(printed.out, "{\"total\":60,\"invalid\":[1,16,34,60]}\n");
    assert!(printed.err.contains("all.jsonl: line 34: the signature does not"), "{}", printed.err);

    lines[4] = "not an entry".into();
    fs::remove_file(folder.path("set/21.sig")).unwrap();
    write_manifest(&folder, &lines);
    let printed = folder.run("batch --json set/all.jsonl", 2);
    assert_eq!(printed.out, "{\"total\":60,\"invalid\":[1,5,16,22,34,60]}\n");
    for words in ["line 5: this is not", "line 22: the signature file \"21.sig\"", "2 of those"] {
        assert!(printed.err.contains(words), "{}", printed.err);
    }
}

#[test]
fn a_line_chooses_its_key_from_a_set_by_kid() {
    let folder = Folder::empty();
    let signers = [(); 2].map(|()| Signer::generate(Es256).unwrap());
    let jwk = |(signer, kid): (&Signer, &str)| {
        let mut jwk: Value = serde_json::from_str(&signer.jwk()).unwrap();
        jwk["kid"] = kid.into();
        jwk
    };
    let keys: Vec<_> = signers.iter().zip(["old", "new"]).map(jwk).collect();
    folder.write("keys", json!({"keys": keys}).to_string());
    folder.write("message", "signed");
    folder.write("signature", signers[1].sign(Es256, b"signed").unwrap());
    let line =
        |kid| json!({"key": "keys", "kid": kid, "message": "message", "signature": "signature"});
    folder.write("manifest", format!("{}\n{}", line("old"), line("new")));
    assert_eq!(folder.run("batch --json manifest", 1).out, "{\"total\":2,\"invalid\":[1]}\n");
}

#[test]
fn a_manifest_that_cannot_be_read_gets_no_tally() {
    let folder = Folder::empty();
    for name in ["missing.jsonl", "."] {
        let printed = folder.run(&format!("batch --json {name}"), 2);
        assert_eq!(printed.out, "");
        assert!(printed.err.contains(&format!("{name}: cannot read")), "{}", printed.err);
    }
}

#[test]
fn an_empty_manifest_passes_with_a_warning() {
    let folder = Folder::empty();
    folder.write("manifest", "\n");
    let printed = folder.run("batch --json manifest", 0);
    assert_eq!(printed.out, "{\"total\":0,\"invalid\":[]}\n");
    assert!(printed.err.contains("has no entries"), "{}", printed.err);
}
