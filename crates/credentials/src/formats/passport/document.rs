//! A chip's files in their holder's hands.

use heirloom_circuits::HashFunction;
use heirloom_claims::der::{PRESENT, tag};
use heirloom_claims::{Room, Witness};
use heirloom_core::{PublicKey, text};
use zeroize::Zeroizing;

use super::cms::{Element, SignedData, Signer, malformed};
use super::zone::Zone;
use super::*;
use crate::formats::{Candidate, Document, digest_of, missing};
use crate::status::Reference;
use crate::{Format, Path, Value};

const SOD_TAG: u8 = 0x77;
const DG1_TAG: u8 = 0x61;
/// ICAO's, the one that Belgium and France have used, and China's.
const CONTENT_TYPES: [&str; 3] = ["2.23.136.1.1.1", "1.3.27.1.1.1", "1.2.840.113549.1.7.1"];

#[derive(Clone)]
pub(crate) struct Passport {
    attributes: Zeroizing<Vec<u8>>,
    signature: Zeroizing<Vec<u8>>,
    object: Zeroizing<Vec<u8>>,
    zone: Zone,
    /// How many attributes come before the digest, and how many data groups before the first.
    skipped: [usize; 2],
    algorithm: &'static str,
    /// That of the security object, and that of the data groups.
    hashes: [HashFunction; 2],
    chain: Vec<Vec<u8>>,
}

fn is_group(file: &[u8]) -> bool {
    matches!(file, [DG1_TAG, _, 0x5f, 0x1f, ..])
}

/// `Err` for what has EF.SOD's tag, and is damaged.
fn signed_data(file: &[u8]) -> Option<Result<SignedData<'_>, Error>> {
    let is_wrapped = matches!(file, [SOD_TAG, 0x80..=0x84, ..]);
    let inner = if is_wrapped { Element::first(file).map(|own| own.content) } else { Some(file) };
    let is_object = |own: &SignedData<'_>| {
        CONTENT_TYPES.contains(&&own.content_type[..]) && !own.content.is_empty()
    };
    inner
        .and_then(SignedData::read)
        .filter(is_object)
        .map(Ok)
        .or(is_wrapped.then(|| Err(malformed())))
}

/// The files in `bytes`, if those are a chip's, one after another.
pub(super) fn split(mut bytes: &[u8]) -> Option<Vec<&[u8]>> {
    const MAX_FILES: usize = 32;
    let mut files = Vec::new();
    while let Some(start) =
        bytes.iter().position(|own| ![0, 0xff].contains(own)).filter(|_| files.len() < MAX_FILES)
    {
        let file = Element::first(&bytes[start..]).map_or(&bytes[start..], |own| own.whole);
        bytes = &bytes[start + file.len()..];
        files.push(file);
    }
    let is_binary = |own: &&[u8]| is_group(own) || signed_data(own).is_some();
    files.iter().take(2).any(is_binary).then_some(files)
}

/// Finds EF.SOD and EF.DG1 among `files` by their content, which may be in hex or base64.
pub(in crate::formats) fn from_files(files: &[&[u8]]) -> Result<Box<dyn Document>, Error> {
    const MAX_TEXT_BYTES: usize = 1 << 18;
    let decoded = |file: &&[u8]| {
        (file.len() <= MAX_TEXT_BYTES)
            .then(|| text::decode_hex_or_base64(&text::decode(file)))
            .flatten()
    };
    let decoded = Vec::from_iter(files.iter().filter_map(decoded));
    let files = || files.iter().copied().chain(decoded.iter().map(|own| &own[..]));
    let groups = files()
        .filter(|own| is_group(own))
        .map(|own| Element::first(own).map_or(own, |it| it.whole));
    let group = only("EF.DG1", groups.collect(), |left, right| left == right)?;
    let within = |error: Error| error.about("the passport's EF.SOD");
    let objects = files().filter_map(signed_data).collect::<Result<_, _>>().map_err(within)?;
    let data =
        only("EF.SOD", objects, |left: &SignedData<'_>, right| left.content == right.content)?;
    let zone = Zone::new(group).map_err(|error| error.about("the passport's EF.DG1"))?;
    Ok(Box::new(Passport::read(data, zone).map_err(within)?))
}

fn only<T>(name: &str, mut found: Vec<T>, is_same: fn(&T, &T) -> bool) -> Result<T, Error> {
    match found.pop() {
        Some(last) if found.iter().all(|own| is_same(own, &last)) => Ok(last),
        Some(_) => Err(Error::unreadable(format!(
            "there are two different {name}; keep one passport's files together"
        ))),
        None => Err(Error::unreadable(format!(
            "a passport needs EF.SOD and EF.DG1 together, and there is no {name}"
        ))),
    }
}

impl Passport {
    fn read(data: SignedData<'_>, zone: Zone) -> Result<Self, Error> {
        let Signer { attributes, digest_position, hash, algorithm, signature } = data.signer()?;
        let root = Element::first(&data.content).ok_or_else(malformed)?;
        let parts = root.parts(tag::SEQUENCE).ok_or_else(malformed)?;
        let [version, named, list, ..] = parts[..] else { return Err(malformed()) };
        let (digest, groups) = (named.hash()?, list.parts(tag::SEQUENCE).ok_or_else(malformed)?);
        let position = groups
            .iter()
            .position(|own| own.content.starts_with(circuit::FIRST_GROUP))
            .ok_or_else(malformed)?;
        let own = digest_of(digest, zone.bytes());
        if groups[position].content
            != [circuit::FIRST_GROUP, &[tag::OCTET_STRING, own.len() as u8], &own].concat()
        {
            return Err(Error::signature_rejected(
                "it is not for this EF.DG1, which is another document's or was altered",
            ));
        }
        let is_plain = groups.iter().all(|own| own.tag == tag::SEQUENCE && own.is_definite())
            && [root, version, named, list].iter().all(Element::is_definite)
            && version.tag == tag::INTEGER;
        if !is_plain || digest_position > SKIPPED[0] || position > SKIPPED[1] {
            return Err(Error::unsupported(
                "what is signed in it is not DER, or has more parts than Doc 9303 has",
            ));
        }
        Ok(Self {
            attributes: attributes.into(),
            signature: signature.into(),
            skipped: [digest_position, position],
            hashes: [hash, digest],
            object: data.content.into(),
            chain: data.certificates,
            algorithm,
            zone,
        })
    }
}

impl Document for Passport {
    fn format(&self) -> Format {
        Format::Passport
    }

    fn algorithm(&self) -> &str {
        self.algorithm
    }

    fn signed_bytes(&self) -> &[u8] {
        &self.attributes
    }

    fn signature(&self) -> &[u8] {
        &self.signature
    }

    fn chain(&self) -> Result<Vec<Vec<u8>>, Error> {
        Ok(self.chain.clone())
    }

    fn status(&self, _: Kind) -> Result<Option<Reference>, Error> {
        Ok(None)
    }

    fn holder_key(&self) -> Result<Option<PublicKey>, Error> {
        Ok(None)
    }

    fn digest(&self) -> Result<HashFunction, Error> {
        Ok(self.hashes[1])
    }

    fn variant(&self) -> u8 {
        HASHES.iter().take_while(|&&own| own != self.hashes[0]).count() as u8
    }

    fn at(&self, time: Time) -> Option<Box<dyn Document>> {
        Some(Box::new(Self { zone: self.zone.at(time), ..self.clone() }))
    }

    fn period(&self) -> Result<[i128; 2], Error> {
        Ok(self.zone.period().map(i128::from))
    }

    fn value(&self, path: &Path) -> Result<Value, Error> {
        Field::of(path)
            .map(|own| self.zone.text(own).into())
            .ok_or_else(|| missing(path).noting(Field::known()))
    }

    fn candidates(&self, path: &Path, _: Room) -> Result<Vec<Candidate>, Error> {
        Ok(vec![Candidate { value: Ok(self.value(path)?), hashed_bytes: 0 }])
    }

    fn witness(&self, layout: &Layout, _: &[Option<usize>]) -> Result<Witness, Error> {
        let ([attributes, object], mut witness) = (capacities(layout.class), Witness::default());
        layout.class.require(
            "the passport's EF.SOD",
            self.attributes.len() <= attributes && self.object.len() <= object,
        )?;
        witness.message(ATTRIBUTES, &self.attributes);
        witness.message(OBJECT, &self.object);
        witness.message(GROUP, self.zone.bytes());
        for (most, skipped) in SKIPPED.into_iter().zip(self.skipped) {
            (0..most).for_each(|position| witness.number(PRESENT, (position < skipped).into()));
        }
        self.zone.give(&mut witness);
        Ok(witness)
    }
}
