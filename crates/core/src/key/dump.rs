//! The text that `openssl x509 -text` prints before a certificate.
//!
//! The certificate's owner writes parts of it, line ends included, so nothing in it is a key. It
//! ends only at the certificate whose signature it printed last.

use super::pem::{BEGIN, Block};
use super::{PublicKey, ssh_line};
use crate::{Error, text};

/// How the lines begin that come before and after all that the owner wrote.
const MARKS: [&str; 5] =
    ["Certificate:", "Certificate Request:", "Signature Algorithm:", "X509v3 ", "Netscape "];

#[derive(Default)]
pub(super) struct Dump {
    /// The bytes of the latest line of hexadecimal digits.
    last_bytes: Vec<u8>,
    /// The first line that might be a key.
    doubt: Option<usize>,
    /// What `-pubkey` prints, and its line.
    printed_key: Option<(usize, PublicKey)>,
}

impl Dump {
    pub(super) fn begins(line: &str) -> bool {
        MARKS.iter().any(|mark| line.starts_with(mark))
    }

    pub(super) fn take_text(&mut self, line: usize, text: &str) {
        if let Ok(bytes) = base16ct::mixed::decode_vec(text.replace(':', "")) {
            self.last_bytes = bytes;
        }
        self.doubt = self.doubt.or(resembles_key(text).then_some(line));
    }

    /// Whether `block` is the certificate that was printed. Any other is a part of the text.
    pub(super) fn ends_at(&mut self, line: usize, block: &Block<'_>) -> Result<bool, Error> {
        let content = text::decode_base64(block.body).unwrap_or_default();
        let is_printed = self.last_bytes.is_empty()
            || content.windows(self.last_bytes.len()).any(|bytes| bytes == self.last_bytes);
        if !(is_printed && block.label.contains("CERTIFICATE")) {
            match block.key(None).ok().filter(|_| self.printed_key.is_none()) {
                Some(key) => self.printed_key = Some((line, key)),
                None => _ = self.doubt.get_or_insert(line),
            }
            return Ok(false);
        }
        self.printed_key.take_if(|(_, key)| block.key(None).is_ok_and(|own| own == *key));
        if quotes_key(block) { Ok(true) } else { self.require_no_key().map(|()| true) }
    }

    /// A key that the certificate does not account for may be one that the user meant to list.
    pub(super) fn require_no_key(&self) -> Result<(), Error> {
        let cause =
            "a key is among the text that OpenSSL printed of a certificate; remove that text";
        let line = self.doubt.or(self.printed_key.as_ref().map(|(line, _)| *line));
        line.map_or(Ok(()), |line| Err(Error::unreadable(cause).at_line(line)))
    }
}

/// Whether a certificate has a key written in one of its fields.
pub(super) fn quotes_key(block: &Block<'_>) -> bool {
    let content = text::decode_base64(block.body).unwrap_or_default();
    // A leading space keeps the bytes from passing for a byte-order mark.
    resembles_key(&text::decode(&[b" ", &content[..]].concat()))
}

pub(super) fn resembles_key(text: &str) -> bool {
    text.contains(BEGIN.trim_end()) || text.contains("\"kty\"") || ssh_line::has_data(text)
}
