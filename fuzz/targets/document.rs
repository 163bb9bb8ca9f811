//! A request and a well-signed passport or mail, as far as the plan of a presentation.
#![no_main]

use heirloom::{
    Credential, Error, PresentOptions, Signer, Trust, begin_presentation, parse_request,
};
use heirloom_fuzz::documents::{RECORD, STATE, mail, passport};
use heirloom_fuzz::{accepted, genuine, parts};

libfuzzer_sys::fuzz_target!(
    init: genuine("document").iter().for_each(|seed| assert!(plan(seed).unwrap().is_some())),
    |input: &[u8]| {
        accepted(plan(input));
    }
);

/// `None` if the input has the parts of neither.
fn plan(input: &[u8]) -> Result<Option<String>, Error> {
    let parts = parts(input);
    let request = parse_request(parts[0])?;
    let (bytes, trust) = match parts[1..] {
        [object, group] => (Some(passport(object, group)), Trust::from(STATE.public_key())),
        _ => (mail(&parts[1..]), RECORD.clone().into()),
    };
    let Some(bytes) = bytes else { return Ok(None) };
    let (credential, clock) =
        (Credential::parse(&bytes)?, PresentOptions::new().now(request.time()));
    let pending = begin_presentation(&credential, trust, &request, &clock)?;
    Ok(Some(pending.disclosure().to_json().to_string()))
}
