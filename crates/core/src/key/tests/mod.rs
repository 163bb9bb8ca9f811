mod free_text;
mod records;
mod restrictions;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use curve25519_dalek::constants::{ED25519_BASEPOINT_POINT, EIGHT_TORSION};
use der::asn1::{Any, ObjectIdentifier, UintRef};
use der::{Decode, Encode, Tag};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use ssh_key::private::{Ed25519Keypair, Ed25519PrivateKey};

use super::*;
use crate::ErrorKind::*;
use crate::testing::{RSA, assert_fails, ed25519_pair, p256_pair, rsa_public, saved_forms};

const EC: &str = "1.2.840.10045.2.1";
const P256: &str = "1.2.840.10045.3.1.7";
const ED25519: &str = "1.3.101.112";

fn tlv(tag: Tag, parts: &[&[u8]]) -> Vec<u8> {
    Any::new(tag, parts.concat()).unwrap().to_der().unwrap()
}

fn sequence(parts: &[&[u8]]) -> Vec<u8> {
    tlv(Tag::Sequence, parts)
}

fn integer(bytes: &[u8]) -> Vec<u8> {
    UintRef::new(bytes).unwrap().to_der().unwrap()
}

fn oid(dotted: &str) -> Vec<u8> {
    ObjectIdentifier::new_unwrap(dotted).to_der().unwrap()
}

fn algorithm(oids: &[&str]) -> Vec<u8> {
    sequence(&[&oids.iter().flat_map(|dotted| oid(dotted)).collect::<Vec<_>>()])
}

fn spki(oids: &[&str], key: &[u8]) -> Vec<u8> {
    sequence(&[&algorithm(oids), &tlv(Tag::BitString, &[&[0], key])])
}

fn pkcs8(oids: &[&str], key: &[u8]) -> Vec<u8> {
    sequence(&[&integer(&[0]), &algorithm(oids), &tlv(Tag::OctetString, &[key])])
}

fn certificate(key: &PublicKey) -> Vec<u8> {
    certificate_with(key, &[])
}

/// Valid throughout 2026.
fn certificate_with(key: &PublicKey, extensions: &[Vec<u8>]) -> Vec<u8> {
    let (signer, name) = (algorithm(&[ED25519]), sequence(&[]));
    let [first, last] = [b"260101000000Z", b"261231235959Z"].map(|time| tlv(Tag::UtcTime, &[time]));
    let (validity, key) = (sequence(&[&first, &last]), asn1::encode_spki(key.material()).unwrap());
    let extensions = match extensions {
        [] => Vec::new(),
        _ => tlv(explicit(3), &[&sequence(&[&extensions.concat()])]),
    };
    let body = sequence(&[&integer(&[1; 30]), &signer, &name, &validity, &name, &key, &extensions]);
    sequence(&[&body, &signer, &tlv(Tag::BitString, &[&[0; 65]])])
}

fn explicit(number: u32) -> Tag {
    Tag::ContextSpecific { constructed: true, number: der::TagNumber(number) }
}

fn extension(id: &str, is_critical: bool, value: &[u8]) -> Vec<u8> {
    let flag = if is_critical { true.to_der().unwrap() } else { Vec::new() };
    sequence(&[&oid(id), &flag, &tlv(Tag::OctetString, &[value])])
}

fn pem(label: &str, der: &[u8]) -> String {
    let lines: Vec<_> = der.chunks(48).map(|line| STANDARD.encode(line)).collect();
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", lines.join("\n"))
}

fn public_pem(key: &PublicKey) -> String {
    pem("PUBLIC KEY", &asn1::encode_spki(key.material()).unwrap())
}

fn jwk(key: &PublicKey, kid: &str) -> Value {
    let text = |bytes: &[u8]| URL_SAFE_NO_PAD.encode(material::trim_zeros(bytes));
    match key.material() {
        KeyMaterial::Rsa { modulus, exponent } => {
            json!({"kid": kid, "kty": "RSA", "n": text(modulus), "e": text(&exponent.to_be_bytes())})
        }
        KeyMaterial::P256 { x, y } => {
            json!({"kid": kid, "kty": "EC", "crv": "P-256", "x": text(x), "y": text(y)})
        }
        KeyMaterial::Ec { .. } => unreachable!(),
        KeyMaterial::Ed25519(x) => {
            json!({"kid": kid, "kty": "OKP", "crv": "Ed25519", "x": URL_SAFE_NO_PAD.encode(x)})
        }
    }
}

fn ssh_line(key: &PublicKey) -> String {
    let (name, fields): (_, [Vec<u8>; _]) = match key.material() {
        KeyMaterial::Rsa { modulus, .. } => {
            ("ssh-rsa", [vec![1, 0, 1], [&[0], &modulus[..]].concat()])
        }
        KeyMaterial::P256 { x, y } => {
            ("ecdsa-sha2-nistp256", [b"nistp256".into(), [&[4][..], x, y].concat()])
        }
        KeyMaterial::Ec { .. } => unreachable!(),
        KeyMaterial::Ed25519(point) => ("ssh-ed25519", [point.into(), vec![]]),
    };
    let fields = [name.into()].into_iter().chain(fields).filter(|field| !field.is_empty());
    let data: Vec<u8> = fields
        .flat_map(|field| [&(field.len() as u32).to_be_bytes(), &field[..]].concat())
        .collect();
    format!("{name} {}", STANDARD.encode(data))
}

fn keys() -> [PublicKey; 3] {
    [rsa_public(&RSA), p256_pair(0).1, ed25519_pair(0).1]
}

fn parse(bytes: impl AsRef<[u8]>) -> Result<PublicKey, Error> {
    PublicKey::parse(bytes.as_ref())
}

fn text_forms(key: &PublicKey) -> Vec<String> {
    let (der, decoy) = (asn1::encode_spki(key.material()).unwrap(), ssh_line(&ed25519_pair(9).1));
    vec![
        public_pem(key),
        public_pem(key).replace('\n', "\\n"),
        format!(
            "[Issuer]\n{}and again:\n{}",
            pem("CERTIFICATE", &certificate(key)),
            public_pem(key)
        ),
        pem("TRUSTED CERTIFICATE", &[certificate(key), sequence(&[])].concat()),
        STANDARD.encode(&der),
        hex::encode(&der),
        format!("{:#}", jwk(key, "a")),
        format!("```json\n{}\n```", jwk(key, "a")),
        json!({"keys": [jwk(key, "a"), {"kty": "RSA", "use": "enc"}]}).to_string(),
        format!("# {decoy}\n{} Zoë's \"laptop\n", ssh_line(key)),
        format!("no-pty,command=\"echo \\\" {decoy} \"\t{}", ssh_line(key)),
        format!("[host.example]:2222 {}", ssh_line(key)),
        format!("|1|c2FsdA==|aGFzaA== {}", ssh_line(key)),
        format!("Your key:\n{}", ssh_line(key).replace("ssh-rsa ", "rsa-sha2-512 ")),
        format!("export ISSUER_KEY=\"{}\"", public_pem(key).replace('\n', "\\n")),
        json!({"id": "me", "publicKey": {"publicKeyPem": public_pem(key)}}).to_string(),
        json!({"issuer": "https://issuer.example", "jwks": {"keys": [jwk(key, "a")]}}).to_string(),
    ]
}

#[test]
fn every_public_form_gives_the_same_key_however_it_is_saved() {
    for key in keys() {
        assert_eq!(parse(asn1::encode_spki(key.material()).unwrap()).unwrap(), key);
        assert_eq!(parse(certificate(&key)).unwrap(), key);
        for text in text_forms(&key) {
            for saved in saved_forms(&text) {
                assert_eq!(parse(saved).as_ref().ok(), Some(&key), "{text}");
            }
        }
    }
    assert_eq!(keys().map(|key| key.description()), ["RSA-2048", "P-256", "Ed25519"]);
}

#[test]
fn pkcs1_and_pss_keys_are_read() {
    let key = rsa_public(&RSA);
    let KeyMaterial::Rsa { modulus, .. } = key.material() else { unreachable!() };
    let numbers = [integer(modulus), integer(&[1, 0, 1])].concat();
    let public = sequence(&[&numbers]);
    let private = sequence(&[&integer(&[0]), &numbers, &integer(&[5]).repeat(6)]);
    let third_prime = sequence(&[&sequence(&[&integer(&[5]).repeat(3)])]);
    let three_primes =
        sequence(&[&integer(&[1]), &numbers, &integer(&[5]).repeat(6), &third_prime]);
    let pss = ["1.2.840.113549.1.1.10"];
    for der in [spki(&pss, &public), pkcs8(&pss, &private), public, private, three_primes] {
        assert_eq!(parse(pem("RSA PUBLIC KEY", &der)).unwrap(), key);
        assert_eq!(parse(der).unwrap(), key);
    }
}

#[test]
fn a_private_key_stands_for_its_public_half() {
    let (secret, key) = p256_pair(0);
    let sec1 = sequence(&[&integer(&[1]), &tlv(Tag::OctetString, &[&secret.to_bytes()])]);
    let with_curve = pem("EC PARAMETERS", &oid(P256)) + &pem("EC PRIVATE KEY", &sec1);
    assert_eq!(parse(with_curve).unwrap(), key);
    assert_eq!(parse(pkcs8(&[EC, P256], &sec1)).unwrap(), key);
    assert_fails(parse(&sec1), Unsupported, "does not name its curve");

    let other = p256_pair(1).0.verifying_key().to_sec1_bytes();
    let mismatched =
        sec1::EcPrivateKey { public_key: Some(&other), ..Decode::from_der(&sec1).unwrap() };
    let mismatched = pkcs8(&[EC, P256], &mismatched.to_der().unwrap());
    assert_fails(parse(mismatched), Unreadable, "do not belong together");

    let (secret, key) = ed25519_pair(0);
    assert_eq!(
        parse(pkcs8(&[ED25519], &tlv(Tag::OctetString, &[secret.as_bytes()]))).unwrap(),
        key
    );
    let pair = Ed25519Keypair {
        public: ssh_key::public::Ed25519PublicKey(secret.verifying_key().to_bytes()),
        private: Ed25519PrivateKey::from_bytes(secret.as_bytes()),
    };
    let openssh = ssh_key::PrivateKey::from(pair).to_bytes().unwrap();
    assert_eq!(parse(pem("OPENSSH PRIVATE KEY", &openssh)).unwrap(), key);
}

#[test]
fn compressed_points_and_coordinates_with_a_leading_zero_are_read() {
    let has_zero = |key: &PublicKey| matches!(key.material(), KeyMaterial::P256 { x: [0, ..], .. });
    let (secret, key) = (0..).map(p256_pair).find(|(_, key)| has_zero(key)).unwrap();
    let compressed = secret.verifying_key().to_sec1_point(true);
    assert_eq!(parse(spki(&[EC, P256], compressed.as_bytes())).unwrap(), key);
    assert_eq!(parse(hex::encode(compressed.as_bytes())).unwrap(), key);
    assert_eq!(parse(jwk(&key, "").to_string()).unwrap(), key);
}

#[test]
fn a_kid_chooses_among_a_set_and_nothing_is_guessed() {
    let [rsa, p256, ed25519] = keys();
    let p521 = json!({"kid": "big", "kty": "EC", "crv": "P-521"});
    let set = json!({"keys": [jwk(&rsa, "r"), jwk(&p256, "\x1b"), jwk(&ed25519, "r"), p521]});
    let choose = |kid| PublicKey::parse_with_kid(set.to_string().as_bytes(), kid);
    assert_eq!(choose("\x1b").unwrap(), p256);
    assert_fails(choose("r"), InvalidOptions, "no kid tells them apart");
    assert_fails(choose("big"), Unsupported, "P-521");
    assert_fails(choose("x\n"), InvalidOptions, r#"kid "x\n"; the file has "r", "\u{1b}""#);
    assert_fails(parse(set.to_string()), InvalidOptions, "choose one by its kid");
    assert_eq!(PublicKey::parse_with_kid(public_pem(&rsa).as_bytes(), "any").unwrap(), rsa);
}

#[test]
fn several_different_keys_are_refused() {
    let [rsa, p256, _] = keys();
    let p384 = pem("PUBLIC KEY", &spki(&[EC, "1.3.132.0.34"], &[4; 97]));
    for second in [public_pem(&p256), ssh_line(&p256), p384] {
        assert_fails(parse(public_pem(&rsa) + &second), InvalidOptions, "several keys");
    }
}

#[test]
fn rsa_limits_are_exact() {
    let key = |top: u8, bytes: usize, exponent: u64| {
        PublicKey::from_rsa(
            &[vec![0, top], vec![0xff; bytes - 1]].concat(),
            &exponent.to_be_bytes(),
        )
    };
    assert_eq!(key(0x80, 256, 3).unwrap().description(), "RSA-2048");
    assert_eq!(key(0x02, 436, 0xfe_3079).unwrap().description(), "RSA-3482");
    assert_eq!(key(0xff, 512, 0xffff_ffff).unwrap().description(), "RSA-4096");
    assert_fails(key(0x80, 128, 3), Unsupported, "RSA-1024");
    assert_fails(key(0x7f, 256, 3), Unsupported, "RSA-2047");
    assert_fails(key(0x01, 513, 3), OverLimit, "RSA-4097");
    assert_fails(key(0x80, 256, 0x1_0000_0001), OverLimit, "33 bits");
    for exponent in [0, 1, 2, 65536] {
        assert_fails(key(0x80, 256, exponent), Unreadable, "even or below 3");
    }
    assert_fails(PublicKey::from_rsa(&[0xfe; 256], &[3]), Unreadable, "modulus is even");
}

#[test]
fn invalid_points_are_refused() {
    for point in [&[4; 65][..], &[0]] {
        assert_fails(parse(spki(&[EC, P256], point)), Unreadable, "not on the curve");
    }
    assert_fails(parse(spki(&[EC, P256], &[6; 65])), Unsupported, "hybrid");
    let ed25519 = |point: [u8; 32]| parse(spki(&[ED25519], &point));
    assert_fails(ed25519(EIGHT_TORSION[0].compress().0), Unsupported, "identity");
    for torsion in &EIGHT_TORSION[1..] {
        for point in [*torsion, ED25519_BASEPOINT_POINT + torsion] {
            assert_fails(ed25519(point.compress().0), Unsupported, "prime-order subgroup");
        }
    }
    let mut negative_zero = EIGHT_TORSION[0].compress().0;
    negative_zero[31] |= 0x80;
    assert_fails(ed25519(negative_zero), Unsupported, "canonically");
}

#[test]
fn unusable_files_are_named() {
    assert_fails(parse(spki(&[EC, "1.3.132.0.35"], &[4; 133])), Unsupported, "P-521");
    assert_fails(parse(spki(&[EC, "1.3.132.0.10"], &[4; 65])), Unreadable, "secp256k1");
    assert_fails(parse(spki(&["1.3.101.113"], &[4; 57])), Unsupported, "Ed448");
    assert_fails(parse(r#"{"kty":"EC","crv":"\u001b[2J"}"#), Unsupported, r"\u{1b}[2J");
    let encrypted = sequence(&[&algorithm(&["1.2.840.113549.1.5.13"]), &[4, 1, 0]]);
    assert_fails(parse(pem("ENCRYPTED PRIVATE KEY", &encrypted)), Unsupported, "is encrypted");
    for signature in [sequence(&[&integer(&[9; 32]).repeat(2)]), vec![0x99; 64], vec![0x99; 256]] {
        assert_fails(parse(STANDARD.encode(&signature)), Unreadable, "like a signature");
        assert_fails(parse(signature), Unreadable, "like a signature");
    }
    assert_fails(parse(hex::encode([1; 32])), Unreadable, "a secret one");
    assert_fails(parse(&public_pem(&p256_pair(0).1)[..90]), Unreadable, "no matching END");
    assert_fails(parse(ssh_line(&p256_pair(0).1).replace("ecdsa", "ssh")), Unreadable, "type");
    assert_fails(parse("jwk = {\"kty\": \"EC\"}"), Unreadable, "not valid JSON");
    assert_fails(parse(r#"{"kty": "rsa"}"#), Unsupported, r#"exactly "RSA""#);
    assert_fails(parse(" \r\n"), Unreadable, "empty");
    assert_fails(parse(vec![b' '; PublicKey::MAX_INPUT_BYTES + 1]), OverLimit, "32 MiB");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_file_gives_a_key_or_a_clean_error(
        kind in 0..3usize, index: prop::sample::Index, byte: u8, cut: bool,
    ) {
        let key = &keys()[kind];
        for mut file in text_forms(key).into_iter().map(Vec::from).chain([certificate(key)]) {
            let at = index.index(file.len());
            file[at] = byte;
            file.truncate(if cut { at } else { usize::MAX });
            if let Err(error) = parse(file) {
                prop_assert!(!error.is_rejection() && error.kind() != Internal);
                prop_assert!(!error.to_string().contains(char::is_control));
            }
        }
    }
}
