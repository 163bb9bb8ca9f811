//! Regenerates Figures 7 and 8 of *Efficient Proofs of Possession for Legacy Signatures*.
//!
//! `cargo bench --bench figures` writes `docs/reference/figures.md` and `docs/reference/density.svg`. With `-- --quick`
//! it times only a few small cases, and writes under `target/tmp` instead.

#![allow(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

mod chart;
mod density;
mod measure;
mod parts;
#[path = "../support/mod.rs"]
mod support;
mod table;

use std::path::Path;
use std::{env, fs};

fn main() {
    // `cargo test --benches` runs this too, without `--bench`, and must leave the docs alone.
    let has = |flag| env::args().any(|argument| argument == flag);
    let is_quick = has("--quick") || !has("--bench");
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/reference");
    let folder = if is_quick { Path::new(env!("CARGO_TARGET_TMPDIR")) } else { &docs };

    let hashed = if is_quick { 4 } else { 1988 };
    let page = format!(
        include_str!("page.md"),
        machine = machine(),
        tables = table::figure_7(is_quick),
        hashed = table::grouped(hashed),
        encodings = table::encodings(hashed),
        rows = density::rows(is_quick),
    );
    fs::write(folder.join("figures.md"), &page).unwrap();
    fs::write(folder.join("density.svg"), chart::svg(&density::figure_8(is_quick))).unwrap();
    println!("{page}");
    eprintln!("wrote figures.md and density.svg in {}", folder.display());
}

fn machine() -> String {
    let about = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let (model, threads) =
        (model.map_or(env::consts::ARCH, |it| it.1), rayon::current_num_threads());
    format!("{model}, with `RAYON_NUM_THREADS={threads}`")
}
