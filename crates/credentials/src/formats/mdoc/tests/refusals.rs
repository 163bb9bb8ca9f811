use super::*;
use crate::ErrorKind::*;
use crate::testing::{issuer, stating};
use crate::{Credential, Format};

#[track_caller]
fn assert_says(error: &Error, kind: crate::ErrorKind, words: &str) {
    assert!(error.kind() == kind && error.to_string().contains(words), "{words}: {error:?}");
}

#[test]
fn a_request_that_is_not_met_says_why() {
    let mdoc = Draft::new().element("a", 17).element("f", f64::NAN).issue();
    let at = |time: &str| Request::new("n", "a", time.parse().unwrap());
    for (request, kind, words) in [
        (at("2019-12-31T23:59:59Z"), RequestNotMet, "not yet valid"),
        (at("2030-01-01T00:00:01Z"), RequestNotMet, "expired"),
        (request().with_doc_type("eu.europa.ec.eudi.pid.1"), RequestNotMet, "doc_type"),
        (request().reveal(iso("b")), RequestNotMet, "has no claim"),
        (request().reveal([OTHER, "a"]), RequestNotMet, "has no claim"),
        (request().reveal("a"), RequestNotMet, "[namespace, element]"),
        (request().require(iso("a"), Predicate::AtLeast(18.into())), RequestNotMet, ">= 18"),
        (request().reveal(iso("f")), Unsupported, "no JSON form"),
        (request().with_session_transcript([0x83, 0]), Unreadable, "session_transcript"),
    ] {
        assert_says(&refusal(&mdoc, &request), kind, words);
    }
}

#[test]
fn what_cannot_be_proved_is_refused_by_name() {
    let key = |members: Vec<(i32, Cbor)>| map([(DEVICE_KEY, map(members))]);
    let day = map([(VALID_FROM, tagged(0, "2020-01-01")), (VALID_UNTIL, tdate(2030))]);
    for (name, value, words) in [
        (DIGEST_ALGORITHM, "SHA-1".into(), "SHA-1"),
        (DEVICE_KEY_INFO, key(vec![(1, 2.into()), (-1, 3.into())]), "P-521"),
        (VALIDITY_INFO, day, "validFrom"),
    ] {
        let mdoc = Draft::new().member(name, value).issue();
        assert_says(&refusal(mdoc, &request().with_holder_binding()), Unsupported, words);
    }
}

#[test]
fn malformed_mdocs_are_refused() {
    let mdoc = Draft::new().element("a", 1).issue();
    let mut altered = mdoc.clone();
    altered[mdoc.windows(4).position(|own| own == [7; 4]).unwrap()] = 8;
    let twice = Draft::new().element("a", 1).element("a", 2).issue();
    let encode = |value| Encoder::plain().encode(&value);
    for (bytes, kind, words) in [
        (altered, SignatureRejected, "digest"),
        (twice, Unreadable, "twice"),
        (vec![0xbf, 0xff], Unsupported, "indefinite length"),
        (vec![0xa1, 0, 0x5f, 0xff], Unsupported, "indefinite length"),
        (vec![0xa2, 1, 0, 0x18, 1, 0], Unreadable, "same key twice"),
        ([&[0xbb][..], &[0xff; 8]].concat(), Unreadable, "cut short"),
        (vec![0xa1; 60_000], OverLimit, "nests deeper"),
        ([&[0xa1, 0, 0x9a, 0, 2, 0, 0][..], &[0; 1 << 17]].concat(), OverLimit, "number of items"),
        (Draft::new().member("x", vec![0u8; 1 << 16]).issue(), OverLimit, "65536"),
        ([&mdoc[..], &[0]].concat(), Unreadable, "other bytes follow"),
        (encode(map([("status", 10.into())])), Unreadable, "no document"),
        (encode(map([("a", 1.into())])), Unreadable, "issuerAuth"),
    ] {
        assert_says(&refusal(bytes, &request().reveal(iso("a"))), kind, words);
    }
}

#[test]
fn no_damage_to_an_mdoc_panics() {
    let mdoc = Draft::new().element("a", map([("b", 1.into())])).issue();
    let request = request().reveal(iso("a")).with_holder_binding();
    for position in 0..mdoc.len() {
        assert_ne!(refusal(&mdoc[..position], &request).kind(), Internal);
        for flip in [1, 0x18, 0x20, 0x80] {
            let mut bytes = mdoc.clone();
            bytes[position] ^= flip;
            let answer = Credential::parse(&bytes).and_then(|c| c.answer(&issuer(), &request));
            assert_ne!(answer.err().map(|error| error.kind()), Some(Internal));
        }
    }
}

#[test]
fn a_device_signature_is_found_in_any_wrapping_and_a_mac_is_named() {
    let cose = |algorithm: i32| {
        let protected = Encoder::plain().encode(&map([(1, algorithm.into())]));
        Cbor::Array(vec![protected.into(), map::<u8>([]), Cbor::Null, vec![5u8; 64].into()])
    };
    let signed = |elements: Cbor, auth: Cbor| {
        map([("nameSpaces", Encoder::plain().embed(&elements)), ("deviceAuth", auth)])
    };
    let read = |value| device_signature(&Encoder::plain().encode(&value), &[0; 64]);
    let auth = map([("deviceSignature", cose(-7))]);
    let document = map([
        ("issuerSigned", Draft::new().issuer_signed()),
        ("deviceSigned", signed(map::<u8>([]), auth.clone())),
    ]);
    let response = map([("documents", Cbor::Array(vec![map::<u8>([]), document.clone()]))]);
    for value in [
        cose(-9),
        tagged(18, cose(-7)),
        auth.clone(),
        signed(map::<u8>([]), auth.clone()),
        document,
        response,
    ] {
        assert_eq!(read(value).unwrap().as_ed25519(), Some(&[5; 64]));
    }
    for (value, words) in [
        (cose(5), "device MAC"),
        (signed(map::<u8>([]), map([("deviceMac", cose(5))])), "device MAC"),
        (signed(map([(ISO, Cbor::Null)]), auth), "elements that the device signed"),
        (cose(-65535), "COSE algorithm -65535"),
    ] {
        assert_says(&read(value).err().unwrap(), Unsupported, words);
    }
}

#[test]
fn a_header_that_no_holder_states_is_refused_before_any_work() {
    let long = Value::Array(vec!["x".repeat(4096).into(); 15]);
    let wide = Value::Object((0..500).map(|key| (key.to_string(), Value::Null)).collect());
    for (value, words) in [
        (wide, "over the limit"),
        (Value::Bytes(vec![0; 70_000]), "size of a revealed value"),
        (Value::Array(vec![Value::Null; 5000]), "times their items' sizes"),
        (long, "constraints that read"),
    ] {
        let error = stating(Format::Mdoc, 2048, &request().reveal(iso("a")), &[value]);
        assert_says(&error.err().unwrap(), OverLimit, words);
    }
}

#[test]
fn conditions_and_digests_count_towards_the_limit_on_reading() {
    let differs = || Predicate::NotEqual(true.into());
    let many = (0..60).fold(request(), |all, n| all.require(iso(&format!("e{n}")), differs()));
    let error = stating(Format::Mdoc, 65536, &many, &[]).err().unwrap();
    assert_says(&error, OverLimit, "constraints that read");
}
