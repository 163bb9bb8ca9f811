//! What `examples/sample/state` holds. With `HEIRLOOM_WRITE_SAMPLES` set, the test writes it anew.

use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::*;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/sample");

#[test]
fn the_samples_under_a_root_are_these() {
    let holder =
        PrivateKey::parse(&std::fs::read(format!("{FOLDER}/holder.pem")).unwrap()).unwrap();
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
    let files: [(_, Vec<u8>); 7] = [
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
    for (name, bytes) in files {
        let path = format!("{FOLDER}/state/{name}");
        if std::env::var_os("HEIRLOOM_WRITE_SAMPLES").is_some() {
            std::fs::write(&path, &bytes).unwrap();
        }
        assert!(std::fs::read(&path).unwrap() == bytes, "{name}");
    }
}
