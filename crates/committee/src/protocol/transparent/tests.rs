use ark_ff::{AdditiveGroup, Field};
use heirloom_curves::random_scalars;

use super::*;
use crate::protocol::scheme::evaluate;

fn scheme(threshold: u32, parties: u32) -> Transparent {
    Transparent::new(Quorum::new(threshold, parties).unwrap()).unwrap()
}

fn transcript() -> Transcript {
    Transcript::new(b"test")
}

fn dealer<'s>(scheme: &'s Transparent, padded: &dealer::Both, values: dealer::Both) -> Dealer<'s> {
    Dealer::new(scheme, padded, values, context_of(&mut transcript()))
}

/// Whether the dealing stands, and the parties whose shares do not.
fn verdict(scheme: &Transparent, dealer: Dealer<'_>) -> (bool, Vec<u32>) {
    let (dealing, shares) = dealer.finish();
    let wrong = shares.iter().filter(|own| !scheme.verify_share(&dealing.commitment, own));
    (scheme.verify_dealing(&dealing, &mut transcript()), wrong.map(|own| own.party).collect())
}

fn random(scheme: &Transparent) -> dealer::Both {
    scheme.padded(&random_scalars(scheme.threshold()))
}

#[test]
fn each_share_is_the_polynomials_value_at_every_size() {
    for (threshold, parties) in [(1, 1), (3, 5), (256, 256), (257, 300), (7, 1025), (1024, 2048)] {
        let (scheme, polynomial) = (scheme(threshold, parties), random_scalars(threshold as usize));
        let (dealing, shares) = scheme.deal(&polynomial, &mut transcript()).unwrap();
        assert!(
            scheme.verify_dealing(&dealing, &mut transcript()) && shares.len() == parties as usize
        );
        for share in shares.iter().rev().step_by(37) {
            let x = scheme.position(share.party);
            assert_eq!(*share.value, polynomial.iter().rfold(Fr::ZERO, |sum, own| sum * x + own));
            assert!(scheme.verify_share(&dealing.commitment, share));
            assert_eq!(share.opening.len(), share.opening.capacity());
        }
        assert!(dealing.to_bytes().len() + shares[0].to_bytes().len() <= 200 << 10);
    }
}

#[test]
fn a_dealer_who_cheats_one_party_is_caught_by_it_or_by_all() {
    let (scheme, everyone) = (scheme(3, 5), vec![]);
    let padded = random(&scheme);
    let cheating = || {
        let mut values = scheme.values(&padded);
        values[0][1] += Fr::ONE;
        dealer(&scheme, &padded, values)
    };
    assert_eq!(verdict(&scheme, cheating()), (true, vec![2]));
    let mut consistent = cheating();
    consistent.layers[scheme.bits()][1] += consistent.weight;
    assert_eq!(verdict(&scheme, consistent), (false, everyone));
}

#[test]
fn a_dealer_who_exceeds_the_degree_is_caught() {
    let (strict, loose) = (scheme(3, 5), scheme(4, 5));
    let padded = random(&loose);
    assert_eq!(verdict(&loose, dealer(&loose, &padded, loose.values(&padded))), (true, vec![]));
    assert_eq!(verdict(&strict, dealer(&loose, &padded, loose.values(&padded))), (false, vec![]));
    assert_eq!(
        verdict(&strict, dealer(&strict, &padded, loose.values(&padded))),
        (true, vec![1, 2, 3, 4, 5])
    );
}

#[test]
fn two_parties_cannot_be_shown_different_polynomials() {
    for scheme in [scheme(3, 5), scheme(300, 300)] {
        let [first, second] = [(); 2].map(|()| random(&scheme));
        let (mut mixed, other) = (scheme.values(&first), scheme.values(&second));
        (0..2).for_each(|own| mixed[own][0] = other[own][0]);
        assert_eq!(verdict(&scheme, dealer(&scheme, &first, mixed)), (true, vec![1]));

        // Every sum-check is true of the second polynomial, so only the queries can object.
        let mut swapped = dealer(&scheme, &first, other);
        swapped.masked = second[0]
            .iter()
            .zip(second[1].iter())
            .map(|(own, mask)| swapped.weight * own + mask)
            .collect();
        swapped.layers = butterfly::evaluate(&scheme, &swapped.masked);
        assert_eq!(verdict(&scheme, swapped), (false, vec![]));
    }
}

/// All of this proof is true of another polynomial than the committed one, the queries too.
#[test]
fn a_proof_counts_only_for_the_committed_codewords() {
    let scheme = scheme(3, 5);
    let [first, second] = [(); 2].map(|()| random(&scheme));
    let [committed, proved] = [&first, &second].map(|own| folding::Oracle::new(&scheme, own));
    let stands_for = |polynomials: Hash| {
        let (context, values) = (context_of(&mut transcript()), Hash::default());
        let (mut so_far, weight) = TransparentCommitment::begin([&context, &polynomials, &values]);
        let masked = Vec::from_iter(
            second[0].iter().zip(second[1].iter()).map(|(own, mask)| weight * own + mask),
        );
        let layers = butterfly::evaluate(&scheme, &masked);
        let chosen = selection::Selection::new(layers[scheme.bits()].clone(), &mut so_far);
        let (rounds, claim) = (chosen.roots(), chosen.claim);
        let commitment = TransparentCommitment { context, polynomials, values, rounds, claim };
        let (so_far, _, point) = commitment.challenges();
        let mut proof = channel::Writer { transcript: so_far, bytes: Vec::new() };
        let weights = butterfly::prove(&scheme, &mut proof, point, layers);
        folding::prove(&scheme, &mut proof, (&proved, weight), &weights, masked);
        scheme.verify_dealing(&Dealing::new(commitment, proof.bytes), &mut transcript())
    };
    assert!(stands_for(proved.digest()) && !stands_for(committed.digest()));
}

#[test]
fn each_layer_of_the_transform_must_follow_from_the_one_before() {
    let scheme = scheme(3, 5);
    let (padded, other) = (random(&scheme), butterfly::evaluate(&scheme, &random_scalars(3)));
    for first_wrong in 0..=scheme.bits() + 1 {
        let mut own = dealer(&scheme, &padded, scheme.values(&padded));
        own.layers[first_wrong..].clone_from_slice(&other[first_wrong..]);
        assert_eq!(verdict(&scheme, own).0, first_wrong > scheme.bits());
    }
}

#[test]
fn a_share_counts_only_for_its_party_and_the_common_claim() {
    let small = scheme(3, 5);
    let (dealing, shares) = small.deal(&random_scalars(3), &mut transcript()).unwrap();
    let stands = |change: &dyn Fn(&mut TransparentCommitment, &mut Share<Transparent>)| {
        let (mut commitment, mut share) = (dealing.commitment.clone(), shares[0].clone());
        change(&mut commitment, &mut share);
        small.verify_share(&commitment, &share)
    };
    assert!(stands(&|_, _| ()));
    assert!(!stands(&|commitment, _| commitment.claim += Fr::ONE));
    assert!(!stands(&|_, share| share.opening.push(0)));
    assert!(
        [0, 2, 1 + (1 << small.bits())]
            .iter()
            .all(|&party| !stands(&|_, share| share.party = party))
    );
    assert!(!scheme(300, 300).verify_dealing(&dealing, &mut transcript()));
}

#[test]
fn no_word_of_a_dealing_or_a_share_can_change() {
    let scheme = scheme(300, 300);
    let (dealing, shares) = scheme.deal(&random_scalars(300), &mut transcript()).unwrap();
    let (bytes, share) = (dealing.to_bytes(), shares[77].to_bytes());
    let changed = |bytes: &[u8], position: usize| {
        [&bytes[..position], &[bytes[position] ^ 1], &bytes[position + 1..]].concat()
    };
    // All of the commitment and the first layers, and then a sample that meets each part of a query.
    for position in (0..2048).step_by(32).chain((2048..bytes.len()).step_by(32 * 29)) {
        let own = Dealing::from_bytes(&scheme, &changed(&bytes, position));
        assert!(!own.is_ok_and(|own| scheme.verify_dealing(&own, &mut transcript())), "{position}");
    }
    for position in (0..share.len()).step_by(16) {
        let own = Share::from_bytes(&changed(&share, position));
        assert!(!own.is_ok_and(|own| scheme.verify_share(&dealing.commitment, &own)), "{position}");
    }
}

/// The simulator's step: whatever a coalition sees, each other secret explains it with other randomness.
#[test]
fn what_a_coalition_sees_fits_every_secret() {
    use ark_poly::univariate::DensePolynomial;
    use ark_poly::{DenseUVPolynomial, Polynomial};

    let scheme = scheme(256, 256);
    let times = |own: DensePolynomial<Fr>, root: Fr| {
        own.naive_mul(&DensePolynomial::from_coefficients_vec(vec![-root, Fr::ONE]))
    };
    let (one, opened) = (
        DensePolynomial::from_coefficients_vec(vec![Fr::ONE]),
        (0..folding::OPENED).map(|own| scheme.codeword.element(3 * own)),
    );
    // This changes the secret, and no share but the last.
    let change = (1..256).map(|party| scheme.position(party)).fold(one.clone(), times);
    // The multiple of this that begins with that change alters no opened value, and must fit the padding.
    let vanishing = opened.clone().fold(one, times);
    let mut whole = vec![Fr::ZERO; scheme.threshold() + vanishing.degree()];
    for position in 0..scheme.threshold() {
        let factor = (change[position] - whole[position]) / vanishing[0];
        whole[position..]
            .iter_mut()
            .zip(vanishing.iter())
            .for_each(|(own, term)| *own += factor * term);
    }
    assert!(whole.len() <= scheme.padded(&[])[0].len() && whole[0] != Fr::ZERO);
    assert!(evaluate(&whole[..256], &scheme.positions)[..255].iter().all(|own| *own == Fr::ZERO));
    let word = evaluate(&whole, &scheme.codeword);
    assert!((0..folding::OPENED).all(|own| word[3 * own] == Fr::ZERO));
}
