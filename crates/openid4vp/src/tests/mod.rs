#![allow(clippy::unwrap_used, reason = "helpers fail a test as its body would")]

mod binding;
mod conformance;
mod forms;
mod matching;
mod verifier;

use std::fmt::Debug;

use heirloom_core::{ErrorKind, PrivateKey, Signer, Time};
use heirloom_credentials::{Credential, Trust};
use serde_json::{Value as Json, json};

use crate::json::encode;
use crate::*;

const ISO: &str = "org.iso.18013.5.1";
const URI: &str = "https://shop.example/response";
const ORIGIN: &str = "https://shop.example";

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../examples/sample/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn now() -> Time {
    "2026-06-01T00:00:00Z".parse().unwrap()
}

/// The holder's key, which also issues the tokens here.
fn key() -> PrivateKey {
    PrivateKey::parse(&sample("holder.pem")).unwrap()
}

fn trust() -> Trust {
    let mut keys = heirloom_core::PublicKey::parse_all(&sample("state/signers.pem")).unwrap();
    keys.push(key().public_key().clone());
    keys[..].into()
}

fn licence() -> Credential {
    Credential::parse(&sample("state/licence.mdoc")).unwrap()
}

fn token(vct: &str, mut claims: Json) -> Credential {
    let key = key();
    let [x, y] = key.public_key().material().as_point().unwrap().1.map(encode);
    (claims["vct"], claims["cnf"]) =
        (json!(vct), json!({"jwk": {"kty": "EC", "crv": "P-256", "x": x, "y": y}}));
    let signed =
        [r#"{"alg":"ES256","typ":"dc+sd-jwt"}"#, &claims.to_string()].map(encode).join(".");
    let signature = encode(*key.sign(signed.as_bytes()).unwrap().as_ecdsa().unwrap());
    Credential::parse(format!("{signed}.{signature}~").as_bytes()).unwrap()
}

fn with(mut object: Json, members: Json) -> Json {
    for (name, value) in members.as_object().unwrap() {
        object[name] = value.clone();
    }
    object.as_object_mut().unwrap().retain(|_, own| !own.is_null());
    object
}

fn jwt_query(id: &str, vct: &str, members: Json) -> Json {
    let meta = json!({"vct_values": [vct], "zk_system_type": [{"zkSystemId": "zk", "system": "heirloom", "params": {}}]});
    with(json!({"id": id, "format": "zk-jwt", "meta": meta}), members)
}

fn mdoc_query(id: &str) -> Json {
    let meta = json!({"doctype_value": "org.iso.18013.5.1.mDL", "zk_system_type": [{"id": "zk", "system": "heirloom"}]});
    json!({"id": id, "format": "mso_mdoc_zk", "meta": meta, "claims": [{"path": [ISO, "age_over_18"]}]})
}

fn with_params(mut query: Json, params: Json) -> Json {
    query["meta"]["zk_system_type"][0]["params"] = params;
    query
}

fn asking(query: Json) -> Json {
    let query = if query.is_array() { json!({"credentials": query}) } else { query };
    json!({
        "response_type": "vp_token",
        "response_mode": "direct_post",
        "client_id": format!("redirect_uri:{URI}"),
        "response_uri": URI,
        "nonce": "fresh",
        "state": "17",
        "dcql_query": query,
    })
}

fn encrypted(request: Json, mode: &str, key: &DecryptionKey) -> Json {
    let jwk: Json = serde_json::from_str(&key.public_jwk("k")).unwrap();
    with(request, json!({"response_mode": mode, "client_metadata": {"jwks": {"keys": [jwk]}}}))
}

fn parsed(request: &Json) -> AuthorizationRequest {
    AuthorizationRequest::parse(request.to_string().as_bytes()).unwrap()
}

fn wallet() -> RespondOptions {
    RespondOptions::new().now(now())
}

fn verifier() -> CheckOptions {
    CheckOptions::new().now(now())
}

/// As it arrives, in a form.
fn answer(request: &Json, held: &[Credential], options: &RespondOptions) -> Response {
    let response = respond(&parsed(request), held, trust(), &[&key()], options).unwrap();
    Response::parse(response.to_form().as_bytes()).unwrap()
}

#[track_caller]
fn assert_fails<T: Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "{:?}: {error}",
        error.kind()
    );
}
