//! Any list as bytes that a circuit can read.
//!
//! A status list of any width becomes a bit an entry, which is clear if the entry is valid. A list of
//! identifiers becomes their hashes in rising order, between the least and the greatest number. One
//! is missing from it if its hash lies in a *gap* between two neighbours.

use heirloom_claims::encoding::{write_bytes, write_list};
use heirloom_claims::limits::{MAX_TEXT_BYTES, require_at_most};
use sha2::{Digest, Sha256};

use super::{IDENTIFIER_BYTES, Kind, Reference, lacks};
use crate::Error;

pub(super) const INDEX_BITS: usize = 24;
pub(super) const HASH_BYTES: usize = 8;
const MAX_IDENTIFIERS: usize = 1 << 18;

pub(crate) struct Content {
    pub(crate) kind: Kind,
    pub(crate) uri: String,
    pub(super) bytes: Vec<u8>,
    /// The number of its entries, or of its gaps.
    pub(super) entries: usize,
    /// It stays the same when an issuer signs the same entries again.
    pub(crate) digest: [u8; 32],
}

impl Content {
    /// From a Token Status List's `bits` and `lst`.
    pub(crate) fn packed(
        uri: String,
        bits: Option<i128>,
        compressed: &[u8],
    ) -> Result<Self, Error> {
        let Some(bits @ (1 | 2 | 4 | 8)) = bits.and_then(|bits| usize::try_from(bits).ok()) else {
            return Err(lacks("bits"));
        };
        let packed = inflate(compressed, (bits << INDEX_BITS) / 8)?;
        let (each, mask) = (8 / bits, u8::MAX >> (8 - bits));
        let flags: [u8; 256] = std::array::from_fn(|byte| {
            (0..each).map(|at| u8::from(byte as u8 >> (at * bits) & mask != 0) << at).sum()
        });
        let narrow = |wide: &[u8]| {
            wide.iter().enumerate().map(|(at, &byte)| flags[usize::from(byte)] << (at * each)).sum()
        };
        let entries = packed.len() * each;
        Self::new(
            Kind::Index,
            uri,
            if bits == 1 { packed } else { packed.chunks(bits).map(narrow).collect() },
            entries,
        )
    }

    /// From the identifiers that are revoked. Those that are too long to prove with do not matter.
    pub(crate) fn listed(kind: Kind, uri: String, revoked: Vec<&[u8]>) -> Result<Self, Error> {
        require_at_most("the number of revoked entries", revoked.len(), MAX_IDENTIFIERS)?;
        let mut hashes = Vec::from_iter(
            revoked
                .into_iter()
                .filter(|own| own.len() <= IDENTIFIER_BYTES)
                .map(hash)
                .chain([0, u64::MAX]),
        );
        hashes.sort_unstable();
        hashes.dedup();
        Self::new(
            kind,
            uri,
            hashes.iter().flat_map(|own| own.to_le_bytes()).collect(),
            hashes.len() - 1,
        )
    }

    fn new(kind: Kind, uri: String, bytes: Vec<u8>, entries: usize) -> Result<Self, Error> {
        require_at_most("the length of the list's URI", uri.len(), MAX_TEXT_BYTES)?;
        if uri.is_empty() && kind != Kind::Serial {
            return Err(lacks("sub"));
        }
        let mut about = vec![kind as u8];
        write_list(&mut about, [uri.as_bytes(), &(entries as u64).to_be_bytes()], write_bytes);
        let digest = Sha256::new().chain_update(about).chain_update(&bytes).finalize().into();
        Ok(Self { kind, uri, bytes, entries, digest })
    }

    /// The index or the gap that shows the credential to be valid.
    pub(crate) fn clear_entry(&self, reference: &Reference) -> Result<usize, Error> {
        let found = match reference.entry.as_i64() {
            Some(index) if index as u64 >= self.entries as u64 => {
                return Err(Error::request_not_met(
                    "the credential's index is past the end of its status list",
                ));
            }
            Some(index) => {
                Some(index as usize).filter(|index| self.bytes[index / 8] >> (index % 8) & 1 == 0)
            }
            None => {
                let own = hash(reference.entry.content());
                let after = self
                    .bytes
                    .as_chunks()
                    .0
                    .binary_search_by_key(&own, |&it| u64::from_le_bytes(it));
                after.err().map(|after| after - 1)
            }
        };
        found.ok_or_else(|| {
            Error::request_not_met(format!(
                "the credential is revoked or suspended, says its {}",
                self.kind.noun()
            ))
        })
    }
}

/// The start of the SHA-256 of a length and a padded identifier, which fill one block.
fn hash(identifier: &[u8]) -> u64 {
    let mut block = [0; 1 + IDENTIFIER_BYTES];
    block[0] = identifier.len() as u8;
    block[1..=identifier.len()].copy_from_slice(identifier);
    let digest = Sha256::digest(block);
    u64::from_le_bytes(std::array::from_fn(|position| digest[position]))
}

#[cfg(feature = "status-lists")]
fn inflate(compressed: &[u8], most: usize) -> Result<Vec<u8>, Error> {
    use miniz_oxide::inflate::TINFLStatus;
    use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags::*};

    /// Each costs microseconds, however little it holds. Usual ones hold 16 KiB or more.
    const MAX_BLOCKS: usize = 1 << 15;
    const FLAGS: u32 = TINFL_FLAG_PARSE_ZLIB_HEADER
        | TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF
        | TINFL_FLAG_STOP_ON_BLOCK_BOUNDARY;

    let (mut state, mut rest, mut out, mut length) =
        (Box::<DecompressorOxide>::default(), compressed, vec![0; 1 << 17], 0);
    for _ in 0..MAX_BLOCKS {
        let (status, read, written) = decompress(&mut state, rest, &mut out, length, FLAGS);
        (rest, length) = (&rest[read..], length + written);
        match status {
            _ if length > most => {
                return Err(Error::over_limit(format!(
                    "the list is over the limit of 2^{INDEX_BITS} entries"
                )));
            }
            TINFLStatus::Done => {
                out.truncate(length);
                out.shrink_to_fit();
                return Ok(out);
            }
            TINFLStatus::HasMoreOutput => out.resize((2 * out.len()).min(most + 1), 0),
            TINFLStatus::BlockBoundary => {}
            _ => return Err(Error::unreadable("the list's lst is not compressed as ZLIB")),
        }
    }
    Err(Error::over_limit(format!("the list is over the limit of {MAX_BLOCKS} compressed blocks")))
}

#[cfg(not(feature = "status-lists"))]
fn inflate(_: &[u8], _: usize) -> Result<Vec<u8>, Error> {
    Err(Error::unsupported("a Token Status List needs the feature `status-lists`"))
}
