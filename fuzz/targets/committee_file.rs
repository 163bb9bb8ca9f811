//! Each of a committee's files.
#![no_main]

use std::sync::LazyLock;

use heirloom::committee::*;
use heirloom_fuzz::{accepted, fixture, genuine, round_trip};

static CEREMONY: LazyLock<Ceremony> =
    LazyLock::new(|| Ceremony::from_bytes(&fixture("board/ceremony")).unwrap());
static GENUINE: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| genuine("committee_file"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    round_trip(bytes, Identity::from_bytes, |it| it.to_bytes().to_vec());
    round_trip(bytes, Trustee::from_bytes, Trustee::to_bytes);
    round_trip(bytes, Ceremony::from_bytes, Ceremony::to_bytes);
    round_trip(bytes, DealerState::from_bytes, |it| it.to_bytes().to_vec());
    // A share may come without the fingerprint at its end.
    assert!(
        accepted(KeyShare::from_bytes(bytes)).is_none_or(|it| it.to_bytes().starts_with(bytes))
    );
    round_trip(bytes, PartialOpening::from_bytes, PartialOpening::to_bytes);
    if let Some(committee) = round_trip(bytes, Committee::from_bytes, Committee::to_bytes) {
        committee.opener_pem().unwrap();
    }
    if accepted(Board::new(&CEREMONY).post(bytes)).is_some() {
        assert!(GENUINE.iter().any(|file| file == bytes), "an altered message is authentic");
    }
});
