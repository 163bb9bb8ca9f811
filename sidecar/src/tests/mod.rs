//! Each claim runs on both schemes, with native and with foreign curve arithmetic.

mod claims;
mod costs;
mod dorian;
mod ecdsa;
mod ed25519;

use std::sync::LazyLock;

use ark_bls12_381::Fr;
use heirloom_circuits::HashEncoding::{Bits, Lookup};
use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message};
use heirloom_curves::fields::{Ed25519Base, P256Base};
use heirloom_curves::{Ed25519, Field256, P256, random_scalars};
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::{Builder, Circuit, Inputs};
use heirloom_sigma::Transcript;

use crate::messages::Messages;
use crate::scheme::Opening;
use crate::{Sidecar, SignatureCurve};

const MESSAGE: &[u8] = b"a credential";

/// A scheme, with another implementation's signer and verifier.
trait Subject: SignatureCurve {
    const FUNCTION: HashFunction;

    /// The key that `seed` gives, and its signature on [`MESSAGE`].
    fn sign(seed: u8) -> (Self::Affine, [u8; 64]);

    /// Whether the signature that the notes derive from `C` and `e` is valid on [`MESSAGE`].
    fn extracts(key: &Self::Affine, blinded: &Self::Affine, e: &[Self::Scalar]) -> bool;

    /// A key and an opening for any nonce that satisfy the equation, with no signer involved.
    /// The scalar that is tied to the message is `h`, and that for the blinding is off by `skew`.
    fn solve(
        nonce: Self::Point,
        h: Self::Scalar,
        v: Self::Scalar,
        skew: Self::Scalar,
    ) -> (Self::Affine, Opening<Self>);
}

struct Rig<G: SignatureCurve, F: Field256> {
    circuit: Circuit<F>,
    message: Message<F>,
    sidecar: Sidecar<G, F>,
}

/// One run of the prover.
struct Run<'a, G: SignatureCurve, F: Field256> {
    key: G::Affine,
    inputs: Inputs<'a, F>,
    messages: Messages<G, F>,
}

impl<G: Subject, F: Field256> Rig<G, F> {
    fn new(capacity: usize, encoding: HashEncoding, costs: &Costs) -> Self {
        Self::hashing(Hasher::new(G::FUNCTION, encoding), capacity, costs)
    }

    fn hashing(mut hasher: Hasher<F>, capacity: usize, costs: &Costs) -> Self {
        let mut b = Builder::new();
        let message = Message::hidden(&mut b, capacity);
        let sidecar = Sidecar::new(&mut b, &mut hasher, &message, costs);
        Self { circuit: finish(b, costs).unwrap().0, message, sidecar }
    }

    fn inputs(&self) -> Inputs<'_, F> {
        let mut inputs = self.circuit.inputs();
        self.message.assign(&mut inputs, MESSAGE).unwrap();
        inputs
    }

    fn prove(&self, (key, signature): (G::Affine, [u8; 64])) -> Run<'_, G, F> {
        let mut inputs = self.inputs();
        let bytes = self.sidecar.prove(&mut inputs, &key, &signature, MESSAGE, &mut transcript());
        Run { key, inputs, messages: Messages::from_bytes(&bytes.unwrap()).unwrap() }
    }

    /// A run that passes the sigma protocol, so that only the circuit can stop it.
    fn prove_opening(&self, key: G::Affine, opening: &Opening<G>, v: G::Scalar) -> Run<'_, G, F> {
        let mut inputs = self.inputs();
        let messages =
            self.sidecar.prove_opening(&mut inputs, &key, opening, &v, &mut transcript()).unwrap();
        Sidecar::<G, F>::verify(&key, &messages.to_bytes(), &mut transcript()).unwrap();
        Run { key, inputs, messages }
    }

    /// The paths of the constraints that fail on the run's messages.
    fn broken(&self, run: &Run<'_, G, F>) -> Vec<String> {
        let mut inputs = run.inputs.clone();
        self.sidecar.assign_public(&mut inputs, &run.key, &run.messages);
        let failures = self.circuit.failures(inputs).unwrap();
        // A failed range check also unbalances its table, which names no gadget.
        let named = failures.iter().filter(|failure| !failure.is_in("tables"));
        let paths: Vec<_> = named.map(|failure| failure.path().to_owned()).collect();
        assert_eq!(paths.is_empty(), failures.is_empty());
        paths
    }

    #[track_caller]
    fn assert_satisfied(&self, run: &Run<'_, G, F>) {
        assert_eq!(self.broken(run), [""; 0]);
    }

    #[track_caller]
    fn assert_breaks(&self, run: &Run<'_, G, F>, name: &str) {
        let broken = self.broken(run);
        assert!(broken.iter().any(|path| path.contains(name)), "{broken:?}");
    }

    #[track_caller]
    fn assert_breaks_only(&self, run: &Run<'_, G, F>, name: &str) {
        let broken = self.broken(run);
        assert!(!broken.is_empty() && broken.iter().all(|path| path.contains(name)), "{broken:?}");
    }
}

fn transcript() -> Transcript {
    Transcript::new(b"test")
}

fn random<F: Field256>() -> F {
    random_scalars(1)[0]
}

static ECDSA_NATIVE: LazyLock<Rig<P256, P256Base>> =
    LazyLock::new(|| Rig::new(16, Bits, &Costs::DORIAN));
static ECDSA_FOREIGN: LazyLock<Rig<P256, Fr>> =
    LazyLock::new(|| Rig::new(64, Lookup, &Costs::ROWS));
static ED25519_NATIVE: LazyLock<Rig<Ed25519, Ed25519Base>> =
    LazyLock::new(|| Rig::new(16, Bits, &Costs::DORIAN));
static ED25519_FOREIGN: LazyLock<Rig<Ed25519, Fr>> =
    LazyLock::new(|| Rig::new(64, Lookup, &Costs::ROWS));

/// Runs each generic claim as a test of its own on each rig.
macro_rules! suite {
    ([$($module:ident: $rig:ident),*] $claims:tt) => {
        $(mod $module {
            crate::tests::suite!(@each $rig, $claims);
        })*
    };
    (@each $rig:ident, [$($claim:ident),* $(,)?]) => {
        $(#[test]
        fn $claim() {
            super::$claim(&*crate::tests::$rig);
        })*
    };
}
use suite;
