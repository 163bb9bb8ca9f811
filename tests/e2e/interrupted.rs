//! A limit on the size of files stops a write halfway. Its signal kills the process, and with that
//! signal ignored the write fails as on a full disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};

use heirloom::Algorithm::Es256;

use crate::committee::confirming;
use crate::fixtures::{Folder, MESSAGE, Signed, finish};

const SIGXFSZ: i32 = 25;

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = |path: PathBuf| match path.is_dir() {
        true => files_in(&path),
        false => [(path.clone(), fs::read(path).unwrap())].into(),
    };
    entries.flat_map(files).collect()
}

/// Stops the command in both ways once a file reaches this many blocks of 512 bytes.
#[track_caller]
fn assert_leaves_no_trace(folder: &Folder, blocks: u32, arguments: &str) {
    let before = files_in(&folder.path("."));
    let limits = format!("ulimit -c 0; ulimit -f {blocks}");
    let killed = folder.command_after(&limits, arguments).output().unwrap();
    assert_eq!(killed.status.signal(), Some(SIGXFSZ), "{killed:?}");
    assert!(files_in(&folder.path(".")) == before, "killed: {arguments}");

    let printed =
        finish(&mut folder.command_after(&format!("trap '' XFSZ; {limits}"), arguments), 2);
    assert!(printed.err.contains("cannot write the file") && printed.out.is_empty());
    assert!(files_in(&folder.path(".")) == before, "refused: {arguments}");
}

fn with_samples() -> Folder {
    let folder = Folder::with(&Signed::new(Es256, MESSAGE));
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/sample");
    for name in ["holder.pem", "identity.sdjwt", "identity-issuer.pem", "request.json"] {
        fs::copy(samples.join(name), folder.path(name)).unwrap();
    }
    folder
}

#[test]
fn a_stopped_write_leaves_no_new_file_and_keeps_an_earlier_one() {
    let folder = with_samples();
    folder.write("old", "kept");
    let prove = "prove --key key --message message --signature signature";
    assert_leaves_no_trace(&folder, 1, &format!("{prove} --out new"));
    for command in [
        prove,
        "ring sign --ring holder.pem --key holder.pem --message message",
        "present --credential identity.sdjwt --issuer identity-issuer.pem --request request.json \
         --holder-key holder.pem",
    ] {
        let blocks = u32::from(!command.starts_with("ring"));
        assert_leaves_no_trace(&folder, blocks, &format!("{command} --out old --force"));
    }
}

#[test]
fn a_stopped_set_up_leaves_neither_key() {
    let setup = "setup --key key --capacity 0 --backend mirage --out params";
    assert_leaves_no_trace(&with_samples(), 64, setup);
}

#[test]
fn a_stopped_trustee_leaves_no_secret_and_can_take_the_step_again() {
    let folder = Folder::empty();
    let step = |blocks, arguments: &str| {
        assert_leaves_no_trace(&folder, blocks, &format!("committee {arguments}"));
        folder.run(&format!("committee {arguments}"), 0);
    };
    let each = |blocks, arguments: &str| {
        ["a", "b", "c"].iter().for_each(|name| step(blocks, &arguments.replace('@', name)));
    };
    each(0, "identity --out @");
    step(0, "init --board board --threshold 2 a.pub b.pub c.pub");
    // The secret state is written whole, and the dealing after it is not.
    each(1, &format!("deal --board board --identity @ --state @.state {}", confirming(&folder)));
    assert!(folder.read("a.state").len() < 512);
    each(0, "check --board board --identity @");
    each(0, "finish --board board --identity @ --out @.share");
    step(0, "recover --committee board/committee --out key a.share c.share");
}

#[test]
fn a_result_that_cannot_be_printed_is_an_error() {
    let signed = Signed::new(Es256, MESSAGE);
    let folder = Folder::with(&signed);
    folder.write("proof", signed.proof().to_bytes());
    folder.write("list", r#"{"key": "key", "message": "message", "signature": "signature"}"#);
    for arguments in
        ["--help", "completions zsh", "verify --key key proof", "inspect proof", "batch list"]
    {
        let full = File::create("/dev/full").unwrap();
        let printed = finish(folder.command(arguments).stdout(full), 2);
        assert!(printed.err.contains("cannot write to standard output"), "{}", printed.err);
    }
}

#[test]
fn a_link_is_written_through_and_never_replaced() {
    let folder = with_samples();
    let sign = "ring sign --ring holder.pem --key holder.pem --message message --out link";
    std::os::unix::fs::symlink("target", folder.path("link")).unwrap();
    assert!(folder.run(sign, 2).err.contains("link: cannot write the file"));
    folder.write("target", "");
    folder.run(sign, 0);
    assert!(folder.path("link").is_symlink() && !folder.read("target").is_empty());
}
