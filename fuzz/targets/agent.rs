//! An ssh-agent's list of keys, and its answer to a request to sign.
#![no_main]

use std::io::{Read, Write};
use std::os::unix::net::UnixListener;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

use heirloom::{PublicKey, Signer, SshAgent};
use heirloom_fuzz::{accepted, key, parts, seed_path};

const REQUEST_IDENTITIES: u8 = 11;

static KEYS: LazyLock<[PublicKey; 3]> =
    LazyLock::new(|| ["ssh-ecdsa.pub", "ssh-rsa.pub", "ssh-sk.pub"].map(key));
static INPUT: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static SOCKET: LazyLock<PathBuf> = LazyLock::new(|| {
    let path = seed_path(&format!("agent-{}.socket", std::process::id()));
    let listener = UnixListener::bind(&path).unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let mut length = [0; 4];
            stream.read_exact(&mut length).unwrap();
            let mut request = vec![0; u32::from_be_bytes(length) as usize];
            stream.read_exact(&mut request).unwrap();
            let input = INPUT.lock().unwrap();
            let reply = parts(&input)
                .get(usize::from(request[0] != REQUEST_IDENTITIES))
                .copied()
                .unwrap_or_default();
            // The client hangs up on a length that it refuses.
            let _ = stream.write_all(&[&(reply.len() as u32).to_be_bytes(), reply].concat());
        }
    });
    path
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    *INPUT.lock().unwrap() = input.into();
    for key in &*KEYS {
        accepted(SshAgent::connect(&*SOCKET, key.clone()).and_then(|own| own.sign(b"message")));
    }
});
