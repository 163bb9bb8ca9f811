//! A file that is whole on the disk before it gets its name.
//!
//! On Linux it has no name at all until then, so a killed process leaves nothing behind. Elsewhere,
//! and on file systems without `O_TMPFILE`, it has a temporary name that only a kill leaves.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use tempfile::{Builder, TempPath};

/// Who may read a file that we write.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    /// As the umask allows.
    Public = 0o666,
    /// The owner alone.
    Secret = 0o600,
}

pub(super) struct Staged<'a> {
    target: &'a Path,
    file: File,
    temporary: Option<TempPath>,
}

impl<'a> Staged<'a> {
    pub(super) fn new(target: &'a Path, bytes: &[u8], access: Access) -> io::Result<Self> {
        match unnamed::open(folder_of(target), access) {
            Some(file) => Self { target, file, temporary: None }.fill(bytes),
            None => Self::named(target, access)?.fill(bytes),
        }
    }

    #[cfg_attr(not(unix), expect(unused_variables, unused_mut))]
    fn named(target: &'a Path, access: Access) -> io::Result<Self> {
        let mut builder = Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(access as u32));
        let (file, temporary) = builder.tempfile_in(folder_of(target))?.into_parts();
        Ok(Self { target, file, temporary: Some(temporary) })
    }

    fn fill(mut self, bytes: &[u8]) -> io::Result<Self> {
        self.file.write_all(bytes)?;
        self.file.sync_all()?;
        Ok(self)
    }

    /// Gives it its name, unless that is taken.
    pub(super) fn create(self) -> io::Result<()> {
        match self.temporary {
            Some(temporary) => Ok(temporary.persist_noclobber(self.target)?),
            None => unnamed::link(&self.file, self.target),
        }
    }

    /// Gives it its name, in place of any file that has it.
    pub(super) fn replace(self) -> io::Result<()> {
        let link = |name: &Path| unnamed::link(&self.file, name);
        let temporary = match self.temporary {
            Some(temporary) => temporary,
            None if link(self.target).is_ok() => return Ok(()),
            // Only a rename replaces a file, and it needs a name to start from.
            None => Builder::new().make_in(folder_of(self.target), link)?.into_temp_path(),
        };
        Ok(temporary.persist(self.target)?)
    }
}

/// Makes a new name outlast a power cut, where folders can be synced.
pub(super) fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::*;

    pub(super) fn open(folder: &Path, access: Access) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(access as u32)).ok()?.into();
        Path::new(&handle(&file)).exists().then_some(file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    /// The one path by which such a file can be linked without privileges.
    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::*;

    pub(super) fn open(_: &Path, _: Access) -> Option<File> {
        None
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn with_or_without_a_temporary_name_only_replacing_overwrites() {
        for is_named in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("share");
            let stage = |bytes: &[u8], access| match is_named {
                true => Staged::named(&path, access).unwrap().fill(bytes).unwrap(),
                false => Staged::new(&path, bytes, access).unwrap(),
            };
            stage(b"old", Access::Public).create().unwrap();
            let refusal = stage(b"other", Access::Public).create().unwrap_err();
            assert_eq!(refusal.kind(), io::ErrorKind::AlreadyExists);
            assert_eq!(fs::read(&path).unwrap(), b"old");
            stage(b"new", Access::Secret).replace().unwrap();
            assert_eq!(fs::read(&path).unwrap(), b"new");
            assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
