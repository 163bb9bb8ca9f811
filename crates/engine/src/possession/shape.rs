//! Everything public that decides a circuit, and its encoding in a header.

use std::ops::Range;

use heirloom_circuits::HashFunction;
use heirloom_core::envelope::Reader;
use heirloom_core::key::{EcCurve, KeyMaterial, RSA_BITS, bit_length};
use heirloom_core::{Algorithm, Error, PublicKey};

use super::{CAPACITY_LADDER, MAX_MESSAGE_BYTES, MAX_SETUP_BYTES, ProveOptions, reveal};
use crate::signature::hash_of;
use crate::{Backend, HashEncoding, Method};

/// Rises with any change to a circuit or a protocol that makes earlier proofs fail.
pub(super) fn current_version(backend: Backend) -> u8 {
    if backend == Backend::Dorian { 2 } else { 1 }
}

/// Everything public that decides a circuit, and so the length of its proofs.
// Every constructor keeps each number within its limit, and so within its field in the header.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub(super) version: u8,
    pub(super) algorithm: Algorithm,
    pub(super) backend: Backend,
    pub(super) method: Method,
    pub(super) hash_encoding: HashEncoding,
    pub(super) capacity: usize,
    /// Present exactly for the RSA algorithms.
    pub(super) rsa: Option<RsaShape>,
    /// Present exactly for ECDSA.
    pub(super) ec_curve: Option<EcCurve>,
    /// Present exactly for the PSS algorithms.
    pub(super) salt_length: Option<usize>,
    /// In the form that [`reveal::canonical`] gives, and within the capacity.
    pub(super) revealed: Vec<Range<usize>>,
}

/// Why a shape has no circuit: the kind of error in options, the cause, and the remedy.
type Refusal = (fn(String) -> Error, String, &'static str);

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
    ///
    /// What the options leave open comes from their parameters, apart from the revealed ranges:
    /// only the holder may choose to disclose anything.
    pub(super) fn new(
        key: &PublicKey,
        algorithm: Algorithm,
        salt_length: Option<usize>,
        length: usize,
        options: &ProveOptions,
    ) -> Result<Self, Error> {
        let fixed = options.fixed_shape();
        let backend = options.backend.or(fixed.map(Self::backend)).unwrap_or_default();
        let has_sidecar = backend.needs_setup() && !algorithm.is_rsa();
        let method = if has_sidecar { Method::Sidecar } else { Method::Direct };
        let encoding = match backend {
            Backend::Dorian => HashEncoding::Words,
            Backend::Mirage => HashEncoding::Lookup,
            Backend::Groth16 => HashEncoding::Bits,
        };
        let shape = Self {
            version: current_version(backend),
            algorithm,
            backend,
            method: options.method.or(fixed.map(Self::method)).unwrap_or(method),
            hash_encoding: (options.hash_encoding.or(fixed.map(Self::hash_encoding)))
                .unwrap_or(encoding),
            capacity: capacity(length, options)?,
            rsa: RsaShape::of(key),
            ec_curve: curve_of(key),
            salt_length,
            revealed: reveal::canonical(&options.reveal, length)?,
        };
        if let Some(differences) = fixed.and_then(|fixed| fixed.differences(&shape)) {
            return Err(Error::invalid_options(format!(
                "the parameters are for another circuit, with {differences}; ask for the same, or \
                 run a set-up for this one"
            )));
        }
        shape
            .require_supported()
            .map_err(|(error, cause, remedy)| error(format!("{cause}; {remedy}")))?;
        Ok(shape)
    }

    /// A number that its circuit's variables and rows both reach. It counts only the hash's.
    pub(super) fn least_variables(&self) -> usize {
        let hash = hash_of(self.algorithm);
        let per_block = match (self.hash_encoding, hash) {
            (HashEncoding::Bits, HashFunction::Sha256) => 16_000,
            (HashEncoding::Bits, _) => 40_000,
            (HashEncoding::Lookup, _) => 4_000,
            (HashEncoding::Words, HashFunction::Sha256) => 6_500,
            (HashEncoding::Words, _) => 15_000,
        };
        per_block * hash.blocks(self.capacity)
    }

    pub(super) fn require_supported(&self) -> Result<(), Refusal> {
        let Self { algorithm, backend, .. } = self;
        let longest_salt = self.rsa.map(|rsa| rsa.longest_salt(hash_of(*algorithm)));
        if self.salt_length > longest_salt {
            let cause = format!(
                "a salt under this modulus has at most {} bytes",
                longest_salt.unwrap_or(0)
            );
            Err((Error::invalid_options, cause, "choose a shorter one"))
        } else if let Some(curve) = self.ec_curve.filter(|&curve| {
            (curve, *algorithm) != (EcCurve::P256, Algorithm::Es256)
                && (self.version == 1 || self.method == Method::Sidecar)
        }) {
            let cause = format!("only dorian's direct method proves {algorithm} on {curve}");
            Err((Error::unsupported, cause, "use that, which is the default"))
        } else if self.method == Method::Sidecar && algorithm.is_rsa() {
            let cause = format!("{algorithm} has no sidecar method, which is for ES256 and EdDSA");
            Err((Error::invalid_options, cause, "use the direct method"))
        } else if self.hash_encoding == HashEncoding::Lookup && *backend == Backend::Groth16 {
            let cause = "groth16 has no challenges, which the lookup encoding needs".to_owned();
            Err((Error::invalid_options, cause, "use bits, or mirage"))
        } else if self.hash_encoding == HashEncoding::Words && self.version == 1 {
            let cause = "only dorian proves the words encoding".to_owned();
            Err((Error::invalid_options, cause, "use another encoding, or dorian"))
        } else if self.capacity > MAX_SETUP_BYTES && backend.needs_setup() {
            let cause =
                format!("the capacity is over the limit of {MAX_SETUP_BYTES} bytes on {backend}");
            Err((Error::over_limit, cause, "choose a smaller one, or use dorian"))
        } else {
            Ok(())
        }
    }

    /// Rejects a key of another type, size or exponent.
    pub(super) fn require_fits(&self, key: &PublicKey) -> Result<(), Error> {
        let is_same = self.rsa == RsaShape::of(key) && self.ec_curve == curve_of(key);
        if key.require_suits(self.algorithm).is_ok() && is_same {
            return Ok(());
        }
        let size = self.rsa.map(|rsa| format!(" ({} bits, exponent {})", rsa.bits, rsa.exponent));
        Err(Error::proof_rejected(format!(
            "the proof is about {}{}, which does not suit this {} key; pass the signer's key",
            self.algorithm,
            size.or(self.ec_curve.map(|curve| format!(" on {curve}"))).unwrap_or_default(),
            key.description()
        )))
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        out.extend([self.version, self.algorithm.code()]);
        out.extend([self.backend as u8, self.method as u8, self.hash_encoding as u8]);
        out.extend((self.capacity as u32).to_be_bytes());
        if let Some(rsa) = self.rsa {
            out.extend((rsa.bits as u16).to_be_bytes());
            out.extend(rsa.exponent.to_be_bytes());
        }
        out.extend(self.ec_curve.filter(|_| self.version > 1).map(|curve| curve as u8));
        out.extend(self.salt_length.iter().flat_map(|&length| (length as u16).to_be_bytes()));
        out.push(self.revealed.len() as u8);
        let bounds = self.revealed.iter().flat_map(|range| [range.start, range.end]);
        out.extend(bounds.flat_map(|bound| (bound as u32).to_be_bytes()));
    }

    /// Accepts only what [`encode`](Self::encode) can write.
    pub(super) fn decode(reader: &mut Reader<'_>) -> Result<Self, Error> {
        let version = reader.choice("circuit version", &[1, 2], |version| version)?;
        let algorithm = reader.choice("algorithm", &Algorithm::ALL, Algorithm::code)?;
        let backend = reader.choice("back end", Backend::ALL, |it| it as u8)?;
        if version > current_version(backend) {
            return Err(reader.damaged("its back end has no such circuit version"));
        }
        let method = reader.choice("method", Method::ALL, |it| it as u8)?;
        let hash_encoding = reader.choice("hash encoding", HashEncoding::ALL, |it| it as u8)?;
        let capacity = reader.u32()? as usize;
        if capacity > MAX_MESSAGE_BYTES {
            return Err(reader.damaged("it claims a capacity over the limit of 64 KiB"));
        }
        let rsa = algorithm.is_rsa().then(|| RsaShape::decode(reader)).transpose()?;
        let ec_curve = algorithm.is_ecdsa().then(|| match version {
            1 => Ok(EcCurve::P256),
            _ => reader.choice("curve", &EcCurve::ALL, |it| it as u8),
        });
        let ec_curve = ec_curve.transpose()?;
        let salt_length = algorithm.is_pss().then(|| reader.u16().map(usize::from)).transpose()?;
        let ranges = (0..reader.u8()?).map(|_| Ok(reader.u32()? as usize..reader.u32()? as usize));
        let revealed = ranges.collect::<Result<Vec<_>, Error>>()?;
        if !reveal::canonical(&revealed, capacity).is_ok_and(|ranges| ranges == revealed) {
            return Err(reader.damaged("its revealed ranges are out of order or out of bounds"));
        }
        let shape = Self {
            version,
            algorithm,
            backend,
            method,
            hash_encoding,
            capacity,
            rsa,
            ec_curve,
            salt_length,
            revealed,
        };
        shape.require_supported().map_err(|(_, cause, _)| reader.damaged(&cause))?;
        Ok(shape)
    }
}

fn curve_of(key: &PublicKey) -> Option<EcCurve> {
    key.material().as_point().map(|(curve, _)| curve)
}

/// The capacity for a message of `length` bytes: the options', their parameters' or the ladder's.
pub(super) fn capacity(length: usize, options: &ProveOptions) -> Result<usize, Error> {
    let fixed = options.fixed_shape().map(Shape::capacity);
    if let Some(fixed) = fixed.filter(|&fixed| fixed < length) {
        return Err(Error::over_limit(format!(
            "the message is longer than the parameters' capacity of {fixed} bytes; run a set-up \
             with a larger one"
        )));
    }
    let asked = options.capacity.or(fixed);
    let over_limit = |what: &str, remedy: &str| {
        Error::over_limit(format!("the {what} is over the limit of 64 KiB (65536 bytes); {remedy}"))
    };
    match (CAPACITY_LADDER.iter().find(|&&step| step >= length), asked) {
        (_, Some(asked)) if asked > MAX_MESSAGE_BYTES => {
            Err(over_limit("capacity", "choose a smaller one"))
        }
        (None, _) => Err(over_limit("message", "have a digest of it signed instead")),
        (_, Some(asked)) if asked < length => Err(Error::invalid_options(format!(
            "the message is longer than the capacity of {asked} bytes; raise the capacity or leave it out"
        ))),
        (Some(&step), asked) => Ok(asked.unwrap_or(step)),
    }
}
