//! The holder's signature inside the circuit.
//!
//! **Relation.** The key with the given bytes signed one of the statement's messages, and which one
//! stays hidden. A passkey signed an assertion whose challenge stands for it.

use ark_ff::PrimeField;
use heirloom_circuits::rsa::RsaPadding;
use heirloom_claims::gadgets::{WORD_BYTES, enforce_one_of, pack};
use heirloom_claims::{Context, Witness, WitnessWires};
use heirloom_core::{Algorithm, PublicKey, Signature, signature};
use heirloom_engine::signature::{CircuitField, Key, SignatureValues, SignatureWires, Signed};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Builder, Inputs, Lc, Var};
use sha2::{Digest, Sha256, Sha384};
use zeroize::Zeroizing;

use super::{Holder, KeyType, PasskeyAssertion, passkey};
use crate::Error;

const DIGEST: &str = "signed digest";
const MESSAGE: &str = "signed message";

/// What a holder may sign. One who has the choice signs the first.
#[derive(Clone)]
pub(crate) struct Messages {
    pub(crate) holder: Holder,
    pub(crate) choices: Vec<Vec<u8>>,
}

/// All of that which decides constraints.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct MessagesShape {
    holder: Holder,
    count: usize,
    longest: usize,
}

/// A holder's key with its signature.
pub(crate) struct HolderSignature {
    pub(crate) key: PublicKey,
    pub(crate) signature: Zeroizing<Vec<u8>>,
    pub(crate) signed: Witness,
}

impl Messages {
    /// What the circuit compares with, for one message. ECDSA needs only the digest.
    fn public_form(&self, message: &[u8]) -> Vec<u8> {
        match self.holder.key.algorithm() {
            _ if self.holder.is_passkey => passkey::client_data_start(message),
            Algorithm::Es256 => Sha256::digest(message).to_vec(),
            Algorithm::Es384 => Sha384::digest(message).to_vec(),
            _ => message.to_vec(),
        }
    }

    pub(crate) fn shape(&self) -> MessagesShape {
        let longest = self.choices.iter().map(|own| self.public_form(own).len()).max();
        MessagesShape {
            holder: self.holder,
            count: self.choices.len(),
            longest: longest.unwrap_or(0),
        }
    }

    /// For each message, the length and the words of its public form.
    pub(crate) fn public_inputs<F: PrimeField>(&self) -> Vec<F> {
        let longest = self.shape().longest;
        let inputs = |message: &Vec<u8>| {
            let mut form = self.public_form(message);
            let length = F::from(form.len() as u64);
            form.resize(longest, 0);
            Vec::from_iter(
                [length].into_iter().chain(form.chunks(WORD_BYTES).map(F::from_le_bytes_mod_order)),
            )
        };
        self.choices.iter().flat_map(inputs).collect()
    }

    /// A witness of the right shape whose signature is zeros, which is enough to prepare with.
    pub(crate) fn unsigned(&self, key: PublicKey) -> HolderSignature {
        let length = self.holder.key.length().max(64);
        HolderSignature {
            key,
            signature: vec![0; length].into(),
            signed: self.witness(&self.choices[0]),
        }
    }

    pub(crate) fn signed(
        &self,
        key: PublicKey,
        signature: &Signature,
    ) -> Result<HolderSignature, Error> {
        let is_signed = |message: &&Vec<u8>| signature::holds(&key, message, signature);
        let message = self.choices.iter().find(is_signed).ok_or_else(invalid)?;
        checked(key, message, signature, self.witness(message))
    }

    pub(crate) fn asserted(
        &self,
        key: PublicKey,
        assertion: &PasskeyAssertion,
    ) -> Result<HolderSignature, Error> {
        let mut witness = Witness::default();
        let signed = assertion.give(&mut witness, &self.choices[0])?;
        checked(key, &signed, &assertion.signature, witness)
    }

    fn witness(&self, message: &[u8]) -> Witness {
        let mut witness = Witness::default();
        match self.holder.key {
            KeyType::Ec(_) => witness.bytes(DIGEST, &self.public_form(message)),
            _ => witness.message(MESSAGE, message),
        }
        witness
    }
}

fn checked(
    key: PublicKey,
    message: &[u8],
    signature: &Signature,
    signed: Witness,
) -> Result<HolderSignature, Error> {
    let algorithm = KeyType::of(&key).algorithm();
    let checked = signature::check(&key, message, signature, Some(algorithm));
    let checked =
        checked.map_err(|_| invalid().noting(format_args!("it must be made with {algorithm}")))?;
    Ok(HolderSignature { key, signature: checked.material().to_bytes(), signed })
}

fn invalid() -> Error {
    Error::signature_rejected("the holder's signature is not valid for this request")
}

pub(crate) struct HolderWires<F: PrimeField> {
    public: Vec<Var<F>>,
    signed: WitnessWires<F>,
    signature: SignatureWires<F>,
}

impl MessagesShape {
    /// **Left to the verifier.** The next public inputs must be [`Messages::public_inputs`].
    pub(crate) fn constrain<F: CircuitField>(
        self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        costs: &'static Costs,
        key: &[Lc<F>],
    ) -> Result<HolderWires<F>, Error> {
        let (Self { holder, count, longest }, mut signed) = (self, WitnessWires::default());
        let shape = holder.key.signature(holder.key.algorithm(), RsaPadding::Pkcs1)?;
        let key = shape.key(b, costs, Key::Hidden(key))?;
        let (signature, length, bytes) = if holder.is_passkey {
            // No byte of the start is zero, so all of it is within the length.
            let [client_data, message] = passkey::constrain(b, cx, &mut signed);
            let signature = key.verify(b, cx.hasher(shape.hash()), Signed::Message(&message))?;
            (signature, Lc::from(longest as i64), client_data.bytes()[..longest].to_vec())
        } else if let KeyType::Ec(_) = holder.key {
            let bytes = Vec::from_iter((0..longest).map(|_| signed.number(b, DIGEST)));
            let bits =
                Vec::from_iter(bytes.iter().rev().flat_map(|byte| b.to_bits(DIGEST, byte, 8)));
            let signature = key.verify(b, cx.hasher(shape.hash()), Signed::Digest(&bits))?;
            (signature, Lc::from(longest as i64), bytes)
        } else {
            let message = signed.message(b, MESSAGE, longest);
            let signature = key.verify(b, cx.hasher(shape.hash()), Signed::Message(&message))?;
            (signature, message.length(), message.bytes().to_vec())
        };

        let words = [vec![length], pack(&bytes)].concat();
        let public = Vec::from_iter((0..count * words.len()).map(|_| b.public("message")));
        let gaps = |choice: &[Var<F>]| {
            words.iter().zip(choice).map(|(own, &public)| own - public).collect()
        };
        enforce_one_of(b, "signs for the request", public.chunks(words.len()).map(gaps).collect());
        Ok(HolderWires { public, signed, signature })
    }
}

impl<F: PrimeField> HolderWires<F> {
    pub(crate) fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        messages: &Messages,
        HolderSignature { key, signature, signed }: &HolderSignature,
    ) -> Result<(), Error> {
        for (&var, value) in self.public.iter().zip(messages.public_inputs()) {
            inputs.set_field(var, value);
        }
        self.signed.assign(inputs, signed)?;
        self.signature.assign(inputs, SignatureValues { key: key.material(), signature })
    }
}
