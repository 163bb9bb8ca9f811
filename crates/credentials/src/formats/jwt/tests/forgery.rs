//! A prover who states what is true of one payload, and proves it from another.

use super::*;

fn claiming(payload: &str, request: Request) -> Case {
    Case::new(jwt(payload), request).holds()
}

#[test]
fn a_claim_is_read_only_at_its_path() {
    let honest = || Case::new(jwt(r#"{"role":"a"}"#), request().reveal("role"));
    for (payload, constraint) in [
        (r#"{"role":"a,b"}"#, "equals"),
        (r#"{"role":"b"}"#, "equals"),
        (r#"{"role":"a\"","b":"a"}"#, "equals"),
        (r#"{"role":["a"]}"#, "is a number"),
        (r#"{"inner":{"role":"a"}}"#, "is there"),
        (r#"{"list":["role","a"]}"#, "is there"),
        (r#"{"b":"role","c":"a"}"#, "is there"),
        (r#"{"note":"\",\"role\":\"a"}"#, "is there"),
        (r#"{"note":"\\","x\"role":"a"}"#, "is there"),
        (r#"{"roles":"a","my role":"a","rol":"a"}"#, "is there"),
        (r#"{"role":"a","role":"b"}"#, "occurs at most once"),
        (r#"{"role":"a","\u0072ole":"b"}"#, "occurs at most once"),
        (r#"[{"role":"a"}]"#, "the payload is an object"),
        (r#"{"role":"a""#, "closes what it opens"),
        (r#"{"role":"a"}""#, "ends outside a string"),
    ] {
        honest().with_payload(payload).fails(constraint);
    }
}

#[test]
fn a_nested_claim_is_read_only_under_its_parent() {
    let path = Path::from("a").index(1).key("b");
    let honest = || Case::new(jwt(r#"{"a":[0,{"b":true}]}"#), request().reveal(path.clone()));
    honest().with_payload(r#"{"a":[[1,{"b":false}],{"b":true}]}"#).holds();
    for payload in [
        r#"{"a":[{"b":true}]}"#,
        r#"{"a":[0,{},{"b":true}]}"#,
        r#"{"a":[[0,{"b":true}]]}"#,
        r#"{"a":[0],"c":[0,{"b":true}]}"#,
        r#"{"a":{"0":0,"1":{"b":true}}}"#,
    ] {
        honest().with_payload(payload).fails("is there");
    }
}

#[test]
fn a_literal_is_read_whole() {
    for (shown, signed, constraint) in [
        ("18", "180", "equals"),
        ("18", "18.5", "equals"),
        ("18", "\"18\"", "equals"),
        ("0", "false", "equals"),
        ("true", "1", "equals"),
        ("null", "\"\"", "equals"),
        ("1.5", "1.55", "literal ends"),
        ("1.5", "-1.5", "literal"),
    ] {
        let [shown, signed] = [shown, signed].map(|value| format!("{{\"n\":{value}}}"));
        claiming(&shown, request().reveal("n")).with_payload(&signed).fails(constraint);
    }
    let bounded =
        || Case::new(jwt(r#"{"n":18}"#), request().require("n", Predicate::AtLeast(18.into())));
    for (payload, constraint) in [
        ("17", "in order/sum"),
        ("-19", "in order/sum"),
        ("19e-5", "in order/sum"),
        ("17.5", "in order/sum"),
        ("\"19\"", "is no string"),
        ("1000000000000000000000000000000e-99", "number ends"),
    ] {
        bounded().with_payload(&format!("{{\"n\":{payload}}}")).fails(constraint);
    }
}

#[test]
fn a_revealed_container_has_nothing_else() {
    for (shown, signed) in [
        (r#"{"b":1}"#, r#"{"b":1,"c":2}"#),
        ("[1]", "[1,2]"),
        ("[]", "[1]"),
        ("[]", "{}"),
        ("{}", "0"),
    ] {
        let case = claiming(&format!("{{\"a\":{shown}}}"), request().reveal("a"));
        case.with_payload(&format!("{{\"a\":{signed}}}")).fails("has no other entry");
    }
}

#[test]
fn escapes_never_make_equal_strings_differ() {
    let differs = || {
        let token = jwt(&format!(r#"{{"a":"{}"}}"#, "x".repeat(798)));
        Case::new(token, request().require("a", Predicate::NotEqual("ö/😀".into())))
    };
    differs().holds();
    for spelling in ["ö/😀", r"\u00f6\/\ud83d\ude00", r"\u00F6\u002f😀"] {
        differs().with_payload(&format!("{{\"a\":\"{spelling}\"}}")).fails("differs");
    }
    differs().with_payload(r#"{"a":5}"#).fails("has the type");
    differs().with_payload(&format!("{{\"a\":\"{}\"}}", "x".repeat(799))).fails("string ends");

    let ends = request().require("a", Predicate::EndsWith("@a.example".into()));
    let case = claiming(r#"{"a":"me\u0040a.example"}"#, ends);
    case.with_payload(r#"{"a":"me@a.example\"@b.example"}"#).fails("ends with");
}

#[test]
fn an_expired_token_cannot_pass_for_one_without_expiry() {
    let timeless = || Case::new(jwt("{}"), request());
    for payload in [
        r#"{"exp":1700000001,"nbf":1700000000}"#,
        r#"{"exp":1700000000.5 ,"nbf":1699999999.5}"#,
        r#"{"exp":1.700000001E9,"nbf":17e8}"#,
        r#"{"a":{"exp":1},"b":"\"exp\":1","expiry":1}"#,
    ] {
        claiming(payload, request());
        timeless().with_payload(payload).holds();
    }
    for (payload, constraint) in [
        (r#"{"exp":1700000000}"#, "has not expired/sum"),
        (r#"{"\u0065xp":1}"#, "has not expired/sum"),
        (r#"{"exp":-1800000000}"#, "has not expired/sum"),
        (r#"{"exp":1800000000e-9}"#, "has not expired/sum"),
        (r#"{"exp":1800000000.0E-9}"#, "has not expired/sum"),
        (r#"{"exp":"1800000000"}"#, "is a number"),
        (r#"{"exp":1800000000,"exp":1}"#, "occurs at most once"),
        (r#"{"nbf":1700000001}"#, "has begun/sum"),
        (r#"{"nbf":1700000000.5}"#, "has begun/sum"),
    ] {
        refusal(jwt(payload), &request());
        timeless().with_payload(payload).fails(constraint);
    }
    timeless().with_payload(r#"{"exp":1}"#).run(|circuit, mut inputs| {
        circuit.wires("json/count").into_iter().for_each(|count| inputs.forge(count, |_| 0.into()));
        let failures = circuit.failures(inputs).unwrap();
        assert!(!failures.is_empty() && failures.iter().all(|failure| failure.is("json/count")));
    });
}

#[test]
fn a_withheld_birth_year_passes_no_age_check() {
    let adult = || request().require("birthdate", Predicate::AtMost("2008-06-01".into()));
    let withheld = r#"{"birthdate":"0000-10-31"}"#;
    assert_eq!(refusal(jwt(withheld), &adult()).kind(), ErrorKind::RequestNotMet);
    claiming(r#"{"birthdate":"1990-10-31"}"#, adult())
        .with_payload(withheld)
        .fails("not withheld/sum");
}

#[test]
fn only_the_payload_is_parsed() {
    let honest = || Case::new(jwt(r#"{"a":1}"#), request().reveal("a"));
    let (claim, empty) = (base64(r#"{"a":1}  "#), base64("{} "));
    honest().with_signed(&format!("{claim}.{empty}")).fails("is there");
    honest().with_signed(&claim).fails("one dot");
    honest().with_signed(&format!("{empty}.abc.{claim}")).fails("one dot");
    honest().with_signed(&format!("a b.{claim}")).fails("base64/character");
}

#[test]
fn a_claim_past_the_signed_length_is_not_read() {
    let honest = claiming(r#"{"b":0,"a":1}"#, request().reveal("a"));
    honest.run(|circuit, mut inputs| {
        inputs.forge(circuit.wires("signed/message/length")[0], |length| length - F::from(8));
        assert!(circuit.failures(inputs).unwrap().iter().any(|f| f.is("zero past the end")));
    });
}

#[test]
fn contains_takes_only_an_element_of_its_array() {
    let wanted = || request().require("roles", Predicate::Contains("admin".into()));
    claiming(r#"{"roles":[{"admin":[]},"\u0061dmin"]}"#, wanted());
    for payload in [
        r#"{"roles":[],"other":["admin"]}"#,
        r#"{"roles":[["admin"]]}"#,
        r#"{"roles":[{"admin":0}]}"#,
        r#"{"roles":{"x":"admin"}}"#,
        r#"{"roles":["\"admin"]}"#,
    ] {
        let forged = Case::new(jwt(r#"{"roles":["admin"]}"#), wanted()).with_payload(payload);
        let offset = offset_of("\"admin\"", payload);
        forged.with_number(input::ELEMENT_OFFSET, 0, offset).fails("is an element");
    }
    let honest = || Case::new(jwt(r#"{"roles":["admin"]}"#), wanted());
    honest().with_number(input::ELEMENT_OFFSET, 0, 380).fails("is an element");
    honest().with_number(input::ELEMENT_OFFSET, 0, 1 << 19).fails("select/first word");
}

#[test]
fn another_letter_case_is_not_another_country() {
    let other = |name| request().require(name, Predicate::NotEqual("DE".into()));
    let token = r#"{"country":"de","name":"de"}"#;
    claiming(token, other("name"));
    assert_eq!(refusal(jwt(token), &other("country")).kind(), ErrorKind::RequestNotMet);
    claiming(r#"{"country":"FR"}"#, other("country")).with_payload(token).fails_only("differs");
}
