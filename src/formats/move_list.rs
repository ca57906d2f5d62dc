//! Move lists: a game a line, as in XOT opening lists, or over the numbered lines of a score sheet.
//! `%` or `#` starts a comment, and PGN's tags may stand above a game.

use std::fmt::Display;
use std::io::Read;
use std::iter::from_fn;
use std::mem::take;

use super::lines::{numbered, parse_entries, uncommented};
use super::tags::{self, Tags};
use super::{ReadError, Transcript};
use crate::game::{Color, Game, Outcome, Record};

/// The most that follows a number in a score sheet.
const TURN_BYTES: usize = 16;
/// No game has so many moves.
const LAST_NUMBER: u16 = 500;

/// Each line's number and game, as `parse` reads it.
///
/// ```
/// use dawnstone::formats::move_list;
/// use dawnstone::othello::Position;
///
/// let file = "f5d6c3\r\n\r\nF5 F6 # diagonal\r\n".as_bytes();
/// let games: Vec<_> = move_list::read::<Position, _>(file, str::parse).collect::<Result<_, _>>()?;
/// assert_eq!((games[1].0, games[1].1.record.to_string()), (3, "f5f6".into()));
/// # Ok::<(), dawnstone::formats::ReadError>(())
/// ```
pub fn read<G: Game, E: Display>(
    file: impl Read,
    parse: impl Fn(&str) -> Result<Record<G>, E>,
) -> impl Iterator<Item = Result<(usize, Transcript<G>), ReadError>> {
    let mut lines = tagged_lines(file).peekable();
    let games = from_fn(move || {
        Some(lines.next()?.map(|(number, mut game)| {
            let mut numbers = turn_numbers(&game.moves);
            // Only a score sheet waits for the next line, so a pipe's other games are answered at once.
            while let Some((_, last @ ..LAST_NUMBER)) = numbers
                && let Some(Ok((_, line))) = lines.peek()
            {
                numbers = turn_numbers(&line.moves).filter(|&(first, _)| first == last + 1);
                if numbers.is_some() {
                    game.moves.extend([" ", &line.moves]);
                    lines.next();
                }
            }
            (number, game)
        }))
    });
    parse_entries(games, move |Tagged { tags, moves }| {
        let (moves, scored) = split_score(moves);
        let mut game = Transcript::new(parse(moves).map_err(|fault| fault.to_string())?);
        game.outcome = game.outcome.or(scored).or_else(|| score(tags.result.as_deref()?)?);
        Ok(tags.name(game))
    })
}

/// Moves, with the tags above them.
struct Tagged {
    tags: Tags,
    moves: String,
}

impl AsRef<str> for Tagged {
    fn as_ref(&self) -> &str {
        &self.moves
    }
}

fn tagged_lines(file: impl Read) -> impl Iterator<Item = Result<(usize, Tagged), ReadError>> {
    let mut tags = Tags::default();
    let mut tagged = move |(number, line): (usize, String)| {
        // A name may have a `#` in it, or full-width letters of its own.
        let line = Some(visible(&line)).filter(|line| !tags.take(line))?;
        let moves = narrow(&uncommented(line)?);
        Some((number, Tagged { tags: take(&mut tags), moves }))
    };
    numbered(file).filter_map(move |line| line.map(&mut tagged).transpose())
}

/// The first and last numbers of a score sheet's line, such as `3. c4 b3 4. c5`. They rise by one, and each has one move
/// or two, where a numbered list of games has more.
fn turn_numbers(line: &str) -> Option<(u16, u16)> {
    let (mut numbers, mut turn) = (None, String::new());
    for word in split_score(line).0.split_whitespace() {
        let (number, mv) = word.split_once('.').map_or((None, word), |(number, mv)| (Some(number), mv));
        if let Some(number) = number {
            let number: u16 = number.parse().ok()?;
            numbers = match numbers {
                None => Some((number, number)),
                Some((first, last)) => (number.checked_sub(1) == Some(last)).then_some((first, number)),
            };
            turn.clear();
        }
        turn += mv;
        let letters = turn.to_lowercase().replace("pass", "p").matches(char::is_alphabetic).count();
        if numbers.is_none() || letters > 2 || turn.len() > TURN_BYTES {
            return None;
        }
    }
    numbers
}

/// Moves without what comes along when they are copied from a page: invisible characters, the full-width letters of
/// Japanese and Chinese text, lines of tags, and a last score. [`read`] does this too, but takes the names from the
/// tags, and an unfinished game's result from the score.
///
/// ```
/// assert_eq!(dawnstone::formats::move_list::tidy("Ｆ５\u{200b}d6 33-31"), "F5d6");
/// ```
pub fn tidy(moves: &str) -> String {
    let moves = visible(moves);
    let lines: Vec<_> = moves.lines().filter(|line| tags::parse(line).is_none()).collect();
    split_score(&narrow(&lines.join("\n"))).0.into()
}

fn visible(text: &str) -> String {
    text.replace(|c| matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'), "")
}

fn narrow(text: &str) -> String {
    let narrow = |character| match character {
        '！'..='～' => char::from_u32(u32::from(character) - u32::from('！') + u32::from('!')),
        _ => Some(character),
    };
    text.trim().chars().filter_map(narrow).collect()
}

/// The moves, and what a last score says.
fn split_score(text: &str) -> (&str, Option<Outcome>) {
    let split = text.rsplit_once(char::is_whitespace);
    split.and_then(|(moves, last)| Some((moves.trim_end(), score(last)?))).unwrap_or((text, None))
}

/// `None` if `word` is no score. Black's comes first, and `0-0` gives no outcome.
fn score(word: &str) -> Option<Option<Outcome>> {
    let (black, white) = if word == "1/2-1/2" { ("1", "1") } else { word.split_once('-')? };
    let (black, white) = (i32::from(black.parse::<u8>().ok()?), i32::from(white.parse::<u8>().ok()?));
    Some((black + white > 0).then(|| Outcome::of_lead(Color::Black, black - white)))
}

/// One line, without its end: the moves, and a comment with the players and the outcome.
pub fn write<G: Game>(game: &Transcript<G>) -> String
where
    Record<G>: Display,
{
    let name = |name: &Option<String>| name.as_deref().unwrap_or("?").replace(char::is_control, " ");
    let outcome = game.outcome.map_or("unfinished".into(), |outcome| outcome.to_string());
    // Commas and tabs would let a name start a cell of its own in a spreadsheet.
    let comment =
        format!("{} v {}: {outcome}", name(&game.black), name(&game.white)).replace([',', ';'], " ");
    format!("{} # {comment}", game.record)
}
