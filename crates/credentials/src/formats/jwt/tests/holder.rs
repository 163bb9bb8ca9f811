//! Where a token has its holder's key.

use heirloom_core::key::{EcCurve, trim_zeros};

use super::selective::issue;
use super::*;

fn bound() -> Request {
    request().with_holder_binding()
}

fn jwk_with(holder: &Party, spell: impl Fn(&[u8]) -> String) -> String {
    let (kind, names) = match holder {
        Party::Rsa(_) => (r#""kty":"RSA""#.to_owned(), ["n", "e"]),
        Party::Ec(EcCurve::BrainpoolP384, _) => {
            (r#""kty":"EC","crv":"BP-384""#.to_owned(), ["x", "y"])
        }
        Party::Ed25519(_) => (r#""kty":"OKP","crv":"Ed25519""#.to_owned(), ["x", "y"]),
        _ => (format!(r#""kty":"EC","crv":"{}""#, holder.key().description()), ["x", "y"]),
    };
    let members = names
        .into_iter()
        .zip(holder.parts())
        .map(|(name, bytes)| format!(r#","{name}":"{}""#, spell(&bytes)));
    format!("{{{kind}{}}}", String::from_iter(members))
}

pub(super) fn jwk(holder: &Party) -> String {
    jwk_with(holder, |bytes| base64(bytes))
}

/// The `cnf` member that binds a token to this key.
pub(super) fn confirmation(holder: &Party) -> String {
    format!(r#""cnf":{{"jwk":{}}}"#, jwk(holder))
}

pub(super) fn did(holder: &Party) -> String {
    format!(r#"{{"cnf":{{"kid":"did:jwk:{}#0"}}}}"#, base64(jwk(holder)))
}

#[test]
fn a_strangers_key_is_not_the_credentials() {
    let other_modulus = Party::Rsa(num_bigint::BigUint::from(3u8).pow(1292));
    for [holder, stranger] in
        [[1, 2].map(Party::p256), [1, 2].map(Party::ed25519), [Party::rsa(), other_modulus]]
    {
        for payload in [format!("{{{}}}", confirmation(&holder)), did(&holder)] {
            Case::new(jwt(&payload), bound())
                .holds()
                .with_key(&stranger)
                .fails_only("is the credential's key");
        }
    }
}

#[test]
fn the_key_comes_only_from_cnf_jwk() {
    let (jwk, x) = (jwk(&Party::p256(2)), base64(&Party::p256(2).parts()[0]));
    let payload = format!(r#"{{"cnf":{{"jwk":{jwk}}}}}"#);
    let honest = || Case::new(jwt(&payload), bound());
    honest().with_payload(&format!(r#"{{"cnf":{{}},"jwk":{jwk}}}"#)).fails("holder key/is there");
    honest().with_payload(&payload.replace("P-256", "P-384")).fails_only("holder key/crv");
    honest().with_payload(&payload.replace("P-256", "P-256K")).fails_only("holder key/crv");
    honest().with_payload(&payload.replace(&x, &format!("{x}AAAA"))).fails("base64 ends");
    honest()
        .with_payload(&payload.replace(&x, &format!("{x}A")))
        .fails_only("is the credential's key");
    honest().with_number("key byte", 0, 256).fails("key byte/sum");
}

#[test]
fn a_second_key_cannot_hide_among_the_members_of_the_attested_one() {
    let (attested, smuggled) = (Party::rsa(), jwk(&Party::p256(2)));
    let both = smuggled.replace(r#"{"kty":"EC""#, jwk(&attested).trim_end_matches('}'));
    let direct = |jwk: &str| format!(r#"{{"cnf":{{"jwk":{jwk}}}}}"#);
    let named =
        Credential::parse(jwt(&direct(&both)).as_bytes()).unwrap().answer(&issuer(), &bound());
    assert_eq!(named.unwrap().holder_key, Some(attested.key()));
    let honest = || Case::new(jwt(&direct(&both.replace("RSA", "EC"))), bound()).holds();
    honest().with_payload(&direct(&both)).fails_only("holder key/kty");
    honest().with_payload(&direct(&smuggled.replace("kty", "use"))).fails("holder key/is there");
}

#[test]
fn a_number_may_lack_leading_zeros_or_have_a_sign_or_padding() {
    let spellings: [fn(&[u8]) -> String; 3] = [
        |bytes| base64(trim_zeros(bytes)),
        |bytes| base64([&[0], bytes].concat()),
        |bytes| base64::engine::general_purpose::URL_SAFE.encode(bytes),
    ];
    for holder in [Party::short(), Party::rsa(), Party::on(EcCurve::BrainpoolP384)] {
        for spell in spellings {
            let token = jwt(&format!(r#"{{"cnf":{{"jwk":{}}}}}"#, jwk_with(&holder, spell)));
            let opening = Credential::parse(token.as_bytes()).unwrap().answer(&issuer(), &bound());
            assert_eq!(opening.unwrap().holder_key, Some(holder.key()));
            Case::new(token, bound()).holds();
        }
    }
}

#[test]
fn disclosures_can_hold_the_key_from_the_second_size_class_on() {
    let (holder, listed) = (Party::p256(2), |own: &str| format!(r#"{{"_sd":[{}]}}"#, digest(own)));
    let whole = format!(r#"["salt","cnf",{{"jwk":{}}}]"#, jwk(&holder));
    let inner = format!(r#"["salt","jwk",{}]"#, jwk(&holder));
    let outer = format!(r#"["salt","cnf",{}]"#, listed(&inner));
    for (token, class) in [
        (sd_jwt(&listed(&whole), &[&whole]), 4096),
        (sd_jwt(&listed(&outer), &[&outer, &inner]), 8192),
    ] {
        assert_eq!(Case::new(token, bound()).holds().header.class.0, class);
    }
    let stranger = Party::p256(3);
    let own = base64(format!(r#"["salt","cnf",{{"jwk":{}}}]"#, jwk(&stranger)));
    let stolen = Case::new(issue(r#"{"_sd":[@]}"#, &whole), bound()).with_key(&stranger);
    stolen.with_message(input::DISCLOSURE, 0, own.as_bytes()).fails_only("slot/digest");
}

#[test]
fn a_did_jwk_is_all_of_the_kid_and_yields_to_a_jwk() {
    let [holder, stranger] = [2, 3].map(Party::p256);
    let (payload, own) = (did(&holder), base64(jwk(&stranger)));
    let honest = || Case::new(jwt(&payload), bound());
    honest().with_payload(&payload.replace("#0", "")).holds();
    honest()
        .with_key(&stranger)
        .with_message(input::DID, 0, own.as_bytes())
        .fails_only("is the kid's");
    honest().with_payload(&payload.replace("did:jwk", "did:web")).fails_only("method");
    honest().with_payload(&payload.replace("#0", "AAAA")).fails_only("is all of the kid");
    honest().with_payload(&payload.replace("kid", "sub")).fails("did/is there");
    let both = payload.replace("}}", &format!(r#","jwk":{}}}}}"#, jwk(&stranger)));
    honest().with_payload(&both).fails("is empty if idle");
    honest().with_payload(&both).with_message(input::DID, 0, b"").with_key(&stranger).holds();
}

#[test]
fn a_nonce_commits_to_one_key_under_a_request_that_knows_the_audience() {
    let [holder, stranger] = [2, 3].map(Party::p256);
    let payload = |party: &Party| {
        format!(r#"{{"aud":"wallet","nonce":"{}"}}"#, id_token_nonce(&party.key()).unwrap())
    };
    assert_ne!(payload(&holder), payload(&holder));
    let client = |name: &str| Condition::new(name.into(), Predicate::Equal("wallet".into()));
    let asking = bound().require_that(client("aud"));
    let honest = Case::new(jwt(&payload(&holder)), asking.clone()).holds();
    honest.clone().with_key(&stranger).fails_only("commits to the key");
    honest.clone().with_payload(&payload(&holder).replace("nonce", "state")).fails("is there");
    let by_party = bound().require_that(client("azp"));
    Case::new(jwt(&payload(&holder).replace("aud", "azp")), by_party).holds();
    let named =
        ["cnf", "_sd"].map(|key| payload(&holder).replace('{', &format!(r#"{{"{key}":[],"#)));
    named.iter().for_each(|own| honest.clone().with_payload(own).fails_only("names no other key"));
    for own in named.into_iter().chain([payload(&stranger)]) {
        assert!(refusal(jwt(&own), &asking).to_string().contains("no nonce that commits"));
    }

    for request in [
        bound(),
        bound().reveal("aud"),
        bound().require("aud", Predicate::NotEqual("".into())),
        bound().require("aud", Predicate::Contains("wallet".into())),
        bound().require_that(client("aud").ignoring_case()),
        bound().require_that(Condition::any([client("aud"), client("sub")])),
    ] {
        let header = crate::header::Header {
            holder: honest.header.holder,
            ..header(Format::Jwt, 512, &request, &["wallet".into()])
        };
        let error = crate::statement::Statement::new(&issuer(), &request, header).err().unwrap();
        assert!(error.to_string().contains("requires `aud`"), "{error}");
    }
}
