//! Checking presentations.

use std::sync::Arc;

use heirloom_core::{Error, PublicKey};

use super::{CheckOptions, Presentation, system_for, trust};
use crate::{Claim, Format, Path, Request, Statement, System, Value};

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
    presentation.with_system(issuer, request, options, |system, statement| {
        let verify =
            |statement| system.verify(statement, &presentation.body, &presentation.header());
        let unnamed = statement.with_format_unnamed();
        verify(statement).or_else(|cause| unnamed.as_ref().map_or(Err(cause), verify))
    })??;
    let claims = presentation.unverified_claims().iter().take(request.revealed().len());
    Ok(Claims { format: presentation.format(), claims: claims.cloned().collect() })
}

impl Presentation {
    /// The number of constraints in the circuit that [`check`] builds.
    ///
    /// # Errors
    ///
    /// As for [`check`], except that the proof is not looked at.
    #[doc(hidden)]
    pub fn constraints(&self, issuer: &PublicKey, request: &Request) -> Result<usize, Error> {
        self.with_system(issuer, request, &CheckOptions::new(), |system, _| {
            system.cost().total().rows
        })
    }

    fn with_system<T>(
        &self,
        key: &PublicKey,
        request: &Request,
        options: &CheckOptions,
        work: impl FnOnce(Arc<System>, &Statement<'_>) -> T,
    ) -> Result<T, Error> {
        request.validate()?;
        self.issuer_among(std::slice::from_ref(key))?;
        // With a valid request, whatever else goes wrong comes from the presentation.
        let reject = |cause: Error| Error::proof_rejected(cause.to_string());
        key.require_suits(self.algorithm()).map_err(reject)?;
        let issuer = self.scheme.issuer(key).map_err(reject)?;
        let (whose, time) = match (request.time(), self.summary.time()) {
            (Some(time), _) => ("request", time),
            (None, Some(time)) => ("presentation", time),
            (None, None) => {
                return Err(Error::proof_rejected("the presentation is damaged: it has no time"));
            }
        };
        options.clock.require_near(time, whose)?;
        let mut answered = request.clone().with_time(time);
        if trust::shows_issuer(&self.summary, request) {
            answered = answered.showing_issuer();
        }
        let statement = Statement::new(&issuer, &answered, &self.summary).map_err(reject)?;
        trust::require_vouches(key, self.scheme, request, &self.summary, &[time])?;
        statement.require_within(options.max_capacity)?;
        Ok(work(system_for(&statement).map_err(reject)?, &statement))
    }
}
