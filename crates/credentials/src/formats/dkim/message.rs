//! From a mail as it was saved to what each of its signatures signs. The mail crates check signatures
//! only through DNS, and keep the canonical form to themselves.

use heirloom_claims::limits::{MAX_BYTES, require_at_most};
use heirloom_core::text::{self, quote};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::Mail;
use crate::Error;
use crate::formats::{Document, Parsed};

const SIGNATURE: &str = "dkim-signature";
const MAX_HEADERS: usize = 1024;
const MAX_SIGNATURES: usize = 8;
const CRLF: &[u8] = b"\r\n";

type Bytes = Zeroizing<Vec<u8>>;

struct Message<'m> {
    /// Each as its lines, without their ends.
    headers: Vec<Vec<&'m [u8]>>,
    names: Vec<&'m [u8]>,
    body: &'m [u8],
}

fn is_space(byte: &u8) -> bool {
    b" \t".contains(byte)
}

/// Whether they end in LF or CRLF.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&own| own == b'\n')
        .map(|own| own.strip_suffix(CRLF).or(own.strip_suffix(b"\n")).unwrap_or(own))
}

fn name_of<'m>(header: &[&'m [u8]]) -> &'m [u8] {
    header[0].split(|&own| own == b':').next().unwrap_or_default().trim_ascii_end()
}

impl<'m> Message<'m> {
    /// `None` unless it begins with headers, or with an mbox's line and then those.
    fn read(bytes: &'m [u8]) -> Option<Self> {
        let mut rest =
            bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        let mut headers = Vec::<Vec<_>>::new();
        while let Some(whole) = rest
            .split_inclusive(|&own| own == b'\n')
            .next()
            .filter(|_| headers.len() <= MAX_HEADERS)
        {
            let line = lines(whole).next()?;
            rest = &rest[whole.len()..];
            match line.first() {
                None => break,
                Some(first) if is_space(first) => {
                    headers.last_mut().filter(|own| own.len() < MAX_BYTES / 16)?.push(line)
                }
                _ if line.contains(&b':') && name_of(&[line]).iter().all(u8::is_ascii_graphic) => {
                    headers.push(vec![line])
                }
                _ if headers.is_empty() && line.starts_with(b"From ") => {}
                _ => return None,
            }
        }
        Some(Self { names: headers.iter().map(|own| name_of(own)).collect(), headers, body: rest })
    }

    fn named(&self, name: &[u8]) -> impl DoubleEndedIterator<Item = &Vec<&'m [u8]>> {
        self.headers
            .iter()
            .zip(&self.names)
            .filter(move |own| own.1.eq_ignore_ascii_case(name))
            .map(|own| own.0)
    }

    fn signed(&self, header: &[&[u8]]) -> Result<Box<dyn Document>, Error> {
        require_at_most("its size", header.iter().map(|own| own.len()).sum(), MAX_BYTES)?;
        let whole = String::from_utf8(header.join(CRLF))
            .map_err(|_| Error::unreadable("it is not UTF-8"))?;
        let (name, value) = whole.split_once(':').unwrap_or_default();
        let tags =
            Vec::from_iter(value.split(';').map(|own| own.split_once('=').unwrap_or((own, ""))));
        let optional = |name| {
            let mut found = tags
                .iter()
                .filter(|own| own.0.trim() == name)
                .map(|own| String::from_iter(own.1.split_whitespace()));
            let first = found.next();
            found
                .next()
                .map_or(Ok(first), |_| Err(Error::unreadable(format!("it has `{name}` twice"))))
        };
        let tag =
            |name| optional(name)?.ok_or_else(|| Error::unreadable(format!("it has no `{name}`")));
        let base64 = |name| {
            text::decode_base64(&tag(name)?)
                .ok_or_else(|| Error::unreadable(format!("its `{name}` is not base64")))
        };
        let algorithm = match &tag("a")?.to_ascii_lowercase()[..] {
            "rsa-sha256" => "RS256",
            "ed25519-sha256" => "EdDSA",
            "rsa-sha1" => {
                return Err(Error::unsupported("it uses SHA-1 (rsa-sha1), which RFC 8301 bans"));
            }
            other => {
                return Err(Error::unsupported(format!(
                    "the algorithm {} is not supported",
                    quote(other)
                )));
            }
        };
        let forms = optional("c")?.map_or("simple".into(), |own| own.to_ascii_lowercase());
        let is_relaxed = |form| match form {
            "simple" | "relaxed" => Ok(form == "relaxed"),
            other => Err(Error::unsupported(format!(
                "the canonicalization {} is not supported",
                quote(other)
            ))),
        };
        let (of_headers, of_body) = forms.split_once('/').unwrap_or((&forms, "simple"));

        let limit = optional("l")?
            .map(|own| own.parse::<usize>().map_err(|_| Error::unreadable("its `l` is no number")));
        let (body, limit) = (canonical_body(self.body, is_relaxed(of_body)?), limit.transpose()?);
        if body
            .get(..limit.unwrap_or(body.len()))
            .is_none_or(|own| Sha256::digest(own)[..] != base64("bh").unwrap_or_default()[..])
        {
            return Err(Error::signature_rejected(
                "the body is not the one that was signed; save the mail again as its original",
            ));
        }

        let (names, mut headers) = (tag("h")?.to_ascii_lowercase(), Bytes::default());
        let names = Vec::from_iter(names.split(':'));
        require_at_most("the number of signed headers", names.len(), MAX_HEADERS)?;
        for (position, name) in names.iter().enumerate() {
            let earlier = names[..position].iter().filter(|&own| own == name).count();
            let mut others =
                self.named(name.as_bytes()).filter(|own| !std::ptr::eq(&own[..], header));
            if let Some(own) = others.nth_back(earlier) {
                headers.extend(
                    canonical_header(&own.join(CRLF), is_relaxed(of_headers)?).iter().chain(CRLF),
                );
                require_at_most("the size of the signed headers", headers.len(), MAX_BYTES)?;
            }
        }
        let emptied = value.split(';').map(|own| match own.split_once('=') {
            Some((name, _)) if name.trim() == "b" => &own[..=name.len()],
            _ => own,
        });
        let own = format!("{name}:{}", Vec::from_iter(emptied).join(";"));
        headers.extend(canonical_header(own.as_bytes(), is_relaxed(of_headers)?).iter());
        let body = (body.len() <= MAX_BYTES).then_some(body);
        Ok(Box::new(Mail::new(headers, body, algorithm, base64("b")?)))
    }
}

/// Appends `text` with one space for each run of them, and none at its end.
fn push_collapsed(out: &mut Vec<u8>, text: &[u8]) {
    for (position, word) in text.split(is_space).enumerate().filter(|own| !own.1.is_empty()) {
        out.extend((position > 0).then_some(b' ').iter().chain(word));
    }
}

fn canonical_header(header: &[u8], is_relaxed: bool) -> Bytes {
    let Some(colon) = header.iter().position(|&own| own == b':').filter(|_| is_relaxed) else {
        return header.to_vec().into();
    };
    let mut out =
        Bytes::new([&header[..colon].trim_ascii_end().to_ascii_lowercase()[..], b":"].concat());
    let value =
        Bytes::new(lines(&header[colon + 1..]).flatten().copied().skip_while(is_space).collect());
    push_collapsed(&mut out, &value);
    out
}

fn canonical_body(body: &[u8], is_relaxed: bool) -> Bytes {
    let (mut out, mut end) =
        (Bytes::new(Vec::with_capacity(body.len() + lines(body).count() + 2)), 0);
    for line in lines(body) {
        let start = out.len();
        if is_relaxed {
            push_collapsed(&mut out, line)
        } else {
            out.extend(line)
        }
        end = if out.len() > start { out.len() + CRLF.len() } else { end };
        out.extend(CRLF);
    }
    out.truncate(end);
    out.extend(if end == 0 && !is_relaxed { CRLF } else { &[] });
    out
}

pub(super) fn parse(bytes: &[u8]) -> Option<Parsed> {
    let message = Message::read(bytes)?;
    let signatures = Vec::from_iter(message.named(SIGNATURE.as_bytes()).take(MAX_SIGNATURES));
    let one = |header: &&Vec<&[u8]>| {
        require_at_most("the number of the mail's headers", message.headers.len(), MAX_HEADERS)?;
        message.signed(header).map_err(|error| error.about("the mail's DKIM-Signature"))
    };
    (!signatures.is_empty()).then(|| signatures.iter().map(one).collect())
}

pub(in crate::formats) fn is_unsigned(bytes: &[u8]) -> bool {
    Message::read(bytes).is_some_and(|own| own.named(b"from").next().is_some())
}
