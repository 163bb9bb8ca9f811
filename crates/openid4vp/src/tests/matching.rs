//! What a wallet chooses.

use ErrorKind::{RequestNotMet, Unreadable, Unsupported};

use super::*;

/// A line for each presentation, with its query and its claims.
fn chosen(
    query: Json,
    held: &[Credential],
    options: &RespondOptions,
) -> Result<Vec<String>, Error> {
    let request = AuthorizationRequest::parse(asking(query).to_string().as_bytes())?;
    let pending = begin_response(&request, held, trust(), options)?;
    let line = |(id, own): (&str, &heirloom_credentials::PendingPresentation)| {
        let claims = Vec::from_iter(own.disclosure().claims.iter().map(ToString::to_string));
        format!("{id}: {}", claims.join(", "))
    };
    Ok(pending.presentations().map(line).collect())
}

fn claims(claims: Json, held: Json) -> Result<Vec<String>, Error> {
    chosen(json!([jwt_query("q", "t", json!({"claims": claims}))]), &[token("t", held)], &wallet())
}

#[test]
fn the_first_credential_of_the_format_and_type_that_has_the_values_is_taken() {
    let held = [
        licence(),
        token("other", json!({"n": 1})),
        token("t", json!({"n": "1"})),
        token("t", json!({"n": 2})),
        token("t", json!({"n": 1})),
    ];
    let query = jwt_query("q", "t", json!({"claims": [{"path": ["n"], "values": [1, 2]}]}));
    assert_eq!(chosen(json!([query]), &held, &wallet()).unwrap(), ["q: n = 2"]);
    let all = with(query, json!({"multiple": true}));
    assert_eq!(chosen(json!([all]), &held, &wallet()).unwrap(), ["q: n = 2", "q: n = 1"]);
    assert_fails(
        chosen(json!([all]), &held[..3], &wallet()),
        RequestNotMet,
        "none of the query's values",
    );
}

#[test]
fn null_selects_every_element_and_drops_those_without_the_key_or_the_value() {
    let held = json!({"degrees": [{"type": "BSc"}, {}, {"type": "MSc"}], "mixed": [{"a": 1}, 2], "none": []});
    let path = json!(["degrees", null, "type"]);
    assert_eq!(
        claims(json!([{"path": path}]), held.clone()).unwrap(),
        [r#"q: degrees[0].type = "BSc", degrees[2].type = "MSc""#]
    );
    assert_eq!(
        claims(json!([{"path": path, "values": ["MSc"]}]), held.clone()).unwrap(),
        [r#"q: degrees[2].type = "MSc""#]
    );
    assert_fails(
        claims(json!([{"path": ["mixed", null, "a"]}]), held.clone()),
        RequestNotMet,
        "another type",
    );
    assert_fails(claims(json!([{"path": ["none", null]}]), held), RequestNotMet, "no claim");
}

#[test]
fn only_the_first_set_of_claims_that_is_there_is_disclosed() {
    let claims = ["a", "b", "c"].map(|name| json!({"id": name, "path": [name]}));
    let query = json!([jwt_query(
        "q",
        "t",
        json!({"claims": claims, "claim_sets": [["a", "b"], ["c"], ["a"]]})
    )]);
    for (held, shown) in [
        (json!({"a": 1, "b": 2, "c": 3}), "q: a = 1, b = 2"),
        (json!({"a": 1, "c": 3}), "q: c = 3"),
        (json!({"a": 1}), "q: a = 1"),
    ] {
        assert_eq!(chosen(query.clone(), &[token("t", held)], &wallet()).unwrap(), [shown]);
    }
    assert_fails(
        chosen(query, &[token("t", json!({"b": 2}))], &wallet()),
        RequestNotMet,
        "no claim a",
    );
}

#[test]
fn a_set_gets_its_first_possible_option_and_an_optional_one_only_if_included() {
    let mut credentials =
        Vec::from(["a", "b", "c", "d"].map(|name| jwt_query(name, name, json!({}))));
    credentials.push(with(mdoc_query("plain"), json!({"format": "mso_mdoc"})));
    let sets = json!([{"options": [["plain"], ["a", "b"], ["c"]]}, {"options": [["d"]], "required": false}]);
    let query = json!({"credentials": credentials, "credential_sets": sets});
    let ids = |names: &[&str], options: RespondOptions| {
        let held = Vec::from_iter(names.iter().map(|own| token(own, json!({}))));
        chosen(query.clone(), &held, &options).map(|all| all.concat().replace(": ", ""))
    };
    assert_eq!(ids(&["a", "b", "c", "d"], wallet()).unwrap(), "ab");
    assert_eq!(ids(&["a", "c", "d"], wallet()).unwrap(), "c");
    assert_eq!(ids(&["a", "b", "c", "d"], wallet().include("c").include("d")).unwrap(), "cd");
    assert_fails(ids(&["a", "d"], wallet()), RequestNotMet, r#"the query "b""#);
    assert_fails(ids(&["c"], wallet().include("d")), RequestNotMet, r#"the query "d""#);
}

#[test]
fn a_condition_in_the_parameters_chooses_too_and_stays_hidden() {
    let adult = json!({"require": [{"path": ["age"], "op": ">=", "value": 18}]});
    let query = with_params(jwt_query("q", "t", json!({"claims": [{"path": ["n"]}]})), adult);
    let held = [token("t", json!({"n": 1, "age": 17})), token("t", json!({"n": 2, "age": 18}))];
    assert_eq!(chosen(json!([query]), &held, &wallet()).unwrap(), ["q: n = 2"]);
}

#[test]
fn another_format_system_or_version_is_declined_by_name() {
    let mut longfellow = mdoc_query("q");
    longfellow["meta"]["zk_system_type"][0]["system"] = json!("longfellow-libzk-v1");
    for (query, name) in [
        (with(mdoc_query("q"), json!({"format": "mso_mdoc"})), r#"the format "mso_mdoc""#),
        (longfellow, "longfellow-libzk-v1"),
        (with_params(mdoc_query("q"), json!({"circuit_version": 9})), "circuit_version 9"),
    ] {
        assert_fails(chosen(json!([query]), &[licence()], &wallet()), Unsupported, name);
    }
}

#[test]
fn a_malformed_query_is_refused_with_its_cause() {
    let claim = |claim: Json| json!([jwt_query("q", "t", json!({"claims": [claim]}))]);
    let unbound = with(mdoc_query("q"), json!({"require_cryptographic_holder_binding": true}));
    for (query, cause) in [
        (json!([]), "no credential"),
        (json!([mdoc_query("q"), mdoc_query("q")]), "repeated"),
        (json!([mdoc_query("a b")]), "letters, digits"),
        (
            json!({"credentials": [mdoc_query("q")], "credential_sets": [{"options": [["r"]]}]}),
            "unknown id",
        ),
        (
            json!({"credentials": [mdoc_query("q")], "credential_sets": [{"options": [[]]}]}),
            "empty list",
        ),
        (json!([with(mdoc_query("q"), json!({"claim_sets": [["a"]]}))]), "needs an `id`"),
        (
            json!([with(mdoc_query("q"), json!({"claims": [{"path": [ISO]}]}))]),
            "[namespace, element]",
        ),
        (claim(json!({"path": ["a"], "values": []})), "`values`"),
        (claim(json!({"path": ["a"], "values": [1.5]})), "`values`"),
        (claim(json!({"path": ["a", -1]})), "a path is"),
        (json!([with_params(mdoc_query("q"), json!({"not_revokd": true}))]), "no parameter"),
        (json!([with_params(mdoc_query("q"), json!({"nonce": "n"}))]), "no parameter"),
        (json!([with_params(mdoc_query("q"), json!({"not_revoked": null}))]), "null"),
        (json!([with_params(unbound, json!({"holder_binding": false}))]), "contradicts"),
    ] {
        assert_fails(chosen(query, &[licence()], &wallet()), Unreadable, cause);
    }
}

#[test]
fn an_answer_that_is_not_the_preferred_one_says_what_that_implies() {
    let claims =
        json!([{"id": "old", "path": ["old"], "values": [true]}, {"id": "n", "path": ["n"]}]);
    let senior = with_params(
        jwt_query("senior", "t", json!({})),
        json!({"require": [{"path": ["n"], "op": ">", "value": 64}]}),
    );
    let credentials =
        [senior, jwt_query("q", "t", json!({"claims": claims, "claim_sets": [["old"], ["n"]]}))];
    let request = parsed(&asking(
        json!({"credentials": credentials, "credential_sets": [{"options": [["senior"], ["q"]]}]}),
    ));
    let pending =
        begin_response(&request, &token("t", json!({"old": false, "n": 1})), trust(), &wallet())
            .unwrap();
    let [set, claim] = pending.implications() else { unreachable!() };
    assert!(set.contains("n > 64") && claim.contains("values at old"), "{set}; {claim}");
}

#[test]
fn nothing_is_presented_twice_or_where_another_set_has_met_the_need() {
    let credentials = ["a", "b"].map(|name| jwt_query(name, "t", json!({"multiple": true})));
    let sets = json!([{"options": [["a"], ["b"]]}, {"options": [["b", "b"]]}]);
    let held = [token("t", json!({})), token("t", json!({}))];
    assert_eq!(
        chosen(json!({"credentials": credentials, "credential_sets": sets}), &held, &wallet())
            .unwrap(),
        ["b: "]
    );
    let many = json!({"all": vec![json!({"a": 1}); 65]});
    assert_fails(
        claims(json!([{"path": ["all", null, "a"]}]), many),
        ErrorKind::OverLimit,
        "a path selects",
    );
}
