use ark_bls12_381::Fr;
use ark_ff::MontFp;
use heirloom_curves::fields::{Ed25519Base, P256Base};

use super::*;

/// The authors' test value for `poseidonperm_x5_255_5`.
#[test]
fn the_permutation_over_bls12_381_is_the_published_one() {
    let expected: State<Fr> = [
        MontFp!("0x2a918b9c9f9bd7bb509331c81e297b5707f6fc7393dcee1b13901a0b22202e18"),
        MontFp!("0x65ebf8671739eeb11fb217f2d5c5bf4a0c3f210e3f3cd3b08b5db75675d797f7"),
        MontFp!("0x2cc176fc26bc70737a696a9dfd1b636ce360ee76926d182390cdb7459cf585ce"),
        MontFp!("0x4dc4e29d283afd2a491fe6aef122b9a968e74eff05341f3cc23fda1781dcb566"),
        MontFp!("0x03ff622da276830b9451b88b85e6184fd6ae15c8ab3ee25a5667be8592cce3b1"),
    ];
    assert_eq!(Poseidon::new().permute([0, 1, 2, 3, 4].map(Fr::from)), expected);
}

fn is_invertible<F: PrimeField>(mut rows: [State<F>; WIDTH]) -> bool {
    (0..WIDTH).all(|column| {
        let Some(found) = (column..WIDTH).find(|&row| !rows[row][column].is_zero()) else {
            return false;
        };
        rows.swap(column, found);
        let pivot = rows[column];
        for row in &mut rows[column + 1..] {
            *row = from_fn(|i| row[i] * pivot[column] - pivot[i] * row[column]);
        }
        true
    })
}

/// For each power `N` of the matrix up to `4t`, the S-box's lane generates the whole space under
/// `N` and under its transpose. So no proper invariant subspace contains that lane or avoids it.
fn assert_no_subspace_trail<F: PrimeField>() {
    let direct = Poseidon::<F>::new();
    assert!(is_invertible(direct.matrix) && !direct.matrix.as_flattened().contains(&F::ZERO));
    let matrix = from_fn(|row| from_fn(|column| direct.matrix[column][row]));
    for poseidon in [direct, Poseidon { matrix, ..Poseidon::new() }] {
        let lane: State<F> = from_fn(|lane| F::from(lane == 0));
        let orbit = std::iter::successors(Some(lane), |state| Some(poseidon.mix(state)));
        let orbit = Vec::from_iter(orbit.take(4 * WIDTH * WIDTH));
        assert!((1..=4 * WIDTH).all(|power| is_invertible(from_fn(|i| orbit[i * power]))));
    }
}

#[test]
fn no_matrix_has_an_invariant_subspace_trail() {
    assert!(!is_invertible([[1, 2, 3, 4, 5].map(Fr::from); WIDTH]));
    assert_no_subspace_trail::<Fr>();
    assert_no_subspace_trail::<P256Base>();
    assert_no_subspace_trail::<Ed25519Base>();
}

fn assert_gadget_is_sound<F: PrimeField>(exponent: u64, rows_a_permutation: usize) {
    let poseidon = Poseidon::<F>::new();
    assert_eq!(poseidon.exponent, exponent);
    for (count, permutations) in [(0, 1), (4, 1), (7, 2)] {
        let mut b = Builder::new();
        let secret = b.secret("input", Size::Full);
        let terms = Vec::from_iter((0..count).map(|i| secret * i + 3));
        let digest = poseidon.digest(&mut b, &terms);
        let circuit = b.finish().unwrap();
        assert_eq!(circuit.rows(), permutations * rows_a_permutation);

        let mut inputs = circuit.inputs();
        inputs.set(secret, -5);
        let witness = circuit.simulate(inputs.clone()).unwrap();
        assert!(circuit.check(&witness).is_empty());
        let values = Vec::from_iter((0..count).map(|i| F::from(3 - 5 * i)));
        assert_eq!(witness.root().eval(&digest).to_field(), poseidon.hash(&values));

        for name in ["square", "power"] {
            for wire in circuit.wires(name).into_iter().step_by(37) {
                let mut forged = inputs.clone();
                forged.forge(wire, |value| value + F::ONE);
                assert!(circuit.failures(forged).unwrap()[0].is(name));
            }
        }
    }
}

#[test]
fn the_gadget_computes_the_hash_and_pins_its_values() {
    assert_gadget_is_sound::<Fr>(5, 300);
    assert_gadget_is_sound::<Ed25519Base>(5, 300);
    assert_gadget_is_sound::<P256Base>(7, 360);
}

#[test]
fn trailing_zeros_change_the_hash() {
    let poseidon = Poseidon::<Fr>::new();
    let hashes = (0..10).map(|count| poseidon.hash(&vec![Fr::from(0); count]));
    assert_eq!(std::collections::BTreeSet::from_iter(hashes).len(), 10);
}
