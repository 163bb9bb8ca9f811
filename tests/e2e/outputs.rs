//! What `--out` replaces, and when it is refused.

use std::fs;
use std::path::Path;

use crate::credentials::folder_of;
use crate::fixtures::{Folder, finish};

const WRITERS: [&str; 3] = [
    "prove --key key.pem --message message.txt --signature signature.hex --out",
    "present --credential employee.pem --issuer employee-ca.pem --request employee-request.json \
     --holder-key holder.pem --out",
    "ring sign --ring holder.pem --key holder.pem --message message.txt --out",
];

fn samples() -> Folder {
    folder_of(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/sample"))
}

#[test]
fn only_an_empty_file_or_one_of_the_same_kind_is_replaced_unless_forced() {
    let folder = samples();
    folder.write("out", "a private key");
    std::os::unix::fs::symlink("out", folder.path("link")).unwrap();
    for writer in WRITERS {
        let before = folder.read("out");
        for name in ["out", "link"] {
            assert!(folder.run(&format!("{writer} {name}"), 2).err.contains("--force"));
        }
        assert_eq!(folder.read("out"), before);
        folder.run(&format!("{writer} out --force"), 0);
        let forced = folder.read("out");
        folder.run(&format!("{writer} link"), 0);
        assert!(forced != before && folder.read("out") != forced);
        folder.write("empty", "");
        folder.run(&format!("{writer} empty"), 0);
    }
    assert!(folder.run(&format!("{} holder.pem --force", WRITERS[2]), 2).err.contains("an input"));
}

#[test]
fn standard_output_is_added_to() {
    let folder = samples();
    folder.write("log", "earlier\n");
    for name in ["/dev/stdout", "/dev/fd/1"] {
        let before = folder.read("log");
        finish(&mut folder.command_after("exec >>log", &format!("{} {name}", WRITERS[2])), 0);
        let log = folder.read("log");
        heirloom::RingSignature::from_bytes(log.strip_prefix(&before[..]).unwrap()).unwrap();
    }
}

#[test]
fn a_missing_folder_is_found_before_any_input_is_read() {
    let folder = samples();
    ["message.txt", "employee.pem"]
        .iter()
        .for_each(|name| fs::remove_file(folder.path(name)).unwrap());
    let trustees = [
        "committee open --share absent --ring absent --message absent absent --out",
        "committee recover --committee absent absent --out",
        "committee finish --board absent --identity absent --out",
    ];
    for writer in WRITERS.into_iter().chain(trustees) {
        let printed = folder.run(&format!("{writer} nowhere/out"), 2);
        assert!(printed.err.contains("nowhere/out: cannot write"), "{}", printed.err);
    }
}
