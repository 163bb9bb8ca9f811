mod committed_key;
mod opener;
mod schemes;

use heirloom_curves::{Affine, Group, P256};
use p256::ecdsa::signature::Signer;
use p256::ecdsa::{Signature, SigningKey};

fn p256_secret(index: usize) -> SigningKey {
    let mut scalar = [7; 32];
    scalar[24..].copy_from_slice(&(index as u64).to_be_bytes());
    SigningKey::from_slice(&scalar).unwrap()
}

fn p256_key(index: usize) -> Affine<P256> {
    P256::decode(p256_secret(index).verifying_key().to_sec1_point(true).as_bytes()).unwrap()
}

fn p256_sign(index: usize, message: &[u8]) -> [u8; 64] {
    let signature: Signature = p256_secret(index).sign(message);
    signature.to_bytes().into()
}

/// `bytes` cut at every length, extended, and with a bit changed in every `step`th byte.
fn damaged(bytes: &[u8], step: usize) -> impl Iterator<Item = Vec<u8>> {
    let flipped = (0..bytes.len()).step_by(step).map(|index| {
        let mut bytes = bytes.to_vec();
        bytes[index] ^= 1;
        bytes
    });
    let cut = (0..bytes.len()).map(|length| bytes[..length].to_vec());
    flipped.chain(cut).chain([[bytes, &[0]].concat(), [bytes, &[0; 32]].concat()])
}
