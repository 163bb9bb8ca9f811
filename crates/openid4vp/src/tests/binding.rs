//! A response holds only in the session that it was made in.

use ErrorKind::{InvalidOptions, ProofRejected, Unreadable, Unsupported};
use ciborium::{Value as Cbor, cbor};
use sha2::{Digest, Sha256};

use super::*;

fn transaction(amount: u32) -> Json {
    json!([encode(
        json!({"type": "payment", "credential_ids": ["q"], "amount": amount}).to_string()
    )])
}

/// Each format, with and without holder binding.
fn every_kind() -> impl Iterator<Item = (Json, Credential)> {
    let kinds =
        [(mdoc_query("q"), licence()), (jwt_query("q", "t", json!({})), token("t", json!({})))];
    kinds.into_iter().flat_map(|(query, held)| {
        [true, false].map(|own| {
            let query = with(query.clone(), json!({"require_cryptographic_holder_binding": own}));
            (asking(json!([query])), held.clone())
        })
    })
}

#[test]
fn a_proof_is_bound_to_the_nonce_the_client_the_uri_the_mode_and_the_key() {
    for (request, held) in every_kind() {
        let request = with(request, json!({"client_id": "shop"}));
        let response = answer(&request, &[held], &wallet());
        let under = |request: Json, options| check(&parsed(&request), &response, trust(), &options);
        let claims = &under(request.clone(), verifier()).unwrap().answers()[0].claims.clone();
        let is_bound =
            &request["dcql_query"]["credentials"][0]["require_cryptographic_holder_binding"];
        assert_eq!(claims.credentials()[0].is_holder_bound, *is_bound);
        for change in [
            json!({"nonce": "other"}),
            json!({"client_id": "other"}),
            json!({"response_uri": format!("{URI}2")}),
        ] {
            assert_fails(
                under(with(request.clone(), change), verifier()),
                ProofRejected,
                "does not hold",
            );
        }
        let sealed =
            encrypted(request.clone(), "direct_post.jwt", &DecryptionKey::generate().unwrap());
        assert_fails(under(sealed, verifier()), ProofRejected, "does not hold");
        let api = with(request.clone(), json!({"response_mode": "dc_api"}));
        assert_fails(under(api, verifier().origin(ORIGIN)), ProofRejected, "does not hold");
        assert_fails(
            under(with(request, json!({"state": "18"})), verifier()),
            ProofRejected,
            "state",
        );
    }
}

#[test]
fn over_the_api_a_proof_is_bound_to_the_origin() {
    for (request, held) in every_kind() {
        let request = with(
            request,
            json!({"response_mode": "dc_api", "client_id": null, "response_uri": null}),
        );
        let response = answer(&request, &[held], &wallet().origin("HTTPS://Shop.example:443/"));
        let under = |options| check(&parsed(&request), &response, trust(), &options);
        under(verifier().origin(ORIGIN)).unwrap();
        assert_fails(
            under(verifier().origin("https://other.example")),
            ProofRejected,
            "does not hold",
        );
        assert_fails(under(verifier()), InvalidOptions, "origin");
    }
}

#[test]
fn the_holders_key_signs_a_transaction_of_a_type_that_the_wallet_knows() {
    for (request, held) in every_kind().step_by(2) {
        let paying =
            |amount| with(request.clone(), json!({"transaction_data": transaction(amount)}));
        assert_fails(
            begin_response(&parsed(&paying(5)), &held, trust(), &wallet()),
            Unsupported,
            "\"payment\"",
        );
        let options = wallet().transaction_type("payment");
        let [five, six] = [5, 6].map(|amount| {
            let mut pending =
                begin_response(&parsed(&paying(amount)), &held, trust(), &options).unwrap();
            assert!(pending.disclosure().contains(&format!(r#""amount": {amount}"#)));
            pending.next_to_sign().unwrap().bytes_to_sign().unwrap().to_vec()
        });
        assert_ne!(five, six);
        let response = answer(&paying(5), &[held], &options);
        let under = |request: &Json| check(&parsed(request), &response, trust(), &verifier());
        under(&paying(5)).unwrap();
        assert_fails(under(&paying(6)), ProofRejected, "does not hold");
        assert!(under(&request).unwrap_err().is_rejection());
    }
}

#[test]
fn a_transaction_needs_its_credential_even_where_that_is_optional() {
    let sets = json!([{"options": [["a"]]}, {"options": [["q"]], "required": false}]);
    let query = json!({"credentials": [mdoc_query("a"), mdoc_query("q")], "credential_sets": sets});
    let request = with(asking(query), json!({"transaction_data": transaction(5)}));
    let mut response: Json = serde_json::from_str(
        &answer(&request, &[licence()], &wallet().transaction_type("payment")).to_json(),
    )
    .unwrap();
    assert!(response["vp_token"].as_object_mut().unwrap().remove("q").is_some());
    let response = Response::parse(response.to_string().as_bytes()).unwrap();
    assert_fails(
        check(&parsed(&request), &response, trust(), &verifier()),
        ErrorKind::RequestNotMet,
        "\"q\"",
    );
    let bearer = with(every_kind().nth(1).unwrap().0, json!({"transaction_data": transaction(5)}));
    assert_fails(
        AuthorizationRequest::parse(bearer.to_string().as_bytes()),
        Unreadable,
        "holder binding",
    );
}

#[test]
fn no_verifier_gets_the_pseudonym_that_another_knows() {
    let query = with_params(mdoc_query("q"), json!({"pseudonym": {"scope": "account"}}));
    let name = |members: Json| {
        let request = with(asking(json!([query])), members);
        let verified = check(
            &parsed(&request),
            &answer(&request, &[licence()], &wallet()),
            trust(),
            &verifier(),
        );
        verified.unwrap().answers()[0].claims.pseudonym().unwrap().to_owned()
    };
    let own = name(json!({"client_id": "shop"}));
    assert_eq!(
        own,
        name(json!({"client_id": "shop", "nonce": "later", "response_uri": format!("{URI}/2")}))
    );
    assert_ne!(
        own,
        name(json!({"client_id": "shop", "response_uri": "https://other.example/response"}))
    );
}

#[test]
fn a_request_that_would_send_the_response_astray_is_refused() {
    let begin = |members: Json, options: RespondOptions| {
        begin_response(
            &parsed(&with(asking(json!([mdoc_query("q")])), members)),
            &licence(),
            trust(),
            &options,
        )
    };
    let at = |uri: &str| json!({"client_id": "shop", "response_uri": uri});
    for (members, cause) in [
        (json!({"response_uri": "https://other.example/"}), "not the one in its client_id"),
        (json!({"client_id": format!("origin:{ORIGIN}")}), "origin:"),
        (json!({"redirect_uri": URI}), "no other URI"),
        (json!({"nonce": ""}), "no nonce"),
        (at("http://shop.example/"), "neither https nor local"),
        (at("https://shop.example@other.example/"), "neither https nor local"),
        (at("javascript:alert(1)"), "neither https nor local"),
    ] {
        assert_fails(begin(members, wallet()), Unreadable, cause);
    }
    begin(at("http://[::1]:8080/response"), wallet()).unwrap();
    assert_fails(begin(json!({}), wallet().origin(ORIGIN)), InvalidOptions, "an origin was given");
    assert_fails(
        begin(json!({"response_mode": "direct_post.jwt"}), wallet()),
        Unsupported,
        "no P-256 key",
    );
}

#[test]
fn an_encrypted_response_opens_only_whole_and_under_its_key() {
    let key = DecryptionKey::generate().unwrap();
    for cipher in ["A128GCM", "A256GCM"] {
        let mut request = encrypted(asking(json!([mdoc_query("q")])), "direct_post.jwt", &key);
        request["client_metadata"]["encrypted_response_enc_values_supported"] =
            json!(["A128CBC-HS256", cipher]);
        let (response, request) = (answer(&request, &[licence()], &wallet()), parsed(&request));
        assert_eq!((response.key_id().as_deref(), response.state()), (Some("k"), None));
        let options =
            verifier().decryption_key(DecryptionKey::parse(key.private_jwk().as_bytes()).unwrap());
        check(&request, &response, trust(), &options).unwrap();
        assert_fails(
            check(&request, &response, trust(), &verifier()),
            InvalidOptions,
            "decryption key",
        );

        let text = response.to_form().replace("response=", "");
        let plain = Response::parse(&crate::encryption::jwe::open(&key, &text).unwrap()).unwrap();
        check(&request, &plain, trust(), &verifier()).unwrap();
        assert_fails(check(&request, &plain, trust(), &options), ProofRejected, "not encrypted");
        for (at, _) in text.match_indices('.').skip(1) {
            let mut altered = text.clone();
            altered.replace_range(
                at + 1..at + 2,
                if text[at + 1..].starts_with('A') { "B" } else { "A" },
            );
            let altered = Response::parse(format!("response={altered}").as_bytes()).unwrap();
            assert_fails(
                check(&request, &altered, trust(), &options),
                ProofRejected,
                "does not decrypt",
            );
        }
    }
}

fn bytes(item: &Cbor) -> Vec<u8> {
    let mut out = Vec::new();
    ciborium::into_writer(item, &mut out).unwrap();
    out
}

/// It asks for one element in each of two documents, of which either will do.
fn device_request() -> Vec<u8> {
    device_request_for(["age_over_21", "age_over_18"])
}

fn device_request_for(elements: [&str; 2]) -> Vec<u8> {
    let embedded = |item: Cbor| Cbor::Tag(24, Cbor::Bytes(bytes(&item)).into());
    let document = |name: &str| {
        let zk = cbor!({"systemSpecs" => [{"zkSystemId" => "zk", "system" => "heirloom", "params" => {}}], "zkRequired" => true});
        let items = cbor!({"docType" => "org.iso.18013.5.1.mDL", "nameSpaces" => {ISO => {name => true}}, "requestInfo" => {"zkRequest" => zk.unwrap()}});
        cbor!({"itemsRequest" => embedded(items.unwrap())}).unwrap()
    };
    let cases = embedded(
        cbor!({"useCases" => [{"mandatory" => true, "documentSets" => [[0], [1]]}]}).unwrap(),
    );
    let documents = elements.map(document).to_vec();
    bytes(
        &cbor!({"version" => "1.1", "docRequests" => documents, "deviceRequestInfo" => cases})
            .unwrap(),
    )
}

#[test]
fn an_iso_request_over_the_api_is_answered_under_hpke_and_its_own_transcript() {
    let key = DecryptionKey::generate().unwrap();
    let asking = |nonce: &[u8]| {
        let data = json!({"deviceRequest": encode(device_request()), "encryptionInfo": AuthorizationRequest::encryption_info(&key, nonce)});
        json!({"protocol": "org-iso-mdoc", "data": data})
    };
    let request = asking(&[1; 16]);
    let digest =
        Sha256::digest(bytes(&cbor!([request["data"]["encryptionInfo"], ORIGIN]).unwrap()));
    let transcript = bytes(&cbor!([null, null, ["dcapi", Cbor::Bytes(digest.to_vec())]]).unwrap());
    let channel = crate::session::Channel { origin: Some(ORIGIN.into()), transcript: None };
    assert_eq!(parsed(&request).session(&channel).unwrap().transcript, transcript);

    let response = answer(&request, &[licence()], &wallet().origin(ORIGIN));
    let under = |request: &Json, origin| {
        check(
            &parsed(request),
            &response,
            trust(),
            &verifier().origin(origin).decryption_key(key.clone()),
        )
    };
    assert_eq!(under(&request, ORIGIN).unwrap().answers()[0].id, "doc1");
    assert_fails(under(&request, "https://other.example"), ProofRejected, "does not decrypt");
    assert_fails(under(&asking(&[2; 16]), ORIGIN), ProofRejected, "does not decrypt");
}

#[test]
fn a_bare_device_request_is_answered_in_the_callers_session() {
    let request = AuthorizationRequest::parse(&device_request()).unwrap();
    let transcript = |number: u8| bytes(&cbor!([null, null, [number]]).unwrap());
    let pending =
        begin_response(&request, &licence(), trust(), &wallet().session_transcript(transcript(1)))
            .unwrap();
    assert!(
        pending
            .disclosure()
            .contains(r#""intent_to_retain":[["org.iso.18013.5.1", "age_over_18"]]"#)
    );
    let response = pending.finish_with(&[&key()]).unwrap();
    let under = |number| {
        check(&request, &response, trust(), &verifier().session_transcript(transcript(number)))
    };
    under(1).unwrap();
    assert_fails(under(2), ProofRejected, "does not hold");
    assert_fails(
        AuthorizationRequest::parse(&device_request_for(["a", "a"])),
        Unreadable,
        "look alike",
    );
}
