//! The circuit of a certificate.
//!
//! **Relation.** The hidden message is a TBSCertificate, read field by field from its first byte.
//! It is no authority's, unless that is its [role](Role), and has no critical extension that is not recognised. Every read is of its
//! subject or of its one subjectAltName extension, and the holder's key is its subject's.
//!
//! No other object that an issuer signs, such as a CRL or an OCSP response, has an INTEGER, two
//! SEQUENCEs and a SEQUENCE of two times in these places.

use ark_ff::PrimeField;
use heirloom_claims::Context;
use heirloom_claims::der::{self, Entries, Reader, Span, read_time, tag};
use heirloom_claims::gadgets::{enforce_one_of, gaps};
use heirloom_r1cs::{Builder, Lc};

use super::extensions::{ALT_NAME_ID, BASIC_CONSTRAINTS, FALSE, RECOGNISED};
use super::{Field, Plan, Role, input, key, serial, values};
use crate::Error;
use crate::formats::{Asked, SignedDocument};
use crate::holder::KeyType;

pub(super) fn constrain<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    Asked { layout, guards, holder_key }: Asked<'_, F>,
    plan: &Plan,
) -> Result<SignedDocument<F>, Error> {
    let message = cx.witness.message(b, input::SIGNED, layout.class.0);
    let reader = &mut Reader::new(b, cx, message.clone());
    let whole = Span { start: Lc::zero(), end: message.length() };
    let mut fields = reader.last(b, whole, "signed part", tag::SEQUENCE);
    reader.optional(b, &1.into(), &mut fields, "version", tag::VERSION);
    let number = reader.take(b, &mut fields, "serial number", tag::INTEGER);
    let status =
        layout.status.map(|_| b.scope("serial number", |b| serial::read(b, reader, number)));
    reader.take(b, &mut fields, "algorithm", tag::SEQUENCE);
    reader.take(b, &mut fields, "issuer name", tag::SEQUENCE);
    let mut times = reader.take(b, &mut fields, "validity", tag::SEQUENCE);
    let period = [(); 2].map(|()| b.scope("time", |b| read_time(b, reader, &mut times)));
    b.scope("validity", |b| times.finish(b));
    let subject = reader.take(b, &mut fields, "subject", tag::SEQUENCE);
    let key_offset = fields.start.clone();
    let info = reader.take(b, &mut fields, "subject key", tag::SEQUENCE);
    match layout.holder.map(|own| own.key) {
        Some(kind @ KeyType::Ec(_)) if layout.role.is_some() => {
            key::enforce_point(b, reader, info, (kind, holder_key))
        }
        Some(kind) => key::enforce(b, reader, &key_offset, (kind, holder_key))?,
        None => {}
    }

    let labels = layout.role.as_ref().map_or(&RECOGNISED[..], Role::labels);
    let extensions = b.scope("extension", |b| walk_extensions(b, reader, fields, labels));
    if !matches!(layout.role, Some(Role::Authority { .. })) {
        b.scope("constraints", |b| enforce_leaf(b, reader, &extensions));
    }
    if let Some(role) = &layout.role {
        b.scope("role", |b| role.enforce(b, reader, &extensions));
    }

    let [of_subject, mut of_names] = plan.labels();
    // Lenient readers take a name in the other form too, so there must be none that goes uncounted.
    let tags = of_names.iter().filter(|label| label.len() == 1);
    let other_forms = Vec::from_iter(tags.map(|own| [own[0] ^ tag::CONSTRUCTED]));
    of_names.extend(other_forms.iter().map(|own| &own[..]));
    let subject = (!of_subject.is_empty())
        .then(|| Entries::walk(b, reader, subject, der::Layout::Typed, &of_subject));
    let names = (!of_names.is_empty()).then(|| {
        let list = b.scope("extension", |b| {
            let count = extensions.count(b, ALT_NAME_ID);
            b.enforce("has no other value", &count, &count, &count);
            value_of(b, reader, &extensions, &count, (input::ALT_NAMES, ALT_NAME_ID), tag::SEQUENCE)
        });
        let names = Entries::walk(b, reader, list, der::Layout::Flat, &of_names);
        let others: Lc<F> = other_forms.iter().map(|label| names.count(b, label)).sum();
        b.enforce_equal("a name has its own form", others, 0);
        names
    });
    let mut claims = Vec::new();
    for (read, guard) in plan.reads.iter().zip(guards) {
        let entries = if let Field::Attribute(_) = read.field { &subject } else { &names };
        let entries = entries.as_ref().ok_or_else(|| Error::bug("a list was not walked"))?;
        claims.extend(b.scope("claim", |b| values::read(b, reader, guard, entries, read)));
    }
    Ok(SignedDocument { message, claims, period, signed_at: None, status })
}

/// **Relation.** `fields` end with the extensions, if there are any, and the result has those that
/// `labels` name. No other is critical.
fn walk_extensions<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    mut fields: Span<F>,
    labels: &'static [&'static [u8]],
) -> Entries<'static, F> {
    for tag in tag::UNIQUE_IDS {
        reader.optional(b, &1.into(), &mut fields, "unique identifier", tag);
    }
    let (has_any, mut wrapper) =
        reader.optional(b, &1.into(), &mut fields, "extensions", tag::EXTENSIONS);
    b.scope("extensions", |b| fields.finish(b));
    let list = reader.take_if(b, &has_any, &mut wrapper, "list", tag::SEQUENCE);
    b.scope("list", |b| wrapper.finish(b));
    Entries::walk(b, reader, list, der::Layout::Extensions, labels)
}

/// **Relation.** There are no basic constraints, or one set that does not begin with a true `cA`.
fn enforce_leaf<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    extensions: &Entries<'_, F>,
) {
    let (_, content) = only_value(b, reader, extensions, BASIC_CONSTRAINTS, tag::SEQUENCE);
    let first = reader.peek(b, &content.start, FALSE.len());
    let options = vec![vec![content.length()], gaps(&first, &[tag::INTEGER]), gaps(&first, FALSE)];
    enforce_one_of(b, "is no authority", options);
}

/// **Relation.** The results are whether there is an extension with this identifier, of which there
/// are not two, and the content of its value, which has this tag.
pub(super) fn only_value<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    extensions: &Entries<'_, F>,
    id: &[u8],
    tag: u8,
) -> (Lc<F>, Span<F>) {
    let count = extensions.count(b, id);
    b.enforce("occurs at most once", &count, &count, &count);
    let content = value_of(b, reader, extensions, &count, (input::CONSTRAINTS, id), tag);
    (count, content)
}

/// **Relation.** If the flag `guard` is set, an extension with this identifier has a value with this
/// tag, and the result is that one's content. If not, it is empty.
fn value_of<F: PrimeField>(
    b: &mut Builder<F>,
    reader: &mut Reader<'_, F>,
    extensions: &Entries<'_, F>,
    guard: &Lc<F>,
    (name, id): (&'static str, &[u8]),
    tag: u8,
) -> Span<F> {
    let mut rest = extensions.find_if(b, guard, reader, name, id);
    rest.start += id.len() as i64;
    reader.optional(b, guard, &mut rest, "critical", tag::BOOLEAN);
    let mut value = reader.take_if(b, guard, &mut rest, "value", tag::OCTET_STRING);
    let content = reader.take_if(b, guard, &mut value, "content", tag);
    b.scope("content", |b| value.finish(b));
    content
}
