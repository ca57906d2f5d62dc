//! The numbered lines of a text file, without those that hold no entry.

use std::io::Read;

use super::ReadError;
use crate::storage::Lines;

/// The numbered lines of a file that hold more than separators.
pub(super) fn numbered(file: impl Read) -> impl Iterator<Item = Result<(usize, String), ReadError>> {
    let mut binary = false;
    let lines = Lines::of_file(file).zip(1..).map_while(move |(line, number)| match line {
        _ if binary => None,
        Ok(line) if line.contains('\0') => {
            binary = true;
            Some(Err(ReadError::File("this is not a text file".into())))
        }
        line => Some(line.map(|line| (number, line)).map_err(Into::into)),
    });
    lines.filter(|line| !line.as_ref().is_ok_and(|(_, line)| is_blank(line)))
}

/// Those lines, without their `%` and `#` comments.
pub(super) fn content(file: impl Read) -> impl Iterator<Item = Result<(usize, String), ReadError>> {
    numbered(file)
        .filter_map(|line| line.map(|(number, line)| Some((number, uncommented(line)?))).transpose())
}

/// What a line holds before its comment, unless that is blank.
pub(super) fn uncommented(mut line: String) -> Option<String> {
    line.truncate(line.find(['%', '#']).unwrap_or(line.len()));
    (!is_blank(&line)).then_some(line)
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || ",;\"".contains(c))
}

/// Parses each entry. A first one that fails and is prose is marked as a likely title.
pub(super) fn parse_entries<E: AsRef<str>, T>(
    entries: impl Iterator<Item = Result<(usize, E), ReadError>>,
    parse: impl Fn(&E) -> Result<T, String>,
) -> impl Iterator<Item = Result<(usize, T), ReadError>> {
    entries.enumerate().map(move |(index, entry)| {
        let (number, entry) = entry?;
        match parse(&entry) {
            Ok(parsed) => Ok((number, parsed)),
            Err(fault) if index == 0 && is_prose(entry.as_ref()) => Err(ReadError::Title(number, fault)),
            Err(fault) => Err(ReadError::Entry(number, fault)),
        }
    })
}

/// Whether `line` has a word in it, and nothing that looks like a game: a board, or moves at its start.
pub(super) fn is_prose(line: &str) -> bool {
    let line = line.to_lowercase();
    let words: Vec<&str> =
        line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_word = |word: &&str| {
        word.chars().all(char::is_alphabetic)
            && word.contains(|c| !"xobw".contains(c))
            && word.len() >= 3
            && !["pass", "black", "white", "turn", "moves"].contains(word)
    };
    let is_moves = |word: &&str| matches!(word.as_bytes(), [b'a'..=b'z', b'0'..=b'9', ..]);
    let is_board = line.chars().filter(|c| "-*.xo".contains(*c)).count() >= 48;
    let is_set_up = ["black:", "white:"].iter().any(|key| line.contains(key));
    words.iter().any(is_word) && !words.first().is_some_and(is_moves) && !is_board && !is_set_up
}
