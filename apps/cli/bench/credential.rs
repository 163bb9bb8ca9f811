//! The measurement of presenting a sample credential.

use std::time::Instant;

use heirloom::{
    Credential, Predicate, PreparedCredential, Presentation, PrivateKey, PublicKey, Request, Signer,
};
use serde_json::{Value, json};

use super::Args;
use super::timing::{Timing, milliseconds};
use crate::support::Failure;

pub(super) const HOLDER: &[u8] = include_bytes!("../../../examples/sample/holder.pem");

/// A credential's files, its issuer's key, and what is asked of it.
pub(super) struct Sample {
    files: &'static [&'static [u8]],
    issuer: &'static [u8],
    ask: fn(Request) -> Request,
}

/// Shaped like an EU identity credential: one revealed claim, and a test two disclosures deep.
pub(super) const SD_JWT: Sample = Sample {
    files: &[include_bytes!("../../../examples/sample/identity.sdjwt")],
    issuer: include_bytes!("../../../examples/sample/identity-issuer.pem"),
    ask: |request| {
        request
            .reveal("given_name")
            .require(["age_equal_or_over", "18"], Predicate::Equal(true.into()))
    },
};

/// A driving licence with a security object of 1,761 bytes: one attribute.
pub(super) const MDOC: Sample = Sample {
    files: &[include_bytes!("../../../examples/sample/licence.mdoc")],
    issuer: include_bytes!("../../../examples/sample/licence-issuer.pem"),
    ask: |request| {
        request.require(["org.iso.18013.5.1", "age_over_18"], Predicate::Equal(true.into()))
    },
};

/// Signed with RSA-2048: an age and a nationality.
pub(super) const PASSPORT: Sample = Sample {
    files: &[
        include_bytes!("../../../examples/sample/passport/EF_SOD.bin"),
        include_bytes!("../../../examples/sample/passport/EF_DG1.bin"),
    ],
    issuer: include_bytes!("../../../examples/sample/passport-signer.pem"),
    ask: |request| {
        (request
            .without_holder_binding()
            .require("birth_date", Predicate::AtMost("2008-06-01".into())))
        .require("nationality", Predicate::Equal("DEU".into()))
    },
};

/// With 1 KiB of headers signed with RSA-2048: the sender's domain.
pub(super) const MAIL: Sample = Sample {
    files: &[include_bytes!("../../../examples/sample/mail.eml")],
    issuer: include_bytes!("../../../examples/sample/mail-record.txt"),
    ask: |request| request.without_holder_binding().reveal("from_domain"),
};

impl Sample {
    fn request(&self, nonce: &str) -> Request {
        (self.ask)(Request::untimed(nonce, "https://shop.example"))
    }
}

pub(super) fn measure(args: &Args, sample: &Sample) -> Result<Value, Failure> {
    let (issuer, holder) = (PublicKey::parse(sample.issuer)?, PrivateKey::parse(HOLDER)?);
    let credential = sample.files.concat();
    let (earlier, request) = (sample.request("earlier"), sample.request("nonce"));
    let holder = request.holder_binding().then_some(&holder as &dyn Signer);
    let present = || heirloom::present(&Credential::parse(&credential)?, &issuer, &request, holder);
    let runs = args.runs.unwrap_or(7);
    let started = Instant::now();
    let presentation = present()?;
    let (first, bytes) = (started.elapsed(), presentation.to_bytes());

    let proving = Timing::of(runs, || present().map(|it| it.to_bytes()))?;
    let verifying = Timing::of(runs, || {
        heirloom::check(&issuer, &request, &Presentation::from_bytes(&bytes)?)
    })?;
    let prepared = PreparedCredential::new(&Credential::parse(&credential)?, &issuer, &earlier)?;
    let again = Timing::of(runs, || prepared.present(&request, holder).map(|it| it.to_bytes()))?;

    let mut result = json!({
        "credential": presentation.format().to_string(),
        "alg": presentation.algorithm().to_string(),
        "backend": "dorian",
        "method": "direct",
        "hash_encoding": "words",
        "message_bytes": credential.len(),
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
