//! Checking presentations.

use heirloom_core::PublicKey;
use heirloom_engine::body_fault;

use crate::header::Header;
use crate::presentation::least_variables;
use crate::statement::Statement;
use crate::trust::Vouched;
use crate::{CheckOptions, Claim, Error, Format, Path, Presentation, Request, Time, Value};

const YEAR_9999: u64 = 253_370_764_800;

/// The claims that a valid presentation revealed, in the request's order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claims {
    format: Format,
    claims: Vec<Claim>,
}

impl Claims {
    /// The format that the credential was read in. The holder chose it, unless the request
    /// [named one](Request::with_format).
    pub fn format(&self) -> Format {
        self.format
    }

    /// The value at a path that the request revealed.
    pub fn get(&self, path: impl Into<Path>) -> Option<&Value> {
        let path = path.into();
        self.iter().find(|claim| *claim.path() == path).map(Claim::value)
    }

    /// Every claim.
    pub fn iter(&self) -> std::slice::Iter<'_, Claim> {
        self.claims.iter()
    }
}

impl<'c> IntoIterator for &'c Claims {
    type Item = &'c Claim;
    type IntoIter = std::slice::Iter<'c, Claim>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// Checks that the maker of `presentation` held a credential from `issuer` that meets `request`.
///
/// # Errors
///
/// A [rejection](Error::is_rejection) if the presentation is damaged, or is for another issuer or
/// request; if its time is more than ten minutes from the clock; or if the restrictions in the
/// issuer's key file rule it out. Another kind of error if the request is
/// [invalid](Request::validate), or the presentation over the
/// [maximum capacity](CheckOptions::max_capacity).
pub fn check(
    issuer: &PublicKey,
    request: &Request,
    presentation: &Presentation,
) -> Result<Claims, Error> {
    check_with(issuer, request, presentation, &CheckOptions::new())
}

/// [`check`] with options.
///
/// # Errors
///
/// As for `check`.
pub fn check_with(
    issuer: &PublicKey,
    request: &Request,
    presentation: &Presentation,
    options: &CheckOptions,
) -> Result<Claims, Error> {
    request.validate()?;
    presentation.issuer_among(std::slice::from_ref(issuer))?;
    verify(issuer, request, presentation, options)?;
    let claims = presentation.unverified_claims().iter().take(request.revealed().len());
    Ok(Claims { format: presentation.format(), claims: claims.cloned().collect() })
}

fn verify(
    issuer: &PublicKey,
    request: &Request,
    presentation: &Presentation,
    options: &CheckOptions,
) -> Result<(), Error> {
    #[cfg(feature = "v1")]
    if let Some(verdict) = crate::archive::check(issuer, request, presentation, options) {
        return verdict;
    }
    // With a valid request, whatever else goes wrong comes from the presentation.
    let reject = |cause: Error| Error::proof_rejected(cause.to_string());
    let (header, body) = Header::read(&presentation.bytes)?;
    options.clock.require_near(request.time().unwrap_or(header.time), request)?;
    let statement = Statement::new(issuer, request, header).map_err(reject)?;
    require_vouches(issuer, request, &statement.header)?;
    options.require_within(statement.hashed_bytes, request)?;
    let curve = statement.header.curve();
    if let Some(fault) = body_fault(body, curve, least_variables(statement.hashed_bytes)) {
        return Err(Error::damaged_presentation(fault));
    }
    let equation =
        statement.system().map_err(reject)?.equation(&statement, body, statement.transcript());
    if equation.is_ok_and(|equation| equation.holds()) {
        return Ok(());
    }
    Err(Error::proof_rejected(
        "the presentation does not hold: it is damaged, or was made for another request, which \
         differs in a member that no presentation shows, such as `nonce` or `audience`",
    ))
}

/// The key's file must allow all that the header leaves open.
fn require_vouches(issuer: &PublicKey, request: &Request, header: &Header) -> Result<(), Error> {
    let Header { format, algorithm, time, ref claims, .. } = *header;
    let shown =
        Vouched { format, algorithm, salt_length: header.salt_length(), claims, times: &[time] };
    shown.by(issuer, request)?;

    let salt_length =
        header.salt_length().or(algorithm.is_pss().then_some(header.least_salt.into()));
    let period = match header.signed_from {
        None if format.has_signing_time() => [Time::from_unix(0)?, Time::from_unix(YEAR_9999)?],
        stated => [stated.unwrap_or(time), time],
    };
    let hidden = Vouched { salt_length, times: &[period[0], time, period[1]], ..shown };
    hidden.by(issuer, request).map(drop).map_err(|cause| {
        cause.noting(
            "the presentation does not prove that its credential keeps to that; the holder must \
             present with the same certificate of the issuer, not another or its bare key",
        )
    })
}

impl Presentation {
    /// The number of constraints in the circuit that [`check`] builds.
    #[doc(hidden)]
    pub fn constraints(&self, issuer: &PublicKey, request: &Request) -> Result<usize, Error> {
        Ok(Statement::new(issuer, request, Header::read(&self.bytes)?.0)?.system()?.report().rows())
    }
}
