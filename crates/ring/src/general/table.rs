//! A ring as the circuit sees it.

use heirloom_core::PublicKey;
use sha2::{Digest, Sha256};

use super::Name;
use super::circuit::{RsaShape, Shape};
use super::signed::LABEL;

/// The members' names, sorted and distinct. There is no padding.
#[derive(Clone)]
pub(crate) struct Table {
    pub(super) names: Vec<Name>,
    pub(super) shape: Shape,
    pub(crate) digest: [u8; 32],
}

#[derive(Default)]
pub(crate) struct TableBuilder {
    names: Vec<Name>,
    shape: Shape,
}

impl TableBuilder {
    pub(crate) fn add_p256(&mut self, name: Name) {
        self.names.push(name);
        self.shape.has_p256 = true;
    }

    pub(crate) fn add_ed25519(&mut self, name: Name) {
        self.names.push(name);
        self.shape.has_ed25519 = true;
    }

    pub(crate) fn add_rsa(&mut self, name: Name, bytes: usize, exponent: u32) {
        self.names.push(name);
        let RsaShape { most_bytes, exponent_bits } = self.shape.rsa.get_or_insert_default();
        *most_bytes = bytes.max(*most_bytes);
        *exponent_bits |= exponent;
    }

    pub(crate) fn finish(self) -> Table {
        let Self { mut names, shape } = self;
        names.sort_unstable();
        let hash = Sha256::new_with_prefix(LABEL);
        let digest = names.iter().fold(hash, |hash, name| hash.chain_update(name.0)).finalize();
        Table { shape: Shape { rows: names.len(), ..shape }, names, digest: digest.into() }
    }
}

impl Table {
    /// It reads every row, wherever the member is.
    pub(crate) fn has(&self, member: &PublicKey) -> bool {
        let wanted = Name::of(member);
        self.names.iter().filter(|&&name| Some(name) == wanted).count() > 0
    }
}
