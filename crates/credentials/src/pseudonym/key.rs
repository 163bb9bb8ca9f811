//! A pseudonym from the holder's key `P = x·G`: the point `N = x·H`, where `H` is hashed from the label.
//!
//! It is a proof of equal logarithms whose half under `G` stays in the circuit. The holder publishes
//! `N`, `T = k·H` and a Poseidon commitment `C` to `P` and `R = k·G`. The challenge `c` covers those
//! and the whole statement, and the answer is `s = k + c·x`. The verifier checks `s·H = T + c·N`, and
//! the circuit that `C` opens to `P` and `s·G − c·P`. If the logarithms of `N` and `P` differ, at most
//! one of the 2^128 challenges passes both. Neither `x` nor `k` is in the witness.
//!
//! `s` is uniform and `C` is blinded, so only `N` says anything of the key, and telling whose it is
//! means deciding Diffie and Hellman's problem.

use ark_ff::PrimeField;
use heirloom_circuits::Poseidon;
use heirloom_claims::gadgets::{WORD_BYTES, pack};
use heirloom_core::{PrivateKey, Signer};
use heirloom_curves::{
    Affine, Ed25519, Field256, Group, P256, decode_scalar, encode_scalar, random_scalars,
};
use heirloom_engine::signature::CircuitField;
use heirloom_engine::{Curve, Transcript};
use heirloom_r1cs::{Builder, Inputs, Lc, Size, Var};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use crate::Error;
use crate::holder::key::bytes_of;
use crate::table::{self, Word};

const CHALLENGE_BYTES: usize = 16;
const SCALAR_BYTES: usize = 32;

/// The blinding of `C`.
pub(crate) type Blind = Zeroizing<[u8; SCALAR_BYTES]>;

/// `N`, `T`, `C` and `s`, which follow one another.
pub(crate) struct Answer<G: Group> {
    points: [G::Affine; 2],
    commitment: G::Base,
    response: G::Scalar,
}

macro_rules! on_curve {
    ($curve:expr, $group:ident => $body:expr) => {
        match $curve {
            Curve::P256 => {
                type $group = P256;
                $body
            }
            Curve::Ed25519 => {
                type $group = Ed25519;
                $body
            }
        }
    };
}

impl<G: Group<Affine = Affine<G>>> Answer<G> {
    /// Decoding takes only the one encoding of each element of the group of prime order.
    fn read(bytes: &[u8]) -> Option<Self> {
        let (points, scalars) = bytes.split_at_checked(2 * G::ENCODED_LEN)?;
        let ([commitment, response], []) = scalars.as_chunks() else { return None };
        let points: [_; 2] = G::decode_all(points)?.try_into().ok()?;
        let answer = Self {
            points,
            commitment: decode_scalar(commitment)?,
            response: decode_scalar(response)?,
        };
        (!points[0].is_infinity()).then_some(answer)
    }
}

/// The hash of `N` without its sign, so that a key and its negative have one name.
pub(super) fn name(curve: Curve, answer: &[u8]) -> Option<Word> {
    let x = on_curve!(curve, G => encode_scalar(&Answer::<G>::read(answer)?.points[0].x()));
    Some(table::word(
        &Sha256::new().chain_update(b"heirloom pseudonym of a key 1").chain_update(x).finalize(),
    ))
}

/// The `statement` is a transcript of all but the answer.
pub(crate) fn answer(
    curve: Curve,
    key: &PrivateKey,
    label: &Word,
    statement: Transcript,
) -> Result<(Vec<u8>, Blind), Error> {
    on_curve!(curve, G => answer_on::<G>(key, label, statement))
}

fn answer_on<G: Group<Affine = Affine<G>>>(
    key: &PrivateKey,
    label: &Word,
    statement: Transcript,
) -> Result<(Vec<u8>, Blind), Error> {
    let (blind, mut base, mut answer) = (random_scalars::<G::Base>(1), Vec::new(), Vec::new());
    G::encode(&G::hash_to_group_vartime(label, 0), &mut base);
    let response = key.answer_for_base(&base, |[pseudonym, announced, nonce]| {
        let nonce = G::decode(nonce).ok_or_else(|| Error::bug("the nonce is no point"))?;
        let mut committed = Zeroizing::new(vec![blind[0], nonce.x(), nonce.y()]);
        committed.extend(
            bytes_of(key.public_key()).chunks(WORD_BYTES).map(G::Base::from_le_bytes_mod_order),
        );
        answer = [pseudonym, announced, &encode_scalar(&Poseidon::new().hash(&committed))].concat();
        Ok(encode_scalar(&spread::<G::Scalar>(challenge(statement, &answer))))
    })?;
    answer.extend(response);
    Ok((answer, encode_scalar(&blind[0]).into()))
}

/// Checks the half under `H`. The results are the inputs of [`enforce`].
pub(crate) fn verify(
    curve: Curve,
    answer: &[u8],
    label: &Word,
    statement: Transcript,
) -> Result<[[u8; SCALAR_BYTES]; 4], Error> {
    on_curve!(curve, G => verify_on::<G>(answer, label, statement)).ok_or_else(|| {
        Error::proof_rejected(
            "the pseudonym does not hold: it is damaged, or is for another request",
        )
    })
}

fn verify_on<G: Group<Affine = Affine<G>>>(
    answer: &[u8],
    label: &Word,
    statement: Transcript,
) -> Option<[[u8; SCALAR_BYTES]; 4]> {
    let Answer::<G> { points: [pseudonym, announced], commitment, response } =
        Answer::read(answer)?;
    let bits = challenge(statement, &answer[..answer.len() - SCALAR_BYTES]);
    let times = |point: G::Affine, scalar| G::mul_vartime(&point.into(), &scalar);
    let holds = times(G::hash_to_group_vartime(label, 0), response)
        == times(pseudonym, spread(bits)) + announced.into();
    let under_g = G::normalize(&[G::mul_vartime(&G::generator(), &response)])[0];
    (holds && !under_g.is_infinity())
        .then(|| [bits.into(), under_g.x(), under_g.y(), commitment].map(|own| encode_scalar(&own)))
}

fn challenge(mut statement: Transcript, first_message: &[u8]) -> u128 {
    let mut bytes = [0; CHALLENGE_BYTES];
    statement.append_message(b"pseudonym", first_message);
    statement.challenge_bytes(b"pseudonym", &mut bytes);
    u128::from_le_bytes(bytes)
}

/// The multiple that the circuit's ladder makes of these bits.
fn spread<F: Field256>(bits: u128) -> F {
    F::from(u128::MAX) + F::from(bits) + F::from(bits) + F::from(2u8)
}

pub(crate) struct KeyWires<F> {
    pub(crate) public: [Var<F>; 4],
    blind: Var<F>,
}

/// **Relation.** The public inputs are a challenge's bits, a point `S` and a commitment, which opens to
/// the key `P` with these bytes and to `S − c·P`.
///
/// **Left to the verifier.** That they come from [`verify`].
pub(crate) fn enforce<F: CircuitField>(
    b: &mut Builder<F>,
    key: &[Lc<F>],
) -> Result<KeyWires<F>, Error> {
    let public @ [challenge, x, y, commitment] =
        ["challenge", "response", "response", "commitment"].map(|name| b.public(name));
    let (bits, blind) =
        (b.to_bits("challenge", challenge, 8 * CHALLENGE_BYTES), b.secret("blind", Size::Full));
    let nonce = F::nonce_of(b, key, &bits, [x, y].map(Lc::from))
        .ok_or_else(|| Error::bug("the key is of another curve"))?;
    let own = Poseidon::new().digest(b, &[&[blind.into()], &nonce[..], &pack(key)].concat());
    b.enforce_equal("opens the commitment", own, commitment);
    Ok(KeyWires { public, blind })
}

impl<F: PrimeField> KeyWires<F> {
    pub(crate) fn assign(&self, inputs: &mut Inputs<'_, F>, blind: &Blind) {
        inputs.set_field(self.blind, F::from_le_bytes_mod_order(&blind[..]));
    }
}
