//! The bytes that a key on a curve signs.
//!
//! ```text
//! a plain key:      label                                   ‖ statement's hash     (the request)
//! a security key:   SHA-256(application) ‖ flags ‖ counter  ‖ SHA-256(request)
//! ```
//!
//! The label is chosen to make both 69 bytes, so one circuit hashes either.

use ark_ff::PrimeField;
use heirloom_r1cs::{Bit, Builder, Inputs, Lc, Size, Var};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

/// No SSH login, SSHSIG, TLS handshake, certificate, JWS or short ring signature starts this way.
pub(super) const LABEL: &[u8; 37] = b"heirloom ring signature, any key, v1\0";
pub(super) const APPLICATION_BYTES: usize = 32;

pub(super) type Request = [u8; LABEL.len() + 32];

pub(super) struct SignedBytes {
    pub(super) is_wrapped: bool,
    pub(super) bytes: Zeroizing<Vec<u8>>,
}

impl SignedBytes {
    pub(super) fn plain(request: &Request) -> Self {
        Self { is_wrapped: false, bytes: request.to_vec().into() }
    }

    /// `status` is the flags and the counter.
    pub(super) fn wrapped(request: &Request, application: &[u8; 32], status: &[u8; 5]) -> Self {
        let bytes = [&application[..], status, &Sha256::digest(request)].concat();
        Self { is_wrapped: true, bytes: bytes.into() }
    }
}

pub(super) struct SignedWires<F> {
    is_wrapped: Bit<F>,
    bytes: Vec<Var<F>>,
}

impl<F: PrimeField> SignedWires<F> {
    /// **Relation.** The bytes are the label and `statement`, or, if they are wrapped, any 37 and
    /// then `request_digest`. So a security key's flags and counter may be anything.
    ///
    /// **Left to the caller.** To hash the bytes, which proves them below 256, and to tie their
    /// [`form`](Self::form) to the member.
    pub(super) fn new(b: &mut Builder<F>, statement: &[Var<F>], request_digest: &[Var<F>]) -> Self {
        b.scope("signed", |b| {
            let is_wrapped = b.bit("is wrapped");
            let bytes = (0..size_of::<Request>()).map(|_| b.secret("byte", Size::Small(8)));
            let bytes = Vec::from_iter(bytes);
            let (start, end) = bytes.split_at(LABEL.len());
            for (&byte, &label) in start.iter().zip(LABEL) {
                b.enforce("is the label", byte - i64::from(label), !is_wrapped, 0);
            }
            for ((&byte, &plain), &wrapped) in end.iter().zip(statement).zip(request_digest) {
                b.enforce("is for the request", wrapped - plain, is_wrapped, byte - plain);
            }
            Self { is_wrapped, bytes }
        })
    }

    pub(super) fn bytes(&self) -> Vec<Lc<F>> {
        self.bytes.iter().map(|&byte| byte.into()).collect()
    }

    /// Whether they are wrapped, and for which application: their part in a member's name.
    pub(super) fn form(&self) -> Vec<Lc<F>> {
        [&[self.is_wrapped.into()], &self.bytes()[..APPLICATION_BYTES]].concat()
    }

    pub(super) fn assign(&self, inputs: &mut Inputs<'_, F>, signed: &SignedBytes) {
        inputs.set_bit(self.is_wrapped, signed.is_wrapped);
        assign_bytes(inputs, &self.bytes, &signed.bytes);
    }
}

pub(super) fn assign_bytes<F: PrimeField>(inputs: &mut Inputs<'_, F>, to: &[Var<F>], bytes: &[u8]) {
    to.iter().zip(bytes).for_each(|(&var, &byte)| inputs.set(var, i64::from(byte)));
}
