use std::path::PathBuf;

use heirloom::{CircuitReport, FileKind, Proof};
use serde_json::{Value, json};

use super::support::{Failure, InFile, files, output, progress};

/// Show what a file discloses and what its circuit is made of, without verifying it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  heirloom inspect proof.bin")]
pub(super) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// A file that Heirloom wrote
    file: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> Result<(), Failure> {
        let bytes = files::read(&self.file, Proof::MAX_BYTES)?;
        match FileKind::of(&bytes).in_file(&self.file)? {
            FileKind::Proof => self.proof(&bytes),
            other => Err(Failure::unusable(format!("cannot inspect a file of the kind {other:?}"))),
        }
    }

    fn proof(&self, bytes: &[u8]) -> Result<(), Failure> {
        let proof = Proof::from_bytes(bytes).in_file(&self.file)?;
        let circuit = progress::during("inspecting", || proof.describe()).in_file(&self.file)?;
        let facts = [
            ("kind", json!("proof")),
            ("verified", json!(false)),
            ("circuit_version", json!(proof.circuit_version())),
            ("alg", json!(proof.algorithm().to_string())),
            ("rsa_bits", json!(proof.rsa_bits())),
            ("rsa_exponent", json!(proof.rsa_exponent())),
            ("salt_length", json!(proof.salt_length())),
            ("backend", json!(proof.backend().to_string())),
            ("method", json!(proof.method().to_string())),
            ("hash_encoding", json!(proof.hash_encoding().to_string())),
            ("capacity", json!(proof.capacity())),
            ("proof_bytes", json!(bytes.len())),
            ("circuit_digest", json!(hex::encode(circuit.digest()))),
            ("constraints", json!(circuit.rows())),
        ];
        let facts = facts.into_iter().filter(|(_, value)| !value.is_null());
        if self.json {
            let mut object: Value = facts.collect();
            object["revealed"] = output::revealed_json(proof.unverified_revealed());
            object["gadgets"] = circuit.gadgets().collect();
            object["plan"] = circuit.plan().collect();
            return output::json(&object);
        }
        let revealed = proof.unverified_revealed().iter().map(output::revealed_text);
        let lines = facts.map(|(name, value)| (name, output::plain(&value)));
        for (name, value) in lines.chain(revealed.map(|part| ("revealed", part))) {
            output::line(format_args!("{:<17}{value}", name.replace('_', " ")))?;
        }
        print_circuit(&circuit)
    }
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
