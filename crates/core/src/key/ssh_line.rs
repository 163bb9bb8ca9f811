//! A line of a `.pub`, `authorized_keys`, `allowed_signers` or `known_hosts` file:
//! `[@marker] [names] [options] type data [comment]`.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::entry::{Entry, Form};
use super::terms::Terms;
use crate::Error;
use crate::text::escape;

const KEY_TYPES: [&str; 4] = ["ssh-", "ecdsa-", "sk-", "rsa-sha2-"];
/// The options of sshd(8) and ssh-keygen(1) that say nothing about when or what a key signs. Most of
/// them may also come after `no-`.
const OTHER_OPTIONS: [&str; 17] = [
    "agent-forwarding",
    "command",
    "environment",
    "from",
    "namespaces",
    "permitlisten",
    "permitopen",
    "port-forwarding",
    "principals",
    "pty",
    "restrict",
    "touch-required",
    "tunnel",
    "user-rc",
    "verify-required",
    "x11-forwarding",
    "zos-key-ring-label",
];
const AUTHORITY: &str = "it is a cert-authority, which signs only SSH certificates";

/// The line's key, if it has one, and whether nothing stands before it.
pub(super) fn read(line: usize, text: &str) -> Result<Option<(Entry, bool)>, Error> {
    let mut fields = split_unquoted(text, char::is_whitespace).peekable();
    let mut before = Vec::new();
    while let Some(key_type) = fields.next().filter(|_| before.len() <= 3) {
        // The data opens with the 32-bit length of the type's name, so with three zero bytes.
        let Some(data) = fields.next_if(|data| is_key_type(key_type) && data.starts_with("AAAA"))
        else {
            before.push(key_type);
            continue;
        };
        if fields.any(has_data) {
            let cause = "there are two keys on this line; give each a line of its own";
            return Err(Error::unreadable(cause).at_line(line));
        }
        let Some(terms) = read_terms(&before).map_err(|error| error.at_line(line))? else { break };
        let form = Form::Ssh { key_type: key_type.to_owned(), data: data.to_owned() };
        return Ok(Some((Entry { line, terms, form }, before.is_empty())));
    }
    Ok(None)
}

/// Whether a word of `text` begins as the data of an OpenSSH key does.
pub(super) fn has_data(text: &str) -> bool {
    /// Enough for the name of a key's type.
    const CHARS: usize = 20;
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    text.split(|c| !is_base64(c)).any(|word| word.starts_with("AAAA") && word.len() >= CHARS)
}

/// Whether `text` is a marker without its key, or has a key's type before data of any kind.
pub(super) fn resembles_line(text: &str) -> bool {
    const LEAST_DATA_CHARS: usize = 40;
    let mut pairs = text.split_whitespace().zip(text.split_whitespace().skip(1));
    text.starts_with("@revoked")
        || text.starts_with("@cert-authority")
        || pairs.any(|(key_type, data)| is_key_type(key_type) && data.len() >= LEAST_DATA_CHARS)
}

fn is_key_type(field: &str) -> bool {
    KEY_TYPES.iter().any(|start| field.starts_with(start))
}

/// `None` if the fields before a key are prose.
fn read_terms(mut fields: &[&str]) -> Result<Option<Terms>, Error> {
    let mut terms = Terms::default();
    match fields.split_first().map(|(marker, rest)| (marker.to_ascii_lowercase(), rest)) {
        Some((marker, rest)) if marker.trim_start_matches('@') == "revoked" => {
            (terms.is_revoked, fields) = (true, rest)
        }
        Some((marker, rest)) if marker == "@cert-authority" => {
            terms.bar_statements(AUTHORITY);
            fields = rest;
        }
        _ => {}
    }
    let is_understood = match *fields {
        [] => true,
        [only] => read_options(only, &mut terms)? || is_names(only),
        [names, options] => is_names(names) && read_options(options, &mut terms)?,
        _ => false,
    };
    Ok(is_understood.then_some(terms))
}

/// Whether `field` lists principals or hosts, or is the dash of a list's item.
fn is_names(field: &str) -> bool {
    let is_hashed_host = field.starts_with("|1|");
    let is_prose =
        field.contains('=') || field.ends_with(':') || field.starts_with(['@', '/', ';', '%']);
    let has_name = field.contains(|c: char| c.is_alphanumeric() || c == '*');
    is_hashed_host || field == "-" || (has_name && !is_prose)
}

/// Applies the options in `field`, and tells whether it holds nothing else.
fn read_options(field: &str, terms: &mut Terms) -> Result<bool, Error> {
    let mut are_all_known = true;
    for option in split_unquoted(field, |c| c == ',') {
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        match &*name.to_ascii_lowercase() {
            "cert-authority" => terms.bar_statements(AUTHORITY),
            "valid-after" => terms.begin_at(read_time(name, value)?),
            "valid-before" | "expiry-time" => terms.end_at(read_time(name, value)?),
            other => are_all_known &= OTHER_OPTIONS.contains(&other.trim_start_matches("no-")),
        }
    }
    Ok(are_all_known)
}

/// `YYYYMMDD[HHMM[SS]]`, in the system's time zone unless `Z` or `UTC` follows.
fn read_time(option: &str, value: &str) -> Result<i64, Error> {
    let value = value.trim_matches('"').to_ascii_uppercase();
    let (digits, zone) = match value.strip_suffix('Z').or(value.strip_suffix("UTC")) {
        Some(digits) => (digits, TimeZone::UTC),
        None => (&*value, TimeZone::system()),
    };
    let is_whole =
        [8, 12, 14].contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit());
    let civil =
        DateTime::strptime("%Y%m%d%H%M%S", format!("{digits:0<14}")).ok().filter(|_| is_whole);
    // The last days of the year 9999 are beyond a timestamp.
    let seconds = |civil| zone.to_timestamp(civil).map_or(i64::MAX, |time| time.as_second());
    civil.map(seconds).ok_or_else(|| {
        let option = escape(option);
        Error::unreadable(format!(
            "{option} must be a time such as \"20260601\" or \"202606011200Z\""
        ))
    })
}

/// Splits outside double quotes, so that a key inside `command="..."` is passed over.
fn split_unquoted(text: &str, is_separator: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut previous) = (false, ' ');
    let is_boundary = move |c: char| {
        is_quoted ^= c == '"' && previous != '\\';
        previous = c;
        is_separator(c) && !is_quoted
    };
    text.split(is_boundary).filter(|field| !field.is_empty())
}
