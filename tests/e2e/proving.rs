use heirloom::Algorithm::*;
use heirloom::ErrorKind::*;
use heirloom::{HashEncoding, MAX_MESSAGE_BYTES, Proof, ProveOptions, VerifyOptions, verify};

use crate::fixtures::{FAMILIES, MESSAGE, Signed, assert_fails};

#[test]
fn every_algorithm_is_found_proved_and_verified() {
    for algorithm in [Es256, EdDsa, Rs256, Rs384, Rs512, Ps256, Ps384, Ps512] {
        let signed = Signed::new(algorithm, MESSAGE);
        let proof = signed.proof();
        assert_eq!(proof.shape().hash_encoding(), HashEncoding::Words);
        assert_eq!(Proof::from_bytes(&proof.to_bytes()).unwrap(), proof);
        let verified = signed.verify(&proof.to_bytes()).unwrap();
        assert_eq!((verified.algorithm(), verified.capacity()), (algorithm, 64));
        assert!(verified.revealed().is_empty());
    }
}

#[test]
fn the_lookup_encoding_proves_and_verifies() {
    for algorithm in FAMILIES {
        let signed = Signed::new(algorithm, MESSAGE);
        let proof = signed.prove(&ProveOptions::new().hash_encoding(HashEncoding::Lookup)).unwrap();
        assert!(proof.describe().unwrap().plan().any(|line| line.starts_with("table")));
        signed.verify(&proof.to_bytes()).unwrap();
    }
}

#[test]
fn a_proof_for_another_key_is_rejected() {
    for algorithm in FAMILIES {
        let proof = Signed::new(algorithm, MESSAGE).proof().to_bytes();
        assert_fails(Signed::by_stranger(algorithm).verify(&proof), ProofRejected, "another key");
        for other in FAMILIES.into_iter().filter(|&other| other != algorithm) {
            assert_fails(
                Signed::new(other, MESSAGE).verify(&proof),
                ProofRejected,
                "does not suit",
            );
        }
    }
}

#[test]
fn a_proof_holds_only_in_its_context() {
    let signed = Signed::new(Es256, MESSAGE);
    let proof = signed.prove(&ProveOptions::new().context("nonce 7")).unwrap();
    let under = |context| verify(&signed.key, &proof, &VerifyOptions::new().context(context));
    under("nonce 7").unwrap();
    for context in ["", "nonce 8", "nonce 7\0", "nonce "] {
        assert_fails(under(context), ProofRejected, "context");
    }
    assert!(!proof.to_bytes().windows(7).any(|window| window == b"nonce 7"));
}

#[test]
fn a_verifier_can_pin_the_algorithm_and_bound_the_capacity() {
    let signed = Signed::new(Rs256, MESSAGE);
    let proof = signed.proof();
    let under = |options| verify(&signed.key, &proof, &options);
    under(VerifyOptions::new().algorithm(Rs256).max_capacity(64)).unwrap();
    assert_fails(under(VerifyOptions::new().algorithm(Ps256)), ProofRejected, "RS256, not PS256");
    assert_fails(under(VerifyOptions::new().algorithm(Es256)), InvalidOptions, "does not suit");
    assert_fails(under(VerifyOptions::new().max_capacity(63)), ProofRejected, "at most 63");
}

#[test]
fn the_capacity_is_the_smallest_step_that_fits_or_the_one_asked_for() {
    for (length, asked, capacity) in
        [(64, None, 64), (65, None, 128), (0, Some(0), 0), (55, Some(55), 55)]
    {
        let signed = Signed::new(Es256, &vec![0xff; length]);
        let proof = signed.prove(&ProveOptions::new().capacity(asked)).unwrap();
        assert_eq!(signed.verify(&proof.to_bytes()).unwrap().capacity(), capacity);
    }
}

#[test]
fn options_that_do_not_suit_the_message_are_refused() {
    let (signed, options) = (Signed::new(Es256, MESSAGE), ProveOptions::new);
    assert_fails(signed.prove(&options().capacity(21)), InvalidOptions, "longer than the capacity");
    assert_fails(signed.prove(&options().capacity(MAX_MESSAGE_BYTES + 1)), OverLimit, "capacity");
    for (start, end) in [(0, 23), (22, 23), (5, 5), (6, 5), (0, usize::MAX)] {
        assert_fails(signed.prove(&options().reveal(start..end)), InvalidOptions, "cannot reveal");
    }
    let many = (0..256).fold(options(), |options, i| options.reveal(2 * i..2 * i + 1));
    assert_fails(Signed::new(Es256, &[0; 512]).prove(&many), OverLimit, "255");
    let long = Signed::new(Es256, &vec![0; MAX_MESSAGE_BYTES + 1]);
    assert_fails(long.prove(&options()), OverLimit, "message");
}

#[test]
fn revealed_ranges_are_merged_and_given_to_the_verifier() {
    let message: Vec<u8> = (192..=255).collect();
    for algorithm in [Es256, EdDsa] {
        let signed = Signed::new(algorithm, &message);
        let options = ProveOptions::new().reveal(63..64).reveal(30..40).reveal(1..30).reveal(2..3);
        let verified = signed.verify(&signed.prove(&options).unwrap().to_bytes()).unwrap();
        let parts: Vec<_> = verified.revealed().iter().map(|it| (it.range(), it.bytes())).collect();
        assert_eq!(parts, [(1..40, &message[1..40]), (63..64, &message[63..])]);
    }
}
