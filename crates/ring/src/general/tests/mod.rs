mod forgery;
mod signing;

use std::cell::Cell;

use heirloom_core::testing::{ODD_RSA, RSA, ed25519_pair, p256_pair, rsa_public};
use heirloom_core::{Error, PublicKey, Signature, Signer};
use p256::ecdsa::signature::Signer as _;
use sha2::{Digest, Sha256};

use crate::tests::ssh_line;
use crate::{Ring, RingOptions};

const MESSAGE: &[u8] = b"release 1.0";
const APPLICATION: &str = "ssh:";

enum Secret {
    P256(u16),
    Ed25519(u8),
    Rsa(&'static rsa::PrivateKey),
}

impl Secret {
    /// Deterministically.
    fn sign(&self, bytes: &[u8]) -> Vec<u8> {
        match *self {
            Self::P256(seed) => {
                let signature: p256::ecdsa::Signature = p256_pair(seed).0.sign(bytes);
                signature.to_der().as_bytes().into()
            }
            Self::Ed25519(seed) => ed25519_pair(seed).0.sign(bytes).to_bytes().into(),
            Self::Rsa(key) => {
                key.sign(rsa::Pkcs1v15Sign::new::<Sha256>(), &Sha256::digest(bytes)).unwrap()
            }
        }
    }

    fn plain(self) -> Member {
        let key = match self {
            Self::P256(seed) => p256_pair(seed).1,
            Self::Ed25519(seed) => ed25519_pair(seed).1,
            Self::Rsa(key) => rsa_public(key),
        };
        Member { secret: self, key, asked: Cell::new(0) }
    }

    /// A software authenticator.
    fn in_token(self, application: &str) -> Member {
        let line = match self {
            Self::P256(seed) => ssh_line(&[
                b"sk-ecdsa-sha2-nistp256@openssh.com",
                b"nistp256",
                p256_pair(seed).0.verifying_key().to_sec1_point(false).as_bytes(),
                application.as_bytes(),
            ]),
            Self::Ed25519(seed) => ssh_line(&[
                b"sk-ssh-ed25519@openssh.com",
                ed25519_pair(seed).0.verifying_key().as_bytes(),
                application.as_bytes(),
            ]),
            Self::Rsa(_) => unreachable!(),
        };
        Member { key: PublicKey::parse(line.as_bytes()).unwrap(), ..self.plain() }
    }
}

struct Member {
    secret: Secret,
    key: PublicKey,
    asked: Cell<u32>,
}

impl Signer for Member {
    fn public_key(&self) -> &PublicKey {
        &self.key
    }

    fn sign(&self, message: &[u8]) -> Result<Signature, Error> {
        let (flags, counter) = (5, 0x0102_0300 + self.asked.replace(self.asked.get() + 1));
        let Some(application) = self.key.application() else {
            return Ok(Signature::from_bytes(&self.secret.sign(message)));
        };
        let wrapped =
            [&application[..], &[flags], &counter.to_be_bytes(), &Sha256::digest(message)].concat();
        Ok(Signature::from_security_key(&self.secret.sign(&wrapped), flags, counter))
    }
}

/// The RSA keys have 2,048 bits with the exponent 65537, and 2,049 with 3.
fn one_of_each() -> [Member; 6] {
    [
        Secret::P256(1).plain(),
        Secret::P256(2).in_token(APPLICATION),
        Secret::Ed25519(3).plain(),
        Secret::Ed25519(4).in_token("ssh:release"),
        Secret::Rsa(&RSA).plain(),
        Secret::Rsa(&ODD_RSA).plain(),
    ]
}

/// A key that nobody can sign for.
fn absent_rsa(bytes: usize, exponent: u8) -> PublicKey {
    PublicKey::from_rsa(&vec![0xc5; bytes], &[exponent]).unwrap()
}

fn ring_of<'a>(members: impl IntoIterator<Item = &'a Member>, absent: &[PublicKey]) -> Ring {
    let keys = members.into_iter().map(|member| &member.key).chain(absent);
    Ring::new(&Vec::from_iter(keys.cloned())).unwrap()
}

fn hiding() -> RingOptions {
    RingOptions::new().hide_nonce(true)
}
