//! Ed25519 issuers with Ed25519 holders, over that curve's coordinate field.

use heirloom_circuits::ed25519::{Ed25519Key, Ed25519Signature, verify_ed25519};
use heirloom_circuits::{HashFunction, Message};
use heirloom_curves::{T25519, fields::Ed25519Base as F};
use heirloom_r1cs::{Builder, Inputs, Lc, Var};

use super::{Suite, other_issuer, sized};
use crate::context::{Context, Signed};
use crate::gadgets::enforce_same;
use crate::issuer::Key;
use crate::{Error, Holder, Issuer};

pub(crate) struct OnT25519 {
    issuer: Check,
    /// The bytes that the holder signs, and the check of that signature.
    holder: Option<(Vec<Var<F>>, Check)>,
}

struct Check {
    key: Ed25519Key,
    signature: Ed25519Signature,
}

impl Check {
    fn new(b: &mut Builder<F>, cx: &mut Context<F>, key: Ed25519Key, message: &Message<F>) -> Self {
        Self { signature: verify_ed25519(b, cx.hasher(HashFunction::Sha512), &key, message), key }
    }

    fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        key: &[u8],
        signature: &[u8],
    ) -> Result<(), Error> {
        self.key.assign(inputs, sized(key)?);
        self.signature.assign(inputs, sized(signature)?);
        Ok(())
    }
}

impl Suite for OnT25519 {
    type Group = T25519;

    fn constrain(
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        _: &Issuer,
        signed: &Signed<F>,
        holder_message: &[u8],
    ) -> Result<Self, Error> {
        let issuer = b.scope("issuer", |b| {
            let key = Ed25519Key::public(b);
            Check::new(b, cx, key, &signed.message)
        });
        let holder = signed.holder_key.as_ref().map(|signed_key| {
            b.scope("holder", |b| {
                let key = Ed25519Key::hidden(b);
                let bytes: Vec<_> = key.encoding().chunks(8).map(Lc::from_bits).collect();
                enforce_same(b, "is the credential's key", &1.into(), [&bytes, signed_key]);
                let bytes: Vec<_> = holder_message.iter().map(|_| b.public("byte")).collect();
                let message = Message::fixed(bytes.iter().map(|&byte| byte.into()).collect());
                (bytes, Check::new(b, cx, key, &message))
            })
        });
        Ok(Self { issuer, holder })
    }

    fn public_inputs(&self, issuer: &Issuer, holder_message: &[u8]) -> Result<Vec<F>, Error> {
        let key = Ed25519Key::public_inputs(key_of(issuer)?)
            .ok_or_else(|| Error::unsupported("the issuer's key is not a point of prime order"))?;
        let message = self.holder.iter().flat_map(|_| holder_message);
        Ok(key.into_iter().chain(message.map(|&byte| F::from(byte))).collect())
    }

    fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        issuer: &Issuer,
        signature: &[u8],
        holder: Option<&Holder>,
    ) -> Result<(), Error> {
        self.issuer.assign(inputs, key_of(issuer)?, signature)?;
        let Some(((bytes, check), holder)) = self.holder.as_ref().zip(holder) else {
            return Ok(());
        };
        for (&var, &byte) in bytes.iter().zip(holder.message()) {
            inputs.set(var, i64::from(byte));
        }
        check.assign(inputs, holder.key(), holder.signature().unwrap_or(&[0; 64]))
    }
}

fn key_of(issuer: &Issuer) -> Result<&[u8; 32], Error> {
    if let Key::Ed25519(key) = &issuer.0 { Ok(key) } else { Err(other_issuer()) }
}
