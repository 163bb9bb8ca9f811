//! An ssh-agent that holds one security key of each type, in software.

use std::io::{Read, Write};
use std::os::unix::net::UnixListener;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use p256::ecdsa::signature::Signer;
use sha2::{Digest, Sha256};

const TYPES: [&str; 2] = ["sk-ecdsa-sha2-nistp256@openssh.com", "sk-ssh-ed25519@openssh.com"];
const APPLICATION: &[u8] = b"ssh:";
const SECRET: [u8; 32] = [9; 32];

fn framed(fields: &[&[u8]]) -> Vec<u8> {
    fields.iter().flat_map(|field| [&(field.len() as u32).to_be_bytes(), *field].concat()).collect()
}

fn line(key_type: &str, blob: &[u8]) -> String {
    format!("{key_type} {}\n", STANDARD.encode(blob))
}

/// The line that lists an Ed25519 point as a security key.
pub(crate) fn ed25519_line(point: &[u8]) -> String {
    line(TYPES[1], &framed(&[TYPES[1].as_bytes(), point, APPLICATION]))
}

/// Answers at `socket` until the tests end, and returns the keys' lines.
pub(crate) fn start(socket: &Path) -> [String; 2] {
    let p256 = p256::ecdsa::SigningKey::from_slice(&SECRET).unwrap();
    let ed25519 = ed25519_dalek::SigningKey::from(SECRET);
    let point = p256.verifying_key().to_sec1_point(false);
    let blobs = [
        framed(&[TYPES[0].as_bytes(), b"nistp256", point.as_bytes(), APPLICATION]),
        framed(&[TYPES[1].as_bytes(), ed25519.verifying_key().as_bytes(), APPLICATION]),
    ];
    let lines = [0, 1].map(|at| line(TYPES[at], &blobs[at]));

    let answer = move |request: &[u8], counter: u32| {
        let asks = |blob: &Vec<u8>| request.starts_with(&[vec![13], framed(&[blob])].concat());
        let Some(at) = blobs.iter().position(asks) else {
            return [vec![12, 0, 0, 0, 2], framed(&[&blobs[0], b"", &blobs[1], b""])].concat();
        };
        let message = &request[9 + blobs[at].len()..request.len() - 4];
        let status = [&[1][..], &counter.to_be_bytes()].concat();
        let wrapped =
            [&Sha256::digest(APPLICATION)[..], &status, &Sha256::digest(message)].concat();
        let signature = if at == 0 {
            let signature: p256::ecdsa::Signature = p256.sign(&wrapped);
            let [r, s] =
                <[_; 2]>::from(signature.split_bytes()).map(|own| [&[0], &own[..]].concat());
            framed(&[&r, &s])
        } else {
            ed25519.sign(&wrapped).to_vec()
        };
        let blob = [framed(&[TYPES[at].as_bytes(), &signature]), status].concat();
        [vec![14], framed(&[&blob])].concat()
    };
    let listener = UnixListener::bind(socket).unwrap();
    std::thread::spawn(move || {
        for (mut stream, counter) in listener.incoming().map(Result::unwrap).zip(1000..) {
            let mut length = [0; 4];
            stream.read_exact(&mut length).unwrap();
            let mut request = vec![0; u32::from_be_bytes(length) as usize];
            stream.read_exact(&mut request).unwrap();
            stream.write_all(&framed(&[&answer(&request, counter)])).unwrap();
        }
    });
    lines
}
