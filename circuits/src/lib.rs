//! Gadgets for hashes, big integers and signatures.
//!
//! A gadget adds constraints to a [`Builder`](heirloom_r1cs::Builder) and never learns which back
//! end proves them. All of them keep these conventions:
//!
//! - **Contracts.** A gadget's documentation opens with the relation that it proves against a
//!   dishonest prover, and says what it leaves to its caller.
//! - **Secrets.** They enter through an `assign` method, which checks that they fit but not that
//!   they are valid: only the constraints decide that. Hints derive every other value.
//! - **Wiping.** Inputs and witnesses are zeroised when dropped. The hints of the RSA, curve and
//!   foreign-field gadgets compute with `BigUint`s, which are not, so copies of a signature can
//!   stay in freed memory.
//! - **Bits.** Lists of bits start with the least significant.
//! - **Finishing.** Gadgets may queue lookups and range checks, so a circuit is finished with
//!   [`heirloom_lookups::finish`].
//!
//! This circuit hashes a message of at most 100 bytes, and its shape does not depend on the length:
//!
//! ```
//! use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message};
//! use heirloom_lookups::{Costs, finish};
//! use heirloom_r1cs::Builder;
//! # type F = heirloom_curves::fields::P256Base;
//!
//! let mut b = Builder::<F>::new();
//! let message = Message::hidden(&mut b, 100);
//! let digest = Hasher::new(HashFunction::Sha256, HashEncoding::Bits).digest(&mut b, &message);
//! let (circuit, _plan) = finish(b, &Costs::DORIAN)?;
//!
//! let mut inputs = circuit.inputs();
//! message.assign(&mut inputs, b"abc")?;
//! let witness = circuit.simulate(inputs)?;
//! assert!(circuit.check(&witness).is_empty());
//! assert_eq!(witness.root().word(&digest.bytes()[0]), 0xba);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bigint;
mod curve;
pub mod ecdsa;
pub mod ed25519;
pub mod foreign;

mod message;
mod poseidon;
pub mod rsa;
mod sha2;

pub use self::message::{Message, MessageError};
pub use self::poseidon::Poseidon;
pub use self::sha2::{Digest, HashEncoding, HashFunction, Hasher};
