//! Positions and games as text, read the way people type them.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::{Bitboard, Board, Move, Position};
use crate::game::{Color, Game, IllegalMove, Record};

/// Why text is not a move, a position or a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// This text names no move.
    #[error("{0:?} is not a move: expected a square from a1 to h8, or pass")]
    NotAMove(String),
    /// The move with this number, counted from 1 as written, has this fault.
    #[error("move {0}: {1}")]
    InMove(usize, Box<ParseError>),
    /// The rules do not allow a move.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// A board has this character where a square should be.
    #[error("the board has {0:?} where a square should be: expected X, O or -")]
    Cell(char),
    /// A board has this many squares.
    #[error("the board has {0} squares: expected 64, and then the side to move")]
    Length(usize),
    /// A board is followed by this text, which names no side.
    #[error("expected the side to move, X or O, after the board's 64 squares, but found {}", or_nothing(.0))]
    Side(String),
    /// The scored move with this number, after a position, is malformed.
    #[error("answer {0}: expected a move and its score, such as A2:+38")]
    Answer(usize),
}

fn or_nothing(text: &str) -> String {
    if text.is_empty() { "nothing".into() } else { format!("{text:?}") }
}

impl ParseError {
    pub(super) fn not_a_move(text: &str) -> ParseError {
        ParseError::NotAMove(excerpt(text))
    }
}

fn excerpt(text: &str) -> String {
    text.chars().take(12).collect()
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for square in !Bitboard(0) {
            f.write_char(self.disc(square).map_or('-', letter))?;
        }
        write!(f, " {}", letter(self.turn()))
    }
}

pub(super) fn letter(color: Color) -> char {
    match color {
        Color::Black => 'X',
        Color::White => 'O',
    }
}

impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Position, ParseError> {
        text.parse().map(|record: Record<Position>| *record.position())
    }
}

/// Reads moves from the start, or a board and any moves from there. Forced passes may be left out.
///
/// ```
/// use dawnstone::game::Record;
/// use dawnstone::othello::Position;
///
/// let record: Record<Position> = "1. F5 D6 2. C3".parse()?;
/// assert_eq!(record.to_string(), "f5d6c3");
/// # Ok::<(), dawnstone::othello::ParseError>(())
/// ```
impl FromStr for Record<Position> {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let unlabelled = super::diagram::without_labels(text);
        let text = unlabelled.as_deref().unwrap_or(text);
        let (start, mut rest) =
            if starts_with_board(text) { read_board(text)? } else { (Position::START, text) };
        let mut record = Record::new(start);
        for number in 1.. {
            let Some(word) = next_move(&mut rest) else { break };
            let played = word.parse().and_then(|mv| Ok(record.try_play_listed(mv)?));
            played.map_err(|error| ParseError::InMove(number, Box::new(error)))?;
        }
        Ok(record)
    }
}

/// Writes the moves without their passes, after the first board if that is not the usual start.
impl fmt::Display for Record<Position> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self.start() != Position::START {
            write!(f, "{}{}", self.start(), if self.moves().is_empty() { "" } else { " " })?;
        }
        // A pass at the very end is written, since no later move implies it.
        let last = self.moves().len().saturating_sub(1);
        for (index, &mv) in self.moves().iter().enumerate() {
            if mv != Move::Pass || index == last {
                write!(f, "{mv}")?;
            }
        }
        Ok(())
    }
}

impl Record<Position> {
    /// Plays the next move of a list, in which a forced pass may have been left out.
    pub(crate) fn try_play_listed(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let turn = self.position().turn();
        self.try_play_as(if mv != Move::Pass && self.position().must_pass() { !turn } else { turn }, mv)
    }

    /// Plays `mv` for `color`, as protocols and GGF give moves: the other side's forced pass may have
    /// been left out, and passes may go on after the end. An illegal move changes nothing.
    pub(crate) fn try_play_as(&mut self, color: Color, mv: Move) -> Result<(), IllegalMove> {
        let position = self.position();
        match mv {
            Move::Pass if position.outcome().is_some() => Ok(()),
            _ if position.turn() == color || position.outcome().is_some() => self.try_play(mv),
            Move::Place(_) if position.must_pass() => {
                self.try_play(Move::Pass)?;
                self.try_play(mv).inspect_err(|_| _ = self.undo())
            }
            _ => Err(IllegalMove::new(mv, "it is the other side's turn")),
        }
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;|\"'\u{feff}".contains(c)
}

/// Takes the next move's text off the front of `text`, skipping separators and move numbers.
fn next_move<'a>(text: &mut &'a str) -> Option<&'a str> {
    loop {
        *text = text.trim_start_matches(|c| is_separator(c) || "-.!?".contains(c));
        let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
        match after_number.strip_prefix(['.', ')', ':']) {
            Some(rest) if after_number.len() < text.len() => *text = rest,
            _ => break,
        }
    }
    let starts_with =
        |word: &&str| text.get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(word));
    let length = match ["pass", "pa", "ps"].into_iter().find(starts_with) {
        Some(word) => word.len(),
        None => {
            let first = text.chars().next()?.len_utf8();
            text[first..].find(|c: char| !c.is_ascii_digit()).map_or(text.len(), |digits| first + digits)
        }
    };
    let (word, rest) = text.split_at(length);
    *text = rest;
    Some(word)
}

/// What a character of a board stands for, if it is one: a disc or an empty square.
fn cell(c: char) -> Option<Option<Color>> {
    match c.to_ascii_uppercase() {
        'X' | '*' | 'B' => Some(Some(Color::Black)),
        'O' | '0' | 'W' => Some(Some(Color::White)),
        '-' | '.' | '_' => Some(None),
        _ => None,
    }
}

/// Every other character of a move list is a row number, so only a board starts mostly with cells.
fn starts_with_board(text: &str) -> bool {
    text.chars().filter(|&c| !is_separator(c)).take(8).filter(|&c| cell(c).is_some()).count() >= 6
}

/// Reads a board and its side to move, and returns the text after them.
fn read_board(text: &str) -> Result<(Position, &str), ParseError> {
    let mut symbols = text.char_indices().filter(|&(_, c)| !is_separator(c) && c != '/');
    let mut black = 0;
    let mut white = 0;
    let mut end = 0;
    for index in 0..64 {
        let (at, symbol) = symbols.next().ok_or_else(|| ParseError::Length(squares_given(text)))?;
        match cell(symbol).ok_or(ParseError::Cell(symbol))? {
            Some(Color::Black) => black |= 1 << index,
            Some(Color::White) => white |= 1 << index,
            None => {}
        }
        end = at + 1;
    }
    let rest = text[end..].trim_start_matches(is_separator);
    let (side, rest) = rest.split_once(is_separator).unwrap_or((rest, ""));
    let rest = rest.trim_start().strip_prefix("to move").unwrap_or(rest);
    let as_black = Board { mover: black, opponent: white };
    // With one square too many, that square would pass for the side, and the side would be left over.
    let left_over = is_cells(rest.trim_matches(is_separator));
    match (side.to_ascii_lowercase().as_str(), squares_given(text)) {
        ("x" | "*" | "b" | "black", _) if !left_over => Ok((Position::new(as_black, Color::Black), rest)),
        ("o" | "0" | "w" | "white", _) if !left_over => {
            Ok((Position::new(as_black.pass(), Color::White), rest))
        }
        (_, 64) => Err(ParseError::Side(excerpt(side))),
        (_, squares) => Err(ParseError::Length(squares)),
    }
}

/// The number of cells in `text`, if it holds nothing but cells and separators.
pub(crate) fn cell_count(text: &str) -> Option<usize> {
    text.chars().filter(|&c| !is_separator(c)).try_fold(0, |count, c| cell(c).map(|_| count + 1))
}

fn is_cells(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| cell(c).is_some())
}

/// How many squares `text` seems to give, not counting a side to move that stands alone.
fn squares_given(text: &str) -> usize {
    let words = text.split(|c| is_separator(c) || c == '/').filter(|word| is_cells(word));
    let lengths: Vec<usize> = words.map(str::len).collect();
    lengths.iter().sum::<usize>() - usize::from(matches!(lengths[..], [.., (2..), 1]))
}
