//! Answering a request in the clear, and gathering the prover's inputs in the circuit's order.

use zeroize::Zeroizing;

use super::algorithm::key_type;
use super::certificate::{Entry, Fields};
use super::extensions::require_leaf;
use super::field::{Field, List};
use super::plan::{MAX_VALUE_BYTES, is_met_by_any};
use super::{advice, key_layout, tag};
use crate::advice::Advice;
use crate::format::Answer;
use crate::limits::Ladder;
use crate::{Condition, Error, HolderKind, Path, Predicate, Request, Value};

pub(super) fn answer(
    signed: &[u8],
    request: &Request,
    holder: Option<HolderKind>,
) -> Result<Answer, Error> {
    request.refuse_mdoc_members()?;
    let sizes = vec![Ladder::SIGNED.fit("the certificate's signed part", signed.len())?];
    let fields = Fields::read(signed)?;
    require_leaf(&fields.extensions()?)?;
    let time = request.required_time()?;
    match fields.validity {
        [first, _] if time.digits() < first => {
            return Err(Error::request_not_met(format!(
                "the certificate is not yet valid at {time}"
            )));
        }
        [_, last] if time.digits() > last => {
            return Err(Error::request_not_met(format!("the certificate has expired by {time}")));
        }
        _ => {}
    }

    let mut advice = Advice::default();
    advice.message(advice::SIGNED, signed);
    advice.number(advice::PRESENT, fields.has_version.into());
    let lists = Lists::read(&fields, request, &mut advice)?;
    let mut revealed = Vec::new();
    for path in request.revealed() {
        let (list, entries) = lists.find(path)?;
        entries.iter().for_each(|entry| advice.number(advice::value(list), entry.label.offset));
        let values = entries.iter().map(|entry| text(list, path, entry));
        let mut values = values.collect::<Result<Vec<_>, _>>()?;
        let is_single = list == List::Subject && values.len() == 1;
        revealed.push(if is_single { values.remove(0) } else { Value::Array(values) });
    }
    for condition in request.conditions() {
        let (list, entry) = lists.meeting(condition)?;
        advice.number(advice::value(list), entry.label.offset);
    }
    let holder_key = holder.map(|kind| holder_key(&fields, kind)).transpose()?;
    Ok(Answer { sizes, revealed, advice, holder_key })
}

/// The entries of those lists that the request looks into.
#[derive(Default)]
struct Lists<'a> {
    subject: Vec<Entry<'a>>,
    alt_names: Vec<Entry<'a>>,
}

impl<'a> Lists<'a> {
    fn read(fields: &Fields<'a>, request: &Request, advice: &mut Advice) -> Result<Self, Error> {
        let paths =
            request.revealed().iter().chain(request.conditions().iter().map(Condition::path));
        let wanted = paths.map(|path| Ok(Field::of(path)?.list));
        let wanted = wanted.collect::<Result<Vec<_>, Error>>()?;
        let mut lists = Self::default();
        if wanted.contains(&List::Subject) {
            lists.subject = fields.attributes()?;
        }
        if wanted.contains(&List::AltNames)
            && let Some(names) = fields.alt_names()?
        {
            for is_present in fields.has_unique_ids.into_iter().chain([names.has_critical_flag]) {
                advice.number(advice::PRESENT, is_present.into());
            }
            advice.number(advice::EXTENSION, names.offset);
            lists.alt_names = names.entries;
        }
        Ok(lists)
    }

    /// The one or more entries at `path`.
    fn find(&self, path: &Path) -> Result<(List, Vec<Entry<'a>>), Error> {
        let Field { list, label } = Field::of(path)?;
        let all = if list == List::Subject { &self.subject } else { &self.alt_names };
        let found: Vec<_> =
            all.iter().copied().filter(|entry| entry.label.whole.starts_with(&label)).collect();
        if found.is_empty() { Err(crate::error::missing(path)) } else { Ok((list, found)) }
    }

    fn meeting(&self, condition: &Condition) -> Result<(List, Entry<'a>), Error> {
        let (list, entries) = self.find(condition.path())?;
        if entries.len() > 1 && !is_met_by_any(condition.predicate()) {
            return Err(
                condition.failure(": the claim has several values, and this test needs one")
            );
        }
        if let Predicate::NotEqual(Value::Text(excluded)) = condition.predicate()
            && Field::of(condition.path())?.ignores_case()
            && entries[0].value.content.eq_ignore_ascii_case(excluded.as_bytes())
        {
            return Err(condition.failure(""));
        }
        let check = |entry: &Entry<'_>| {
            let value = text(list, condition.path(), entry)?;
            let wants_array = matches!(condition.predicate(), Predicate::Contains(_));
            condition.check(&if wants_array { Value::Array(vec![value]) } else { value })
        };
        let chosen = entries.iter().find(|entry| check(entry).is_ok()).unwrap_or(&entries[0]);
        check(chosen).map(|()| (list, *chosen))
    }
}

fn text(list: List, path: &Path, entry: &Entry<'_>) -> Result<Value, Error> {
    let Entry { value, .. } = entry;
    if list == List::Subject && !tag::TEXTS.contains(&value.tag) {
        let found = match value.tag {
            0x12 => "a NumericString",
            0x14 => "a TeletexString",
            0x1c => "a UniversalString",
            0x1e => "a BMPString",
            _ => "of another type",
        };
        return Err(Error::unsupported(format!(
            "{path} is {found}; only a UTF8String, a PrintableString or an IA5String can be \
             revealed or tested"
        )));
    }
    if value.content.len() > MAX_VALUE_BYTES {
        let message = format!("{path} is longer than the limit of {MAX_VALUE_BYTES} bytes");
        return Err(Error::over_limit(message));
    }
    let text = str::from_utf8(value.content);
    text.map(Value::from).map_err(|_| Error::unreadable(format!("{path} is not valid UTF-8")))
}

fn holder_key(fields: &Fields<'_>, kind: HolderKind) -> Result<Zeroizing<Vec<u8>>, Error> {
    match fields.key.whole.strip_prefix(key_layout(kind).0) {
        Some(key) => Ok(Zeroizing::new(key.to_vec())),
        None => Err(kind.refuse(key_type(fields.key)?)),
    }
}
