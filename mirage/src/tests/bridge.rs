//! The examples, which assert what they show.

#[path = "../../examples/export.rs"]
mod export;
#[path = "../../examples/import.rs"]
mod import;

#[test]
fn an_imported_synthesizer_constrains_the_hidden_message_on_both_back_ends() {
    import::main().unwrap();
}

#[test]
fn an_exported_circuit_is_proved_by_ark_groth16() {
    export::main().unwrap();
}
