use curve25519_dalek::constants::EIGHT_TORSION;
use curve25519_dalek::{EdwardsPoint, Scalar as DalekScalar};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use heirloom_curves::Curve as _;
use heirloom_lookups::Costs;
use heirloom_r1cs::Circuit;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use sha2::{Digest, Sha512};

use super::model::{Wei25519, decode_vartime};
use super::*;
use crate::HashEncoding;
use crate::curve::Point;
use crate::curve::tests::{assert_each_kind_is_pinned, broken, forge_number};

const CAPACITY: usize = 64;
const NONE: [&str; 0] = [];

fn bytes(number: &BigUint) -> [u8; 32] {
    let digits = number.to_bytes_le();
    std::array::from_fn(|position| digits.get(position).copied().unwrap_or(0))
}

fn multiple(scalar: u64) -> EdwardsPoint {
    EdwardsPoint::mul_base(&scalar.into())
}

fn encode(point: EdwardsPoint) -> [u8; 32] {
    point.compress().0
}

#[derive(Clone)]
struct Case {
    key: [u8; 32],
    message: Vec<u8>,
    signature: [u8; 64],
}

impl Case {
    /// Signs with the logarithms `a` and `r`, whatever the encodings beside them say.
    fn signed((a, key): (u64, [u8; 32]), (r, nonce): (u64, [u8; 32]), message: &[u8]) -> Self {
        let digest = Sha512::digest([&nonce, &key, message].concat());
        let c = DalekScalar::from_bytes_mod_order_wide(&digest.into());
        let s = DalekScalar::from(r) + c * DalekScalar::from(a);
        let signature = [nonce, s.to_bytes()].concat().try_into().unwrap();
        Self { key, message: message.to_vec(), signature }
    }

    fn ordinary() -> Self {
        Self::signed(pair(1234), pair(5678), b"ordinary")
    }

    fn is_valid(&self) -> bool {
        let signature = Signature::from_bytes(&self.signature);
        VerifyingKey::from_bytes(&self.key)
            .is_ok_and(|key| key.verify_strict(&self.message, &signature).is_ok())
    }
}

fn pair(scalar: u64) -> (u64, [u8; 32]) {
    (scalar, encode(multiple(scalar)))
}

struct Fixture {
    circuit: Circuit<F>,
    key: Ed25519Key,
    message: Message<F>,
    signature: Ed25519Signature,
}

impl Fixture {
    fn new(key: fn(&mut Builder<F>) -> Ed25519Key) -> Self {
        Self::with(key, HashEncoding::Bits, &Costs::BITS_ONLY)
    }

    fn with(key: fn(&mut Builder<F>) -> Ed25519Key, encoding: HashEncoding, costs: &Costs) -> Self {
        let mut b = Builder::new();
        let (key, message) = (key(&mut b), Message::hidden(&mut b, CAPACITY));
        let mut hasher = Hasher::new(HashFunction::Sha512, encoding);
        let signature = verify_ed25519(&mut b, &mut hasher, &key, &message);
        Self { circuit: heirloom_lookups::finish(b, costs).unwrap().0, key, message, signature }
    }

    fn inputs(&self, case: &Case) -> Inputs<'_, F> {
        let mut inputs = self.circuit.inputs();
        self.key.assign(&mut inputs, &case.key);
        self.message.assign(&mut inputs, &case.message).unwrap();
        self.signature.assign(&mut inputs, &case.signature);
        inputs
    }

    fn broken(&self, case: &Case) -> Vec<String> {
        broken(&self.circuit, self.inputs(case))
    }
}

#[test]
fn circuit_agrees_with_dalek_on_valid_and_damaged_signatures() {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    for fixture in [Ed25519Key::public, Ed25519Key::hidden].map(Fixture::new) {
        for length in [0, 1, 17, 32, 47, 48, 63, 64] {
            let signer = SigningKey::from_bytes(&std::array::from_fn(|_| rng.next_u32() as u8));
            let message: Vec<u8> = (0..length).map(|_| rng.next_u32() as u8).collect();
            let signature = signer.sign(&message).to_bytes();
            let case = Case { key: signer.verifying_key().to_bytes(), message, signature };
            assert_eq!(fixture.broken(&case), NONE);
            for part in 0..if length == 0 { 3 } else { 4 } {
                let mut damaged = case.clone();
                let (nonce, s) = damaged.signature.split_at_mut(32);
                let target = &mut [nonce, s, &mut damaged.key, &mut damaged.message][part];
                target[rng.next_u32() as usize % target.len()] ^= 1 << (rng.next_u32() % 8);
                assert!(!damaged.is_valid() && !fixture.broken(&damaged).is_empty());
            }
        }
    }
}

#[test]
fn small_and_equal_keys_and_nonces_are_provable() {
    let fixture = Fixture::new(Ed25519Key::hidden);
    for (a, r) in [(1, 1), (1, 2), (2, 1), (8, 8)] {
        let case = Case::signed(pair(a), pair(r), b"small");
        assert!(case.is_valid());
        assert_eq!(fixture.broken(&case), NONE);
    }
}

#[test]
fn verifier_derives_the_provers_public_inputs() {
    let (fixture, case) = (Fixture::new(Ed25519Key::public), Case::ordinary());
    let proved = fixture.inputs(&case).solve().unwrap().public_inputs();
    assert_eq!(proved, Ed25519Key::public_inputs(&case.key).unwrap());
}

#[test]
fn s_beyond_the_order_is_refused() {
    let (fixture, mut case) = (Fixture::new(Ed25519Key::public), Case::ordinary());
    let s = BigUint::from_bytes_le(&case.signature[32..]);
    let top_bits = [253, 254, 255].map(|bit| BigUint::from(1u8) << bit);
    for excess in top_bits.into_iter().chain([Scalar::MODULUS.into()]) {
        case.signature[32..].copy_from_slice(&bytes(&(&s + excess)));
        assert!(!case.is_valid());
        assert_eq!(fixture.broken(&case), ["ed25519/s is below the order"]);
    }
}

#[test]
fn wrong_sign_bit_is_refused() {
    let flipped = |scalar| (scalar, encode(-multiple(scalar)));
    let case = Case::signed(pair(12), flipped(34), b"sign");
    assert!(!case.is_valid());
    assert_eq!(Fixture::new(Ed25519Key::public).broken(&case), ["ed25519/encoding/sign"]);

    // The prover keeps the point whose logarithm it used, under the encoding of its negative.
    let fixture = Fixture::new(Ed25519Key::hidden);
    let mut inputs = fixture.inputs(&Case::signed(flipped(12), pair(34), b"sign"));
    inputs.forge(fixture.circuit.wires("eighth y")[0], |y| -y);
    assert_eq!(broken(&fixture.circuit, inputs), ["Ed25519 key/encoding/sign"]);
}

/// What fails when `encoding` is claimed for `point`, with `x_bits` in place of the prover's.
fn broken_encoding(point: &BigUint, encoding: &BigUint, x_bits: Option<BigUint>) -> Vec<String> {
    let point = decode_vartime(point).unwrap();
    let mut b = Builder::new();
    let bits = b.bits("claimed", ENCODING_BITS);
    let point = Point::constant(point);
    enforce_encoding(&mut b, &point, &bits);
    let circuit = b.finish().unwrap();
    let mut inputs = circuit.inputs();
    assign_bits(&mut inputs, &bits, &bytes(encoding));
    if let Some(x) = x_bits {
        forge_number(&circuit, &mut inputs, "x bit", &(x >> 1));
    }
    broken(&circuit, inputs)
}

#[test]
fn y_beyond_the_prime_is_refused() {
    let prime = BigUint::from(F::MODULUS);
    let small = (2..19u8).map(BigUint::from).filter(|y| decode_vartime(y).is_some());
    let small: Vec<_> = small.collect();
    assert!(!small.is_empty());
    for y in small {
        assert_eq!(broken_encoding(&y, &y, None), NONE);
        assert_eq!(broken_encoding(&y, &(&y + &prime), None), ["encoding/y is below the prime"]);
        assert!(decode_vartime(&(y + &prime)).is_none());
    }
}

#[test]
fn x_beyond_the_prime_cannot_flip_the_sign() {
    use ark_ff::Field;
    let d = -F::from(121_665) / F::from(121_666);
    let y_at = |x: F| ((F::ONE + x * x) / (F::ONE - d * x * x)).sqrt();
    let (x, y) = (1..19u8).find_map(|x| Some((x, BigUint::from(y_at(x.into())?)))).unwrap();
    let [honest, flipped] = [x, x + 1].map(|x| &y + (BigUint::from(x % 2) << 255));
    assert_eq!(broken_encoding(&honest, &honest, None), NONE);
    let wrapped = BigUint::from(F::MODULUS) + x;
    assert_eq!(
        broken_encoding(&honest, &flipped, Some(wrapped)),
        ["encoding/x is below the prime"]
    );
}

#[test]
fn nonces_of_small_or_mixed_order_are_refused() {
    let fixture = Fixture::new(Ed25519Key::public);
    for (index, torsion) in EIGHT_TORSION.into_iter().enumerate() {
        let small = Case::signed(pair(12), (0, encode(torsion)), b"torsion");
        assert!(!small.is_valid());
        assert!(fixture.broken(&small).contains(&"ed25519/add/distinct x".to_owned()));
        let mixed = Case::signed(pair(12), (34, encode(multiple(34) + torsion)), b"torsion");
        assert_eq!(fixture.broken(&mixed).contains(&"ed25519/encoding/y".to_owned()), index != 0);
    }
}

#[test]
fn keys_of_small_or_mixed_order_are_refused() {
    let fixture = Fixture::new(Ed25519Key::hidden);
    let small = EIGHT_TORSION.map(|torsion| (0, torsion));
    let mixed = EIGHT_TORSION[1..].iter().map(|torsion| (12, multiple(12) + torsion));
    for (a, key) in small.into_iter().chain(mixed) {
        assert!(Ed25519Key::public_inputs(&encode(key)).is_none());
        let broken = fixture.broken(&Case::signed((a, encode(key)), pair(34), b"torsion"));
        assert!(broken.iter().any(|path| path.starts_with("Ed25519 key/")), "{broken:?}");
    }
}

#[test]
fn eighth_of_small_order_cannot_be_doubled_three_times() {
    let fixture = Fixture::new(Ed25519Key::hidden);
    let eighth = decode_vartime(&BigUint::from_bytes_le(&encode(EIGHT_TORSION[1]))).unwrap();
    let mut inputs = fixture.inputs(&Case::ordinary());
    inputs.forge(fixture.circuit.wires("eighth x")[0], move |_| eighth.x());
    inputs.forge(fixture.circuit.wires("eighth y")[0], move |_| eighth.y());
    assert!(broken(&fixture.circuit, inputs).contains(&"Ed25519 key/double/slope".to_owned()));
}

#[test]
fn challenge_of_another_message_is_refused() {
    let (fixture, case) = (Fixture::new(Ed25519Key::public), Case::ordinary());
    let honest = fixture.circuit.simulate(fixture.inputs(&case)).unwrap();
    let mut inputs = fixture.inputs(&Case { message: b"another".to_vec(), ..case });
    for wire in fixture.circuit.wires("ed25519/digit") {
        let digit = honest.get(wire);
        inputs.forge(wire, move |_| digit);
    }
    assert_eq!(broken(&fixture.circuit, inputs), ["ed25519/congruence/column"]);
}

#[test]
fn ladder_takes_extreme_digits_and_refuses_those_that_reach_the_identity() {
    let power = |exponent| BigUint::from(1u8) << exponent;
    let run = |k: &BigUint| {
        let mut b = Builder::new();
        let digits = b.bits("digit", LADDER_BITS);
        let expected = Wei25519::BASE_POINT * Scalar::from(power(LADDER_BITS) + k * 2u8 + 1u8);
        shifted_multiple(&mut b, &digits, &Point::constant(Wei25519::BASE_POINT))
            .enforce_equal(&mut b, &Point::constant(expected.affine()));
        let circuit = b.finish().unwrap();
        let mut inputs = circuit.inputs();
        assign_bits(&mut inputs, &digits, &bytes(k));
        broken(&circuit, inputs)
    };
    assert_eq!(run(&BigUint::ZERO), NONE);
    assert_eq!(run(&(power(LADDER_BITS) - 1u8)), NONE);
    // All but the last of these digits lead to ℓ·P.
    let k = BigUint::from(Scalar::MODULUS) - power(LADDER_BITS - 1) - 1u8;
    assert!(run(&k).contains(&"ladder/double and add/sum of slopes".to_owned()));
}

#[test]
fn every_kind_of_prover_value_is_pinned() {
    let pinned_by = ["Ed25519 key/eighth x", "Ed25519 key/eighth y"]
        .map(|wire| (wire, "Ed25519 key/on the curve"));
    for (key, gadgets) in [
        (Ed25519Key::public as fn(&mut _) -> _, ["Ed25519 key", "ed25519/encoding"]),
        (Ed25519Key::hidden, ["Ed25519 key", "ed25519"]),
    ] {
        let fixture = Fixture::new(key);
        let honest = fixture.inputs(&Case::ordinary());
        assert_each_kind_is_pinned(&fixture.circuit, &honest, &gadgets, &pinned_by);
    }
}

#[test]
fn another_hash_function_fails_the_build() {
    let mut b = Builder::new();
    let (key, message) = (Ed25519Key::public(&mut b), Message::fixed(Vec::new()));
    let mut hasher = Hasher::new(HashFunction::Sha384, HashEncoding::Bits);
    verify_ed25519(&mut b, &mut hasher, &key, &message);
    let built = heirloom_lookups::finish(b, &Costs::BITS_ONLY);
    assert!(built.is_err_and(|error| error.to_string().contains("SHA-512")));
}

#[test]
fn sixty_four_bytes_fit_the_row_budget_with_lookups() {
    let fixture = Fixture::with(Ed25519Key::public, HashEncoding::Lookup, &Costs::ROWS);
    assert_eq!(fixture.broken(&Case::ordinary()), NONE);
    let report = fixture.circuit.cost();
    let curve = report.of("ed25519") + report.of("Ed25519 key");
    assert!(curve.rows <= 5_200 && curve.full <= 1_750, "{curve:?}");
    assert!(report.total().rows <= 55_000, "{:?}", report.by_gadget(1));
}
