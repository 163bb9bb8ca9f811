//! Members of one ring whose keys differ as much as they can.

use std::rc::Rc;

use getrandom::SysRng;
use getrandom::rand_core::UnwrapErr;
use heirloom::{PrivateKey, PublicKey, Ring, RingOptions, Signer};
use rsa::traits::{PrivateKeyParts, PublicKeyParts};

use crate::{Pair, Work};

pub(crate) const PAIRS: [Pair; 4] = [
    ("short ring: the first of 256 P-256 keys, and the last", || ends(false)),
    ("short ring: the same of 256 Ed25519 keys", || ends(true)),
    ("general ring: Ed25519, and RSA-4096", || {
        sign([on_curve(true), rsa(4096)], &[on_curve(false), rsa(2048)])
    }),
    ("general ring: P-256, and RSA-2048", || {
        sign([on_curve(false), rsa(2048)], &[on_curve(true), rsa(4096)])
    }),
];

fn on_curve(is_ed25519: bool) -> PrivateKey {
    PrivateKey::throwaway(is_ed25519).unwrap()
}

fn rsa(bits: usize) -> PrivateKey {
    let key = rsa::PrivateKey::new(&mut UnwrapErr(SysRng), bits).unwrap();
    let public = PublicKey::from_rsa(&key.n().to_be_bytes(), &[1, 0, 1]).unwrap();
    PrivateKey::from_halves(public, &key.d().to_be_bytes()).unwrap()
}

fn sign(signers: [PrivateKey; 2], others: &[PrivateKey]) -> [Work; 2] {
    let keys = Vec::from_iter(signers.iter().chain(others).map(|own| own.public_key().clone()));
    let ring = Rc::new(Ring::new(&keys).unwrap());
    signers.map(|signer| -> Work {
        let ring = ring.clone();
        Box::new(move || ring.sign(&signer, b"note", &RingOptions::new()).unwrap().to_bytes())
    })
}

/// A ring orders its keys by their encodings.
fn ends(is_ed25519: bool) -> [Work; 2] {
    let mut keys = Vec::from_iter((0..256).map(|_| on_curve(is_ed25519)));
    keys.sort_by_cached_key(|own| own.public_key().material().to_spki().unwrap());
    sign([keys.remove(0), keys.pop().unwrap()], &keys)
}
