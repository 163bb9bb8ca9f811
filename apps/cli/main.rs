//! The `heirloom` command. Each subcommand is a file with an `Args` type, whose doc comment is its help.

mod batch;
mod bench;
mod check;
mod committee;
mod completions;
mod demo;
mod inspect;
mod nonce;
mod openid4vp;
mod present;
mod prove;
mod ring;
mod serve;
mod setup;
mod support;
mod verify;

use std::process::ExitCode;

use clap::Parser;

use self::support::{Failure, output};

macro_rules! commands {
    ($($variant:ident => $module:ident,)+) => {
        #[derive(clap::Subcommand)]
        enum Command {
            $($variant($module::Args),)+
        }

        impl Command {
            fn run(self) -> Result<(), Failure> {
                match self {
                    $(Self::$variant(args) => args.run(),)+
                }
            }
        }
    };
}

commands! {
    Demo => demo,
    Prove => prove,
    Verify => verify,
    Setup => setup,
    Present => present,
    Check => check,
    Openid4vp => openid4vp,
    Serve => serve,
    Nonce => nonce,
    Inspect => inspect,
    Ring => ring,
    Batch => batch,
    Committee => committee,
    Bench => bench,
    Completions => completions,
}

/// Prove that you hold an RSA, ECDSA or Ed25519 signature, showing neither it nor the message
#[derive(Parser)]
#[command(
    name = "heirloom",
    version,
    after_help = "Example:\n  heirloom demo\n\n\
        Exit status: 0 on success, 1 if a signature or proof is rejected, and 2 for wrong usage\n\
        or an input that is unreadable, unsupported or over a limit."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let outcome = match Cli::try_parse() {
        Ok(cli) => cli.command.run(),
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => output::printed(help.print()),
    };
    outcome.map_or_else(|failure| failure.exit(), |()| ExitCode::SUCCESS)
}
