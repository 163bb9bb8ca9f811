//! The forms of a request, and its signature.

use ErrorKind::{InvalidOptions, SignatureRejected, Unreadable, Unsupported};

use super::*;

fn plain() -> Json {
    asking(json!([mdoc_query("q")]))
}

fn signed(members: Json) -> String {
    let request = with(with(plain(), json!({"client_id": "x509_san_dns:shop.example"})), members);
    let key = PrivateKey::parse(&sample("state/verifier-key.jwk")).unwrap();
    parsed(&request).sign(&key, &sample("state/verifier.pem")).unwrap()
}

fn careful() -> RespondOptions {
    wallet().verifier_roots(Trust::roots(&sample("state/verifier-root.pem")).unwrap())
}

fn signer(request: &str, options: &RespondOptions) -> Result<Option<String>, Error> {
    let pending = begin_response(
        &AuthorizationRequest::parse(request.as_bytes())?,
        &licence(),
        trust(),
        options,
    )?;
    Ok(pending.verifier().map(str::to_owned))
}

#[test]
fn every_form_of_a_request_reads_the_same() {
    let (request, url) = (plain(), parsed(&plain()).to_url().unwrap());
    let api = json!({"protocol": "openid4vp-v1-unsigned", "data": request});
    let foreign = json!({"protocol": "openid4vp", "data": asking(json!([with(mdoc_query("q"), json!({"format": "mso_mdoc"}))]))});
    let utf16 =
        format!("\u{feff}{request:#}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("{url}\r\n"),
        format!("{}\n  {}", &url[..70], &url[70..]),
        url.replace("openid4vp://", "https://wallet.example/authorize"),
        format!("```json\n{request:#}\n```"),
        json!({"protocol": "openid4vp", "data": request.to_string()}).to_string(),
        json!({"digital": {"requests": [{"protocol": "other", "data": {}}, foreign, api]}})
            .to_string(),
    ];
    for form in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(
            AuthorizationRequest::parse(&form).unwrap().summary(),
            parsed(&request).summary()
        );
    }
}

#[test]
fn what_is_no_request_is_refused_with_its_cause() {
    let url = parsed(&plain()).to_url().unwrap();
    let deep = (0..9).fold(plain(), |inner, _| json!({"digital": inner})).to_string();
    for (text, kind, cause) in [
        (
            "openid4vp://?client_id=a&request_uri=https%3A%2F%2Fshop.example%2F1",
            Unsupported,
            "request_uri",
        ),
        (r#"{"presentation_definition": {}}"#, Unsupported, "presentation_definition"),
        (r#"{"protocol": "preview", "data": {}}"#, Unsupported, "\"preview\""),
        (&format!("{url}&nonce=other"), Unreadable, "duplicate field `nonce`"),
        ("openid4vp://?dcql_query={},\"nonce\":1", Unreadable, "not valid JSON"),
        (&deep, Unreadable, "wrapped too many times"),
        ("", Unreadable, "no request"),
        (&" ".repeat(AuthorizationRequest::MAX_BYTES + 1), ErrorKind::OverLimit, "256 KiB"),
    ] {
        assert_fails(AuthorizationRequest::parse(text.as_bytes()), kind, cause);
    }
}

#[test]
fn a_signed_request_counts_for_the_client_that_its_certificate_names() {
    let by_hash = AuthorizationRequest::client_id_of(&sample("state/verifier.pem")).unwrap();
    for client in ["x509_san_dns:shop.example", &by_hash] {
        let object = signed(json!({"client_id": client}));
        let link = |client| format!("openid4vp://?client_id={client}&request={object}");
        assert_eq!(signer(&link(client), &careful()).unwrap().as_deref(), Some(client));
        assert_fails(signer(&link("other"), &careful()), Unreadable, "client_id");
        assert_fails(signer(&object, &wallet()), InvalidOptions, "roots");
    }
    for other in ["x509_san_dns:other.example", "x509_hash:AAAA"] {
        assert_fails(
            signer(&signed(json!({"client_id": other})), &careful()),
            SignatureRejected,
            "not that of the client",
        );
    }
    let did = signed(json!({"client_id": "decentralized_identifier:did:web:shop.example"}));
    assert_fails(signer(&did, &careful()), Unsupported, "decentralized_identifier");
}

#[test]
fn a_signature_that_is_altered_stripped_foreign_or_stale_counts_for_nothing() {
    let (object, other) = (signed(json!({})), signed(json!({"nonce": "other"})));
    let [parts, others] = [&object, &other].map(|own| Vec::from_iter(own.split('.')));
    let stripped =
        format!("{}.{}.", encode(r#"{"alg":"none","typ":"oauth-authz-req+jwt"}"#), parts[1]);
    let issuers = wallet().verifier_roots(Trust::roots(&sample("state/root.pem")).unwrap());
    let late = careful().now("2100-01-01T00:00:00Z".parse::<Time>().unwrap());
    for (text, options, cause) in [
        ([parts[0], others[1], parts[2]].join("."), careful(), "was altered"),
        (stripped.clone(), careful(), "not signed"),
        (stripped, wallet(), "not signed"),
        (plain().to_string(), careful(), "no signature"),
        (object.clone(), issuers, "none of the trusted roots"),
        (object.clone(), late, "expired"),
        (signed(json!({"exp": now().unix()})), careful(), "has expired"),
        (signed(json!({"nbf": now().unix() + 61})), careful(), "not yet valid"),
    ] {
        assert_fails(signer(&text, &options), SignatureRejected, cause);
    }
    let untyped = [&encode(r#"{"alg":"ES256","typ":"JWT"}"#), parts[1], parts[2]].join(".");
    assert_fails(signer(&untyped, &careful()), Unreadable, "`typ`");
}

#[test]
fn over_the_api_a_signed_request_is_for_the_origins_that_it_expects() {
    let object = signed(
        json!({"response_mode": "dc_api", "response_uri": null, "expected_origins": [ORIGIN]}),
    );
    let parts = Vec::from_iter(object.split('.'));
    let signatures = ["AAAA", parts[2]].map(|own| json!({"protected": parts[0], "signature": own}));
    for request in [json!(object), json!({"payload": parts[1], "signatures": signatures})] {
        let text =
            json!({"protocol": "openid4vp-v1-signed", "data": {"request": request}}).to_string();
        assert!(signer(&text, &careful().origin(ORIGIN)).unwrap().is_some());
        assert_fails(
            signer(&text, &careful().origin("https://other.example")),
            SignatureRejected,
            "expected_origins",
        );
    }
}

#[test]
fn no_cut_or_changed_byte_of_a_message_panics() {
    let request = parsed(&plain());
    let response = answer(&plain(), &[licence()], &wallet()).to_json();
    let mut refused = 0;
    for text in [plain().to_string(), request.to_url().unwrap(), signed(json!({})), response] {
        for at in (0..text.len().min(900)).step_by(3) {
            let mut changed = text.clone().into_bytes();
            changed[at] ^= 1 << (at % 8);
            for bytes in [&changed, &text.as_bytes()[..at]] {
                let is_request =
                    AuthorizationRequest::parse(bytes).map(|own| own.summary()).is_ok();
                refused += usize::from(
                    !is_request && Response::parse(bytes).and_then(|own| own.summary()).is_err(),
                );
            }
        }
    }
    assert!(refused > 1000, "{refused}");
}
