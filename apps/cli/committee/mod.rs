//! `heirloom committee`: key generation, opening and recovery through files.

mod board;
mod generate;
pub(super) mod inspect;
mod open;
mod pin;
mod recover;
mod start;

use std::path::{Path, PathBuf};

use heirloom::committee::{Ceremony, MAX_FILE_BYTES};

use super::support::{Failure, files, output};

/// Share one key among trustees, enough of whom can name the signer of a ring signature
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    heirloom committee identity --out a.id\n  \
    heirloom committee init --board board --threshold 2 a.id.pub b.id.pub c.id.pub\n  \
    heirloom committee deal --board board --ceremony FINGERPRINT --identity a.id --state a.state\n  \
    heirloom committee check --board board --identity a.id\n  \
    heirloom committee finish --board board --identity a.id --out a.share\n\n\
    Every trustee takes each step but init, and gets the FINGERPRINT that init printed over a \
    channel that it trusts. No command here overwrites a file.")]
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

/// Files from trustees. A damaged one is named and left out, so that nobody can hold up the others.
struct Contributions<'a, T> {
    paths: Vec<&'a Path>,
    values: Vec<T>,
    wrong: Vec<&'a Path>,
}

impl<'a, T> Contributions<'a, T> {
    fn load(paths: &'a [PathBuf], parse: Parser<T>) -> Result<Self, Failure> {
        let mut loaded =
            Self { paths: Vec::new(), values: Vec::with_capacity(paths.len()), wrong: Vec::new() };
        for path in paths {
            match parse(&files::read(path, MAX_FILE_BYTES)?) {
                Ok(value) => {
                    loaded.paths.push(path);
                    loaded.values.push(value);
                }
                Err(error) => {
                    output::note(Failure::from(error).in_file(path));
                    loaded.wrong.push(path);
                }
            }
        }
        Ok(loaded)
    }

    /// Names files and never trustees, since anyone can put a trustee's number in a file.
    fn blame(&mut self, positions: &[usize], fault: &str) {
        for path in positions.iter().map(|&position| self.paths[position]) {
            output::note(format_args!("{}: {fault}, and was left out", output::path(path)));
            self.wrong.push(path);
        }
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
