use super::*;

fn asked() -> Request {
    Request::new("nonce", "audience", now())
        .with_credential("id", |own| {
            own.reveal("kind").require("kind", Predicate::Equal("id".into()))
        })
        .with_credential("diploma", |own| own.reveal("degree"))
        .require_same([["id", "name"], ["diploma", "surname"]])
}

fn id(key: u8, name: Json) -> Credential {
    bound_token(&issuer(1), &Party::p256(key).key(), json!({"kind": "id", "name": name}))
}

fn diploma(key: u8, name: Json) -> Credential {
    bound_token(&issuer(3), &Party::p256(key).key(), json!({"degree": "MSc", "surname": name}))
}

#[test]
fn three_formats_and_issuers_share_a_name_and_a_key() {
    let signer = Actor::bare(Party::ed25519(3));
    let token = held(signer.sd_jwt(
        json!({"cnf": {"jwk": jwk(holder().public_key())}, "degree": "MSc"}),
        &json!({"surname": "Mustermann"}),
    ));
    let asked = Request::new("nonce", "audience", now())
        .with_credential("licence", |own| own.reveal([ISO, "issuing_country"]))
        .with_credential("diploma", |own| own.reveal("degree"))
        .with_credential("badge", |own| own.with_format(Format::X509))
        .require_same([
            Path::from(["licence", ISO, "family_name"]),
            ["diploma", "surname"].into(),
            ["badge", "subject", "CN"].into(),
        ])
        .with_pseudonym("scope");
    let trust = [signer.key(), issuer(1).key(), root(8).key()][..].into();
    let claims = proved(
        &[certificate(&root(8), &[1]), token, licence(&issuer(1), None)],
        &trust,
        &Request::from_json(&asked.to_json().unwrap()).unwrap(),
    );
    let shown = Vec::from_iter(claims.iter().map(Claim::to_string));
    assert_eq!(
        shown,
        [r#"licence."org.iso.18013.5.1".issuing_country = "US""#, r#"diploma.degree = "MSc""#]
    );
    let issuers = Vec::from_iter(claims.credentials().iter().map(|own| own.issuer.unwrap()));
    assert_eq!(issuers, [issuer(1), signer, root(8)].map(|own| own.key().fingerprint()));
}

#[test]
fn claims_that_differ_are_not_the_same() {
    let (trust, pair) = (keys([1, 3]), |left, right| [id(2, left), diploma(2, right)]);
    let forged = |[id, diploma]: [Credential; 2]| {
        honest(&pair(json!("A"), json!("A")), &trust, &asked())
            .with_document(0, &diploma, &issuer(3))
            .with_document(1, &id, &issuer(1))
    };
    forged(pair(json!(7), json!(7))).holds();
    for (left, right) in
        [(json!("A"), json!("B")), (json!("A"), json!("A\0")), (json!(1), json!(true))]
    {
        assert_rejected(
            begin(&pair(left.clone(), right.clone()), &trust, &asked()),
            "are not the same",
        );
        forged(pair(left, right)).breaks("is the same");
    }
    for (left, right) in [(json!(null), json!(null)), (json!(1.25), json!(1.5))] {
        assert_rejected(
            begin(&pair(left.clone(), right.clone()), &trust, &asked()),
            "not one boolean",
        );
        forged(pair(left, right)).breaks("is definite");
    }
}

#[test]
fn two_people_do_not_pool_their_credentials() {
    let (trust, pooled) = (keys([1, 3]), [id(4, json!("A")), diploma(2, json!("A"))]);
    assert_rejected(begin(&pooled, &trust, &asked()), "different keys");
    let own = honest(&[id(2, json!("A")), pooled[1].clone()], &trust, &asked());
    own.with_document(1, &pooled[0], &issuer(1)).breaks("is the credential's key");

    let (separate, other) = (asked().with_separate_keys(), private(&Party::p256(4)));
    assert_rejected(
        present_with(&pooled, &trust, &separate, &[&holder()], &options()),
        "not the one",
    );
    let mut pending = begin(&pooled, &trust, &separate).unwrap();
    for key in [holder(), other] {
        assert_eq!(pending.holder_key(), Some(key.public_key()));
        let signature = key.sign(pending.bytes_to_sign().unwrap()).unwrap();
        assert_rejected(pending.add_signature(&key.sign(b"other").unwrap()), "not valid");
        pending.add_signature(&signature).unwrap();
    }
    assert_rejected(read_by(&trust, &asked(), &pending), "`separate_keys`");
    let mut pending = pending.holds();
    pending.secrets[1].holder = pending.secrets[0].holder.take();
    pending.secrets[0].holder =
        honest(&[id(2, json!("A")), pooled[1].clone()], &trust, &separate).secrets.remove(0).holder;
    pending.breaks("holder/");
}

#[test]
fn a_header_cannot_give_the_shared_key_two_types_or_the_parts_two_times() {
    let honest = || honest(&[id(2, json!("A")), diploma(2, json!("A"))], &keys([1, 3]), &asked());
    let mut pending = honest();
    pending.joint.parts[1].header.holder.as_mut().unwrap().key =
        holder::KeyType::Ec(heirloom_core::key::EcCurve::Secp256k1);
    assert_rejected(read_by(&keys([1, 3]), &asked(), &pending), "not bound to one key");
    let mut pending = honest();
    pending.joint.parts[1].header.time = Time::from_unix(1).unwrap();
    assert_rejected(
        read_by(&keys([1, 3]), &Request { time: None, ..asked() }, &pending),
        "two times",
    );
}

#[test]
fn the_holder_finds_the_credentials_that_fit_together() {
    let wallet =
        [diploma(2, json!("B")), id(4, json!("A")), diploma(2, json!("A")), id(2, json!("A"))];
    honest(&wallet, &keys([1, 3]), &asked());
    assert_rejected(
        begin(&wallet[..1], &keys([1, 3]), &asked()),
        r#""id": the credential has no claim kind"#,
    );
    let twice = request().with_credential("a", |own| own).with_credential("b", |own| own);
    assert_rejected(begin(&wallet[..1], &keys([1, 3]), &twice), "2 different credentials");
}

#[test]
fn every_new_member_of_a_request_is_read_written_and_bound() {
    let read = |members: &str| {
        Request::from_json(&format!(r#"{{"nonce": "n", "audience": "a", {members}}}"#))
    };
    let members = [
        r#""holder_binding": true"#,
        r#""hide_issuer": true"#,
        r#""not_revoked": true"#,
        &format!(r#""issuers": ["{}"]"#, "aB".repeat(32)),
        r#""pseudonym": {"scope": "s"}"#,
        r#""pseudonym": {"scope": "s", "from": ["x"]}"#,
        r#""credentials": {"a": {}}"#,
        r#""credentials": {"a": {}, "b": {}}"#,
        r#""credentials": {"a": {}, "b": {"holder_binding": false}}"#,
        r#""credentials": {"a": {"not_revoked": true}, "b": {}}"#,
        r#""credentials": {"a": {}, "b": {"not_revoked": true}}"#,
        r#""credentials": {"a": {}, "b": {}}, "separate_keys": true"#,
        r#""credentials": {"a": {}, "b": {}}, "same": [[["a", "x"], ["b", "x"]]]"#,
    ];
    let all = members.map(|own| read(own).unwrap());
    for (position, own) in all.iter().enumerate() {
        assert_eq!(&Request::from_json(&own.to_json().unwrap()).unwrap(), own);
        assert!(
            all[..position]
                .iter()
                .all(|other| other.parts()[0].holder_message() != own.parts()[0].holder_message())
        );
    }
    assert_eq!(read(r#""credentials": {"b": {}, "a": {}}"#).unwrap(), all[7]);
    for (members, words) in [
        (r#""credentials": {}"#, "a member for each"),
        (r#""credentials": {"a": {}, "a": {}}"#, "a name of its own"),
        (r#""credentials": {"a": {"nonce": "m"}}"#, "no nonce"),
        (r#""credentials": {"a": {"revael": []}}"#, "unknown field"),
        (r#""credentials": {"a": {"not_revoked": null}}"#, "null"),
        (r#""credentials": {"a": {"issuers": null}}"#, "null"),
        (r#""credentials": {"a": {"vct": null}}"#, "vct must be"),
        (r#""credentials": {"a": {"pseudonym": {"scope": "s"}}}"#, "belong beside"),
        (r#""credentials": {"a": {}}, "reveal": [["x"]]"#, "belong in one"),
        (r#""credentials": {"a": {}}, "same": [[["a", "x"], ["b", "x"]]]"#, "does not begin with"),
        (r#""credentials": {"a": {}}, "same": [[["a", "x"]]]"#, "two paths"),
        (r#""credentials": {"a": {}}, "same": [[["a", "x"], ["a"]]]"#, "at least one key"),
        (r#""credentials": {"a": {}}, "same": [[["a", "x"], ["a", null]]]"#, "without null"),
        (r#""separate_keys": true"#, "need `credentials`"),
        (r#""issuers": ["ab"]"#, "64 hex digits"),
    ] {
        assert_unusable(read(members), words);
    }
}
