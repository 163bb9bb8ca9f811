use std::path::PathBuf;

use super::{ENCODINGS, HashFunction, Preimage};

/// The messages and digests of a NIST response file.
fn cases(file: &str) -> Vec<(Vec<u8>, Vec<u8>)> {
    let folder = PathBuf::from(std::env::var_os("HEIRLOOM_VECTORS").expect("HEIRLOOM_VECTORS"));
    let text = std::fs::read_to_string(folder.join("nist-cavp").join(file)).unwrap();
    let field = |key| text.lines().filter_map(move |line| line.trim().strip_prefix(key));
    let case = |((bits, message), digest): ((&str, &str), &str)| {
        // The empty message is written as one zero byte.
        let mut message = hex::decode(message).unwrap();
        message.truncate(bits.parse::<usize>().unwrap() / 8);
        (message, hex::decode(digest).unwrap())
    };
    field("Len = ").zip(field("Msg = ")).zip(field("MD = ")).map(case).collect()
}

fn matches_nist(function: HashFunction, file: &str, longest: usize) {
    let cases = cases(file);
    assert_eq!(cases.len(), longest + 1);
    for encoding in ENCODINGS {
        let preimage = Preimage::new(function, encoding, longest);
        for (message, digest) in &cases {
            let failures = preimage.failures(preimage.claiming(message, digest));
            assert_eq!(failures, [], "{encoding:?}, {} bytes", message.len());
        }
    }
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn sha256_matches_the_nist_short_messages() {
    matches_nist(HashFunction::Sha256, "SHA256ShortMsg.rsp", 64);
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn sha384_matches_the_nist_short_messages() {
    matches_nist(HashFunction::Sha384, "SHA384ShortMsg.rsp", 128);
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn sha512_matches_the_nist_short_messages() {
    matches_nist(HashFunction::Sha512, "SHA512ShortMsg.rsp", 128);
}
