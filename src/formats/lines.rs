//! The numbered lines of a text file, without those that hold no entry.

use std::io::Read;

use super::ReadError;
use crate::storage::LineReader;

/// The numbered lines of a file that hold more than separators.
pub(super) fn numbered(file: impl Read) -> impl Iterator<Item = Result<(usize, String), ReadError>> {
    let mut lines = LineReader::of_file(file).zip(1..);
    let mut is_binary = false;
    std::iter::from_fn(move || {
        while !is_binary {
            match lines.next()? {
                (Err(error), _) => return Some(Err(error.into())),
                (Ok(line), _) if line.contains('\0') => {
                    is_binary = true;
                    return Some(Err(ReadError::File("this is not a text file".into())));
                }
                (Ok(line), _) if is_blank(&line) => {}
                (Ok(line), number) => return Some(Ok((number, line))),
            }
        }
        None
    })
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

/// The text of a file as UTF-8, decoded as its byte-order mark says.
pub(super) fn decoded(file: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)
}

/// Tells the lines of prose that a file opens with from its bad entries.
#[derive(Default)]
pub(super) struct Titles {
    entries: usize,
    titles: usize,
}

impl Titles {
    /// More lines of prose than this are not a file of games.
    pub const MOST: usize = 10;

    /// The next entry, `text` on line `number`, with its fault as an error.
    pub fn check<T>(&mut self, number: usize, text: &str, parsed: Result<T, String>) -> Result<T, ReadError> {
        let may_be_title = self.titles == self.entries && self.titles < Titles::MOST;
        self.entries += 1;
        parsed.map_err(|fault| {
            if may_be_title && is_prose(text) {
                self.titles += 1;
                return ReadError::Title(number, fault);
            }
            ReadError::Entry(number, fault)
        })
    }
}

/// Whether `line` has a word in it, and nothing that looks like a game: a board, or moves at its start.
pub(super) fn is_prose(line: &str) -> bool {
    let line = line.to_lowercase();
    let words: Vec<&str> =
        line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_word = |word: &&&str| {
        word.chars().all(char::is_alphabetic)
            && word.contains(|c| !"xobw".contains(c))
            && !["pa", "ps", "pass", "black", "white", "turn", "moves"].contains(word)
    };
    // A word of two letters may be a slip in a move, unless there are only words, as in a greeting.
    let has_only_words = words.len() > 1 && !line.contains(|c: char| c.is_ascii_digit());
    let shortest = if has_only_words { 2 } else { 3 };
    let is_moves = |word: &&str| matches!(word.as_bytes(), [b'a'..=b'z', b'0'..=b'9', ..]);
    let cells = line.chars().filter(|c| "-*.xo".contains(*c)).count();
    let is_board = cells >= 48 && 5 * cells > line.len();
    let is_set_up = ["black:", "white:"].iter().any(|key| line.contains(key));
    let has_word = words.iter().filter(is_word).any(|word| word.len() >= shortest);
    has_word && !words.first().is_some_and(is_moves) && !is_board && !is_set_up
}
