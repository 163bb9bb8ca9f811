//! Keys as `openssl` and `ssh-keygen` write them.

use std::io::Write;
use std::process::{Command, Stdio};

use super::*;

pub(super) const P256: &str = "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256";

/// `None` if OpenSSL refuses.
pub(super) fn try_openssl(arguments: &str, input: &[u8]) -> Option<Vec<u8>> {
    let (command, rest) = arguments.split_once(' ').unwrap();
    let mut child = Command::new("openssl")
        .args([command, "-provider", "default", "-provider", "legacy"])
        .args(rest.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("openssl is installed");
    // It may refuse before it reads, and the status says so.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    output.status.success().then_some(output.stdout)
}

#[track_caller]
pub(super) fn openssl(arguments: &str, input: &[u8]) -> Vec<u8> {
    try_openssl(arguments, input).unwrap_or_else(|| panic!("openssl {arguments} failed"))
}

/// The private and the public file.
pub(super) fn ssh_keygen(arguments: &str, passphrase: &str) -> (Vec<u8>, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("key");
    let mut command = Command::new("ssh-keygen");
    command.args(["-q", "-a", "1", "-N", passphrase, "-f"]).arg(&path).args(arguments.split(' '));
    assert!(command.status().expect("ssh-keygen is installed").success(), "{arguments}");
    (std::fs::read(&path).unwrap(), std::fs::read(path.with_extension("pub")).unwrap())
}

pub(super) fn open(file: &[u8]) -> Result<PrivateKey, Error> {
    PrivateKey::parse_with_passphrase(file, b"sesame")
}

/// `file` opens with `sesame` and nothing else, to the key that is also in `plain`.
#[track_caller]
pub(super) fn assert_opens(file: &[u8], plain: &[u8], scheme: &str) {
    let key = open(file).unwrap_or_else(|error| panic!("{scheme}: {error}"));
    assert_signs(&key, &PublicKey::parse(plain).unwrap());
    assert_fails(PrivateKey::parse(file), PassphraseNeeded, "is encrypted");
    for wrong in ["", "Sesame"] {
        let opened = PrivateKey::parse_with_passphrase(file, wrong.as_bytes());
        assert_fails(opened, PassphraseNeeded, "is wrong");
    }
}

/// No cut or altered byte makes the reader panic, or yields another key than `public`.
pub(super) fn assert_survives_damage(file: &[u8], public: &PublicKey) {
    for position in 0..file.len() {
        assert!(open(&file[..position]).is_err());
        let mut altered = file.to_vec();
        altered[position] ^= 0x80;
        match open(&altered) {
            Ok(key) => assert_signs(&key, public),
            Err(error) => assert_ne!(error.kind(), Internal, "{error}"),
        }
    }
}
