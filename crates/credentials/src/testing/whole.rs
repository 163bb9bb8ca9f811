//! Whole circuits, with the issuer's and the holder's signatures.

use ark_ff::PrimeField;
use ed25519_dalek::Signer;
use heirloom_core::key::{EcCurve, trim_zeros};
use heirloom_core::{PublicKey, Signature};
use heirloom_curves::fields::{Ed25519Base, P256Base};
use heirloom_engine::signature::CircuitField;
use heirloom_engine::{Built, Curve};
use heirloom_probe::assert_pinned;
use heirloom_r1cs::{Builder, Circuit, Inputs};
use num_bigint::BigUint;
use sha2::{Digest, Sha256, Sha384};

use crate::joint::{Joint, JointShape, Secrets};
use crate::opening::Opening;
use crate::statement::Statement;
use crate::*;

/// The operands that a claim passes others beside, and the factors that show a difference for `!=`.
pub(crate) const LOOSE_TESTS: &[&str] = &["bound", "choice", "excluded", "factor", "term"];
/// The operands of an alternative that is not chosen.
pub(crate) const IDLE_TESTS: &[&str] = &["operand"];

const RSA_EXPONENT: u32 = 65537;

/// An issuer or a holder.
pub(crate) enum Party {
    P256(p256::ecdsa::SigningKey),
    Ec(EcCurve, BigUint),
    Ed25519(Box<ed25519_dalek::SigningKey>),
    /// RS256 with a modulus that is prime, so that anyone can sign.
    Rsa(BigUint),
}

impl Party {
    pub(crate) fn p256(seed: u8) -> Self {
        Self::P256(p256::ecdsa::SigningKey::from_slice(&[seed; 32]).unwrap())
    }

    pub(crate) fn ed25519(seed: u8) -> Self {
        Self::Ed25519(ed25519_dalek::SigningKey::from_bytes(&[seed; 32]).into())
    }

    pub(crate) fn rsa() -> Self {
        Self::Rsa(BigUint::from(3u8).pow(1292) + 1442u32)
    }

    /// A P-256 key whose `x` begins with a zero byte.
    pub(crate) fn short() -> Self {
        let with = |secret: u32| Self::Ec(EcCurve::P256, secret.into());
        (300..).map(with).find(|own| own.parts()[0][0] == 0).unwrap()
    }

    pub(crate) fn on(curve: EcCurve) -> Self {
        Self::Ec(curve, &curve.numbers().order / 3u8)
    }

    /// Each issuer with and without a holder, and then each other way to hold a curve or RSA.
    pub(crate) fn every_suite() -> [(&'static str, Self, Option<Self>); 10] {
        [
            ("ES256, bound", Self::p256(1), Some(Self::p256(2))),
            ("EdDSA, bound", Self::ed25519(1), Some(Self::ed25519(2))),
            ("RS256, bound", Self::rsa(), Some(Self::p256(2))),
            ("ES256", Self::p256(1), None),
            ("EdDSA", Self::ed25519(1), None),
            ("RS256", Self::rsa(), None),
            ("ES384, bound to RSA", Self::on(EcCurve::P384), Some(Self::rsa())),
            ("ES256, bound to Ed25519", Self::p256(1), Some(Self::ed25519(2))),
            ("EdDSA, bound to P-256", Self::ed25519(1), Some(Self::p256(2))),
            (
                "secp256k1, bound to Brainpool",
                Self::on(EcCurve::Secp256k1),
                Some(Self::on(EcCurve::BrainpoolP384)),
            ),
        ]
    }

    /// `x` and `y`, the encoding alone, or the modulus and the exponent.
    pub(crate) fn parts(&self) -> Vec<Vec<u8>> {
        match self {
            Self::P256(key) => key.verifying_key().to_sec1_point(false).as_bytes()[1..]
                .chunks(32)
                .map(Vec::from)
                .collect(),
            Self::Ec(curve, secret) => {
                multiple(*curve, secret).map(|own| curve.encode(&own)).into()
            }
            Self::Ed25519(key) => vec![key.verifying_key().to_bytes().into()],
            Self::Rsa(prime) => {
                vec![prime.to_bytes_be(), trim_zeros(&RSA_EXPONENT.to_be_bytes()).into()]
            }
        }
    }

    pub(crate) fn key(&self) -> PublicKey {
        let parts = self.parts();
        match self {
            Self::P256(_) => PublicKey::from_p256(&[vec![4], parts.concat()].concat()),
            Self::Ec(curve, _) => {
                PublicKey::from_point(*curve, &[vec![4], parts.concat()].concat())
            }
            Self::Ed25519(_) => PublicKey::from_ed25519(&parts[0]),
            Self::Rsa(_) => PublicKey::from_rsa(&parts[0], &parts[1]),
        }
        .unwrap()
    }

    pub(crate) fn sign(&self, message: &[u8]) -> Vec<u8> {
        match self {
            Self::P256(key) => {
                let signature: p256::ecdsa::Signature = key.sign(message);
                signature.to_bytes().to_vec()
            }
            Self::Ec(curve, secret) => {
                let digest = if curve.bytes() > 32 {
                    Sha384::digest(message).to_vec()
                } else {
                    Sha256::digest(message).to_vec()
                };
                let (n, h) = (&curve.numbers().order, BigUint::from_bytes_be(&digest));
                let r = &multiple(*curve, &h)[0] % n;
                [curve.encode(&r), curve.encode(&((&h + &r * secret) * h.modinv(n).unwrap() % n))]
                    .concat()
            }
            Self::Ed25519(key) => key.sign(message).to_bytes().to_vec(),
            Self::Rsa(prime) => {
                let header = hex::decode("003031300d060960864801650304020105000420").unwrap();
                let encoded = [&[1][..], &[0xff; 202], &header, &Sha256::digest(message)].concat();
                let private = BigUint::from(RSA_EXPONENT).modinv(&(prime - 1u8)).unwrap();
                let bytes = BigUint::from_bytes_be(&encoded).modpow(&private, prime).to_bytes_be();
                [vec![0; 256 - bytes.len()], bytes].concat()
            }
        }
    }
}

fn multiple(curve: EcCurve, scalar: &BigUint) -> [BigUint; 2] {
    curve.numbers().sum_vartime(&[(scalar, &curve.numbers().generator)]).unwrap()
}

/// An honest answer, signatures included.
pub(crate) struct Whole {
    pub(crate) statement: Statement,
    pub(crate) request: Request,
    pub(crate) secrets: Secrets,
}

impl Whole {
    /// With a `holder`, the request also asks for holder binding.
    pub(crate) fn new(
        credential: impl AsRef<[u8]>,
        request: Request,
        issuer: &Party,
        holder: Option<&Party>,
    ) -> Self {
        let credential = Credential::parse(credential.as_ref()).unwrap();
        let request = if holder.is_some() { request.with_holder_binding() } else { request };
        let request = super::taking(credential.format(), request);
        let Opening { statement, witness, issuer: mut signed, .. } =
            credential.answer_as(&holder.unwrap_or(issuer).key(), &issuer.key(), &request).unwrap();
        signed.signatures[0].1 = issuer.sign(credential.document.signed_bytes()).into();
        let secrets = Secrets {
            document: witness,
            issuer: signed,
            holder: holder.zip(statement.holder.as_ref()).map(|(own, messages)| {
                let signature = Signature::from_bytes(&own.sign(messages.choices.last().unwrap()));
                messages.signed(own.key(), &signature).unwrap()
            }),
        };
        Self { statement, request, secrets }
    }

    fn with<T>(&self, test: impl FnOnce(Answer<'_>) -> T) -> T {
        let joint = &Joint::of(&self.request, vec![self.statement.clone()], None).unwrap();
        test(Answer { joint, secrets: std::slice::from_ref(&self.secrets), blind: None })
    }

    pub(crate) fn run<F: CircuitField>(
        &self,
        test: impl for<'c> FnOnce(&'c Circuit<F>, Inputs<'c, F>),
    ) {
        self.with(|answer| answer.run(test));
    }

    pub(crate) fn broken(&self) -> Vec<String> {
        self.with(|answer| answer.broken())
    }

    pub(crate) fn search(&self, name: &str, harmless: &[&str]) {
        self.with(|answer| answer.search(name, harmless));
    }
}

/// A statement and a witness, true or not.
pub(crate) struct Answer<'a> {
    joint: &'a Joint,
    secrets: &'a [Secrets],
    blind: Option<&'a crate::pseudonym::key::Blind>,
}

impl PendingPresentation {
    pub(crate) fn answer(&self) -> Answer<'_> {
        Answer { joint: &self.joint, secrets: &self.secrets, blind: self.blind.as_ref() }
    }
}

impl Answer<'_> {
    pub(crate) fn run<F: CircuitField>(
        &self,
        test: impl for<'c> FnOnce(&'c Circuit<F>, Inputs<'c, F>),
    ) {
        let (built, transcript) =
            (Built::<JointShape, F>::new(&self.joint.shape).unwrap(), &mut self.joint.transcript());
        test(
            &built.circuit,
            built.inputs(self.joint, (self.secrets, self.blind), transcript).unwrap().0,
        );
    }

    /// The paths of the constraints that fail.
    pub(crate) fn broken(&self) -> Vec<String> {
        fn paths<F: PrimeField>(circuit: &Circuit<F>, inputs: Inputs<'_, F>) -> Vec<String> {
            circuit.failures(inputs).unwrap().iter().map(|own| own.path().to_owned()).collect()
        }
        let mut broken = Vec::new();
        match self.joint.shape.curve {
            Curve::Ed25519 => {
                self.run::<Ed25519Base>(|circuit, inputs| broken = paths(circuit, inputs))
            }
            Curve::P256 => self.run::<P256Base>(|circuit, inputs| broken = paths(circuit, inputs)),
        }
        broken.dedup();
        broken
    }

    /// The search for under-constrained values. `docs/arguments/testing.md` says why each of `harmless` is.
    pub(crate) fn search(&self, name: &str, harmless: &[&str]) {
        // The verifier supplies it, and the credential is valid at other times too.
        let harmless = [&["time"], harmless].concat();
        match self.joint.shape.curve {
            Curve::Ed25519 => self.run::<Ed25519Base>(|circuit, inputs| {
                assert_pinned(name, circuit, &inputs, &harmless);
            }),
            _ => self.run::<P256Base>(|circuit, inputs| {
                assert_pinned(name, circuit, &inputs, &harmless);
            }),
        }
    }
}

/// A custom predicate, for integers from 0 to 255.
pub(crate) struct IsOdd;

impl CustomPredicate for IsOdd {
    fn name(&self) -> String {
        "is odd".into()
    }

    fn kind(&self) -> Kind {
        Kind::Integer
    }

    fn holds(&self, claim: &Value) -> bool {
        claim.as_i64().and_then(|number| u8::try_from(number).ok()).is_some_and(|n| n % 2 == 1)
    }

    fn enforce<F: PrimeField>(&self, b: &mut Builder<F>, claim: &Hidden<F>) {
        let Hidden::Integer(number) = claim else { return b.fail("it is no integer") };
        let lowest = b.to_bits("number", number, 8)[0];
        b.enforce_equal("is odd", lowest, 1);
    }
}
