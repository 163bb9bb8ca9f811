//! A request and a well-signed passport or mail, as far as the plan of a presentation.
#![no_main]

use heirloom::{Credential, PresentOptions, Signer, Trust, begin_presentation, parse_request};
use heirloom_fuzz::documents::{RECORD, STATE, mail, passport};
use heirloom_fuzz::{accepted, genuine, parts};

libfuzzer_sys::fuzz_target!(
    init: assert!(genuine("document").iter().all(|seed| run(seed).is_some())),
    |input: &[u8]| {
        run(input);
    }
);

fn run(input: &[u8]) -> Option<()> {
    let parts = parts(input);
    let request = accepted(parse_request(parts[0]))?;
    let (bytes, trust) = match parts[1..] {
        [object, group] => (passport(object, group), Trust::from(STATE.public_key())),
        _ => (mail(&parts[1..])?, RECORD.clone().into()),
    };
    let (credential, clock) =
        (accepted(Credential::parse(&bytes))?, PresentOptions::new().now(request.time()));
    accepted(begin_presentation(&credential, trust, &request, &clock))?.disclosure().to_json();
    Some(())
}
