//! Whole proofs, through the library and through the command line.

#![allow(clippy::unwrap_used, clippy::panic, reason = "helpers fail a test as its body would")]

#[cfg(unix)]
mod authenticator;
mod batch;
mod classes;
mod cli;
mod committee;
mod conformance;
mod credentials;
mod curves;
mod damage;
mod defaults;
#[cfg(target_os = "linux")]
mod documents;
mod endless;
mod fixtures;
#[cfg(target_os = "linux")]
mod interrupted;
mod manual;
mod many;
mod mdoc;
mod openid4vp;
#[cfg(target_os = "linux")]
mod outputs;
mod privacy;
mod proving;
mod ring;
mod serve;
mod server;
#[path = "../../apps/cli/support/signer.rs"]
mod signer;
mod stored;
mod stored_protocols;
mod succinct;
mod trust;
mod wallet;
mod x509;
