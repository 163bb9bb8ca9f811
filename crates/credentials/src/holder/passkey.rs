//! A WebAuthn assertion, which signs `authenticatorData ‖ SHA-256(clientDataJSON)`.

use std::fmt;

use ark_ff::PrimeField;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom_circuits::{HashFunction, Message};
use heirloom_claims::gadgets::{Buffer, enforce_same};
use heirloom_claims::limits::{MAX_BYTES, require_at_most};
use heirloom_claims::{Context, Witness, WitnessWires};
use heirloom_core::{Signature, text};
use heirloom_r1cs::{Builder, Lc};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use crate::Error;
use crate::json::Node;

const CLIENT_DATA: &str = "client data";
const SIGNED: &str = "assertion";
/// Each fills whole blocks. The second leaves 114 bytes for an authenticator's extensions.
const CLIENT_DATA_BYTES: usize = 503;
const SIGNED_BYTES: usize = 183;
const DIGEST_BYTES: usize = 32;
/// The flags follow the hash of the relying party's ID, and a counter of four bytes follows them.
const FLAGS: usize = 32;
const LEAST_DATA_BYTES: usize = 37;

/// What `navigator.credentials.get` returns for a
/// [challenge](crate::PendingPresentation::passkey_challenge). It is secret, and zeroised on drop.
#[derive(Clone)]
pub struct PasskeyAssertion {
    authenticator_data: Zeroizing<Vec<u8>>,
    client_data: Zeroizing<Vec<u8>>,
    pub(super) signature: Signature,
}

impl PasskeyAssertion {
    /// The longest input that [`parse`](Self::parse) reads.
    pub const MAX_INPUT_BYTES: usize = MAX_BYTES;

    /// Takes the members of an `AuthenticatorAssertionResponse`.
    pub fn new(authenticator_data: &[u8], client_data_json: &[u8], signature: &[u8]) -> Self {
        let [authenticator_data, client_data] =
            [authenticator_data, client_data_json].map(|it| it.to_vec().into());
        Self { authenticator_data, client_data, signature: Signature::from_bytes(signature) }
    }

    /// Reads the JSON of a `PublicKeyCredential`, or of its `response` alone.
    ///
    /// # Errors
    ///
    /// If one of the three members is missing or not base64.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        require_at_most("the size of the assertion", bytes.len(), Self::MAX_INPUT_BYTES)?;
        let json = text::decode(bytes);
        let root = Node::parse_hidden(text::unfence(&json))?;
        let response = root.member("response")?.unwrap_or(&root);
        let member = |name| {
            let value = response.member(name)?.and_then(Node::text).map(Zeroizing::new);
            value.and_then(|value| text::decode_base64(&value)).ok_or_else(|| {
                Error::unreadable(format!("the assertion's \"{name}\" is missing or not base64url"))
            })
        };
        Ok(Self::new(
            &member("authenticatorData")?,
            &member("clientDataJSON")?,
            &member("signature")?,
        ))
    }

    /// The checks of [`constrain`] in the clear. The result is what the key signed.
    pub(super) fn give(
        &self,
        witness: &mut Witness,
        message: &[u8],
    ) -> Result<Zeroizing<Vec<u8>>, Error> {
        let Self { authenticator_data: data, client_data, .. } = self;
        if !client_data.starts_with(&client_data_start(message)) {
            return Err(Error::signature_rejected(
                "the assertion's clientDataJSON does not begin with the type webauthn.get and this \
                 request's challenge, which changes with its time",
            ));
        }
        if data.len() < LEAST_DATA_BYTES || data[FLAGS] % 2 == 0 {
            return Err(Error::signature_rejected(
                "the assertion does not say that a user was present",
            ));
        }
        require_at_most("the size of the clientDataJSON", client_data.len(), CLIENT_DATA_BYTES)?;
        require_at_most(
            "the size of the authenticatorData",
            data.len(),
            SIGNED_BYTES - DIGEST_BYTES,
        )?;
        let signed = Zeroizing::new([&data[..], &Sha256::digest(client_data)].concat());
        witness.message(CLIENT_DATA, client_data);
        witness.message(SIGNED, &signed);
        Ok(signed)
    }
}

impl fmt::Debug for PasskeyAssertion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PasskeyAssertion").finish_non_exhaustive()
    }
}

/// The challenge that stands for what another key would sign.
pub(crate) fn challenge(message: &[u8]) -> [u8; 32] {
    Sha256::digest(message).into()
}

/// WebAuthn fixes this order and spelling, so that a verifier needs no JSON parser.
pub(super) fn client_data_start(message: &[u8]) -> Vec<u8> {
    format!(
        r#"{{"type":"webauthn.get","challenge":"{}""#,
        URL_SAFE_NO_PAD.encode(challenge(message))
    )
    .into()
}

/// **Relation.** The second result is an authenticator's data with the flag for a user's presence,
/// followed by the digest of the first.
///
/// **Left to the caller.** How the client data begins, and that the key signed the second result.
pub(super) fn constrain<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    witness: &mut WitnessWires<F>,
) -> [Message<F>; 2] {
    let client_data = witness.message(b, CLIENT_DATA, CLIENT_DATA_BYTES);
    let digest = cx.hasher(HashFunction::Sha256).digest(b, &client_data);
    let digest = Vec::from_iter(digest.bytes().iter().map(|bits| Lc::from_bits(bits)));

    let signed = witness.message(b, SIGNED, SIGNED_BYTES);
    b.enforce_equal("has a counter", signed.is_inside(LEAST_DATA_BYTES + DIGEST_BYTES - 1), 1);
    let flags = b.to_bits("flags", &signed.bytes()[FLAGS], 8);
    b.enforce_equal("a user was present", flags[0], 1);
    let buffer = Buffer::of_message(b, &signed);
    let end = cx.selector.peek(b, &buffer, &(signed.length() - DIGEST_BYTES as i64), DIGEST_BYTES);
    enforce_same(b, "signs the client data", &1.into(), [&end, &digest]);
    [client_data, signed]
}
