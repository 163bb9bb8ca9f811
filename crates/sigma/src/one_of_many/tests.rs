use ark_ff::{AdditiveGroup, Field};
use heirloom_curves::fields::P256Scalar as Scalar;
use heirloom_curves::{
    Affine, ConstantTimeGroup, Ed25519, Group, P256, Point, msm_vartime, random_scalars,
};
use merlin::Transcript;
use zeroize::Zeroizing;

use super::claim::Commitment;
use super::coefficients::coefficients;
use super::{Claim, Position, Proof, Set};
use crate::{Rejected, RelationError, WitnessError};

fn transcript() -> Transcript {
    Transcript::new(b"test")
}

fn points<G: Group>(count: u64) -> Vec<G::Affine> {
    (0..count).map(|i| G::hash_to_group_vartime(b"member", i)).collect()
}

fn set<G: Group>(count: u64) -> Set<G> {
    Set::new(&points::<G>(count)).unwrap()
}

fn at(index: usize) -> Position {
    Position(Zeroizing::new(index as u64))
}

const WITNESS: Scalar = ark_ff::MontFp!("1234567");

/// Both halves of an ElGamal encryption of `hidden`, the first with `other` as its randomness.
fn split_claim(set: &Set<P256>, hidden: Point<P256>, other: Scalar) -> Claim<'_, P256> {
    let key = P256::hash_to_group_vartime(b"key", 0).into();
    Claim::new(set, P256::mul_vartime(&key, &WITNESS) + hidden, key)
        .and(P256::mul_vartime(&P256::generator(), &other), P256::generator())
}

fn claim(set: &Set<P256>, hidden: impl Into<Point<P256>>) -> Claim<'_, P256> {
    split_claim(set, hidden.into(), WITNESS)
}

/// The coefficients of `Σ pᵢ(x)·slotᵢ`, by multiplying out every `pᵢ`.
fn plain_coefficients(
    slots: &[Affine<P256>],
    bits: &[Scalar],
    masks: &[Scalar],
) -> Vec<Point<P256>> {
    let expand = |i: usize| {
        (0..bits.len()).fold(vec![Scalar::ONE], |low, j| {
            let (b, a) = (bits[j], masks[j]);
            let (b, a) = if i >> j & 1 == 1 { (b, a) } else { (Scalar::ONE - b, -a) };
            let term = |k: usize| low.get(k).copied().unwrap_or_default();
            (0..=low.len()).map(|k| term(k) * a + term(k.wrapping_sub(1)) * b).collect()
        })
    };
    let polynomials: Vec<Vec<_>> = (0..slots.len()).map(expand).collect();
    let column = |k| polynomials.iter().map(|p: &Vec<Scalar>| p[k]).collect::<Vec<_>>();
    (0..=bits.len()).map(|k| msm_vartime::<P256>(slots, &column(k))).collect()
}

/// The textbook prover, which checks nothing and takes any selectors and any list of slots.
fn plain_prove(claim: &Claim<P256>, slots: &[Affine<P256>], bits: &[i64]) -> Proof<P256> {
    let bits: Vec<Scalar> = bits.iter().map(|&bit| bit.into()).collect();
    let [a, rho, r] = [bits.len(), bits.len(), 2].map(random_scalars::<Scalar>);
    let commit =
        |parts: [&[Scalar]; 3]| msm_vartime::<P256>(&claim.set.generators, &parts.concat());
    let cross: Vec<_> = a.iter().zip(&bits).map(|(a, b)| (Scalar::ONE - b.double()) * a).collect();
    let squares: Vec<_> = a.iter().map(|a| -a.square()).collect();
    let times = |&[_, base]: &[Affine<P256>; 2]| {
        rho.iter().map(|rho| P256::mul_vartime(&base.into(), rho)).collect::<Vec<_>>()
    };
    let mut cancellers: Vec<_> = claim.equations.iter().map(times).collect();
    cancellers[0].iter_mut().zip(plain_coefficients(slots, &bits, &a)).for_each(|(g, c)| *g -= c);
    let (committed, masks) = (commit([&bits, &cross, &r[..1]]), commit([&a, &squares, &r[1..]]));
    let commitment = Commitment { bits: committed, masks, cancellers };
    let x = claim.challenge(&commitment, &mut transcript());
    let masking: Scalar = (0..).zip(rho.iter()).map(|(k, rho)| x.pow([k]) * rho).sum();
    Proof {
        bits: P256::normalize(&[committed])[0],
        cancellers: commitment.cancellers.iter().map(|all| P256::normalize(&all[1..])).collect(),
        challenge: x,
        blinding: x * r[0] + r[1],
        response: WITNESS * x.pow([bits.len() as u64]) - masking,
        masked_bits: bits.iter().zip(a.iter()).map(|(b, a)| x * b + a).collect(),
    }
}

#[test]
fn every_member_of_small_sets_proves() {
    for count in [1, 2, 3, 4, 5, 9] {
        let set = set::<P256>(count);
        for (&member, encoding) in set.members().iter().zip(set.encodings()) {
            let claim = claim(&set, member);
            let position = set.position(encoding).unwrap();
            let bytes = claim.prove(&position, &WITNESS, &mut transcript()).unwrap().to_bytes();
            let proof = Proof::from_bytes(&bytes, count as usize, 2).unwrap();
            claim.verify(&proof, &mut transcript()).unwrap();
        }
    }
}

#[test]
fn weights_multiply_members_and_are_bound() {
    let set = set::<Ed25519>(3);
    let (weights, witness) = (random_scalars(3), random_scalars(1)[0]);
    let image = Ed25519::mul_generator_secret(&witness)
        + Ed25519::mul_vartime(&set.members()[2].into(), &weights[2]);
    let plain = Claim::new(&set, image, Ed25519::generator());
    let claim = plain.clone().weighted(&weights);
    let proof = claim.prove(&at(2), &witness, &mut transcript()).unwrap();
    claim.verify(&proof, &mut transcript()).unwrap();
    assert_eq!(plain.verify(&proof, &mut transcript()), Err(Rejected));
}

#[test]
fn fast_coefficients_equal_the_expanded_polynomials() {
    // Members in arithmetic progression make differences equal, and second differences vanish.
    let line: Vec<_> = (1..=7).map(|i| P256::mul_vartime(&P256::generator(), &i.into())).collect();
    for members in [points::<P256>(7), P256::normalize(&line)] {
        let set = Set::<P256>::new(&members).unwrap();
        let slots = [set.members(), &set.members()[6..]].concat();
        let masks = random_scalars(3);
        for index in 0..7 {
            let bits = [0, 1, 2].map(|j| Scalar::from(index as u64 >> j & 1));
            let fast = coefficients(&claim(&set, slots[index]), &at(index), &masks);
            let fast: Vec<_> = fast.iter().map(P256::reveal).collect();
            assert_eq!(fast, plain_coefficients(&slots, &bits, &masks));
        }
    }
}

#[test]
fn selectors_two_and_minus_one_are_rejected() {
    let set = set::<P256>(2);
    let [first, second] = [0, 1].map(|i| Point::from(set.members()[i]));
    for (selector, accepted) in [(0, true), (1, true), (2, false), (-1, false)] {
        let claim = claim(&set, first + P256::mul_vartime(&(second - first), &selector.into()));
        let proof = plain_prove(&claim, set.members(), &[selector]);
        assert_eq!(claim.verify(&proof, &mut transcript()).is_ok(), accepted, "{selector}");
    }
}

#[test]
fn the_padding_slot_proves_nothing_but_the_last_member() {
    let set = set::<P256>(3);
    let fillers = P256::normalize(&[P256::identity(), P256::generator()]);
    let last = set.members()[2];
    for (filler, accepted) in [(fillers[0], false), (fillers[1], false), (last, true)] {
        let claim = claim(&set, filler);
        let proof = plain_prove(&claim, &[set.members(), &[filler]].concat(), &[1, 1]);
        assert_eq!(claim.verify(&proof, &mut transcript()).is_ok(), accepted);
    }
}

#[test]
fn both_equations_must_have_one_witness() {
    let set = set::<P256>(2);
    let claim = split_claim(&set, set.members()[1].into(), WITNESS.double());
    assert_eq!(claim.prove(&at(1), &WITNESS, &mut transcript()), Err(WitnessError::Unsatisfied));
    let proof = plain_prove(&claim, set.members(), &[1]);
    assert_eq!(claim.verify(&proof, &mut transcript()), Err(Rejected));
}

#[test]
fn the_wrong_position_is_refused() {
    let set = set::<P256>(4);
    let refused = claim(&set, set.members()[1]).prove(&at(2), &WITNESS, &mut transcript());
    assert_eq!(refused, Err(WitnessError::Unsatisfied));
}

#[test]
fn the_challenge_covers_the_statement_and_the_whole_commitment() {
    let (set, other_set, g) = (set::<P256>(4), self::set::<P256>(3), P256::generator());
    let honest = claim(&set, set.members()[0]);
    let commit = |bits, masks, last| Commitment { bits, masks, cancellers: vec![vec![g, last]; 2] };
    let weights = [Scalar::ONE; 4];
    let mut claims = vec![honest.clone(), honest.clone().weighted(&weights)];
    claims.push(Claim { set: &other_set, ..honest.clone() });
    for index in 0..4 {
        claims.push(honest.clone());
        claims[3 + index].equations.as_flattened_mut()[index] = set.members()[3];
    }
    let of_claims = claims.iter().map(|claim| claim.challenge(&commit(g, g, g), &mut transcript()));
    let commitments = [commit(-g, g, g), commit(g, -g, g), commit(g, g, -g)];
    let of_commitments = commitments.iter().map(|sent| honest.challenge(sent, &mut transcript()));
    let challenges: std::collections::HashSet<_> = of_claims.chain(of_commitments).collect();
    assert_eq!(challenges.len(), 10);
}

#[test]
fn a_proof_of_another_shape_is_rejected() {
    let (small, large) = (set::<P256>(2), set::<P256>(4));
    let claim = claim(&small, small.members()[0]);
    let proof = claim.prove(&at(0), &WITNESS, &mut transcript()).unwrap();
    let longer = claim.clone().and(P256::identity(), P256::identity());
    for other in [Claim { set: &large, ..claim }, longer] {
        assert_eq!(other.verify(&proof, &mut transcript()), Err(Rejected));
    }
    assert_eq!(Proof::<P256>::from_bytes(&proof.to_bytes(), 4, 2), Err(Rejected));
}

#[test]
fn a_set_ignores_order_and_repeats() {
    let points = points::<P256>(4);
    let shuffled = Set::<P256>::new(&[3, 1, 0, 1, 2].map(|i| points[i])).unwrap();
    assert_eq!(shuffled.members(), set::<P256>(4).members());
    assert_eq!(shuffled.digest(), set::<P256>(4).digest());
    assert_ne!(shuffled.digest(), set::<P256>(3).digest());
    assert!(shuffled.position(&[2; 33]).is_none() && shuffled.position(&[]).is_none());
    assert_eq!(Set::<P256>::new(&[]).unwrap_err(), RelationError::Empty);
}
