//! The circuit, the prover and the verifier.

use ark_ff::{BigInteger, Field};
use heirloom_circuits::{HashFunction, Hasher, Message};
use heirloom_curves::{Field256, encode_scalar, random_scalars};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Builder, Inputs, Var};
use heirloom_sigma::{Relation, SigmaTranscript, Transcript};
use zeroize::Zeroizing;

use crate::link::{self, Link};
use crate::messages::Messages;
use crate::scheme::{Opening, Unblinded, blinding_generator};
use crate::{ProveError, SignatureCurve, VerifyError};

/// The sidecar for signatures in the group `G`, beside a circuit over the field `F`.
///
/// **Relation.** If [`verify`](Self::verify) returns public inputs and a SNARK proves the circuit
/// satisfied on them, the prover knows a valid signature under the key on the circuit's message.
/// Neither half shows anything without the other.
///
/// **Left to the caller.** To run the SNARK on the transcript that the sidecar leaves, and to put
/// the context and the choice of circuit into that transcript beforehand.
pub struct Sidecar<G: SignatureCurve, F: Field256> {
    function: HashFunction,
    unblinded: Unblinded<G, F>,
    pub(crate) link: Link<F>,
    key: Vec<Var<F>>,
}

impl<G: SignatureCurve, F: Field256> Sidecar<G, F> {
    /// The length of a sidecar in bytes: 193 for ECDSA and 192 for Ed25519.
    pub const LEN: usize = Messages::<G, F>::LEN;

    /// Adds the circuit's half of the protocol, with the next public inputs.
    ///
    /// ECDSA takes any hash function. Ed25519 takes SHA-512, and gives it 64 bytes more than the
    /// message. Curve arithmetic is native if `F` is the field of the curve's coordinates, and over
    /// limbs otherwise. `costs` should be those that finish the circuit.
    pub fn new(
        b: &mut Builder<F>,
        hasher: &mut Hasher<F>,
        message: &Message<F>,
        costs: &Costs,
    ) -> Self {
        b.scope("sidecar", |b| {
            let unblinded = G::unblind(b, costs);
            let link = Link::new::<G>(b);
            let key = G::constrain(b, hasher, message, &unblinded, &link.scalars());
            Self { function: hasher.function(), unblinded, link, key }
        })
    }

    /// Makes a sidecar, and assigns all that [`new`](Self::new) allocated. The caller assigns the
    /// same `message` to its [`Message`].
    ///
    /// An ECDSA signature is `r ‖ s`, big-endian; an Ed25519 signature is as in RFC 8032. An
    /// invalid one leaves `inputs` and `transcript` untouched.
    pub fn prove(
        &self,
        inputs: &mut Inputs<'_, F>,
        key: &G::Affine,
        signature: &[u8; 64],
        message: &[u8],
        transcript: &mut Transcript,
    ) -> Result<Vec<u8>, ProveError> {
        if G::Point::from(*key) == G::identity() {
            return Err(ProveError::IdentityKey);
        }
        let v = random_scalars(1);
        let opening = G::open_vartime(key, signature, message, self.function, &v[0]);
        let messages = opening
            .and_then(|opening| self.prove_opening(inputs, key, &opening, &v[0], transcript));
        Ok(messages.ok_or(ProveError::InvalidSignature)?.to_bytes())
    }

    /// Checks the sigma protocol, and returns the public inputs on which the SNARK must still be
    /// verified. It needs no circuit.
    pub fn verify(
        key: &G::Affine,
        sidecar: &[u8],
        transcript: &mut Transcript,
    ) -> Result<Vec<F>, VerifyError> {
        if G::Point::from(*key) == G::identity() {
            return Err(VerifyError::IdentityKey);
        }
        let Messages { blinded, commitment, proof } =
            Messages::<G, F>::from_bytes(sidecar).ok_or(VerifyError::Malformed)?;
        let point = G::blinded_inputs(&blinded).ok_or(VerifyError::Malformed)?;
        let relation = relation::<G>(key, &blinded).ok_or(VerifyError::Malformed)?;
        absorb(transcript, commitment);
        relation.verify(&proof, transcript).map_err(|_| VerifyError::Rejected)?;
        Ok([point, link::public_inputs(commitment, &proof), G::key_inputs(key)].concat())
    }

    /// `None` unless the opening satisfies the scheme's equation.
    pub(crate) fn prove_opening(
        &self,
        inputs: &mut Inputs<'_, F>,
        key: &G::Affine,
        Opening { nonce, scalars: e }: &Opening<G>,
        v: &G::Scalar,
        transcript: &mut Transcript,
    ) -> Option<Messages<G, F>> {
        // C = R + v·K, in one sum because v·K would give R away.
        let k = blinding_generator::<G>().into();
        let blinded = G::normalize(&[G::msm_secret(&[**nonce, k], &[G::Scalar::ONE, *v])])[0];
        let relation = relation::<G>(key, &blinded).filter(|relation| relation.holds(&**e))?;

        let (f, first_message) = relation.commit();
        let commitment = self.link.commit(inputs, &**e, f.expose());
        absorb(transcript, commitment);
        let proof = relation.prove_committed((f, first_message), &**e, transcript).ok()?;

        let messages = Messages { blinded, commitment, proof };
        self.assign_blinding(inputs, &Zeroizing::new(encode_scalar(v)));
        self.assign_public(inputs, key, &messages);
        Some(messages)
    }

    pub(crate) fn assign_blinding(&self, inputs: &mut Inputs<'_, F>, v: &[u8; 32]) {
        for (position, &bit) in self.unblinded.blinding.iter().enumerate() {
            inputs.set_bit(bit, v[position / 8] >> (position % 8) & 1 == 1);
        }
    }

    pub(crate) fn assign_public(
        &self,
        inputs: &mut Inputs<'_, F>,
        key: &G::Affine,
        messages: &Messages<G, F>,
    ) {
        (self.unblinded.assign_blinded)(inputs, &messages.blinded);
        let values =
            [link::public_inputs(messages.commitment, &messages.proof), G::key_inputs(key)];
        for (&var, value) in self.link.public().iter().chain(&self.key).zip(values.concat()) {
            inputs.set_field(var, value);
        }
    }
}

pub(crate) fn relation<G: SignatureCurve>(
    key: &G::Affine,
    blinded: &G::Affine,
) -> Option<Relation<G>> {
    Relation::new([G::equation((*key).into(), (*blinded).into())]).ok()
}

/// The sigma protocol then absorbs its relation, which holds the key, `C`, `K` and `G`.
fn absorb<F: Field256>(transcript: &mut Transcript, commitment: F) {
    transcript.append_message(b"protocol", b"heirloom sidecar v1");
    transcript.append_message(b"field", &F::MODULUS.to_bytes_le());
    transcript.append_scalars(b"scalar commitment", &[commitment]);
}
