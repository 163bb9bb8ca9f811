//! A request for several credentials, and the part of a request that each credential answers.

use std::sync::Arc;

use heirloom_claims::limits::{MAX_TEXT_BYTES, require_at_most};
use heirloom_core::text::quote;

use super::{MAX_CLAIMS, Request};
use crate::{Claim, Error, Path, Step};

pub(crate) const MAX_NAMES: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// Empty for the only credential.
    name: String,
    /// The hidden claims that `same` and `pseudonym` speak of, each once.
    linked: Vec<Path>,
    pub(super) whole: Arc<Request>,
}

impl Request {
    /// Asks for one of several credentials. Paths in the results begin with its `name`.
    ///
    /// `ask` adds what that one must reveal and meet. Where it says nothing of holder binding, the
    /// issuer, revocation, a capacity or a session transcript, this request decides.
    ///
    /// ```
    /// # use heirloom_credentials::Request;
    /// Request::untimed("a fresh nonce", "https://employer.example")
    ///     .with_credential("id", |id| id.with_vct(["urn:eudi:pid:1"]))
    ///     .with_credential("diploma", |diploma| diploma.reveal("degree"))
    ///     .require_same([["id", "family_name"], ["diploma", "surname"]])
    ///     .validate()?;
    /// # Ok::<(), heirloom_core::Error>(())
    /// ```
    #[must_use]
    pub fn with_credential(
        mut self,
        name: impl Into<String>,
        ask: impl FnOnce(Self) -> Self,
    ) -> Self {
        self.credentials.push((name.into(), ask(Self::untimed(&self.nonce, &self.audience))));
        self
    }

    /// Asks that these claims, which stay hidden, be equal. Each path begins with a credential's name.
    #[must_use]
    pub fn require_same(mut self, paths: impl IntoIterator<Item: Into<Path>>) -> Self {
        self.same.push(paths.into_iter().map(Into::into).collect());
        self
    }

    /// Lets each credential be bound to a key of its own. Two people can then answer together.
    #[must_use]
    pub fn with_separate_keys(self) -> Self {
        Self { separate_keys: true, ..self }
    }

    /// A request for each credential, in the order of their names, since JSON's objects have none.
    pub(crate) fn parts(&self) -> Vec<Self> {
        let whole = Arc::new(self.clone());
        let part = |name: &str, own: &Self| {
            let is_own = |path: &Path| {
                self.split(path).filter(|(own, _)| *own == name).map(|(_, rest)| rest)
            };
            let mut linked = Vec::from_iter(self.linked_paths().filter_map(is_own));
            linked.sort_unstable();
            linked.dedup();
            Self {
                nonce: self.nonce.clone(),
                audience: self.audience.clone(),
                time: self.time,
                holder_binding: own.holder_binding.or(self.holder_binding),
                session_transcript: own
                    .session_transcript
                    .clone()
                    .or(self.session_transcript.clone()),
                capacity: own.capacity.or(self.capacity),
                hide_issuer: own.hide_issuer.or(self.hide_issuer),
                not_revoked: own.not_revoked.or(self.not_revoked),
                issuers: own.issuers.clone().or(self.issuers.clone()),
                credentials: Vec::new(),
                part: Some(Part { name: name.to_owned(), linked, whole: whole.clone() }),
                ..own.clone()
            }
        };
        if self.credentials.is_empty() {
            return vec![part("", self)];
        }
        let mut parts = Vec::from_iter(self.credentials.iter().map(|(name, own)| part(name, own)));
        parts.sort_by(|left, right| left.name().cmp(right.name()));
        parts
    }

    pub(super) fn all(&self, holds: fn(&Self) -> bool) -> bool {
        if self.credentials.is_empty() { holds(self) } else { self.parts().iter().all(holds) }
    }

    /// That of the credential which this part is for.
    pub(crate) fn name(&self) -> &str {
        self.part.as_ref().map_or("", |part| &part.name)
    }

    pub(crate) fn linked(&self) -> &[Path] {
        self.part.as_ref().map_or(&[], |part| &part.linked)
    }

    /// Whether this part's credential has the claim that a pseudonym comes from.
    pub(crate) fn gives_pseudonym(&self) -> bool {
        let whole = self.part.as_ref().map(|part| &part.whole);
        whole
            .and_then(|whole| whole.split(whole.pseudonym.as_ref()?.from.as_ref()?))
            .is_some_and(|own| own.0 == self.name())
    }

    /// The position of a path's credential among `parts`, and of the claim among its linked ones.
    pub(crate) fn locate(&self, parts: &[Self], path: &Path) -> Option<[usize; 2]> {
        let (name, rest) = self.split(path)?;
        let part = parts.iter().position(|own| own.name() == name)?;
        Some([part, parts[part].linked().iter().position(|own| *own == rest)?])
    }

    pub(crate) fn naming(&self, error: Error) -> Error {
        if self.name().is_empty() { error } else { error.about(quote(self.name())) }
    }

    fn linked_paths(&self) -> impl Iterator<Item = &Path> {
        self.same.iter().flatten().chain(self.pseudonym.iter().flat_map(|own| &own.from))
    }

    fn split<'p>(&self, path: &'p Path) -> Option<(&'p str, Path)> {
        match path.steps() {
            _ if self.credentials.is_empty() => Some(("", path.clone())),
            [Step::Key(name), rest @ ..] => Some((name, rest.to_vec().into())),
            _ => None,
        }
    }

    pub(super) fn validate_several(&self) -> Result<(), Error> {
        let fault =
            |cause: &str| Err(Error::unreadable(format!("the request is malformed: {cause}")));
        require_at_most("the number of credentials", self.credentials.len(), MAX_NAMES)?;
        require_at_most(
            "the number of paths in `same`",
            self.same.iter().flatten().count(),
            MAX_CLAIMS,
        )?;
        let is_several =
            |own: &Self| !own.credentials.is_empty() || !own.same.is_empty() || own.separate_keys;
        if self.credentials.is_empty() {
            return if is_several(self) {
                fault("`same` and `separate_keys` need `credentials`")
            } else {
                Ok(())
            };
        }
        let asks = self.format.is_some() || self.doc_type.is_some() || self.vct.is_some();
        if asks || !self.reveal.is_empty() || !self.require.is_empty() {
            return fault(
                "`format`, `reveal`, `require`, `doc_type` and `vct` belong in one of its `credentials`",
            );
        }
        let has_name =
            |name: &str| self.credentials.iter().filter(|own| own.0 == name).count() == 1;
        for (name, own) in &self.credentials {
            require_at_most("the length of a credential's name", name.len(), MAX_TEXT_BYTES)?;
            if name.is_empty() || !has_name(name) {
                return fault("each of its `credentials` needs a name of its own");
            }
            if is_several(own) || own.pseudonym.is_some() || own.time.is_some() {
                return fault(
                    "`time`, `pseudonym`, `same` and `separate_keys` belong beside `credentials`",
                );
            }
        }
        if let Some(path) =
            self.linked_paths().find(|path| !self.split(path).is_some_and(|own| has_name(own.0)))
        {
            return fault(&format!(
                "{path} does not begin with the name of one of its `credentials`"
            ));
        }
        if self.same.iter().any(|group| {
            group.len() < 2 || group.iter().any(|path| path.steps().contains(&Step::Any))
        }) {
            return fault("a group in `same` has two paths or more, without null");
        }
        Ok(())
    }
}

/// `claim` as it is reported for the credential with this name.
pub(crate) fn under(name: &str, claim: &Claim) -> Claim {
    let first = (!name.is_empty()).then(|| Step::Key(name.to_owned()));
    let steps = Vec::from_iter(first.into_iter().chain(claim.path().steps().iter().cloned()));
    Claim::new(steps.into(), claim.value().clone())
}
