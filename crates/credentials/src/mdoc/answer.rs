//! The circuit's checks made in the clear, gathering the offset of each key on the way.

use heirloom_circuits::HashFunction;
use sha2::{Digest, Sha256, Sha384, Sha512};
use zeroize::Zeroizing;

use super::cose::{COORDINATE_BYTES, CURVE, KEY_TYPE, KeyForm, curve_name};
use super::document::Mdoc;
use super::plan::{DIGESTS, Element, ITEM_LADDER, Sizes, names};
use super::*;
use crate::advice::Advice;
use crate::cbor::{Item, Key, advise_query};
use crate::context::Query;
use crate::error::quote;
use crate::format::Answer;
use crate::limits::Ladder;
use crate::time::{DATE_TIME_PATTERN, digits_of};
use crate::{Claim, HolderKind, Path, Request, Time};

pub(super) fn answer(
    mdoc: &Mdoc,
    request: &Request,
    holder: Option<HolderKind>,
) -> Result<Answer, Error> {
    let object = mdoc.security_object()?;
    let mut finder = Finder(Advice::default());
    finder.0.message(SIGNED, &mdoc.signed);

    let doc_type = finder.text(&object, DOC_TYPE)?;
    if doc_type != request.doc_type() {
        let wanted = quote(request.doc_type());
        return Err(Error::request_not_met(format!(
            "the mdoc's type is not the doc_type {wanted}"
        )));
    }
    let algorithm = finder.text(&object, DIGEST_ALGORITHM)?;
    let digest = DIGESTS.into_iter().find(|&(name, _)| name == algorithm).ok_or_else(|| {
        Error::unsupported(format!("the digest algorithm {} is not supported", quote(algorithm)))
    })?;
    finder.validity(&object, request.required_time()?)?;
    let holder_key = holder.map(|kind| finder.device_key(&object, kind)).transpose()?;

    let items = Items(Item::parse(&mdoc.issuer_signed)?);
    let reveal = |path: &Path| Ok(Claim::new(path.clone(), items.value(path)?));
    let claims = request.revealed().iter().map(reveal).collect::<Result<Vec<_>, Error>>()?;
    for condition in request.conditions() {
        condition.check(&items.value(condition.path())?)?;
    }

    let signed = Ladder::SIGNED.fit("the security object", mdoc.signed.len())?;
    let mut sizes = Sizes { signed, digest, items: Vec::new() };
    let digests = finder.member(&object, VALUE_DIGESTS, VALUE_DIGESTS)?;
    let elements = Element::all(&Query::all(request, &claims)?)?;
    for element in &elements {
        let path = Path::from([element.namespace, element.identifier]);
        let item = items.find(&path)?;
        finder.element(digests, digest.1, item, element).map_err(|error| error.about(&path))?;
        sizes.items.push(ITEM_LADDER.fit("an item", item.len())?);
    }
    sizes.check(&elements)?;

    let revealed = claims.iter().map(|claim| claim.value().clone()).collect();
    Ok(Answer { sizes: sizes.to_vec(), revealed, advice: finder.0, holder_key })
}

/// An `IssuerSigned`, for the items in it.
struct Items<'a>(Item<'a>);

impl<'a> Items<'a> {
    /// The `IssuerSignedItemBytes` at `path`.
    fn find(&self, path: &Path) -> Result<&'a [u8], Error> {
        let (namespace, identifier) = names(path)?;
        let items = self.0.get("nameSpaces").and_then(|all| all.get(namespace)?.as_array());
        let mut found = None;
        for item in items.unwrap_or_default() {
            let is_it =
                item.embedded()?.get(IDENTIFIER).and_then(Item::as_text) == Some(identifier);
            if is_it && found.replace(item.encoded).is_some() {
                return Err(Error::unreadable(format!("the mdoc has {path} twice")));
            }
        }
        found.ok_or_else(|| crate::error::missing(path))
    }

    fn value(&self, path: &Path) -> Result<crate::Value, Error> {
        let item = Item::parse(self.find(path)?)?.embedded()?;
        let value = item.get(ELEMENT_VALUE).ok_or_else(|| malformed(ELEMENT_VALUE));
        value.and_then(Item::to_value).map_err(|error| error.about(path))
    }
}

/// Looks up members as the circuit does, and tells it where their keys are.
struct Finder(Advice);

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

    fn validity(&mut self, object: &Item<'_>, time: Time) -> Result<(), Error> {
        let info = self.member(object, VALIDITY_INFO, VALIDITY_INFO)?;
        let mut instant = |key| {
            let text = self.member(info, key, key)?.untagged().as_text();
            text.and_then(|text| digits_of(text, DATE_TIME_PATTERN)).ok_or_else(|| {
                Error::unsupported(format!(
                    "the mdoc's {key} is not written as YYYY-MM-DDThh:mm:ssZ, as ISO/IEC 18013-5 asks"
                ))
            })
        };
        if time.digits() < instant(VALID_FROM)? {
            return Err(Error::request_not_met(format!(
                "the credential is not yet valid at {time}"
            )));
        }
        if time.digits() > instant(VALID_UNTIL)? {
            return Err(Error::request_not_met(format!("the credential has expired by {time}")));
        }
        Ok(())
    }

    fn device_key(
        &mut self,
        object: &Item<'_>,
        kind: HolderKind,
    ) -> Result<Zeroizing<Vec<u8>>, Error> {
        let info = self.member(object, DEVICE_KEY_INFO, DEVICE_KEY_INFO)?;
        let key = self.member(info, DEVICE_KEY, DEVICE_KEY)?;
        let form = KeyForm::of(kind);
        let [key_type, curve] =
            [KEY_TYPE, CURVE].map(|(name, label)| self.member(key, name, label).ok()?.as_integer());
        if (key_type, curve) != (Some(form.key_type), Some(form.curve)) {
            return Err(kind.refuse(curve_name(curve.filter(|&curve| curve != form.curve))));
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
        hash: HashFunction,
        encoded: &[u8],
        element: &Element<'_>,
    ) -> Result<(), Error> {
        self.0.message(ITEM, encoded);
        let item = Item::parse(encoded)?.embedded()?;
        self.text(&item, IDENTIFIER)?;
        let id = self.member(&item, DIGEST_ID, DIGEST_ID)?.as_integer().filter(|&id| id >= 0);
        let id = id.ok_or_else(|| malformed(DIGEST_ID))?;
        let value = self.member(&item, ELEMENT_VALUE, ELEMENT_VALUE)?;

        let signed = self.member(digests, NAMESPACE, element.namespace);
        let signed = signed.and_then(|namespace| self.member(namespace, DIGEST, id));
        let own = match hash {
            HashFunction::Sha256 => Sha256::digest(encoded).to_vec(),
            HashFunction::Sha384 => Sha384::digest(encoded).to_vec(),
            _ => Sha512::digest(encoded).to_vec(),
        };
        if signed.ok().and_then(Item::as_bytes) != Some(&own) {
            return Err(Error::signature_rejected(
                "the item's digest is not the one that was signed",
            ));
        }
        element.tests.iter().try_for_each(|&test| advise_query(&mut self.0, value, test))
    }
}
