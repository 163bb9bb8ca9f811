//! What decides a circuit, and what does not.

use heirloom_circuits::HashFunction;
use heirloom_core::Algorithm;

use crate::Predicate::*;
use crate::header::Header;
use crate::holder::{Holder, KeyType};
use crate::statement::Statement;
use crate::testing::*;
use crate::*;

const PATHS: [(Format, [&str; 2]); 4] = [
    (Format::Jwt, ["address", "town"]),
    (Format::SdJwt, ["address", "town"]),
    (Format::Mdoc, ["org.iso.18013.5.1", "town"]),
    (Format::X509, ["subject", "L"]),
];

#[test]
fn no_value_operand_time_or_key_is_in_a_shape() {
    for (format, path) in PATHS {
        let statement = |seed: u8, word: &str, day: &str| {
            let request = Request::new(word, word, Time::from_unix(NOW + u64::from(seed)).unwrap())
                .reveal(path)
                .require(path, Equal(word.into()))
                .require(path, NotEqual(word.into()))
                .require(path, In(vec![word.into(); 2 + usize::from(seed)]))
                .require(path, EndsWith(word.into()))
                .require(path, AtMost(day.into()));
            let fingerprint = Party::p256(seed).key().fingerprint();
            let header = Header { fingerprint, ..header(format, 2048, &request, &[word.into()]) };
            Statement::new(&Party::p256(seed).key(), &request, header).unwrap()
        };
        let [one, other] =
            [statement(1, "a", "2001-02-03"), statement(2, &"b".repeat(256), "1999-12-31")];
        assert!(one.shape == other.shape && one.shape.is_shared(), "{format}");
    }
}

#[test]
fn revealed_scalars_of_every_type_share_a_shape() {
    let shape = |value| stating(Format::Mdoc, 2048, &request().reveal(["a", "b"]), &[value]);
    let first = shape(Value::Null).unwrap().shape;
    for value in [true.into(), (-7).into(), "text".into(), Value::Bytes(vec![1; 256])] {
        assert!(shape(value).unwrap().shape == first);
    }
}

#[test]
fn a_circuit_that_holds_a_value_or_a_users_code_is_never_shared() {
    let is_shared = |request: Request, revealed: &[Value]| {
        stating(Format::Jwt, 2048, &request, revealed).unwrap().shape.is_shared()
    };
    assert!(is_shared(request().reveal("a"), &["x".repeat(256).into()]));
    assert!(!is_shared(request().reveal("a"), &["x".repeat(257).into()]));
    assert!(!is_shared(request().reveal("a"), &[Value::Array(vec![1.into()])]));
    assert!(!is_shared(request().require("a", IsOdd), &[]));
}

#[test]
fn every_member_of_a_header_reaches_the_challenges() {
    let request = request().reveal(["a", "b"]);
    let plain = header(Format::Mdoc, 2048, &request, &[1.into()]);
    let statement = Statement::new(&issuer(), &request, plain.clone()).unwrap();
    let mut joint = joint::Joint::of(&request, vec![statement], None).unwrap();
    let hidden = |count| {
        Some(issuer::Hidden {
            key: KeyType::Ed25519,
            links: Vec::new(),
            among: issuer::Among { count, ..Default::default() },
        })
    };
    let status =
        |digest| Some(issuer::Status { kind: status::Kind::Index, lists: vec![[digest; 32]] });
    let holder = Holder { key: KeyType::Ed25519, is_passkey: false, is_in_nonce: false };
    let headers = [
        plain.clone(),
        Header { algorithm: Algorithm::EdDsa, ..plain.clone() },
        Header { fingerprint: [0; 32], ..plain.clone() },
        Header { format: Format::Jwt, ..plain.clone() },
        Header { class: class::Class(4096), ..plain.clone() },
        Header { digest: HashFunction::Sha384, ..plain.clone() },
        Header { binding: header::Binding::Request, ..plain.clone() },
        Header { holder: Some(holder), ..plain.clone() },
        Header { holder: Some(Holder { is_passkey: true, ..holder }), ..plain.clone() },
        Header { holder: Some(Holder { is_in_nonce: true, ..holder }), ..plain.clone() },
        Header {
            holder: Some(Holder { key: KeyType::Rsa { bits: 2048, exponent: 3 }, ..holder }),
            ..plain.clone()
        },
        Header { time: Time::from_unix(1).unwrap(), ..plain.clone() },
        Header { signed_from: Time::from_unix(1).ok(), ..plain.clone() },
        Header { least_salt: 1, ..plain.clone() },
        Header { name: "id".into(), ..plain.clone() },
        Header { chain: vec![vec![1]], ..plain.clone() },
        Header { hidden: hidden(1), ..plain.clone() },
        Header { hidden: hidden(2), ..plain.clone() },
        Header { status: status(1), ..plain.clone() },
        Header { status: status(2), ..plain.clone() },
        header(Format::Mdoc, 2048, &request, &[2.into()]),
        header(Format::Mdoc, 2048, &request.clone().require("c", IsOdd), &[1.into()]),
    ];
    let challenges = headers.map(|header| {
        let mut challenge = [0; 16];
        joint.parts[0].header = header;
        joint.transcript().challenge_bytes(b"test", &mut challenge);
        challenge
    });
    assert_eq!(std::collections::HashSet::from(challenges).len(), challenges.len());
}

#[test]
fn a_stranger_cannot_reveal_more_than_the_class_holds_or_than_was_asked() {
    let long = || Value::from("x".repeat(4000));
    let asking = request().reveal("a");
    assert!(stating(Format::Jwt, 8192, &asking, &[long()]).is_ok());
    let error = stating(Format::Jwt, 2048, &asking, &[long()]).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::OverLimit);

    let unasked = |value| {
        let claims = vec![Claim::new("iss".into(), value)];
        let header = Header { claims, ..header(Format::Jwt, 8192, &request(), &[]) };
        Statement::new(&issuer(), &request(), header).is_ok()
    };
    assert_eq!(["x".into(), long(), Value::Array(vec![])].map(unasked), [true, false, false]);
}

#[test]
fn every_spelling_of_a_countrys_claim_ignores_case() {
    let ignores = |name: &str| {
        let request = request().require(name, NotEqual("RU".into()));
        Format::Jwt.adapt(&request.conditions()[0]).unwrap().ignores_case()
    };
    assert_eq!(["birth_country", "CountryOfBirth", "nationality"].map(ignores), [true; 3]);
    assert!(!ignores("county"));
}

#[test]
fn a_mismatch_names_the_member() {
    let typed = |request: Request| request.with_vct(["a"]);
    let asking = || typed(request().reveal("a").require("b", Equal(1.into())));
    let header = header(Format::SdJwt, 2048, &asking(), &[1.into()]);
    for (other, member) in [
        (asking().reveal("c"), "`reveal`"),
        (asking().require("c", Equal(1.into())), "`require`"),
        (asking().with_vct(["b"]), "`vct`"),
        (asking().with_holder_binding(), "`holder_binding`"),
        (asking().with_time(Time::from_unix(1).unwrap()), "`time`"),
        (asking().with_capacity(4096), "`capacity`"),
    ] {
        let error = Statement::new(&issuer(), &other, header.clone()).err().unwrap();
        assert!(error.to_string().ends_with(&format!("its {member} differs")), "{error}");
    }
}
