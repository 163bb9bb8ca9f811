use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use super::support::{Failure, output};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(heirloom completions bash)")]
pub(super) struct Args {
    /// The shell to complete for
    shell: Shell,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "heirloom", &mut script);
        output::line(String::from_utf8_lossy(&script).trim_end())
    }
}
