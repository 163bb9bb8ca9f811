use ark_ff::{AdditiveGroup, PrimeField, UniformRand};
use heirloom_curves::Curve as _;
use heirloom_r1cs::Circuit;
use num_bigint::BigUint;
use p256::ecdsa::signature::hazmat::{PrehashSigner, PrehashVerifier};
use p256::ecdsa::{Signature, SigningKey, VerifyingKey};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::*;
use crate::curve::tests::{assert_each_kind_is_pinned, broken, forge_number};

const G: Affine<P256> = P256::BASE_POINT;
const NONE: [&str; 0] = [];

fn bytes(number: impl Into<BigUint>) -> [u8; 32] {
    let digits = number.into().to_bytes_le();
    std::array::from_fn(|position| digits.get(31 - position).copied().unwrap_or(0))
}

fn reduce(x: F) -> Scalar {
    BigUint::from(x).into()
}

/// The first point with an `x` of at least `from`.
fn point_from(from: impl Into<F>) -> Affine<P256> {
    let from = from.into();
    (0..).find_map(|step| Affine::lift_vartime(from + F::from(step))).unwrap()
}

#[derive(Clone, Copy)]
struct Case {
    key: [[u8; 32]; 2],
    digest: [u8; 32],
    r: [u8; 32],
    s: [u8; 32],
}

impl Case {
    /// Solves `s·R = h·G + r·Q` for the key.
    fn recovered(nonce: Affine<P256>, r: Scalar, s: Scalar, digest: [u8; 32]) -> Self {
        let h = Scalar::from_be_bytes_mod_order(&digest);
        let key = ((nonce * s - G * h).affine() * r.inverse().unwrap()).affine();
        Self { key: [bytes(key.x()), bytes(key.y())], digest, r: bytes(r), s: bytes(s) }
    }

    fn signed(secret: Scalar, k: Scalar, digest: [u8; 32]) -> Self {
        let nonce = (G * k).affine();
        let (r, h) = (reduce(nonce.x()), Scalar::from_be_bytes_mod_order(&digest));
        Self::recovered(nonce, r, (h + r * secret) / k, digest)
    }

    fn ordinary() -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        Self::signed(Scalar::rand(rng), Scalar::rand(rng), [0x5a; 32])
    }

    fn is_valid(&self) -> bool {
        let key = VerifyingKey::from_sec1_bytes(&[&[4][..], &self.key[0], &self.key[1]].concat());
        let signature = Signature::from_slice(&[self.r, self.s].concat());
        key.is_ok_and(|key| signature.is_ok_and(|it| key.verify_prehash(&self.digest, &it).is_ok()))
    }
}

struct Fixture {
    circuit: Circuit<F>,
    key: P256Key,
    digest: Vec<Bit<F>>,
    signature: EcdsaSignature,
}

impl Fixture {
    fn new(key: fn(&mut Builder<F>) -> P256Key) -> Self {
        let mut b = Builder::new();
        let (key, digest) = (key(&mut b), b.bits("digest", 256));
        let signature = verify_ecdsa(&mut b, &key, &digest);
        Self { circuit: b.finish().unwrap(), key, digest, signature }
    }

    fn inputs(&self, case: &Case) -> Inputs<'_, F> {
        let mut inputs = self.circuit.inputs();
        self.key.assign(&mut inputs, &case.key[0], &case.key[1]);
        assign_bits(&mut inputs, &self.digest, &Vec::from_iter(case.digest.into_iter().rev()));
        self.signature.assign(&mut inputs, &case.r, &case.s);
        inputs
    }

    fn broken(&self, case: &Case) -> Vec<String> {
        broken(&self.circuit, self.inputs(case))
    }

    fn set(&self, inputs: &mut Inputs<'_, F>, name: &str, value: F) {
        inputs.forge(self.circuit.wires(name)[0], move |_| value);
    }

    #[track_caller]
    fn accepts(&self, case: &Case) {
        assert!(case.is_valid());
        assert_eq!(self.broken(case), NONE);
    }

    #[track_caller]
    fn refuses(&self, case: &Case, constraint: &str) {
        assert!(!case.is_valid());
        let broken = self.broken(case);
        assert!(broken.iter().any(|path| path.ends_with(constraint)), "{broken:?}");
    }
}

#[test]
fn circuit_agrees_with_p256_on_valid_and_damaged_signatures() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    for fixture in [P256Key::public, P256Key::hidden].map(Fixture::new) {
        for _ in 0..12 {
            let signer = SigningKey::from_slice(&bytes(Scalar::rand(rng))).unwrap();
            let digest = bytes(F::rand(rng));
            let signature: Signature = signer.sign_prehash(&digest).unwrap();
            let (r, s) = signature.split_bytes();
            let key = signer.verifying_key().to_sec1_point(false);
            let key = [1, 33].map(|at| key.as_bytes()[at..at + 32].try_into().unwrap());
            let case = Case { key, digest, r: r.into(), s: s.into() };
            fixture.accepts(&case);
            fixture.accepts(&Case { s: bytes(-Scalar::from_be_bytes_mod_order(&case.s)), ..case });
            for part in 0..5 {
                let mut damaged = case;
                let Case { key: [x, y], digest, r, s } = &mut damaged;
                [x, y, digest, r, s][part][rng.next_u32() as usize % 32] ^=
                    1 << (rng.next_u32() % 8);
                assert!(!damaged.is_valid() && !fixture.broken(&damaged).is_empty());
            }
        }
    }
}

#[test]
fn verifier_derives_the_provers_public_inputs() {
    let (fixture, case) = (Fixture::new(P256Key::public), Case::ordinary());
    let proved = fixture.inputs(&case).solve().unwrap().public_inputs();
    assert_eq!(proved, P256Key::public_inputs(&case.key[0], &case.key[1]).unwrap());
}

#[test]
fn a_coordinate_beyond_the_prime_gives_no_public_inputs() {
    let (largest, prime) = (bytes(-F::ONE), bytes(F::MODULUS));
    assert_eq!(P256Key::public_inputs(&largest, &largest), Some([-F::ONE; 2]));
    assert_eq!(P256Key::public_inputs(&prime, &largest), None);
    assert_eq!(P256Key::public_inputs(&largest, &prime), None);
}

#[test]
fn computed_key_is_bound_to_its_coordinates() {
    let fixture =
        Fixture::new(|b| P256Key::from_coordinates(b, Lc::constant(G.x()), Lc::constant(G.y())));
    fixture.accepts(&Case::signed(Scalar::ONE, Scalar::from(9), [1; 32]));
    let other = Case::ordinary();
    let mut inputs = fixture.inputs(&other);
    let [x, y] = P256Key::public_inputs(&other.key[0], &other.key[1]).unwrap();
    fixture.set(&mut inputs, "P-256 key/x", x);
    fixture.set(&mut inputs, "P-256 key/y", y);
    assert_eq!(broken(&fixture.circuit, inputs), ["P-256 key/x", "P-256 key/y"]);
}

#[test]
fn extreme_digests_are_provable() {
    let fixture = Fixture::new(P256Key::public);
    for digest in [[0; 32], bytes(1u8), bytes(order()), bytes(F::MODULUS), [0xff; 32]] {
        fixture.accepts(&Case::signed(Scalar::from(1234), Scalar::from(5678), digest));
    }
}

#[test]
fn small_and_related_keys_and_nonces_are_provable() {
    let fixture = Fixture::new(P256Key::hidden);
    // Among these are R = ±Q, R = ±2Q, Q = ±2R and Q = ±G.
    for secret in [1, -1, 2, 3] {
        for k in [1, -1, 2, -2, 3] {
            fixture.accepts(&Case::signed(secret.into(), k.into(), [7; 32]));
        }
    }
}

#[test]
fn leading_zeros_and_extreme_ratios_are_provable() {
    let fixture = Fixture::new(P256Key::public);
    let nonce = point_from(1);
    let r = reduce(nonce.x());
    let half = Scalar::from(2).pow([128]);
    for ratio in [Scalar::ONE, Scalar::from(2), half - Scalar::ONE, half, half + Scalar::ONE] {
        for s in [ratio, -ratio, r * ratio, -r * ratio, r / ratio] {
            fixture.accepts(&Case::recovered(nonce, r, s, [3; 32]));
        }
    }
    let short_key = (1..).find(|&secret| bytes((G * Scalar::from(secret)).affine().x())[0] == 0);
    fixture.accepts(&Case::signed(short_key.unwrap().into(), Scalar::from(5), [3; 32]));
}

#[test]
fn nonce_beyond_the_order_is_provable_only_with_reduced_r() {
    let fixture = Fixture::new(P256Key::public);
    for nonce in [point_from(order() + 1u8), point_from(-20)] {
        let case = Case::recovered(nonce, reduce(nonce.x()), Scalar::from(99), [4; 32]);
        fixture.accepts(&case);
        let unreduced = Case { r: bytes(nonce.x()), ..case };
        assert_eq!(fixture.broken(&unreduced), ["ecdsa/r is below the order"]);
    }
}

#[test]
fn x_of_the_nonce_cannot_be_read_past_the_prime() {
    let fixture = Fixture::new(P256Key::public);
    let nonce = point_from(1);
    let r = reduce(nonce.x()) + Scalar::from(BigUint::from(F::MODULUS));
    let case = Case::recovered(nonce, r, Scalar::from(99), [4; 32]);
    assert!(!case.is_valid());
    assert_eq!(fixture.broken(&case), ["ecdsa/nonce/x is below the prime"]);
}

#[test]
fn zero_and_out_of_range_scalars_are_refused() {
    let (fixture, case) = (Fixture::new(P256Key::public), Case::ordinary());
    fixture.refuses(&Case { r: [0; 32], ..case }, "r is not zero");
    for large in [bytes(order()), [0xff; 32]] {
        fixture.refuses(&Case { r: large, ..case }, "r is below the order");
        fixture.refuses(&Case { s: large, ..case }, "v is not zero");
    }
    let nonce = point_from(1);
    let small_s = Case::recovered(nonce, reduce(nonce.x()), Scalar::ONE, [4; 32]);
    fixture.refuses(&Case { s: bytes(order() + 1u8), ..small_s }, "v is not zero");
}

#[test]
fn zero_s_fails_its_own_constraint_where_the_equation_holds() {
    let nonce = point_from(1);
    let case = Case::recovered(nonce, reduce(nonce.x()), Scalar::ZERO, [4; 32]);
    assert_eq!(Fixture::new(P256Key::public).broken(&case), ["ecdsa/v is not zero"]);
}

#[test]
fn zero_r_or_w_cannot_drop_the_key_from_the_equation() {
    let (fixture, case) = (Fixture::new(P256Key::public), Case::ordinary());
    // With r = h = 0 the congruence leaves t free, so R = (0, y) and any chosen key would pass.
    let nonce = point_from(0);
    let key = (G * Scalar::from(5) + -nonce).affine();
    let zeros = Case { key: [bytes(key.x()), bytes(key.y())], digest: [0; 32], r: [0; 32], ..case };
    let mut inputs = fixture.inputs(&zeros);
    forge_number(&fixture.circuit, &mut inputs, "ecdsa/t", &5u8.into());
    forge_number(&fixture.circuit, &mut inputs, "ecdsa/v", &1u8.into());
    fixture.set(&mut inputs, "nonce/y", nonce.y());
    assert_eq!(broken(&fixture.circuit, inputs), ["ecdsa/r is not zero"]);

    let mut inputs = fixture.inputs(&Case { s: [0; 32], ..case });
    fixture.set(&mut inputs, "ecdsa/w", F::ZERO);
    assert_eq!(broken(&fixture.circuit, inputs), ["ecdsa/v is not zero", "ecdsa/w is not zero"]);
}

#[test]
fn signature_on_another_digest_fails_the_equation_or_the_congruence() {
    let (fixture, case) = (Fixture::new(P256Key::public), Case::ordinary());
    let other = Case { digest: [0x5b; 32], ..case };
    assert_eq!(fixture.broken(&other), ["ecdsa/equation/same x", "ecdsa/equation/same y"]);

    let honest = fixture.circuit.simulate(fixture.inputs(&case)).unwrap();
    let mut inputs = fixture.inputs(&other);
    for wire in ["ecdsa/t", "nonce/y"].iter().flat_map(|name| fixture.circuit.wires(name)) {
        let value = honest.get(wire);
        inputs.forge(wire, move |_| value);
    }
    assert_eq!(broken(&fixture.circuit, inputs), ["ecdsa/congruence/column"]);
}

#[test]
fn identity_and_off_curve_points_are_refused() {
    let case = Case::ordinary();
    for fixture in [P256Key::public, P256Key::hidden].map(Fixture::new) {
        for key in [[[0; 32]; 2], [[0; 32], bytes(1u8)], [case.key[0], bytes(1u8)]] {
            fixture.refuses(&Case { key, ..case }, "P-256 key/on the curve");
        }
        let no_point = (1..).map(F::from).find(|&x| point_from(x).x() != x).unwrap();
        fixture.refuses(&Case { r: bytes(no_point), ..case }, "nonce/on the curve");
    }
}

#[test]
fn key_chosen_to_meet_the_accumulator_gains_no_free_slope() {
    // With both top bits clear, the first step adds −(Q + R) to start + Q + R.
    let fixture = Fixture::new(P256Key::hidden);
    let nonce = point_from(1);
    let key = (ladder_start() * -Scalar::from(2).inverse().unwrap() + -nonce).affine();
    let case =
        Case { key: [bytes(key.x()), bytes(key.y())], r: bytes(nonce.x()), ..Case::ordinary() };
    let mut inputs = fixture.inputs(&case);
    fixture.set(&mut inputs, "nonce/y", nonce.y());
    fixture.set(&mut inputs, "double and add/slope", F::from(12_345));
    let guard = "ecdsa/joint ladder/double and add/distinct x".to_owned();
    assert!(broken(&fixture.circuit, inputs).contains(&guard));
}

#[test]
fn rescaling_happens_exactly_when_the_nonce_is_the_key() {
    let fixture = Fixture::new(P256Key::public);
    let mut inputs = fixture.inputs(&Case::ordinary());
    fixture.set(&mut inputs, "doubled", F::ONE);
    assert_eq!(broken(&fixture.circuit, inputs), ["ecdsa/rescale/only at the key"]);

    let mut inputs = fixture.inputs(&Case::signed(Scalar::from(6), Scalar::from(6), [2; 32]));
    fixture.set(&mut inputs, "doubled", F::ZERO);
    let guard = "ecdsa/joint ladder/table/add/distinct x".to_owned();
    assert!(broken(&fixture.circuit, inputs).contains(&guard));
}

#[test]
fn factor_longer_than_the_ladder_is_refused() {
    let fixture = Fixture::new(P256Key::public);
    let mut inputs = fixture.inputs(&Case::ordinary());
    inputs.forge(fixture.circuit.wires("ecdsa/w")[0], |w| w + F::from(2).pow([129]));
    assert!(broken(&fixture.circuit, inputs).contains(&"ecdsa/rescale/w/sum".to_owned()));
}

#[test]
fn every_kind_of_prover_value_is_pinned() {
    let fixture = Fixture::new(P256Key::hidden);
    let pinned_by = [
        ("P-256 key/x", "P-256 key/on the curve"),
        ("P-256 key/y", "P-256 key/on the curve"),
        ("ecdsa/nonce/y", "ecdsa/nonce/on the curve"),
        ("ecdsa/w", "ecdsa/equation/same x"),
    ];
    let honest = fixture.inputs(&Case::ordinary());
    assert_each_kind_is_pinned(&fixture.circuit, &honest, &["P-256 key", "ecdsa"], &pinned_by);
}

#[test]
fn digest_of_another_length_fails_the_build() {
    let mut b = Builder::new();
    let (key, digest) = (P256Key::public(&mut b), b.bits("digest", 255));
    verify_ecdsa(&mut b, &key, &digest);
    assert!(b.finish().is_err_and(|error| error.to_string().contains("255 bits")));
}

#[test]
fn cost_stays_within_its_budget() {
    let cost = Fixture::new(P256Key::public).circuit.cost().of("ecdsa");
    assert!(cost.full <= 1_400 && cost.rows <= 4_000, "{cost:?}");
}
