//! The holder's side of the circuit: its checks in the clear, so that failures have plain messages,
//! and the least size class that fits.

use std::sync::Arc;

use heirloom_claims::{Room, Stated, Witness};
use heirloom_core::PublicKey;

use crate::choices::{Choices, Taken};
use crate::circuit::CHOSEN;
use crate::class::Class;
use crate::formats::Document;
use crate::header::Header;
use crate::holder::key::HOLDER_KEY;
use crate::holder::{self, Holder, KeyType};
use crate::issuer::{Issued, IssuerSecrets};
use crate::statement::Statement;
use crate::trust::{self, Vouched};
use crate::{CheckOptions, Claim, Error, ErrorKind, Format, Path, Request, Time, Trust, Value};

/// A statement, and why it is true of one credential.
#[derive(Clone)]
pub(crate) struct Opening {
    pub(crate) statement: Statement,
    pub(crate) witness: Witness,
    pub(crate) issuer: IssuerSecrets,
    /// The fingerprint of the trusted key or root.
    pub(crate) anchor: [u8; 32],
    pub(crate) holder_key: Option<PublicKey>,
    /// The value of each of the request's linked claims.
    pub(crate) linked: Vec<Value>,
}

/// Answers a valid `request` for one credential at `time`, in the first of `classes` that fits.
/// `offered` are the keys that the holder has, as far as they are known.
pub(crate) fn open(
    document: &dyn Document,
    (issued, trust): (&Issued, &Trust),
    request: &Request,
    time: Time,
    offered: &[PublicKey],
    classes: &[Class],
) -> Result<Opening, Error> {
    let dated = document.at(time);
    let document = dated.as_deref().unwrap_or(document);
    let (format, &Issued { ref key, algorithm, salt_length, .. }) = (document.format(), issued);
    if let Some(mismatch) = request.format_mismatch(format) {
        return Err(Error::request_not_met(mismatch));
    }
    document.require_usable(request)?;
    require_valid(document, time)?;
    let holder_key = request.holder_binding().then(|| bound_key(document, offered));
    let reveal = |path| document.value(&path).map(|value| Claim::new(path, value));
    let claims = trust::paths_to_reveal(key, format, request).into_iter().map(reveal);
    let claims = claims.collect::<Result<Vec<_>, Error>>()?;
    let conditions = request.all_conditions();
    let choices = Choices::new(document, claims.len(), &conditions)?;
    let linked = request
        .linked()
        .iter()
        .map(|path| linked_value(document, path))
        .collect::<Result<Vec<_>, _>>()?;
    let (holder, holder_key) = holder_key.transpose()?.unzip();

    // The header states these terms, so nothing hidden may choose them.
    let fixed_salt = format.fixed_salt(algorithm);
    let hidden_name = request.hides_issuer().then(|| reveal(format.issuer_claim()).ok()).flatten();
    let named = Vec::from_iter(claims.iter().cloned().chain(hidden_name));
    let shown =
        Vouched { format, algorithm, salt_length: fixed_salt, claims: &named, times: &[time] };
    let terms = shown.by(key, request)?;
    let times = Vec::from_iter([time].into_iter().chain(document.signed_at().ok()));
    Vouched { salt_length, times: &times, ..shown }.on(&terms, request).map_err(
        |error| match times.len() {
            1 => error,
            _ => error.noting("it must also have been valid when it signed"),
        },
    )?;
    let signed_from = terms.start().filter(|_| format.has_signing_time());
    let mut header = Header {
        algorithm,
        fingerprint: key.fingerprint(),
        format,
        class: Class::LADDER[0],
        digest: document.digest()?,
        variant: document.variant(),
        binding: request.binding(),
        holder,
        time,
        signed_from,
        least_salt: if format.hides_salt(algorithm) { terms.least_salt as u16 } else { 0 },
        claims,
        conditions: conditions.iter().map(Stated::from).collect(),
        name: request.name().to_owned(),
        chain: Vec::new(),
        hidden: None,
        status: None,
    };
    let vouching = Arc::new(issued.state(document, trust, request, &mut header)?);
    let (anchor, is_named) = issued.anchor(document, &vouching)?;

    let fit = |taken: Taken, least: usize| {
        let mut outcome = Err(Error::bug("there is no size class"));
        for &class in classes.iter().filter(|class| class.0 >= least) {
            // What is over a limit here is further over it in a larger class.
            let statement =
                Statement::vouched(vouching.clone(), request, Header { class, ..header.clone() })?;
            if statement.shape.layout.reads_signing_time && document.signed_at()? > time {
                return Err(Error::request_not_met(format!(
                    "the credential was signed after {time}"
                )));
            }
            let issuer_read = statement.shape.reads_issuer.then_some(is_named.then_some(0));
            let all = Vec::from_iter(
                taken.iter().copied().chain(linked.iter().map(|_| Some(0))).chain(issuer_read),
            );
            let fits =
                class.require("what the issuer signed", document.signed_bytes().len() <= class.0);
            outcome = fits.and_then(|()| {
                let mut witness = document.witness(&statement.shape.layout, &all)?;
                let issuer = issued.give(document, &statement, (anchor, &all), &mut witness)?;
                Ok((statement, (witness, issuer)))
            });
            if !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::OverLimit) {
                break;
            }
        }
        outcome.map(|(statement, secrets)| (statement, secrets, taken))
    };
    let mut answers = choices.answers().map(|taken| fit(taken, 0));
    let first = answers.next().ok_or_else(|| Error::bug("there is no answer"))?;
    let (mut statement, mut secrets, taken) =
        first.or_else(|error| answers.find(Result::is_ok).unwrap_or(Err(error)))?;
    // Hiding what holds is not worth a class that verifiers refuse.
    let is_usual =
        |own: &Statement| CheckOptions::new().require_within(own.hashed_bytes, request).is_ok();
    let least = statement.header.class.0;
    let can_grow = classes.iter().any(|class| class.0 > least);
    let probes = choices.probes().filter(|_| can_grow);
    let probed = probes.flat_map(|probe| fit(probe, least));
    let hiding = probed.filter(|own| is_usual(&own.0)).map(|own| own.0.header.class.0).max();
    if let Some(class) = hiding.filter(|&class| class > least) {
        (statement, secrets, _) = fit(taken.clone(), class)?;
    }
    let (mut witness, issuer) = secrets;
    for read in statement.shape.alternatives.iter().cloned().flatten() {
        witness.number(CHOSEN, taken[read].is_some().into());
    }
    holder_key.iter().for_each(|key| holder::key::give(&mut witness, HOLDER_KEY, key));
    Ok(Opening {
        statement,
        witness,
        issuer,
        anchor: issued.anchor_fingerprint(),
        holder_key,
        linked,
    })
}

/// The plain twin of a linked read, whose value must tell it from every other.
fn linked_value(document: &dyn Document, path: &Path) -> Result<Value, Error> {
    let mut candidates = document.candidates(path, Room::Text)?;
    match (candidates.pop().map(|own| own.value).transpose()?, candidates.len()) {
        (
            Some(
                value @ (Value::Boolean(_) | Value::Integer(_) | Value::Text(_) | Value::Bytes(_)),
            ),
            0,
        ) => Ok(value),
        _ => Err(Error::request_not_met(format!(
            "the claim {path} is not one boolean, integer or string"
        ))),
    }
}

fn bound_key(document: &dyn Document, offered: &[PublicKey]) -> Result<(Holder, PublicKey), Error> {
    let named =
        document.holder_key().map_err(|error| error.about("the credential's holder key"))?;
    let is_in_nonce = named.is_none();
    let key = named.or_else(|| offered.iter().find(|key| document.commits_to(key)).cloned());
    let key = key.ok_or_else(|| {
        if let format @ (Format::Passport | Format::Dkim) = document.format() {
            return Error::request_not_met(format!(
                "the format {format} has no holder's key, so the request must say \"holder_binding\": false"
            ));
        }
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
