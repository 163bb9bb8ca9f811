use std::sync::LazyLock;

use curve25519_dalek::Scalar;
use curve25519_dalek::constants::EIGHT_TORSION;
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::Builder;
use sha2::{Digest, Sha512};

use super::*;
use crate::curve::tests::forge_number;
use crate::foreign::{Ed25519Key, Ed25519Signature, verify_ed25519};
use crate::{HashEncoding, HashFunction, Hasher, Message};

const MESSAGE: &[u8] = b"a foreign field";

/// A key and a signature on [`MESSAGE`].
type Case = ([u8; 32], [u8; 64]);

/// Signs with the logarithms `a` and `r`, after adding `torsion` to the nonce point.
fn signed(a: Scalar, r: Scalar, torsion: usize) -> Case {
    let key = EdwardsPoint::mul_base(&a).compress().0;
    let nonce = (EdwardsPoint::mul_base(&r) + EIGHT_TORSION[torsion]).compress().0;
    let c =
        Scalar::from_bytes_mod_order_wide(&Sha512::digest([&nonce, &key, MESSAGE].concat()).into());
    (key, [nonce, (r + c * a).to_bytes()].concat().try_into().unwrap())
}

fn ordinary() -> Case {
    let signer = SigningKey::from_bytes(&[9; 32]);
    (signer.verifying_key().to_bytes(), signer.sign(MESSAGE).to_bytes())
}

fn is_valid((key, signature): &Case) -> bool {
    let key = VerifyingKey::from_bytes(key).unwrap();
    key.verify_strict(MESSAGE, &Signature::from_bytes(signature)).is_ok()
}

struct Fixture(Circuit<F>, Ed25519Key<F>, Ed25519Signature<F>);

static FIXTURE: LazyLock<Fixture> = LazyLock::new(|| Fixture::new(&Costs::ROWS));

impl Fixture {
    fn new(costs: &Costs) -> Self {
        let mut b = Builder::new();
        let key = Ed25519Key::public(&mut b);
        let message = Message::fixed(MESSAGE.iter().map(|&byte| i64::from(byte).into()).collect());
        let mut hasher = Hasher::new(HashFunction::Sha512, HashEncoding::Bits);
        let signature = verify_ed25519(&mut b, costs, &mut hasher, &key, &message);
        Self(finish(b, costs).unwrap().0, key, signature)
    }

    fn inputs(&self, (key, signature): &Case) -> Inputs<'_, F> {
        let mut inputs = self.0.inputs();
        self.1.assign(&mut inputs, key);
        self.2.assign(&mut inputs, signature);
        inputs
    }

    fn rows_without_the_hash(&self) -> usize {
        let cost = self.0.cost();
        ["Ed25519 key", "ed25519", "tables"].iter().map(|gadget| cost.of(gadget).rows).sum()
    }
}

#[test]
fn signatures_that_dalek_accepts_are_provable() {
    let (one, eight) = (Scalar::ONE, Scalar::from(8u8));
    let edges = [(one, one), (one, -one), (-one, eight), (eight, one + one), (eight, eight)];
    let mut signs = Vec::new();
    for case in edges.map(|(a, r)| signed(a, r, 0)).into_iter().chain([ordinary()]) {
        assert!(is_valid(&case));
        let witness = FIXTURE.0.simulate(FIXTURE.inputs(&case)).unwrap();
        assert_eq!(FIXTURE.0.check(&witness), []);
        signs.push(witness.get(FIXTURE.0.wires("w is negative")[0]));
    }
    assert!(signs.contains(&F::from(0u8)) && signs.contains(&F::from(1u8)));
}

#[test]
fn row_counts_are_within_their_budgets_and_bits_alone_need_no_challenge() {
    let (plain, case) = (Fixture::new(&Costs::BITS_ONLY), ordinary());
    assert_eq!(broken(&plain.0, plain.inputs(&case)), NONE);
    assert_eq!(plain.0.challenges(), 0);
    let rows = [&*FIXTURE, &plain].map(Fixture::rows_without_the_hash);
    assert!(rows[0] <= 44_600 && rows[1] <= 248_000, "{rows:?}");
    let proved = plain.inputs(&case).solve().unwrap().public_inputs();
    assert_eq!(Some(proved), Ed25519Key::public_inputs(&case.0));
}

#[test]
fn a_changed_or_unreduced_s_is_rejected() {
    let (key, signature) = ordinary();
    let s = BigUint::from_bytes_le(&signature[32..]);
    let unreduced = (&s + modulus::<Ed25519Scalar>(), "s is below the order");
    for (s, constraint) in [unreduced, (s + 1u8, "equation"), (BigUint::ZERO, "equation")] {
        let case = (key, [&signature[..32], &little_endian(&s)].concat().try_into().unwrap());
        assert!(!is_valid(&case));
        assert_only(&FIXTURE.0, FIXTURE.inputs(&case), constraint);
    }
}

#[test]
fn nonces_outside_the_prime_order_subgroup_and_the_identity_are_rejected() {
    for (r, torsion) in [(0u8, 0), (0, 4), (5, 1), (5, 4)] {
        let case = signed(Scalar::from(3u8), r.into(), torsion);
        assert!(!is_valid(&case));
        let constraint = if r == 0 { "nonce/on the curve" } else { "nonce/encoding" };
        assert_fails(&FIXTURE.0, FIXTURE.inputs(&case), constraint);
    }
}

#[test]
fn zero_factors_do_not_prove_a_false_signature() {
    let mut inputs = FIXTURE.inputs(&(ed25519_multiple(2u8), ordinary().1));
    assert_only(&FIXTURE.0, inputs.clone(), "equation");
    for factor in ["ed25519/v", "ed25519/w"] {
        forge_number(&FIXTURE.0, &mut inputs, factor, &BigUint::ZERO);
    }
    assert_only(&FIXTURE.0, inputs, "v is not zero");
}

#[test]
fn forged_factors_signs_and_tangents_are_rejected() {
    let pins = [
        ("ed25519/t", "t is v times s"),
        ("ed25519/w", "w is v times c"),
        ("signed w", "signed w"),
        ("key sign", "key sign"),
        ("tangent/ratio", "double/tangent"),
    ];
    assert_pinned(&FIXTURE.0, &FIXTURE.inputs(&ordinary()), &pins);
}
