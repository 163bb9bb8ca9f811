//! A hidden key as bytes: a big-endian modulus or `x‖y`, or Ed25519's encoding.
//!
//! The prover gives those bytes, and each format proves that its credential spells them.

use std::fmt;

use ark_ff::PrimeField;
use heirloom_circuits::rsa::RsaPadding;
use heirloom_claims::gadgets::differences;
use heirloom_claims::{HiddenText, Witness, WitnessWires};
use heirloom_core::envelope::Reader;
use heirloom_core::key::{EcCurve, KeyMaterial, LEAST_MAIL_BITS, RSA_BITS, bit_length, trim_zeros};
use heirloom_core::{Algorithm, PublicKey};
use heirloom_engine::Curve;
use heirloom_engine::signature::SignatureShape;
use heirloom_r1cs::{Builder, Lc};

use crate::Error;

/// The names of the inputs that give a holder's key, and a hidden issuer's.
pub(crate) const HOLDER_KEY: &str = "key byte";
pub(crate) const ISSUER_KEY: &str = "issuer key byte";
/// How many leading zero bytes an issuer may have dropped from a number. One key in 2^31 has more.
const DROPPED_BYTES: usize = 3;
const ED25519_CODE: u8 = 0x80;
const RSA_CODE: u8 = 0x81;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum KeyType {
    Ec(EcCurve),
    Ed25519,
    Rsa { bits: usize, exponent: u32 },
}

/// One of a key's numbers inside the circuit.
pub(crate) struct Part<F> {
    pub(crate) bytes: Vec<Lc<F>>,
    /// The lengths that it may be written with, in rising order.
    pub(crate) lengths: Vec<usize>,
}

impl KeyType {
    pub(crate) fn of(key: &PublicKey) -> Self {
        match key.material() {
            KeyMaterial::Rsa { modulus, exponent } => {
                Self::Rsa { bits: bit_length(modulus), exponent: *exponent }
            }
            KeyMaterial::P256 { .. } => Self::Ec(EcCurve::P256),
            KeyMaterial::Ec { curve, .. } => Self::Ec(*curve),
            KeyMaterial::Ed25519(_) => Self::Ed25519,
        }
    }

    pub(crate) fn is_only_for_mail(self) -> bool {
        matches!(self, Self::Rsa { bits, .. } if bits < *RSA_BITS.start())
    }

    /// Those of its modulus, or of its curve's coordinates.
    pub(crate) fn bits(self) -> usize {
        match self {
            Self::Ec(curve) => 8 * curve.bytes(),
            Self::Ed25519 => 256,
            Self::Rsa { bits, .. } => bits,
        }
    }

    pub(crate) fn algorithm(self) -> Algorithm {
        match self {
            Self::Ec(curve) if curve.bytes() > 32 => Algorithm::Es384,
            Self::Ec(_) => Algorithm::Es256,
            Self::Ed25519 => Algorithm::EdDsa,
            Self::Rsa { .. } => Algorithm::Rs256,
        }
    }

    /// `algorithm` must suit it. `pss` is the padding to use if that is a PSS algorithm.
    pub(crate) fn signature(
        self,
        algorithm: Algorithm,
        pss: RsaPadding,
    ) -> Result<SignatureShape, Error> {
        SignatureShape::new(algorithm, &self.sample(), pss)
    }

    /// Numbers as long as those of any key of this type.
    fn sample(self) -> KeyMaterial {
        let mut bytes = vec![0xff; self.length()];
        match self {
            Self::Ec(curve) => {
                KeyMaterial::Ec { curve, y: bytes.split_off(curve.bytes()), x: bytes }
            }
            Self::Ed25519 => KeyMaterial::Ed25519([0; 32]),
            Self::Rsa { bits, exponent } => {
                bytes[0] >>= 8 * bytes.len() - bits;
                KeyMaterial::Rsa { modulus: bytes, exponent }
            }
        }
    }

    /// What a SubjectPublicKeyInfo has before and after the bytes of any key of this type.
    pub(crate) fn frame(self) -> Result<[Vec<u8>; 2], Error> {
        let mut before = self.sample().to_spki()?;
        let after = match self {
            // A tag, a length, and the exponent with its sign.
            Self::Rsa { exponent, .. } => 3 + (exponent.ilog2() as usize + 1) / 8,
            _ => 0,
        };
        let after = before.split_off(before.len() - after);
        before.truncate(before.len() - self.length());
        Ok([before, after])
    }

    /// The SubjectPublicKeyInfo of the key with these bytes.
    pub(crate) fn framed<F: PrimeField>(self, bytes: &[Lc<F>]) -> Result<Vec<Lc<F>>, Error> {
        let [before, after] = self.frame()?.map(|own| constants(&own));
        Ok([&before, bytes, &after].concat())
    }

    pub(crate) fn suits(self, algorithm: Algorithm) -> bool {
        match self {
            Self::Ec(_) => {
                matches!(algorithm, Algorithm::Es256 | Algorithm::Es384 | Algorithm::Es512)
            }
            Self::Ed25519 => algorithm == Algorithm::EdDsa,
            Self::Rsa { .. } => algorithm.is_rsa(),
        }
    }

    /// The field in which its signatures are cheap, if there is one.
    pub(crate) fn native_curve(self) -> Option<Curve> {
        match self {
            Self::Ec(EcCurve::P256) => Some(Curve::P256),
            Self::Ed25519 => Some(Curve::Ed25519),
            _ => None,
        }
    }

    /// The length of its bytes.
    pub(crate) fn length(self) -> usize {
        match self {
            Self::Ec(curve) => 2 * curve.bytes(),
            Self::Ed25519 => 32,
            Self::Rsa { bits, .. } => bits.div_ceil(8),
        }
    }

    /// **Relation.** The results are bytes, and a `y` among them is below its prime, so that `x` and
    /// a parity leave no choice.
    ///
    /// **Left to the caller.** That the credential spells them.
    pub(crate) fn allocate<F: PrimeField>(
        self,
        b: &mut Builder<F>,
        witness: &mut WitnessWires<F>,
        name: &'static str,
    ) -> Vec<Lc<F>> {
        let bytes = witness.bytes(b, name, self.length());
        if let Self::Ec(curve) = self {
            enforce_below(b, &bytes[curve.bytes()..], &curve.encode(&curve.numbers().prime));
        }
        bytes
    }

    /// `x` and `y`, the encoding alone, or the modulus and the exponent.
    pub(crate) fn parts<F: PrimeField>(self, bytes: &[Lc<F>]) -> Vec<Part<F>> {
        let number = |bytes: &[Lc<F>]| Part {
            bytes: bytes.to_vec(),
            lengths: lengths(bytes.len()).collect(),
        };
        match self {
            Self::Ec(curve) => bytes.chunks(curve.bytes()).map(number).collect(),
            Self::Ed25519 => vec![Part { bytes: bytes.to_vec(), lengths: vec![bytes.len()] }],
            Self::Rsa { exponent, .. } => {
                vec![number(bytes), number(&constants(trim_zeros(&exponent.to_be_bytes())))]
            }
        }
    }

    pub(crate) fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Ec(curve) => out.push(curve as u8),
            Self::Ed25519 => out.push(ED25519_CODE),
            Self::Rsa { bits, exponent } => {
                out.push(RSA_CODE);
                out.extend((bits as u16).to_be_bytes().into_iter().chain(exponent.to_be_bytes()));
            }
        }
    }

    pub(crate) fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        let known = match input.u8()? {
            ED25519_CODE => Some(Self::Ed25519),
            RSA_CODE => {
                let (bits, exponent) = (input.u16()?.into(), input.u32()?);
                let is_valid = (LEAST_MAIL_BITS..=*RSA_BITS.end()).contains(&bits)
                    && exponent >= 3
                    && exponent % 2 == 1;
                is_valid.then_some(Self::Rsa { bits, exponent })
            }
            code => EcCurve::ALL.get(usize::from(code)).copied().map(Self::Ec),
        };
        known.ok_or_else(|| input.damaged("a key in it is of no known type"))
    }
}

impl fmt::Display for KeyType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ec(curve) => curve.fmt(f),
            Self::Ed25519 => f.write_str("Ed25519"),
            Self::Rsa { bits, exponent } => write!(f, "RSA-{bits} (exponent {exponent})"),
        }
    }
}

impl<F: PrimeField> Part<F> {
    /// For each length, combinations that are all zero exactly when `written` has that length and
    /// spells this number. `written` has room for the longest.
    pub(crate) fn spellings(&self, written: &HiddenText<F>) -> Vec<Vec<Lc<F>>> {
        let spelling = |&length: &usize| {
            let [own, written_bytes] = [&self.bytes[..], &written.bytes()[..length]].map(|bytes| {
                [&vec![Lc::zero(); self.bytes.len() + 1 - bytes.len()], bytes].concat()
            });
            [vec![written.length() - length as i64], differences(&own, &written_bytes)].concat()
        };
        self.lengths.iter().map(spelling).collect()
    }

    /// Its lowest bit.
    pub(crate) fn parity(&self, b: &mut Builder<F>) -> Lc<F> {
        b.to_bits("parity", self.bytes.last().cloned().unwrap_or_default(), 8)[0].into()
    }
}

pub(crate) fn constants<F: PrimeField>(bytes: &[u8]) -> Vec<Lc<F>> {
    bytes.iter().map(|&byte| i64::from(byte).into()).collect()
}

/// Some issuers drop a number's leading zeros, and others add one as a sign.
fn lengths(full: usize) -> std::ops::RangeInclusive<usize> {
    full.saturating_sub(DROPPED_BYTES).max(1)..=full + 1
}

/// **Relation.** The big-endian `bytes` are below `limit`, which is as long.
fn enforce_below<F: PrimeField>(b: &mut Builder<F>, bytes: &[Lc<F>], limit: &[u8]) {
    // A subtraction by hand, four bytes at a time, that starts with a borrow and ends with none.
    let mut borrow = Lc::from(1);
    for (own, limit) in bytes.rchunks(4).zip(limit.rchunks(4)) {
        let pairs = own.iter().zip(limit);
        let room =
            pairs.fold(Lc::zero(), |high, (own, &limit)| high * 256 - own + i64::from(limit));
        borrow = (!b.to_bits("y is reduced", room - borrow + (1i64 << 32), 33)[32]).into();
    }
    b.enforce_equal("y is reduced", borrow, 0);
}

pub(crate) fn bytes_of(key: &PublicKey) -> Vec<u8> {
    match key.material() {
        KeyMaterial::Rsa { modulus, .. } => modulus.clone(),
        KeyMaterial::P256 { x, y } => [*x, *y].concat(),
        KeyMaterial::Ec { x, y, .. } => [&x[..], y].concat(),
        KeyMaterial::Ed25519(encoding) => encoding.to_vec(),
    }
}

/// Gives what [`KeyType::allocate`] asks for.
pub(crate) fn give(witness: &mut Witness, name: &'static str, key: &PublicKey) {
    witness.bytes(name, &bytes_of(key));
}

/// A number of `full` bytes from the way that a credential writes it.
fn aligned(written: &[u8], full: usize) -> Result<Vec<u8>, Error> {
    let digits = trim_zeros(written);
    if !lengths(full).contains(&written.len()) || digits.len() > full {
        return Err(Error::unreadable(format!("one of its numbers does not have {full} bytes")));
    }
    Ok([&vec![0; full - digits.len()], digits].concat())
}

/// The plain twin of a point's [parts](KeyType::parts). Without a `y`, it has that parity.
pub(crate) fn ec_key(curve: EcCurve, x: &[u8], y: Result<&[u8], bool>) -> Result<PublicKey, Error> {
    let (form, y) = match y {
        Ok(y) => (4, aligned(y, curve.bytes())?),
        Err(is_odd) => (2 + u8::from(is_odd), Vec::new()),
    };
    PublicKey::from_point(curve, &[vec![form], aligned(x, curve.bytes())?, y].concat())
}

/// The same for RSA.
pub(crate) fn rsa_key(modulus: &[u8], exponent: &[u8]) -> Result<PublicKey, Error> {
    let [modulus, exponent] = [modulus, exponent].map(|own| aligned(own, trim_zeros(own).len()));
    PublicKey::from_rsa(&modulus?, &exponent?)
}

/// `found` is already escaped.
pub(crate) fn unsupported_key(found: &str) -> Error {
    let curves = EcCurve::ALL.map(|curve| curve.to_string()).join(", ");
    Error::unsupported(format!("it is {found}, but holder binding needs RSA, {curves} or Ed25519"))
}
