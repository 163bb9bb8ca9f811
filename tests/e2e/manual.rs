//! The manual's commands, run as they are written.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::fixtures::{Folder, finish};

const README: &str = include_str!("../../README.md");

fn blocks<'a>(page: &'a str, language: &str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

fn section(title: &str) -> &'static str {
    README.split("\n## ").find(|section| section.starts_with(title)).unwrap()
}

/// Runs `script` in one shell, beside a copy of the samples, and returns what it prints.
fn run(script: &str) -> String {
    let folder = Folder::empty();
    for samples in ["examples/sample", "examples/sample/state", "examples/sample/passport"] {
        fs::create_dir_all(folder.path(samples)).unwrap();
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(samples)).unwrap();
        for entry in entries.map(Result::unwrap).filter(|own| own.path().is_file()) {
            fs::copy(entry.path(), folder.path(samples).join(entry.file_name())).unwrap();
        }
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_heirloom")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    finish(shell.args(["-ec", script]).env("PATH", path).current_dir(folder.path(".")), 0).out
}

/// It needs `openssl`.
#[test]
fn the_readmes_walk_throughs_print_what_they_show() {
    for section in ["With OpenSSL", "Credentials and rings"].map(section) {
        let printed = run(&String::from_iter(blocks(section, "sh\n")));
        let shown = String::from_iter(blocks(section, "text\n"));
        assert!(shown.contains("valid") && printed.ends_with(&shown), "{printed}");
    }
}

#[test]
fn each_credential_page_opens_with_a_presentation_that_is_valid() {
    for page in [
        include_str!("../../docs/credentials.md"),
        include_str!("../../docs/mdoc.md"),
        include_str!("../../docs/x509.md"),
        include_str!("../../docs/passports.md"),
        include_str!("../../docs/mail.md"),
        include_str!("../../docs/trust.md"),
    ] {
        assert!(run(blocks(page, "sh\n").next().unwrap()).contains("presentation.bin: valid"));
    }
    let page = include_str!("../../docs/openid4vp.md");
    assert!(run(blocks(page, "sh\n").next().unwrap()).contains("response.json: valid"));
}
