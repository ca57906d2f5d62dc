//! Which lines of a move list make up each game.
//!
//! A game is one line, unless it has tags above it or numbered turns. Then it runs to its score, a blank
//! line, or the next game's tags or first turn. A slip in one of its lines thus fails the whole, and leaves
//! no pieces that pass for games.

use std::io::Read;
use std::iter::from_fn;

use super::lines::{is_prose, numbered, uncommented};
use super::movetext::{self, begins_with_turn, is_turn, split_score, turn_numbers};
use super::pgn::Annotations;
use super::remark::{self, Remark};
use super::tags::{self, Tags};
use super::{ReadError, Stated, variations};
use crate::game::Outcome;

/// Far more than the moves of any game.
const MAX_BYTES: usize = 1 << 20;

/// The text of one game.
#[derive(Default)]
pub(super) struct Sheet {
    pub tags: Tags,
    /// What its score says, once it has one.
    pub score: Option<Option<Outcome>>,
    /// What the comment after its moves says, if that is one of ours.
    pub remark: Option<Remark>,
    pub comments: u64,
    pub annotations: Annotations,
    /// The number of its first line of moves, or else of its last line.
    pub line: usize,
    moves: String,
    fault: Option<String>,
    last_line: usize,
    /// The first and last turn numbers.
    turns: Option<(u16, u16)>,
    /// What the numbers rise by: 2 where they count both sides' moves.
    step: Option<u32>,
    in_comment: bool,
    /// How many variations are open.
    depth: usize,
}

/// Each game's line and text.
pub(super) fn read(file: impl Read) -> impl Iterator<Item = Result<(usize, Sheet), ReadError>> {
    let mut lines = numbered(file).peekable();
    from_fn(move || {
        let mut sheet = Sheet::default();
        // A whole game does not wait for the next line, so a pipe's games are answered at once.
        while !sheet.is_whole()
            && lines
                .next_if(|line| line.as_ref().is_ok_and(|(number, line)| sheet.take(*number, line)))
                .is_some()
        {}
        if sheet.is_empty() { lines.next()?.err().map(Err) } else { Some(Ok((sheet.line, sheet))) }
    })
}

impl Sheet {
    pub fn moves(&self) -> Result<&str, String> {
        match (self.fault.as_ref().or(self.tags.fault.as_ref()), self.turns) {
            (Some(fault), _) => Err(fault.clone()),
            _ if self.in_comment => Err("a comment is not closed: expected }".into()),
            _ if self.moves.is_empty() && !self.tags.is_empty() => {
                Err("expected moves below the tags".into())
            }
            (_, Some((first @ 2.., last))) if last > first => Err(format!("expected turn 1, not {first}")),
            _ => Ok(&self.moves),
        }
    }

    pub fn stated(&self) -> Result<Stated, String> {
        Ok(self.remark.as_ref().map_or(Stated::Nothing, |remark| remark.stated).or(self.tags.stated()?))
    }

    /// Whether it has tags or numbered turns, where brackets hold variations.
    pub fn is_sheet(&self) -> bool {
        !self.tags.is_empty() || self.turns.is_some()
    }

    pub fn is_only_tags(&self) -> bool {
        self.moves.is_empty() && !self.in_comment && self.fault.is_none() && self.tags.fault.is_none()
    }

    fn is_empty(&self) -> bool {
        self.tags.is_empty() && !self.has_begun() && !self.in_comment
    }

    fn has_begun(&self) -> bool {
        !self.moves.is_empty() || self.turns.is_some() || self.score.is_some()
    }

    pub fn is_whole(&self) -> bool {
        let is_line = self.has_begun() && self.tags.is_empty() && self.turns.is_none();
        !self.in_comment && (is_line || self.score.is_some())
    }

    /// Whether it is surely a score sheet. One numbered turn may be a short game in a numbered list.
    pub fn is_sure(&self) -> bool {
        !self.tags.is_empty() || self.turns.is_some_and(|(first, last)| last != first)
    }

    /// Adds `line`, unless it belongs to the next game.
    pub fn take(&mut self, number: usize, line: &str) -> bool {
        let line = movetext::visible(line);
        let had_begun = self.has_begun();
        // Tags come first, since a name may have a `#` in it, or full-width letters of its own.
        if let Some(tags) = tags::parse(&line) {
            if had_begun || self.in_comment || !self.tags.add(&tags) {
                return false;
            }
        } else {
            let braced = (!self.tags.is_empty()).then(|| movetext::with_braced_rest(&line, self.in_comment));
            let line = braced.flatten().unwrap_or(line);
            let (text, in_comment) = movetext::unbraced(&line, self.in_comment);
            let comments = line.matches('{').count() - text.matches('{').count();
            let remark = text.split_once('#').and_then(|(_, comment)| remark::parse(comment));
            let moves_before = self.moves.len();
            let depth_before = self.depth;
            if let Some(text) = uncommented(text).map(|text| movetext::unmarked(&movetext::narrow(&text))) {
                if had_begun && !self.in_comment && !self.goes_on_with(&text, number > self.last_line + 1) {
                    return false;
                }
                self.add(&text);
                self.remark = remark.or(self.remark.take());
            }
            let line_ends = self.in_comment.then(|| number - self.last_line);
            self.annotations.take(&line, line_ends, depth_before, &self.moves[moves_before..]);
            self.comments += comments as u64;
            self.in_comment = in_comment;
        }
        if !had_begun {
            self.line = number;
        }
        self.last_line = number;
        true
    }

    fn goes_on_with(&self, text: &str, after_blank: bool) -> bool {
        if self.depth > 0 && !after_blank {
            return true;
        }
        let text = &variations::split(text, &mut 0).1;
        match (turn_numbers(text).next(), split_score(text, true)) {
            (Some(0 | 1), _) => false,
            (Some(_), _) => self.is_sure() || begins_with_turn(text),
            (None, (rest, Some(_))) if is_turn(rest) => true,
            (None, _) => self.is_sure() && !after_blank && !(self.tags.is_empty() && is_prose(text)),
        }
    }

    fn add(&mut self, text: &str) {
        let in_sheet = self.is_sheet() || begins_with_turn(&variations::split(text, &mut 0).1);
        let (moves, score) = split_score(text, in_sheet);
        self.score = score.or(self.score);
        let mut moves = moves.to_owned();
        if in_sheet {
            let (spaced, main_line) = variations::split(&moves, &mut self.depth);
            turn_numbers(&main_line).for_each(|number| self.count(number));
            moves = movetext::unnumbered(&spaced);
        }
        if self.moves.len() > MAX_BYTES {
            self.fault = Some(format!("the game is longer than the limit of {MAX_BYTES} bytes"));
            return;
        }
        if !self.moves.is_empty() {
            self.moves.push(' ');
        }
        self.moves += &moves;
    }

    fn count(&mut self, turn: u16) {
        if let Some((_, last)) = self.turns {
            let step = *self.step.get_or_insert(if turn.checked_sub(2) == Some(last) { 2 } else { 1 });
            let expected = u32::from(last) + step;
            if u32::from(turn) != expected {
                self.fault.get_or_insert_with(|| format!("expected turn {expected}, not {turn}"));
            }
        }
        self.turns = Some((self.turns.map_or(turn, |(first, _)| first), turn));
    }
}

/// What may turn out to be a title.
impl AsRef<str> for Sheet {
    fn as_ref(&self) -> &str {
        if self.is_sure() || self.in_comment { "" } else { &self.moves }
    }
}
