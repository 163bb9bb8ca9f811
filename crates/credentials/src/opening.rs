//! The holder's side of the circuit: its checks in the clear, so that failures have plain messages,
//! and the least size class that fits.

use heirloom_claims::{Among, Form, Question, Stated, Witness};
use heirloom_core::{Algorithm, PublicKey};
use heirloom_engine::Curve;
use zeroize::Zeroizing;

use crate::class::Class;
use crate::formats::Document;
use crate::header::Header;
use crate::statement::Statement;
use crate::trust::{self, Vouched};
use crate::{Claim, Condition, Error, ErrorKind, Request, Time};

/// What the issuer's signature turned out to be.
#[derive(Clone, Copy)]
pub(crate) struct Issued<'a> {
    pub(crate) key: &'a PublicKey,
    pub(crate) algorithm: Algorithm,
    pub(crate) salt_length: Option<usize>,
}

/// A statement, and why it is true of one credential.
pub(crate) struct Opening {
    pub(crate) statement: Statement,
    pub(crate) witness: Witness,
    pub(crate) holder_key: Option<Zeroizing<Vec<u8>>>,
}

/// Answers a valid `request` at `time`, in the first of `classes` that fits.
pub(crate) fn open(
    document: &dyn Document,
    issued: Issued<'_>,
    request: &Request,
    time: Time,
    classes: &[Class],
) -> Result<Opening, Error> {
    let (format, Issued { key, algorithm, salt_length }) = (document.format(), issued);
    if let Some(mismatch) = request.format_mismatch(format) {
        return Err(Error::request_not_met(mismatch));
    }
    document.require_usable(request)?;
    require_valid(document, time)?;
    let holder_key = request.holder_binding().then(|| document.holder_key(Curve::of(algorithm)));
    let reveal = |path| document.value(&path).map(|value| Claim::new(path, value));
    let claims = trust::paths_to_reveal(key, request).into_iter().map(reveal);
    let claims = claims.collect::<Result<Vec<_>, Error>>()?;
    let mut choices = vec![0; claims.len()];
    for condition in request.conditions() {
        choices.push(choose(document, condition)?);
    }
    let holder_key = holder_key.transpose()?;

    // The header states these terms, so nothing hidden may choose them.
    let fixed_salt = format.fixed_salt(algorithm);
    let shown =
        Vouched { format, algorithm, salt_length: fixed_salt, claims: &claims, times: &[time] };
    let terms = shown.by(key, request)?;
    let times = Vec::from_iter([time].into_iter().chain(document.signed_at().ok()));
    Vouched { salt_length, times: &times, ..shown }.on(&terms, request)?;
    let signed_from = terms.start().filter(|_| format.has_signing_time());
    if signed_from.is_some() && document.signed_at()? > time {
        return Err(Error::request_not_met(format!("the credential was signed after {time}")));
    }
    let mut header = Header {
        algorithm,
        fingerprint: key.fingerprint(),
        format,
        class: Class::LADDER[0],
        digest: document.digest()?,
        binding: request.binding(),
        time,
        signed_from,
        least_salt: if format.hides_salt(algorithm) { terms.least_salt as u16 } else { 0 },
        claims,
        conditions: request.conditions().iter().map(Stated::from).collect(),
    };

    let mut outcome = Err(Error::bug("there is no size class"));
    for &class in classes {
        header.class = class;
        // What is over a limit here is further over it in a larger class.
        let statement = Statement::new(key, request, header.clone())?;
        let fits =
            class.require("what the issuer signed", document.signed_bytes().len() <= class.0);
        let witness = fits.and_then(|()| document.witness(&statement.shape.layout, &choices));
        outcome = witness.map(|witness| (statement, witness));
        if !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::OverLimit) {
            break;
        }
    }
    outcome.map(|(statement, witness)| Opening { statement, witness, holder_key })
}

fn require_valid(document: &dyn Document, time: Time) -> Result<(), Error> {
    let ([first, last], now) = (document.period()?, document.format().time_number(time).into());
    if last < now {
        return Err(Error::request_not_met(format!("the credential has expired by {time}")));
    }
    if now < first {
        return Err(Error::request_not_met(format!("the credential is not yet valid at {time}")));
    }
    Ok(())
}

/// The position of the first candidate that meets `condition`.
fn choose(document: &dyn Document, condition: &Condition) -> Result<usize, Error> {
    let ignores_case = document.format().ignores_case(condition);
    let Form::Scalar(among, _) = Question::requiring(condition, ignores_case)?.read.form else {
        return Err(Error::bug("a condition reads no scalar"));
    };
    let candidates = document.candidates(condition.path(), among)?;
    let candidates = candidates.ok_or_else(|| condition.failure(": the claim is not an array"))?;
    if among == Among::Only && candidates.len() > 1 {
        return Err(condition.failure(": the claim has several values, and this test needs one"));
    }
    let check =
        |candidate: Result<_, _>| candidate.and_then(|value| condition.check(&value, ignores_case));
    let verdicts = Vec::from_iter(candidates.into_iter().map(check));
    verdicts.iter().position(Result::is_ok).ok_or_else(|| {
        let first = verdicts.into_iter().find_map(Result::err);
        first.unwrap_or_else(|| condition.failure(""))
    })
}
