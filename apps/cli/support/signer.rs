//! Throw-away signing keys, for measuring and testing. They protect nothing.

use std::error::Error;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::Signer as _;
use getrandom::SysRng;
use getrandom::rand_core::UnwrapErr;
use heirloom::Algorithm;
use heirloom_core::key::{EcCurve, jwk_curve_names};
use num_bigint::BigUint;
use rsa::traits::PublicKeyParts;
use rsa::{Pss, pkcs1v15::Pkcs1v15Sign};
use serde_json::json;
use sha2::digest::{Digest, FixedOutputReset};
use sha2::{Sha256, Sha384, Sha512};

pub(crate) enum Signer {
    Rsa(Box<rsa::PrivateKey>),
    P256(p256::ecdsa::SigningKey),
    /// A scalar on any other curve.
    Ec(EcCurve, BigUint),
    Ed25519(Box<ed25519_dalek::SigningKey>),
}

impl Signer {
    /// A fresh key that suits `algorithm`. For RSA it has 2,048 bits and the exponent 65537, and
    /// for ES384 and ES512 it is on P-384.
    pub(crate) fn generate(algorithm: Algorithm) -> Result<Self, Box<dyn Error>> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed)?;
        Ok(match algorithm {
            Algorithm::Es256 => {
                // Below the group's order.
                seed[0] >>= 1;
                Self::P256(p256::ecdsa::SigningKey::from_slice(&seed)?)
            }
            Algorithm::Es384 | Algorithm::Es512 => {
                Self::Ec(EcCurve::P384, BigUint::from_bytes_be(&seed))
            }
            Algorithm::EdDsa => Self::Ed25519(ed25519_dalek::SigningKey::from_bytes(&seed).into()),
            _ => Self::Rsa(rsa::PrivateKey::new(&mut UnwrapErr(SysRng), 2048)?.into()),
        })
    }

    /// The public key as a JWK.
    pub(crate) fn jwk(&self) -> String {
        let text = |bytes: &[u8]| URL_SAFE_NO_PAD.encode(bytes);
        let jwk = match self {
            Self::Rsa(key) => {
                json!({"kty": "RSA", "n": text(&key.n().to_be_bytes()), "e": "AQAB"})
            }
            Self::P256(key) => {
                let point = key.verifying_key().to_sec1_point(false);
                let (x, y) = point.as_bytes()[1..].split_at(32);
                json!({"kty": "EC", "crv": "P-256", "x": text(x), "y": text(y)})
            }
            Self::Ec(curve, secret) => {
                let [x, y] = multiple(*curve, secret).map(|own| text(&curve.encode(&own)));
                json!({"kty": "EC", "crv": jwk_curve_names(*curve)[0], "x": x, "y": y})
            }
            Self::Ed25519(key) => {
                json!({"kty": "OKP", "crv": "Ed25519", "x": text(key.verifying_key().as_bytes())})
            }
        };
        jwk.to_string()
    }

    /// A signature in hex. `algorithm` chooses among RSA's paddings and hashes.
    pub(crate) fn sign(
        &self,
        algorithm: Algorithm,
        message: &[u8],
    ) -> Result<String, Box<dyn Error>> {
        use Algorithm::*;
        let is_pss = matches!(algorithm, Ps256 | Ps384 | Ps512);
        Ok(hex::encode(match (self, algorithm) {
            (Self::Rsa(key), Rs256 | Ps256) => sign_rsa::<Sha256>(key, is_pss, message)?,
            (Self::Rsa(key), Rs384 | Ps384) => sign_rsa::<Sha384>(key, is_pss, message)?,
            (Self::Rsa(key), Rs512 | Ps512) => sign_rsa::<Sha512>(key, is_pss, message)?,
            (Self::P256(key), Es256) => {
                let signature: p256::ecdsa::Signature = key.try_sign(message)?;
                signature.to_bytes().to_vec()
            }
            (Self::Ec(curve, secret), Es256) => {
                sign_ecdsa(*curve, secret, &Sha256::digest(message))
            }
            (Self::Ec(curve, secret), Es384) => {
                sign_ecdsa(*curve, secret, &Sha384::digest(message))
            }
            (Self::Ec(curve, secret), Es512) => {
                sign_ecdsa(*curve, secret, &Sha512::digest(message))
            }
            (Self::Ed25519(key), EdDsa) => key.try_sign(message)?.to_bytes().to_vec(),
            _ => return Err(format!("this key cannot sign with {algorithm}").into()),
        }))
    }
}

fn multiple(curve: EcCurve, scalar: &BigUint) -> [BigUint; 2] {
    curve.numbers().sum_vartime(&[(scalar, &curve.numbers().generator)]).unwrap_or_default()
}

fn sign_ecdsa(curve: EcCurve, secret: &BigUint, digest: &[u8]) -> Vec<u8> {
    let order = &curve.numbers().order;
    let nonce =
        BigUint::from_bytes_be(&Sha512::digest([&secret.to_bytes_be(), digest].concat())) % order;
    let r = &multiple(curve, &nonce)[0] % order;
    let h = BigUint::from_bytes_be(&digest[..digest.len().min(curve.bytes())]);
    let s = (h + &r * secret) * nonce.modinv(order).unwrap_or_default() % order;
    [curve.encode(&r), curve.encode(&s)].concat()
}

fn sign_rsa<D: Digest + FixedOutputReset + der::oid::AssociatedOid>(
    key: &rsa::PrivateKey,
    is_pss: bool,
    message: &[u8],
) -> rsa::Result<Vec<u8>> {
    let (rng, digest) = (&mut UnwrapErr(SysRng), D::digest(message));
    if is_pss {
        key.sign_with_rng(rng, Pss::<D>::new_with_salt(digest.len()), &digest)
    } else {
        key.sign_with_rng(rng, Pkcs1v15Sign::new::<D>(), &digest)
    }
}
