//! All that a presentation's file discloses.

use heirloom_claims::encoding::{
    read_list, read_option, read_path, write_list, write_option, write_path,
};
use heirloom_core::FileKind;
use heirloom_core::envelope::Reader;
use heirloom_engine::Curve;

use crate::header::Header;
use crate::pseudonym::Pseudonym;
use crate::request::MAX_NAMES;
use crate::{Error, Path};

/// Rises with any change that would make a release's presentations fail.
pub(crate) const VERSION: u8 = 2;

/// Every challenge of the proof covers it.
#[derive(Clone)]
pub(crate) struct JointHeader {
    /// At least one, in the order of their names and all of one time.
    pub(crate) parts: Vec<Header>,
    pub(crate) same: Vec<Vec<Path>>,
    pub(crate) separate_keys: bool,
    pub(crate) pseudonym: Option<Pseudonym>,
}

impl JointHeader {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut out = FileKind::Presentation.prefix();
        out.push(VERSION);
        for (position, part) in self.parts.iter().enumerate() {
            part.write(&mut out);
            out.push((position + 1 < self.parts.len()).into());
        }
        write_list(&mut out, &self.same, |out, group| write_list(out, group, write_path));
        out.push(self.separate_keys.into());
        write_option(&mut out, &self.pseudonym, Pseudonym::write);
        out
    }

    /// Returns the header and what follows it. Each header has one encoding.
    pub(crate) fn read(bytes: &[u8]) -> Result<(Self, &[u8]), Error> {
        let input = &mut Reader::open(bytes, FileKind::Presentation)?;
        input.choice("circuit version", &[VERSION], |version| version)?;
        let mut parts = vec![Header::read(input)?];
        while let Some(next) = read_option(input, Header::read)? {
            if parts.len() == MAX_NAMES || next.time != parts[0].time {
                return Err(input.damaged("its credentials are too many, or of two times"));
            }
            parts.push(next);
        }
        let (same, separate_keys) =
            (read_list(input, |input| read_list(input, read_path))?, input.u8()? != 0);
        let header =
            Self { parts, same, separate_keys, pseudonym: read_option(input, Pseudonym::read)? };
        let body = input.rest();
        if header.to_bytes() != bytes[..bytes.len() - body.len()] {
            return Err(input.damaged("it is not canonically encoded"));
        }
        if header.pseudonym.as_ref().is_some_and(|own| own.text(header.curve()).is_none()) {
            return Err(input.damaged("its pseudonym is malformed"));
        }
        Ok((header, body))
    }

    /// What it says of several credentials together, a printable line each.
    pub(crate) fn describe_ties(&self) -> impl Iterator<Item = String> {
        let same = self
            .same
            .iter()
            .map(|group| Vec::from_iter(group.iter().map(Path::to_string)).join(" == "));
        let is_shared =
            !self.separate_keys && self.parts.iter().filter(|own| own.holder.is_some()).count() > 1;
        same.chain(is_shared.then(|| "those holder keys are one key".to_owned()))
    }

    pub(crate) fn curve(&self) -> Curve {
        curve_of(self.parts.iter())
    }
}

/// The circuit's field: that of the first holder's key, as its pseudonym needs, or else the first issuer's.
pub(super) fn curve_of<'h>(mut parts: impl Iterator<Item = &'h Header> + Clone) -> Curve {
    let holders = parts.clone().find_map(|own| own.holder).and_then(|own| own.key.native_curve());
    holders.or(parts.next().map(|own| Curve::of(own.algorithm))).unwrap_or(Curve::P256)
}
