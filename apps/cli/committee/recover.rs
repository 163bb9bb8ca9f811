//! Putting the key back together.

use std::path::PathBuf;

use heirloom::committee::{Committee, KeyShare};

use super::{Contributions, load, print_fingerprint};
use crate::support::{Failure, files};

/// Rebuild the whole private key from shares. Whoever holds it can open every signature alone
#[derive(clap::Args)]
pub(super) struct Recover {
    /// The file of that name on the board
    #[arg(long, value_name = "FILE")]
    committee: PathBuf,

    /// A new secret file for the key, as PKCS#8 in PEM
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// The shares of at least as many trustees as the threshold
    #[arg(required = true, value_name = "SHARE")]
    shares: Vec<PathBuf>,
}

impl Recover {
    pub(super) fn run(self) -> Result<(), Failure> {
        files::require_new(&self.out)?;
        let committee = load(&self.committee, Committee::from_bytes)?;
        let mut shares = Contributions::load(&self.shares, KeyShare::from_bytes)?;
        let wrong = Vec::from_iter(
            (0..shares.values.len()).filter(|&at| !committee.has_share(&shares.values[at])),
        );
        shares.blame(&wrong, "the key share is damaged or is another committee's");
        let key = committee.recover(&shares.values)?;
        files::create_secret(&self.out, key.value().as_bytes())?;
        print_fingerprint("recovered the key of opener", committee.opener().fingerprint())
    }
}
