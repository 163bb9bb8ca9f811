//! Zero-knowledge proofs of possession for RSA, ECDSA and Ed25519 signatures.
