//! The spans so far, and the rules that narrow them.

use std::collections::{HashMap, HashSet, VecDeque};

use ark_ff::PrimeField;
use num_bigint::BigUint;

use super::form::{Form, has_one_solution, inverse, magnitude};
use super::row::{Equation, Row};

pub(super) struct State<F> {
    spans: Vec<Option<BigUint>>,
    equations: Vec<Equation<F>>,
    readers: Vec<Vec<usize>>,
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
}

impl<F: PrimeField> State<F> {
    pub(super) fn new(spans: Vec<Option<BigUint>>) -> Self {
        let (equations, queue, is_queued) = Default::default();
        Self { readers: vec![Vec::new(); spans.len()], spans, equations, queue, is_queued }
    }

    pub(super) fn is_known(&self, column: usize) -> bool {
        self.spans[column] == Some(BigUint::ZERO)
    }

    fn unknown(&self, form: &Form<F>) -> Form<F> {
        form.only(|column| !self.is_known(column))
    }

    pub(super) fn add(&mut self, form: Form<F>, after: Vec<usize>) {
        form.0
            .iter()
            .map(|own| own.0)
            .chain(after.iter().copied())
            .for_each(|own| self.readers[own].push(self.equations.len()));
        self.queue.push_back(self.equations.len());
        self.is_queued.push(true);
        self.equations.push(Equation { form, after });
    }

    fn narrow(&mut self, column: usize, span: BigUint) {
        self.spans[column] = Some(span);
        let waiting = self.readers[column]
            .iter()
            .filter(|&&own| !std::mem::replace(&mut self.is_queued[own], true));
        self.queue.extend(waiting);
    }

    pub(super) fn propagate(&mut self) {
        while let Some(position) = self.queue.pop_front() {
            self.is_queued[position] = false;
            let Equation { form, after } = &self.equations[position];
            if !after.iter().all(|&own| self.is_known(own)) {
                continue;
            }
            let Form(terms) = self.unknown(form);
            match Vec::from_iter(terms.iter().filter(|own| self.spans[own.0].is_none()))[..] {
                [&(column, factor)] => {
                    let span: BigUint = self
                        .bounded(&terms, inverse(factor))
                        .map(|(factor, span)| magnitude(factor) * span)
                        .sum();
                    if span < F::MODULUS_MINUS_ONE_DIV_TWO.into() {
                        self.narrow(column, span);
                    }
                }
                [] if has_one_solution(self.bounded(&terms, F::ONE)) => {
                    terms.iter().for_each(|own| self.narrow(own.0, BigUint::ZERO))
                }
                _ => {}
            }
        }
    }

    fn bounded(&self, terms: &[(usize, F)], scale: F) -> impl Iterator<Item = (F, BigUint)> {
        terms.iter().filter_map(move |&(column, factor)| {
            Some((factor * scale, self.spans[column].clone()?))
        })
    }

    /// The forms that products with a determined factor show to be determined.
    pub(super) fn by_cases(
        &self,
        rows: &[&Row<F>],
        constants: &HashMap<Form<F>, F>,
    ) -> Vec<Form<F>> {
        // Each form with its factors, which give it unless zero; and what a factor gives if zero.
        let (mut factors, mut if_zero, mut found) =
            (HashMap::<_, Vec<_>>::new(), HashSet::new(), Vec::new());
        for Row { sides: [a, b, c], .. } in rows.iter().filter(|own| own.gates.is_empty()) {
            let sides = [[a, b], [b, a]]
                .into_iter()
                .filter(|own| own[0].0.iter().all(|it| self.is_known(it.0)));
            for (factor, other) in sides
                .map(|[factor, other]| (factor, self.unknown(other)))
                .filter(|own| !own.1.0.is_empty())
            {
                match self.unknown(c).normalised().1 {
                    result if !result.0.is_empty() => {
                        if_zero.insert((factor.normalised().1, result));
                    }
                    _ if c.variable().0.is_empty() && !c.0.is_empty() => found.push(other),
                    _ => factors.entry(other.normalised().1).or_default().push(factor),
                }
            }
        }
        for (form, factors) in factors {
            let sum = Form::of(factors.iter().flat_map(|own| own.0.iter().copied()));
            let (scale, variable) = sum.variable().normalised();
            let value =
                if scale.is_zero() { Some(F::ZERO) } else { constants.get(&variable).copied() };
            if value.is_some_and(|own| !(own * scale + sum.constant()).is_zero())
                || factors.iter().any(|own| if_zero.contains(&(own.normalised().1, form.clone())))
            {
                found.push(form);
            }
        }
        found
    }
}
