//! The ciphers of PKCS#8 and of PEM headers, under OpenSSL's names.

use aes::{Aes128, Aes192, Aes256};
use aes_gcm::aead::AeadInOut;
use aes_gcm::{Aes128Gcm, Aes256Gcm};
use aria::{Aria128, Aria192, Aria256};
use camellia::{Camellia128, Camellia192, Camellia256};
use cbc::cipher::typenum::Unsigned;
use cbc::cipher::{
    Block, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, KeyInit, KeyIvInit,
    StreamCipher, StreamCipherCore,
};
use ctr::flavors::Ctr64BE;
use ctr::{CtrCore, CtrFlavor};
use der::asn1::ObjectIdentifier;
use zeroize::Zeroizing;

use super::{OPENSSL_REMEDY, Secret, unsupported};
use crate::Error;
use crate::signer::damaged;
use crate::text::escape;

#[derive(Clone, Copy)]
pub(super) struct Cipher {
    pub(super) key_bytes: usize,
    pub(super) iv_bytes: usize,
    block_bytes: usize,
    mode: Mode,
    decrypt: Decrypt,
}

type Decrypt = fn(Mode, key: &[u8], iv: &[u8], data: &mut [u8]) -> Option<()>;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Ecb,
    Cbc,
    Cfb,
    Cfb8,
    Ofb,
    Ctr,
}

const MODES: [(&str, Mode); 6] = [
    ("ECB", Mode::Ecb),
    ("CBC", Mode::Cbc),
    ("CFB", Mode::Cfb),
    ("CFB8", Mode::Cfb8),
    ("OFB", Mode::Ofb),
    ("CTR", Mode::Ctr),
];

/// Each takes any of the modes.
const BLOCK_CIPHERS: &[(&str, Cipher)] = &[
    ("AES-128", block::<Aes128>(16)),
    ("AES-192", block::<Aes192>(24)),
    ("AES-256", block::<Aes256>(32)),
    ("ARIA-128", block::<Aria128>(16)),
    ("ARIA-192", block::<Aria192>(24)),
    ("ARIA-256", block::<Aria256>(32)),
    ("BF", block::<blowfish::Blowfish>(16)),
    ("CAMELLIA-128", block::<Camellia128>(16)),
    ("CAMELLIA-192", block::<Camellia192>(24)),
    ("CAMELLIA-256", block::<Camellia256>(32)),
    ("CAST5", block::<cast5::Cast5>(16)),
    ("DES", block::<des::Des>(8)),
    ("DES-EDE", block::<des::TdesEde2>(16)),
    ("DES-EDE3", block::<des::TdesEde3>(24)),
    ("IDEA", block::<idea::Idea>(16)),
    ("RC2", block::<rc2::Rc2>(16)),
    ("RC2-40", block::<rc2::Rc2>(5)),
    ("RC2-64", block::<rc2::Rc2>(8)),
    ("SM4", block::<sm4::Sm4>(16)),
];

const STREAM_CIPHERS: &[(&str, Cipher)] = &[
    ("AES-128-GCM", stream(16, 12, decrypt_gcm::<Aes128Gcm>)),
    ("AES-256-GCM", stream(32, 12, decrypt_gcm::<Aes256Gcm>)),
    ("RC4", stream(16, 0, decrypt_rc4)),
    ("RC4-40", stream(5, 0, decrypt_rc4)),
];

/// Runs of identifiers, supported or not: the first, the start of the names, and the end of each.
const IDENTIFIERS: &[(&str, &str, &[&str])] = &[
    ("2.16.840.1.101.3.4.1.1", "AES-128-", AES_MODES),
    ("2.16.840.1.101.3.4.1.21", "AES-192-", AES_MODES),
    ("2.16.840.1.101.3.4.1.41", "AES-256-", AES_MODES),
    ("1.3.111.2.1619.0.1.1", "AES-", &["128-XTS", "256-XTS"]),
    ("1.2.410.200046.1.1.1", "ARIA-128-", ARIA_MODES),
    ("1.2.410.200046.1.1.6", "ARIA-192-", ARIA_MODES),
    ("1.2.410.200046.1.1.11", "ARIA-256-", ARIA_MODES),
    ("1.3.6.1.4.1.3029.1.2", "BF-", &["CBC"]),
    ("1.2.392.200011.61.1.1.1.2", "CAMELLIA-", &["128-CBC", "192-CBC", "256-CBC"]),
    ("0.3.4401.5.3.1.9.1", "CAMELLIA-128-", CAMELLIA_MODES),
    ("0.3.4401.5.3.1.9.21", "CAMELLIA-192-", CAMELLIA_MODES),
    ("0.3.4401.5.3.1.9.41", "CAMELLIA-256-", CAMELLIA_MODES),
    ("1.2.840.113533.7.66.10", "CAST5-", &["CBC"]),
    ("1.3.14.3.2.6", "DES-", &["ECB", "CBC", "OFB", "CFB"]),
    ("1.3.14.3.2.17", "DES-EDE-", &["ECB"]),
    ("1.3.6.1.4.1.188.7.1.1.2", "IDEA-", &["CBC"]),
    ("1.2.840.113549.3.2", "RC2-", &["CBC", "ECB"]),
    ("1.2.840.113549.3.4", "RC4", &[""]),
    ("1.2.840.113549.3.7", "", &["DES-EDE3-CBC", "RC5-CBC"]),
    ("1.2.410.200004.1.3", "SEED-", &["ECB", "CBC", "CFB", "OFB"]),
    ("1.2.156.10197.1.104.1", "SM4-", &["ECB", "CBC", "OFB", "CFB", "CFB1", "CFB8", "CTR"]),
];
const AES_MODES: &[&str] = &["ECB", "CBC", "OFB", "CFB", "WRAP", "GCM", "CCM", "WRAP-PAD"];
const ARIA_MODES: &[&str] = &["ECB", "CBC", "CFB", "OFB", "CTR"];
const CAMELLIA_MODES: &[&str] =
    &["ECB", "CBC", "OFB", "CFB", "WRAP", "GCM", "CCM", "WRAP-PAD", "CTR"];

/// The name of the cipher that `oid` stands for.
pub(super) fn name_of(oid: ObjectIdentifier) -> String {
    let dotted = oid.to_string();
    let split = |dotted: &str| {
        let (arc, last) = dotted.rsplit_once('.')?;
        Some((arc.to_owned(), last.parse::<usize>().ok()?))
    };
    let named = IDENTIFIERS.iter().find_map(|(first, start, ends)| {
        let ((arc, last), (first_arc, first)) = (split(&dotted)?, split(first)?);
        let end = ends.get(last.checked_sub(first)?).filter(|_| arc == first_arc)?;
        Some(format!("{start}{end}"))
    });
    named.unwrap_or_else(|| format!("OID {dotted}"))
}

impl Cipher {
    pub(super) fn named(name: &str) -> Result<Self, Error> {
        let in_mode = || {
            let (cipher, mode) = name.rsplit_once('-')?;
            let (cipher, mode) = (find(BLOCK_CIPHERS, cipher)?, find(&MODES, mode)?);
            let iv_bytes = if mode == Mode::Ecb { 0 } else { cipher.block_bytes };
            Some(Self { mode, iv_bytes, ..cipher })
        };
        let cipher = find(STREAM_CIPHERS, name).or_else(in_mode);
        cipher.ok_or_else(|| unsupported(&escape(name), OPENSSL_REMEDY))
    }

    pub(super) fn is_padded(self) -> bool {
        matches!(self.mode, Mode::Ecb | Mode::Cbc)
    }

    pub(super) fn require_whole(self, data: &[u8]) -> Result<(), Error> {
        if data.is_empty() || (self.is_padded() && !data.len().is_multiple_of(self.block_bytes)) {
            return Err(damaged("its encrypted content is cut short"));
        }
        Ok(())
    }

    /// Leaves any padding on. `None` if a tag does not match.
    pub(super) fn decrypt(self, key: &[u8], iv: &[u8], data: &[u8]) -> Option<Secret> {
        let mut plain = Zeroizing::new(data.to_vec());
        (self.decrypt)(self.mode, key, iv, &mut plain).map(|()| plain)
    }
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0.eq_ignore_ascii_case(name)).map(|row| row.1)
}

const fn block<C>(key_bytes: usize) -> Cipher
where
    C: BlockCipherEncrypt + BlockCipherDecrypt + KeyInit,
    Ctr64BE: CtrFlavor<C::BlockSize>,
{
    let size = C::BlockSize::USIZE;
    let decrypt = decrypt_blocks::<C>;
    Cipher { key_bytes, iv_bytes: size, block_bytes: size, mode: Mode::Cbc, decrypt }
}

const fn stream(key_bytes: usize, iv_bytes: usize, decrypt: Decrypt) -> Cipher {
    Cipher { key_bytes, iv_bytes, block_bytes: 1, mode: Mode::Ctr, decrypt }
}

fn decrypt_blocks<C>(mode: Mode, key: &[u8], iv: &[u8], data: &mut [u8]) -> Option<()>
where
    C: BlockCipherEncrypt + BlockCipherDecrypt + KeyInit,
    Ctr64BE: CtrFlavor<C::BlockSize>,
{
    let (blocks, _) = Block::<C>::slice_as_chunks_mut(data);
    match mode {
        Mode::Ecb => C::new_from_slice(key).ok()?.decrypt_blocks(blocks),
        Mode::Cbc => cbc::Decryptor::<C>::new_from_slices(key, iv).ok()?.decrypt_blocks(blocks),
        Mode::Cfb => cfb_mode::Decryptor::<C>::new_from_slices(key, iv).ok()?.decrypt(data),
        Mode::Cfb8 => cfb8::Decryptor::<C>::new_from_slices(key, iv).ok()?.decrypt(data),
        Mode::Ofb => apply_keystream::<ofb::OfbCore<C>>(key, iv, data)?,
        // OpenSSL counts in the whole block, but from a random IV no key is long enough to carry.
        Mode::Ctr => apply_keystream::<CtrCore<C, Ctr64BE>>(key, iv, data)?,
    }
    Some(())
}

fn apply_keystream<S: StreamCipherCore + KeyIvInit>(
    key: &[u8],
    iv: &[u8],
    data: &mut [u8],
) -> Option<()> {
    S::new_from_slices(key, iv).ok()?.try_apply_keystream_partial(data.into()).ok()
}

fn decrypt_gcm<C: AeadInOut + KeyInit>(
    _: Mode,
    key: &[u8],
    iv: &[u8],
    data: &mut [u8],
) -> Option<()> {
    let (data, tag) = data.split_at_mut(data.len().checked_sub(C::TagSize::USIZE)?);
    let (nonce, tag) = (iv.try_into().ok()?, (&*tag).try_into().ok()?);
    C::new_from_slice(key).ok()?.decrypt_inout_detached(nonce, &[], data.into(), tag).ok()
}

fn decrypt_rc4(_: Mode, key: &[u8], _: &[u8], data: &mut [u8]) -> Option<()> {
    rc4::Rc4::new_from_slice(key).ok()?.try_apply_keystream(data).ok()
}
