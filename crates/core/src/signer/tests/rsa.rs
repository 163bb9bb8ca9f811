//! RSA private keys.

use ::rsa::BoxedUint;
use ::rsa::traits::{PrivateKeyParts, PublicKeyParts};

use super::tools::*;
use super::*;
use crate::Algorithm;
use crate::testing::{ODD_RSA, RSA, rsa_public};

fn jwk(key: &::rsa::PrivateKey, members: &[(&str, &BoxedUint)]) -> serde_json::Value {
    let mut jwk = serde_json::json!({"kty": "RSA"});
    for (name, value) in [("n", key.n().as_ref()), ("e", key.e())].iter().chain(members) {
        jwk[name] = URL_SAFE_NO_PAD.encode(value.to_be_bytes()).into();
    }
    jwk
}

fn parse(jwk: &serde_json::Value) -> Result<PrivateKey, Error> {
    PrivateKey::parse(jwk.to_string().as_bytes())
}

#[test]
fn every_form_signs_as_openssl_does() {
    for options in ["rsa_keygen_bits:2048", "rsa_keygen_primes:3", "rsa_keygen_pubexp:3"] {
        let plain = openssl(&format!("genpkey -algorithm RSA -pkeyopt {options}"), b"");
        let public = PublicKey::parse(&plain).unwrap();
        for form in ["-traditional", "-outform DER", "-traditional -outform DER"] {
            assert_signs(
                &PrivateKey::parse(&openssl(&format!("rsa {form}"), &plain)).unwrap(),
                &public,
            );
        }
        for form in ["rsa -traditional -aes256", "pkcs8 -topk8"] {
            assert_opens(&openssl(&format!("{form} -passout pass:sesame"), &plain), &plain, form);
        }
        let key = PrivateKey::parse(&plain).unwrap();
        let signature = key.sign(b"message").unwrap();
        public.verify_signature(b"message", &signature, Some(Algorithm::Rs256)).unwrap();
        assert_eq!(key.nonces(), Nonces::Deterministic);
    }
}

#[test]
fn an_openssh_key_signs() {
    let (file, public) = ssh_keygen("-t rsa -b 2048", "");
    assert_signs(&PrivateKey::parse(&file).unwrap(), &PublicKey::parse(&public).unwrap());
    let (file, public) = ssh_keygen("-t rsa -b 2048", "sesame");
    assert_opens(&file, &public, "RSA");
}

#[test]
fn a_jwk_signs_with_its_primes_or_without() {
    for key in [&*RSA, &*ODD_RSA] {
        let [p, q] = [0, 1].map(|at| key.primes()[at].as_ref());
        let file = jwk(key, &[("d", key.d()), ("p", p), ("q", q)]);
        assert_signs(&parse(&file).unwrap(), &rsa_public(key));
    }
    assert_signs(&parse(&jwk(&RSA, &[("d", RSA.d())])).unwrap(), &rsa_public(&RSA));
}

#[test]
fn primes_may_differ_in_size() {
    let prime = |bits: u32| {
        let hex = openssl(&format!("prime -generate -hex -bits {bits}"), b"");
        num_bigint::BigUint::parse_bytes(hex.trim_ascii(), 16).unwrap()
    };
    let (p, q, e) = (prime(960), prime(1152), num_bigint::BigUint::from(u32::MAX - 4));
    let d = e.modinv(&((&p - 1u8) * (&q - 1u8))).unwrap();
    let [n, e, d, p, q] = [&p * &q, e, d, p, q].map(|it| URL_SAFE_NO_PAD.encode(it.to_bytes_be()));
    let file = serde_json::json!({"kty": "RSA", "n": n, "e": e, "d": d, "p": p, "q": q});
    assert_signs(&parse(&file).unwrap(), &PublicKey::parse(file.to_string().as_bytes()).unwrap());
}

#[test]
fn numbers_that_do_not_belong_together_are_refused() {
    let (n, d, p, q) = (RSA.n().as_ref(), RSA.d(), &*RSA.primes()[0], &*RSA.primes()[1]);
    let (zero, one, huge) = (&BoxedUint::zero(), &BoxedUint::one(), &BoxedUint::max(8192));
    for other in [zero, one, n, huge, ODD_RSA.d()] {
        for [d, p, q] in [[other, p, q], [d, other, q], [d, other, one], [d, one, other]] {
            let file = jwk(&RSA, &[("d", d), ("p", p), ("q", q)]);
            assert_fails(parse(&file), Unreadable, "do not belong together");
        }
        assert_fails(parse(&jwk(&RSA, &[("d", other)])), Unreadable, "lacks the primes");
    }
    assert_fails(parse(&jwk(&RSA, &[])), Unreadable, "this is a public key");
}

#[test]
fn a_key_that_rules_out_rs256_is_refused() {
    let pss = openssl("genpkey -algorithm RSA-PSS", b"");
    assert_fails(PrivateKey::parse(&pss), Unsupported, "RS256");
    let mut file = jwk(&RSA, &[("d", RSA.d())]);
    file["alg"] = "PS256".into();
    assert_fails(parse(&file), Unsupported, "RS256");
    file["alg"] = "RS256".into();
    assert_signs(&parse(&file).unwrap(), &rsa_public(&RSA));
}
