//! Checking presentations.

use heirloom_core::PublicKey;
use heirloom_engine::body_fault;

use crate::holder::KeyType;
use crate::joint::{Joint, JointHeader};
use crate::presentation::least_variables;
use crate::request::under;
use crate::status::Kind;
use crate::{
    CheckOptions, Claim, Error, ErrorKind, Format, Path, Presentation, Provenance, Request, Trust,
    Value,
};

/// The claims that a valid presentation revealed, in the request's order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claims {
    credentials: Vec<Provenance>,
    claims: Vec<Claim>,
    pseudonym: Option<String>,
}

impl Claims {
    /// The format that the credential was read in. The holder chose it, unless the request
    /// [named one](Request::with_format). Of several, it is the first's.
    pub fn format(&self) -> Format {
        self.credentials[0].format
    }

    /// What was proved of each credential beside its claims, in the request's order.
    pub fn credentials(&self) -> &[Provenance] {
        &self.credentials
    }

    /// The holder's name for this audience and the request's scope, if it asked for one.
    pub fn pseudonym(&self) -> Option<&str> {
        self.pseudonym.as_deref()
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

/// [`check`] with options, under any [`Trust`].
///
/// # Errors
///
/// As for `check`. A [rejection](Error::is_rejection) too if there are lists, and the request does
/// not ask for them to be [heeded](Request::require_not_revoked).
pub fn check_with(
    trust: impl Into<Trust>,
    request: &Request,
    presentation: &Presentation,
    options: &CheckOptions,
) -> Result<Claims, Error> {
    let trust = trust.into();
    request.validate()?;
    trust.require_lists_for(request)?;
    // A passport has no entry of its own, but its signer is in its root's CRL.
    let has_only_crls = trust.lists.iter().all(|own| own.content.kind == Kind::Serial);
    let heeds = |own: &Request| {
        own.checks_revocation() || has_only_crls && own.format() == Some(Format::Passport)
    };
    let heeds_lists = options.shares_lists || request.parts().iter().any(heeds);
    if !trust.lists.is_empty() && !heeds_lists {
        return Err(Error::proof_rejected(
            "lists were given, but the request lacks not_revoked, so nothing is proved about them",
        ));
    }
    #[cfg(feature = "v1")]
    if let Some(verdict) = crate::archive::check(&trust, request, presentation, options) {
        let claims = presentation
            .unverified_claims()
            .iter()
            .take(request.revealed().len())
            .cloned()
            .collect();
        return verdict.map(|()| Claims {
            credentials: presentation.disclosure().credentials.clone(),
            claims,
            pseudonym: None,
        });
    }
    let joint = verify(&trust, request, presentation, options)?;
    let mut parts = Vec::from_iter(joint.parts.iter().zip(request.parts()));
    parts
        .sort_by_key(|(_, asked)| request.credentials.iter().position(|own| own.0 == asked.name()));
    let (mut credentials, mut claims) = (Vec::new(), Vec::new());
    for (own, asked) in parts {
        credentials.push({
            let key = own.vouching.key.as_ref().map(KeyType::of).or(own
                .header
                .hidden
                .as_ref()
                .map(|it| it.key));
            Provenance {
                root: own.vouching.root(),
                issuer_bits: key.map(KeyType::bits),
                ..(&own.header).into()
            }
        });
        claims.extend(
            own.header
                .claims
                .iter()
                .take(asked.revealed().len())
                .map(|claim| under(asked.name(), claim)),
        );
    }
    Ok(Claims { credentials, claims, pseudonym: presentation.disclosure().pseudonym.clone() })
}

fn verify(
    trust: &Trust,
    request: &Request,
    presentation: &Presentation,
    options: &CheckOptions,
) -> Result<Joint, Error> {
    // With a valid request, whatever else goes wrong comes from the presentation.
    let reject = |cause: Error| {
        if cause.kind() == ErrorKind::SignatureRejected {
            cause
        } else {
            Error::proof_rejected(cause.to_string())
        }
    };
    let (header, body) = JointHeader::read(&presentation.bytes)?;
    options.clock.require_near(request.time().unwrap_or(header.parts[0].time), request)?;
    let joint = Joint::new(trust, request, header).map_err(reject)?;
    for (own, asked) in joint.parts.iter().zip(request.parts()) {
        own.vouching.require_fresh(options.clock.now()?)?;
        options.require_within(own.hashed_bytes, &asked)?;
    }
    if let Some(fault) = body_fault(body, joint.shape.curve, least_variables(joint.hashed_bytes()))
    {
        return Err(Error::damaged_presentation(fault));
    }
    if joint
        .system()
        .map_err(reject)?
        .equation(&joint, body, joint.transcript())
        .is_ok_and(|equation| equation.holds())
    {
        return Ok(joint);
    }
    Err(Error::proof_rejected(
        "the presentation does not hold: it is damaged, or was made for another request, which \
         differs in a member that no presentation shows, such as `nonce` or `audience`",
    ))
}

impl Presentation {
    /// The number of constraints in the circuit that [`check`] builds.
    #[doc(hidden)]
    pub fn constraints(&self, trust: impl Into<Trust>, request: &Request) -> Result<usize, Error> {
        Ok(Joint::new(&trust.into(), request, JointHeader::read(&self.bytes)?.0)?
            .system()?
            .report()
            .rows())
    }
}
