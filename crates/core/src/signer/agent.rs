//! A client for the two requests of the ssh-agent protocol that signing needs.
//!
//! The crates for this are built on an older `ssh-key`, and would bring in a second set of curves.

use std::fmt;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use super::{Signer, wire};
use crate::key::{self, KeyMaterial};
use crate::text::escape;
use crate::{Error, PublicKey, Signature};

const REQUEST_IDENTITIES: u8 = 11;
const IDENTITIES_ANSWER: u8 = 12;
const SIGN_REQUEST: u8 = 13;
const SIGN_RESPONSE: u8 = 14;
/// Without this flag an RSA key signs with SHA-1.
const RSA_SHA2_256: u32 = 2;
/// OpenSSH's own limit.
const MAX_REPLY_BYTES: usize = 256 * 1024;

/// A key whose private half is in a running ssh-agent. Only on Unix.
pub struct SshAgent {
    socket: PathBuf,
    key: PublicKey,
    /// The key, or a certificate for it, as the agent lists it.
    identity: Vec<u8>,
}

impl SshAgent {
    /// Finds `key` in the agent at `socket`, which is usually the value of `SSH_AUTH_SOCK`.
    ///
    /// # Errors
    ///
    /// If the agent cannot be reached or does not hold the key, or the key is not RSA, P-256 or
    /// Ed25519. A security key must have been read from its `sk-` line.
    pub fn connect(socket: impl AsRef<Path>, key: PublicKey) -> Result<Self, Error> {
        if let KeyMaterial::Ec { .. } = key.material() {
            return Err(Error::unsupported(format!(
                "{} keys cannot sign through ssh-agent here; use an RSA, P-256 or Ed25519 key",
                key.description()
            )));
        }
        let socket = socket.as_ref().to_owned();
        let reply = exchange(&socket, &[REQUEST_IDENTITIES])?;
        let [IDENTITIES_ANSWER, _, _, _, _, list @ ..] = &reply[..] else {
            return Err(malformed());
        };
        let mut list = list;
        while !list.is_empty() {
            let (identity, _comment) = (string(&mut list)?, string(&mut list)?);
            if can_sign_as(identity, &key) {
                return Ok(Self { socket, key, identity: identity.to_vec() });
            }
        }
        Err(Error::signer(
            "ssh-agent does not hold this key; add it with `ssh-add`, and name a FIDO key by its \
             `sk-` line",
        ))
    }
}

impl Signer for SshAgent {
    fn public_key(&self) -> &PublicKey {
        &self.key
    }

    fn sign(&self, message: &[u8]) -> Result<Signature, Error> {
        let is_rsa = matches!(self.key.material(), KeyMaterial::Rsa { .. });
        let flags = if is_rsa { RSA_SHA2_256 } else { 0 }.to_be_bytes();
        let request = [&[SIGN_REQUEST][..], &framed(&self.identity)?, &framed(message)?, &flags];
        let reply = exchange(&self.socket, &request.concat())?;
        let [SIGN_RESPONSE, body @ ..] = &reply[..] else {
            return Err(Error::signer(
                "ssh-agent declined to sign; it is locked, the request was not confirmed, or the \
                 key is restricted to certain hosts",
            ));
        };
        let mut fields = string(&mut &*body)?;
        let (algorithm, signature) = (string(&mut fields)?, string(&mut fields)?);
        if is_rsa && algorithm != b"rsa-sha2-256" {
            return Err(Error::signer(
                "ssh-agent did not sign with rsa-sha2-256; use a later agent, or the key's file",
            ));
        }
        let signature = match self.key.material() {
            KeyMaterial::P256 { .. } => fixed_width(signature)?,
            _ => Zeroizing::new(signature.to_vec()),
        };
        match (self.key.application(), fields) {
            (None, _) => Ok(Signature::from_bytes(&signature)),
            (Some(_), &[flags, a, b, c, d]) => Ok(Signature::from_security_key(
                &signature,
                flags,
                u32::from_be_bytes([a, b, c, d]),
            )),
            (Some(_), _) => Err(malformed()),
        }
    }
}

/// ECDSA's two integers as `r‖s`.
fn fixed_width(mut signature: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
    let mut fixed = Zeroizing::new(vec![0; 64]);
    for half in fixed.chunks_mut(32) {
        // A signed integer of the least length, so it may have gained or lost leading zeros.
        let integer = string(&mut signature)?;
        let digits = integer.strip_prefix(&[0]).unwrap_or(integer);
        let start = half.len().checked_sub(digits.len()).ok_or_else(malformed)?;
        half[start..].copy_from_slice(digits);
    }
    Ok(fixed)
}

impl fmt::Debug for SshAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SshAgent").field("socket", &self.socket).finish_non_exhaustive()
    }
}

fn can_sign_as(identity: &[u8], key: &PublicKey) -> bool {
    ssh_key::PublicKey::from_bytes(identity).is_ok_and(|listed| {
        key::from_ssh_key_data(listed.key_data())
            .is_ok_and(|listed| listed == *key && listed.application() == key.application())
    })
}

/// Sends one request. There is no time limit, as the agent may be waiting for its user.
fn exchange(socket: &Path, request: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
    let unreachable = |cause: io::Error| {
        let socket = escape(&socket.to_string_lossy());
        Error::signer(format!("cannot talk to ssh-agent at {socket}: {cause}; is it running?"))
    };
    let mut stream = UnixStream::connect(socket).map_err(unreachable)?;
    stream.write_all(&framed(request)?).map_err(unreachable)?;
    let mut length = [0; 4];
    stream.read_exact(&mut length).map_err(unreachable)?;
    let length = u32::from_be_bytes(length) as usize;
    if length > MAX_REPLY_BYTES {
        return Err(malformed());
    }
    let mut reply = Zeroizing::new(vec![0; length]);
    stream.read_exact(&mut reply).map_err(unreachable)?;
    Ok(reply)
}

fn framed(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let length = u32::try_from(bytes.len())
        .map_err(|_| Error::over_limit("the message is too long for ssh-agent"))?;
    Ok([&length.to_be_bytes(), bytes].concat())
}

fn string<'a>(input: &mut &'a [u8]) -> Result<&'a [u8], Error> {
    wire::string(input).ok_or_else(malformed)
}

fn malformed() -> Error {
    Error::signer("the reply does not follow the ssh-agent protocol; check the socket's path")
}
