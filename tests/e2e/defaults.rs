//! What holder and verifier are kept from when they choose nothing.

use ark_ff::PrimeField;
use heirloom::Algorithm::*;
use heirloom::ErrorKind::*;
use heirloom::{
    CheckOptions, ClaimValue, Predicate, PreparedCredential, PresentOptions, PublicKey, Request,
    SignedMessage, Time, check, check_with, present, present_with,
};
use heirloom_credentials::{CustomPredicate, Hidden, Kind};
use heirloom_r1cs::Builder;
use serde_json::{Value, json};

use crate::credentials::Party;
use crate::fixtures::{Folder, MESSAGE, Signed, assert_fails};

fn bearer() -> Request {
    Request::untimed("nonce", "shop").without_holder_binding()
}

fn at(second: u64) -> Time {
    Time::from_unix(second).unwrap()
}

pub(crate) fn jwk_with(jwk: &str, name: &str, value: Value) -> PublicKey {
    let mut jwk: Value = serde_json::from_str(jwk).unwrap();
    jwk[name] = value;
    PublicKey::parse(jwk.to_string().as_bytes()).unwrap()
}

#[test]
fn a_time_far_from_the_clock_is_refused_whatever_the_credential() {
    let issuer = Party::new(Es256);
    let [expired, valid] = [4000, 9000].map(|exp| issuer.issue(&issuer, json!({"exp": exp})));
    let stale = bearer().with_time(at(5000));
    let [first, second] = [&expired, &valid].map(|credential| {
        let options = PresentOptions::new().now(at(5601));
        present_with(credential, &issuer.2, &stale, &[], &options).unwrap_err().to_string()
    });
    assert!(first == second && first.contains("ten minutes"), "{first}");
    assert_fails(present(&valid, &issuer.2, &stale, None), RequestNotMet, "ten minutes");
    assert_fails(PreparedCredential::new(&valid, &issuer.2, &stale), RequestNotMet, "ten minutes");

    for (request, second) in [(stale, 5000), (bearer(), 5580)] {
        let options = PresentOptions::new().now(at(5600));
        let shown = present_with(&valid, &issuer.2, &request, &[], &options).unwrap();
        assert_eq!(shown.unverified_facts(), [format!("valid at {}", at(second))]);
        let checked =
            |now| check_with(&issuer.2, &request, &shown, &CheckOptions::new().now(at(now)));
        let verdicts = [second - 601, second - 600, second + 600, second + 601]
            .map(|now| checked(now).is_ok());
        assert_eq!(verdicts, [false, true, true, false]);
        assert_fails(check(&issuer.2, &request, &shown), RequestNotMet, "ten minutes");
    }
}

/// Every instance has one name.
struct Is(i64);

impl CustomPredicate for Is {
    fn name(&self) -> String {
        "is".to_owned()
    }

    fn kind(&self) -> Kind {
        Kind::Integer
    }

    fn holds(&self, claim: &ClaimValue) -> bool {
        claim.as_i64() == Some(self.0)
    }

    fn enforce<F: PrimeField>(&self, b: &mut Builder<F>, claim: &Hidden<F>) {
        let Hidden::Integer(claim) = claim else { panic!("the claim is an integer") };
        b.enforce_equal("is", claim, self.0);
    }
}

#[test]
fn custom_predicates_with_one_name_share_no_circuit() {
    let issuer = Party::new(Es256);
    let credential = issuer.issue(&issuer, json!({"age": 17}));
    let [met, unmet] = [17, 18].map(|age| bearer().require("age", Is(age)));
    let shown = present(&credential, &issuer.2, &met, None).unwrap();
    check(&issuer.2, &met, &shown).unwrap();
    assert_fails(check(&issuer.2, &unmet, &shown), ProofRejected, "does not hold");
}

#[test]
fn metadata_vouches_only_for_tokens_that_name_its_issuer() {
    let issuer = Party::new(Es256);
    let [own, other] = ["https://own.example", "https://other.example"].map(|name| {
        let metadata =
            format!(r#"{{"jwks": {{"keys": [{}]}}, "issuer": "{name}"}}"#, issuer.0.jwk());
        PublicKey::parse(metadata.as_bytes()).unwrap()
    });
    let credential = issuer.issue(&issuer, json!({"iss": "https://own.example", "age": 40}));
    let requiring = bearer().require("iss", Predicate::Equal("https://own.example".into()));
    for request in [bearer().reveal("age"), bearer().reveal("iss"), requiring] {
        let shown = present(&credential, &own, &request, None).unwrap();
        for key in [&own, &issuer.2] {
            assert_eq!(
                check(key, &request, &shown).unwrap().iter().len(),
                request.revealed().len()
            );
        }
        assert_fails(check(&other, &request, &shown), SignatureRejected, "https://other.example");
        assert_fails(present(&credential, &other, &request, None), SignatureRejected, "the iss");
    }
    let unshown = present(&credential, &issuer.2, &bearer(), None).unwrap();
    assert_fails(check(&own, &bearer(), &unshown), SignatureRejected, "show the iss");
    let asked = present(&credential, &own, &bearer().reveal("iss"), None).unwrap();
    assert_fails(check(&own, &bearer(), &asked), ProofRejected, "does not hold");
    assert_fails(
        present(&issuer.issue(&issuer, json!({})), &own, &bearer(), None),
        RequestNotMet,
        "no claim iss",
    );
}

#[test]
fn a_keys_restrictions_hold_on_both_sides_and_in_every_kind_of_check() {
    let issuer = Party::new(Rs256);
    let credential = issuer.issue(&issuer, json!({}));
    let shown = present(&credential, &issuer.2, &bearer(), None).unwrap();
    for (name, value, words) in
        [("alg", json!("PS256"), "restricted to PS256"), ("exp", json!(9), "expired")]
    {
        let key = jwk_with(&issuer.0.jwk(), name, value);
        assert_fails(check(&key, &bearer(), &shown), SignatureRejected, words);
        assert_fails(present(&credential, &key, &bearer(), None), SignatureRejected, words);
    }

    let mut signed = Signed::new(Es256, MESSAGE);
    let (proof, jwk) =
        (signed.proof(), String::from_utf8(Folder::with(&signed).read("key")).unwrap());
    signed.key = jwk_with(&jwk, "alg", "ECDH-ES".into());
    assert_fails(signed.verify(&proof.to_bytes()), SignatureRejected, "restricted");
    assert_fails(signed.prove(&Default::default()), SignatureRejected, "restricted");
    let entry = SignedMessage::new(&signed.key, MESSAGE, &signed.signature);
    assert_fails(heirloom::verify_signatures(&[entry]).remove(0), SignatureRejected, "restricted");
}

#[test]
fn an_outsize_presentation_is_refused_until_the_verifier_allows_it() {
    let (issuer, folder) = (Party::new(Es256), Folder::empty());
    let credential = issuer.issue(&issuer, json!({"filler": "x".repeat(25_000)}));
    folder.write("p", present(&credential, &issuer.2, &bearer(), None).unwrap().to_bytes());
    folder.write("issuer", issuer.0.jwk());
    folder.write("r", bearer().to_json().unwrap());
    let check = "check --issuer issuer --request r p";
    assert!(
        folder
            .run(check, 2)
            .err
            .contains("65536 bytes, over the maximum capacity of 32768; raise it")
    );
    folder.run(&format!("{check} --max-capacity 65536"), 0);
}
