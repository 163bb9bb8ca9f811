//! Inputs with no end, or far over a limit.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use heirloom::Algorithm::Es256;
use heirloom::Ring;

use crate::committee::confirming;
use crate::fixtures::{Folder, MESSAGE, Signed, finish};

/// A command that ran out of this much memory would abort, and give no exit status.
const MEMORY: &str = "export RAYON_NUM_THREADS=1; ulimit -d 200000";

#[test]
fn every_file_argument_refuses_an_endless_device() {
    let folder = Folder::with(&Signed::new(Es256, MESSAGE));
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/sample");
    for name in ["holder.pem", "licence.mdoc", "licence-issuer.pem", "licence-request.json"] {
        fs::copy(samples.join(name), folder.path(name)).unwrap();
    }
    for step in [
        "ring sign --ring holder.pem --key holder.pem --message message --out signed",
        "committee identity --out id",
        "committee identity --out other",
        "committee init --board board --threshold 2 id.pub other.pub",
    ] {
        folder.run(step, 0);
    }
    // Each file after an `@` is replaced in turn. One that is absent is read after those before it.
    for command in [
        "prove --key @key --message @message --signature @signature --out out",
        "prove --key key --message message --signature signature --params @absent --out out",
        "verify --key @key @absent",
        "verify --key key --params @absent absent",
        "setup --key @key --capacity 0 --backend mirage --out out",
        "inspect @absent",
        "present --credential @licence.mdoc --issuer @licence-issuer.pem \
         --request @licence-request.json --holder-key @holder.pem --out out",
        "check --issuer @licence-issuer.pem --request @licence-request.json @absent",
        "ring sign --ring @holder.pem --key @holder.pem --message @message --opener @key --out out",
        "ring verify --ring @holder.pem --message @message --opener @key @signed",
        "batch @absent",
        "committee init --board out --threshold 2 @id.pub @other.pub",
        &format!("committee deal --board board --identity @id --state out {}", confirming(&folder)),
        &format!(
            "committee answer --board board --identity @id --state @absent {}",
            confirming(&folder)
        ),
        "committee open --share @absent --ring holder.pem --message message --out out signed",
        "committee recover --committee @absent --out out absent",
    ] {
        let words: Vec<_> = command.split_whitespace().collect();
        for place in (0..words.len()).filter(|&place| words[place].starts_with('@')) {
            let mut words = words.clone();
            words[place] = "/dev/zero";
            let arguments = words.join(" ").replace('@', "");
            let output = folder.command_after(MEMORY, &arguments).output().unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            let is_refused = matches!(output.status.code(), Some(1 | 2));
            assert!(is_refused && message.contains("/dev/zero: "), "{arguments}: {message}");
        }
    }
    assert!(!folder.path("out").exists());
}

#[test]
fn a_manifest_that_is_none_is_not_read_to_its_end() {
    let folder = Folder::empty();
    folder.write("list", "y\n".repeat(70_000));
    let printed = folder.run("batch list", 2);
    assert!(printed.err.ends_with("over 65536 lines could not be checked; check the path\n"));
}

#[test]
fn a_ring_of_too_many_keys_is_refused_in_less_memory_than_its_file_takes() {
    let folder = Folder::with(&Signed::new(Es256, MESSAGE));
    let mut ring = format!("{}\n", String::from_utf8(folder.read("key")).unwrap());
    (0..Ring::MAX_KEYS).for_each(|index| writeln!(ring, "ssh-ed25519 AAAA{index:064}").unwrap());
    folder.write("ring", &ring);
    let limit = format!("ulimit -d {}", ring.len() / 1024);
    let sign = "ring sign --ring ring --key key --message message --out out";
    let printed = finish(&mut folder.command_after(&limit, sign), 2);
    assert!(printed.err.contains("more than 1,048,576 keys"), "{}", printed.err);
}

#[test]
fn junk_far_over_any_use_is_refused_in_little_memory() {
    let folder = Folder::with(&Signed::new(Es256, MESSAGE));
    let sparse = |name: &str, start: &[u8], length: u64| {
        folder.write(name, start);
        fs::File::options().write(true).open(folder.path(name)).unwrap().set_len(length).unwrap();
    };
    folder.write("nested", format!(r#"{{"keys":[[{}0]]}}"#, "[[0]],".repeat(11 << 20)));
    sparse("zeros", b"", 512 << 20);
    sparse("huge", b"", 3 << 30);
    folder.run("setup --key key --capacity 0 --backend mirage --out params", 0);
    sparse("extended", &folder.read("params/proving.key"), 3 << 30);
    let (sign, prove) = (
        "ring sign --key key --message message --out out",
        "prove --key key --message message --signature signature --out out",
    );
    for (arguments, words) in [
        (format!("{sign} --ring nested"), "16 MiB without a key"),
        (format!("{sign} --ring zeros"), "16 MiB without a key"),
        (format!("{prove} --params huge"), "not a Heirloom file"),
        (format!("{prove} --params extended"), "far too long"),
    ] {
        let printed = finish(
            &mut folder.command_after("export RAYON_NUM_THREADS=1; ulimit -d 100000", &arguments),
            2,
        );
        assert!(printed.err.contains(words), "{}", printed.err);
    }
}

#[test]
fn endless_blank_lines_are_no_manifest() {
    let folder = Folder::empty();
    let printed =
        finish(&mut folder.command_after("mkfifo blank; yes '' >blank 2>&- & :", "batch blank"), 2);
    assert!(printed.err.contains("blank lines in a row"), "{}", printed.err);
}
