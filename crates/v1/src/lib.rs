//! Verifies the presentations of circuit version 1. It is frozen, and has no prover.
//!
//! It holds only what has since changed: how each format is put together, predicates whose operands
//! are constants, and the file's encoding. `circuits-v1.txt` pins those circuits with the gadgets
//! below them, so a gadget that changes must leave its old form here.

mod date;
#[cfg(test)]
mod digests;
mod encoding;
mod jwt;
mod ladder;
mod mdoc;
mod predicates;
mod request;
mod statement;
mod summary;
mod x509;

use heirloom_core::envelope::Reader;
use heirloom_core::{Algorithm, Error, FileKind, PublicKey};
use heirloom_engine::{Curve, System, body_fault};

pub use self::predicates::knows;
pub use self::request::Request;
use self::statement::Statement;
pub use self::summary::{Format, SizeClass, Summary};

/// The circuit version in the files that this crate reads.
pub const VERSION: u8 = 1;

/// A stored presentation, in which nothing is true until it is verified.
pub struct Presentation<'a> {
    /// The issuer's algorithm.
    pub algorithm: Algorithm,
    /// Present exactly for the PSS algorithms.
    pub salt_length: Option<usize>,
    /// That of the issuer's key.
    pub fingerprint: [u8; 32],
    /// What it discloses.
    pub summary: Summary,
    header: &'a [u8],
    body: &'a [u8],
}

impl<'a> Presentation<'a> {
    /// Whether `bytes` begin as a presentation of this version.
    pub fn is_in(bytes: &[u8]) -> bool {
        Reader::open(bytes, FileKind::Presentation)
            .is_ok_and(|reader| reader.rest().starts_with(&[VERSION]))
    }

    /// # Errors
    ///
    /// A rejection if the header is damaged, or claims more than the rest can hold.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut reader = Reader::open(bytes, FileKind::Presentation)?;
        reader.choice("circuit version", &[VERSION], |version| version)?;
        let algorithm = reader.choice("algorithm", &Algorithm::ALL, Algorithm::code)?;
        let salt_length = algorithm.is_pss().then(|| reader.u16().map(usize::from)).transpose()?;
        let (fingerprint, length) = (reader.array()?, reader.u32()? as usize);
        let summary = Summary::from_bytes(reader.bytes(length)?)?;
        let is_jws = !matches!(summary.format, Format::Mdoc | Format::X509);
        if is_jws && salt_length.is_some_and(|salt| salt != algorithm.digest_bytes()) {
            return Err(reader.damaged("its salt length does not suit its format"));
        }
        let body = reader.rest();
        // SHA-256 takes over 272 variables for a byte, and SHA-512 more.
        if let Some(fault) = body_fault(body, Curve::of(algorithm), 272 * summary.hashed_bytes()) {
            return Err(reader.damaged(fault));
        }
        let header = &bytes[..bytes.len() - body.len()];
        Ok(Self { algorithm, salt_length, fingerprint, summary, header, body })
    }

    /// Checks the proof. Whether `key` is to be trusted, and the time, are left to the caller.
    ///
    /// # Errors
    ///
    /// If it does not hold for this key and this valid request.
    pub fn verify(&self, key: &PublicKey, request: Request) -> Result<(), Error> {
        let (algorithm, summary) = (self.algorithm, self.summary.clone());
        let mut statement =
            Statement::new(key.material(), algorithm, self.salt_length, request, summary)?;
        let system = System::new(&statement)?;
        let holds = |statement: &Statement| {
            let equation = system.equation(statement, self.body, statement.transcript(self.header));
            equation.is_ok_and(|equation| equation.holds())
        };
        // An untyped SD-JWT could once answer a request without a format, which now has to name it.
        let is_untyped = self.summary.format == Format::UntypedSdJwt;
        if holds(&statement)
            || is_untyped && statement.request.format.take().is_some() && holds(&statement)
        {
            return Ok(());
        }
        Err(Error::proof_rejected(
            "the presentation does not hold: it is damaged, or was made for another request",
        ))
    }
}
