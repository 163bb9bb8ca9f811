//! Public keys, key sets, DKIM records and private keys without a passphrase.
#![no_main]

use heirloom::{KeySet, PrivateKey, PublicKey};
use heirloom_fuzz::{accepted, assert_printable};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let all = accepted(PublicKey::parse_all(bytes));
    if let Some(key) = accepted(PublicKey::parse(bytes)) {
        assert_printable(key.description());
        assert!(all.is_none_or(|all| all.contains(&key)), "the two readers disagree");
    }
    accepted(PublicKey::parse_with_kid(bytes, "2026"));
    accepted(KeySet::parse_named(bytes, "one._domainkey.bank.example.txt"));
    accepted(PrivateKey::parse(bytes));
});
