//! Keys in DER: SPKI, PKCS#1, PKCS#8, SEC1, certificates and certificate requests.

use der::asn1::{AnyRef, BitStringRef, ObjectIdentifier, OctetStringRef, UintRef};
use der::{Decode, Encode, Tag, Tagged};
use pkcs1::{RsaPrivateKeyRef, RsaPublicKeyRef};
use pkcs8::PrivateKeyInfoRef;
use sec1::EcPrivateKey;
use spki::{AlgorithmIdentifierRef, SubjectPublicKeyInfoOwned, SubjectPublicKeyInfoRef};
use x509_cert::certificate::{CertificateInner, Raw};
use x509_cert::request::CertReq;

use super::material::{damaged, encrypted, unsupported_type};
use super::{EcCurve, KeyMaterial, PublicKey, curve, curve_oid, restrictions};
use crate::{Error, text::escape};

pub(super) const RSA: ObjectIdentifier = pkcs1::ALGORITHM_OID;
pub(super) const RSA_PSS: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.10");
pub(super) const EC: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.2.1");
const ED25519: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.112");

pub(super) const OPENSSL_PUBLIC_HALF: &str = "openssl pkey -in FILE -pubout";

/// Reads DER or a bare point. `None` means that the bytes are neither.
pub(super) fn read_binary(bytes: &[u8]) -> Option<Result<PublicKey, Error>> {
    match (bytes.first(), bytes.len()) {
        (Some(2 | 3), 33) | (Some(4), 65) => Some(PublicKey::from_p256(bytes)),
        (Some(4), 97) => Some(PublicKey::from_point(EcCurve::P384, bytes)),
        (Some(4), 133) => Some(Err(unsupported_type("P-521"))),
        _ => read(bytes, None),
    }
}

/// Reads whichever structure `der` is. `curve` stands in for one that a SEC1 key leaves out.
///
/// `None` means that the bytes are not a key of any known structure.
pub(super) fn read(
    der: &[u8],
    curve: Option<ObjectIdentifier>,
) -> Option<Result<PublicKey, Error>> {
    Some(if let Ok(spki) = SubjectPublicKeyInfoRef::from_der(der) {
        from_spki(&spki.algorithm, spki.subject_public_key.as_bytes())
    } else if let Ok(certificate) = CertificateInner::<Raw>::from_der(der) {
        let signed = certificate.tbs_certificate();
        from_owned_spki(signed.subject_public_key_info())
            .and_then(|key| Ok(key.restricted(restrictions::of_certificate(signed)?)))
    } else if let Ok(request) = CertReq::from_der(der) {
        from_owned_spki(&request.info.public_key)
    } else if let Ok(key) = PrivateKeyInfoRef::from_der(der) {
        from_pkcs8(&key)
    } else if let Ok(key) = RsaPrivateKeyRef::from_der(der) {
        PublicKey::from_rsa(key.modulus.as_bytes(), key.public_exponent.as_bytes())
    } else if let Ok(key) = EcPrivateKey::from_der(der) {
        from_sec1(&key, curve)
    } else if let Ok((curve, key)) = ObjectIdentifier::from_der_partial(der) {
        // `openssl ecparam -genkey -outform DER` writes the curve and then the key.
        from_sec1(&EcPrivateKey::from_der(key).ok()?, Some(curve))
    } else if is_ecdsa_signature(der) {
        return None;
    } else if let Ok(key) = RsaPublicKeyRef::from_der(der) {
        PublicKey::from_rsa(key.modulus.as_bytes(), key.public_exponent.as_bytes())
    } else {
        Err(name_unusable_structure(der)?)
    })
}

/// An ECDSA signature and a PKCS#1 public key are both two integers; only their sizes differ.
pub(super) fn is_ecdsa_signature(der: &[u8]) -> bool {
    RsaPublicKeyRef::from_der(der).is_ok_and(|pair| {
        let lengths = (pair.modulus.as_bytes().len(), pair.public_exponent.as_bytes().len());
        // The second range takes in P-521 without taking in RSA-512.
        matches!(lengths, (..=48, _) | (..=66, 9..))
    })
}

/// Recognises, by the tags of their fields, the containers that people mistake for a usable key.
fn name_unusable_structure(der: &[u8]) -> Option<Error> {
    use Tag::{Integer, OctetString, Sequence};
    let tags: Vec<Tag> = Vec::<AnyRef>::from_der(der).ok()?.iter().map(Tagged::tag).collect();
    match tags[..] {
        [Sequence, OctetString] => Some(encrypted(OPENSSL_PUBLIC_HALF)),
        [Integer, OctetString, Tag::ContextSpecific { .. }, ..] => Some(unnamed_curve()),
        [Integer, Integer, Integer, Integer, Integer, Integer] => Some(unsupported_type("DSA")),
        [Integer, Sequence] | [Integer, Sequence, Sequence] => Some(Error::unsupported(
            "PKCS#12 files are not supported; pass the certificate, which \
             `openssl pkcs12 -in FILE -clcerts -nokeys` prints",
        )),
        _ => None,
    }
}

enum KeyType {
    Rsa,
    Ec(EcCurve),
    Ed25519,
}

fn key_type(algorithm: &AlgorithmIdentifierRef) -> Result<KeyType, Error> {
    match algorithm.oid {
        RSA | RSA_PSS => Ok(KeyType::Rsa),
        ED25519 => Ok(KeyType::Ed25519),
        EC => match algorithm.parameters.filter(|it| it.tag() == Tag::Sequence) {
            Some(explicit) => curve::of_explicit(explicit)
                .ok_or_else(|| unsupported_type(&curve::name_of_other(explicit))),
            None => named_curve(algorithm.parameters_oid().ok()),
        }
        .map(KeyType::Ec),
        other => Err(unsupported_oid(other)),
    }
}

fn named_curve(oid: Option<ObjectIdentifier>) -> Result<EcCurve, Error> {
    let oid = oid.ok_or_else(unnamed_curve)?;
    let curve = EcCurve::ALL.into_iter().find(|&curve| curve_oid(curve) == oid);
    curve.ok_or_else(|| unsupported_oid(oid))
}

fn unnamed_curve() -> Error {
    Error::unsupported(
        "the EC key does not name its curve; convert it with \
         `openssl ec -in FILE -param_enc named_curve -pubout` (add -pubin for a public key)",
    )
}

fn unsupported_oid(oid: ObjectIdentifier) -> Error {
    let dotted = oid.to_string();
    unsupported_type(match dotted.as_str() {
        "1.2.840.10045.3.1.1" => "P-192",
        "1.3.132.0.33" => "P-224",
        "1.3.132.0.35" => "P-521",
        "1.3.36.3.3.2.8.1.1.3" => "brainpoolP192r1",
        "1.3.36.3.3.2.8.1.1.5" => "brainpoolP224r1",
        "1.3.36.3.3.2.8.1.1.9" => "brainpoolP320r1",
        "1.3.36.3.3.2.8.1.1.13" => "brainpoolP512r1",
        "1.2.156.10197.1.301" => "SM2",
        "1.3.101.110" => "X25519",
        "1.3.101.111" => "X448",
        "1.3.101.113" => "Ed448",
        "1.2.840.10040.4.1" => "DSA",
        _ => return unsupported_type(&format!("OID {}", escape(&dotted))),
    })
}

fn from_owned_spki(spki: &SubjectPublicKeyInfoOwned) -> Result<PublicKey, Error> {
    let parameters = spki.algorithm.parameters.as_ref().map(AnyRef::from);
    let algorithm = AlgorithmIdentifierRef { oid: spki.algorithm.oid, parameters };
    from_spki(&algorithm, spki.subject_public_key.as_bytes())
}

pub(super) fn from_spki(
    algorithm: &AlgorithmIdentifierRef,
    key: Option<&[u8]>,
) -> Result<PublicKey, Error> {
    let key_type = key_type(algorithm)?;
    let key = key.ok_or_else(|| damaged("it is not a whole number of bytes"))?;
    match key_type {
        KeyType::Rsa => {
            let key = RsaPublicKeyRef::from_der(key).map_err(malformed)?;
            from_rsa(algorithm, key.modulus, key.public_exponent)
        }
        KeyType::Ec(curve) => PublicKey::from_point(curve, key),
        KeyType::Ed25519 => PublicKey::from_ed25519(key),
    }
}

fn from_rsa(
    algorithm: &AlgorithmIdentifierRef,
    modulus: UintRef,
    exponent: UintRef,
) -> Result<PublicKey, Error> {
    let key = PublicKey::from_rsa(modulus.as_bytes(), exponent.as_bytes())?;
    Ok(match algorithm.oid {
        RSA_PSS => key.restricted(restrictions::of_pss_key(algorithm.parameters)?),
        _ => key,
    })
}

fn from_pkcs8(info: &PrivateKeyInfoRef) -> Result<PublicKey, Error> {
    let secret = info.private_key.as_bytes();
    match key_type(&info.algorithm)? {
        KeyType::Rsa => {
            let key = RsaPrivateKeyRef::from_der(secret).map_err(malformed)?;
            from_rsa(&info.algorithm, key.modulus, key.public_exponent)
        }
        KeyType::Ec(curve) => {
            from_sec1(&EcPrivateKey::from_der(secret).map_err(malformed)?, Some(curve_oid(curve)))
        }
        KeyType::Ed25519 => {
            let seed = <&OctetStringRef>::from_der(secret).map_err(malformed)?.as_bytes();
            let secret = ed25519_dalek::SigningKey::try_from(seed).map_err(malformed)?;
            let derived = PublicKey::from_ed25519(secret.verifying_key().as_bytes())?;
            require_match(derived, info.public_key.map(|p| PublicKey::from_ed25519(p.raw_bytes())))
        }
    }
}

fn from_sec1(key: &EcPrivateKey, curve: Option<ObjectIdentifier>) -> Result<PublicKey, Error> {
    let curve = named_curve(key.parameters.and_then(|it| it.named_curve()).or(curve))?;
    // Only P-256 has arithmetic that is fit for secrets.
    if curve != EcCurve::P256 {
        let point = key.public_key.ok_or_else(|| {
            Error::unsupported(format!(
                "the {curve} private key lacks its public half; pass what `{OPENSSL_PUBLIC_HALF}` prints"
            ))
        })?;
        return PublicKey::from_point(curve, point);
    }
    let secret = p256::SecretKey::from_slice(key.private_key).map_err(malformed)?;
    let derived = PublicKey::from_p256(&secret.public_key().to_sec1_bytes())?;
    require_match(derived, key.public_key.map(PublicKey::from_p256))
}

/// A private key may state its public half too, and then the two must agree.
fn require_match(
    derived: PublicKey,
    stated: Option<Result<PublicKey, Error>>,
) -> Result<PublicKey, Error> {
    match stated.transpose()? {
        Some(stated) if stated != derived => Err(damaged("its two halves do not belong together")),
        _ => Ok(derived),
    }
}

/// Drops the decoder's own message, which can quote bytes of a private key.
fn malformed<Cause>(_: Cause) -> Error {
    damaged("its content does not match its type")
}

/// The one SubjectPublicKeyInfo that stands for a key in its fingerprint.
pub(super) fn encode_spki(material: &KeyMaterial) -> der::Result<Vec<u8>> {
    let curve = material.as_point().map(|(curve, _)| curve_oid(curve));
    let named = |x: &[u8], y: &[u8]| (EC, curve.as_ref().map(AnyRef::from), [&[4], x, y].concat());
    let (oid, parameters, key) = match material {
        KeyMaterial::Rsa { modulus, exponent } => {
            let exponent = exponent.to_be_bytes();
            let key = RsaPublicKeyRef {
                modulus: UintRef::new(modulus)?,
                public_exponent: UintRef::new(&exponent)?,
            };
            (RSA, Some(AnyRef::NULL), key.to_der()?)
        }
        KeyMaterial::P256 { x, y } => named(x, y),
        KeyMaterial::Ec { x, y, .. } => named(x, y),
        KeyMaterial::Ed25519(point) => (ED25519, None, point.to_vec()),
    };
    let algorithm = AlgorithmIdentifierRef { oid, parameters };
    SubjectPublicKeyInfoRef { algorithm, subject_public_key: BitStringRef::from_bytes(&key)? }
        .to_der()
}
