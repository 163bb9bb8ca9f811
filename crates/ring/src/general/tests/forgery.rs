//! Dishonest witnesses, and the search for values that the circuit leaves free.

use heirloom_core::key::KeyMaterial;
use heirloom_curves::fields::P256Base as F;
use heirloom_engine::Built;
use heirloom_r1cs::{Failure, Inputs};

use super::*;
use crate::general::circuit::{Public, Shape};
use crate::general::signed::{Request, SignedBytes};
use crate::general::witness::{Answer, Witness};
use crate::general::{Name, request, transcript};

struct Case {
    ring: Ring,
    request: Request,
    built: Built<Shape, F>,
}

impl Case {
    fn new(ring: Ring) -> Self {
        let (request, built) =
            (request(&ring.table, &[7; 32], MESSAGE), Built::new(&ring.table.shape));
        Self { ring, request, built: built.unwrap() }
    }

    /// It is honest but for one thing: nothing checks that `signer` is in the ring.
    fn witness(&self, signer: &Member) -> Witness {
        let signature = signer.sign(&self.request).unwrap();
        Witness::new(&self.ring.table.shape, &self.request, &signer.key, &signature)
            .unwrap()
            .unwrap()
    }

    fn inputs(&self, witness: &Witness) -> Inputs<'_, F> {
        let public = Public { names: &self.ring.table.names, request: &self.request };
        self.built.inputs(public, witness, &mut transcript(&self.request)).unwrap().0
    }

    fn failures(&self, inputs: Inputs<'_, F>) -> Vec<Failure<F>> {
        self.built.circuit.failures(inputs).unwrap()
    }

    #[track_caller]
    fn assert_only_breaks(&self, inputs: Inputs<'_, F>, constraint: &str) {
        let failures = self.failures(inputs);
        let is_named = |failure: &Failure<F>| failure.is_in(constraint);
        assert!(
            !failures.is_empty() && failures.iter().all(is_named),
            "{constraint}: {failures:?}"
        );
    }
}

fn name(member: &Member) -> Name {
    Name::of(&member.key).unwrap()
}

fn with_rsa() -> (Case, Member) {
    let member = Secret::Rsa(&ODD_RSA).plain();
    (Case::new(ring_of([&member, &Secret::P256(1).plain()], &[absent_rsa(264, 5)])), member)
}

#[test]
fn an_outsider_passes_neither_under_its_own_name_nor_under_a_members() {
    let members = one_of_each();
    let case = Case::new(ring_of([0, 1, 2, 3, 5].map(|at| &members[at]), &[]));
    let own_key = rsa::PrivateKey::new_with_exp(
        &mut heirloom_core::testing::Seeded::new(3),
        2048,
        3u32.into(),
    );
    for (outsider, member) in [
        (Secret::P256(9).plain(), 0),
        (Secret::Ed25519(9).plain(), 2),
        (Secret::Rsa(Box::leak(own_key.unwrap().into())).plain(), 5),
        // A member's own key, in the other form or for another application.
        (Secret::P256(1).in_token(APPLICATION), 0),
        (Secret::P256(2).plain(), 1),
        (Secret::Ed25519(4).in_token(APPLICATION), 3),
    ] {
        let mut witness = case.witness(&outsider);
        case.assert_only_breaks(case.inputs(&witness), "row/one is chosen");
        witness.member = name(&members[member]);
        case.assert_only_breaks(case.inputs(&witness), "branch/one is chosen");
    }
}

#[test]
fn choices_that_add_up_to_one_select_no_outsider() {
    let ((case, member), outsider) = (with_rsa(), Secret::P256(9).plain());
    for (list, claimed) in [("row", name(&outsider)), ("branch", name(&member))] {
        let mut witness = case.witness(&outsider);
        witness.member = claimed;
        for choices in [[1, 0], [2, -1]] {
            let mut inputs = case.inputs(&witness);
            for (wire, choice) in
                case.built.circuit.wires(&format!("{list}/choice")).into_iter().zip(choices)
            {
                inputs.forge(wire, move |_| F::from(choice));
            }
            case.assert_only_breaks(inputs, &format!("{list}/is the member"));
        }
    }
}

#[test]
fn a_members_signature_on_other_bytes_does_not_pass() {
    let [plain, token, ..] = one_of_each();
    let case = Case::new(ring_of([&plain, &token], &[]));
    let signing = |member: &Member, signed: SignedBytes| {
        let signature = Signature::from_bytes(&member.secret.sign(&signed.bytes));
        let answers = vec![Answer::checked(&member.key, &signed.bytes, &signature).unwrap()];
        case.inputs(&Witness { member: name(member), signed, answers })
    };
    let (earlier, application) =
        (request(&case.ring.table, &[7; 32], b"other"), token.key.application().unwrap());
    let wrapped = |request, status| SignedBytes::wrapped(request, &application, &[status; 5]);
    case.assert_only_breaks(signing(&plain, SignedBytes::plain(&earlier)), "is for the request");
    case.assert_only_breaks(signing(&token, wrapped(&earlier, 1)), "is for the request");
    assert!(case.failures(signing(&token, wrapped(&case.request, 0xff))).is_empty());

    // Only a security key has flags and a counter.
    let mut relabelled = SignedBytes::plain(&case.request);
    relabelled.bytes[36] ^= 1;
    case.assert_only_breaks(signing(&plain, relabelled), "is the label");
    // The form is in the name, even where the first bytes agree.
    let start = case.request.first_chunk().unwrap();
    let disguised = SignedBytes::wrapped(&case.request, start, &[0; 5]);
    case.assert_only_breaks(signing(&plain, disguised), "branch/one is chosen");
}

#[test]
fn a_members_modulus_does_not_pass_with_another_exponent_or_length() {
    let (case, member) = with_rsa();
    let digest = Sha256::digest(case.request).into();
    let KeyMaterial::Rsa { modulus, exponent } = member.key.material().clone() else { panic!() };
    let answering = |modulus: &[u8], exponent, signature: Vec<u8>| {
        let (mut witness, modulus) = (case.witness(&member), modulus.to_vec());
        witness.answers[1] =
            Answer { key: KeyMaterial::Rsa { modulus, exponent }, signature: signature.into() };
        case.inputs(&witness)
    };
    let encoding = |length| heirloom_circuits::rsa::rs256_encoding(length, &digest);
    let raw = |encoded: &[u8]| {
        let encoded = rsa::BoxedUint::from_be_slice(encoded, 2112).unwrap();
        let rng = &mut heirloom_core::testing::Seeded::new(0);
        rsa::hazmat::rsa_decrypt_and_check(&*ODD_RSA, Some(rng), &encoded)
            .unwrap()
            .to_be_bytes()
            .into()
    };
    let length = modulus.len();
    assert!(case.failures(answering(&modulus, exponent, raw(&encoding(length)))).is_empty());
    case.assert_only_breaks(answering(&modulus, 1, encoding(length)), "branch/one is chosen");

    case.assert_only_breaks(
        answering(&modulus, exponent, raw(&encoding(length - 1))),
        "encoded message",
    );
    let padded = answering(&[&[0], &modulus[..]].concat(), exponent, raw(&encoding(length)));
    let failures = case.failures(padded);
    for constraint in ["encoded message", "branch/one is chosen"] {
        assert!(failures.iter().any(|failure| failure.is_in(constraint)), "{constraint}");
    }
    // The block type, the filler, the separator, the header and the digest.
    for position in [1, 2, length - 53, length - 52, length - 40, length - 1] {
        let mut altered = encoding(length);
        altered[position] ^= 2;
        case.assert_only_breaks(answering(&modulus, exponent, raw(&altered)), "encoded message");
    }
}

#[test]
fn forged_values_break_their_own_constraints() {
    let (case, member) = with_rsa();
    let witness = case.witness(&member);
    for (value, change, constraint) in [
        ("member", 1, "row/one is chosen"),
        ("is wrapped", 2, "signed/is wrapped"),
        ("signed/byte", 1, "signed/is the label"),
        ("P-256/key byte", 1, "P-256 key/on the curve"),
        ("RSA/key byte", 256, "rsa/modulus/sum"),
        ("RSA/message/byte", 256, "rsa/modulus/sum"),
        ("RSA/message/length", 1, "branch/one is chosen"),
        ("RSA/message/inside", 1, "message/ends once"),
        ("RSA/exponent", 2, "RSA/exponent"),
        ("RSA/digest/bit", 1, "RSA/digest/sum"),
        ("rsa/modulus/bit", 1, "rsa/modulus/sum"),
        ("rsa/excess/remainder", 1, "excess/identity"),
        ("rsa/excess/quotient", 1, "excess/identity"),
        ("excess is below the modulus/gap", 1, "excess is below the modulus/sum"),
        ("rsa/signature", 1, "encoded message/identity"),
        ("exponentiation/remainder", 1, "congruence/identity"),
        ("exponentiation/power", 1, "exponentiation/power"),
        ("encoded message/quotient", 1, "encoded message/identity"),
    ] {
        let mut inputs = case.inputs(&witness);
        let wire = *case.built.circuit.wires(value).first().unwrap_or_else(|| panic!("no {value}"));
        inputs.forge(wire, move |honest| honest + F::from(change));
        let failures = case.failures(inputs);
        assert!(failures.iter().any(|failure| failure.is_in(constraint)), "{value}: {failures:?}");
    }
}

mod search {
    use heirloom_probe::assert_pinned;

    use super::*;

    /// RSA signs, because a throwaway modulus is the prover's to choose.
    #[test]
    fn no_branch_leaves_a_value_to_the_prover() {
        let members = one_of_each();
        let case = Case::new(ring_of([1, 2, 5].map(|at| &members[at]), &[absent_rsa(264, 5)]));
        let inputs = case.inputs(&case.witness(&members[5]));
        assert_pinned("a mixed ring", &case.built.circuit, &inputs, &["table"]);
    }

    #[test]
    fn a_security_key_leaves_no_value_to_the_prover() {
        let members = one_of_each();
        let case = Case::new(ring_of(&members[..2], &[]));
        let inputs = case.inputs(&case.witness(&members[1]));
        // The verifier supplies both, and this key signs the request's digest instead.
        assert_pinned("a security key", &case.built.circuit, &inputs, &["table", "statement"]);
    }
}
