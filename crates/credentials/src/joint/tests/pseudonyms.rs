use heirloom_core::Signature;
use heirloom_core::key::EcCurve;

use super::*;

fn asked(audience: &str, scope: &str) -> Request {
    Request::new("nonce", audience, now()).with_pseudonym(scope)
}

fn answer(party: &Party, signer: u8, asked: &Request) -> PendingPresentation {
    let held = bound_token(&issuer(signer), &party.key(), json!({}));
    begin(&held, &keys([1, 3]), asked).unwrap().answered_by(&[&private(party)]).unwrap()
}

#[test]
fn a_key_has_one_pseudonym_for_each_audience_and_scope() {
    for make in [Party::p256, Party::ed25519] {
        let name = |seed, signer, asked: Request| {
            answer(&make(seed), signer, &asked).disclosure().pseudonym.unwrap()
        };
        let own = name(2, 1, asked("a", "b"));
        assert_eq!(
            own,
            name(2, 3, Request { nonce: "other".into(), ..asked("a", "b").with_hidden_issuer() })
        );
        let others = [
            name(4, 1, asked("a", "b")),
            name(2, 1, asked("c", "b")),
            name(2, 1, asked("a", "c")),
            name(2, 1, asked("ab", "")),
        ];
        assert!(!others.contains(&own));

        let held = bound_token(&issuer(1), &make(2).key(), json!({}));
        let prepared =
            PreparedCredential::new_with(&held, keys([1]), &asked("c", "d"), &options()).unwrap();
        let [first, second] = [(); 2].map(|()| {
            prepared.present(&asked("a", "b"), Some(&private(&make(2)))).unwrap().to_bytes()
        });
        assert_eq!(
            checked(&keys([1]), &asked("a", "b"), &first).unwrap().pseudonym(),
            Some(&own[..])
        );
        assert_rejected(checked(&keys([1]), &asked("a", "c"), &first), "`pseudonym`");
        assert_rejected(checked(&keys([1]), &asked("c", "b"), &first), "does not hold");
        // Only `N` repeats.
        let [first, second] =
            [first, second].map(|own| JointHeader::read(&own).unwrap().0.pseudonym.unwrap().proof);
        assert!(
            first[..32] == second[..32]
                && first[33..]
                    .chunks(16)
                    .zip(second[33..].chunks(16))
                    .all(|(own, other)| own.len() < 16 || own != other)
        );
    }
}

#[test]
fn another_keys_answer_does_not_open_and_a_changed_one_does_not_hold() {
    for make in [Party::p256, Party::ed25519] {
        let mut pending = answer(&make(2), 1, &asked("a", "b")).holds();
        let honest = pending.joint.pseudonym.clone().unwrap();
        for position in (0..honest.proof.len()).step_by(7) {
            pending.joint.pseudonym.as_mut().unwrap().proof[position] ^= 1;
            assert_rejected(pending.joint.pseudonym_inputs(), "does not hold");
            pending.joint.pseudonym = Some(honest.clone());
        }
        let mut spliced =
            answer(&make(2), 1, &Request { nonce: "other".into(), ..asked("a", "b") });
        spliced.joint.pseudonym = Some(honest);
        assert_rejected(spliced.joint.pseudonym_inputs(), "does not hold");

        pending.blind = pending.joint.answer_pseudonym(&private(&make(4))).ok();
        pending.breaks("opens the commitment");
    }
}

#[test]
fn a_key_and_its_negative_have_one_pseudonym() {
    let negative = &EcCurve::P256.numbers().order - num_bigint::BigUint::from_bytes_be(&[2; 32]);
    let negative =
        Party::P256(p256::ecdsa::SigningKey::from_slice(&negative.to_bytes_be()).unwrap());
    let [own, other] = [Party::p256(2), negative]
        .map(|own| answer(&own, 1, &asked("a", "b")).disclosure().pseudonym);
    assert!(own.is_some() && own == other);
}

#[test]
fn a_keys_pseudonym_needs_a_private_key_of_a_native_curve() {
    struct Device(PrivateKey);
    impl Signer for Device {
        fn public_key(&self) -> &PublicKey {
            self.0.public_key()
        }

        fn sign(&self, _: &[u8]) -> Result<Signature, Error> {
            panic!("the user was asked in vain")
        }
    }
    let held = bound_token(&issuer(1), holder().public_key(), json!({}));
    assert_unusable(
        present_with(&held, keys([1]), &asked("a", "b"), &[&Device(holder())], &options()),
        "needs that private key",
    );
    let wide = root(8).certificate(&Party::on(EcCurve::P384).key(), &Profile::signer());
    assert_unusable(begin(&super::held(wide), &keys([8]), &asked("a", "b")), "not P-384");
    assert_unusable(request().with_pseudonym("b").validate(), "needs holder binding");
}

#[test]
fn a_claim_has_one_pseudonym_for_each_issuer_however_it_is_spelt() {
    let from = |scope| request().with_pseudonym_from(scope, "seed");
    let with = |seed, value: Json| token(&issuer(seed), json!({"seed": value}));
    let name = |held: &Credential, asked: &Request| {
        honest(held, &keys([1, 3]), asked).disclosure().pseudonym.unwrap()
    };
    let own =
        proved(&with(1, json!("A")), &keys([1, 3]), &from("b")).pseudonym().unwrap().to_owned();
    assert_eq!(
        own,
        name(
            &held(issuer(1).sd_jwt(json!({}), &json!({"seed": "A"}))),
            &from("b").with_hidden_issuer()
        )
    );
    let others = [json!("B"), json!("A\0"), json!(65), json!(-65), json!(1), json!(true)]
        .map(|value| name(&with(1, value), &from("b")));
    let all = std::collections::HashSet::<_>::from_iter(others.into_iter().chain([
        own,
        name(&with(3, json!("A")), &from("b")),
        name(&with(1, json!("A")), &from("c")),
    ]));
    assert_eq!(all.len(), 9);

    let forged =
        |held: &Credential, seed| {
            honest(&with(1, json!("A")), &keys([1, 3]), &from("b").with_hidden_issuer())
                .with_document(0, held, &issuer(seed))
        };
    let escaped = ["{\"alg\":\"ES256\"}", r#"{"seed":"\u0041"}"#, ""]
        .map(|own| base64::Engine::encode(&base64::engine::general_purpose::URL_SAFE_NO_PAD, own));
    forged(&held(escaped.join(".")), 1).holds();
    honest(&with(1, json!(-65)), &keys([1]), &from("b")).holds();
    forged(&with(1, json!("B")), 1).breaks("is the pseudonym");
    let other = forged(&with(3, json!("A")), 3);
    let row = 1 - other.secrets[0].document.numbers["anchor"][0];
    other.with_number("anchor", row).breaks("is the pseudonym");
    assert!(
        forged(&with(1, json!(null)), 1)
            .answer()
            .broken()
            .iter()
            .any(|own| own.contains("is definite"))
    );
    assert!(
        forged(&with(1, json!("A".repeat(257))), 1)
            .answer()
            .broken()
            .iter()
            .any(|own| own.contains("is short"))
    );

    assert_rejected(
        begin_presentation(
            &with(1, json!("A")),
            keys([1]),
            &from("b"),
            &PresentOptions::new().now(now()),
        ),
        "must allow",
    );
    assert_rejected(begin(&with(1, json!(["A"])), &keys([1]), &from("b")), "not one boolean");
    assert_unusable(
        request().with_pseudonym_from("b", Path::from("seeds").index(0)).validate(),
        "only keys",
    );
}

#[test]
fn a_holder_does_not_pick_between_two_roots_of_one_chain() {
    let (old, new) = (root(8), Actor::root(Party::p256(9), Profile::authority("New", 1)));
    let signer =
        signer_under(&old.certify(new.party.clone(), new.profile.clone()), Profile::signer());
    let (held, asked) = (
        token(&signer, json!({"seed": "A"})),
        request().with_pseudonym_from("b", "seed").with_hidden_issuer(),
    );
    honest(&held, &roots(&[&old, &new]), &asked);
    assert_unusable(
        read_by(&roots(&[&old, &new]), &asked, &honest(&held, &roots(&[&old]), &asked)),
        "needs one root",
    );
}
