//! The holder's side of the circuit: its checks in the clear, so that failures have plain messages,
//! and the least size class that fits.

use heirloom_claims::{Stated, Witness};
use heirloom_core::{Algorithm, PublicKey};

use crate::choices::{Choices, Taken};
use crate::circuit::CHOSEN;
use crate::class::Class;
use crate::formats::Document;
use crate::header::Header;
use crate::holder::{self, Holder, KeyType};
use crate::statement::Statement;
use crate::trust::{self, Vouched};
use crate::{CheckOptions, Claim, Error, ErrorKind, Request, Time};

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
    let conditions = request.all_conditions();
    let choices = Choices::new(document, claims.len(), &conditions)?;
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
    let header = Header {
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

    let fit = |taken: Taken, least: usize| {
        let mut outcome = Err(Error::bug("there is no size class"));
        for &class in classes.iter().filter(|class| class.0 >= least) {
            // What is over a limit here is further over it in a larger class.
            let statement = Statement::new(key, request, Header { class, ..header.clone() })?;
            let fits =
                class.require("what the issuer signed", document.signed_bytes().len() <= class.0);
            let witness = fits.and_then(|()| document.witness(&statement.shape.layout, &taken));
            outcome = witness.map(|witness| (statement, witness));
            if !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::OverLimit) {
                break;
            }
        }
        outcome.map(|(statement, witness)| (statement, witness, taken))
    };
    let mut answers = choices.answers().map(|taken| fit(taken, 0));
    let first = answers.next().ok_or_else(|| Error::bug("there is no answer"))?;
    let (mut statement, mut witness, taken) =
        first.or_else(|error| answers.find(Result::is_ok).unwrap_or(Err(error)))?;
    // Hiding what holds is not worth a class that verifiers refuse.
    let is_usual =
        |own: &Statement| CheckOptions::new().require_within(own.hashed_bytes, request).is_ok();
    let least = statement.header.class.0;
    let can_grow = classes.iter().any(|class| class.0 > least);
    let probes = choices.probes().filter(|probe| can_grow && *probe != taken);
    let probed = probes.flat_map(|probe| fit(probe, least));
    let hiding = probed.filter(|own| is_usual(&own.0)).map(|own| own.0.header.class.0).max();
    if let Some(class) = hiding.filter(|&class| class > least) {
        (statement, witness, _) = fit(taken.clone(), class)?;
    }
    for read in statement.shape.alternatives.iter().cloned().flatten() {
        witness.number(CHOSEN, taken[read].is_some().into());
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
