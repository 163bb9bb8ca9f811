use heirloom_lookups::Costs;

use super::{F, Statement, rsa_2048};
use crate::HashEncoding::Lookup;
use crate::HashFunction::Sha256;
use crate::rsa::RsaPadding::Pkcs1;

#[test]
fn the_exponentiation_of_rsa_2048_takes_at_most_18_000_rows_with_its_tables() {
    let cost = Statement::new(rsa_2048(Pkcs1), Sha256, &Costs::ROWS).unwrap().circuit.cost();
    assert!(cost.of("tables").rows > 0);
    assert!(cost.of("exponentiation").rows + cost.of("tables").rows <= 18_000);
}

#[test]
fn without_tables_rsa_needs_no_challenge() {
    for costs in [Costs::BITS_ONLY, Costs::DORIAN] {
        assert_eq!(
            Statement::new(rsa_2048(Pkcs1), Sha256, &costs).unwrap().circuit.challenges(),
            0
        );
    }
}

#[test]
fn rs256_over_64_bytes_takes_at_most_46_139_rows() {
    let statement = Statement::<F>::build(rsa_2048(Pkcs1), Sha256, Lookup, 64, &Costs::ROWS);
    let rows = statement.unwrap().circuit.rows();
    assert!(rows <= 46_139, "{rows}");
}

#[test]
fn on_dorian_a_multiplication_is_a_template_with_one_full_width_value_a_point() {
    let circuit = Statement::new(rsa_2048(Pkcs1), Sha256, &Costs::DORIAN).unwrap().circuit;
    let (multiplications, points) = (17, 33);
    assert_eq!(circuit.blocks()[2].instances(), multiplications);
    assert_eq!(circuit.cost().of("rsa").full, multiplications * points);
}
