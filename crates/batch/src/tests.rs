use std::fs;
use std::path::Path;

use ed25519_dalek::Signer;
use heirloom_core::ErrorKind;
use heirloom_core::testing::{
    assert_fails, ed25519_pair, p256_pair, saved_forms, vector, vector_path,
};
use p256::ecdsa::signature::hazmat::PrehashSigner;
use sha2::{Digest, Sha256, Sha384};

use super::entry::MAX_MESSAGE_BYTES;
use super::lines::MAX_LINE_BYTES;
use super::manifest::CHUNK_ENTRIES;
use super::*;

const VALID: &str = r#"{"key": "key", "message": "message", "signature": "signature"}"#;

fn assert_as_singly(entries: &[SignedMessage<'_>]) {
    let shown =
        |result: Result<_, Error>| result.map_err(|error| (error.kind(), error.to_string()));
    for (entry, verdict) in entries.iter().zip(verify_signatures(entries)) {
        let singly = entry.key.verify_signature(entry.message, entry.signature, entry.algorithm);
        assert_eq!(shown(verdict), shown(singly));
    }
}

/// A folder with the files that [`VALID`] names.
fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let (secret, _) = p256_pair(1);
    let signature: p256::ecdsa::Signature = secret.sign(b"signed");
    fs::write(folder.path().join("key"), secret.verifying_key().to_sec1_bytes()).unwrap();
    fs::write(folder.path().join("message"), "signed").unwrap();
    fs::write(folder.path().join("signature"), signature.to_der()).unwrap();
    folder
}

fn check(folder: &Path, manifest: impl AsRef<[u8]>) -> Vec<ManifestVerdict> {
    fs::write(folder.join("manifest"), manifest).unwrap();
    verify_manifest(folder.join("manifest")).unwrap().map(Result::unwrap).collect()
}

fn outline(verdicts: &[ManifestVerdict]) -> Vec<(u64, bool)> {
    verdicts.iter().map(|verdict| (verdict.line(), verdict.result().is_ok())).collect()
}

#[test]
fn every_pairing_of_key_signature_and_options_gets_the_single_verdict() {
    let ((ecdsa, ecdsa_key), (ed25519, ed25519_key)) = (p256_pair(1), ed25519_pair(1));
    let [es256, es384]: [p256::ecdsa::Signature; 2] =
        [&Sha256::digest(b"signed")[..], &Sha384::digest(b"signed")]
            .map(|digest| ecdsa.sign_prehash(digest).unwrap());
    let signatures = [
        &es256.to_bytes()[..],
        es256.to_der().as_bytes(),
        &ed25519.sign(b"signed").to_bytes(),
        &es384.to_bytes(),
        &[0; 64],
        &[0xc1; 63],
    ]
    .map(|bytes| Signature::parse(bytes).unwrap());

    let mut entries = Vec::new();
    for key in [&ecdsa_key, &ed25519_key] {
        for signature in &signatures {
            let entry = SignedMessage::new(key, b"signed", signature);
            entries.extend([entry, entry.recovery_id(0), entry.recovery_id(1)]);
            entries.extend([Algorithm::Es256, Algorithm::EdDsa].map(|alg| entry.algorithm(alg)));
            entries.push(SignedMessage::new(key, b"signed\n", signature));
        }
    }
    assert_as_singly(&entries);
    // Three signatures in four forms each are valid, and none of them needs the single check.
    assert_eq!(accept_together(&entries).iter().flatten().count(), 12);
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn published_signatures_get_the_single_verdict() {
    let mut cases = Vec::new();
    for case in fs::read_dir(vector_path("cases")).unwrap() {
        let name = case.unwrap().file_name().into_string().unwrap();
        let file = |file| vector(&format!("cases/{name}/{file}"));
        if let Ok(key) = PublicKey::parse(&file("key.pem")) {
            cases.push((
                key,
                file("message.bin"),
                Signature::parse(&file("signature.bin")).unwrap(),
            ));
        }
    }
    let entries: Vec<_> = cases.iter().map(|(k, m, s)| SignedMessage::new(k, m, s)).collect();
    assert_as_singly(&entries);
    assert!(accept_together(&entries).iter().flatten().count() >= 10);
}

#[test]
fn a_manifest_reads_the_same_however_it_was_saved() {
    let folder = folder();
    // U+0A0A and U+010A hold the bytes of a line feed in UTF-16.
    let invalid = r#"{"key": "key", "message": "key", "signature": "signature", "kid": "ਊĊ"}"#;
    for manifest in saved_forms(&[VALID, invalid, VALID].join("\n")) {
        let verdicts = check(folder.path(), &manifest);
        let (lines, valid): (Vec<_>, Vec<_>) = outline(&verdicts).into_iter().unzip();
        assert_eq!(valid, [true, false, true]);
        assert!(verdicts[1].result().unwrap_err().is_rejection());
        // One form has blank lines, which count.
        assert_eq!(lines, if manifest[0] == b'\n' { [3, 5, 7] } else { [1, 2, 3] });
    }
    assert!(check(folder.path(), "").is_empty());
}

#[test]
fn an_unreadable_line_names_its_cause_and_the_rest_go_on() {
    use ErrorKind::*;
    let folder = folder();
    let huge = fs::File::create(folder.path().join("huge")).unwrap();
    huge.set_len(MAX_MESSAGE_BYTES as u64 + 1).unwrap();
    let with = |member: &str| VALID.replace('}', &format!(", {member}}}"));
    let naming = |name: &str, value: &str| VALID.replace(&format!(": \"{name}\""), value);
    for (line, kind, words) in [
        (r#"["key", "message", "signature"]"#.to_owned(), Unreadable, "not a JSON object"),
        (VALID[..20].to_owned(), Unreadable, "at column 20"),
        (VALID.repeat(2), Unreadable, "trailing characters"),
        ("{}".to_owned(), Unreadable, "\"key\" is missing"),
        (with(r#""key": "other""#), Unreadable, "duplicate field `key`"),
        (with(r#""recovery_id": 27"#), Unreadable, "0, 1, 2 or 3"),
        (with(r#""alg": "HS256""#), Unsupported, "HS256"),
        (with(r#""alg": "EdDSA""#), InvalidOptions, "does not suit"),
        (with(&format!("\"note\": \"{}\"", "x".repeat(MAX_LINE_BYTES))), OverLimit, "64 KiB"),
        (naming("message", ": 7"), Unreadable, "\"message\" must be a string"),
        (naming("key", r#": "keys\a""#), Unreadable, "backslash"),
        (naming("key", r#": "no\u001bne""#), Unreadable, r#"the key file "no\u{1b}ne""#),
        (naming("key", r#": "message""#), Unreadable, r#"the key file "message""#),
        (naming("signature", r#": "key""#), Unreadable, "not a signature"),
        (naming("message", r#": "huge""#), OverLimit, r#"the message file "huge""#),
    ] {
        let verdicts = check(folder.path(), [VALID, &line, VALID].join("\n"));
        assert_eq!(outline(&verdicts), [(1, true), (2, false), (3, true)], "{words}");
        assert_fails(verdicts[1].result().map_err(Clone::clone), kind, words);
    }
    assert_fails(verify_manifest(folder.path().join("none")), Unreadable, "the manifest");
}

#[test]
fn recovery_ids_are_read_as_tools_write_them_and_change_no_verdict() {
    let ids = ["0", "1", "2", "3", "1.0", "\"1\"", "null"];
    let lines = ids.map(|id| VALID.replace('}', &format!(", \"recovery_id\": {id}}}")));
    let verdicts = check(folder().path(), lines.join("\n"));
    assert_eq!(outline(&verdicts), (1..=7).map(|line| (line, true)).collect::<Vec<_>>());
}

#[test]
fn a_long_manifest_is_read_only_as_its_verdicts_are_taken() {
    let folder = folder();
    let path = folder.path().join("manifest");
    fs::write(&path, format!("{VALID}\n{}{VALID}", "{}\n".repeat(CHUNK_ENTRIES - 1))).unwrap();
    let mut verdicts = verify_manifest(&path).unwrap().map(Result::unwrap);
    assert!(verdicts.next().unwrap().result().is_ok());
    fs::write(folder.path().join("message"), "changed since").unwrap();
    let last = verdicts.last().unwrap();
    assert_eq!(last.line(), CHUNK_ENTRIES as u64 + 1);
    assert!(last.result().unwrap_err().is_rejection());
}

#[test]
fn a_misspelt_member_is_an_error() {
    let verdicts = check(folder().path(), VALID.replace('{', r#"{"algorithm": "EdDSA", "#));
    assert_fails(
        verdicts[0].result().map_err(Error::clone),
        heirloom_core::ErrorKind::Unreadable,
        r#""algorithm" is unknown"#,
    );
}
