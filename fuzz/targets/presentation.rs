//! Whole presentations, of which only the genuine ones hold.
#![no_main]

use std::sync::LazyLock;

use heirloom::{CheckOptions, CredentialFormat, Presentation, parse_request};
use heirloom_fuzz::{accepted, fixture, genuine, key, round_trip};

/// Larger circuits take too long to build.
const MAX_BYTES: usize = 4096;

static GENUINE: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| genuine("presentation"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(check(bytes).is_some(), GENUINE.iter().any(|file| file == bytes));
});

fn check(bytes: &[u8]) -> Option<heirloom::Claims> {
    let presentation = round_trip(bytes, Presentation::from_bytes, Presentation::to_bytes)?;
    if presentation.size_classes().iter().map(|size| size.bytes()).sum::<usize>() > MAX_BYTES {
        return None;
    }
    let (issuer, request) = match presentation.format() {
        CredentialFormat::Mdoc => ("licence-issuer.pem", "licence-request.json"),
        CredentialFormat::X509 => ("employee-ca.pem", "employee-request.json"),
        _ => ("identity-issuer.pem", "request.json"),
    };
    // The clock shows whatever time the presentation states.
    let time = presentation.unverified_facts().iter().find_map(|it| it.strip_prefix("valid at "));
    let clock = CheckOptions::new().now(time.and_then(|time| time.parse().ok()));
    let request = parse_request(&fixture(request)).unwrap();
    accepted(heirloom::check_with(&key(issuer), &request, &presentation, &clock))
}
