//! OpenSSH's private key file (`PROTOCOL.key`).
//!
//! `ssh-key` refuses padding of a block or more, which OpenSSH reads and PuTTYgen writes, and does
//! not say which cipher it lacks.

use super::private_key::Parts;
use super::wire::{number, string};
use super::{PrivateKey, damaged, file};
use crate::key::{self, KeyMaterial};
use crate::{Error, PublicKey};

#[cfg_attr(not(feature = "encrypted-keys"), expect(dead_code))]
pub(super) struct Container<'a> {
    pub(super) cipher: &'a [u8],
    pub(super) kdf: &'a [u8],
    pub(super) kdf_options: &'a [u8],
    public: &'a [u8],
    pub(super) private: &'a [u8],
    pub(super) tag: &'a [u8],
}

impl<'a> Container<'a> {
    fn parse(mut bytes: &'a [u8]) -> Option<Self> {
        let input = &mut bytes;
        let (cipher, kdf, kdf_options) = (string(input)?, string(input)?, string(input)?);
        number(input).filter(|keys| *keys == 1)?;
        let (public, private) = (string(input)?, string(input)?);
        Some(Self { cipher, kdf, kdf_options, public, private, tag: input })
    }
}

/// Reads what follows the file's magic bytes.
pub(super) fn read(bytes: &[u8], passphrase: Option<&[u8]>) -> Result<PrivateKey, Error> {
    let malformed = || damaged("its OpenSSH private key is incomplete or malformed");
    let container = Container::parse(bytes).ok_or_else(malformed)?;
    let listed = ssh_key::PublicKey::from_bytes(container.public).map_err(|_| malformed())?;
    let public = key::from_ssh_key_data(listed.key_data())?;
    // A key that cannot be used is refused before anyone types its passphrase.
    file::require_signing_type(&public)?;
    if listed.algorithm().as_str().starts_with("sk-") {
        return Err(Error::unsupported(
            "a FIDO key (sk-) stays in its device, and signs only for a ring, through ssh-agent; \
             add it there with `ssh-add`, or use an ordinary key",
        ));
    }
    let decrypted;
    let section = match container.cipher {
        b"none" => container.private,
        _ => {
            decrypted = file::Locked::OpenSsh(&container).open(passphrase)?;
            &decrypted
        }
    };
    let parts = parts(section, &public).ok_or_else(malformed)?;
    file::join(public, Some(parts))
}

/// The private section opens with one number twice, which shows that it was decrypted.
pub(super) fn after_check(mut section: &[u8]) -> Option<&[u8]> {
    (number(&mut section)? == number(&mut section)?).then_some(section)
}

fn parts<'a>(section: &'a [u8], public: &PublicKey) -> Option<Parts<'a>> {
    let mut rest = after_check(section)?;
    let parts = match public.material() {
        KeyMaterial::Rsa { .. } => {
            let [_type, _n, _e, d, _coefficient, p, q, _comment] = strings(&mut rest)?;
            Parts { secret: d, primes: vec![p, q] }
        }
        KeyMaterial::Ed25519(_) => {
            let [_type, _point, seed_and_point, _comment] = strings(&mut rest)?;
            Parts::of(seed_and_point.get(..32)?)
        }
        _ => {
            let [_type, _curve, _point, scalar, _comment] = strings(&mut rest)?;
            Parts::of(scalar.strip_prefix(&[0]).unwrap_or(scalar))
        }
    };
    let is_padding = rest.iter().zip(1usize..).all(|(byte, position)| *byte == position as u8);
    is_padding.then_some(parts)
}

fn strings<'a, const N: usize>(input: &mut &'a [u8]) -> Option<[&'a [u8]; N]> {
    (0..N).map(|_| string(input)).collect::<Option<Vec<_>>>()?.try_into().ok()
}
