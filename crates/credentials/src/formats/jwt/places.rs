//! What a layout asks of a token, place by place.

use std::collections::BTreeMap;

use heirloom_claims::json::{Container, Edge, Place, Plan};
use heirloom_claims::limits::{MAX_DEPTH, require_at_most};
use heirloom_claims::{Form, Read, Room};

use super::holder::KeyPlaces;
use super::{DIGEST_ALGORITHM, DIGESTS, ENTRY, STAND_IN, STATUS};
use crate::class::Class;
use crate::formats::Layout;
use crate::{Error, Format, Step, Value};

/// Up to this index, an SD-JWT's earlier elements may be disclosures. Each takes a slot.
const MAX_DISCLOSED_INDEX: u16 = 16;
/// Claims that are seldom in disclosures can be from this size class on, and share *spare* slots: one
/// here, two in the next class, and one each above. So the least class pays nothing for them.
pub(super) const SPARE_CLASS: usize = 4096;

/// What is proved of the value at a place.
#[derive(Clone, Copy)]
pub(super) enum Check<'a> {
    /// It is the scalar of this read. If the place can occur often, one occurrence is. The reads
    /// past the layout's are the status reference, and are never idle.
    Scalar { read: usize, room: Room },
    /// It is this value, which is no container.
    Equals(&'a Value),
    /// It is a container with this many entries, digests apart.
    Size(usize),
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
    pub(super) holder_key: Option<KeyPlaces>,
    /// The places that a disclosure can be for.
    pub(super) anchors: Vec<(Place, Anchor)>,
    /// The arrays whose elements are counted, each with the place of its stand-ins' digests.
    pub(super) arrays: BTreeMap<Place, Place>,
    /// The steps of paths that can each need a disclosure.
    pub(super) hidden_steps: usize,
    /// The entries of revealed containers that can each need one.
    pub(super) revealed_entries: Vec<(Edge, &'a Value)>,
    class: Class,
    spare_steps: usize,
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
            digest_algorithm: layout
                .format
                .is_sd_jwt()
                .then(|| located(Place::ROOT, &[DIGEST_ALGORITHM])),
            holder_key: None,
            plan,
            checks: Vec::new(),
            anchors: Vec::new(),
            arrays: BTreeMap::new(),
            hidden_steps: 0,
            revealed_entries: Vec::new(),
            class: layout.class,
            spare_steps: 0,
        };
        for (position, read) in layout.reads.iter().enumerate() {
            places.add(position, read).map_err(|error| error.about(&read.path))?;
        }
        if layout.status.is_some() {
            places.add_status(layout.reads.len())?;
        }
        places.holder_key = layout
            .holder
            .map(|holder| KeyPlaces::new(&mut places, holder, layout.class))
            .transpose()?;
        let spare_slots = if layout.class.0 > 2 * SPARE_CLASS {
            usize::MAX
        } else {
            layout.class.0 / SPARE_CLASS
        };
        places.hidden_steps += places.spare_steps.min(spare_slots);
        places.allow_decoys();
        places.plan.separate_tags();
        require_at_most("the number of places looked for", places.plan.iter().len(), Place::MOST)?;
        Ok(places)
    }

    /// The `_sd` member of an object whose members can be disclosed.
    pub(super) fn digests_of(&self, object: Place) -> Option<Place> {
        self.digest_algorithm.and(self.plan.find(object, &Edge::Key(DIGESTS.into())))
    }

    pub(super) fn is_selective(&self) -> bool {
        self.digest_algorithm.is_some()
    }

    /// The elements of `array` that are looked for, in order.
    pub(super) fn elements_of(&self, array: Place) -> Vec<(u16, Place)> {
        let children = self.plan.iter().filter(|(_, own)| own.parent == array);
        let mut elements = Vec::from_iter(children.filter_map(|(place, own)| match own.edge {
            Edge::Index(index) => Some((index, place)),
            _ => None,
        }));
        elements.sort_unstable();
        elements
    }

    /// A member that a disclosure can hold only in size classes from `least` on.
    pub(super) fn spare(&mut self, parent: Place, key: &str, least: usize) -> Result<Place, Error> {
        let (edge, before) = (Edge::Key(key.into()), self.hidden_steps);
        if self.class.0 < least {
            return Ok(self.plan.child(parent, edge));
        }
        let place = self.claim(parent, edge, None)?;
        self.spare_steps += std::mem::replace(&mut self.hidden_steps, before) - before;
        Ok(place)
    }

    /// An SD-JWT VC must not have its status in a disclosure.
    fn add_status(&mut self, read: usize) -> Result<(), Error> {
        let status = self.spare(Place::ROOT, STATUS[0], SPARE_CLASS)?;
        let list = self.spare(status, STATUS[1], 2 * SPARE_CLASS)?;
        for (key, room) in ENTRY.into_iter().zip([Room::None, Room::Revealed]) {
            let place = self.spare(list, key, 4 * SPARE_CLASS)?;
            self.plan[place].located = true;
            self.checks.push((place, Check::Scalar { read, room }));
        }
        Ok(())
    }

    fn add(&mut self, position: usize, read: &'a Read) -> Result<(), Error> {
        let place = read.path.steps().iter().try_fold(Place::ROOT, |parent, step| match step {
            // An SD-JWT VC must not have its type in a disclosure.
            Step::Key(key) if parent == Place::ROOT && key == "vct" => {
                self.spare(parent, key, SPARE_CLASS)
            }
            Step::Key(key) => self.claim(parent, Edge::Key(key.clone()), None),
            &Step::Index(index) if self.plan[parent].counted => {
                self.count_up_to(parent, index)?;
                self.claim(parent, Edge::Index(index), None)
            }
            Step::Any => self.claim(parent, Edge::Every, None),
            _ => Err(Error::unsupported("in a token's path, no index can follow null")),
        })?;
        match read.form {
            Form::Exact(ref value) => return self.equals(place, value),
            Form::Scalar(_, room) => {
                self.checks.push((place, Check::Scalar { read: position, room }))
            }
        }
        let wanted = &mut self.plan[place];
        (wanted.located, wanted.tagged) = (wanted.counted, !wanted.counted);
        Ok(())
    }

    /// Makes `index` count as in the processed payload. A plain JWT may be an SD-JWT without its
    /// disclosures, so its array can then have no stand-in.
    fn count_up_to(&mut self, array: Place, index: u16) -> Result<(), Error> {
        if self.is_selective() || index > 0 {
            self.count_stand_ins(array);
        }
        if self.is_selective() && index <= MAX_DISCLOSED_INDEX {
            (0..index)
                .try_for_each(|earlier| self.claim(array, Edge::Index(earlier), None).map(drop))?;
        }
        Ok(())
    }

    fn count_stand_ins(&mut self, array: Place) {
        let element = self.plan.child(array, Edge::EveryWritten);
        let digest = self.plan.child(element, Edge::Key(STAND_IN.into()));
        (self.plan[digest].totalled, self.plan[digest].solitary) = (true, self.is_selective());
        self.arrays.insert(array, digest);
    }

    /// Lets each index be shifted by as many stand-ins as the class can hold.
    fn allow_decoys(&mut self) {
        const STAND_IN_CHARS: usize = 64;
        if !self.is_selective() {
            return;
        }
        for (array, digests) in self.arrays.clone() {
            for (index, element) in self.elements_of(array) {
                let written = self.plan.child(array, Edge::StandIn(index));
                self.plan[written].passes = Some(digests);
                for place in [element, written] {
                    self.plan[place].slack = self.class.0 / STAND_IN_CHARS;
                }
            }
        }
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
        match container {
            _ if !self.is_selective() => {}
            Container::Object => _ = self.plan.child(place, Edge::Key(DIGESTS.into())),
            Container::Array => self.count_stand_ins(place),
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
        // Each read may choose another occurrence, and so need a disclosure of its own.
        let is_counted = self.plan[place].counted;
        self.hidden_steps += usize::from(self.is_selective() && !is_counted);
        if self.is_selective() && !std::mem::replace(&mut self.plan[place].detachable, true) {
            match revealed {
                Some(value) => self.revealed_entries.push((edge.clone(), value)),
                None => self.hidden_steps += usize::from(is_counted),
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
