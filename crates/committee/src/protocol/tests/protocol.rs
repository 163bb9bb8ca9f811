//! Sharing and key generation, under each scheme.

use std::collections::BTreeSet;

use ark_ec::AffineRepr;
use ark_ff::Field;
use heirloom_curves::{Group, P256, random_scalars};

use super::{feldman, kzg, transparent};
use crate::protocol::quorum::lagrange_at_zero;
use crate::protocol::*;

macro_rules! under {
    ($($test:ident: $($scheme:ident),+;)+) => {
        $(mod $test {
            $(#[test] fn $scheme() { super::$test(crate::protocol::Ceremony::new(super::$scheme(3, 5), b"t")) })+
        })+
    };
}

under! {
    t_shares_do_not_recover_what_one_more_does: feldman, kzg, transparent;
    a_wrong_share_is_named_and_left_out: feldman, kzg, transparent;
    a_dealing_holds_for_its_own_ceremony_and_dealer_alone: feldman, kzg, transparent;
    a_dealer_must_answer_each_complaint_rightly: feldman, kzg, transparent;
    a_cheating_dealer_is_named_and_everyone_agrees_on_the_key: feldman, kzg;
    too_few_dealers_or_a_lost_complaint_give_no_key: feldman, kzg;
    bytes_round_trip_and_other_lengths_are_refused: feldman, kzg, transparent;
}

fn spoil<S: PolynomialCommitment>(share: &Share<S>) -> Share<S> {
    Share::new(share.party, *share.value + S::Scalar::ONE, share.opening.clone())
}

fn t_shares_do_not_recover_what_one_more_does<S: PolynomialCommitment>(ceremony: Ceremony<S>) {
    let secret = random_scalars::<S::Scalar>(1)[0];
    let (dealing, shares) = ceremony.deal_secret(1, &secret).unwrap();
    for three in shares.windows(3) {
        assert_eq!(*ceremony.recover(&dealing.commitment, three).unwrap().value, secret);
        let repeated = [&three[..2], &three[..1]].concat();
        let refusal = ceremony.recover(&dealing.commitment, &repeated).err();
        assert_eq!(refusal, Some(Error::TooFew { needed: 3, valid: 2, wrong: vec![] }));
        let positions = [0, 1].map(|i| ceremony.scheme().position(three[i].party));
        let weights = lagrange_at_zero(&positions);
        assert_ne!(weights[0] * three[0].expose() + weights[1] * three[1].expose(), secret);
    }
}

fn a_wrong_share_is_named_and_left_out<S: PolynomialCommitment>(ceremony: Ceremony<S>) {
    let secret = random_scalars::<S::Scalar>(1)[0];
    let (dealing, mut shares) = ceremony.deal_secret(1, &secret).unwrap();
    shares[1] = spoil(&shares[1]);
    // Under KZG, 9 and 1 would have the same position.
    shares[0].party = 9;
    let recovered = ceremony.recover(&dealing.commitment, &shares).unwrap();
    assert_eq!((*recovered.value, recovered.wrong), (secret, vec![0, 1]));
    let refusal = ceremony.recover(&dealing.commitment, &shares[1..4]).err();
    assert_eq!(refusal, Some(Error::TooFew { needed: 3, valid: 2, wrong: vec![0] }));
}

fn a_dealing_holds_for_its_own_ceremony_and_dealer_alone<S: PolynomialCommitment + Clone>(
    ceremony: Ceremony<S>,
) {
    let fault = |ceremony: &Ceremony<S>, dealer, dealings: &[&Dealing<S>]| {
        let mut sharing = Sharing::new(ceremony, dealer, None);
        dealings.iter().for_each(|dealing| sharing.receive_dealing(dealing, None));
        sharing.verdict().err()
    };
    let [first, second] = [(); 2].map(|()| ceremony.deal(1).unwrap().0);
    assert_eq!(fault(&ceremony, 1, &[]), Some(Fault::NoDealing));
    assert_eq!(fault(&ceremony, 1, &[&first, &first]), None);
    assert_eq!(fault(&ceremony, 1, &[&first, &second, &first]), Some(Fault::TwoDealings));
    assert_eq!(fault(&ceremony, 2, &[&first]), Some(Fault::BadDealing));
    let other = Ceremony::new(ceremony.scheme().clone(), b"other");
    assert_eq!(fault(&other, 1, &[&first]), Some(Fault::BadDealing));
    let spliced = Dealing::new(first.commitment.clone(), second.proof.clone());
    assert_eq!(fault(&ceremony, 1, &[&spliced]), Some(Fault::BadDealing));
}

fn a_dealer_must_answer_each_complaint_rightly<S: PolynomialCommitment>(ceremony: Ceremony<S>) {
    let (dealing, shares) = ceremony.deal(1).unwrap();
    let mut sharing = Sharing::new(&ceremony, 1, Some(2));
    sharing.receive_dealing(&dealing, Some(shares[2].clone()));
    assert!(sharing.must_complain(), "the share is another party's");
    for party in [2, 4, 2] {
        sharing.receive_complaint(party).unwrap();
    }
    assert_eq!(sharing.receive_complaint(6), Err(Error::NoSuchParty(6)));
    let answers = ceremony.answer(&shares, sharing.complaints()).unwrap();
    sharing.receive_answer(answers[0].clone());
    assert_eq!(sharing.verdict(), Err(Fault::Unanswered(4)));
    sharing.receive_answer(answers[1].clone());
    assert_eq!(sharing.share().unwrap().expose(), shares[1].expose());

    sharing.receive_complaint(5).unwrap();
    assert_eq!(
        ceremony.answer(&shares, sharing.complaints()).err(),
        Some(Error::TooManyComplaints)
    );
    sharing.receive_answer(shares[4].clone());
    assert_eq!(sharing.verdict(), Err(Fault::TooManyComplaints));
    assert!(sharing.share().is_none());
}

fn a_cheating_dealer_is_named_and_everyone_agrees_on_the_key<S: Homomorphic>(
    ceremony: Ceremony<S>,
) {
    let secrets = random_scalars::<S::Scalar>(4);
    let mut views = [Some(1), Some(3), Some(5), None].map(|p| KeyGeneration::new(&ceremony, p));
    // Dealer 5 stays away. Dealers 2 and 4 cheat party 3, and only 4 then puts it right.
    let dealt = [1, 2, 3, 4].map(|i| ceremony.deal_secret(i, &secrets[i as usize - 1]).unwrap());
    for (dealer, (dealing, shares)) in (1..).zip(&dealt) {
        let third = if dealer % 2 == 0 { spoil(&shares[2]) } else { shares[2].clone() };
        let sent = [Some(shares[0].clone()), Some(third), Some(shares[4].clone()), None];
        for (view, share) in views.iter_mut().zip(sent) {
            view.sharing(dealer).unwrap().receive_dealing(dealing, share);
        }
    }
    assert_eq!(
        views.each_ref().map(KeyGeneration::complaints),
        [vec![], vec![2, 4], vec![], vec![]]
    );
    let outcomes = views.map(|mut view| {
        for (dealer, answer) in [(2, spoil(&dealt[1].1[2])), (4, dealt[3].1[2].clone())] {
            view.sharing(dealer).unwrap().receive_complaint(3).unwrap();
            view.sharing(dealer).unwrap().receive_answer(answer);
        }
        view.finish().unwrap()
    });
    for outcome in &outcomes {
        assert_eq!(outcome.disqualified, [(2, Fault::WrongAnswer(3)), (5, Fault::NoDealing)]);
        assert_eq!(outcome.commitment, outcomes[0].commitment);
    }
    let shares = Vec::from_iter(outcomes.iter().filter_map(|outcome| outcome.share.clone()));
    let secret = ceremony.recover(&outcomes[3].commitment, &shares).unwrap().value;
    assert_eq!(*secret, secrets[0] + secrets[2] + secrets[3]);
}

fn too_few_dealers_or_a_lost_complaint_give_no_key<S: Homomorphic>(ceremony: Ceremony<S>) {
    let finish = |dealers| {
        let mut view = KeyGeneration::new(&ceremony, Some(1));
        assert!(view.sharing(0).is_err() && view.sharing(6).is_err());
        for dealer in 1..=dealers {
            view.sharing(dealer).unwrap().receive_dealing(&ceremony.deal(dealer).unwrap().0, None);
        }
        view.finish().err()
    };
    assert!(matches!(finish(2), Some(Error::TooFewDealers { needed: 3, qualified: 2, .. })));
    assert_eq!(finish(3), Some(Error::MissingShare(1)));
}

fn bytes_round_trip_and_other_lengths_are_refused<S: PolynomialCommitment>(ceremony: Ceremony<S>) {
    let (dealing, shares) = ceremony.deal(1).unwrap();
    let (dealing, share) = (dealing.to_bytes(), shares[0].to_bytes());
    let accepted = |dealing: &[u8], share: &[u8]| {
        let mut sharing = Sharing::new(&ceremony, 1, Some(1));
        if let Ok(dealing) = Dealing::from_bytes(ceremony.scheme(), dealing) {
            sharing.receive_dealing(&dealing, Share::from_bytes(share).ok());
        }
        sharing.share().is_some()
    };
    assert!(accepted(&dealing, &share));
    let resized = |bytes: &[u8]| {
        [vec![], bytes[..3].to_vec(), bytes[..bytes.len() - 1].to_vec(), [bytes, &[0]].concat()]
    };
    assert!(resized(&dealing).iter().all(|dealing| !accepted(dealing, &share)));
    assert!(resized(&share).iter().all(|share| Share::<S>::from_bytes(share).is_err()));
    assert_eq!(format!("{:?}", shares[0]), "Share { party: 1, .. }");
    assert!(ceremony.answer(&shares, &BTreeSet::new()).unwrap().is_empty());
}

#[test]
fn the_joint_public_key_is_that_of_the_joint_secret() {
    fn run<S: Homomorphic>(scheme: S) -> (S::Commitment, S::Scalar) {
        let ceremony = Ceremony::new(scheme, b"t");
        let mut view = KeyGeneration::new(&ceremony, Some(2));
        for dealer in [1, 2] {
            let (dealing, mut shares) = ceremony.deal(dealer).unwrap();
            view.sharing(dealer).unwrap().receive_dealing(&dealing, shares.pop());
        }
        let outcome = view.finish().unwrap();
        let secret =
            *ceremony.recover(&outcome.commitment, outcome.share.as_slice()).unwrap().value;
        (outcome.commitment, secret)
    }
    let (commitment, secret) = run(feldman(1, 2));
    assert_eq!(P256::mul_vartime(&feldman(1, 2).base, &secret), commitment.public_key().into());
    let (commitment, secret) = run(kzg(1, 2));
    assert_eq!(ark_bls12_381::G1Affine::generator() * secret, commitment.public_key());
}

#[test]
fn a_feldman_dealing_of_too_high_a_degree_is_refused() {
    let ceremony = Ceremony::new(feldman(3, 5), b"t");
    for coefficients in [3, 4] {
        let polynomial = random_scalars(coefficients);
        let dealing = ceremony.scheme().commit(&polynomial, &mut ceremony.transcript_of(1));
        let mut sharing = Sharing::new(&ceremony, 1, None);
        sharing.receive_dealing(&dealing.unwrap(), None);
        assert_eq!(sharing.verdict().is_ok(), coefficients == 3);
    }
}

#[test]
fn impossible_committees_are_refused() {
    for (threshold, parties) in [(0, 0), (0, 3), (4, 3), (1, Quorum::MAX_PARTIES + 1)] {
        assert_eq!(Quorum::new(threshold, parties), Err(Error::Quorum));
    }
    let large = Quorum::new(1025, 2000).unwrap();
    let refusal = Feldman::<P256>::new(large, P256::generator()).err();
    assert_eq!(refusal, Some(Error::ThresholdTooHigh(1024)));
    let refusal = Kzg::new(large, &ReferenceString::generate(4).unwrap()).err();
    assert_eq!(refusal, Some(Error::ThresholdTooHigh(4)));
}
