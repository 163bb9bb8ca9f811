//! What must be proved about each field, which may have several values.

use heirloom_claims::der::{Field, List};
use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Among, Form, Read, Room};

use crate::formats::Layout;
use crate::{Error, Value};

/// The longest value that is revealed or tested. It holds any DNS name or e-mail address.
pub(super) const MAX_VALUE_BYTES: usize = 256;
/// The most types of attribute in one request, since every byte is matched against each.
const MAX_LABELS: usize = 16;
/// The most values that are read, and the most that their number times the capacity can be.
const MAX_VALUES: usize = 512;
const MAX_WORK: usize = 1 << 21;

pub(super) struct FieldRead<'a> {
    pub(super) field: Field,
    /// Each is another of the field's values, in the certificate's order: this text, or a scalar.
    pub(super) values: Vec<Option<&'a str>>,
    /// Whether the field must have no further value.
    pub(super) is_exhaustive: bool,
}

pub(super) struct Plan<'a> {
    pub(super) reads: Vec<FieldRead<'a>>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(layout: &'a Layout) -> Result<Self, Error> {
        let plan =
            Self { reads: layout.reads.iter().map(FieldRead::new).collect::<Result<_, _>>()? };
        require_at_most(
            "the number of attribute types",
            plan.labels(List::Subject).len(),
            MAX_LABELS,
        )?;
        let values = plan.reads.iter().flat_map(|read| &read.values);
        let most = MAX_VALUES.min(MAX_WORK / layout.class.0);
        require_at_most("the number of values revealed or tested", values.clone().count(), most)?;
        values.flatten().try_for_each(|text| {
            require_at_most("the length of a value", text.len(), MAX_VALUE_BYTES)
        })?;
        Ok(plan)
    }

    /// The distinct labels that are looked for in `list`.
    pub(super) fn labels(&self, list: List) -> Vec<&[u8]> {
        let fields = self.reads.iter().map(|read| &read.field).filter(|field| field.list == list);
        let mut labels: Vec<_> = fields.map(|field| field.label.as_slice()).collect();
        labels.sort_unstable();
        labels.dedup();
        labels
    }
}

impl<'a> FieldRead<'a> {
    fn new(read: &'a Read) -> Result<Self, Error> {
        let field = Field::of(&read.path)?;
        // One attribute is revealed as text, and anything else as an array.
        let least = if field.list == List::Subject { 2 } else { 1 };
        let values = match read.form {
            Form::Exact(Value::Array(ref values)) if values.len() >= least => {
                values.iter().map(|value| value.as_str().map(Some)).collect()
            }
            Form::Exact(_) => None,
            Form::Scalar(_, Room::Revealed) if field.list == List::AltNames => None,
            Form::Scalar(..) => Some(vec![None]),
        };
        let values = values
            .ok_or_else(|| Error::damaged_presentation("no certificate has a value it reveals"))?;
        let is_exhaustive = matches!(read.form, Form::Exact(_) | Form::Scalar(Among::Only, _));
        Ok(Self { field, values, is_exhaustive })
    }
}
