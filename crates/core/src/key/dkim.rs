//! DKIM key records (RFC 6376), bare or as `dig`, `host`, `nslookup` and zone files write them.

use der::Decode;
use pkcs1::RsaPublicKeyRef;
use spki::SubjectPublicKeyInfoRef;

use super::material::damaged;
use super::{LeftOut, PublicKey, Terms, asn1, listing};
use crate::text::{self, quote};
use crate::{Algorithm, Error, ErrorKind};

const MAX_RECORD_BYTES: usize = 4 << 20;
const LABEL: &str = "._domainkey";
/// RFC 8301 allows no less.
pub const LEAST_MAIL_BITS: usize = 1024;

#[derive(Default)]
struct Line {
    number: usize,
    words: Vec<String>,
    /// Its quoted strings, joined.
    text: Option<String>,
}

fn is_recognised(text: &str) -> bool {
    let begins_tag = |(at, _)| {
        text[..at].chars().next_back().is_none_or(|c| c.is_whitespace() || "\";".contains(c))
    };
    text.match_indices("p=").any(begins_tag)
        && !text.contains("-----BEGIN")
        && !text.starts_with(['{', '['])
}

/// Every key that counts, if `bytes` are records. `file_name` gives the domain of one that names none.
pub(super) fn read(
    bytes: &[u8],
    file_name: &str,
) -> Option<Result<(Vec<PublicKey>, LeftOut), Error>> {
    let text = (bytes.len() <= MAX_RECORD_BYTES).then(|| text::decode(bytes))?;
    Some(text::unfence(&text)).filter(|own| is_recognised(own)).map(|own| keys(own, file_name))
}

/// The key of a file that has one.
pub(super) fn only(bytes: &[u8]) -> Option<Result<PublicKey, Error>> {
    let several = |_| Error::unreadable("the records have several keys; read them as a set");
    Some(
        read(bytes, "")?
            .and_then(|(keys, _)| keys.try_into().map(|[own]: [_; 1]| own).map_err(several)),
    )
}

fn keys(text: &str, file_name: &str) -> Result<(Vec<PublicKey>, LeftOut), Error> {
    let stem = file_name.strip_suffix(".txt").unwrap_or(file_name);
    let (named, mut keys, mut left_out) = (domain_of(stem), Vec::new(), LeftOut::default());
    let records = records(text)?;
    if records.is_empty() {
        return Err(Error::unreadable("the file has no TXT record of a name under _domainkey"));
    }
    for (line, own, record) in records {
        if let Some((own, named)) =
            own.as_ref().zip(named.as_ref()).filter(|(own, named)| own != named)
        {
            let [own, named] = [own, named].map(|it| quote(it));
            return Err(Error::unreadable(format!(
                "the record is for {own}, but its file's name says {named}"
            ))
            .at_line(line));
        }
        match key(&record, own.or(named.clone())) {
            Ok(key) => keys.push(key),
            Err(cause) if cause.kind() == ErrorKind::Unreadable => return Err(cause.at_line(line)),
            Err(cause) => left_out.add(line, cause),
        }
    }
    if keys.is_empty() {
        return Err(Error::unsupported(format!(
            "the file has no DKIM record that counts: {left_out}"
        )));
    }
    Ok((listing::merge(&keys), left_out))
}

/// Each record's line, its domain and its text.
fn records(text: &str) -> Result<Vec<(usize, Option<String>, String)>, Error> {
    if !text.contains('"') {
        let (before, record) =
            text.split_once(" TXT ").or(text.split_once("\tTXT\t")).unwrap_or(("", text));
        return Ok(vec![(1, before.split_whitespace().next().and_then(domain_of), record.into())]);
    }
    let (mut origin, mut alias, mut records) = (None::<String>, None::<[String; 2]>, Vec::new());
    for Line { number, words, text } in lines(text)? {
        let whole = |name: &String| match &origin {
            Some(origin) if !name.ends_with('.') => format!("{name}.{origin}").to_ascii_lowercase(),
            _ => name.to_ascii_lowercase(),
        };
        // The domain that signs is the one which was asked for, wherever its alias leads.
        let asked = words.first().map(whole).map(|own| match &alias {
            Some([asked, target]) if target.trim_end_matches('.') == own.trim_end_matches('.') => {
                asked.clone()
            }
            _ => own,
        });
        let is_alias = words.iter().any(|own| ["CNAME", "alias", "canonical"].contains(&&own[..]));
        match (text, asked, &words[..]) {
            (None, _, [directive, name]) if directive == "$ORIGIN" => origin = Some(name.clone()),
            (None, Some(asked), [.., target]) if is_alias => alias = Some([asked, whole(target)]),
            (Some(text), asked, _)
                if asked.as_ref().is_none_or(|own| own.contains(LABEL))
                    || text.contains("DKIM1") =>
            {
                records.push((number, asked.as_deref().and_then(domain_of), text));
                alias = None;
            }
            _ => {}
        }
    }
    Ok(records)
}

/// A master file's lines (RFC 1035), without comments. Strings on a line of their own go on from the last.
fn lines(text: &str) -> Result<Vec<Line>, Error> {
    let (mut lines, mut is_grouped) = (Vec::<Line>::new(), false);
    for (number, mut rest) in (1..).zip(text.lines()) {
        let is_record =
            |own: &Line| own.text.is_some() || own.words.iter().any(|word| word == "TXT");
        let goes_on = rest.trim_start().strip_prefix('"').is_some_and(|own| !own.starts_with("v="))
            && lines.last().is_some_and(is_record);
        if lines.is_empty() || !is_grouped && !goes_on {
            lines.push(Line { number, ..Line::default() });
        }
        let Some(line) = lines.last_mut() else { continue };
        while let Some(first) = rest.chars().next().filter(|&own| own != ';') {
            let after = &rest[first.len_utf8()..];
            rest = match first {
                '"' => string(after, line.text.get_or_insert_default())
                    .ok_or_else(|| damaged("a string lacks its closing quote").at_line(number))?,
                '(' | ')' => {
                    is_grouped = first == '(';
                    after
                }
                _ if first.is_whitespace() => after,
                _ => {
                    let end = rest
                        .find(|c: char| c.is_whitespace() || "\"();".contains(c))
                        .unwrap_or(rest.len());
                    line.words.push(rest[..end].into());
                    &rest[end..]
                }
            };
        }
    }
    Ok(lines)
}

/// Adds a quoted string to `out`, and returns what follows it.
fn string<'t>(text: &'t str, out: &mut String) -> Option<&'t str> {
    let mut chars = text.chars();
    loop {
        let code = || {
            text[text.len() - chars.as_str().len()..]
                .strip_prefix('\\')?
                .get(..3)?
                .parse::<u8>()
                .ok()
        };
        match (code(), chars.next()?) {
            (Some(code), _) => out.extend(chars.nth(2).map(|_| char::from(code))),
            (_, '\\') => out.push(chars.next()?),
            (_, '"') => return Some(chars.as_str()),
            (_, other) => out.push(other),
        }
    }
}

/// That of `SELECTOR._domainkey.DOMAIN`, unless it is one label, as in a name that is relative.
fn domain_of(name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase();
    let domain = name.split_once(LABEL)?.1.strip_prefix('.')?.trim_end_matches('.');
    let is_plain = domain.bytes().all(|own| own.is_ascii_alphanumeric() || b"-._".contains(&own));
    (is_plain && domain.contains('.') && domain.len() <= 253).then(|| domain.into())
}

fn key(record: &str, domain: Option<String>) -> Result<PublicKey, Error> {
    let mut tags = Vec::new();
    for tag in record.split(';').map(str::trim).filter(|own| !own.is_empty()) {
        let (name, value) =
            tag.split_once('=').map_or(("", ""), |(name, value)| (name.trim(), value.trim()));
        let is_new = tags.len() < 32 && tags.iter().all(|&(own, _)| own != name);
        if name.is_empty()
            || !name.bytes().all(|own| own.is_ascii_alphanumeric() || own == b'_')
            || !is_new
        {
            return Err(damaged("its DKIM record is not a list of tags, each there once"));
        }
        tags.push((name, value));
    }
    let tag = |name| tags.iter().find(|own| own.0 == name).map(|own| own.1);
    let lists = |name, any: &[&str]| {
        tag(name).map(|all| all.split(':').any(|own| any.contains(&own.trim())))
    };
    let data = tag("p")
        .and_then(text::decode_base64)
        .ok_or_else(|| damaged("its `p` is missing or not base64"))?;
    let objections = [
        (data.is_empty(), "it is revoked"),
        (tag("v").is_some_and(|own| own != "DKIM1"), "its version is not DKIM1"),
        (
            lists("t", &["y"]) == Some(true),
            "it is in test mode (t=y), where mail counts as unsigned",
        ),
        (
            lists("h", &["sha256"]) == Some(false),
            "it allows only SHA-1, or another hash than SHA-256",
        ),
        (lists("s", &["email", "*"]) == Some(false), "it is not for mail"),
    ];
    if let Some((_, reason)) = objections.into_iter().find(|own| own.0) {
        return Err(Error::unsupported(reason));
    }
    let (key, algorithm) = match tag("k").unwrap_or("rsa") {
        "ed25519" => (PublicKey::from_ed25519(&data)?, Algorithm::EdDsa),
        "rsa" => {
            let wrapped = SubjectPublicKeyInfoRef::from_der(&data)
                .ok()
                .filter(|own| own.algorithm.oid == asn1::RSA);
            let bare = wrapped.map_or(&data[..], |own| own.subject_public_key.raw_bytes());
            let key =
                RsaPublicKeyRef::from_der(bare).map_err(|_| damaged("its `p` is no RSA key"))?;
            let [modulus, exponent] = [key.modulus, key.public_exponent].map(|own| own.as_bytes());
            (PublicKey::from_rsa_of_at_least(LEAST_MAIL_BITS, modulus, exponent)?, Algorithm::Rs256)
        }
        other => {
            return Err(Error::unsupported(format!(
                "the key type {} is not supported",
                quote(other)
            )));
        }
    };
    Ok(key.restricted(Terms::of_mail(domain, algorithm)))
}
