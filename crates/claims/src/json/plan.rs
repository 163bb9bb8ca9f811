//! The places in a JSON document that a circuit looks for, as a tree.

/// How a place is reached from its parent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edge {
    Root,
    Key(String),
    /// The element at this index, unless a fragment stands in for it.
    Index(u16),
    /// The element at this index, whether or not a fragment stands in for it.
    StandIn(u16),
    /// Each element. Such a place, and all below it, may occur many times.
    Every,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Object,
    Array,
}

/// A position in a [`Plan`]. Parents come before their children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub usize);

pub struct Wanted {
    pub parent: Place,
    pub edge: Edge,
    /// How many containers enclose it.
    pub depth: usize,
    /// Whether the scanner counts it. If not, it is at or below an [`Edge::Every`].
    pub counted: bool,
    /// Whether the scanner reports its offset.
    pub located: bool,
    /// The type of container whose entries the scanner counts here.
    pub sized: Option<Container>,
    /// Whether the scanner marks each byte where it starts with its [tag](Place::tag).
    pub tagged: bool,
    /// Whether the scanner reports if this member ever shares its object with another.
    pub solitary: bool,
    /// Whether a fragment can hold its value: `[salt, key, value]` for a key, or `[salt, value]`.
    pub detachable: bool,
}

pub struct Plan {
    places: Vec<Wanted>,
    pub(super) header: Option<Place>,
}

impl Place {
    pub const ROOT: Self = Self(0);
    /// A tag is a byte.
    pub const MOST: usize = 256;

    /// The root is never tagged, so zero marks no place.
    pub fn tag(self) -> i64 {
        self.0 as i64
    }
}

impl Edge {
    /// What the parent must be.
    pub(super) fn container(&self) -> Option<Container> {
        match self {
            Self::Root => None,
            Self::Key(_) => Some(Container::Object),
            _ => Some(Container::Array),
        }
    }
}

impl Default for Plan {
    fn default() -> Self {
        let mut plan = Self { places: Vec::new(), header: None };
        plan.push(Place::ROOT, Edge::Root, 0, true);
        plan
    }
}

impl Plan {
    /// The place of an object that comes before the document, in the same text.
    pub fn header(&mut self) -> Place {
        let place = self.header.unwrap_or_else(|| self.push(Place::ROOT, Edge::Root, 0, true));
        self[place].sized = Some(Container::Object);
        *self.header.insert(place)
    }

    /// The place that `edge` leads to, which is added if it is new.
    pub fn child(&mut self, parent: Place, edge: Edge) -> Place {
        self.find(parent, &edge).unwrap_or_else(|| {
            let counted = self[parent].counted && edge != Edge::Every;
            self.push(parent, edge, self[parent].depth + 1, counted)
        })
    }

    pub fn find(&self, parent: Place, edge: &Edge) -> Option<Place> {
        self.iter()
            .find(|(_, own)| own.parent == parent && own.edge == *edge)
            .map(|(place, _)| place)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Place, &Wanted)> {
        self.places.iter().enumerate().map(|(position, wanted)| (Place(position), wanted))
    }

    fn push(&mut self, parent: Place, edge: Edge, depth: usize, counted: bool) -> Place {
        let (located, sized, tagged, solitary, detachable) = Default::default();
        self.places.push(Wanted {
            parent,
            edge,
            depth,
            counted,
            located,
            sized,
            tagged,
            solitary,
            detachable,
        });
        Place(self.places.len() - 1)
    }
}

impl std::ops::Index<Place> for Plan {
    type Output = Wanted;
    fn index(&self, place: Place) -> &Wanted {
        &self.places[place.0]
    }
}

impl std::ops::IndexMut<Place> for Plan {
    fn index_mut(&mut self, place: Place) -> &mut Wanted {
        &mut self.places[place.0]
    }
}
