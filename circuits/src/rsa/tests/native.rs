//! Agreement with the `rsa` crate.

use heirloom_lookups::Costs;
use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use rsa::BoxedUint;
use sha2::{Digest, Sha256};

use super::{MESSAGE, signed};
use crate::rsa::{RsaPadding, RsaParameters};

fn verifies(parameters: RsaParameters, modulus: &BigUint, signature: &BigUint) -> bool {
    let (modulus, digits) = (modulus.to_bytes_be(), signature.to_bytes_be());
    let signature = [vec![0; modulus.len().saturating_sub(digits.len())], digits].concat();
    let modulus = BoxedUint::from_be_slice_vartime(&modulus);
    let key = rsa::PublicKey::new(modulus, parameters.exponent().into()).unwrap();
    let digest = Sha256::digest(MESSAGE);
    match parameters.padding() {
        RsaPadding::Pkcs1 => key.pkcs1v15_verify_prehash::<Sha256>(&digest, &signature).is_ok(),
        RsaPadding::Pss { salt_len } | RsaPadding::PssHiddenSalt { least: salt_len } => {
            key.verify(rsa::Pss::<Sha256>::new_with_salt(salt_len), &digest, &signature).is_ok()
        }
    }
}

#[test]
fn the_circuit_and_the_rsa_crate_agree_on_valid_and_damaged_signatures() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for case in 0..6 {
        let bits = if case < 2 { 2057 } else { 2048 + rng.next_u32() as usize % 1024 };
        let salt_len = rng.next_u32() as usize % 65;
        let padding = [RsaPadding::Pkcs1, RsaPadding::Pss { salt_len }][case % 2];
        let parameters = RsaParameters::new(bits, (rng.next_u32() % 64) | 3, padding).unwrap();
        let (statement, key, encoded) = signed(parameters, &Costs::DORIAN);

        let valid = key.sign_raw(&encoded);
        assert!(verifies(parameters, &key.modulus, &valid));
        let mut flip =
            |number: &BigUint| number ^ (BigUint::from(1u8) << (rng.next_u32() as usize % bits));
        let other_encoding = flip(&BigUint::from_bytes_be(&encoded)).to_bytes_be();
        let damaged = [
            flip(&valid),
            key.sign_raw(&other_encoding),
            &valid + &key.modulus,
            &key.modulus - &valid,
        ];
        for signature in damaged.iter().chain([&valid]) {
            let accepted = statement.check(&key.modulus, signature).is_empty();
            assert_eq!(accepted, verifies(parameters, &key.modulus, signature), "{parameters:?}");
        }
    }
}
