//! What is said about a game beside its moves: PGN's tags, such as `[Black "Ann"]`, or labelled lines.

use super::movetext::{claims_result, result_between};
use super::stated::{board_size, named_rule};
use super::{Stated, known_date, known_round};
use crate::game::{Color, Outcome};

/// The tags that are kept.
const NAMES: [&str; 12] = [
    "round",
    "black",
    "white",
    "event",
    "date",
    "result",
    "black discs",
    "fen",
    "gametype",
    "rule",
    "size",
    "variant",
];

/// PlayOK's number for Gomoku, which `GameType` gives before the board's size.
const PLAYOK_GOMOKU: &str = "61";

/// What the tags of one game say.
#[derive(Default)]
pub(super) struct Tags {
    /// The value under each of the [`NAMES`].
    values: [Option<String>; NAMES.len()],
    count: usize,
    ends_with_date: bool,
    pub fault: Option<String>,
}

/// The names and values, if `line` is all tags.
pub(super) fn parse(line: &str) -> Option<Vec<(String, String)>> {
    let line = Some(line.trim()).filter(|line| line.starts_with('['))?;
    let line = if line.contains('"') { line.into() } else { line.replace(['“', '”'], "\"") };
    let tag = |text: &str| {
        let (name, value) = text.trim().strip_prefix('[')?.strip_suffix(']')?.split_once('"')?;
        // A list of quoted moves has no name.
        let name = Some(name.trim()).filter(|name| name.starts_with(char::is_alphabetic))?;
        let value = value.trim_end().strip_suffix('"')?;
        Some((name.to_ascii_lowercase(), value.replace("\\\"", "\"").replace("\\\\", "\\")))
    };
    line.split_inclusive("\"]").map(tag).collect()
}

fn place(name: &str) -> Option<usize> {
    NAMES.iter().position(|&known| known == name)
}

impl Tags {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Takes note of a line's tags, unless one is known already, which makes them the next game's.
    pub fn add(&mut self, tags: &[(String, String)]) -> bool {
        // Edax follows a date that it knows in part with the same date, with zeros for the rest.
        if self.ends_with_date && matches!(tags, [(name, _)] if name == "date") {
            return true;
        }
        if tags.iter().filter_map(|(name, _)| place(name)).any(|place| self.values[place].is_some()) {
            return false;
        }
        self.count += tags.len();
        self.ends_with_date = tags.last().is_some_and(|(name, _)| name == "date");
        for (name, value) in tags {
            let Some(place) = place(name) else { continue };
            if value.contains(char::REPLACEMENT_CHARACTER) {
                self.fault = Some(format!(
                    "the tag {name} is not UTF-8, in the game on this line: save the file as UTF-8"
                ));
            }
            self.values[place] = Some(value.clone());
        }
        true
    }

    /// A tag's value. What is unknown is written as `?`, or for a date as `????.??.??`.
    fn get(&self, name: &str) -> Option<&str> {
        self.values[place(name)?].as_deref().filter(|value| value.contains(|c| !"?. ".contains(c)))
    }

    pub fn names_a_player(&self) -> bool {
        self.get("black").or(self.get("white")).is_some()
    }

    /// Black, white, the event and the date.
    pub fn texts(&self) -> [Option<String>; 4] {
        let [black, white, event] = ["black", "white", "event"].map(|name| self.get(name).map(Into::into));
        [black, white, event, self.get("date").and_then(known_date)]
    }

    pub fn round(&self) -> Option<String> {
        self.get("round").and_then(known_round)
    }

    /// Whether there is a result whose words are not understood.
    pub fn has_unclear_result(&self) -> bool {
        self.outcome().is_none() && self.get("result").is_some_and(claims_result)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let discs = self.get("black discs").and_then(|discs| discs.parse().ok());
        let by_discs = discs.filter(|discs| (0..=64).contains(discs));
        self.get("result")
            .and_then(|text| result_between(text, [self.get("black"), self.get("white")]))
            .or(by_discs.map(|discs: i32| Outcome::of_lead(Color::Black, discs - 32)))
    }

    pub fn stated(&self) -> Result<Stated, String> {
        let variant = self.get("variant").unwrap_or_default().to_lowercase();
        if self.get("fen").or(self.get("black discs")).is_some()
            || ["othello", "reversi"].contains(&&*variant)
        {
            return Ok(Stated::Othello);
        }
        let mut game_type = self.get("gametype").unwrap_or_default().split(',');
        let is_playok = game_type.next() == Some(PLAYOK_GOMOKU);
        let size = if is_playok { game_type.next() } else { self.get("size") };
        let size = size.map(board_size).transpose()?;
        let rule = self.get("rule").map(named_rule).transpose()?.flatten();
        let is_gomoku = is_playok || rule.is_some() || size.is_some_and(|size| size != 8);
        Ok(if is_gomoku { Stated::Gomoku { rule, size } } else { Stated::Nothing })
    }

    /// The first position, as an Othello board and its side to move, if a `FEN` gives one.
    pub fn board(&self) -> Result<Option<String>, String> {
        let Some(fen) = self.get("fen") else { return Ok(None) };
        let expected = || "FEN: expected 8 rows of p, P and numbers from row 8 down, and then b or w".into();
        board_of(fen).map(Some).ok_or_else(expected)
    }
}

/// Edax's FEN has row 8 first, with `p` for black, `P` for white, and a digit for a run of empty squares.
fn board_of(fen: &str) -> Option<String> {
    let mut fields = fen.split_whitespace();
    let mut board = String::new();
    for row in fields.next()?.rsplit('/') {
        let row_end = board.len() + 8;
        for character in row.chars() {
            match character {
                'p' => board.push('X'),
                'P' => board.push('O'),
                _ => board += &"-".repeat(character.to_digit(9)? as usize),
            }
        }
        if board.len() != row_end {
            return None;
        }
    }
    let side = fields.next().filter(|side| ["b", "w"].contains(side))?;
    (board.len() == 64).then(|| format!("{board} {side}"))
}
