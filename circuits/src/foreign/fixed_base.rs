//! Multiples of a constant point, from constant tables.
//!
//! Each table is read once, so a multiplexer is cheaper than the lookup argument: both pay a row
//! an entry, and the multiplexer pays nothing for a column.

use ark_ff::PrimeField;
use heirloom_lookups::{Costs, RangeClass, plan_range_checks};
use heirloom_r1cs::{Bit, Builder};
use num_bigint::BigUint;

use super::addition::{Step, chain_sum, extend_chain, negated_chain};
use super::field::{Curve, Xy};
use super::point::{LazyPoint, Point};
use crate::bigint::Number;
use crate::curve::{Multiplexer, xor};

/// Returns `start − scalar·base`, and proves that it is not the identity. The scalar is any bits,
/// as many as the order has; `base` must have the generator's order, and `start` be on the curve.
///
/// Let `H = −base/2`. In all windows but the last, which hold `N` bits `k`, a bit stands for the
/// digit `±1`. They sum to `(2k + 1 − 2^N)·H`, no window is zero, and a table needs its positive
/// half only. Then `start` is added, and then the last window, whose table also holds
/// `(2^N − 1)·H`.
///
/// No scalar makes one of the first additions exceptional: the windows below bit `i` sum to `m·H`
/// for an odd `m`, and the next adds an even multiple `m′·H`, so `m ± m′` is odd, and in magnitude
/// below `2^N`, which is below the order. The last two are exceptional only if the result is the
/// identity or a multiple of `base` that the scalar determines.
pub(super) fn subtract_multiple<F: PrimeField>(
    b: &mut Builder<F>,
    curve: Curve,
    costs: &Costs,
    start: &Point<F>,
    scalar: &[Bit<F>],
    base: &Xy,
) -> LazyPoint<F> {
    b.scope("fixed base", |b| {
        let width = window(curve, scalar.len(), costs);
        let windows = (scalar.len() - 1) / width;
        let (signed, last) = scalar.split_at(windows * width);
        let Some(tables) = tables(curve, base, width, windows, last.len()) else {
            b.fail("a table holds the identity");
            return start.lazy();
        };

        let step = Step::<F, 4>::new(b, curve, "add", extend_chain);
        let negated: Vec<Bit<F>> = signed[..width].iter().map(|&bit| !bit).collect();
        let mut chain = negated_chain(curve, &signed_entry(b, curve, &negated, &tables[0]));
        for (digit, table) in signed.chunks(width).zip(&tables).skip(1) {
            let entry = signed_entry(b, curve, digit, table);
            chain = step.call(b, &chain, &entry);
        }
        chain = step.call(b, &chain, start);
        let index = Multiplexer::new(b, last);
        let [x, y] = [0, 1].map(|axis| read(curve, &index, &tables[windows], axis));
        let entry = Point { x, y };
        chain_sum(&step.call(b, &chain, &entry))
    })
}

/// The width at which tables and additions together cost least.
pub(super) fn window(curve: Curve, bits: usize, costs: &Costs) -> usize {
    // An addition checks a slope, an `x`, and two quotients and two carries of just over a limb.
    // Its three products take a row a coefficient.
    let (limb, checked, rows) =
        (curve.layout.limb_bits(), 2 * curve.limb_count() + 5, 3 * (2 * curve.limb_count() - 1));
    let price = |width: &usize| {
        let windows = (bits - 1) / width;
        let entries = (windows << (width - 1)) + (1 << (bits - windows * width));
        let limbs = RangeClass::new(limb..=limb, windows * checked);
        plan_range_checks(limbs.as_slice(), &[], costs).cost()
            + (windows * rows) as u128 * u128::from(costs.row + costs.full)
            + entries as u128 * u128::from(costs.integer_row + costs.bit)
    };
    (4..=10).min_by_key(price).unwrap_or(4)
}

/// The odd multiples for each signed window, and then the last table.
fn tables(
    curve: Curve,
    base: &Xy,
    width: usize,
    windows: usize,
    last: usize,
) -> Option<Vec<Vec<Xy>>> {
    let (group, power) = (&curve.numbers, |bits: usize| BigUint::from(1u8) << bits);
    let half = group.sum_vartime(&[(&(&group.order >> 1), base)])?;
    let (mut tables, mut unit) = (Vec::new(), half.clone());
    for _ in 0..windows {
        let step = group.sum_vartime(&[(&power(1), &unit)])?;
        tables.push(group.progression_vartime(&unit, &step, 1 << (width - 1))?);
        unit = group.sum_vartime(&[(&power(width), &unit)])?;
    }
    let first = group.sum_vartime(&[(&power(0), &unit), (&power(0), &group.negate(&half))])?;
    let step = group.sum_vartime(&[(&power(1), &unit)])?;
    tables.push(group.progression_vartime(&first, &step, 1 << last)?);
    Some(tables)
}

/// `Σ (2·digit[j] − 1)·2^j` times the table's first entry. The top bit is the sign, and
/// complementing all the bits negates the sum.
fn signed_entry<F: PrimeField>(
    b: &mut Builder<F>,
    curve: Curve,
    digit: &[Bit<F>],
    table: &[Xy],
) -> Point<F> {
    let (low, negative) = (&digit[..digit.len() - 1], !digit[digit.len() - 1]);
    let magnitude: Vec<Bit<F>> = low.iter().map(|&bit| xor(b, bit, negative)).collect();
    let index = Multiplexer::new(b, &magnitude);
    let negated = Vec::from_iter(table.iter().map(|entry| curve.numbers.negate(entry)));
    let [y, minus_y] = [table, &negated].map(|table| read(curve, &index, table, 1));
    Point { x: read(curve, &index, table, 0), y: Number::select(b, "sign", negative, &minus_y, &y) }
}

/// One coordinate of an entry. Its limbs are those of a constant, so it is short.
fn read<F: PrimeField>(
    curve: Curve,
    index: &Multiplexer<F>,
    table: &[Xy],
    axis: usize,
) -> Number<F> {
    let rows: Vec<Vec<F>> = table.iter().map(|entry| curve.limbs(&entry[axis])).collect();
    let limbs = (0..curve.limb_count()).map(|limb| index.select(rows.iter().map(|row| row[limb])));
    Number::pinned(curve.layout, limbs.collect(), curve.bits())
}
