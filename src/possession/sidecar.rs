//! ES256 and EdDSA with the curve equation in a sigma protocol beside the circuit.

use heirloom_curves::{Ed25519, Field256, Group, P256};
use heirloom_sidecar::{Scheme, Sidecar};
use zeroize::Zeroizing;

use super::family::{Family, Source, misfit};
use super::signatures::{edwards, p256};
use super::system::does_not_verify;
use crate::PublicKey;
use crate::signature::SignatureMaterial;

/// A group with a sidecar, and how its keys and signatures are passed to it.
pub(super) trait Signing: Scheme {
    fn key(key: &PublicKey) -> Option<Self::Affine>;

    fn signature(signature: &SignatureMaterial) -> Option<Zeroizing<[u8; 64]>>;
}

impl Signing for P256 {
    fn key(key: &PublicKey) -> Option<Self::Affine> {
        let [x, y] = p256(key)?;
        Self::decode(&[&[2 + y[31] % 2], &x[..]].concat())
    }

    fn signature(signature: &SignatureMaterial) -> Option<Zeroizing<[u8; 64]>> {
        let SignatureMaterial::Ecdsa { r, s } = signature else { return None };
        let mut bytes = Zeroizing::new([0; 64]);
        bytes[..32].copy_from_slice(&**r);
        bytes[32..].copy_from_slice(&**s);
        Some(bytes)
    }
}

impl Signing for Ed25519 {
    fn key(key: &PublicKey) -> Option<Self::Affine> {
        Self::decode(edwards(key)?)
    }

    fn signature(signature: &SignatureMaterial) -> Option<Zeroizing<[u8; 64]>> {
        let SignatureMaterial::Ed25519(bytes) = signature else { return None };
        Some(bytes.clone())
    }
}

pub(super) fn sidecar<G: Signing, F: Field256>() -> Family<F> {
    Family {
        build: |b, mut parts| {
            let sidecar =
                Sidecar::<G, F>::new(b, &mut parts.hasher, parts.message, parts.shape.costs());
            Ok(Box::new(move |inputs, key, secret, transcript| {
                let _span = tracing::info_span!("sidecar").entered();
                let (key, signature) = (G::key(key)?, G::signature(secret.signature)?);
                sidecar.prove(inputs, &key, &signature, secret.message, transcript).ok()
            }))
        },
        inputs: Source::Sidecar {
            len: Sidecar::<G, F>::LEN,
            verify: |key, bytes, transcript| {
                let _span = tracing::info_span!("sidecar").entered();
                let key = G::key(key).ok_or_else(misfit)?;
                Sidecar::<G, F>::verify(&key, bytes, transcript).map_err(|_| does_not_verify())
            },
        },
    }
}
