//! The numbers of a key, and the checks that every form passes through.

use std::ops::RangeInclusive;

use curve25519_dalek::{edwards::CompressedEdwardsY, traits::IsIdentity};
use heirloom_curves::EcCurve;
use p256::elliptic_curve::point::AffineCoordinates;
use sha2::{Digest, Sha256};

use super::{PublicKey, asn1};
use crate::Error;

pub const RSA_BITS: RangeInclusive<usize> = 2048..=4096;

/// A key's numbers. Those inside a [`PublicKey`] meet the conditions stated here.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum KeyMaterial {
    /// An odd modulus of 2,048 to 4,096 bits, or from 1,024 for mail, big-endian without leading zeros, and an odd
    /// exponent of at least 3.
    Rsa { modulus: Vec<u8>, exponent: u32 },
    /// The big-endian affine coordinates of a point on the curve.
    P256 { x: [u8; 32], y: [u8; 32] },
    /// The same, each as long as the prime, on any other curve.
    Ec { curve: EcCurve, x: Vec<u8>, y: Vec<u8> },
    /// The canonical encoding of a point of prime order.
    Ed25519([u8; 32]),
}

impl KeyMaterial {
    /// Its one SubjectPublicKeyInfo in DER.
    pub fn to_spki(&self) -> Result<Vec<u8>, Error> {
        asn1::encode_spki(self)
            .map_err(|cause| Error::internal(format!("cannot encode the key: {cause}")))
    }

    /// The curve and the coordinates of an ECDSA key.
    pub fn as_point(&self) -> Option<(EcCurve, [&[u8]; 2])> {
        match self {
            Self::P256 { x, y } => Some((EcCurve::P256, [x, y])),
            Self::Ec { curve, x, y } => Some((*curve, [x, y])),
            Self::Rsa { .. } | Self::Ed25519(_) => None,
        }
    }
}

impl PublicKey {
    /// Checks an RSA key given as big-endian integers.
    #[doc(hidden)]
    pub fn from_rsa(modulus: &[u8], exponent: &[u8]) -> Result<Self, Error> {
        Self::from_rsa_of_at_least(*RSA_BITS.start(), modulus, exponent)
    }

    pub(super) fn from_rsa_of_at_least(
        least_bits: usize,
        modulus: &[u8],
        exponent: &[u8],
    ) -> Result<Self, Error> {
        let (modulus, exponent) = (trim_zeros(modulus), trim_zeros(exponent));
        let bits = bit_length(modulus);
        if !(least_bits..=*RSA_BITS.end()).contains(&bits) {
            let message = format!(
                "RSA-{bits} keys are not supported; the modulus must have {},{:03} to 4,096 bits",
                least_bits / 1000,
                least_bits % 1000
            );
            let too_large = bits > *RSA_BITS.end();
            return Err(if too_large { Error::over_limit } else { Error::unsupported }(message));
        }
        if modulus.last().is_some_and(|byte| byte % 2 == 0) {
            return Err(damaged("its RSA modulus is even"));
        }
        if exponent.len() > size_of::<u32>() {
            return Err(Error::over_limit(format!(
                "the RSA exponent has {} bits; the largest supported is 2^32 - 1",
                bit_length(exponent)
            )));
        }
        let exponent = exponent.iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
        if exponent < 3 || exponent % 2 == 0 {
            return Err(damaged(&format!("its RSA exponent {exponent} is even or below 3")));
        }
        Self::from_checked(KeyMaterial::Rsa { modulus: modulus.to_vec(), exponent })
    }

    /// Checks an ECDSA key given as a SEC1 point, compressed or not.
    #[doc(hidden)]
    pub fn from_point(curve: EcCurve, point: &[u8]) -> Result<Self, Error> {
        if let [6 | 7, ..] = point {
            return Err(Error::unsupported(
                "EC points in hybrid form are not supported; convert the key with \
                 `openssl ec -pubin -in FILE -conv_form uncompressed`",
            ));
        }
        if curve == EcCurve::P256 {
            return Self::from_p256(point);
        }
        let point = curve.decode(point).ok_or_else(|| off_the_curve(curve))?;
        let [x, y] = point.map(|coordinate| curve.encode(&coordinate));
        Self::from_checked(KeyMaterial::Ec { curve, x, y })
    }

    #[doc(hidden)]
    pub fn from_p256(point: &[u8]) -> Result<Self, Error> {
        let key =
            p256::PublicKey::from_sec1_bytes(point).map_err(|_| off_the_curve(EcCurve::P256))?;
        let point = key.as_affine();
        Self::from_checked(KeyMaterial::P256 { x: point.x().into(), y: point.y().into() })
    }

    /// Checks an Ed25519 key given in the encoding of RFC 8032.
    pub fn from_ed25519(encoding: &[u8]) -> Result<Self, Error> {
        let encoding = CompressedEdwardsY::from_slice(encoding)
            .map_err(|_| damaged("its Ed25519 point is not 32 bytes long"))?;
        let point = encoding
            .decompress()
            .ok_or_else(|| damaged("its point is not on the Ed25519 curve"))?;
        let fault = if point.compress() != encoding {
            "is not canonically encoded"
        } else if point.is_identity() {
            "is the identity, for which anyone can sign"
        } else if !point.is_torsion_free() {
            "lies outside the prime-order subgroup"
        } else {
            return Self::from_checked(KeyMaterial::Ed25519(encoding.to_bytes()));
        };
        Err(Error::unsupported(format!(
            "the Ed25519 key {fault}; standard key generation never gives such a key"
        )))
    }

    fn from_checked(material: KeyMaterial) -> Result<Self, Error> {
        let spki = material.to_spki()?;
        Ok(Self { material, fingerprint: Sha256::digest(spki).into(), terms: Vec::new() })
    }
}

fn off_the_curve(curve: EcCurve) -> Error {
    damaged(&format!("its point is not on the curve {curve}"))
}

/// The error for a key of a known form whose content is wrong.
pub(super) fn damaged(cause: &str) -> Error {
    Error::unreadable(format!("the key is damaged: {cause}; export or copy it again"))
}

/// The error for a key of another type. `name` must already be escaped.
pub(super) fn unsupported_type(name: &str) -> Error {
    let curves = EcCurve::ALL.map(|curve| curve.to_string()).join(", ");
    Error::unsupported(format!(
        "{name} keys are not supported; use an RSA, {curves} or Ed25519 key"
    ))
}

/// The type or the RSA size that `error` refuses, if that is what it does.
pub fn unsupported_type_in(error: &Error) -> Option<String> {
    error.to_string().split_once(" keys are not supported;").map(|(name, _)| name.to_owned())
}

/// The error for a private key under a passphrase, with the command that extracts its public half.
pub(super) fn encrypted(command: &str) -> Error {
    Error::unsupported(format!(
        "the private key is encrypted; pass its public half, which `{command}` prints"
    ))
}

/// The bits of a big-endian integer that has no leading zero byte.
pub fn bit_length(integer: &[u8]) -> usize {
    integer.first().map_or(0, |top| 8 * integer.len() - top.leading_zeros() as usize)
}

pub fn trim_zeros(mut integer: &[u8]) -> &[u8] {
    while let [0, rest @ ..] = integer {
        integer = rest;
    }
    integer
}
