//! Which value each read takes, and which others it might have taken.

use std::cmp::Reverse;

use heirloom_claims::{Among, Form, Question, Read, Room};

use crate::class::Class;
use crate::formats::Document;
use crate::{Condition, Error, Predicate, Step, Value};

pub(crate) struct Choices {
    /// The candidate of each read, unless it is idle.
    pub(crate) taken: Vec<Option<usize>>,
    /// For each revealed claim and each condition, the costliest ways that it could be read.
    ways: Vec<Vec<Way>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Way {
    read: usize,
    candidate: usize,
    hashed_bytes: usize,
}

impl Choices {
    /// For so many `revealed` claims, and then for every alternative of `conditions`.
    pub(crate) fn new(
        document: &dyn Document,
        revealed: usize,
        conditions: &[Condition],
    ) -> Result<Self, Error> {
        let ways = (0..revealed).map(|read| vec![Way { read, candidate: 0, hashed_bytes: 0 }]);
        let mut choices = Self { taken: vec![Some(0); revealed], ways: ways.collect() };
        conditions.iter().try_for_each(|condition| choices.add(document, condition))?;
        Ok(choices)
    }

    /// Choices that do not depend on which alternative or element holds, the costliest first. A size
    /// class that has room for them too does not give that away.
    pub(crate) fn probes(&self) -> impl Iterator<Item = Vec<Option<usize>>> {
        let probe = |rank| {
            let mut probe = vec![None; self.taken.len()];
            let ways = self.ways.iter().filter_map(|own| own.get(rank).or(own.first()));
            ways.for_each(|way: &Way| probe[way.read] = Some(way.candidate));
            probe
        };
        let ranks = self.ways.iter().map(Vec::len).max().unwrap_or(0);
        (0..ranks).map(probe).filter(|probe| *probe != self.taken)
    }

    /// Of several alternatives, only the first that holds is read.
    fn add(&mut self, document: &dyn Document, condition: &Condition) -> Result<(), Error> {
        let (alternatives, mut ways) = (condition.alternatives(), Vec::new());
        let mut outcome = Err(condition.failure(""));
        for alternative in &alternatives {
            let choice = self.choose(document, alternative, &mut ways);
            self.taken.push(choice.as_ref().ok().copied().filter(|_| outcome.is_err()));
            // One that is not rejected may be true, and only beyond proof.
            let is_plain_no =
                alternatives.len() > 1 && choice.as_ref().is_err_and(Error::is_rejection);
            if outcome.is_err() && !is_plain_no {
                outcome = choice.map(drop);
            }
        }
        ways.dedup();
        ways.sort_by_key(|way| Reverse(way.hashed_bytes));
        self.ways.push(ways);
        outcome
    }

    /// The first candidate that meets `asked`. `ways` gets the longest, and the one that hashes most.
    fn choose(
        &self,
        document: &dyn Document,
        asked: &Condition,
        ways: &mut Vec<Way>,
    ) -> Result<usize, Error> {
        let condition = document.format().adapt(asked)?;
        let Question { read: Read { path, form: Form::Scalar(among, room), .. }, operands, .. } =
            Question::requiring(&condition)?
        else {
            return Err(Error::bug("a condition reads no scalar"));
        };
        let candidates = document.candidates(&path, room)?;
        if among == Among::Only && !path.steps().contains(&Step::Any) && candidates.len() > 1 {
            return Err(asked.failure(": the claim has several values, and this test needs one"));
        }

        // A value that is too long to pass must not cost the holder a larger class.
        let mut most = room.bytes(Class::LARGEST.text());
        if let Predicate::Equal(_) | Predicate::In(_) | Predicate::Contains(_) = asked.predicate() {
            most = most
                .min(operands.iter().map(|it| it.content().len()).fold(Room::SHORT, usize::max));
        }
        let length = |&candidate: &usize| match &candidates[candidate] {
            Err(_) | Ok(Value::Array(_) | Value::Object(_)) => None,
            Ok(value) => Some(value.content().len()).filter(|&length| length <= most),
        };
        let hashed = document.hashed_for(&path)?;
        let hashed = |&candidate: &usize| hashed.get(candidate).copied().unwrap_or(0);
        let open = (0..candidates.len()).filter(|own| length(own).is_some());
        let costliest = [open.clone().max_by_key(hashed), open.max_by_key(length)];
        ways.extend(costliest.into_iter().flatten().map(|candidate| Way {
            read: self.taken.len(),
            candidate,
            hashed_bytes: hashed(&candidate),
        }));
        condition.first_met(&candidates, asked)
    }
}
