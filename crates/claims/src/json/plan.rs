//! The places in a JSON document that a circuit looks for, as a tree.

/// How a place is reached from its parent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Edge {
    #[default]
    Root,
    Key(String),
    /// The element at this index, unless a fragment stands in for it.
    Index(u16),
    /// The element at this index, whether or not a fragment stands in for it.
    StandIn(u16),
    /// Each element. Such a place, and all below it, may occur many times.
    Every,
    /// The same, for the elements as they are written, which no fragment adds to.
    EveryWritten,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Object,
    Array,
}

/// A position in a [`Plan`]. Parents come before their children.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub usize);

#[derive(Default)]
pub struct Wanted {
    pub parent: Place,
    pub edge: Edge,
    /// How many containers enclose it.
    pub depth: usize,
    /// Whether the scanner counts it. If not, it is at or below an [`Edge::Every`].
    pub counted: bool,
    /// Whether the scanner counts it although it is below one.
    pub totalled: bool,
    /// Whether the scanner reports its offset.
    pub located: bool,
    /// The type of container whose entries the scanner counts here.
    pub sized: Option<Container>,
    /// Whether the scanner marks each byte where it starts with its [tag](Place::tag).
    pub tagged: bool,
    /// No two tagged places of one layer can start at the same byte.
    pub layer: usize,
    /// By how many elements the prover may [shift](super::Scanner::shift) its index.
    pub slack: usize,
    /// A place whose occurrences before this element the scanner counts.
    pub passes: Option<Place>,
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
            let counted = self[parent].counted && !matches!(edge, Edge::Every | Edge::EveryWritten);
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

    /// Gives different layers to tagged places that can be one value, such as `a[0][*]` and `a[*][*]`.
    pub fn separate_tags(&mut self) {
        let tagged =
            Vec::from_iter(self.iter().filter(|(_, own)| own.tagged).map(|(place, _)| place));
        for (position, &place) in tagged.iter().enumerate() {
            let rivals =
                tagged[..position].iter().filter(|&&other| self.can_coincide(place, other));
            self[place].layer = rivals.map(|&other| self[other].layer + 1).max().unwrap_or(0);
        }
    }

    /// At least one, whether or not anything is tagged.
    pub fn layers(&self) -> usize {
        1 + self.places.iter().map(|own| own.layer).max().unwrap_or(0)
    }

    fn can_coincide(&self, left: Place, right: Place) -> bool {
        use Edge::*;
        let edges_agree = match (&self[left].edge, &self[right].edge) {
            (Root, _) | (_, Root) => return left == right,
            (Index(own) | StandIn(own), Index(other) | StandIn(other)) => own == other,
            (own @ Key(_), other) | (other, own @ Key(_)) => own == other,
            _ => true,
        };
        edges_agree && self.can_coincide(self[left].parent, self[right].parent)
    }

    fn push(&mut self, parent: Place, edge: Edge, depth: usize, counted: bool) -> Place {
        self.places.push(Wanted { parent, edge, depth, counted, ..Wanted::default() });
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
