//! Positions and games as text.

use std::fmt;

use super::{Point, Position, Rule};
use crate::game::{Color, Game, IllegalMove, Record};

/// The longest text that is read. A full board of the largest size takes about 4,000 bytes.
const LONGEST_TEXT: usize = 1 << 16;
/// The most characters of a wrong word that an error repeats.
const LONGEST_QUOTE: usize = 24;

/// Why a text or a list of stones is not a position.
///
/// ```
/// use dawnstone::gomoku::{Position, Rule};
///
/// let error = Position::parse("h8 i9 h8", Rule::Freestyle, 15).unwrap_err();
/// assert_eq!(error.to_string(), "move 3: h8 is illegal: the point is taken");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// No rule has this name.
    #[error("unknown rule {0:?}: expected freestyle, standard or renju")]
    Rule(String),
    /// No board has this size.
    #[error("a board cannot be {0} wide: expected {min} to {max}", min = Position::MIN_SIZE, max = Position::MAX_SIZE)]
    Size(u8),
    /// This is not a point of any board.
    #[error("{0:?} is not a point: expected a column from a to v and a row from 1 to 22, such as h8")]
    Point(String),
    /// A move cannot be read.
    #[error("move {number}: cannot read {text:?}: expected a point such as h8, or an offset such as 1,-2")]
    #[non_exhaustive]
    Unreadable {
        /// The move's number, from 1.
        number: usize,
        /// What stood there.
        text: String,
    },
    /// A move is repeated, off the board, or after the end of the game.
    #[error("move {number}: {error}")]
    #[non_exhaustive]
    Move {
        /// The move's number, from 1.
        number: usize,
        /// What is wrong with it.
        error: IllegalMove,
    },
    /// A stone of a set-up position is repeated or off the board.
    #[error("stone {number}: {error}")]
    #[non_exhaustive]
    Stone {
        /// The stone's number, from 1.
        number: usize,
        /// What is wrong with it.
        error: IllegalMove,
    },
    /// A set-up position has this word where it does not belong.
    #[error("unexpected {0:?}: expected a position such as \"black:h8,h9 white:i9 turn:white\"")]
    SetUp(String),
    /// No game could reach this position.
    #[error("both sides have five in a row, which no game can reach")]
    TwoWinners,
    /// The text is longer than any position needs.
    #[error("the text is longer than {LONGEST_TEXT} bytes")]
    TooLong,
}

impl Position {
    /// Reads the position that a game ends in, in any notation of [`parse_record`].
    pub fn parse(text: &str, rule: Rule, size: u8) -> Result<Position, PositionError> {
        Ok(parse_record(text, rule, size)?.position().clone())
    }
}

/// Reads a game in one of three notations. Case, spaces, commas and move numbers are free.
///
/// | notation | example |
/// |---|---|
/// | moves, black first | `h8i9h7` |
/// | offsets from the centre, to the right and down, black first | `0,0, 1,-1, 0,1` |
/// | a set-up position, and any moves from it | `black:h7,h8 white:i9 turn:white moves:h9` |
///
/// Without `turn:`, white moves if black has more stones.
///
/// ```
/// use dawnstone::gomoku::{Rule, parse_record};
///
/// let record = parse_record("H8 i9, h7", Rule::Freestyle, 15)?;
/// assert_eq!(record, parse_record("0,0, 1,-1, 0,1", Rule::Freestyle, 15)?);
/// assert_eq!(record.position().to_string(), "black:h7,h8 white:i9 turn:white");
/// # Ok::<(), dawnstone::gomoku::PositionError>(())
/// ```
pub fn parse_record(text: &str, rule: Rule, size: u8) -> Result<Record<Position>, PositionError> {
    if text.len() > LONGEST_TEXT {
        return Err(PositionError::TooLong);
    }
    let text = text.to_lowercase();
    let (start, text) = match text.split_once("moves:") {
        Some((set_up, moves)) => (parse_set_up(set_up, rule, size)?, moves),
        None if text.contains(':') => (parse_set_up(&text, rule, size)?, ""),
        None => (Position::new(rule, size)?, text.as_str()),
    };
    let mut record = Record::new(start);

    let moves: Vec<_> = if text.contains(char::is_alphabetic) {
        let is_move_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
        // A number is skipped only with its full stop, so that a move that has lost its letter is noticed.
        let parts = words(text).flat_map(|word| {
            word.split_once('.')
                .filter(|(head, _)| is_move_number(head))
                .map_or(word, |(_, rest)| rest)
                .split('-')
        });
        parts.flat_map(split_points).map(|word| read_point(word).ok_or_else(|| quote(word))).collect()
    } else {
        let numbers: Vec<_> = words(text).collect();
        numbers.chunks(2).map(|pair| read_offset(pair, size).ok_or_else(|| quote(&pair.join(",")))).collect()
    };
    for (number, read) in (1..).zip(moves) {
        let point = read.map_err(|text| PositionError::Unreadable { number, text })?;
        point
            .and_then(|point| record.try_play(point))
            .map_err(|error| PositionError::Move { number, error })?;
    }
    Ok(record)
}

/// Writes what [`parse_record`] reads: the moves, after the first position if that is not the usual start.
impl fmt::Display for Record<Position> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.start().is_start() {
            write!(f, "{}{}", self.start(), if self.moves().is_empty() { "" } else { " moves:" })?;
        }
        self.moves().iter().try_for_each(|point| write!(f, "{point}"))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let separates = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '\u{feff}');
    text.split(separates).filter(|word| !word.is_empty())
}

/// Splits `h8i9` after each row number.
fn split_points(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let row = word.trim_start_matches(|c: char| !c.is_ascii_digit());
        let rest = row.trim_start_matches(|c: char| c.is_ascii_digit());
        let point = &word[..word.len() - rest.len()];
        word = rest;
        (!point.is_empty()).then_some(point)
    })
}

fn quote(word: &str) -> String {
    word.chars().take(LONGEST_QUOTE).collect()
}

fn off_the_board(text: &str) -> IllegalMove {
    IllegalMove::new(quote(text), "the point is off the board")
}

/// `None` unless the word is a letter and a number.
fn read_point(word: &str) -> Option<Result<Point, IllegalMove>> {
    let row = word.strip_prefix(|c: char| c.is_ascii_lowercase())?;
    let is_number = !row.is_empty() && row.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| word.parse().map_err(|_| off_the_board(word)))
}

/// `None` unless the words are two numbers.
fn read_offset(pair: &[&str], size: u8) -> Option<Result<Point, IllegalMove>> {
    let [x, y] = pair else { return None };
    let from_edge = |offset: &str| Some(offset.parse::<i64>().ok()?.saturating_add((size / 2).into()));
    let point = Point::from_top_left(from_edge(x)?, from_edge(y)?, size);
    Some(point.ok_or_else(|| {
        IllegalMove::new(quote(&pair.join(",")), "as an offset from the centre, the point is off the board")
    }))
}

fn parse_set_up(text: &str, rule: Rule, size: u8) -> Result<Position, PositionError> {
    let unexpected = |word: &str| PositionError::SetUp(quote(word));
    let color = |word: &str| match word {
        "black" | "b" => Ok(Color::Black),
        "white" | "w" => Ok(Color::White),
        _ => Err(unexpected(word)),
    };
    let spaced = text.replace(':', " : ");
    let mut words = words(&spaced).peekable();
    let mut key = "";
    let mut stones = Vec::new();
    let mut turn = None;
    let mut winner = None;
    while let Some(word) = words.next() {
        if words.next_if_eq(&":").is_some() {
            if !matches!(word, "turn" | "winner") {
                color(word)?;
            }
            key = word;
            continue;
        }
        match key {
            "" => return Err(unexpected(word)),
            "turn" if turn.is_none() => turn = Some(color(word)?),
            "winner" if winner.is_none() => winner = Some(color(word)?),
            "turn" | "winner" => return Err(unexpected(word)),
            _ => {
                for word in split_points(word) {
                    let point = read_point(word).ok_or_else(|| unexpected(word))?;
                    let point =
                        point.map_err(|error| PositionError::Stone { number: stones.len() + 1, error })?;
                    stones.push((point, color(key)?));
                }
            }
        }
    }

    let blacks = stones.iter().filter(|(_, color)| *color == Color::Black).count();
    let turn = turn.unwrap_or(if 2 * blacks > stones.len() { Color::White } else { Color::Black });
    let mut position = Position::set_up(rule, size, stones, turn)?;
    if winner.is_some_and(|winner| position.winner == Some(!winner)) {
        return Err(PositionError::TwoWinners);
    }
    position.winner = position.winner.or(winner);
    Ok(position)
}

/// Writes a set-up position. A game lost on a forbidden point shows no five, so it also names its `winner:`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for side in [Color::Black, Color::White] {
            let stones = self.stones().filter(|&(_, color)| color == side);
            write!(
                f,
                "{side}:{} ",
                stones.map(|(point, _)| point.to_string()).collect::<Vec<_>>().join(",")
            )?;
        }
        write!(f, "turn:{}", self.turn())?;
        match self.winner {
            Some(winner) if !self.has_five(winner) => write!(f, " winner:{winner}"),
            _ => Ok(()),
        }
    }
}
