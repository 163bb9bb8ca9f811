//! Finding a signer among many keys, in a time that shows only the type of its key.

use std::cmp::Reverse;
use std::hint::black_box;

use rayon::prelude::*;

use super::ecdsa::{FEW, likely_signers};
use super::hash::Hash;
use super::{Signature, holds};
use crate::key::{EcCurve, KeyMaterial};
use crate::{Algorithm, PublicKey};

/// The first of `keys` that made the signature, and how many were tried in vain.
pub fn find_evenly(
    keys: &[PublicKey],
    algorithm: Algorithm,
    message: &[u8],
    bytes: &[u8],
) -> Option<(PublicKey, usize)> {
    // A smaller order is tried later, because some signatures on a larger one are out of its range.
    let mut curves = EcCurve::ALL;
    curves.sort_by_key(|own| (own.bytes(), Reverse(own.encode(&own.numbers().order)[0])));
    let mut tried = 0;
    let found = curves.into_iter().map(Some).chain([None]).find_map(|curve| {
        let is_alike = |key: &&PublicKey| {
            key.material().as_point().map(|own| own.0) == curve
                && key.require_suits(algorithm).is_ok()
        };
        let alike = Vec::from_iter(keys.iter().filter(is_alike).cloned());
        let signed = |key: &&PublicKey| holds_evenly(key, message, bytes);
        if curve.is_some() && alike.len() > FEW {
            return likely_signers(&alike, algorithm, message, bytes)
                .into_iter()
                .find(signed)
                .cloned();
        }
        let found = alike.par_iter().filter(signed).reduce_with(|first, _| first);
        tried += alike.len() - usize::from(found.is_some());
        found.cloned()
    });
    Some((found?, tried))
}

/// Takes as long as so many keys that were `tried` would have needed for `bytes` more of the message.
pub fn hash_in_vain(algorithm: Algorithm, tried: usize, bytes: usize) {
    // A key that did not sign tries each hash that it could have used.
    let (filler, all) = (vec![0; bytes], [Hash::Sha512, Hash::Sha384, Hash::Sha256]);
    let hashes = &all[..if algorithm == Algorithm::EdDsa { 1 } else { 3 }];
    (0..tried).into_par_iter().for_each(|_| {
        hashes.iter().for_each(|hash| drop(black_box(hash.digest(&[black_box(&filler)]))));
    });
}

/// No sooner for an RSA signature that exceeds the modulus.
fn holds_evenly(key: &PublicKey, message: &[u8], bytes: &[u8]) -> bool {
    let exceeds = match key.material() {
        KeyMaterial::Rsa { modulus, .. } => modulus.len() == bytes.len() && **modulus <= *bytes,
        _ => false,
    };
    let mut signature = Signature::from_bytes(bytes);
    if exceeds {
        signature.bytes[0] = 0;
    }
    holds(key, message, &signature) && !exceeds
}
