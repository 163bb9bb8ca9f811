//! Gadgets for hashes, big integers and signatures.
