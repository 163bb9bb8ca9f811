//! The circuit of a mail.
//!
//! **Relation.** The hidden headers end with a `DKIM-Signature` that has one `d`, and they or their
//! digest are the message. Each header that is read is there once. The sender's domain is `d` or under
//! it. If the body is read, that signature has no `l`, and its `bh` is the digest of the hidden body.
//!
//! **Left to the caller.** That `d` is the domain of the key's record, as it is for any issuer's name.

use ark_ff::PrimeField;
use heirloom_circuits::{HashFunction, Message};
use heirloom_claims::gadgets::{Buffer, enforce_at_most, enforce_bytes, enforce_same};
use heirloom_claims::{HiddenText, Read, Room, Scalar};
use heirloom_r1cs::{Lc, Size};

use super::document::has_span;
use super::headers::Place;
use super::tags::Tags;
use super::*;

pub(super) fn constrain<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    Asked { layout, guards, .. }: Asked<'_, F>,
) -> SignedDocument<F> {
    let (room, one) = (Capacities::of(layout), Lc::from(1));
    let signed = cx.witness.message(b, HEADERS, room.headers);
    let mut names =
        Vec::from_iter(layout.reads.iter().filter_map(|read| Field::of(&read.path)?.header()));
    names.sort_unstable();
    names.dedup();
    let (last, places) = b.scope("headers", |b| headers::find(b, signed.bytes(), &names));
    let headers = Buffer::of_message(b, &signed);

    let (tags, signer) = b.scope("signature", |b| {
        let bytes = cx.selector.peek(b, &headers, &last, tags::NAME.len() + room.tags);
        enforce_at_most(b, "is read whole", signed.length(), last + bytes.len() as i64, 14);
        let (name, value) = bytes.split_at(tags::NAME.len());
        let name = HiddenText::new(name.to_vec(), Lc::zero()).to_lowercase(b);
        enforce_bytes(b, "is the signature", &one, name.bytes(), tags::NAME);
        let tags = Tags::new(b, value);
        let signer = text(b, cx, &tags.buffer, &tags.domain, room.domain).to_lowercase(b);
        (tags, signer)
    });
    let body = room.body.map(|capacity| {
        let body = cx.witness.message(b, BODY, capacity);
        let digest = cx.hasher(HashFunction::Sha256).digest(b, &body);
        b.scope("signature", |b| tags.enforce_body(b, &mut cx.selector, digest.bytes()));
        Buffer::of_message(b, &body)
    });

    let parts =
        Parts { room, headers, places: names.into_iter().zip(places).collect(), signer, body };
    let mut claims = Vec::new();
    for (read, guard) in layout.reads.iter().zip(guards) {
        b.scope("claim", |b| {
            let text = parts.read(b, cx, guard, read);
            let scalar = Scalar::of_text(b, &text);
            let Form::Exact(value) = &read.form else { return claims.push(scalar) };
            let words = Scalar::<F>::words_of(value)
                .into_iter()
                .map(|own| heirloom_r1cs::Value::Field(own).into());
            scalar.enforce_is(b, "is the value", guard, &Vec::from_iter(words));
        });
    }
    let message = match layout.variant {
        PREHASHED => {
            let digest = cx.hasher(HashFunction::Sha256).digest(b, &signed);
            Message::fixed(digest.bytes().iter().map(|bits| Lc::from_bits(bits)).collect())
        }
        _ => signed,
    };
    SignedDocument { message, claims, period: Default::default(), signed_at: None, status: None }
}

struct Parts<F> {
    room: Capacities,
    headers: Buffer<F>,
    places: Vec<(&'static str, Place<F>)>,
    /// `d` in lower case, then zeros.
    signer: HiddenText<F>,
    body: Option<Buffer<F>>,
}

impl<F: PrimeField> Parts<F> {
    /// **Relation.** If the flag `guard` is set, the result is a value of the read's claim.
    fn read(
        &self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        guard: &Lc<F>,
        read: &Read,
    ) -> HiddenText<F> {
        let room = if let Form::Scalar(_, room) = read.form { room } else { Room::Revealed };
        let field = Field::of(&read.path);
        let place = self.places.iter().find(|own| Some(own.0) == field.and_then(Field::header));
        let value = place.map(|(_, Place { count, start, length })| {
            b.enforce("is there once", count - 1, guard, 0);
            let span =
                [start, length].map(|own| b.product("value", Size::Small(14), own, guard).into());
            text(b, cx, &self.headers, &span, self.room.of_value(field))
        });
        match (field, value, &self.body) {
            (Some(field @ (Field::From | Field::FromDomain | Field::To)), Some(value), _) => {
                let own =
                    b.scope("address", |b| address::read(b, cx, guard, &value, has_span(read)));
                if field != Field::To {
                    let domain =
                        text(b, cx, &own.buffer, &own.domain, self.room.domain).to_lowercase(b);
                    self.enforce_aligned(b, cx, guard, &domain);
                    if field == Field::FromDomain {
                        return domain;
                    }
                }
                let address = text(b, cx, &own.buffer, &own.whole, value.bytes().len());
                if room == Room::Revealed { address } else { address.to_lowercase(b) }
            }
            (Some(Field::Date), Some(value), _) if room == Room::Date => {
                let text = headers::unfold(b, value.bytes());
                b.scope("date", |b| date::read(b, guard, &text))
            }
            (_, Some(value), _) => headers::unfold(b, value.bytes()),
            (Some(Field::SigningDomain), ..) => self.signer.clone(),
            (Some(Field::Body), _, Some(body))
                if matches!(read.form, Form::Scalar(heirloom_claims::Among::Any, _)) =>
            {
                let span = [(); 2].map(|()| cx.witness.number(b, SPAN));
                text(b, cx, body, &span, self.room.value)
            }
            _ => {
                b.enforce_equal("is a field", guard, 0);
                HiddenText::new(Vec::new(), Lc::zero())
            }
        }
    }

    /// **Relation.** If the flag `guard` is set, a dot and `domain` end with a dot and the signer's.
    fn enforce_aligned(
        &self,
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        guard: &Lc<F>,
        domain: &HiddenText<F>,
    ) {
        let [own, signer] =
            [domain, &self.signer].map(|text| [&[i64::from(b'.').into()], text.bytes()].concat());
        let offset = b
            .product("subdomain", Size::Small(9), domain.length() - self.signer.length(), guard)
            .into();
        let buffer = Buffer::new(b, &own, 1, domain.length() + 1);
        let end = cx.selector.peek(b, &buffer, &offset, signer.len());
        enforce_same(b, "is under the signer's domain", guard, [&end, &signer]);
    }
}

/// **Relation.** The result is the bytes of this span, which is within `buffer` and `capacity`, then zeros.
fn text<F: PrimeField>(
    b: &mut Builder<F>,
    cx: &mut Context<F>,
    buffer: &Buffer<F>,
    [start, length]: &[Lc<F>; 2],
    capacity: usize,
) -> HiddenText<F> {
    cx.selector.text(b, buffer, start, length, capacity).zero_padded(b)
}
