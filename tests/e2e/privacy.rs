use std::collections::HashSet;

use heirloom::Algorithm::*;
use heirloom::{ErrorKind, Prepared, ProveOptions, VerifyOptions, verify};

use crate::fixtures::{FAMILIES, MESSAGE, Signed, assert_fails};

/// The longest header without revealed ranges.
const HEADER_BYTES: usize = 24;

#[test]
fn a_proofs_length_and_header_say_nothing_of_the_message() {
    for algorithm in FAMILIES {
        let proof = |message: &[u8]| Signed::new(algorithm, message).proof().to_bytes();
        let [empty, full] = [proof(b""), proof(&[0xff; 64])];
        assert_eq!((empty.len(), &empty[..16]), (full.len(), &full[..16]));
    }
}

#[test]
fn proofs_from_one_prepared_signature_share_nothing() {
    for algorithm in FAMILIES {
        let Signed { key, message, signature, .. } = Signed::new(algorithm, MESSAGE);
        let prepared = Prepared::new(&key, &message, &signature, &ProveOptions::new()).unwrap();
        assert_eq!(format!("{prepared:?}"), "Prepared { .. }");
        // No run of 12 bytes, and so no element, is in the message or comes twice.
        let mut seen: HashSet<Vec<u8>> = message.windows(12).map(Vec::from).collect();
        for context in ["first", "first", "second"] {
            let proof = prepared.prove(context).unwrap();
            verify(&key, &proof, &VerifyOptions::new().context(context)).unwrap();
            assert!(verify(&key, &proof, &VerifyOptions::new()).is_err());
            assert!(
                proof.to_bytes()[HEADER_BYTES..].windows(12).all(|run| seen.insert(run.into()))
            );
        }
    }
}

#[test]
fn preparing_checks_the_signature_and_takes_no_context() {
    let Signed { key, signature, .. } = Signed::new(Es256, MESSAGE);
    let prepare = |message, options| Prepared::new(&key, message, &signature, &options);
    assert_fails(
        prepare(b"other", ProveOptions::new()),
        ErrorKind::SignatureRejected,
        "not verify",
    );
    let options = ProveOptions::new().context("nonce");
    assert_fails(prepare(MESSAGE, options), ErrorKind::InvalidOptions, "context");
}
