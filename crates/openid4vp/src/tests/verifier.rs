//! A wallet that lies. Its proofs are real, of statements that do not meet the query.

use ErrorKind::{ProofRejected, RequestNotMet};
use heirloom_claims::Path;
use heirloom_credentials::{PresentOptions, present_with};

use super::*;
use crate::token::{Token, jwt, mdoc};

/// A true token for the first query, which reveals `paths` whatever that asks.
fn proved(request: &Json, held: &Credential, paths: &[Path], vct: &str) -> Token {
    let request = parsed(request);
    let session = request.session(&Default::default()).unwrap();
    let statement = request.statement(&session, 0, paths, &[vct.into()]).unwrap();
    let shown =
        present_with(held, trust(), &statement, &[&key()], &PresentOptions::new().now(now()))
            .unwrap();
    Token::of(&request.query.credentials[0], &statement, &shown).unwrap()
}

fn verdict(request: &Json, vp_token: Json) -> Result<Verified, Error> {
    let response = Response::parse(json!({"vp_token": vp_token}).to_string().as_bytes())?;
    check(&parsed(request), &response, trust(), &verifier())
}

fn tokens(response: &Response) -> Json {
    serde_json::from_str::<Json>(&response.to_json()).unwrap()["vp_token"].take()
}

#[test]
fn the_claims_must_be_a_whole_set_with_its_values_and_no_more() {
    let claims = json!([{"id": "a", "path": ["a"]}, {"id": "b", "path": ["b", null], "values": [1]}, {"id": "c", "path": ["c"]}]);
    let request = asking(json!([jwt_query(
        "q",
        "t",
        json!({"claims": claims, "claim_sets": [["a", "b"], ["c"]]})
    )]));
    let held = token("t", json!({"a": true, "b": [0, 1], "c": "x", "d": 4}));
    let showing = |paths: &[Path]| {
        verdict(&request, json!({"q": [jwt::write(&proved(&request, &held, paths, "t"))]}))
    };
    let element = |index| Path::from("b").index(index);
    let verified = showing(&["a".into(), element(1)]).unwrap();
    assert_eq!(verified.get("q").next().unwrap().get(element(1)), Some(&1.into()));
    showing(&["c".into()]).unwrap();
    assert_fails(showing(&["a".into()]), RequestNotMet, "is missing");
    assert_fails(showing(&["a".into(), element(0)]), RequestNotMet, "none of its `values`");
    assert_fails(showing(&["c".into(), "d".into()]), ProofRejected, "differ in their claims");
}

#[test]
fn a_token_of_another_type_passes_under_no_name() {
    let request = asking(json!([jwt_query("q", "t", json!({}))]));
    let mut shown = proved(&request, &token("other", json!({})), &[], "other");
    assert_fails(
        verdict(&request, json!({"q": [jwt::write(&shown)]})),
        RequestNotMet,
        "another type",
    );
    for name in [Some("t".to_owned()), None] {
        shown.credential_type = name;
        assert_fails(
            verdict(&request, json!({"q": [jwt::write(&shown)]})),
            ProofRejected,
            "`vct` differs",
        );
    }
}

#[test]
fn a_hidden_issuer_hides_which_of_several_types_it_gave() {
    let mut query = jwt_query("q", "t", json!({}));
    query["meta"]["vct_values"] = json!(["s", "t"]);
    for (hides, vct) in [(false, Some("t")), (true, None)] {
        let request = asking(json!([with_params(query.clone(), json!({"hide_issuer": hides}))]));
        let shown = tokens(&answer(&request, &[token("t", json!({}))], &wallet()));
        assert_eq!(
            jwt::read(shown["q"][0].as_str().unwrap()).unwrap().credential_type.as_deref(),
            vct
        );
        assert_eq!(verdict(&request, shown).unwrap().answers()[0].vct.as_deref(), vct);
    }
}

#[test]
fn the_whole_query_must_be_met_and_each_answer_counts_once() {
    let credentials = [
        jwt_query("a", "t", json!({})),
        jwt_query("b", "t", json!({"multiple": true})),
        jwt_query("c", "t", json!({})),
    ];
    let sets = json!([{"options": [["a", "b"]]}, {"options": [["c"]], "required": false}]);
    let request = asking(json!({"credentials": credentials, "credential_sets": sets}));
    let held = [token("t", json!({"n": 1})), token("t", json!({"n": 2}))];
    let all = tokens(&answer(&request, &held, &wallet()));
    let (a, [b, other_b]) = (&all["a"][0], [0, 1].map(|index| &all["b"][index]));
    assert_eq!(verdict(&request, all.clone()).unwrap().get("b").count(), 2);
    for (vp_token, kind, cause) in [
        (json!({}), RequestNotMet, r#"does not answer "a" and "b""#),
        (json!({"a": [a]}), RequestNotMet, "does not answer"),
        (json!({"a": [a], "b": []}), ProofRejected, "a list of strings"),
        (json!({"a": [a], "b": [b, b]}), ProofRejected, "twice"),
        (json!({"a": [a, other_b], "b": [b]}), ProofRejected, "without `multiple`"),
        (json!({"a": [b], "b": [a]}), ProofRejected, "does not hold"),
        (json!({"a": [a], "b": [b], "c": [other_b]}), ProofRejected, "does not hold"),
        (json!({"a": [a], "b": [b], "d": [other_b]}), ProofRejected, "not asked for"),
    ] {
        assert_fails(verdict(&request, vp_token), kind, cause);
    }
    let optional = json!({"credentials": credentials, "credential_sets": [sets[1]]});
    assert_fails(verdict(&asking(optional), json!({})), RequestNotMet, "no presentation");
}

#[test]
fn an_envelope_that_says_more_than_its_proof_is_rejected() {
    let request = asking(json!([mdoc_query("q")]));
    let honest = mdoc::write(&[&proved(&request, &licence(), &[[ISO, "age_over_18"].into()], "")]);
    let altered = |old: &[u8], new: &[u8]| {
        let (mut bytes, at) =
            (honest.clone(), honest.windows(old.len()).position(|own| own == old).unwrap());
        bytes.splice(at..at + old.len(), new.iter().copied());
        verdict(&request, json!({"q": [encode(bytes)]}))
    };
    altered(b"elementValue\xf5", b"elementValue\xf5").unwrap();
    assert_fails(altered(b"elementValue\xf5", b"elementValue\xf4"), ProofRejected, "their claims");
    assert_fails(altered(b"age_over_18", b"age_over_21"), ProofRejected, "their claims");
    assert_fails(altered(b"issuerSigned", b"deviceSigned"), ProofRejected, "the device signed");
    assert_fails(altered(b"T00:00:00Z", b"T00:00:01Z"), ProofRejected, "their timestamp");
    assert_fails(altered(b"\x62zk", b"\x62kz"), ProofRejected, "proof system");
    assert_fails(altered(b".mDL", b".mDX"), RequestNotMet, "another type");
}

#[test]
fn the_wallets_timestamp_is_bounded_by_the_verifiers_clock() {
    let request = asking(json!([mdoc_query("q")]));
    let response = answer(&request, &[licence()], &wallet());
    let at = |seconds| {
        let time = Time::from_unix(now().unix().saturating_add_signed(seconds)).unwrap();
        check(&parsed(&request), &response, trust(), &verifier().now(time))
    };
    at(600).unwrap();
    for seconds in [-601, 601] {
        assert_fails(at(seconds), RequestNotMet, "ten minutes");
    }
}

#[test]
fn lists_hold_for_the_queries_that_ask_and_some_query_must() {
    let trust = Trust::roots(&sample("state/root.pem"))
        .unwrap()
        .with_status(&sample("state/status.jwt"))
        .unwrap();
    let identity =
        with_params(jwt_query("id", "urn:eudi:pid:1", json!({})), json!({"not_revoked": true}));
    let request = parsed(&asking(json!([identity, mdoc_query("licence")])));
    let held = ["revoked.sdjwt", "licence.mdoc", "identity.sdjwt"];
    let held = held.map(|name| Credential::parse(&sample(&format!("state/{name}"))).unwrap());
    assert_fails(begin_response(&request, &held[..2], &trust, &wallet()), RequestNotMet, "revoked");
    let response = respond(&request, &held, &trust, &[&key()], &wallet()).unwrap();
    let verified = check(&request, &response, &trust, &verifier()).unwrap();
    let checked =
        verified.answers().iter().map(|own| own.claims.credentials()[0].is_revocation_checked);
    assert_eq!(Vec::from_iter(checked), [true, false]);
    assert!(response.summary().unwrap().contains(r#""certificates":1"#));
    let careless = parsed(&asking(json!([mdoc_query("licence")])));
    assert_fails(
        check(&careless, &response, &trust, &verifier()),
        ProofRejected,
        "no query has not_revoked",
    );
}

#[test]
fn an_issuer_that_the_key_file_demands_is_shown_beside_any_set_of_claims() {
    let [x, y] = key().public_key().material().as_point().unwrap().1.map(encode);
    let metadata = json!({"issuer": "https://i.example", "jwks": {"keys": [{"kty": "EC", "crv": "P-256", "x": x, "y": y}]}});
    let trust = Trust::from(heirloom_core::KeySet::parse(metadata.to_string().as_bytes()).unwrap());
    let held = token("t", json!({"iss": "https://i.example", "a": 1}));
    for other in ["iss", "b"] {
        let claims = json!([{"id": "a", "path": ["a"]}, {"id": "b", "path": [other]}]);
        let request = parsed(&asking(json!([jwt_query(
            "q",
            "t",
            json!({"claims": claims, "claim_sets": [["a"], ["b"]]})
        )])));
        let response = respond(&request, &held, &trust, &[&key()], &wallet()).unwrap();
        assert_eq!(check(&request, &response, &trust, &verifier()).unwrap().answers().len(), 1);
    }
}

#[test]
fn a_refusal_says_only_that() {
    let request = parsed(&asking(json!([mdoc_query("q")])));
    let body = Response::decline(&request).to_form();
    assert_eq!(body, "error=access_denied&state=17");
    let response = Response::parse(body.as_bytes()).unwrap();
    assert_fails(check(&request, &response, trust(), &verifier()), RequestNotMet, "declined");

    let key = DecryptionKey::generate().unwrap();
    let request = parsed(&encrypted(asking(json!([mdoc_query("q")])), "direct_post.jwt", &key));
    let recipient = request.session(&Default::default()).unwrap().recipient.unwrap();
    let sealed = crate::encryption::jwe::seal(&recipient, response.to_json().as_bytes()).unwrap();
    assert!(
        Response::parse(format!("response={sealed}").as_bytes()).unwrap().is_declined(Some(&key))
    );
}

#[test]
fn no_element_can_be_left_out_of_an_array_that_is_asked_for_whole() {
    let request =
        asking(json!([jwt_query("q", "t", json!({"claims": [{"path": ["all", null]}]}))]));
    let held = [token("t", json!({"all": ["DE", "FR"]}))];
    let verified = verdict(&request, tokens(&answer(&request, &held, &wallet()))).unwrap();
    assert_eq!(verified.answers()[0].claims.get("all").unwrap().to_string(), r#"["DE", "FR"]"#);
    let first = proved(&request, &held[0], &[Path::from("all").index(0)], "t");
    assert_fails(
        verdict(&request, json!({"q": [jwt::write(&first)]})),
        RequestNotMet,
        "is missing",
    );
}
