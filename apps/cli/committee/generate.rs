//! The rounds of key generation.

use std::path::PathBuf;

use heirloom::committee::{DealerState, Round};

use super::board::{BoardFlags, fingerprint, load_ceremony, load_trustee, message_path};
use super::{load, pin, print_ceremony, print_fingerprint};
use crate::support::{Failure, InFile, files, output};

/// Round 1: post a dealing, with a share encrypted to each trustee
#[derive(clap::Args)]
pub(super) struct Deal {
    /// The folder of the ceremony's public files
    #[arg(long, value_name = "DIR")]
    board: PathBuf,

    /// The fingerprint that init printed. Get it from whoever ran that, not from the board. It is
    /// remembered for the later steps, in a file beside the identity
    #[arg(long, value_name = "FINGERPRINT", value_parser = fingerprint)]
    ceremony: [u8; 32],

    /// Your secret identity
    #[arg(long, value_name = "FILE")]
    identity: PathBuf,

    /// A new secret file, for answering complaints. Delete it when the ceremony is over
    #[arg(long, value_name = "FILE")]
    state: PathBuf,
}

impl Deal {
    pub(super) fn run(self) -> Result<(), Failure> {
        let ceremony = load_ceremony(&self.board, Some(self.ceremony))?;
        let (identity, number) = load_trustee(&self.identity, &ceremony)?;
        let (dealing, state) = ceremony.deal(&identity)?;
        let path = message_path(&self.board, Round::Dealing, number);
        files::create_pair((&self.state, &state.to_bytes()), (&path, &dealing))?;
        if let Err(failure) = pin::record(&self.identity, &self.board, self.ceremony) {
            [&self.state, &path]
                .into_iter()
                .for_each(|written| drop(std::fs::remove_file(written)));
            return Err(failure);
        }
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
        let (ceremony, identity, number) = self.flags.join(&self.identity)?;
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
        let (ceremony, identity, number) = self.flags.join(&self.identity)?;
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
        self.out.as_deref().map_or(Ok(()), files::require_new)?;
        let (ceremony, identity) = match &self.identity {
            Some(path) => {
                self.flags.join(path).map(|(ceremony, identity, _)| (ceremony, Some(identity)))?
            }
            None => (self.flags.observe()?, None),
        };
        let board = self.flags.read(&ceremony, Round::Answer)?;
        let (committee, disqualified) = board.committee().in_file(folder)?;
        let share = identity.map(|identity| board.share(&identity)).transpose().in_file(folder)?;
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
