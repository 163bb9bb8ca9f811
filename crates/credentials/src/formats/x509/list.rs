//! A certificate revocation list (RFC 5280) in DER, or several in PEM with their signers' chains.

use heirloom_claims::limits::require_at_most;
use heirloom_core::key::{decoded_blocks, trim_zeros};
use heirloom_core::{Time, text};

use super::certificate::{Extension, Sealed, instant};
use super::element::{Element, Elements};
use super::tag;
use crate::Error;
use crate::status::{Content, Kind, Served};
use crate::trust::MAX_CERTIFICATES;

const MAX_CRLS: usize = 64;
const WHAT: &str = "list";
/// With one of these a list speaks of only some certificates, or of another issuer's.
const PARTIAL: [&[u8]; 3] = [b"\x55\x1d\x1b", b"\x55\x1d\x1c", b"\x55\x1d\x1d"];

pub(in crate::formats) fn parse(bytes: &[u8]) -> Option<Result<Vec<Served>, Error>> {
    if let [tag::SEQUENCE, 0x80..=0x84, ..] = bytes {
        return Some(read(bytes, Vec::new()).map(|own| vec![own]));
    }
    let text = text::decode(bytes);
    let armoured = || {
        let (lists, chain) =
            (decoded_blocks(&text, "X509 CRL")?, decoded_blocks(&text, "CERTIFICATE")?);
        require_at_most("the number of certificates in the chain", chain.len(), MAX_CERTIFICATES)?;
        require_at_most("the number of CRLs in the file", lists.len(), MAX_CRLS)?;
        if lists.is_empty() {
            return Err(Error::unreadable("the file has no PEM block \"X509 CRL\""));
        }
        lists.iter().map(|own| read(own, chain.clone())).collect()
    };
    text.contains("-----BEGIN ").then(armoured)
}

fn read(der: &[u8], chain: Vec<Vec<u8>>) -> Result<Served, Error> {
    let malformed = |_| Error::unreadable("this is not a valid CRL");
    let sealed = Sealed::read(der).map_err(malformed)?;
    let Fields { times, serials, is_whole } = Fields::read(&sealed).map_err(malformed)?;
    if !is_whole {
        return Err(Error::unsupported(
            "the CRL is a delta, covers only a part of its issuer's certificates, or has a critical \
             extension; pass the complete one",
        ));
    }
    Ok(Served {
        content: Content::listed(Kind::Serial, String::new(), serials)?,
        issued_at: unix(times[0])?,
        not_before: None,
        expiry: times.get(1).copied().map(unix).transpose()?,
        signed: sealed.signed.to_vec(),
        signature: sealed.signature.to_vec(),
        algorithm: sealed.algorithm()?,
        key_id: None,
        chain,
    })
}

fn unix(digits: i64) -> Result<i128, Error> {
    let [month, day, hour, minute, second] = [8, 6, 4, 2, 0].map(|at| digits / 10i64.pow(at) % 100);
    // The last year stands for never, and reaches beyond any `Time`.
    let year = (digits / 10i64.pow(10)).min(9998);
    let time: Time =
        format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z").parse()?;
    Ok(time.unix().into())
}

struct Fields<'a> {
    /// Of this update, and perhaps of the next.
    times: Vec<i64>,
    serials: Vec<&'a [u8]>,
    is_whole: bool,
}

impl<'a> Fields<'a> {
    fn read(sealed: &Sealed<'a>) -> Result<Self, Error> {
        let mut parts = Elements::new(sealed.signed).last(tag::SEQUENCE, WHAT)?.inside();
        parts.optional(tag::INTEGER, WHAT)?;
        parts.take(tag::SEQUENCE, WHAT)?;
        parts.take(tag::SEQUENCE, WHAT)?;
        let mut fields =
            Self { times: vec![instant(&mut parts)?], serials: Vec::new(), is_whole: true };
        for tag in [tag::UTC_TIME, tag::GENERALIZED_TIME] {
            let next = parts.optional(tag, WHAT)?;
            fields
                .times
                .extend(next.map(|own| instant(&mut Elements::new(own.whole))).transpose()?);
        }
        let mut entries =
            parts.optional(tag::SEQUENCE, WHAT)?.map_or(Elements::new(&[]), Element::inside);
        while !entries.is_empty() {
            let mut entry = entries.take(tag::SEQUENCE, WHAT)?.inside();
            fields.serials.push(trim_zeros(entry.take(tag::INTEGER, WHAT)?.content));
            entry.any(WHAT)?;
            fields.heed(entry.optional(tag::SEQUENCE, WHAT)?)?;
            entry.finish(WHAT)?;
        }
        let wrapper = parts.optional(0xa0, WHAT)?;
        fields.heed(wrapper.map(|own| own.inside().last(tag::SEQUENCE, WHAT)).transpose()?)?;
        parts.finish(WHAT).map(|()| fields)
    }

    fn heed(&mut self, extensions: Option<Element<'_>>) -> Result<(), Error> {
        let all = extensions.map_or(Ok(Vec::new()), Extension::all)?;
        self.is_whole &=
            !all.iter().any(|own| own.is_critical() || PARTIAL.contains(&own.id.content));
        Ok(())
    }
}
