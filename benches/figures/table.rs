//! Figure 7, as Markdown.

use std::time::Duration;

use heirloom::Algorithm::{self, EdDsa, Es256, Rs256};
use heirloom::Backend::{self, Dorian, Groth16, Mirage};
use heirloom_circuits::HashEncoding::{Bits, Lookup, Words};

use crate::measure::{Measured, possession};
use crate::parts::{hash_alone, hash_on_dorian, signature_alone};
use crate::support::Sample;

/// Stands for the signature alone, among the lengths of messages.
const NO_HASH: usize = 0;
/// Stands for a case that the paper does not have, among its rows.
const NONE: usize = 0;

struct Panel {
    title: &'static str,
    /// `None` for the hash alone.
    algorithm: Option<Algorithm>,
    bytes: &'static [usize],
    /// Each back end, with the paper's rows in thousands for each length that it is measured at.
    backends: &'static [(Backend, &'static [usize])],
}

const PANELS: [Panel; 4] = [
    Panel {
        title: "(a) SHA-256 alone",
        algorithm: None,
        bytes: &[4, 452, 1988],
        backends: &[(Mirage, &[13, 58, 209]), (Groth16, &[29, 231, 925]), (Dorian, &[NONE; 3])],
    },
    Panel {
        title: "(b) RS256, with 2,048 bits",
        algorithm: Some(Rs256),
        bytes: &[NO_HASH, 4, 452, 1988],
        backends: &[(Mirage, &[NONE, 40, 84, 235]), (Dorian, &[NONE; 4])],
    },
    Panel {
        title: "(c) ES256",
        algorithm: Some(Es256),
        bytes: &[NO_HASH, 4, 452, 1988],
        backends: &[(Mirage, &[25, 39, 83, 234]), (Dorian, &[8, 21, 65, 216])],
    },
    Panel {
        title: "(d) Ed25519",
        algorithm: Some(EdDsa),
        bytes: &[NO_HASH, 64, 512, 2048],
        backends: &[(Mirage, &[30, 73, 128, 344]), (Dorian, &[9, 53, 107, 323])],
    },
];

const HEADER: &str = "\
| Back end | Message (B) | Rows | The paper's rows | Set-up (ms) | Prove (ms) | Verify (ms) | Proof (B) |
|---|--:|--:|--:|--:|--:|--:|--:|
";

pub(crate) fn figure_7(is_quick: bool) -> String {
    PANELS.map(|panel| panel.markdown(is_quick)).join("\n")
}

/// The rows of a table of SHA-256 alone on Dorian, in each encoding.
pub(crate) fn encodings(bytes: usize) -> String {
    let row = |encoding| {
        let Measured { rows, prove, verify, proof_bytes, .. } = hash_on_dorian(bytes, encoding);
        let [prove, verify] = [prove, verify].map(milliseconds);
        let cells = [format!("{encoding:?}"), grouped(rows), prove, verify, grouped(proof_bytes)];
        format!("| {} |\n", cells.join(" | "))
    };
    [Lookup, Bits, Words].map(row).concat()
}

impl Panel {
    fn markdown(&self, is_quick: bool) -> String {
        let mut text = format!("### {}\n\n{HEADER}", self.title);
        for &(backend, papers) in self.backends {
            let quick_cases = if backend.needs_setup() { 1 } else { 2 };
            let cases = if is_quick { quick_cases } else { papers.len() };
            for (&bytes, &paper) in self.bytes.iter().zip(papers).take(cases) {
                eprintln!("{} on {backend}, {bytes} bytes", self.title);
                let Measured { rows, setup, prove, verify, proof_bytes } =
                    self.measure(backend, bytes);
                let [setup, prove, verify] = [setup, prove, verify].map(milliseconds);
                let message = if bytes == NO_HASH { "no hash".into() } else { grouped(bytes) };
                let paper = if paper == NONE { "–".into() } else { grouped(1000 * paper) };
                let (rows, size) = (grouped(rows), grouped(proof_bytes));
                let cells = [backend.to_string(), message, rows, paper, setup, prove, verify, size];
                text += &format!("| {} |\n", cells.join(" | "));
            }
        }
        text
    }

    fn measure(&self, backend: Backend, bytes: usize) -> Measured {
        match self.algorithm {
            None => hash_alone(bytes, backend),
            Some(algorithm) if bytes == NO_HASH => signature_alone(algorithm, backend),
            Some(algorithm) => possession(Sample::new(algorithm, bytes), backend),
        }
    }
}

fn milliseconds(time: Duration) -> String {
    let value = time.as_secs_f64() * 1e3;
    if value < 100.0 { format!("{value:.1}") } else { grouped(value.round() as usize) }
}

pub(crate) fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
