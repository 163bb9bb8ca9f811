mod unblind;

use ark_ff::PrimeField;
use num_bigint::BigUint;
use p256::elliptic_curve::sec1::ToSec1Point;

/// The scalars of BLS12-381.
type F = ark_bls12_381::Fr;

fn little_endian(number: &BigUint) -> [u8; 32] {
    let bytes = number.to_bytes_le();
    std::array::from_fn(|position| bytes.get(position).copied().unwrap_or(0))
}

fn big_endian(number: &BigUint) -> [u8; 32] {
    let mut bytes = little_endian(number);
    bytes.reverse();
    bytes
}

fn modulus<E: PrimeField>() -> BigUint {
    E::MODULUS.into()
}

fn coordinates(point: p256::ProjectivePoint) -> [[u8; 32]; 2] {
    let encoded = point.to_affine().to_sec1_point(false);
    [encoded.x(), encoded.y()].map(|coordinate| (*coordinate.unwrap()).into())
}
