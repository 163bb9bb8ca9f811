mod case;
mod credential;
mod sharing;
mod timing;
mod trust;

use heirloom::{Algorithm, Backend, HashEncoding, MAX_MESSAGE_BYTES, Method};
use serde_json::Value;

use self::case::Case;
use super::support::{Failure, output, spans};

/// The members of a result that the table shows, and the width of each.
const COLUMNS: [(&str, usize); 11] = [
    ("alg", 5),
    ("backend", 7),
    ("method", 7),
    ("hash_encoding", 13),
    ("message_bytes", 13),
    ("threads", 7),
    ("constraints", 11),
    ("setup_ms", 8),
    ("prove_ms", 8),
    ("verify_ms", 9),
    ("proof_bytes", 11),
];

/// Measure proving and verifying on this machine, with freshly generated keys
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  RAYON_NUM_THREADS=1 heirloom bench --alg ES256 --bytes 2048 --phases"
)]
pub(super) struct Args {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,

    /// An algorithm to measure; may be repeated
    #[arg(long, default_values = ["ES256", "RS256", "EdDSA"])]
    alg: Vec<Algorithm>,

    /// A proof system to measure: dorian, mirage or groth16; may be repeated
    #[arg(long, default_value = "dorian")]
    backend: Vec<Backend>,

    /// The message's length and the capacity; may be repeated
    #[arg(long, value_name = "N", default_value = "2048")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=MAX_MESSAGE_BYTES as i64))]
    bytes: Vec<u32>,

    /// How the signature's equation is proved [default: the back end's]
    #[arg(long)]
    method: Option<Method>,

    /// How the circuit hashes: words, bits or lookup [default: the back end's]
    #[arg(long, value_name = "ENCODING")]
    hash_encoding: Option<HashEncoding>,

    /// How many runs each median is taken over [default: 7, or 3 on mirage and groth16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    runs: Option<u16>,

    /// Also print the median time of each phase
    #[arg(long)]
    phases: bool,

    /// Also measure a prepared prover, and the time a proof when this many are verified together
    #[arg(long, value_name = "PROOFS", value_parser = clap::value_parser!(u16).range(1..))]
    many: Option<u16>,

    /// Measure presenting and checking a sample SD-JWT instead
    #[arg(long, group = "instead")]
    credential: bool,

    /// Measure presenting and checking a sample mdoc instead
    #[arg(long, group = "instead")]
    mdoc: bool,

    /// Measure presenting and checking a sample passport instead
    #[arg(long, group = "instead")]
    passport: bool,

    /// Measure presenting and checking a sample mail instead
    #[arg(long, group = "instead")]
    dkim: bool,

    /// Measure what roots, revocation, a hidden issuer, pseudonyms and a second credential add instead
    #[arg(long, group = "instead", conflicts_with = "phases")]
    trust: bool,

    /// Measure verifiable secret sharing under this commitment instead; may be repeated
    #[arg(long, value_name = "SCHEME", group = "instead", conflicts_with = "phases")]
    sharing: Vec<sharing::Scheme>,

    /// How many parties to deal to, with a threshold of half; may be repeated
    #[arg(long, value_name = "N", default_value = "2048", requires = "sharing", value_parser = clap::value_parser!(u32).range(1..=1 << 16))]
    parties: Vec<u32>,

    /// Print the set-up time for this JWK and stop. A process keeps its tables, so `bench` starts
    /// a new one for each such measurement.
    #[arg(long, hide = true)]
    set_up_for: Option<String>,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        if let Some(jwk) = &self.set_up_for {
            return self.cases().try_for_each(|case| output::line(case.set_up_ms(jwk)?));
        }
        if self.phases {
            spans::follow();
        }
        let columns = match (self.trust, &self.sharing[..]) {
            (true, _) => &trust::COLUMNS[..],
            (_, []) => &COLUMNS,
            _ => &sharing::COLUMNS,
        };
        if !self.json {
            print_row(columns, |name| name.to_owned())?;
        }
        let print =
            |result| if self.json { output::json(&result) } else { print_result(columns, &result) };
        if self.trust {
            return trust::measure(self.runs.unwrap_or(7))?.into_iter().try_for_each(print);
        }
        if !self.sharing.is_empty() {
            let mut cases = self
                .sharing
                .iter()
                .flat_map(|&own| self.parties.iter().map(move |&parties| (own, parties)));
            return cases.try_for_each(|(own, parties)| {
                print(sharing::measure(own, parties, self.runs.unwrap_or(3))?)
            });
        }
        let samples = [
            (self.credential, credential::SD_JWT),
            (self.mdoc, credential::MDOC),
            (self.passport, credential::PASSPORT),
            (self.dkim, credential::MAIL),
        ];
        if let Some((_, sample)) = samples.into_iter().find(|own| own.0) {
            return print(credential::measure(&self, &sample)?);
        }
        self.cases().try_for_each(|case| print(case.measure(&self)?))
    }

    fn cases(&self) -> impl Iterator<Item = Case> {
        let mut cases = Vec::new();
        for &algorithm in &self.alg {
            for &backend in &self.backend {
                let case = |&bytes: &u32| Case::new(algorithm, backend, bytes as usize, self);
                cases.extend(self.bytes.iter().map(case));
            }
        }
        cases.into_iter()
    }
}

fn print_row(columns: &[(&str, usize)], cell: impl Fn(&str) -> String) -> Result<(), Failure> {
    output::line(
        Vec::from_iter(columns.iter().map(|&(name, width)| format!("{:>width$}", cell(name))))
            .join("  "),
    )
}

fn print_result(columns: &[(&str, usize)], result: &Value) -> Result<(), Failure> {
    print_row(columns, |name| output::plain(&result[name]))?;
    for name in ["prove_prepared_ms", "verify_many_ms"] {
        if let Some(time) = result.get(name) {
            output::line(format_args!("{name:>35} {time}"))?;
        }
    }
    for side in ["prove", "verify"] {
        for phase in result[format!("{side}_phases")].as_array().into_iter().flatten() {
            let name = format!("{side}: {}", output::plain(&phase["phase"]));
            output::line(format_args!("{name:>35} {} ms", phase["ms"]))?;
        }
    }
    Ok(())
}
