//! RSA and ES256 issuers with P-256 holders, over P-256's coordinate field.

use ark_ff::PrimeField;
use heirloom_circuits::HashFunction;
use heirloom_circuits::ecdsa::{EcdsaSignature, P256Key, verify_ecdsa};
use heirloom_circuits::rsa::{RsaPublicKey, RsaSignature, verify_rsa};
use heirloom_curves::{T256, fields::P256Base as F};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Builder, Inputs, Lc, Var};
use sha2::{Digest, Sha256};

use super::{Suite, other_issuer, sized};
use crate::context::{Context, Signed};
use crate::issuer::Key;
use crate::{Error, Holder, Issuer};

pub(crate) struct OnT256 {
    issuer: IssuerWires,
    /// The low and high halves of the digest that the holder signs, and the signature.
    holder: Option<([Var<F>; 2], EcdsaSignature)>,
}

enum IssuerWires {
    Rsa(RsaPublicKey<F>, RsaSignature<F>),
    Ecdsa(P256Key, Box<EcdsaSignature>),
}

impl Suite for OnT256 {
    type Group = T256;

    fn constrain(
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        issuer: &Issuer,
        signed: &Signed<F>,
        _: &[u8],
    ) -> Result<Self, Error> {
        let issuer = b.scope("issuer", |b| match issuer.0 {
            Key::Rsa { parameters, hash, .. } => {
                let key = RsaPublicKey::public(b, parameters, &Costs::DORIAN);
                let digest = cx.hasher(hash).digest(b, &signed.message);
                let signature = verify_rsa(b, cx.hasher(hash), &key, &digest);
                Ok(IssuerWires::Rsa(key, signature))
            }
            Key::P256 { .. } => {
                let key = P256Key::public(b);
                let digest = cx.hasher(HashFunction::Sha256).digest(b, &signed.message);
                let signature = verify_ecdsa(b, &key, &digest.bits_be());
                Ok(IssuerWires::Ecdsa(key, Box::new(signature)))
            }
            Key::Ed25519(_) => Err(other_issuer()),
        })?;
        let Some(key) = &signed.holder_key else { return Ok(Self { issuer, holder: None }) };
        let (x, y) =
            key.split_at_checked(32).filter(|(_, y)| y.len() == 32).ok_or_else(other_issuer)?;
        let holder = b.scope("holder", |b| {
            let [x, y] =
                [x, y].map(|bytes| bytes.iter().fold(Lc::zero(), |high, low| high * 256 + low));
            let key = P256Key::from_coordinates(b, x, y);
            let halves = [(); 2].map(|()| b.public("digest"));
            let digest = halves.map(|half| b.to_bits("digest", half, 128)).concat();
            (halves, verify_ecdsa(b, &key, &digest))
        });
        Ok(Self { issuer, holder: Some(holder) })
    }

    fn public_inputs(&self, issuer: &Issuer, holder_message: &[u8]) -> Result<Vec<F>, Error> {
        let mut inputs = match (&self.issuer, &issuer.0) {
            (IssuerWires::Rsa(key, _), Key::Rsa { modulus, .. }) => {
                key.public_inputs(modulus).map_err(|_| other_issuer())?
            }
            (IssuerWires::Ecdsa(..), Key::P256 { x, y }) => {
                P256Key::public_inputs(x, y).ok_or_else(other_issuer)?.to_vec()
            }
            _ => return Err(other_issuer()),
        };
        inputs.extend(self.holder.iter().flat_map(|_| digest_halves(holder_message)));
        Ok(inputs)
    }

    fn assign(
        &self,
        inputs: &mut Inputs<'_, F>,
        issuer: &Issuer,
        signature: &[u8],
        holder: Option<&Holder>,
    ) -> Result<(), Error> {
        match (&self.issuer, &issuer.0) {
            (IssuerWires::Rsa(key, wires), Key::Rsa { modulus, .. }) => {
                key.assign(inputs, modulus).map_err(|_| other_issuer())?;
                wires.assign(inputs, signature);
            }
            (IssuerWires::Ecdsa(key, wires), Key::P256 { x, y }) => {
                key.assign(inputs, x, y);
                assign_ecdsa(inputs, wires, sized(signature)?)?;
            }
            _ => return Err(other_issuer()),
        }
        let Some(((halves, wires), holder)) = self.holder.as_ref().zip(holder) else {
            return Ok(());
        };
        for (&half, value) in halves.iter().zip(digest_halves(holder.message())) {
            inputs.set_field(half, value);
        }
        assign_ecdsa(inputs, wires, holder.signature().unwrap_or(&[0; 64]))
    }
}

fn assign_ecdsa(
    inputs: &mut Inputs<'_, F>,
    wires: &EcdsaSignature,
    rs: &[u8; 64],
) -> Result<(), Error> {
    wires.assign(inputs, sized(&rs[..32])?, sized(&rs[32..])?);
    Ok(())
}

fn digest_halves(message: &[u8]) -> [F; 2] {
    let digest = Sha256::digest(message);
    [&digest[16..], &digest[..16]].map(F::from_be_bytes_mod_order)
}
