//! The folder of a ceremony's public files. Anyone may be able to write to it.

use std::path::{Path, PathBuf};

use heirloom::committee::{Board, Ceremony, MAX_FILE_BYTES, Round};

use crate::cli::support::{Failure, InFile, files, output};

pub(super) const CEREMONY: &str = "ceremony";

#[derive(clap::Args)]
pub(super) struct CeremonyFlags {
    /// The folder of the ceremony's public files
    #[arg(long, value_name = "DIR")]
    pub(super) board: PathBuf,

    /// Refuse any ceremony but this one. Get the fingerprint from whoever ran init, not the board
    #[arg(long, value_name = "FINGERPRINT", value_parser = fingerprint)]
    ceremony: Option<[u8; 32]>,
}

#[derive(clap::Args)]
pub(super) struct BoardFlags {
    #[command(flatten)]
    source: CeremonyFlags,

    /// Go on without the trustees whose files are missing or not authentic. All must agree to this
    #[arg(long)]
    skip_missing: bool,
}

fn fingerprint(text: &str) -> Result<[u8; 32], &'static str> {
    hex::FromHex::from_hex(text).map_err(|_| "a fingerprint is 64 hexadecimal digits")
}

impl CeremonyFlags {
    /// Nobody signs this file, so only its fingerprint shows that it is the agreed one.
    pub(super) fn load(&self) -> Result<Ceremony, Failure> {
        let path = self.board.join(CEREMONY);
        let bytes = files::read_large(&path, MAX_FILE_BYTES)?;
        let ceremony = Ceremony::from_bytes(&bytes).in_file(&path)?;
        if self.ceremony.is_some_and(|expected| expected != ceremony.fingerprint()) {
            let message = format!(
                "this is ceremony {}, not the one that --ceremony names; find out who wrote it",
                hex::encode(ceremony.fingerprint())
            );
            return Err(Failure::rejected(message).in_file(&path));
        }
        Ok(ceremony)
    }
}

pub(super) fn message_path(folder: &Path, round: Round, trustee: u32) -> PathBuf {
    folder.join(format!("{round}-{trustee}"))
}

impl BoardFlags {
    pub(super) fn folder(&self) -> &Path {
        &self.source.board
    }

    pub(super) fn ceremony(&self) -> Result<Ceremony, Failure> {
        self.source.load()
    }

    /// Every message up to and including the round `last`.
    pub(super) fn read<'a>(
        &self,
        ceremony: &'a Ceremony,
        last: Round,
    ) -> Result<Board<'a>, Failure> {
        let mut board = Board::new(ceremony);
        for &round in Round::ALL.iter().filter(|&&round| round <= last) {
            let trustees = 1..=ceremony.trustees().len() as u32;
            let paths = trustees.map(|trustee| message_path(self.folder(), round, trustee));
            for path in paths.filter(|path| path.exists()) {
                let bytes = files::read_large(&path, MAX_FILE_BYTES);
                match bytes.and_then(|bytes| board.post(&bytes).in_file(&path)) {
                    Err(failure) if self.skip_missing => output::note(failure),
                    posted => posted?,
                }
            }
            self.require_none(round, &board.missing(round).in_file(self.folder())?)?;
        }
        Ok(board)
    }

    /// Writes a result that every trustee computes alike, or checks the one that is there.
    pub(super) fn publish(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        let path = self.folder().join(name);
        match files::create(&path, bytes) {
            Err(_) if path.exists() && files::read_large(&path, MAX_FILE_BYTES)? == bytes => Ok(()),
            Err(_) if path.exists() => Err(Failure::rejected(
                "this is not what the board's messages give now; find out who wrote it and what \
                 they saw, then remove it",
            )
            .in_file(&path)),
            written => written,
        }
    }

    fn require_none(&self, round: Round, missing: &[u32]) -> Result<(), Failure> {
        if missing.is_empty() {
            return Ok(());
        }
        let names = Vec::from_iter(missing.iter().map(|trustee| format!("trustee {trustee}")));
        let absence = format!("there is no {round} from {}", names.join(", "));
        if !self.skip_missing {
            let message = format!("{absence}; wait, or pass --skip-missing");
            return Err(Failure::unusable(message).in_file(self.folder()));
        }
        output::note(absence);
        Ok(())
    }
}
