//! The manual, run as it is written. Its commands need `openssl`, OpenSSH, `curl` and `jq`.
//!
//! | A block in | Is |
//! |---|---|
//! | `sh` | Run, in one shell for each page |
//! | `text`, `json` | Found in what that prints |
//! | `usage` | Compared with the command's help |
//! | `rust` | A doctest of `src/lib.rs` |
//! | `python`, `js`, `kotlin` | Run by that package's tests |

#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use crate::fixtures::{Folder, finish};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Every file under `folder`, by its path from the root.
fn files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(Result::unwrap);
    let paths = entries.map(|own| (Path::new(folder).join(own.file_name()), own.path().is_dir()));
    paths
        .flat_map(
            |(path, is_folder)| if is_folder { files(path.to_str().unwrap()) } else { vec![path] },
        )
        .collect()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let all = files("docs").into_iter().chain(["README.md", "CHANGELOG.md"].map(PathBuf::from));
    all.filter(|own| own.extension().is_some_and(|it| it == "md")).collect()
}

/// Each with its language.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|own| own.split_once('\n').unwrap())
}

/// Runs `script` in one shell, beside a copy of the samples, and returns what it prints.
fn run(script: &str) -> String {
    let folder = Folder::empty();
    for sample in ["examples/sample", "apps/server/specimens"].into_iter().flat_map(files) {
        let copy = folder.path(sample.to_str().unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(Path::new(ROOT).join(sample), copy).unwrap();
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_heirloom")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let script = format!("exec 2>&1; trap '[ -z \"$!\" ] || kill $!' EXIT\n{script}");
    let mut shell = Command::new("sh");
    shell.args(["-ec", &script]).env("PATH", path).env("HOME", folder.path("."));
    finish(shell.current_dir(folder.path(".")), 0).out
}

#[test]
fn each_page_prints_what_it_shows() {
    let squeezed = |text: &str| String::from_iter(text.split_whitespace());
    pages().into_par_iter().for_each(|path| {
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let page = read(&path).replace("8080", &port.to_string());
        // Cargo's commands build the project, as `.ci/run` does.
        let commands = blocks(&page).filter(|own| own.0 == "sh" && !own.1.contains("cargo "));
        let script = String::from_iter(commands.map(|own| own.1));
        let shown = Vec::from_iter(blocks(&page).filter(|own| ["text", "json"].contains(&own.0)));
        assert_eq!(script.is_empty(), shown.is_empty(), "{path:?}");
        let printed = run(&script);
        for (_, own) in shown {
            assert!(squeezed(&printed).contains(&squeezed(own)), "{path:?}: {own}\n{printed}");
        }
    });
}

#[test]
fn each_synopsis_has_only_flags_of_its_command() {
    let (pages, folder) = (String::from_iter(pages().into_iter().map(read)), Folder::empty());
    let usages = String::from_iter(blocks(&pages).filter(|own| own.0 == "usage").map(|own| own.1));
    assert!(!usages.is_empty());
    for usage in usages.split("heirloom ").skip(1) {
        let is_word =
            |own: &&str| own.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
        let command = Vec::from_iter(usage.split_whitespace().take_while(is_word)).join(" ");
        let help = folder.run(&format!("{command} --help"), 0).out;
        let words = |text| {
            Vec::from_iter(str::split(text, |own: char| !own.is_alphanumeric() && own != '-'))
        };
        for flag in words(usage).into_iter().filter(|own| own.starts_with("--")) {
            assert!(words(&help).contains(&flag), "{command} {flag}");
        }
    }
}

#[test]
fn no_block_is_of_a_kind_that_nothing_runs() {
    for path in pages() {
        for (language, _) in blocks(&read(&path)) {
            let is_run = match language {
                "sh" | "text" | "json" | "usage" | "diagram" | "toml" => true,
                "rust" => read("src/lib.rs").contains(path.to_str().unwrap()),
                "python" | "js" | "kotlin" | "swift" => path.ends_with("languages.md"),
                _ => false,
            };
            assert!(is_run, "{path:?}: {language}");
        }
    }
}

#[test]
fn each_link_leads_to_a_file_and_its_heading() {
    let anchor = |heading: &str| {
        let text = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        text.replace(|own: char| !own.is_alphanumeric() && !"-_".contains(own), "")
    };
    for path in pages() {
        let page = read(&path);
        let links = page.split("](").skip(1).filter_map(|own| Some(own.split_once(')')?.0));
        for link in links.filter(|own| !own.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(Path::new(ROOT).join(&target).exists(), "{path:?}: {link}");
            let has_it =
                || read(&target).lines().any(|own| own.starts_with('#') && anchor(own) == heading);
            assert!(heading.is_empty() || has_it(), "{path:?}: {link}");
        }
    }
}
