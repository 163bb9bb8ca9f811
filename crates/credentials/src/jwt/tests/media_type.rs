//! Only a token whose issuer called it an SD-JWT passes for one.

use super::*;
use crate::jwt::media_type::{WINDOW, advise};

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

/// Claims that the window is at this byte of the decoded message.
fn pointing(case: Case, offset: usize) -> Case {
    case.with_number(advice::SUFFIX_GROUP, 0, offset / 3).with_number(
        advice::SUFFIX_BYTE,
        0,
        offset % 3,
    )
}

/// The answer of a token with this header, passed off as that of a typed one.
fn passed_off(header: &str, offset: usize) -> Case {
    let mut case = Case::new(token(header), request().reveal("admin"));
    assert_eq!(case.summary.format(), Format::UntypedSdJwt);
    (case.request, case.summary) = (typed(), honest().summary);
    advise(&mut case.advice, offset);
    case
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
    for header in [
        r#"{"alg":"ES256","typ":"JWT"}"#,
        r#"{"alg":"ES256","kid":"key-for-sd-jwt"}"#,
        r#"{"alg":"ES256","typ":"JWT","kid":"freebsd-jwt"}"#,
        r#"{"alg":"ES256","typ":"kb+sd-jwt-x"}"#,
    ] {
        assert!(refusal(token(header), &typed()).to_string().contains("untyped SD-JWT"));
        let near = header.find("sd-jwt").map_or(0, |offset| offset + 7 - WINDOW);
        passed_off(header, near).fails_only("type/has the suffix");
    }
}

#[test]
fn the_suffix_in_the_payload_does_not_count() {
    // This header and its dot fill whole groups, so the payload's bytes keep their alignment.
    let header = r#"{"alg":  "ES256"}"#;
    let payload = URL_SAFE_NO_PAD.decode(token(header).split('.').nth(1).unwrap()).unwrap();
    let offset = payload.windows(7).position(|bytes| bytes == b"+sd-jwt").unwrap();
    passed_off(header, header.len() + 1 + offset + 8 - WINDOW)
        .fails_only("type/is in the header/sum");
}

#[test]
fn the_place_of_the_suffix_is_pinned() {
    let offset = r#"{"alg":"ES256","typ":"dc+sd-jwt""#.len() - WINDOW;
    pointing(honest(), offset).holds();
    pointing(honest(), offset - 1).fails_only("type/has the suffix");
    // The same characters, but read as if they began elsewhere in their group.
    let moved = honest().with_number(advice::SUFFIX_GROUP, 0, offset / 3 - 1);
    moved.with_number(advice::SUFFIX_BYTE, 0, offset % 3 + 4).fails_only("type/has the suffix");
    honest().run(|circuit, mut inputs| {
        inputs
            .forge(circuit.wires(advice::SUFFIX_GROUP)[0], |group| group - F::from(1) / F::from(4));
        inputs.forge(circuit.wires(advice::SUFFIX_BYTE)[0], |byte| byte + F::from(1));
        let failures = circuit.failures(inputs).unwrap();
        assert!(failures.iter().any(|own| own.is("is a whole group/sum")), "{failures:?}");
    });
}
