//! Figure 8: the same number of rows, with witnesses of narrower and wider values.

use ark_ff::PrimeField;
use heirloom_curves::T256;
use heirloom_lookups::Costs;
use heirloom_mirage::Variant;
use heirloom_r1cs::{Builder, Size, Value};
use num_bigint::BigUint;

use crate::chart::Series;
use crate::measure::{Measured, Part, on_dorian, on_pairings};
use crate::parts::direct;

/// The bits in a value. Both provers change their method at several widths up to 64.
const WIDTHS: [usize; 8] = [1, 8, 16, 32, 60, 128, 192, 253];

/// A little under a power of two, which leaves room for Mirage's own rows.
pub(crate) fn rows(is_quick: bool) -> usize {
    if is_quick { 250 } else { 16_000 }
}

pub(crate) fn figure_8(is_quick: bool) -> [Series; 2] {
    let rows = rows(is_quick);
    [
        series("Mirage", rows, |part| on_pairings(Variant::Mirage, || part)),
        series("Dorian", rows, |part| on_dorian::<T256>(|| part)),
    ]
}

fn series<F: PrimeField>(
    name: &'static str,
    rows: usize,
    measure: fn(Part<F>) -> Measured,
) -> Series {
    let point = |bits| {
        eprintln!("density on {name}, {bits} bits");
        let values = random_values(rows, bits);
        (density::<F>(&values), measure(circuit(values, bits)).prove.as_secs_f64() * 1e3)
    };
    Series { name, points: WIDTHS.map(point).into() }
}

fn random_values(count: usize, bits: usize) -> Vec<BigUint> {
    let mut bytes = vec![0; 32 * count];
    getrandom::fill(&mut bytes).unwrap();
    bytes.chunks(32).map(|bytes| BigUint::from_bytes_le(bytes) >> (256 - bits)).collect()
}

fn density<F: PrimeField>(values: &[BigUint]) -> f64 {
    let log = |value: BigUint| value.to_string().parse::<f64>().unwrap().ln();
    let total: f64 = values.iter().map(|value| log(value + 1u8)).sum();
    total / values.len() as f64 / log(F::MODULUS.into())
}

/// Rows that hold for any values, so that no product widens the witness. They say `z·1 = z` and
/// `1·z = z` in turn, which loads all three matrices.
fn circuit<F: PrimeField>(values: Vec<BigUint>, bits: usize) -> Part<F> {
    let (mut b, mut witness) = (Builder::new(), Vec::new());
    for (row, value) in values.into_iter().enumerate() {
        let z = b.secret("value", if bits == 1 { Size::Bit } else { Size::of_bits(bits) });
        if row % 2 == 0 {
            b.enforce("left", z, 1, z)
        } else {
            b.enforce("right", 1, z, z)
        }
        witness.push((z, Value::from_bigint(&value.into())));
    }
    direct(b, &Costs::BITS_ONLY, Vec::new(), move |inputs| {
        witness.iter().for_each(|&(z, value)| inputs.set(z, value));
    })
}
