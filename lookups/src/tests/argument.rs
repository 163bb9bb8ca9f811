use heirloom_r1cs::{Builder, Circuit, Lc, Role, Round, Size, Value, Var};

use super::{F, broken, broken_by_cheat, inputs};
use crate::{Costs, Lookups, Table, finish};

type Assignment = Vec<(Var<F>, Value<F>)>;

fn listed(rows: &[&[i64]]) -> Table<F> {
    let row = |row: &&[i64]| row.iter().copied().map(Value::Int).collect();
    Table::new("listed", rows.iter().map(row).collect())
}

fn one_query(table: &Table<F>, tuple: &[i64]) -> (Circuit<F>, Assignment) {
    let mut b = Builder::<F>::new();
    let given: Vec<_> = tuple.iter().map(|&x| (b.secret("x", Size::Full), x.into())).collect();
    b.lookup("query", table, &given.iter().map(|&(var, _)| var.into()).collect::<Vec<_>>());
    (finish(b, &Costs::ROWS).unwrap().0, given)
}

/// Tables of one, two and four columns, used in the root and in three instances of a template.
fn mixed() -> (Circuit<F>, Assignment) {
    let mut b = Builder::<F>::new();
    let template = b.template("step", |b| {
        let x = b.input("x", Size::Small(3));
        let sparse = b.witness("sparse", Size::Small(6));
        b.hint(move |frame| frame.set(sparse, crate::table::spread(frame.int(x))));
        b.lookup("pair", &Table::dense_sparse(3), &[x.into(), sparse.into()]);
        b.lookup("single", &Table::range(3), &[x.into()]);
    });
    let given = [5, 5, 2].map(|x| (b.secret("x", Size::Small(3)), Value::Int(x)));
    given.iter().for_each(|&(x, _)| drop(b.call(template, &[x.into()])));
    let x = given[0].0;
    b.lookup("single", &Table::range(3), &[x + 2]);
    b.lookup("wide", &listed(&[&[5, 6, 7, 8], &[1, 2, 3, 4]]), &[x + 0, x + 1, x + 2, x + 3]);
    (finish(b, &Costs::ROWS).unwrap().0, given.to_vec())
}

#[test]
fn exactly_the_entries_of_a_table_pass() {
    let wide = listed(&[&[0, 1, 2, 3], &[1, -5, 0, 9], &[1, -5, 0, 9]]);
    type Tuples<'a> = &'a [&'a [i64]];
    let cases: [(Table<F>, Tuples, Tuples); 5] = [
        (Table::range(4), &[&[0], &[15]], &[&[16], &[-1], &[1 << 40]]),
        (Table::sparse(3), &[&[0], &[0b10101]], &[&[2], &[64], &[-1], &[1 << 60]]),
        (Table::dense_sparse(3), &[&[7, 21], &[2, 4]], &[&[2, 5], &[4, 2], &[8, 64]]),
        (listed(&[&[1, 2, 3], &[4, 5, 6]]), &[&[4, 5, 6]], &[&[1, 5, 6], &[1, 3, 2]]),
        (wide, &[&[0, 1, 2, 3], &[1, -5, 0, 9]], &[&[0, 1, 3, 2], &[0, 1, 2, 9], &[2, 1, 2, 3]]),
    ];
    for (table, inside, outside) in cases {
        for tuple in inside {
            let (circuit, given) = one_query(&table, tuple);
            assert!(broken(&circuit, inputs(&circuit, &given)).is_empty(), "{tuple:?}");
        }
        for tuple in outside {
            let (circuit, given) = one_query(&table, tuple);
            let (site, sum) =
                (format!("query/{}", table.name()), format!("tables/{}/sum", table.name()));
            let honest = broken(&circuit, inputs(&circuit, &given));
            assert_eq!(honest, [format!("{site}/inverse"), sum.clone()]);
            assert_eq!(broken_by_cheat(&circuit, inputs(&circuit, &given), &site), [sum]);
        }
    }
}

#[test]
fn an_entry_of_one_table_does_not_pass_in_another() {
    let mut b = Builder::<F>::new();
    let x = b.secret("x", Size::Small(4));
    b.lookup("narrow", &Table::range(2), &[x.into()]);
    b.lookup("wide", &Table::range(4), &[x.into()]);
    let (circuit, _) = finish(b, &Costs::ROWS).unwrap();

    // Counting both queries in the wide table would balance one equation over both tables.
    let mut cheat = inputs(&circuit, &[(x, 9.into())]);
    cheat.forge(circuit.wires("range 4/count")[9], |_| F::from(2));
    let failures = broken_by_cheat(&circuit, cheat, "narrow/range 2");
    assert_eq!(failures, ["tables/range 2/sum", "tables/range 4/sum"]);
}

#[test]
fn every_count_is_in_round_zero() {
    let (circuit, _) = mixed();
    let counts = circuit.wires("count");
    assert_eq!(counts.len(), 8 + 8 + 2);
    assert!(counts.iter().all(|&count| circuit.round_of(count) == Round::Zero));
}

#[test]
fn every_value_of_the_argument_is_pinned_by_its_own_constraint() {
    let (circuit, given) = mixed();
    assert!(broken(&circuit, inputs(&circuit, &given)).is_empty());
    for name in
        ["count", "inverse", "partial inverse", "fold", "quotient", "monomial", "partial sum"]
    {
        let wires = circuit.wires(name);
        assert!(!wires.is_empty(), "{name}");
        for wire in wires {
            let mut cheat = inputs(&circuit, &given);
            cheat.forge(wire, |honest| honest + F::from(1));
            let expected = circuit.name_of(wire).replace("count", "sum");
            assert!(broken(&circuit, cheat).contains(&expected), "{expected}");
        }
    }
}

#[test]
fn a_failure_in_a_template_names_its_instance() {
    let (circuit, mut given) = mixed();
    given[2].1 = 8.into();
    let failures = circuit.failures(inputs(&circuit, &given)).unwrap();
    let failure = failures.iter().find(|failure| failure.is("step/single/range 3/inverse"));
    assert_eq!(failure.unwrap().instance(), 2);
}

#[test]
fn a_tuple_costs_a_row_a_column_and_a_table_a_row_an_entry() {
    let cost = mixed().0.cost();
    assert_eq!(cost.of("pair").rows, 3 * 2);
    assert_eq!(cost.of("single").rows, 3 + 1);
    assert_eq!(cost.of("wide").rows, 4);
    assert_eq!(cost.of("tables/dense-sparse 3").rows, 8 + 3 + 1);
    assert_eq!(cost.of("tables/listed").rows, 2 + 1);
}

#[test]
fn values_and_pairs_put_no_full_width_witness_in_b() {
    let (circuit, _) = mixed();
    let template = &circuit.blocks()[1];
    let terms = (0..template.rows()).flat_map(|row| template.matrices()[1].row(row));
    let mut slots = terms.map(|term| template.slots()[term.slot as usize]).peekable();
    assert!(slots.peek().is_some());
    assert!(slots.all(|slot| slot.size != Size::Full || matches!(slot.role, Role::Challenge(_))));
}

#[test]
fn equal_tables_are_shared_and_an_uncalled_template_opens_none() {
    let mut b = Builder::<F>::new();
    for _ in 0..2 {
        b.lookup("query", &listed(&[&[1], &[2]]), &[1.into()]);
    }
    b.template("unused", |b| b.lookup("query", &Table::range(8), &[1.into()]));
    let (_, plan) = finish(b, &Costs::ROWS).unwrap();
    assert_eq!(plan.to_string(), "table listed: 2 entries, 2 lookups\n");
}

#[test]
fn malformed_lookups_fail_the_build() {
    let cases = [
        (Table::range(21), "too wide"),
        (listed(&[]), "empty"),
        (listed(&[&[1], &[1, 2]]), "ragged"),
        (Table::dense_sparse(4), "has 2 columns, not 1"),
    ];
    for (table, reason) in cases {
        let mut b = Builder::<F>::new();
        b.lookup("query", &table, &[Lc::zero()]);
        let error = finish(b, &Costs::ROWS).err().unwrap().to_string();
        assert!(error.contains("query") && error.contains(reason), "{error}");
    }
}

#[test]
fn unsettled_lookups_fail_the_build() {
    let mut b = Builder::<F>::new();
    b.range_check("check", 1, 8);
    assert!(b.finish().err().unwrap().to_string().contains("never settled"));
}
