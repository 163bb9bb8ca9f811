//! Gadgets for hashes, big integers and signatures.

mod curve;
pub mod ecdsa;
