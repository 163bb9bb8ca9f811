mod decryption;
mod kzg;
mod protocol;

use heirloom_curves::{Group, P256};

use crate::protocol::{Feldman, Kzg, Quorum, ReferenceString, Transparent};

fn feldman(threshold: u32, parties: u32) -> Feldman<P256> {
    let base = P256::hash_to_group_vartime(b"test", 0).into();
    Feldman::new(Quorum::new(threshold, parties).unwrap(), base).unwrap()
}

/// Over a string that is longer than the threshold needs.
fn kzg(threshold: u32, parties: u32) -> Kzg {
    let string = ReferenceString::generate(threshold + 2).unwrap();
    Kzg::new(Quorum::new(threshold, parties).unwrap(), &string).unwrap()
}

fn transparent(threshold: u32, parties: u32) -> Transparent {
    Transparent::new(Quorum::new(threshold, parties).unwrap()).unwrap()
}
