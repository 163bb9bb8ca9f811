//! Where a layout's values are in a certificate, in the circuit's order.

use heirloom_claims::Witness;
use heirloom_claims::der::{PRESENT, tag};

use super::certificate::{Extension, Fields};
use super::extensions::{ALT_NAME_ID, BASIC_CONSTRAINTS};
use super::{Field, Plan, input, serial};
use crate::Error;
use crate::formats::Layout;

pub(super) fn gather(
    signed: &[u8],
    layout: &Layout,
    choices: &[Option<usize>],
) -> Result<Witness, Error> {
    let (fields, plan, mut witness) =
        (Fields::read(signed)?, Plan::new(layout)?, Witness::default());
    witness.message(input::SIGNED, signed);
    let [first_id, second_id] = fields.has_unique_ids;
    for is_present in [fields.has_version, first_id, second_id, fields.extensions.is_some()] {
        witness.number(PRESENT, is_present.into());
    }
    let extensions = fields.extensions()?;
    if layout.status.is_some() {
        serial::give(&mut witness, fields.serial);
    }
    point_to(&mut witness, &extensions, input::CONSTRAINTS, BASIC_CONSTRAINTS);
    layout.role.iter().try_for_each(|role| role.give(&mut witness, &extensions))?;
    if !plan.labels()[1].is_empty() {
        point_to(&mut witness, &extensions, input::ALT_NAMES, ALT_NAME_ID);
    }
    // The circuit refuses malformed names of these kinds, even where their reads are idle.
    for label in plan.labels()[1].iter().filter(|label| label.len() == 1) {
        fields.alt_names(label[0])?;
    }
    for (read, &choice) in plan.reads.iter().zip(choices) {
        let entries = choice.map_or(Ok(Vec::new()), |_| fields.entries(&read.field))?;
        // An idle read points nowhere.
        let entry = |position| choice.and_then(|first| entries.get(first + position));
        let is_in_directory = matches!(read.field, Field::InDirectory(_));
        if is_in_directory {
            if choice.is_some()
                && read.is_exhaustive
                && fields.alt_names(tag::DIRECTORY_NAME)?.len() > 1
            {
                return Err(Error::unsupported(
                    "of several directory names, only a test that some value meets can be proved",
                ));
            }
            witness.number(input::NAME, entry(0).map_or(0, |own| own.name_offset));
        }
        for entry in (0..read.values.len()).map(entry) {
            match read.field.attribute() {
                Some(_) => {
                    witness.number(input::ATTRIBUTE, entry.map_or(0, |own| own.label.offset))
                }
                None => witness.number(input::NAME, entry.map_or(0, |own| own.name_offset)),
            }
        }
    }
    Ok(witness)
}

/// Says where the extension with this identifier is, if there is one.
pub(super) fn point_to<'e, 'a>(
    witness: &mut Witness,
    extensions: &'e [Extension<'a>],
    name: &'static str,
    id: &[u8],
) -> Option<&'e Extension<'a>> {
    let found = extensions.iter().find(|own| own.id.whole == id);
    witness.number(name, found.map_or(0, |own| own.id.offset));
    witness.number(PRESENT, found.is_some_and(|own| own.critical.is_some()).into());
    found
}
