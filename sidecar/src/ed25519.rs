//! Ed25519: `C = e₁·G − e₂·A + e₃·K` with `e = (s, h, v)` and `h = SHA-512(R ‖ A ‖ m)`.

use std::any::TypeId;

use ark_ff::PrimeField;
use heirloom_circuits::bigint::Number;
use heirloom_circuits::ed25519::{self, Ed25519Key};
use heirloom_circuits::foreign::{self, Ed25519Point};
use heirloom_circuits::{HashFunction, Hasher, Message};
use heirloom_curves::fields::{Ed25519Base, Ed25519Scalar as Scalar};
use heirloom_curves::{Affine, Ed25519, Field256, Group, Point, decode_scalar};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Builder, Lc, Var};
use heirloom_sigma::Equation;
use sha2::{Digest, Sha512};

use crate::link::{LAYOUT, order};
use crate::scheme::{
    Opening, SCALARS, SignatureCurve, Steps, Unblinded, blinding_generator, encode, natively,
    same_type,
};

/// The key's encoding does not fit one field element, so it is two public inputs.
const HALF_BYTES: usize = 16;

impl SignatureCurve for Ed25519 {}

impl Steps for Ed25519 {
    fn equation(key: Point<Self>, blinded: Point<Self>) -> Equation<Self> {
        let k = blinding_generator::<Self>().into();
        Equation::new(blinded, [(0, Self::generator()), (1, -key), (2, k)])
    }

    fn open_vartime(
        key: &Affine<Self>,
        signature: &[u8; 64],
        message: &[u8],
        _: HashFunction,
        blinding: &Scalar,
    ) -> Option<Opening<Self>> {
        let (encoding, s) = (signature.first_chunk()?, decode_scalar(signature.last_chunk()?)?);
        let nonce = Point::from(Self::decode(encoding)?);
        let h = digest_scalar(encoding, key, message);
        (nonce != Self::identity()).then(|| Opening::new(nonce, [s, h, *blinding]))
    }

    fn unblind<F: Field256>(b: &mut Builder<F>, costs: &Costs) -> Unblinded<Self, F> {
        natively(b, unblind_natively).unwrap_or_else(|| {
            let blinded = Ed25519Point::public(b);
            let k = encoding(&blinding_generator::<Self>());
            let (blinding, nonce) = foreign::unblind_ed25519(b, costs, &blinded, &k);
            Unblinded {
                blinding: blinding.bits().to_vec(),
                nonce,
                assign_blinded: Box::new(move |inputs, c| blinded.assign(inputs, &encoding(c))),
            }
        })
    }

    fn blinded_inputs<F: Field256>(blinded: &Affine<Self>) -> Option<Vec<F>> {
        if TypeId::of::<F>() == TypeId::of::<Ed25519Base>() {
            same_type(Ed25519Key::public_inputs(&encoding(blinded))?.to_vec())
        } else {
            Ed25519Point::public_inputs(&encoding(blinded))
        }
    }

    fn constrain<F: Field256>(
        b: &mut Builder<F>,
        hasher: &mut Hasher<F>,
        message: &Message<F>,
        unblinded: &Unblinded<Self, F>,
        [_, h, v]: &[Number<F>; SCALARS],
    ) -> Vec<Var<F>> {
        if hasher.function() != HashFunction::Sha512 {
            b.fail("Ed25519 hashes with SHA-512");
        }
        let halves = [b.public("key"), b.public("key")];
        let key = halves.map(|half| b.to_bits("key", half, 8 * HALF_BYTES)).concat();
        let prefix = unblinded.nonce.chunks(8).chain(key.chunks(8)).map(Lc::from_bits);
        let digest = hasher.digest(b, &message.with_prefix(prefix.collect())).bits_le();
        let digest = Number::from_bits(LAYOUT, &digest);
        order::<Self, F>().enforce_divides(b, "message scalar", &(&digest - h));
        v.enforce_equal(b, "blinding scalar", &Number::from_bits(LAYOUT, &unblinded.blinding));
        halves.to_vec()
    }

    fn key_inputs<F: Field256>(key: &Affine<Self>) -> Vec<F> {
        encoding(key).chunks(HALF_BYTES).map(F::from_le_bytes_mod_order).collect()
    }
}

fn unblind_natively(b: &mut Builder<Ed25519Base>) -> Unblinded<Ed25519, Ed25519Base> {
    let blinded = Ed25519Key::public(b);
    let (blinding, nonce) = ed25519::unblind_ed25519(b, &blinded, &blinding_generator::<Ed25519>());
    Unblinded {
        blinding,
        nonce,
        assign_blinded: Box::new(move |inputs, c| blinded.assign(inputs, &encoding(c))),
    }
}

/// `SHA-512(R ‖ A ‖ m)`, reduced.
pub(crate) fn digest_scalar(nonce: &[u8; 32], key: &Affine<Ed25519>, message: &[u8]) -> Scalar {
    let hash = Sha512::new_with_prefix(nonce).chain_update(encoding(key)).chain_update(message);
    Scalar::from_le_bytes_mod_order(&hash.finalize())
}

pub(crate) fn encoding(point: &Affine<Ed25519>) -> [u8; 32] {
    encode::<Ed25519>(point).try_into().unwrap_or_default()
}
