//! Where a layout's values are in a certificate, in the circuit's order.

use heirloom_claims::Witness;
use heirloom_claims::der::{Field, List, PRESENT};

use super::certificate::{Extension, Fields};
use super::extensions::{ALT_NAME_ID, BASIC_CONSTRAINTS};
use super::{Plan, input};
use crate::Error;
use crate::formats::Layout;

pub(super) fn gather(signed: &[u8], layout: &Layout, choices: &[usize]) -> Result<Witness, Error> {
    let (fields, plan, mut witness) =
        (Fields::read(signed)?, Plan::new(layout)?, Witness::default());
    witness.message(input::SIGNED, signed);
    let [first_id, second_id] = fields.has_unique_ids;
    for is_present in [fields.has_version, first_id, second_id, fields.extensions.is_some()] {
        witness.number(PRESENT, is_present.into());
    }
    let extensions = fields.extensions()?;
    let mut point_to = |name, id: &[u8]| {
        let found: Option<&Extension<'_>> = extensions.iter().find(|own| own.id.whole == id);
        witness.number(name, found.map_or(0, |own| own.id.offset));
        witness.number(PRESENT, found.is_some_and(|own| own.critical.is_some()).into());
    };
    point_to(input::CONSTRAINTS, BASIC_CONSTRAINTS);
    if !plan.labels(List::AltNames).is_empty() {
        point_to(input::ALT_NAMES, ALT_NAME_ID);
    }
    for (read, &choice) in plan.reads.iter().zip(choices) {
        let Field { list, .. } = read.field;
        for entry in fields.entries(&read.field)?.iter().skip(choice).take(read.values.len()) {
            witness.number(input::value(list), entry.label.offset);
        }
    }
    Ok(witness)
}
