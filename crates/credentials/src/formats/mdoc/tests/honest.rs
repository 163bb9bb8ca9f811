use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

use super::*;
use crate::Credential;
use crate::testing::issuer;

fn privileges() -> Cbor {
    let category = |code: &str| map([("code", code.into()), ("from", tagged(1004, "2018-08-09"))]);
    Cbor::Array(vec![category("A"), category("B")])
}

fn licence(draft: Draft) -> Vec<u8> {
    let authorised = map([("dataElements", map([(ISO, Cbor::Array(vec!["a".into(); 30]))]))]);
    draft
        .element("age_over_18", true)
        .element("birth_date", tagged(1004, "1990-05-17"))
        .element("height", 181)
        .element("email", "erika@mail.example")
        .element("nationality", Cbor::Array(vec!["DE".into(), Cbor::Array(vec![]), "FR".into()]))
        .element("privileges", privileges())
        .element("issued", tagged(0, "2021-03-04T05:06:07Z"))
        .item(OTHER, &item(1, "balance", (-300).into()))
        .member(
            DEVICE_KEY_INFO,
            map([("keyAuthorizations", authorised), (DEVICE_KEY, p256_key(1))]),
        )
        .issue()
}

#[test]
fn every_predicate_holds_in_any_encoding_and_shows_the_same() {
    let request = request()
        .reveal(iso("privileges"))
        .reveal(iso("height"))
        .require(iso("age_over_18"), Predicate::NotEqual(false.into()))
        .require(iso("birth_date"), Predicate::AtMost("2005-11-14".into()))
        .require(iso("height"), Predicate::In(vec![180.into(), 181.into()]))
        .require(iso("email"), Predicate::EndsWith("@mail.example".into()))
        .require(iso("nationality"), Predicate::Contains("FR".into()))
        .require(iso("issued"), Predicate::Above("2021-03-04T05:06:06Z".into()))
        .require([OTHER, "balance"], Predicate::Below((-299).into()))
        .with_holder_binding();
    let plain = Case::new(licence(Draft::new()), request.clone()).holds();
    let shown = r#"[{"code": "A", "from": "2018-08-09"}, {"code": "B", "from": "2018-08-09"}]"#;
    assert_eq!(plain.revealed(), [shown, "181"]);
    for seed in 0..6 {
        let wild = licence(Draft { encoder: Encoder::wild(seed), ..Draft::new() });
        assert_eq!(Case::new(wild, request.clone()).holds().header.claims, plain.header.claims);
    }
}

#[test]
fn two_holders_have_the_same_public_part() {
    let request = request().require(iso("name"), Predicate::NotEqual("".into()));
    let holder = |encoder, others: usize, name: &str| {
        let draft = Draft { encoder, ..Draft::new() };
        let draft = (0..others).fold(draft, |draft, n| draft.element(&format!("e{n}"), 1));
        Case::new(draft.element("name", name).issue(), request.clone())
    };
    let first = holder(Encoder::plain(), 9, "Li");
    let second = holder(Encoder::wild(1), 8, &"Wolfeschlegelste".repeat(16));
    assert_eq!(first.holds().header.to_bytes(), second.holds().header.to_bytes());
}

#[test]
fn strings_around_each_width_of_head_are_revealed() {
    for length in [0, 23, 24, 200, 255, 256, 5000] {
        let address = "x".repeat(length);
        let mdoc = Draft::new().element("address", address.as_str()).issue();
        let case = Case::new(mdoc, request().reveal(iso("address"))).holds();
        assert_eq!(case.header.claims[0].value().as_str(), Some(address.as_str()));
    }
}

#[test]
fn the_first_and_last_of_many_elements_are_found() {
    for count in [23, 24, 70] {
        let mdoc = (0..count).fold(Draft::new(), |draft, n| draft.element(&format!("e{n}"), n));
        let request = request().reveal(iso("e0")).reveal(iso(&format!("e{}", count - 1)));
        let revealed = Case::new(mdoc.issue(), request).holds().revealed();
        assert_eq!(revealed, ["0".to_owned(), (count - 1).to_string()]);
    }
}

#[test]
fn each_digest_algorithm_works() {
    for (algorithm, bytes) in [("SHA-256", 32), ("SHA-384", 48), ("SHA-512", 64)] {
        let mdoc = Draft { algorithm, ..Draft::new() }.element("a", 1).issue();
        let case = Case::new(mdoc, request().reveal(iso("a"))).holds();
        assert_eq!(case.header.digest.digest_bytes(), bytes);
    }
}

#[test]
fn a_signed_message_that_fills_its_size_class_works() {
    let mdoc = |spare: usize| Draft::new().member("padding", vec![0xa1u8; 300 + spare]).issue();
    let length = Credential::parse(&mdoc(0)).unwrap().document.signed_bytes().len();
    for (spare, class) in [(1024 - length, 1024), (1025 - length, 2048)] {
        assert_eq!(Case::new(mdoc(spare), request()).holds().header.class.0, class);
    }
}

#[test]
fn validity_includes_both_of_its_ends() {
    for time in ["2020-01-01T00:00:00Z", "2030-01-01T00:00:00Z"] {
        Case::new(Draft::new().issue(), request().with_time(time.parse().unwrap())).holds();
    }
}

#[test]
fn every_wrapping_and_encoding_is_read() {
    let issuer_signed = Draft::new().element("a", 1).issuer_signed();
    let document = map([("issuerSigned", issuer_signed.clone())]);
    let response = map([("documents", Cbor::Array(vec![document.clone()])), ("status", 0.into())]);
    for value in [issuer_signed, document, response] {
        let cbor = Encoder::plain().encode(&value);
        let texts =
            [hex::encode_upper(&cbor), URL_SAFE_NO_PAD.encode(&cbor), STANDARD.encode(&cbor)];
        for bytes in texts.map(|text| (text + "\r\n").into_bytes()).into_iter().chain([cbor]) {
            assert_eq!(Case::new(bytes, request().reveal(iso("a"))).revealed(), ["1"]);
        }
    }
}

#[test]
fn the_device_signs_what_iso_says() {
    let transcript = Cbor::Array(vec![Cbor::Null, Cbor::Null, "handover".into()]);
    let e = &mut Encoder::plain();
    let (doc_type, no_elements) = ("org.iso.18013.5.1.mDL".into(), e.embed(&map::<u8>([])));
    let parts = vec!["DeviceAuthentication".into(), transcript.clone(), doc_type, no_elements];
    let (payload, protected) = (e.embed(&Cbor::Array(parts)), e.encode(&map([(1, (-7).into())])));
    let parts = [protected, vec![], e.encode(&payload)].map(Cbor::Bytes);
    let mut expected = Vec::new();
    let structure = Cbor::Array(["Signature1".into()].into_iter().chain(parts).collect());
    ciborium::into_writer(&structure, &mut expected).unwrap();

    let (issuer, credential) = (issuer(), Credential::parse(&Draft::new().issue()).unwrap());
    for form in [e.embed(&transcript), transcript] {
        let request = request().with_session_transcript(e.encode(&form));
        let opening = credential.answer(&issuer, &request).unwrap();
        assert_eq!(opening.statement.holder.unwrap().choices[0], expected);
        assert_eq!(opening.holder_key, Some(Party::p256(1).key()));
    }
}

#[test]
fn reading_costs_a_fraction_of_hashing() {
    let mdoc = (0..42).fold(Draft::new(), |draft, n| draft.element(&format!("e{n}"), true));
    let case = Case::new(mdoc.issue(), request().reveal(iso("e7")).with_holder_binding());
    assert_eq!(case.statement().hashed_bytes, 2048 + 503);
    let cost = case.run(|circuit, _| circuit.cost());
    let (total, hashing) = (cost.total(), cost.of("sha2"));
    // The signed bytes take some 600,000 rows to hash.
    assert!(total.rows - hashing.rows < 220_000 && total.full < 400, "{total:?} {hashing:?}");
}

#[test]
fn the_request_picks_one_of_several_documents() {
    let document = |doc_type: &str| {
        let issuer_signed = Draft::new().member(DOC_TYPE, doc_type).issuer_signed();
        map([(DOC_TYPE, doc_type.into()), ("issuerSigned", issuer_signed)])
    };
    let documents = Cbor::Array(vec![document("first"), document("second")]);
    let response = Encoder::plain().encode(&map([("documents", documents)]));
    for (doc_type, is_there) in [("first", true), ("second", true), ("third", false)] {
        let request = request().with_doc_type(doc_type);
        let answer =
            Credential::parse_for(&response, &request).map(|c| c.answer(&issuer(), &request));
        assert_eq!(answer.map(|answer| answer.is_ok()).ok(), is_there.then_some(true));
    }
    assert!(Credential::parse(&response).unwrap_err().to_string().contains("several documents"));
}

#[test]
fn a_portrait_and_sixty_elements_are_within_the_limit_on_reading() {
    let names: Vec<_> = (0..60).map(|n| format!("element_{n}")).collect();
    let draft = Draft::new().element("portrait", vec![0xffu8; 32_768]);
    let draft = names.iter().fold(draft, |draft, name| draft.element(name, "Erika Mustermann"));
    let request = names.iter().fold(request(), |request, name| request.reveal(iso(name)));
    let case = Case::new(draft.issue(), request.reveal(iso("portrait")));
    assert_eq!((case.header.claims.len(), case.header.class.0), (61, 4096));
}

#[test]
fn the_rows_that_are_charged_for_reading_are_those_that_are_built() {
    let value = Cbor::Array(vec![map([("k".repeat(200), "v".repeat(700).into())]), 1.into()]);
    let mdoc = Draft::new().element("a", value).element("b", "t".repeat(250)).issue();
    let asking = (request().reveal(iso("a")).require(iso("a"), Predicate::Contains(1.into())))
        .require(iso("b"), Predicate::EndsWith("t".repeat(30)));
    let with = Case::new(&mdoc, asking);
    let without = with.clone().claiming(request(), &[]);
    let built = |case: &Case| case.run(|circuit, _| circuit.cost().of("select").rows);
    let layout = with.statement().shape.layout;
    let charged = plan::read_rows(&layout, &Element::all(&layout).unwrap());
    let built = built(&with) - built(&without);
    assert!(charged.abs_diff(built) < built / 10, "{charged} {built}");
}

#[test]
fn the_header_says_what_the_device_signed() {
    let bound = request().with_holder_binding();
    for (request, fact) in [
        (bound.clone(), "the holder's P-256 key signed for this request"),
        (
            bound.with_session_transcript([0x83, 0xf6, 0xf6, 0x80]),
            "the holder's P-256 key signed the session transcript",
        ),
    ] {
        assert_eq!(Case::new(Draft::new().issue(), request).header.describe()[1..], [fact]);
    }
}
