//! A credential in any format and encoding, and a device's signature.
#![no_main]

use std::sync::LazyLock;

use heirloom::{Credential, Request};
use heirloom_fuzz::{accepted, fixture, parts};

static MDOC: LazyLock<Credential> =
    LazyLock::new(|| Credential::parse(&fixture("licence.mdoc")).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let request = Request::new("n", "a", "2026-06-01T00:00:00Z".parse().unwrap());
    let for_request = accepted(Credential::parse_for(bytes, &request));
    if let Some(credential) = accepted(Credential::parse(bytes)) {
        assert_eq!(for_request.map(|it| it.format()), Some(credential.format()));
    }
    accepted(Credential::from_passport_files(&parts(bytes)));
    accepted(MDOC.with_device_signature(bytes));
});
