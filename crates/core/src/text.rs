//! Text as editors and shells save it, and quoting it safely in messages.
//!
//! Any of these buffers may hold a private key or a signature, so each is allocated once, at its
//! full size, and zeroised on drop.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};
use zeroize::Zeroizing;

/// The most characters of an input that a message quotes.
const MAX_QUOTED_CHARS: usize = 64;

/// Makes text from an input fit for a message: short, and with nothing that a terminal acts on.
pub fn escape(text: &str) -> String {
    let mut chars = text.chars();
    let mut quoted: String = chars.by_ref().take(MAX_QUOTED_CHARS).map(escape_char).collect();
    if chars.next().is_some() {
        quoted.push_str("...");
    }
    quoted
}

/// [`escape`]d, and between quotes.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text))
}

/// `text` with JSON's escapes for the characters that `is_escaped`.
pub fn json_escapes(text: &str, is_escaped: fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_escaped(c) {
            escaped.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

fn escape_char(c: char) -> String {
    match is_invisible(c) && !c.is_ascii() {
        true => c.escape_unicode().collect(),
        false => c.escape_debug().collect(),
    }
}

/// Whether a terminal could act on `c`, or show it as nothing, or reorder text because of it.
pub fn is_invisible(c: char) -> bool {
    // After a letter, the standard library escapes controls, formatting, separators and unassigned
    // characters, but no accents. The rest are Unicode's other default ignorables, and blank Braille.
    let is_unprintable = || format!("a{c}").escape_debug().nth(1) == Some('\\');
    match c {
        ' '..='~' => false,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{2800}' => true,
        '\u{180b}'..='\u{180f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' => true,
        '\u{e0100}'..='\u{e01ef}' => true,
        _ => is_unprintable(),
    }
}

/// Decodes UTF-8, or UTF-16 after its byte-order mark, without invisible fillers.
///
/// What does not decode becomes U+FFFD, so a comment in a legacy code page does no harm.
pub fn decode(bytes: &[u8]) -> Zeroizing<String> {
    let mut text = Zeroizing::new(encoding_rs::UTF_8.decode(bytes).0.into_owned());
    drop_fillers(&mut text);
    text
}

/// Removes what joining files and pasting leave in text: byte-order marks, zero-width spaces, and
/// the end marks of DOS and C.
pub(crate) fn drop_fillers(text: &mut String) {
    // Nearly every file has none, and this test is many times faster than the removal.
    if text.bytes().fold(false, |any, byte| any | (byte == 0) | (byte == 0x1a) | !byte.is_ascii()) {
        text.retain(|c| !matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}' | '\0'));
    }
}

/// Whether `decode` was given text rather than binary data.
///
/// Random bytes that open like a UTF-16 mark often decode cleanly, but never to mostly ASCII.
pub fn is_printable(text: &str) -> bool {
    let is_binary =
        |c: char| c == char::REPLACEMENT_CHARACTER || (c.is_control() && !c.is_whitespace());
    !text.contains(is_binary) && 2 * text.bytes().filter(u8::is_ascii).count() >= text.len()
}

/// Trims `text`, and takes it out of a Markdown code fence if it was pasted with one.
pub fn unfence(text: &str) -> &str {
    let text = text.trim();
    let fenced = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    fenced.and_then(|inner| inner.split_once(['\n', '\r'])).map_or(text, |(_, body)| body.trim())
}

/// Gives `parse` text as UTF-8 without a fence around it, and anything else as it is.
pub fn unwrapped<T>(bytes: &[u8], parse: impl FnOnce(&[u8]) -> T) -> T {
    let text = decode(bytes);
    parse(if is_printable(&text) { unfence(&text).as_bytes() } else { bytes })
}

/// Decodes hex or, failing that, base64, with or without quotes around it.
///
/// Hex digits are also base64, but the base64 of 64 random bytes keeps to them with a probability
/// below 2^-128.
pub fn decode_hex_or_base64(text: &str) -> Option<Zeroizing<Vec<u8>>> {
    let text = unfence(text).trim_matches(['"', '\'']);
    decode_hex(text).or_else(|| decode_base64(text))
}

/// Decodes hex as dumps print it: wrapped, spaced, split by colons or after `0x`.
fn decode_hex(text: &str) -> Option<Zeroizing<Vec<u8>>> {
    let text = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).unwrap_or(text);
    let mut digits = join(text.split(|c: char| c.is_whitespace() || c == ':'), text.len() + 1);
    if digits.len() % 2 == 1 {
        // A number printed without its leading zero.
        digits.insert(0, '0');
    }
    let mut bytes = Zeroizing::new(vec![0; digits.len() / 2]);
    base16ct::mixed::decode(digits.as_bytes(), &mut bytes).ok()?;
    Some(bytes)
}

/// Decodes base64 or base64url, padded or not, with white space anywhere.
pub fn decode_base64(text: &str) -> Option<Zeroizing<Vec<u8>>> {
    // Text copied out of JSON or an environment variable has its line ends spelled out.
    let lines = text.split("\\n").flat_map(|line| line.split("\\r"));
    let symbols = join(lines.flat_map(str::split_whitespace), text.len());
    let mut bytes = Zeroizing::new(vec![0; base64::decoded_len_estimate(symbols.len())]);
    let length = [STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT]
        .iter()
        .find_map(|engine| engine.decode_slice(symbols.as_bytes(), &mut bytes).ok())?;
    bytes.truncate(length);
    Some(bytes)
}

fn join<'a>(pieces: impl Iterator<Item = &'a str>, capacity: usize) -> Zeroizing<String> {
    let mut joined = Zeroizing::new(String::with_capacity(capacity));
    joined.extend(pieces);
    joined
}

/// Whether `text` is a JWS, JWT or SD-JWT in compact form. `eyJ` is how `{"` begins in base64.
pub(crate) fn is_compact_token(text: &str) -> bool {
    text.trim_start().starts_with("eyJ") && text.matches('.').count() >= 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_text_is_short_and_inert() {
        assert_eq!(escape("a\x1b[2J\n\"\u{202e}é"), r#"a\u{1b}[2J\n\"\u{202e}é"#);
        assert_eq!(escape(&"x".repeat(64)), "x".repeat(64));
        assert_eq!(escape(&"x".repeat(65)), "x".repeat(64) + "...");
    }

    #[test]
    fn both_base64_alphabets_decode_at_every_length() {
        for (text, length) in [("-_-_", 3), ("+/+/", 3), ("-_8", 2), ("+/8=", 2), ("-w", 1)] {
            assert_eq!(**decode_base64(text).unwrap(), [0xfb, 0xff, 0xbf][..length]);
        }
        assert!(decode_base64("+_+_").is_none());
    }
}
