//! The folder that `setup` writes.

use std::path::{Path, PathBuf};

use heirloom::{ProvingParameters, VerifyingParameters};

use super::{Failure, InFile, files};

pub(crate) const PROVING_FILE: &str = "proving.key";
pub(crate) const VERIFYING_FILE: &str = "verifying.key";

/// `path` is the folder, or the file itself.
pub(crate) fn proving(path: &Path) -> Result<ProvingParameters, Failure> {
    let path = locate(path, PROVING_FILE);
    let length = files::regular_length(&path, ProvingParameters::MAX_BYTES)?;
    let check = |start: &[u8]| ProvingParameters::check_start(start, length);
    files::load(&path, 2 * VerifyingParameters::MAX_BYTES, check)?;
    let bytes = files::read_large(&path, ProvingParameters::MAX_BYTES)?;
    ProvingParameters::from_bytes(&bytes).in_file(&path)
}

/// `path` is the folder, or the file itself.
pub(crate) fn verifying(path: &Path) -> Result<VerifyingParameters, Failure> {
    let path = locate(path, VERIFYING_FILE);
    files::load(&path, VerifyingParameters::MAX_BYTES, VerifyingParameters::from_bytes)
}

pub(crate) fn locate(path: &Path, name: &str) -> PathBuf {
    if path.is_dir() { path.join(name) } else { path.to_owned() }
}

pub(crate) fn missing() -> Failure {
    Failure::unusable(
        "this back end needs the parameters of a set-up; pass --params, or make them with `heirloom setup`",
    )
}
