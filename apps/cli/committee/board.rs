//! The folder of a ceremony's public files. Anyone may be able to write to it.

use std::path::{Path, PathBuf};

use heirloom::committee::{Board, Ceremony, Identity, MAX_FILE_BYTES, Round};

use super::pin;
use crate::support::{Failure, InFile, files, output};

pub(super) const CEREMONY: &str = "ceremony";

#[derive(clap::Args)]
pub(super) struct BoardFlags {
    /// The folder of the ceremony's public files
    #[arg(long, value_name = "DIR")]
    board: PathBuf,

    /// Refuse any ceremony but this one [default: the one that this identity confirmed at deal]
    #[arg(long, value_name = "FINGERPRINT", value_parser = fingerprint)]
    ceremony: Option<[u8; 32]>,

    /// Go on without the trustees whose files are missing or not authentic. All must agree to this
    #[arg(long)]
    skip_missing: bool,
}

pub(super) fn fingerprint(text: &str) -> Result<[u8; 32], &'static str> {
    hex::FromHex::from_hex(text).map_err(|_| "a fingerprint is 64 hexadecimal digits")
}

/// Nobody signs this file, so only its fingerprint shows that it is the `confirmed` one.
pub(super) fn load_ceremony(
    board: &Path,
    confirmed: Option<[u8; 32]>,
) -> Result<Ceremony, Failure> {
    let path = board.join(CEREMONY);
    let ceremony =
        Ceremony::from_bytes(&files::read_large(&path, MAX_FILE_BYTES)?).in_file(&path)?;
    if confirmed.is_some_and(|confirmed| confirmed != ceremony.fingerprint()) {
        let message = format!(
            "this is ceremony {}, not the one that was confirmed with --ceremony; find out who wrote it",
            hex::encode(ceremony.fingerprint())
        );
        return Err(Failure::rejected(message).in_file(&path));
    }
    Ok(ceremony)
}

/// An identity and its number in the ceremony.
pub(super) fn load_trustee(path: &Path, ceremony: &Ceremony) -> Result<(Identity, u32), Failure> {
    let identity = super::load(path, Identity::from_bytes)?;
    let number = ceremony.number_of(&identity).in_file(path)?;
    Ok((identity, number))
}

pub(super) fn message_path(folder: &Path, round: Round, trustee: u32) -> PathBuf {
    folder.join(format!("{round}-{trustee}"))
}

impl BoardFlags {
    pub(super) fn folder(&self) -> &Path {
        &self.board
    }

    /// The ceremony, for someone who is no trustee.
    pub(super) fn observe(&self) -> Result<Ceremony, Failure> {
        load_ceremony(&self.board, self.ceremony)
    }

    /// The ceremony that the trustee has confirmed, with its identity and number.
    pub(super) fn join(&self, path: &Path) -> Result<(Ceremony, Identity, u32), Failure> {
        let confirmed =
            self.ceremony.map_or_else(|| pin::recall(path, &self.board), |it| Ok(Some(it)))?;
        let ceremony = load_ceremony(&self.board, confirmed)?;
        let (identity, number) = load_trustee(path, &ceremony)?;
        // An identity without pins still shows by its own signature that it has dealt here.
        if confirmed.is_none() && !self.has_dealt(&ceremony, number) {
            let message = "this trustee has not confirmed the ceremony; pass --ceremony with the \
                           fingerprint from whoever ran init";
            return Err(Failure::unusable(message).in_file(path));
        }
        Ok((ceremony, identity, number))
    }

    fn has_dealt(&self, ceremony: &Ceremony, trustee: u32) -> bool {
        let mut board = Board::new(ceremony);
        let dealing =
            files::read_large(&message_path(&self.board, Round::Dealing, trustee), MAX_FILE_BYTES);
        dealing.is_ok_and(|dealing| board.post(&dealing).is_ok())
            && board.missing(Round::Dealing).is_ok_and(|missing| !missing.contains(&trustee))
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
