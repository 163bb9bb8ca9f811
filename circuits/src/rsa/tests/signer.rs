//! A plain RSA signer, with keys that are quick to make and no good for anything else.

use num_bigint::BigUint;
use num_traits::{One, Zero};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use sha2::{Digest, Sha256, Sha384, Sha512};

use crate::HashFunction;
use crate::rsa::{RsaPadding, RsaParameters};

/// A modulus made of many small primes.
pub(super) struct Key {
    pub(super) modulus: BigUint,
    /// Each prime, its private exponent, and its coefficient in the Chinese remainder theorem.
    primes: Vec<[BigUint; 3]>,
}

impl Key {
    /// A key whose modulus begins with the bits `100`, so that `s + n` usually has its length.
    pub(super) fn new(parameters: RsaParameters, seed: u64) -> Self {
        let exponent = BigUint::from(parameters.exponent());
        let private = |prime: &BigUint| exponent.modinv(&(prime - 1u8));
        let prime_from = |start: BigUint| {
            let passes = |n: &BigUint, base: u8| BigUint::from(base).modpow(&(n - 1u8), n).is_one();
            let odd = std::iter::successors(Some(start | BigUint::one()), |n| Some(n + 2u8));
            let mut primes = odd.filter(|n| [2, 3, 5, 7].iter().all(|&base| passes(n, base)));
            primes.find(|prime| private(prime).is_some()).unwrap()
        };
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let count = parameters.modulus_bits() / 64 - 1;
        let mut primes: Vec<_> = (0..count).map(|_| prime_from(rng.next_u64().into())).collect();
        let target = BigUint::from(33u8) << (parameters.modulus_bits() - 6);
        primes.push(prime_from(target / primes.iter().product::<BigUint>()));

        let modulus: BigUint = primes.iter().product();
        let complete = |prime: BigUint| {
            let others = &modulus / &prime;
            let (exponent, inverse) = (private(&prime).unwrap(), others.modinv(&prime).unwrap());
            [prime, exponent, others * inverse]
        };
        Self { primes: primes.into_iter().map(complete).collect(), modulus }
    }

    pub(super) fn sign_raw(&self, encoded: &[u8]) -> BigUint {
        let encoded = BigUint::from_bytes_be(encoded);
        let add = |sum, [prime, exponent, coefficient]: &[BigUint; 3]| {
            sum + encoded.modpow(exponent, prime) * coefficient
        };
        self.primes.iter().fold(BigUint::zero(), add) % &self.modulus
    }
}

fn hash(function: HashFunction, parts: &[&[u8]]) -> Vec<u8> {
    match function {
        HashFunction::Sha256 => Sha256::digest(parts.concat()).to_vec(),
        HashFunction::Sha384 => Sha384::digest(parts.concat()).to_vec(),
        HashFunction::Sha512 => Sha512::digest(parts.concat()).to_vec(),
    }
}

/// The encoded message of RFC 8017, section 9.
pub(super) fn encode(parameters: RsaParameters, function: HashFunction, message: &[u8]) -> Vec<u8> {
    let (bits, digest) = (parameters.modulus_bits(), hash(function, &[message]));
    let RsaPadding::Pss { salt_len } = parameters.padding() else {
        let header = match function {
            HashFunction::Sha256 => "003031300d060960864801650304020105000420",
            HashFunction::Sha384 => "003041300d060960864801650304020205000430",
            HashFunction::Sha512 => "003051300d060960864801650304020305000440",
        };
        let tail = [hex::decode(header).unwrap(), digest].concat();
        return [vec![0, 1], vec![0xff; bits.div_ceil(8) - 2 - tail.len()], tail].concat();
    };
    let salt: Vec<u8> = (0..salt_len).map(|i| (37 * i + 11) as u8).collect();
    let zeros = (bits - 1).div_ceil(8) - salt_len - digest.len() - 2;
    encode_block(bits, function, message, &salt, [&vec![0; zeros][..], &[1], &salt].concat())
}

/// The PSS encoding that hashes `salt` and masks `block`, whatever that holds.
pub(super) fn encode_block(
    bits: usize,
    function: HashFunction,
    message: &[u8],
    salt: &[u8],
    mut block: Vec<u8>,
) -> Vec<u8> {
    let seed = hash(function, &[&[0; 8], &hash(function, &[message]), salt]);
    let length = (bits - 1).div_ceil(8);
    let mask = (0u32..).flat_map(|counter| hash(function, &[&seed, &counter.to_be_bytes()]));
    block.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
    block[0] &= 0xff >> (8 * length - (bits - 1));
    [block, seed, vec![0xbc]].concat()
}
