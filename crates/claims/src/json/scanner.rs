//! Runs the tracker over a document and its fragments, a template call for each chunk.

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size, Template};

use super::base64::{CHUNK_BYTES, PIECE_BYTES};
use super::lexer::Carried;
use super::tracker::{Tracker, commas_before, counter_bits};
use super::{Edge, Place, Plan};
use crate::Error;
use crate::gadgets::{Buffer, Logic, logic};
use crate::limits::require_at_most;

/// The tags in one of the template's outputs.
const TAGS_PER_PIECE: usize = 6;
/// The limit on the template's size.
const MAX_STATE: usize = 2048;

/// What the texts hold at one place. Each part is zero unless the plan asks for it.
#[derive(Clone, Default)]
pub struct Tally<F> {
    /// How often it occurs.
    pub count: Lc<F>,
    /// The sum of the offsets where it starts.
    pub offset: Lc<F>,
    /// One if it is the container that the plan names, and one more for each entry.
    pub size: Lc<F>,
    /// Zero exactly if it is the only member of every object where it occurs.
    pub company: Lc<F>,
    /// How often the place that it passes occurs before it.
    pub passed: Lc<F>,
}

/// What scanning proved. Offsets count through all the texts in order.
pub struct Scan<F> {
    pub(crate) tallies: Vec<Tally<F>>,
    pub(crate) text: Buffer<F>,
    /// For each layer and each byte of text, the tag of the place that starts there, or zero.
    pub(crate) tags: Vec<Buffer<F>>,
}

/// **Relation.** Each text is complete JSON, and the `Scan` describes the document in which each
/// fragment's value stands at the fragment's place. The prover chooses nothing here but the
/// [shifts](Self::shift).
///
/// **Left to the caller.** That the texts are valid JSON, and that each fragment belongs at its place.
pub struct Scanner<'p, F> {
    tracker: Tracker<'p>,
    template: Template,
    /// For each place, whether a fragment is for it.
    replaced: Vec<Lc<F>>,
    tallies: Vec<Tally<F>>,
    pieces: Vec<Lc<F>>,
    tags: Vec<Vec<Lc<F>>>,
    /// How the counters of shifted indices start.
    shifted: Vec<(Place, Vec<Lc<F>>)>,
}

impl Plan {
    /// Refuses a plan that is too large to follow through this many chunks in all.
    pub fn require_within_limits(&self, chunks: usize, max_ports: usize) -> Result<(), Error> {
        let none = vec![Lc::<heirloom_curves::fields::P256Base>::zero(); self.iter().len()];
        let state = Tracker::new(self).start(&none, &none).flags().count();
        require_at_most("the size of the keys looked for", state, MAX_STATE)?;
        let ports = chunks * (state + 3 * none.len());
        require_at_most("the size of the keys looked for, times the credential's", ports, max_ports)
    }
}

impl<'p, F: PrimeField> Scanner<'p, F> {
    /// `replaced` has a flag for each place with an index.
    pub fn new(b: &mut Builder<F>, plan: &'p Plan, replaced: Vec<Lc<F>>) -> Self {
        let tracker = Tracker::new(plan);
        let template = b.template("json", |b| chunk(b, &tracker));
        let tallies = vec![Tally::default(); plan.iter().len()];
        let tags = vec![Vec::new(); plan.layers()];
        Self { tracker, template, replaced, tallies, pieces: Vec::new(), tags, shifted: Vec::new() }
    }

    /// Looks for the element of `place` so many places after its index, in all texts from now on.
    ///
    /// **Left to the caller.** That `by` is not negative, and that it is right.
    pub fn shift(&mut self, b: &mut Builder<F>, place: Place, by: &Lc<F>) {
        let wanted = &self.tracker.plan[place];
        let (Edge::Index(index) | Edge::StandIn(index)) = wanted.edge else {
            return b.fail("only an index can be shifted");
        };
        let bits =
            b.to_bits("shifted index", by + i64::from(index), counter_bits(index, wanted.slack));
        self.shifted.push((place, bits.into_iter().map(|bit| Lc::from(!bit)).collect()));
    }

    /// Scans the document itself.
    pub fn document(&mut self, b: &mut Builder<F>, pieces: Vec<Lc<F>>) {
        let own = self.tracker.plan.iter().map(|(place, _)| i64::from(place == Place::ROOT).into());
        self.fragment(b, pieces, &own.collect::<Vec<_>>());
    }

    /// Scans a fragment. `own` has a flag for each place, set for at most one, which is detachable.
    pub fn fragment(&mut self, b: &mut Builder<F>, pieces: Vec<Lc<F>>, own: &[Lc<F>]) {
        let plan = self.tracker.plan;
        let mut state = self.tracker.start(own, &self.replaced);
        for (place, bits) in &self.shifted {
            state.counters.entry(*place).or_default()[..bits.len()].clone_from_slice(bits);
        }
        let (first_depth, mut commas) = (Logic::number(&state.depth), Lc::zero());
        let given = plan.iter().zip(own).filter(|((place, _), _)| has_own_text(plan, *place));
        let given: Vec<_> = given.map(|(_, own)| own.clone()).collect();
        for chunk in pieces.chunks(CHUNK_BYTES / PIECE_BYTES) {
            let inputs = [&state.to_inputs()[..], &given, chunk].concat();
            let mut outputs = b.call(self.template, &inputs).into_iter().map(Lc::from);
            state.resume(&mut outputs);
            let mut next =
                |wanted: bool| wanted.then(|| outputs.next()).flatten().unwrap_or_default();
            let base = (self.pieces.len() * PIECE_BYTES) as i64;
            commas += next(true);
            for ((_, wanted), tally) in plan.iter().zip(&mut self.tallies) {
                let count = next(wanted.counted || wanted.totalled);
                tally.offset += next(wanted.located) + &count * base;
                tally.count += count;
                tally.size += next(wanted.sized.is_some());
                tally.company += next(wanted.solitary);
                tally.passed += next(wanted.passes.is_some());
            }
            for layer in &mut self.tags {
                layer.extend(outputs.by_ref().take(CHUNK_BYTES / TAGS_PER_PIECE));
            }
            self.pieces.extend_from_slice(chunk);
        }
        b.enforce_equal("ends outside a string", &state.lexer.in_string, 0);
        b.enforce_equal("closes what it opens", Logic::number(&state.depth), first_depth);
        let expected =
            plan.iter().zip(own).map(|((_, w), own)| own * commas_before(&w.edge) as i64);
        b.enforce_equal("a salt, a key if needed, and a value", commas, expected.sum::<Lc<F>>());
    }

    pub fn finish(self, b: &mut Builder<F>) -> Scan<F> {
        let length = Lc::from((self.pieces.len() * PIECE_BYTES) as i64);
        Scan {
            tallies: self.tallies,
            text: Buffer::new(b, &self.pieces, PIECE_BYTES, length.clone()),
            tags: self
                .tags
                .iter()
                .map(|own| Buffer::new(b, own, TAGS_PER_PIECE, length.clone()))
                .collect(),
        }
    }
}

fn has_own_text(plan: &Plan, place: Place) -> bool {
    place == Place::ROOT || plan[place].detachable
}

/// Takes the state, the flags for the text's own place, and pieces of text. Returns the state, the
/// outer commas, each place's tally, and pieces of tags.
fn chunk<F: PrimeField>(b: &mut Builder<F>, tracker: &Tracker<'_>) {
    let (plan, none) = (tracker.plan, vec![Lc::zero(); tracker.plan.iter().len()]);
    let mut state = tracker.start(&none, &none);
    state.take_inputs(b);
    let mut own = none;
    for (place, _) in plan.iter().filter(|(place, _)| has_own_text(plan, *place)) {
        own[place.0] = b.input("own", Size::Bit).into();
    }
    let pieces =
        [(); CHUNK_BYTES / PIECE_BYTES].map(|()| Lc::from(b.input("piece", Size::Small(24))));

    let (mut tallies, mut commas) = (vec![Tally::default(); own.len()], Lc::zero());
    let mut tags = vec![vec![Lc::zero(); CHUNK_BYTES / TAGS_PER_PIECE]; plan.layers()];
    logic(b, |l| {
        let bits: Vec<_> = pieces.iter().flat_map(|piece| l.bits("bit", piece, 24)).collect();
        for (position, raw) in bits.chunks(8).enumerate() {
            let mut events = tracker.step(l, &mut state, &own, raw);
            commas += events.outer_comma;
            for (((place, wanted), tally), start) in
                plan.iter().zip(&mut tallies).zip(events.starts)
            {
                if wanted.tagged {
                    let weight = place.tag() << (8 * (position % TAGS_PER_PIECE));
                    tags[wanted.layer][position / TAGS_PER_PIECE] += &start * weight;
                }
                tally.offset += &start * position as i64;
                tally.count += start;
                tally.size += events.sizes.remove(&place).unwrap_or_default();
                tally.company += events.company.remove(&place).unwrap_or_default();
                tally.passed += events.passed.remove(&place).unwrap_or_default();
            }
        }
    });

    state.give_outputs(b);
    b.output("outer commas", Size::Small(6), commas);
    for ((_, wanted), Tally { count, offset, size, company, passed }) in plan.iter().zip(tallies) {
        let parts = [
            ("count", wanted.counted || wanted.totalled, count),
            ("offset", wanted.located, offset),
            ("size", wanted.sized.is_some(), size),
            ("company", wanted.solitary, company),
            ("passed", wanted.passes.is_some(), passed),
        ];
        for (name, _, value) in parts.into_iter().filter(|part| part.1) {
            b.output(name, Size::Small(12), value.merged());
        }
    }
    if plan.iter().any(|(_, wanted)| wanted.tagged) {
        tags.into_iter().flatten().for_each(|piece| b.output("tags", Size::Small(48), piece));
    }
}
