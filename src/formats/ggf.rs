//! Othello games in GGF, the format of the GGS server and of NBoard.
//!
//! ```text
//! (;GM[Othello]PB[name]PW[name]RE[+4]TY[8]BO[8 <64 of - * O> *]B[d3/eval/time]W[c5]…;)
//! ```

use std::collections::VecDeque;
use std::io::Read;
use std::str::FromStr;

use super::left_out::Intake;
use super::{ReadError, Transcript, escape};
use crate::game::{Color, Game, Outcome, Record};
use crate::othello::{Move, Position};
use crate::storage::LineReader;

const MAX_GAME_BYTES: usize = 1 << 20;
/// What Edax gives as the result of a game that is not over.
const UNFINISHED: f64 = -127.0;

/// Each game, with the number of its first line. Text between games is skipped.
///
/// ```
/// let file = "(;GM[Othello]PB[engine]TY[8]B[F5//1.5]W[d6];)".as_bytes();
/// let (_, game) = dawnstone::formats::ggf::read(file).next().unwrap()?;
/// assert_eq!(game.record.to_string(), "f5d6");
/// # Ok::<(), dawnstone::formats::ReadError>(())
/// ```
pub fn read(file: impl Read) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    games(file, Intake::default())
}

pub(super) fn games(
    file: impl Read,
    intake: Intake,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    let mut lines = LineReader::of_file(file).zip(1..);
    let mut splitter = Splitter::default();
    std::iter::from_fn(move || {
        while splitter.whole.is_empty() {
            match lines.next() {
                Some((Ok(line), number)) => splitter.feed(number, &line),
                Some((Err(error), _)) => return Some(Err(error.into())),
                None => return splitter.open.take().map(|(line, _)| Err(ReadError::entry(line, UNCLOSED))),
            }
        }
        let (line, text) = splitter.whole.pop_front()?;
        Some(
            text.and_then(|text| parse_into(&text, &intake))
                .map(|game| (line, game))
                .map_err(|fault| ReadError::Entry(line, fault)),
        )
    })
}

const UNCLOSED: &str = "the game has no end: expected ;)";

/// Cuts lines into games. Within a property's brackets, `(;` and `;)` are only text.
#[derive(Default)]
struct Splitter {
    open: Option<(usize, String)>,
    in_value: bool,
    whole: VecDeque<(usize, Result<String, String>)>,
}

impl Splitter {
    fn feed(&mut self, number: usize, line: &str) {
        // A game that was cut short inside a value must not swallow the next one.
        self.in_value &= !line.starts_with("(;");
        let mut previous = ' ';
        for c in line.chars() {
            match (previous, c, &mut self.open) {
                ('(', ';', _) if !self.in_value => {
                    let unclosed = self.open.replace((number, String::new()));
                    self.whole.extend(unclosed.map(|(line, _)| (line, Err(UNCLOSED.into()))));
                }
                (';', ')', _) if !self.in_value => {
                    self.whole.extend(self.open.take().map(|(line, text)| (line, Ok(text))))
                }
                (_, _, Some((line, text))) if text.len() > MAX_GAME_BYTES => {
                    self.whole.push_back((
                        *line,
                        Err(format!("the game is longer than the limit of {MAX_GAME_BYTES} bytes")),
                    ));
                    self.open = None;
                    self.in_value = false;
                }
                (_, _, Some((_, text))) => {
                    self.in_value = c == '[' || self.in_value && c != ']';
                    text.push(c);
                }
                (_, _, None) => {}
            }
            previous = c;
        }
    }
}

/// Each property's name, in capitals, and its value.
pub(crate) fn properties(game: &str) -> impl Iterator<Item = (String, &str)> {
    game.split(']').filter_map(|property| property.split_once('[')).map(|(before, value)| {
        let name = before.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or(before);
        (name.to_ascii_uppercase(), value.trim())
    })
}

/// Reads one game.
pub(crate) fn parse(text: &str) -> Result<Transcript<Position>, String> {
    parse_into(text, &Intake::default())
}

fn parse_into(text: &str, intake: &Intake) -> Result<Transcript<Position>, String> {
    let mut game = Transcript::new(Record::new(Position::START));
    let mut result = None;
    let mut number = 0;
    for (name, value) in properties(text) {
        match name.as_str() {
            "GM" if !["othello", "reversi"].contains(&value.to_ascii_lowercase().as_str()) => {
                return Err(format!("the game is {value:?}: expected Othello"));
            }
            "TY" if value.contains(['a', 'A']) => {
                return Err(format!("type {value:?} is anti-Othello, which is not supported"));
            }
            "PB" => game.black = escape::known(value).map(Into::into),
            "PW" => game.white = escape::known(value).map(Into::into),
            "PC" => game.event = escape::known(value).map(Into::into),
            "DT" => game.date = escape::known(value).map(Into::into),
            "C" | "CO" if !value.is_empty() => intake.left_out().comments += 1,
            // The game was adjourned.
            "RE" if value.ends_with(":l") => {}
            "RE" => result = value.split(':').next().and_then(|discs| discs.parse::<f64>().ok()),
            "BO" => match value.split_at(value.find(|c: char| !c.is_ascii_digit()).unwrap_or(value.len())) {
                ("8", board) if number == 0 && !board.is_empty() => {
                    game.record = board.parse().map_err(|fault| format!("BO: {fault}"))?
                }
                ("8", _) if number > 0 => return Err("the board (BO) must come before the first move".into()),
                ("8" | "", _) => return Err("BO: expected 8, the board and the side to move".into()),
                (size, _) => return Err(format!("the board's size is {size:.12}: expected 8")),
            },
            "B" | "W" => {
                number += 1;
                let color = if name == "B" { Color::Black } else { Color::White };
                play(&mut game.record, color, value).map_err(|fault| format!("move {number}: {fault}"))?;
            }
            _ => {}
        }
    }
    let result = result.filter(|&discs| discs != UNFINISHED);
    let declared = result.and_then(|discs| discs.partial_cmp(&0.0)).map(|sign| match sign {
        std::cmp::Ordering::Greater => Outcome::Win(Color::Black),
        std::cmp::Ordering::Less => Outcome::Win(Color::White),
        std::cmp::Ordering::Equal => Outcome::Draw,
    });
    intake.settle(&mut game, declared);
    Ok(game)
}

fn play(record: &mut Record<Position>, color: Color, value: &str) -> Result<(), Box<dyn std::error::Error>> {
    Ok(record.try_play_as(color, parse_move(value)?)?)
}

/// The move of `move/eval/time`.
pub(crate) fn parse_move(text: &str) -> Result<Move, <Move as FromStr>::Err> {
    text.split('/').next().unwrap_or(text).parse()
}

pub(crate) fn spell_move(mv: Move) -> String {
    if mv == Move::Pass { "PA".into() } else { mv.to_string().to_uppercase() }
}

/// One game, on one line without its end. GGF has no escapes, so brackets in names become round.
pub fn write(game: &Transcript<Position>) -> String {
    let name = |name: &Option<String>| {
        name.as_deref().unwrap_or("?").replace('[', "(").replace(']', ")").replace(char::is_control, " ")
    };
    let end = game.record.position();
    let result = match game.outcome {
        _ if end.outcome().is_some() => format!("{:+}", end.final_score(Color::Black)),
        Some(Outcome::Win(Color::Black)) => "+64:r".into(),
        Some(Outcome::Win(Color::White)) => "-64:r".into(),
        Some(Outcome::Draw) => "+0".into(),
        None => "?".into(),
    };
    let mut moves = String::new();
    for (position, mv) in game.record.steps() {
        let side = if position.turn() == Color::Black { 'B' } else { 'W' };
        moves += &format!("{side}[{}]", spell_move(mv));
    }
    let board = game.record.start().to_string().replace('X', "*");
    let [black, white, event, date] = [&game.black, &game.white, &game.event, &game.date].map(name);
    format!("(;GM[Othello]PC[{event}]DT[{date}]PB[{black}]PW[{white}]RE[{result}]TY[8]BO[8 {board}]{moves};)")
}
