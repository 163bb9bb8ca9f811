//! Where a command's result goes, and what it may replace there.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use heirloom::FileKind;

use super::staged::{Access, Staged, folder_of};
use super::{Failure, files};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// A kind of output, which may replace another of that kind.
pub(crate) trait Kind: Copy {
    /// Whether a file with these first 16 bytes is one.
    fn begins(self, start: &[u8]) -> bool;
}

impl Kind for FileKind {
    fn begins(self, start: &[u8]) -> bool {
        Self::of(start).is_ok_and(|own| own == self)
    }
}

#[derive(clap::Args)]
pub(crate) struct Destination {
    /// Where to write. A file that is there is replaced only if it is empty or of the same kind
    #[arg(long = "out", id = "out", value_name = "FILE")]
    pub(crate) path: PathBuf,

    /// Replace a file of any kind, unless it is an input
    #[arg(long)]
    force: bool,
}

impl Destination {
    /// Refuses, before the work, an output that could not be written or must not be.
    pub(crate) fn check(&self, kind: impl Kind, inputs: &[&Path]) -> Result<(), Failure> {
        let own = fs::canonicalize(&self.path).ok().filter(|path| path.is_file());
        if own.is_some() && inputs.iter().any(|input| fs::canonicalize(input).ok() == own) {
            return Err(self.refusal("the output would overwrite an input; choose another name"));
        }
        let Some(target) = self.file_to_replace(kind)? else { return Ok(()) };
        tempfile::tempfile_in(folder_of(&target)).map(drop).map_err(|cause| self.unwritten(&cause))
    }

    /// Replaces the file in one step, or leaves it as it was. A stream is added to.
    pub(crate) fn write(&self, kind: impl Kind, bytes: &[u8]) -> Result<(), Failure> {
        let written = match self.file_to_replace(kind)? {
            Some(target) => Staged::new(&target, bytes, Access::Public).and_then(Staged::replace),
            None => {
                File::options().append(true).open(&self.path).and_then(|mut it| it.write_all(bytes))
            }
        };
        written.map_err(|cause| self.unwritten(&cause))
    }

    /// The file that the path leads to, which need not exist, or `None` for a stream.
    fn file_to_replace(&self, kind: impl Kind) -> Result<Option<PathBuf>, Failure> {
        let about = match fs::metadata(&self.path) {
            Ok(about) if about.is_dir() => {
                return Err(self.unwritten(&io::ErrorKind::IsADirectory.into()));
            }
            Ok(about) => about,
            // A link that leads nowhere is an error, not something to replace.
            Err(cause) if cause.kind() != io::ErrorKind::NotFound || self.path.is_symlink() => {
                return Err(self.unwritten(&cause));
            }
            Err(_) => return Ok(Some(self.path.clone())),
        };
        if !about.is_file() || is_descriptor(&self.path) {
            return Ok(None);
        }
        if about.len() > 0 && !self.force && !kind.begins(&start_of(&self.path)) {
            return Err(self.refusal("a file of another kind is here; choose another name, or pass --force to replace it"));
        }
        fs::canonicalize(&self.path).map(Some).map_err(|cause| self.unwritten(&cause))
    }

    fn refusal(&self, message: &str) -> Failure {
        Failure::unusable(message).in_file(&self.path)
    }

    fn unwritten(&self, cause: &io::Error) -> Failure {
        files::unwritten(&self.path, cause)
    }
}

/// Empty if it cannot be read.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|own| own.take(16).read_to_end(&mut start));
    read.map(|_| start).unwrap_or_default()
}

/// Whether `path` names something that the shell opened, as `/dev/stdout` does.
fn is_descriptor(path: &Path) -> bool {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let mut hops = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS);
    let lists_descriptors = |folder: PathBuf| {
        folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
    };
    hops.any(|hop| fs::canonicalize(folder_of(&hop)).is_ok_and(lists_descriptors))
}
