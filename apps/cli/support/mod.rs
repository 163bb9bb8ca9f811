//! What the subcommands share.

pub(super) mod credentials;
pub(crate) mod destination;
mod failure;
pub(super) mod files;
mod flags;
pub(super) mod output;
pub(super) mod parameters;
pub(super) mod private_key;
pub(super) mod progress;
pub(super) mod signer;
pub(super) mod spans;
mod staged;

pub(super) use destination::Destination;
pub(super) use failure::{Failure, InFile};
pub(super) use flags::{Clock, KeyFlags, parse_range};
