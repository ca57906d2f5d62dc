//! Names as one field of a line of text, in percent-encoding: `Lee, Ann` is `Lee%2C Ann`.
//!
//! Whatever a name holds, it then ends no line, opens no cell of a spreadsheet, and starts no formula.

/// `name`, or `?` if it is unknown.
pub(crate) fn encode(name: &Option<String>) -> String {
    let Some(name) = name.as_deref().filter(|name| !name.is_empty()) else { return "?".into() };
    let mut text = String::new();
    for (at, character) in name.char_indices() {
        let starts_word = at == 0 || text.ends_with(' ');
        let must_hide = match character {
            '%' | ',' | ';' | '|' | '"' => true,
            '=' | '+' | '-' | '@' | '?' | '\'' => starts_word,
            ' ' => at == 0 || at + 1 == name.len(),
            _ => {
                character.is_control()
                    || character.is_whitespace()
                    || super::movetext::is_invisible(character)
            }
        };
        if must_hide {
            text += &hidden(character);
        } else {
            text.push(character);
        }
    }
    text
}

/// An encoded name whose first character is hidden too, so that it cannot pass for a keyword or a number.
pub(super) fn disguised(encoded: &str) -> String {
    match encoded.chars().next() {
        Some(first) if first != '%' => hidden(first) + &encoded[first.len_utf8()..],
        _ => encoded.into(),
    }
}

fn hidden(character: char) -> String {
    character.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect()
}

pub(super) fn decode(text: &str) -> Option<String> {
    known(text).map(|text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into())
}

/// A name as it stands, unless that is nothing or `?`.
pub(super) fn known(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !["", "?"].contains(text))
}
