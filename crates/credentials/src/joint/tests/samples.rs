//! What `examples/sample/state` and the server's specimens hold. With `HEIRLOOM_WRITE_SAMPLES` set,
//! the tests write them anew.

use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::*;
use crate::testing::post::{Letter, record};
use crate::testing::{chip, world};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[test]
fn the_samples_under_a_root_are_these() {
    let holder =
        PrivateKey::parse(&std::fs::read(format!("{ROOT}/examples/sample/holder.pem")).unwrap())
            .unwrap();
    let (key, root) =
        (holder.public_key(), Actor::root(Party::p256(8), Profile::authority("Sample root", 0)));
    let [office, school] = [(1, "Sample office"), (3, "Sample school")].map(|(seed, name)| {
        root.certify(
            Party::p256(seed),
            Profile { serial: vec![seed], ..Profile::signer() }.named("CN", name),
        )
    });
    // One entry in a hundred is revoked, and the first.
    let (mut packed, mut rng) = (vec![0; 1 << 17], rand_chacha::ChaCha8Rng::seed_from_u64(1));
    (0..10_000)
        .map(|_| rng.next_u32() as usize >> 12)
        .chain([0])
        .for_each(|index| packed[index / 8] |= 1 << (index % 8));

    let identity = |index| {
        let mut payload = entry(index, URI);
        (payload["vct"], payload["cnf"]) = (json!("urn:eudi:pid:1"), json!({"jwk": jwk(key)}));
        office.sd_jwt(payload, &json!({"family_name": "Sample", "birthdate": "1990-01-01", "seed": "kQ3b8hY0m1V7tC5xPz2eRw"})).into()
    };
    let diploma = school.sd_jwt(
        json!({"vct": "urn:example:diploma", "cnf": {"jwk": jwk(key)}}),
        &json!({"surname": "Sample", "degree": "MSc"}),
    );
    let status = map([("status_list", map([("idx", 271_828.into()), ("uri", URI.into())]))]);
    let readers = Actor::root(Party::p256(9), Profile::authority("Sample verifiers", 0));
    let name = world::sequence(&[world::der(0x82, "shop.example")]);
    let shop = Profile {
        purposes: vec![world::READER],
        others: vec![world::extension("2.5.29.17", false, name)],
        ..Profile::signer().named("CN", "Sample shop")
    };
    let shop = readers.certify(Party::p256(4), shop);
    let files = [
        ("verifier-root.pem", pem("CERTIFICATE", &readers.certificates[0]).into()),
        ("verifier.pem", shop.chain_pem().into()),
        ("verifier-key.jwk", world::private_jwk(&shop.party).into()),
        ("root.pem", pem("CERTIFICATE", &root.certificates[0]).into()),
        ("signers.pem", (office.chain_pem() + &school.chain_pem()).into()),
        ("status.jwt", office.status_jwt(URI, 1, &packed, json!({}))),
        ("identity.sdjwt", identity(314_159)),
        ("revoked.sdjwt", identity(0)),
        ("diploma.sdjwt", diploma.into()),
        (
            "licence.mdoc",
            office.mdoc(
                key,
                &[("family_name", "Sample".into()), ("age_over_18", true.into())],
                Some(status),
            ),
        ),
    ];
    assert_written("examples/sample/state", files);
}

#[test]
fn the_specimen_licences_are_these() {
    let (holder, root) = (Party::p256(5), Profile::authority("Specimen root", 0));
    let root = Actor::root(Party::p256(6), root);
    let office = root.certify(Party::p256(7), Profile::signer().named("CN", "Specimen office"));
    let licence = |index: u32, born: &str| {
        let elements = [
            ("given_name", "Specimen".into()),
            ("family_name", "Sample".into()),
            ("birth_date", heirloom_claims::cbor::testing::tagged(1004, born)),
            ("document_number", format!("X000000{index}").into()),
            ("resident_address", "1 Example Street".into()),
            ("issuing_country", "US".into()),
        ];
        let status = map([("status_list", map([("idx", index.into()), ("uri", URI.into())]))]);
        office.mdoc(&holder.key(), &elements, Some(status))
    };
    let mut packed = vec![0; 128];
    packed[0] = 1 << 3;
    let files = [
        ("root.pem", pem("CERTIFICATE", &root.certificates[0]).into()),
        ("holder.jwk", world::private_jwk(&holder).into()),
        ("status.jwt", office.status_jwt(URI, 1, &packed, json!({}))),
        ("adult.mdoc", licence(1, "1990-04-12")),
        ("minor.mdoc", licence(2, "2019-09-30")),
        ("revoked.mdoc", licence(3, "1984-11-05")),
    ];
    assert_written("apps/server/specimens", files);
}

#[test]
fn the_sample_passport_and_mail_are_these() {
    let root = Actor::root(Party::p256(10), Profile::authority("Sample CSCA", 0).named("C", "DE"));
    let signer = Profile { purposes: Vec::new(), ..Profile::signer().named("C", "DE") };
    let signer = root.certify(Party::rsa(), signer);
    let [object, group] = chip::PASSPORT.files(&signer);
    assert_written("examples/sample/passport", [("EF_SOD.bin", object), ("EF_DG1.bin", group)]);
    let references =
        Vec::from_iter((0..24).map(|own| format!("<statement-{own:04}@bank.example>")));
    let letter = Letter::new().and(format!("References: {}", references.join("\r\n ")));
    let mail = letter.signed(&Party::rsa());
    assert!(
        (1024..1100).contains(&held(&mail).document.signed_bytes().len()),
        "{}",
        held(&mail).document.signed_bytes().len()
    );
    let files = [
        ("csca.pem", pem("CERTIFICATE", &root.certificates[0]).into()),
        ("passport-signer.pem", signer.chain_pem().into()),
        ("mail.eml", mail),
        ("mail-record.txt", record("bank.example", &Party::rsa()).into()),
    ];
    assert_written("examples/sample", files);
}

fn assert_written<const N: usize>(folder: &str, files: [(&str, Vec<u8>); N]) {
    for (name, bytes) in files {
        let path = format!("{ROOT}/{folder}/{name}");
        if std::env::var_os("HEIRLOOM_WRITE_SAMPLES").is_some() {
            std::fs::write(&path, &bytes).unwrap();
        }
        assert!(std::fs::read(&path).unwrap() == bytes, "{name}");
    }
}
