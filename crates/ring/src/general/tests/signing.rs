use heirloom_core::ErrorKind::*;
use heirloom_core::testing::assert_fails;

use super::*;
use crate::{RingKeyType, RingSignature};

/// Up to the salt.
const HEADER_BYTES: usize = 46;

fn verify(ring: &Ring, bytes: &[u8]) -> Result<(), Error> {
    ring.verify(MESSAGE, &RingSignature::from_bytes(bytes)?, &RingOptions::new()).map(drop)
}

#[test]
fn every_type_of_member_writes_the_same_header_and_length_and_no_element_twice() {
    let members = one_of_each();
    let ring = ring_of(&members, &[absent_rsa(512, 35), absent_rsa(384, 37)]);
    let sign = |member| ring.sign(member, MESSAGE, &RingOptions::new()).unwrap().to_bytes();
    let files = Vec::from_iter(members.iter().chain(&members[4..5]).map(|member| sign(member)));
    let mut seen = std::collections::HashSet::new();
    for file in &files {
        verify(&ring, file).unwrap();
        assert_eq!(
            (file.len(), &file[..HEADER_BYTES]),
            (files[0].len(), &files[0][..HEADER_BYTES])
        );
        assert!(file[HEADER_BYTES..].windows(16).all(|window| seen.insert(window)));
    }
    assert_eq!(members.map(|member| member.asked.get()), [1, 1, 1, 1, 2, 1]);
}

#[test]
fn a_signature_for_1024_keys_of_every_type_fits_in_64_kib() {
    let others = (10..1024).map(|seed| p256_pair(seed).1);
    let rsa = [3, 17, 35, 37].map(|exponent| absent_rsa(512, exponent));
    let ring = ring_of(&one_of_each(), &Vec::from_iter(others.chain(rsa)));
    assert_eq!(ring.key_count(), 1024);
    let system = crate::general::SYSTEMS.system(&ring.table.shape).unwrap();
    assert!(HEADER_BYTES + 32 + system.proof_len() <= 64 << 10, "{}", system.proof_len());
}

#[test]
fn a_signature_holds_for_no_other_message_ring_or_header() {
    let [plain, token, ..] = one_of_each();
    let ring = ring_of([&plain, &token], &[]);
    let signature = ring.sign(&token, MESSAGE, &RingOptions::new()).unwrap();
    let bytes = signature.to_bytes();
    verify(&ring, &bytes).unwrap();
    let other = ring.verify(b"other", &signature, &RingOptions::new());
    assert_fails(other, ProofRejected, "does not verify");
    // These rings have the same points, and so the same fingerprint.
    for relisted in [Secret::P256(2).plain(), Secret::P256(2).in_token("ssh:other")] {
        assert_fails(
            verify(&ring_of([&plain, &relisted], &[]), &bytes),
            ProofRejected,
            "not verify",
        );
    }
    assert_fails(verify(&ring_of([&token], &[]), &bytes), ProofRejected, "another ring");

    for index in (0..=HEADER_BYTES).chain([bytes.len() / 2, bytes.len() - 1]) {
        for change in [1, 2, 5] {
            let mut altered = bytes.clone();
            altered[index] ^= change;
            assert!(verify(&ring, &altered).unwrap_err().is_rejection(), "{index}");
        }
        assert!(verify(&ring, &bytes[..index]).unwrap_err().is_rejection(), "{index}");
    }
    assert_fails(verify(&ring, &[&bytes[..], &[0]].concat()), ProofRejected, "does not verify");
    let endless = [bytes, vec![0; RingSignature::MAX_BYTES]].concat();
    assert_fails(verify(&ring, &endless), ProofRejected, "too long");
}

#[test]
fn on_one_curve_a_deterministic_signer_needs_the_option_and_a_verifier_does_not() {
    // Only the Ed25519 signer says that it is deterministic.
    for (secrets, asked) in [([1, 2].map(Secret::P256), 2), ([1, 2].map(Secret::Ed25519), 0)] {
        let members = secrets.map(Secret::plain);
        let (ring, signer) = (ring_of(&members, &[]), &members[0]);
        let refused = ring.sign(signer, MESSAGE, &RingOptions::new());
        assert_fails(refused, InvalidOptions, "the option hide_nonce");
        assert_eq!(signer.asked.get(), asked);
        assert!(ring.begin(&signer.key, MESSAGE, &RingOptions::new()).is_err());
        let stated = RingOptions::new().random_nonces(true);
        assert_eq!(ring.begin(&signer.key, MESSAGE, &stated).is_err(), asked == 0);

        let pending = ring.begin(&signer.key, MESSAGE, &hiding()).unwrap();
        let ordinary = signer.secret.sign(pending.bytes_to_sign());
        let signature = pending.finish(&Signature::from_bytes(&ordinary)).unwrap();
        let bytes = signature.to_bytes();
        assert!(signature.hides_nonce() && !bytes.windows(16).any(|run| run == &ordinary[8..24]));
        verify(&ring, &bytes).unwrap();
    }
}

#[test]
fn a_ring_of_rsa_keys_alone_takes_the_general_kind() {
    let member = Secret::Rsa(&RSA).plain();
    let ring = ring_of([&member], &[absent_rsa(256, 3)]);
    let signature = ring.sign(&member, MESSAGE, &RingOptions::new()).unwrap();
    assert_eq!((signature.key_type(), signature.hides_nonce()), (RingKeyType::Rsa, true));
    verify(&ring, &signature.to_bytes()).unwrap();
}

#[test]
fn an_opener_goes_only_with_a_short_signature_on_p256() {
    let (members, opener) = (one_of_each(), p256_pair(9).1);
    let openable = RingOptions::new().opener(opener.clone());
    let mixed = ring_of(&members, &[]).sign(&members[0], MESSAGE, &openable);
    assert_fails(mixed, InvalidOptions, "an opener must be a P-256 key, for a P-256 ring");

    let ring = ring_of(&members[..2], &[]);
    let both = ring.sign(&members[0], MESSAGE, &hiding().opener(opener));
    assert_fails(both, InvalidOptions, "drop the opener or");
    assert_fails(ring.sign(&members[1], MESSAGE, &openable), InvalidOptions, "a security key");
    let general = ring.sign(&members[0], MESSAGE, &RingOptions::new()).unwrap();
    assert_fails(ring.verify(MESSAGE, &general, &openable), ProofRejected, "has no opener");
}

#[test]
fn a_key_signs_only_in_the_form_that_the_ring_lists() {
    let (members, options) = (one_of_each(), RingOptions::new());
    let ring = ring_of(&members, &[]);
    for outsider in [
        Secret::P256(1).in_token(APPLICATION),
        Secret::P256(2).plain(),
        Secret::Ed25519(4).in_token(APPLICATION),
        Secret::Ed25519(9).plain(),
    ] {
        assert_fails(ring.sign(&outsider, MESSAGE, &options), InvalidOptions, "not in the ring");
        assert_eq!(outsider.asked.get(), 0);
    }
    for member in &members {
        let finish = |answer: &dyn Fn(&[u8]) -> Signature| {
            let pending = ring.begin(&member.key, MESSAGE, &options).unwrap();
            let answer = answer(pending.bytes_to_sign());
            assert_fails(pending.finish(&answer), SignatureRejected, "does not verify");
        };
        finish(&|_| member.sign(b"other").unwrap());
        finish(&|_| Signature::from_bytes(b"no"));
        finish(&|bytes| Signature::from_security_key(&member.secret.sign(bytes), 1, 0));
    }
}

#[test]
fn a_key_in_two_forms_counts_once_and_has_a_row_for_each() {
    let forms = [Secret::Ed25519(1).plain(), Secret::Ed25519(1).in_token(APPLICATION)];
    let ring = ring_of(forms.iter().chain(&forms), &[]);
    assert_eq!((ring.key_count(), ring.security_key_count, ring.table.names.len()), (1, 0, 2));
    assert!(forms.iter().all(|form| ring.table.has(&form.key)));
}
