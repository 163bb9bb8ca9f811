//! Everything public that decides a circuit, and its encoding in a header.

use std::ops::Range;

use heirloom_circuits::HashFunction;

use super::{CAPACITY_LADDER, MAX_MESSAGE_BYTES, ProveOptions, reveal};
use crate::envelope::Reader;
use crate::key::{KeyMaterial, RSA_BITS, bit_length};
use crate::{Algorithm, Backend, Error, HashEncoding, Method, PublicKey};

/// Rises with any change to a circuit or a protocol that makes earlier proofs fail.
pub(super) const CIRCUIT_VERSION: u8 = 1;

/// Every constructor keeps each number within its limit, and so within its field in the header.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub(super) algorithm: Algorithm,
    pub(super) backend: Backend,
    pub(super) method: Method,
    pub(super) hash_encoding: HashEncoding,
    pub(super) capacity: usize,
    /// Present exactly for the RSA algorithms.
    pub(super) rsa: Option<RsaShape>,
    /// Present exactly for the PSS algorithms.
    pub(super) salt_length: Option<usize>,
    /// In the form that [`reveal::canonical`] gives, and within the capacity.
    pub(super) revealed: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RsaShape {
    pub(super) bits: usize,
    pub(super) exponent: u32,
}

impl RsaShape {
    fn of(key: &PublicKey) -> Option<Self> {
        let KeyMaterial::Rsa { modulus, exponent } = key.material() else { return None };
        Some(Self { bits: bit_length(modulus), exponent: *exponent })
    }

    fn decode(reader: &mut Reader<'_>) -> Result<Self, Error> {
        let (bits, exponent) = (reader.u16()?.into(), reader.u32()?);
        if !RSA_BITS.contains(&bits) || exponent < 3 || exponent % 2 == 0 {
            return Err(reader.damaged("it names an RSA key outside the limits"));
        }
        Ok(Self { bits, exponent })
    }

    /// An encoding is one bit shorter than the modulus, and holds a digest and two more bytes.
    fn longest_salt(self, hash: HashFunction) -> usize {
        (self.bits - 1).div_ceil(8) - hash.digest_bytes() - 2
    }
}

impl Shape {
    /// The shape for a message of `length` bytes. `algorithm` and `salt_length` must suit `key`.
    pub(super) fn new(
        key: &PublicKey,
        algorithm: Algorithm,
        salt_length: Option<usize>,
        length: usize,
        options: &ProveOptions,
    ) -> Result<Self, Error> {
        let (method, hash_encoding) = match options.backend {
            Backend::Dorian => (Method::Direct, HashEncoding::Bits),
        };
        Ok(Self {
            algorithm,
            backend: options.backend,
            method: options.method.unwrap_or(method),
            hash_encoding: options.hash_encoding.unwrap_or(hash_encoding),
            capacity: capacity(length, options.capacity)?,
            rsa: RsaShape::of(key),
            salt_length,
            revealed: reveal::canonical(&options.reveal, length)?,
        })
    }

    /// Rejects a key of another type, size or exponent.
    pub(super) fn require_fits(&self, key: &PublicKey) -> Result<(), Error> {
        if key.require_suits(self.algorithm).is_ok() && self.rsa == RsaShape::of(key) {
            return Ok(());
        }
        let size = self.rsa.map(|rsa| format!(" ({} bits, exponent {})", rsa.bits, rsa.exponent));
        Err(Error::proof_rejected(format!(
            "the proof is about {}{}, which does not suit this {} key; pass the signer's key",
            self.algorithm,
            size.unwrap_or_default(),
            key.description()
        )))
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        out.extend([CIRCUIT_VERSION, self.algorithm.code()]);
        out.extend([self.backend as u8, self.method as u8, self.hash_encoding as u8]);
        out.extend((self.capacity as u32).to_be_bytes());
        if let Some(rsa) = self.rsa {
            out.extend((rsa.bits as u16).to_be_bytes());
            out.extend(rsa.exponent.to_be_bytes());
        }
        out.extend(self.salt_length.iter().flat_map(|&length| (length as u16).to_be_bytes()));
        out.push(self.revealed.len() as u8);
        let bounds = self.revealed.iter().flat_map(|range| [range.start, range.end]);
        out.extend(bounds.flat_map(|bound| (bound as u32).to_be_bytes()));
    }

    /// Accepts only what [`encode`](Self::encode) can write.
    pub(super) fn decode(reader: &mut Reader<'_>) -> Result<Self, Error> {
        reader.choice("circuit version", &[CIRCUIT_VERSION], |version| version)?;
        let algorithm = reader.choice("algorithm", &Algorithm::ALL, Algorithm::code)?;
        let backend = reader.choice("back end", Backend::ALL, |it| it as u8)?;
        let method = reader.choice("method", Method::ALL, |it| it as u8)?;
        let hash_encoding = reader.choice("hash encoding", HashEncoding::ALL, |it| it as u8)?;
        let capacity = reader.u32()? as usize;
        if capacity > MAX_MESSAGE_BYTES {
            return Err(reader.damaged("it claims a capacity over the limit of 64 KiB"));
        }
        let rsa = algorithm.is_rsa().then(|| RsaShape::decode(reader)).transpose()?;
        let salt_length = algorithm.is_pss().then(|| reader.u16().map(usize::from)).transpose()?;
        if salt_length > rsa.map(|rsa| rsa.longest_salt(algorithm.hash())) {
            return Err(reader.damaged("its salt does not fit its modulus"));
        }
        let ranges = (0..reader.u8()?).map(|_| Ok(reader.u32()? as usize..reader.u32()? as usize));
        let revealed = ranges.collect::<Result<Vec<_>, Error>>()?;
        if !reveal::canonical(&revealed, capacity).is_ok_and(|ranges| ranges == revealed) {
            return Err(reader.damaged("its revealed ranges are out of order or out of bounds"));
        }
        Ok(Self { algorithm, backend, method, hash_encoding, capacity, rsa, salt_length, revealed })
    }
}

/// The capacity for a message of `length` bytes: the one asked for, or one from the ladder.
pub(super) fn capacity(length: usize, asked: Option<usize>) -> Result<usize, Error> {
    let over_limit = |what: &str, remedy: &str| {
        Error::over_limit(format!("the {what} is over the limit of 64 KiB (65536 bytes); {remedy}"))
    };
    match (CAPACITY_LADDER.iter().find(|&&step| step >= length), asked) {
        (_, Some(asked)) if asked > MAX_MESSAGE_BYTES => {
            Err(over_limit("capacity", "choose a smaller one"))
        }
        (None, _) => Err(over_limit("message", "have a digest of it signed instead")),
        (_, Some(asked)) if asked < length => Err(Error::invalid_options(format!(
            "the message has {length} bytes, more than the capacity of {asked}; raise the \
             capacity or leave it out"
        ))),
        (Some(&step), asked) => Ok(asked.unwrap_or(step)),
    }
}
