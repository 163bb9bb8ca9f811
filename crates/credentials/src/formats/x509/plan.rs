//! What must be proved about each field, which may have several values.

use heirloom_claims::der::tag;
use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Among, Form, Read, Room};

use super::field::{Field, MAX_VALUE_BYTES};
use crate::formats::Layout;
use crate::{Error, Step, Value};

/// The most types in one request, since every byte is matched against each.
const MAX_LABELS: usize = 16;
/// The most values that are read, and the most that their number times the capacity can be.
const MAX_VALUES: usize = 512;
const MAX_WORK: usize = 1 << 21;
/// The most of them that are strings of any type, and the most reads that walk a directory name.
const MAX_STRINGS: usize = 64;
const MAX_DIRECTORY_READS: usize = 8;

pub(super) struct FieldRead {
    pub(super) field: Field,
    /// Each is another of the field's values, in the certificate's order: this one, or a scalar.
    pub(super) values: Vec<Option<Value>>,
    /// Whether the field must have no further value.
    pub(super) is_exhaustive: bool,
}

pub(super) struct Plan {
    pub(super) reads: Vec<FieldRead>,
}

impl Plan {
    pub(super) fn new(layout: &Layout) -> Result<Self, Error> {
        let plan =
            Self { reads: layout.reads.iter().map(FieldRead::new).collect::<Result<_, _>>()? };
        let labels = plan.labels().map(|own| own.len()).into_iter().max();
        require_at_most("the number of attribute types", labels.unwrap_or(0), MAX_LABELS)?;
        let count = |is_it: fn(&Field) -> bool| {
            plan.reads.iter().filter(|read| is_it(&read.field)).map(|read| read.values.len()).sum()
        };
        let most = MAX_VALUES.min(MAX_WORK / layout.class.0);
        require_at_most("the number of values revealed or tested", count(|_| true), most)?;
        require_at_most(
            "the number of attributes revealed or tested",
            count(|it| !matches!(it, Field::Name(..))),
            MAX_STRINGS,
        )?;
        let walks = plan.reads.iter().filter(|read| matches!(read.field, Field::InDirectory(_)));
        require_at_most(
            "the number of paths into directory names",
            walks.count(),
            MAX_DIRECTORY_READS,
        )?;
        plan.reads.iter().flat_map(|read| &read.values).flatten().try_for_each(|value| {
            require_at_most("the length of a value", value.content().len(), MAX_VALUE_BYTES)
        })?;
        Ok(plan)
    }

    /// The distinct labels that are looked for in the subject, and among the alternative names.
    pub(super) fn labels(&self) -> [Vec<&[u8]>; 2] {
        let [mut subject, mut names]: [Vec<&[u8]>; 2] = Default::default();
        for read in &self.reads {
            match &read.field {
                Field::Attribute(label) => subject.push(label),
                Field::Name(tag, _) => names.push(tag),
                Field::Other(label) => names.extend([&[tag::OTHER_NAME][..], label]),
                Field::InDirectory(_) => names.push(&[tag::DIRECTORY_NAME]),
            }
        }
        [subject, names].map(|mut labels| {
            labels.sort_unstable();
            labels.dedup();
            labels
        })
    }
}

impl FieldRead {
    fn new(read: &Read) -> Result<Self, Error> {
        let field = Field::of(&read.path)?;
        // One attribute of the subject is revealed as text, and anything else as an array.
        let is_of_subject = matches!(field, Field::Attribute(_));
        let signed = |shown: &Value| {
            let signed = field.unshown(shown);
            let has_type = if field.is_binary() {
                matches!(signed, Value::Bytes(_))
            } else {
                signed.as_str().is_some()
            };
            (has_type && field.shown(signed.clone()) == *shown).then_some(Some(signed))
        };
        let values = match read.form {
            Form::Exact(Value::Array(ref values)) if values.len() > usize::from(is_of_subject) => {
                values.iter().map(signed).collect()
            }
            Form::Exact(_) => None,
            Form::Scalar(_, Room::Revealed) if !is_of_subject => None,
            Form::Scalar(..) => Some(vec![None]),
        };
        let values = values
            .ok_or_else(|| Error::damaged_presentation("no certificate has a value it reveals"))?;
        let is_exhaustive = matches!(read.form, Form::Exact(_) | Form::Scalar(Among::Only, _))
            && read.path.steps().last() != Some(&Step::Any);
        Ok(Self { field, values, is_exhaustive })
    }
}
