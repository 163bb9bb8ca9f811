//! A request and a well-signed credential, as far as the plan of a presentation.
#![no_main]

use heirloom::{Credential, PresentOptions, parse_request, present_with};
use heirloom_fuzz::{accepted, issuer, parts};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    run(input);
});

fn run(input: &[u8]) -> Option<()> {
    let parts = parts(input);
    let request = accepted(parse_request(parts[0]))?.with_holder_binding();
    let credential = accepted(Credential::parse_for(&issuer::issue(&parts[1..])?, &request))?;
    // The holder's key is missed after the claims are found, and before the slow proof.
    let clock = PresentOptions::new().now(request.time());
    assert!(accepted(present_with(&credential, &*issuer::KEY, &request, &[], &clock)).is_none());
    Some(())
}
