//! Explains a failed check by the changes that editors, shells and Git make to a text file.
//!
//! The result only words an error. No altered message is ever accepted.

use zeroize::Zeroizing;

/// Above this, the copies and hashes would cost more than the hint is worth.
const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// Describes a change to the line ends of `message` after which `is_signed` holds.
pub(super) fn find_change(message: &[u8], is_signed: impl Fn(&[u8]) -> bool) -> Option<String> {
    if message.len() > MAX_MESSAGE_BYTES {
        return None;
    }
    if let Some(change) = find_trailing_change(message, &is_signed) {
        return Some(change.to_owned());
    }
    [("LF", &b"\n"[..]), ("CRLF", b"\r\n")].into_iter().find_map(|(name, line_end)| {
        let converted = with_line_ends(message, line_end);
        if *converted == message {
            None
        } else if is_signed(&converted) {
            Some(format!("{name} line ends in the message"))
        } else {
            let change = find_trailing_change(&converted, &is_signed)?;
            Some(format!("{name} line ends and {change}"))
        }
    })
}

fn find_trailing_change(message: &[u8], is_signed: impl Fn(&[u8]) -> bool) -> Option<&'static str> {
    let is_signed_with = |line_end: &[u8]| is_signed(&Zeroizing::new([message, line_end].concat()));
    if strip_line_end(message).is_some_and(&is_signed) {
        Some("the message's trailing newline removed")
    } else if is_signed_with(b"\n") {
        Some("a trailing newline (LF) added to the message")
    } else if is_signed_with(b"\r\n") {
        Some("a trailing newline (CRLF) added to the message")
    } else {
        None
    }
}

fn strip_line_end(line: &[u8]) -> Option<&[u8]> {
    line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n"))
}

fn with_line_ends(message: &[u8], line_end: &[u8]) -> Zeroizing<Vec<u8>> {
    let mut converted = Zeroizing::new(Vec::with_capacity(2 * message.len()));
    for line in message.split_inclusive(|&byte| byte == b'\n') {
        match strip_line_end(line) {
            Some(content) => converted.extend(content.iter().chain(line_end)),
            None => converted.extend(line),
        }
    }
    converted
}
