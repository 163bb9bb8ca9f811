//! Streaming a manifest through batch verification, a bounded chunk at a time.

use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::{self};
use std::path::{Path, PathBuf};

use heirloom_core::{Algorithm, Error};
use tracing::info_span;

use super::entry::{Entry, Keys};
use super::lines::Lines;
use super::verify_signatures;

/// A chunk ends at this many entries, which is about where longer batches stop gaining.
pub(super) const CHUNK_ENTRIES: usize = 4096;
/// It also ends once its lines and messages come to this many bytes.
const CHUNK_BYTES: usize = 16 << 20;

/// A pipe or a device may give blank lines for ever.
const MAX_BLANK_BYTES: usize = 1 << 20;

/// Checks the signatures that a manifest lists, one `{"key": PATH, "message": PATH, "signature":
/// PATH}` a line, with paths relative to the manifest.
///
/// A line may also give `"alg"`, `"kid"` and `"recovery_id"`. The manifest is read as the verdicts
/// are taken, so its length does not matter.
///
/// ```no_run
/// for verdict in heirloom::verify_manifest("signatures.jsonl")? {
///     let verdict = verdict?;
///     if let Err(error) = verdict.result() {
///         eprintln!("line {}: {error}", verdict.line());
///     }
/// }
/// # Ok::<(), heirloom::Error>(())
/// ```
///
/// # Errors
///
/// If the manifest itself cannot be read, here or as the iterator's last item. A fault in a line or
/// in the files that it names is that line's verdict.
pub fn verify_manifest(path: impl AsRef<Path>) -> Result<ManifestVerdicts, Error> {
    let path = path.as_ref();
    let lines = File::open(path).map(Lines::new).map_err(unreadable)?;
    Ok(ManifestVerdicts {
        lines: Some(lines),
        folder: path.parent().unwrap_or(path).to_owned(),
        line: 0,
        keys: Keys::default(),
        ready: VecDeque::new(),
    })
}

fn unreadable(cause: io::Error) -> Error {
    Error::unreadable(format!("cannot read the manifest: {cause}; check its path and permissions"))
}

/// The verdict on one line of a manifest.
#[derive(Clone, Debug)]
pub struct ManifestVerdict {
    line: u64,
    result: Result<Algorithm, Error>,
}

impl ManifestVerdict {
    /// The line's number, from 1. Blank lines count, though they get no verdict.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The algorithm of a valid signature.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if the signature is not valid, and another kind of error
    /// if the line could not be checked.
    pub fn result(&self) -> Result<Algorithm, &Error> {
        self.result.as_ref().copied()
    }
}

/// The verdicts of [`verify_manifest`], in the order of their lines.
pub struct ManifestVerdicts {
    /// `None` once the manifest has ended or failed.
    lines: Option<Lines<File>>,
    folder: PathBuf,
    line: u64,
    keys: Keys,
    ready: VecDeque<Result<ManifestVerdict, Error>>,
}

impl ManifestVerdicts {
    fn check_chunk(&mut self) {
        let mut chunk = Vec::new();
        let failure = info_span!("files").in_scope(|| self.read_chunk(&mut chunk)).err();
        let _span = info_span!("signatures").entered();
        let signed: Vec<_> =
            chunk.iter().flat_map(|(_, entry)| entry).map(Entry::as_signed).collect();
        let mut results = verify_signatures(&signed).into_iter();
        for (line, entry) in chunk {
            let next =
                |_| results.next().unwrap_or_else(|| Err(Error::bug("a verdict is missing")));
            self.ready.push_back(Ok(ManifestVerdict { line, result: entry.and_then(next) }));
        }
        self.ready.extend(failure.map(unreadable).map(Err));
    }

    fn read_chunk(&mut self, chunk: &mut Vec<(u64, Result<Entry, Error>)>) -> io::Result<()> {
        let Some(mut lines) = self.lines.take() else { return Ok(()) };
        let (mut bytes, mut blank_bytes) = (0, 0);
        while chunk.len() < CHUNK_ENTRIES && bytes < CHUNK_BYTES {
            let Some(text) = lines.next_line()? else { return Ok(()) };
            self.line += 1;
            if text.as_ref().is_ok_and(|text| text.trim().is_empty()) {
                blank_bytes += 1 + lines.last_length();
                if blank_bytes > MAX_BLANK_BYTES {
                    return Err(io::Error::other("it has over 1 MiB of blank lines in a row"));
                }
                continue;
            }
            blank_bytes = 0;
            bytes += text.as_ref().map_or(0, String::len);
            let entry = text.and_then(|text| Entry::load(&text, &self.folder, &mut self.keys));
            bytes += entry.as_ref().map_or(0, Entry::message_len);
            chunk.push((self.line, entry));
        }
        self.lines = Some(lines);
        Ok(())
    }
}

impl Iterator for ManifestVerdicts {
    type Item = Result<ManifestVerdict, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty() {
            self.check_chunk();
        }
        self.ready.pop_front()
    }
}

impl fmt::Debug for ManifestVerdicts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ManifestVerdicts").field("line", &self.line).finish_non_exhaustive()
    }
}
