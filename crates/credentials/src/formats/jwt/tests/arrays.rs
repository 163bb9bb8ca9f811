//! Indices and whole arrays among decoys, and `null` for some element.

use super::selective::{anchored, issue};
use super::*;
use crate::Predicate::*;

const DE: &str = r#"["salt", "DE"]"#;
const FR: &str = r#"["pepper", "FR"]"#;

fn at(index: u16) -> Request {
    request().reveal(Path::from("l").index(index))
}

/// `#` is a decoy, and `@` and `%` stand in for the two disclosures.
fn payload(elements: &str) -> String {
    let stand_in = |disclosure: &str| format!(r#"{{"...":{}}}"#, digest(disclosure));
    let element = |(position, own)| match own {
        "#" => stand_in(&format!("decoy {position}")),
        "@" => stand_in(DE),
        "%" => stand_in(FR),
        plain => plain.to_owned(),
    };
    format!(
        r#"{{"l":[{}]}}"#,
        Vec::from_iter(elements.split(' ').enumerate().map(element)).join(",")
    )
}

fn token(elements: &str) -> String {
    let used = [("@", DE), ("%", FR)].into_iter().filter(|own| elements.contains(own.0));
    sd_jwt(&payload(elements), &Vec::from_iter(used.map(|own| own.1)))
}

#[test]
fn decoys_are_not_counted_wherever_they_are() {
    for elements in ["@ 1 %", "# @ 1 %", "@ # # 1 # % #", "# # # # # # # # @ 1 % #"] {
        let whole = Case::new(token(elements), request().reveal("l")).holds();
        assert_eq!(whole.revealed(), [r#"["DE", 1, "FR"]"#]);
        for (index, value) in (0..).zip([r#""DE""#, "1", r#""FR""#]) {
            assert_eq!(Case::new(token(elements), at(index)).holds().revealed(), [value]);
        }
        assert_eq!(refusal(token(elements), &at(3)).kind(), ErrorKind::RequestNotMet);
    }
    assert_eq!(Case::new(token("# #"), request().reveal("l")).holds().revealed(), ["[]"]);
    let long = |first| token(&format!("{first} {}7", "0 ".repeat(17)));
    assert_eq!(Case::new(long("#"), at(17)).holds().revealed(), ["7"]);
    assert_eq!(refusal(long("@"), &at(18)).kind(), ErrorKind::Unsupported);
}

#[test]
fn a_written_element_is_never_skipped_and_a_decoy_never_counted() {
    let second = Case::new(token("0 1"), at(1)).holds();
    second.clone().with_payload(&payload("# 1")).fails_only("only stand-ins are skipped");
    second
        .with_payload(&payload("0 0 1"))
        .with_number(input::SKIPPED, 1, 1)
        .fails_only("only stand-ins are skipped");

    let whole = Case::new(token("0 # 1"), request().reveal("l")).holds();
    whole.clone().with_payload(&payload("0 2 1")).fails("only stand-ins are skipped");
    whole.clone().with_payload(&payload("0 # 1 2")).fails_only("has no other entry");
    whole
        .with_payload(&payload(r#"0 {"...":0,"a":2} 1"#))
        .fails_only("stand-in has no other member");

    let plain = Case::new(jwt(&payload("0 1")), at(1)).holds();
    plain.with_payload(&payload("# 1")).fails_only("no earlier element is withheld");
    assert_eq!(refusal(jwt(&payload("# 1")), &at(1)).kind(), ErrorKind::Unsupported);
}

#[test]
fn one_disclosure_is_not_two_elements() {
    let mut twice = Case::new(token("@ %"), request().reveal("l")).holds();
    let own = twice.witness.messages[input::DISCLOSURE]
        .iter()
        .position(|it| **it == base64(DE).as_bytes())
        .unwrap();
    let offset = twice.witness.numbers[input::DIGEST_OFFSET][own];
    twice = twice.with_message(input::DISCLOSURE, 1 - own, base64(DE).as_bytes());
    twice = twice.with_number(input::DIGEST_OFFSET, 1 - own, offset).with_number(
        input::SKIPPED,
        1,
        -1i64 as usize,
    );
    let twice = twice.claiming(request().reveal("l"), &[Value::Array(vec!["DE".into(); 2])]);
    twice.fails("skipped/sum");
    assert!(!twice.failures().iter().any(|own| own.is("only stand-ins are skipped")));
}

#[test]
fn null_finds_a_member_of_some_element_through_disclosures() {
    let code = r#"["salt","code","B"]"#;
    let element = format!(r#"["salt",{{"_sd":[{}],"codes":[[0],[1,2]]}}]"#, digest(code));
    let payload = format!(r#"{{"l":[{{"code":"A"}},3,{{"...":{}}}]}}"#, digest(&element));
    let (token, some) = (sd_jwt(&payload, &[&element, code]), || Path::from("l").any());
    // The indices make places that start at the same bytes as those under null.
    let asking = (request().require(some().key("code"), Equal("B".into())))
        .require(some().key("code"), NotEqual("B".into()))
        .require(some().key("codes").any(), Contains(2.into()))
        .require(some(), Above(2.into()))
        .require(Path::from("l").index(2).key("codes").index(1), Contains(1.into()))
        .reveal(Path::from("l").index(2).key("code"));
    Case::new(&token, asking).holds();
    let error = |path| refusal(&token, &request().require(path, Equal("C".into())));
    assert_eq!(error(some().key("code")).kind(), ErrorKind::RequestNotMet);
    let after_null = request().require(some().key("codes").index(0), Contains(0.into()));
    assert!(refusal(&token, &after_null).to_string().contains("no index can follow null"));
}

#[test]
fn null_takes_nothing_from_another_depth_or_array() {
    let wanted = || request().require(Path::from("l").any().key("code"), Equal("B".into()));
    for payload in [
        r#"{"l":[{"a":{"code":"B"}}]}"#,
        r#"{"l":[{"other":"B"}]}"#,
        r#"{"l":[[{"code":"B"}]]}"#,
        r#"{"l":[],"m":[{"code":"B"}]}"#,
        r#"{"l":{"a":{"code":"B"}}}"#,
    ] {
        let forged = Case::new(jwt(r#"{"l":[{"code":"B"}]}"#), wanted()).with_payload(payload);
        forged
            .with_number(input::ELEMENT_OFFSET, 0, offset_of("\"B\"", payload))
            .fails_only("is an element");
    }
    let code = r#"["salt","code","B"]"#;
    let honest = || Case::new(issue(r#"{"l":[{"_sd":[@]}]}"#, code), wanted()).holds();
    anchored(honest(), code, r#"{"l":[{}],"m":[{"_sd":[@]}]}"#)
        .fails_only("digest is at its place");
}
