use std::path::PathBuf;

use heirloom::{CircuitReport, FileKind, Presentation, Proof, Shape, VerifyingParameters};
use serde_json::{Value, json};

use super::support::{Failure, InFile, credentials, files, output, parameters, progress};

/// Show what a file discloses and what its circuit is made of, without verifying it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  heirloom inspect proof.bin")]
pub(super) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// A file that Heirloom wrote, the folder from a set-up, an OpenID4VP request or response, or - for standard input
    file: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let file = &parameters::locate(&self.file, parameters::VERIFYING_FILE);
        let bytes = files::read_or_stdin(file, Proof::MAX_BYTES)?;
        if let Ok(presentation) = Presentation::parse(&bytes) {
            return credentials::inspect(&presentation, self.json);
        }
        if super::openid4vp::inspect::resembles(&bytes) {
            return super::openid4vp::inspect::run(&bytes, self.json).in_file(file);
        }
        match FileKind::of(&bytes).in_file(file)? {
            FileKind::Proof => self.proof(&bytes),
            FileKind::Presentation => {
                credentials::inspect(&Presentation::from_bytes(&bytes).in_file(file)?, self.json)
            }
            FileKind::VerifyingKey => {
                let parameters = VerifyingParameters::from_bytes(&bytes).in_file(file)?;
                self.parameters("verifying key", &parameters)
            }
            FileKind::ProvingKey => {
                let parameters = progress::during("loading", || parameters::proving(file))?;
                self.parameters("proving key", parameters.verifying())
            }
            FileKind::RingSignature => self.print(super::ring::facts(&bytes).in_file(file)?, None),
            FileKind::Committee => {
                self.print(super::committee::inspect::facts(&bytes).in_file(file)?, None)
            }
            other => Err(Failure::unusable(format!("cannot inspect a file of the kind {other:?}"))),
        }
    }

    fn proof(&self, bytes: &[u8]) -> Result<(), Failure> {
        let proof = Proof::from_bytes(bytes).in_file(&self.file)?;
        // With a set-up, a proof is too short to vouch for the size of the circuit that it names.
        let describe = || progress::during("inspecting", || proof.describe()).in_file(&self.file);
        let circuit = (!proof.shape().backend().needs_setup()).then(describe).transpose()?;
        let mut facts = vec![("kind", json!("proof")), ("verified", json!(false))];
        facts.extend(shape_facts(proof.shape()));
        facts.push(("proof_bytes", json!(bytes.len())));
        let revealed = proof.unverified_revealed();
        if self.json {
            facts.push(("revealed", output::revealed_json(revealed)));
        } else {
            facts.extend(
                revealed.iter().map(|part| ("revealed", json!(output::revealed_text(part)))),
            );
        }
        self.print(facts, circuit.as_ref())?;
        if circuit.is_none() && !self.json {
            output::line("\nFor its circuit, inspect its parameters.")?;
        }
        Ok(())
    }

    fn parameters(&self, kind: &str, parameters: &VerifyingParameters) -> Result<(), Failure> {
        let circuit =
            progress::during("inspecting", || parameters.describe()).in_file(&self.file)?;
        let mut facts = vec![("kind", json!(kind))];
        facts.push(("fingerprint", json!(hex::encode(parameters.fingerprint()))));
        facts.extend(shape_facts(parameters.shape()));
        let ranges = parameters.shape().revealed_ranges().iter();
        if self.json {
            let ranges = ranges.map(|range| json!({"start": range.start, "end": range.end}));
            facts.push(("revealed", ranges.collect()));
        } else {
            facts.extend(ranges.map(|range| ("revealed", json!(format!("{range:?}")))));
        }
        self.print(facts, Some(&circuit))
    }

    fn print(&self, mut facts: Vec<Fact>, circuit: Option<&CircuitReport>) -> Result<(), Failure> {
        facts.push(("circuit_digest", json!(circuit.map(|circuit| hex::encode(circuit.digest())))));
        facts.push(("constraints", json!(circuit.map(CircuitReport::rows))));
        facts.retain(|(_, value)| !value.is_null());
        if self.json {
            facts.extend(circuit.map(|circuit| ("gadgets", circuit.gadgets().collect())));
            facts.extend(circuit.map(|circuit| ("plan", circuit.plan().collect())));
            return output::json(&facts.into_iter().collect());
        }
        for (name, value) in facts {
            output::line(format_args!("{:<17}{}", name.replace('_', " "), output::plain(&value)))?;
        }
        circuit.map_or(Ok(()), print_circuit)
    }
}

/// A member's name and value. A null is left out.
type Fact = (&'static str, Value);

fn shape_facts(shape: &Shape) -> [Fact; 10] {
    [
        ("circuit_version", json!(shape.circuit_version())),
        ("alg", json!(shape.algorithm().to_string())),
        ("curve", json!(shape.ecdsa_curve())),
        ("rsa_bits", json!(shape.rsa_bits())),
        ("rsa_exponent", json!(shape.rsa_exponent())),
        ("salt_length", json!(shape.salt_length())),
        ("backend", json!(shape.backend().to_string())),
        ("method", json!(shape.method().to_string())),
        ("hash_encoding", json!(shape.hash_encoding().to_string())),
        ("capacity", json!(shape.capacity())),
    ]
}

fn print_circuit(circuit: &CircuitReport) -> Result<(), Failure> {
    output::line("\nrows by gadget")?;
    for (gadget, rows) in circuit.gadgets() {
        output::line(format_args!("{rows:>10}  {gadget}"))?;
    }
    output::line("\ntables and range checks")?;
    let none = circuit.plan().next().is_none().then_some("none");
    circuit.plan().chain(none).try_for_each(|line| output::line(format_args!("  {line}")))
}
