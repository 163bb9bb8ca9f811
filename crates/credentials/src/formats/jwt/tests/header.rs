//! Only a token whose issuer called it an SD-JWT passes for one, and none with `crit`.

use super::*;

const ADMIN: &str = r#"["salt","admin",true]"#;

/// The payload holds the suffix too.
fn token(header: &str) -> String {
    let payload = format!(r#"{{"_sd":[{}],"name":"+sd-jwt"}}"#, digest(ADMIN));
    format!("{}.{}.c2ln~{}~", base64(header), base64(payload), base64(ADMIN))
}

fn typed() -> Request {
    request().with_format(Format::SdJwt).reveal("admin")
}

fn honest() -> Case {
    Case::new(token(r#"{"alg":"ES256","typ":"dc+sd-jwt"}"#), typed())
}

/// A typed token's statement, proved from a token with this header.
fn passed_off(header: &str) -> Case {
    let untyped = Case::new(token(header), request().reveal("admin")).holds();
    assert_eq!(untyped.header.format, Format::UntypedSdJwt);
    let offset = untyped.witness.numbers[input::DIGEST_OFFSET][0];
    honest()
        .with_message(input::SIGNED, 0, &untyped.witness.messages[input::SIGNED][0])
        .with_number(input::DIGEST_OFFSET, 0, offset)
}

#[test]
fn the_suffix_is_found_at_every_alignment_and_under_an_escape() {
    for name in [
        r"a+sd-jwt",
        r"dc+sd-jwt",
        r"abc+sd-jwt",
        r"a\u002bsd-jwt",
        r"abc\u002bsd-jwt",
        r"dc\u002bsd-jwt",
        r"vc\u002Bsd-jwt",
    ] {
        Case::new(token(&format!(r#"{{"alg":"ES256","typ":"{name}"}}"#)), typed()).holds();
    }
    Case::new(token(r#"{ "typ" : "dc+sd-jwt" , "alg" : "ES256" }"#), typed()).holds();
}

#[test]
fn a_plain_jwt_with_a_member_named_sd_does_not_pass() {
    for (header, constraint) in [
        (r#"{"alg":"ES256","typ":"application/jwt"}"#, "has the suffix"),
        (r#"{"alg":"ES256","typ":"JWT"}"#, "header/select/offset"),
        (r#"{"alg":"ES256","kid":"key+sd-jwt"}"#, "has a type"),
        (r#"{"alg":"ES256","jwk":{"typ":"dc+sd-jwt"}}"#, "has a type"),
        (r#"{"alg":"ES256","typ":"kb+sd-jwt-x"}"#, "has the suffix"),
    ] {
        assert!(refusal(token(header), &typed()).to_string().contains("untyped SD-JWT"));
        passed_off(header).fails(constraint);
    }
}

#[test]
fn a_critical_extension_cannot_be_overlooked() {
    let with = |header: &str| {
        Case::new(jwt("{}"), request()).with_signed(&format!(
            "{}.{}",
            base64(header),
            base64(r#"{"crit":1}"#)
        ))
    };
    with(r#"{"alg":"ES256","kid":"\",\"crit\":","jwk":{"crit":[]},"critic":0}"#).holds();
    for spaces in 0..3 {
        for member in [r#""crit":["b64"]"#, r#""\u0063rit" : []"#] {
            with(&format!(r#"{{"alg":"ES256",{}{member}}}"#, " ".repeat(spaces)))
                .fails_only("has no critical extension");
        }
    }
}

#[test]
fn nothing_in_the_header_is_a_claim() {
    let honest = || Case::new(jwt(r#"{"a":1}"#), request().reveal("a"));
    let signed = |header: &str, payload: &str| format!("{}.{}", base64(header), base64(payload));
    honest().with_signed(&signed(r#"{"a":2,"exp":1}"#, r#"{"a":1}"#)).holds();
    honest().with_signed(&signed(r#"{"a":1}"#, "{}")).fails("is there");
    honest().with_signed(&signed(r#"{}{"a":1}"#, "")).fails_only("the payload follows the dot/sum");
    honest().with_signed(&signed("", r#"{"a":1}"#)).fails("the payload is an object");
}
