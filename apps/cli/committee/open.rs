//! Naming the signer of an accountable ring signature.

use std::path::PathBuf;

use heirloom::committee::{Committee, KeyShare, PartialOpening};
use heirloom::{Ring, RingSignature};
use serde_json::json;

use super::{Contributions, load, print_fingerprint};
use crate::ring::Statement;
use crate::support::{Failure, InFile, files, output};

#[derive(clap::Args)]
struct Signed {
    #[command(flatten)]
    statement: Statement,

    /// The ring signature
    #[arg(value_name = "SIG")]
    signature: PathBuf,
}

impl Signed {
    fn load(&self) -> Result<(Ring, Vec<u8>, RingSignature), Failure> {
        let signature =
            files::load(&self.signature, RingSignature::MAX_BYTES, RingSignature::from_bytes)?;
        let (ring, message) = self.statement.load()?;
        Ok((ring, message, signature))
    }
}

/// Verify a ring signature, and write your part of its opening
#[derive(clap::Args)]
pub(super) struct Open {
    /// Your share of the committee's key
    #[arg(long, value_name = "FILE")]
    share: PathBuf,

    /// Refuse a share that is not of this committee: the file of that name on the board
    #[arg(long, value_name = "FILE")]
    committee: Option<PathBuf>,

    /// A new file. Whoever collects as many of these as the threshold learns the signer
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    signed: Signed,
}

impl Open {
    pub(super) fn run(self) -> Result<(), Failure> {
        files::require_new(&self.out)?;
        let share = load(&self.share, KeyShare::from_bytes)?;
        let committee =
            self.committee.map(|path| load(&path, Committee::from_bytes)).transpose()?;
        if committee.is_some_and(|committee| !committee.has_share(&share)) {
            return Err(Failure::rejected("the key share is damaged, or is another committee's")
                .in_file(&self.share));
        }
        let (ring, message, signature) = self.signed.load()?;
        let partial = share.open(&ring, &message, &signature).in_file(&self.signed.signature)?;
        files::create_secret(&self.out, &partial.to_bytes())?;
        output::line(format_args!("opened in part as trustee {}", partial.trustee()))
    }
}

/// Check the trustees' partial openings, and name the signer. This takes no secret
#[derive(clap::Args)]
pub(super) struct Identify {
    /// The file of that name on the board
    #[arg(long, value_name = "FILE")]
    committee: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    signed: Signed,

    /// The partial openings of at least as many trustees as the threshold
    #[arg(required = true, value_name = "PARTIAL")]
    partials: Vec<PathBuf>,
}

impl Identify {
    pub(super) fn run(self) -> Result<(), Failure> {
        let committee = load(&self.committee, Committee::from_bytes)?;
        let (ring, message, signature) = self.signed.load()?;
        let mut partials = Contributions::load(&self.partials, PartialOpening::from_bytes)?;
        let named = committee.identify(&ring, &message, &signature, &partials.values);
        let wrong = match &named {
            Ok(named) => named.wrong().to_vec(),
            Err(_) => committee
                .wrong_openings(&ring, &message, &signature, &partials.values)
                .unwrap_or_default(),
        };
        partials.blame(&wrong, "the partial opening is damaged or is for another signature");
        let named = named.in_file(&self.signed.signature)?;
        let (signer, fingerprint) = (named.value().to_string(), named.value().key().fingerprint());
        if self.json {
            let fingerprint = hex::encode(fingerprint);
            let wrong = Vec::from_iter(partials.wrong.iter().map(|path| path.to_string_lossy()));
            return output::json(
                &json!({"signer": signer, "fingerprint": fingerprint, "wrong": wrong}),
            );
        }
        output::line(format_args!("signer {signer}"))?;
        print_fingerprint("fingerprint", fingerprint)
    }
}
