//! What stands around the moves in a line of a move list: turn numbers, comments in braces, a score, and the odd
//! characters of a page that it was copied from.

use crate::game::{Color, Outcome};

/// The most that follows a number in a score sheet.
const TURN_BYTES: usize = 32;

pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

pub(super) fn visible(text: &str) -> String {
    text.replace(is_invisible, "")
}

/// Whether `word` is one move or several, each a letter and a row, with any dashes for passes between them.
pub(super) fn is_moves(word: &str) -> bool {
    let mut rest = word;
    while let Some(row) = rest.strip_prefix(|c: char| c.is_ascii_alphabetic()) {
        let after = row.trim_start_matches(|c: char| c.is_ascii_digit());
        if !(1..=2).contains(&(row.len() - after.len())) {
            return false;
        }
        rest = after.trim_start_matches(['-', ',']);
    }
    rest.is_empty() && !word.is_empty()
}

/// Each stretch of `text` with the mark that follows it, if any: `!` and `?` after a move, or PGN's `$1`.
pub(super) fn split_marks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let bytes = rest.as_bytes();
        let run = |from: usize, belongs: fn(&u8) -> bool| {
            bytes[from..].iter().take_while(|byte| belongs(byte)).count()
        };
        let mark_at = |at: usize| match bytes[at] {
            b'!' | b'?' if at > 0 && bytes[at - 1].is_ascii_digit() => {
                Some(at..at + run(at, |byte| b"!?".contains(byte)))
            }
            b'$' if run(at + 1, u8::is_ascii_digit) > 0 => Some(at..at + 1 + run(at + 1, u8::is_ascii_digit)),
            _ => None,
        };
        let mark = (0..bytes.len()).find_map(mark_at).unwrap_or(bytes.len()..bytes.len());
        let stretch = (&rest[..mark.start], &rest[mark.clone()]);
        rest = &rest[mark.end..];
        (mark.end > 0).then_some(stretch)
    })
}

/// `text` without its marks.
pub(super) fn unmarked(text: &str) -> String {
    split_marks(text).map(|(stretch, _)| stretch).collect()
}

pub(super) fn narrow(text: &str) -> String {
    let narrow = |character| match character {
        '！'..='～' => char::from_u32(u32::from(character) - u32::from('！') + u32::from('!')),
        _ => Some(character),
    };
    text.trim().chars().filter_map(narrow).collect()
}

/// The pieces of `line`, which are in turn outside braces and inside them. The first is inside if a comment is `open`.
pub(super) fn split_braces(line: &str, mut open: bool) -> Vec<&str> {
    let is_json = line.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
    if is_json && !open {
        return vec![line];
    }
    let mut pieces = Vec::new();
    let mut from = 0;
    for (at, character) in line.char_indices() {
        match (open, character) {
            (false, '%' | '#') => break,
            (false, '{') | (true, '}') => {
                open = !open;
                pieces.push(&line[from..at]);
                from = at + 1;
            }
            _ => {}
        }
    }
    pieces.push(&line[from..]);
    pieces
}

/// `line` with PGN's other kind of comment, which runs from `;` to the end of the line, put in braces. A `;` with no
/// words after it only separates moves or cells.
pub(super) fn with_braced_rest(line: &str, open: bool) -> Option<String> {
    let mut at = 0;
    for (index, piece) in split_braces(line, open).into_iter().enumerate() {
        let is_outside = open == (index % 2 == 1);
        if let Some(place) = piece.split(['#', '%']).next()?.find(';').filter(|_| is_outside) {
            let (moves, rest) = line.split_at(at + place);
            let comment = rest[1..].trim().replace('}', ")");
            let mut words = comment.split(|c: char| !c.is_alphanumeric());
            let is_word = |word: &str| {
                word.len() > 2 && word.chars().all(char::is_alphabetic) && !word.eq_ignore_ascii_case("pass")
            };
            return words.any(is_word).then(|| format!("{moves} {{{comment}}}"));
        }
        at += piece.len() + 1;
    }
    None
}

/// `line` without its comments in braces, and whether the last is still open, as the one before it may be.
pub(super) fn unbraced(line: &str, mut open: bool) -> (String, bool) {
    let mut kept = String::new();
    for (index, piece) in split_braces(line, open).into_iter().enumerate() {
        if index > 0 {
            open = !open;
            kept.push(' ');
        }
        if !open {
            kept += piece;
        }
    }
    (kept, open)
}

/// The turn's number and the rest of a word such as `3.c4` or `3)`. `3...` only repeats a number, and gives none.
fn split_number(word: &str) -> (Option<u16>, &str) {
    let numbered = word.split_once(['.', ')']).and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
    numbered.map_or((None, word), |(number, rest)| {
        rest.strip_prefix("..").map_or((Some(number), rest), |rest| (None, rest))
    })
}

pub(super) fn turn_numbers(text: &str) -> impl Iterator<Item = u16> {
    text.split_whitespace().filter_map(|word| split_number(word).0)
}

pub(super) fn unnumbered(text: &str) -> String {
    let words = text.split_whitespace().map(|word| split_number(word).1);
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Whether `text` is a move or two, as points or as offsets.
pub(super) fn is_turn(text: &str) -> bool {
    let most = if text.contains(char::is_alphabetic) { 2 } else { 4 };
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    text.len() <= TURN_BYTES && numbers.count() <= most
}

/// Whether `text` begins as a score sheet does, with a numbered turn. A numbered list of games has more to a number.
pub(super) fn begins_with_turn(text: &str) -> bool {
    let mut words = split_score(text, true).0.split_whitespace().map(split_number);
    let Some((Some(_), first)) = words.next() else { return false };
    let rest = words.take_while(|(number, _)| number.is_none()).flat_map(|(_, word)| [" ", word]);
    is_turn(&std::iter::once(first).chain(rest).collect::<String>())
}

/// The moves, and what a last score says. In a score sheet it may stand alone, or be PGN's `*`.
pub(super) fn split_score(text: &str, in_sheet: bool) -> (&str, Option<Option<Outcome>>) {
    match text.rsplit_once(char::is_whitespace).or(in_sheet.then_some(("", text))) {
        Some((moves, "*")) if in_sheet => (moves.trim_end(), Some(None)),
        Some((moves, last)) if score(last).is_some() => (moves.trim_end(), score(last)),
        _ => (text, None),
    }
}

/// `None` if `text` is no score. Black's comes first, and `0-0` gives no outcome.
pub(super) fn score(text: &str) -> Option<Option<Outcome>> {
    let points = |side: &str| match side.trim() {
        "1/2" | "½" | "0.5" => Some(1),
        number => number.parse::<u8>().ok().map(|number| 2 * i32::from(number)),
    };
    let (black, white) = text.split_once(['-', '–'])?;
    let (black, white) = (points(black)?, points(white)?);
    Some((black + white > 0).then(|| Outcome::of_lead(Color::Black, black - white)))
}

/// The outcome that a field for the result gives: as a score, as SGF's `B+R`, or in words.
pub(super) fn result(text: &str) -> Option<Outcome> {
    let text = text.trim().to_lowercase();
    let (head, rest) = text.split_once(['+', ' ']).unwrap_or((&text, ""));
    let says_won = text[head.len()..].starts_with('+')
        || rest.is_empty()
        || rest.starts_with("win")
        || rest.starts_with("won");
    let says_lost = ["resign", "lost", "lose", "forfeit"].iter().any(|verb| rest.starts_with(verb));
    match head {
        "b" | "black" if says_won || says_lost => {
            Some(Outcome::Win(if says_won { Color::Black } else { Color::White }))
        }
        "w" | "white" if says_won || says_lost => {
            Some(Outcome::Win(if says_won { Color::White } else { Color::Black }))
        }
        // As in 黑中盘胜, "black wins by resignation".
        _ if head.starts_with('黑') && head.contains(['胜', '勝']) && !head.contains('白') => {
            Some(Outcome::Win(Color::Black))
        }
        _ if head.starts_with('白') && head.contains(['胜', '勝']) && !head.contains('黑') => {
            Some(Outcome::Win(Color::White))
        }
        "draw" | "jigo" | "和棋" => Some(Outcome::Draw),
        _ if text == "0" => Some(Outcome::Draw),
        _ => score(&text.replace(':', "-")).flatten(),
    }
}

/// Like [`result`], for words that may begin with the name of black or of white, as `Ann wins` does.
pub(super) fn result_between(text: &str, players: [Option<&str>; 2]) -> Option<Outcome> {
    let mut by_name = players.into_iter().zip(["black", "white"]).filter_map(|(name, color)| {
        let rest = text.trim().strip_prefix(name?).filter(|rest| rest.starts_with(' '))?;
        result(&format!("{color}{rest}"))
    });
    match (by_name.next(), by_name.next()) {
        (Some(outcome), None) => Some(outcome),
        _ => result(text),
    }
}

/// Whether a field for the result says anything but that there is none.
pub(super) fn claims_result(text: &str) -> bool {
    const NO_RESULT: [&str; 6] = ["void", "unknown", "unfinished", "none", "ongoing", "n/a"];
    let text = text.trim().to_lowercase();
    text.contains(|c: char| c.is_alphanumeric() && c != '0') && !NO_RESULT.contains(&text.as_str())
}
