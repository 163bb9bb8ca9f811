//! A passkey's assertion, as JSON and in parts. None is signed, so none may be taken.
#![no_main]

use std::sync::LazyLock;

use heirloom::{
    Credential, PasskeyAssertion, PresentOptions, PublicKey, Request, begin_presentation,
    parse_request,
};
use heirloom_fuzz::{accepted, fixture, key, parts};

static INPUTS: LazyLock<(Credential, PublicKey, Request)> = LazyLock::new(|| {
    let credential = Credential::parse(&fixture("identity.sdjwt")).unwrap();
    (credential, key("identity-issuer.pem"), parse_request(&fixture("timed.json")).unwrap())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let assertion = match parts(bytes)[..] {
        [data, client, signature] => Some(PasskeyAssertion::new(data, client, signature)),
        _ => accepted(PasskeyAssertion::parse(bytes)),
    };
    let (Some(assertion), (credential, issuer, request)) = (assertion, &*INPUTS) else { return };
    let clock = PresentOptions::new().now(request.time());
    let mut pending = begin_presentation(credential, issuer, request, &clock).unwrap();
    assert!(accepted(pending.add_passkey(&assertion)).is_none());
});
