//! Games of Othello and Gomoku in the Smart Game Format.
//!
//! Read as games, a tree with a result gives its main line. One without is a study, and gives each line from its root
//! to a leaf. A [`Source`](super::Source) also reads the trees whole.

mod branch;
mod gomoku;
mod othello;
mod syntax;
mod text;
mod tree;
mod write;

use std::io::Read;

use branch::{Branch, Branches};
pub use gomoku::{read_gomoku, write_gomoku};
pub use othello::{read_othello, write_othello};
pub(super) use {gomoku::games as gomoku_games, othello::games as othello_games};
pub(super) use {tree::trees, write::write_tree};

use super::left_out::Intake;
use super::lines::decoded;
use super::stated::board_size;
use super::{ReadError, Stated, Transcript, movetext};
use crate::game::{Color, Game, Mark, Record};

/// The property and the value of each mark, in the order of [`Mark::ALL`].
const MARKS: [(&str, &str); Mark::ALL.len()] =
    [("TE", "1"), ("BM", "1"), ("TE", "2"), ("BM", "2"), ("IT", ""), ("DO", "")];

/// The size of a game of Gomoku that gives none.
const USUAL_SIZE: u8 = 15;

/// A column and a row from 0 at the top left, and what stands there.
pub(super) type Stone = ((u8, u8), Color);

/// What differs between the games. `self` is a position of the rule and size in question.
pub(super) trait Dialect: Game {
    /// The game's own properties.
    fn root(&self) -> String;

    /// The stones that must be set up to give this position.
    fn set_up_stones(&self) -> Vec<Stone>;

    /// The position that `stones` give, with `turn` to move.
    fn with_stones(&self, stones: Vec<Stone>, turn: Color) -> Result<Self, String>;

    /// The point in this column and row from the top left, if the board has it.
    fn point(&self, at: (u8, u8)) -> Option<Self::Move>;

    /// The inverse of [`point`](Self::point).
    fn place(&self, mv: Self::Move) -> Option<(u8, u8)>;

    /// Plays the `value` of a `B` or a `W`.
    fn play_value(record: &mut Record<Self>, color: Color, value: &str) -> Result<(), String>;
}

/// The position before the first move of `branch`, under the rule and size of `usual`.
fn start<G: Dialect>(usual: &G, branch: &Branch) -> Result<G, String> {
    if let Stated::Gomoku { size: Some(size), .. } = Stated::of(usual) {
        let given = branch.get("SZ").map_or(Ok(USUAL_SIZE), board_size)?;
        if given != size {
            return Err(format!("the board's size is {given}: expected {size}"));
        }
    }
    usual.with_stones(branch.set_up()?, branch.first_turn())
}

fn branches(file: impl Read, intake: Intake) -> Branches<impl Read> {
    Branches::new(decoded(file), intake)
}

/// What the first tree states. `None` if it cannot be read.
pub(super) fn stated(file: impl Read) -> Option<Stated> {
    let first = branches(file, Intake::default()).next()?.ok()?;
    Some(first.stated().unwrap_or_default())
}

/// The game that the `GM` property in the first bytes of a file names.
pub(super) fn game_in(head: &str) -> Stated {
    match head.split_once("GM[").and_then(|(_, rest)| rest.get(..2)) {
        Some("2]") => Stated::Othello,
        Some("4]") => Stated::Gomoku { rule: None, size: None },
        _ => Stated::Nothing,
    }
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
            if let Err(fault) = stated.and_then(|stated| stated.check(wanted, "line", branch.line)) {
                all.skip_tree();
                return Err(fault);
            }

            // A tree may hold several games, each with a result on a branch of its own.
            let declared = branch
                .get("RE")
                .and_then(|text| movetext::result_between(text, [branch.get("PB"), branch.get("PW")]));
            let is_game = declared.is_some() || branch.get("RE").is_some_and(movetext::claims_result);
            match branch.find("RE") {
                Some(place) if is_game => all.end_game(place),
                _ if intake.main_lines && branch.shared.is_some() => {
                    intake.left_out().variations += 1;
                    continue;
                }
                _ => {}
            }
            let mut game = Transcript::new(play(&branch).map_err(named)?);
            // The players did not play a study's other lines.
            let player = |name| branch.get(name).filter(|_| is_game || !branch.inherits(name));
            [game.black, game.white] = ["PB", "PW"].map(|name| player(name).map(Into::into));
            [game.event, game.date] = ["EV", "DT"].map(|name| branch.get(name).map(Into::into));
            game.round = branch.get("RO").and_then(super::known_round);
            intake.settle(&mut game, declared);
            intake.left_out().unclear_results += u64::from(is_game && game.outcome.is_none());
            return Ok(Some((branch.line, game)));
        }
        Ok(None)
    };
    std::iter::from_fn(move || next().transpose())
}

/// The game from `start` with these `moves`.
fn replay<'a, G: Dialect>(
    start: G,
    moves: impl IntoIterator<Item = (Color, &'a str)>,
) -> Result<Record<G>, String> {
    let mut record = Record::new(start);
    for (number, (color, value)) in (1..).zip(moves) {
        G::play_value(&mut record, color, value).map_err(|fault| format!("move {number}: {fault}"))?;
    }
    Ok(record)
}
