//! `heirloom committee`: key generation, opening and recovery through files.

mod board;
mod generate;
pub(super) mod inspect;
mod open;
mod recover;
mod start;

use std::path::Path;

use heirloom::committee::{Ceremony, MAX_FILE_BYTES};

use super::support::{Failure, files, output};

/// Share one key among trustees, enough of whom can name the signer of a ring signature
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    heirloom committee identity --out a.id\n  \
    heirloom committee init --board board --threshold 2 a.id.pub b.id.pub c.id.pub\n  \
    heirloom committee deal --board board --identity a.id --state a.state\n  \
    heirloom committee check --board board --identity a.id\n  \
    heirloom committee finish --board board --identity a.id --out a.share\n\n\
    Every trustee takes each step but init. No command here overwrites a file.")]
pub(super) struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    Identity(start::NewIdentity),
    Init(start::Init),
    Deal(generate::Deal),
    Check(generate::Check),
    Answer(generate::Answer),
    Finish(generate::Finish),
    Open(open::Open),
    Identify(open::Identify),
    Recover(recover::Recover),
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        match self.step {
            Step::Identity(step) => step.run(),
            Step::Init(step) => step.run(),
            Step::Deal(step) => step.run(),
            Step::Check(step) => step.run(),
            Step::Answer(step) => step.run(),
            Step::Finish(step) => step.run(),
            Step::Open(step) => step.run(),
            Step::Identify(step) => step.run(),
            Step::Recover(step) => step.run(),
        }
    }
}

type Parser<T> = fn(&[u8]) -> Result<T, heirloom::Error>;

fn load<T>(path: &Path, parse: Parser<T>) -> Result<T, Failure> {
    files::load(path, MAX_FILE_BYTES, parse)
}

/// Names and leaves out the damaged files, so that one trustee cannot hold up the others.
fn load_contributions<T>(paths: &[impl AsRef<Path>], parse: Parser<T>) -> Result<Vec<T>, Failure> {
    let mut contributions = Vec::with_capacity(paths.len());
    for path in paths.iter().map(AsRef::as_ref) {
        match parse(&files::read(path, MAX_FILE_BYTES)?) {
            Ok(contribution) => contributions.push(contribution),
            Err(error) => output::note(Failure::from(error).in_file(path)),
        }
    }
    Ok(contributions)
}

fn note_wrong(what: &str, trustees: &[u32]) {
    for trustee in trustees {
        output::note(format_args!("the {what} of trustee {trustee} is wrong, and was left out"));
    }
}

/// Shows whom a step has trusted, since the board's file can change before and after it.
fn print_ceremony(ceremony: &Ceremony) -> Result<(), Failure> {
    print_fingerprint("ceremony", ceremony.fingerprint())?;
    let trustees = ceremony.trustees();
    output::line(format_args!("threshold {} of {}", ceremony.threshold(), trustees.len()))?;
    (1..).zip(trustees).try_for_each(|(number, trustee)| {
        print_fingerprint(&format!("trustee {number}"), trustee.fingerprint())
    })
}

fn print_fingerprint(of: &str, fingerprint: [u8; 32]) -> Result<(), Failure> {
    output::line(format_args!("{of} {}", hex::encode(fingerprint)))
}
