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
//!   that it revealed. A [`Trust`] holds the verifier's keys or roots, and their revocation lists.
//! - [`verify_signatures`] and [`verify_manifest`] check many ordinary signatures in the clear.
//! - [`setup`] makes the parameters for proofs of a few hundred bytes, on a [`Backend`] that needs
//!   a trusted party.
//! - [`Ring`] signs for a list of keys, with any one of them behind a [`Signer`].
//! - Work runs on the current rayon pool.
//!
//! # Features
//!
//! All are on by default. Proofs of possession on Dorian need none.
//!
//! | Feature | Adds |
//! |---|---|
//! | `credentials` | Presentations of JWTs, mdocs, certificates, passports and mail |
//! | `status-lists` | Reading Token Status Lists, which are compressed |
//! | `openid4vp` | Requests and responses of OpenID4VP |
//! | `v1` | Checking the presentations that version 1 made, as archives |
//! | `encrypted-keys` | Private keys under a passphrase |
//! | `openssh` | Keys in OpenSSH's encodings |
//! | `tracing` | A span, with no data, for each phase of the work |
//! | `ring` | Ring signatures, and signing through ssh-agent |
//! | `committee` | Trustees who can name a ring's signer |
//! | `batch` | Checking many ordinary signatures |
//! | `sidecar` | [`Method::Sidecar`] |
//! | `pairing` | Mirage and Groth16, which need a C compiler |
//! | `cli` | The command, and all of the above |

#[cfg(feature = "batch")]
pub use heirloom_batch::{
    ManifestVerdict, ManifestVerdicts, SignedMessage, verify_manifest, verify_signatures,
};
#[cfg(all(unix, feature = "ring"))]
pub use heirloom_core::SshAgent;
pub use heirloom_core::{
    Algorithm, Error, Error as RequestError, ErrorKind, FileKind, KeySet, LeftOut, Nonces,
    PrivateKey, PublicKey, Signature, Signer, Time,
};
#[cfg(feature = "credentials")]
pub use heirloom_credentials::{
    CheckOptions, Claim, Claims, Condition, Credential, Decimal, Disclosure,
    Format as CredentialFormat, MAX_REQUEST_BYTES, PasskeyAssertion, Path as ClaimPath,
    PendingPresentation, Predicate, PreparedCredential, PresentOptions, Presentation, Provenance,
    Request, SizeClass, Step as PathStep, Trust, Value as ClaimValue, begin_presentation, check,
    check_with, id_token_nonce, parse_request, present, present_with,
};
pub use heirloom_engine::possession::{
    CAPACITY_LADDER, MAX_MESSAGE_BYTES, MAX_SETUP_BYTES, Prepared, Proof, ProveOptions, Revealed,
    Shape, Verified, VerifyOptions, precompute, prove, verify, verify_many,
};
#[cfg(feature = "pairing")]
pub use heirloom_engine::possession::{
    ProvingParameters, SetupOptions, VerifyingParameters, setup,
};
pub use heirloom_engine::{Backend, CircuitReport, HashEncoding, Method};
#[cfg(feature = "ring")]
pub use heirloom_ring::{
    PendingRingSignature, Ring, RingFileOptions, RingKeyType, RingOptions, RingSignature,
    VerifiedRingSignature,
};

/// Committees of trustees who share one P-256 key, and can name the signer of a ring signature made
/// under it. [`Ceremony`](committee::Ceremony) shows how they make the key.
#[cfg(feature = "committee")]
pub mod committee {
    pub use heirloom_committee::{
        Board, Ceremony, Combined, Committee, DealerState, Disqualified, Identity, KeyShare,
        MAX_FILE_BYTES, NamedSigner, Part, PartialOpening, Round, Trustee,
    };
}

/// OpenID4VP 1.0 and ISO/IEC 18013-7, for wallets and verifiers. [`respond`](openid4vp::respond) shows
/// an exchange.
#[cfg(feature = "openid4vp")]
pub mod openid4vp {
    pub use heirloom_openid4vp::*;
}

/// Runs the manual's Rust code with the other doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/guides/openid4vp.md")]
#[doc = include_str!("../docs/guides/possession.md")]
#[doc = include_str!("../docs/guides/requests.md")]
#[doc = include_str!("../docs/guides/roots-and-revocation.md")]
#[doc = include_str!("../docs/guides/ssh-keys.md")]
#[doc = include_str!("../docs/guides/wallet.md")]
struct Manual;
