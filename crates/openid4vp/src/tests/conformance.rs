//! Other people's requests, responses and transcripts.

use std::fs;
use std::path::{Path, PathBuf};

use super::*;
use crate::session::Channel;

fn folder(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("HEIRLOOM_VECTORS").unwrap()).join(name)
}

fn read_json(path: PathBuf) -> Json {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn transcript(request: &Json, origin: Option<&str>) -> Vec<u8> {
    parsed(request)
        .session(&Channel { origin: origin.map(Into::into), transcript: None })
        .unwrap()
        .transcript
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn each_request_is_read_as_expected_and_declined_by_name() {
    let mut count = 0;
    for case in fs::read_dir(folder("openid4vp")).unwrap().map(|own| own.unwrap().path()) {
        let names = ["dcql.json", "request.json", "request.url", "request.jwt"];
        let Some(bytes) = names.iter().find_map(|own| fs::read(case.join(own)).ok()) else {
            continue;
        };
        let (request, expected) =
            (AuthorizationRequest::parse(&bytes).unwrap(), read_json(case.join("expected.json")));
        let found: Json = serde_json::from_str(&request.summary()).unwrap();
        for name in ["client_id", "nonce", "response_mode", "response_uri", "expected_origins"] {
            assert!(expected[name].is_null() || expected[name] == found[name], "{case:?} {name}");
        }
        let [found, expected] =
            [&found, &expected].map(|own| own["credentials"].as_array().unwrap());
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(expected) {
            assert_eq!([&found["id"], &found["format"]], [&expected["id"], &expected["format"]]);
            assert!([&found["types"], &found["types"][0]].contains(&&expected["type"]), "{case:?}");
            let step = |own: &Json| own.as_str().map_or(own.to_string(), Into::into);
            let path = |own: &Json| {
                Vec::from_iter(own["path"].as_array().unwrap().iter().map(step)).join("/")
            };
            assert_eq!(
                Json::from_iter(found["claims"].as_array().unwrap().iter().map(path)),
                expected["paths"]
            );
        }
        let name =
            expected[0]["zk_system_type"][0]["system"].as_str().or(expected[0]["format"].as_str());
        assert_fails(
            begin_response(&request, &licence(), trust(), &wallet()),
            ErrorKind::Unsupported,
            name.unwrap(),
        );
        count += 1;
    }
    assert_eq!(count, 12);
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn the_specifications_transcripts_are_ours() {
    for (name, mode) in
        [("transcript-redirect", "direct_post.jwt"), ("transcript-dc-api", "dc_api.jwt")]
    {
        let case = folder("openid4vp").join(name);
        let inputs = read_json(case.join("inputs.json"));
        let more = json!({"response_mode": mode, "client_metadata": {"jwks": {"keys": [inputs["encryption_jwk"]]}}});
        let request = with(with(asking(json!([mdoc_query("q")])), inputs.clone()), more);
        assert_eq!(
            transcript(&request, inputs["origin"].as_str()),
            fs::read(case.join("session-transcript.cbor")).unwrap()
        );
    }
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn a_deployed_verifiers_request_is_authentic_and_its_devices_signature_answers_ours() {
    let case = folder("openid4vp/waltid-dc-api-signed");
    let (read, expected) =
        (|name| fs::read(case.join(name)).unwrap(), read_json(case.join("expected.json")));
    let (origin, time) =
        (expected["expected_origins"][0].as_str().unwrap(), expected["valid_at"].as_str().unwrap());
    let (roots, time) =
        (Trust::roots(&read("verifier-root.pem")).unwrap(), time.parse::<Time>().unwrap());
    let theirs = AuthorizationRequest::parse(&read("request.jwt")).unwrap();
    assert_eq!(
        theirs.authenticate(Some(&roots), Some(origin), time).unwrap(),
        expected["client_id"].as_str()
    );

    let query = with(mdoc_query("q"), json!({"claims": [{"path": [ISO, "age_over_21"]}]}));
    let ours = with(
        asking(json!([query])),
        json!({"response_mode": "dc_api", "nonce": expected["nonce"]}),
    );
    assert_eq!(transcript(&ours, Some(origin)), read("session-transcript.cbor"));
    let cbor = read("device-response.cbor");
    let root = heirloom_claims::cbor::Item::parse(&cbor).unwrap();
    let auth = root.get("documents").unwrap().children[0]
        .get("issuerSigned")
        .unwrap()
        .get("issuerAuth")
        .unwrap();
    let chain = auth.children[1].get(33).unwrap();
    let issuer =
        heirloom_core::PublicKey::parse(chain.children.first().unwrap_or(chain).content()).unwrap();
    let (ours, held) = (parsed(&ours), Credential::parse(&cbor).unwrap());
    let response = respond(&ours, &held, &issuer, &[], &wallet().origin(origin).now(time)).unwrap();
    let verified = check(&ours, &response, &issuer, &verifier().origin(origin).now(time)).unwrap();
    assert_eq!(verified.answers()[0].claims.get([ISO, "age_over_21"]), Some(&true.into()));
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn a_device_request_is_the_query_that_its_makers_say() {
    let [iso, dcql] = [
        "mdoc-zk/multipaz-device-request/device-request.cbor",
        "openid4vp/multipaz-mso-mdoc-zk/dcql.json",
    ]
    .map(|name| AuthorizationRequest::parse(&fs::read(folder(name)).unwrap()).unwrap().summary())
    .map(|own| serde_json::from_str::<Json>(&own).unwrap()["credentials"][0].take());
    for name in ["format", "types", "systems", "declined"] {
        assert_eq!(iso[name], dcql[name]);
    }
    assert_eq!(iso["claims"][0]["path"], dcql["claims"][0]["path"]);
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn longfellows_envelope_is_read_and_its_proof_is_not_taken() {
    let case = folder("mdoc-zk/longfellow-device-response");
    let (cbor, expected) = (
        fs::read(case.join("device-response.cbor")).unwrap(),
        read_json(case.join("expected.json")),
    );
    let found: Json =
        serde_json::from_str(&Response::parse(&cbor).unwrap().summary().unwrap()).unwrap();
    let found = &found["presentations"][0];
    for (own, other) in [
        ("type", "doc_type"),
        ("zk_system_id", "zk_system_id"),
        ("timestamp", "timestamp"),
        ("proof_bytes", "proof_bytes"),
    ] {
        assert_eq!(found[own], expected[other]);
    }
    assert_eq!(found["attributes"], json!({ISO: {"age_over_18": true}}));
    let response =
        Response::parse(json!({"vp_token": {"q": [encode(cbor)]}}).to_string().as_bytes()).unwrap();
    let verdict =
        check(&parsed(&asking(json!([mdoc_query("q")]))), &response, trust(), &verifier());
    assert_fails(verdict, ErrorKind::ProofRejected, "proof system \"137e5a75");
}
