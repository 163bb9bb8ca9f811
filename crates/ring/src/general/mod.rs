//! The general kind of ring signature: one proof on Dorian, for keys of any types.
//!
//! It shows nothing of the member's ordinary signature, not even its nonce.

mod branch;
mod circuit;
mod name;
mod signed;
mod table;
#[cfg(test)]
mod tests;
mod witness;

use std::sync::LazyLock;

use heirloom_core::envelope::Reader;
use heirloom_core::{Error, Pace, PublicKey, Signature};
use heirloom_engine::{Cache, Transcript};
use sha2::{Digest, Sha256, Sha512};

use self::circuit::{Public, Shape};
pub(crate) use self::name::Name;
use self::signed::{LABEL, Request};
pub(crate) use self::table::{Table, TableBuilder};
use self::witness::Witness;

const CIRCUIT_VERSION: u8 = 2;
/// In multiplications on P-256: about twice what a key of 4,096 bits takes.
pub(crate) const SIGNING_RSA_4096: usize = 160;
const CHECKING_RSA_4096: usize = 20;

static SYSTEMS: LazyLock<Cache<Shape>> = LazyLock::new(Cache::default);

type Salt = [u8; 32];

/// A signature that waits for its member's ordinary one.
pub(crate) struct Draft<'t> {
    table: &'t Table,
    member: PublicKey,
    salt: Salt,
    request: Request,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Proof {
    salt: Salt,
    body: Vec<u8>,
}

impl<'t> Draft<'t> {
    /// `member` must be in the table.
    pub(crate) fn new(table: &'t Table, member: &PublicKey, message: &[u8]) -> Result<Self, Error> {
        let mut salt = Salt::default();
        witness::fill_randomly(&mut salt)?;
        Ok(Self { table, member: member.clone(), salt, request: request(table, &salt, message) })
    }

    pub(crate) fn bytes_to_sign(&self) -> &[u8] {
        &self.request
    }

    /// `None` if the signature is not valid.
    pub(crate) fn finish(self, signature: &Signature) -> Result<Option<Proof>, Error> {
        let Self { table, member, salt, request } = self;
        let pace = Pace::start();
        let Some(witness) = Witness::new(&table.shape, &request, &member, signature)? else {
            return Ok(None);
        };
        table.hold(pace, CHECKING_RSA_4096);
        let public = Public { names: &table.names, request: &request };
        let body =
            SYSTEMS.system(&table.shape)?.prove(public, &witness, None, transcript(&request));
        Ok(Some(Proof { salt, body: body? }))
    }
}

impl Table {
    /// Waits as the ring's longest RSA key needs to, given what one of 4,096 bits does. The curves'
    /// keys differ too little to matter.
    pub(crate) fn hold(&self, pace: Pace, for_rsa_4096: usize) {
        if let Some(rsa) = self.shape.rsa {
            pace.hold(for_rsa_4096 * rsa.most_bytes / 512);
        }
    }
}

impl Proof {
    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        reader.choice("circuit version", &[CIRCUIT_VERSION], |version| version)?;
        Ok(Self { salt: reader.array()?, body: reader.rest().to_vec() })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        [&[CIRCUIT_VERSION][..], &self.salt, &self.body].concat()
    }

    /// The table alone decides the circuit.
    pub(crate) fn holds(&self, table: &Table, message: &[u8]) -> Result<bool, Error> {
        let request = request(table, &self.salt, message);
        let public = Public { names: &table.names, request: &request };
        match SYSTEMS.system(&table.shape)?.equation(public, &self.body, transcript(&request)) {
            Ok(equation) => Ok(equation.holds()),
            Err(error) if error.is_rejection() => Ok(false),
            Err(error) => Err(error),
        }
    }
}

/// What the member is asked to sign. It stands for the whole statement.
fn request(table: &Table, salt: &Salt, message: &[u8]) -> Request {
    let statement = [&table.digest[..], salt, &Sha512::digest(message)].concat();
    let mut request = [0; _];
    request[..LABEL.len()].copy_from_slice(LABEL);
    request[LABEL.len()..].copy_from_slice(&Sha256::digest(statement));
    request
}

fn transcript(request: &Request) -> Transcript {
    let mut transcript = Transcript::new(LABEL);
    transcript.append_message(b"signed bytes", request);
    transcript
}
