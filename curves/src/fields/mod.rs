//! The prime fields under and over the groups.
//!
//! Each is an ordinary arkworks field whose arithmetic is replaced by faster routines.
//! `FftField::GENERATOR` is a quadratic non-residue, which is all that square roots need.

pub(crate) mod chains;
mod inverse;
pub(crate) mod portable;
#[cfg(any(test, target_pointer_width = "32"))]
pub(crate) mod radix29;
pub(crate) mod radix51;
pub(crate) mod vartime;

use ark_ff::{BigInt, Fp256, MontBackend, MontConfig, MontFp};
#[cfg(not(all(target_arch = "x86_64", target_pointer_width = "64")))]
use portable as native;

#[cfg(target_pointer_width = "32")]
use self::radix29::mul;
#[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
use crate::x86_64 as native;

pub(crate) type Limbs = [u64; 4];

#[cfg(not(target_pointer_width = "32"))]
#[inline(always)]
fn mul<C: MontConfig<4>>(a: &Limbs, b: &Limbs) -> Limbs {
    native::mul(a, b, &C::MODULUS.0, C::INV)
}

#[inline(always)]
fn square<C: MontConfig<4>>(a: &Limbs) -> Limbs {
    if cfg!(target_pointer_width = "32") {
        mul::<C>(a, a)
    } else {
        native::square(a, &C::MODULUS.0, C::INV)
    }
}

/// Declares a field from its modulus, a quadratic non-residue `g`, and `g` raised to the odd part
/// of `p − 1`.
macro_rules! field {
    ($(#[$doc:meta])* $name:ident, $config:ident, $modulus:literal, $generator:literal, $root:literal) => {
        $(#[$doc])*
        pub type $name = Fp256<MontBackend<$config, 4>>;

        #[doc = concat!("The parameters of [`", stringify!($name), "`].")]
        #[derive(Debug)]
        pub struct $config;

        impl MontConfig<4> for $config {
            const MODULUS: BigInt<4> = ark_ff::BigInt!($modulus);
            const GENERATOR: $name = MontFp!($generator);
            const TWO_ADIC_ROOT_OF_UNITY: $name = MontFp!($root);

            #[inline(always)]
            fn add_assign(a: &mut $name, b: &$name) {
                a.0.0 = native::add(&a.0.0, &b.0.0, &Self::MODULUS.0);
            }

            #[inline(always)]
            fn sub_assign(a: &mut $name, b: &$name) {
                a.0.0 = native::sub(&a.0.0, &b.0.0, &Self::MODULUS.0);
            }

            #[inline(always)]
            fn double_in_place(a: &mut $name) {
                a.0.0 = native::add(&a.0.0, &a.0.0, &Self::MODULUS.0);
            }

            #[inline(always)]
            fn neg_in_place(a: &mut $name) {
                a.0.0 = native::sub(&[0; 4], &a.0.0, &Self::MODULUS.0);
            }

            #[inline(always)]
            fn mul_assign(a: &mut $name, b: &$name) {
                a.0.0 = mul::<Self>(&a.0.0, &b.0.0);
            }

            #[inline(always)]
            fn square_in_place(a: &mut $name) {
                a.0.0 = square::<Self>(&a.0.0);
            }

            fn inverse(a: &$name) -> Option<$name> {
                // In Montgomery form the operand is aR and its inverse R/a = R²/(aR).
                let limbs = inverse::divide_vartime(&Self::R2.0, &a.0.0, &Self::MODULUS.0, Self::INV)?;
                Some($name::new_unchecked(BigInt(limbs)))
            }

            #[inline]
            fn sum_of_products<const M: usize>(a: &[$name; M], b: &[$name; M]) -> $name {
                a.iter().zip(b).map(|(a, b)| *a * b).sum()
            }
        }
    };
}

field!(
    /// P-256's coordinates, which are also T-256's scalars.
    P256Base,
    P256BaseConfig,
    "0xffffffff00000001000000000000000000000000ffffffffffffffffffffffff",
    "6",
    "-1"
);

field!(
    /// P-256's scalars.
    P256Scalar,
    P256ScalarConfig,
    "0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",
    "7",
    "0xffc97f062a770992ba807ace842a3dfc1546cad004378daf0592d7fbb41e6602"
);

field!(
    /// T-256's coordinates.
    T256Base,
    T256BaseConfig,
    "0xffffffff0000000100000000000000017e72b42b30e7317793135661b1c4b117",
    "6",
    "-1"
);

field!(
    /// The integers modulo 2^255 − 19: Ed25519's coordinates, which are also T-25519's scalars.
    Ed25519Base,
    Ed25519BaseConfig,
    "0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed",
    "2",
    "0x2b8324804fc1df0b2b4d00993dfbd7a72f431806ad2fe478c4ee1b274a0ea0b0"
);

field!(
    /// The scalars of Ed25519 and of Ristretto.
    Ed25519Scalar,
    Ed25519ScalarConfig,
    "0x1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed",
    "2",
    "0x094a7310e07981e77d3d6d60abc1c27a0ef0565342ce83febe8775dfebbe07d4"
);

field!(
    /// T-25519's coordinates.
    T25519Base,
    T25519BaseConfig,
    "0xfffffffffffffffffffffffffffffffeacafc103cd968a2520cd9255fd615923",
    "3",
    "-1"
);
