use heirloom_r1cs::{Builder, Circuit, Size, Value, Var};

use super::{F, broken, broken_by_cheat, inputs};
use crate::{Costs, Lookups, Piece, Plan, Table, finish};

/// One secret, checked in each of `calls` instances of a template.
fn checked(
    bits: usize,
    calls: usize,
    open: Option<Table<F>>,
    costs: &Costs,
) -> (Circuit<F>, Plan, Var<F>) {
    let mut b = Builder::<F>::new();
    if let Some(table) = open {
        b.lookup("hash", &table, &vec![0.into(); table.columns().unwrap()]);
    }
    let template = b.template("step", |b| {
        let x = b.input("x", Size::Full);
        b.range_check("check", x, bits);
    });
    let x = b.secret("x", Size::Full);
    (0..calls).for_each(|_| drop(b.call(template, &[x.into()])));
    let (circuit, plan) = finish(b, costs).unwrap();
    (circuit, plan, x)
}

#[test]
fn a_range_check_passes_exactly_its_range_under_every_plan() {
    let settings = [
        (1, None, Costs::ROWS),
        (20, None, Costs::ROWS),
        (1, Some(Table::range(5)), Costs::ROWS),
        (1, Some(Table::dense_sparse(7)), Costs::ROWS),
        (2, None, Costs::DORIAN),
        (20, None, Costs::BITS_ONLY),
    ];
    for (calls, open, costs) in settings {
        for bits in [0, 1, 7, 16, 62, 63, 64, 65, 130, 255] {
            let (circuit, _, x) = checked(bits, calls, open.clone(), &costs);
            let (limit, one) = (Value::power_of_two(bits), Value::Int(1));
            for value in [0.into(), limit - one] {
                assert!(broken(&circuit, inputs(&circuit, &[(x, value)])).is_empty(), "{bits}");
            }
            for value in [limit, -one] {
                let failures = circuit.failures(inputs(&circuit, &[(x, value)])).unwrap();
                assert!(failures.iter().any(|failure| failure.is_in("step/check")), "{bits}");
            }
        }
    }
}

#[test]
fn n_pieces_cost_n_rows_and_bits_one_more() {
    let (circuit, plan, _) = checked(33, 1, Some(Table::range(8)), &Costs::ROWS);
    let lines = "table range 8: 256 entries, 5 lookups\n\
                 1 range checks of 33 bits: 4 × range 8 + 1 × bit\n";
    assert_eq!(plan.to_string(), lines);
    assert_eq!(circuit.cost().of("check").rows, 5);
    assert_eq!(checked(33, 1, None, &Costs::BITS_ONLY).0.cost().of("check").rows, 34);
}

#[test]
fn an_open_dense_sparse_table_serves_at_two_rows_a_piece() {
    let (circuit, plan, _) = checked(22, 1, Some(Table::dense_sparse(11)), &Costs::ROWS);
    assert_eq!(plan.sizing.classes()[0].1, [Piece::DenseSparse(11); 2]);
    assert_eq!(circuit.cost().of("check").rows, 4);
}

#[test]
fn the_plan_counts_instances_and_predicts_the_rows() {
    let (circuit, plan, _) = checked(32, 500, None, &Costs::ROWS);
    assert_eq!(plan.sizing.classes()[0].1, [Piece::Range(8); 4]);
    assert_eq!(circuit.rows() as u128, plan.sizing.cost() + 500 + 1);
}

#[test]
fn bits_need_no_challenge() {
    for costs in [Costs::BITS_ONLY, Costs::DORIAN] {
        assert_eq!(checked(32, 500, None, &costs).0.challenges(), 0);
    }
}

#[test]
fn forged_pieces_do_not_carry_a_value_out_of_range() {
    let (circuit, _, x) = checked(17, 1, Some(Table::range(8)), &Costs::ROWS);
    let [byte, bit] = circuit.wires("piece")[..] else { panic!("two pieces are variables") };
    let too_large = || inputs(&circuit, &[(x, Value::Int(1 << 17))]);

    let in_lowest = broken_by_cheat(&circuit, too_large(), "check/range 8");
    assert_eq!(in_lowest, ["tables/range 8/sum"]);

    let mut in_bit = too_large();
    in_bit.forge(bit, |_| F::from(2));
    assert_eq!(broken(&circuit, in_bit), ["step/check/bit"]);

    let mut in_byte = too_large();
    in_byte.forge(byte, |_| F::from(512));
    in_byte.forge(circuit.wires("check/range 8/inverse")[1], |spoiled| spoiled / F::from(2));
    assert_eq!(broken(&circuit, in_byte), ["tables/range 8/sum"]);
}

#[test]
fn a_forged_sparse_piece_is_caught() {
    let (circuit, _, x) = checked(11, 1, Some(Table::dense_sparse(11)), &Costs::ROWS);
    let mut cheat = inputs(&circuit, &[(x, 3.into())]);
    cheat.forge(circuit.wires("sparse piece")[0], |_| F::from(4));
    let failures = broken_by_cheat(&circuit, cheat, "check/dense-sparse 11");
    assert_eq!(failures, ["tables/dense-sparse 11/sum"]);
}

#[test]
fn a_flexible_check_stays_between_its_bounds() {
    let mut b = Builder::<F>::new();
    b.lookup("hash", &Table::range(8), &[0.into()]);
    let x = b.ranged("x", 13..=20);
    let (circuit, _) = finish(b, &Costs::ROWS).unwrap();
    assert_eq!(circuit.cost().of("x").rows, 2);
    assert!(broken(&circuit, inputs(&circuit, &[(x, Value::Int((1 << 13) - 1))])).is_empty());
    assert!(!broken(&circuit, inputs(&circuit, &[(x, Value::Int(1 << 20))])).is_empty());
}

#[test]
fn a_range_as_wide_as_the_field_fails_the_build() {
    let mut b = Builder::<F>::new();
    b.range_check("check", 0, 256);
    assert!(finish(b, &Costs::ROWS).err().unwrap().to_string().contains("fits the field"));
}
