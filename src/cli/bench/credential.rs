//! The measurement of presenting the sample SD-JWT, which is shaped like an EU identity credential.

use std::time::Instant;

use heirloom::{
    Credential, Predicate, PreparedCredential, Presentation, PrivateKey, PublicKey, Request,
};
use serde_json::{Value, json};

use super::Args;
use super::timing::{Timing, milliseconds};
use crate::cli::support::Failure;

const CREDENTIAL: &[u8] = include_bytes!("../../../examples/sample/identity.sdjwt");
const ISSUER: &[u8] = include_bytes!("../../../examples/sample/identity-issuer.pem");
const HOLDER: &[u8] = include_bytes!("../../../examples/sample/holder.pem");

/// One revealed claim, one predicate on a claim two disclosures deep, and holder binding.
fn request(nonce: &str) -> Result<Request, heirloom::Error> {
    Ok(Request::new(nonce, "https://shop.example", "2026-06-01T00:00:00Z".parse()?)
        .reveal("given_name")
        .require(["age_equal_or_over", "18"], Predicate::Equal(true.into()))
        .with_holder_binding())
}

pub(super) fn measure(args: &Args) -> Result<Value, Failure> {
    let (issuer, holder) = (PublicKey::parse(ISSUER)?, PrivateKey::parse(HOLDER)?);
    let (earlier, request) = (request("earlier")?, request("nonce")?);
    let present =
        || heirloom::present(&Credential::parse(CREDENTIAL)?, &issuer, &request, Some(&holder));
    let runs = args.runs.unwrap_or(7);
    let started = Instant::now();
    let presentation = present()?;
    let (first, bytes) = (started.elapsed(), presentation.to_bytes());

    let proving = Timing::of(runs, || present().map(|it| it.to_bytes()))?;
    let verifying = Timing::of(runs, || {
        heirloom::check(&issuer, &request, &Presentation::from_bytes(&bytes)?)
    })?;
    let prepared = PreparedCredential::new(&Credential::parse(CREDENTIAL)?, &issuer, &earlier)?;
    let again =
        Timing::of(runs, || prepared.present(&request, Some(&holder)).map(|it| it.to_bytes()))?;

    let mut result = json!({
        "credential": presentation.format().to_string(),
        "alg": presentation.algorithm().to_string(),
        "backend": "dorian",
        "method": "direct",
        "hash_encoding": "bits",
        "message_bytes": CREDENTIAL.len(),
        "threads": rayon::current_num_threads(),
        "constraints": presentation.constraints(&issuer, &request)?,
        "setup_ms": milliseconds(first.saturating_sub(proving.median)),
        "prove_ms": milliseconds(proving.median),
        "prove_prepared_ms": milliseconds(again.median),
        "verify_ms": milliseconds(verifying.median),
        "proof_bytes": bytes.len(),
    });
    if args.phases {
        result["prove_phases"] = proving.phases();
        result["verify_phases"] = verifying.phases();
    }
    Ok(result)
}
