//! A curve's two fields, as limbs.

use std::sync::{LazyLock, OnceLock};

use ark_ff::PrimeField;
use heirloom_curves::{Affine, EcCurve, Weierstrass};
use heirloom_r1cs::{Bit, Builder, Lc, Size, Value, Values};
use num_bigint::{BigInt, BigUint};

use crate::bigint::{Expression, Layout, Modulus, Number, residue};
use crate::curve;
use crate::ecdsa::native::{LADDER_LABEL, P256, ladder_start};
use crate::ed25519::model::Wei25519;

/// The bits of an encoded scalar of P-256 or Ed25519.
pub(super) const SCALAR_BITS: usize = 256;

/// A point outside the circuit.
pub(super) type Xy = [BigUint; 2];

/// A curve whose coordinates are *short* numbers: no longer than the prime, with every limb within
/// its width.
pub(super) type Curve = &'static Foreign;

pub(super) struct Foreign {
    pub(super) numbers: Weierstrass,
    /// The layout of coordinates and scalars.
    pub(super) layout: Layout,
    /// A point of the generator's order whose logarithm nobody knows.
    pub(super) start: Xy,
}

impl Foreign {
    pub(super) fn named(curve: EcCurve) -> Curve {
        static ALL: [OnceLock<Foreign>; EcCurve::ALL.len()] = [const { OnceLock::new() }; _];
        ALL[curve as usize].get_or_init(|| {
            if curve == EcCurve::P256 {
                // The prime is `B⁸ − B⁷ + B⁶ + B³ − 1` in the limbs' base.
                return Self::of::<P256>(Layout::new(32));
            }
            let (numbers, label) = (curve.numbers().clone(), BigUint::from_bytes_be(LADDER_LABEL));
            let start = (0u32..).find_map(|step| numbers.lift(&(&label + step), false));
            // Narrower limbs take more rows and more time; wider ones gain nothing.
            let layout = Layout::new(64);
            Self { numbers, layout, start: start.unwrap_or_default() }
        })
    }

    pub(super) fn ed25519() -> Curve {
        // The prime is `B⁵ − 19`.
        static IT: LazyLock<Foreign> = LazyLock::new(|| Foreign::of::<Wei25519>(Layout::new(51)));
        &IT
    }

    fn of<C: curve::Curve>(layout: Layout) -> Self {
        let [a, b] = [C::COEFF_A, C::COEFF_B].map(Into::into);
        let (prime, order) = (C::F::MODULUS.into(), C::Exponent::MODULUS.into());
        let numbers = Weierstrass { prime, a, b, order, generator: coordinates(C::BASE_POINT) };
        Self { numbers, layout, start: coordinates(ladder_start::<C>()) }
    }

    /// The length of the prime.
    pub(super) fn bits(&self) -> usize {
        self.numbers.prime.bits() as usize
    }

    /// The length of the order.
    pub(super) fn scalar_bits(&self) -> usize {
        self.numbers.order.bits() as usize
    }

    /// Half a scalar, in whole bytes.
    pub(super) fn factor_bits(&self) -> usize {
        self.scalar_bits().div_ceil(2).next_multiple_of(8)
    }

    /// The limbs of a coordinate.
    pub(super) fn limb_count(&self) -> usize {
        self.bits().div_ceil(self.layout.limb_bits())
    }

    pub(super) fn prime<F: PrimeField>(&self) -> Modulus<F> {
        Modulus::folding(self.layout, &self.numbers.prime)
    }

    pub(super) fn order<F: PrimeField>(&self) -> Modulus<F> {
        Modulus::constant(self.layout, &self.numbers.order)
    }

    pub(super) fn constant<F: PrimeField>(&self, value: &BigUint) -> Number<F> {
        Number::constant(self.layout, value.clone())
    }

    /// The values of the limbs of a coordinate.
    pub(super) fn limbs<F: PrimeField>(&self, value: &BigUint) -> Vec<F> {
        let width = self.layout.limb_bits();
        let mask = (BigUint::from(1u8) << width) - 1u8;
        (0..self.limb_count()).map(|limb| F::from((value >> (limb * width)) & &mask)).collect()
    }

    /// As many bits as the order has, which a hint computes.
    pub(super) fn hinted_scalar<F: PrimeField>(
        &'static self,
        b: &mut Builder<F>,
        name: &'static str,
        hint: impl Fn(&Values<F>) -> BigInt + Send + Sync + 'static,
    ) -> Vec<Bit<F>> {
        let bits = b.bits(name, self.scalar_bits());
        let targets = bits.clone();
        b.hint(move |frame| {
            frame.set_biguint(&targets, &reduced(hint(frame), &self.numbers.order))
        });
        bits
    }

    /// Proves that two short numbers differ modulo the prime `p`. Three rows.
    ///
    /// Both are below `2p`, so if they are congruent their difference `d` is 0 or `±p`, and then
    /// `d·(d² − p²)` has no inverse in any field. This also refuses the other differences that the
    /// circuit's own field cannot tell from those three, which honest numbers never have.
    pub(super) fn enforce_distinct<F: PrimeField>(
        &self,
        b: &mut Builder<F>,
        left: &Number<F>,
        right: &Number<F>,
    ) {
        let base = Value::power_of_two(self.layout.limb_bits());
        let limbs = (left - right).limbs().into_iter().rev();
        let difference = limbs.fold(Lc::zero(), |sum, limb| sum * base + limb);
        let prime = Value::Field(F::from(self.numbers.prime.clone()));
        let square = b.product("squared gap", Size::Full, &difference, &difference);
        let cubic = b.product("cubed gap", Size::Full, difference, square - prime * prime);
        b.enforce_nonzero("operands differ", cubic);
    }
}

pub(super) fn coordinates<C: curve::Curve>(point: Affine<C>) -> Xy {
    [point.x().into(), point.y().into()]
}

/// The representative in `0..modulus`.
pub(super) fn reduced(value: BigInt, modulus: &BigUint) -> BigUint {
    residue(&value, &modulus.clone().into()).into_parts().1
}

/// The inverse, or zero if there is none.
pub(super) fn inverse(value: BigInt, modulus: &BigUint) -> BigInt {
    reduced(value, modulus).modinv(modulus).unwrap_or_default().into()
}

/// An expression as an element of the field `E`, for a hint.
pub(super) fn element<E: PrimeField, F: PrimeField>(
    values: &Values<F>,
    expression: impl Into<Expression<F>>,
) -> E {
    Value::from_bigint(&expression.into().value(values)).to_field()
}
