//! The ceremonies that a trustee has confirmed, in a file beside its identity.
//!
//! Each line is a ceremony's fingerprint and the board that it was dealt on. The board cannot hold
//! this: whoever writes to it could put back an earlier ceremony, with the trustee's own messages.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::support::{Failure, files, output};

const MAX_BYTES: usize = 1 << 20;

fn file_of(identity: &Path) -> PathBuf {
    let mut name = identity.as_os_str().to_owned();
    name.push(".ceremonies");
    name.into()
}

fn name_of(board: &Path) -> String {
    // Links are not followed, as they may be the board's own.
    let absolute = std::path::absolute(board).unwrap_or_else(|_| board.to_owned());
    output::path(&PathBuf::from_iter(absolute.components()))
}

/// The last ceremony that was confirmed on this board, or on any if the board has moved.
pub(super) fn recall(identity: &Path, board: &Path) -> Result<Option<[u8; 32]>, Failure> {
    let path = file_of(identity);
    if fs::symlink_metadata(&path).is_err() {
        return Ok(None);
    }
    let (bytes, board) = (files::read_large(&path, MAX_BYTES)?, name_of(board));
    let text = String::from_utf8_lossy(&bytes);
    let pins = || text.lines().rev().filter_map(|line| line.split_once(' '));
    let pin = pins().find(|&(_, own)| own == board).or(pins().next());
    let fingerprint = pin.and_then(|(digits, _)| hex::FromHex::from_hex(digits).ok());
    fingerprint
        .map(Some)
        .ok_or_else(|| Failure::unusable("the file is damaged; pass --ceremony").in_file(&path))
}

pub(super) fn record(identity: &Path, board: &Path, fingerprint: [u8; 32]) -> Result<(), Failure> {
    let (path, line) =
        (file_of(identity), format!("{} {}\n", hex::encode(fingerprint), name_of(board)));
    let append = || {
        let mut file = File::options().create(true).append(true).open(&path)?;
        file.write_all(line.as_bytes())?;
        file.sync_all()
    };
    append().map_err(|cause| files::unwritten(&path, &cause))
}
