//! Bounded reads and atomic writes.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use zeroize::Zeroizing;

use super::{Failure, InFile};

/// Who may read a file that we write.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    /// As the umask allows.
    Public = 0o666,
    /// The owner alone.
    Secret = 0o600,
}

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
    read().map_err(|cause| explain("read", &cause)).in_file(path)
}

/// Reads a regular file that holds no secret. One over `limit` is refused unread.
pub(crate) fn read_large(path: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    let failure = |cause| explain("read", &cause).in_file(path);
    let about = fs::metadata(path).map_err(failure)?;
    if !about.is_file() || about.len() > limit as u64 {
        let message =
            format!("this is not a regular file of at most {limit} bytes; check the path");
        return Err(Failure::unusable(message).in_file(path));
    }
    fs::read(path).map_err(failure)
}

/// Reads a file or pipe that holds no secret and may be large, refusing more than `limit` bytes.
pub(crate) fn read_public(path: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    let read = || {
        let file = File::open(path)?;
        let (known, mut bytes) = (file.metadata()?.len(), Vec::new());
        if known > limit as u64 {
            return Ok(None);
        }
        bytes.reserve_exact(known as usize);
        file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        Ok((bytes.len() <= limit).then_some(bytes))
    };
    let over = || Failure::unusable(format!("the file is over the limit of {} MiB", limit >> 20));
    read()
        .map_err(|cause| explain("read", &cause))
        .and_then(|bytes| bytes.ok_or_else(over))
        .in_file(path)
}

/// Reads a file with [`read`], and names it in any error from `parse`.
pub(crate) fn load<T>(
    path: &Path,
    limit: usize,
    parse: impl FnOnce(&[u8]) -> Result<T, heirloom::Error>,
) -> Result<T, Failure> {
    parse(&read(path, limit)?).in_file(path)
}

/// Refuses an output that would replace one of the inputs.
pub(crate) fn require_apart(output: &Path, inputs: &[&Path]) -> Result<(), Failure> {
    let Ok(target) = fs::canonicalize(output) else { return Ok(()) };
    let is_target = |input: &&Path| fs::canonicalize(input).is_ok_and(|input| input == target);
    if target.is_file() && inputs.iter().any(is_target) {
        let message = "the output would overwrite an input; choose another name";
        return Err(Failure::unusable(message).in_file(output));
    }
    Ok(())
}

/// Replaces the file at `path` in one step, or leaves it as it was. Links are followed, and a pipe
/// or a device is written to rather than replaced.
pub(crate) fn write(path: &Path, bytes: &[u8], access: Access) -> Result<(), Failure> {
    let written = if fs::metadata(path).is_ok_and(|about| !about.is_file()) {
        fs::write(path, bytes)
    } else {
        replace(&fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()), bytes, access)
    };
    written.map_err(|cause| explain("write", &cause)).in_file(path)
}

/// Writes a public file in one step, unless something is there already.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    create_as(path, bytes, Access::Public)
}

/// [`create`] for a file that only its owner may read.
pub(crate) fn create_secret(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    create_as(path, bytes, Access::Secret)
}

/// Creates a secret file and the public one that is useless without it, or neither.
pub(crate) fn create_pair(secret: (&Path, &[u8]), public: (&Path, &[u8])) -> Result<(), Failure> {
    create_secret(secret.0, secret.1)?;
    create(public.0, public.1).inspect_err(|_| drop(fs::remove_file(secret.0)))
}

fn create_as(path: &Path, bytes: &[u8], access: Access) -> Result<(), Failure> {
    let create = || Ok(stage(path, bytes, access)?.persist_noclobber(path).map(drop)?);
    create().map_err(|cause| explain("write", &cause)).in_file(path)
}

/// Makes a folder unless it exists, and checks that files can be written in it.
pub(crate) fn create_folder(path: &Path) -> Result<(), Failure> {
    let created = fs::create_dir_all(path).and_then(|()| tempfile::tempfile_in(path));
    created.map(drop).map_err(|cause| explain("make room for", &cause)).in_file(path)
}

fn replace(path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    Ok(stage(path, bytes, access)?.persist(path).map(drop)?)
}

/// A temporary file beside `path`, with `bytes` safely on the disk.
#[cfg_attr(not(unix), expect(unused_variables, unused_mut))]
fn stage(path: &Path, bytes: &[u8], access: Access) -> io::Result<tempfile::NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(access as u32));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn explain(verb: &str, cause: &io::Error) -> Failure {
    let remedy = match cause.kind() {
        ErrorKind::PermissionDenied => "check its permissions and its folder's",
        ErrorKind::AlreadyExists => "it is never overwritten, so move it away if you mean to",
        ErrorKind::IsADirectory => "name a file",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "free some space",
        _ => "check the path",
    };
    // The full text of an error about a temporary file would name that file.
    let cause =
        cause.raw_os_error().map_or_else(|| cause.kind().to_string(), |_| cause.to_string());
    Failure::unusable(format!("cannot {verb} the file: {cause}; {remedy}"))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_secret_is_private_even_where_it_replaces_a_public_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("share");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
        write(&path, b"new", Access::Secret).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
