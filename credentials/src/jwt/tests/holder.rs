//! Whole circuits, with the issuer's and the holder's signatures.

use ark_ff::PrimeField;
use ed25519_dalek::Signer;
use heirloom_r1cs::{Circuit, Inputs};

use super::*;
use crate::suite::{Field, OnT256, OnT25519, Suite};
use crate::system::Engine;

/// An issuer or a holder.
pub(super) enum Party {
    P256(p256::ecdsa::SigningKey),
    Ed25519(Box<ed25519_dalek::SigningKey>),
}

impl Party {
    pub(super) fn p256(seed: u8) -> Self {
        Self::P256(p256::ecdsa::SigningKey::from_slice(&[seed; 32]).unwrap())
    }

    pub(super) fn ed25519(seed: u8) -> Self {
        Self::Ed25519(ed25519_dalek::SigningKey::from_bytes(&[seed; 32]).into())
    }

    fn coordinates(&self) -> Vec<[u8; 32]> {
        match self {
            Self::P256(key) => {
                key.verifying_key().to_sec1_point(false).as_bytes()[1..].as_chunks().0.to_vec()
            }
            Self::Ed25519(key) => vec![key.verifying_key().to_bytes()],
        }
    }

    fn issuer(&self) -> Issuer {
        match self.coordinates()[..] {
            [x, y] => Issuer::p256(x, y),
            ref key => Issuer::ed25519(key[0]),
        }
    }

    /// The `cnf` member that binds a token to this key.
    pub(super) fn confirmation(&self) -> String {
        let curve = if let Self::P256(_) = self { "P-256" } else { "Ed25519" };
        let members = ["x", "y"].into_iter().zip(self.coordinates());
        let members = members.map(|(name, bytes)| format!(r#","{name}":"{}""#, base64(bytes)));
        format!(r#""cnf":{{"jwk":{{"crv":"{curve}"{}}}}}"#, members.collect::<Vec<_>>().concat())
    }

    fn sign(&self, message: &[u8]) -> [u8; 64] {
        match self {
            Self::P256(key) => {
                let signature: p256::ecdsa::Signature = key.sign(message);
                signature.to_bytes().into()
            }
            Self::Ed25519(key) => key.sign(message).to_bytes(),
        }
    }
}

/// An honest answer to a request for holder binding, signatures included.
pub(super) struct Bound {
    issuer: Issuer,
    request: Request,
    summary: Summary,
    secrets: Secrets,
    signature: [u8; 64],
}

impl Bound {
    pub(super) fn new(token: &str, request: Request, [issuer, holder]: [&Party; 2]) -> Self {
        let credential = Credential::parse(token.as_bytes()).unwrap();
        let signature = issuer.sign(credential.signed_bytes());
        let (issuer, request) = (issuer.issuer(), request.with_holder_binding());
        let (summary, mut secrets) = credential.answer(&issuer, &request).unwrap();
        let asked = secrets.holder().unwrap();
        asked.set_signature(&holder.sign(asked.message()));
        Self { issuer, request, summary, secrets, signature }
    }

    pub(super) fn run<S: Suite>(
        &self,
        test: impl FnOnce(&Circuit<Field<S>>, Inputs<'_, Field<S>>),
    ) {
        let statement = Statement::new(&self.issuer, &self.request, &self.summary).unwrap();
        let engine = Engine::<S>::new(&statement).unwrap();
        let inputs = engine.inputs(&statement, &self.secrets, &self.signature).unwrap();
        test(engine.dorian.circuit(), inputs);
    }
}

/// Someone else's credential, with the key of a stranger and that key's valid signature.
fn stolen([issuer, holder, stranger]: &[Party; 3]) -> Bound {
    let [mut stolen, own] = [holder, stranger].map(|party| {
        Bound::new(&jwt(&format!("{{{}}}", party.confirmation())), request(), [issuer, party])
    });
    stolen.secrets.holder = own.secrets.holder;
    stolen
}

#[track_caller]
fn assert_only<F: PrimeField>(circuit: &Circuit<F>, inputs: Inputs<'_, F>, names: &[&str]) {
    let failures = circuit.failures(inputs).unwrap();
    let all_named = failures.iter().all(|failure| names.iter().any(|name| failure.is(name)));
    assert!(all_named && !failures.is_empty(), "{failures:?}");
}

#[test]
fn a_strangers_ed25519_key_is_not_the_credentials() {
    stolen(&[1, 2, 3].map(Party::ed25519)).run::<OnT25519>(|circuit, inputs| {
        assert_only(circuit, inputs, &["holder/is the credential's key"]);
    });
}

#[test]
fn a_strangers_p256_key_is_not_the_credentials() {
    let parties = [1, 2, 3].map(Party::p256);
    stolen(&parties).run::<OnT256>(|circuit, mut inputs| {
        let failures = circuit.failures(inputs.clone()).unwrap();
        assert!(!failures.is_empty() && failures.iter().all(|failure| failure.is_in("holder")));
        let names = ["holder/P-256 key/x", "holder/P-256 key/y"];
        for (name, bytes) in names.into_iter().zip(parties[2].coordinates()) {
            inputs.forge(circuit.wires(name)[0], move |_| F::from_be_bytes_mod_order(&bytes));
        }
        assert_only(circuit, inputs, &names);
    });
}
