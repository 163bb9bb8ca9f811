//! An authorization request as far as the wallet's choice, and a response to the sample request.
#![no_main]

use std::sync::LazyLock;

use heirloom::openid4vp::*;
use heirloom::{Credential, PublicKey, Trust};
use heirloom_fuzz::{accepted, fixture};

static INPUTS: LazyLock<(AuthorizationRequest, Credential, PublicKey, Trust)> =
    LazyLock::new(|| {
        (
            AuthorizationRequest::parse(&fixture("authorization-request.json")).unwrap(),
            Credential::parse(&fixture("licence.mdoc")).unwrap(),
            PublicKey::parse(&fixture("licence-issuer.pem")).unwrap(),
            Trust::roots(&fixture("state/verifier-root.pem")).unwrap(),
        )
    });
/// For the requests whose responses are encrypted, under JWE and HPKE.
static ENCRYPTED: LazyLock<([AuthorizationRequest; 2], DecryptionKey)> = LazyLock::new(|| {
    let requests =
        ["jwe.json", "hpke.json"].map(|name| AuthorizationRequest::parse(&fixture(name)).unwrap());
    (requests, DecryptionKey::parse(&fixture("state/verifier-key.jwk")).unwrap())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    accepted(DecryptionKey::parse(bytes));
    let (own, licence, issuer, roots) = &*INPUTS;
    if let Some(request) = accepted(AuthorizationRequest::parse(bytes)) {
        assert!(!request.summary().contains(char::is_control));
        let plain = RespondOptions::new();
        for options in [
            plain.clone().origin("https://shop.example"),
            plain.clone().session_transcript(*b"\x83\xf6\xf6\x01"),
            plain.clone().verifier_roots(roots.clone()),
            plain,
        ] {
            accepted(begin_response(&request, licence, issuer, &options));
        }
    }
    if let Some(response) = accepted(Response::parse(bytes)) {
        accepted(response.summary());
        // The seed was made at another time, so nothing may pass.
        let options = CheckOptions::new().now(heirloom::Time::from_unix(0).ok());
        assert!(accepted(check(own, &response, issuer, &options)).is_none());
        let options = options.decryption_key(ENCRYPTED.1.clone()).origin("https://shop.example");
        assert!(
            ENCRYPTED
                .0
                .iter()
                .all(|own| accepted(check(own, &response, issuer, &options)).is_none())
        );
    }
});
