//! RSA with PKCS#1 v1.5 or PSS padding (RFC 8017).
//!
//! The signature is opened here only to learn its padding, hash and salt length. Whether it is
//! valid is always decided by the `rsa` crate.

use der::{Decode, asn1::AnyRef, oid::AssociatedOid};
use rsa::{BoxedUint, Pss, hazmat::rsa_encrypt, traits::PublicKeyParts};
use sha2::digest::{Digest, FixedOutputReset};
use sha2::{Sha256, Sha384, Sha512};
use spki::AlgorithmIdentifierRef;
use zeroize::Zeroizing;

use super::check::{unsupported_scheme, unusable_key, wrong_shape};
use super::hash::Hash;
use super::{CheckedSignature, SignatureMaterial};
use crate::{Algorithm, Error};

/// Tools that treat a signature as an integer drop its leading zeros. More than this is a cut.
const MAX_DROPPED_ZEROS: usize = 4;

pub(super) fn verify(
    modulus: &[u8],
    exponent: u32,
    message: &[u8],
    bytes: &[u8],
) -> Result<Option<CheckedSignature>, Error> {
    let key = rsa::PublicKey::new(BoxedUint::from_be_slice_vartime(modulus), exponent.into())
        .map_err(unusable_key)?;
    let dropped = modulus.len().checked_sub(bytes.len()).filter(|&n| n <= MAX_DROPPED_ZEROS);
    let dropped = dropped.ok_or_else(|| wrong_shape(&format!("{} bytes", modulus.len())))?;
    let signature = Zeroizing::new([&[0; MAX_DROPPED_ZEROS][..dropped], bytes].concat());
    let Some(opened) = Opened::new(&key, &signature) else { return Ok(None) };

    use Algorithm::*;
    let found = (opened.verify::<Sha256>(message, Hash::Sha256, [Rs256, Ps256]))
        .or_else(|| opened.verify::<Sha384>(message, Hash::Sha384, [Rs384, Ps384]))
        .or_else(|| opened.verify::<Sha512>(message, Hash::Sha512, [Rs512, Ps512]));
    if let Some((algorithm, salt_length)) = found {
        let material = SignatureMaterial::Rsa(signature);
        return Ok(Some(CheckedSignature { algorithm, salt_length, material }));
    }
    match opened.unsupported_pkcs1().or_else(|| opened.unsupported_pss(message)) {
        Some(scheme) => Err(unsupported_scheme(&scheme)),
        None => Ok(None),
    }
}

/// A signature together with its power under the public exponent.
struct Opened<'a> {
    key: &'a rsa::PublicKey,
    signature: &'a [u8],
    /// The encoded message, in as many bytes as one bit less than the modulus takes.
    encoded: Zeroizing<Vec<u8>>,
    /// The bits of the first encoded byte that PSS uses.
    top_mask: u8,
}

impl<'a> Opened<'a> {
    /// `None` if the signature is not below the modulus.
    fn new(key: &'a rsa::PublicKey, signature: &'a [u8]) -> Option<Self> {
        let value =
            Zeroizing::new(BoxedUint::from_be_slice(signature, key.n_bits_precision()).ok()?);
        if *value >= *key.n().as_ref() {
            return None;
        }
        let power = Zeroizing::new(rsa_encrypt(key, &value).ok()?);
        let power = Zeroizing::new(power.to_be_bytes());
        let bits = key.n().bit_width() as usize - 1;
        let length = bits.div_ceil(8);
        let encoded = Zeroizing::new(power.get(power.len().checked_sub(length)?..)?.to_vec());
        Some(Self { key, signature, encoded, top_mask: 0xff >> (8 * length - bits) })
    }

    /// Tries both paddings with the hash `D`, which `hash` names too.
    fn verify<D: Digest + FixedOutputReset + AssociatedOid>(
        &self,
        message: &[u8],
        hash: Hash,
        [pkcs1, pss]: [Algorithm; 2],
    ) -> Option<(Algorithm, Option<usize>)> {
        let digest = hash.digest(&[message]);
        if self.key.pkcs1v15_verify_prehash::<D>(&digest, self.signature).is_ok() {
            return Some((pkcs1, None));
        }
        let salt_length = self.pss_salt(hash, hash)?.len();
        self.key.verify(Pss::<D>::new_with_salt(salt_length), &digest, self.signature).ok()?;
        Some((pss, Some(salt_length)))
    }

    /// Splits `maskedDB ‖ H ‖ 0xbc` into its first two parts.
    fn pss_parts(&self, hash: Hash) -> Option<(&[u8], &[u8])> {
        let body = self.encoded.strip_suffix(&[0xbc])?;
        body.split_at_checked(body.len().checked_sub(hash.output_bytes())?)
    }

    /// The salt, if unmasking with MGF1 over `mask_hash` gives `0…0 ‖ 1 ‖ salt`.
    fn pss_salt(&self, hash: Hash, mask_hash: Hash) -> Option<Zeroizing<Vec<u8>>> {
        let (masked, seed) = self.pss_parts(hash)?;
        let mut block = Zeroizing::new(masked.to_vec());
        for (counter, chunk) in (0u32..).zip(block.chunks_mut(mask_hash.output_bytes())) {
            let mask = mask_hash.digest(&[seed, &counter.to_be_bytes()]);
            chunk.iter_mut().zip(mask.iter()).for_each(|(byte, mask)| *byte ^= mask);
        }
        *block.first_mut()? &= self.top_mask;
        let salt = skip_run(&block, 0).strip_prefix(&[1])?;
        Some(Zeroizing::new(salt.to_vec()))
    }

    /// Names the hash in `0 ‖ 1 ‖ 0xff… ‖ 0 ‖ DigestInfo`, if it is a known one that we refuse.
    fn unsupported_pkcs1(&self) -> Option<String> {
        let padded = skip_run(&self.encoded, 0).strip_prefix(&[1, 0xff])?;
        let digest_info = skip_run(padded, 0xff).strip_prefix(&[0])?;
        let fields = Vec::<AnyRef>::from_der(digest_info).ok()?;
        let oid = fields.first()?.decode_as::<AlgorithmIdentifierRef>().ok()?.oid;
        let hash = match oid.to_string().as_str() {
            "1.2.840.113549.2.5" => "MD5",
            "1.3.14.3.2.26" => "SHA-1",
            "1.3.36.3.2.1" => "RIPEMD-160",
            "2.16.840.1.101.3.4.2.4" => "SHA-224",
            "2.16.840.1.101.3.4.2.5" => "SHA-512/224",
            "2.16.840.1.101.3.4.2.6" => "SHA-512/256",
            "2.16.840.1.101.3.4.2.7" => "SHA3-224",
            "2.16.840.1.101.3.4.2.8" => "SHA3-256",
            "2.16.840.1.101.3.4.2.9" => "SHA3-384",
            "2.16.840.1.101.3.4.2.10" => "SHA3-512",
            _ => return None,
        };
        Some(format!("RSA with {hash}"))
    }

    /// Names a pair of hashes that we refuse, if the signature is PSS over `message` with them.
    fn unsupported_pss(&self, message: &[u8]) -> Option<String> {
        let pairs =
            Hash::ALL.iter().flat_map(|&hash| Hash::ALL.iter().map(move |&mask| (hash, mask)));
        let mut refused = pairs.filter(|&(hash, mask)| hash != mask || hash.output_bytes() < 32);
        refused.find_map(|(hash, mask_hash)| {
            let salt = self.pss_salt(hash, mask_hash)?;
            let expected = hash.digest(&[&[0; 8], &hash.digest(&[message]), &salt]);
            (*expected == self.pss_parts(hash)?.1)
                .then(|| format!("RSA-PSS with {} and MGF1-{}", hash.name(), mask_hash.name()))
        })
    }
}

/// What follows the leading run of `filler`.
fn skip_run(bytes: &[u8], filler: u8) -> &[u8] {
    &bytes[bytes.iter().take_while(|&&byte| byte == filler).count()..]
}
