use super::*;
use crate::testing::chip::{Chip, PASSPORT};

fn csca(party: Party, country: &'static str) -> Actor {
    Actor::root(party, Profile::authority("CSCA", 0).named("C", country))
}

/// Its certificate expired in 2021.
fn signer(csca: &Actor, party: Party) -> Actor {
    csca.certify(
        party,
        Profile { years: [2020, 2021], purposes: Vec::new(), ..Profile::signer() }.named("C", "DE"),
    )
}

fn travel() -> Request {
    request().with_format(Format::Passport)
}

fn passport(chip: Chip, signer: &Actor) -> Credential {
    Credential::from_passport_files(&chip.files(signer)).unwrap()
}

#[test]
fn a_master_list_vouches_for_a_signer_that_has_expired_and_is_hidden() {
    let [own, other] =
        [(8, "DE"), (9, "FR")].map(|(seed, country)| csca(Party::p256(seed), country));
    let list = signer(&other, Party::p256(3)).master_list(&[
        &own.certificates[0],
        b"\x30\x00",
        &other.certificates[0],
    ]);
    let (trust, held) =
        (Trust::roots(&list).unwrap(), passport(PASSPORT, &signer(&own, Party::rsa())));
    let asked = travel().reveal("nationality");
    assert_eq!(proved(&held, &trust, &asked).credentials()[0].root, Some(own.key().fingerprint()));
    let claims = proved(&held, &trust, &asked.with_hidden_issuer());
    let shown = &claims.credentials()[0];
    assert_eq!((shown.issuer, shown.root, shown.hidden_among), (None, None, Some(2)));

    let mut altered = list.clone();
    altered[200] ^= 1;
    assert_rejected(Trust::roots(&altered), "altered");
}

#[test]
fn a_signer_must_be_recent_and_its_root_valid() {
    let (own, asked) = (csca(Party::p256(8), "DE"), travel().with_hidden_issuer());
    let early = own.certify(
        Party::p256(1),
        Profile { years: [2030, 2031], purposes: Vec::new(), ..Profile::signer() }.named("C", "DE"),
    );
    assert_rejected(
        begin(&passport(PASSPORT, &early), &roots(&[&own]), &travel()),
        "not valid before",
    );
    let held = passport(PASSPORT, &signer(&own, Party::p256(1)));
    honest(&held, &roots(&[&own]), &asked).holds().with_link(0, &early, &own).breaks("has begun");
    let late =
        own.certify(Party::p256(1), Profile { years: [2011, 2012], ..early.profile.clone() });
    assert_rejected(begin(&passport(PASSPORT, &late), &roots(&[&own]), &travel()), "expired");
    honest(&held, &roots(&[&own]), &asked).with_link(0, &late, &own).breaks("has not expired");
    assert_rejected(begin(&held, &roots(&[&own]), &request()), "expired");

    let old = Actor::root(Party::p256(8), Profile { years: [2010, 2022], ..own.profile.clone() });
    assert_rejected(
        begin(&passport(PASSPORT, &signer(&old, Party::p256(1))), &roots(&[&old]), &travel()),
        "expired",
    );
}

#[test]
fn a_root_vouches_only_for_its_own_state() {
    let [own, other] =
        [(8, "DE"), (9, "FR")].map(|(seed, country)| csca(Party::p256(seed), country));
    let (trust, [good, bad]) =
        (roots(&[&own, &other]), [&own, &other].map(|it| signer(it, Party::p256(1))));
    let asked = asking(
        json!({"format": "passport", "require": [{"path": ["issuing_state"], "op": "in", "value": ["DEU", "AUT"]}]}),
    );
    for asked in
        [asked.clone(), asked.clone().with_hidden_issuer(), travel().reveal("issuing_state")]
    {
        assert_rejected(begin(&passport(PASSPORT, &bad), &trust, &asked), "issuing_state");
    }
    let nowhere = csca(Party::p256(7), "ZZ");
    let held = passport(PASSPORT, &signer(&nowhere, Party::p256(1)));
    honest(&held, &roots(&[&nowhere]), &asked);
    assert_rejected(begin(&held, &roots(&[&own, &nowhere]), &asked), "issuing_state");
    assert_unusable(
        begin(
            &held,
            &roots(&[&nowhere]),
            &travel().require("nationality", Predicate::NotEqual("DE".into())),
        ),
        "three capital",
    );

    let mut forged = honest(&passport(PASSPORT, &good), &trust, &asked.with_hidden_issuer())
        .holds()
        .with_link(0, &bad, &other);
    let row = forged.secrets[0].document.numbers["anchor"][0];
    forged = forged.with_number("anchor", 1 - row);
    forged.breaks("is the anchor's name");
}

#[test]
fn a_crl_revokes_a_signer_under_any_root_of_its_state() {
    let [own, newer] = [8, 9].map(|seed| csca(Party::p256(seed), "DE"));
    let (held, asked) = (passport(PASSPORT, &signer(&own, Party::p256(1))), travel());
    let [clean, revoking] = [&[5][..], &Profile::signer().serial]
        .map(|serial| with_lists(roots(&[&own, &newer]), &[newer.crl(&[serial], 2099, &[])]));
    for asked in [asked.clone(), asked.with_hidden_issuer()] {
        proved(&held, &clean, &asked);
        assert_rejected(begin(&held, &revoking, &asked), "revoked");
    }
}

#[test]
fn a_passport_gives_a_pseudonym_and_shares_a_name() {
    let token = token(&issuer(3), json!({"surname": "MUSTERMANN"}));
    let asked = request()
        .with_credential("id", |own| own.with_format(Format::Passport))
        .with_credential("badge", |own| own)
        .require_same([["id", "family_name"], ["badge", "surname"]])
        .with_pseudonym_from("scope", ["id", "document_number"]);
    let name = |chip| {
        proved(&[passport(chip, &issuer(1)), token.clone()], &keys([1, 3]), &asked)
            .pseudonym()
            .unwrap()
            .to_owned()
    };
    assert_eq!(name(PASSPORT), name(Chip { is_card: true, ..PASSPORT }));
    assert_ne!(name(PASSPORT), name(Chip { number: "C01X00T48", ..PASSPORT }));
    let other = passport(Chip { name: "MUSTER<<MANN", ..PASSPORT }, &issuer(1));
    assert!(begin(&[other, token], &keys([1, 3]), &asked).is_err());
    assert_rejected(
        begin(&passport(PASSPORT, &issuer(1)), &keys([1]), &travel().with_holder_binding()),
        "holder_binding",
    );
}
