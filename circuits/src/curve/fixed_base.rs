//! Multiples of a constant point, from constant tables.

use ark_ff::PrimeField;
use heirloom_curves::{Affine, Point as Projective};
use heirloom_r1cs::{Bit, Builder};

use super::point::Distinct;
use super::{Curve, Multiplexer, Point};

/// A wider window would save few full-width values, and nearly double the tables and the rows.
const WINDOW: usize = 4;

/// [`base_multiple`] of the curve's generator.
pub(crate) fn generator_multiple<C: Curve>(
    b: &mut Builder<C::F>,
    scalar: &[Bit<C::F>],
    offset: Projective<C>,
) -> Point<C> {
    base_multiple(b, C::BASE_POINT, scalar, offset)
}

/// Returns `scalar·G + offset`, for a base `G` of the generator's order and any bits, least
/// significant first. Three full-width values a window.
///
/// Digit `d` of window `i` selects `(d + 2)·16^i·G`, so a zero digit is ordinary. The last table
/// takes those twos back and adds `offset`.
///
/// Whatever the digits, the windows before `i` sum to `m·G` with `0 < m < 2·16^i`, and window `i`
/// adds `m′·G` with `2·16^i ≤ m′ ≤ 17·16^i`. So `m′ ± m` lies strictly between 0 and `2^(4i + 5)`,
/// and the operands have different `x` as long as that power is below the order. From there on,
/// and for the last table, a constraint says so.
pub(super) fn base_multiple<C: Curve>(
    b: &mut Builder<C::F>,
    base: Affine<C>,
    scalar: &[Bit<C::F>],
    offset: Projective<C>,
) -> Point<C> {
    b.scope("fixed base", |b| {
        let windows = scalar.len().div_ceil(WINDOW);
        let tables = tables(base, windows, offset);
        if tables.iter().any(Affine::is_infinity) {
            b.fail("the offset puts the identity in a table");
        }
        let table = |window: usize| &tables[window << WINDOW..][..1 << WINDOW];
        let mut sum = select(b, &scalar[..WINDOW], table(0));
        for (window, digit) in scalar.chunks(WINDOW).enumerate().skip(1) {
            let below_order = WINDOW * (window + 1) + 1 < C::Exponent::MODULUS_BIT_SIZE as usize;
            let argued = below_order && window + 1 < windows;
            let entry = select(b, digit, table(window));
            sum =
                sum.add_with(b, &entry, if argued { Distinct::Argued } else { Distinct::Enforced });
        }
        sum
    })
}

/// Every window's table, end to end, normalised with one inversion.
fn tables<C: Curve>(base: Affine<C>, windows: usize, offset: Projective<C>) -> Vec<Affine<C>> {
    let mut entries = Vec::with_capacity(windows << WINDOW);
    let (mut unit, mut correction) = (Projective::from(base), offset);
    for window in 0..windows {
        let first = if window + 1 < windows { unit.double() } else { correction };
        correction -= first;
        let table = std::iter::successors(Some(first), |entry| Some(*entry + unit));
        entries.extend(table.take(1 << WINDOW));
        for _ in 0..WINDOW {
            unit = unit.double();
        }
    }
    Projective::normalize(&entries)
}

/// `table[digit]`. No full-width value.
fn select<C: Curve>(b: &mut Builder<C::F>, digit: &[Bit<C::F>], table: &[Affine<C>]) -> Point<C> {
    let multiplexer = Multiplexer::new(b, digit);
    let x = multiplexer.select(table.iter().map(|entry| entry.x()));
    Point::trusted(x, multiplexer.select(table.iter().map(|entry| entry.y())))
}
