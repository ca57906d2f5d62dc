//! The comments and marks of a score sheet, each with its place among the moves.

use crate::formats::trees::MOST_TEXT_BYTES;
use crate::formats::{movetext, variations};

pub(super) enum Note {
    Comment(String),
    /// As it is written: `!?` or `$14`.
    Mark(String),
}

#[derive(Default)]
pub(in crate::formats) struct Annotations {
    /// Each note, after the bytes of the moves and brackets before it, without spaces and turn numbers.
    notes: Vec<(usize, Note)>,
    /// Those bytes in the lines so far.
    offset: usize,
    /// The memory that the notes take.
    bytes: usize,
}

fn without_spaces(text: &str) -> usize {
    text.split_whitespace().map(str::len).sum()
}

impl Annotations {
    /// The notes, unless there are too many.
    pub(super) fn notes(&self) -> Option<&[(usize, Note)]> {
        (self.bytes <= MOST_TEXT_BYTES).then_some(&self.notes)
    }

    /// Takes the notes of a `line` that has added `moves` to its sheet. It begins within `depth` variations. If it
    /// goes on with a comment, that is after this many `line_ends`.
    pub fn take(&mut self, line: &str, line_ends: Option<usize>, mut depth: usize, moves: &str) {
        let mut offset = self.offset;
        self.offset += without_spaces(moves);
        if self.bytes > MOST_TEXT_BYTES || line_ends.is_none() && !line.contains(['{', '!', '?', '$']) {
            return;
        }
        let mut is_comment = line_ends.is_some();
        for (index, piece) in movetext::split_braces(line, is_comment).into_iter().enumerate() {
            match (self.notes.last_mut(), line_ends) {
                (Some((_, Note::Comment(text))), Some(line_ends)) if index == 0 => {
                    *text += &"\n".repeat(line_ends);
                    *text += piece;
                    self.bytes += line_ends + piece.len();
                }
                _ if is_comment => self.push(offset, piece, Note::Comment),
                _ => {
                    let piece = movetext::narrow(piece.split(['%', '#']).next().unwrap_or_default());
                    for (stretch, mark) in movetext::split_marks(&piece) {
                        offset +=
                            without_spaces(&movetext::unnumbered(&variations::split(stretch, &mut depth).0));
                        if !mark.is_empty() {
                            self.push(offset, mark, Note::Mark);
                        }
                    }
                }
            }
            is_comment = !is_comment;
        }
    }

    fn push(&mut self, offset: usize, text: &str, note: fn(String) -> Note) {
        self.bytes += size_of::<(usize, Note)>() + text.len();
        self.notes.push((offset, note(text.into())));
    }
}
