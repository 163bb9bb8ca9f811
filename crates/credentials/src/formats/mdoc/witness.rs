//! Finding members as the circuit does, and telling it the offset of each key.

use heirloom_circuits::HashFunction;
use heirloom_claims::cbor::{Item, Key, give_offsets};
use heirloom_claims::{Among, Form, Witness};
use sha2::{Digest, Sha256, Sha384, Sha512};
use zeroize::Zeroizing;

use super::cose::{COORDINATE_BYTES, CURVE, KEY_TYPE, KeyForm, curve_name};
use super::*;
use crate::Path;
use crate::formats::other_holder_key;

pub(super) fn gather(mdoc: &Mdoc, layout: &Layout, choices: &[usize]) -> Result<Witness, Error> {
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
    layout.holder.map(|curve| finder.device_key(&object, curve)).transpose()?;
    let digests = finder.member(&object, VALUE_DIGESTS, VALUE_DIGESTS)?;
    for element in &Element::all(layout)? {
        let path = Path::from([element.namespace, element.identifier]);
        let item = mdoc.item(&path)?;
        finder
            .element(digests, item, element, layout, choices)
            .map_err(|error| error.about(&path))?;
    }
    Ok(finder.0)
}

#[derive(Default)]
pub(super) struct Finder(Witness);

impl Finder {
    fn member<'i, 'a, 'k>(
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

    pub(super) fn device_key(
        &mut self,
        object: &Item<'_>,
        kind: Curve,
    ) -> Result<Zeroizing<Vec<u8>>, Error> {
        let info = self.member(object, DEVICE_KEY_INFO, DEVICE_KEY_INFO)?;
        let key = self.member(info, DEVICE_KEY, DEVICE_KEY)?;
        let form = KeyForm::of(kind);
        let [key_type, curve] =
            [KEY_TYPE, CURVE].map(|(name, label)| self.member(key, name, label).ok()?.as_integer());
        if (key_type, curve) != (Some(form.key_type), Some(form.curve)) {
            return Err(other_holder_key(
                kind,
                curve_name(curve.filter(|&curve| curve != form.curve)),
            ));
        }
        let mut bytes = Zeroizing::new(Vec::with_capacity(2 * COORDINATE_BYTES));
        for &(name, label) in form.coordinates {
            let coordinate = self.member(key, name, label).ok().and_then(Item::as_bytes);
            bytes.extend(coordinate.filter(|own| own.len() == COORDINATE_BYTES).ok_or_else(
                || {
                    Error::unsupported(
                        "the device key is compressed, or a coordinate is not 32 bytes",
                    )
                },
            )?);
        }
        Ok(bytes)
    }

    fn element(
        &mut self,
        digests: &Item<'_>,
        encoded: &[u8],
        element: &Element<'_>,
        layout: &Layout,
        choices: &[usize],
    ) -> Result<(), Error> {
        self.0.message(ITEM, encoded);
        let item = Item::parse(encoded)?.embedded()?;
        self.text(&item, IDENTIFIER)?;
        let id = self.member(&item, DIGEST_ID, DIGEST_ID)?.as_integer().filter(|&id| id >= 0);
        let id = id.ok_or_else(|| malformed(DIGEST_ID))?;
        let value = self.member(&item, ELEMENT_VALUE, ELEMENT_VALUE)?;

        let signed = self.member(digests, NAMESPACE, element.namespace);
        let signed = signed.and_then(|namespace| self.member(namespace, DIGEST, id));
        let own = match layout.digest {
            HashFunction::Sha256 => Sha256::digest(encoded).to_vec(),
            HashFunction::Sha384 => Sha384::digest(encoded).to_vec(),
            _ => Sha512::digest(encoded).to_vec(),
        };
        if signed.ok().and_then(Item::as_bytes) != Some(&own) {
            return Err(Error::signature_rejected(
                "the item's digest is not the one that was signed",
            ));
        }
        for &(position, form) in &element.reads {
            let (mut value, &Form::Scalar(among, room)) = (value.untagged(), form) else {
                give_offsets(&mut self.0, value.untagged())?;
                continue;
            };
            if among == Among::Elements {
                let chosen = value
                    .children
                    .get(choices[position])
                    .ok_or_else(|| malformed(ELEMENT_VALUE))?;
                self.0.number(ELEMENT, chosen.offset);
                value = chosen.untagged();
            }
            let fits = value.content().len() <= room.bytes(layout.class.text())
                || value.as_integer().is_some();
            layout.class.require("text that is tested", fits)?;
        }
        layout.class.require("its item", encoded.len() <= element.capacity)
    }
}
