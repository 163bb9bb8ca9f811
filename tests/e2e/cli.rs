use std::fs::{self, File};

use heirloom::Algorithm::*;
use serde_json::{Value, json};

use crate::fixtures::{Folder, MESSAGE, Signed, finish};

const PROVE: &str = "prove --key key --message message --signature signature";

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_demo_says_what_was_hidden() {
    let printed = Folder::empty().run("demo", 0).out;
    for words in ["2048 bytes", "Proved", "Verified", " ms", "KiB", "Hidden"] {
        assert!(printed.contains(words), "{printed}");
    }
}

#[test]
fn revealed_bytes_are_printed_with_nothing_that_a_terminal_acts_on() {
    let folder = Folder::with(&Signed::new(EdDsa, b"a\x1b[2J\n\xc2\x9b-\xff"));
    let arguments =
        format!("{PROVE} --alg ed25519 --context -n --reveal 0..8 --reveal 9..10 --out p");
    assert_eq!(folder.run(&arguments, 0).out, "");
    let text = folder.run("verify --key key --context -n p", 0).out;
    assert!(
        text.contains(r#"0..8 "a\u{1b}[2J\n\u{9b}""#) && text.contains(r#"9..10 "\xff""#),
        "{text}"
    );

    let text = folder.run("verify --key key --context -n --json p", 0).out;
    assert!(text.trim_end().bytes().all(|byte| (b' '..=b'~').contains(&byte)));
    let revealed = json!([
        {"start": 0, "end": 8, "hex": "611b5b324a0ac29b", "text": "a\x1b[2J\n\u{9b}"},
        {"start": 9, "end": 10, "hex": "ff", "text": null},
    ]);
    let expected = json!({"file": "p", "valid": true, "alg": "EdDSA", "backend": "dorian", "capacity": 64, "revealed": revealed});
    assert_eq!(json_lines(&text), [expected]);
    assert_eq!(folder.run("verify --key key p", 1).out, "");
}

#[test]
fn an_invalid_signature_writes_nothing_and_keeps_an_existing_file() {
    let folder = Folder::with(&Signed::new(Es256, MESSAGE));
    folder.write("message", "another message");
    let printed = folder.run(&format!("{PROVE} --out new"), 1);
    assert!(printed.err.contains("signature: the signature does not verify"), "{}", printed.err);
    folder.write("old", "kept");
    folder.run(&format!("{PROVE} --out old --force"), 1);
    assert_eq!(folder.read("old"), b"kept");
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 4);
}

#[test]
fn unusable_input_exits_with_two_and_names_the_file_and_the_cause() {
    let folder = Folder::with(&Signed::new(Es256, MESSAGE));
    // A hole, which takes no space, and far too long to read.
    File::create(folder.path("huge")).unwrap().set_len(1 << 36).unwrap();
    let prove = |from: &str, to: &str| format!("{PROVE} --out p").replace(from, to);
    for (arguments, words) in [
        (prove("--key key", "--key absent"), "absent: cannot read"),
        (prove("--key key", "--key signature"), "signature: this looks like a signature"),
        (prove("--key key", "--key huge"), "huge: the key file is over the limit"),
        (prove("--message message", "--message huge"), "huge: the message is over the limit"),
        (prove("--message message", "--message ."), "name a file"),
        (prove("--signature signature", "--signature huge"), "huge: the signature file is over"),
        (prove("--out p", "--out ./signature"), "would overwrite an input"),
        (prove("--out p", "--out absent/p"), "absent/p: cannot write"),
        (prove("--out", "--alg ES999 --out"), "ES999"),
        (prove("--out", "--capacity 65537 --out"), "heirloom: the capacity is over the limit"),
        (prove("--out", "--reveal 3 --out"), "0..16"),
        (prove("--out", "--hash-encoding trits --out"), "bits, lookup"),
        ("verify --key key huge".into(), "huge: the file is over the limit"),
        ("verify --key key a\x1bb".into(), r"a\u{1b}b: cannot read"),
        ("inspect key".into(), "key: this is not a Heirloom file"),
        ("bench --bytes 65537".into(), "65536"),
    ] {
        let printed = folder.run(&arguments, 2);
        assert!(printed.err.contains(words) && printed.out.is_empty(), "{}", printed.err);
    }
    assert!(!folder.path("p").exists());
}

#[test]
fn verify_gives_each_file_its_verdict_and_exits_with_the_worst() {
    let signed = Signed::new(Es256, MESSAGE);
    let folder = Folder::with(&signed);
    folder.write("good", signed.proof().to_bytes());
    folder.write("foreign", Signed::by_stranger(Es256).proof().to_bytes());
    folder.write("empty", "");
    let printed = folder.run("verify --key key --json empty good foreign good", 1);
    let verdicts: Vec<_> = json_lines(&printed.out).iter().map(|it| it["valid"].clone()).collect();
    assert_eq!(verdicts, [false, true, false, true]);
    for words in ["empty: the file is empty", "foreign: the proof does not verify", "2 of 4"] {
        assert!(printed.err.contains(words), "{}", printed.err);
    }
    assert!(folder.run("verify --key key absent good foreign", 2).out.starts_with("good: valid"));

    let jwks = [("mine", &folder), ("theirs", &Folder::with(&Signed::by_stranger(Es256)))].map(
        |(kid, folder)| {
            let mut jwk: Value = serde_json::from_slice(&folder.read("key")).unwrap();
            jwk["kid"] = kid.into();
            jwk
        },
    );
    folder.write("jwks", json!({"keys": jwks}).to_string());
    for (choice, status) in [("--kid mine", 0), ("--kid theirs", 1), ("", 2)] {
        folder.run(&format!("verify --key jwks {choice} good"), status);
    }
}

#[test]
fn a_closed_stdout_leaves_the_exit_status_as_it_is() {
    let folder = Folder::with(&Signed::new(Es256, MESSAGE));
    for (arguments, status) in
        [("completions zsh", 0), ("--help", 0), ("verify --json --key key key", 1)]
    {
        let (_, writer) = std::io::pipe().unwrap();
        let printed = finish(folder.command(arguments).stdout(writer), status);
        assert!(!printed.err.contains("panicked"), "{}", printed.err);
    }
}

#[test]
fn inspect_shows_the_shape_the_rows_and_the_plan() {
    let folder = Folder::with(&Signed::new(Ps256, MESSAGE));
    folder.run(&format!("{PROVE} --hash-encoding lookup --capacity 30 --reveal 0..3 --out p"), 0);
    let report = &json_lines(&folder.run("inspect --json p", 0).out)[0];
    let facts = ["alg", "rsa_bits", "rsa_exponent", "salt_length", "capacity", "hash_encoding"];
    assert_eq!(
        json!(facts.map(|name| &report[name])),
        json!(["PS256", 2048, 65537, 32, 30, "lookup"])
    );
    assert_eq!(report["proof_bytes"], folder.read("p").len());
    assert_eq!(report["revealed"][0]["text"], "pay");
    let text = folder.run("inspect p", 0).out;
    for words in ["sha2/block", "rsa/exponentiation", "lookups", "range checks of", "0..3 \"pay\""]
    {
        assert!(text.contains(words), "{words}: {text}");
    }
}

#[test]
fn bench_prints_the_documented_members() {
    let arguments = "bench --json --alg es256 --bytes 50 --runs 1 --phases --many 2";
    let printed = finish(Folder::empty().command(arguments).env("RAYON_NUM_THREADS", "1"), 0);
    let [result] = &json_lines(&printed.out)[..] else { panic!("{}", printed.out) };
    let facts = ["alg", "backend", "method", "hash_encoding", "message_bytes", "threads"];
    assert_eq!(
        json!(facts.map(|name| &result[name])),
        json!(["ES256", "dorian", "direct", "words", 50, 1])
    );
    let times = ["setup_ms", "prove_ms", "verify_ms", "prove_prepared_ms", "verify_many_ms"];
    for name in times.into_iter().chain(["constraints", "proof_bytes"]) {
        assert!(result[name].as_f64().unwrap() > 0.0, "{name}");
    }
    for phase in ["native check", "witness", "commit", "opening"] {
        assert!(result["prove_phases"].to_string().contains(phase), "{result}");
    }
}

#[test]
fn every_command_has_an_example_and_completes() {
    let folder = Folder::empty();
    let (help, script) = (folder.run("--help", 0).out, folder.run("completions bash", 0).out);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"prove"), "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = folder.run(&format!("{command} --help"), 0).out;
        let example = help.split_once("Example").map_or("", |(_, example)| example);
        assert!(example.contains(&format!("heirloom {command}")), "{help}");
        assert!(script.contains(command));
    }
}
