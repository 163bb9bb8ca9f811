//! Whole proofs, of which only the genuine ones verify.
#![no_main]

use std::sync::LazyLock;

use heirloom::{Algorithm, Proof, PublicKey, VerifyOptions, VerifyingParameters};
use heirloom_fuzz::{accepted, fixture, genuine, key, round_trip};

static GENUINE: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| genuine("proof"));
static KEYS: LazyLock<[PublicKey; 3]> =
    LazyLock::new(|| ["p256.pem", "ed25519.pem", "rsa.pem"].map(key));
static PARAMETERS: LazyLock<VerifyingParameters> =
    LazyLock::new(|| VerifyingParameters::from_bytes(&fixture("mirage.key")).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(verify(bytes).is_some(), GENUINE.iter().any(|file| file == bytes));
});

fn verify(bytes: &[u8]) -> Option<heirloom::Verified> {
    let proof = round_trip(bytes, Proof::from_bytes, Proof::to_bytes)?;
    let key = match proof.algorithm() {
        Algorithm::Es256 => &KEYS[0],
        Algorithm::EdDsa => &KEYS[1],
        _ => &KEYS[2],
    };
    [None, Some(&*PARAMETERS)].into_iter().find_map(|parameters| {
        let options = VerifyOptions::new().parameters(parameters).max_capacity(256);
        accepted(heirloom::verify(key, &proof, &options))
    })
}
