//! The holder's side of the circuit: its checks in the clear, so that failures have plain messages,
//! and the least size class that fits.

use heirloom_claims::{Among, Form, Question, Read, Stated, Witness};
use heirloom_core::{Algorithm, PublicKey};

use crate::circuit::CHOSEN;
use crate::class::Class;
use crate::formats::Document;
use crate::header::Header;
use crate::holder::{self, Holder, KeyType};
use crate::statement::Statement;
use crate::trust::{self, Vouched};
use crate::{Claim, Condition, Error, ErrorKind, Request, Step, Time};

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
    pub(crate) holder_key: Option<PublicKey>,
}

/// Answers a valid `request` at `time`, in the first of `classes` that fits. `offered` is the key that
/// the holder has, if that is known.
pub(crate) fn open(
    document: &dyn Document,
    issued: Issued<'_>,
    request: &Request,
    time: Time,
    offered: Option<&PublicKey>,
    classes: &[Class],
) -> Result<Opening, Error> {
    let (format, Issued { key, algorithm, salt_length }) = (document.format(), issued);
    if let Some(mismatch) = request.format_mismatch(format) {
        return Err(Error::request_not_met(mismatch));
    }
    document.require_usable(request)?;
    require_valid(document, time)?;
    let holder_key = request.holder_binding().then(|| bound_key(document, offered));
    let reveal = |path| document.value(&path).map(|value| Claim::new(path, value));
    let claims = trust::paths_to_reveal(key, request).into_iter().map(reveal);
    let claims = claims.collect::<Result<Vec<_>, Error>>()?;
    let (mut choices, conditions) = (vec![Some(0); claims.len()], request.all_conditions());
    for condition in &conditions {
        choices.extend(choose_among(document, condition)?);
    }
    let (holder, holder_key) = holder_key.transpose()?.unzip();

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
        holder,
        time,
        signed_from,
        least_salt: if format.hides_salt(algorithm) { terms.least_salt as u16 } else { 0 },
        claims,
        conditions: conditions.iter().map(Stated::from).collect(),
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
    let (statement, mut witness) = outcome?;
    for read in statement.shape.alternatives.iter().cloned().flatten() {
        witness.number(CHOSEN, choices[read].is_some().into());
    }
    holder_key.iter().for_each(|key| holder::key::give(&mut witness, key));
    Ok(Opening { statement, witness, holder_key })
}

fn bound_key(
    document: &dyn Document,
    offered: Option<&PublicKey>,
) -> Result<(Holder, PublicKey), Error> {
    let named =
        document.holder_key().map_err(|error| error.about("the credential's holder key"))?;
    let is_in_nonce = named.is_none();
    let key = named.or_else(|| offered.filter(|key| document.commits_to(key)).cloned());
    let key = key.ok_or_else(|| {
        Error::request_not_met(
            "the request needs holder binding, but the credential has no holder key (cnf.jwk), \
             and no nonce that commits to the one given",
        )
    })?;
    Ok((Holder { key: KeyType::of(&key), is_passkey: false, is_in_nonce }, key))
}

fn require_valid(document: &dyn Document, time: Time) -> Result<(), Error> {
    let ([first, last], now) = (document.period()?, document.format().time_number(time));
    if last < now {
        return Err(Error::request_not_met(format!("the credential has expired by {time}")));
    }
    if now < first {
        return Err(Error::request_not_met(format!("the credential is not yet valid at {time}")));
    }
    Ok(())
}

/// A choice for each alternative of `condition`, of which only the first that holds is read.
fn choose_among(
    document: &dyn Document,
    condition: &Condition,
) -> Result<Vec<Option<usize>>, Error> {
    let alternatives = condition.alternatives();
    if let [only] = alternatives[..] {
        return Ok(vec![Some(choose(document, only)?)]);
    }
    let (mut choices, mut failure) = (vec![None; alternatives.len()], condition.failure(""));
    for (position, alternative) in alternatives.into_iter().enumerate() {
        match choose(document, alternative) {
            Ok(choice) => {
                choices[position] = Some(choice);
                return Ok(choices);
            }
            // It may be true, and only beyond proof.
            Err(error) if !error.is_rejection() => failure = error,
            Err(_) => {}
        }
    }
    Err(failure)
}

/// The position of the first candidate that meets `asked`.
fn choose(document: &dyn Document, asked: &Condition) -> Result<usize, Error> {
    let condition = document.format().adapt(asked);
    let Read { path, form: Form::Scalar(among, room), .. } = Question::requiring(&condition)?.read
    else {
        return Err(Error::bug("a condition reads no scalar"));
    };
    let candidates = document.candidates(&path, room)?;
    let has_choice = path.steps().contains(&Step::Any);
    if among == Among::Only && !has_choice && candidates.len() > 1 {
        return Err(asked.failure(": the claim has several values, and this test needs one"));
    }
    let check =
        |candidate: Result<_, _>| candidate.and_then(|value| condition.check(&value, asked));
    let verdicts = Vec::from_iter(candidates.into_iter().map(check));
    verdicts.iter().position(Result::is_ok).ok_or_else(|| {
        let first = verdicts.into_iter().find_map(Result::err);
        first.unwrap_or_else(|| asked.failure(": the claim is not an array with such an element"))
    })
}
