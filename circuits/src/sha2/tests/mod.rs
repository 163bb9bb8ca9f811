mod conformance;
mod costs;
mod determined;
mod forgery;

use ::sha2::{Digest as _, Sha256, Sha384, Sha512};
use heirloom_curves::fields::P256Base as F;
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::{Builder, Circuit, Failure, Inputs, Lc, Size, Var};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::{Digest, HashEncoding, HashFunction, Hasher};
use crate::Message;

const FUNCTIONS: [HashFunction; 3] =
    [HashFunction::Sha256, HashFunction::Sha384, HashFunction::Sha512];
const ENCODINGS: [HashEncoding; 3] =
    [HashEncoding::Bits, HashEncoding::Lookup, HashEncoding::Words];

fn variants() -> impl Iterator<Item = (HashFunction, HashEncoding)> {
    FUNCTIONS.into_iter().flat_map(|function| ENCODINGS.map(|encoding| (function, encoding)))
}

fn native(function: HashFunction, bytes: &[u8]) -> Vec<u8> {
    match function {
        HashFunction::Sha256 => Sha256::digest(bytes).to_vec(),
        HashFunction::Sha384 => Sha384::digest(bytes).to_vec(),
        HashFunction::Sha512 => Sha512::digest(bytes).to_vec(),
    }
}

fn sample(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    ChaCha8Rng::seed_from_u64(length as u64).fill_bytes(&mut bytes);
    bytes
}

/// Public bytes that must equal `digest`, in rows named `claim`.
fn claim(b: &mut Builder<F>, digest: &Digest<F>) -> Vec<Var<F>> {
    let equal_byte = |bits: &[_; 8]| {
        let byte = b.public("claimed byte");
        b.enforce_equal("claim", byte, Lc::from_bits(bits));
        byte
    };
    digest.bytes().iter().map(equal_byte).collect()
}

fn set_bytes(inputs: &mut Inputs<'_, F>, vars: &[Var<F>], bytes: &[u8]) {
    assert_eq!(vars.len(), bytes.len());
    vars.iter().zip(bytes).for_each(|(&var, &byte)| inputs.set(var, i64::from(byte)));
}

/// The statement "I know a message with this public digest".
struct Preimage {
    function: HashFunction,
    circuit: Circuit<F>,
    message: Message<F>,
    claimed: Vec<Var<F>>,
}

impl Preimage {
    fn new(function: HashFunction, encoding: HashEncoding, capacity: usize) -> Self {
        let mut b = Builder::new();
        let message = Message::hidden(&mut b, capacity);
        let digest = Hasher::new(function, encoding).digest(&mut b, &message);
        let claimed = claim(&mut b, &digest);
        Self { function, circuit: finish(b, &Costs::ROWS).unwrap().0, message, claimed }
    }

    fn claiming(&self, bytes: &[u8], digest: &[u8]) -> Inputs<'_, F> {
        let mut inputs = self.circuit.inputs();
        self.message.assign(&mut inputs, bytes).unwrap();
        set_bytes(&mut inputs, &self.claimed, digest);
        inputs
    }

    fn honest(&self, bytes: &[u8]) -> Inputs<'_, F> {
        self.claiming(bytes, &native(self.function, bytes))
    }

    fn failures(&self, inputs: Inputs<'_, F>) -> Vec<Failure<F>> {
        self.circuit.failures(inputs).unwrap()
    }
}

#[test]
fn spare_capacity_does_not_change_the_digest() {
    for (function, encoding) in variants() {
        for capacity in [0, 55, 56, 112, 130] {
            let preimage = Preimage::new(function, encoding, capacity);
            let lengths = [0, 1, 55, 56, 63, 64, 111, 112, 119, 120, 127, 128];
            for length in lengths.into_iter().filter(|&length| length < capacity).chain([capacity])
            {
                let failures = preimage.failures(preimage.honest(&sample(length)));
                assert_eq!(failures, [], "{function:?} {encoding:?}, {length} of {capacity}");
            }
        }
    }
}

#[test]
fn another_digest_is_rejected() {
    for (function, encoding) in variants() {
        let preimage = Preimage::new(function, encoding, 8);
        let failures = preimage.failures(preimage.claiming(b"abc", &native(function, b"abd")));
        assert!(!failures.is_empty() && failures.iter().all(|failure| failure.is("claim")));
    }
}

#[test]
fn a_message_longer_than_64_kib_is_hashed() {
    let preimage = Preimage::new(HashFunction::Sha256, HashEncoding::Words, 65_600);
    let witness = preimage.circuit.simulate(preimage.honest(&sample(65_537))).unwrap();
    let (root, values) = (&preimage.circuit.blocks()[0], witness.root());
    // The root holds the claim; checking a thousand blocks again would take seconds.
    for row in 0..root.rows() {
        let [a, b, c] = root.matrices().each_ref().map(|side| root.eval(side.row(row), values));
        assert!((a * b - c).is_zero(), "row {row}");
    }
}

#[test]
fn fixed_and_prefixed_messages_share_one_template() {
    for (function, encoding) in variants() {
        let mut b = Builder::<F>::new();
        let prefix: Vec<_> = (0..120).map(|_| b.secret("prefix", Size::Small(8))).collect();
        let prefix_bytes: Vec<Lc<F>> = prefix.iter().map(|&byte| byte.into()).collect();
        let tail = Message::hidden(&mut b, 130);
        let mut hasher = Hasher::new(function, encoding).expecting_blocks(6);
        let messages = [Message::fixed(prefix_bytes.clone()), tail.with_prefix(prefix_bytes)];
        let claims = messages.map(|message| {
            let digest = hasher.digest(&mut b, &message);
            claim(&mut b, &digest)
        });
        let circuit = finish(b, &Costs::ROWS).unwrap().0;
        assert_eq!(circuit.blocks().len(), 2);

        for length in [120, 183, 184, 239, 240, 250] {
            let (bytes, mut inputs) = (sample(length), circuit.inputs());
            set_bytes(&mut inputs, &prefix, &bytes[..120]);
            tail.assign(&mut inputs, &bytes[120..]).unwrap();
            set_bytes(&mut inputs, &claims[0], &native(function, &bytes[..120]));
            set_bytes(&mut inputs, &claims[1], &native(function, &bytes));
            assert_eq!(circuit.failures(inputs).unwrap(), [], "{function:?} {encoding:?} {length}");
        }
    }
}

#[test]
fn a_digest_reads_as_an_integer_in_either_byte_order() {
    let mut b = Builder::<F>::new();
    let message = Message::fixed(b"abc".map(|byte| i64::from(byte).into()).to_vec());
    let digest = Hasher::new(HashFunction::Sha384, HashEncoding::Bits).digest(&mut b, &message);
    let circuit = b.finish().unwrap();
    let witness = circuit.simulate(circuit.inputs()).unwrap();
    let expected = native(HashFunction::Sha384, b"abc");
    assert_eq!(witness.root().biguint(&digest.bits_be()).to_bytes_be(), expected);
    assert_eq!(witness.root().biguint(&digest.bits_le()).to_bytes_le(), expected);
}
