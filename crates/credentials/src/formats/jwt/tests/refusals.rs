//! What holders and verifiers are told about bad input.

use super::*;
use crate::header::Header;
use ErrorKind::*;

#[track_caller]
fn assert_error(error: &Error, kind: ErrorKind, words: &str) {
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "{:?}: {error}",
        error.kind()
    );
}

#[test]
fn bad_tokens_are_refused_by_cause() {
    let with_header = |header: &str| format!("{}.{}.", base64(header), base64("{}"));
    let (member, listed) = (r#"["s","a",1]"#, |d: &str| format!(r#"{{"_sd":[{d}]}}"#));
    for (token, kind, words) in [
        (String::new(), Unreadable, "not a credential"),
        ("a.b".into(), Unreadable, "between dots"),
        ("a.b.c.d.e".into(), Unsupported, "encrypted"),
        (with_header(r#"{"alg":"none"}"#), SignatureRejected, "not signed"),
        (with_header(r#"{"alg":"ES256","crit":["b64"]}"#), Unsupported, "crit"),
        (with_header("{}"), Unreadable, "no \"alg\""),
        (jwt("{} ").replace(".c2ln", "=.c2ln"), Unreadable, "payload is not base64url"),
        (jwt("{"), Unreadable, "not valid JSON"),
        (jwt("[]"), Unreadable, "not a JSON object"),
        (jwt(&" ".repeat(50_000)), OverLimit, "size of what the issuer signed"),
        (jwt(r#"{"exp":1}"#), RequestNotMet, "has expired"),
        (jwt(r#"{"nbf":1800000000}"#), RequestNotMet, "not yet valid"),
        (sd_jwt(r#"{"_sd_alg":"sha3-256"}"#, &[]), Unsupported, "sha3-256"),
        (sd_jwt("{}", &[member]), SignatureRejected, "does not belong"),
        (sd_jwt(&listed(&digest(member)), &[member, member]), SignatureRejected, "repeated"),
        (
            sd_jwt(&listed(&format!("{0},{0}", digest(member))), &[member]),
            SignatureRejected,
            "repeated",
        ),
        (
            sd_jwt(&listed(&digest(r#"["s",1]"#)), &[r#"["s",1]"#]),
            SignatureRejected,
            "[salt, name, value]",
        ),
    ] {
        assert_error(&refusal(&token, &request()), kind, words);
    }
}

#[test]
fn an_unmet_request_names_the_claim_and_not_its_value() {
    let token =
        jwt(r#"{"age":17,"height":1.5,"a":1,"a":2,"cnf":{"jwk":{"kty":"OKP","crv":"Ed448"}}}"#);
    for (request, kind, words) in [
        (request().reveal(["address", "town"]), RequestNotMet, "no claim address.town"),
        (
            request().require("age", Predicate::AtLeast(18.into())),
            RequestNotMet,
            "does not meet age >= 18",
        ),
        (request().require("age", Predicate::NotEqual("x".into())), RequestNotMet, "is not text"),
        (request().require("age", Predicate::Contains(1.into())), RequestNotMet, "not an array"),
        (request().require("height", Predicate::NotEqual(2.into())), Unsupported, "64-bit integer"),
        (request().reveal("a"), Unreadable, "repeated"),
        (request().with_holder_binding(), Unsupported, "Ed448"),
        (
            request().with_session_transcript([0x83, 0xf6, 0xf6, 0x80]),
            RequestNotMet,
            "needs an mdoc",
        ),
    ] {
        let error = refusal(&token, &request);
        assert_error(&error, kind, words);
        assert!(!error.to_string().contains("17"), "{error}");
    }
    assert_error(
        &refusal(jwt("{}"), &request().with_holder_binding()),
        RequestNotMet,
        "no holder key",
    );
}

#[test]
fn bad_requests_are_refused_by_cause() {
    let start = r#""nonce":"n","audience":"a","time":"2026-06-01T02:00:00.5+02:00""#;
    let read = |rest: &str| Request::from_json(&format!("{{{start}{rest}}}"));
    assert_eq!(read("").unwrap().time().unwrap().to_string(), "2026-06-01T00:00:00Z");
    for format in Format::ALL {
        let request = request().with_format(format).with_capacity(4096);
        assert_eq!(Request::from_json(&request.to_json().unwrap()).unwrap(), request);
    }
    for name in ["sd-jwt", "SD_JWT", "dc+sd-jwt"] {
        assert_eq!(read(&format!(r#","format":"{name}""#)).unwrap().format(), Some(Format::SdJwt));
    }
    let test = |op: &str, value: &str| {
        format!(r#","require":[{{"path":["a"],"op":"{op}","value":{value}}}]"#)
    };
    for (rest, kind, words) in [
        (r#","reveals":[]"#.into(), Unreadable, "unknown field `reveals`"),
        (r#","nonce":"m""#.into(), Unreadable, "duplicate field"),
        (r#","reveal":["a"]"#.into(), Unreadable, "a path is an array"),
        (r#","reveal":[[]]"#.into(), Unreadable, "at least one key"),
        (r#","format":"saml""#.into(), Unreadable, "unknown format \"saml\""),
        (r#","holder_binding":"yes""#.into(), Unreadable, "expected a boolean"),
        (r#","capacity":3000"#.into(), Unreadable, "choose a capacity from 2048, 4096"),
        (r#","\u001b[2J":0"#.into(), Unreadable, "`\\u001b[2J`"),
        (r#","session_transcript":"!""#.into(), Unreadable, "base64url"),
        (format!(r#","reveal":[[{}0]]"#, "0,".repeat(16)), OverLimit, "length of a path"),
        (test("=", "1"), Unreadable, "unknown op"),
        (test("<", "\"tomorrow\""), Unreadable, "`<` takes"),
        (test("<", "1.5"), Unreadable, "`<` takes"),
        (test("in", "[1,\"a\"]"), Unreadable, "`in` takes"),
        (test("in", "[]"), Unreadable, "`in` takes"),
        (test("not_in", "1"), Unreadable, "`not_in` takes"),
        (test("starts_with", "1"), Unreadable, "`starts_with` takes"),
        (test("<", "\"2008-06\""), Unreadable, "`<` takes"),
        (test("==", "1,\"ignore_case\":true"), Unreadable, "`ignore_case` is for"),
        (test("==", "1,\"any\":[]"), Unreadable, "or `any` alone"),
        (r#","require":[{"path":["a"],"op":"=="}]"#.into(), Unreadable, "a `value`"),
        (r#","require":[{"any":[]}]"#.into(), Unreadable, "non-empty list"),
        (r#","reveal":[["a",null]]"#.into(), Unreadable, "only a condition's path"),
        (r#","vct":[]"#.into(), Unreadable, "vct: `in` takes a non-empty"),
        (r#","vct":1"#.into(), Unreadable, "a string or a list"),
        (r#","vct":"a","format":"mdoc""#.into(), Unreadable, "only for an SD-JWT"),
    ] {
        assert_error(&read(&rest).unwrap_err(), kind, words);
    }
    assert_error(&Request::from_json("{}").unwrap_err(), Unreadable, "missing field `nonce`");
    for time in ["2026-06-01 00:00:00Z", "2026-05-31T22:30:00-0130"] {
        assert_eq!(time.parse::<Time>().unwrap().to_string(), "2026-06-01T00:00:00Z");
    }
    for time in ["2026-06-01", "2026-02-30T00:00:00Z", "2026-06-01T00:00:00", "2026-06-01T00:00:0é"]
    {
        assert_error(&time.parse::<Time>().unwrap_err(), Unreadable, "not a time");
    }
}

#[test]
fn a_header_has_one_encoding() {
    let value =
        Case::new(jwt(r#"{"a":[1.5,{"b":0,"c":null}]}"#), request().reveal("a")).header.claims[0]
            .value()
            .clone();
    let asking = request().reveal("a").require("b", Predicate::In(vec![1.into()]));
    let honest = header(Format::Jwt, 2048, &asking, &[value]);
    let bytes = honest.to_bytes();
    assert_eq!(crate::joint::JointHeader::read(&bytes).unwrap().0.to_bytes(), bytes);
    assert!(
        (0..bytes.len()).all(|length| crate::joint::JointHeader::read(&bytes[..length]).is_err())
    );
    let mut unsorted = bytes.clone();
    unsorted[bytes.windows(2).rposition(|own| own == b"\x01c").unwrap() + 1] = b'A';
    let dated = Header { signed_from: Some(honest.time), ..honest.clone() };
    let [dated, salted] = [dated, Header { least_salt: 1, ..honest }].map(|own| own.to_bytes());
    for (bytes, words) in
        [(unsorted, "canonically"), (dated, "cannot prove"), (salted, "cannot prove")]
    {
        assert_error(&crate::joint::JointHeader::read(&bytes).err().unwrap(), ProofRejected, words);
    }
    // A revealed "number" that is more of the payload would be compared as a literal.
    assert_eq!(Value::number("1,\"a\":2").or(Value::number("true")).or(Value::number("1 ")), None);
}

#[test]
fn limits_are_checked_before_anything_is_built() {
    let long_keys =
        ["k", "l", "m"].into_iter().fold(request(), |all, key| all.reveal(&*key.repeat(1000)));
    let differs = |request: Request, _| request.require("a", Predicate::NotEqual("".into()));
    let many_strings = (0..9).fold(request(), differs);
    for (request, words) in [(long_keys, "keys looked for"), (many_strings, "values read")] {
        let error = stating(Format::SdJwt, 65536, &request, &vec![Value::Null; 3]).err().unwrap();
        assert_error(&error, OverLimit, words);
    }
}

#[test]
fn an_error_tells_no_hidden_length() {
    let long = |length| jwt(&format!(r#"{{"a":"{}"}}"#, "x".repeat(length)));
    let cut = |length| jwt(&format!(r#"{{"a":"{}"#, "x".repeat(length)));
    let tested = request().require("a", Predicate::EndsWith("x".into()));
    for pair in [[long(5000), long(5001)], [long(70_000), long(70_001)], [cut(7), cut(8)]] {
        let [first, second] = pair.map(|token| refusal(token, &tested).to_string());
        assert_eq!(first, second);
    }
}

#[test]
fn a_request_binds_the_holder_unless_it_says_otherwise() {
    let read =
        |rest| Request::from_json(&format!(r#"{{"nonce":"n","audience":"a"{rest}}}"#)).unwrap();
    assert!(read("").holder_binding() && Request::untimed("n", "a").holder_binding());
    assert!(!read(r#","holder_binding":false"#).holder_binding());
    assert_eq!(read("").time(), None);
    for request in [read(""), read(r#","holder_binding":false"#)] {
        assert_eq!(Request::from_json(&request.to_json().unwrap()).unwrap(), request);
    }
}

#[test]
fn a_session_transcript_has_the_three_parts_of_one() {
    let validate = |cbor: &[u8]| request().with_session_transcript(cbor).validate();
    for cbor in [
        &b"\x83\xf6\xf6\x80"[..],
        b"\x83\xd8\x18\x41\0\xd8\x18\x41\0\xf6",
        b"\xd8\x18\x44\x83\xf6\xf6\x80",
    ] {
        validate(cbor).unwrap();
    }
    for cbor in
        [&b"\xf6"[..], b"\0", b"\x80", b"\x82\xf6\x80", b"\x83\x01\x02\x03", b"\x83\xf6\xf6\xf6"]
    {
        assert!(validate(cbor).unwrap_err().to_string().contains("expected an array"));
    }
}

#[test]
fn a_statement_far_larger_than_its_request_calls_for_is_refused_unless_allowed() {
    let within = |request: Request, class, limit| {
        let hashed = stating(Format::SdJwt, class, &request, &[Value::Null]).unwrap().hashed_bytes;
        CheckOptions::new().max_capacity(limit).require_within(hashed, &request).is_ok()
    };
    for asking in [request(), request().reveal(["a"; 8])] {
        assert_eq!([16384, 65536].map(|class| within(asking.clone(), class, None)), [true, false]);
        assert!(within(asking.with_capacity(65536), 65536, None));
    }
    assert_eq!([65536, 65535].map(|limit| within(request(), 65536, Some(limit))), [true, false]);
}
