use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::{Costs, Piece, RangeClass, plan_range_checks};

/// The price of one split, tables aside.
fn price(pieces: &[Piece], costs: &Costs) -> u128 {
    let sum: u128 = pieces.iter().map(|&piece| costs.piece(piece)).sum();
    match pieces.iter().all(|&piece| piece == Piece::Bit) {
        true => sum + u128::from(costs.integer_row),
        false => sum - u128::from(costs.small),
    }
}

/// The cheapest of all multisets of `options`, topped up with bits, that extend `chosen`.
fn cheapest(class: &RangeClass, options: &[Piece], chosen: &mut Vec<Piece>, costs: &Costs) -> u128 {
    let width: usize = chosen.iter().map(|piece| piece.bits()).sum();
    if width > *class.bits().end() {
        return u128::MAX;
    }
    let bits = vec![Piece::Bit; class.bits().start().saturating_sub(width)];
    let mut best = price(&[&chosen[..], &bits].concat(), costs);
    for (first, &piece) in options.iter().enumerate() {
        chosen.push(piece);
        best = best.min(cheapest(class, &options[first..], chosen, costs));
        chosen.pop();
    }
    best
}

/// Tries every set of tables of up to 10 bits. With these counts no wider one pays for itself.
fn brute_force(classes: &[RangeClass], open: &[Piece], costs: &Costs) -> u128 {
    let total = |set: usize| {
        let widths = (2..=10).filter(|width| set >> (width - 2) & 1 == 1);
        let options: Vec<Piece> = widths.clone().map(Piece::Range).chain(open.to_vec()).collect();
        let each = |class: &RangeClass| {
            class.count() as u128 * cheapest(class, &options, &mut Vec::new(), costs)
        };
        widths.map(|width| costs.table(width)).chain(classes.iter().map(each)).sum()
    };
    (0..if costs.opens_tables { 1 << 9 } else { 1 }).map(total).min().unwrap()
}

#[test]
fn the_planner_matches_brute_force_and_its_answer_costs_what_it_says() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut below = |limit: u32| (rng.next_u32() % limit) as usize;
    let weighted = Costs { row: 5, integer_row: 4, bit: 1, small: 2, full: 3, opens_tables: true };
    for case in 0..120 {
        let costs = [Costs::ROWS, Costs::ROWS, weighted, Costs::DORIAN, Costs::BITS_ONLY][case % 5];
        let class = |_| {
            let least = below(19);
            RangeClass::new(least..=least + below(2) * below(5), below(200)).unwrap()
        };
        let classes: Vec<RangeClass> = (0..1 + case % 3).map(class).collect();
        let open = [Piece::Range(2 + below(10)), Piece::DenseSparse(2 + below(10))];
        let open = &open[below(3)..];

        let sizing = plan_range_checks(&classes, open, &costs);
        assert_eq!(sizing.cost(), brute_force(&classes, open, &costs), "{classes:?} {open:?}");

        let mut opened = std::collections::BTreeSet::new();
        let mut total = 0;
        for (class, pieces) in sizing.classes() {
            assert!(class.bits().contains(&pieces.iter().map(|piece| piece.bits()).sum()));
            assert!(pieces.is_sorted_by_key(|&piece| piece == Piece::Bit));
            opened.extend(pieces.iter().filter(|&p| *p != Piece::Bit && !open.contains(p)));
            total += class.count() as u128 * price(pieces, &costs);
        }
        let tables: u128 = opened.iter().map(|piece: &&Piece| costs.table(piece.bits())).sum();
        assert_eq!(total + tables, sizing.cost());
    }
}

#[test]
fn the_papers_example_takes_bytes_on_mirage_and_bits_on_dorian() {
    let classes = [RangeClass::new(32..=32, 2176).unwrap(), RangeClass::new(39..=50, 357).unwrap()];
    let pieces = |costs| plan_range_checks(&classes, &[], costs).classes()[1].1.clone();
    assert_eq!(plan_range_checks(&classes, &[], &Costs::ROWS).cost(), 10_745);
    assert_eq!(pieces(&Costs::ROWS), [Piece::Range(8); 5]);
    assert_eq!(pieces(&Costs::DORIAN), [Piece::Bit; 39]);
}

#[test]
fn many_wide_classes_are_planned_in_any_order_at_one_cost() {
    let class = |n: usize| RangeClass::new(7 * n + 1..=7 * n + 1 + n % 3, 9000 / (n + 1)).unwrap();
    let mut classes: Vec<RangeClass> = (0..30).map(class).collect();
    let cost = plan_range_checks(&classes, &[], &Costs::ROWS).cost();
    classes.reverse();
    assert_eq!(plan_range_checks(&classes, &[], &Costs::ROWS).cost(), cost);
    assert!(cost < plan_range_checks(&classes, &[], &Costs::BITS_ONLY).cost() / 8);
}
