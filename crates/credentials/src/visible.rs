//! Characters that a reader would not see.

use std::fmt::Write;

/// The invisible characters that a presentation's facts hold escaped. They are hashed, so the list
/// is part of the format.
pub(crate) fn is_escaped_in_facts(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// `text` with JSON's escapes for the characters that `is_escaped`.
pub(crate) fn escaping(text: &str, is_escaped: fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if !is_escaped(c) {
            escaped.push(c);
            continue;
        }
        for unit in c.encode_utf16(&mut [0; 2]) {
            let _ = write!(escaped, "\\u{unit:04x}");
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use heirloom_core::text::is_invisible;

    use super::*;
    use crate::testing::request;
    use crate::{Format, Predicate, Summary, Value};

    const INVISIBLE: &str =
        "\u{ad}\u{34f}\u{180e}\u{2064}\u{206a}\u{3164}\u{fe0f}\u{fff9}\u{e0041}";

    #[test]
    fn a_value_prints_as_json_with_nothing_invisible_and_with_its_accents() {
        let printed = Value::from(INVISIBLE).to_string();
        assert!(printed.is_ascii(), "{printed}");
        assert_eq!(serde_json::from_str::<String>(&printed).unwrap(), INVISIBLE);
        assert_eq!(Value::from("Zoe\u{308} हिन्दी").to_string(), "\"Zoe\u{308} हिन्दी\"");
    }

    #[test]
    fn a_fact_is_stored_as_it_always_was_and_printed_with_nothing_invisible() {
        let request = request().require("a\u{ad}", Predicate::NotEqual("\u{ad}\u{200b}".into()));
        let summary = Summary::new(Format::Jwt, vec![503, 64], &request, Vec::new()).unwrap();
        let stored = "\"a\u{ad}\" != \"\u{ad}\\u200b\"";
        assert!(String::from_utf8_lossy(&summary.to_bytes()).contains(stored));
        assert_eq!(summary.facts()[0], escaping(stored, is_invisible));
        assert!(summary.facts()[0].is_ascii());
    }
}
