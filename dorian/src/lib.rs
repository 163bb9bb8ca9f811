//! The transparent prover and verifier.
