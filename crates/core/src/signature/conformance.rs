//! Published signatures, valid and invalid.

use serde_json::Value;

use super::check;
use crate::testing::{assert_fails, vector, vector_path};
use crate::{Algorithm, ErrorKind, PublicKey, Signature};

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn every_case_behaves_as_its_metadata_says() {
    let (mut accepted, mut rejected, mut refused) = (0, 0, 0);
    for entry in std::fs::read_dir(vector_path("cases")).unwrap() {
        let case = entry.unwrap().file_name().into_string().unwrap();
        let file = |name: &str| vector(&format!("cases/{case}/{name}"));
        let meta: Value = serde_json::from_slice(&file("meta.json")).unwrap();
        let (name, key) = (meta["alg"].as_str().unwrap(), PublicKey::parse(&file("key.pem")));
        let unsupported = match name {
            "ES512" => Some("P-521"),
            _ => (meta["rsa_bits"] == 1024).then_some("RSA-1024"),
        };
        if let Some(words) = unsupported {
            assert_fails(key, ErrorKind::Unsupported, words);
            refused += 1;
            continue;
        }
        let (key, algorithm) = (key.unwrap(), name.parse::<Algorithm>().unwrap());
        let signature = Signature::parse(&file("signature.bin")).unwrap();
        for pinned in [None, Some(algorithm)] {
            match check(&key, &file("message.bin"), &signature, pinned) {
                Ok(checked) => {
                    assert_eq!(meta["valid"], true, "{case}");
                    assert_eq!(checked.algorithm(), algorithm, "{case}");
                    assert_eq!(Value::from(checked.salt_length()), meta["salt_len"], "{case}");
                    accepted += 1;
                }
                Err(error) => {
                    assert!(meta["valid"] == false && error.is_rejection(), "{case}: {error}");
                    rejected += 1;
                }
            }
        }
    }
    assert!(accepted > 0 && rejected > 0 && refused > 0);
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn rfc_6979_signatures_pass_with_sha2_of_256_bits_or_more_and_are_named_otherwise() {
    let file: Value = serde_json::from_slice(&vector("rfc6979/p256.json")).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let key = format!("04{}{}", text(&file["Ux"]), text(&file["Uy"]));
    let key = PublicKey::parse(key.as_bytes()).unwrap();
    let cases = file["signatures"].as_array().unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let signature =
            Signature::parse((text(&case["r"]) + &text(&case["s"])).as_bytes()).unwrap();
        let result = key.verify_signature(text(&case["message"]).as_bytes(), &signature, None);
        match text(&case["hash"]).as_str() {
            "SHA-256" => assert_eq!(result.unwrap(), Algorithm::Es256),
            "SHA-384" => assert_eq!(result.unwrap(), Algorithm::Es384),
            "SHA-512" => assert_eq!(result.unwrap(), Algorithm::Es512),
            other => assert_fails(result, ErrorKind::Unsupported, other),
        }
    }
}
