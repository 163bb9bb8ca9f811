//! Encrypted private keys, under the seeds' passphrase. Those take one round to derive a key.
#![no_main]

use heirloom::PrivateKey;
use heirloom_fuzz::accepted;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    accepted(PrivateKey::parse_with_passphrase(bytes, b"secret"));
});
