//! Roots, lists, and a credential's chain and status reference, as far as the plan of a presentation.
#![no_main]

use std::sync::LazyLock;

use heirloom::{Credential, PresentOptions, Request, Trust, begin_presentation};
use heirloom_fuzz::{accepted, fixture};

static TRUST: LazyLock<Trust> = LazyLock::new(|| {
    let roots = Trust::roots(&fixture("state/root.pem")).unwrap();
    roots.with_status(&fixture("state/status.jwt")).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    accepted(Trust::roots(bytes));
    accepted(TRUST.clone().with_status(bytes));
    if let Some(credential) = accepted(Credential::parse(bytes)) {
        let request =
            Request::untimed("nonce", "audience").with_hidden_issuer().require_not_revoked();
        accepted(begin_presentation(&credential, &*TRUST, &request, &PresentOptions::new()));
    }
});
