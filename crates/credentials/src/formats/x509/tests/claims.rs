//! What honest holders can and cannot prove.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::*;
use crate::ErrorKind::{self, *};
use crate::Predicate::*;
use crate::testing::{issuer, refusal, stating};
use crate::{Credential, Format, Value};

#[track_caller]
fn refused(draft: &Draft, request: Request, kind: ErrorKind, words: &str) {
    let error = refusal(draft.encode(), &request);
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

#[test]
fn attributes_and_names_are_revealed_and_tested() {
    let request = (request().reveal(COMMON_NAME).reveal(HOSTS).reveal(EMAILS))
        .require(["subject", "o"], NotEqual("Exampl".into()))
        .require(["subject", "2.5.4.10"], In(vec!["Other".into(), "Example".into()]))
        .require(COMMON_NAME, Contains("Ada".into()))
        .require(HOSTS, Equal("b.test".into()))
        .require(HOSTS, EndsWith(".test".into()))
        .require(EMAILS, EndsWith("@example.com".into()))
        .with_holder_binding();
    let revealed = draft().meets(request).revealed();
    assert_eq!(revealed, [r#""Ada""#, r#"["a.example", "b.test"]"#, r#"["ada@example.com"]"#]);

    refused(&draft(), requiring(HOSTS, EndsWith(".com".into())), RequestNotMet, "does not meet");
    refused(&draft(), requiring(COMMON_NAME, NotEqual(1.into())), RequestNotMet, "not an integer");
    refused(&draft(), requiring(UNIT, NotEqual("x".into())), RequestNotMet, "no claim subject.OU");
    for path in [Path::from("sub"), ["subject", "X"].into(), ["subjectAltName", "URL"].into()] {
        refused(&draft(), requiring(path, Equal("x".into())), RequestNotMet, "its paths are");
    }
    refused(&draft(), super::request().with_doc_type("x"), RequestNotMet, "needs an mdoc");
}

#[test]
fn repeated_attributes_are_all_counted_however_they_are_grouped() {
    let group = [pair(OU, der(0x13, "Sales")), pair(CN, der(0x16, "Ada"))].concat();
    let twice = Draft { subject: vec![der(SET, group), attribute(OU, "Kö")], ..draft() };
    let request = request().reveal(UNIT).reveal(COMMON_NAME).require(UNIT, Equal("Kö".into()));
    assert_eq!(twice.meets(request).revealed(), [r#"["Sales", "Kö"]"#, r#""Ada""#]);
    refused(&twice, requiring(UNIT, NotEqual("Sales".into())), RequestNotMet, "several values");
    refused(&twice, requiring(HOSTS, NotEqual("x".into())), RequestNotMet, "several values");
}

#[test]
fn optional_fields_may_be_there_or_not() {
    let first = Draft { version: Vec::new(), extensions: Vec::new(), ..draft() };
    first.meets(request().reveal(COMMON_NAME).with_holder_binding());
    refused(&first, request().reveal(HOSTS), RequestNotMet, "no claim subjectAltName.DNS");

    let value = der(OCTET_STRING, sequence(&[der(DNS, "c")]));
    let extensions = vec![pair(b"\x55\x1d\x11", [der(tag::BOOLEAN, [0xff]), value].concat())];
    let ids = tag::UNIQUE_IDS.map(|tag| der(tag, [0, 0xa3, 0]));
    for unique_ids in [ids[0].clone(), ids[1].clone(), ids.concat()] {
        let own =
            Draft { unique_ids, subject: Vec::new(), extensions: extensions.clone(), ..draft() };
        assert_eq!(own.meets(request().reveal(HOSTS)).revealed(), [r#"["c"]"#]);
    }
}

#[test]
fn both_ends_of_the_period_count_and_two_digit_years_turn_at_1950() {
    // The request's time is 2023-11-14T22:13:20Z.
    let during = |first, last| Draft { validity: period(first, last), ..draft() };
    during("231114221320Z", "20231114221320Z").meets(request());
    during("500101000000Z", "491231235959Z").meets(request());
    during("19490101000000Z", "99991231235959Z").meets(request());
    for (first, last, words, constraint) in [
        ("231114221321Z", "300101000000Z", "not yet valid", "has begun/sum"),
        ("491231235959Z", "20500101000000Z", "not yet valid", "has begun/sum"),
        ("200101000000Z", "231114221319Z", "expired", "has not expired/sum"),
        ("200101000000Z", "500101000000Z", "expired", "has not expired/sum"),
        ("200101000000Z", "19300101000000Z", "expired", "has not expired/sum"),
    ] {
        refused(&during(first, last), request(), RequestNotMet, words);
        during(first, last).passed_off(request()).fails_only(constraint);
    }
}

#[test]
fn lengths_of_every_form_are_followed_over_bytes_that_look_like_structure() {
    let mut rng = ChaCha8Rng::seed_from_u64(509);
    let lures = [attribute(CN, "x"), alt_names(&[der(DNS, "x")]), vec![0x30, 0x82], vec![0x1f]];
    for length in [0, 1, 127, 128, 255, 256] {
        let mut noise = || -> Vec<u8> {
            let lures = std::iter::repeat_with(|| &lures[rng.next_u32() as usize % lures.len()]);
            lures.flatten().copied().take(length).collect()
        };
        let text = "n".repeat(length);
        let own = Draft {
            serial: der(tag::INTEGER, noise()),
            issuer: vec![attribute(CN, noise())],
            subject: vec![der(SET, pair(O, der(SEQUENCE, noise()))), attribute(CN, &text)],
            key: der(SEQUENCE, noise()),
            extensions: vec![
                extension(14, noise()),
                alt_names(&[der(0xa0, noise()), der(DNS, &text), der(0x87, noise())]),
                extension(18, noise()),
            ],
            ..draft()
        };
        let request = request().reveal(COMMON_NAME).require(HOSTS, NotEqual("x".into()));
        assert_eq!(own.meets(request).revealed(), [format!("{text:?}")]);
    }
}

#[test]
fn values_and_keys_that_cannot_be_used_are_refused_by_name() {
    let named = |value| Draft { subject: vec![der(SET, pair(CN, value))], ..draft() };
    let asking = || request().reveal(COMMON_NAME);
    refused(&named(der(OCTET_STRING, b"A")), asking(), Unsupported, "subject.CN: it is no string");
    refused(&named(der(UTF8, [0xff])), asking(), Unsupported, "not valid UTF-8");
    refused(&named(der(UTF8, [b'a'; 257])), asking(), OverLimit, "256 bytes");
    named(der(OCTET_STRING, b"A")).meets(request().reveal(HOSTS));

    let curve = |oid: &[u8]| pair(b"\x2a\x86\x48\xce\x3d\x02\x01", der(OID, oid));
    for (algorithm, words) in [
        (pair(b"\x2b\x65\x6e", Vec::new()), "is X25519"),
        (curve(b"\x2b\x81\x04\x00\x23"), "is P-521"),
    ] {
        let own = Draft { key: sequence(&[algorithm, der(tag::BIT_STRING, [0, 2, 1])]), ..draft() };
        own.meets(request());
        refused(&own, request().with_holder_binding(), Unsupported, words);
        own.passed_off(request().with_holder_binding()).fails_only("is the credential's key");
    }
}

#[test]
fn two_holders_have_one_header() {
    let other = Draft {
        version: Vec::new(),
        validity: period("19990101000000Z", "20600101000000Z"),
        subject: vec![attribute(CN, "a".repeat(150)), attribute(O, "Example")],
        extensions: vec![alt_names(&[der(DNS, "www.c.test")])],
        ..draft()
    };
    let request = requiring(HOSTS, EndsWith(".test".into()))
        .require(COMMON_NAME, NotEqual("Eve".into()))
        .reveal(["subject", "O"]);
    let [first, second] = [draft(), other].map(|own| own.meets(request.clone()).header.to_bytes());
    assert_eq!(first, second);
    let answer = Credential::parse(&draft().encode())
        .unwrap()
        .answer(&issuer(), &request.with_holder_binding());
    assert_eq!(answer.unwrap().holder_key, Some(Party::p256(2).key()));
}

#[test]
fn no_circuit_is_built_for_a_header_that_no_certificate_gives() {
    let error = |request: Request, capacity, revealed: &[Value]| {
        stating(Format::X509, capacity, &request, revealed).map(drop)
    };
    let list = |count| Value::Array(vec!["x".into(); count]);
    for (path, capacity, value, words) in [
        (HOSTS, 2048, list(0), "no certificate has"),
        (HOSTS, 2048, "x".into(), "no certificate has"),
        (UNIT, 2048, list(1), "no certificate has"),
        (UNIT, 2048, "x".repeat(257).into(), "no certificate has"),
        (HOSTS, 2048, Value::Array(vec!["x".repeat(257).into()]), "limit of 256"),
        (HOSTS, 2048, list(513), "limit of 512"),
        (HOSTS, 65536, list(33), "limit of 32"),
    ] {
        let error = error(request().reveal(path), capacity, &[value]).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    // Text differs from every integer, yet must meet no test of one.
    let honest = draft().meets(requiring(COMMON_NAME, NotEqual("".into())));
    honest.claiming(requiring(COMMON_NAME, NotEqual(1.into())), &[]).fails_only("has the type");
    let many = (0..17).fold(request(), |request, arc| {
        request.require(["subject", &format!("2.5.4.{arc}")], Equal("x".into()))
    });
    assert_eq!(error(many, 2048, &[]).unwrap_err().kind(), OverLimit);
}

#[test]
fn a_request_that_names_the_default_doc_type_needs_an_mdoc() {
    let named = request().with_doc_type(request().doc_type());
    assert_ne!(named, request());
    assert_eq!(Request::from_json(&named.to_json().unwrap()).unwrap(), named);
    refused(&draft(), named.clone(), RequestNotMet, "needs an mdoc");

    let error = stating(Format::X509, 2048, &named, &[]).err().unwrap();
    assert!(error.to_string().contains("needs an mdoc"));
}
