//! The one reader that cuts key, issuer and ring files into entries.
//!
//! Other people write the comments in such files, and the subjects of their certificates, so free
//! text never adds a key. Nor does a key go missing unnoticed: outside a comment, whatever looks
//! like a part of one is an entry or an error.

use std::io::Read;

use der::Decode;
use der::asn1::ObjectIdentifier;
use zeroize::Zeroizing;

use super::dump::{Dump, quotes_key, resembles_key};
use super::entry::{Entry, Form};
use super::pem::{self, BEGIN, Block, END};
use super::source::{Position, Source, unread};
use super::{LeftOut, asn1, json, ssh_line};
use crate::{Error, text};

/// Formats that hold a key but need converting first: how each begins, and the remedy.
const FOREIGN_FORMATS: [(&str, &str); 4] = [
    (
        "---- BEGIN SSH2",
        "RFC 4716 key files are not supported; convert it with `ssh-keygen -i -f FILE`",
    ),
    (
        "PuTTY-User-Key-File",
        "PuTTY key files are not supported; convert it with `puttygen FILE -L`",
    ),
    ("-----BEGIN PGP PUBLIC", OPENPGP),
    ("-----BEGIN PGP PRIVATE", OPENPGP),
];
const OPENPGP: &str = "OpenPGP keys are not supported; pass the key as PEM, JWK or OpenSSH";
/// A compressed P-256 point in base64.
const MIN_BARE_CHARS: usize = 44;

pub(crate) type Sink<'a> = dyn FnMut(Entry) -> Result<(), Error> + 'a;

/// What a file holds beside its entries.
#[derive(Default)]
pub struct Remainder {
    /// The first line that is neither a key nor a comment, in a file without PEM.
    pub stray_line: Option<usize>,
    pub left_out: LeftOut,
    /// The label of a PEM block that holds no key.
    pub(super) other_label: Option<String>,
    pub(super) has_json: bool,
}

/// Gives each entry of `file` to `sink`. None can be trusted until this returns `Ok`.
pub fn scan(file: &mut dyn Read, sink: &mut Sink<'_>) -> Result<Remainder, Error> {
    let position = Position::default();
    let source = Source::new(file, &position);
    let mut scanner = Scanner { source, position: &position, sink, seen: Seen::default() };
    let mut buffer = Zeroizing::new(String::with_capacity(4096));
    loop {
        let ahead = scanner.source.next_text().map_err(unread)?;
        if ahead.is_empty() {
            return scanner.seen.finish();
        }
        if scanner.seen.dump.is_none() && json::opens(ahead) {
            scanner.take_json()?;
        } else {
            buffer.clear();
            scanner.take_line(&mut buffer)?;
        }
    }
}

struct Scanner<'a, 's> {
    source: Source<'a>,
    position: &'a Position,
    sink: &'a mut Sink<'s>,
    seen: Seen,
}

/// What has passed. Each `Option<usize>` is the first line of its kind.
#[derive(Default)]
struct Seen {
    entries: usize,
    remainder: Remainder,
    curve: Option<ObjectIdentifier>,
    has_block: bool,
    dump: Option<Dump>,
    /// The latest certificate that ended a dump.
    dumped_certificate: Option<usize>,
    /// A key that would be free text among PEM blocks: a bare one, a JWK, or OpenSSH's after other words.
    loose_key: Option<usize>,
    /// A block that is a setting's value, as in `KEY="-----BEGIN`.
    assigned_block: Option<usize>,
    /// A certificate that has a key written in one of its own fields.
    quoting_certificate: Option<usize>,
    /// The entries that are not part of a setting's value.
    unassigned: usize,
}

impl Scanner<'_, '_> {
    fn take_json(&mut self) -> Result<(), Error> {
        let (seen, sink, position) = (&mut self.seen, &mut self.sink, self.position);
        seen.remainder.has_json = true;
        json::scan(&mut self.source, position, &mut |entry| {
            if entry.terms.is_for_encryption {
                seen.remainder.left_out.add(entry.line, "it is for encryption");
                return Ok(());
            }
            position.found_key();
            seen.loose_key.get_or_insert(entry.line);
            seen.entries += 1;
            seen.unassigned += 1;
            sink(entry)
        })
    }

    /// Takes a line, and those that its PEM blocks run on to.
    fn take_line(&mut self, text: &mut String) -> Result<(), Error> {
        let mut line = self.position.line();
        self.source.append_line(text).map_err(unread)?;
        let (mut at, mut is_assigned) = (0, false);
        loop {
            let rest = skip_line_ends(&text[at..]);
            at = text.len() - rest.len();
            if let Some((_, remedy)) = FOREIGN_FORMATS.iter().find(|(it, _)| rest.starts_with(it)) {
                return Err(Error::unsupported(*remedy));
            }
            if !rest.starts_with(BEGIN) {
                let Some(name_length) = self.take_text(line, rest.trim_end())? else {
                    return Ok(());
                };
                self.seen.assigned_block.get_or_insert(line);
                (at, is_assigned) = (at + name_length, true);
            }
            let first_line = line;
            let mut searched = at;
            while !text[searched..].contains(END)
                && (searched == at || !text[searched..].contains(BEGIN))
            {
                (searched, line) = (text.len(), self.position.line());
                if !self.source.append_line(text).map_err(unread)? {
                    break;
                }
            }
            let (block, length) =
                Block::split(&text[at..]).map_err(|error| error.at_line(first_line))?;
            self.take_block(first_line, &block, is_assigned)?;
            at += length;
        }
    }

    fn take_block(
        &mut self,
        line: usize,
        block: &Block<'_>,
        is_assigned: bool,
    ) -> Result<(), Error> {
        let seen = &mut self.seen;
        seen.has_block = true;
        if !block.holds_key() {
            // Keys could sit among other text than base64, or in a container.
            let content = text::decode_base64(block.body).filter(|_| !block.body.contains('-'));
            let content = content.filter(|_| !["PKCS7", "CMS", "PKCS12"].contains(&block.label));
            let content = content.ok_or_else(|| pem::not_a_key(block.label).at_line(line))?;
            match block.label {
                "EC PARAMETERS" => seen.curve = ObjectIdentifier::from_der(&content).ok(),
                label => seen.remainder.other_label = Some(label.to_owned()),
            }
            return Ok(());
        }
        if let Some(dump) = &mut seen.dump
            && !dump.ends_at(line, block)?
        {
            return Ok(());
        }
        if seen.dump.take().is_some() {
            seen.dumped_certificate = Some(line);
        }
        if block.label.contains("CERTIFICATE") && quotes_key(block) {
            seen.quoting_certificate.get_or_insert(line);
        }
        let entry = Entry::new(line, Form::pem(block, seen.curve));
        self.emit(entry, is_assigned)
    }

    /// Takes a line that begins no block. If it sets a name to one, gives the length before that.
    fn take_text(&mut self, line: usize, text: &str) -> Result<Option<usize>, Error> {
        let refuse = |cause: &str| Err(Error::unreadable(cause).at_line(line));
        // An editor may show two lines where OpenSSH sees one.
        if text.contains('\r') {
            return refuse(
                "there is a carriage return inside this line; end lines with LF or CRLF",
            );
        }
        if text.is_empty() || text.starts_with('#') || text.starts_with("```") {
            return Ok(None);
        }
        if Dump::begins(text) {
            self.seen.dump.get_or_insert_default();
        }
        if let Some(dump) = &mut self.seen.dump {
            dump.take_text(line, text);
        } else if !text.starts_with("subject=") && !text.starts_with("issuer=") {
            if let Some((entry, is_first_on_line)) = ssh_line::read(line, text)? {
                if !is_first_on_line && !entry.terms.is_revoked {
                    self.seen.loose_key.get_or_insert(line);
                }
                return self.emit(entry, false).map(|()| None);
            }
            if let Some((name, _)) = text.split_once(BEGIN).filter(|(name, _)| is_setting(name)) {
                return Ok(Some(name.len()));
            }
            if let Some(bytes) = bare_key(text) {
                self.seen.loose_key.get_or_insert(line);
                return self.emit(Entry::new(line, Form::Bare(bytes)), false).map(|()| None);
            }
            if text.contains("\"kty\"") {
                return refuse("a JWK is among other text, which is not valid JSON");
            }
            if resembles_key(text) || text.contains(END) || ssh_line::resembles_line(text) {
                return refuse(
                    "a key is cut, or is among other text; give it lines of its own, and begin a \
                     comment with #",
                );
            }
        }
        // The fields of a binary certificate can hold whole lines of text.
        if text.contains(|c| matches!(c, '\x01'..='\x06')) {
            return refuse("this is binary data among text; convert a certificate to PEM");
        }
        self.seen.remainder.stray_line.get_or_insert(line);
        Ok(None)
    }

    fn emit(&mut self, entry: Entry, is_assigned: bool) -> Result<(), Error> {
        self.position.found_key();
        self.seen.entries += 1;
        self.seen.unassigned += usize::from(!is_assigned);
        (self.sink)(entry)
    }
}

impl Seen {
    /// Refuses a file in which an entry might have been free text after all.
    fn finish(mut self) -> Result<Remainder, Error> {
        self.dump.as_ref().map_or(Ok(()), Dump::require_no_key)?;
        let doubts = [
            (
                self.dumped_certificate.filter(|_| self.dump.is_some()),
                "OpenSSL's printed text goes on after this certificate, which may be a part of it; remove that text",
            ),
            (
                self.quoting_certificate
                    .filter(|_| self.entries > 1 && self.remainder.stray_line.is_some()),
                "this certificate has a key written in a field; remove the text around the PEM blocks",
            ),
            (
                self.loose_key.filter(|_| self.has_block),
                "among PEM blocks, another key must be an OpenSSH key that begins its line",
            ),
            (
                self.assigned_block.filter(|_| self.unassigned > 0),
                "a PEM block begins in other text; start it on a new line",
            ),
        ];
        if let Some((line, cause)) =
            doubts.into_iter().find_map(|(line, cause)| Some((line?, cause)))
        {
            return Err(Error::unreadable(cause).at_line(line));
        }
        self.remainder.stray_line.take_if(|_| self.has_block);
        Ok(self.remainder)
    }
}

/// Text copied out of JSON or an environment variable has its line ends spelled out.
fn skip_line_ends(text: &str) -> &str {
    text.trim_start().trim_start_matches("\\r").trim_start_matches("\\n").trim_start()
}

/// Whether `text` is what stands before a value in a shell script, a `.env` file or YAML.
fn is_setting(text: &str) -> bool {
    let is_frame = |c: char| c.is_whitespace() || "\"'`".contains(c);
    let text = text.trim_start_matches("export ").trim_matches(is_frame);
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
    text.is_empty()
        || text.strip_suffix(['=', ':']).is_some_and(|it| is_name(it.trim_matches(is_frame)))
}

fn bare_key(line: &str) -> Option<Zeroizing<Vec<u8>>> {
    let bytes = (line.len() >= MIN_BARE_CHARS).then(|| text::decode_hex_or_base64(line))??;
    asn1::read_binary(&bytes).is_some_and(|key| key.is_ok() || bytes[0] == 0x30).then_some(bytes)
}
