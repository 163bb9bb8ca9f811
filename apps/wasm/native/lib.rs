//! `heirloom-ffi` for the npm package's worker, which alone calls it.
#![allow(
    missing_docs,
    reason = "each item is that crate's, or the package's TypeScript describes it"
)]

mod progress;
mod values;

use heirloom_ffi as ffi;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use zeroize::Zeroizing;

use self::values::{Failure, object, parsed};

type Bytes = Vec<u8>;
type Outcome<T> = Result<T, Failure>;

fn files(all: Vec<Uint8Array>) -> Vec<Bytes> {
    all.iter().map(Uint8Array::to_vec).collect()
}

#[wasm_bindgen]
pub struct Trust(ffi::Trust);

#[wasm_bindgen]
impl Trust {
    #[wasm_bindgen(constructor)]
    pub fn new(
        issuer: Option<Bytes>,
        roots: Option<Bytes>,
        status: Vec<Uint8Array>,
        signer_purposes: Vec<String>,
        now: Option<String>,
    ) -> Self {
        Self(ffi::Trust { issuer, roots, status: files(status), signer_purposes, now })
    }
}

#[wasm_bindgen]
pub struct Ring(ffi::Ring);

#[wasm_bindgen]
impl Ring {
    #[wasm_bindgen(constructor)]
    pub fn new(
        keys: Bytes,
        key_type: Option<String>,
        opener: Option<Bytes>,
        now: Option<String>,
        hide_nonce: bool,
    ) -> Self {
        Self(ffi::Ring { keys, key_type, opener, now, hide_nonce })
    }
}

#[wasm_bindgen]
pub struct Session(ffi::Session);

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(origin: Option<String>, transcript: Option<Bytes>) -> Self {
        Self(ffi::Session { origin, transcript })
    }
}

#[wasm_bindgen]
pub struct Wallet(ffi::Wallet);

#[wasm_bindgen]
impl Wallet {
    #[wasm_bindgen(constructor)]
    pub fn new(
        verifier_roots: Option<Bytes>,
        include: Vec<String>,
        transaction_types: Vec<String>,
        allow_linkable_pseudonym: bool,
    ) -> Self {
        Self(ffi::Wallet { verifier_roots, include, transaction_types, allow_linkable_pseudonym })
    }
}

#[wasm_bindgen]
pub struct PendingPresentation(ffi::PendingPresentation);

#[wasm_bindgen]
impl PendingPresentation {
    #[wasm_bindgen(constructor)]
    pub fn new(
        credentials: Vec<Uint8Array>,
        trust: Trust,
        request: Bytes,
        keys: Vec<Uint8Array>,
        allows_linkable: bool,
    ) -> Outcome<Self> {
        Ok(Self(ffi::begin_presentation(
            files(credentials),
            trust.0,
            request,
            files(keys),
            allows_linkable,
        )?))
    }

    /// A `Waiting` of `protocol.ts`.
    pub fn state(&self) -> Outcome<JsValue> {
        let bytes = |own: Option<Bytes>| {
            own.map_or(JsValue::UNDEFINED, |own| Uint8Array::from(&own[..]).into())
        };
        Ok(object([
            ("disclosure", parsed(&self.0.disclosure()?)?),
            ("audience", self.0.audience()?.into()),
            ("holderKey", bytes(self.0.holder_key()?)),
            ("bytesToSign", bytes(self.0.bytes_to_sign()?)),
            ("passkeyChallenge", bytes(self.0.passkey_challenge()?)),
        ]))
    }

    #[wasm_bindgen(js_name = addSignature)]
    pub fn add_signature(&self, signature: Bytes) -> Outcome<()> {
        Ok(self.0.add_signature(signature)?)
    }

    #[wasm_bindgen(js_name = addPasskey)]
    pub fn add_passkey(
        &self,
        authenticator_data: Bytes,
        client_data: Bytes,
        signature: Bytes,
    ) -> Outcome<()> {
        Ok(self.0.add_passkey(authenticator_data, client_data, signature)?)
    }

    pub fn finish(&self, keys: Vec<Uint8Array>) -> Outcome<Bytes> {
        Ok(self.0.finish(files(keys))?)
    }
}

#[wasm_bindgen]
pub fn check(
    presentation: Bytes,
    trust: Trust,
    request: Bytes,
    max_capacity: Option<u32>,
) -> Outcome<JsValue> {
    parsed(&ffi::check(presentation, trust.0, request, max_capacity)?)
}

#[wasm_bindgen(js_name = beginResponse)]
pub fn begin_response(
    credentials: Vec<Uint8Array>,
    trust: Trust,
    request: Bytes,
    keys: Vec<Uint8Array>,
    session: Session,
    wallet: Wallet,
) -> Outcome<PendingPresentation> {
    let [credentials, keys] = [credentials, keys].map(files);
    Ok(PendingPresentation(ffi::begin_response(
        credentials,
        trust.0,
        request,
        keys,
        session.0,
        wallet.0,
    )?))
}

#[wasm_bindgen(js_name = checkResponse)]
pub fn check_response(
    response: Bytes,
    trust: Trust,
    request: Bytes,
    session: Session,
    key: Option<Bytes>,
    max_capacity: Option<u32>,
) -> Outcome<JsValue> {
    parsed(&ffi::check_response(response, trust.0, request, session.0, key, max_capacity)?)
}

#[wasm_bindgen(js_name = inspectRequest)]
pub fn inspect_request(request: Bytes) -> Outcome<JsValue> {
    parsed(&ffi::inspect_request(request)?)
}

#[wasm_bindgen]
pub fn decline(request: Bytes) -> Outcome<Bytes> {
    Ok(ffi::decline(request)?)
}

#[wasm_bindgen(js_name = responseForm)]
pub fn response_form(response: Bytes) -> Outcome<String> {
    Ok(ffi::response_form(response)?)
}

#[wasm_bindgen]
pub fn inspect(presentation: Bytes) -> Outcome<JsValue> {
    parsed(&ffi::inspect(presentation)?)
}

/// A key file's public half, in the form of `holderKey`.
#[wasm_bindgen]
pub fn spki(key: Bytes) -> Outcome<Bytes> {
    let key = Zeroizing::new(key);
    let info = heirloom::PublicKey::parse(&key).and_then(|own| own.material().to_spki());
    Ok(info.map_err(|error| ffi::HeirloomError::from(error.about("the holder's key")))?)
}

#[wasm_bindgen(js_name = idTokenNonce)]
pub fn id_token_nonce(key: Bytes) -> Outcome<String> {
    Ok(ffi::id_token_nonce(key)?)
}

/// `reveal` has each range's start and then its end.
#[wasm_bindgen]
pub fn prove(
    key: Bytes,
    message: Bytes,
    signature: Bytes,
    context: Bytes,
    reveal: &[u32],
    capacity: Option<u32>,
) -> Outcome<Bytes> {
    let ranges = reveal.as_chunks().0.iter().map(|&[start, end]| ffi::Range { start, end });
    Ok(ffi::prove(key, message, signature, context, ranges.collect(), capacity)?)
}

#[wasm_bindgen]
pub fn verify(
    proof: Bytes,
    key: Bytes,
    context: Bytes,
    max_capacity: Option<u32>,
) -> Outcome<Vec<JsValue>> {
    let part = |own: &ffi::Revealed| {
        object([("start", own.start.into()), ("bytes", Uint8Array::from(&own.bytes[..]).into())])
    };
    Ok(ffi::verify(proof, key, context, max_capacity)?.iter().map(part).collect())
}

#[wasm_bindgen(js_name = ringSign)]
pub fn ring_sign(ring: Ring, message: Bytes, key: Bytes) -> Outcome<Bytes> {
    Ok(ffi::ring_sign(ring.0, message, key)?)
}

#[wasm_bindgen(js_name = ringVerify)]
pub fn ring_verify(signature: Bytes, ring: Ring, message: Bytes) -> Outcome<u32> {
    Ok(ffi::ring_verify(signature, ring.0, message)?)
}

#[wasm_bindgen]
pub struct PendingRingSignature(ffi::PendingRingSignature);

#[wasm_bindgen]
impl PendingRingSignature {
    #[wasm_bindgen(constructor)]
    pub fn new(ring: Ring, message: Bytes, member: Bytes, random_nonces: bool) -> Outcome<Self> {
        Ok(Self(ffi::begin_ring_signature(ring.0, message, member, random_nonces)?))
    }

    #[wasm_bindgen(js_name = bytesToSign)]
    pub fn bytes_to_sign(&self) -> Outcome<Bytes> {
        Ok(self.0.bytes_to_sign()?)
    }

    pub fn finish(&self, signature: Bytes) -> Outcome<Bytes> {
        Ok(self.0.finish(signature)?)
    }
}
