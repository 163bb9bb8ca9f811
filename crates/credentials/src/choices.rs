//! Which value each read can take, and which others it might have taken.

use std::cmp::Reverse;

use heirloom_claims::{Among, Form, Question, Read, Room};

use crate::class::Class;
use crate::formats::Document;
use crate::{Condition, Error, Predicate, Step, Value};

/// The candidate of each read, unless it is idle.
pub(crate) type Taken = Vec<Option<usize>>;

/// Each list has an entry for every revealed claim and every condition.
pub(crate) struct Choices {
    reads: usize,
    /// The ways to meet it, the cheapest first.
    met: Vec<Vec<Way>>,
    /// The ways to read it, whether they meet it or not, the costliest first.
    open: Vec<Vec<Way>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Way {
    read: usize,
    candidate: usize,
    /// The bytes that it hashes, and those of its value.
    cost: [usize; 2],
}

impl Choices {
    /// For so many `revealed` claims, and then for every alternative of `conditions`.
    pub(crate) fn new(
        document: &dyn Document,
        revealed: usize,
        conditions: &[Condition],
    ) -> Result<Self, Error> {
        let met = Vec::from_iter(
            (0..revealed).map(|read| vec![Way { read, candidate: 0, cost: [0; 2] }]),
        );
        let mut choices = Self { reads: revealed, open: met.clone(), met };
        conditions.iter().try_for_each(|condition| choices.add(document, condition))?;
        Ok(choices)
    }

    /// Choices that meet the request. A later one may be provable where the first is not.
    pub(crate) fn answers(&self) -> impl Iterator<Item = Taken> {
        self.by_rank(&self.met)
    }

    /// Choices that do not depend on which alternative or element holds. A size class that has room
    /// for them too does not give that away.
    pub(crate) fn probes(&self) -> impl Iterator<Item = Taken> {
        self.by_rank(&self.open)
    }

    fn by_rank(&self, ways: &[Vec<Way>]) -> impl Iterator<Item = Taken> {
        (0..ways.iter().map(Vec::len).fold(1, usize::max)).map(|rank| {
            let mut taken = vec![None; self.reads];
            let ranked = ways.iter().filter_map(|own| own.get(rank).or(own.first()));
            ranked.for_each(|way| taken[way.read] = Some(way.candidate));
            taken
        })
    }

    fn add(&mut self, document: &dyn Document, condition: &Condition) -> Result<(), Error> {
        let (alternatives, mut failure) = (condition.alternatives(), condition.failure(""));
        let (mut met, mut open) = (Vec::new(), Vec::new());
        for alternative in &alternatives {
            match choose(document, alternative, self.reads, &mut open) {
                Ok(way) => met.push(way),
                // One that is not rejected may be true, and only beyond proof.
                Err(error) if alternatives.len() == 1 || !error.is_rejection() => failure = error,
                Err(_) => {}
            }
            self.reads += 1;
        }
        if met.is_empty() {
            return Err(failure);
        }
        met.sort_by_key(|way| way.cost);
        open.dedup();
        open.sort_by_key(|way| Reverse(way.cost));
        self.met.push(met);
        self.open.push(open);
        Ok(())
    }
}

/// The cheapest way to meet `asked`. `open` gets the one that hashes most, and the longest value.
fn choose(
    document: &dyn Document,
    asked: &Condition,
    read: usize,
    open: &mut Vec<Way>,
) -> Result<Way, Error> {
    let condition = document.format().adapt(asked)?;
    if let Some((alike, found)) = document.search(&condition) {
        let way = |candidate| Way { read, candidate, cost: [0; 2] };
        open.push(way(alike));
        return found.map(way);
    }
    let Question { read: Read { path, form: Form::Scalar(among, room), .. }, operands, .. } =
        Question::requiring(&condition)?
    else {
        return Err(Error::bug("a condition reads no scalar"));
    };
    let candidates = document.candidates(&path, room)?;
    if among == Among::Only && !path.steps().contains(&Step::Any) && candidates.len() > 1 {
        return Err(asked.failure(": the claim has several values, and this test needs one"));
    }
    let mut ways = Vec::from_iter(candidates.iter().enumerate().map(|(candidate, own)| {
        let length = own.value.as_ref().map_or(0, |value| value.content().len());
        Way { read, candidate, cost: [own.hashed_bytes, length] }
    }));
    ways.sort_by_key(|way| way.cost);

    // A value that cannot pass, whatever it holds, must not cost the holder a larger class.
    let mut most = room.bytes(Class::LARGEST.text());
    if let Predicate::Equal(_) | Predicate::In(_) | Predicate::Contains(_) = asked.predicate() {
        most = most.min(operands.iter().map(|it| it.content().len()).fold(Room::SHORT, usize::max));
    }
    let possible = ways.iter().copied().filter(|way| {
        way.cost[1] <= most
            && !matches!(
                candidates[way.candidate].value,
                Err(_) | Ok(Value::Array(_) | Value::Object(_))
            )
    });
    open.extend(
        [possible.clone().next_back(), possible.max_by_key(|way| way.cost[1])].iter().flatten(),
    );
    let values = Vec::from_iter(ways.iter().map(|way| &candidates[way.candidate].value));
    condition.first_met(&values, asked).map(|position| ways[position])
}
