use std::path::PathBuf;

use serde_json::json;

use super::support::{Failure, InFile, output, progress};

/// Beyond this the input is no manifest, and may have no end.
const MAX_UNCHECKED: usize = 1 << 16;

/// Check many ordinary signatures in the clear, and name the bad ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  heirloom batch --json signatures.jsonl")]
pub(super) struct Args {
    /// Print {"total": N, "invalid": [line numbers]}
    #[arg(long)]
    json: bool,

    /// One {"key": PATH, "message": PATH, "signature": PATH} a line, with paths relative to the
    /// manifest. A line may add "alg", "kid" and, to check ES256 faster, "recovery_id"
    #[arg(value_name = "MANIFEST.jsonl")]
    manifest: PathBuf,
}

#[derive(Default)]
struct Tally {
    total: usize,
    /// Every line that did not pass, whether or not it could be checked.
    invalid: Vec<u64>,
    unchecked: usize,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let Tally { total, invalid, unchecked } =
            progress::during("checking", || self.check()).in_file(&self.manifest)?;
        let failed = invalid.len();
        if self.json {
            // Written out, so that the members keep their documented order.
            output::line(format_args!(r#"{{"total":{total},"invalid":{}}}"#, json!(invalid)))?;
        } else {
            output::line(format_args!("{} of {total} signatures are valid", total - failed))?;
        }
        let summary = format!("{failed} of {total} entries did not pass");
        match (failed, unchecked) {
            (0, _) => Ok(()),
            (_, 0) => Err(Failure::rejected(summary)),
            _ => Err(Failure::unusable(format!(
                "{summary}, and {unchecked} of those could not be checked"
            ))),
        }
    }

    /// Reports each line that does not pass as its verdict comes.
    fn check(&self) -> Result<Tally, Failure> {
        let (mut tally, name) = (Tally::default(), output::path(&self.manifest));
        for verdict in heirloom::verify_manifest(&self.manifest)? {
            let verdict = verdict?;
            tally.total += 1;
            if let Err(error) = verdict.result() {
                output::note(format_args!("{name}: line {}: {error}", verdict.line()));
                tally.invalid.push(verdict.line());
                tally.unchecked += usize::from(!error.is_rejection());
            }
            if tally.unchecked > MAX_UNCHECKED {
                let message =
                    format!("over {MAX_UNCHECKED} lines could not be checked; check the path");
                return Err(Failure::unusable(message));
            }
        }
        if tally.total == 0 {
            output::note(format_args!("{name}: the manifest has no entries"));
        }
        Ok(tally)
    }
}
