//! The search for under-constrained values, on whole tokens. `docs/arguments/testing.md` describes it.

use heirloom_probe::Depth;

use super::holder::{confirmation, did};
use super::*;
use crate::Predicate::*;

const CLAIMS: &str = r#""a":"\u00f6","n":-1.2e1,"k":7,"b":true,"d":"2001-02-03","t":"2001-02-03T04:05:06.7+08:09","l":[null,{"x":1.5}]"#;

fn payload(members: &str, holder: Option<&Party>) -> String {
    let key = holder.map_or(String::new(), |holder| format!(",{}", confirmation(holder)));
    format!(r#"{{{members},"exp":1800000000{key}}}"#)
}

/// A member, an element that is searched for, one that is revealed, a decoy and an idle slot.
fn selective(holder: Option<&Party>) -> (String, Request) {
    let (first, second) = (r#"["salt","DE"]"#, r#"["pepper",1]"#);
    let stand_ins = [first, second].map(|own| format!(r#"{{"...":{}}}"#, digest(own)));
    let array = format!(r#"["salt","l",[{{"...":"decoy"}},{}]]"#, stand_ins.join(","));
    let members = format!(r#""_sd":[{}],"_sd_alg":"sha-256","v":0"#, digest(&array));
    let request = request().require("l", Contains("DE".into())).reveal(Path::from("l").index(1));
    (sd_jwt(&payload(&members, holder), &[&array, first, second]), request.reveal("v"))
}

#[test]
fn no_predicate_on_a_jwt_leaves_a_value_to_the_prover() {
    let request = (request().reveal("a").reveal("l"))
        .require("n", Below(0.into()))
        .require("n", NotEqual(1.into()))
        .require("k", IsOdd)
        .require("b", In(vec![true.into()]))
        .require("a", NotEqual("x".into()))
        .require("a", EndsWith("ö".into()))
        .require("d", AtLeast("2000-01-01".into()))
        .require("t", AtMost("2002-01-01T00:00:00Z".into()))
        .require("a", NotIn(vec!["x".into(), "y".into()]))
        .require_that(Condition::new("d".into(), StartsWith("2001".into())).ignoring_case())
        .require(Path::from("l").any().key("x"), Above(1.into()))
        .require_that(Condition::any([
            Condition::new("absent".into(), Below("2000-01-01".into())),
            Condition::new("k".into(), Equal(7.into())),
            Condition::new("l".into(), Contains("absent".into())),
        ]))
        .require("l", Contains(Value::Null));
    let token = jwt(&payload(&format!(r#"{CLAIMS},"nbf":1.5"#), None));
    Whole::new(token, request, &Party::p256(1), None)
        .search("JWT, every predicate", &[LOOSE_TESTS, IDLE_TESTS].concat());
}

#[test]
fn no_suite_leaves_a_value_of_a_token_to_the_prover() {
    let is_full = Depth::from_environment() == Depth::Full;
    for (suite, issuer, holder) in
        Party::every_suite().iter().take(if is_full { usize::MAX } else { 1 })
    {
        let (token, asking) = selective(holder.as_ref());
        Whole::new(token, asking, issuer, holder.as_ref()).search(&format!("SD-JWT, {suite}"), &[]);
        if is_full {
            let token = jwt(&payload(r#""a":1"#, holder.as_ref()));
            Whole::new(token, request().reveal("a"), issuer, holder.as_ref())
                .search(&format!("JWT, {suite}"), &[]);
        }
    }
}

#[test]
fn no_other_place_of_a_key_leaves_a_value_to_the_prover() {
    let (issuer, holder) = (Party::p256(1), Party::p256(2));
    let nonce = format!(r#"{{"aud":"a","nonce":"{}"}}"#, id_token_nonce(&holder.key()).unwrap());
    Whole::new(
        jwt(&nonce),
        request().require("aud", Predicate::Equal("a".into())),
        &issuer,
        Some(&holder),
    )
    .search("JWT, nonce", &[]);
    Whole::new(jwt(&did(&holder)), request(), &issuer, Some(&holder)).search("JWT, did:jwk", &[]);
}
