//! Encrypted PKCS#8 and PEM.

use std::process::Command;

use der::Encode;
use der::asn1::{AnyRef, ObjectIdentifier};
use pkcs8::pkcs5::pbes2::Parameters;

use super::tools::*;
use super::*;

const PKCS8: &str = "pkcs8 -topk8 -passout pass:sesame";

fn tagged(tag: der::Tag, content: &[u8]) -> Vec<u8> {
    AnyRef::new(tag, content).unwrap().to_der().unwrap()
}

fn sequence(fields: &[Vec<u8>]) -> Vec<u8> {
    tagged(der::Tag::Sequence, &fields.concat())
}

fn octets(length: usize) -> Vec<u8> {
    tagged(der::Tag::OctetString, &vec![1; length])
}

fn algorithm(oid: &str, parameters: Vec<u8>) -> Vec<u8> {
    sequence(&[ObjectIdentifier::new_unwrap(oid).to_der().unwrap(), parameters])
}

/// A salt and then `numbers`, as every derivation has them.
fn derivation(oid: &str, numbers: &[u128]) -> Vec<u8> {
    let numbers = numbers.iter().flat_map(|number| number.to_der().unwrap()).collect();
    algorithm(oid, sequence(&[octets(8), numbers]))
}

fn under_pbes2(kdf: Vec<u8>) -> Vec<u8> {
    let cipher = algorithm("2.16.840.1.101.3.4.1.42", octets(16));
    sequence(&[algorithm("1.2.840.113549.1.5.13", sequence(&[kdf, cipher])), octets(64)])
}

#[test]
fn every_derivation_opens() {
    let plain = openssl(P256, b"");
    let hashes =
        ["MD5", "SHA1", "SHA224", "SHA256", "SHA384", "SHA512", "SHA512-224", "SHA512-256"];
    let pbes2 = hashes.map(|hash| format!("-v2 aes256 -v2prf hmacWith{hash}"));
    let older = "MD5-DES MD5-RC2-64 SHA1-DES SHA1-RC2-64 SHA1-RC4-128 SHA1-RC4-40 SHA1-3DES \
                 SHA1-2DES SHA1-RC2-128 SHA1-RC2-40";
    let older = older.split(' ').map(|name| format!("-v1 PBE-{name}"));
    let others = ["-scrypt -scrypt_N 16", "-v2 des3 -noiter", "-outform DER"].map(String::from);
    for scheme in pbes2.into_iter().chain(older).chain(others) {
        assert_opens(&openssl(&format!("{PKCS8} {scheme}"), &plain), &plain, &scheme);
    }
}

#[test]
fn every_cipher_that_openssl_writes_opens_or_is_refused_by_name() {
    let plain = openssl(P256, b"");
    let listed = Command::new("openssl").args(["enc", "-list"]).output().unwrap().stdout;
    let listed = String::from_utf8(listed).unwrap();
    let listed = listed.split_whitespace().filter_map(|word| word.strip_prefix('-'));
    let mut opened = 0;
    for cipher in listed.chain(["aes-128-gcm", "aes-256-ccm", "aes-128-xts", "aria-128-gcm"]) {
        let pkcs8 = format!("{PKCS8} -iter 2 -v2 {cipher}");
        for command in [pkcs8, format!("ec -passout pass:sesame -{cipher}")] {
            let Some(file) = try_openssl(&command, &plain) else { continue };
            match open(&file) {
                Err(error) if error.kind() == Unsupported => {
                    let is_readable = try_openssl("pkey -passin pass:sesame", &file).is_some();
                    let lacking = ["CFB1", "CHACHA20", "DESX", "RC5", "SEED", "WRAP"];
                    let message = error.to_string().to_uppercase();
                    let is_named = lacking.iter().any(|name| message.contains(name));
                    assert!(is_named || !is_readable, "{command}: {error}");
                    assert_fails(PrivateKey::parse(&file), Unsupported, "openssl pkcs8 -topk8");
                }
                _ => {
                    assert_opens(&file, &plain, &command);
                    opened += 1;
                }
            }
        }
    }
    assert!(opened > 100, "{opened}");
}

/// OpenSSL 4.0 wrote these, with the passphrase `sesame`.
#[test]
fn schemes_that_only_some_builds_of_openssl_write_open() {
    let stored: Vec<_> = include_str!("stored.txt").lines().collect();
    assert_eq!(stored.len(), 6);
    for (scheme, file) in stored.iter().map(|line| line.split_once(' ').unwrap()) {
        assert_opens(file.as_bytes(), &ed25519_pkcs8(1), scheme);
    }
}

#[test]
fn gcm_opens() {
    let plain = ed25519_pkcs8(1);
    let info = pkcs8::PrivateKeyInfoRef::try_from(&plain[..]).unwrap();
    for scheme in [Parameters::scrypt_aes128gcm, Parameters::scrypt_aes256gcm] {
        let parameters = scheme(scrypt::Params::new(4, 8, 1).unwrap(), &[1; 16], [2; 12]).unwrap();
        let file = info.encrypt_with_params(parameters, "sesame").unwrap();
        assert_opens(file.as_bytes(), &plain, "GCM");
    }
}

#[test]
fn a_traditional_key_opens_however_it_was_saved() {
    let plain = openssl("ecparam -name prime256v1 -genkey", b"");
    let file = String::from_utf8(openssl("ec -aes128 -passout pass:sesame", &plain)).unwrap();
    let curve = String::from_utf8(openssl("ecparam -name prime256v1", b"")).unwrap();
    for text in [curve + &file, file.replace('\n', "\\n"), file] {
        saved_forms(&text).iter().for_each(|file| assert_opens(file, &plain, &text));
    }
}

#[test]
fn pkcs12_takes_a_passphrase_outside_ascii_in_either_spelling() {
    let plain = openssl(P256, b"");
    // The second is the first with each byte widened, as OpenSSL 1.0 hashed it.
    for (written, typed) in [("é🔑", "é🔑"), ("Ã©", "é"), ("", "")] {
        let command = format!("pkcs8 -topk8 -v1 PBE-SHA1-3DES -passout pass:{written}");
        let key = PrivateKey::parse_with_passphrase(&openssl(&command, &plain), typed.as_bytes());
        assert_signs(&key.unwrap(), &PublicKey::parse(&plain).unwrap());
    }
}

#[test]
fn a_wrong_passphrase_is_wrong_even_with_valid_padding() {
    let plain = openssl(P256, b"");
    for command in [&format!("{PKCS8} -noiter"), "ec -aes128 -passout pass:sesame"] {
        let file = openssl(command, &plain);
        // About twelve of these give valid padding.
        for guess in 0..3000u32 {
            let opened = PrivateKey::parse_with_passphrase(&file, &guess.to_be_bytes());
            assert_fails(opened, PassphraseNeeded, "is wrong");
        }
    }
}

#[test]
fn a_right_passphrase_is_not_blamed_for_the_key() {
    for (key, name) in [
        ("genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-384", "P-384"),
        ("genpkey -algorithm EC -pkeyopt ec_paramgen_curve:secp256k1", "secp256k1"),
        ("genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:1024", "1024"),
    ] {
        let plain = openssl(key, b"");
        for command in [PKCS8, "pkey -traditional -des3 -passout pass:sesame"] {
            assert_fails(open(&openssl(command, &plain)), Unsupported, name);
        }
    }
    let ed448 = openssl("genpkey -algorithm ED448", b"");
    assert_fails(open(&openssl(PKCS8, &ed448)), Unsupported, "Ed448");
    let mut file = openssl(&format!("{PKCS8} -outform DER"), &openssl(P256, b""));
    let in_padding = file.len() - 17;
    file[in_padding] ^= 1;
    assert_fails(open(&file), Unreadable, "the passphrase opens it");
}

#[test]
fn an_unknown_scheme_is_refused_by_name() {
    let md2 = sequence(&[derivation("1.2.840.113549.1.5.1", &[1]), octets(64)]);
    assert_fails(open(&md2), Unsupported, "PBE-MD2-DES");
    assert_fails(open(&sequence(&[derivation("1.2.3", &[1]), octets(64)])), Unsupported, "1.2.3");
    assert_fails(open(&under_pbes2(derivation("1.2.4", &[1]))), Unsupported, "1.2.4");
    let fields = [octets(8), 1u8.to_der().unwrap(), algorithm("1.2.5", vec![])];
    let unknown_hash = algorithm("1.2.840.113549.1.5.12", sequence(&fields));
    assert_fails(open(&under_pbes2(unknown_hash)), Unsupported, "1.2.5");
}

#[test]
fn an_absurd_cost_is_refused_before_a_passphrase_is_asked_for() {
    for (count, kind, words) in [
        (0, Unreadable, "zero"),
        (10_000_000, PassphraseNeeded, "is encrypted"),
        (10_000_001, OverLimit, "iteration count"),
        (1 << 100, OverLimit, "iteration count"),
    ] {
        let older = ["1.2.840.113549.1.5.3", "1.2.840.113549.1.12.1.3"]
            .map(|oid| sequence(&[derivation(oid, &[count]), octets(64)]));
        for file in
            older.into_iter().chain([under_pbes2(derivation("1.2.840.113549.1.5.12", &[count]))])
        {
            assert_fails(PrivateKey::parse(&file), kind, words);
        }
    }
    for (cost, kind, words) in [
        ([0, 8, 1], Unreadable, "scrypt"),
        ([3, 8, 1], Unreadable, "scrypt"),
        ([2, 1 << 40, 0], Unreadable, "scrypt"),
        ([1 << 20, 8, 1], PassphraseNeeded, "is encrypted"),
        ([1 << 20, 8, 2], OverLimit, "1 GiB"),
        ([1 << 63; 3], OverLimit, "1 GiB"),
        ([2, 1, 1 << 22], OverLimit, "65,536"),
    ] {
        let file = under_pbes2(derivation("1.3.6.1.4.1.11591.4.11", &cost));
        assert_fails(PrivateKey::parse(&file), kind, words);
    }
}

#[test]
fn damage_is_an_error() {
    let plain = openssl(P256, b"");
    for scheme in ["-noiter -v2 rc2", "-noiter -v1 PBE-SHA1-3DES", "-scrypt -scrypt_N 2"] {
        let file = openssl(&format!("{PKCS8} -outform DER {scheme}"), &plain);
        assert_survives_damage(&file, &PublicKey::parse(&plain).unwrap());
    }
    let file = openssl("ec -des3 -passout pass:sesame", &plain);
    assert_survives_damage(file.trim_ascii_end(), &PublicKey::parse(&plain).unwrap());
}
