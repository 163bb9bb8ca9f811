mod arithmetic;
mod batch;
mod bridge;
mod files;
mod privacy;
mod soundness;
mod stock;

use std::ops::Range;
use std::sync::LazyLock;

use ark_bls12_381::{Fq, Fq2, G1Affine, G2Affine};
use ark_ff::UniformRand;
use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message};
use heirloom_lookups::{Costs, Lookups, finish};
use heirloom_r1cs::{Builder, Circuit, Error, Inputs, Lc, Size, Var};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;
use sha2::{Digest, Sha256};

use crate::qap::Qap;
use crate::setup::{Trapdoor, draw_trapdoor};
use crate::{Fr, ProveError, ProvingKey, SetupError, Transcript, Variant, VerifyError};

/// Where `A`, `B`, `C` and `D` are in a proof.
const ELEMENTS: [Range<usize>; 4] = [0..48, 48..144, 144..192, 192..240];

/// Hidden bytes whose squares have a public sum. A second public input is in no constraint.
struct Fixture {
    circuit: Circuit<Fr>,
    bytes: Vec<Var<Fr>>,
    public: [Var<Fr>; 2],
    trapdoor: Trapdoor,
    key: ProvingKey,
}

static MIRAGE: LazyLock<Fixture> = LazyLock::new(|| Fixture::new(Variant::Mirage));
static GROTH16: LazyLock<Fixture> = LazyLock::new(|| Fixture::new(Variant::Groth16));

fn both() -> [&'static Fixture; 2] {
    [&MIRAGE, &GROTH16]
}

impl Fixture {
    /// Mirage checks the bytes with lookups, and Groth16 with bits.
    fn new(scheme: Variant) -> Self {
        let mut b = Builder::new();
        let public = [b.public("sum"), b.public("unused")];
        let square = b.template("square", |b| {
            let byte = b.input("byte", Size::Small(8));
            match scheme {
                Variant::Mirage => b.range_check("byte", byte, 8),
                Variant::Groth16 => _ = b.to_bits("byte", byte, 8),
            }
            let square = b.witness("square", Size::Small(16));
            b.enforce("square", byte, byte, square);
            b.hint(move |frame| frame.set(square, frame.get(byte) * frame.get(byte)));
            b.output("square", Size::Small(16), square);
        });
        let bytes: Vec<_> = (0..30).map(|_| b.secret("byte", Size::Small(8))).collect();
        let squares = bytes.iter().map(|&byte| b.call(square, &[byte.into()])[0]);
        let sum: Lc<Fr> = squares.sum();
        b.enforce_equal("total", sum, public[0]);
        let circuit = finish(b, &Costs::ROWS).unwrap().0;

        let domain = Qap::new(&circuit).domain().unwrap();
        let trapdoor = draw_trapdoor(&domain);
        let key = ProvingKey::from_trapdoor_vartime(&circuit, scheme, domain, &trapdoor, |_, _| ());
        Self { circuit, bytes, public, trapdoor, key }
    }

    /// The bytes count up from `first`.
    fn inputs(&self, first: i64) -> Inputs<'_, Fr> {
        let mut inputs = self.circuit.inputs();
        self.bytes.iter().zip(first..).for_each(|(&var, byte)| inputs.set(var, byte));
        self.public.iter().zip(public(first)).for_each(|(&var, x)| inputs.set_field(var, x));
        inputs
    }

    fn prove(&self, first: i64) -> Vec<u8> {
        self.key.prove(self.inputs(first), &mut transcript()).unwrap()
    }

    fn verify(&self, first: i64, proof: &[u8]) -> Result<(), VerifyError> {
        self.key.verifying_key().verify(&public(first), proof, &mut transcript())
    }
}

fn public(first: i64) -> [Fr; 2] {
    [(first..first + 30).map(|byte| byte * byte).sum::<i64>().into(), 7.into()]
}

fn transcript() -> Transcript {
    Transcript::new(b"test")
}

fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(1)
}

fn scalars(count: usize) -> Vec<Fr> {
    let mut rng = rng();
    (0..count).map(|_| Fr::rand(&mut rng)).collect()
}

/// Points of the two curves that are outside the prime-order subgroups.
fn outsiders() -> (G1Affine, G2Affine) {
    let p = (1..).find_map(|x| G1Affine::get_point_from_x_unchecked(Fq::from(x), true)).unwrap();
    let q = (1..).find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), true)).unwrap();
    assert!(!p.is_in_correct_subgroup_assuming_on_curve());
    assert!(!q.is_in_correct_subgroup_assuming_on_curve());
    (p, q)
}

#[test]
fn honest_proofs_verify_and_have_240_or_192_bytes() {
    assert!(MIRAGE.circuit.challenges() > 0);
    for (fixture, length) in both().into_iter().zip([240, 192]) {
        let proof = fixture.prove(200);
        assert_eq!(proof.len(), length);
        assert_eq!(fixture.verify(200, &proof), Ok(()));
    }
}

#[test]
fn a_sha256_preimage_is_proved_with_lookups_under_a_stored_key() {
    let mut b = Builder::<Fr>::new();
    let message = Message::hidden(&mut b, 64);
    let digest = Hasher::new(HashFunction::Sha256, HashEncoding::Lookup).digest(&mut b, &message);
    let expected = Sha256::digest(b"abc");
    for (bits, byte) in digest.bytes().iter().zip(expected) {
        b.enforce_equal("digest", Lc::from_bits(bits), i64::from(byte));
    }
    let circuit = finish(b, &Costs::ROWS).unwrap().0;
    let stored = ProvingKey::generate(&circuit, Variant::Mirage, |_, _| ()).unwrap().to_bytes();
    let key = ProvingKey::from_bytes(&stored, &circuit).unwrap();
    let prove = |bytes: &[u8]| {
        let mut inputs = circuit.inputs();
        message.assign(&mut inputs, bytes).unwrap();
        key.prove(inputs, &mut transcript())
    };
    assert_eq!(key.verifying_key().verify(&[], &prove(b"abc").unwrap(), &mut transcript()), Ok(()));
    assert_eq!(prove(b"abd"), Err(ProveError::Unsatisfied("digest".to_owned())));
}

#[test]
fn prover_and_verifier_end_with_the_same_transcript() {
    let (mut prover, mut verifier) = (transcript(), transcript());
    let proof = MIRAGE.key.prove(MIRAGE.inputs(0), &mut prover).unwrap();
    MIRAGE.key.verifying_key().verify(&public(0), &proof, &mut verifier).unwrap();
    let [prover, verifier, fresh] = [prover, verifier, transcript()].map(|mut transcript| {
        let mut bytes = [0; 16];
        transcript.challenge_bytes(b"next", &mut bytes);
        bytes
    });
    assert!(prover == verifier && prover != fresh);
}

#[test]
fn an_empty_circuit_is_proved_and_bound_to_its_transcript() {
    let circuit = Builder::<Fr>::new().finish().unwrap();
    for scheme in [Variant::Mirage, Variant::Groth16] {
        let key = ProvingKey::generate(&circuit, scheme, |_, _| ()).unwrap();
        let proof = key.prove(circuit.inputs(), &mut transcript()).unwrap();
        let verify = |mut transcript| key.verifying_key().verify(&[], &proof, &mut transcript);
        assert_eq!(verify(transcript()), Ok(()));
        assert_eq!(verify(Transcript::new(b"other")), Err(VerifyError::Invalid));
    }
}

#[test]
fn a_bad_witness_is_refused_by_the_name_of_its_constraint() {
    for fixture in both() {
        let mut inputs = fixture.inputs(0);
        inputs.set(fixture.public[0], 1);
        let refusal = fixture.key.prove(inputs, &mut transcript());
        assert_eq!(refusal, Err(ProveError::Unsatisfied("total".to_owned())));
        let too_wide = fixture.key.prove(fixture.inputs(227), &mut transcript());
        assert!(matches!(too_wide, Err(ProveError::Unsatisfied(_))));
    }
}

#[test]
fn inputs_of_another_circuit_are_refused() {
    let refusal = MIRAGE.key.prove(GROTH16.inputs(0), &mut transcript());
    assert_eq!(refusal, Err(Error::Mismatch("inputs").into()));
}

#[test]
fn groth16_refuses_a_circuit_with_challenges() {
    let refusal = ProvingKey::generate(&MIRAGE.circuit, Variant::Groth16, |_, _| ());
    assert_eq!(refusal.err(), Some(SetupError::Challenges));
}

#[test]
fn progress_rises_from_nothing_to_the_total() {
    let mut reports = Vec::new();
    let report = |done, total| reports.push((done, total));
    ProvingKey::generate(&MIRAGE.circuit, Variant::Mirage, report).unwrap();
    let total = reports[0].1;
    assert_eq!([reports[0], reports[reports.len() - 1]], [(0, total), (total, total)]);
    assert!(reports.len() > 2 && reports.is_sorted());
}
