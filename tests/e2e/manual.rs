//! The manual's commands, run as they are written. They need `openssl`, OpenSSH, `curl` and `jq`.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::fixtures::{Folder, finish};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn blocks<'a>(page: &'a str, language: &str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

/// Runs `script` in one shell, beside a copy of the samples, and returns what it prints.
fn run(script: &str) -> String {
    let folder = Folder::empty();
    for samples in [
        "examples/sample",
        "examples/sample/state",
        "examples/sample/passport",
        "apps/server/specimens",
    ] {
        fs::create_dir_all(folder.path(samples)).unwrap();
        let entries = fs::read_dir(Path::new(ROOT).join(samples)).unwrap();
        for entry in entries.map(Result::unwrap).filter(|own| own.path().is_file()) {
            fs::copy(entry.path(), folder.path(samples).join(entry.file_name())).unwrap();
        }
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_heirloom")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    let script = format!("trap '[ -z \"$!\" ] || kill $!' EXIT\n{script}");
    finish(
        shell
            .args(["-ec", &script])
            .env("PATH", path)
            .env("HOME", folder.path("."))
            .current_dir(folder.path(".")),
        0,
    )
    .out
}

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// Cargo's and npm's commands build the project, which `.ci/run` does.
fn commands(page: &str) -> String {
    blocks(page, "sh\n").filter(|own| !own.contains("cargo ")).collect()
}

#[test]
fn each_walk_through_prints_what_it_shows() {
    for page in ["README.md", "docs/tutorial.md", "docs/guides/possession.md"].map(page) {
        let printed = run(&commands(&page));
        let shown = Vec::from_iter(blocks(&page, "text\n").map(str::trim_end));
        assert!(shown.iter().any(|own| own.contains("valid")));
        shown.iter().for_each(|own| assert!(printed.contains(own), "{own}\n{printed}"));
    }
}

/// Each page with the one that it goes on from, and words that it prints.
const GUIDES: [(&[&str], &str); 11] = [
    (&["credentials"], "presentation.bin: valid"),
    (&["mdoc"], "presentation.bin: valid"),
    (&["x509"], "presentation.bin: valid"),
    (&["passports"], "presentation.bin: valid"),
    (&["mail"], "presentation.bin: valid"),
    (&["trust"], "presentation.bin: valid"),
    (&["openid4vp"], "response.json: valid"),
    (&["serve"], r#""status":"verified""#),
    (&["possession", "backends"], "proof.bin: valid"),
    (&["rings"], "note.sig: valid"),
    (&["inputs"], "  -"),
];

#[test]
fn each_guides_commands_work() {
    for (names, words) in GUIDES {
        let script =
            String::from_iter(names.iter().map(|own| commands(&page(&format!("docs/{own}.md")))));
        let printed = run(&script.replace("8080", &free_port().to_string()));
        assert!(printed.contains(words), "{names:?}: {printed}");
    }
}

fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[test]
fn no_page_has_commands_that_are_not_run() {
    for entry in fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|own| own.unwrap().path())
    {
        let Some(name) = entry.file_name().unwrap().to_str().unwrap().strip_suffix(".md") else {
            continue;
        };
        // `committee.rs` runs that page, with a ring of its own.
        let is_run = ["tutorial", "committees"].contains(&name)
            || GUIDES.iter().any(|own| own.0.contains(&name));
        assert!(is_run || commands(&page(&format!("docs/{name}.md"))).is_empty(), "{name}");
    }
}
