//! Tokens as their issuers really write and store them.

use base64::engine::general_purpose::URL_SAFE;
use serde_json::json;
use sha2::{Sha384, Sha512};

use super::selective::issue;
use super::*;

const NAME: &str = r#"["salt","name","Erika"]"#;

fn name_in(credential: impl AsRef<[u8]>) -> Vec<String> {
    Case::new(credential, request().reveal("name")).holds().revealed()
}

#[test]
fn padding_is_read_wherever_it_was_signed() {
    for spaces in ["", " ", "  "] {
        let disclosure = URL_SAFE.encode(format!("{NAME}{spaces}"));
        let digest = URL_SAFE.encode(Sha256::digest(&disclosure));
        let [header, payload] = [HEADER, &format!(r#"{{"_sd":["{digest}"]}}"#)]
            .map(|own| URL_SAFE.encode(format!("{own}{spaces}")));
        assert_eq!(name_in(format!("{header}.{payload}.c2lnbg==~{disclosure}~")), [r#""Erika""#]);
    }
}

#[test]
fn each_sha2_hashes_disclosures_and_none_passes_for_another() {
    let encoded = base64(NAME);
    for (name, digest) in [
        ("sha-384", Sha384::digest(&encoded).to_vec()),
        ("sha-512", Sha512::digest(&encoded).to_vec()),
    ] {
        let payload = format!(r#"{{"_sd":["{}"],"_sd_alg":"{name}"}}"#, base64(&digest));
        let honest = Case::new(sd_jwt(&payload, &[NAME]), request().reveal("name")).holds();
        assert_eq!(honest.header.digest.digest_bytes(), digest.len());
        honest
            .clone()
            .with_payload(&payload.replace(name, "sha-256"))
            .fails_only("digest algorithm");
        honest.with_payload(&payload.replace("_sd_alg", "_sd_old")).fails("names its digests");
    }
}

#[test]
fn both_json_serializations_are_read() {
    let token = issue(r#"{"_sd":[@]}"#, NAME);
    let [protected, payload, signature, disclosure, _] =
        Vec::from_iter(token.split(['.', '~']))[..]
    else {
        panic!()
    };
    let header = json!({"disclosures": [disclosure], "kb_jwt": "a.b.c"});
    let unusable =
        json!({"protected": base64(r#"{"alg":"HS256"}"#), "signature": "", "header": header});
    for file in [
        json!({"header": header, "payload": payload, "protected": protected, "signature": signature}),
        json!({"payload": payload, "signatures": [unusable, {"protected": protected, "signature": signature}]}),
    ] {
        assert_eq!(name_in(format!("{file:#}\n")), [r#""Erika""#]);
    }
    for (file, words) in [
        (json!({"payload": payload, "signatures": []}), "no signature"),
        (json!({"payload": payload, "signatures": vec![&unusable; 9]}), "number of signatures"),
        (json!({"payload": payload, "signatures": [unusable]}), "HS256"),
        (
            json!({"payload": payload, "protected": protected, "signature": "a~b"}),
            "\"signature\" is missing",
        ),
    ] {
        assert!(refusal(file.to_string(), &request()).to_string().contains(words), "{words}");
    }
}

#[test]
fn only_what_is_hashed_counts_towards_the_limit() {
    let picture = |bytes: usize| format!(r#"["salt","picture","{}"]"#, "A".repeat(bytes));
    let with = |picture: String| {
        sd_jwt(&format!(r#"{{"_sd":[{},{}]}}"#, digest(NAME), digest(&picture)), &[NAME, &picture])
    };
    assert_eq!(name_in(with(picture(1 << 20))), [r#""Erika""#]);
    let revealing = request().reveal("picture");
    assert_eq!(Case::new(with(picture(32 << 10)), revealing.clone()).header.class.0, 512);
    assert!(
        refusal(with(picture((32 << 10) + 1)), &revealing).to_string().contains("limit of 32768")
    );
    let many = format!(r#"["salt","picture",[{}0]]"#, "0,".repeat(1 << 17));
    assert!(refusal(with(many), &request()).to_string().contains("number of values"));
}
