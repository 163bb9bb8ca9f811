//! The device's `COSE_Key` (RFC 9053 and RFC 8230), in the clear and in the circuit.

use ark_ff::PrimeField;
use heirloom_claims::HiddenText;
use heirloom_claims::cbor::{Item, Major, Map, Parser};
use heirloom_claims::gadgets::enforce_one_of;
use heirloom_core::PublicKey;
use heirloom_core::key::EcCurve;
use heirloom_r1cs::{Builder, Lc};

use super::witness::Finder;
use super::{DEVICE_KEY, DEVICE_KEY_INFO, malformed};
use crate::Error;
use crate::holder::KeyType;
use crate::holder::key::{ec_key, rsa_key, unsupported_key};

/// The name of a parameter's input, and its label.
type Parameter = (&'static str, i128);
const KEY_TYPE: Parameter = ("key type", 1);
const CURVE: Parameter = ("curve", -1);
const COORDINATES: [Parameter; 2] = [("x", -2), ("y", -3)];
const MODULUS_AND_EXPONENT: [Parameter; 2] = [("n", -1), ("e", -2)];

const OKP: i128 = 1;
const EC2: i128 = 2;
const RSA: i128 = 3;
const ED25519: i128 = 6;
/// The low bits of `false`, which `true` follows.
const FALSE: i64 = 20;

fn curve_number(curve: EcCurve) -> i128 {
    match curve {
        EcCurve::P256 => 1,
        EcCurve::P384 => 2,
        EcCurve::Secp256k1 => 8,
        EcCurve::BrainpoolP256 => 256,
        EcCurve::BrainpoolP384 => 258,
    }
}

/// **Relation.** The security `object` names the key with these bytes.
pub(super) fn enforce<F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    object: &Map<'_, F>,
    (kind, bytes): (KeyType, &[Lc<F>]),
) {
    let info = p.member(b, object, DEVICE_KEY_INFO, DEVICE_KEY_INFO);
    let key = p.member(b, &info, DEVICE_KEY, DEVICE_KEY);
    let (constants, parameters) = match kind {
        KeyType::Ec(curve) => (vec![EC2, curve_number(curve)], COORDINATES),
        KeyType::Ed25519 => (vec![OKP, ED25519], COORDINATES),
        KeyType::Rsa { .. } => (vec![RSA], MODULUS_AND_EXPONENT),
    };
    for ((name, label), wanted) in [KEY_TYPE, CURVE].into_iter().zip(constants) {
        let value = p.member(b, &key, name, label);
        b.scope(name, |b| p.constant(b, key.source, &value.offset, wanted));
    }
    for (parameter @ (name, label), part) in parameters.into_iter().zip(kind.parts(bytes)) {
        let value = p.member(b, &key, name, label);
        b.scope(name, |b| {
            let token = p.token(b, key.source, &value.offset, part.bytes.len() + 1);
            let is_of = |major: Major| &token.head.major - major as i64;
            let mut spellings =
                part.spellings(&HiddenText::new(token.bytes.clone(), token.argument.clone()));
            spellings.iter_mut().for_each(|gaps| gaps.push(is_of(Major::Bytes)));
            if parameter == COORDINATES[1] {
                spellings
                    .push(vec![is_of(Major::Simple), &token.head.info - FALSE - part.parity(b)]);
            }
            enforce_one_of(b, "is the credential's key", spellings);
        });
    }
}

impl Finder {
    /// The plain twin of [`enforce`].
    pub(super) fn device_key(&mut self, object: &Item<'_>) -> Result<PublicKey, Error> {
        let info = self.member(object, DEVICE_KEY_INFO, DEVICE_KEY_INFO)?;
        let key = self.member(info, DEVICE_KEY, DEVICE_KEY)?;
        let mut find = |(name, label): Parameter| self.member(key, name, label);
        let bytes = |item: &'_ Item<'_>| {
            item.as_bytes().map(<[u8]>::to_vec).ok_or_else(|| malformed(DEVICE_KEY))
        };
        let key_type = find(KEY_TYPE)?.as_integer();
        if key_type == Some(RSA) {
            let [modulus, exponent] = MODULUS_AND_EXPONENT.map(|own| bytes(find(own)?));
            return rsa_key(&modulus?, &exponent?);
        }
        let number = find(CURVE)?.as_integer();
        let curve = EcCurve::ALL.into_iter().find(|&curve| Some(curve_number(curve)) == number);
        match (key_type, curve, number) {
            (Some(EC2), Some(curve), _) => {
                let (x, y) = (bytes(find(COORDINATES[0])?)?, find(COORDINATES[1])?);
                match y.as_bool() {
                    Some(is_odd) => ec_key(curve, &x, Err(is_odd)),
                    None => ec_key(curve, &x, Ok(&bytes(y)?)),
                }
            }
            (Some(OKP), _, Some(ED25519)) => {
                PublicKey::from_ed25519(&bytes(find(COORDINATES[0])?)?)
            }
            (.., number) => Err(unsupported_key(match number {
                Some(3) => "on P-521",
                Some(4) => "on X25519",
                Some(5) => "on X448",
                Some(7) => "on Ed448",
                Some(257 | 259) => "on a Brainpool curve of 320 or 512 bits",
                _ => "of another type",
            })),
        }
    }
}
