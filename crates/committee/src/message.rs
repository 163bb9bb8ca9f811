//! What trustees say to each other, signed and bound to one ceremony.

use std::fmt;

use heirloom_core::Error;

use super::file::{Part, take, take_number};
use super::{Ceremony, Identity};

/// The rounds of a ceremony, in each of which a trustee sends at most one message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Round {
    /// A commitment, and a share sealed to each trustee.
    Dealing = 1,
    /// Which dealings the trustee saw, and which it complains of.
    Report,
    /// The shares that were complained of, in the clear.
    Answer,
}

impl Round {
    /// Every round, in order.
    pub const ALL: &[Self] = &[Self::Dealing, Self::Report, Self::Answer];
}

impl fmt::Display for Round {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["dealing", "report", "answer"][*self as usize - 1])
    }
}

pub(super) fn sign(
    ceremony: &Ceremony,
    identity: &Identity,
    round: Round,
    body: &[u8],
) -> Result<Vec<u8>, Error> {
    let sender = ceremony.number_of(identity)?.to_be_bytes();
    let mut bytes = Part::Message.write(&[&ceremony.fingerprint(), &[round as u8], &sender, body]);
    bytes.extend(identity.sign(&bytes));
    Ok(bytes)
}

/// The round, the sender and the body. What fails here could be anyone's doing, so it blames nobody.
pub(super) fn authenticate<'a>(
    ceremony: &Ceremony,
    bytes: &'a [u8],
) -> Result<(Round, u32, &'a [u8]), Error> {
    let fields = Part::Message.read(bytes, |rest| {
        let (fingerprint, &[code], sender) = (take::<32>(rest)?, take(rest)?, take_number(rest)?);
        let round = *Round::ALL.iter().find(|&&round| round as u8 == code)?;
        let (body, signature) = std::mem::take(rest).split_last_chunk()?;
        Some((fingerprint, round, sender, body, signature))
    });
    let (fingerprint, round, sender, body, signature) =
        fields.map_err(|error| Error::signature_rejected(error.to_string()))?;
    if *fingerprint != ceremony.fingerprint() {
        return Err(Error::signature_rejected(format!("the {round} is from another ceremony")));
    }
    let signed = &bytes[..bytes.len() - signature.len()];
    let trustee = ceremony.trustees().get((sender as usize).wrapping_sub(1));
    if !trustee.is_some_and(|trustee| trustee.has_signed(signed, signature)) {
        return Err(Error::signature_rejected(format!(
            "the {round} is not signed by trustee {sender}; ask that trustee for it again"
        )));
    }
    Ok((round, sender, body))
}
