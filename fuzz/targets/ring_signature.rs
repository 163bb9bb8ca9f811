//! Ring signatures, of which only the genuine ones verify.
#![no_main]

use std::sync::LazyLock;

use heirloom::{PublicKey, Ring, RingKeyType, RingOptions, RingSignature};
use heirloom_fuzz::{accepted, fixture, genuine, key, round_trip};

static GENUINE: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| genuine("ring_signature"));
static RINGS: LazyLock<[Ring; 3]> = LazyLock::new(|| {
    [RingKeyType::P256, RingKeyType::Ed25519, RingKeyType::Mixed]
        .map(|key_type| Ring::parse_only(&fixture("ring"), key_type).unwrap())
});
static OPENER: LazyLock<PublicKey> = LazyLock::new(|| key("board/opener.pem"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(verify(bytes).is_some(), GENUINE.iter().any(|file| file == bytes));
});

fn verify(bytes: &[u8]) -> Option<heirloom::VerifiedRingSignature> {
    let signature = round_trip(bytes, RingSignature::from_bytes, RingSignature::to_bytes)?;
    let ring = RINGS.iter().find(|ring| ring.key_type() == signature.key_type())?;
    let options = match signature.opener_fingerprint() {
        Some(_) => RingOptions::new().opener(OPENER.clone()),
        None => RingOptions::new(),
    };
    accepted(ring.verify(&fixture("message"), &signature, &options))
}
