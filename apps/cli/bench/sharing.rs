//! The measurement of verifiable secret sharing.

use heirloom::Error;
use heirloom_committee::protocol::{
    self, Ceremony, Dealing, Kzg, PolynomialCommitment, Quorum, ReferenceString, Share, Sharing,
    Transparent,
};
use serde_json::{Value, json};

use super::timing::{Timing, milliseconds};
use crate::support::Failure;

pub(super) const COLUMNS: [(&str, usize); 6] = [
    ("sharing", 11),
    ("parties", 7),
    ("threads", 7),
    ("deal_ms", 9),
    ("verify_ms", 9),
    ("proof_bytes", 11),
];

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Scheme {
    Kzg,
    Transparent,
}

fn failed(error: protocol::Error) -> Error {
    Error::invalid_options(error.to_string())
}

/// With a threshold of half. A party's proof is the broadcast and its own share.
pub(super) fn measure(scheme: Scheme, parties: u32, runs: u16) -> Result<Value, Failure> {
    let threshold = parties.div_ceil(2);
    let quorum = Quorum::new(threshold, parties).map_err(failed)?;
    match scheme {
        // The string has a spare power, so that the dealer pays for a degree proof.
        Scheme::Kzg => {
            let scheme =
                ReferenceString::generate(threshold + 1).and_then(|own| Kzg::new(quorum, &own));
            run("kzg", scheme.map_err(failed)?, parties, runs)
        }
        Scheme::Transparent => {
            run("transparent", Transparent::new(quorum).map_err(failed)?, parties, runs)
        }
    }
}

fn run<S: PolynomialCommitment>(
    name: &str,
    scheme: S,
    parties: u32,
    runs: u16,
) -> Result<Value, Failure> {
    let (ceremony, mut sent) = (Ceremony::new(scheme, b"bench"), Default::default());
    let dealing = Timing::of(runs, || {
        let (dealing, shares) = ceremony.deal(1).map_err(failed)?;
        sent = (dealing.to_bytes(), shares[0].to_bytes());
        Ok(())
    })?;
    let verifying = Timing::of(runs, || {
        let (mut sharing, dealing) =
            (Sharing::new(&ceremony, 1, Some(1)), Dealing::from_bytes(ceremony.scheme(), &sent.0));
        sharing.receive_dealing(&dealing.map_err(failed)?, Share::from_bytes(&sent.1).ok());
        sharing.share().map(drop).ok_or_else(|| Error::bug("an honest share is refused"))
    })?;
    Ok(json!({
        "sharing": name,
        "parties": parties,
        "threads": rayon::current_num_threads(),
        "deal_ms": milliseconds(dealing.median),
        "verify_ms": milliseconds(verifying.median),
        "proof_bytes": sent.0.len() + sent.1.len(),
    }))
}
