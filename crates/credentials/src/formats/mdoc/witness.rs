//! Finding members as the circuit does, and telling it the offset of each key.

use heirloom_claims::cbor::{Item, Key, give_offsets};
use heirloom_claims::{Form, Witness};

use super::plan::ElementRead;
use super::*;
use crate::formats::digest_of;
use crate::{Path, Step};

pub(super) fn gather(
    mdoc: &Mdoc,
    layout: &Layout,
    choices: &[Option<usize>],
) -> Result<Witness, Error> {
    let (object, mut finder) = (mdoc.security_object()?, Finder::default());
    finder.0.message(SIGNED, &mdoc.signed);
    finder.text(&object, DOC_TYPE)?;
    finder.text(&object, DIGEST_ALGORITHM)?;
    let info = finder.member(&object, VALIDITY_INFO, VALIDITY_INFO)?;
    for key in
        [VALID_FROM, VALID_UNTIL].into_iter().chain(layout.reads_signing_time.then_some(SIGNED_AT))
    {
        finder.member(info, key, key)?;
    }
    layout.holder.map(|_| finder.device_key(&object)).transpose()?;
    layout.status.map(|kind| finder.reference(&object, kind)).transpose()?;
    let digests = finder.member(&object, VALUE_DIGESTS, VALUE_DIGESTS)?;
    for element in &Element::all(layout)? {
        let path = Path::from([element.namespace, element.identifier]);
        let placeholder =
            element.placeholder().filter(|_| choices[element.reads[0].position].is_none());
        let item = placeholder.as_deref().map_or_else(|| mdoc.item(&path), Ok)?;
        let found =
            finder.element(item, element, layout, choices).and_then(|id| match placeholder {
                Some(_) => finder.any_digest(digests),
                None => {
                    finder.digest(digests, (element.namespace, id), &digest_of(layout.digest, item))
                }
            });
        let fits =
            found.and_then(|()| layout.class.require("its item", item.len() <= element.capacity));
        fits.map_err(|error| error.about(&path))?;
    }
    Ok(finder.0)
}

#[derive(Default)]
pub(super) struct Finder(Witness);

impl Finder {
    pub(super) fn member<'i, 'a, 'k>(
        &mut self,
        map: &'i Item<'a>,
        name: &'static str,
        key: impl Into<Key<'k>>,
    ) -> Result<&'i Item<'a>, Error> {
        let (key, value) = map.member(key).ok_or_else(|| malformed(name))?;
        self.0.number(name, key.offset);
        Ok(value)
    }

    fn text<'a>(&mut self, map: &Item<'a>, key: &'static str) -> Result<&'a str, Error> {
        self.member(map, key, key)?.as_text().ok_or_else(|| malformed(key))
    }

    fn digest(
        &mut self,
        digests: &Item<'_>,
        (namespace, id): (&str, i128),
        own: &[u8],
    ) -> Result<(), Error> {
        let signed =
            self.member(digests, NAMESPACE, namespace).and_then(|all| self.member(all, DIGEST, id));
        if signed.ok().and_then(Item::as_bytes) != Some(own) {
            return Err(Error::signature_rejected(
                "the item's digest is not the one that was signed",
            ));
        }
        Ok(())
    }

    fn any_digest(&mut self, digests: &Item<'_>) -> Result<(), Error> {
        let first = digests
            .members()
            .find_map(|(namespace, all)| Some((namespace, all.members().next()?.0)));
        let (namespace, id) = first.ok_or_else(|| malformed(VALUE_DIGESTS))?;
        self.0.number(NAMESPACE, namespace.offset);
        self.0.number(DIGEST, id.offset);
        Ok(())
    }

    /// The result is the item's digest ID.
    fn element(
        &mut self,
        encoded: &[u8],
        element: &Element<'_>,
        layout: &Layout,
        choices: &[Option<usize>],
    ) -> Result<i128, Error> {
        self.0.message(ITEM, encoded);
        let item = Item::parse(encoded)?.embedded()?;
        self.text(&item, IDENTIFIER)?;
        let id = self.member(&item, DIGEST_ID, DIGEST_ID)?.as_integer().filter(|&id| id >= 0);
        let whole = self.member(&item, ELEMENT_VALUE, ELEMENT_VALUE)?;
        for &ElementRead { position, steps, form } in &element.reads {
            let part = match (form, choices[position]) {
                (_, None) if birth_date::is_read(element.identifier, steps, form) => continue,
                (&Form::Scalar(_, room), _)
                    if birth_date::is_read(element.identifier, steps, form) =>
                {
                    birth_date::value_of(whole, room)?.0
                }
                (_, choice) => {
                    // A placeholder's arrays have one element, whatever the index.
                    let step = |step: &Step| match step {
                        Step::Index(_) if choice.is_none() => Step::Any,
                        _ => step.clone(),
                    };
                    let routes = value::routes(whole, &Vec::from_iter(steps.iter().map(step)))?;
                    let route =
                        routes.get(choice.unwrap_or(0)).ok_or_else(|| malformed(ELEMENT_VALUE))?;
                    route.offsets.iter().for_each(|&offset| self.0.number(ELEMENT, offset));
                    route.end
                }
            };
            let (part, &Form::Scalar(_, room)) = (part.untagged(), form) else {
                give_offsets(&mut self.0, part.untagged())?;
                continue;
            };
            let fits = part.content().len() <= room.bytes(layout.class.text());
            layout.class.require("text that is tested", fits)?;
        }
        id.ok_or_else(|| malformed(DIGEST_ID))
    }
}
