//! Multiples of a constant point, from constant tables.
//!
//! Each table is read once, so a multiplexer is cheaper than the lookup argument: both pay a row
//! an entry, and the multiplexer pays nothing for a column.

use ark_ff::{Field, PrimeField};
use heirloom_curves::{Affine, Point as Projective};
use heirloom_lookups::{Costs, RangeClass, plan_range_checks};
use heirloom_r1cs::{Bit, Builder};

use super::addition::{Step, chain_sum, extend_chain, negated_chain};
use super::field::Foreign;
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
pub(super) fn subtract_multiple<C: Foreign, F: PrimeField>(
    b: &mut Builder<F>,
    costs: &Costs,
    start: &Point<F>,
    scalar: &[Bit<F>],
    base: Affine<C>,
) -> LazyPoint<F> {
    b.scope("fixed base", |b| {
        let width = window::<C>(scalar.len(), costs);
        let windows = (scalar.len() - 1) / width;
        let (signed, last) = scalar.split_at(windows * width);
        let entries = tables(base, width, windows, last.len());
        if entries.iter().any(Affine::is_infinity) {
            b.fail("a table holds the identity");
        }
        let table = |window: usize| &entries[window << (width - 1)..];

        let step = Step::<C, F, 4>::new(b, "add", extend_chain);
        let negated: Vec<Bit<F>> = signed[..width].iter().map(|&bit| !bit).collect();
        let mut chain = negated_chain::<C, F>(&signed_entry(b, &negated, table(0)));
        for (window, digit) in signed.chunks(width).enumerate().skip(1) {
            let entry = signed_entry(b, digit, table(window));
            chain = step.call(b, &chain, &entry);
        }
        chain = step.call(b, &chain, start);
        let (index, table) = (Multiplexer::new(b, last), &table(windows)[..1 << last.len()]);
        let entry = Point { x: read(&index, table, |p| p.x()), y: read(&index, table, |p| p.y()) };
        chain_sum(&step.call(b, &chain, &entry))
    })
}

/// The width at which tables and additions together cost least.
pub(super) fn window<C: Foreign>(bits: usize, costs: &Costs) -> usize {
    // An addition checks a slope, an `x`, and two quotients and two carries of just over a limb.
    // Its three products take a row a coefficient.
    let (limb, checked, rows) = (C::LAYOUT.limb_bits(), 2 * C::LIMBS + 5, 3 * (2 * C::LIMBS - 1));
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

/// The odd multiples for each signed window and then the last table, end to end.
fn tables<C: Foreign>(
    base: Affine<C>,
    width: usize,
    windows: usize,
    last: usize,
) -> Vec<Affine<C>> {
    let half = base * -C::Exponent::from(2u8).inverse().unwrap_or_default();
    let (mut entries, mut unit) = (Vec::new(), half);
    let mut extend = |first: Projective<C>, step: Projective<C>, bits: usize| {
        let table = std::iter::successors(Some(first), |entry| Some(*entry + step));
        entries.extend(table.take(1 << bits));
    };
    for _ in 0..windows {
        extend(unit, unit.double(), width - 1);
        unit = (0..width).fold(unit, |unit, _| unit.double());
    }
    extend(unit - half, unit.double(), last);
    Projective::normalize(&entries)
}

/// `Σ (2·digit[j] − 1)·2^j` times the table's first entry. The top bit is the sign, and
/// complementing all the bits negates the sum.
fn signed_entry<C: Foreign, F: PrimeField>(
    b: &mut Builder<F>,
    digit: &[Bit<F>],
    table: &[Affine<C>],
) -> Point<F> {
    let (low, negative) = (&digit[..digit.len() - 1], !digit[digit.len() - 1]);
    let magnitude: Vec<Bit<F>> = low.iter().map(|&bit| xor(b, bit, negative)).collect();
    let (index, table) = (Multiplexer::new(b, &magnitude), &table[..1 << low.len()]);
    let (y, minus_y) = (read(&index, table, |p| p.y()), read(&index, table, |p| -p.y()));
    Point {
        x: read(&index, table, |p| p.x()),
        y: Number::select(b, "sign", negative, &minus_y, &y),
    }
}

/// One coordinate of an entry. Its limbs are those of a constant, so it is short.
fn read<C: Foreign, F: PrimeField>(
    index: &Multiplexer<F>,
    table: &[Affine<C>],
    coordinate: fn(&Affine<C>) -> C::F,
) -> Number<F> {
    let rows: Vec<Vec<F>> = table.iter().map(|entry| C::limbs(coordinate(entry))).collect();
    let limbs = (0..C::LIMBS).map(|limb| index.select(rows.iter().map(|row| row[limb])));
    Number::pinned(C::LAYOUT, limbs.collect(), C::BITS)
}
