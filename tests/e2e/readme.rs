#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use crate::fixtures::{Folder, finish};

/// Runs every `sh` block of the section in one shell. It needs `openssl`.
#[test]
fn the_openssl_walk_through_works_as_written() {
    let (_, section) = include_str!("../../README.md").split_once("## With OpenSSL").unwrap();
    let section = section.split("\n## ").next().unwrap();
    let blocks = section.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);

    let binaries = Path::new(env!("CARGO_BIN_EXE_heirloom")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let (folder, mut shell) = (Folder::empty(), Command::new("sh"));
    shell
        .arg("-ec")
        .arg(blocks.collect::<String>())
        .env("PATH", path)
        .current_dir(folder.path("."));
    let printed = finish(&mut shell, 0).out;

    let shown = section.split("```text\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    assert!(printed.contains("valid"));
    assert_eq!(printed, shown.collect::<String>());
}
