//! A transparent dealing or share, beside the genuine other half. Only the genuine pair is taken.
#![no_main]

use std::sync::LazyLock;

use heirloom_committee::protocol::{Ceremony, Dealing, Quorum, Share, Sharing, Transparent};
use heirloom_fuzz::fixture;

static GENUINE: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| ["dealing", "share"].map(fixture));
static CEREMONY: LazyLock<Ceremony<Transparent>> = LazyLock::new(|| {
    Ceremony::new(Transparent::new(Quorum::new(2, 3).unwrap()).unwrap(), b"stored sample")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [dealing, share] = &*GENUINE;
    assert_eq!(is_taken(bytes, share), bytes == dealing);
    assert_eq!(is_taken(dealing, bytes), bytes == share);
});

fn is_taken(dealing: &[u8], share: &[u8]) -> bool {
    let (Ok(dealing), Ok(share)) =
        (Dealing::from_bytes(CEREMONY.scheme(), dealing), Share::from_bytes(share))
    else {
        return false;
    };
    let mut sharing = Sharing::new(&CEREMONY, 1, Some(2));
    sharing.receive_dealing(&dealing, Some(share));
    sharing.share().is_some()
}
