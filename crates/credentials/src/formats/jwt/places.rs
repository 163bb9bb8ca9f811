//! What a layout asks of a token, place by place.

use heirloom_claims::json::{Container, Edge, Place, Plan};
use heirloom_claims::limits::{MAX_DEPTH, require_at_most};
use heirloom_claims::{Among, Form, Read, Room};

use super::{DIGEST_ALGORITHM, DIGESTS, STAND_IN, has_disclosures, jwk_form};
use crate::formats::Layout;
use crate::{Error, Format, Step, Value};

/// Up to this index, an SD-JWT's earlier elements may be disclosures. Each takes a slot.
const MAX_DISCLOSED_INDEX: u16 = 16;

/// What is proved of the value at a place, which occurs exactly once.
#[derive(Clone, Copy)]
pub(super) enum Check<'a> {
    /// It is the scalar of this read, or with a place for its elements, one of those is.
    Scalar { read: usize, room: Room, elements: Option<Place> },
    /// It is this value, which is no container.
    Equals(&'a Value),
    /// It is a container with this many entries, digests apart.
    Size(usize),
    /// It is there.
    Occurs,
}

/// Where the digest of a disclosure must be written.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    /// At any byte with this place's tag. If the place is solitary, it never has company.
    Tagged(Place),
    /// At this place, which occurs once and is the only member of its object.
    At(Place),
}

pub(super) struct Places<'a> {
    pub(super) plan: Plan,
    pub(super) checks: Vec<(Place, Check<'a>)>,
    /// In the header: `crit`, and the `typ` of an SD-JWT that has one.
    pub(super) critical: Place,
    pub(super) media_type: Option<Place>,
    pub(super) expiry: Place,
    pub(super) not_before: Place,
    /// For an SD-JWT.
    pub(super) digest_algorithm: Option<Place>,
    /// With holder binding: the JWK's curve, then its coordinates.
    pub(super) holder_key: Option<(Place, Vec<Place>)>,
    /// The places that a disclosure can be for.
    pub(super) anchors: Vec<(Place, Anchor)>,
    /// The members `...` that must not occur, since RFC 9901 does not count a withheld element.
    pub(super) stand_ins: Vec<Place>,
    /// The steps of paths that can each need a disclosure.
    pub(super) hidden_steps: usize,
    /// The entries of revealed containers that can each need one.
    pub(super) revealed_entries: Vec<(Edge, &'a Value)>,
}

impl<'a> Places<'a> {
    pub(super) fn new(layout: &'a Layout) -> Result<Self, Error> {
        let mut plan = Plan::default();
        (plan[Place::ROOT].sized, plan[Place::ROOT].located) = (Some(Container::Object), true);
        let header = plan.header();
        let critical = plan.child(header, Edge::Key("crit".into()));
        let mut located = |from, keys: &[&str]| {
            let place = keys.iter().fold(from, |at, &key| plan.child(at, Edge::Key(key.into())));
            plan[place].located = true;
            place
        };
        let mut places = Self {
            critical,
            media_type: (layout.format == Format::SdJwt).then(|| located(header, &["typ"])),
            expiry: located(Place::ROOT, &["exp"]),
            not_before: located(Place::ROOT, &["nbf"]),
            digest_algorithm: has_disclosures(layout.format)
                .then(|| located(Place::ROOT, &[DIGEST_ALGORITHM])),
            holder_key: layout.holder.map(|curve| {
                let mut member = |name| located(Place::ROOT, &["cnf", "jwk", name]);
                (member("crv"), jwk_form(curve).1.iter().copied().map(member).collect())
            }),
            plan,
            checks: Vec::new(),
            anchors: Vec::new(),
            stand_ins: Vec::new(),
            hidden_steps: 0,
            revealed_entries: Vec::new(),
        };
        for (position, read) in layout.reads.iter().enumerate() {
            places.add(position, read).map_err(|error| error.about(&read.path))?;
        }
        // Only now, since an anchor at such a place tells by this that it is tagged.
        places.stand_ins.iter().for_each(|&place| places.plan[place].counted = true);
        require_at_most("the number of places looked for", places.plan.iter().len(), Place::MOST)?;
        Ok(places)
    }

    /// The `_sd` member of an object whose members can be disclosed.
    pub(super) fn digests_of(&self, object: Place) -> Option<Place> {
        self.digest_algorithm.and(self.plan.find(object, &Edge::Key(DIGESTS.into())))
    }

    fn is_selective(&self) -> bool {
        self.digest_algorithm.is_some()
    }

    fn add(&mut self, position: usize, read: &'a Read) -> Result<(), Error> {
        let place = read.path.steps().iter().try_fold(Place::ROOT, |parent, step| match step {
            Step::Key(key) => self.claim(parent, Edge::Key(key.clone()), None),
            &Step::Index(index) => {
                self.count_up_to(parent, index)?;
                self.claim(parent, Edge::Index(index), None)
            }
            _ => Err(Error::unsupported("a token's paths have only keys and indices")),
        })?;
        let (room, elements) = match read.form {
            Form::Exact(ref value) => return self.equals(place, value),
            Form::Scalar(Among::Elements, room) => {
                // Each such read can need a disclosure of its own.
                self.hidden_steps += usize::from(self.is_selective());
                let elements = self.claim(place, Edge::Every, None)?;
                self.plan[elements].tagged = true;
                (room, Some(elements))
            }
            Form::Scalar(_, room) => {
                self.plan[place].located = true;
                (room, None)
            }
        };
        self.checks.push((place, Check::Scalar { read: position, room, elements }));
        Ok(())
    }

    /// Makes `index` count as in the processed payload: no earlier element is withheld. That holds
    /// for a plain JWT too, which may be an SD-JWT without its disclosures.
    fn count_up_to(&mut self, array: Place, index: u16) -> Result<(), Error> {
        let mut elements = Vec::new();
        if self.is_selective() && index <= MAX_DISCLOSED_INDEX {
            for earlier in 0..index {
                let element = self.claim(array, Edge::Index(earlier), None)?;
                self.checks.push((element, Check::Occurs));
                elements.push(element);
            }
        } else if index > 0 {
            elements.push(self.plan.child(array, Edge::Every));
        }
        let stand_in = |element| self.plan.child(element, Edge::Key(STAND_IN.into()));
        self.stand_ins.extend(elements.into_iter().map(stand_in));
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
                self.checks.push((place, Check::Equals(value)));
                return Ok(());
            }
        };
        if self.plan[place].sized.replace(container).is_some_and(|other| other != container) {
            return Err(Error::damaged_presentation("it reveals two values for one claim"));
        }
        if self.is_selective() && container == Container::Object {
            self.plan.child(place, Edge::Key(DIGESTS.into()));
        }
        self.checks.push((place, Check::Size(entries.len())));
        entries.into_iter().try_for_each(|(edge, value)| {
            let entry = self.claim(place, edge, Some(value))?;
            self.equals(entry, value)
        })
    }

    /// The place of a claim, which in an SD-JWT a disclosure may hold.
    fn claim(
        &mut self,
        parent: Place,
        edge: Edge,
        revealed: Option<&'a Value>,
    ) -> Result<Place, Error> {
        // An SD-JWT without its disclosures is a plain JWT, so this holds for both.
        if matches!(&edge, Edge::Key(key) if key == DIGESTS || key == STAND_IN) {
            return Err(Error::unsupported(
                "`_sd` and `...` hold the digests of an SD-JWT's disclosures, and are not claims",
            ));
        }
        let place = self.plan.child(parent, edge.clone());
        if self.is_selective() && !std::mem::replace(&mut self.plan[place].detachable, true) {
            match revealed {
                Some(value) => self.revealed_entries.push((edge.clone(), value)),
                None => self.hidden_steps += usize::from(edge != Edge::Every),
            }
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
