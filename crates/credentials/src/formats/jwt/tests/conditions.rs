//! One of several conditions, and the type of an SD-JWT VC.

use super::selective::issue;
use super::*;
use crate::Predicate::*;

fn either() -> Request {
    request().require_that(Condition::any([
        Condition::new("age".into(), AtLeast(18.into())),
        Condition::new(["papers", "born"].into(), AtMost("2005-01-01".into())),
        Condition::any([
            Condition::new("roles".into(), Contains("guardian".into())).ignoring_case(),
            Condition::new(Path::from("ranks").index(1), StartsWith("capt".into())),
        ]),
    ]))
}

#[test]
fn any_hides_which_alternative_holds() {
    let tokens = [
        sd_jwt(r#"{"age":18.5,"papers":[],"roles":"x","ranks":{}}"#, &[]),
        issue(r#"{"age":17,"papers":{"_sd":[@]}}"#, r#"["salt","born","2004"]"#),
        issue(r#"{"age":{},"roles":[0,{"...":@}],"ranks":[]}"#, r#"["salt","Guardian"]"#),
        issue(
            r#"{"papers":{"born":"?"},"ranks":[{"...":"a"},{"...":@},"captain"]}"#,
            r#"["salt",0]"#,
        ),
    ];
    let cases = tokens.map(|token| Case::new(token, either()).holds());
    assert!(cases.iter().all(|own| own.header.to_bytes() == cases[0].header.to_bytes()));
    assert_eq!(Request::from_json(&either().to_json().unwrap()).unwrap(), either());
    let error = refusal(jwt(r#"{"age":17}"#), &either()).to_string();
    assert!(
        error.contains(
            r#"age >= 18 or papers.born <= "2005-01-01" or roles contains "guardian" in any case"#
        ),
        "{error}"
    );
}

#[test]
fn the_size_class_does_not_tell_which_alternative_or_element_holds() {
    let filler = "x".repeat(900);
    let class = |token: &str, request| Case::new(token, request).holds().header.class.0;
    let token = issue(r#"{"a":"short","_sd":[@]}"#, &format!(r#"["{filler}","b","short"]"#));
    let either = |texts: [&str; 2]| {
        let tests = ["a", "b"].into_iter().zip(texts);
        request().require_that(Condition::any(
            tests.map(|(name, text)| Condition::new(name.into(), Equal(text.into()))),
        ))
    };
    let needed = class(&token, either(["no", "short"]));
    assert_eq!(class(&token, either(["short", "no"])), needed);
    assert!(class(&token, request().require("a", Equal("short".into()))) < needed);

    let token = issue(r#"{"a":["one",{"...":@}]}"#, &format!(r#"["{filler}","two"]"#));
    let [one, two] =
        ["one", "two"].map(|text| class(&token, request().require("a", Contains(text.into()))));
    assert_eq!(one, two);

    let beside = jwt(&format!(r#"{{"a":["one","{filler}"]}}"#));
    assert_eq!(class(&beside, request().require("a", Contains("one".into()))), 2048);
}

#[test]
fn an_alternative_or_element_that_costs_too_much_is_no_obstacle() {
    let class = |token: &str, request| Case::new(token, request).holds().header.class.0;
    for length in [2100, 5000] {
        let token = jwt(&format!(r#"{{"a":["ok{}","ok"]}}"#, "x".repeat(length)));
        let asking = request().require(Path::from("a").any(), StartsWith("ok".into()));
        assert!(class(&token, asking) <= 8192);
    }
    let token =
        issue(&format!(r#"{{"a":[{{"...":@}}{}],"b":1}}"#, ",1".repeat(18)), r#"["salt",1]"#);
    let paths = [Path::from("a").index(18), "b".into()];
    let either = Condition::any(paths.map(|path| Condition::new(path, Equal(1.into()))));
    Case::new(token, request().require_that(either)).holds();
}

#[test]
fn one_alternative_must_hold() {
    let minor = Case::new(jwt(r#"{"age":18}"#), either()).holds().with_payload(r#"{"age":17}"#);
    for (flags, constraint) in [
        ([1, 0, 0, 0], "in order/sum"),
        ([0, 1, 0, 0], "is there"),
        ([0, 0, 1, 0], "is an element"),
        ([0, 0, 0, 1], "is there"),
        ([0, 0, 0, 0], "one alternative is chosen"),
        ([2, 0, 0, -1i64 as usize], "is chosen"),
    ] {
        minor.clone().choosing(&flags).fails(constraint);
    }
    let adult = Case::new(jwt(r#"{"age":18}"#), either());
    adult.with_number(input::ELEMENT_OFFSET, 0, 1).fails_only("idle read points nowhere");
    assert_eq!(
        request()
            .require_that(Condition::any([Condition::new("a".into(), IsOdd.into())]))
            .validate()
            .unwrap_err()
            .kind(),
        ErrorKind::Unsupported
    );
}

#[test]
fn a_list_of_excluded_countries_ignores_case() {
    let outside =
        || request().require("country", NotIn(vec!["RU".into(), "BY".into(), "KP".into()]));
    let honest = Case::new(jwt(r#"{"country":"DE"}"#), outside()).holds();
    honest.with_payload(r#"{"country":"kp"}"#).fails_only("differs");
}

#[test]
fn the_type_is_one_of_those_named() {
    let typed = || request().with_vct(["urn:eudi:pid:1", "urn:eudi:pid:de:1"]);
    let honest = Case::new(sd_jwt(r#"{"vct":"urn:eudi:pid:de:1"}"#, &[]), typed()).holds();
    assert_eq!(honest.statement().hashed_bytes, 512);
    honest.with_payload(r#"{"vct":"urn:eudi:ehic:1"}"#).fails_only("in the list");
    let disclosed =
        Case::new(issue(r#"{"_sd":[@]}"#, r#"["salt","vct","urn:eudi:pid:1"]"#), typed());
    assert_eq!(disclosed.holds().header.class.0, 4096);
    assert!(
        refusal(jwt(r#"{"vct":"urn:eudi:pid:1"}"#), &typed())
            .to_string()
            .contains("needs an SD-JWT")
    );
}
