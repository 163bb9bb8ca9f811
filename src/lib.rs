//! Zero-knowledge proofs of possession for RSA, ECDSA and Ed25519 signatures.
//!
//! [`prove`] shows that you hold a message signed under a key, and [`verify`] checks that with the
//! key alone. The verifier sees neither the signature nor the message, apart from the ranges that
//! you choose to reveal.
//!
//! ```
//! use heirloom::{Proof, ProveOptions, PublicKey, Signature, VerifyOptions};
//!
//! let key = PublicKey::parse(include_bytes!("../examples/sample/key.pem"))?;
//! let message = include_bytes!("../examples/sample/message.txt");
//! let signature = Signature::parse(include_bytes!("../examples/sample/signature.hex"))?;
//!
//! let options = ProveOptions::new().context("nonce 7").reveal(0..15);
//! let bytes = heirloom::prove(&key, message, &signature, &options)?.to_bytes();
//!
//! let proof = Proof::from_bytes(&bytes)?;
//! let verified = heirloom::verify(&key, &proof, &VerifyOptions::new().context("nonce 7"))?;
//! assert_eq!(verified.revealed()[0].bytes(), b"Heirloom sample");
//! # Ok::<(), heirloom::Error>(())
//! ```
//!
//! - [`PublicKey`] and [`Signature`] are read from the files that other tools write, in whichever
//!   form they come.
//! - [`Prepared`] makes many unlinkable proofs of one signature, and [`verify_many`] checks many
//!   proofs together.
//! - [`present`] proves that a [`Credential`] meets a [`Request`], and [`check`] returns the claims
//!   that it revealed.
//! - [`verify_signatures`] and [`verify_manifest`] check many ordinary signatures in the clear.
//! - [`setup`] makes the parameters for proofs of a few hundred bytes, on a [`Backend`] that needs
//!   a trusted party.
//! - [`Ring`] signs for a list of keys, with any one of them behind a [`Signer`].
//! - Work runs on the current rayon pool, and each phase is a `tracing` span that holds no data.
//! - The default feature `cli` builds the command line. Libraries can turn it off.

mod algorithm;
mod batch;
mod body;
mod cache;
mod choices;
pub mod committee;
mod credential;
mod envelope;
mod error;
mod key;
mod possession;
mod ring;
mod signature;
mod signer;
#[cfg(test)]
mod testing;
mod text;

pub use algorithm::Algorithm;
pub use batch::{
    ManifestVerdict, ManifestVerdicts, SignedMessage, verify_manifest, verify_signatures,
};
pub use choices::{Backend, HashEncoding, Method};
pub use credential::{
    CheckOptions, Claims, Credential, MAX_REQUEST_BYTES, PreparedCredential, PresentOptions,
    Presentation, check, check_with, parse_request, present, present_with,
};
pub use envelope::FileKind;
pub use error::{Error, ErrorKind};
pub use heirloom_credentials::{
    Claim, Condition, Decimal, Error as RequestError, Format as CredentialFormat,
    Path as ClaimPath, Predicate, Request, SizeClass, Step as PathStep, Time, Value as ClaimValue,
};
pub use key::{KeySet, LeftOut, PublicKey};
pub use possession::{
    CAPACITY_LADDER, CircuitReport, MAX_MESSAGE_BYTES, MAX_SETUP_BYTES, Prepared, Proof,
    ProveOptions, ProvingParameters, Revealed, SetupOptions, Shape, Verified, VerifyOptions,
    VerifyingParameters, precompute, prove, setup, verify, verify_many,
};
pub use ring::{
    Ring, RingFileOptions, RingKeyType, RingOptions, RingSignature, VerifiedRingSignature,
};
pub use signature::Signature;
#[cfg(unix)]
pub use signer::SshAgent;
pub use signer::{Nonces, PrivateKey, Signer};

/// Runs the manual's Rust code with the other doctests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/credentials.md")]
#[doc = include_str!("../docs/rings.md")]
struct Manual;
