use heirloom::{Algorithm, Proof, VerifyOptions, verify_many};

use crate::fixtures::{FAMILIES, MESSAGE, Signed};

#[test]
fn the_bad_proofs_among_many_of_several_kinds_are_named() {
    let signed = FAMILIES.map(|algorithm| Signed::new(algorithm, MESSAGE));
    let proofs = signed.each_ref().map(Signed::proof);
    let (right, wrong) = (VerifyOptions::new(), VerifyOptions::new().context("other"));
    for bad in [&[][..], &[0], &[4, 5], &[0, 1, 2, 3, 4, 5, 6]] {
        let options = |place| if bad.contains(&place) { &wrong } else { &right };
        let verdicts =
            verify_many((0..7).map(|i| (&signed[i % 3].key, &proofs[i % 3], options(i))));
        assert_eq!(verdicts.len(), 7);
        for (place, verdict) in verdicts.into_iter().enumerate() {
            let expected = if bad.contains(&place) { Err(true) } else { Ok(FAMILIES[place % 3]) };
            assert_eq!(verdict.map(|it| it.algorithm()).map_err(|it| it.is_rejection()), expected);
        }
    }
    assert!(verify_many([]).is_empty());
}

#[test]
fn verdicts_keep_their_places_beyond_one_batch() {
    let signed = Signed::new(Algorithm::Es256, MESSAGE);
    let (good, options) = (signed.proof(), VerifyOptions::new());
    let mut bytes = good.to_bytes();
    let short = Proof::from_bytes(&bytes[..bytes.len() - 1]).unwrap();
    let last_scalar = bytes.len() - 32;
    bytes[last_scalar] ^= 1;
    let altered = Proof::from_bytes(&bytes).unwrap();
    let foreign = Signed::new(Algorithm::EdDsa, MESSAGE).proof();

    let mut proofs = vec![&good; 133];
    for (place, proof) in [(1, &foreign), (2, &short), (129, &altered), (131, &altered)] {
        proofs[place] = proof;
    }
    let verdicts = verify_many(proofs.into_iter().map(|proof| (&signed.key, proof, &options)));
    let bad: Vec<usize> = (0..133).filter(|&place| verdicts[place].is_err()).collect();
    assert_eq!(bad, [1, 2, 129, 131]);
}
