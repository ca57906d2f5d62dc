//! Games of Othello and Gomoku in the Smart Game Format.
//!
//! A tree with a result is a game, and gives its main line. One without is a study, and gives each line from its root
//! to a leaf.

mod gomoku;
mod othello;
mod syntax;

use std::collections::BTreeMap;
use std::io::Read;

pub use gomoku::{read_gomoku, write_gomoku};
pub use othello::{read_othello, write_othello};
use syntax::{Branch, Branches};
pub(super) use {gomoku::games as gomoku_games, othello::games as othello_games};

use super::left_out::Intake;
use super::lines::decoded;
use super::stated::{board_size, named_rule};
use super::{ReadError, Stated, Transcript, movetext};
use crate::game::{Color, Game, Outcome, Record};

/// Enough to fill and clear the largest board several times.
const MOST_EDITS: usize = 5000;

/// The size of a game of Gomoku that gives none.
const USUAL_SIZE: u8 = 15;

/// A column and a row from 0 at the top left, and what stands there.
type Stone = ((u8, u8), Color);

impl Branch {
    fn find(&self, name: &str) -> Option<usize> {
        self.properties.iter().position(|(other, value)| other == name && !value.is_empty())
    }

    fn get(&self, name: &str) -> Option<&str> {
        Some(&self.properties[self.find(name)?].1)
    }

    /// Whether an earlier line of the tree has had this property.
    fn inherits(&self, name: &str) -> bool {
        self.find(name).zip(self.shared).is_some_and(|(place, shared)| place < shared)
    }

    /// The values of the properties `black` and `white`, in order.
    fn by_color<'a>(&'a self, [black, white]: [&'a str; 2]) -> impl Iterator<Item = (Color, &'a str)> {
        let color = move |name: &str| {
            (name == black).then_some(Color::Black).or((name == white).then_some(Color::White))
        };
        self.properties.iter().filter_map(move |(name, value)| Some((color(name)?, value.as_str())))
    }

    /// The stones that `AB`, `AW` and `AE` leave, as columns and rows, with rectangles such as `aa:cc` filled in.
    fn set_up(&self) -> Result<Vec<Stone>, String> {
        let names = self.properties.iter().map(|(name, _)| name.as_str());
        if names.skip_while(|name| !["B", "W"].contains(name)).any(|name| ["AB", "AW", "AE"].contains(&name))
        {
            return Err("the board is edited after the first move".into());
        }
        let mut edits = Vec::new();
        for (name, value) in &self.properties {
            let color = match name.as_str() {
                "AB" => Some(Color::Black),
                "AW" => Some(Color::White),
                "AE" => None,
                _ => continue,
            };
            let (from, to) = value.split_once(':').unwrap_or((value, value));
            let (from, to) = coordinates(from)
                .zip(coordinates(to))
                .ok_or_else(|| format!("{value:.12?} is not a point"))?;
            edits.extend((from.0..=to.0).flat_map(|x| (from.1..=to.1).map(move |y| ((x, y), color))));
            if edits.len() > MOST_EDITS {
                return Err(format!("the board is set up in more than the limit of {MOST_EDITS} changes"));
            }
        }
        let mut points = BTreeMap::new();
        points.extend(edits);
        Ok(points.into_iter().filter_map(|(point, color)| Some((point, color?))).collect())
    }

    fn first_turn(&self) -> Color {
        let before_moves = self.properties.iter().take_while(|(name, _)| name != "B" && name != "W");
        let declared = before_moves.filter(|(name, side)| name == "PL" && !side.is_empty()).last();
        let declared = declared
            .map(|(_, side)| if side.eq_ignore_ascii_case("w") { Color::White } else { Color::Black });
        declared.or(self.by_color(["B", "W"]).next().map(|(color, _)| color)).unwrap_or(Color::Black)
    }

    /// Gomoku is `GM[4]`, though real files also say 1 or 5, or nothing.
    fn stated(&self) -> Result<Stated, String> {
        let size = self.get("SZ");
        let is_eight = size.is_some_and(|size| board_size(size) == Ok(8));
        match self.get("GM") {
            Some("2") if size.is_none() || is_eight => return Ok(Stated::Othello),
            Some("2") => {
                return Err(format!("the board's size is {:.12}: expected 8", size.unwrap_or_default()));
            }
            Some("4" | "1" | "5") => {}
            Some(other) => {
                return Err(format!(
                    "the game is GM[{other:.12}]: expected Othello, GM[2], or Gomoku, GM[4]"
                ));
            }
            None if is_eight || size.is_none() && self.may_be_othello() => return Ok(Stated::Nothing),
            None => {}
        }
        let rule = self.get("RU").map(named_rule).transpose()?.flatten();
        Ok(Stated::Gomoku { rule, size: Some(size.map_or(Ok(USUAL_SIZE), board_size)?) })
    }

    /// Whether it is set up, or opens as Othello can.
    fn may_be_othello(&self) -> bool {
        let first = self.by_color(["B", "W"]).next().and_then(|(_, value)| coordinates(value));
        self.find("AB").is_some()
            || first.is_none_or(|point| [(3, 2), (2, 3), (5, 4), (4, 5)].contains(&point))
    }
}

fn branches(file: impl Read, intake: Intake) -> Branches<impl Read> {
    Branches::new(decoded(file), intake)
}

/// What the first tree states.
pub(super) fn stated(file: impl Read) -> Stated {
    let first = branches(file, Intake::default()).next();
    first.and_then(|branch| branch.ok()?.stated().ok()).unwrap_or_default()
}

/// A column and a row from 0 at the top left, as `fe` or as `f5`.
fn coordinates(value: &str) -> Option<(u8, u8)> {
    match *value.to_ascii_lowercase().as_bytes() {
        [x @ b'a'..=b'z', y @ b'a'..=b'z'] => Some((x - b'a', y - b'a')),
        [x @ b'a'..=b'h', y @ b'1'..=b'8'] => Some((x - b'a', y - b'1')),
        _ => None,
    }
}

fn letters((x, y): (u8, u8)) -> String {
    [b'a' + x, b'a' + y].map(char::from).iter().collect()
}

/// Each game or line of the `wanted` kind, with the moves that `play` makes of it.
fn read<G: Game>(
    file: impl Read,
    wanted: Stated,
    intake: Intake,
    play: impl Fn(&Branch) -> Result<Record<G>, String>,
) -> impl Iterator<Item = Result<(usize, Transcript<G>), ReadError>> {
    let mut all = branches(file, intake.clone());
    let mut next = move || {
        while let Some(branch) = all.next().transpose()? {
            let named = |fault| ReadError::Entry(branch.line, fault);
            let stated = branch.stated().map_err(named);
            stated
                .and_then(|stated| stated.check(wanted, "line", branch.line))
                .inspect_err(|_| all.skip_tree())?;

            // A tree may hold several games, each with a result on a branch of its own.
            let declared = branch.get("RE").and_then(movetext::result);
            match branch.find("RE") {
                Some(place) if declared.is_some() => all.end_game(place),
                _ if intake.main_lines && branch.shared.is_some() => {
                    intake.left_out().variations += 1;
                    continue;
                }
                _ => {}
            }
            let mut game = Transcript::new(play(&branch).map_err(named)?);
            // The players did not play a study's other lines.
            let player = |name| branch.get(name).filter(|_| declared.is_some() || !branch.inherits(name));
            [game.black, game.white] = ["PB", "PW"].map(|name| player(name).map(Into::into));
            [game.event, game.date] = ["EV", "DT"].map(|name| branch.get(name).map(Into::into));
            intake.settle(&mut game, declared);
            return Ok(Some((branch.line, game)));
        }
        Ok(None)
    };
    std::iter::from_fn(move || next().transpose())
}

/// The game from `start`, with each of `moves` made by `play`.
fn replay<'a, G: Game>(
    start: G,
    moves: impl IntoIterator<Item = (Color, &'a str)>,
    play: impl Fn(&mut Record<G>, Color, &str) -> Result<(), String>,
) -> Result<Record<G>, String> {
    let mut record = Record::new(start);
    for (number, (color, value)) in (1..).zip(moves) {
        play(&mut record, color, value).map_err(|fault| format!("move {number}: {fault}"))?;
    }
    Ok(record)
}

/// One tree on one line. `root` is the game's own properties, and `stones` are set up before the moves.
fn write<G: Game>(
    game: &Transcript<G>,
    root: &str,
    stones: &[Stone],
    spell: impl Fn(G::Move) -> String,
) -> String {
    let letter = |color| if color == Color::Black { 'B' } else { 'W' };
    let result = game.outcome.map(|outcome| match outcome {
        Outcome::Win(color) => format!("{}+", letter(color)),
        Outcome::Draw => "0".into(),
    });
    let mut text = format!("(;FF[4]CA[UTF-8]{root}");
    for (name, value) in
        [("PB", &game.black), ("PW", &game.white), ("EV", &game.event), ("DT", &game.date), ("RE", &result)]
    {
        let escaped =
            |value: &String| value.replace('\\', "\\\\").replace(']', "\\]").replace(char::is_control, " ");
        text.extend(value.as_ref().map(|value| format!("{name}[{}]", escaped(value))));
    }
    for side in [Color::Black, Color::White] {
        let values: String = stones
            .iter()
            .filter(|stone| stone.1 == side)
            .map(|stone| format!("[{}]", letters(stone.0)))
            .collect();
        text.extend((!values.is_empty()).then(|| format!("A{}{values}", letter(side))));
    }
    text.extend((game.record.start().turn() == Color::White).then_some("PL[W]"));
    text.extend(
        game.record.moves_with_sides().map(|(mv, color)| format!(";{}[{}]", letter(color), spell(mv))),
    );
    text + ")"
}
