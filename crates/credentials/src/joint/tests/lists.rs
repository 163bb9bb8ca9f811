//! Reading lists, and who may sign them.

use super::*;
use crate::status::{Content, Kind, Reference};

fn is_clear(content: &Content, index: usize) -> bool {
    content
        .clear_entry(&Reference::new(Kind::Index, &URI.into(), &(index as i64).into()).unwrap())
        .is_ok()
}

#[test]
fn an_entry_of_any_width_is_valid_only_if_it_is_zero() {
    let packed = Vec::from_iter((0..=255).chain([0, 0x80, 0]));
    for bits in [1, 2, 4, 8] {
        for list in [
            issuer(1).status_jwt(URI, bits, &packed, json!({})),
            issuer(1).status_cwt(URI, bits, &packed),
        ] {
            let (trust, bits) = (with_lists(keys([1]), &[list]), usize::from(bits));
            for index in 0..8 * packed.len() / bits + 9 {
                let status = packed
                    .get(index * bits / 8)
                    .map(|&byte| usize::from(byte) >> (index * bits % 8) & ((1 << bits) - 1));
                assert_eq!(
                    is_clear(&trust.lists[0].content, index),
                    status == Some(0),
                    "{bits}, {index}"
                );
            }
        }
    }
}

#[test]
fn a_list_that_is_too_long_mistyped_or_a_strangers_is_refused() {
    let list = |members| issuer(1).status_jwt(URI, 1, &[0], members);
    assert!(
        keys([1]).with_status(&issuer(1).status_jwt(URI, 1, &vec![0; 1 << 21], json!({}))).is_ok()
    );
    let empty_blocks = [&[0x78, 0x9c][..], &[2, 8, 0x20, 0x80, 0].repeat(10_000)].concat();
    let partial = extension("2.5.29.28", false, sequence(&[]));
    for (bytes, words) in [
        (issuer(1).status_jwt(URI, 1, &vec![0; (1 << 21) + 1], json!({})), "limit of 2^24"),
        (
            issuer(1).cwt(
                "statuslist",
                URI,
                (65533, map([("bits", 1.into()), ("lst", empty_blocks.into())])),
            ),
            "compressed blocks",
        ),
        (issuer(1).status_cwt(URI, 3, &[0]), "bits"),
        (list(json!({"sub": null})), "sub"),
        (list(json!({"iat": "today"})), "iat"),
        (list(json!({"exp": "never"})), "exp"),
        (list(json!({"status_list": {"bits": 1, "lst": "AAAA"}})), "ZLIB"),
        (issuer(1).jwt("JWT", &json!({"sub": URI, "iat": 1})).into(), "no status list"),
        (issuer(1).crl(&[], 2099, &[partial]), "complete"),
        (br#"{"bits": 1, "lst": "eNrbuRgAAhcBXQ"}"#.into(), "as its issuer signed it"),
    ] {
        assert_unusable(keys([1]).with_status(&bytes), words);
    }
    assert_rejected(keys([2, 3]).with_status(&list(json!({}))), "not signed by");
    assert_rejected(
        roots(&[&root(9)]).with_status(&signer_under(&root(8), Profile::signer()).status_cwt(
            URI,
            1,
            &[0],
        )),
        "roots",
    );
    assert_unusable(
        with_lists(keys([1, 3]), &[list(json!({}))]).with_status(&issuer(3).status_cwt(
            URI,
            1,
            &[0],
        )),
        "two lists",
    );
}

#[test]
fn no_change_to_a_list_panics_or_gives_other_entries() {
    let lists = [
        issuer(1).status_jwt(URI, 2, &[0x10], json!({})),
        issuer(1).identifier_list(URI, &[b"a"]),
        issuer(1).crl(&[&[5]], 2099, &[]),
    ];
    for list in lists {
        let digest =
            |bytes: &[u8]| keys([1]).with_status(bytes).ok().map(|own| own.lists[0].content.digest);
        let honest = digest(&list).unwrap();
        for position in 0..list.len() {
            let mut changed = list.clone();
            changed[position] ^= 1 << (position % 8);
            assert!(
                digest(&changed).is_none_or(|own| own == honest)
                    && digest(&list[..position]).is_none()
            );
        }
    }
}

#[test]
#[ignore = "needs HEIRLOOM_VECTORS"]
fn every_published_list_has_the_entries_that_its_metadata_says() {
    let folder =
        std::path::PathBuf::from(std::env::var_os("HEIRLOOM_VECTORS").unwrap()).join("status-list");
    let mut counts = [0; 2];
    for case in
        std::fs::read_dir(folder).unwrap().map(|own| own.unwrap().path()).filter(|own| own.is_dir())
    {
        let read = |name| std::fs::read(case.join(name));
        let expected: Json = serde_json::from_slice(&read("expected.json").unwrap()).unwrap();
        let lists = match read("key.pem") {
            Ok(key) => {
                let list = read("status-list.jwt").or_else(|_| read("status-list.cwt")).unwrap();
                vec![with_lists((&PublicKey::parse(&key).unwrap()).into(), &[list])]
            }
            Err(_) => {
                let json: Json = serde_json::from_slice(&read("list.json").unwrap()).unwrap();
                let cbor: Cbor = ciborium::from_reader(&read("list.cbor").unwrap()[..]).unwrap();
                let signed = [
                    issuer(1).status_jwt(URI, 1, &[], json!({"status_list": json})),
                    issuer(1).cwt("statuslist", URI, (65533, cbor)),
                ];
                signed.map(|list| with_lists(keys([1]), &[list])).into()
            }
        };
        counts[lists.len() - 1] += 1;
        let entries = expected["entries"].as_u64().unwrap() as usize;
        let mut revoked = Vec::from_iter(
            expected["nonzero"]
                .as_object()
                .unwrap()
                .keys()
                .map(|own| own.parse().unwrap())
                .chain([entries]),
        );
        revoked.sort_unstable();
        for trust in lists {
            assert_eq!(
                Vec::from_iter(
                    (0..=entries).filter(|&index| !is_clear(&trust.lists[0].content, index))
                ),
                revoked,
                "{case:?}"
            );
        }
    }
    assert_eq!(counts, [3, 6]);
}
