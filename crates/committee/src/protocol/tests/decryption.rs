use ark_ff::Field;
use heirloom_curves::{Group, P256, random_scalars};

use super::feldman;
use crate::protocol::*;

#[test]
fn a_threshold_decrypts_and_a_wrong_partial_is_named() {
    let ceremony = Ceremony::new(feldman(3, 5), b"t");
    let (scheme, (dealing, shares)) = (ceremony.scheme(), ceremony.deal(1).unwrap());
    let (plaintext, blinding) = (P256::generator(), random_scalars(1)[0]);
    let mask = P256::mul_vartime(&dealing.commitment().public_key().into(), &blinding);
    let ciphertext = [P256::mul_vartime(&scheme.base, &blinding), plaintext + mask];
    let under =
        |context| Decryption::new(scheme, dealing.commitment(), ciphertext, context).unwrap();
    let decryption = under(b"case 1");
    let mut partials = Vec::from_iter(shares.iter().map(|s| decryption.contribute(s).unwrap()));

    assert_eq!(decryption.combine(&partials[2..]).unwrap().value, plaintext);
    let too_few = |valid, wrong| Some(Error::TooFew { needed: 3, valid, wrong });
    assert_eq!(
        decryption.combine(&[&partials[3..], &partials[4..]].concat()).err(),
        too_few(2, vec![])
    );
    assert_eq!(under(b"case 2").combine(&partials[2..]).err(), too_few(0, vec![0, 1, 2]));

    // Party 2 negates its point, and party 4 passes off party 5's contribution as its own.
    let [mut negated, mut copied] = [1, 4].map(|i| partials[i].to_bytes());
    negated[4] ^= 1;
    copied[0] = 4;
    partials[1] = PartialDecryption::from_bytes(&negated).unwrap();
    partials[3] = PartialDecryption::from_bytes(&copied).unwrap();
    let combined = decryption.combine(&partials).unwrap();
    assert_eq!((combined.value, combined.wrong), (plaintext, vec![1, 3]));
    assert!(PartialDecryption::<P256>::from_bytes(&copied[1..]).is_err());

    let wrong = Share::new(1, *shares[0].expose() + <P256 as Group>::Scalar::ONE, ());
    assert_eq!(decryption.contribute(&wrong), Err(Error::WrongShare(1)));
}
