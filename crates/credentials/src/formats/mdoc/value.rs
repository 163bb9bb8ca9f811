//! The parts of an element's value that a path leads to, in the clear and in the circuit.

use ark_ff::PrimeField;
use heirloom_claims::cbor::{Item, Major, Parser, Source, write_head, write_string};
use heirloom_claims::gadgets::enforce_one_of;
use heirloom_r1cs::{Builder, Lc};

use super::ELEMENT;
use crate::{Error, Step};

/// **Relation.** `steps` lead from the item at `at` to the result, past at most one tag each. Unless
/// the flag `guard` is set, an index may be any.
pub(super) fn descend<F: PrimeField>(
    b: &mut Builder<F>,
    p: &mut Parser<'_, F>,
    guard: &Lc<F>,
    (source, at): (&Source<F>, &Lc<F>),
    steps: &[Step],
) -> Lc<F> {
    steps.iter().fold(at.clone(), |at, step| {
        let at = p.skip_tag(b, source, &at);
        let Step::Key(name) = step else {
            let [element, index] = p.element(b, source, &at, ELEMENT);
            if let &Step::Index(wanted) = step {
                b.enforce("has the index", index - i64::from(wanted), guard, 0);
            }
            return element;
        };
        let map = p.map(b, source, &at, 1);
        let (key, value) = p.any_member(b, &map, ELEMENT, name.len());
        enforce_one_of(b, "is the key", key.named(name));
        value.offset
    })
}

/// Where a way along some steps ends, and the offsets that tell [`descend`] of it.
pub(super) struct Route<'i, 'a> {
    pub(super) end: &'i Item<'a>,
    pub(super) offsets: Vec<usize>,
}

/// The plain twin of [`descend`]: every way along `steps`.
pub(super) fn routes<'i, 'a>(
    value: &'i Item<'a>,
    steps: &[Step],
) -> Result<Vec<Route<'i, 'a>>, Error> {
    let mut routes = vec![Route { end: value, offsets: Vec::new() }];
    for step in steps {
        for Route { end, offsets } in std::mem::take(&mut routes) {
            let elements =
                end.untagged().as_array().unwrap_or_default().iter().map(|own| (own, own));
            let next: Vec<_> = match step {
                Step::Key(name) => {
                    end.untagged().named_members()?.remove(name).into_iter().collect()
                }
                &Step::Index(index) => elements.skip(index.into()).take(1).collect(),
                _ => elements.collect(),
            };
            let route = |(start, end): (&Item<'_>, _)| Route {
                end,
                offsets: [&offsets[..], &[start.offset]].concat(),
            };
            routes.extend(next.into_iter().map(route));
        }
    }
    Ok(routes)
}

/// Appends the least value in which an idle read can take `steps`.
pub(super) fn write_placeholder(out: &mut Vec<u8>, steps: &[Step]) {
    const NULL: u64 = 22;
    for step in steps {
        if let Step::Key(name) = step {
            write_head(out, Major::Map, 1);
            write_string(out, Major::Text, name.as_bytes());
        } else {
            write_head(out, Major::Array, 1);
        }
    }
    write_head(out, Major::Simple, NULL);
}
