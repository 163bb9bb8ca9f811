//! The routines for long runs, against one element at a time.

use ark_ff::{AdditiveGroup, Field};

use super::{encoded, operands, seeded};
use crate::fields::vartime::{even_sqrt, even_sqrts, is_square};
use crate::{Ed25519, Group, P256, Ristretto, T256, T25519};

super::suite!(groups: [
    many_roots_match_single_ones,
    a_run_of_encodings_is_read_as_each_one_is,
]);

fn many_roots_match_single_ones<G: Group>() {
    let (mut squares, others): (Vec<_>, Vec<_>) =
        operands::<G::Base>().into_iter().partition(is_square);
    squares.extend(others.iter().map(Field::square));
    assert_eq!(even_sqrts(&squares), squares.iter().copied().map(even_sqrt).collect());
    assert!(even_sqrts(&squares).is_some());
    squares[21] = others[0];
    assert_eq!(even_sqrts(&squares), None);
}

fn a_run_of_encodings_is_read_as_each_one_is<G: Group>() {
    let mut scalars = seeded::<G::Scalar>(35);
    scalars[17] = G::Scalar::ZERO;
    let points: Vec<_> = scalars.iter().map(|k| G::mul_vartime(&G::generator(), k)).collect();
    let mut bytes: Vec<u8> = points.iter().flat_map(|&point| encoded::<G>(point)).collect();
    assert_eq!(G::decode_all(&bytes), Some(G::normalize(&points)));
    assert_eq!(G::decode_all(&bytes[..bytes.len() - 1]), None);
    for position in (0..bytes.len()).step_by(67) {
        bytes[position] ^= 4;
        assert_eq!(G::decode_all(&bytes), bytes.chunks(G::ENCODED_LEN).map(G::decode).collect());
        bytes[position] ^= 4;
    }
}
