use heirloom_curves::{P256, Ristretto};

use super::*;
use crate::Rejected;

fn scheme(repetitions: u8, zero_bits: u8) -> Okamoto<Ristretto> {
    Okamoto::new(8, Parameters::new(repetitions, zero_bits).unwrap(), 64).unwrap()
}

#[test]
fn a_signature_holds_for_its_own_key_and_message_alone() {
    let scheme = scheme(16, 8);
    let key = scheme.signing_key(&scheme.generate().to_bytes()).unwrap();
    let public = scheme.verifying_key(&key.verifying_key().to_bytes()).unwrap();
    let signature = key.sign(b"message").unwrap();
    assert_eq!(public.verify(b"message", &signature), Ok(()));
    assert_eq!(public.verify(b"massage", &signature), Err(Rejected));
    assert_eq!(public.verify(b"message", &signature[1..]), Err(Rejected));
    assert_eq!(scheme.generate().verifying_key().verify(b"message", &signature), Err(Rejected));
    assert_ne!(key.sign(b"message").unwrap(), signature);
}

#[test]
fn a_signature_with_more_repetitions_than_the_scheme_is_rejected() {
    let (strict, loose) = (scheme(16, 8), scheme(22, 6));
    let key = strict.generate();
    let mut bytes = key.to_bytes();
    assert_eq!(loose.signing_key(&bytes).err(), Some(Error::MalformedKey));
    bytes[10..12].copy_from_slice(&[22, 6]);
    let same_scalars = loose.signing_key(&bytes).unwrap();
    let signature = same_scalars.sign(b"").unwrap();
    assert_eq!(same_scalars.verifying_key().verify(b"", &signature), Ok(()));
    assert_eq!(key.verifying_key().verify(b"", &signature), Err(Rejected));
}

#[test]
fn parameters_that_allow_no_leakage_are_refused() {
    let allowance = |key_scalars, repetitions| {
        let parameters = Parameters::new(repetitions, 4).unwrap();
        Okamoto::<P256>::new(key_scalars, parameters, 64).map(|scheme| scheme.leakage_bits())
    };
    for key_scalars in [0, 1, 2, 9] {
        assert_eq!(allowance(key_scalars, 32), Err(Error::NoAllowance { needed: 10 }));
    }
    assert_eq!(allowance(10, 32), Ok(9 * 255 - 2099 - 128));
    assert_eq!(allowance(1025, 32), Err(Error::KeyTooLong));
    assert_eq!(allowance(10, 31), Err(fischlin::Error::Unsound(124).into()));
}

#[test]
fn the_identity_and_truncated_keys_are_refused_and_scalars_are_not_printed() {
    let scheme = scheme(16, 8);
    let key = scheme.generate();
    let mut public = key.verifying_key().to_bytes();
    public.splice(public.len() - 32.., [0; 32]);
    assert_eq!(scheme.verifying_key(&public), Err(Error::MalformedKey));
    let secret = key.to_bytes();
    assert_eq!(scheme.signing_key(&secret[..secret.len() - 32]).err(), Some(Error::MalformedKey));
    assert!(!format!("{key:?}").contains("scalars"));
}
