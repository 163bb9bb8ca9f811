//! ECDSA on P-256: `Q = e₁·C − e₂·K − e₃·G` with `e = (s/r, v·s/r, h/r)`.

use ark_ff::{Field, PrimeField};
use heirloom_circuits::bigint::Number;
use heirloom_circuits::ecdsa::{self, P256Key};
use heirloom_circuits::foreign::{self, EcPoint};
use heirloom_circuits::{HashFunction, Hasher, Message};
use heirloom_curves::fields::{P256Base, P256Scalar as Scalar};
use heirloom_curves::{
    Affine, ConstantTimeGroup, EcCurve, Field256, Group, P256, Point, decode_scalar, encode_scalar,
};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Builder, Lc, Size, Value, Var};
use heirloom_sigma::Equation;
use sha2::{Digest, Sha256, Sha384, Sha512};
use zeroize::Zeroizing;

use crate::link::{LAYOUT, SCALAR_BITS, order};
use crate::scheme::{
    Opening, SCALARS, SignatureCurve, Steps, Unblinded, blinding_generator, natively, same_type,
};

impl SignatureCurve for P256 {}

impl Steps for P256 {
    fn equation(key: Point<Self>, blinded: Point<Self>) -> Equation<Self> {
        let k = Point::from(blinding_generator::<Self>());
        Equation::new(key, [(0, blinded), (1, -k), (2, -Self::generator())])
    }

    fn open_vartime(
        key: &Affine<Self>,
        signature: &[u8; 64],
        message: &[u8],
        function: HashFunction,
        blinding: &Scalar,
    ) -> Option<Opening<Self>> {
        let (r, s) = (big_endian(signature.first_chunk()?)?, big_endian(signature.last_chunk()?)?);
        let h = digest_scalar(function, message)?;
        let (over_r, over_s) = (r.inverse()?, s.inverse()?);
        let nonce =
            Self::msm_secret(&[Self::generator(), (*key).into()], &[h * over_s, r * over_s]);
        let (x, _) = Self::coordinates(&Zeroizing::new(Self::normalize(&[nonce]))[0])?;
        let z = s * over_r;
        (Scalar::from_le_bytes_mod_order(&encode_scalar(&x)) == r)
            .then(|| Opening::new(nonce, [z, z * blinding, h * over_r]))
    }

    fn unblind<F: Field256>(b: &mut Builder<F>, costs: &Costs) -> Unblinded<Self, F> {
        natively(b, unblind_natively).unwrap_or_else(|| {
            let blinded = EcPoint::public(b, EcCurve::P256);
            let [k_x, k_y] = coordinates(&blinding_generator::<Self>()).unwrap_or_default();
            let (blinding, x) = foreign::unblind_p256(b, costs, &blinded, &k_x, &k_y);
            Unblinded {
                blinding: blinding.bits().to_vec(),
                nonce: x.to_bits(b, "x in bits", SCALAR_BITS),
                assign_blinded: Box::new(move |inputs, point| {
                    let [x, y] = coordinates(point).unwrap_or_default();
                    blinded.assign(inputs, &x, &y);
                }),
            }
        })
    }

    fn blinded_inputs<F: Field256>(blinded: &Affine<Self>) -> Option<Vec<F>> {
        let [x, y] = coordinates(blinded)?;
        same_type(P256Key::public_inputs(&x, &y)?.to_vec())
            .or_else(|| EcPoint::public_inputs(EcCurve::P256, &x, &y))
    }

    fn constrain<F: Field256>(
        b: &mut Builder<F>,
        hasher: &mut Hasher<F>,
        message: &Message<F>,
        unblinded: &Unblinded<Self, F>,
        [z, z_v, h_over_r]: &[Number<F>; SCALARS],
    ) -> Vec<Var<F>> {
        // A longer digest is cut to its leading bits, which come last here.
        let digest = hasher.digest(b, message).bits_be();
        let [h, v, r] =
            [&digest[digest.len() - SCALAR_BITS..], &unblinded.blinding, &unblinded.nonce]
                .map(|bits| Number::from_bits(LAYOUT, bits));
        let order = order::<Self, F>();
        order.enforce_divides(b, "blinding scalar", z * &v - z_v);
        order.enforce_divides(b, "message scalar", h_over_r * &r - &h);
        enforce_invertible(b, "r is not zero", &r);
        enforce_invertible(b, "s is not zero", z);
        Vec::new()
    }

    fn key_inputs<F: Field256>(_: &Affine<Self>) -> Vec<F> {
        Vec::new()
    }
}

fn unblind_natively(b: &mut Builder<P256Base>) -> Unblinded<P256, P256Base> {
    let blinded = P256Key::public(b);
    let (blinding, nonce) = ecdsa::unblind_p256(b, &blinded, &blinding_generator::<P256>());
    Unblinded {
        blinding,
        nonce,
        assign_blinded: Box::new(move |inputs, point| {
            let [x, y] = coordinates(point).unwrap_or_default();
            blinded.assign(inputs, &x, &y);
        }),
    }
}

/// Proves that a number below `2^256` is not a multiple of the order `n`. Two rows.
///
/// The only multiples in range are 0 and `n`, and both make `x·(x − n)` zero in any field. So do
/// the few other numbers that the circuit's field cannot tell from them. A signer meets those only
/// by choosing its key to suit one message, and that signature then has no proof by this method.
fn enforce_invertible<F: Field256>(b: &mut Builder<F>, name: &'static str, number: &Number<F>) {
    let in_field = |number: &Number<F>| {
        let base = Value::power_of_two(LAYOUT.limb_bits());
        number.limbs().into_iter().rev().fold(Lc::zero(), |sum, limb| sum * base + limb)
    };
    let (x, n) = (in_field(number), in_field(order::<P256, F>().number()));
    b.scope(name, |b| {
        let product = b.product("product", Size::Full, &x, &x - n);
        b.enforce_nonzero("inverse", product);
    });
}

/// The digest's leading 256 bits, reduced.
pub(crate) fn digest_scalar(function: HashFunction, message: &[u8]) -> Option<Scalar> {
    let leading = |digest: &[u8]| Scalar::from_be_bytes_mod_order(&digest[..SCALAR_BITS / 8]);
    match function {
        HashFunction::Sha256 => Some(leading(&Sha256::digest(message))),
        HashFunction::Sha384 => Some(leading(&Sha384::digest(message))),
        HashFunction::Sha512 => Some(leading(&Sha512::digest(message))),
        _ => None,
    }
}

fn big_endian(bytes: &[u8; 32]) -> Option<Scalar> {
    decode_scalar(&reversed(*bytes))
}

/// Big-endian `[x, y]`.
fn coordinates(point: &Affine<P256>) -> Option<[[u8; 32]; 2]> {
    let (x, y) = P256::coordinates(point)?;
    Some([x, y].map(|coordinate| reversed(encode_scalar(&coordinate))))
}

pub(crate) fn reversed(mut bytes: [u8; 32]) -> [u8; 32] {
    bytes.reverse();
    bytes
}
