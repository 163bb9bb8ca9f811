//! Bounded reads and atomic writes.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::Path;

use zeroize::Zeroizing;

pub(crate) use super::staged::Access;
use super::staged::{self, Staged};
use super::{Failure, InFile};

/// A pipe does not tell its length, so all of this is read before an endless one is refused.
const MAX_PIPE_BYTES: usize = 64 << 20;
const MAX_FOLDER_FILES: usize = 256;

/// Reads at most `limit + 1` bytes of a file or pipe, so that the parser, which must refuse more
/// than `limit`, can say so in its own words. The buffer never moves, and is zeroised on drop.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Zeroizing<Vec<u8>>, Failure> {
    let read = || {
        let file = File::open(path)?;
        let known = file.metadata().ok().filter(fs::Metadata::is_file).map(|about| about.len());
        let room = known.map_or(limit, |length| length.min(limit as u64) as usize) + 1;
        let mut bytes = Zeroizing::new(Vec::with_capacity(room));
        file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|cause| unread(path, &cause))
}

/// As [`read`] for a file that holds no secret, where `-` is standard input.
pub(crate) fn read_or_stdin(path: &Path, limit: usize) -> Result<Zeroizing<Vec<u8>>, Failure> {
    if path != Path::new("-") {
        return read(path, limit);
    }
    let mut bytes = Zeroizing::default();
    let outcome = io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes);
    outcome.map(|_| bytes).map_err(|cause| unread(path, &cause))
}

/// [`read`] for the regular files in a folder, up to `limit + 1` bytes in all.
pub(crate) fn read_folder(path: &Path, limit: usize) -> Result<Vec<Zeroizing<Vec<u8>>>, Failure> {
    let (mut files, mut total) = (Vec::new(), 0);
    for entry in fs::read_dir(path).map_err(|cause| unread(path, &cause))? {
        let own = entry.map_err(|cause| unread(path, &cause))?.path();
        if files.len() == MAX_FOLDER_FILES {
            let message = format!("the folder has over {MAX_FOLDER_FILES} files; check the path");
            return Err(Failure::unusable(message).in_file(path));
        }
        if let Some(room) = limit.checked_sub(total).filter(|_| own.is_file()) {
            let bytes = read(&own, room)?;
            total += bytes.len();
            files.push(bytes);
        }
    }
    Ok(files)
}

/// The length of a regular file of at most `limit` bytes.
pub(crate) fn regular_length(path: &Path, limit: usize) -> Result<u64, Failure> {
    let about = fs::metadata(path).map_err(|cause| unread(path, &cause))?;
    if !about.is_file() || about.len() > limit as u64 {
        let message =
            format!("this is not a regular file of at most {limit} bytes; check the path");
        return Err(Failure::unusable(message).in_file(path));
    }
    Ok(about.len())
}

/// Reads a regular file that holds no secret. One over `limit` is refused unread.
pub(crate) fn read_large(path: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    regular_length(path, limit)?;
    fs::read(path).map_err(|cause| unread(path, &cause))
}

/// Opens a file or pipe to read as it streams past.
pub(crate) fn open(path: &Path) -> Result<BufReader<File>, Failure> {
    File::open(path).map(BufReader::new).map_err(|cause| unread(path, &cause))
}

/// Reads a file or pipe that holds no secret and may be large, refusing more than `limit` bytes.
pub(crate) fn read_public(path: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    let failure = |cause| unread(path, &cause);
    let file = File::open(path).map_err(failure)?;
    let about = file.metadata().map_err(failure)?;
    let (limit, scope) = if about.is_file() {
        (limit, "")
    } else {
        (limit.min(MAX_PIPE_BYTES), " for a pipe or a device; save it to a file")
    };
    if about.len() <= limit as u64 {
        let mut bytes = Vec::with_capacity(about.len() as usize);
        if file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(failure)? <= limit {
            return Ok(bytes);
        }
    }
    let message = format!("the file is over the limit of {} MiB{scope}", limit >> 20);
    Err(Failure::unusable(message).in_file(path))
}

/// Reads a file with [`read`], and names it in any error from `parse`.
pub(crate) fn load<T>(
    path: &Path,
    limit: usize,
    parse: impl FnOnce(&[u8]) -> Result<T, heirloom::Error>,
) -> Result<T, Failure> {
    parse(&read(path, limit)?).in_file(path)
}

/// Refuses, before the work, a new file that could not be created.
pub(crate) fn require_new(path: &Path) -> Result<(), Failure> {
    let room = match fs::symlink_metadata(path) {
        Ok(_) => Err(ErrorKind::AlreadyExists.into()),
        Err(_) => tempfile::tempfile_in(staged::folder_of(path)).map(drop),
    };
    room.map_err(|cause| unwritten(path, &cause))
}

/// Writes a public file in one step, unless something is there already.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    create_all(&[(path, bytes, Access::Public)])
}

/// [`create`] for a file that only its owner may read.
pub(crate) fn create_secret(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    create_all(&[(path, bytes, Access::Secret)])
}

/// Creates a secret file and the public one that is useless without it, or neither.
pub(crate) fn create_pair(secret: (&Path, &[u8]), public: (&Path, &[u8])) -> Result<(), Failure> {
    create_all(&[(secret.0, secret.1, Access::Secret), (public.0, public.1, Access::Public)])
}

/// Creates every file or none. All are on the disk before the first gets its name.
pub(crate) fn create_all(files: &[(&Path, &[u8], Access)]) -> Result<(), Failure> {
    let staged = files.iter().map(|&(path, bytes, access)| {
        Staged::new(path, bytes, access).map_err(|cause| unwritten(path, &cause))
    });
    for (index, file) in staged.collect::<Result<Vec<_>, _>>()?.into_iter().enumerate() {
        if let Err(cause) = file.create() {
            files[..index].iter().for_each(|(path, ..)| drop(fs::remove_file(path)));
            return Err(unwritten(files[index].0, &cause));
        }
    }
    files.iter().for_each(|(path, ..)| staged::sync_folder_of(path));
    Ok(())
}

/// Makes a folder unless it exists, and checks that files can be written in it.
pub(crate) fn create_folder(path: &Path) -> Result<(), Failure> {
    let created = fs::create_dir_all(path).and_then(|()| tempfile::tempfile_in(path));
    created.map(drop).map_err(|cause| explain("make room for", &cause)).in_file(path)
}

fn unread(path: &Path, cause: &io::Error) -> Failure {
    explain("read", cause).in_file(path)
}

pub(crate) fn unwritten(path: &Path, cause: &io::Error) -> Failure {
    explain("write", cause).in_file(path)
}

fn explain(verb: &str, cause: &io::Error) -> Failure {
    let remedy = match cause.kind() {
        ErrorKind::PermissionDenied => "check its permissions and its folder's",
        ErrorKind::AlreadyExists => "it is never overwritten, so move it away if you mean to",
        ErrorKind::IsADirectory => "name a file",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "free some space",
        ErrorKind::FileTooLarge => "raise the limit on the size of files",
        ErrorKind::NotFound if verb == "write" => "check the path, and make its folder first",
        _ => "check the path",
    };
    // The full text of an error about a temporary file would name that file.
    let cause =
        cause.raw_os_error().map_or_else(|| cause.kind().to_string(), |_| cause.to_string());
    Failure::unusable(format!("cannot {verb} the file: {cause}; {remedy}"))
}
