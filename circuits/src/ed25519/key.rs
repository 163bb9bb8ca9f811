//! The key that a signature is checked under.

use ark_ff::PrimeField;
use heirloom_curves::Affine;
use heirloom_curves::fields::Ed25519Base as F;
use heirloom_r1cs::{Bit, Builder, Inputs, Lc, Size, Var};
use num_bigint::BigUint;

use super::model::{ENCODING_BITS, Wei25519, decode_vartime, enforce_encoding};
use crate::curve::{Point, assign_bits, nonce_of_response};

/// An Ed25519 public key in a circuit: a point of prime order and its canonical encoding.
pub struct Ed25519Key {
    /// The point's coordinates and the halves of its encoding, if the key is public.
    public: Option<[Var<F>; 4]>,
    encoding: Vec<Bit<F>>,
    pub(super) point: Point<Wei25519>,
}

impl Ed25519Key {
    /// A key that the verifier supplies as the next four public inputs.
    ///
    /// The circuit trusts them, so they must come from [`public_inputs`](Self::public_inputs).
    pub fn public(b: &mut Builder<F>) -> Self {
        b.scope("Ed25519 key", |b| {
            let public @ [x, y, low, high] = ["x", "y", "low", "high"].map(|name| b.public(name));
            let halves = [low, high].map(|half| b.to_bits("half", half, ENCODING_BITS / 2));
            Self { public: Some(public), encoding: halves.concat(), point: Point::trusted(x, y) }
        })
    }

    /// A key that only the prover knows. The caller must tie it to something the verifier trusts.
    ///
    /// It is proved to be eight times a point of the curve, so its order is prime: a doubling never
    /// yields the identity.
    pub fn hidden(b: &mut Builder<F>) -> Self {
        let encoding = b.scope("Ed25519 key", |b| b.bits("bit", ENCODING_BITS));
        Self::from_encoding(b, encoding)
    }

    /// As [`hidden`](Self::hidden), for 256 bits that the circuit has computed.
    pub fn from_encoding(b: &mut Builder<F>, encoding: Vec<Bit<F>>) -> Self {
        b.scope("Ed25519 key", |b| {
            let [x, y] = ["eighth x", "eighth y"].map(|name| b.witness(name, Size::Full));
            let bits = encoding.clone();
            b.hint(move |frame| {
                let key = decode_vartime(&frame.biguint(&bits)).unwrap_or(Affine::INFINITY);
                let eighth = key.over_cofactor();
                frame.set_field(x, eighth.x());
                frame.set_field(y, eighth.y());
            });
            let point = Point::on_curve(b, x.into(), y.into()).double(b).double(b).double(b);
            enforce_encoding(b, &point, &encoding);
            Self { public: None, encoding, point }
        })
    }

    /// The values of the inputs that [`public`](Self::public) allocates, or `None` unless `key` is
    /// the canonical encoding of a point of prime order.
    pub fn public_inputs(key: &[u8; 32]) -> Option<[F; 4]> {
        let point = decode_vartime(&BigUint::from_bytes_le(key))?;
        point.is_in_group().then(|| public_values(point, key))
    }

    /// Supplies the key, without checking it.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, key: &[u8; 32]) {
        let Some(public) = self.public else { return assign_bits(inputs, &self.encoding, key) };
        let point = decode_vartime(&BigUint::from_bytes_le(key)).unwrap_or(Affine::INFINITY);
        for (var, value) in public.into_iter().zip(public_values(point, key)) {
            inputs.set_field(var, value);
        }
    }

    /// **Relation.** The result is `S − (2^N + 2k + 1)·P` for this key `P` and the `N` bits `k`.
    ///
    /// **Left to the caller.** That `response` is a point `S` of the curve, in Weierstrass form.
    pub fn nonce_of(&self, b: &mut Builder<F>, k: &[Bit<F>], response: [Lc<F>; 2]) -> [Lc<F>; 2] {
        nonce_of_response(b, &self.point, k, response)
    }

    /// The 256 bits of the key's encoding, least significant first.
    pub fn encoding(&self) -> &[Bit<F>] {
        &self.encoding
    }
}

fn public_values(point: Affine<Wei25519>, key: &[u8; 32]) -> [F; 4] {
    let [low, high] = [&key[..16], &key[16..]].map(F::from_le_bytes_mod_order);
    [point.x(), point.y(), low, high]
}
