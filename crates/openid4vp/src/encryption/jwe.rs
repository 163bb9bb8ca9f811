//! A compact JWE under direct ECDH-ES and AES-GCM (RFC 7516, RFC 7518). The JOSE crates that encrypt
//! need OpenSSL, which a wallet in a browser lacks.

use aes_gcm::aead::{Aead, KeyInit, Payload};
use aes_gcm::{Aes128Gcm, Aes256Gcm};
use p256::PublicKey;
use serde::Deserialize;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::{DecryptionKey, Jwk, Recipient, members, no_randomness, undecryptable};
use crate::Error;
use crate::json::{self, object, string};

pub(super) const ALGORITHM: &str = "ECDH-ES";
const WHAT: &str = "the JWE's header";
const TAG_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Cipher {
    Aes128,
    Aes256,
}

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Header<'t> {
    alg: String,
    enc: String,
    #[serde(borrow)]
    epk: Jwk<'t>,
    kid: Option<String>,
    apu: Option<String>,
    apv: Option<String>,
    crit: Option<&'t RawValue>,
    zip: Option<&'t RawValue>,
}

impl Cipher {
    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::Aes128, Self::Aes256].into_iter().find(|own| own.name() == name)
    }

    fn name(self) -> &'static str {
        if let Self::Aes128 = self { "A128GCM" } else { "A256GCM" }
    }

    /// The Concat KDF, of which one round gives enough.
    fn key(
        self,
        own: &DecryptionKey,
        other: &PublicKey,
        parties: [&[u8]; 2],
    ) -> Zeroizing<Vec<u8>> {
        let bits: u32 = if let Self::Aes128 = self { 128 } else { 256 };
        let mut hash = Sha256::new_with_prefix(1u32.to_be_bytes());
        hash.update(own.0.diffie_hellman(other).raw_secret_bytes());
        for part in [self.name().as_bytes(), parties[0], parties[1]] {
            hash.update((part.len() as u32).to_be_bytes());
            hash.update(part);
        }
        let digest = Zeroizing::new(hash.chain_update(bits.to_be_bytes()).finalize());
        digest[..bits as usize / 8].to_vec().into()
    }

    fn apply(
        self,
        key: &[u8],
        nonce: &[u8],
        payload: Payload<'_, '_>,
        seals: bool,
    ) -> Option<Vec<u8>> {
        fn with<A: Aead + KeyInit>(
            key: &[u8],
            nonce: &[u8],
            payload: Payload<'_, '_>,
            seals: bool,
        ) -> Option<Vec<u8>> {
            let (cipher, nonce) = (A::new_from_slice(key).ok()?, nonce.try_into().ok()?);
            if seals { cipher.encrypt(nonce, payload) } else { cipher.decrypt(nonce, payload) }.ok()
        }
        match self {
            Self::Aes128 => with::<Aes128Gcm>(key, nonce, payload, seals),
            Self::Aes256 => with::<Aes256Gcm>(key, nonce, payload, seals),
        }
    }
}

pub(crate) fn seal(
    Recipient { key, key_id, cipher }: &Recipient,
    plaintext: &[u8],
) -> Result<String, Error> {
    let (ephemeral, mut nonce) = (DecryptionKey::generate()?, [0; 12]);
    getrandom::fill(&mut nonce).map_err(no_randomness)?;
    let header = [
        ("alg", string(ALGORITHM)),
        ("enc", string(cipher.name())),
        ("epk", object(members(&ephemeral.0.public_key()))),
    ];
    let header = json::encode(object(
        header.into_iter().chain(key_id.iter().map(|own| ("kid", string(own)))),
    ));
    let payload = Payload { msg: plaintext, aad: header.as_bytes() };
    let sealed = cipher.apply(&cipher.key(&ephemeral, key, [&[], &[]]), &nonce, payload, true);
    let sealed = sealed.ok_or_else(|| Error::bug("AES-GCM refused its input"))?;
    let (ciphertext, tag) = sealed.split_at(plaintext.len());
    Ok(format!("{header}..{}", [&nonce, ciphertext, tag].map(json::encode).join(".")))
}

pub(crate) fn open(key: &DecryptionKey, text: &str) -> Result<Vec<u8>, Error> {
    let [protected, "", nonce, ciphertext, tag] = Vec::from_iter(text.splitn(6, '.'))[..] else {
        return Err(Error::unreadable(format!("the response is no compact JWE under {ALGORITHM}")));
    };
    let header = json::decode_text(WHAT, protected)?;
    let header: Header<'_> = json::parse(WHAT, &header)?;
    let is_plain = header.alg == ALGORITHM && header.crit.is_none() && header.zip.is_none();
    let cipher = Cipher::named(&header.enc).filter(|_| is_plain).ok_or_else(|| {
        Error::unsupported(format!(
            "a JWE must use {ALGORITHM} and A128GCM or A256GCM, without `zip` or `crit`"
        ))
    })?;
    let parties = [&header.apu, &header.apv].map(|own| own.as_deref().unwrap_or_default());
    let [sender, receiver, nonce, ciphertext, tag] =
        [parties[0], parties[1], nonce, ciphertext, tag]
            .map(|own| json::decode("a part of the JWE", own));
    let key =
        cipher.key(key, &header.epk.point().ok_or_else(undecryptable)?, [&sender?, &receiver?]);
    let tag = Some(tag?).filter(|own| own.len() == TAG_BYTES).ok_or_else(undecryptable)?;
    let payload = Payload { msg: &[ciphertext?, tag].concat(), aad: protected.as_bytes() };
    cipher.apply(&key, &nonce?, payload, false).ok_or_else(undecryptable)
}

pub(crate) fn key_id(text: &str) -> Option<String> {
    let header = json::decode_text(WHAT, text.split_once('.')?.0).ok()?;
    json::parse::<Header<'_>>(WHAT, &header).ok()?.kid
}
