//! The rounds of key generation.

use std::path::{Path, PathBuf};

use heirloom::committee::{Ceremony, DealerState, Identity, Round};

use super::board::{BoardFlags, CeremonyFlags, message_path};
use super::{load, print_ceremony, print_fingerprint};
use crate::cli::support::{Failure, InFile, files, output};

/// An identity and its number in the ceremony.
fn trustee(path: &Path, ceremony: &Ceremony) -> Result<(Identity, u32), Failure> {
    let identity = load(path, Identity::from_bytes)?;
    let number = ceremony.number_of(&identity).in_file(path)?;
    Ok((identity, number))
}

/// Round 1: post a dealing, with a share encrypted to each trustee
#[derive(clap::Args)]
pub(super) struct Deal {
    #[command(flatten)]
    flags: CeremonyFlags,

    /// Your secret identity
    #[arg(long, value_name = "FILE")]
    identity: PathBuf,

    /// A new secret file, for answering complaints. Delete it when the ceremony is over
    #[arg(long, value_name = "FILE")]
    state: PathBuf,
}

impl Deal {
    pub(super) fn run(self) -> Result<(), Failure> {
        let ceremony = self.flags.load()?;
        let (identity, number) = trustee(&self.identity, &ceremony)?;
        let (dealing, state) = ceremony.deal(&identity)?;
        let path = message_path(&self.flags.board, Round::Dealing, number);
        files::create_pair((&self.state, &state.to_bytes()), (&path, &dealing))?;
        output::line(format_args!("dealt as trustee {number}"))?;
        print_ceremony(&ceremony)
    }
}

/// Round 2: check your shares, and post a report with any complaints
#[derive(clap::Args)]
pub(super) struct Check {
    #[command(flatten)]
    flags: BoardFlags,

    /// Your secret identity
    #[arg(long, value_name = "FILE")]
    identity: PathBuf,
}

impl Check {
    pub(super) fn run(self) -> Result<(), Failure> {
        let ceremony = self.flags.ceremony()?;
        let (identity, number) = trustee(&self.identity, &ceremony)?;
        let (report, complaints) = self.flags.read(&ceremony, Round::Dealing)?.report(&identity)?;
        files::create(&message_path(self.flags.folder(), Round::Report, number), &report)?;
        if complaints.is_empty() {
            return output::line("no complaints");
        }
        complaints.iter().try_for_each(|dealer| {
            output::line(format_args!("complained of trustee {dealer}, who must answer"))
        })
    }
}

/// Round 3, if anyone complains of you: publish the shares in question
#[derive(clap::Args)]
pub(super) struct Answer {
    #[command(flatten)]
    flags: BoardFlags,

    /// Your secret identity
    #[arg(long, value_name = "FILE")]
    identity: PathBuf,

    /// The secret file that deal wrote
    #[arg(long, value_name = "FILE")]
    state: PathBuf,
}

impl Answer {
    pub(super) fn run(self) -> Result<(), Failure> {
        let ceremony = self.flags.ceremony()?;
        let (identity, number) = trustee(&self.identity, &ceremony)?;
        let state = load(&self.state, DealerState::from_bytes)?;
        let board = self.flags.read(&ceremony, Round::Report)?;
        let Some(answer) = board.answer(&identity, &state).in_file(self.flags.folder())? else {
            return output::line("nobody complains of you");
        };
        files::create(&message_path(self.flags.folder(), Round::Answer, number), &answer)?;
        output::line("answered")
    }
}

/// Compute the committee, the opener's key and your share
#[derive(clap::Args)]
pub(super) struct Finish {
    #[command(flatten)]
    flags: BoardFlags,

    /// Your secret identity. Without it, only the public result is computed
    #[arg(long, value_name = "FILE", requires = "out")]
    identity: Option<PathBuf>,

    /// A new secret file for your share
    #[arg(long, value_name = "FILE", requires = "identity")]
    out: Option<PathBuf>,
}

impl Finish {
    pub(super) fn run(self) -> Result<(), Failure> {
        let folder = self.flags.folder();
        let ceremony = self.flags.ceremony()?;
        let trustee = self.identity.map(|path| trustee(&path, &ceremony)).transpose()?;
        let board = self.flags.read(&ceremony, Round::Answer)?;
        let (committee, disqualified) = board.committee().in_file(folder)?;
        let share =
            trustee.map(|(identity, _)| board.share(&identity)).transpose().in_file(folder)?;
        self.flags.publish("committee", &committee.to_bytes())?;
        self.flags.publish("opener.pem", committee.opener_pem()?.as_bytes())?;
        if let Some((share, path)) = share.zip(self.out) {
            files::create_secret(&path, &share.to_bytes())?;
        }
        disqualified.iter().try_for_each(output::line)?;
        print_fingerprint("opener", committee.opener().fingerprint())?;
        print_fingerprint("committee", committee.fingerprint())?;
        print_ceremony(&ceremony)
    }
}
