//! Integers held as bits, least significant first: a scalar may exceed the circuit's field.

use ark_ff::PrimeField;
use heirloom_r1cs::{Bit, Builder, Inputs, Lc, Size, Value};
use num_bigint::{BigInt, BigUint};

pub(super) const LIMB: usize = 88;
/// A column may have `2^COLUMN_LOG − 1` products on each side.
const COLUMN_LOG: usize = 3;
/// Bits of a signed carry.
pub(super) const CARRY: usize = LIMB + COLUMN_LOG + 1;

/// Gives input bits the value of a little-endian number, dropping what does not fit.
pub(crate) fn assign_bits<F: PrimeField>(inputs: &mut Inputs<'_, F>, bits: &[Bit<F>], le: &[u8]) {
    for (position, &bit) in bits.iter().enumerate() {
        let byte = le.get(position / 8).copied().unwrap_or(0);
        inputs.set_bit(bit, byte >> (position % 8) & 1 == 1);
    }
}

/// Proves `bits < bound` if `active` is set, for `0 < bound ≤ 2^bits.len()`. About a row for each
/// set bit of `bound − 1`.
///
/// A larger number, read from the top, first has a one where `bound − 1` has a zero, after having
/// all of its ones so far.
pub(crate) fn enforce_below<F: PrimeField>(
    b: &mut Builder<F>,
    name: &'static str,
    active: Bit<F>,
    bits: &[Bit<F>],
    bound: &BigUint,
) {
    let largest = bound - 1u8;
    let mut level = active;
    let mut excess = Lc::zero();
    for (position, &bit) in bits.iter().enumerate().rev() {
        if largest.bit(position as u64) {
            if largest.trailing_ones() <= position as u64 {
                level = b.and("level with the bound", level, bit);
            }
            continue;
        }
        excess += bit;
        if position == 0 || largest.bit(position as u64 - 1) {
            b.enforce(name, std::mem::take(&mut excess), level, 0);
        }
    }
}

/// Proves that `Σ left·right` is a multiple of `modulus`, over the integers. One full-width value
/// for each pair of limbs that are not constant.
///
/// Both sides of `Σ left·right = quotient·modulus` are summed in columns of limb products. A column
/// stays below `2^(2·LIMB + COLUMN_LOG)` on each side and a shifted carry no higher, so a row cannot
/// wrap around the field, and the last carry is zero.
pub(crate) fn enforce_multiple<F: PrimeField>(
    b: &mut Builder<F>,
    products: &[[&[Bit<F>]; 2]],
    modulus: &BigUint,
) {
    b.scope("congruence", |b| {
        let quotient = quotient_bits(b, products, modulus);
        let modulus = constant_bits(modulus);
        let added = columns(b, products);
        let taken = columns(b, &[[&quotient, &modulus]]);
        let crowded = added.iter().chain(&taken).any(|column| column.len() >= 1 << COLUMN_LOG);
        if crowded || LIMB + CARRY + 2 >= F::MODULUS_BIT_SIZE as usize {
            b.fail("a column of limb products is too large");
        }
        let count = added.len().max(taken.len());
        let mut carry = Lc::zero();
        for column in 0..count {
            let sum = |side: &[Vec<Lc<F>>]| side.get(column).into_iter().flatten().sum::<Lc<F>>();
            let total = sum(&added) - sum(&taken) + carry;
            carry = if column + 1 < count { carry_of(b, total.clone()) } else { Lc::zero() };
            b.enforce_equal("column", total, &carry * Value::power_of_two(LIMB));
        }
    });
}

/// The bits of a constant.
pub(crate) fn constant_bits<F: PrimeField>(value: &BigUint) -> Vec<Bit<F>> {
    (0..value.bits()).map(|position| Bit::constant(value.bit(position))).collect()
}

fn quotient_bits<F: PrimeField>(
    b: &mut Builder<F>,
    products: &[[&[Bit<F>]; 2]],
    modulus: &BigUint,
) -> Vec<Bit<F>> {
    let largest = |bits: &[Bit<F>]| (BigUint::from(1u8) << bits.len()) - 1u8;
    let bound: BigUint = products.iter().map(|[left, right]| largest(left) * largest(right)).sum();
    let quotient = b.bits("quotient", (bound / modulus).bits() as usize);
    let products: Vec<_> = products.iter().map(|pair| pair.map(<[_]>::to_vec)).collect();
    let (targets, modulus) = (quotient.clone(), modulus.clone());
    b.hint(move |frame| {
        let terms = products.iter().map(|[left, right]| frame.biguint(left) * frame.biguint(right));
        let value = terms.sum::<BigUint>() / &modulus;
        frame.set_biguint(&targets, &value);
    });
    quotient
}

/// The limb products of each weight.
fn columns<F: PrimeField>(b: &mut Builder<F>, products: &[[&[Bit<F>]; 2]]) -> Vec<Vec<Lc<F>>> {
    let mut columns = Vec::<Vec<Lc<F>>>::new();
    for pair in products {
        let [left, right] = pair.map(|bits| Vec::from_iter(bits.chunks(LIMB).map(Lc::from_bits)));
        for (i, left) in left.iter().enumerate() {
            for (j, right) in right.iter().enumerate() {
                columns.resize(columns.len().max(i + j + 1), Vec::new());
                columns[i + j].push(match right.as_constant() {
                    Some(constant) => left * constant,
                    None => b.product("limb product", Size::Full, left, right).into(),
                });
            }
        }
    }
    columns
}

/// `total / 2^LIMB`, confined to `CARRY` signed bits.
fn carry_of<F: PrimeField>(b: &mut Builder<F>, total: Lc<F>) -> Lc<F> {
    let bits = b.bits("carry", CARRY);
    let carry = Lc::from_bits(&bits) - Value::power_of_two(CARRY - 1);
    b.hint(move |frame| {
        let biased = (frame.eval(&total).to_bigint() >> LIMB) + (BigInt::from(1) << (CARRY - 1));
        frame.set_biguint(&bits, biased.magnitude());
    });
    carry
}
