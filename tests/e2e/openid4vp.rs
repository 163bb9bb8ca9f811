//! `heirloom openid4vp`, and `inspect` on its files.

use heirloom::openid4vp::DecryptionKey;
use serde_json::{Value, json};

use crate::fixtures::Folder;
use crate::server::sample;

const RESPOND: &str = "openid4vp respond --request request --issuer licence-issuer.pem \
    --credential identity.sdjwt --credential licence.mdoc --holder-key holder.pem";
const CHECK: &str = "openid4vp check --request request --issuer licence-issuer.pem";

fn folder(change: impl FnOnce(&mut Value)) -> Folder {
    let folder = Folder::empty();
    for name in ["licence-issuer.pem", "identity.sdjwt", "licence.mdoc", "holder.pem"] {
        folder.write(name, sample(name));
    }
    let mut request = serde_json::from_slice(&sample("authorization-request.json")).unwrap();
    change(&mut request);
    folder.write("request", request.to_string());
    folder
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_response_is_written_over_its_own_kind_and_checks_only_under_its_request() {
    let folder = folder(|_| {});
    assert!(folder.run(&format!("{RESPOND} --dry-run"), 0).out.contains("age_over_18 = true"));
    folder.write("notes", "{}");
    folder.run(&format!("{RESPOND} --out notes"), 2);
    (0..2).for_each(|_| drop(folder.run(&format!("{RESPOND} --out response"), 0)));
    let checked = json(&folder.run(&format!("{CHECK} --json response"), 0).out);
    assert_eq!(
        [&checked["valid"], &checked["credentials"]["licence"][0]["claims"][0]["value"]],
        [true, true]
    );
    let shown = json(&folder.run("inspect --json response", 0).out);
    assert_eq!(
        [&shown["kind"], &shown["presentations"][0]["zk_system_id"]],
        ["OpenID4VP response", "age"]
    );

    folder.write(
        "request",
        String::from_utf8(folder.read("request")).unwrap().replace("n-0S6", "other"),
    );
    assert_eq!(json(&folder.run(&format!("{CHECK} --json response"), 1).out)["valid"], false);
}

#[test]
fn each_error_names_the_flag_that_mends_it() {
    let key = DecryptionKey::generate().unwrap();
    let folder = folder(|request| {
        request["response_mode"] = json!("dc_api.jwt");
        request["client_metadata"] = json!({"jwks": {"keys": [json(&key.public_jwk("k"))]}});
    });
    folder.write("key", key.private_jwk());
    assert!(folder.run(&format!("{RESPOND} --out response"), 2).err.contains("--origin"));
    folder.run(&format!("{RESPOND} --out response --origin https://shop.example"), 0);
    assert!(
        folder
            .run(&format!("{CHECK} --origin https://shop.example response"), 2)
            .err
            .contains("--decryption-key")
    );
    folder.run(&format!("{CHECK} --origin https://shop.example --decryption-key key response"), 0);
    folder.run(&format!("{CHECK} --origin https://other.example --decryption-key key response"), 1);
}

#[test]
fn a_foreign_request_is_described_as_text_and_declined_by_name() {
    let folder = folder(|request| {
        request["state"] = json!("\u{1b}[2J\u{202e}");
        request["dcql_query"]["credentials"][0]["meta"]["zk_system_type"][0]["system"] =
            json!("longfellow-libzk-v1");
    });
    let shown = folder.run("inspect request", 0).out;
    assert!(shown.contains("age_over_18") && shown.contains(r"\u001b[2J\u202e"), "{shown}");
    assert!(
        folder.run(&format!("{RESPOND} --out response"), 2).err.contains("longfellow-libzk-v1")
    );
    assert!(!folder.path("response").exists());
}
