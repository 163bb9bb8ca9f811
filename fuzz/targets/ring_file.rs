//! Ring files, whose keys stay the same when one type is selected or a line feed is added.
#![no_main]

use heirloom::Ring;
use heirloom_fuzz::accepted;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(ring) = accepted(Ring::parse(bytes)) else { return };
    Ring::check_size(bytes).unwrap();
    assert_eq!(Ring::parse_only(bytes, ring.key_type()).unwrap().fingerprint(), ring.fingerprint());
    if bytes.is_ascii() && !bytes.contains(&0) {
        let ended = Ring::parse(&[bytes, b"\n"].concat()).unwrap();
        assert_eq!(ended.fingerprint(), ring.fingerprint());
    }
});
