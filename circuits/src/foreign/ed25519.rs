//! Ed25519, with its equation `s·B = R + c·A` scaled so that the ladder is half as long:
//!
//! ```text
//! t·B = w·(±A) + v·R        t ≡ v·s        ±w ≡ v·c (mod ℓ)        0 < v < 2^128        s < ℓ
//! ```
//!
//! `R` is proved to be eight times a point of the curve, so every point has order `ℓ` and dividing
//! by `v` gives the equation back. An affine `R` is not the identity.

use ark_ff::PrimeField;
use heirloom_curves::fields::Ed25519Scalar as Scalar;
use heirloom_lookups::Costs;
use heirloom_r1cs::{Bit, Builder, Inputs, Lc, Var};

use super::encoding::enforce_encoding;
use super::field::{Foreign, SCALAR_BITS, coordinates, element};
use super::ladder::enforce_combination;
use super::point::Point;
use super::public::Ed25519Point;
use crate::bigint::Number;
use crate::curve::assign_bits;
use crate::ecdsa::native::short_ratio_vartime;
use crate::ed25519::model::{ENCODING_BITS, decode_vartime};
use crate::{HashFunction, Hasher, Message};

/// An Ed25519 key in a circuit: a point of prime order and its canonical encoding.
pub struct Ed25519Key<F> {
    /// The point and the halves of its encoding, if the key is public.
    public: Option<(Ed25519Point<F>, [Var<F>; 2])>,
    point: Point<F>,
    encoding: Vec<Bit<F>>,
}

impl<F: PrimeField> Ed25519Key<F> {
    /// A key that the verifier supplies as the next public inputs.
    ///
    /// The circuit trusts them, so they must come from [`public_inputs`](Self::public_inputs).
    pub fn public(b: &mut Builder<F>) -> Self {
        b.scope("Ed25519 key", |b| {
            let point = Ed25519Point::public(b);
            let halves = ["low", "high"].map(|name| b.public(name));
            let encoding = halves.map(|half| b.to_bits("half", half, ENCODING_BITS / 2)).concat();
            Self { point: point.point(), public: Some((point, halves)), encoding }
        })
    }

    /// The key of prime order that 256 bits spell, which needs no [`assign`](Self::assign).
    pub fn from_encoding(b: &mut Builder<F>, encoding: Vec<Bit<F>>) -> Self {
        Self { public: None, point: b.scope("Ed25519 key", |b| decoded(b, &encoding)), encoding }
    }

    /// The values of the inputs that [`public`](Self::public) allocates, or `None` unless `key` is
    /// the canonical encoding of a point of prime order.
    pub fn public_inputs(key: &[u8; 32]) -> Option<Vec<F>> {
        Some([&Ed25519Point::public_inputs(key)?[..], &halves(key)].concat())
    }

    /// Supplies the key, without checking it.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, key: &[u8; 32]) {
        let Some((point, vars)) = &self.public else { return };
        point.assign(inputs, key);
        vars.iter().zip(halves(key)).for_each(|(&var, half)| inputs.set_field(var, half));
    }
}

fn halves<F: PrimeField>(key: &[u8; 32]) -> [F; 2] {
    [&key[..16], &key[16..]].map(F::from_le_bytes_mod_order)
}

/// The prover's handle on the signature that [`verify_ed25519`] checks: the bits of `R ‖ s`.
pub struct Ed25519Signature<F>(Vec<Bit<F>>);

impl<F: PrimeField> Ed25519Signature<F> {
    /// Supplies `R ‖ s`. Any bytes are taken; an invalid signature fails a constraint.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, signature: &[u8; 64]) {
        assign_bits(inputs, &self.0, signature);
    }
}

/// Proves that the prover holds an Ed25519 signature under `key` on `message`. It accepts what
/// [`crate::ed25519::verify_ed25519`] does.
///
/// `hasher` must compute SHA-512. It is given 64 bytes more than the message.
pub fn verify_ed25519<F: PrimeField>(
    b: &mut Builder<F>,
    costs: &Costs,
    hasher: &mut Hasher<F>,
    key: &Ed25519Key<F>,
    message: &Message<F>,
) -> Ed25519Signature<F> {
    if hasher.function() != HashFunction::Sha512 {
        b.fail("Ed25519 hashes with SHA-512");
    }
    let (nonce, s) = b.scope("ed25519", |b| (b.bits("R", ENCODING_BITS), b.bits("s", SCALAR_BITS)));
    let prefix = nonce.chunks(8).chain(key.encoding.chunks(8)).map(Lc::from_bits);
    let challenge = hasher.digest(b, &message.with_prefix(prefix.collect())).bits_le();

    b.scope("ed25519", |b| {
        let curve = Foreign::ed25519();
        let (order, number) = (curve.order(), |bits: &[_]| Number::from_bits(curve.layout, bits));
        order.enforce_canonical(b, "s is below the order", &number(&s));
        let nonce = b.scope("nonce", |b| decoded(b, &nonce));
        let ([v, w], negative) = short_factors(b, &number(&challenge));

        let product = &number(&v) * &number(&s);
        let honest = product.clone();
        let t = curve.hinted_scalar(b, "t", move |values| honest.value(values));
        order.enforce_divides(b, "t is v times s", product - &number(&t));

        let Point { x, y } = key.point.clone();
        let y = Number::select(b, "key sign", negative, &-&y, &y);
        let key = Point { x, y: curve.prime().reduce(b, "signed key", &y) };
        enforce_combination(b, curve, costs, &t, [&w, &v], [&key, &nonce]);
    });
    Ed25519Signature([nonce, s].concat())
}

/// The point of prime order whose canonical encoding this is.
fn decoded<F: PrimeField>(b: &mut Builder<F>, encoding: &[Bit<F>]) -> Point<F> {
    let (bits, curve) = (encoding.to_vec(), Foreign::ed25519());
    let eighth = Point::hinted(b, curve, move |values| {
        let point = decode_vartime(&values.biguint(&bits));
        coordinates(point.unwrap_or(heirloom_curves::Affine::INFINITY).over_cofactor())
    });
    let point = (0..3).fold(eighth, |point, _| point.double(b, curve));
    enforce_encoding(b, &point, encoding);
    point
}

/// `[v, w]` and a sign, with `±w ≡ v·c` and `v ≠ 0`.
fn short_factors<F: PrimeField>(b: &mut Builder<F>, c: &Number<F>) -> ([Vec<Bit<F>>; 2], Bit<F>) {
    let curve = Foreign::ed25519();
    let factors = ["v", "w"].map(|name| b.bits(name, curve.factor_bits()));
    let (negative, challenge, targets) = (b.bit("w is negative"), c.clone(), factors.clone());
    b.hint(move |frame| {
        let c: Scalar = element(frame, &challenge);
        let [v, w] = short_ratio_vartime(c.into(), &curve.numbers.order, curve.factor_bits());
        frame.set_biguint(&targets[0], &v);
        frame.set_biguint(&targets[1], &w);
        frame.set_bit(negative, Scalar::from(v) * c != Scalar::from(w));
    });
    b.enforce_nonzero("v is not zero", Lc::from_bits(&factors[0]));
    let [v, w] = factors.each_ref().map(|bits| Number::from_bits(curve.layout, bits));
    let w = Number::select(b, "signed w", negative, &-&w, &w);
    curve.order().enforce_divides(b, "w is v times c", &v * c - &w);
    (factors, negative)
}
