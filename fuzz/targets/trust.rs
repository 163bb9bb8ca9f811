//! Roots, lists, and a credential's chain and status reference, as far as the plan of a presentation.
#![no_main]

use std::sync::LazyLock;

use heirloom::{Credential, PresentOptions, Request, Trust, begin_presentation, parse_request};
use heirloom_fuzz::{accepted, fixture};

static TRUST: LazyLock<Trust> = LazyLock::new(|| {
    let roots = Trust::roots(&fixture("state/root.pem")).unwrap();
    roots.with_status(&fixture("state/status.jwt")).unwrap()
});
static PASSPORT: LazyLock<(Credential, Request)> = LazyLock::new(|| {
    let files = ["passport/EF_SOD.bin", "passport/EF_DG1.bin"].map(fixture);
    (
        Credential::from_passport_files(&files).unwrap(),
        parse_request(&fixture("passport-request.json")).unwrap(),
    )
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(roots) = accepted(Trust::roots(bytes)) {
        accepted(begin_presentation(&PASSPORT.0, roots, &PASSPORT.1, &PresentOptions::new()));
    }
    accepted(TRUST.clone().with_status(bytes));
    if let Some(credential) = accepted(Credential::parse(bytes)) {
        let request =
            Request::untimed("nonce", "audience").with_hidden_issuer().require_not_revoked();
        accepted(begin_presentation(&credential, &*TRUST, &request, &PresentOptions::new()));
    }
});
