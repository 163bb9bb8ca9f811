//! The encoded message, built from the digest.
//!
//! Both paddings are built rather than parsed, so one comparison covers every bit.

use std::iter::{once, repeat_n};

use ark_ff::PrimeField;
use heirloom_r1cs::{Bit, Builder, Lc, Size};

use super::RsaParameters;
use crate::bigint::Number;
use crate::{Digest, HashFunction, Hasher, Message};

/// Eight bits, least significant first.
type Byte<F> = [Bit<F>; 8];

const PSS_TRAILER: u8 = 0xbc;

/// The bits of `00 01 ff … ff 00 ‖ DigestInfo`. No rows.
pub(super) fn pkcs1<F: PrimeField>(
    parameters: RsaParameters,
    function: HashFunction,
    digest: &Digest<F>,
) -> Vec<Bit<F>> {
    let header = digest_info_header(function);
    let filler = parameters.modulus_bits().div_ceil(8) - 3 - header.len() - digest.bytes().len();
    let prefix = once(1).chain(repeat_n(0xff, filler)).chain(once(0)).chain(header);
    big_endian(prefix.map(constant).chain(digest.bytes().iter().copied()).collect())
}

/// The DER of `SEQUENCE { SEQUENCE { OID, NULL }, OCTET STRING }`, up to the digest itself.
pub(super) fn digest_info_header(function: HashFunction) -> Vec<u8> {
    const NIST_HASHES: [u8; 8] = [0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02];
    let arc = match function {
        HashFunction::Sha256 => 1,
        HashFunction::Sha384 => 2,
        HashFunction::Sha512 => 3,
    };
    let length = function.digest_bytes() as u8;
    [&[0x30, 17 + length, 0x30, 13, 0x06, 9][..], &NIST_HASHES, &[arc, 0x05, 0, 0x04, length]]
        .concat()
}

/// The bits of `(00 … 00 01 ‖ salt) ⊕ MGF1(H) ‖ H ‖ bc`, cut to one less than the modulus has,
/// where `H = Hash(00⁸ ‖ digest ‖ salt)` and the prover chooses the salt.
///
/// The salt can only be read through the mask, which needs `H`. So the prover copies `H`, as the
/// `seed`, and the masked salt from `power`, and the seed is then checked against the hash.
pub(super) fn pss<F: PrimeField>(
    b: &mut Builder<F>,
    hasher: &mut Hasher<F>,
    parameters: RsaParameters,
    salt_len: usize,
    digest: &Digest<F>,
    power: &Number<F>,
) -> Vec<Bit<F>> {
    let longest = parameters.max_salt_len(hasher.function());
    let Some(zeros) = longest.checked_sub(salt_len) else {
        b.fail(format!("a salt of {salt_len} bytes is longer than the {longest} that fit"));
        return Vec::new();
    };
    let (seed, masked_salt) = copy_from(b, power, hasher.function().digest_bytes(), salt_len);
    let mask = mgf1(b, hasher, &seed, parameters.masked_len(hasher.function()));

    let salt =
        masked_salt.iter().zip(&mask[zeros + 1..]).map(|(masked, mask)| xor(b, masked, mask));
    let salt = Message::fixed(salt.collect());
    let hash = salted_hash(b, hasher, digest, &salt, &seed);

    let mut bytes = mask[..=zeros].to_vec();
    bytes[zeros][0] = !bytes[zeros][0];
    bytes.extend(masked_salt.iter().chain(hash.bytes()).chain(&[constant(PSS_TRAILER)]));
    let mut bits = big_endian(bytes);
    bits.truncate(parameters.modulus_bits() - 1);
    bits
}

/// As [`pss`], for a salt of hidden length from `least` on.
///
/// The prover copies all of the masked part. Unmasked, it must be `01 ‖ salt` moved to its end,
/// where the salt is a hidden message that is hashed with the digest.
pub(super) fn pss_hidden_salt<F: PrimeField>(
    b: &mut Builder<F>,
    hasher: &mut Hasher<F>,
    parameters: RsaParameters,
    least: usize,
    digest: &Digest<F>,
    power: &Number<F>,
) -> Vec<Bit<F>> {
    let (hash_len, masked_len) =
        (hasher.function().digest_bytes(), parameters.masked_len(hasher.function()));
    let (seed, mut masked) = copy_from(b, power, hash_len, masked_len);
    let mut mask = mgf1(b, hasher, &seed, masked_len);
    // The encoding has one bit less than the modulus, and what its first byte has beyond is zero.
    let used = (parameters.modulus_bits() - 2) % 8 + 1;
    for bit in used..8 {
        b.enforce_equal("is within the encoding", masked[0][bit], 0);
        (masked[0][bit], mask[0][bit]) = (Bit::constant(false), Bit::constant(false));
    }
    let unmasked =
        Vec::from_iter(masked.iter().zip(&mask).map(|(masked, mask)| xor(b, masked, mask)));

    let plain = unmasked.clone();
    let salt = Message::hinted(b, masked_len - 1, move |values| {
        let bytes = plain.iter().map(|byte| values.eval(byte).to_int().unwrap_or(0) as u8);
        zeroize::Zeroizing::new(bytes.skip_while(|&byte| byte == 0).skip(1).collect())
    });
    let length_bits = masked_len.ilog2() as usize + 1;
    b.to_bits("salt is long enough", salt.length() - least as i64, length_bits);
    let zeros = b.to_bits("zeros", -salt.length() + (masked_len - 1) as i64, length_bits);
    // Only zeros follow the salt, so only zeros fall off the end.
    let mut moved = Vec::from_iter(once(Lc::from(1)).chain(salt.bytes().iter().cloned()));
    for (stage, &is_on) in zeros.iter().enumerate() {
        let far = repeat_n(Lc::zero(), 1 << stage).chain(moved.clone());
        let byte = |(near, far): (&Lc<F>, Lc<F>)| {
            let (byte, near, change) =
                (b.witness("moved", Size::Small(8)), near.clone(), far - near);
            b.enforce("moved", &change, is_on, byte - &near);
            b.hint(move |frame| {
                frame.set(
                    byte,
                    frame.eval(&near) + frame.eval(&change) * i64::from(frame.bit(is_on)).into(),
                )
            });
            byte.into()
        };
        moved = moved.iter().zip(far).map(byte).collect();
    }
    moved
        .into_iter()
        .zip(unmasked)
        .for_each(|(own, plain)| b.enforce_equal("is the salt", own, plain));

    let hash = salted_hash(b, hasher, digest, &salt, &seed);
    masked.extend(hash.bytes().iter().chain(&[constant(PSS_TRAILER)]));
    let mut bits = big_endian(masked);
    bits.truncate(parameters.modulus_bits() - 1);
    bits
}

/// `x ⊕ y = x + y − 2·(x ∧ y)`.
fn xor<F: PrimeField>(b: &mut Builder<F>, x: &Byte<F>, y: &Byte<F>) -> Lc<F> {
    let both: Byte<F> = std::array::from_fn(|i| b.and("unmasked", x[i], y[i]));
    Lc::from_bits(x) + Lc::from_bits(y) - Lc::from_bits(&both) * 2
}

/// `Hash(00⁸ ‖ digest ‖ salt)`, which is proved to be `seed`.
fn salted_hash<F: PrimeField>(
    b: &mut Builder<F>,
    hasher: &mut Hasher<F>,
    digest: &Digest<F>,
    salt: &Message<F>,
    seed: &[Lc<F>],
) -> Digest<F> {
    let prefix =
        repeat_n(Lc::zero(), 8).chain(digest.bytes().iter().map(|byte| Lc::from_bits(byte)));
    let hash = hasher.digest(b, &salt.with_prefix(prefix.collect()));
    for (seed, byte) in seed.iter().zip(hash.bytes()) {
        b.enforce_equal("seed is the hash", seed, Lc::from_bits(byte));
    }
    hash
}

/// The prover's claim of what stands where the hash and the masked salt belong in `power`.
fn copy_from<F: PrimeField>(
    b: &mut Builder<F>,
    power: &Number<F>,
    hash_len: usize,
    salt_len: usize,
) -> (Vec<Lc<F>>, Vec<Byte<F>>) {
    let seed: Vec<_> = (0..hash_len).map(|_| b.witness("seed", Size::Small(8))).collect();
    let masked_salt: Vec<Byte<F>> =
        (0..salt_len).map(|_| std::array::from_fn(|_| b.bit("masked salt"))).collect();
    let claim = (seed.iter().map(|&byte| byte.into()).collect(), masked_salt.clone());
    let power = power.clone();
    b.hint(move |frame| {
        let bytes = zeroize::Zeroizing::new(power.value(frame).magnitude().to_bytes_le());
        let mut backwards = bytes.iter().copied().chain(std::iter::repeat(0)).skip(1);
        for (&var, byte) in seed.iter().rev().zip(&mut backwards) {
            frame.set(var, i64::from(byte));
        }
        for (bits, byte) in masked_salt.iter().rev().zip(backwards) {
            frame.set_word(bits, byte.into());
        }
    });
    claim
}

/// At least `length` bytes of `Hash(seed ‖ 0) ‖ Hash(seed ‖ 1) ‖ …`, with 32-bit counters.
fn mgf1<F: PrimeField>(
    b: &mut Builder<F>,
    hasher: &mut Hasher<F>,
    seed: &[Lc<F>],
    length: usize,
) -> Vec<Byte<F>> {
    let block = |counter: u32| {
        let counter = counter.to_be_bytes().map(|byte| Lc::from(i64::from(byte)));
        let message = Message::fixed([seed, &counter].concat());
        b.scope("mask", |b| hasher.digest(b, &message)).bytes().to_vec()
    };
    (0..length.div_ceil(seed.len()) as u32).flat_map(block).collect()
}

pub(super) fn constant<F: PrimeField>(byte: u8) -> Byte<F> {
    std::array::from_fn(|i| Bit::constant(byte >> i & 1 == 1))
}

/// The bits of the integer that `bytes` spell, least significant first.
fn big_endian<F>(bytes: Vec<Byte<F>>) -> Vec<Bit<F>> {
    bytes.into_iter().rev().flatten().collect()
}
