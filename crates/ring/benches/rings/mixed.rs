//! The general kind of signature, for a ring of every type of key.

use std::cell::LazyCell;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use criterion::{Criterion, SamplingMode};
use heirloom::{Error, PrivateKey, PublicKey, Ring, RingOptions, RingSignature, Signature, Signer};
use heirloom_core::key::KeyMaterial;
use heirloom_core::testing::{Seeded, rsa_public};
use rsa::traits::PrivateKeyParts;
use sha2::{Digest, Sha256};

use crate::MESSAGE;

const SIGNERS: [&str; 6] = ["p256", "ed25519", "sk-p256", "sk-ed25519", "rsa2048", "rsa4096"];
const APPLICATION: &[u8] = b"ssh:";

/// A security key in software.
struct Token(PrivateKey, PublicKey);

impl Token {
    fn new(secret: PrivateKey) -> Self {
        let point;
        let fields: &[&[u8]] = match secret.public_key().material() {
            KeyMaterial::P256 { x, y } => {
                point = [&[4][..], x, y].concat();
                &[b"sk-ecdsa-sha2-nistp256@openssh.com", b"nistp256", &point, APPLICATION]
            }
            KeyMaterial::Ed25519(point) => &[b"sk-ssh-ed25519@openssh.com", point, APPLICATION],
            _ => unreachable!(),
        };
        let framed =
            fields.iter().flat_map(|own| [&(own.len() as u32).to_be_bytes(), *own].concat());
        let line = [fields[0], b" ", STANDARD.encode(Vec::from_iter(framed)).as_bytes()].concat();
        Self(secret, PublicKey::parse(&line).unwrap())
    }
}

impl Signer for Token {
    fn public_key(&self) -> &PublicKey {
        &self.1
    }

    fn sign(&self, message: &[u8]) -> Result<Signature, Error> {
        let wrapped =
            [&Sha256::digest(APPLICATION)[..], &[1, 0, 0, 0, 9], &Sha256::digest(message)];
        // Both curves' signatures have 64 bytes.
        Ok(Signature::from_security_key(
            self.0.sign(&wrapped.concat())?.as_ed25519().unwrap(),
            1,
            9,
        ))
    }
}

fn signer(name: &str) -> Box<dyn Signer> {
    let on_curve = || PrivateKey::throwaway(name.ends_with("ed25519")).unwrap();
    match name.strip_prefix("rsa") {
        Some(bits) => {
            let key = rsa::PrivateKey::new(&mut Seeded::new(1), bits.parse().unwrap()).unwrap();
            Box::new(PrivateKey::from_halves(rsa_public(&key), &key.d().to_be_bytes()).unwrap())
        }
        None if name.starts_with("sk-") => Box::new(Token::new(on_curve())),
        None => Box::new(on_curve()),
    }
}

/// The others are of every type too, with the exponents that OpenSSH and PuTTY have used.
fn ring_around(signers: &[Box<dyn Signer>], size: usize) -> Ring {
    let other = |number: usize| match SIGNERS[number % SIGNERS.len()] {
        name if !name.starts_with("rsa") => signer(name).public_key().clone(),
        _ => {
            let mut modulus = vec![0xc5; [256, 384, 512, 512][number / 6 % 4]];
            modulus[1..9].copy_from_slice(&(number as u64).to_be_bytes());
            let exponent: u32 = [65537, 35, 37][number / 24 % 3];
            PublicKey::from_rsa(&modulus, &exponent.to_be_bytes()).unwrap()
        }
    };
    let own = signers.iter().map(|signer| signer.public_key().clone());
    Ring::new(&Vec::from_iter(own.chain((signers.len()..size).map(other)))).unwrap()
}

/// Signing includes the member's ordinary signature. The ring is loaded and its circuit built.
pub(crate) fn mixed(criterion: &mut Criterion) {
    let (signers, options) = (LazyCell::new(|| SIGNERS.map(signer)), RingOptions::new());
    let is_growing = std::env::args().skip(1).any(|argument| argument.contains("growth"));
    let sizes = [
        ("mixed", 1 << 10),
        ("mixed", 1 << 14),
        ("growth/general", 1 << 17),
        ("growth/general", 1 << 20),
    ];
    for (name, size) in sizes.into_iter().take(if is_growing { 4 } else { 2 }) {
        let ring = LazyCell::new(|| ring_around(&*signers, size));
        let mut group = criterion.benchmark_group(format!("{name}/{size}"));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(500));
        for (number, name) in SIGNERS.iter().enumerate().take(if size == 1 << 10 { 6 } else { 1 }) {
            let sign = || ring.sign(&*signers[number], MESSAGE, &options).unwrap().to_bytes();
            let first = LazyCell::new(|| {
                let bytes = sign();
                println!("{size} keys, signed by {name}: {} bytes", bytes.len());
                bytes
            });
            if size == 1 << 10 {
                // The one part of signing whose work depends on the signer.
                group.bench_function(format!("ordinary/{name}"), |b| {
                    let signer = &signers[number];
                    b.iter(|| signer.sign(MESSAGE).unwrap());
                });
            }
            group.bench_function(format!("sign/{name}"), |b| {
                LazyCell::force(&first);
                b.iter(sign);
            });
            group.bench_function(format!("verify/{name}"), |b| {
                let bytes = first.as_slice();
                let signature = || RingSignature::from_bytes(bytes).unwrap();
                b.iter(|| ring.verify(MESSAGE, &signature(), &options).unwrap());
            });
        }
    }
}
