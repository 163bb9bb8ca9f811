//! The machine that follows a [`Plan`] through a text, one byte a step.
//!
//! It keeps the depth, a flag for being inside each container of the plan, and a trie of the
//! plan's keys that every string walks. A member's value starts at the first token after a colon,
//! and the trie then still stands where the key left it.
//!
//! Punctuation counts only outside strings. A *token* is a byte that is not blank, and a flag that
//! *waits* stays set through blanks and is spent on the next token.
//!
//! | State | Set | Cleared | Tells |
//! |---|---|---|---|
//! | `depth` | +1 at `{` and `[` | −1 at `}` and `]` | How many containers are open |
//! | `after[0]` | At `:` | Waits | A member's value starts |
//! | `after[1]` | At `,` and `[` | Waits | An element starts, unless the token closes |
//! | `due[2]`, `due[1]` | Before a fragment | At `,`, which sets the next lower | Commas before its value |
//! | `due[0]` | Before the document, or by `due[1]` | Waits | The text's own value starts |
//! | `after_header` | As the header closes | Waits | The document starts |
//! | `prefixes[n]` | Node 0 at an opening quote; another when its parent meets its byte | At the next content or opening quote | The last string so far is node `n` |
//! | `inside[c]` | As `c` starts with its own bracket | At a close one level below `c` | The byte is within `c` |
//! | `counters[p]` | +1 for each element of the parent, until full | Never | The element with `p`'s index has started |
//! | `seen[p]` | As any member, and as `p`, starts in the parent | As the parent closes | `p` has company |
//!
//! An *entry* of `c` is a member's value or an element that starts inside `c`, one level below it.
//! A place starts at an entry of its parent, or as the text's own value, if its key's node is set or
//! its counter fills.

use std::collections::{BTreeMap, HashMap};

use ark_ff::PrimeField;
use heirloom_r1cs::{Lc, Size};

use super::lexer::{Carried, Lexed, Lexer, is_blank};
use super::{Container, Edge, Place, Plan};
use crate::gadgets::{Decoder, Logic};

const DEPTH_BITS: u32 = 5;

/// The keys of a plan. Node zero is the empty prefix, and node `n` is `edges[n − 1]`.
#[derive(Default)]
struct Trie {
    edges: Vec<(usize, u8)>,
    nodes: HashMap<(usize, u8), usize>,
}

impl Trie {
    fn insert(&mut self, key: &str) -> usize {
        key.bytes().fold(0, |parent, byte| {
            *self.nodes.entry((parent, byte)).or_insert_with(|| {
                self.edges.push((parent, byte));
                self.edges.len()
            })
        })
    }
}

/// A plan, laid out for the machine.
pub(super) struct Tracker<'p> {
    pub(super) plan: &'p Plan,
    trie: Trie,
    /// The trie's node for each place that a key leads to.
    keys: BTreeMap<Place, usize>,
    containers: Vec<(Place, Container)>,
}

#[derive(Clone, Default)]
pub(super) struct State<F> {
    pub(super) lexer: Lexer<F>,
    pub(super) depth: Vec<Lc<F>>,
    /// The next token is a member's value; or follows a comma or `[`.
    after: [Lc<F>; 2],
    /// The value that the text is for starts at the next token; after one comma; after two.
    due: [Lc<F>; 3],
    after_header: Option<Lc<F>>,
    prefixes: Vec<Lc<F>>,
    inside: Vec<Lc<F>>,
    /// For each index, a counter whose top bit is set once that element has started.
    pub(super) counters: BTreeMap<Place, Vec<Lc<F>>>,
    /// For each solitary place, whether the object around it has had any member, and that one.
    seen: BTreeMap<Place, [Lc<F>; 2]>,
}

/// What happens at one byte.
pub(super) struct Events<F> {
    /// For each place, whether its value starts here.
    pub(super) starts: Vec<Lc<F>>,
    /// For each sized place, whether it opens as its container or an entry of it starts.
    pub(super) sizes: BTreeMap<Place, Lc<F>>,
    /// For each solitary place, whether it starts after another member, or another starts after it.
    pub(super) company: BTreeMap<Place, Lc<F>>,
    /// For each place that passes another, whether that starts before it has.
    pub(super) passed: BTreeMap<Place, Lc<F>>,
    /// Whether this is a comma beside the value that the text is for.
    pub(super) outer_comma: Lc<F>,
}

impl<F: PrimeField> Carried<F> for State<F> {
    fn flags(&mut self) -> impl Iterator<Item = &mut Lc<F>> {
        (self.lexer.flags().chain(&mut self.depth).chain(&mut self.after).chain(&mut self.due))
            .chain(&mut self.after_header)
            .chain(&mut self.prefixes)
            .chain(&mut self.inside)
            .chain(self.counters.values_mut().flatten())
            .chain(self.seen.values_mut().flatten())
    }
}

impl<'p> Tracker<'p> {
    pub(super) fn new(plan: &'p Plan) -> Self {
        let (mut trie, mut keys, mut containers) = (Trie::default(), BTreeMap::new(), Vec::new());
        for (place, wanted) in plan.iter() {
            if let Edge::Key(key) = &wanted.edge {
                keys.insert(place, trie.insert(key));
            }
            let around = wanted.edge.container().map(|kind| (wanted.parent, kind));
            for container in around.into_iter().chain(wanted.sized.map(|kind| (place, kind))) {
                if !containers.contains(&container) {
                    containers.push(container);
                }
            }
        }
        Self { plan, trie, keys, containers }
    }

    /// The state before a text that is for the one place whose flag in `own` is set, if any.
    /// `replaced` tells for each place whether some fragment is for it.
    pub(super) fn start<F: PrimeField>(&self, own: &[Lc<F>], replaced: &[Lc<F>]) -> State<F> {
        let mut state = State {
            depth: vec![Lc::zero(); DEPTH_BITS as usize],
            prefixes: vec![Lc::zero(); self.trie.edges.len() + 1],
            inside: vec![Lc::zero(); self.containers.len()],
            after_header: self.plan.header.map(|_| Lc::zero()),
            ..State::default()
        };
        for ((place, wanted), own) in self.plan.iter().zip(own) {
            // A fragment's own bracket brings the depth to its place's.
            let depth = wanted.depth.saturating_sub(1);
            for (position, bit) in state.depth.iter_mut().enumerate() {
                *bit += own * (depth >> position & 1) as i64;
            }
            state.due[commas_before(&wanted.edge)] += own;
            if wanted.solitary {
                state.seen.insert(place, Default::default());
            }
            if let Edge::Index(index) | Edge::StandIn(index) = wanted.edge {
                let bits = (0..counter_bits(index, wanted.slack))
                    .map(|position| (!i64::from(index) >> position & 1).into());
                state.counters.insert(place, bits.chain([replaced[place.0].clone()]).collect());
            }
        }
        state
    }

    /// Takes the eight bits of the next byte.
    pub(super) fn step<F: PrimeField>(
        &self,
        l: &mut Logic<'_, F>,
        state: &mut State<F>,
        own: &[Lc<F>],
        raw: &[Lc<F>],
    ) -> Events<F> {
        let mut lexed = state.lexer.step(l, raw);
        let outside = ("outside", &lexed.outside);
        let blank = is_blank(l, &mut lexed.decoder, outside);
        let [colon, comma, brace, bracket, end_brace, end_bracket] =
            b":,{[}]".map(|c| lexed.decoder.is(l, outside, c));
        let close = end_brace + end_bracket;

        // Each of these flags waits through blanks, and is spent on the next token.
        let wait = |l: &mut Logic<'_, F>, flag: &mut Lc<F>, raised: &Lc<F>| {
            let next = l.gate("waiting", Size::Bit, [flag, &blank, raised]);
            std::mem::replace(flag, next.clone()) + raised - next
        };
        let member = wait(l, &mut state.after[0], &colon);
        let separated = wait(l, &mut state.after[1], &(&comma + &bracket));
        let element = l.and("element", &separated, &(-&close + 1));
        let [due, one, two] = &mut state.due;
        let next_one = l.gate("comma", Size::Bit, [&(&*two - &*one), &comma, one]);
        let next_two = l.and("comma", two, &(-&comma + 1));
        let own_start = wait(l, due, &(&*one + &*two - &next_one - &next_two));
        (*one, *two) = (next_one, next_two);

        let mut depth = Decoder::new(state.depth.clone());
        let mut at_depth =
            |l: &mut Logic<'_, F>, d: usize| depth.is(l, ("depth", &1.into()), d as u8);
        let (mut entries, mut exits) = (Vec::new(), Vec::new());
        for (&(place, kind), inside) in self.containers.iter().zip(&state.inside) {
            let level = at_depth(l, self.plan[place].depth + 1);
            let direct = l.and("directly inside", inside, &level);
            entries.push(l.and(
                "entry",
                &direct,
                if kind == Container::Object { &member } else { &element },
            ));
            exits.push(l.and("exit", &direct, &close));
        }

        let header = self.containers.iter().position(|&(place, _)| Some(place) == self.plan.header);
        let after_header =
            state.after_header.as_mut().zip(header).map(|(flag, at)| wait(l, flag, &exits[at]));
        let own_root = &own[Place::ROOT.0];

        let (mut starts, mut own_by_depth) = (Vec::new(), BTreeMap::<usize, Lc<F>>::new());
        let mut company = BTreeMap::new();
        for ((place, wanted), own) in self.plan.iter().zip(own) {
            let around = |&(parent, kind): &_| {
                parent == wanted.parent && Some(kind) == wanted.edge.container()
            };
            let container = self.containers.iter().position(around);
            let mut start = container.map_or(Lc::zero(), |at| entries[at].clone());
            if let Some(counter) = state.counters.get_mut(&place) {
                start = count(l, counter, &start);
            }
            start = match (&wanted.edge, &after_header) {
                (_, Some(token)) if place == Place::ROOT => token.clone(),
                (Edge::Root, Some(_)) => l.and("start", &own_start, own_root),
                _ => l.gate("start", Size::Bit, [&own_start, own, &start]),
            };
            if let Some(&node) = self.keys.get(&place) {
                start = l.and("start", &start, &state.prefixes[node]);
            }
            if let Some((seen, at)) = state.seen.get_mut(&place).zip(container) {
                company.insert(place, meet(l, seen, [&entries[at], &start], &exits[at]));
            }
            starts.push(start);
            if wanted.detachable {
                *own_by_depth.entry(wanted.depth).or_default() += own;
            }
        }
        let mut passed = BTreeMap::new();
        for (&place, counter) in &state.counters {
            if let Some((other, is_full)) = self.plan[place].passes.zip(counter.last()) {
                passed.insert(place, l.and("passed", &starts[other.0], &(-is_full + 1)));
            }
        }
        let beside_own = own_by_depth.iter().fold(Lc::zero(), |sum, (&depth, own)| {
            let level = at_depth(l, depth);
            l.gate("own depth", Size::Bit, [own, &level, &sum])
        });

        let mut sizes = BTreeMap::new();
        for (position, &(place, kind)) in self.containers.iter().enumerate() {
            let opener = if kind == Container::Object { &brace } else { &bracket };
            let stays = &state.inside[position] - &exits[position];
            state.inside[position] =
                l.gate("inside", Size::Bit, [&starts[place.0], opener, &stays]);
            if self.plan[place].sized == Some(kind) {
                sizes.insert(place, &state.inside[position] - stays + &entries[position]);
            }
        }
        let deeper = Logic::number(&state.depth) + brace + bracket - close;
        state.depth = l.bits("depth", &deeper, DEPTH_BITS);
        self.walk_trie(l, &mut state.prefixes, &mut lexed);
        Events {
            starts,
            sizes,
            company,
            passed,
            outer_comma: l.and("outer comma", &beside_own, &comma),
        }
    }

    fn walk_trie<F: PrimeField>(
        &self,
        l: &mut Logic<'_, F>,
        prefixes: &mut Vec<Lc<F>>,
        lexed: &mut Lexed<F>,
    ) {
        let holds = -&lexed.content - &lexed.opens + 1;
        let mut next = vec![l.gate("prefix", Size::Bit, [&prefixes[0], &holds, &lexed.opens])];
        for (&(parent, byte), own) in self.trie.edges.iter().zip(&prefixes[1..]) {
            let matches = lexed.decoder.is(l, ("content", &lexed.content), byte);
            // This is `parent · matches + own · holds`: a string is at one node, and a byte that
            // matches does not hold, so the other two products are zero.
            next.push(l.and("prefix", &(&prefixes[parent] + &holds), &(matches + own)));
        }
        *prefixes = next;
    }
}

/// The commas before the value in a fragment for a place, which are all the commas beside it.
pub(super) fn commas_before(edge: &Edge) -> usize {
    match edge {
        Edge::Root => 0,
        Edge::Key(_) => 2,
        _ => 1,
    }
}

/// The bits of a counter below its top one. They start as the complement of the index.
pub(super) fn counter_bits(index: u16, slack: usize) -> usize {
    (usize::BITS - (usize::from(index) + slack).leading_zeros()) as usize
}

/// Counts an element unless the counter is full, and tells whether this one fills it.
fn count<F: PrimeField>(l: &mut Logic<'_, F>, counter: &mut Vec<Lc<F>>, element: &Lc<F>) -> Lc<F> {
    let (top, was_full) = (counter.len() - 1, counter[counter.len() - 1].clone());
    let counted = l.and("counter", element, &(-&was_full + 1));
    *counter = l.bits("counter", &(Logic::number(counter) + counted), counter.len() as u32);
    &counter[top] - was_full
}

/// Notes that any member of an object starts, or the solitary one, until the object's `exit`. The
/// result is 0, 1 or 2, and is zero unless this start gives the solitary member company.
fn meet<F: PrimeField>(
    l: &mut Logic<'_, F>,
    seen: &mut [Lc<F>; 2],
    [any, solitary]: [&Lc<F>; 2],
    exit: &Lc<F>,
) -> Lc<F> {
    let company = l.and("company", &seen[0], solitary) + l.and("company", &seen[1], any);
    for (seen, start) in seen.iter_mut().zip([any, solitary]) {
        *seen = l.gate("seen", Size::Bit, [seen, &(-exit - start + 1), start]);
    }
    company
}
