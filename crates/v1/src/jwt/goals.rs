//! What a request asks of a payload, place by place.

use heirloom_claims::json::{Container, Edge, Place, Plan};
use heirloom_claims::limits::{MAX_DEPTH, require_at_most};
use heirloom_claims::{Kind, Predicate, Step, Value};
use heirloom_core::Error;

use super::{DIGEST_ALGORITHM, DIGESTS, STAND_IN};
use crate::Format;
use crate::request::{Query, Test};

/// What is proved of the value at a place, which occurs exactly once.
#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    /// It is this scalar.
    Equals(&'a Value),
    /// It is a container with this many entries, digests apart.
    Size(usize),
    /// It is an array, and among these elements of it is this scalar.
    Contains(Place, &'a Value),
    Hidden(Kind, &'a Predicate),
}

/// Where the digest of a disclosure must be written.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    /// At any byte with this place's tag. If the place is solitary, it never has company.
    Tagged(Place),
    /// At this place, which occurs once and is the only member of its object.
    At(Place),
}

pub(super) struct Goals<'a> {
    pub(super) plan: Plan,
    pub(super) goals: Vec<(Place, Goal<'a>)>,
    pub(super) expiry: Place,
    pub(super) not_before: Place,
    /// For an SD-JWT.
    pub(super) digest_algorithm: Option<Place>,
    /// With holder binding: the JWK's curve, then its coordinates.
    pub(super) holder_key: Option<(Place, Vec<Place>)>,
    /// The places that a disclosure can be for.
    pub(super) anchors: Vec<(Place, Anchor)>,
    /// The most disclosures that the goals can need.
    pub(super) slots: usize,
}

impl<'a> Goals<'a> {
    /// `coordinates` names the members of the holder's JWK, if holder binding is asked for.
    pub(super) fn new(
        format: Format,
        queries: &[Query<'a>],
        coordinates: Option<&[&str]>,
    ) -> Result<Self, Error> {
        let mut plan = Plan::default();
        plan[Place::ROOT].sized = Some(Container::Object);
        let mut located = |keys: &[&str]| {
            let place =
                keys.iter().fold(Place::ROOT, |at, &key| plan.child(at, Edge::Key(key.into())));
            plan[place].located = true;
            place
        };
        let mut goals = Self {
            expiry: located(&["exp"]),
            not_before: located(&["nbf"]),
            digest_algorithm: format.has_disclosures().then(|| located(&[DIGEST_ALGORITHM])),
            holder_key: coordinates.map(|names| {
                let mut member = |name| located(&["cnf", "jwk", name]);
                (member("crv"), names.iter().copied().map(member).collect())
            }),
            plan,
            goals: Vec::new(),
            anchors: Vec::new(),
            slots: 0,
        };
        for query in queries {
            goals.add(query).map_err(|error| error.about(query.path))?;
        }
        Ok(goals)
    }

    /// The `_sd` member of an object whose members can be disclosed.
    pub(super) fn digests_of(&self, object: Place) -> Option<Place> {
        self.digest_algorithm.and(self.plan.find(object, &Edge::Key(DIGESTS.into())))
    }

    fn is_selective(&self) -> bool {
        self.digest_algorithm.is_some()
    }

    fn add(&mut self, query: &Query<'a>) -> Result<(), Error> {
        let place = query.path.steps().iter().try_fold(Place::ROOT, |parent, step| match step {
            Step::Key(key) => self.claim(parent, Edge::Key(key.clone())),
            Step::Index(index) => self.claim(parent, Edge::Index(*index)),
            _ => Err(Error::unsupported("version 1 has no such step")),
        })?;
        match query.test {
            Test::Equals(value) => return self.equals(place, value),
            Test::Hidden(kind, predicate) => {
                self.plan[place].located = true;
                self.goals.push((place, Goal::Hidden(kind, predicate)));
            }
            Test::Contains(value) => {
                // Each such test can need a disclosure of its own.
                self.slots += usize::from(self.is_selective());
                let elements = self.claim(place, Edge::Every)?;
                self.plan[elements].tagged = true;
                self.goals.push((place, Goal::Contains(elements, value)));
            }
        }
        Ok(())
    }

    /// A container is proved entry by entry, so neither its spelling nor its digests are revealed.
    fn equals(&mut self, place: Place, value: &'a Value) -> Result<(), Error> {
        let (container, entries): (_, Vec<_>) = match value {
            Value::Object(members) => (
                Container::Object,
                members.iter().map(|(key, value)| (Edge::Key(key.clone()), value)).collect(),
            ),
            Value::Array(elements) => {
                (Container::Array, (0..=u16::MAX).map(Edge::Index).zip(elements).collect())
            }
            _ => {
                self.plan[place].located = true;
                self.goals.push((place, Goal::Equals(value)));
                return Ok(());
            }
        };
        if self.plan[place].sized.replace(container).is_some_and(|other| other != container) {
            return Err(Error::damaged_presentation("it reveals two values for one claim"));
        }
        if self.is_selective() && container == Container::Object {
            self.plan.child(place, Edge::Key(DIGESTS.into()));
        }
        self.goals.push((place, Goal::Size(entries.len())));
        entries.into_iter().try_for_each(|(edge, value)| {
            let entry = self.claim(place, edge)?;
            self.equals(entry, value)
        })
    }

    /// The place of a claim, which in an SD-JWT a disclosure may hold.
    fn claim(&mut self, parent: Place, edge: Edge) -> Result<Place, Error> {
        // An SD-JWT without its disclosures is a plain JWT, so this holds for both.
        if matches!(&edge, Edge::Key(key) if key == DIGESTS || key == STAND_IN) {
            return Err(Error::unsupported(
                "`_sd` and `...` hold the digests of an SD-JWT's disclosures, and are not claims",
            ));
        }
        let place = self.plan.child(parent, edge.clone());
        if self.is_selective() && !std::mem::replace(&mut self.plan[place].detachable, true) {
            self.slots += usize::from(edge != Edge::Every);
            let anchor = self.anchor(parent, place, &edge);
            self.anchors.push((place, anchor));
        }
        require_at_most("the depth of a claim", self.plan[place].depth, MAX_DEPTH)?;
        require_at_most("the number of places looked for", self.plan.iter().len(), Place::MOST)?;
        Ok(place)
    }

    fn anchor(&mut self, parent: Place, place: Place, edge: &Edge) -> Anchor {
        let (holder, last) = match edge {
            Edge::Key(_) => (self.plan.child(parent, Edge::Key(DIGESTS.into())), Edge::Every),
            Edge::Index(index) => {
                (self.plan.child(parent, Edge::StandIn(*index)), Edge::Key(STAND_IN.into()))
            }
            _ => (place, Edge::Key(STAND_IN.into())),
        };
        let digest = self.plan.child(holder, last);
        let wanted = &mut self.plan[digest];
        (wanted.located, wanted.tagged) = (wanted.counted, !wanted.counted);
        wanted.solitary = *edge == Edge::Every;
        if wanted.tagged {
            return Anchor::Tagged(digest);
        }
        self.plan[holder].sized = Some(Container::Object);
        Anchor::At(digest)
    }
}

/// The members of a JWK that hold a key of this kind.
pub(super) fn coordinates(kind: heirloom_engine::Curve) -> &'static [&'static str] {
    match kind {
        heirloom_engine::Curve::P256 => &["x", "y"],
        heirloom_engine::Curve::Ed25519 => &["x"],
    }
}
