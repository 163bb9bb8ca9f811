//! Disclosures: where their digests must be, and what stays hidden.

use super::*;

const ADULT: &str = r#"["salt", "adult", true]"#;
const DE: &str = r#"["salt", "DE"]"#;

/// Keeps the first slot's disclosure and place, and anchors it at its digest in `payload`.
pub(super) fn anchored(case: Case, disclosure: &str, payload: &str) -> Case {
    let payload = payload.replace('@', &digest(disclosure));
    let mut case = case.with_payload(&payload);
    *case.witness.messages.get_mut(input::DISCLOSURE).unwrap()[0] = base64(disclosure).into();
    case.with_number(input::DIGEST_OFFSET, 0, offset_of(&digest(disclosure), &payload))
}

pub(super) fn issue(payload: &str, disclosure: &str) -> String {
    sd_jwt(&payload.replace('@', &digest(disclosure)), &[disclosure])
}

#[test]
fn nested_and_recursive_disclosures_are_followed() {
    let (town, fr) = (r#"["s1","town","K\u00f6ln"]"#, r#"["s2", {"code": "FR"}]"#);
    let address = format!(
        r#"["s3", "address", {{"_sd": [{}, {}], "zip": 1, "lands": ["IT", {{"...": {}}}, {{"...": {}}}]}}]"#,
        digest("decoy"),
        digest(town),
        digest(DE),
        digest(fr)
    );
    let token = sd_jwt(
        &format!(r#"{{"_sd":[{}],"_sd_alg":"sha-256"}}"#, digest(&address)),
        &[DE, town, &address, fr],
    );
    let lands = Path::from(["address", "lands"]);
    let parts = request()
        .reveal(["address", "town"])
        .reveal(lands.clone().index(2).key("code"))
        .require(lands.clone(), Predicate::Contains("DE".into()))
        .require(lands, Predicate::Contains("IT".into()));
    assert_eq!(Case::new(&token, parts).holds().revealed(), [r#""Köln""#, r#""FR""#]);
    assert_eq!(
        Case::new(token + "a.key-binding.jwt", request().reveal("address")).holds().revealed(),
        [r#"{"lands": ["IT", "DE", {"code": "FR"}], "town": "Köln", "zip": 1}"#]
    );
}

#[test]
fn a_members_digest_must_be_in_its_parents_list() {
    let honest = || Case::new(issue(r#"{"_sd":[@]}"#, ADULT), request().reveal("adult"));
    anchored(honest(), ADULT, r#"{"a":0,"_sd":["x",@]}"#).holds();
    for payload in [
        r#"{"child":{"_sd":[@]}}"#,
        r#"{"_sd":[],"name":@}"#,
        r#"{"_sd":[[@]]}"#,
        r#"{"_sd":{"a":@}}"#,
        r#"{"list":[{"...":@}]}"#,
    ] {
        anchored(honest(), ADULT, payload).fails("digest is at its place");
    }
    anchored(honest(), ADULT, r#"{"_sd":[@],"adult":false}"#).fails("occurs at most once");
    anchored(honest(), ADULT, r#"{"_sd":[@],"_sd_alg":"sha-512"}"#).fails("digest algorithm");
    anchored(honest(), r#"["salt","child",true]"#, r#"{"_sd":[@]}"#).fails("is there");
    anchored(honest(), r#"["adult",true]"#, r#"{"_sd":[@]}"#).fails("is there");
    anchored(honest(), r#"["salt","adult",true,0]"#, r#"{"_sd":[@]}"#)
        .fails("a salt, a key if needed, and a value");
    honest().with_payload(&format!(r#"{{"_sd":[{}]}}"#, digest(DE))).fails("slot/digest");
    honest().with_number(input::PLACE, 0, 0).fails("is there");
}

#[test]
fn a_disclosure_cannot_vouch_for_itself_or_a_sibling() {
    let carrier = format!(r#"["salt","note",{{"_sd":[{}]}}]"#, digest(ADULT));
    let both = format!(r#"{{"_sd":[{},{}]}}"#, digest(&carrier), digest(ADULT));
    let request = request().reveal("adult").reveal(["note", "n"]);
    let twin = r#"["salt","note",{"n":1,"filler":"0123456789012345678901234567890123456789"}]"#;
    let token = sd_jwt(&both.replace(&digest(&carrier), &digest(twin)), &[twin, ADULT]);
    let forged = anchored(Case::new(&token, request).holds(), &carrier, r#"{"_sd":[@]}"#);
    let within_carrier = 9 * 48 + carrier.find(&digest(ADULT)).unwrap();
    let forged = forged.with_number(input::DIGEST_OFFSET, 1, within_carrier);
    forged.fails("digest is at its place");
    assert!(!forged.failures().iter().any(|failure| failure.is("slot/digest")));
}

#[test]
fn a_digest_is_at_its_elements_index() {
    let (second, decoy) = (|| request().reveal(Path::from("l").index(1)), digest("decoy"));
    let payload = format!(r#"{{"l":[{{"...":{decoy}}},{{"...":@}}]}}"#);
    let honest = || Case::new(issue(r#"{"l":["FR",{"...":@}]}"#, DE), second());
    assert_eq!(honest().holds().revealed(), [r#""DE""#]);
    assert_eq!(refusal(issue(&payload, DE), &second()).kind(), ErrorKind::RequestNotMet);
    for payload in [r#"{"l":[{"...":@},"FR"]}"#, r#"{"l":[0,@]}"#, r#"{"l":[0,0,{"...":@}]}"#] {
        anchored(honest(), DE, payload).fails("digest is at its place");
    }
    anchored(honest(), r#"["salt","DE",false]"#, &payload)
        .fails("a salt, a key if needed, and a value");

    let empty = Case::new(sd_jwt(r#"{"l":[0,{}]}"#, &[]), second()).holds();
    empty.with_payload(&payload.replace('@', &decoy)).fails("has no other entry");
}

#[test]
fn what_is_public_does_not_tell_how_a_claim_was_issued() {
    let tokens = [
        issue(r#"{"_sd":[@],"exp":1800000000}"#, ADULT),
        sd_jwt(r#"{ "name": "Erika", "\u0061dult" : true, "nbf": 1 }"#, &[]),
    ];
    let [first, second] = tokens.map(|token| Case::new(&token, request().reveal("adult")).holds());
    assert_eq!(first.header.to_bytes(), second.header.to_bytes());
}

#[test]
fn an_object_with_other_members_stands_in_for_nothing() {
    let (named, bare) = (r#"["salt",{"name":"admin"}]"#, r#"["salt","admin"]"#);
    let first = Path::from("roles").index(0).key("name");
    let by_index = request().require(first, Predicate::Equal("admin".into()));
    let by_search = request().require("roles", Predicate::Contains("admin".into()));
    for (disclosure, request) in [(named, by_index), (bare, by_search)] {
        let honest = || Case::new(issue(r#"{"roles":[{"...":@}]}"#, disclosure), request.clone());
        let spaced = r#"{"roles":[ { "\u002e.." : @ } ,{"a":{"...":0,"b":1},"c":2},{"...":""}]}"#;
        anchored(honest(), disclosure, spaced).holds();
        for payload in [
            r#"{"roles":[{"name":"user","...":@}]}"#,
            r#"{"roles":[{"...":@,"name":"user"}]}"#,
            r#"{"roles":[{"a":{},"...":@,"b":[]}]}"#,
        ] {
            let failures = anchored(honest(), disclosure, payload).failures();
            let is_it = failures.iter().all(|failure| failure.is("stand-in has no other member"));
            assert!(is_it && !failures.is_empty(), "{payload}: {failures:?}");
        }
    }
}

#[test]
fn a_false_stand_in_is_an_ordinary_element() {
    let token = issue(r#"{"l":[{"name":"user","...":0},{"...":@},"FR"]}"#, DE);
    let contains = |land: &str| request().require("l", Predicate::Contains(land.into()));
    let plain =
        contains("FR").require(Path::from("l").any().key("name"), Predicate::Equal("user".into()));
    Case::new(&token, plain).holds();
    assert!(
        refusal(&token, &request().reveal(Path::from("l").index(1)))
            .to_string()
            .contains("beside other members")
    );
    assert!(refusal(&token, &contains("DE")).to_string().contains("beside other members"));
}

#[test]
fn digests_are_not_revealed_as_values_of_a_plain_jwt() {
    let token = issue(r#"{"l":[{"...":@}],"o":{"_sd":[]}}"#, DE);
    let cut = token.split('~').next().unwrap();
    for path in [Path::from("l"), "o".into(), ["o", "_sd"].into()] {
        assert!(refusal(cut, &request().reveal(path)).to_string().contains("are not claims"));
    }
    let (request, stand_in) = (request().reveal("l"), [("...".to_owned(), "digest".into())]);
    let revealed = vec![Value::Array(vec![Value::Object(stand_in.into())])];
    let error = stating(Format::Jwt, 512, &request, &revealed).err().unwrap();
    assert!(error.to_string().contains("are not claims"), "{error}");
}

#[test]
fn a_request_for_a_plain_jwt_takes_no_disclosure() {
    let token = issue(r#"{"_sd":[@]}"#, ADULT);
    let any = request().reveal("adult");
    let [plain, selective] =
        [Format::Jwt, Format::UntypedSdJwt].map(|it| any.clone().with_format(it));
    assert_eq!(refusal(&token, &plain).kind(), ErrorKind::RequestNotMet);
    let header = Case::new(&token, selective.clone()).header;
    let error = crate::statement::Statement::new(&issuer(), &plain, header).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::ProofRejected);
    assert!(error.to_string().contains("asks for the format JWT"), "{error}");
    assert!(any != plain && any != selective && plain != selective);
}

#[test]
fn an_object_whose_members_are_disclosed_is_no_empty_array() {
    let (a, b) = (r#"["salt","a",1]"#, r#"["salt","b",2]"#);
    let payload = format!(r#"{{"o":{{"_sd":[{},{}],"c":true}}}}"#, digest(a), digest(b));
    let is = |number: i64| Predicate::Equal(number.into());
    let tests = request().require(["o", "a"], is(1)).require(["o", "b"], is(2));
    let honest = Case::new(sd_jwt(&payload, &[a, b]), tests.clone()).holds();
    // Revealing an array adds two places for its stand-ins, before those of the members.
    let places = honest.witness.numbers[input::PLACE].clone();
    let forged = honest.claiming(tests.reveal("o"), &[Value::Array(vec![])]);
    let forged = (0..2).fold(forged, |it, at| it.with_number(input::PLACE, at, places[at] + 2));
    forged.fails_only("has no other entry");
}

#[test]
fn a_digest_or_a_disclosed_name_that_is_repeated_anywhere_is_refused() {
    let nested = format!(r#"["salt","o",{{"_sd":[{}]}}]"#, digest("decoy"));
    for (payload, disclosure, words) in [
        (r#"{"_sd":[@,@]}"#, ADULT, "a digest is repeated"),
        (r#"{"_sd":[@,%,%]}"#, ADULT, "a digest is repeated"),
        (r#"{"_sd":[@,%],"l":[[{"...":%}]]}"#, ADULT, "a digest is repeated"),
        (r#"{"_sd":[@,%]}"#, &nested, "a digest is repeated"),
        (r#"{"_sd":[@],"adult":false}"#, ADULT, "repeats the name"),
    ] {
        let error = refusal(issue(&payload.replace('%', &digest("decoy")), disclosure), &request());
        assert_eq!(error.kind(), ErrorKind::SignatureRejected, "{payload}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn dates_in_disclosures_count() {
    let dated = |name, time: u64| issue(r#"{"_sd":[@]}"#, &format!(r#"["salt","{name}",{time}]"#));
    assert!(refusal(dated("exp", NOW), &request()).to_string().contains("has expired"));
    assert!(refusal(dated("nbf", NOW + 1), &request()).to_string().contains("not yet valid"));
    Case::new(dated("exp", NOW + 1), request()).holds();
    Case::new(dated("nbf", NOW), request()).holds();
}

#[test]
fn an_untyped_token_meets_only_a_request_that_names_its_format() {
    let token = issue(r#"{"_sd":[@]}"#, ADULT);
    let credential = Credential::parse(token.as_bytes()).unwrap();
    let error = credential.answer(&issuer(), &request()).err().unwrap();
    assert!(error.to_string().contains("must name the format untyped-sd-jwt"), "{error}");
    let header = Case::new(&token, request().with_format(Format::UntypedSdJwt)).header;
    let error = crate::statement::Statement::new(&issuer(), &request(), header).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::ProofRejected);
}
