//! Text that other people write never adds a key, and no key goes missing in silence.

use super::*;
use crate::text;

fn all(text: &str) -> Result<Vec<PublicKey>, Error> {
    PublicKey::parse_all(text.as_bytes())
}

/// A key on one line, in each form that has one.
fn spellings(key: &PublicKey) -> [String; 5] {
    let (ssh, flat) = (ssh_line(key), public_pem(key).replace('\n', ""));
    let der = hex::encode(asn1::encode_spki(key.material()).unwrap());
    [format!("someone {ssh}"), ssh, flat, jwk(key, "a").to_string(), der]
}

/// As `openssl x509 -text` prints a certificate with this comment.
fn dump(key: &PublicKey, comment: &str) -> [String; 2] {
    let field =
        extension("2.16.840.1.113730.1.13", false, &tlv(Tag::Ia5String, &[comment.as_bytes()]));
    let text = format!(
        "Certificate:\n    Data:\n        Signature Algorithm: ED25519\n            Netscape Comment:\n                \
         {comment}\n    Signature Algorithm: ED25519\n         00:00\n"
    );
    [text, pem("CERTIFICATE", &certificate_with(key, &[field]))]
}

#[test]
fn no_comment_subject_or_printed_field_adds_a_key() {
    for (own, stranger) in keys().into_iter().zip(keys().into_iter().cycle().skip(1)) {
        let (own_pem, own_ssh) = (public_pem(&own), ssh_line(&own));
        let forged = dump(&stranger, "").concat();
        for planted in spellings(&stranger).into_iter().chain([public_pem(&stranger), forged]) {
            let mut files = Vec::new();
            for comment in
                [planted.clone(), format!("x {planted}"), format!("x\n{planted}\nCertificate:")]
            {
                let [text, block] = dump(&own, &comment);
                let unrelated = certificate(&own);
                let unrelated =
                    pem("CERTIFICATE", &[&unrelated[..unrelated.len() - 64], &[1; 64]].concat());
                let printed =
                    text.replace("00:00", "00:00:00:00:00:00:00:00:00:00:00:00:00:00:00:00:00:00");
                files.extend(
                    [&block, &own_pem, &unrelated, ""].map(|after| format!("{printed}{after}")),
                );
                files.push(format!("{block}{text}"));
                let der = text::decode_base64(block.split("-----").nth(2).unwrap()).unwrap();
                assert!(scan(&mut &der[..], &mut |_| Ok(())).is_err());
            }
            for before in [
                "#",
                "# ",
                "subject=CN=",
                "subject=CN = ",
                "Subject: CN = ",
                "friendlyName: ",
                " 0 s:CN=",
                "// ",
            ] {
                let line = format!("{before}{}", planted.replace('\n', " "));
                files.extend([format!("{line}\n{own_pem}"), format!("{own_ssh}\n{line}\n")]);
            }
            for between in [" ", " x ", "\r", "\u{2028}", "\x0c"] {
                let line = format!("{own_ssh}{between}{}", planted.replace('\n', " "));
                files.extend([format!("{line}\n"), line]);
            }
            files.push(json!({"keys": [jwk(&own, "a")], "note": planted}).to_string());
            files.push(json!({"key": own_pem, "id": 7, "note": planted}).to_string());
            files.push(json!({"key": own_ssh, "title": planted}).to_string());
            for file in files {
                assert!(!all(&file).is_ok_and(|keys| keys.contains(&stranger)), "{file}");
                assert!(!parse(&file).is_ok_and(|key| key == stranger), "{file}");
            }
        }
    }
}

#[test]
fn a_key_still_counts_beside_such_text() {
    let [own, stranger, other] = keys();
    let [_, ssh, flat, ..] = spellings(&stranger);
    for file in [
        format!("{} office {flat}", ssh_line(&own)),
        format!("subject=CN = {ssh}\n# {flat}\n{}", public_pem(&own)),
        dump(&own, &ssh).concat(),
        dump(&own, "").join(&public_pem(&own)),
    ] {
        assert_eq!(all(&file).unwrap(), std::slice::from_ref(&own), "{file}");
    }
    let bundle = [dump(&own, "one"), dump(&other, "two")].concat().concat();
    assert_eq!(all(&bundle).unwrap(), [own, other]);
}

#[test]
fn a_revocation_outweighs_every_other_entry_of_its_key() {
    let [own, revoked, _] = keys();
    let line = format!("@revoked * {}\n", ssh_line(&revoked));
    let set =
        KeySet::parse(format!("{}{line}{}", public_pem(&revoked), public_pem(&own)).as_bytes())
            .unwrap();
    assert_eq!(set.keys(), [own]);
    assert!(
        set.left_out()
            .unwrap()
            .to_string()
            .starts_with("2 entries are left out (line 1: it is revoked")
    );
    assert_fails(parse(&line), InvalidOptions, "revoked");
    assert_fails(all(&line), Unsupported, "revoked");
}

#[test]
fn a_damaged_key_in_a_set_is_an_error_and_an_unsupported_one_is_noted() {
    let [rsa, p256, ed25519] = keys();
    let mut damaged = jwk(&p256, "b");
    damaged["x"] = "AQ".into();
    for (file, words) in [
        (format!("{:#}", json!({"keys": [jwk(&rsa, "a"), damaged]})), "line 9: the key is damaged"),
        (json!([jwk(&rsa, "a"), 7]).to_string(), "the JSON is not a key"),
        (
            format!("{}\n{}", ssh_line(&rsa), &ssh_line(&ed25519)[..60]),
            "line 2: the key is damaged",
        ),
        (format!("{}\n{}", ssh_line(&rsa), &ssh_line(&ed25519)[4..]), "line 2: a key is cut"),
        (
            format!("{}\n{}", ssh_line(&rsa), ssh_line(&p256).replace(" AA", " AB")),
            "line 2: a key is cut",
        ),
        (dump(&rsa, "").join(&(ssh_line(&p256) + "\n")), "among the text that OpenSSL printed"),
        (format!("@revoked\n{}", public_pem(&rsa)), "line 1"),
        (public_pem(&rsa) + &pem("PKCS7", &[0; 9]), "PKCS7"),
        (ssh_line(&rsa) + &public_pem(&p256), "a key is cut"),
        (public_pem(&ed25519) + &public_pem(&p256)[3..], "line 7: a key is cut"),
        (format!("a valid-befor=\"20200101\" {}", ssh_line(&rsa)), "among other text"),
    ] {
        assert_fails(all(&file), Unreadable, words);
    }
    let set = json!([jwk(&rsa, "a"), {"kty": "EC", "crv": "P-521"}]).to_string();
    assert!(
        KeySet::parse(set.as_bytes()).unwrap().left_out().unwrap().to_string().contains("P-521")
    );
}

#[test]
fn a_set_may_have_ten_thousand_keys_or_map_kids_to_certificates() {
    let some = Vec::from_iter((0..100).map(|seed| p256_pair(seed).1));
    let jwks = Vec::from_iter((0..10_000).map(|n| jwk(&some[n % 100], &n.to_string())));
    let file = json!({"keys": jwks}).to_string();
    assert_eq!(all(&file).unwrap(), some);
    assert_eq!(PublicKey::parse_with_kid(file.as_bytes(), "9998").unwrap(), some[98]);

    let [a, b] = [0, 1].map(|n| pem("CERTIFICATE", &certificate(&some[n])));
    let map = json!({"a": a, "b": b}).to_string();
    assert_eq!(all(&map).unwrap(), some[..2]);
    assert_eq!(PublicKey::parse_with_kid(map.as_bytes(), "b").unwrap(), some[1]);
    assert_fails(all(r#"{"issuer": "a", "jwks_uri": "b"}"#), Unsupported, "fetch its");
}
