//! What can go wrong for a caller, and what a dealer can do wrong.

use heirloom_sigma::fischlin;
use thiserror::Error;

use crate::protocol::Quorum;

/// Why an operation gave no result.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The numbers do not describe a committee.
    #[error(
        "the threshold must be from 1 to the number of parties, at most {}",
        Quorum::MAX_PARTIES
    )]
    Quorum,
    /// The scheme cannot commit to so many coefficients.
    #[error("this scheme takes a threshold of at most {0}")]
    ThresholdTooHigh(usize),
    /// The number is zero or above the number of parties.
    #[error("there is no party {0}")]
    NoSuchParty(u32),
    /// The bytes have the wrong length, or hold a value out of range.
    #[error("the bytes are not a {0} of this ceremony")]
    Malformed(&'static str),
    /// Answering would publish the dealer's secret.
    #[error("as many parties complain as can recover the secret, so the dealer must not answer")]
    TooManyComplaints,
    /// The dealers who are left might all be dishonest.
    #[error("only {qualified} dealers qualify, and {needed} must")]
    TooFewDealers {
        /// The threshold.
        needed: u32,
        /// How many qualify.
        qualified: usize,
        /// The others.
        disqualified: Vec<(u32, Fault)>,
    },
    /// This party's complaint was not among the broadcasts that it was given.
    #[error("dealer {0} qualifies, but gave this party no valid share")]
    MissingShare(u32),
    /// There are fewer valid shares or partial decryptions than the threshold.
    #[error("{valid} parties contributed validly, and {needed} must")]
    TooFew {
        /// The threshold.
        needed: u32,
        /// How many different parties gave a valid one.
        valid: usize,
        /// The positions of the invalid ones.
        wrong: Vec<usize>,
    },
    /// The share does not lie on the committed polynomial.
    #[error("the share of party {0} does not match the commitment")]
    WrongShare(u32),
    /// The dealer's proof could not be made.
    #[error(transparent)]
    Proof(#[from] fischlin::Error),
}

/// Why a dealer is disqualified.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// Nothing came.
    #[error("it did not deal")]
    NoDealing,
    /// The dealing is malformed, or its proof of knowledge or of the degree is false.
    #[error("its dealing is not valid")]
    BadDealing,
    /// It broadcast different commitments.
    #[error("it dealt twice")]
    TwoDealings,
    /// At least `threshold` parties complain, so at least one honest one does.
    #[error("too many parties complain of it")]
    TooManyComplaints,
    /// It published a share that does not match its commitment.
    #[error("its answer to party {0} is wrong")]
    WrongAnswer(u32),
    /// It published no share for a party that complains.
    #[error("it did not answer the complaint of party {0}")]
    Unanswered(u32),
}
