//! What the targets share: the files that `seed` wrote, and the properties of every decoder.

pub mod documents;
pub mod issuer;

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use heirloom::{Error, ErrorKind, PublicKey};

/// Separates the parts of an input that stands for several files.
const SEPARATOR: &[u8] = b"\n----\n";

/// A path under `seeds`.
pub fn seed_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(name)
}

/// A file that the seeds were made with.
pub fn fixture(name: &str) -> Vec<u8> {
    fs::read(seed_path("fixtures").join(name)).expect("fuzz/seed has run")
}

/// A fixture that holds a key.
pub fn key(name: &str) -> PublicKey {
    PublicKey::parse(&fixture(name)).unwrap()
}

/// A target's seeds. No other input may verify, and each of these must.
pub fn genuine(target: &str) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(seed_path(target)).expect("fuzz/seed has run");
    entries.map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect()
}

/// The value, if there is one. An error must be fit to print, and must blame the input.
#[track_caller]
pub fn accepted<T>(result: Result<T, Error>) -> Option<T> {
    if let Err(error) = &result {
        assert_ne!(error.kind(), ErrorKind::Internal, "{error}");
        assert_printable(error);
    }
    result.ok()
}

/// Nothing in `text` acts on a terminal.
#[track_caller]
pub fn assert_printable(text: impl Display) {
    let text = text.to_string();
    assert!(!text.contains(char::is_control), "{text:?}");
}

/// [`accepted`] for a file with one encoding, which must be `bytes`.
#[track_caller]
pub fn round_trip<T>(
    bytes: &[u8],
    decode: fn(&[u8]) -> Result<T, Error>,
    encode: fn(&T) -> Vec<u8>,
) -> Option<T> {
    let value = accepted(decode(bytes))?;
    assert!(encode(&value) == bytes, "the file has a second encoding");
    Some(value)
}

/// The parts of an input, of which there is at least one.
pub fn parts(input: &[u8]) -> Vec<&[u8]> {
    split(input, SEPARATOR)
}

fn split<'a>(mut bytes: &'a [u8], mark: &[u8]) -> Vec<&'a [u8]> {
    let mut parts = Vec::new();
    while let Some(at) = bytes.windows(mark.len()).position(|window| window == mark) {
        parts.push(&bytes[..at]);
        bytes = &bytes[at + mark.len()..];
    }
    parts.push(bytes);
    parts
}
