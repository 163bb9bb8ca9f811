//! What a key's file says about it holds.

use super::*;
use crate::Algorithm::*;

const SUMMER: &str = "2026-06-01T00:00:00Z";

fn objection(file: impl AsRef<[u8]>, usage: Usage<'_>) -> String {
    parse(file).unwrap().require_allows(&usage).err().map_or(String::new(), |it| it.to_string())
}

#[track_caller]
fn assert_objects(found: String, words: &str) {
    assert!(
        found.contains(words) && found.is_empty() == words.is_empty(),
        "{found:?}, not {words:?}"
    );
}

fn at(time: &str, purpose: Purpose, file: impl AsRef<[u8]>) -> String {
    objection(file, Usage::new(Es256, None).signing(purpose, &[time.parse().unwrap()]))
}

#[test]
fn a_jwk_signs_only_with_its_algorithms_and_within_its_dates() {
    let with = |key: &PublicKey, name: &str, value: Value| {
        let mut jwk = jwk(key, "a");
        jwk[name] = value;
        jwk
    };
    let [rsa, p256, _] = keys();
    let [pss, pkcs1, oaep] =
        ["PS256", "RS256", "RSA-OAEP"].map(|alg| with(&rsa, "alg", alg.into()));
    let signing = |file: Value| objection(file.to_string(), Usage::new(Rs256, None));
    assert_objects(signing(pss.clone()), "restricted to PS256, not RS256");
    assert_objects(signing(oaep), "not supported");
    assert_objects(signing(json!([pss, pkcs1])), "");
    for (name, second, words) in
        [("exp", 1, ""), ("exp", 0, "expired"), ("nbf", 0, ""), ("nbf", 1, "not valid before")]
    {
        let file = with(&p256, name, (1_780_272_000 + second).into()).to_string();
        assert_objects(at(SUMMER, Purpose::Statement, file), words);
    }
    assert_fails(parse(with(&p256, "revoked", json!({})).to_string()), InvalidOptions, "revoked");
    let twice = with(&rsa, "alg", "PS256".into()).to_string().replace('{', r#"{"alg":"RS256","#);
    assert_fails(parse(twice), Unreadable, "each member once");
}

#[test]
fn a_pss_key_signs_only_with_its_parameters() {
    let rsa = rsa_public(&RSA);
    let KeyMaterial::Rsa { modulus, .. } = rsa.material() else { unreachable!() };
    let file = |parameters: &[u8]| {
        let numbers = sequence(&[&integer(modulus), &integer(&[1, 0, 1])]);
        let pss = sequence(&[&oid("1.2.840.113549.1.1.10"), parameters]);
        sequence(&[&pss, &tlv(Tag::BitString, &[&[0], &numbers])])
    };
    let sha384 = pkcs1::RsaPssParamsRef::new::<sha2::Sha384>(40).to_der().unwrap();
    for (parameters, algorithm, salt, words) in [
        (&[][..], Ps512, Some(0), ""),
        (&[], Rs256, None, "restricted to PS256, PS384, PS512"),
        (&sha384, Ps384, Some(40), ""),
        (&sha384, Ps384, Some(39), "at least 40 bytes"),
        (&sha384, Ps256, Some(40), "restricted to PS384"),
        (&sequence(&[]), Ps256, Some(32), "not supported"),
    ] {
        assert_objects(objection(file(parameters), Usage::new(algorithm, salt)), words);
    }
}

#[test]
fn a_certificate_signs_only_what_its_extensions_and_dates_allow() {
    let key = p256_pair(0).1;
    let authority = |is: &[u8]| extension("2.5.29.19", true, &sequence(&[is]));
    let (ca, leaf) = (authority(&true.to_der().unwrap()), authority(&[]));
    let usage = |unused: u8, bits: u8| {
        extension("2.5.29.15", true, &tlv(Tag::BitString, &[&[unused, bits]]))
    };
    let (signs, certifies, agrees) = (usage(7, 0x80), usage(2, 0x04), usage(3, 0x08));
    let other = |id, is_critical| extension(id, is_critical, &sequence(&[]));
    for (extensions, expected) in [
        (vec![], ["", "", ""]),
        (vec![ca.clone(), other("1.2.3", false)], ["", "", ""]),
        (vec![leaf], ["", "", "CA:TRUE"]),
        (vec![signs.clone()], ["", "", "keyCertSign"]),
        (vec![ca.clone(), signs], ["", "", "keyCertSign"]),
        (vec![ca.clone(), certifies], ["", "digitalSignature", ""]),
        (vec![ca.clone(), agrees], ["digitalSignature", "digitalSignature", "keyCertSign"]),
        (vec![ca.clone(), other("1.2.3", true)], ["", "critical", "critical"]),
        (vec![ca, other("2.5.29.30", true)], ["", "", "constrains names"]),
    ] {
        let purposes = [Purpose::Bytes, Purpose::Statement, Purpose::Certificate];
        for (purpose, words) in purposes.into_iter().zip(expected) {
            assert_objects(at(SUMMER, purpose, certificate_with(&key, &extensions)), words);
        }
    }
    let beside_its_key = public_pem(&key) + &pem("CERTIFICATE", &certificate(&key));
    for (time, words) in [
        ("2025-12-31T23:59:59Z", "not valid before 2026-01-01T00:00:00Z"),
        ("2026-12-31T23:59:59Z", ""),
        ("2027-01-01T00:00:00Z", "expired at 2026-12-31T23:59:59Z"),
    ] {
        assert_objects(at(time, Purpose::Statement, &beside_its_key), words);
    }
}

#[test]
fn an_openssh_line_counts_only_as_its_options_say() {
    let line = ssh_line(&p256_pair(0).1);
    for (before, words) in [
        (r#"a valid-after="20260601Z",valid-before="202606010000Z""#, ""),
        (r#"a namespaces="git,valid-before=20200101""#, ""),
        (r#"a VALID-BEFORE="20260531235959Z""#, "expired"),
        (r#"a valid-after="20260603""#, "not valid before"),
        (r#"no-pty,expiry-time="20990101",expiry-time="20200101""#, "expired"),
        ("*@example.org cert-authority", "cert-authority"),
        ("cert-authority,principals=\"a\"", "cert-authority"),
        ("@cert-authority *.example.org", "cert-authority"),
    ] {
        assert_objects(at(SUMMER, Purpose::Statement, format!("{before} {line}")), words);
    }
    for time in ["2026", "20261301", "2026-06-01", ""] {
        assert_fails(
            parse(format!("a valid-before=\"{time}\" {line}")),
            Unreadable,
            "must be a time",
        );
    }
}
