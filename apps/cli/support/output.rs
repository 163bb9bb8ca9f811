//! Results on stdout and messages on stderr. Unlike `println!`, none of this panics.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use heirloom::{LeftOut, Revealed};
use heirloom_core::text::is_invisible;
use serde_json::{Value, json};

use super::Failure;

/// Prints a result.
pub(crate) fn line(text: impl Display) -> Result<(), Failure> {
    printed(writeln!(io::stdout().lock(), "{text}"))
}

/// Judges a write to stdout. A reader that has gone away, as `head` does, is no error.
pub(crate) fn printed(outcome: io::Result<()>) -> Result<(), Failure> {
    match outcome {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::unusable(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Prints one line of JSON. It is all ASCII, so nothing in it acts on a terminal.
pub(crate) fn json(value: &Value) -> Result<(), Failure> {
    json_text(&value.to_string())
}

/// [`json`] for a value that is already written on one line.
pub(crate) fn json_text(json: &str) -> Result<(), Failure> {
    let ascii = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    line(json.encode_utf16().map(ascii).collect::<String>())
}

/// Prints a message. If stderr is gone too, there is nobody left to tell.
pub(crate) fn note(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "heirloom: {text}");
}

pub(crate) fn note_left_out(file: &Path, left_out: Option<&LeftOut>) {
    left_out.into_iter().for_each(|left_out| note(format_args!("{}: {left_out}", path(file))));
}

/// `bytes` in double quotes, with control characters and whatever is not UTF-8 escaped.
pub(crate) fn quote(bytes: &[u8]) -> String {
    format!("\"{}\"", escape(bytes, &['\'']))
}

pub(crate) fn path(path: &Path) -> String {
    escape(path.as_os_str().as_encoded_bytes(), &['\'', '"', '\\'])
}

fn escape(bytes: &[u8], kept: &[char]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                _ if kept.contains(&c) => text.push(c),
                _ if is_invisible(c) && !c.is_ascii() => text.extend(c.escape_unicode()),
                _ => text.extend(c.escape_debug()),
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

/// One of our own values as a table shows it: strings have no quotes.
pub(crate) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// One line for a disclosed range.
pub(crate) fn revealed_text(part: &Revealed) -> String {
    format!("{:?} {}", part.range(), quote(part.bytes()))
}

pub(crate) fn revealed_json(parts: &[Revealed]) -> Value {
    let describe = |part: &Revealed| {
        let (range, text) = (part.range(), str::from_utf8(part.bytes()).ok());
        json!({"start": range.start, "end": range.end, "hex": hex::encode(part.bytes()), "text": text})
    };
    parts.iter().map(describe).collect()
}
