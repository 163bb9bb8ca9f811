//! Trustees who leave the protocol, which the command line cannot be made to do.

use heirloom_core::Error;

use super::ceremony::SEALED_LEN;
use super::*;

fn start() -> ([Identity; 3], Ceremony) {
    let identities = [(); 3].map(|()| Identity::generate());
    let ceremony = Ceremony::new(2, &identities.each_ref().map(Identity::trustee)).unwrap();
    (identities, ceremony)
}

#[track_caller]
fn assert_rejected<T>(result: Result<T, Error>, words: &str) {
    let error = result.err().unwrap();
    assert!(error.is_rejection() && error.to_string().contains(words), "{error}");
}

/// A board with all reports, on which trustee 1's dealing went through `cheat` before it was signed.
fn cheated<'a>(
    identities: &[Identity; 3],
    ceremony: &'a Ceremony,
    cheat: impl Fn(&mut Vec<u8>),
) -> (Board<'a>, DealerState) {
    let mut board = Board::new(ceremony);
    let (honest, mut state) = ceremony.deal(&identities[0]).unwrap();
    let mut body = message::authenticate(ceremony, &honest).unwrap().2.to_vec();
    cheat(&mut body);
    state.dealing = <sha2::Sha256 as sha2::Digest>::digest(&body).into();
    board.post(&message::sign(ceremony, &identities[0], Round::Dealing, &body).unwrap()).unwrap();
    for identity in &identities[1..] {
        board.post(&ceremony.deal(identity).unwrap().0).unwrap();
    }
    for identity in identities {
        board.post(&board.report(identity).unwrap().0).unwrap();
    }
    (board, DealerState::from_bytes(&state.to_bytes()).unwrap())
}

fn reasons(board: &Board<'_>) -> String {
    board.committee().unwrap().1.iter().map(Disqualified::to_string).collect()
}

#[test]
fn a_dealer_who_spoils_a_share_must_publish_the_right_one() {
    let (identities, ceremony) = start();
    let (board, mut state) = cheated(&identities, &ceremony, |body| body[SEALED_LEN + 40] ^= 1);
    assert_eq!(board.report(&identities[1]).unwrap().1, [1]);
    assert_eq!(board.missing(Round::Answer).unwrap(), [1]);
    assert!(reasons(&board).ends_with("it did not answer the complaint of party 2"));

    let mut answered = board.clone();
    answered.post(&board.answer(&identities[0], &state).unwrap().unwrap()).unwrap();
    assert_eq!(
        (reasons(&answered), answered.missing(Round::Answer).unwrap()),
        (String::new(), vec![])
    );
    let shares = [1, 2].map(|i| answered.share(&identities[i]).unwrap());
    assert!(answered.committee().unwrap().0.recover(&shares).unwrap().wrong().is_empty());

    let mut lied = board.clone();
    state.shares[1] = Share::new(2, 7.into(), ());
    assert!(board.answer(&identities[0], &state).unwrap_err().to_string().contains("damaged"));
    let lie = message::sign(&ceremony, &identities[0], Round::Answer, &state.shares[1].to_bytes());
    lied.post(&lie.unwrap()).unwrap();
    assert_eq!(
        reasons(&lied),
        "trustee 1 is disqualified as a dealer: its answer to party 2 is wrong"
    );
    assert!(board.answer(&identities[1], &state).is_err());
}

#[test]
fn a_share_opens_for_its_recipient_alone_and_a_threshold_of_them_is_never_published() {
    let (identities, ceremony) = start();
    let swap = |body: &mut Vec<u8>| body[SEALED_LEN..3 * SEALED_LEN].rotate_left(SEALED_LEN);
    let (board, state) = cheated(&identities, &ceremony, swap);
    assert_rejected(board.answer(&identities[0], &state), "must not answer");
    assert!(reasons(&board).ends_with("too many parties complain of it"));

    let (dealing, state) = ceremony.deal(&identities[0]).unwrap();
    for share in &state.shares {
        assert!(!dealing.windows(32).any(|window| window == &share.to_bytes()[4..]));
    }
}

#[test]
fn a_signed_dealing_that_is_malformed_or_copied_disqualifies_its_sender() {
    let (identities, ceremony) = start();
    let other = ceremony.deal(&identities[1]).unwrap().0;
    let copy =
        |body: &mut Vec<u8>| *body = message::authenticate(&ceremony, &other).unwrap().2.to_vec();
    for cheat in [&copy as &dyn Fn(&mut Vec<u8>), &Vec::clear, &|body| body.push(0)] {
        let board = cheated(&identities, &ceremony, cheat).0;
        assert_eq!(
            reasons(&board),
            "trustee 1 is disqualified as a dealer: its dealing is not valid"
        );
        assert_eq!(board.share(&identities[0]).unwrap().trustee(), 1);
    }
}

#[test]
fn a_message_is_refused_if_altered_or_from_another_ceremony() {
    let (identities, ceremony) = start();
    let mut board = Board::new(&ceremony);
    let report = board.report(&identities[1]).unwrap().0;
    for position in 0..report.len() {
        let mut altered = report.clone();
        altered[position] ^= 1;
        assert_rejected(board.post(&altered), "");
        assert_rejected(board.post(&report[..position]), "");
    }
    let again = Ceremony::new(2, ceremony.trustees()).unwrap();
    assert_rejected(Board::new(&again).post(&report), "another ceremony");
    assert_eq!(board.missing(Round::Report).unwrap(), [1, 2, 3]);
    board.post(&report).unwrap();
    assert_rejected(board.committee(), "only 0 dealers qualify");
}

#[test]
fn a_dealer_who_shows_two_dealings_stops_the_ceremony() {
    let (identities, ceremony) = start();
    let mut boards = [Board::new(&ceremony), Board::new(&ceremony)];
    let honest = [0, 1].map(|i| ceremony.deal(&identities[i]).unwrap().0);
    let two_faced = [(); 2].map(|()| ceremony.deal(&identities[2]).unwrap().0);
    for (board, shown) in boards.iter_mut().zip(&two_faced) {
        honest.iter().chain([shown]).for_each(|dealing| board.post(dealing).unwrap());
    }
    assert_rejected(boards[0].post(&two_faced[1]), "trustee 3 signed two different dealings");
    let report = boards[1].report(&identities[1]).unwrap().0;
    boards[0].post(&report).unwrap();
    assert_rejected(
        boards[0].share(&identities[0]),
        "trustee 2 did not see the dealing of trustee 3",
    );
}

#[test]
fn a_trustee_with_a_key_of_small_order_is_refused() {
    let bytes = Identity::generate().trustee().to_bytes();
    assert!(Trustee::from_bytes(&bytes).is_ok());
    for start in [bytes.len() - 64, bytes.len() - 32] {
        let mut weak = bytes.clone();
        weak[start..start + 32].fill(0);
        assert!(Trustee::from_bytes(&weak).is_err());
    }
}

#[test]
fn the_largest_ceremony_fits_in_the_files() {
    let identities = Vec::from_iter((0..Ceremony::MAX_TRUSTEES).map(|_| Identity::generate()));
    let mut trustees = Vec::from_iter(identities.iter().map(Identity::trustee));
    let ceremony = Ceremony::new(trustees.len() as u32, &trustees).unwrap();
    let (dealing, state) = ceremony.deal(&identities[0]).unwrap();
    Board::new(&Ceremony::from_bytes(&ceremony.to_bytes()).unwrap()).post(&dealing).unwrap();
    DealerState::from_bytes(&state.to_bytes()).unwrap();
    trustees.push(Identity::generate().trustee());
    assert_eq!(
        Ceremony::new(2, &trustees).unwrap_err().kind(),
        heirloom_core::ErrorKind::OverLimit
    );
}

#[test]
fn an_answer_that_nobody_asked_for_leaves_the_key_as_it_was() {
    let (identities, ceremony) = start();
    let mut board = cheated(&identities, &ceremony, |_| ()).0;
    let before = board.committee().unwrap().0.fingerprint();
    board.post(&message::sign(&ceremony, &identities[2], Round::Answer, b"junk").unwrap()).unwrap();
    assert_eq!(board.committee().unwrap().0.fingerprint(), before);
}

#[test]
fn an_answer_names_each_trustee_once() {
    let (identities, ceremony) = start();
    let (mut board, state) = cheated(&identities, &ceremony, |body| body[SEALED_LEN + 40] ^= 1);
    let twice = state.shares[1].to_bytes().repeat(2);
    board.post(&message::sign(&ceremony, &identities[0], Round::Answer, &twice).unwrap()).unwrap();
    assert!(reasons(&board).starts_with("trustee 1 is disqualified"));
}

#[test]
fn a_key_needs_well_formed_reports_from_enough_trustees_to_open() {
    let (identities, ceremony) = start();
    let mut board = Board::new(&ceremony);
    identities.iter().for_each(|it| board.post(&ceremony.deal(it).unwrap().0).unwrap());
    board.post(&board.report(&identities[0]).unwrap().0).unwrap();
    assert_rejected(board.committee(), "only 1 reported");

    let report = board.report(&identities[1]).unwrap().0;
    let body = message::authenticate(&ceremony, &report).unwrap().2;
    for body in [[body, &[0]].concat(), [&body[..body.len() - 1], &[2]].concat()] {
        let mut board = board.clone();
        board
            .post(&message::sign(&ceremony, &identities[1], Round::Report, &body).unwrap())
            .unwrap();
        assert_rejected(board.committee(), "trustee 2 signed a malformed report");
    }
    board.post(&report).unwrap();
    board.committee().unwrap();
}

#[test]
fn a_share_with_any_bit_flipped_is_refused() {
    let (identities, ceremony) = start();
    let share = cheated(&identities, &ceremony, |_| ()).0.share(&identities[0]).unwrap().to_bytes();
    KeyShare::from_bytes(&share).unwrap();
    for bit in 0..8 * share.len() {
        let mut flipped = share.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(KeyShare::from_bytes(&flipped).is_err(), "{bit}");
    }
}
