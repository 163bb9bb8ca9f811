//! Turns range checks into bits and lookups.
//!
//! A value is `Σ 2^offset · piece`. Each piece is below `2^width`, and the widths add up to less
//! than the modulus has bits, so the sum cannot wrap and the value is below `2^Σ width`.

use std::collections::BTreeMap;

use ark_ff::{BigInteger, PrimeField};
use heirloom_r1cs::{Builder, Lc, Size, Value, Var};

use crate::queue::{Lookup, RangeCheck};
use crate::table::spread;
use crate::{Costs, Piece, RangeClass, Sizing, Table, plan_range_checks};

/// Plans `ranges` beside the tables that `lookups` opens, and adds their lookups to it.
pub(crate) fn settle<F: PrimeField>(
    b: &mut Builder<F>,
    ranges: Vec<RangeCheck<F>>,
    lookups: &mut Vec<Lookup<F>>,
    costs: &Costs,
) -> Sizing {
    let mut counts = BTreeMap::<(usize, usize), usize>::new();
    for range in &ranges {
        *counts.entry(range.bits.clone().into_inner()).or_default() += b.instances(range.site);
    }
    let class = |((least, most), count)| RangeClass::new(least..=most, count);
    let classes: Vec<RangeClass> = counts.into_iter().filter_map(class).collect();
    let open: Vec<Piece> = lookups.iter().filter_map(|lookup| lookup.table.piece()).collect();
    let sizing = plan_range_checks(&classes, &open, costs);

    for RangeCheck { site, value, bits } in ranges {
        b.at(site, |b| match sizing.classes().iter().find(|(class, _)| class.bits() == bits) {
            Some((_, pieces)) => decompose(b, value, pieces, lookups),
            None => b.fail(format!("{bits:?} bits are too many to plan")),
        });
    }
    sizing
}

fn decompose<F: PrimeField>(
    b: &mut Builder<F>,
    value: Lc<F>,
    pieces: &[Piece],
    lookups: &mut Vec<Lookup<F>>,
) {
    let Some((&lowest, higher)) = pieces.split_first().filter(|(first, _)| **first != Piece::Bit)
    else {
        b.to_bits("bits", value, pieces.len());
        return;
    };

    let mut remainder = value.clone();
    let mut offset = lowest.bits();
    let mut weight = Value::power_of_two(offset);
    let mut parts = Vec::with_capacity(higher.len());
    for &piece in higher {
        let size = if piece == Piece::Bit { Size::Bit } else { Size::of_bits(piece.bits()) };
        let part = b.witness("piece", size);
        remainder.push(part, -weight);
        parts.push((part, offset, piece.bits()));
        offset += piece.bits();
        weight = weight * Value::power_of_two(piece.bits());
    }
    let targets: Vec<(Var<F>, usize, usize)> = parts.clone();
    b.hint(move |frame| {
        let digits = match frame.eval(&value) {
            Value::Int(int) if int >= 0 => F::BigInt::from(int as u64),
            wide => wide.to_field().into_bigint(),
        };
        for &(part, offset, width) in &targets {
            frame.set(part, window(&digits, offset, width));
        }
    });

    prove_piece(b, lowest, remainder, lookups);
    for (&piece, (part, ..)) in higher.iter().zip(parts) {
        prove_piece(b, piece, part.into(), lookups);
    }
}

fn prove_piece<F: PrimeField>(
    b: &mut Builder<F>,
    piece: Piece,
    value: Lc<F>,
    lookups: &mut Vec<Lookup<F>>,
) {
    let (table, tuple) = match piece {
        Piece::Bit => return b.enforce("bit", &value, &value, &value),
        Piece::Range(bits) => (Table::range(bits), vec![value]),
        Piece::DenseSparse(bits) => {
            let sparse = b.witness("sparse piece", Size::of_bits(2 * bits));
            let dense = value.clone();
            b.hint(move |frame| {
                frame.set(sparse, spread(frame.eval(&dense).to_int().unwrap_or(0)));
            });
            (Table::dense_sparse(bits), vec![value, sparse.into()])
        }
    };
    lookups.push(Lookup { site: b.site(), table, tuple });
}

/// `width` bits of `digits`, from `offset` up.
fn window(digits: &impl BigInteger, offset: usize, width: usize) -> i64 {
    let digit = |position| u128::from(digits.as_ref().get(position).copied().unwrap_or(0));
    let pair = digit(offset / 64) | digit(offset / 64 + 1) << 64;
    (pair >> (offset % 64) & ((1 << width) - 1)) as i64
}
